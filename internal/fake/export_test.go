package fake

import "github.com/retrydrill/retrydrill/internal/fake/store"

// Objects lets tests see what a destination holds.
func (d *Destination) Objects() []*store.Object { return d.store.Everything() }
