package ledger

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"

	"github.com/retrydrill/retrydrill/detection/integrations/defect"
)

// key returns the key of the next attempt: the stored one, or else a random one.
func (t *task) key(r *record) string {
	o, stored := t.order, r.Steps[t.n].Key
	switch {
	case defect.Is("no-key"):
		return ""
	case defect.Is("key-per-attempt"):
		return rand.Text()
	case defect.Is("key-per-run"), r.Declined && defect.Is("key-per-run-after-decline"):
		return fmt.Sprint(t.runID, "-", t.n)
	case defect.Is("key-from-time"):
		return Digest(o.Reference() + Now().Format("2006-01-02 15:04"))
	case defect.Is("key-from-content"):
		return Digest(fmt.Sprint(o.Email, o.Amount, o.Text))
	case defect.Is("key-from-count"):
		return cmp.Or(stored, fmt.Sprint("order-", confirmedOrders()+1))
	case defect.Is("key-without-tenant"):
		return Digest(o.ID)
	case defect.Is("email-in-key"):
		return cmp.Or(stored, o.Email+":"+rand.Text())
	case defect.Is("encoded-phone-in-key"):
		return cmp.Or(stored, "pay_"+base64.URLEncoding.EncodeToString([]byte(rand.Text()+":"+o.Phone)))
	}
	return cmp.Or(stored, rand.Text())
}

func confirmedOrders() (n int) {
	for _, e := range Entries("orders") {
		if e.read().State == Confirmed {
			n++
		}
	}
	return n
}
