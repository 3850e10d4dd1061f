package diagram

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// tie is one way in which a service leans on another, or on a host.
type tie struct {
	from, to string
	manner   string
}

// The manners of a tie that no Via names.
const byImport, byLink, byRequest = "imports", "declared link", "HTTP"

// load is what passes along a tie.
type load struct {
	items  map[string]int // routes, methods, topics or importing files, each with how often
	surest graph.Confidence
}

// traffic is some ties, with their loads.
type traffic map[tie]*load

func (t traffic) add(way tie, item string, confidence graph.Confidence) {
	if t[way] == nil {
		t[way] = &load{map[string]int{}, confidence}
	}
	t[way].items[item]++
	t[way].surest = min(t[way].surest, confidence)
}

// sorted returns the ties, those that carry the most first, and imports last.
func (t traffic) sorted() []tie {
	return slices.SortedFunc(maps.Keys(t), func(a, b tie) int {
		return cmp.Or(first(a.manner != byImport, b.manner != byImport), len(t[b].items)-len(t[a].items),
			cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), cmp.Compare(a.manner, b.manner))
	})
}

// label names the commonest item of a tie. If it is to be brief, it only counts them.
func (t traffic) label(way tie, brief bool) string {
	const longest = 28
	items := t[way].items
	switch {
	case brief && way.manner != graph.ViaQueue.String():
		return fmt.Sprint(way.manner, " ×", len(items))
	case way.manner == byImport:
		return "imports, in " + count(len(items), "module")
	}
	names := slices.SortedFunc(maps.Keys(items), func(a, b string) int { return cmp.Or(items[b]-items[a], len(a)-len(b), cmp.Compare(a, b)) })
	names[0] = clipRoute(names[0], longest)
	return way.manner + " " + firstFew(names, 1)
}

// clipRoute shortens a route by its first segments, which its siblings share.
func clipRoute(route string, most int) string {
	method, rest, isRoute := strings.Cut(route, " /")
	for isRoute && len(route) > most {
		if _, rest, isRoute = strings.Cut(rest, "/"); isRoute && rest != "" && !strings.ContainsAny(rest[:1], "{:<") {
			route = method + " …/" + rest
		}
	}
	return clipTo(route, maxLabel*2/3)
}

// system is the services of a graph, and all that is known to tie them.
type system struct {
	*scene
	names    serviceNames
	inner    traffic        // between services
	outer    traffic        // to the hosts that requests name, and that are no service
	untraced map[string]int // by service, the requests and messages whose other end is not known
}

// site is a line of a function.
type site struct {
	node graph.NodeID
	line uint32
}

func (s *scene) system() *system {
	var active []string
	for _, n := range s.servers() {
		active = append(active, s.Node(n).File)
		for e := range s.In(n) {
			if (e.Via == graph.ViaHTTP || e.Via.Crosses()) && e.Confidence <= s.Filter.MinConfidence && s.shows(e.From) {
				active = append(active, s.Node(e.From).File)
			}
		}
	}
	y := &system{s, newServiceNames(s.Repositories, s.Texts, active), traffic{}, traffic{}, map[string]int{}}
	y.addUnanswered(y.addEdges())
	return y
}

// servers returns the handlers of routes, remote calls and messages.
func (s *scene) servers() (nodes []graph.NodeID) {
	for _, e := range s.Entrypoints() {
		if e.Method != "" {
			nodes = append(nodes, e.Node)
		}
	}
	for _, t := range s.Terminals() {
		if !t.Asks && t.Via.Crosses() {
			nodes = append(nodes, t.Node)
		}
	}
	return slices.DeleteFunc(nodes, func(n graph.NodeID) bool { return s.Node(n).File == "" || !s.shows(n) })
}

func (y *system) serviceAt(n graph.NodeID) string { return y.names.of(y.Node(n).File) }

