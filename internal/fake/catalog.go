package fake

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/aws"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/resource"
	"github.com/retrydrill/retrydrill/internal/fake/stripe"
	"github.com/retrydrill/retrydrill/internal/fake/whatsapp"
	"github.com/retrydrill/retrydrill/internal/fake/zendesk"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

// providers are the built-in destinations, in the order in which they are listed.
var providers = []*provider.Dialect{stripe.V1, stripe.V2, whatsapp.Dialect, zendesk.Dialect, aws.SQS, aws.EC2, resource.IETF}

// catalog holds the contracts that have a name. Package fakes adds to it.
var catalog = struct {
	sync.Mutex
	contracts []*Contract
}{contracts: builtins()}

func builtins() []*Contract {
	var contracts []*Contract
	for _, speaks := range providers {
		c, err := loadBuiltin(speaks)
		if err != nil {
			panic(fmt.Errorf("%s.yaml: %w", speaks.Name, err))
		}
		contracts = append(contracts, c)
	}
	return contracts
}

func loadBuiltin(speaks *provider.Dialect) (*Contract, error) {
	t, err := contract.ReadBuiltin(speaks.Name, []byte(speaks.YAML), contract.Provider{
		Writes:         slices.ContainsFunc(speaks.Routes, func(r provider.Route) bool { return r.Write != nil }),
		Lags:           slices.ContainsFunc(speaks.Routes, func(r provider.Route) bool { return r.Lags }),
		OptionalSuffix: speaks.OptionalSuffix,
		Kinds:          slices.Sorted(maps.Keys(speaks.Existing)),
	})
	if err != nil {
		return nil, err
	}
	return newContract(t, speaks), nil
}

func named() []*Contract {
	catalog.Lock()
	defer catalog.Unlock()
	return slices.Clone(catalog.contracts)
}

// Names lists the built-in contracts, then the registered ones.
func Names() []string {
	var names []string
	for _, c := range named() {
		names = append(names, c.terms.Name)
	}
	return names
}

// Builtin returns the contract of one of Names, in any letter case.
func Builtin(name string) (*Contract, error) {
	names := Names()
	name, err := yamlfile.Choose(name, "destination", names...)
	if err != nil {
		return nil, err
	}
	return named()[slices.Index(names, name)], nil
}
