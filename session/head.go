package session

import "github.com/trailmark-mcp/trailmark/session/source"

// Head returns the commit that the repository has checked out, or nothing if there is none.
func (s *Session) Head() string { return s.registry.head(s.Root()) }

func (r *Registry) head(root string) string {
	revision, err := source.OpenRevision(root, "HEAD", r.bounds.allows)
	if err != nil {
		return ""
	}
	defer revision.Close()
	return revision.Commit
}
