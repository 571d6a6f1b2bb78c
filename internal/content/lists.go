package content

import "slices"

// AppendNew appends one to all, unless all already holds it.
func AppendNew[T comparable](all []T, one T) []T {
	if slices.Contains(all, one) {
		return all
	}
	return append(all, one)
}
