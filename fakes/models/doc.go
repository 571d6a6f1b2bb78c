// Package models tests the scripted model with the providers' own Go SDKs, unpatched.
// It is a module of its own, and its agent needs the build tag sdk, since they are slow to build.
package models
