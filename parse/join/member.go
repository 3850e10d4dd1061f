package join

import (
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// member is a repository in the joined graph.
type member struct {
	Repository
	// positions gives the joined number of each of its own. That of a proxy may be absent, or out of use.
	positions []graph.NodeID
	order     []graph.NodeID // of those that are no proxy
	files     map[string]*file
	declared  map[*graph.Edge]bool
	shards    map[*graph.Shard]*shardCopy
	links     []*translation // of the groups that it is in

	copies  graph.Parts // its shards and its lists, as the joined graph has them
	gainers []*file     // those that gained edges, by path

	// These say what the merge that is under way has changed.
	moved            []*file // some node of it
	edited, reworked bool    // its graph; the gains of a file
}

// file is the nodes of a member that have one path, which may be empty.
type file struct {
	member *member
	path   string // as the repository has it
	joined string // as the joined graph has it
	nodes  int
	amendments
	gained *graph.Shard // nil if it gained no edge
	ties   []string     // the other repositories that those lead to

	stale, moved, amended bool // in the merge that is under way
}

// shardCopy is a member's shard in the joined graph.
type shardCopy struct {
	*graph.Shard         // nil until it is made
	sources      []*file // where its edges start
}

func newMember(name string) *member {
	return &member{Repository: Repository{Name: name, Graph: graph.New(graph.Data{})}, files: map[string]*file{}}
}

// update gives a member its next graph.
func (m *merger) update(r *member, next Repository) {
	earlier := r.Repository
	if r.Repository = next; next.Graph == earlier.Graph && next.Prefix == earlier.Prefix {
		return
	}
	m.done.numbered.Add(1)
	r.edited = true
	renamed := next.Prefix != earlier.Prefix
	if renamed { // no node keeps its id
		m.renumber(r, earlier.Graph.Parts().Nodes, nil)
		m.renumber(r, nil, next.Graph.Parts().Nodes)
	} else {
		m.renumber(r, earlier.Graph.Parts().Nodes, next.Graph.Parts().Nodes)
	}
	r.order = r.order[:0]
	for n := range next.Graph.Nodes() {
		if at := r.positions[n]; at != absent && m.homes[at] != nil {
			r.order = append(r.order, at)
		}
	}
	if renamed || !slices.Equal(earlier.Graph.Files(), next.Graph.Files()) {
		m.files, r.copies.Files = nil, slices.Clone(next.Graph.Files())
		for i := range r.copies.Files {
			r.copies.Files[i].Path = r.Prefix + r.copies.Files[i].Path
		}
	}
	r.declared = map[*graph.Edge]bool{}
	for e := range next.Graph.Declared() {
		r.declared[e] = true
	}

	left := r.shards
	r.shards = make(map[*graph.Shard]*shardCopy, len(next.Graph.Parts().Shards))
	for _, s := range next.Graph.Parts().Shards {
		if r.shards[s] != nil {
			continue
		}
		if r.shards[s] = left[s]; left[s] != nil && !renamed {
			delete(left, s)
		} else {
			r.shards[s] = &shardCopy{sources: m.touchSources(r, s)}
		}
	}
	for _, c := range left {
		m.useShard(c.Shard, -1)
		for _, f := range c.sources {
			m.touch(f)
		}
	}
}

// touchSources returns the files in which the edges of a member's shard start, and marks them as stale.
func (m *merger) touchSources(r *member, s *graph.Shard) (sources []*file) {
	seen := map[*file]bool{nil: true}
	var last *file
	for i := range s.Edges {
		if at := r.positions[s.Edges[i].From]; at != absent && m.homes[at] != last {
			if last = m.homes[at]; !seen[last] {
				seen[last], sources = true, append(sources, last)
				m.touch(last)
			}
		}
	}
	return sources
}

// renumber follows a member from one list of nodes to the next. A node keeps its joined number
// if its id and its file stay, whatever its repository now calls it.
func (m *merger) renumber(r *member, before, after []*graph.Node) {
	type identity struct{ id, file string }
	freed := map[identity]graph.NodeID{}
	for n, node := range before {
		if node == nil || n < len(after) && after[n] != nil && (after[n] == node || after[n].ID == node.ID && after[n].File == node.File) {
			continue
		}
		if at := r.positions[n]; node.Kind != graph.Proxy {
			m.homes[at].nodes--
			m.move(m.homes[at])
			freed[identity{node.ID, node.File}], m.nodes[at], m.homes[at] = at, nil, nil
		}
		r.positions[n] = absent
	}
	for len(r.positions) < len(after) {
		r.positions = append(r.positions, absent)
	}
	var home *file
	for n, node := range after {
		if node == nil || n < len(before) && before[n] == node || node.Kind == graph.Proxy {
			continue
		}
		if home == nil || home.path != node.File {
			home = r.file(node.File)
			m.move(home)
		}
		if r.positions[n] == absent {
			at, known := freed[identity{node.ID, node.File}]
			if delete(freed, identity{node.ID, node.File}); !known {
				at = m.add(nil, nil)
			}
			r.positions[n], m.homes[at] = at, home
			home.nodes++
		}
		if r.Prefix != "" {
			node = new(*node)
			node.ID, node.File = r.Prefix+node.ID, home.joined
		}
		m.nodes[r.positions[n]] = node
	}
}

func (r *member) file(path string) *file {
	f := r.files[path]
	if f == nil {
		f = &file{member: r, path: path}
		r.files[path] = f
	}
	if path != "" {
		f.joined = r.Prefix + path
	}
	return f
}

// move notes that the nodes of a file have to be found again in the joint links.
func (m *merger) move(f *file) {
	if m.touch(f); !f.moved {
		f.moved, f.member.moved = true, append(f.member.moved, f)
	}
}

// position returns the joined number of a member's node. A proxy is added when it is asked for.
func (m *merger) position(r *member, n graph.NodeID) graph.NodeID {
	if at := r.positions[n]; at == absent || m.nodes[at] == nil {
		r.positions[n] = m.proxy(r.Graph.Node(n))
	}
	return r.positions[n]
}

// copyEdges brings the copies of a member up to date, and ends its part in the merge.
func (m *merger) copyEdges(ctx context.Context, r *member) error {
	if !r.edited && !r.reworked && r.moved == nil {
		return nil
	}
	r.copies.Shards = r.copies.Shards[:0]
	for _, s := range r.Graph.Parts().Shards {
		c := r.shards[s]
		if c.Shard == nil || slices.ContainsFunc(c.sources, func(f *file) bool { return f.amended }) {
			if err := ctx.Err(); err != nil {
				return err
			}
			m.useShard(c.Shard, -1)
			c.Shard = m.copyShard(r, s)
			m.useShard(c.Shard, 1)
		}
		r.copies.Shards = append(r.copies.Shards, c.Shard)
	}
	if r.edited {
		m.copySurface(r)
	}
	r.gainers = r.gainers[:0]
	for path, f := range r.files {
		if f.moved, f.amended = false, false; f.nodes == 0 {
			delete(r.files, path)
		} else if f.gained != nil {
			r.gainers = append(r.gainers, f)
		}
	}
	slices.SortFunc(r.gainers, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	r.moved, r.edited, r.reworked = nil, false, false
	return nil
}

// isMatchedAgain reports whether an edge is of a request that may be for any repository's route. A test's is for its own.
func (r *member) isMatchedAgain(e *graph.Edge) bool {
	return e.Reason == graph.OverHTTP && !r.Graph.Node(e.From).Is(graph.Test)
}

func (m *merger) copyShard(r *member, s *graph.Shard) *graph.Shard {
	m.done.copied.Add(1)
	c := &graph.Shard{Edges: make([]graph.Edge, 0, len(s.Edges))}
	for at, e := range s.Edges {
		if r.isMatchedAgain(&e) {
			continue
		}
		description, declared := s.Declared[at]
		e.From = m.position(r, e.From)
		home := m.homes[e.From]
		if home != nil && !declared && home.replaces(&e, r.Graph.Node(e.To)) {
			continue
		}
		e.To = m.position(r, e.To)
		e.Dynamic = e.Dynamic || home != nil && home.dynamic[arrow{site: siteOf(&e), to: e.To}]
		if declared {
			if c.Declared == nil {
				c.Declared = map[int]string{}
			}
			c.Declared[len(c.Edges)] = description
		}
		c.Edges = append(c.Edges, e)
	}
	if len(s.Raises) > 0 {
		c.Raises = make(map[graph.NodeID][]graph.Type, len(s.Raises))
	}
	for n, types := range s.Raises {
		c.Raises[m.position(r, n)] = types
	}
	return c
}

// copySurface copies all of a member but its nodes, its edges and its files.
func (m *merger) copySurface(r *member) {
	c, own := &r.copies, r.Graph.Parts()
	m.useSurface(c, -1)
	c.Entrypoints, c.Sinks, c.Requests = slices.Clone(own.Entrypoints), slices.Clone(own.Sinks), slices.Clone(own.Requests)
	for i := range c.Entrypoints {
		e := &c.Entrypoints[i]
		if e.Node = m.position(r, e.Node); e.File != "" {
			e.File = r.Prefix + e.File
		}
	}
	for i, s := range c.Sinks {
		c.Sinks[i].Node = m.position(r, s.Node)
	}
	for i, request := range c.Requests {
		c.Requests[i].Node = m.position(r, request.Node)
	}
	c.Terminals = slices.Clone(own.Terminals)
	for i, t := range c.Terminals {
		c.Terminals[i].Node = m.position(r, t.Node)
	}
	m.useSurface(c, 1)
	c.Skipped, c.Diagnostics = prefixed(r.Prefix, own.Skipped), prefixed(r.Prefix, own.Diagnostics)
}

func (m *merger) useSurface(p *graph.Parts, by int32) {
	for _, e := range p.Entrypoints {
		m.use(e.Node, by)
	}
	for _, s := range p.Sinks {
		m.use(s.Node, by)
	}
	for _, r := range p.Requests {
		m.use(r.Node, by)
	}
}

func prefixed(prefix string, omissions []graph.Omission) []graph.Omission {
	omissions = slices.Clone(omissions)
	for i := range omissions {
		omissions[i].Path = prefix + omissions[i].Path
	}
	return omissions
}