// addEdges adds the ties that the graph has, and returns the sites of its requests and messages.
func (y *system) addEdges() (answered map[site]bool) {
	keys, answered, declared, methods := map[site]string{}, map[site]bool{}, map[[2]graph.NodeID]bool{}, map[site]string{}
	for _, t := range y.Terminals() {
		keys[site{t.Node, t.Site.Line}] = t.Key // an offer has no line
	}
	for _, r := range y.Requests() {
		methods[site{r.Node, r.Site.Line}] = r.Method
	}
	for e := range y.Declared() {
		declared[[2]graph.NodeID{e.From, e.To}] = true
	}
	for e := range y.Edges() {
		from, to, at := y.Node(e.From), y.Node(e.To), site{e.From, e.Site.Line}
		if e.Kind != graph.Imports && e.Via != graph.ViaHTTP && !e.Via.Crosses() && !declared[[2]graph.NodeID{e.From, e.To}] ||
			e.Confidence > y.Filter.MinConfidence || from.File == "" || to.File == "" || !y.shows(e.From) || !y.shows(e.To) {
			continue
		}
		way, item := tie{y.serviceAt(e.From), y.serviceAt(e.To), e.Via.String()}, to.Name
		switch answered[at] = answered[at] || e.Via != graph.Written; {
		case e.Via == graph.ViaHTTP:
			routes := y.EntrypointsAt(e.To)
			if way.manner = byRequest; routes != nil {
				item = routes[max(0, slices.IndexFunc(routes, func(r graph.Entrypoint) bool { return r.Method == methods[at] }))].Label()
			}
		case e.Via == graph.ViaRPC: // a key has lost the case of its method's name
			if method := path.Base(cmp.Or(keys[at], item)); !strings.EqualFold(method, strings.ReplaceAll(item, "_", "")) {
				item = method
			}
		case e.Via == graph.ViaQueue:
			item = cmp.Or(keys[at], keys[site{node: e.To}], item)
		case e.Kind == graph.Imports:
			way.manner, item = byImport, from.File
		case e.Via == graph.Written:
			way.manner = byLink
		}
		if way.from != way.to {
			y.inner.add(way, item, e.Confidence)
		}
	}
	return answered
}

// addUnanswered ties each other request to the service or the host that it names, and counts the rest.
func (y *system) addUnanswered(answered map[site]bool) {
	named := map[string][]string{}
	for _, f := range y.Files() {
		service := y.names.of(f.Path)
		named[strings.ToLower(path.Base(service))] = appendNew(named[strings.ToLower(path.Base(service))], service)
	}
	for _, r := range y.Requests() {
		if answered[site{r.Node, r.Site.Line}] || !y.shows(r.Node) {
			continue
		}
		host, route := addressOf(r)
		switch from := y.serviceAt(r.Node); {
		case host == "" || y.isOfTests(host, r.Node):
			y.untraced[from]++
		case len(named[host]) != 1 || y.Filter.MinConfidence < graph.Inferred:
			y.outer.add(tie{from, host, byRequest}, route, graph.Certain)
		case named[host][0] != from:
			y.inner.add(tie{from, named[host][0], byRequest}, route, graph.Inferred)
		}
	}
	for _, t := range y.Terminals() {
		if at := (site{t.Node, t.Site.Line}); t.Asks && t.Via.Crosses() && !answered[at] && y.shows(t.Node) && !y.Node(t.Node).Is(graph.Generated) {
			answered[at] = true
			y.untraced[y.serviceAt(t.Node)]++
		}
	}
}

// addressOf returns the host of a request, if it is constant and not the machine itself, and its method and path.
func addressOf(r graph.Request) (host, route string) {
	const gap = "_gap_"
	address, err := url.Parse(strings.ReplaceAll(strings.ReplaceAll(r.URL, ":…", ""), "…", gap))
	if err != nil || strings.Contains(address.Hostname(), gap) || address.Hostname() == "localhost" {
		return "", ""
	} else if ip, err := netip.ParseAddr(address.Hostname()); err == nil && (ip.IsLoopback() || ip.IsUnspecified()) {
		return "", ""
	}
	return strings.ToLower(address.Hostname()), strings.TrimSpace(r.Method + " " + cmp.Or(strings.ReplaceAll(address.Path, gap, "…"), "/"))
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
