package uses

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// placer says what lies around the places of one file. They must be asked about in order.
type placer struct {
	*Program
	file   *index.File
	module *graph.Node   // nil until it is first asked
	ahead  []*graph.Node // sorted by where they start
	around []*graph.Node // those that have started, less some that have ended
}

func (p *Program) placer(f *index.File) *placer { return &placer{Program: p, file: f} }

// begin lines up the nodes of the file, and its symbols.
func (p *placer) begin() {
	g, nodes := p.state.Graph(), p.state.NodesOf(p.file)
	p.module, p.ahead = g.Node(nodes[0]), slices.Clone(p.symbolsOf(p.file).nodes)
	for _, n := range nodes[1:] {
		p.ahead = append(p.ahead, g.Node(n))
	}
	slices.SortStableFunc(p.ahead, func(a, b *graph.Node) int {
		return cmp.Or(cmp.Compare(start(a), start(b)), cmp.Compare(end(b), end(a)))
	})
}

func ordinal(line, col uint32) uint64 { return uint64(line)<<32 | uint64(col) }
func start(n *graph.Node) uint64      { return ordinal(n.Span.Line, n.Span.Col) }
func end(n *graph.Node) uint64        { return ordinal(n.Span.EndLine, n.Span.EndCol) }

func placeOf(f *index.File, at ir.Pos) graph.Place {
	line, col := f.LineCol(at)
	return graph.Place{File: f.Path, Line: line, Col: col}
}

// use returns a use at a place, with what holds it.
func (p *placer) use(at ir.Pos) graph.Use {
	if p.module == nil {
		p.begin()
	}
	u := graph.Use{Place: placeOf(p.file, at), Holder: p.module}
	here := ordinal(u.Line, u.Col)
	for ; len(p.ahead) > 0 && start(p.ahead[0]) <= here; p.ahead = p.ahead[1:] {
		p.leave(start(p.ahead[0]))
		p.around = append(p.around, p.ahead[0])
	}
	p.leave(here)
	for _, n := range slices.Backward(p.around) {
		switch {
		case end(n) <= here:
		case !n.Kind.IsSymbol():
			u.Holder = n
			return u
		case u.Within == nil:
			u.Within = n
		}
	}
	return u
}

func (p *placer) leave(here uint64) {
	for len(p.around) > 0 && end(p.around[len(p.around)-1]) <= here {
		p.around = p.around[:len(p.around)-1]
	}
}

// uses turns the occurrences of a file into uses: one for each place and target. The target of a
// symbol is nil if it is of no interest.
func (p *placer) uses(occurrences []occurrence, target func(index.Symbol) *graph.Node) (found []graph.Use) {
	for len(occurrences) > 0 {
		var here []occurrence
		here, occurrences = cutPlace(occurrences)
		first := len(found)
		for i := range here {
			o := &here[i]
			for _, s := range o.Items {
				n := target(s)
				if n == nil || o.at == 0 || declares(here, s) {
					continue
				}
				if known := slices.IndexFunc(found[first:], func(u graph.Use) bool { return u.Target == n }); known >= 0 {
					u := &found[first+known]
					u.Role, u.Confidence = max(u.Role, o.roleFor(n)), min(u.Confidence, o.Confidence)
					continue
				}
				u := p.use(o.at)
				u.Target, u.Role, u.Confidence = n, o.roleFor(n), o.Confidence
				found = append(found, u)
			}
		}
	}
	return found
}

// cutPlace splits sorted occurrences into those of the first place, and the rest.
func cutPlace(occurrences []occurrence) (here, rest []occurrence) {
	n := 1
	for n < len(occurrences) && occurrences[n].at == occurrences[0].at {
		n++
	}
	return occurrences[:n], occurrences[n:]
}

func declares(here []occurrence, s index.Symbol) bool {
	return slices.ContainsFunc(here, func(o occurrence) bool { return o.declares && slices.Contains(o.Items, s) })
}
