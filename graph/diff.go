package graph

import (
	"cmp"
	"slices"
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
	add("nodes", len(c.Before.Nodes), len(c.After.Nodes))
	add("edges", len(c.Before.Edges), len(c.After.Edges))
	add("entrypoints", len(c.Before.Entrypoints), len(c.After.Entrypoints))
	return deltas
}

// NodeChanges is how a node differs. Body covers its whole text, but for the nodes within.
type NodeChanges struct {
	Kind           *Change[NodeKind] `json:"kind,omitempty"`
	Signature      *Change[string]   `json:"signature,omitempty"`
	Complexity     *Change[int32]    `json:"complexity,omitempty"`
	ExceptionTypes *Change[[]string] `json:"exception_types,omitempty"`
	Body           *Change[Digest]   `json:"body,omitempty"`
}

// Modified is a node of After, and how it differs.
type Modified struct {
	Node    NodeID
	Changes NodeChanges
}

// NodeDiff lists nodes by id. Removed ones are of Before.
type NodeDiff struct {
	Added, Removed []NodeID
	Modified       []Modified
}

// Nodes returns the nodes that differ. Moving one within its file is no change. One that was
// renamed, or moved to another file, is both removed and added: see MovedFrom.
func (c *Comparison) Nodes() NodeDiff {
	var d NodeDiff
	for n, was := range c.earlier {
		if was == absent {
			d.Added = append(d.Added, NodeID(n))
		} else if changes := c.changes(was, NodeID(n)); changes != (NodeChanges{}) {
			d.Modified = append(d.Modified, Modified{NodeID(n), changes})
		}
	}
	for n, now := range c.later {
		if now == absent {
			d.Removed = append(d.Removed, NodeID(n))
		}
	}
	slices.SortFunc(d.Added, c.After.compareIDs)
	slices.SortFunc(d.Removed, c.Before.compareIDs)
	slices.SortFunc(d.Modified, func(a, b Modified) int { return c.After.compareIDs(a.Node, b.Node) })
	return d
}

func (g *Graph) compareIDs(a, b NodeID) int { return cmp.Compare(g.Nodes[a].ID, g.Nodes[b].ID) }

func (c *Comparison) changes(was, now NodeID) NodeChanges {
	a, b := c.Before.Nodes[was], c.After.Nodes[now]
	changes := NodeChanges{
		Kind: changeOf(a.Kind, b.Kind), Complexity: changeOf(a.Complexity, b.Complexity), Body: changeOf(Digest(a.BodyHash), Digest(b.BodyHash)),
	}
	// A signature is spelled as it was written, so the hash is the better judge of sameness.
	if changes.Body != nil || a.BodyHash == 0 {
		if before, after := a.Signature(), b.Signature(); withoutLayout(before) != withoutLayout(after) {
			changes.Signature = &Change[string]{before, after}
		}
	}
	if before, after := c.Before.raisedNames(was), c.After.raisedNames(now); !slices.Equal(before, after) {
		changes.ExceptionTypes = &Change[[]string]{before, after}
	}
	return changes
}

func (g *Graph) raisedNames(n NodeID) []string {
	names := convert(g.Raises[n], func(t Type) string { return t.Name })
	slices.Sort(names)
	return slices.Compact(names)
}

// Link is the edges of one kind between two nodes, at the confidence of the surest.
type Link struct {
	Source     string     `json:"source"`
	Target     string     `json:"target"`
	Kind       EdgeKind   `json:"kind"`
	Confidence Confidence `json:"confidence"`
}

// Edges returns the links that only one side has, sorted. One whose confidence changed is in both lists.
func (c *Comparison) Edges() (added, removed []Link) {
	return linksOnlyIn(c.After, c.Before, c.earlier), linksOnlyIn(c.Before, c.After, c.later)
}

func linksOnlyIn(g, other *Graph, counterpart []NodeID) []Link {
	var found []Link
	var own, theirs []outlet
	for n, node := range g.Nodes {
		if own, theirs = g.outlets(NodeID(n), own[:0]), theirs[:0]; counterpart[n] != absent {
			theirs = other.outlets(counterpart[n], theirs)
		}
		for _, o := range own {
			if _, shared := slices.BinarySearchFunc(theirs, outlet{counterpart[o.to], o.kind, o.confidence}, compareOutlets); !shared {
				found = append(found, Link{node.ID, g.Nodes[o.to].ID, o.kind, o.confidence})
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
	to         NodeID
	kind       EdgeKind
	confidence Confidence
}

func compareOutlets(a, b outlet) int {
	return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.kind, b.kind), cmp.Compare(a.confidence, b.confidence))
}

func (g *Graph) outlets(n NodeID, buf []outlet) []outlet {
	for e := range g.Out(n) {
		buf = append(buf, outlet{e.To, e.Kind, e.Confidence})
	}
	slices.SortFunc(buf, compareOutlets)
	return slices.CompactFunc(buf, func(a, b outlet) bool { return a.to == b.to && a.kind == b.kind })
}
