package provider

// Compares applies an operator of a search language: >, >=, < or <=. Any other means equal.
func Compares(a int64, operator string, b int64) bool {
	switch operator {
	case ">":
		return a > b
	case ">=":
		return a >= b
	case "<":
		return a < b
	case "<=":
		return a <= b
	}
	return a == b
}
