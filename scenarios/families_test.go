package scenarios

import (
	"maps"
	"math/rand"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retrydrill/retrydrill/harness"
	"github.com/retrydrill/retrydrill/internal/config"
)

// fill gives every field of a value one of a few small values.
func fill(v reflect.Value, random *rand.Rand) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, random)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 3, 3).Slice(0, random.Intn(4)))
		for i := range v.Len() {
			fill(v.Index(i), random)
		}
	case reflect.Bool:
		v.SetBool(random.Intn(2) == 0)
	case reflect.String:
		v.SetString([]string{"", "x"}[random.Intn(2)])
	case reflect.Int:
		v.SetInt(int64(random.Intn(3)))
	default:
		v.SetInt(int64(random.Intn(3)) * int64(24*time.Hour))
	}
}

func randomFacts(random *rand.Rand) (f harness.Facts) {
	fill(reflect.ValueOf(&f).Elem(), random)
	for i := range f.Writes {
		f.Writes[i].N = i + 1
	}
	for i := range f.Turns {
		f.Turns[i].N = i + 1
	}
	for i := range f.Services {
		f.Services[i].Name = "broker"
	}
	for i := range f.Statements {
		st := &f.Statements[i]
		st.N, st.After, st.Stalled = i+1, min(st.After, len(f.Writes)), min(st.Stalled, len(f.Writes))
	}
	return f
}

func TestFamiliesAreTheVariantsThatSomeTargetHas(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, s := range catalogue {
		seen := map[string]bool{}
		for range 500 {
			for _, v := range s.layOut(randomFacts(random)) {
				seen[config.Family(v.name)] = true
			}
		}
		delete(seen, "")
		if want := strings.Join(slices.Sorted(maps.Keys(seen)), " "); families[s.id] != want {
			t.Errorf("families needs\n%q: %q,", s.id, want)
		}
	}
}
