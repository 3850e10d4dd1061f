package join

import (
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/surface"
)

// merger keeps the joined graph in pieces, and replaces those that a change touches. A number
// stands for one id for as long as that is there, and is never dealt again.
type merger struct {
	members      map[string]*member
	translations map[*lineage]*translation
	nodes        []*graph.Node // the last graph has it, so each merge starts with a copy
	homes        []*file       // by node; nil for a proxy
	proxies      proxies
	files        []graph.SourceFile // nil when they have to be gathered again
	matcher      surface.Matcher
	requests     *graph.Shard
	last         *graph.Graph // without requests

	stale []*file // those whose gains have to be worked out again
	done  *work
}

// absent is the position of a node that has none, or not yet.
const absent graph.NodeID = -1

func newMerger(done *work) *merger {
	return &merger{members: map[string]*member{}, proxies: proxies{numbers: map[string]graph.NodeID{}}, requests: &graph.Shard{}, done: done}
}

// isOutworn reports whether most of the numbers are no longer used.
func (m *merger) isOutworn() bool { return m.last.IDLimit() > 2*m.last.NodeCount() }

func (m *merger) add(node *graph.Node, home *file) graph.NodeID {
	m.nodes, m.homes, m.proxies.uses = append(m.nodes, node), append(m.homes, home), append(m.proxies.uses, 0)
	return graph.NodeID(len(m.nodes) - 1)
}

func (m *merger) owner(n graph.NodeID) string {
	if m.homes[n] == nil {
		return ""
	}
	return m.homes[n].member.Name
}

// touch marks a file, which may be nil, as stale.
func (m *merger) touch(f *file) {
	if f != nil && !f.stale {
		f.stale, m.stale = true, append(m.stale, f)
	}
}

func (m *merger) merge(ctx context.Context, repositories []Repository, groups []*group) (*Joined, error) {
	room := len(m.nodes) / 64 // for what an edit adds
	for _, r := range repositories {
		if m.members[r.Name] == nil {
			room += r.Graph.NodeCount()
		}
	}
	m.nodes = append(make([]*graph.Node, 0, len(m.nodes)+room), m.nodes...)
	m.homes, m.proxies.uses = slices.Grow(m.homes, room), slices.Grow(m.proxies.uses, room)
	members, err := m.enrol(ctx, repositories)
	if err == nil {
		err = m.translate(ctx, groups)
	}
	if err == nil {
		err = m.regain(ctx)
	}
	for i := 0; i < len(members) && err == nil; i++ {
		err = m.copyEdges(ctx, members[i])
	}
	if err != nil {
		return nil, err
	}
	return m.assemble(ctx, members)
}

// enrol makes members of just these repositories, and gives their nodes numbers.
func (m *merger) enrol(ctx context.Context, repositories []Repository) ([]*member, error) {
	members, left := make([]*member, len(repositories)), m.members
	m.members = make(map[string]*member, len(members))
	for i, r := range repositories {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if members[i] = left[r.Name]; members[i] == nil {
			members[i] = newMember(r.Name)
		}
		delete(left, r.Name)
		m.members[r.Name] = members[i]
		m.update(members[i], r)
	}
	for name, gone := range left {
		gone.links = nil
		m.update(gone, newMember(name).Repository)
		m.copySurface(gone)
	}
	return members, nil
}

// assemble makes the graph of the pieces, and matches its requests and its terminals.
func (m *merger) assemble(ctx context.Context, members []*member) (*Joined, error) {
	m.sweepProxies()
	parts := graph.Parts{
		Nodes:       slices.Clip(m.nodes),
		Order:       gather(members, func(r *member) []graph.NodeID { return r.order }, m.proxies.order),
		Shards:      gather(members, func(r *member) []*graph.Shard { return r.copies.Shards }, nil),
		Entrypoints: gather(members, func(r *member) []graph.Entrypoint { return r.copies.Entrypoints }, nil),
		Sinks:       gather(members, func(r *member) []graph.Sink { return r.copies.Sinks }, nil),
		Requests:    gather(members, func(r *member) []graph.Request { return r.copies.Requests }, nil),
		Terminals:   gather(members, func(r *member) []graph.Terminal { return r.copies.Terminals }, nil),
		Skipped:     gather(members, func(r *member) []graph.Omission { return r.copies.Skipped }, nil),
		Diagnostics: gather(members, func(r *member) []graph.Omission { return r.copies.Diagnostics }, nil),
	}
	if parts.Order == nil { // which would mean that every number is used
		parts.Order = []graph.NodeID{}
	}
	if m.files == nil {
		m.files = gather(members, func(r *member) []graph.SourceFile { return r.copies.Files }, nil)
		slices.SortFunc(m.files, func(a, b graph.SourceFile) int { return strings.Compare(a.Path, b.Path) })
	}
	parts.Files = m.files
	tied := map[string]bool{}
	for _, r := range members {
		for _, f := range r.gainers {
			parts.Shards = append(parts.Shards, f.gained)
			for _, other := range f.ties {
				tied[r.Name], tied[other] = true, true
			}
		}
	}
	m.last = graph.Assemble(parts, m.last)

	edges, err := m.matcher.Match(ctx, m.last, m.owner)
	if err != nil {
		return nil, err
	}
	if edges = append(edges, surface.Cross(m.last, m.owner)...); !slices.Equal(edges, m.requests.Edges) {
		m.requests = &graph.Shard{Edges: edges}
	}
	for _, e := range edges {
		if from, to := m.owner(e.From), m.owner(e.To); from != to {
			tied[from], tied[to] = true, true
		}
	}
	x := m.last.Extend()
	x.Added = m.requests
	return &Joined{Graph: x.Graph(), Tied: tied}, nil
}

// gather puts a list of each member end to end, and then the rest.
func gather[T any](members []*member, list func(*member) []T, rest []T) []T {
	lists := make([][]T, 0, len(members)+1)
	for _, r := range members {
		lists = append(lists, list(r))
	}
	return slices.Concat(append(lists, rest)...)
}
