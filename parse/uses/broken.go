package uses

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Break is a place in the later version that an edit leaves wrong, or may.
type Break struct {
	graph.Place
	Holder *graph.Node
	Cause  *graph.Node // the declaration that changed; as it was, if it is gone
	// What is the role of a use, or else Override.
	What string
	Why  string // completes a sentence that starts with the name of Cause
	Sure bool
}

// Override is the What of a method or a type that no longer matches what it overrides or implements.
const Override = "override"

// Breaks returns what some edits break, in no order. They must be all those of the paths, which
// are the files that differ.
//
// Code stands if the earlier version has it too. Only code that was right before counts, and code that
// is new. So what the resolver gets wrong in both versions is not reported.
func Breaks(ctx context.Context, before, after Version, paths []string, edits []Edit) ([]Break, error) {
	b := &breaker{
		ctx: ctx, before: before, after: after, edits: edits, changed: map[string][2]*listing{},
		byWas: map[string]*Edit{}, byNow: map[string]*Edit{}, calls: map[string]map[graph.Place]bool{}, lines: map[*listing]map[string]bool{},
		disinherited: map[string]bool{},
	}
	for i := range edits {
		if e := &edits[i]; e.Was != nil {
			b.byWas[e.Was.ID] = e
		}
		if e := &edits[i]; e.Now != nil {
			b.byNow[e.Now.ID] = e
		}
	}
	for _, path := range paths {
		then, now, err := listings(ctx, before, after, path)
		if err != nil {
			return nil, err
		}
		b.changed[path] = [2]*listing{then, now}
	}
	b.checkImports()
	b.checkOverrides()
	for _, check := range []func() error{b.checkNames, b.checkCalls, b.checkLiterals} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	return b.found, nil
}

// breaker is one call of Breaks.
type breaker struct {
	ctx           context.Context
	before, after Version
	edits         []Edit
	byWas, byNow  map[string]*Edit
	changed       map[string][2]*listing
	lines         map[*listing]map[string]bool
	calls         map[string]map[graph.Place]bool // by file, where the later version has calls that are to be checked
	disinherited  map[string]bool                 // the names of the members that some type no longer inherits
	found         []Break
}

// later returns what a node of the earlier version is in the later, or nil.
func (b *breaker) later(was *graph.Node) *graph.Node {
	if e := b.byWas[was.ID]; e != nil {
		return e.Now
	}
	return b.after.Declares(was.File, graph.Within(was.ID))
}

// earlier is the inverse of later.
func (b *breaker) earlier(now *graph.Node) *graph.Node {
	if e := b.byNow[now.ID]; e != nil {
		return e.Was
	}
	return b.before.Declares(now.File, graph.Within(now.ID))
}

// lineStands reports whether the earlier version of a file has a line of the later, somewhere.
func (b *breaker) lineStands(at graph.Place) bool {
	sides, changed := b.changed[at.File]
	if !changed || sides[0] == nil {
		return !changed
	}
	return b.linesOf(sides[0])[sides[1].line(at.Line)]
}

func (b *breaker) linesOf(l *listing) map[string]bool {
	if b.lines[l] == nil {
		b.lines[l] = map[string]bool{}
		for i := range l.Lines {
			b.lines[l][l.line(uint32(i+1))] = true
		}
	}
	return b.lines[l]
}

// fate says what became of a declaration that is gone.
func fate(e *Edit) string {
	switch {
	case e.Other == nil:
		return "was removed"
	case e.Other.Name != e.Was.Name:
		return "was renamed to " + e.Other.Name
	}
	return "was moved to " + e.Other.ID
}

// checkImports finds the imports of files that are gone.
func (b *breaker) checkImports() {
	then, now := b.before.state.Graph(), b.after.state.Graph()
	for i := range b.edits {
		e := &b.edits[i]
		if e.Now != nil || e.Was.Kind != graph.Module {
			continue
		}
		for edge := range edgesAt(then, e.Was, graph.Backward, graph.Imports) {
			was, f := b.before.file(then.Node(edge.From).File), b.after.file(then.Node(edge.From).File)
			at := slices.IndexFunc(was.Imports, func(im ir.Import) bool { return graph.Span(im.Span) == edge.Site })
			if f == nil || at < 0 {
				continue
			}
			for i, im := range f.Imports {
				t := f.Targets[i]
				if f.Str(im.Path) == was.Str(was.Imports[at].Path) && t.Unit == "" && t.File == "" {
					place := graph.Place{File: f.Path, Line: im.Span.Line, Col: im.Span.Col}
					b.found = append(b.found, Break{place, now.Node(b.after.state.NodesOf(f)[0]), e.Was, graph.ImportRole.String(), fate(e), true})
				}
			}
		}
	}
}

