package sessions

import (
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/overview"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// repositoryMap is the structured form of an overview.
type repositoryMap struct {
	Files      int             `json:"files"`
	Lines      int             `json:"lines"`
	Folders    []mappedFolder  `json:"folders"`
	Starts     []mappedNode    `json:"starts"`
	Frameworks []mappedLibrary `json:"frameworks"`
	Libraries  []mappedLibrary `json:"libraries"`
	Types      []mappedNode    `json:"types"`
	Functions  []mappedNode    `json:"functions"`
}

type mappedFolder struct {
	Path        string         `json:"path"`
	Files       int            `json:"files"`
	Lines       int            `json:"lines"`
	Entrypoints int            `json:"entrypoints"`
	Sinks       map[string]int `json:"sinks,omitempty"`
}

type mappedLibrary struct {
	Name        string `json:"name"`
	Entrypoints int    `json:"entrypoints,omitempty"`
	Files       int    `json:"files,omitempty"`
}

type mappedNode struct {
	rows.BriefNode
	UsedBy int `json:"used_by_files,omitempty"`
	node   *graph.Node
}

// mapOf returns the map of a graph, with its longest lists cut until it fits some bytes.
func mapOf(g *graph.Graph, bytes int) repositoryMap {
	o := overview.Of(g)
	node := func(u overview.Used) mappedNode {
		return mappedNode{rows.Briefly(g.Node(u.Node)), u.Files, g.Node(u.Node)}
	}
	for most := max(len(o.Folders), 2*len(o.Libraries), 2*len(o.Frameworks), 2*len(o.Types), 2*len(o.Functions), 2*len(o.Starts)); ; most-- {
		m := repositoryMap{
			Files: o.Files, Lines: o.Lines,
			Folders:    first(o.Folders, 2*most, func(f overview.Folder) mappedFolder { return mappedFolder(f) }),
			Starts:     first(o.Starts, most/2, func(n graph.NodeID) mappedNode { return node(overview.Used{Node: n}) }),
			Frameworks: first(o.Frameworks, most, func(c overview.Count) mappedLibrary { return mappedLibrary{Name: c.Name, Entrypoints: c.Count} }),
			Libraries:  first(o.Libraries, most, func(c overview.Count) mappedLibrary { return mappedLibrary{Name: c.Name, Files: c.Count} }),
			Types:      first(o.Types, most/2, node), Functions: first(o.Functions, most/2, node),
		}
		if most == 0 || len(tool.Encode(m)) <= bytes {
			return m
		}
	}
}

// first converts the first few items. The result is never nil.
func first[A, B any](items []A, most int, convert func(A) B) []B {
	converted := make([]B, min(len(items), most))
	for i := range converted {
		converted[i] = convert(items[i])
	}
	return converted
}

func (m repositoryMap) text() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(prose.OneLine(fmt.Sprintf(format, args...)) + "\n") }
	line("# Map of the %s (%s) that are neither tests nor generated", prose.Count(m.Files, "file"), prose.Count(m.Lines, "line"))
	var above []string
	for _, f := range m.Folders {
		for len(above) > 0 && !strings.HasPrefix(f.Path, above[len(above)-1]) {
			above = above[:len(above)-1]
		}
		name, facts := f.Path+"/", prose.Count(f.Files, "file")+", "+prose.Count(f.Lines, "line")
		if len(above) > 0 {
			name = name[len(above[len(above)-1]):]
		}
		if f.Entrypoints > 0 {
			facts += ", " + prose.Count(f.Entrypoints, "entrypoint")
		}
		if f.Sinks != nil {
			facts += "; sinks: " + prose.Tally(f.Sinks)
		}
		line("%s%s %s", strings.Repeat("  ", len(above)), name, facts)
		above = append(above, f.Path+"/")
	}
	libraries := func(title string, all []mappedLibrary) {
		if len(all) > 0 {
			line("%s: %s", title, strings.Join(first(all, len(all), func(l mappedLibrary) string { return fmt.Sprint(l.Name, " ", l.Entrypoints+l.Files) }), ", "))
		}
	}
	libraries("Frameworks, by entrypoints", m.Frameworks)
	libraries("Libraries, by importing files", m.Libraries)
	nodes := func(title string, all []mappedNode) {
		if len(all) > 0 {
			line("# %s", title)
		}
		for _, n := range all {
			var remarks []string
			if n.UsedBy > 0 {
				remarks = append(remarks, prose.Count(n.UsedBy, "file"))
			}
			line("%s %s%s", n.ID, rows.Place(n.node), prose.Bracketed(remarks))
		}
	}
	nodes("Programs start at", m.Starts)
	nodes("Most used types", m.Types)
	nodes("Most used functions", m.Functions)
	return b.String()
}
