package notes

import (
	"maps"
	"slices"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// Overlay is all that is said of the nodes of one graph: the user's notes, and what
// pre-analysis generates. Each is worked out when it is first needed. It never changes, and is
// safe for concurrent use. What its methods return is shared, so not to be changed.
type Overlay struct {
	g           *graph.Graph
	preanalysis func() *analysis.Preanalysis
	notes       []Note
	placed      func() *placement
}

// placement is notes by the node that each is on.
type placement struct {
	byNode    map[graph.NodeID][]*Note
	orphans   []*Note
	subgraphs map[string]analysis.Subgraph
}

// NewOverlay lays notes, which may be none, over a graph.
func NewOverlay(g *graph.Graph, notes []Note) *Overlay {
	bare := Overlay{g: g, preanalysis: sync.OnceValue(func() *analysis.Preanalysis { return analysis.Preanalyse(g) })}
	return bare.With(notes)
}

// With returns an overlay with these notes in place of any others. It shares the pre-analysis.
func (o *Overlay) With(notes []Note) *Overlay {
	g := o.g
	return &Overlay{g, o.preanalysis, notes, sync.OnceValue(func() *placement { return place(g, notes) })}
}

// Over returns an overlay of the same notes on another graph.
func (o *Overlay) Over(g *graph.Graph) *Overlay { return NewOverlay(g, o.notes) }

// Graph returns the graph below.
func (o *Overlay) Graph() *graph.Graph { return o.g }

// Preanalysis returns that of the graph.
func (o *Overlay) Preanalysis() *analysis.Preanalysis { return o.preanalysis() }

func place(g *graph.Graph, notes []Note) *placement {
	p := &placement{byNode: map[graph.NodeID][]*Note{}}
	type statement struct {
		Annotation
		on       graph.NodeID
		line     uint32
		resolved bool
	}
	finder, categories := NewFinder(g), map[statement]string{}
	for i := range notes {
		note := &notes[i]
		n, found := finder.Place(note)
		if !found {
			p.orphans = append(p.orphans, note)
			continue
		}
		// What several categories report is kept for each, and shown once.
		said := statement{note.Annotation, n, note.Line, note.Resolved}
		if first, repeated := categories[said]; !repeated || first == note.Category {
			p.byNode[n], categories[said] = append(p.byNode[n], note), note.Category
		}
	}
	p.subgraphs = importedSubgraphs(g, p.byNode)
	return p
}

// NotesOn returns the notes on a node, oldest first.
func (o *Overlay) NotesOn(n graph.NodeID) []*Note { return o.placed().byNode[n] }

// Noted returns the nodes that have notes, in the graph's order.
func (o *Overlay) Noted() []graph.NodeID {
	return slices.SortedFunc(maps.Keys(o.placed().byNode), o.g.Order)
}

// Orphans returns the notes whose node has gone, or cannot be told from its namesakes.
func (o *Overlay) Orphans() []*Note { return o.placed().orphans }
