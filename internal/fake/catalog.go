package fake

import (
	"embed"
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

// dialects are the built-in destinations, in the order in which they are listed.
var dialects = []*provider.Dialect{
	stripe.V1, stripe.V2, whatsapp.Dialect, zendesk.Dialect, aws.SQS, aws.EC2, resource.IETF,
	fromFile("slack"), fromFile("twilio"), fromFile("resend"), fromFile("github"), fromFile("discord"), fromFile("telegram"),
}

//go:embed builtin
var builtinFiles embed.FS

// fromFile returns a built-in destination that is nothing but a contract.
func fromFile(name string) *provider.Dialect {
	file, err := builtinFiles.ReadFile("builtin/" + name + ".yaml")
	if err != nil {
		panic(err)
	}
	return resource.Plain(name, string(file))
}

// catalog holds the contracts that have a name. Package fakes adds to it.
var catalog = struct {
	sync.Mutex
	contracts []*Contract
}{contracts: builtins()}

func builtins() []*Contract {
	var contracts []*Contract
	for _, dialect := range dialects {
		c, err := loadBuiltin(dialect)
		if err != nil {
			panic(fmt.Errorf("%s.yaml: %w", dialect.Name, err))
		}
		contracts = append(contracts, c)
	}
	return contracts
}

func loadBuiltin(dialect *provider.Dialect) (*Contract, error) {
	var effects, routes []string
	for _, r := range dialect.Routes {
		effects = append(append(effects, r.Kind), r.OtherKinds...)
		routes = append(routes, r.Name)
	}
	t, err := contract.ReadBuiltin(dialect.Name, []byte(dialect.YAML), contract.Provider{
		Writes:         slices.ContainsFunc(dialect.Routes, func(r provider.Route) bool { return r.Write != nil }),
		Lags:           slices.ContainsFunc(dialect.Routes, func(r provider.Route) bool { return r.Lags }),
		HasPayer:       dialect.Payer != nil,
		OptionalSuffix: dialect.OptionalSuffix,
		Kinds:          slices.Sorted(maps.Keys(dialect.Existing)),
		Effects:        effects,
		Routes:         routes,
	})
	if err != nil {
		return nil, err
	}
	return newContract(t, dialect), nil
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
