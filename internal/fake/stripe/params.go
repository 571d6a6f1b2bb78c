package stripe

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fields"
)

type check func(*provider.Request) *provider.Refusal

func missing(name string) *provider.Refusal {
	return provider.Invalidf("Missing required param: %s.", name).Coded("parameter_missing", name)
}

// needs checks that parameters are there.
func needs(names ...string) check {
	return func(r *provider.Request) *provider.Refusal {
		for _, name := range names {
			if r.Fields.Text(name) == "" {
				return missing(name)
			}
		}
		return nil
	}
}

func (res *resource) checkOneOf(r *provider.Request) *provider.Refusal {
	if len(res.OneOf) > 0 && len(pick(r.Fields, res.OneOf...)) != 1 {
		return provider.Invalidf("A %s needs exactly one of %s.", res.object, strings.Join(res.OneOf, " and ")).Coded("", res.OneOf[0])
	}
	return nil
}

func (res *resource) checkChanges(r *provider.Request) *provider.Refusal {
	if len(res.Changes) == 0 {
		return nil
	}
	return checkKnown(r.Fields, append([]string{"metadata"}, res.Changes...))
}

// checkKnown names the first parameter that is not among the known ones.
func checkKnown(sent fields.Map, known []string) *provider.Refusal {
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if !slices.Contains(known, name) && name != "expand" {
			return provider.Invalidf("Received unknown parameter: %s. Stripe lacks it here, or retrydrill's fake does.", name).Coded("parameter_unknown", name)
		}
	}
	return nil
}

// checkWrite is what every write on the resource must pass.
func (res *resource) checkWrite(r *provider.Request) *provider.Refusal {
	if len(res.Accepts) > 0 {
		if refused := checkKnown(r.Fields, slices.Concat(res.Needs, res.Takes, res.Accepts, []string{"metadata"})); refused != nil {
			return refused
		}
	}
	return cmp.Or(checkMetadata(r.Fields), checkExpand(r.Fields, res, ""))
}

func checkMetadata(sent fields.Map) *provider.Refusal {
	metadata := sent.Child("metadata")
	if metadata == nil && sent.Text("metadata") != "" || len(metadata) > 50 {
		return provider.Invalidf("Metadata must be up to 50 key-value pairs, written like metadata[order]=1.").Coded("", "metadata")
	}
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		if value, ok := metadata[name].(string); !ok || utf8.RuneCountInString(name) > 40 || utf8.RuneCountInString(value) > 500 {
			return provider.Invalidf("Metadata keys can have up to 40 characters, and values must be strings of up to 500.").Coded("", "metadata["+name+"]")
		}
	}
	return nil
}

// checkMoney requires an amount and a currency.
func checkMoney(r *provider.Request) *provider.Refusal {
	return cmp.Or(needs("amount", "currency")(r), checkCurrency(r.Fields), checkAmount(r.Fields, "amount"))
}

func checkCurrency(sent fields.Map) *provider.Refusal {
	if len(sent.Text("currency")) != 3 {
		return provider.Invalidf("Invalid currency: %s.", sent.Text("currency")).Coded("", "currency")
	}
	return nil
}

func checkAmount(sent fields.Map, name string) *provider.Refusal {
	if sent.Has(name) && sent.Number(name) < 1 {
		return provider.Invalidf("Invalid positive integer: %s", sent.Text(name)).Coded("parameter_invalid_integer", name)
	}
	return nil
}

// largestAmount is Stripe's for a unit. It also keeps an amount times a quantity within an int64.
const largestAmount = 99_999_999

// checkRange requires a parameter, if it is there, to be a whole number from least to largestAmount.
func checkRange(sent fields.Map, name string, least int64) *provider.Refusal {
	if n, err := strconv.ParseInt(sent.Text(name), 10, 64); sent.Has(name) && (err != nil || n < least || n > largestAmount) {
		return provider.Invalidf("Invalid integer: %s. The %s must be from %d to %d.", sent.Text(name), name, least, largestAmount).
			Coded("parameter_invalid_integer", name)
	}
	return nil
}

func checkChoice(sent fields.Map, name string, choices ...string) *provider.Refusal {
	if sent.Has(name) && !slices.Contains(choices, sent.Text(name)) {
		return provider.Invalidf("Invalid %s: must be one of %s.", name, strings.Join(choices, ", ")).Coded("", name)
	}
	return nil
}

func isFalse(sent fields.Map, name string) bool { return strings.EqualFold(sent.Text(name), "false") }
