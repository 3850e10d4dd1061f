package diagram

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Spacer asks that one box be laid out in a later rank than another. It is not drawn.
type Spacer struct{ Before, After int }

// rankRoom is about how long a rank may get, in Mermaid's units, and still be read on a screen.
const rankRoom = 1150

// breadth estimates the room that a box takes along its rank.
func (v View) breadth(i int) int {
	lines := v.Nodes[i].Lines()
	if !v.Direction.isUpright() {
		return 16*len(lines) + 70
	}
	if group := v.Nodes[i].Group; group != NoGroup {
		lines = append(lines, v.Groups[group])
	}
	longest := 0
	for _, line := range lines {
		longest = max(longest, utf8.RuneCountInString(line))
	}
	labels := 0 // they stand side by side, before the box
	for _, e := range v.Edges {
		if _, to := v.along(e.From, e.To); to == i && e.Label != "" {
			labels += 7*min(utf8.RuneCountInString(e.Label), 28) + 40
		}
	}
	return max(7*longest+70, labels)
}

// along turns the ends of an arrow into its earlier and later box, or back. Only in a
// hierarchy do arrows point against the direction, since a base comes first.
func (v View) along(a, b int) (int, int) {
	if v.Type == ClassHierarchy {
		return b, a
	}
	return a, b
}

// ranking places boxes as a layered layout will: each after all that point to it.
type ranking struct {
	next [][]int // without the arrows that close a cycle
	rank []int
}

func (v View) newRanking() ranking {
	r := ranking{make([][]int, len(v.Nodes)), make([]int, len(v.Nodes))}
	const open, finished = 1, 2
	state := make([]uint8, len(v.Nodes))
	var order []int
	var visit func(int)
	visit = func(i int) {
		state[i] = open
		for _, e := range v.Edges {
			if e.From, e.To = v.along(e.From, e.To); e.From != i || state[e.To] == open {
				continue
			}
			if r.next[i] = append(r.next[i], e.To); state[e.To] != finished {
				visit(e.To)
			}
		}
		state[i], order = finished, append(order, i)
	}
	for i := range v.Nodes {
		if state[i] == 0 {
			visit(i)
		}
	}
	for _, i := range slices.Backward(order) {
		for _, next := range r.next[i] {
			r.rank[next] = max(r.rank[next], r.rank[i]+1)
		}
	}
	return r
}

func (r ranking) lower(i, rank int) {
	if r.rank[i] < rank {
		r.rank[i] = rank
		for _, next := range r.next[i] {
			r.lower(next, rank+1)
		}
	}
}

// spacers returns those that break long ranks into rows, keeping each frame's boxes
// together. Without them, thirty callers make a strip too wide to read.
func (v View) spacers() []Spacer {
	r, before := v.newRanking(), map[int]int{}
	total := 0
	for i := range v.Nodes {
		total += v.breadth(i)
	}
	room := max(rankRoom, total/8)
	if !v.Direction.isUpright() { // a page may be long
		room += room / 2
	}
	spacers := v.shelve(r, room, before)
	for rank := 0; len(v.Nodes) > 0 && rank <= slices.Max(r.rank); rank++ {
		var row []int
		for i := range v.Nodes {
			if r.rank[i] == rank {
				row = append(row, i)
			}
		}
		slices.SortStableFunc(row, func(a, b int) int { return cmp.Compare(uint(v.Nodes[a].Group), uint(v.Nodes[b].Group)) }) // NoGroup last
		fits := 0
		for used := 0; fits < len(row) && used < room; fits++ {
			used += v.breadth(row[fits])
		}
		if len(row)-fits < 2 { // not worth a row
			continue
		}
		for k, i := range row[fits:] {
			above := row[:fits]
			if same := slices.DeleteFunc(slices.Clone(above), func(j int) bool { return v.Nodes[j].Group != v.Nodes[i].Group }); len(same) > 0 {
				above = same
			}
			before[i] = above[k%len(above)]
			r.lower(i, rank+1)
		}
	}
	for i := range v.Nodes {
		if j, ok := before[i]; ok {
			spacers = append(spacers, Spacer{j, i})
		}
	}
	return spacers
}

