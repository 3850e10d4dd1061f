package query

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// Context returns that of the question.
func (q *Query) Context() context.Context { return q.ctx }

// Code returns the declarations of the query's State, and their uses. After reopening, the
// first call may have to wait for the program to be linked.
func (q *Query) Code() (_ *session.Code, err error) {
	if q.code == nil {
		q.code, err = q.State.Code(q.ctx)
	}
	return q.code, err
}

// system returns the repositories that the question is put to. A comparison has none.
func (q *Query) system() *session.Joined {
	if q.joined != nil {
		return q.joined
	}
	return session.Alone(q.Session, q.State)
}

// Repositories returns the text files of each repository that the question is put to.
func (q *Query) Repositories() ([]session.Repository, error) { return q.system().Repositories(q.ctx) }

// Found returns the names in code that may mean a node of the query's Graph.
func (q *Query) Found(n *graph.Node) (*session.Found, error) { return q.system().Found(q.ctx, n) }

// extend gives the query a graph with more in it. Its nodes keep their numbers.
func (q *Query) extend(add func(*session.Code, *graph.Extension) error) error {
	code, err := q.Code()
	if err != nil {
		return err
	}
	x := q.Graph.Extend()
	if err := add(code, x); err != nil {
		return err
	}
	if len(x.Nodes) > q.Graph.IDLimit() || x.Added.Edges != nil {
		q.setGraph(q.Overlay.Over(x.Graph()))
	}
	return nil
}

// AddSymbols makes nodes of the query's Graph of the fields, constants, variables and aliases
// that pick returns.
func (q *Query) AddSymbols(pick func(*session.Code) []*graph.Node) error {
	return q.extend(func(code *session.Code, x *graph.Extension) error {
		code.Add(x, pick(code)...)
		return nil
	})
}

// AddNoted adds the symbols that have notes. It comes before any name is read.
func (q *Query) AddNoted() error {
	o, err := q.State.Noted(q.ctx)
	if err == nil {
		q.setGraph(o)
	}
	return err
}

// AddUses lets traversals lead to a symbol, by a reference for each use. Any other node has its edges already.
func (q *Query) AddUses(n graph.NodeID) error {
	if q.Graph.Node(n).Kind == graph.StateVariable {
		q.addAccesses(n)
	}
	if !q.Graph.Node(n).Kind.IsSymbol() {
		return nil
	}
	return q.extend(func(code *session.Code, x *graph.Extension) error {
		found, err := q.Found(q.Graph.Node(n))
		if err != nil {
			return err
		}
		if len(found.Unresolved) > 0 {
			q.Warn("May be incomplete: its name is unresolved at %s; see references_to.", prose.Count(len(found.Unresolved), "place"))
		}
		for i := range found.Uses {
			found.Uses[i].Target = q.Graph.Node(n)
		}
		return code.Link(q.ctx, x, found.Uses)
	})
}

// addAccesses makes a reference of each place that reads or writes a state variable.
func (q *Query) addAccesses(n graph.NodeID) {
	x, seen := q.Graph.Extend(), map[graph.Edge]bool{}
	for e := range q.Graph.In(n) {
		if place := (graph.Edge{From: e.From, To: n, Site: e.Site, Kind: graph.References}); (e.Kind == graph.Reads || e.Kind == graph.Writes) && !seen[place] {
			seen[place], place.Confidence = true, e.Confidence
			x.Link(place)
		}
	}
	q.setGraph(q.Overlay.Over(x.Graph()))
}

// precedence is where symbols come among the things that a name may mean.
type precedence uint8

const (
	symbolsLast precedence = iota
	symbolsBeforeProxies
	symbolsAlike // on a par with functions and types
)

// addMeant adds the symbols that a name may mean. A symbol always comes before its own file.
func (q *Query) addMeant(name string, order precedence) error {
	matches := q.Graph.Matches(name)
	all := func(test func(*graph.Node) bool) bool {
		return !slices.ContainsFunc(matches, func(n graph.NodeID) bool { return !test(q.Graph.Node(n)) })
	}
	line, err := strconv.ParseUint(name[strings.LastIndexByte(name, ':')+1:], 10, 32)
	switch isPlace := err == nil && strings.Contains(name, ":"); {
	case isPlace && order == symbolsAlike:
		return q.addAmong(matches, func(code *session.Code, n *graph.Node) bool { return code.Declaration(n).Line == uint32(line) })
	case isPlace:
	case order == symbolsAlike, len(matches) == 0, order == symbolsBeforeProxies && all(func(n *graph.Node) bool { return n.Kind == graph.Proxy }):
		return q.extend(func(code *session.Code, x *graph.Extension) error {
			code.Add(x, code.Named(graph.LastSegment(name))...)
			foreign, err := q.system().Foreign(q.ctx, graph.LastSegment(name))
			for _, n := range foreign {
				x.Ensure(n)
			}
			return err
		})
	case all(func(n *graph.Node) bool { return n.Kind == graph.Module && n.Name == name }):
		return q.addAmong(matches, func(_ *session.Code, n *graph.Node) bool { return graph.Member(n.ID) == name })
	}
	return nil
}

// addAmong adds the symbols that pass a test, in the files of some nodes.
func (q *Query) addAmong(nodes []graph.NodeID, keep func(*session.Code, *graph.Node) bool) error {
	return q.AddSymbols(func(code *session.Code) (found []*graph.Node) {
		for _, n := range nodes {
			for _, symbol := range code.DeclaredIn(q.Graph.Node(n).File) {
				if keep(code, symbol) {
					found = append(found, symbol)
				}
			}
		}
		return found
	})
}

// FieldFor returns the field for which a tool generates the method n, and says so; of any other node, n.
func (q *Query) FieldFor(n graph.NodeID) (graph.NodeID, error) {
	method := q.Graph.Node(n)
	if !method.Kind.IsCallable() {
		return n, nil
	}
	err := q.extend(func(code *session.Code, x *graph.Extension) error {
		if field := code.FieldOf(method); field != nil {
			code.Add(x, field)
			n, _ = x.Find(field.ID)
			q.Warn("%s is generated for this field; callers_of lists only its calls.", method.ID)
		}
		return nil
	})
	return n, err
}

// areOne reports whether the uses of the first of some nodes account for all of them, as with
// the parts of a class, or the getter and the setter of a property.
func (q *Query) areOne(nodes []graph.NodeID) bool {
	first := q.Graph.Node(nodes[0])
	owner := func(n *graph.Node) string {
		id, _, _ := strings.Cut(graph.Within(n.ID), "(")
		return strings.TrimRight(id, "#0123456789")
	}
	isWhole := func(n graph.NodeID) bool { return q.Graph.Node(n).Kind.IsType() || q.Graph.Node(n).Is(graph.Getter) }
	if !slices.ContainsFunc(nodes, isWhole) || slices.ContainsFunc(nodes, func(n graph.NodeID) bool { return owner(q.Graph.Node(n)) != owner(first) }) {
		return false
	}
	code, err := q.Code()
	if err != nil {
		return false
	}
	found, err := q.Found(first)
	return err == nil && !slices.ContainsFunc(nodes, func(n graph.NodeID) bool {
		return !slices.Contains(found.Declarations, code.Declaration(q.Graph.Node(n)))
	})
}
