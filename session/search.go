package session

import (
	"context"

	"github.com/trailmark-mcp/trailmark/graph/search"
)

// SearchIndex returns the terms of some texts of the session. The first call reads them all, and
// later ones what has changed. The context is treated as for a scan.
func (s *Session) SearchIndex(ctx context.Context, texts *Texts) (*search.Index, error) {
	l := &s.workspace.library
	return inLibrary(ctx, s, func(ctx context.Context) (*search.Index, error) {
		if l.termsOf != texts.Index || l.terms.Len() < len(texts.Paths()) {
			terms, err := search.Update(ctx, texts, l.terms)
			if err != nil {
				return nil, err
			}
			l.terms, l.termsOf = terms, texts.Index
		}
		return l.terms, nil
	})
}
