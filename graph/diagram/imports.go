package diagram

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// importing is the modules that a picture of imports may show, and the imports among them.
type importing struct {
	*scene
	modules   []graph.NodeID
	imports   []moduleImport // those of one statement together
	autoloads bool           // some are unwritten
}

// moduleImport joins two positions in modules.
type moduleImport struct {
	arrow
	line       uint32
	confidence graph.Confidence
}

func (s *scene) imports() *importing {
	byFile := map[string]graph.NodeID{}
	all := s.where(func(n graph.NodeID) bool { return s.Node(n).Kind == graph.Module })
	for _, n := range slices.Backward(all) {
		byFile[s.Node(n).File] = n
	}
	s.lift(func(n graph.NodeID) graph.NodeID {
		if module, ok := byFile[s.Node(n).File]; ok {
			return module
		}
		return n
	})
	var links []link
	for _, n := range all {
		for e := range s.Out(n) {
			switch {
			case e.Kind != graph.Imports || e.Confidence > s.Filter.MinConfidence || e.From == e.To || !s.shows(e.From) || !s.shows(e.To):
			case s.Node(e.To).Kind == graph.Proxy && !s.foci[e.To] && !s.foci[e.From]:
			case s.admits(e.From) || s.admits(e.To):
				links = append(links, link{from: e.From, to: e.To, confidence: e.Confidence, line: e.Site.Line})
			}
		}
	}
	unwritten := s.unwrittenImports(all, byFile, links)
	links = append(links, unwritten...)
	m, linked := &importing{scene: s, autoloads: unwritten != nil}, degrees(links)
	if s.Focus != nil {
		m.modules = s.within(links)
	} else {
		m.modules = slices.DeleteFunc(all, func(n graph.NodeID) bool { return !s.admits(n) && linked[n] == 0 })
	}
	at := make(map[graph.NodeID]int, len(m.modules))
	for i, n := range m.modules {
		at[n] = i + 1
	}
	for _, l := range links {
		if at[l.from] > 0 && at[l.to] > 0 {
			m.imports = append(m.imports, moduleImport{arrow{at[l.from] - 1, at[l.to] - 1}, l.line, l.confidence})
		}
	}
	return m
}

// unwrittenImports returns a link for each module of another folder that a module calls or inherits from, if
// most code finds the rest without importing it. Its imports alone would then show layers that have nothing between them.
func (s *scene) unwrittenImports(modules []graph.NodeID, byFile map[string]graph.NodeID, written []link) (links []link) {
	imports, silent := set{}, 0
	for _, l := range written {
		imports[l.from] = true
	}
	for _, module := range modules {
		if imports[module] || !s.shows(module) {
			continue
		}
		file, used := s.Node(module).File, set{}
		for _, n := range s.InFile(file) {
			for e := range s.Out(n) {
				to, ok := byFile[s.Node(e.To).File]
				if ok && (e.Kind == graph.Calls || e.Kind == graph.Inherits) && e.Confidence == graph.Certain && !used[to] &&
					folderOf(s.Node(to).File) != folderOf(file) && s.shows(to) && (s.admits(module) || s.admits(to)) {
					used[to], links = true, append(links, link{from: module, to: to})
				}
			}
		}
		silent += min(1, len(used))
	}
	if silent <= len(imports) {
		return nil
	}
	return links
}

// weigh returns the box of each module, and how many imports each arrow stands for. An import
// of a package counts once, however many files that has.
func (m *importing) weigh(parts []part) (boxOf []int, weights map[arrow]int) {
	boxOf, weights = slices.Repeat([]int{-1}, len(m.modules)), map[arrow]int{}
	for i, p := range parts {
		for _, module := range p.modules {
			boxOf[module] = i
		}
	}
	type statement struct {
		from int
		line uint32
	}
	last := slices.Repeat([]statement{{from: -1}}, len(parts))
	for _, i := range m.imports {
		if a, s := (arrow{boxOf[i.from], boxOf[i.to]}), (statement{i.from, i.line}); a.from != a.to && a.from >= 0 && a.to >= 0 && last[a.to] != s {
			last[a.to] = s
			weights[a]++
		}
	}
	return boxOf, weights
}

// cyclic returns the arrows that hold an import which lies on a cycle of modules.
func (m *importing) cyclic(boxOf []int, boxes int, weights map[arrow]int) map[arrow]bool {
	boxKnot, suspects, found := knots(boxes, sortedArrows(weights)), map[arrow]int{}, map[arrow]bool{}
	knotted := make([]bool, boxes)
	for i, knot := range boxKnot {
		if knot != i {
			knotted[i], knotted[knot] = true, true
		}
	}
	for _, i := range m.imports {
		if from, to := boxOf[i.from], boxOf[i.to]; from >= 0 && to >= 0 && knotted[from] && boxKnot[from] == boxKnot[to] {
			suspects[i.arrow]++
		}
	}
	if len(suspects) == 0 {
		return found
	}
	knot := knots(len(m.modules), sortedArrows(suspects))
	for a := range suspects {
		if knot[a.from] == knot[a.to] && boxOf[a.from] != boxOf[a.to] {
			found[arrow{boxOf[a.from], boxOf[a.to]}] = true
		}
	}
	return found
}

