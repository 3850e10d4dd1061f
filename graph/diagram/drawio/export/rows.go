package export

import (
	"slices"

	"golang.org/x/text/width"

	"github.com/trailmark-mcp/trailmark/graph/diagram"
)

const gap, lineHeight, headroom = 40, 16, 36

// measure estimates the box that holds lines of text.
func measure(lines []string) rect {
	const letter, padding = 7.5, 24
	var widest float64
	for _, line := range lines {
		var w float64
		for _, r := range line {
			if w += letter; width.LookupRune(r).Kind() == width.EastAsianWide {
				w += letter
			}
		}
		widest = max(widest, w)
	}
	return rect{width: float64(int(widest)) + padding, height: float64(len(lines))*lineHeight + padding}
}

// ranks returns each item's distance from those that nothing links to.
func ranks(count int, links [][2]int) []int {
	rank := slices.Repeat([]int{-1}, count)
	reached := func(i int) bool {
		return slices.ContainsFunc(links, func(l [2]int) bool { return l[1] == i && l[0] != i })
	}
	for _, inCycle := range [...]bool{false, true} {
		for start := range count {
			if rank[start] >= 0 || reached(start) && !inCycle {
				continue
			}
			rank[start] = 0
			for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
				for _, l := range links {
					if l[0] == queue[0] && rank[l[1]] < 0 {
						rank[l[1]], queue = rank[l[0]]+1, append(queue, l[1])
					}
				}
			}
		}
	}
	return rank
}

// stack puts boxes in one row for each rank, from the origin, and returns their extent.
func stack(boxes []*rect, links [][2]int, direction diagram.Direction) (extent point) {
	if len(boxes) == 0 {
		return extent
	}
	rank := ranks(len(boxes), links)
	last, depth := slices.Max(rank), 0.0
	for step := range last + 1 {
		if direction == "BT" || direction == "RL" {
			step = last - step
		}
		var across, thickness float64
		for i, b := range boxes {
			switch {
			case rank[i] != step:
				continue
			case direction == "LR" || direction == "RL":
				b.point, across, thickness = point{depth, across}, across+b.height+gap, max(thickness, b.width)
			default:
				b.point, across, thickness = point{across, depth}, across+b.width+gap, max(thickness, b.height)
			}
			extent = point{max(extent.x, b.x+b.width), max(extent.y, b.y+b.height)}
		}
		depth += thickness + 1.5*gap
	}
	return extent
}

// inRows lays out each group's boxes, and then the groups and the boxes outside them.
func inRows(v diagram.View) layout {
	l := newLayout(v)
	l.caption = measure(v.Caption())
	l.caption.point = point{margin, margin}
	var outer []*rect
	outerOf := make([]int, len(v.Nodes))
	for i, n := range v.Nodes {
		l.nodes[i], outerOf[i] = measure(append(heading(v, n), n.Members...)), n.Group
	}
	for group, name := range v.Groups {
		members := v.InGroup(group)
		var boxes []*rect
		var links [][2]int
		for _, i := range members {
			boxes = append(boxes, &l.nodes[i])
		}
		for _, e := range v.Edges {
			if from, to := slices.Index(members, e.From), slices.Index(members, e.To); from >= 0 && to >= 0 {
				links = append(links, [2]int{from, to})
			}
		}
		extent := stack(boxes, links, v.Direction)
		l.groups[group] = rect{width: max(extent.x+2*margin, measure([]string{name}).width), height: extent.y + headroom + margin}
		outer = append(outer, &l.groups[group])
	}
	for _, i := range v.InGroup(diagram.NoGroup) {
		outerOf[i], outer = len(outer), append(outer, &l.nodes[i])
	}
	var links [][2]int
	for _, e := range v.Edges {
		links = append(links, [2]int{outerOf[e.From], outerOf[e.To]})
	}
	stack(outer, links, v.Direction)
	for _, b := range outer {
		b.point = point{b.x + margin, b.y + l.caption.height + 2*margin}
	}
	for i, n := range v.Nodes {
		if n.Group != diagram.NoGroup {
			corner := l.groups[n.Group]
			l.nodes[i].point = point{l.nodes[i].x + corner.x + margin, l.nodes[i].y + corner.y + headroom}
		}
	}
	return l
}
