package diagram

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// What a picture of services can hold at a page's width: arrows, arrows that name what they carry, and hosts in boxes of their own.
const readableTies, readableLabels, readableHosts = 28, 10, 4

// serviceMap is a view of services under construction. Between two services that it has, it lacks no tie but those of a hub.
type serviceMap struct {
	*system
	view    View
	ties    []tie           // between services, that may be drawn
	foci    map[string]bool // the services that the request asks about
	boxes   map[string]int
	remarks map[string][]string
}

func (y *system) draw(most int) View {
	m := &serviceMap{system: y, view: View{Title: y.titled("Services")}, ties: y.inner.sorted(), boxes: map[string]int{}, remarks: map[string][]string{}}
	if y.names.areFolders() {
		m.view.note("One repository is open, so its folders stand for them.")
	}
	all, room := m.narrow(m.members()), maxEdges-MaxNodes-1
	if y.MaxNodes <= usualNodes {
		room = readableTies
	}
	if len(m.ties) > room {
		m.foldHubs(all)
	}
	kept := m.choose(all, most, room)
	for _, name := range kept {
		m.boxes[name], m.view.Nodes = len(m.view.Nodes), append(m.view.Nodes, Node{Kind: graph.Module, Link: y.linkTo(y.names.folderOf(name), 0), Group: NoGroup, Focus: m.foci[name]})
	}
	if len(kept) < len(all) {
		m.view.note("The %d most tied of %s are drawn.", len(kept), count(len(all), "service"))
	}
	m.addTies()
	m.addHosts(most)
	m.describe(kept)
	isTied := map[string]bool{}
	for way := range y.inner {
		isTied[way.from], isTied[way.to] = true, true
	}
	switch {
	case len(y.inner) == 0 && len(kept) > 1:
		m.view.note("No request, queue or import was found to tie them.")
	case len(kept) > 1 && slices.ContainsFunc(kept, func(name string) bool { return !isTied[name] }):
		m.view.note("Ties that a proxy, settings or an unknown client make are not seen.")
	}
	return m.view
}

// members returns every open repository; or the folders that serve, send or receive something, and what those import.
func (m *serviceMap) members() (names []string) {
	for _, way := range slices.Concat(m.ties, m.outer.sorted()) {
		if !m.names.areFolders() || way.manner != byImport {
			if names = appendNew(names, way.from); m.inner[way] != nil {
				names = appendNew(names, way.to)
			}
		}
	}
	if !m.names.areFolders() {
		for _, r := range m.Repositories {
			names = appendNew(names, r.Name)
		}
		return names
	}
	for _, n := range m.servers() {
		names = appendNew(names, m.serviceAt(n))
	}
	for _, name := range slices.Sorted(maps.Keys(m.untraced)) {
		names = appendNew(names, name)
	}
	for _, way := range m.ties {
		if slices.Contains(names, way.from) && way.to != "./" {
			names = appendNew(names, way.to)
		}
	}
	m.ties = slices.DeleteFunc(m.ties, func(way tie) bool { return !slices.Contains(names, way.from) || !slices.Contains(names, way.to) })
	return names
}

// narrow keeps the services of the focus or the folder, their ties, and the services at the other ends.
func (m *serviceMap) narrow(names []string) (near []string) {
	if m.Focus == nil && m.Folder == nil {
		return names
	}
	m.foci = map[string]bool{}
	if m.Focus != nil {
		m.foci[m.serviceAt(*m.Focus)] = true
	} else {
		for _, f := range m.Files() {
			if m.Folder.Has(f.Path) {
				m.foci[m.names.of(f.Path)] = true
			}
		}
	}
	near = slices.Sorted(maps.Keys(m.foci))
	m.ties = slices.DeleteFunc(m.ties, func(way tie) bool { return !m.foci[way.from] && !m.foci[way.to] })
	for _, way := range m.ties {
		near = appendNew(appendNew(near, way.from), way.to)
	}
	m.view.note("Only its own ties are drawn.")
	return near
}

