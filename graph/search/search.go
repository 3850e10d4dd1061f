// Package search finds code by its name, or by the words in it. To get the one node that a name means, use Graph.Find.
//
// Nodes lists those whose name or id holds some text. It reads every node once, and keeps no index.
//
// Index.Search ranks declarations by their words. The index ranks files; the likeliest are then
// read, to see which declarations have the words and how near each other. It knows no synonyms,
// and stems only English. Its words:
//
//	part      a piece of an identifier: max and age in maxAge
//	term      the stem of a part, or of a whole identifier
//	worth     how much a term of the query tells
//	phrase    text in quotes, which must appear as it is written
//	hit       a place that has a term or a phrase
//	passage   a run of some dozens of words
//	genre     whether a file is code, supports it, is prose or is data
package search

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Mode is how Search compares a query with ids and names.
type Mode uint8

// The modes of search.
const (
	Contains Mode = iota // ignores case
	Exact
	Suffix
)

var modeNames = []string{Contains: "contains", Exact: "exact", Suffix: "suffix"}

// Names lists the names of all modes.
func (Mode) Names() []string { return slices.Clone(modeNames) }

// UnmarshalText reads a mode's name.
func (m *Mode) UnmarshalText(text []byte) error {
	return generic.ParseName(m, "match mode", modeNames, text)
}

// Nodes returns the nodes whose id or name matches, best first. Given kinds, it keeps
// only those. Unresolved proxies are found only when the kind Proxy is asked for.
func Nodes(g *graph.Graph, query string, mode Mode, kinds ...graph.NodeKind) []graph.NodeID {
	return g.Ranked(Ranker(query, mode, kinds...))
}

// Ranker returns the test by which Nodes keeps a node, and ranks it.
func Ranker(query string, mode Mode, kinds ...graph.NodeKind) func(*graph.Node) (rank int, ok bool) {
	lower := strings.ToLower(query)
	holdsQuery := newFolder(lower).holds
	return func(n *graph.Node) (int, bool) {
		if len(kinds) > 0 && !slices.Contains(kinds, n.Kind) || len(kinds) == 0 && n.IsUnresolved() {
			return 0, false
		}
		if mode == Contains && !holdsQuery(n.ID) && (strings.HasSuffix(n.ID, n.Name) || !holdsQuery(n.Name)) {
			return 0, false
		}
		id := strings.TrimPrefix(n.ID, graph.ExternalPrefix)
		switch {
		case n.ID == query || id == query || n.Name == query:
			return 0, true
		case mode == Exact:
			return 0, false
		case graph.IDEndsWith(id, query):
			return 1, true
		case mode == Suffix:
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
	}
}
