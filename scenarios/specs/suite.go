// Package specs is where your own scenarios go. "make chaos" runs them with the built-in ones, against CONFIG,
// for one report and one exit status. Add a file like examples/spec/pay_test.go; docs/guides/specs.md has the rest.
package specs

import "github.com/retrydrill/retrydrill/scenarios"

// suite gives a spec its trial: suite.Trial(ctx).
var suite = scenarios.OfCommand() //nolint:unused // it is for the files that users add
