package session

import "github.com/trailmark-mcp/trailmark/session/source"

// Head returns the commit that the repository has checked out, or nothing if there is none.
func (s *Session) Head() string {
	revision, err := source.OpenRevision(s.Root(), "HEAD", s.registry.bounds.allows)
	if err != nil {
		return ""
	}
	defer revision.Close()
	return revision.Commit
}