func (m *importing) draw(boxes int) View {
	v := View{Title: m.titled("Imports")}
	parts := m.keepChief(m.partition(boxes), boxes, &v)
	boxOf, weights := m.weigh(parts)
	cyclic, against := m.cyclic(boxOf, len(parts), weights), upward(len(parts), weights)
	down := slices.DeleteFunc(sortedArrows(weights), func(a arrow) bool { return slices.Contains(against, a) })
	layers := layersOf(len(parts), down)
	byWeight := func(a, b arrow) int { return weights[b] - weights[a] }

	slices.SortStableFunc(against, byWeight)
	var up []arrow
	var unreal []string
	for _, a := range against {
		if cyclic[a] {
			up = append(up, a)
		} else {
			unreal = append(unreal, fmt.Sprintf("%s → %s (%d)", parts[a.from].briefName(parts), parts[a.to].briefName(parts), weights[a]))
		}
	}
	const fewCycles = 8
	if most := max(fewCycles/2, len(parts)/4); len(up) > most {
		v.note("Left out: %s in cycles.", count(len(up)-most, "lighter upward arrow"))
		up = up[:most]
	}
	if unreal != nil {
		v.note("Left out: %s, upward but in no cycle.", firstFew(unreal, 1))
	}
	inCycle := func(a arrow) bool { return cyclic[a] && (len(cyclic) <= fewCycles || slices.Contains(up, a)) }
	onward := m.onward(boxOf, layers)
	down = m.thinImports(down, len(parts), &v, byWeight, func(a arrow) bool {
		return inCycle(a) || slices.Contains(up, arrow{a.to, a.from}) || parts[a.from].focus || parts[a.to].focus
	}, onward)

	order := make([]int, len(parts))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(layers.layer[a]-layers.layer[b], strings.Compare(parts[a].name, parts[b].name), a-b)
	})
	shared := sharedFolder(parts)
	if shared != "" && m.Folder == nil {
		v.Title += " under " + clip(shared)
	}
	if slices.ContainsFunc(parts, func(p part) bool { return !p.isFile }) {
		v.Title += ", folded into folders"
	}
	for _, i := range order {
		v.Nodes = append(v.Nodes, m.boxOf(parts[i], parts, shared))
	}
	surest := map[arrow]graph.Confidence{}
	for _, i := range m.imports {
		a := arrow{boxOf[i.from], boxOf[i.to]}
		if known, ok := surest[a]; !ok || i.confidence < known {
			surest[a] = i.confidence
		}
	}
	for _, arrows := range [][]arrow{down, up} { // a layout breaks cycles at the arrows that it meets last
		start := len(v.Edges)
		for _, a := range arrows {
			e := Edge{From: slices.Index(order, a.from), To: slices.Index(order, a.to), Kind: graph.Imports, Confidence: surest[a], Label: fmt.Sprint(weights[a])}
			if inCycle(a) {
				e.Accent = InCycle
			}
			v.Edges = append(v.Edges, e)
		}
		slices.SortFunc(v.Edges[start:], func(a, b Edge) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	}
	if m.autoloads {
		v.note("Most code is loaded without imports, so a module that calls into a folder counts as one.")
	}
	if len(m.imports) == 0 {
		v.note("No module here imports another.")
	}
	return v
}

// onward returns the arrows that a longer route implies: their source imports a module of a box between, and that
// very module leads to their target. A route that only the boxes have implies nothing.
func (m *importing) onward(boxOf []int, layers layering) map[arrow]bool {
	importers, implied := make([][]int, len(m.modules)), map[arrow]bool{}
	for _, i := range m.imports {
		if boxOf[i.from] >= 0 && boxOf[i.to] >= 0 && (boxOf[i.from] == boxOf[i.to] || layers.above[boxOf[i.to]][boxOf[i.from]]) {
			importers[i.to] = append(importers[i.to], i.from)
		}
	}
	for target := range layers.layer {
		var queue []int
		leads := make([]bool, len(m.modules))
		for module, box := range boxOf {
			if box == target {
				leads[module], queue = true, append(queue, module)
			}
		}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, from := range importers[queue[0]] {
				if between := boxOf[queue[0]]; between != target && between != boxOf[from] {
					implied[arrow{boxOf[from], target}] = true
				}
				if !leads[from] {
					leads[from], queue = true, append(queue, from)
				}
			}
		}
	}
	return implied
}