// foldHubs replaces by a line in its box the ties of a service that a third of all import, or that calls as many.
func (m *serviceMap) foldHubs(names []string) {
	const fewest = 6
	hubOf := func(way tie) tie {
		if way.manner == byImport {
			return tie{to: way.to, manner: byImport}
		}
		return tie{from: way.from, manner: way.manner}
	}
	spokes, before := map[tie]int{}, len(m.ties)
	for _, way := range m.ties {
		spokes[hubOf(way)]++
	}
	m.ties = slices.DeleteFunc(m.ties, func(way tie) bool {
		hub := hubOf(way)
		name := hub.from + hub.to
		if spokes[hub] < max(fewest, len(names)/3) || m.foci[name] {
			return false
		}
		remark := way.manner + " to " + count(spokes[hub], "service")
		if way.manner == byImport {
			remark = "imported by " + count(spokes[hub], "service")
		}
		m.remarks[name] = appendNew(m.remarks[name], remark)
		return true
	})
	if before > len(m.ties) {
		m.view.note("Left out: %s that their hubs' boxes count.", count(before-len(m.ties), "arrow"))
	}
}

// choose returns all the services if they fit. Otherwise it takes the foci and the hubs, and then, while there is room
// for its arrows, always the one with the most ties, of which those to earlier picks count thrice.
func (m *serviceMap) choose(names []string, most, room int) (kept []string) {
	if len(names) <= most && len(m.ties) <= room {
		return names
	}
	others, toKept, left := map[string][]string{}, map[string]int{}, slices.Clone(names)
	for _, way := range m.ties {
		others[way.from], others[way.to] = append(others[way.from], way.to), append(others[way.to], way.from)
	}
	for len(left) > 0 && len(kept) < most {
		best := slices.MinFunc(left, func(a, b string) int {
			return cmp.Or(first(m.foci[a], m.foci[b]), first(m.remarks[a] != nil, m.remarks[b] != nil), 2*(toKept[b]-toKept[a])+len(others[b])-len(others[a]))
		})
		if room -= toKept[best]; room < 0 {
			break
		}
		kept, left = append(kept, best), slices.DeleteFunc(left, func(name string) bool { return name == best })
		for _, other := range others[best] {
			toKept[other]++
		}
	}
	return kept
}

func (m *serviceMap) addTies() {
	undrawn := map[string]int{}
	ties := slices.DeleteFunc(slices.Clone(m.ties), func(way tie) bool {
		_, hasFrom := m.boxes[way.from]
		_, hasTo := m.boxes[way.to]
		if !hasFrom || !hasTo {
			undrawn[way.from]++
			undrawn[way.to]++
		}
		return !hasFrom || !hasTo
	})
	for name, times := range undrawn {
		m.remarks[name] = append(m.remarks[name], count(times, "more tie"))
	}
	brief := len(ties) > readableLabels
	alike := brief && ties[0].manner != graph.ViaQueue.String() && !slices.ContainsFunc(ties, func(way tie) bool { return way.manner != ties[0].manner })
	for _, way := range ties {
		label, surest := m.inner.label(way, brief), m.inner[way].surest
		if alike {
			label = fmt.Sprint(len(m.inner[way].items))
		}
		m.view.Edges = append(m.view.Edges, Edge{
			From: m.boxes[way.from], To: m.boxes[way.to], Kind: graph.Calls, Confidence: surest, Label: strings.TrimSpace(edgeLabel(graph.Calls, surest) + " " + label),
		})
	}
	if alike {
		m.view.note("Each arrow is %s; its number counts the %s.", ties[0].manner, itemsOf(ties[0].manner))
	} else if brief {
		m.view.note("A number counts routes, methods or importing modules.")
	}
}

func itemsOf(manner string) string {
	return cmp.Or(map[string]string{byRequest: "routes", byImport: "importing modules"}[manner], "methods")
}

