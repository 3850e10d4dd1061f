package graph

import (
	"slices"
	"strings"
	"unicode"
)

// Graft returns own with the files that only wide has, which is a graph of the same code
// together with its vendored dependencies.
//
// The wide graph cannot stand in for the other: frameworks and dangerous calls are known by
// their external names, which a vendored copy takes away. So all of own stays, and a call of
// vendored code leads both to its proxy and to its definition.
func Graft(own, wide *Graph) *Graph {
	x := own.Extend()
	x.Files, x.Skipped, x.Diagnostics, x.Added.Raises = wide.Files(), wide.Skipped(), wide.Diagnostics(), map[NodeID][]Type{}
	known := map[string]bool{"": true}
	for _, f := range own.Files() {
		known[f.Path] = true
	}
	vendored := func(n NodeID) bool { return !known[wide.Node(n).File] }

	// A handler may have a node in one graph alone, so a call finds its caller by its site.
	type site struct {
		file string
		span Span
	}
	callers, at := map[site]NodeID{}, slices.Repeat([]NodeID{absent}, wide.IDLimit())
	for e := range own.Edges() {
		if e.Site != (Span{}) {
			callers[site{own.Node(e.From).File, e.Site}] = e.From
		}
	}
	position := func(n NodeID) NodeID {
		if at[n] == absent {
			at[n] = x.Ensure(wide.Node(n))
		}
		return at[n]
	}
	for n, node := range wide.Nodes() {
		if !vendored(n) {
			continue
		}
		at[n] = x.add(node)
		if raised := wide.Raises(n); raised != nil {
			x.Added.Raises[at[n]] = raised
		}
	}
	for edge := range wide.Edges() {
		e := *edge
		if !vendored(e.From) && !vendored(e.To) {
			continue
		}
		from, ok := callers[site{wide.Node(e.From).File, e.Site}]
		if !ok {
			from = position(e.From)
		}
		e.From, e.To = from, position(e.To)
		x.Link(e)
	}
	for _, s := range wide.Sinks() {
		if vendored(s.Node) {
			s.Node = at[s.Node]
			x.Sinks = append(x.Sinks, s)
		}
	}
	for _, e := range wide.Entrypoints() {
		if vendored(e.Node) || !known[e.File] {
			e.Node = position(e.Node)
			x.Entrypoints = append(x.Entrypoints, e)
		}
	}
	x.bindExternals(known)
	return x.Graph()
}

// bindExternals leads each use of an external name to the vendored definitions whose ids spell
// that name, for the package managers whose folders the linker does not search.
func (x *Extension) bindExternals(own map[string]bool) {
	// A definition is filed under its name and each word of its id, so a common name costs nothing.
	filed := map[[2]string][]NodeID{}
	for n, node := range x.Nodes {
		if node == nil || own[node.File] || node.Is(Test) {
			continue
		}
		words := wordsOf(node.ID)
		if node.Is(Constructor) {
			words = words[:max(len(words)-1, 0)] // it goes by the name of what holds it
		}
		for i, word := range words {
			if !slices.Contains(words[:i], word) {
				key := [2]string{word, words[len(words)-1]}
				filed[key] = append(filed[key], NodeID(n))
			}
		}
	}
	definitions := map[NodeID][]NodeID{}
	for n, node := range x.Nodes {
		if node == nil || !strings.HasPrefix(node.ID, ExternalPrefix) {
			continue
		}
		if words := wordsOf(node.ID[len(ExternalPrefix):]); len(words) > 1 {
			definitions[NodeID(n)] = slices.DeleteFunc(slices.Clone(filed[[2]string{words[len(words)-2], words[len(words)-1]}]),
				func(d NodeID) bool { return !isSubsequence(words, wordsOf(x.Nodes[d].ID)) })
		}
	}
	for _, s := range append(slices.Clip(x.Shards), x.Added) {
		for _, e := range s.Edges {
			if e.Kind != Calls && e.Kind != References {
				continue
			}
			for _, d := range definitions[e.To] {
				e.To, e.Confidence, e.Dynamic = d, max(e.Confidence, Inferred), x.Nodes[d].Is(Abstract)
				x.Link(e)
			}
		}
	}
}

// wordsOf splits a qualified name in any notation. It leaves out the calls on the way, as in `pkg.New().Run`.
func wordsOf(name string) []string {
	words := strings.FieldsFunc(strings.ReplaceAll(plainID(name), "-", "_"), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_()", r)
	})
	return slices.DeleteFunc(words, func(word string) bool { return strings.HasSuffix(word, ")") })
}

func isSubsequence(part, whole []string) bool {
	for _, word := range whole {
		if len(part) > 0 && part[0] == word {
			part = part[1:]
		}
	}
	return len(part) == 0
}