// thinImports drops the lightest arrows until few enough are left: first those that are implied, and then any
// without which their boxes still have an arrow out and an arrow in.
func (m *importing) thinImports(arrows []arrow, boxes int, v *View, byWeight func(a, b arrow) int, needed func(arrow) bool, implied map[arrow]bool) []arrow {
	slices.SortStableFunc(arrows, byWeight)
	in, out := make([]int, boxes), make([]int, boxes)
	for _, a := range arrows {
		out[a.from]++
		in[a.to]++
	}
	drop := func(most int, needless func(arrow) bool) (dropped int) {
		for i := len(arrows) - 1; i >= 0 && len(arrows) > most; i-- {
			if a := arrows[i]; needless(a) {
				out[a.from]--
				in[a.to]--
				arrows, dropped = slices.Delete(arrows, i, i+1), dropped+1
			}
		}
		return dropped
	}
	heaviest := slices.Clone(arrows[:min(len(arrows), boxes/3)])
	if dropped := drop(max(14, boxes*3/2), func(a arrow) bool { return implied[a] && !needed(a) && !slices.Contains(heaviest, a) }); dropped > 0 {
		v.note("Left out: %s that longer routes imply.", count(dropped, "arrow"))
	}
	light := drop(max(30, boxes*2), func(a arrow) bool { return out[a.from] > 1 && in[a.to] > 1 && !needed(a) })
	if light += drop(maxEdges-boxes*3/2-8, func(arrow) bool { return true }); light > 0 { // spacers, upward arrows and the caption take the rest
		v.note("Left out: %s.", count(light, "light arrow"))
	}
	return arrows
}

// keepChief leaves out the parts that import nothing and are not imported, and then the least linked, until the rest fit.
func (m *importing) keepChief(parts []part, boxes int, v *View) []part {
	_, weights := m.weigh(parts)
	for a, weight := range weights {
		parts[a.from].links += weight
		parts[a.to].links += weight
	}
	slices.SortStableFunc(parts, func(a, b part) int {
		return cmp.Or(first(a.focus, b.focus), first(!a.library, !b.library), first(a.untangles, b.untangles), cmp.Compare(b.standing(), a.standing()))
	})
	const named = 2
	var kept []part
	var gone []string
	neighbours, top := 0, 0.0
	for _, p := range parts {
		top = max(top, p.standing())
	}
	for _, p := range parts {
		if p.neighbour {
			neighbours++
		}
		slight := p.links == 0 || p.partial && len(p.modules)*100 < len(m.modules) && p.standing()*100 < top
		if len(kept) == m.comfortable(boxes, readableFolders) || slight && len(weights) > 0 && len(parts) > readableFolders/2 && !p.focus ||
			p.neighbour && neighbours > m.comfortable(boxes/3, readableNeighbours) {
			if gone = append(gone, ""); len(gone) <= named {
				gone[len(gone)-1] = p.briefName(parts)
			}
		} else {
			kept = append(kept, p)
		}
	}
	if gone != nil {
		v.note("Left out: %s, as the least linked.", firstFew(gone, named))
	}
	return kept
}

// sharedFolder returns the folder that holds all parts of the picture's own.
func sharedFolder(parts []part) (shared string) {
	own := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.library || p.neighbour })
	if len(own) < 2 {
		return ""
	}
	for shared = folderOf(own[0].name); shared != ""; shared = folderOf(strings.TrimSuffix(shared, "/")) {
		if !slices.ContainsFunc(own, func(p part) bool { return !strings.HasPrefix(p.name, shared) }) {
			break
		}
	}
	return shared
}

func (m *importing) boxOf(p part, all []part, shared string) Node {
	n := m.Node(m.modules[p.modules[0]])
	box := Node{Kind: graph.Module, Label: clipPath(cmp.Or(strings.TrimPrefix(p.name, shared), path.Base(shared)+"/")), Link: m.linkTo(p.name, 0), Group: NoGroup, Focus: p.focus}
	switch {
	case p.library:
		return m.box(m.modules[p.modules[0]])
	case p.isFile:
		box.ID = n.ID
	case p.name == "":
		box.Label = "./"
		fallthrough
	default:
		noun := "module"
		if p.partial {
			noun = "other module"
		}
		box.Folded, box.Details = len(p.modules), []string{count(len(p.modules), noun)}
	}
	if top, rest, _ := strings.Cut(strings.TrimPrefix(p.name, shared), "/"); len(box.Label) > 26 && strings.Contains(strings.TrimSuffix(rest, "/"), "/") {
		box.Label, box.Place = p.briefName(all), clip("under "+top+"/")
	}
	if p.neighbour {
		box.Label, box.Place, box.Role = clipPath(cmp.Or(p.name, "./")), "", Folded
		return box
	}
	entered, findings := 0, 0
	for _, module := range p.modules {
		for _, n := range m.InFile(m.Node(m.modules[module]).File) {
			entered, findings = entered+min(1, len(m.EntrypointsAt(n))), findings+m.openFindings(n)
		}
	}
	if entered > 0 {
		box.Role, box.Details = Entrypoint, append(box.Details, count(entered, "entrypoint"))
	}
	if findings > 0 {
		box.Role, box.Details = Finding, append(box.Details, count(findings, "finding"))
	}
	return box
}
