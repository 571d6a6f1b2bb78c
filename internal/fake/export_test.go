package fake

import "github.com/retrydrill/retrydrill/internal/fake/store"

// Objects lets tests see what a destination holds.
func (d *Destination) Objects() []*store.Object { return d.store.Everything() }

// KeepCatalog returns a function that takes back whatever is registered meanwhile.
func KeepCatalog() (restore func()) {
	kept := named()
	return func() {
		catalog.Lock()
		defer catalog.Unlock()
		catalog.contracts = kept
	}
}

// ProviderFile is the YAML of the built-in destination that the contract is, or is like.
func (c *Contract) ProviderFile() string { return c.dialect.YAML }
