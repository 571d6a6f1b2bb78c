package fake

import (
	"embed"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/yamlfile"
)

//go:embed contracts/*.yaml
var contractFiles embed.FS

// catalog holds the contracts that have a name. Package fakes adds to it.
var catalog struct {
	sync.Mutex
	contracts []*Contract
}

// The dialects are complete only once every package variable is, so this cannot be an initialiser.
func init() {
	for _, provider := range []struct {
		name    string
		dialect *dialect
	}{
		{"stripe-v1", stripeV1Dialect},
		{"stripe-v2", stripeV2Dialect},
		{"whatsapp", whatsAppDialect},
		{"zendesk", zendeskDialect},
		{"sqs-fifo", sqsDialect},
		{"ec2", ec2Dialect},
		{"ietf", resourceDialect},
	} {
		c, err := loadBuiltin(provider.name, provider.dialect)
		if err != nil {
			panic(fmt.Errorf("contracts/%s.yaml: %w", provider.name, err))
		}
		catalog.contracts = append(catalog.contracts, c)
	}
}

func loadBuiltin(name string, speaks *dialect) (*Contract, error) {
	text, err := contractFiles.ReadFile("contracts/" + name + ".yaml")
	if err != nil {
		return nil, err
	}
	t, err := contract.ReadBuiltin(name, text, contract.Provider{
		Writes:         slices.ContainsFunc(speaks.routes, func(r providerRoute) bool { return r.write != nil }),
		Lags:           slices.ContainsFunc(speaks.routes, func(r providerRoute) bool { return r.lags }),
		OptionalSuffix: speaks.optionalSuffix,
		Kinds:          slices.Sorted(maps.Keys(speaks.existing)),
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
