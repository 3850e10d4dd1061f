package uses

import (
	"cmp"
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Add gives symbols their nodes in an extension of the program's graph, each contained by its owner.
func (p *Program) Add(x *graph.Extension, symbols ...*graph.Node) {
	for _, symbol := range symbols {
		if _, known := x.Find(symbol.ID); known {
			continue
		}
		n := x.Ensure(symbol)
		if owner, ok := x.Find(p.ownerOf(symbol).ID); ok {
			x.Link(graph.Edge{From: owner, To: n, Kind: graph.Contains})
		}
	}
}

// ownerOf returns the node around a symbol.
func (p *Program) ownerOf(symbol *graph.Node) *graph.Node {
	return p.state.Graph().Node(p.state.Node(p.symbolsOf(p.file(symbol.File)).byID[symbol.ID].Owner()))
}

// Link adds to an extension of the program's graph a References edge for each use, other than an
// import, whose target it has. A use within a symbol's declaration leads from that symbol, whose
// own uses are then added too.
func (p *Program) Link(ctx context.Context, x *graph.Extension, uses []graph.Use) error {
	followed := map[string]bool{}
	for _, u := range uses {
		followed[u.Target.ID] = true
	}
	for {
		var next []*graph.Node
		for _, u := range uses {
			if u.Role == graph.ImportRole {
				continue
			}
			user := cmp.Or(u.Within, u.Holder)
			if u.Within != nil && !followed[user.ID] {
				followed[user.ID], next = true, append(next, user)
				p.Add(x, user)
				for _, heir := range slices.Concat(p.countedFrom(user), p.symbolsOf(p.file(user.File)).beside(user)) {
					if p.Add(x, heir); !followed[heir.ID] {
						followed[heir.ID], next = true, append(next, heir)
					}
					from, _ := x.Find(heir.ID)
					to, _ := x.Find(user.ID)
					x.Link(graph.Edge{From: from, To: to, Site: heir.Span, Kind: graph.References})
				}
			}
			from, ok := x.Find(user.ID)
			if to, known := x.Find(u.Target.ID); ok && known {
				site := graph.Span{Line: u.Line, Col: u.Col, EndLine: u.Line, EndCol: u.Col + uint32(len(u.Target.Name))}
				x.Link(graph.Edge{From: from, To: to, Site: site, Kind: graph.References, Confidence: u.Confidence})
			}
		}
		if next == nil {
			return nil
		}
		found, err := p.Of(ctx, next...)
		if err != nil {
			return err
		}
		uses = found.Uses
	}
}

// countedFrom returns the constants after a symbol that have their values from it.
//
//	enum { First = BASE, Second, Third }
func (p *Program) countedFrom(symbol *graph.Node) []*graph.Node {
	own := p.symbolsOf(p.file(symbol.File))
	first := own.byID[symbol.ID]
	if symbol.Kind != graph.Constant || isCounted(first) {
		return nil
	}
	rest := own.nodes[min(own.indexOf(symbol)+1, len(own.nodes)):]
	if end := slices.IndexFunc(rest, func(n *graph.Node) bool { return !isCounted(own.byID[n.ID]) || own.byID[n.ID].Owner() != first.Owner() }); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (s *fileSymbols) indexOf(symbol *graph.Node) int {
	at, _ := slices.BinarySearchFunc(s.nodes, positionOf(s.byID[symbol.ID]), func(n *graph.Node, at ir.Pos) int { return cmp.Compare(positionOf(s.byID[n.ID]), at) })
	return at
}

// beside returns the symbols that the same statement declares before one. A use there is Within the last, and may be for any.
//
//	const { width, height } = SIZE
func (s *fileSymbols) beside(symbol *graph.Node) []*graph.Node {
	end := s.indexOf(symbol)
	first := end
	for first > 0 && s.nodes[first-1].Span == symbol.Span {
		first--
	}
	return s.nodes[first:end]
}
