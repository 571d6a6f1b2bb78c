package fake

import (
	"slices"
	"strings"
)

// GivingWay returns the contract for a config whose own effects have these kinds. A kind that the provider gained after
// configs could take its name is then called by another: "stripe-v1_invoice".
func (c *Contract) GivingWay(own []string) *Contract {
	copied := *c
	copied.renamed = slices.DeleteFunc(slices.Clone(own), func(kind string) bool {
		return slices.ContainsFunc(c.routes, func(r route) bool { return !r.GivesWay && strings.EqualFold(r.Kind, kind) })
	})
	return &copied
}

// kindName is what the config calls a kind of the provider's.
func (c *Contract) kindName(kind string) string {
	if slices.ContainsFunc(c.renamed, func(own string) bool { return strings.EqualFold(own, kind) }) {
		return c.terms.Name + "_" + kind
	}
	return kind
}