// addHosts gives each host a box or, if they are many, those of one service a box together.
func (m *serviceMap) addHosts(most int) {
	var senders, all []string
	hostsOf := map[string][]string{}
	for _, way := range m.outer.sorted() {
		if _, has := m.boxes[way.from]; has && (m.foci == nil || m.foci[way.from]) {
			senders, all, hostsOf[way.from] = appendNew(senders, way.from), appendNew(all, way.to), append(hostsOf[way.from], way.to)
		}
	}
	boxes, omitted, isCrowded := map[string]int{}, 0, len(all) > m.comfortable(most, readableHosts)
	for _, sender := range senders {
		groups := slices.Collect(slices.Chunk(hostsOf[sender], 1))
		if isCrowded {
			groups = [][]string{hostsOf[sender]}
		}
		for _, hosts := range groups {
			key, requests := strings.Join(hosts, " "), 0
			for _, host := range hosts {
				for _, times := range m.outer[tie{sender, host, byRequest}].items {
					requests += times
				}
			}
			if _, has := boxes[key]; !has && len(m.view.Nodes) >= most || len(m.view.Edges) >= maxEdges-MaxNodes-1 {
				omitted += requests
				continue
			} else if !has {
				boxes[key], m.view.Nodes = len(m.view.Nodes), append(m.view.Nodes, hostBox(hosts))
			}
			m.view.Edges = append(m.view.Edges, Edge{From: m.boxes[sender], To: boxes[key], Kind: graph.Calls, Label: count(requests, "request")})
		}
	}
	if omitted > 0 {
		m.view.note("Left out: %s to outside hosts.", count(omitted, "request"))
	}
}

func hostBox(hosts []string) Node {
	box := Node{Kind: graph.Proxy, Label: clip(hosts[0]), Group: NoGroup, Role: External}
	for i, host := range hosts[1:] {
		if i == readableHosts-1 {
			box.Details = append(box.Details, "and "+count(len(hosts)-readableHosts, "more host"))
			break
		}
		box.Details = append(box.Details, clip(host))
	}
	return box
}

// describe writes into each box its name, the language that it serves in or else mostly has, its routes, and what its arrows lack.
func (m *serviceMap) describe(names []string) {
	const serving = 1000
	languageOf, languages, routes := map[string]string{}, map[string]map[string]int{}, map[string]int{}
	weigh := func(file string, weight int) {
		name := m.names.of(file)
		if languages[name] == nil {
			languages[name] = map[string]int{}
		}
		languages[name][languageOf[file]] += weight
	}
	for _, f := range m.Files() {
		languageOf[f.Path] = f.Language
		weigh(f.Path, 1)
	}
	for _, n := range m.servers() {
		weigh(m.Node(n).File, serving)
	}
	for _, e := range m.Entrypoints() {
		if e.Method != "" && m.Node(e.Node).File != "" && m.shows(e.Node) {
			routes[m.serviceAt(e.Node)]++
		}
	}
	shared := ""
	if m.names.areFolders() && len(names) > 1 {
		if shared = parentOf(names[0]); slices.ContainsFunc(names, func(name string) bool { return parentOf(name) != shared }) {
			shared = ""
		} else if shared != "" {
			m.view.Title += " under " + clip(shared)
		}
	}
	for _, name := range names {
		box, weights := &m.view.Nodes[m.boxes[name]], languages[name]
		if box.Label = clip(strings.TrimPrefix(name, shared)); weights != nil {
			chief := slices.MinFunc(slices.Sorted(maps.Keys(weights)), func(a, b string) int { return weights[b] - weights[a] })
			box.Details = []string{cmp.Or(map[string]string{"c_sharp": "c#", "cpp": "c++"}[chief], chief)}
		}
		if routes[name] > 0 {
			box.Details = append(box.Details, count(routes[name], "route"))
		}
		if box.Details = append(box.Details, m.remarks[name]...); m.untraced[name] > 0 {
			box.Details = append(box.Details, count(m.untraced[name], "untraced call"))
		}
	}
}
