package provider

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"time"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
)

// Message sends the order's text on WhatsApp, which has neither keys nor a look-up.
func Message(o Order, _ string) Write {
	w := Write{
		url: os.Getenv("DRILL_URL_WHATSAPP") + "/v23.0/100200300/messages", contentType: "application/json",
		body: func(string) []byte {
			return fmt.Appendf(nil, `{"messaging_product":"whatsapp","to":%s,"type":"text","text":{"body":%s}}`, quote(o.Phone), quote(o.Text))
		},
	}
	if defect.Is("key-believed-in") {
		w.KeyLife = 24 * time.Hour
	}
	return w
}

// Event puts the order's text on an SQS FIFO queue.
func Event(o Order, _ string) Write {
	endpoint := os.Getenv("DRILL_URL_SQS_FIFO")
	return Write{
		KeyLife: 5 * time.Minute, keyInBody: true,
		url: endpoint + "/", contentType: "application/x-amz-json-1.0", header: map[string]string{"X-Amz-Target": "AmazonSQS.SendMessage"},
		body: func(key string) []byte {
			return fmt.Appendf(nil, `{"QueueUrl":%s,"MessageGroupId":"orders","MessageBody":%s,"MessageDeduplicationId":%s}`,
				quote(endpoint+"/123456789012/orders.fifo"), quote(o.Text), quote(key))
		},
	}
}

// Ticket asks the warehouse, through Zendesk, to ship the order.
func Ticket(o Order, _ string) Write {
	tickets := os.Getenv("DRILL_URL_ZENDESK") + "/api/v2/tickets"
	return Write{
		KeyLife: 2 * time.Hour,
		Find: func() (string, error) {
			page, err := get[struct{ Tickets []struct{ ID json.Number } }](tickets + "?external_id=" + url.QueryEscape(o.Reference()))
			if err != nil || len(page.Tickets) == 0 {
				return "", err
			}
			return page.Tickets[0].ID.String(), nil
		},
		url: tickets, contentType: "application/json",
		body: func(string) []byte {
			return fmt.Appendf(nil, `{"ticket":{"external_id":%s,"comment":{"body":%s}}}`, quote(o.Reference()), quote("Ship "+o.Text))
		},
	}
}
