package overview

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// useCounts has the number of own files that use each node of another file, and each library.
type useCounts struct {
	g         *graph.Graph
	files     []int32 // by node; to use a member is to use its type
	libraries map[string]int
}

func countUses(g *graph.Graph) useCounts {
	u := useCounts{g, make([]int32, g.IDLimit()), map[string]int{}}
	owners := make([]graph.NodeID, g.IDLimit()) // plus one
	for e := range g.Edges() {
		if e.Kind == graph.Contains && g.Node(e.From).Kind.IsType() && g.Node(e.To).Kind.IsCallable() {
			owners[e.To] = e.From + 1
		}
	}
	counted := make([]int32, g.IDLimit()) // by node, the last file that counted for it, from 1
	for i, f := range g.Files() {
		count := func(n graph.NodeID) {
			if counted[n] != int32(i+1) && g.Node(n).File != f.Path {
				counted[n] = int32(i + 1)
				u.files[n]++
			}
		}
		imported := map[string]bool{}
		for _, n := range g.InFile(f.Path) {
			if !isOwn(g.Node(n)) {
				continue
			}
			for e := range g.Out(n) {
				switch {
				case e.Confidence == graph.Uncertain, e.Kind == graph.Contains, e.Kind == graph.Dispatches, e.Via == graph.ViaMiddleware:
				case e.Confidence == graph.Inferred && (e.Kind == graph.Implements || g.Node(e.To).Kind == graph.Function): // the file does not name it
				case e.Kind == graph.Imports && g.Node(e.To).IsExternal():
					imported[libraryOf(strings.TrimPrefix(g.Node(e.To).ID, graph.ExternalPrefix))] = true
				default:
					if count(e.To); owners[e.To] > 0 {
						count(owners[e.To] - 1)
					}
				}
			}
		}
		for library := range imported {
			u.libraries[library]++
		}
	}
	return u
}

// library is the start of an imported name that tells whose it is: github.com/gin-gonic/gin,
// @mui/material, org.springframework, django.
var library = regexp.MustCompile(`^([\w-]+(\.[\w-]+)+/[^/]+(/[^/]+)?|@[^/]+/[^/]+|[a-z]{2,3}[./][^./]+|node:[^/]+|[^./:\\]+)`)

func libraryOf(imported string) string { return cmp.Or(library.FindString(imported), imported) }

// most returns the most used of the own nodes that pass a test, with at most a few of one file.
func (u useCounts) most(perFile int, keep func(graph.NodeID) bool) (found []Used) {
	nodes := u.g.Where(func(n graph.NodeID) bool { return u.files[n] > 0 && isOwn(u.g.Node(n)) })
	slices.SortStableFunc(nodes, func(a, b graph.NodeID) int { return cmp.Compare(u.files[b], u.files[a]) })
	inFile := map[string]int{}
	for _, n := range nodes {
		if file := u.g.Node(n).File; len(found) < maxUsed && inFile[file] < perFile && keep(n) {
			inFile[file]++
			found = append(found, Used{n, int(u.files[n])})
		}
	}
	return found
}

var accessorName = regexp.MustCompile(`^(?i:get|set|is|has)([A-Z_]|$)`)

// isTrivial reports whether a function teaches nothing: it is a constructor, which its type stands for,
// or an accessor, or a line or two that decide nothing and call nothing else of the repository's.
func isTrivial(g *graph.Graph, id graph.NodeID) bool {
	const shortLines = 4 // with its head, its closing brace and an annotation
	n, parameters := g.Node(id), 0
	if n.Describe != nil {
		parameters = len(slices.DeleteFunc(slices.Clone(n.Describe().Parameters), func(p graph.Parameter) bool { return p.Name == "self" }))
	}
	switch {
	case n.Is(graph.Constructor), n.Is(graph.Getter), n.Is(graph.Synthetic), n.Name == "new":
		return true
	case n.Is(graph.Abstract):
		isSetter := accessorName.MatchString(n.Name) && strings.EqualFold(n.Name[:1], "s")
		return parameters == 0 || parameters == 1 && isSetter
	case n.Complexity > 1 || n.Span.EndLine-n.Span.Line >= shortLines:
		return false
	case n.Kind == graph.Method && (accessorName.MatchString(n.Name) || parameters == 0 && !n.Is(graph.Static)):
		return true
	}
	for e := range g.Out(id) {
		if e.Kind == graph.Calls && g.Node(e.To).Kind != graph.Proxy {
			return false
		}
	}
	return true
}
