package provider

import (
	"os"
	"strconv"
)

// Order is an operation as the caller hands it over.
type Order struct {
	Tenant string `json:"tenant"`
	ID     string `json:"id"`
	Amount int    `json:"amount"`
	Text   string `json:"text"`
	Email  string `json:"email"`
	Phone  string `json:"phone"`
}

// Delivered returns the order in a command's environment.
func Delivered() Order {
	amount, _ := strconv.Atoi(os.Getenv("DRILL_AMOUNT")) // recover is given no order
	return Order{
		Tenant: os.Getenv("DRILL_TENANT"), ID: os.Getenv("DRILL_OP"), Amount: amount,
		Text: os.Getenv("DRILL_TEXT"), Email: os.Getenv("DRILL_EMAIL"), Phone: os.Getenv("DRILL_PHONE"),
	}
}

// Reference tells the order from every other.
func (o Order) Reference() string { return o.Tenant + "/" + o.ID }
