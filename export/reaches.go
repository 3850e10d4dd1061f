package export

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// The table would grow as entrypoints times needs. It takes no further entrypoints once it has this
// many rows, and so many for each edge.
const baseReaches, reachesPerEdge = 2_000_000, 20

// shipped follows what a default answer does, but into no mock.
var shipped = analysis.Filter{MinConfidence: graph.Inferred, SkipDoubles: true}

// wanted is a need, with all the nodes that have it.
type wanted struct {
	row   reach
	nodes []graph.NodeID
}

// reaches yields the needs and the declared links to which each entrypoint leads, for the most exposed first.
func (g *generation) reaches(b *graph.Boundary, declared []declaredLink) iter.Seq[reach] {
	return func(yield func(reach) bool) {
		entries := g.graph.EntryNodes()
		if len(entries) == 0 {
			return
		}
		marks, room, left := analysis.NewMarks(g.graph, shipped), baseReaches+reachesPerEdge*g.graph.EdgeCount(), len(entries)
		spread := func(starts []graph.NodeID) {
			marks.Spread(func(give func(graph.NodeID, uint64) bool) {
				for i, entry := range starts {
					for _, n := range analysis.WithConstructors(g.graph, entry) {
						give(n, 1<<(i%64))
					}
				}
			})
		}
		spread(entries)
		all := g.wantedBy(b, func(n graph.NodeID) bool { return marks.At(n) != 0 })
		for _, l := range declared {
			if l.From < 0 || l.Confidence == graph.Uncertain || l.Kind != graph.Calls && l.Kind != graph.References {
				continue
			}
			row := reach{Via: viaDeclared, Key: l.ends[1].written(), Name: l.ends[1].written(), Generation: g.id}
			if at := slices.IndexFunc(all, func(w wanted) bool { return w.row == row }); at >= 0 {
				all[at].nodes = append(all[at].nodes, l.From)
			} else {
				all = append(all, wanted{row, []graph.NodeID{l.From}})
			}
		}
		for batch := range slices.Chunk(entries, 64) {
			if room < 0 {
				g.warn(fmt.Sprintf("reaches: too many rows, so the %d least exposed of %d entrypoints have none", left, len(entries)))
				return
			}
			spread(batch)
			left -= len(batch)
			for _, w := range all {
				var by uint64
				for _, n := range w.nodes {
					by |= marks.At(n)
				}
				for room -= bits.OnesCount64(by); by != 0; by &= by - 1 {
					if w.row.NodeID = g.ids[batch[bits.TrailingZeros64(by)]]; !yield(w.row) {
						return
					}
				}
			}
		}
	}
}

// wantedBy groups the calls and the references of some nodes by what they need.
func (g *generation) wantedBy(b *graph.Boundary, isLive func(graph.NodeID) bool) (all []wanted) {
	positions := map[reach]int{}
	for i := range b.Needs {
		n := &b.Needs[i]
		if n.Kind != graph.Calls && n.Kind != graph.References || !isLive(n.Node) {
			continue
		}
		row := reach{Via: viaOf(&n.Port), Key: g.text(n.Key), Name: g.text(n.Name), Generation: g.id}
		at, known := positions[row]
		if !known {
			at, positions[row], all = len(all), len(all), append(all, wanted{row: row})
		}
		all[at].nodes = append(all[at].nodes, n.Node)
	}
	return all
}
