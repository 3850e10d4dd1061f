package export

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/export/lake"
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
)

// generation is one state of a repository on its way to the lake.
type generation struct {
	*Exporter
	id    string
	out   *lake.Repository
	state *session.State
	graph *graph.Graph
	// These are by node, as they are written.
	ids, files []string

	jobs     sync.WaitGroup
	mu       sync.Mutex
	err      error
	warnings []string
}

func newGeneration(e *Exporter, out *lake.Repository, state *session.State, id string) *generation {
	g := &generation{Exporter: e, id: id, out: out, state: state, graph: state.Graph()}
	g.ids, g.files = make([]string, g.graph.IDLimit()), make([]string, g.graph.IDLimit())
	for n, node := range g.graph.Nodes() {
		g.ids[n], g.files[n] = e.text(node.ID), e.text(node.File)
	}
	return g
}

// text makes a string fit to be written. One byte that is not UTF-8 would fail every query of its table.
func (e *Exporter) text(s string) string { return e.Mask.Text(strings.ToValidUTF8(s, "\uFFFD")) }

func (e *Exporter) texts(all []string) []string {
	clean := make([]string, len(all))
	for i, s := range all {
		clean[i] = e.text(s)
	}
	return clean
}

// start runs a job beside the others. A fault in it fails this repository alone.
func (g *generation) start(job func() error) {
	g.jobs.Go(func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("a fault in trailmark: %v", cause)
			}
			g.mu.Lock()
			defer g.mu.Unlock()
			g.err = cmp.Or(g.err, err)
		}()
		err = job()
	})
}

func (g *generation) warn(warnings ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.warnings = append(g.warnings, g.texts(warnings)...)
}

func startTable[Row any](ctx context.Context, g *generation, table string, rows iter.Seq[Row]) {
	g.start(func() error { return lake.Write(ctx, g.out, table, g.id, rows) })
}

// write fills all the tables, and returns the row that will make them count.
func (g *generation) write(ctx context.Context, name string) (repo, error) {
	declared, err := g.declaredLinks(name)
	if err != nil {
		return repo{}, err
	}
	startTable(ctx, g, "declared", g.declarations(declared))
	var hidden int
	g.start(func() error {
		found, err := g.state.Flows(ctx, session.UsualFlows)
		if err == nil {
			hidden = len(found.Hidden)
			startTable(ctx, g, "flows", g.flows(ctx, found))
		}
		return err
	})
	g.start(func() error {
		b, err := g.state.Boundary(ctx, name)
		if err == nil {
			g.warn(b.Cuts...)
			startTable(ctx, g, "provides", g.provisions(b))
			startTable(ctx, g, "needs", g.needs(b))
			startTable(ctx, g, "aliases", g.aliases(b))
			startTable(ctx, g, "reaches", g.reaches(b, declared))
		}
		return err
	})
	startTable(ctx, g, "edges", g.edges)
	startTable(ctx, g, "nodes", g.nodes)
	startTable(ctx, g, "entrypoints", g.entrypoints)
	summary := g.graph.Summary()
	if g.warn(summary.Configuration.Problems...); g.state.Unsettled != "" {
		g.warn(g.state.Unsettled)
	}
	g.jobs.Wait()
	slices.Sort(g.warnings)
	return repo{
		Languages: summary.Languages, SchemaVersion: SchemaVersion, TrailmarkVersion: g.Version,
		Files: int32(summary.SourceFiles), SkippedFiles: int32(summary.SkippedFiles.Total), ParseDiagnostics: int32(summary.ParseDiagnostics.Total),
		CallSites: int32(summary.CallResolution.CallSites), UnresolvedCalls: int32(summary.CallResolution.Unresolved),
		HiddenFlows: int32(hidden), Warnings: slices.Compact(g.warnings), Generation: g.id,
	}, g.err
}
