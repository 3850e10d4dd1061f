package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// lacking is what a commit on GitHub has, and its download does not.
type lacking struct {
	skipped []graph.Omission // what a scan of a clone would have read or reported
	code    string           // a sentence, if that includes code
	notices []string
}

func newLacking(m source.Manifest, language string) (l lacking) {
	selection, _ := parse.Select(language) // it was checked on opening
	reads := selection.Reads()
	var ignored, submodules, others []string
	for _, o := range m.Missing {
		switch o.Reason {
		case source.ExportIgnored:
			if m.Listed && !reads(o.Path) {
				continue
			}
			ignored = append(ignored, o.Path)
		case walk.AbsentSubmodule:
			submodules = append(submodules, o.Path)
		default:
			others = append(others, o.Path)
		}
		l.skipped = append(l.skipped, o)
	}
	var parts []string
	if ignored != nil {
		parts = append(parts, "what is marked export-ignore ("+someOf(ignored)+")")
	}
	if submodules != nil {
		parts = append(parts, "submodules ("+someOf(submodules)+")")
	}
	if parts != nil {
		l.code = "GitHub's archive lacks " + strings.Join(parts, " and ") + ", so answers may be incomplete; open a clone to have it all."
		l.notices = append(l.notices, l.code)
	}
	if others != nil {
		l.notices = append(l.notices, "links, special files and clashing names in the archive were left out ("+someOf(others)+")")
	}
	if !m.Listed {
		l.notices = append(l.notices, "GitHub did not list the commit's files, so only the archive's own .gitattributes and .gitmodules say what it lacks")
	}
	return l
}

func someOf(paths []string) string {
	const named = 3
	text := fmt.Sprintf("%.240s", strings.Join(paths[:min(len(paths), named)], ", "))
	if len(paths) > named {
		text += fmt.Sprintf(" and %d more", len(paths)-named)
	}
	return text
}

// addTo returns a graph with the missing files among those skipped.
func (l lacking) addTo(g *graph.Graph) *graph.Graph {
	if l.skipped == nil {
		return g
	}
	x := g.Extend()
	x.Skipped = slices.Concat(x.Skipped, l.skipped)
	slices.SortStableFunc(x.Skipped, func(a, b graph.Omission) int { return strings.Compare(a.Path, b.Path) })
	return x.Graph()
}
