package session

import (
	"context"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/uses"
)

// Dead is a declaration that nothing outside tests is known to use.
type Dead = uses.Dead

// SeekingUses is the phase in which dead code is sought.
const SeekingUses parse.Phase = "seeking uses"

// deadCode is that of one state, as it was last worked out.
type deadCode struct {
	*desk
	texts uint64 // a digest of the files in which its mentions were sought; zero before the first time
	dead  []Dead
}

// Unused returns the dead code of the state of some texts, which is shared. The first call costs
// about as much as a scan, and later ones nothing until a file changes.
func (t *Texts) Unused(ctx context.Context) ([]Dead, error) {
	return atDesk(ctx, t.state.deadCode.desk, t.state.Root, t.unused)
}

// unused is Unused for a caller that has the turn.
func (t *Texts) unused(ctx context.Context) ([]Dead, error) {
	kept := t.state.deadCode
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
