package overview

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
)

// Folder is the own code in a folder and in those below it. That of the root is just the files at the top.
type Folder struct {
	Path         string
	Files, Lines int
	Entrypoints  int
	Sinks        map[string]int // the dangerous calls, by class
}

const (
	root     = "" // the key of the whole repository
	topFiles = "."
)

type tree map[string]*Folder

// add updates each folder that holds a file.
func (t tree) add(file string, update func(*Folder)) {
	at := func(key string) {
		if t[key] == nil {
			t[key] = &Folder{Path: key}
		}
		update(t[key])
	}
	at(root)
	if !strings.Contains(file, "/") {
		at(topFiles)
	}
	for i := range len(file) {
		if file[i] == '/' && i > 0 {
			at(file[:i])
		}
	}
}

func folderTree(g *graph.Graph) tree {
	t := tree{root: {}}
	for _, n := range g.Nodes() {
		if n.Kind == graph.Module && isOwn(n) {
			t.add(n.File, func(f *Folder) { f.Files, f.Lines = f.Files+1, f.Lines+int(n.Span.EndLine) })
		}
	}
	for _, e := range g.Entrypoints() {
		if n := g.Node(e.Node); isOwn(n) {
			t.add(n.File, func(f *Folder) { f.Entrypoints++ })
		}
	}
	for _, s := range g.Sinks() {
		if n := g.Node(s.Node); isOwn(n) {
			t.add(n.File, func(f *Folder) {
				if f.Sinks == nil {
					f.Sinks = map[string]int{}
				}
				f.Sinks[s.Class]++
			})
		}
	}
	return t
}

func (f *Folder) sinkCount() (count int) {
	for _, n := range f.Sinks {
		count += n
	}
	return count
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// weight is mostly a folder's share of the lines. A small one that holds the routes or the queries counts too.
func (t tree) weight(f *Folder) float64 {
	const few = 20 // so that one of two sinks is not half of anything
	all := t[root]
	return share(f.Lines, all.Lines) + share(f.Entrypoints, all.Entrypoints+few)/4 + share(f.sinkCount(), all.sinkCount()+few)/8
}

// main returns the weightiest folders, each before those within it. A level counts for less than the one
// above it. One that is little but a way to the next, as src/main is to src/main/java, is passed over.
func (t tree) main() []Folder {
	const wrapped, perLevel, least = 0.9, 0.6, 0.012
	isWrapper := map[string]bool{}
	for key, f := range t {
		if parent := path.Dir(key); parent != topFiles && share(f.Lines, t[parent].Lines) >= wrapped && f.Entrypoints == t[parent].Entrypoints {
			isWrapper[parent] = true
		}
	}
	scores := map[string]float64{}
	var keys []string
	for key, f := range t {
		if key == root || isWrapper[key] {
			continue
		}
		levels := 0
		for above := path.Dir(key); above != topFiles; above = path.Dir(above) {
			if !isWrapper[above] {
				levels++
			}
		}
		if scores[key] = t.weight(f) * math.Pow(perLevel, float64(levels)); scores[key] >= least {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	keys = keys[:min(len(keys), maxFolders)]

	var listed []Folder
	var list func(within string)
	list = func(within string) {
		for _, key := range keys {
			if enclosing(keys, key) == within {
				listed = append(listed, *t[key])
				list(key)
			}
		}
	}
	list(root)
	return listed
}

// enclosing returns the nearest of some folders that holds another, or root.
func enclosing(folders []string, folder string) string {
	nearest := root
	for _, other := range folders {
		if len(other) > len(nearest) && strings.HasPrefix(folder, other+"/") {
			nearest = other
		}
	}
	return nearest
}

// starts returns the entrypoints that start a program, if they head much of the code: by what their
// first calls reach or, since a framework may make those calls, by what lies beside and below them.
func starts(g *graph.Graph, t tree) []graph.NodeID {
	const maxTried, depth, least, ofBest = 40, 4, 0.03, 0.6
	var found []graph.NodeID
	scores := map[graph.NodeID]float64{}
	for _, e := range g.Entrypoints() {
		n := g.Node(e.Node)
		if _, known := scores[e.Node]; !known && isOwn(n) && e.Method == "" && (n.Kind == graph.Module || strings.EqualFold(n.Name, "main")) {
			found, scores[e.Node] = append(found, e.Node), share(t[path.Dir(n.File)].Lines, t[root].Lines)
		}
	}
	byScore := func(a, b graph.NodeID) int { return cmp.Compare(scores[b], scores[a]) }
	slices.SortStableFunc(found, byScore)
	found = found[:min(len(found), maxTried)]
	for _, n := range found {
		reached, _ := analysis.Reach(g, n, graph.Forward, analysis.Filter{MinConfidence: graph.Inferred, SkipTests: true}, depth)
		files := map[string]bool{"": true, g.Node(n).File: true}
		for _, r := range reached {
			files[g.Node(r.Node).File] = true
		}
		scores[n] += share(len(files)-2, t[root].Files)
	}
	slices.SortStableFunc(found, byScore)
	files := map[string]bool{}
	found = slices.DeleteFunc(slices.Clone(found), func(n graph.NodeID) bool {
		repeats := files[g.Node(n).File]
		files[g.Node(n).File] = true
		return repeats || scores[n] < max(least, ofBest*scores[found[0]])
	})
	return found[:min(len(found), maxStarts)]
}
