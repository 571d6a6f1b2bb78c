package provider

// MillisecondTime is RFC 3339 as Stripe v2 and EC2 write it.
const MillisecondTime = "2006-01-02T15:04:05.000Z"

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
