package fake

import (
	"path"
	"slices"
)

// StandingInFor returns the name of the first built-in destination that stands in for a host, or nothing.
func StandingInFor(host string) string {
	for _, c := range named() {
		if slices.ContainsFunc(c.Hosts(), func(pattern string) bool {
			match, _ := path.Match(pattern, host)
			return match
		}) {
			return c.Name()
		}
	}
	return ""
}
