package query

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/words"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Start starts a question to the session that some arguments name and, if they ask for it,
// to those that it is joined with.
func Start(ctx context.Context, c tool.Caller, name string, in Args) (*Query, error) {
	system, err := c.Registry.System(c.Client, in.sessionID())
	if err != nil {
		return nil, err
	}
	q, err := Of(ctx, system[0].Session, name)
	if wish, can := in.(interface{ crosses() bool }); err != nil || !can || !wish.crosses() {
		return q, err
	}
	joined, err := system.Join(ctx, q.State)
	if err != nil {
		return nil, err
	}
	q.joined = joined
	q.setGraph(joined.Overlay)

	var others []string
	for _, m := range joined.Members[1:] {
		info := m.Info()
		if others = append(others, m.Prefix()+" is "+tool.Label(info)); info.Unverified {
			q.Warn("%s is an unverified snapshot, so it may be forged.", m.Prefix())
		}
	}
	switch {
	case others != nil:
		q.Warn("Across sessions: %s.", prose.FirstFew(others, 10))
	case c.Client == session.Stateless:
		q.Warn("Nothing was joined: with no MCP session, list the ids to join in session_id, with commas.")
	default:
		q.Warn("Nothing was joined: open the other repositories with open_repository.")
	}
	for _, notice := range joined.Notices[:min(len(joined.Notices), 5)] {
		q.Warn("%s", notice)
	}
	return q, nil
}

// Members returns the repositories that the question crosses, its own first. It is empty if the question does not cross.
func (q *Query) Members() session.System {
	if q.joined == nil {
		return nil
	}
	return q.joined.Members
}

// linesOf returns the lines of a file of the query's graph.
func (q *Query) linesOf(path string) ([]string, error) {
	if q.joined != nil {
		return q.joined.Lines(path)
	}
	return q.State.Lines(path)
}

// Over gives the query an extension of its graph, and returns the query.
func (q *Query) Over(g *graph.Graph) *Query {
	if g != q.Graph {
		q.setGraph(q.Overlay.Over(g))
	}
	return q
}

// MaySpell reports whether a file of the query's graph may have one of some names. It errs towards yes.
func (q *Query) MaySpell(path string, names []words.Key) bool {
	if q.Session == nil {
		return true
	}
	set, err := q.system().WordsOf(path)
	return err != nil || slices.ContainsFunc(names, set.MaySpell)
}

// Since compares an earlier state of the repository with that of the query, across sessions if
// the query is. It also starts a question to the later side, with none of the warnings so far.
func (q *Query) Since(ctx context.Context, before *session.State) (c *session.Comparison, later *Query, err error) {
	joined := q.joined
	if joined == nil || len(joined.Members) == 1 {
		c, err = session.CompareAll(ctx, before, q.State)
	} else {
		c, joined, err = joined.Members.Compare(ctx, before, q.State)
	}
	if err != nil {
		return nil, nil, err
	}
	later = OfComparison(ctx, c, q.name, q.Info)
	later.joined = joined
	return c, later, nil
}
