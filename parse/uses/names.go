package uses

import (
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// Name is a name that is written in code.
type Name struct {
	graph.Place
	Text string
	// Targets are the declarations with an id that it may mean, or else the one that it declares.
	// A local has none, and neither has a library's name or one that is bound to nothing.
	Targets    []*graph.Node
	Confidence graph.Confidence
	Declares   bool
	IsPackage  bool // its target is one file of a folder, all of which it means
}

// NamesIn returns the names in some lines of a file, in order. Each place has one.
func (p *Program) NamesIn(ctx context.Context, path string, first, last uint32) (names []Name, err error) {
	f := p.file(path)
	if f == nil {
		return nil, nil
	}
	outside := func(at ir.Pos) bool {
		line, _ := f.LineCol(at)
		return line < first || line > last
	}
	err = p.state.Visit(ctx, []*index.File{f}, func(_ int, r resolve.Resolver) {
		rd := &reader{File: f, resolver: r, wanted: func(name ir.Str) bool { return name != 0 }, skips: outside}
		for rest := rd.all(true); len(rest) > 0; {
			var here []occurrence
			if here, rest = cutPlace(rest); here[0].at != 0 && !outside(here[0].at) {
				names = append(names, p.nameOf(f, here))
			}
		}
	})
	return names, err
}

// nameOf joins the occurrences of one place. What they use comes before what they declare.
func (p *Program) nameOf(f *index.File, here []occurrence) Name {
	name := Name{Place: placeOf(f, here[0].at), Text: f.Str(here[0].name), Confidence: graph.Uncertain}
	var declared []*graph.Node
	for i := range here {
		o := &here[i]
		for _, s := range o.Items {
			switch n := p.nodeOf(s); {
			case n == nil || slices.Contains(name.Targets, n):
			case n.Kind == graph.Module && s.Def.File.Rules.UnitsSpanPrograms: // a namespace, for which no one file stands
			case declares(here, s):
				declared = []*graph.Node{n}
			case o.Confidence < graph.Uncertain:
				name.Targets, name.Confidence = append(name.Targets, n), min(name.Confidence, o.Confidence)
				name.IsPackage = n.Kind == graph.Module && s.Def.File.Rules.UnitMembers
			}
		}
	}
	if name.Targets == nil && declared != nil {
		name.Targets, name.Confidence, name.Declares = declared, graph.Certain, true
	}
	return name
}
