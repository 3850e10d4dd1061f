package diff

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Change is a value on both sides of a comparison.
type Change[T any] struct {
	Before T `json:"before"`
	After  T `json:"after"`
}

// changeOf returns nil for equal values.
func changeOf[T comparable](before, after T) *Change[T] {
	if before == after {
		return nil
	}
	return &Change[T]{before, after}
}

// Delta is a count that changed.
type Delta struct {
	Change[int]
	Delta int `json:"delta"`
}

// SummaryDelta returns those that changed of the counts of nodes, edges and entrypoints.
func (c *Comparison) SummaryDelta() map[string]Delta {
	deltas := map[string]Delta{}
	add := func(key string, before, after int) {
		if before != after {
			deltas[key] = Delta{Change[int]{before, after}, after - before}
		}
	}
	add("nodes", c.Before.NodeCount(), c.After.NodeCount())
	add("edges", c.Before.EdgeCount(), c.After.EdgeCount())
	add("entrypoints", len(c.Before.Entrypoints()), len(c.After.Entrypoints()))
	return deltas
}

// NodeChanges is how a node differs. Body covers its whole text, but for the nodes within.
type NodeChanges struct {
	Kind           *Change[graph.NodeKind] `json:"kind,omitempty"`
	Signature      *Change[string]         `json:"signature,omitempty"`
	Complexity     *Change[int32]          `json:"complexity,omitempty"`
	ExceptionTypes *Change[[]string]       `json:"exception_types,omitempty"`
	Body           *Change[graph.Digest]   `json:"body,omitempty"`
}

// Modified is a node of After, and how it differs.
type Modified struct {
	Node    graph.NodeID
	Was     graph.NodeID // of Before
	Changes NodeChanges
}

// Nodes lists nodes by id. Removed ones are of Before.
type Nodes struct {
	Added, Removed []graph.NodeID
	Modified       []Modified
}

// Nodes returns the nodes that differ. Moving one within its file is no change. One that was
// renamed, or moved to another file, is both removed and added: see MovedFrom.
func (c *Comparison) Nodes() Nodes {
	var d Nodes
	for n := range c.After.Nodes() {
		if was := c.earlier[n]; was == absent {
			d.Added = append(d.Added, n)
		} else if changes := c.changes(was, n); changes != (NodeChanges{}) {
			d.Modified = append(d.Modified, Modified{n, was, changes})
		}
	}
	for n := range c.Before.Nodes() {
		if c.later[n] == absent {
			d.Removed = append(d.Removed, n)
		}
	}
	slices.SortFunc(d.Added, c.After.CompareIDs)
	slices.SortFunc(d.Removed, c.Before.CompareIDs)
	slices.SortFunc(d.Modified, func(a, b Modified) int { return c.After.CompareIDs(a.Node, b.Node) })
	return d
}

func (c *Comparison) changes(was, now graph.NodeID) NodeChanges {
	a, b := c.Before.Node(was), c.After.Node(now)
	changes := NodeChanges{
		Kind: changeOf(a.Kind, b.Kind), Complexity: changeOf(a.Complexity, b.Complexity), Body: changeOf(graph.Digest(a.BodyHash), graph.Digest(b.BodyHash)),
	}
	// A signature is spelled as it was written, so the hash is the better judge of sameness.
	if changes.Body != nil || a.BodyHash == 0 {
		if a.PlainSignature() != b.PlainSignature() {
			changes.Signature = &Change[string]{a.Signature(), b.Signature()}
		}
	}
	if before, after := raisedNames(c.Before, was), raisedNames(c.After, now); !slices.Equal(before, after) {
		changes.ExceptionTypes = &Change[[]string]{before, after}
	}
	return changes
}

func raisedNames(g *graph.Graph, n graph.NodeID) []string {
	names := generic.Map(g.Raises(n), func(t graph.Type) string { return t.Name })
	slices.Sort(names)
	return slices.Compact(names)
}

// Link is the edges of one kind between two nodes, at the confidence of the surest.
type Link struct {
	Source     string           `json:"source"`
	Target     string           `json:"target"`
	Kind       graph.EdgeKind   `json:"kind"`
	Confidence graph.Confidence `json:"confidence"`
}

// Edges returns the links that only one side has, sorted. One whose confidence changed is in both lists.
func (c *Comparison) Edges() (added, removed []Link) {
	return linksOnlyIn(c.After, c.Before, c.earlier), linksOnlyIn(c.Before, c.After, c.later)
}

func linksOnlyIn(g, other *graph.Graph, counterpart []graph.NodeID) []Link {
	var found []Link
	var own, theirs []outlet
	for n, node := range g.Nodes() {
		if own, theirs = outletsOf(g, n, own[:0]), theirs[:0]; counterpart[n] != absent {
			theirs = outletsOf(other, counterpart[n], theirs)
		}
		for _, o := range own {
			if _, shared := slices.BinarySearchFunc(theirs, outlet{counterpart[o.to], o.kind, o.confidence}, compareOutlets); !shared {
				found = append(found, Link{node.ID, g.Node(o.to).ID, o.kind, o.confidence})
			}
		}
	}
	slices.SortFunc(found, func(a, b Link) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Kind, b.Kind))
	})
	return found
}

// outlet is a Link as its source sees it.
type outlet struct {
	to         graph.NodeID
	kind       graph.EdgeKind
	confidence graph.Confidence
}

func compareOutlets(a, b outlet) int {
	return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.kind, b.kind), cmp.Compare(a.confidence, b.confidence))
}

func outletsOf(g *graph.Graph, n graph.NodeID, buf []outlet) []outlet {
	for e := range g.Out(n) {
		buf = append(buf, outlet{e.To, e.Kind, e.Confidence})
	}
	slices.SortFunc(buf, compareOutlets)
	return slices.CompactFunc(buf, func(a, b outlet) bool { return a.to == b.to && a.kind == b.kind })
}
