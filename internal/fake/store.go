package fake

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// object is something that a destination holds.
type object struct {
	kind, id string
	fields   fields.Map
	// hidden holds what was sent and is never echoed. Changing it is a change all the same.
	hidden fields.Map
	// A contract's own routes also find it by the key and the id that it was sent with, and by what `respond` showed.
	key, sentID string
	shown       fields.Map

	born time.Duration
	// background is set on objects that the trial did not make. They never lag and are never crowded.
	background bool
	crowded    bool
	// assumed is set until the first update of an object whose earlier fields nobody knows.
	assumed bool
}

// store holds a destination's objects, oldest first. The destination's lock guards it.
type store struct {
	// Now and Elapsed are the destination's clocks: for timestamps, and for ages.
	Now     func() time.Time
	Elapsed func() time.Duration
	// Seed and Name decide the ids.
	Seed uint64
	Name string
	// Declared are the kinds of which the contract lists objects.
	Declared []string

	objects []*object
	deleted []*object
	minted  int
}

// digest gives 64 hexadecimal digits that depend only on the seed, the destination, a purpose and a number.
func (s *store) digest(purpose string, n int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %d", s.Seed, s.Name, purpose, n))
	return hex.EncodeToString(sum[:])
}

// mint returns a new id: a prefix and so many hexadecimal digits.
func (s *store) mint(prefix string, digits int) string {
	s.minted++
	return prefix + s.digest("id", s.minted)[:digits]
}

// mintNumber returns a new numeric id. It is larger than those before it, and exact in JavaScript.
func (s *store) mintNumber() int64 {
	s.minted++
	return 10_000_000_000 + int64(s.Seed%1_000_003)*10_000 + int64(s.minted)
}

func (s *store) add(kind, id string, f fields.Map) *object {
	o := &object{kind: kind, id: id, fields: f, born: s.Elapsed()}
	s.objects = append(s.objects, o)
	return o
}

func (s *store) delete(o *object) {
	s.deleted = append(s.deleted, o)
	s.objects = slices.DeleteFunc(s.objects, func(other *object) bool { return other == o })
}

func (s *store) wasDeleted(kind, id string) bool {
	return slices.ContainsFunc(s.deleted, func(o *object) bool { return o.kind == kind && o.id == id })
}

// everything returns the objects of every kind, oldest first.
func (s *store) everything() []*object { return slices.Clone(s.objects) }

// find returns nil if there is no such object.
func (s *store) find(kind, id string) *object {
	for _, o := range s.objects {
		if o.kind == kind && o.id == id {
			return o
		}
	}
	return nil
}

// hasOther reports whether an object of any kind, other than o, has the id.
func (s *store) hasOther(o *object, id string) bool {
	return slices.ContainsFunc(s.objects, func(other *object) bool { return other != o && other.id == id })
}

// where returns the objects of a kind that match, oldest first.
func (s *store) where(kind string, matches func(*object) bool) []*object {
	var found []*object
	for _, o := range s.objects {
		if o.kind == kind && matches(o) {
			found = append(found, o)
		}
	}
	return found
}

func (s *store) all(kind string) []*object {
	return s.where(kind, func(*object) bool { return true })
}

// behind is the store as a look-up that lags sees it.
func (s *store) behind(lag time.Duration) *store {
	past, now := *s, s.Elapsed()
	past.objects = slices.DeleteFunc(slices.Clone(s.objects), func(o *object) bool {
		return !o.background && now-o.born < lag
	})
	return &past
}

// page returns up to size objects after the one whose id is the cursor, or from the start if that is empty.
// Next is the cursor of the following page, if there is one; known is false if the cursor is not in the list.
func page(list []*object, cursor string, size int) (items []*object, next string, known bool) {
	start := slices.IndexFunc(list, func(o *object) bool { return o.id == cursor }) + 1
	if cursor != "" && start == 0 {
		return nil, "", false
	}
	end := min(start+size, len(list))
	if end < len(list) {
		next = list[end-1].id
	}
	return list[start:end], next, true
}

// fieldsOf is never nil, so that an empty list is not null in JSON.
func fieldsOf(objects []*object) []any {
	list := make([]any, len(objects))
	for i, o := range objects {
		list[i] = o.fields
	}
	return list
}
