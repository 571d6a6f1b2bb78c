package openapi

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/retrydrill/retrydrill/internal/fields"
)

const longestText = 4096

// identifier is an object's id. It is shown even where it does not fit, as the client needs it to name the object.
type identifier string

var (
	// identifying matches the names of fields that differ from one object to the next, whatever their example says.
	identifying = regexp.MustCompile(`(^|_)(id|number|reference|token)$`)
	affirming   = regexp.MustCompile(`^(is_)?(ok|success|successful|succeeded|accepted|valid)$`)
	unhappy     = regexp.MustCompile(`(?i)fail|error|cancel|declin|reject|refus|denied|expired|void|delet`)
)

// scalar returns the first value that fits: what is known, what the schema suggests, or one that is made up.
func (f *filler) scalar(schema *merged, word string, known any) any {
	name := schema.typeName()
	if id, ok := known.(identifier); ok {
		if name == openapi3.TypeInteger || name == openapi3.TypeNumber {
			return fields.Parse(string(id))
		}
		return string(id)
	}
	var candidates []any
	if known != nil {
		// A form and a path hold only texts.
		candidates = []any{fields.MapLeaves(known, func(leaf any) any { return leaf }), fields.Parse(fields.Text(known)), fields.Text(known)}
	}
	madeUp := f.makeUp(schema, word)
	if identifying.MatchString(word) || name == openapi3.TypeBoolean && (madeUp == true || strings.HasSuffix(word, "more")) {
		candidates = append(candidates, madeUp)
	}
	suggested := slices.Concat(schema.Examples, schema.Enum)
	happy := slices.DeleteFunc(slices.Clone(suggested), func(value any) bool { return unhappy.MatchString(fields.Text(value)) })
	candidates = slices.Concat(candidates, happy, []any{madeUp}, suggested)
	if i := slices.IndexFunc(candidates, schema.allows); i >= 0 {
		return candidates[i]
	}
	if name == openapi3.TypeString && schema.Pattern != "" {
		return textMatching(schema.Pattern)
	}
	return madeUp
}

// allows checks a value against the keywords that concern a scalar.
func (m *merged) allows(value any) bool {
	if value == nil || m.Enum != nil && !slices.ContainsFunc(m.Enum, func(listed any) bool { return fields.JSON(listed) == fields.JSON(value) }) {
		return false
	}
	scalar := openapi3.Schema{Format: m.Format, Pattern: m.Pattern, MinLength: m.MinLength, MaxLength: m.MaxLength, Min: m.Min, Max: m.Max}
	if name := m.typeName(); name != "" {
		scalar.Type = &openapi3.Types{name}
	}
	if m.Min != nil || m.ExclusiveMin.Value != nil {
		scalar.ExclusiveMin = m.ExclusiveMin
	}
	if m.Max != nil || m.ExclusiveMax.Value != nil {
		scalar.ExclusiveMax = m.ExclusiveMax
	}
	if m.MultipleOf != nil && *m.MultipleOf > 0 {
		scalar.MultipleOf = m.MultipleOf
	}
	return scalar.VisitJSON(fields.Parse(fields.JSON(value))) == nil
}

func (f *filler) makeUp(schema *merged, word string) any {
	switch schema.typeName() {
	case openapi3.TypeNull:
		return nil
	case openapi3.TypeBoolean:
		return affirming.MatchString(word)
	case openapi3.TypeInteger, openapi3.TypeNumber:
		return numberFor(schema)
	}
	return f.text(schema, word)
}

// numberFor returns 1 if that fits, or else a number near one of the bounds.
func numberFor(schema *merged) float64 {
	step := *cmp.Or(schema.MultipleOf, new(1.0))
	low, high := *cmp.Or(schema.ExclusiveMin.Value, schema.Min, new(0.0)), *cmp.Or(schema.ExclusiveMax.Value, schema.Max, new(0.0))
	above, below := math.Ceil(low/step)*step, math.Floor(high/step)*step
	for _, n := range []float64{1, step, above, above + step, below, below - step, (low + high) / 2} {
		if !math.IsNaN(n) && !math.IsInf(n, 0) && schema.allows(n) {
			return n
		}
	}
	return 1
}

// text holds the object's id where the format lets it, so that the value can serve as a receipt.
func (f *filler) text(schema *merged, word string) string {
	text := strings.Trim(word+"_"+f.object.ID, "_")
	switch at := f.object.Time.UTC(); schema.Format {
	case "date-time":
		return at.Format(time.RFC3339)
	case "date":
		return at.Format(time.DateOnly)
	case "time":
		return at.Format("15:04:05Z")
	case "duration":
		return "PT1S"
	case "uuid":
		sum := sha256.Sum256([]byte(text))
		return fmt.Sprintf("%x-%x-4%.3s-8%.3s-%x", sum[:4], sum[4:6], fmt.Sprintf("%x", sum[6:8]), fmt.Sprintf("%x", sum[8:10]), sum[10:16])
	case "uri", "url", "uri-reference", "iri":
		return "https://example.test/" + text
	case "email":
		return "someone@example.test"
	case "hostname":
		return "example.test"
	case "ipv4":
		return "192.0.2.1"
	case "ipv6":
		return "2001:db8::1"
	case "byte":
		return "AAAA"
	case "decimal", "int64":
		return "1"
	}
	letters := []rune(cmp.Or(text, "text"))
	for uint64(len(letters)) < min(schema.MinLength, longestText) {
		letters = append(letters, 'x')
	}
	// The end holds the id.
	return string(letters[uint64(len(letters))-min(uint64(len(letters)), *cmp.Or(schema.MaxLength, new(uint64(longestText)))):])
}
