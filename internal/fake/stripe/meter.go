package stripe

import (
	"cmp"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/history"
)

// checkIdentifier refuses an identifier that one of the meter events of the last 24 hours has.
func checkIdentifier(s *store.Store, events []*store.Object, id string) *provider.Refusal {
	for _, o := range events {
		if o.ID == id && s.Elapsed()-o.CreatedAt < 24*time.Hour {
			return provider.Invalidf("An event already exists with identifier %s.", id).Coded("duplicate_meter_event", "")
		}
	}
	return nil
}

// createMeterEventV1 makes an object that has an identifier in place of an id, and no metadata.
func createMeterEventV1(c *call) (*store.Object, *provider.Refusal) {
	id := cmp.Or(c.sent.Text("identifier"), c.store.NewID("", 32))
	if refused := checkIdentifier(c.store, c.whereField(meterV1Object, "identifier", id), id); refused != nil {
		return nil, refused
	}
	event := c.add(meterV1Object, id, c.sent)
	f := event.Fields
	f["identifier"], f["payload"], f["timestamp"] = id, c.sent.Child("payload").Clone(), cmp.Or(c.sent.Number("timestamp"), c.now())
	delete(f, "id")
	delete(f, "metadata")
	c.count(event, history.Effect{})
	return event, nil
}
