package provider

import (
	"fmt"
	"net/url"
	"os"
	"time"
)

// Booking reserves a seat for the order, with the venue that configs/pay-book.yaml describes.
func Booking(o Order, _ string) Write {
	bookings := os.Getenv("DRILL_URL_VENUE") + "/bookings"
	return Write{
		KeyLife: 24 * time.Hour,
		Find: func() (string, error) {
			page, err := get[struct{ Data []struct{ ID string } }](bookings + "?reference=" + url.QueryEscape(o.Reference()))
			if err != nil || len(page.Data) == 0 {
				return "", err
			}
			return page.Data[0].ID, nil
		},
		url: bookings, contentType: "application/json",
		body: func(string) []byte {
			return fmt.Appendf(nil, `{"reference":%s,"event":%s}`, quote(o.Reference()), quote(o.Text))
		},
	}
}
