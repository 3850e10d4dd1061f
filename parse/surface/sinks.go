package surface

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// sinkClass returns the class of sink that an external name is, if any, whatever it is passed.
func (b *rulebook) sinkClass(name string) framework.SinkClass {
	if s := b.sinks.First(name, func(s *framework.Sink) bool { return !s.IsConditional() }); s != nil {
		return s.Class
	}
	return ""
}

// sinkGiven returns the conditional rule that a call may meet by its arguments, or nil.
func (b *rulebook) sinkGiven(name string, args []observe.Arg) *framework.Sink {
	return b.sinks.First(name, func(s *framework.Sink) bool { return s.Listed || s.If != nil && s.If(arguments(args), s.Text) })
}

func (b *rulebook) repositoryMarkedBy(name string) *framework.Repository {
	for _, r := range b.repositoryMarks[framework.LastSegment(name)] {
		if _, ok := framework.Within(r.Modules, name); ok {
			return r
		}
	}
	return nil
}

// inspects reports whether the uses of an external name must be read to find all sinks.
func (b *rulebook) inspects(name string) bool {
	return b.sinks.First(name, (*framework.Sink).IsConditional) != nil || b.repositoryMarkedBy(name) != nil
}

// queries is the sinks that the names of calls do not tell.
type queries struct {
	*detector
	at     map[sinkPlace]graph.Sink
	listed map[string]framework.SinkClass // the statements of manifests, by qualified name
}

type sinkPlace struct {
	node graph.NodeID
	site graph.Span
}

// note records a sink. Of several at one place, the first stays unless it is only a query.
func (q *queries) note(n graph.NodeID, site graph.Span, class framework.SinkClass, callee string, spliced ...string) {
	if known, ok := q.at[sinkPlace{n, site}]; !ok || known.Class == graph.DataSink && class != framework.Queries {
		q.at[sinkPlace{n, site}] = graph.Sink{Node: n, Class: string(class), Callee: callee, Spliced: strings.Join(spliced, " "), Site: site}
	}
}

// declare makes a sink of a method that nothing implements, or of each such method of a type.
func (q *queries) declare(n graph.NodeID, class framework.SinkClass, callee string, spliced ...string) {
	if q.isType(n) {
		for _, m := range q.members.of(n) {
			q.declare(m, class, callee, spliced...)
		}
	} else if q.Nodes[n].Is(graph.Abstract) && q.implementations(n)[0] == n {
		q.note(n, q.Nodes[n].Span, class, callee, spliced...)
	}
}

// sinks returns all sinks, in the graph's order.
func (d *detector) sinks(c *census, observations []observe.Observation, l *listed) []graph.Sink {
	q := &queries{d, map[sinkPlace]graph.Sink{}, map[string]framework.SinkClass{}}
	q.readStatements(l.statements)
	for i := range observations {
		if observations[i].Kind == observe.Inspected {
			q.readInspected(&observations[i])
		}
	}
	for _, book := range c.books {
		for _, r := range book.repositories {
			q.readRepositories(r)
		}
	}
	return q.joinedWith(c.sinks())
}

// readStatements gives each statement of a manifest to the method that it is named for.
func (q *queries) readStatements(statements []manifestListing) {
	readers := map[*framework.Framework]*manifestReader{}
	var methods map[string][]graph.NodeID
	for i, s := range statements {
		if readers[s.framework] == nil {
			readers[s.framework] = &manifestReader{detector: q.detector, languages: s.framework.Languages}
		}
		if i == 0 || s.manifest != statements[i-1].manifest || s.Handler.Name != statements[i-1].Handler.Name {
			methods = map[string][]graph.NodeID{}
			for _, class := range readers[s.framework].inClass(s.Handler.Name, "", s.manifest) {
				for _, m := range q.methodsOf(class) {
					methods[q.Nodes[m].Name] = append(methods[q.Nodes[m].Name], m)
				}
			}
		}
		name := s.Handler.Name + "." + s.Handler.Member
		if q.listed[name] != framework.RunsSQL {
			q.listed[name] = s.Statement
		}
		for _, m := range methods[s.Handler.Member] {
			q.declare(m, s.Statement, s.manifest[strings.LastIndexByte(s.manifest, '/')+1:]+"#"+s.Handler.Member, s.Spliced...)
		}
	}
}

func (q *queries) readInspected(o *observe.Observation) {
	book := rulebookOf(o.Language)
	if o.Decorated != nil {
		if r := book.repositoryMarkedBy(o.Name); r != nil && r.Raw != nil && r.Raw(arguments(o.Args)) {
			var spliced []string
			if r.Spliced != nil {
				spliced = r.Spliced(arguments(o.Args))
			}
			q.declare(o.Decorated.Node, framework.RunsSQL, o.Name, spliced...)
		} else if r != nil {
			q.declare(o.Decorated.Node, framework.Queries, o.Name)
		}
	} else if s := book.sinkGiven(o.Name, o.Args); s != nil &&
		(!s.Listed || slices.ContainsFunc(arguments(o.Args).Texts(s.Text), func(name string) bool { return q.listed[name] == s.Class })) {
		q.note(o.Node, graph.Span(o.Span), s.Class, o.Name)
	}
}

func (q *queries) readRepositories(r *framework.Repository) {
	for _, module := range r.Modules.List() {
		for _, base := range q.proxiesFrom(module) {
			if name := q.qualifiedName(base); r.Bases.Matches(framework.LastSegment(name)) {
				for _, heir := range q.descendants([]graph.NodeID{base}) {
					q.declare(heir, framework.Queries, name)
				}
			}
		}
	}
}

// joinedWith returns the sinks that were noted among those that names tell, whose place they take.
func (q *queries) joinedWith(named []graph.Sink) []graph.Sink {
	if len(q.at) == 0 {
		return named
	}
	order := func(a, b graph.Sink) int {
		return cmp.Or(q.Graph.Order(a.Node, b.Node), cmp.Compare(a.Site.Line, b.Site.Line), cmp.Compare(a.Site.Col, b.Site.Col))
	}
	noted := slices.SortedFunc(maps.Values(q.at), func(a, b graph.Sink) int { return cmp.Or(order(a, b), strings.Compare(a.Callee, b.Callee)) })
	all := make([]graph.Sink, 0, len(named)+len(noted))
	for _, s := range named {
		for ; len(noted) > 0 && order(noted[0], s) <= 0; noted = noted[1:] {
			all = append(all, noted[0])
		}
		if _, replaced := q.at[sinkPlace{s.Node, s.Site}]; !replaced || s.Class != graph.DataSink {
			all = append(all, s)
		}
	}
	return append(all, noted...)
}
