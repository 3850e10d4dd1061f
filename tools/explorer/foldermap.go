package explorer

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// What one picture holds, and one list beside it.
const maxBoxes, maxArrows, maxNeighbours = 14, 18, 8

// folderMap is the main parts of a folder's code, and which uses which. Test code is left out, unless there is no other.
type folderMap struct {
	Boxes  []part  `json:"boxes"`
	Arrows []arrow `json:"arrows"`
	// How many there would be with room for all, and among the boxes that are shown.
	AllBoxes  int `json:"all_boxes"`
	AllArrows int `json:"all_arrows"`
	// The other folders that it uses most, and that use it most.
	Uses   []neighbour `json:"uses"`
	UsedBy []neighbour `json:"used_by"`
}

// arrow is between two positions in Boxes. Its weight counts the places that call, name or extend something of
// the other box, and the files that import it.
type arrow struct {
	From   int `json:"from"`
	To     int `json:"to"`
	Weight int `json:"weight"`
}

type neighbour struct {
	Path   string `json:"path"`
	Weight int    `json:"weight"`
}

func mapOf(g *graph.Graph, whole part) folderMap {
	onlyTests := whole.TestFiles == whole.Files
	if !onlyTests {
		whole = partOf(whole.Path, slices.DeleteFunc(slices.Clone(whole.files), func(f part) bool { return f.TestFiles > 0 }))
	}
	boxes := boxesOf(whole)
	ties := tiesOf(g, boxes, onlyTests)
	shown := mainBoxes(boxes, ties.within)
	m := folderMap{Boxes: []part{}, Arrows: []arrow{}, AllBoxes: len(boxes), Uses: heaviest(ties.uses), UsedBy: heaviest(ties.usedBy)}
	for from, i := range shown {
		m.Boxes = append(m.Boxes, boxes[i])
		for to, j := range shown {
			if weight := ties.within[[2]int{i, j}]; weight > 0 {
				m.Arrows = append(m.Arrows, arrow{from, to, weight})
			}
		}
	}
	m.AllArrows, m.Arrows = len(m.Arrows), mainArrows(m.Arrows)
	return m
}

// boxesOf returns the children of a folder. One that has most of the code is opened, since a picture of
// internal/ and main.go says nothing.
func boxesOf(whole part) []part {
	boxes := whole.children()
	for opened := 0; ; opened++ {
		i := slices.IndexFunc(boxes, func(p part) bool { return !p.IsFile && !p.Loose && 2*p.Lines > whole.Lines })
		if i < 0 || opened > 0 && len(boxes) > maxBoxes/2 {
			return boxes
		}
		inner := boxes[i].children()
		switch firstFile := slices.IndexFunc(inner, func(p part) bool { return p.IsFile }); {
		case firstFile == 0 && len(boxes) > 3:
			return boxes
		case firstFile > 0 && len(inner)-firstFile > 1 && len(boxes)+len(inner)-1 > maxBoxes:
			loose := partOf(boxes[i].Path, slices.Clone(inner[firstFile:]))
			loose.Loose = true
			inner = append(inner[:firstFile], loose)
		}
		boxes = slices.Replace(boxes, i, i+1, inner...)
	}
}

// ties counts the uses between boxes, and between any box and each folder outside.
type ties struct {
	within       map[[2]int]int
	uses, usedBy map[string]int
}

// isUse reports whether an edge shows that its source is written against its target. A callback that was
// inferred does not: it would turn every library against its callers.
func isUse(e *graph.Edge, to *graph.Node) bool {
	switch e.Kind {
	case graph.Dispatches, graph.Contains, graph.CorrespondsTo:
		return false
	}
	isWired := e.Reason == graph.OverHTTP || e.Via != graph.Written && to.Kind == graph.Module // a request, or a template
	return e.Confidence == graph.Certain || e.Confidence == graph.Inferred && isWired
}

func tiesOf(g *graph.Graph, boxes []part, withTests bool) ties {
	const outside, ignored = -1, -2
	byFile := map[string]int{}
	for i, box := range boxes {
		if byFile[box.Path] = i; !box.IsFile {
			for _, f := range box.files {
				byFile[f.Path] = i
			}
		}
	}
	boxOf := make([]int32, g.IDLimit())
	for n, node := range g.Nodes() {
		if i, inside := byFile[node.File]; node.File == "" || node.Is(graph.Test) && !(withTests && inside) {
			boxOf[n] = ignored
		} else if boxOf[n] = int32(i); !inside {
			boxOf[n] = outside
		}
	}
	type importing struct {
		module graph.NodeID
		box    int
		folder string
	}
	t, imported := ties{map[[2]int]int{}, map[string]int{}, map[string]int{}}, map[importing]bool{}
	for e := range g.Edges() {
		from, to := int(boxOf[e.From]), int(boxOf[e.To])
		if from == to || from == ignored || to == ignored || !isUse(e, g.Node(e.To)) {
			continue
		}
		if e.Kind == graph.Imports { // one of a package has an edge to each of its files
			key := importing{e.From, to, ""}
			if to == outside || from == outside {
				key.box, key.folder = outside, path.Dir(g.Node(e.To).File)
			}
			if imported[key] {
				continue
			}
			imported[key] = true
		}
		switch {
		case to == outside:
			t.uses[path.Dir(g.Node(e.To).File)]++
		case from == outside:
			t.usedBy[path.Dir(g.Node(e.From).File)]++
		default:
			t.within[[2]int{from, to}]++
		}
	}
	return t
}

// mainBoxes returns the positions of those with the largest shares of the lines, the uses and the entrypoints.
func mainBoxes(boxes []part, within map[[2]int]int) []int {
	order, used, allUses, all := make([]int, len(boxes)), make([]int, len(boxes)), 0, partOf("", boxes)
	for ends, weight := range within {
		used[ends[0]], used[ends[1]], allUses = used[ends[0]]+weight, used[ends[1]]+weight, allUses+2*weight
	}
	share := func(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
	score := func(i int) float64 {
		return share(boxes[i].Lines, all.Lines) + share(used[i], allUses) + share(boxes[i].Entrypoints, all.Entrypoints)/2
	}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(score(b), score(a)) })
	return slices.Sorted(slices.Values(order[:min(len(order), maxBoxes)]))
}

// mainArrows keeps each box's heaviest arrow, so that none looks alone which is not, and then the heaviest of the rest.
func mainArrows(all []arrow) []arrow {
	slices.SortStableFunc(all, func(a, b arrow) int { return b.Weight - a.Weight })
	joined := map[int]bool{}
	first, rest := []arrow{}, []arrow{}
	for _, a := range all {
		if joined[a.From] && joined[a.To] {
			rest = append(rest, a)
		} else {
			first, joined[a.From], joined[a.To] = append(first, a), true, true
		}
	}
	return append(first, rest...)[:min(len(all), maxArrows)]
}

func heaviest(weights map[string]int) []neighbour {
	found := []neighbour{}
	for _, folder := range slices.Sorted(maps.Keys(weights)) {
		found = append(found, neighbour{folder, weights[folder]})
	}
	slices.SortStableFunc(found, func(a, b neighbour) int { return b.Weight - a.Weight })
	return found[:min(len(found), maxNeighbours)]
}
