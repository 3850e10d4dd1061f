// Package refs accounts for every place where a repository spells a declaration's name.
//
// Each whole-word occurrence in its text files is one of these, so nothing that grep finds is lost:
//
//	declaration  the name of the thing itself, also in a prototype
//	use          bound to it, by the resolver or by an edge of the graph. A use may also spell an alias
//	namesake     bound to another declaration, a local or a library
//	mention      bound to nothing: in unresolved code, a string, a comment, or a file that is no source
package refs

import (
	"cmp"
	"path"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// Use is a use, in the graph of a query.
type Use struct {
	graph.Place
	Holder     graph.NodeID
	Role       graph.Role
	Confidence graph.Confidence
	// Declared is the method that a call names, if it reaches the declaration by dispatch; or the kin that is used.
	Declared *graph.Node
}

// Mention is an occurrence that is bound to nothing.
type Mention struct {
	graph.Place
	Where graph.Where
	Text  string // an excerpt of its line
}

// References is all the places of one declaration. Tests come last in each list.
type References struct {
	Uses         []Use // file by file, in order
	Declarations []graph.Place
	// Kin and Sharing are as in session.Found. The uses of Kin are among the Uses.
	Kin, Sharing []*graph.Node
	Mentions     []Mention // by Where, and then file by file
	Namesakes    int
	// Cut counts the mentions that a bound of the resolver left unresolved.
	Cut int
	// Unsearched has the files and folders that may spell the name, and were not read.
	Unsearched []graph.Omission
}

// Scope says which places are wanted.
type Scope struct {
	analysis.Filter // a use that is less sure is a mention
	query.InPath
}

// Of returns the references to a node of the query's graph.
func Of(q *query.Query, n graph.NodeID, scope Scope) (*References, error) {
	node := q.Graph.Node(n)
	repositories, err := q.Repositories()
	if err != nil {
		return nil, err
	}
	within, err := q.Within(scope.InPath, session.PathsOf(repositories))
	if err != nil {
		return nil, err
	}
	found, err := q.Found(node)
	if err != nil {
		return nil, err
	}
	a := &account{g: q.Graph, scope: scope, within: within, claims: map[string][]claim{}}
	a.addUses(found, linkedUses(q.Graph, n, scope.MinConfidence), node.Kind == graph.Module)
	for _, at := range found.Declarations {
		if a.claim(at, declared); within(at.File) {
			a.Declarations = append(a.Declarations, at)
		}
	}
	for _, at := range found.Namesakes {
		a.claim(at, namesake)
	}
	for _, r := range repositories {
		if err := a.addMentions(q, r, sought{graph.Word(node.Name), found.AnyCase, path.Ext(node.File)}); err != nil {
			return nil, err
		}
	}
	a.sortMentions()
	a.Cut, a.Kin, a.Sharing = found.Cut, found.Kin, found.Sharing
	return &a.References, nil
}

// account gathers References.
type account struct {
	References
	g      *graph.Graph
	scope  Scope
	within func(path string) bool
	claims map[string][]claim // by file
}

func (a *account) isTest(file string) bool {
	nodes := a.g.InFile(file)
	return len(nodes) > 0 && a.g.Node(nodes[0]).Is(graph.Test)
}

// sortMentions puts the mentions, which are file by file, in order of their sort, with tests last in each.
func (a *account) sortMentions() {
	var sorts [2 * (graph.InDoc + 1)][]Mention
	var inTest graph.Where
	for i, m := range a.Mentions {
		if i == 0 || m.File != a.Mentions[i-1].File {
			inTest = graph.Where(last(a.isTest(m.File), false))
		}
		sorts[2*m.Where+inTest] = append(sorts[2*m.Where+inTest], m)
	}
	a.Mentions = slices.Concat(sorts[:]...)
}

// last orders two things, of which those that have some property come last.
func last(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return 1
	}
	return -1
}

func comparePlaces(x, y graph.Place) int {
	return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line), cmp.Compare(x.Col, y.Col))
}

// addUses takes what the resolver found, and the edges at any other places.
func (a *account) addUses(found *session.Found, linked []Use, isModule bool) {
	var all []Use
	holders, kin := map[*graph.Node][]graph.NodeID{}, map[string]bool{}
	for _, n := range found.Kin {
		kin[n.ID] = true
	}
	for i, u := range slices.Concat(found.Related, found.Uses, found.Unresolved) {
		if u.Target == nil || u.Confidence > a.scope.MinConfidence {
			a.claim(u.Place, unresolved)
			continue
		}
		if holders[u.Holder] == nil {
			holders[u.Holder] = a.g.WithID(u.Holder.ID)
		}
		for _, holder := range holders[u.Holder][:min(1, len(holders[u.Holder]))] {
			use := Use{Place: u.Place, Holder: holder, Role: u.Role, Confidence: u.Confidence}
			if i < len(found.Related) && kin[u.Target.ID] {
				use.Declared = u.Target
			}
			all = append(all, use)
		}
	}
	all = append(all, linked...)
	slices.SortStableFunc(all, func(x, y Use) int {
		return cmp.Or(comparePlaces(x.Place, y.Place), last(y.Role == graph.WriteRole, x.Role == graph.WriteRole), cmp.Compare(x.Confidence, y.Confidence))
	})
	for _, u := range slices.CompactFunc(all, func(x, y Use) bool { return x.Place == y.Place }) {
		if a.claim(u.Place, used); isModule && u.Role == graph.ImportRole {
			a.claim(graph.Place{File: u.File, Line: u.Line}, imported)
		}
		if a.within(u.File) && (!a.scope.SkipTests || !a.g.Node(u.Holder).Is(graph.Test)) {
			a.Uses = append(a.Uses, u)
		}
	}
	slices.SortStableFunc(a.Uses, func(x, y Use) int { return last(a.g.Node(x.Holder).Is(graph.Test), a.g.Node(y.Holder).Is(graph.Test)) })
}

// linkedUses returns the uses that the graph has edges for. Some do not spell the name, or name
// another declaration: calls through an interface, of a stored function, or over HTTP.
func linkedUses(g *graph.Graph, n graph.NodeID, least graph.Confidence) (uses []Use) {
	at := func(e *graph.Edge, role graph.Role, c graph.Confidence) Use {
		from := g.Node(e.From)
		return Use{Place: graph.Place{File: from.File, Line: cmp.Or(e.Site.Line, from.Span.Line), Col: e.Site.Col}, Holder: e.From, Role: role, Confidence: c}
	}
	for e := range g.In(n) {
		if e.Kind == graph.Imports && e.Confidence <= least && (g.Node(n).Kind == graph.Proxy || e.Site.Line == 0) { // the resolver has the others
			uses = append(uses, at(e, graph.ImportRole, e.Confidence))
		}
	}
	for e := range g.In(n) {
		if e.Kind == graph.Writes && e.Confidence <= least { // also through a pointer
			uses = append(uses, at(e, graph.WriteRole, e.Confidence))
		}
	}
	if kind := g.Node(n).Kind; !kind.IsCallable() && kind != graph.Proxy && kind != graph.StateVariable {
		return uses
	}
	for _, caller := range analysis.Neighbors(g, n, graph.Backward, analysis.Filter{MinConfidence: least}) {
		for _, h := range caller.Hops {
			u := at(h.Site, graph.CallRole, h.Confidence)
			if h.Site.Kind == graph.References {
				u.Role = graph.ReadRole
			}
			if h.Dispatched() {
				u.Declared = g.Node(h.Site.To)
			}
			if u.File != "" {
				uses = append(uses, u)
			}
		}
	}
	return uses
}
