package target

import (
	"context"

	"github.com/retrydrill/retrydrill/internal/peer"
)

// CloseAsTemplate calls closeSite, and keeps the site's database: every later site starts with a copy of it.
func (s *Site) CloseAsTemplate(ctx context.Context, closeSite func()) error {
	s.keepsDatabase = true
	closeSite()
	return s.database.KeepAsTemplate(ctx)
}

func (s *Site) isTemplate(p peer.Peer) bool {
	_, isDatabase := p.(peer.Database)
	return isDatabase && s.keepsDatabase
}
