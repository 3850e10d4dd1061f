package graph

import (
	"cmp"
	"slices"
	"strings"
)

// MatchMode is how Search compares a query with ids and names.
type MatchMode uint8

// The modes of search.
const (
	MatchContains MatchMode = iota // ignores case
	MatchExact
	MatchSuffix
)

var matchModeNames = []string{MatchContains: "contains", MatchExact: "exact", MatchSuffix: "suffix"}

// Names lists the names of all modes.
func (MatchMode) Names() []string { return slices.Clone(matchModeNames) }

// UnmarshalText reads a mode's name.
func (m *MatchMode) UnmarshalText(text []byte) error {
	return named(m, "match mode", matchModeNames, text)
}

// Search returns the nodes whose id or name matches, best first. Given kinds, it keeps
// only those. Unresolved proxies are found only when the kind Proxy is asked for.
func (g *Graph) Search(query string, mode MatchMode, kinds ...NodeKind) []NodeID {
	lower := strings.ToLower(query)
	return g.ranked(func(n *Node) (int, bool) {
		if len(kinds) > 0 && !slices.Contains(kinds, n.Kind) || len(kinds) == 0 && n.IsUnresolved() {
			return 0, false
		}
		id := strings.TrimPrefix(n.ID, ExternalPrefix)
		switch {
		case n.ID == query || id == query || n.Name == query:
			return 0, true
		case mode == MatchExact:
			return 0, false
		case idEndsWith(id, query):
			return 1, true
		case mode == MatchSuffix:
			return 2, strings.HasSuffix(id, query) || strings.HasSuffix(n.Name, query)
		}
		switch name := strings.ToLower(n.Name); {
		case name == lower:
			return 2, true
		case strings.HasPrefix(name, lower):
			return 3, true
		case strings.Contains(name, lower):
			return 4, true
		}
		return 5, strings.Contains(strings.ToLower(id), lower)
	})
}

// Near returns the nodes that a mistyped name may have meant, closest first.
func (g *Graph) Near(name string) []NodeID {
	if i := strings.LastIndexByte(name, ':'); i > 0 && strings.Trim(name[i+1:], "0123456789") == "" {
		return g.nearFile(name[:i])
	}
	whole, last := strings.ToLower(name), strings.ToLower(lastSegment(name))
	allowed := min(1+len(last)/5, 3)
	return g.ranked(func(n *Node) (int, bool) {
		if n.IsUnresolved() {
			return 0, false
		}
		other := strings.ToLower(lastSegment(n.ID))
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
	return g.ranked(func(n *Node) (int, bool) {
		if n.Kind != Module {
			return 0, false
		}
		distance := editDistance(base(path), base(n.File))
		return distance, distance <= 2
	})
}

// ranked returns the nodes that rank accepts, lowest first. Within a rank, the
// repository's own code comes before tests and proxies, and short names before long.
func (g *Graph) ranked(rank func(*Node) (int, bool)) []NodeID {
	type match struct {
		node        NodeID
		rank, class int
	}
	var matches []match
	for i, n := range g.Nodes {
		if r, ok := rank(n); ok {
			matches = append(matches, match{NodeID(i), r, order(n.Is(Test)) + 2*order(n.Kind == Proxy)})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(a.rank-b.rank, a.class-b.class, len(g.Nodes[a.node].Name)-len(g.Nodes[b.node].Name), int(a.node-b.node))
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
			current[j+1] = min(previous[j+1]+1, current[j]+1, previous[j]+order(a[i] != b[j]))
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], before[j-1]+1)
			}
		}
		before, previous, current = previous, current, before
	}
	return previous[len(b)]
}

// order is a sort key that puts false before true.
func order(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (g *Graph) sortTestsLast(nodes []NodeID) {
	slices.SortStableFunc(nodes, func(a, b NodeID) int { return order(g.Nodes[a].Is(Test)) - order(g.Nodes[b].Is(Test)) })
}
