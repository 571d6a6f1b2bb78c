package store

import (
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/retrydrill/retrydrill/internal/fields"
)

// Crowd puts so many lookalikes before each object that the trial made, and as many after it.
func (s *Store) Crowd(each int) {
	var all []*Object
	for _, o := range s.objects {
		if o.Background || o.crowded {
			all = append(all, o)
			continue
		}
		o.crowded = true
		for i := range 2 * each {
			if i == each {
				all = append(all, o)
			}
			all = append(all, stranger{n: i + 1, each: each}.lookalike(o))
		}
	}
	s.objects = all
}

// stranger is one of the other people. Each replaces a given value in the same way wherever it occurs,
// so their objects refer to each other as the real ones do.
type stranger struct {
	// n counts from 1. The first so many come before the real object.
	n, each int
}

// place is how far after the real object a lookalike stands.
func (s stranger) place() int {
	if s.n <= s.each {
		return s.n - s.each - 1
	}
	return s.n - s.each
}

// sharedFields identify nobody, and clients filter by them or parse them strictly.
var sharedFields = []string{
	"object", "type", "status", "currency", "api_version", "capture_method", "confirmation_method", "priority",
	"created", "created_at", "updated_at", "launchTime", "instanceState", "instanceType", "placement", "region",
	"mode", "payment_status", "interval", "collection_method", "billing_reason",
}

func (s stranger) lookalike(o *Object) *Object {
	f := s.fields(o.Fields)
	for _, name := range o.Shared {
		if value, has := o.Fields[name]; has {
			f[name] = value
		}
	}
	id := s.text(o.ID)
	if o.Fields.Text("id") == o.ID {
		// It may be a number.
		id = f.Text("id")
	}
	return &Object{Kind: o.Kind, ID: id, Owner: o.Owner, Key: s.text(o.Key), Fields: f, Shown: s.fields(o.Shown), Hidden: s.fields(o.Hidden), Background: true}
}

func (s stranger) fields(real fields.Map) fields.Map {
	f := fields.Map{}
	for name, value := range real {
		inner, isObject := fields.AsMap(value)
		switch {
		case isObject && name != "metadata" && (name == "object" || !slices.Contains(sharedFields, name)):
			f[name] = s.fields(inner)
		case name == "custom_fields" && !isObject:
			f[name] = s.customFields(real.Members(name))
		case slices.Contains(sharedFields, name):
			f[name] = fields.MapLeaves(value, func(leaf any) any { return leaf })
		default:
			f[name] = fields.MapLeaves(value, s.leaf)
		}
	}
	return f
}

// customFields keeps the ids, which are to Zendesk's custom fields what keys are to metadata.
func (s stranger) customFields(real []fields.Map) []any {
	list := []any{}
	for _, field := range real {
		other := s.fields(field)
		other["id"] = field["id"]
		list = append(list, other)
	}
	return list
}

func (s stranger) leaf(value any) any {
	switch value := value.(type) {
	case string:
		return s.text(value)
	case int64, json.Number:
		// The step is above every amount that the harness generates. Zero, as in amount_refunded, says nothing.
		n, err := strconv.ParseFloat(fields.Text(value), 64)
		if err == nil && n != 0 {
			return json.Number(strconv.FormatFloat(n+float64(s.n)*10_007, 'f', -1, 64))
		}
	}
	return value
}

var (
	idPrefix  = regexp.MustCompile(`^(pi|ch|re|cus|evt|acct|req|pm|cs_test|prod|price|sub|si|in|ii|il|seti|tr)_|^[ir]-|^SM`)
	stampID   = regexp.MustCompile(`^\d{10}\.\d{6}$`)
	timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?$`)
)

// text keeps the shape of a value, so that an id, a UUID or an e-mail address still looks like one.
func (s stranger) text(real string) string {
	if real == "" || timestamp.MatchString(real) {
		return real
	}
	if stampID.MatchString(real) {
		microseconds, _ := strconv.ParseInt(strings.Replace(real, ".", "", 1), 10, 64) // the pattern admits only digits
		return stamp(microseconds + int64(s.place()))
	}
	sum := fnv.New64a()
	sum.Write([]byte(real))
	random := rand.New(rand.NewPCG(sum.Sum64(), uint64(s.n)))
	prefix := idPrefix.FindString(real)
	other := prefix + strings.Map(func(c rune) rune {
		switch {
		case unicode.IsDigit(c):
			return '1' + random.Int32N(9)
		case unicode.IsLetter(c):
			return 'a' + random.Int32N(6)
		}
		return c
	}, real[len(prefix):])
	// A short value has too few lookalikes: one could be the value itself, or another operation's.
	if len(real) < 8 || other == real {
		other += strconv.Itoa(100_000 + s.n)
	}
	return other
}
