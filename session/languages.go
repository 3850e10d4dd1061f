package session

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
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

// SkippedCode returns the skipped paths that may hold code of the repository's own. The folders
// of dependencies and those that git ignores do not, nor does a link to a file of another type.
func SkippedCode(g *graph.Graph) []graph.Omission {
	var extensions map[string]bool
	isSource := func(name string) bool {
		if extensions == nil {
			extensions = map[string]bool{"": true}
			for _, f := range g.Files() {
				extensions[path.Ext(f.Path)] = true
			}
		}
		return extensions[path.Ext(name)]
	}
	return slices.DeleteFunc(slices.Clone(g.Skipped()), func(o graph.Omission) bool {
		switch o.Reason {
		case walk.Dependency, walk.NestedWorktree:
			return true
		case walk.GitIgnored:
			return strings.HasSuffix(o.Path, "/")
		case walk.Symlink, walk.Irregular:
			return !isSource(o.Path)
		}
		return false
	})
}
