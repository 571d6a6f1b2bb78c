package resource

import (
	"cmp"

	"github.com/retrydrill/retrydrill/internal/contract"
	"github.com/retrydrill/retrydrill/internal/fake/store"
)

// newID returns a text or a number. Prefix starts it, unless the contract says how ids look.
func (res *resource) newID(s *store.Store, prefix, key string) any {
	switch res.IDs.Form {
	case contract.Prefixed:
		return s.NewID(res.IDs.Prefix, res.IDs.Digits)
	case contract.Number:
		return s.NewSmallNumber()
	case contract.UUID:
		return s.NewUUID()
	case contract.Timestamp:
		return s.NewTimestamp()
	case contract.Snowflake:
		return s.NewSnowflake()
	case contract.FromKey:
		return cmp.Or(key, s.NewID("", 26))
	}
	return s.NewID(prefix, 16)
}
