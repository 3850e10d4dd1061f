package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Near returns the nodes that a mistyped name may have meant, closest first.
func (g *Graph) Near(name string) []NodeID {
	if i := strings.LastIndexByte(name, ':'); i > 0 && strings.Trim(name[i+1:], "0123456789") == "" {
		return g.nearFile(name[:i])
	}
	whole, last := strings.ToLower(name), strings.ToLower(LastSegment(name))
	allowed := min(1+len(last)/5, 3)
	return g.Ranked(func(n *Node) (int, bool) {
		if n.IsUnresolved() {
			return 0, false
		}
		other := strings.ToLower(LastSegment(n.ID))
		distance := allowed + 1
		if max(len(other)-len(last), len(last)-len(other)) <= allowed {
			distance = min(distance, editDistance(last, other))
		}
		if distance > allowed && (len(last) < 4 || !strings.Contains(other, last)) {
			return 0, false
		}
		// Among equally close names, prefer the one whose owner was named too.
		tail := strings.ToLower(n.ID[max(0, len(n.ID)-len(whole)):])
		return distance*(len(whole)+1) + editDistance(whole, tail), true
	})
}

// nearFile returns the modules of files that are named nearly as path is.
func (g *Graph) nearFile(path string) []NodeID {
	base := func(path string) string { return strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]) }
	return g.Ranked(func(n *Node) (int, bool) {
		if n.Kind != Module {
			return 0, false
		}
		distance := editDistance(base(path), base(n.File))
		return distance, distance <= 2
	})
}

// Ranked returns the nodes that rank accepts, lowest first. Within a rank, the
// repository's own code comes before tests and proxies, nodes before symbols, and short names before long.
func (g *Graph) Ranked(rank func(*Node) (int, bool)) []NodeID {
	type match struct {
		node        NodeID
		rank, class int
	}
	var matches []match
	for i, n := range g.Nodes() {
		if r, ok := rank(n); ok {
			matches = append(matches, match{i, r, generic.OneIf(n.Kind.IsSymbol()) + 2*generic.OneIf(n.Is(Test)) + 4*generic.OneIf(n.Kind == Proxy)})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(a.rank-b.rank, a.class-b.class, len(g.Node(a.node).Name)-len(g.Node(b.node).Name), g.Order(a.node, b.node))
	})
	found := make([]NodeID, len(matches))
	for i, m := range matches {
		found[i] = m.node
	}
	return found
}

// editDistance counts the insertions, deletions, changes and swaps of bytes from a to b.
func editDistance(a, b string) int {
	rows := make([]int, 3*(len(b)+1))
	before, previous, current := rows[:len(b)+1], rows[len(b)+1:2*len(b)+2], rows[2*len(b)+2:]
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		current[0] = i + 1
		for j := range len(b) {
			current[j+1] = min(previous[j+1]+1, current[j]+1, previous[j]+generic.OneIf(a[i] != b[j]))
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], before[j-1]+1)
			}
		}
		before, previous, current = previous, current, before
	}
	return previous[len(b)]
}
