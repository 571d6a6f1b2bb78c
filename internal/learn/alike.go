package learn

import "slices"

// mostAlike is how many alike writes, statements or turns all get faults.
const mostAlike = 10

// manyAlike returns the places, from 1, of the things in each group of more than mostAlike that have one form.
func manyAlike[T any](all []T, formOf func(T) string) (groups [][]int) {
	byForm := map[string]int{}
	for i, one := range all {
		form := formOf(one)
		group, known := byForm[form]
		if !known {
			group, groups = len(groups), append(groups, nil)
			byForm[form] = group
		}
		groups[group] = append(groups[group], i+1)
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) <= mostAlike })
}

// middles returns all but the first, the second and the last of each group.
func middles(groups [][]int) map[int]bool {
	middle := map[int]bool{}
	for _, group := range groups {
		for _, n := range group[2 : len(group)-1] {
			middle[n] = true
		}
	}
	return middle
}