// narrowBoxes gives a long method's name a line below its type's, where arrows hold more boxes in a rank than fit.
func (v View) narrowBoxes() {
	const long, few = 26, 10
	if !v.Direction.isUpright() || len(v.Nodes) <= few {
		return
	}
	rank := v.newRanking().rank
	if !slices.ContainsFunc(v.pieces(), func(piece []int) bool { return v.widthOf(piece, rank) > rankRoom }) {
		return
	}
	for i, n := range v.Nodes {
		name, _, _ := strings.Cut(n.Label, "(")
		if dot := strings.LastIndexByte(name, '.'); n.Kind == graph.Method && dot > 0 && utf8.RuneCountInString(n.Label) > long {
			v.Nodes[i].Label, v.Nodes[i].Details = n.Label[:dot], slices.Insert(n.Details, 0, n.Label[dot:])
		}
	}
}

// widthOf returns the breadth of the longest rank of some boxes.
func (v View) widthOf(boxes, rank []int) int {
	widths := map[int]int{}
	for _, i := range boxes {
		widths[rank[i]] += v.breadth(i)
	}
	return slices.Max(slices.Collect(maps.Values(widths)))
}

// IsCrowded reports whether many of the boxes that arrows join had to be wrapped into further rows.
func (v View) IsCrowded() bool {
	wrapped := 0
	for _, piece := range v.pieces() {
		for _, s := range v.Spacers {
			if slices.Contains(piece, s.Before) && slices.Contains(piece, s.After) {
				wrapped++
			}
		}
	}
	return wrapped > len(v.Nodes)/3 && len(v.Edges) > len(v.Nodes)/2
}

// pieces returns the sets of boxes that arrows or frames hold together, in the order of their first boxes.
func (v View) pieces() (pieces [][]int) {
	seen := make([]bool, len(v.Nodes))
	for start := range v.Nodes {
		var piece []int
		add := func(i int) {
			if !seen[i] {
				seen[i], piece = true, append(piece, i)
			}
		}
		add(start)
		for k := 0; k < len(piece); k++ {
			for _, e := range v.Edges {
				if e.From == piece[k] || e.To == piece[k] {
					add(e.From + e.To - piece[k])
				}
			}
			if group := v.Nodes[piece[k]].Group; group != NoGroup {
				for _, i := range v.InGroup(group) {
					add(i)
				}
			}
		}
		if piece != nil {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// shelve puts the pieces that would not fit side by side below one another, and notes the box that each is hung from.
// Hung from one box a shelf drifts to its side, so it returns further spacers from both ends of the shelf above.
func (v View) shelve(r ranking, room int, before map[int]int) (stays []Spacer) {
	var shelves [][]int
	used := room
	for _, piece := range v.pieces() {
		width := v.widthOf(piece, r.rank)
		if used+width > room {
			shelves, used = append(shelves, nil), 0
		}
		shelves[len(shelves)-1], used = append(shelves[len(shelves)-1], piece...), used+width
	}
	atRank := func(boxes []int, rank int) []int {
		return slices.DeleteFunc(slices.Clone(boxes), func(i int) bool { return r.rank[i] != rank })
	}
	for k := 1; k < len(shelves); k++ {
		lowest := r.rank[slices.MaxFunc(shelves[k-1], func(a, b int) int { return r.rank[a] - r.rank[b] })]
		floor, heads := atRank(shelves[k-1], lowest), atRank(shelves[k], 0)
		for j, i := range heads {
			above := floor[len(floor)*(2*j+1)/(2*len(heads))]
			before[i], r.next[above] = above, append(r.next[above], i)
			r.lower(i, lowest+1)
		}
		for _, stay := range slices.Compact([]Spacer{{floor[0], heads[0]}, {floor[len(floor)-1], heads[len(heads)-1]}}) {
			if before[stay.After] != stay.Before && len(v.Nodes) <= usualNodes {
				stays = append(stays, stay)
			}
		}
	}
	return stays
}

// heads returns the boxes that start the layout, before which a caption belongs.
func (v View) heads() (heads []int) {
	for _, s := range v.Spacers {
		from, to := v.along(s.Before, s.After)
		v.Edges = append(slices.Clip(v.Edges), Edge{From: from, To: to})
	}
	for i, rank := range v.newRanking().rank {
		if rank == 0 {
			heads = append(heads, i)
		}
	}
	return heads
}
