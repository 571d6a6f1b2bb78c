package fake

import (
	"fmt"
	"time"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/provider"
	"github.com/retrydrill/retrydrill/internal/fake/store"
)

// checkExisting finds an object of the contract that the provider cannot make.
func (c *Contract) checkExisting() error {
	s := &store.Store{Now: time.Now, Elapsed: func() time.Duration { return 0 }}
	for _, e := range c.terms.Objects {
		if refused := c.place(s, e); refused != nil {
			return fmt.Errorf("line %d: %s", e.Line, refused.Message)
		}
	}
	return nil
}

func (c *Contract) place(s *store.Store, e contract.Object) *provider.Refusal {
	before := len(s.Everything())
	if build := c.dialect.Existing[e.Kind]; build == nil {
		s.Add(e.Kind, e.Fields.Text("id"), e.Fields.Clone())
	} else if refused := build(s, e.Fields.Clone()); refused != nil {
		return refused
	}
	for _, o := range s.Everything()[before:] {
		o.Background = true
	}
	return nil
}
