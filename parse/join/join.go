// Package join makes one graph of several repositories.
//
// Repositories that import each other's packages are linked again, as one program. Each
// keeps its own graph all the same, and takes from that link only what it could not know
// alone. An edge crosses only between a repository and one that it imports, directly or
// through others, so a shared name never joins anything. Versions are not compared: the
// open state of a library stands for whichever one its users ask for.
//
// HTTP requests are matched to the routes of all the repositories, as are producers to consumers and stubs to servers.
//
// Its words:
//
//	part    the files of one repository in one family of languages, laid out as they are alone
//	survey  what the imports of a part lead to in other repositories
//	group   parts that imports tie together. Each has one joint link
//	member  a repository in the joined graph, which has a copy of its nodes and its shards
//	gains   what a joint link knows of a file that its repository alone does not
package join

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// Program is the facts of one repository.
type Program = link.Program

// Repository is one of the repositories to join. What it points to must not be changed.
type Repository struct {
	Name    string // unique, and without a slash
	Prefix  string // goes before its ids and paths
	Graph   *graph.Graph
	Program *Program // what Graph was linked from; if nil, no import leads to it or from it
}

// Joined is several repositories as one graph. Proxies of one name are one node.
type Joined struct {
	// Graph has the nodes of each repository in turn, and then the proxies, by id.
	Graph *graph.Graph
	// Tied holds the names of the repositories that an edge ties to another.
	Tied map[string]bool
	// Notices tell of the packages that were not joined, since several repositories publish them.
	Notices []string
	// Links has the joint link of each group. Its paths start with a repository's name and a slash.
	Links []*link.State
}

// Joiner joins repositories, again and again. Each graph shares with the last all that has not
// changed, which it tells by pointers, and equals that of a new Joiner. The zero Joiner is ready.
// It is not safe for concurrent use, but its graphs are.
type Joiner struct {
	linked linked
	merger *merger
	work   work
}

// work counts what a Joiner has done.
type work struct {
	surveyed   atomic.Int64 // files
	linked     atomic.Int64 // groups
	numbered   atomic.Int64 // members
	translated atomic.Int64 // files
	copied     atomic.Int64 // shards
}

// Join returns the repositories as one graph. It stops soon after ctx ends.
func (j *Joiner) Join(ctx context.Context, repositories []Repository) (*Joined, error) {
	l, err := j.linked.next(ctx, repositories, &j.work)
	if err != nil {
		return nil, err
	}
	m := j.merger
	if m == nil || m.isOutworn() {
		m = newMerger(&j.work)
	}
	j.linked, j.merger = l, nil // a merger that stops halfway is of no more use
	joined, err := m.merge(ctx, repositories, l.groups())
	if err != nil {
		return nil, err
	}
	j.merger = m
	for _, g := range l.groups() {
		joined.Links = append(joined.Links, g.state)
	}
	for _, f := range l.families {
		joined.Notices = slices.Concat(joined.Notices, f.notices)
	}
	return joined, nil
}

// Position returns the number, in the last graph, of a node of a repository that is no proxy.
func (j *Joiner) Position(repository string, n graph.NodeID) graph.NodeID {
	return j.merger.members[repository].positions[n]
}

// Owner returns the repository of a node of the last graph. A proxy has none.
func (j *Joiner) Owner(n graph.NodeID) string { return j.merger.owner(n) }
