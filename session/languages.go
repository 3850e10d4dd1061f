package session

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

// InFamilyOf returns a function that reports whether a file's language is one whose code can
// call, or be called by, that of some nodes.
func InFamilyOf(g *graph.Graph, nodes []graph.NodeID) func(path string) bool {
	languageOf := func(path string) string {
		if i, ok := slices.BinarySearchFunc(g.Files(), path, func(f graph.SourceFile, path string) int { return cmp.Compare(f.Path, path) }); ok {
			return g.Files()[i].Language
		}
		return ""
	}
	var languages []string
	for _, n := range nodes {
		if language := languageOf(g.Node(n).File); language != "" && !slices.Contains(languages, language) {
			languages = append(languages, language)
		}
	}
	return func(path string) bool { // a proxy, which has no file, may be called from any
		return languages == nil || slices.ContainsFunc(languages, func(language string) bool { return parse.CanCall(language, languageOf(path)) })
	}
}
