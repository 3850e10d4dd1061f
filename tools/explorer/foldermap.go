package explorer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// What one picture holds, and one list beside it. Past usualArrows, only those that a box needs are added.
const maxBoxes, usualArrows, maxArrows, maxNeighbours = 14, 16, 22, 8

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
	// Cycle says that it is part of one between single folders, or files that are boxes, and not just between boxes that hold several.
	Cycle bool `json:"cycle,omitempty"`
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
	shown, cyclic := mainBoxes(boxes, ties.within), ties.cyclic()
	m := folderMap{Boxes: []part{}, Arrows: []arrow{}, AllBoxes: len(boxes), Uses: heaviest(ties.uses), UsedBy: heaviest(ties.usedBy)}
	for from, i := range shown {
		m.Boxes = append(m.Boxes, boxes[i])
		for to, j := range shown {
			if weight := ties.within[[2]int{i, j}]; weight > 0 {
				m.Arrows = append(m.Arrows, arrow{from, to, weight, cyclic[[2]int{i, j}]})
			}
		}
	}
	m.AllArrows, m.Arrows = len(m.Arrows), mainArrows(m.Arrows)
	return m
}

// boxesOf returns the children of a folder. Where few matter, one that has most of the code is opened, since
// a picture of internal/ and main.go says nothing.
func boxesOf(whole part) []part {
	boxes := whole.children()
	const enough = 5
	for {
		weighty := slices.DeleteFunc(slices.Clone(boxes), func(p part) bool { return 40*p.Lines < whole.Lines })
		i := slices.IndexFunc(boxes, func(p part) bool { return !p.IsFile && !p.Loose && 2*p.Lines > whole.Lines })
		if i < 0 || len(weighty) >= enough {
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

// mainArrows keeps each box's heaviest arrow in and out, so that none looks like a root or a leaf which is not, and then the heaviest of the rest.
func mainArrows(all []arrow) []arrow {
	slices.SortStableFunc(all, func(a, b arrow) int { return b.Weight - a.Weight })
	leaves, arrives := map[int]bool{}, map[int]bool{}
	isJoined := func(box int) bool { return leaves[box] || arrives[box] }
	var kept []arrow
	for _, wanted := range []func(arrow) bool{
		func(a arrow) bool { return !isJoined(a.From) || !isJoined(a.To) },
		func(a arrow) bool { return len(kept) < maxArrows && (!leaves[a.From] || !arrives[a.To]) },
		func(arrow) bool { return len(kept) < usualArrows },
	} {
		for _, a := range all {
			if wanted(a) && !slices.Contains(kept, a) {
				kept, leaves[a.From], arrives[a.To] = append(kept, a), true, true
			}
		}
	}
	return slices.DeleteFunc(all, func(a arrow) bool { return !slices.Contains(kept, a) })
}

func heaviest(weights map[string]int) []neighbour {
	found := []neighbour{}
	for _, folder := range slices.Sorted(maps.Keys(weights)) {
		found = append(found, neighbour{folder, weights[folder]})
	}
	slices.SortStableFunc(found, func(a, b neighbour) int { return b.Weight - a.Weight })
	return found[:min(len(found), maxNeighbours)]
}
