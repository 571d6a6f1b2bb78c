// Package composed has no code. Its tests put integrations together from ordinary traits, play them through
// faults without any process, and judge the histories as a run would.
package composed