// edgesAt yields the edges of some kinds at the node of a graph that has the id of n.
func edgesAt(g *graph.Graph, n *graph.Node, d graph.Direction, kinds ...graph.EdgeKind) func(func(*graph.Edge) bool) {
	return func(yield func(*graph.Edge) bool) {
		for _, id := range g.WithID(n.ID) {
			for e := range g.At(id, d) {
				if slices.Contains(kinds, e.Kind) && !yield(e) {
					return
				}
			}
		}
	}
}

// neighbours returns the nodes at the other ends of edgesAt.
func neighbours(g *graph.Graph, n *graph.Node, d graph.Direction, kinds ...graph.EdgeKind) (found []*graph.Node) {
	for e := range edgesAt(g, n, d, kinds...) {
		if d == graph.Forward {
			found = append(found, g.Node(e.To))
		} else {
			found = append(found, g.Node(e.From))
		}
	}
	return found
}

// kin returns a type and all its ancestors, or all its descendants.
func kin(g *graph.Graph, t *graph.Node, d graph.Direction) []*graph.Node {
	return nearKin(g, t, d, math.MaxInt)
}

// nearKin is kin, but seeks no more once it has found some number.
func nearKin(g *graph.Graph, t *graph.Node, d graph.Direction, enough int) []*graph.Node {
	found, seen := []*graph.Node{t}, map[string]bool{t.ID: true}
	for i := 0; i < len(found) && len(found) < enough; i++ {
		for _, next := range neighbours(g, found[i], d, graph.Inherits, graph.Implements) {
			if !seen[next.ID] {
				seen[next.ID], found = true, append(found, next)
			}
		}
	}
	return found
}

// ownerIn returns the node around a node or a symbol of a program, or nil.
func (p *Program) ownerIn(n *graph.Node) *graph.Node {
	if n.Kind.IsSymbol() {
		return p.ownerOf(n)
	}
	for _, owner := range neighbours(p.state.Graph(), n, graph.Backward, graph.Contains) {
		return owner
	}
	return nil
}

// filesAt returns those of some paths that the program has, in order.
func filesAt[T any](p *Program, paths map[string]T) (files []*index.File) {
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if f := p.file(path); f != nil {
			files = append(files, f)
		}
	}
	return files
}

// spot is a piece of code, known by what holds it and by what it says, so that it is found again after an edit.
type spot struct {
	holder string
	digest uint64
}

func spotOf(holder *graph.Node, digest uint64) spot { return spot{graph.Member(holder.ID), digest} }

// history is what was known of some spots of a file.
type history[T any] map[spot]T

func (h history[T]) add(at spot, value T) {
	for _, key := range [...]spot{at, {"*", at.digest}} {
		if _, known := h[key]; !known {
			h[key] = value
		}
	}
}

// find also knows code that has gone to another holder.
func (h history[T]) find(at spot) (T, bool) {
	value, ok := h[at]
	if !ok {
		value, ok = h[spot{"*", at.digest}]
	}
	return value, ok
}

func comparePlaces(x, y graph.Place) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Col, y.Col))
}

// SortBreaks puts the sure ones first, then tests last, and keeps one for each line and cause.
func SortBreaks(all []Break) []Break {
	slices.SortStableFunc(all, func(x, y Break) int {
		return cmp.Or(index.OneIf(y.Sure)-index.OneIf(x.Sure), index.OneIf(x.Holder.Is(graph.Test))-index.OneIf(y.Holder.Is(graph.Test)),
			comparePlaces(x.Place, y.Place), cmp.Compare(x.Cause.ID, y.Cause.ID))
	})
	type report struct {
		file, cause string
		line        uint32
	}
	seen := map[report]bool{}
	return slices.DeleteFunc(all, func(x Break) bool {
		key := report{x.File, x.Cause.ID, x.Line}
		known := seen[key]
		seen[key] = true
		return known
	})
}
