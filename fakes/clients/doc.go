// Package clients tests the fakes with the providers' official clients, unpatched.
// It is a module of its own, so that retrydrill does not depend on their SDKs.
package clients
