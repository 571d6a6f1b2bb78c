package fake

import (
	"fmt"
	"time"

	"github.com/retrydrill/retrydrill/internal/fake/store"
)

// checkExisting finds an object of the contract that the provider cannot make.
func (c *Contract) checkExisting() error {
	s := &store.Store{Now: time.Now, Elapsed: func() time.Duration { return 0 }}
	for _, e := range c.terms.existing {
		if refused := c.place(s, e); refused != nil {
			return fmt.Errorf("line %d: %s", e.line, refused.message)
		}
	}
	return nil
}

func (c *Contract) place(s *store.Store, e existingObject) *refusal {
	before := len(s.Everything())
	if build := c.dialect.existing[e.kind]; build == nil {
		s.Add(e.kind, e.fields.Text("id"), e.fields.Clone())
	} else if refused := build(s, e.fields.Clone()); refused != nil {
		return refused
	}
	for _, o := range s.Everything()[before:] {
		o.Background = true
	}
	return nil
}
