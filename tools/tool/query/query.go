// Package query starts a tool's question to the graph of a session.
//
// A Query holds one state of the repository, so all of an answer speaks of the same code, whatever
// is edited meanwhile. It starts with the warnings that every answer from that state must carry.
// It reads the names that callers give, and quotes source only as it was parsed.
//
// A question crosses sessions if it is put to the graph that joins the caller's open repositories.
package query

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// Query is one question to one state of a repository, with the reply that is being made.
type Query struct {
	*tool.Reply
	Graph   *graph.Graph
	Overlay *notes.Overlay   // of Graph
	Rows    *rows.Maker      // of Graph
	Session *session.Session // nil for a comparison
	State   *session.State
	Mask    secret.Mask // the caller's, which every answer passes through; only Define and DefineAction set it

	ctx    context.Context
	code   *session.Code   // of State, once it is needed
	name   string          // of the tool
	joined *session.Joined // set if the question crosses sessions; the graph is then its own
}

func newQuery(ctx context.Context, name string, info session.Info, state *session.State, o *notes.Overlay) *Query {
	q := &Query{Reply: tool.NewReply(ctx, name, info), State: state, ctx: ctx, name: name}
	q.setGraph(o)
	return q
}

func (q *Query) setGraph(o *notes.Overlay) {
	q.Graph, q.Overlay, q.Rows = o.Graph(), o, rows.NewMaker(o, q.Lines, q.Reply)
}

// Of starts the question of the tool with a name to the present state of a session.
func Of(ctx context.Context, s *session.Session, name string) (*Query, error) {
	state, err := s.State(ctx)
	if err != nil {
		return nil, err
	}
	q := newQuery(ctx, name, s.Info(), state, state.Overlay())
	q.Session = s
	if state.Unsettled != "" {
		q.Warn("%s", state.Unsettled)
	}
	for _, fault := range s.SnapshotNews() {
		q.Warn("%s", fault)
	}
	if q.Info.Unverified {
		q.Warn("This snapshot is unverified: there is no record that trailmark wrote it here, so it may be forged.")
	}
	if q.Info.Missing != "" {
		q.Warn("%s", q.Info.Missing)
	}
	if problems := q.Graph.Configuration().Problems; len(problems) > 0 {
		q.Warn("%s", prose.FirstFew(problems, 1))
	}
	return q, nil
}

// OfComparison starts a question to the later side of a comparison, which has no notes.
func OfComparison(ctx context.Context, c *session.Comparison, name string, info session.Info) *Query {
	return newQuery(ctx, name, info, c.Later, notes.NewOverlay(c.After, nil))
}

// OfState starts a question to a state that no session holds.
func OfState(ctx context.Context, state *session.State) *Query {
	q := newQuery(ctx, "", session.Info{Root: state.Root}, state, state.Overlay())
	if problems := q.Graph.Configuration().Problems; len(problems) > 0 {
		q.Warn("%s", prose.FirstFew(problems, 1))
	}
	return q
}

// Define declares a read-only tool that answers from a session's present state.
func Define[A Args](spec tool.Spec, handle func(*Query, A) (tool.Answer, error)) *tool.Tool {
	spec.ReadOnly = true
	return DefineAction(spec, func(_ context.Context, q *Query, in A) (tool.Answer, error) { return handle(q, in) })
}

// DefineAction declares a tool that starts from a session's present state, and may do more than read it.
func DefineAction[A Args](spec tool.Spec, handle func(context.Context, *Query, A) (tool.Answer, error)) *tool.Tool {
	return tool.Define(spec, func(ctx context.Context, c tool.Caller, in A) (tool.Answer, error) {
		q, err := Start(ctx, c, spec.Name, in)
		if err != nil {
			return tool.Answer{}, err
		}
		q.Mask = c.Mask()
		answer, err := handle(ctx, q, in)
		if err != nil && q.State.Unsettled != "" {
			err = fmt.Errorf("%w. %s", err, q.State.Unsettled)
		}
		if err != nil {
			return tool.Answer{}, fmt.Errorf("[%s] %w", tool.Label(q.Info), err)
		}
		return answer, nil
	})
}

// Lines returns the lines of a file of the graph, unless it is also a credential file, as .env.js is.
func (q *Query) Lines(path string) ([]string, error) {
	if secret.IsFile(filepath.Join(q.Info.Root, path)) && (q.Session == nil || !q.Session.AllowsSecretFiles()) {
		return nil, secret.Refuse(path)
	}
	return q.linesOf(path)
}
