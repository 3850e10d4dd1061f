package explorer

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

type folderArgs struct {
	Path string `json:"path" help:"From the root, which is empty."`
	query.InSession
}

// folder is what lies in one, and how that hangs together.
type folder struct {
	Whole   part   `json:"whole"`
	Entries []part `json:"entries"` // folders, then files, by name
	folderMap
}

// part is a file, or the files in a folder and below it.
type part struct {
	Path   string `json:"path"`
	IsFile bool   `json:"is_file,omitempty"`
	// Loose says that it is only the files that lie directly in the folder.
	Loose       bool `json:"loose,omitempty"`
	Files       int  `json:"files"`
	TestFiles   int  `json:"test_files"`
	Lines       int  `json:"lines"`
	Entrypoints int  `json:"entrypoints"`
	Sinks       int  `json:"sinks"`

	files []part // by path
}

func folderTool() *tool.Tool {
	return query.Define(tool.Spec{Name: "folder"}, func(q *query.Query, in folderArgs) (tool.Answer, error) {
		whole := partOf(strings.Trim(in.Path, "/"), filesUnder(q.Graph, prefixOf(strings.Trim(in.Path, "/"))))
		if whole.Files == 0 {
			return tool.Answer{}, fmt.Errorf("the folder %.200q holds no source that was read", in.Path)
		}
		return q.Answer("", "", tool.Encode(folder{whole, whole.children(), mapOf(q.Graph, whole)})), nil
	})
}

func prefixOf(folder string) string { return strings.TrimPrefix(folder+"/", "/") }

func filesUnder(g *graph.Graph, prefix string) []part {
	byPath := map[string]*part{}
	for _, n := range g.Nodes() {
		if n.Kind == graph.Module && n.File != "" && strings.HasPrefix(n.File, prefix) && byPath[n.File] == nil {
			byPath[n.File] = &part{Path: n.File, IsFile: true, Files: 1, Lines: int(n.Span.EndLine)}
			if n.Is(graph.Test) {
				byPath[n.File].TestFiles = 1
			}
		}
	}
	for _, e := range g.Entrypoints() {
		if n := g.Node(e.Node); byPath[n.File] != nil && !n.Is(graph.Test) {
			byPath[n.File].Entrypoints++
		}
	}
	for _, s := range g.Sinks() {
		if n := g.Node(s.Node); byPath[n.File] != nil && !n.Is(graph.Test) && s.Class != graph.DataSink {
			byPath[n.File].Sinks++
		}
	}
	files := make([]part, 0, len(byPath))
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		files = append(files, *byPath[name])
	}
	return files
}

func partOf(folder string, files []part) part {
	p := part{Path: folder, Files: len(files), files: files}
	for _, f := range files {
		p.TestFiles, p.Lines, p.Entrypoints, p.Sinks = p.TestFiles+f.TestFiles, p.Lines+f.Lines, p.Entrypoints+f.Entrypoints, p.Sinks+f.Sinks
	}
	return p
}

// children returns the folders in one, then its files. A folder that is only the way to another, as
// src/main is to src/main/java, gives way to that.
func (p part) children() []part {
	var folders, files []part
	prefix := prefixOf(p.Path)
	for rest := p.files; len(rest) > 0; {
		name, _, isFolder := strings.Cut(rest[0].Path[len(prefix):], "/")
		n := 1
		for isFolder && n < len(rest) && strings.HasPrefix(rest[n].Path, prefix+name+"/") {
			n++
		}
		if isFolder {
			folders = append(folders, partOf(sharedFolder(rest[0].Path, rest[n-1].Path), rest[:n]))
		} else {
			files = append(files, rest[0])
		}
		rest = rest[n:]
	}
	slices.SortFunc(folders, func(a, b part) int { return cmp.Compare(a.Path, b.Path) })
	return append(folders, files...)
}

// sharedFolder returns the deepest one that holds two files.
func sharedFolder(a, b string) string {
	for a = path.Dir(a); a != "."; a = path.Dir(a) {
		if strings.HasPrefix(b, a+"/") {
			return a
		}
	}
	return ""
}
