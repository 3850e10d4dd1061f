package session

import (
	"context"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/parse/uses"
)

// Dead is a declaration that nothing outside tests is known to use.
type Dead = uses.Dead

// deadCode is that of one state, as it was last worked out.
type deadCode struct {
	turn  chan struct{} // holds a token while someone works on what follows
	texts uint64        // a digest of the files in which its mentions were sought; zero before the first time
	dead  []Dead
}

// Unused returns the dead code of the state of some texts, which is shared. The first call costs
// about as much as a scan, and later ones nothing until a file changes.
func (t *Texts) Unused(ctx context.Context) ([]Dead, error) {
	kept := t.state.deadCode
	select {
	case kept.turn <- struct{}{}:
		defer func() { <-kept.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	texts := uint64(1)
	for _, path := range t.Paths() {
		texts += xxh3.HashStringSeed(path, t.Digest(path))
	}
	if kept.texts == texts {
		return kept.dead, nil
	}
	version, err := t.state.version(ctx)
	if err != nil {
		return nil, err
	}
	dead, err := uses.Unused(ctx, version, t.state.codeGraph(), t.Mentions)
	if err == nil {
		kept.texts, kept.dead = texts, dead
	}
	return dead, err
}
