package export

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// rowsOf yields a row for each item of a list.
func rowsOf[Item, Row any](items []Item, row func(*Item) Row) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for i := range items {
			if !yield(row(&items[i])) {
				return
			}
		}
	}
}

func (g *generation) nodes(yield func(node) bool) {
	for id, n := range g.graph.Nodes() {
		if !yield(node{
			g.ids[id], g.text(n.Name), n.Kind.String(), g.files[id], int32(n.Span.Line), int32(n.Span.EndLine), n.Complexity, n.Is(graph.Test), n.Is(graph.Exported), g.id,
		}) {
			return
		}
	}
}

func (g *generation) edges(yield func(edge) bool) {
	for e := range g.graph.Edges() {
		if !yield(edge{g.ids[e.From], g.ids[e.To], e.Kind.String(), e.Confidence.String(), g.files[e.From], int32(e.Site.Line), e.Via.String(), e.Dynamic, g.id}) {
			return
		}
	}
}

func (g *generation) entrypoints(yield func(entrypoint) bool) {
	rowsOf(g.graph.AttackSurface(), func(e *graph.Entrypoint) entrypoint {
		return entrypoint{g.ids[e.Node], e.Kind, e.Trust.String(), g.text(e.Method), g.text(e.Path), e.Framework, g.texts(e.Middleware), g.id}
	})(yield)
}

func viaOf(p *graph.Port) string { return cmp.Or(p.Via.String(), "import") }

func (g *generation) provisions(b *graph.Boundary) iter.Seq[provision] {
	return rowsOf(b.Provisions, func(p *graph.Provision) provision {
		return provision{
			g.ids[p.Node], viaOf(&p.Port), g.text(p.Key), g.text(p.Name), p.Channel, string(p.Role), g.text(p.Package), g.text(p.Pattern), p.Rank, g.text(p.Signature), g.texts(p.Hosts),
			^int64(p.Excluded[0]), ^int64(p.Excluded[1]), p.StandIn, g.id,
		}
	})
}

func (g *generation) needs(b *graph.Boundary) iter.Seq[need] {
	return rowsOf(b.Needs, func(n *graph.Need) need {
		return need{
			g.ids[n.Node], viaOf(&n.Port), g.text(n.Key), g.text(n.Name), n.Channel, n.Kind.String(), g.files[n.Node], int32(n.Line), g.text(n.Subject), g.texts(n.Hosts),
			^int64(n.Excluded[0]), ^int64(n.Excluded[1]), n.Open, n.Forwarded, g.id,
		}
	})
}

func (g *generation) aliases(b *graph.Boundary) iter.Seq[alias] {
	return rowsOf(b.Aliases, func(a *graph.Alias) alias {
		return alias{a.Channel, g.text(a.Package), g.text(a.Name), g.text(a.StandsFor), g.id}
	})
}

// flows yields the rows of taint_flows, with the text of no step but the source and the sink.
func (g *generation) flows(ctx context.Context, found *session.Flows) iter.Seq[flow] {
	if g.warn(found.Problems...); len(found.Cuts) > 0 {
		g.warn(fmt.Sprintf("flows: bounds cut the work in %d places, so some may be missing; `trailmark flows` says where", len(found.Cuts)))
	}
	maker := query.OfState(ctx, g.state).Rows
	place := func(s rows.Step) location {
		return location{g.text(s.Location.FilePath), int32(s.Location.StartLine), int32(s.Location.EndLine)}
	}
	steps := func(all []rows.Step) (bare []step) {
		for _, s := range all {
			bare = append(bare, step{g.text(s.NodeID), place(s)})
		}
		return bare
	}
	quote := func(s rows.Step) quoted { return quoted{g.text(s.NodeID), place(s), g.text(s.Text)} }
	return rowsOf(found.Flows.Flows, func(each *graph.Flow) flow {
		f := maker.Flow(found.Graph, each, rows.Full)
		row := flow{
			ID: f.ID, Class: f.Class.String(), CWE: int32(f.CWE), Origin: f.Origin.String(), Confidence: f.Confidence.String(),
			UnlistedEntrypoints: int32(f.Unlisted), EntrypointsTruncated: f.MayHaveMore, Source: quote(f.Source), Sink: quote(f.Sink), Callee: g.text(f.Callee),
			Guards: steps(f.Guards), Trace: steps(f.Trace), TraceTruncated: f.TraceCut, Generation: g.id,
		}
		for _, e := range f.Entrypoints {
			row.Entrypoints = append(row.Entrypoints, feeder{g.text(e.NodeID), g.text(e.Routes), e.Trust.String()})
		}
		return row
	})
}
