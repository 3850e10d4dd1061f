package join

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/surface"
)

// Repository is the graph of one of the repositories to merge.
type Repository struct {
	Name   string // as Link had it
	Prefix string // goes before its ids and paths
	Data   *graph.Data
}

// Merged is the data of several repositories as one graph's. Proxies of one name are one node.
type Merged struct {
	graph.Data
	repositories []Repository
	positions    [][]graph.NodeID // by repository, where its nodes are
	owners       []int32          // the repository of each node that is no proxy
	proxies      map[string]graph.NodeID
}

// absent is the position of a node that has none, or not yet.
const absent graph.NodeID = -1

// Merge joins the graphs of repositories by their imports and their requests.
func Merge(repositories []Repository, linked *Linked) *Merged {
	m := &Merged{repositories: repositories, proxies: map[string]graph.NodeID{}}
	m.Raises, m.Declared = map[graph.NodeID][]graph.Type{}, map[int]string{}
	edges := 0
	for i, r := range repositories {
		m.addNodes(i)
		edges += len(r.Data.Edges)
	}
	gains := newGains(m)
	for _, f := range linked.families {
		gains.take(f)
	}
	m.Edges = make([]graph.Edge, 0, edges+len(gains.edges))
	for i := range repositories {
		m.addEdges(i, gains)
		m.addSurface(i)
	}
	m.Edges = append(m.Edges, gains.remaining()...)
	slices.SortFunc(m.Files, func(a, b graph.SourceFile) int { return strings.Compare(a.Path, b.Path) })
	m.Edges = append(m.Edges, surface.Match(&m.Data, func(n graph.NodeID) string { return repositories[m.owners[n]].Name })...)
	return m
}

func (m *Merged) addNodes(i int) {
	r := m.repositories[i]
	positions := make([]graph.NodeID, len(r.Data.Nodes))
	var copies []graph.Node
	if r.Prefix != "" {
		copies = make([]graph.Node, len(r.Data.Nodes))
	}
	var path, qualified string
	for at, n := range r.Data.Nodes {
		if positions[at] = absent; n.Kind == graph.Proxy {
			continue
		}
		if copies != nil {
			if copies[at] = *n; n.File != path {
				path, qualified = n.File, r.Prefix+n.File
			}
			n = &copies[at]
			if n.ID = r.Prefix + n.ID; n.File != "" {
				n.File = qualified
			}
		}
		positions[at] = graph.NodeID(len(m.Nodes))
		m.Nodes, m.owners = append(m.Nodes, n), append(m.owners, int32(i))
	}
	m.positions = append(m.positions, positions)
}

// Position returns where a node of the repository at an index is. A proxy is added when
// first asked for, so that one whose calls all found their targets is gone.
func (m *Merged) Position(repository int, n graph.NodeID) graph.NodeID {
	at := &m.positions[repository][n]
	if *at == absent {
		*at = m.proxy(m.repositories[repository].Data.Nodes[n])
	}
	return *at
}

// Apart returns the indexes of the repositories that no edge ties to another.
func (m *Merged) Apart() (apart []int) {
	tied := make([]bool, len(m.repositories))
	for _, e := range m.Edges {
		if int(max(e.From, e.To)) < len(m.owners) && m.owners[e.From] != m.owners[e.To] {
			tied[m.owners[e.From]], tied[m.owners[e.To]] = true, true
		}
	}
	for i := range tied {
		if !tied[i] {
			apart = append(apart, i)
		}
	}
	return apart
}

func (m *Merged) proxy(n *graph.Node) graph.NodeID {
	at, known := m.proxies[n.ID]
	if !known {
		at = graph.NodeID(len(m.Nodes))
		m.proxies[n.ID], m.Nodes = at, append(m.Nodes, n)
	}
	return at
}

func (m *Merged) addEdges(i int, gains *gains) {
	data := m.repositories[i].Data
	for at, e := range data.Edges {
		description, declared := data.Declared[at]
		if e.Reason == graph.OverHTTP { // requests are matched again, against all routes
			continue
		}
		if e.From = m.Position(i, e.From); !declared && gains.replaces(&e, data.Nodes[e.To]) {
			continue
		}
		e.To = m.Position(i, e.To)
		if gains.adjust(&e); declared {
			m.Declared[len(m.Edges)] = description
		}
		m.Edges = append(m.Edges, e)
	}
}

// addSurface adds all but the nodes and edges of a repository.
func (m *Merged) addSurface(i int) {
	data, prefix := m.repositories[i].Data, m.repositories[i].Prefix
	for n, types := range data.Raises {
		m.Raises[m.Position(i, n)] = types
	}
	for _, e := range data.Entrypoints {
		if e.Node = m.Position(i, e.Node); e.File != "" {
			e.File = prefix + e.File
		}
		m.Entrypoints = append(m.Entrypoints, e)
	}
	for _, s := range data.Sinks {
		s.Node = m.Position(i, s.Node)
		m.Sinks = append(m.Sinks, s)
	}
	for _, r := range data.Requests {
		r.Node = m.Position(i, r.Node)
		m.Requests = append(m.Requests, r)
	}
	for _, f := range data.Files {
		m.Files = append(m.Files, graph.SourceFile{Path: prefix + f.Path, Language: f.Language})
	}
	m.Skipped, m.Diagnostics = appendOmissions(m.Skipped, prefix, data.Skipped), appendOmissions(m.Diagnostics, prefix, data.Diagnostics)
}

func appendOmissions(all []graph.Omission, prefix string, more []graph.Omission) []graph.Omission {
	for _, o := range more {
		o.Path = prefix + o.Path
		all = append(all, o)
	}
	return all
}
