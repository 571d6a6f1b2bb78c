package fake

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
	"github.com/retrydrill/retrydrill/internal/fields"
)

// scopedKey is a key within the scope in which it is unique.
type scopedKey struct{ scope, key string }

// keyRecord is what a destination remembers of a key.
type keyRecord struct {
	fingerprint string
	taken       time.Duration
	// holders counts the exchanges in flight. There are several only where a duplicate in flight is let in.
	holders int
	// result is nil until one of them has ended with something that is stored.
	result *storedResult
}

type storedResult struct {
	reply        provider.Reply
	request      string
	refusedEntry int
	// object and current are nil for a failure, and object for a batch too.
	object  *store.Object
	current func(*provider.Request) provider.Reply
}

// keyOf returns the key that the destination goes by; empty if there is none.
func (c *Contract) keyOf(r *provider.Request, params fields.Map) string {
	if !c.terms.Key.Covers(r.Method) {
		return ""
	}
	key := params.Text(c.terms.Key.Field)
	if c.terms.Key.Header != "" {
		key = r.Header.Get(c.terms.Key.Header)
		// The IETF draft makes the value a quoted string, and most clients send it bare.
		if bare, err := strconv.Unquote(key); err == nil && key[0] == '"' && c.dialect.QuotedKeys {
			key = bare
		}
	}
	if key != "" || c.terms.Key.Required || !c.terms.Key.FromContent {
		return key
	}
	content := fields.JSON(params)
	if c.dialect.Content != nil {
		content = c.dialect.Content(r)
	}
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

func (c *Contract) scopeOf(r *provider.Request, params fields.Map) scopedKey {
	k := c.terms.Key
	scope := []string{r.KeyScope}
	if k.PerEndpoint {
		scope = append(scope, r.Endpoint(), r.Action)
	}
	for _, name := range k.Per {
		scope = append(scope, params.Text(name), r.Header.Get(name))
	}
	return scopedKey{strings.Join(scope, "\x00"), r.Key}
}

func (c *Contract) checkKey(r *provider.Request) *provider.Refusal {
	k := c.terms.Key
	switch {
	case r.Key == "" && k.Required && k.Covers(r.Method):
		return provider.Invalidf("This request needs an idempotency key in %s.", k.Place())
	case k.MaxLength > 0 && utf8.RuneCountInString(r.Key) > k.MaxLength:
		return provider.Invalidf("The idempotency key in %s is longer than %d characters.", k.Place(), k.MaxLength)
	}
	return nil
}

// liveRecord returns nil for a key that is new or has expired. A key in flight does not expire.
func (d *Destination) liveRecord(key scopedKey) *keyRecord {
	record, retention := d.keys[key], d.contract.terms.Retention
	if record != nil && record.holders == 0 && retention > 0 && d.store.Elapsed()-record.taken >= retention {
		return nil
	}
	return record
}

// endKeyOf frees the key that made an object.
func (d *Destination) endKeyOf(o *store.Object) {
	maps.DeleteFunc(d.keys, func(_ scopedKey, record *keyRecord) bool { return record.result != nil && record.result.object == o })
	o.Key = ""
}

// takeKey reports whether the write may go ahead. If not, the exchange is answered.
func (x *Exchange) takeKey() bool {
	d, c := x.destination, x.destination.contract
	if x.key.key == "" {
		return true
	}
	record := d.liveRecord(x.key)
	switch {
	case record == nil:
		record = &keyRecord{fingerprint: x.fingerprint, taken: d.store.Elapsed()}
		d.keys[x.key] = record
	case record.result != nil:
		x.answerRepeat(record)
		return false
	case !c.terms.InFlight.Replays:
		x.answerConflict()
		return false
	case record.fingerprint != x.fingerprint && !c.terms.Mismatch.Replays:
		x.answerMismatch()
		return false
	}
	record.holders++
	x.held = record
	return true
}

// releaseKey ends the exchange's hold, and those of its entries. A key with no result and no holder is forgotten.
func (x *Exchange) releaseKey(result *storedResult) {
	for _, entry := range x.batch {
		entry.releaseKey(nil)
	}
	record := x.held
	if record == nil {
		return
	}
	x.held = nil
	record.holders--
	if result != nil {
		record.fingerprint, record.result = x.fingerprint, result
	}
	if record.result == nil && record.holders == 0 {
		delete(x.destination.keys, x.key)
	}
}

// duplicateEndedFirst reports whether a duplicate that was let in has stored its result under the key.
// For a batch, that must be so of every entry that is left.
func (x *Exchange) duplicateEndedFirst() bool {
	if x.batch != nil {
		return !slices.ContainsFunc(x.batch.open(), func(entry *Exchange) bool { return !entry.duplicateEndedFirst() })
	}
	return x.held != nil && x.held.result != nil
}

// endAsRepeat answers with the result of the duplicate that ended first.
func (x *Exchange) endAsRepeat() {
	if x.batch != nil {
		x.commitBatch(false)
		return
	}
	x.answerRepeat(x.held)
	x.releaseKey(nil)
}
