package diagram

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Repository is one of those that a graph joins.
type Repository struct {
	Name   string
	Prefix string // of its paths; the first has none
}

// tie is one way in which a service leans on another.
type tie struct {
	from, to string
	manner   string
}

// The manners of a tie that no Via names.
const byImport, byLink, byRequest = "imports", "declared link", "HTTP"

// serviceOf returns the repository that holds a file. If only one is open, its top folders stand for services.
func (s *scene) serviceOf(file string) string {
	if len(s.Repositories) < 2 {
		folder, rest, _ := strings.Cut(file, "/")
		if inner, _, deep := strings.Cut(rest, "/"); deep && slices.Contains([]string{"apps", "services", "packages", "cmd", "libs"}, folder) {
			return folder + "/" + inner + "/"
		} else if rest == "" {
			return "./"
		}
		return folder + "/"
	}
	for _, r := range s.Repositories[1:] {
		if strings.HasPrefix(file, r.Prefix) {
			return r.Name
		}
	}
	return s.Repositories[0].Name
}

// traffic is what passes along each tie, with how often.
type traffic struct {
	items  map[tie]map[string]int
	surest map[tie]graph.Confidence
}

func (t traffic) add(way tie, item string, confidence graph.Confidence) {
	if t.items[way] == nil {
		t.items[way], t.surest[way] = map[string]int{}, confidence
	}
	t.items[way][item]++
	t.surest[way] = min(t.surest[way], confidence)
}

// ties returns those between services, and those to the hosts that requests name and no route answers.
func (s *scene) ties() (inner, outer traffic, unanswered int) {
	inner, outer = traffic{map[tie]map[string]int{}, map[tie]graph.Confidence{}}, traffic{map[tie]map[string]int{}, map[tie]graph.Confidence{}}
	type site struct {
		node graph.NodeID
		line uint32
	}
	keys, answered, declared, methods := map[site]string{}, map[site]bool{}, map[[2]graph.NodeID]bool{}, map[site]string{}
	for _, t := range s.Terminals() {
		keys[site{t.Node, t.Site.Line}] = t.Key // an offer has no line
	}
	for _, r := range s.Requests() {
		methods[site{r.Node, r.Site.Line}] = r.Method
	}
	for e := range s.Declared() {
		declared[[2]graph.NodeID{e.From, e.To}] = true
	}
	for e := range s.Edges() {
		from, to, at := s.Node(e.From), s.Node(e.To), site{e.From, e.Site.Line}
		if e.Kind != graph.Imports && e.Via != graph.ViaHTTP && !e.Via.Crosses() && !declared[[2]graph.NodeID{e.From, e.To}] ||
			e.Confidence > s.Filter.MinConfidence || from.File == "" || to.File == "" || !s.shows(e.From) || !s.shows(e.To) {
			continue
		}
		way, item := tie{s.serviceOf(from.File), s.serviceOf(to.File), e.Via.String()}, cmp.Or(keys[at], keys[site{node: e.To}], to.Name)
		switch {
		case e.Via == graph.ViaHTTP:
			routes := s.EntrypointsAt(e.To)
			if answered[at], way.manner = true, byRequest; routes != nil {
				item = routes[max(0, slices.IndexFunc(routes, func(r graph.Entrypoint) bool { return r.Method == methods[at] }))].Label()
			}
		case e.Kind == graph.Imports:
			way.manner, item = byImport, from.File
		case e.Via == graph.Written:
			way.manner = byLink
		}
		if way.from != way.to {
			inner.add(way, item, e.Confidence)
		}
	}
	for _, r := range s.Requests() {
		if answered[site{r.Node, r.Site.Line}] || !s.shows(r.Node) {
			continue
		}
		if address, err := url.Parse(strings.ReplaceAll(r.URL, "…", "_")); err == nil && address.Hostname() != "" && !strings.Contains(address.Hostname(), "_") && !s.isOfTests(address.Hostname(), r.Node) {
			outer.add(tie{s.serviceOf(s.Node(r.Node).File), address.Hostname(), byRequest}, "", graph.Certain)
		} else {
			unanswered++
		}
	}
	return inner, outer, unanswered
}

// isOfTests reports whether, of the function that makes a request and its nearer callers, only the files of tests spell its host.
func (s *scene) isOfTests(host string, n graph.NodeID) (inTests bool) {
	const mostCallers = 100
	seen, read := set{n: true}, map[string]bool{}
	for queue := []graph.NodeID{n}; len(queue) > 0; queue = queue[1:] {
		n, file := queue[0], s.Node(queue[0]).File
		if !read[file] && slices.ContainsFunc(s.linesOf(n), func(line string) bool { return strings.Contains(line, host) }) {
			if inTests = s.tests.has(n); !inTests {
				return false
			}
		}
		read[file] = true
		for e := range s.In(n) {
			if e.Kind == graph.Calls && !seen[e.From] && len(seen) < mostCallers {
				seen[e.From], queue = true, append(queue, e.From)
			}
		}
	}
	return inTests
}

