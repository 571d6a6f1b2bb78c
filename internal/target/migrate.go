package target

import "context"

// CloseAsTemplate calls closeSite, and keeps the site's database: every later site starts with a copy of it.
func (s *Site) CloseAsTemplate(ctx context.Context, closeSite func()) error {
	database := s.Database
	s.Database = nil
	closeSite()
	return s.target.postgres.CopyFromNowOn(ctx, database)
}
