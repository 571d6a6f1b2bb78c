// Package store holds the objects of a fake destination, and gives them their ids.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// Object is something that a destination holds.
type Object struct {
	Kind, ID string
	Fields   fields.Map
	// Hidden holds what was sent and is never echoed. Changing it is a change all the same.
	Hidden fields.Map
	// A contract's own routes also find it by the key and the id that it was sent with, and by what `respond` showed.
	Key, SentID string
	Shown       fields.Map
	// Shared names the fields that its lookalikes keep. Written is when such a route last changed it.
	Shared  []string
	Written time.Time

	// Owner is the account that it belongs to, where a provider has several.
	Owner string

	CreatedAt time.Duration
	// Background is set on objects that the trial did not make. They never lag and are never crowded.
	Background bool
	crowded    bool
	// Assumed is set until the first update of an object whose earlier fields nobody knows.
	Assumed bool
}

// Store holds a destination's objects, oldest first. The destination's lock guards it.
type Store struct {
	// Now and Elapsed are the destination's clocks: for timestamps, and for ages.
	Now     func() time.Time
	Elapsed func() time.Duration
	// Seed and Name decide the ids.
	Seed uint64
	Name string

	objects   []*Object
	deleted   []*Object
	ids       int
	lastStamp int64
}

// Digest gives 64 hexadecimal digits that depend only on the seed, the destination, a purpose and a number.
func (s *Store) Digest(purpose string, n int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s %s %d", s.Seed, s.Name, purpose, n))
	return hex.EncodeToString(sum[:])
}

// NewID returns a new id: a prefix and so many hexadecimal digits.
func (s *Store) NewID(prefix string, digits int) string {
	s.ids++
	return prefix + s.Digest("id", s.ids)[:digits]
}

// NewNumber returns a new numeric id. It is larger than those before it, and exact in JavaScript.
func (s *Store) NewNumber() int64 {
	s.ids++
	return 10_000_000_000 + int64(s.Seed%1_000_003)*10_000 + int64(s.ids)
}

// NewSmallNumber is NewNumber for clients that keep an id in 32 bits.
func (s *Store) NewSmallNumber() int64 {
	s.ids++
	return 100_000_000 + int64(s.Seed%1_000_003)*1000 + int64(s.ids)
}

// NewUUID returns a new id that looks like a random UUID.
func (s *Store) NewUUID() string {
	d := s.NewID("", 32)
	return d[:8] + "-" + d[8:12] + "-4" + d[13:16] + "-8" + d[17:20] + "-" + d[20:]
}

// NewSnowflake returns a new id that is a 64-bit number as a text. Its upper bits are the milliseconds since 2015.
func (s *Store) NewSnowflake() string {
	const epoch = 1_420_070_400_000
	s.ids++
	return fmt.Sprint((s.Now().UnixMilli()-epoch)<<22 + int64(s.Seed%1021)<<12 + int64(s.ids))
}

// NewTimestamp returns a new id that is the time in seconds, with six decimals. It is later than those before it,
// by enough to leave room for a crowd.
func (s *Store) NewTimestamp() string {
	const room = 2100
	s.lastStamp = max(s.Now().UnixMicro()+1+int64(s.Seed%97), s.lastStamp+room)
	return stamp(s.lastStamp)
}

func stamp(microseconds int64) string {
	return fmt.Sprintf("%d.%06d", microseconds/1e6, microseconds%1e6)
}

// Add stores a new object, which keeps f as its fields.
func (s *Store) Add(kind, id string, f fields.Map) *Object {
	o := &Object{Kind: kind, ID: id, Fields: f, CreatedAt: s.Elapsed()}
	s.objects = append(s.objects, o)
	return o
}

// Delete hides an object from every look-up but WasDeleted.
func (s *Store) Delete(o *Object) {
	s.deleted = append(s.deleted, o)
	s.objects = slices.DeleteFunc(s.objects, func(other *Object) bool { return other == o })
}

// WasDeleted reports whether such an object was there before.
func (s *Store) WasDeleted(kind, id string) bool {
	return slices.ContainsFunc(s.deleted, func(o *Object) bool { return o.Kind == kind && o.ID == id })
}

// Everything returns the objects of every kind, oldest first.
func (s *Store) Everything() []*Object { return slices.Clone(s.objects) }

// Find returns nil if there is no such object.
func (s *Store) Find(kind, id string) *Object {
	for _, o := range s.objects {
		if o.Kind == kind && o.ID == id {
			return o
		}
	}
	return nil
}

// HasOther reports whether an object of any kind, other than o, has the id.
func (s *Store) HasOther(o *Object, id string) bool {
	return slices.ContainsFunc(s.objects, func(other *Object) bool { return other != o && other.ID == id })
}

// Where returns the objects of a kind that match, oldest first.
func (s *Store) Where(kind string, matches func(*Object) bool) []*Object {
	var found []*Object
	for _, o := range s.objects {
		if o.Kind == kind && matches(o) {
			found = append(found, o)
		}
	}
	return found
}

// All returns the objects of a kind, oldest first.
func (s *Store) All(kind string) []*Object {
	return s.Where(kind, func(*Object) bool { return true })
}

// Lagging is the store as a look-up that lags sees it.
func (s *Store) Lagging(lag time.Duration) *Store {
	past, now := *s, s.Elapsed()
	past.objects = slices.DeleteFunc(slices.Clone(s.objects), func(o *Object) bool {
		return !o.Background && now-o.CreatedAt < lag
	})
	return &past
}

// Page returns up to size objects after the one whose id is the cursor, or from the start if that is empty.
// Next is the cursor of the following page, if there is one; known is false if the cursor is not in the list.
func Page(list []*Object, cursor string, size int) (items []*Object, next string, known bool) {
	start := slices.IndexFunc(list, func(o *Object) bool { return o.ID == cursor }) + 1
	if cursor != "" && start == 0 {
		return nil, "", false
	}
	end := min(start+size, len(list))
	if end < len(list) {
		next = list[end-1].ID
	}
	return list[start:end], next, true
}

// FieldsOf is never nil, so that an empty list is not null in JSON.
func FieldsOf(objects []*Object) []any {
	list := make([]any, len(objects))
	for i, o := range objects {
		list[i] = o.Fields
	}
	return list
}