func (t traffic) sorted() []tie {
	size := func(way tie) (sum int) {
		for _, times := range t.items[way] {
			sum += times
		}
		return sum
	}
	return slices.SortedFunc(maps.Keys(t.items), func(a, b tie) int {
		return cmp.Or(size(b)-size(a), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), cmp.Compare(a.manner, b.manner))
	})
}

func (t traffic) label(way tie) string {
	items := t.items[way]
	switch {
	case way.manner == byImport:
		return "imports, in " + count(len(items), "module")
	case items[""] > 0:
		return count(items[""], "request")
	}
	names := slices.SortedFunc(maps.Keys(items), func(a, b string) int { return cmp.Or(items[b]-items[a], len(a)-len(b), cmp.Compare(a, b)) })
	for i := range names {
		names[i] = clipTo(names[i], maxLabel*2/3)
	}
	if way.manner == byRequest {
		return "HTTP " + firstFew(names, 1)
	}
	return way.manner + " " + firstFew(names, 2)
}

func (s *scene) services(most int) View {
	const readableHosts = 5
	v, boxes := View{Title: "Services"}, map[string]int{}
	inner, outer, unanswered := s.ties()
	var names []string
	for _, way := range slices.Concat(inner.sorted(), outer.sorted()) {
		if len(s.Repositories) > 1 || way.manner != byImport {
			if names = appendNew(names, way.from); inner.items[way] != nil {
				names = appendNew(names, way.to)
			}
		}
	}
	if len(s.Repositories) > 1 {
		for _, r := range s.Repositories {
			names = appendNew(names, r.Name)
		}
	} else {
		for _, e := range s.Entrypoints() {
			if e.Method != "" && s.Node(e.Node).File != "" && s.shows(e.Node) {
				names = appendNew(names, s.serviceOf(s.Node(e.Node).File))
			}
		}
		for _, way := range inner.sorted() {
			if slices.Contains(names, way.from) && way.to != "./" {
				names = appendNew(names, way.to)
			}
		}
		v.note("One repository is open, so its folders stand for them.")
	}
	for _, name := range names[:min(most, len(names))] {
		boxes[name], v.Nodes = len(v.Nodes), append(v.Nodes, Node{Kind: graph.Module, Label: clip(name), Group: NoGroup})
	}
	s.describeServices(v.Nodes, boxes)
	hosts, omitted := map[string]int{}, map[string]bool{}
	for _, t := range []struct {
		traffic
		boxes map[string]int
	}{{inner, boxes}, {outer, hosts}} {
		for _, way := range t.sorted() {
			from, hasFrom := boxes[way.from]
			if _, has := hosts[way.to]; hasFrom && !has && t.items[way][""] > 0 {
				if omitted[way.to] = true; len(v.Nodes) < most && len(hosts) < s.comfortable(most, readableHosts) {
					hosts[way.to], v.Nodes = len(v.Nodes), append(v.Nodes, Node{Kind: graph.Proxy, Label: clip(way.to), Group: NoGroup, Role: External})
				}
			}
			if to, hasTo := t.boxes[way.to]; hasFrom && hasTo && len(v.Edges) < maxEdges-MaxNodes-1 {
				v.Edges = append(v.Edges, Edge{From: from, To: to, Kind: graph.Calls, Confidence: t.surest[way], Label: strings.TrimSpace(edgeLabel(graph.Calls, t.surest[way]) + " " + t.label(way))})
			}
		}
	}
	if len(names) > most {
		v.note("Left out: %s.", count(len(names)-most, "service"))
	}
	if len(omitted) > len(hosts) {
		v.note("Left out: %s.", count(len(omitted)-len(hosts), "more host"))
	}
	if unanswered > 0 {
		v.note("Left out: %s with no known host or route.", count(unanswered, "request"))
	}
	if v.Edges == nil {
		v.note("No request, queue or import ties them.")
	}
	return v
}

// describeServices writes into each box its chief language and its number of routes.
func (s *scene) describeServices(nodes []Node, boxes map[string]int) {
	languages, routes := make([]map[string]int, len(nodes)), make([]int, len(nodes))
	for _, f := range s.Files() {
		if i, has := boxes[s.serviceOf(f.Path)]; has {
			if languages[i] == nil {
				languages[i] = map[string]int{}
			}
			languages[i][f.Language]++
		}
	}
	for _, e := range s.Entrypoints() {
		if i, has := boxes[s.serviceOf(s.Node(e.Node).File)]; has && e.Method != "" && s.Node(e.Node).File != "" && s.shows(e.Node) {
			routes[i]++
		}
	}
	for i, files := range languages {
		if names := slices.SortedFunc(maps.Keys(files), func(a, b string) int { return cmp.Or(files[b]-files[a], cmp.Compare(a, b)) }); len(names) > 0 {
			nodes[i].Details = []string{names[0]}
		}
		if routes[i] > 0 {
			nodes[i].Details = append(nodes[i].Details, count(routes[i], "route"))
		}
	}
	for name, i := range boxes {
		if at := slices.IndexFunc(s.Repositories, func(r Repository) bool { return r.Name == name }); at >= 0 && len(s.Repositories) > 1 {
			name = cmp.Or(s.Repositories[at].Prefix, "./")
		}
		nodes[i].Link = s.linkTo(name, 0)
	}
}
