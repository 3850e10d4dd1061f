package surface

import (
	"cmp"
	"slices"
	"sort"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// wrapRule is a framework's Wrap, with what it lies in.
type wrapRule struct {
	framework string
	in        *framework.Middlewares
	*framework.Wrap
}

func (r wrapRule) members() framework.Words { return cmp.Or(r.Members, r.in.Members) }

func (b *rulebook) addWraps(f *framework.Framework) {
	b.decoratorsWrap = b.decoratorsWrap || f.DecoratorsWrap
	for i := range f.Middlewares {
		file(b.tracked, f.Middlewares[i].Types, f.Middlewares[i].Modules)
		for j, w := range f.Middlewares[i].Wraps {
			r := wrapRule{shownName(f), &f.Middlewares[i], &f.Middlewares[i].Wraps[j]}
			file(b.wraps, w.Names, r)
			file(b.heldWraps, w.Variables, r)
			if b.held = append(b.held, w.Variables.List()...); w.Names+w.Variables == "" {
				b.classWraps = append(b.classWraps, r)
			}
		}
	}
	for _, api := range f.APIs {
		for _, rule := range api.Rules {
			if rule.Resource != nil && rule.Resource.NamedBy != "" {
				b.held = append(b.held, rule.Resource.NamedBy)
			}
		}
	}
	slices.Sort(b.held)
	b.held = slices.Compact(b.held)
}

// wrapsFor returns the Wraps that an external name has.
func (b *rulebook) wrapsFor(name string) (found []wrapRule) {
	for _, r := range b.wraps[framework.LastSegment(name)] {
		if rest, ok := framework.Within(r.in.Modules, name); ok && framework.ComesVia(r.Via, b.qualifiers(rest)) {
			found = append(found, r)
		}
	}
	return found
}

// wrapping is an observation, with a Wrap that it fits.
type wrapping struct {
	*observe.Observation
	wrapRule
	limits
	targets []observe.Thing
	known   []middleware // what the targets are, unless that depends on the route
}

// wrapTable holds the wrappings of a program by what they reach.
type wrapTable struct {
	*program
	everywhere []*wrapping
	values     map[methodOf]*observe.Observation // of the variables of classes
	advisers   []*wrapping
	fields     map[graph.NodeID][]observe.Arg // by class
	nestings   map[graph.NodeID]nesting       // by module
	held       map[graph.NodeID][]*wrapping   // by class or function
	taken      map[graph.NodeID][]*wrapping   // by the class that a handler takes
	aliases    map[string][]*wrapping
	decorators map[graph.NodeID][]*observe.Observation // by what they decorate
}

type methodOf struct {
	class graph.NodeID
	name  string
}

func (p *program) readWraps(observations []observe.Observation) *wrapTable {
	t := &wrapTable{
		program: p, held: map[graph.NodeID][]*wrapping{}, taken: map[graph.NodeID][]*wrapping{}, aliases: map[string][]*wrapping{},
		decorators: map[graph.NodeID][]*observe.Observation{},
		values:     map[methodOf]*observe.Observation{}, fields: map[graph.NodeID][]observe.Arg{}, nestings: map[graph.NodeID]nesting{},
	}
	heads := map[value.Identity][]*wrapping{}
	var later []*wrapping
	for i := range observations {
		o := &observations[i]
		var rules []wrapRule
		switch o.Kind {
		case observe.Decorator:
			t.decorators[o.Node] = append(t.decorators[o.Node], o)
		case observe.Fields:
			t.fields[o.Node] = o.Args
		case observe.Held:
			rules = rulebookOf(o.Language).heldWraps[o.Name]
			t.values[methodOf{o.Node, o.Name}] = o
		case observe.Call:
			rules = rulebookOf(o.Language).wrapsFor(o.Name)
		}
		for _, r := range rules {
			if o.InTest || !fits(r.On, o) {
				continue
			}
			w := &wrapping{Observation: o, wrapRule: r}
			if w.add(r.Wrap, o.Args); r.Reach == framework.Earlier {
				later = append(later, w)
			} else if t.place(w); r.Chains && o.Result != 0 {
				heads[o.Result] = append(heads[o.Result], w)
			}
		}
	}
	for _, w := range later {
		for _, receiver := range w.Receivers {
			for _, head := range heads[receiver] {
				head.add(w.Wrap, w.Args)
				head.targets = append(head.targets, leaves(find(w.Target, w.Args))...)
			}
		}
	}
	return t
}

// nesting is the nodes of a file in the order of their starts, each with the position of the one around it, or -1.
type nesting struct {
	nodes   []graph.NodeID
	parents []int
}

func compareStarts(a, b graph.Span) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
}

func (t *wrapTable) nestingOf(file *source) nesting {
	all, known := t.nestings[file.module]
	if known {
		return all
	}
	all.nodes = slices.DeleteFunc(slices.Clone(file.nodes), func(n graph.NodeID) bool { return n == file.module })
	slices.SortStableFunc(all.nodes, func(a, b graph.NodeID) int { return compareStarts(t.Nodes[a].Span, t.Nodes[b].Span) })
	for i, n := range all.nodes {
		all.parents = append(all.parents, t.outward(all, i-1, t.Nodes[n].Span))
	}
	t.nestings[file.module] = all
	return all
}

// outward returns the position of the first node, from one outwards, that does not end before a span.
func (t *wrapTable) outward(all nesting, at int, span graph.Span) int {
	for at >= 0 && endsBefore(ir.Span(t.Nodes[all.nodes[at]].Span), ir.Span(span)) {
		at = all.parents[at]
	}
	return at
}

// enclosing returns the innermost function or class whose declaration holds an observation.
func (t *wrapTable) enclosing(o *observe.Observation) (graph.NodeID, bool) {
	all, span := t.nestingOf(t.sourceOf(o.Node)), graph.Span(o.Span)
	after := sort.Search(len(all.nodes), func(i int) bool { return compareStarts(t.Nodes[all.nodes[i]].Span, span) > 0 })
	if at := t.outward(all, after-1, span); at >= 0 {
		return all.nodes[at], true
	}
	return 0, false
}

// returnedBy returns the classes that a function is declared to return.
func (p *program) returnedBy(fn graph.NodeID) (things []observe.Thing) {
	result := p.Nodes[fn].Detail().ReturnType
	for _, class := range p.signatures.of(fn) {
		if result != nil && p.isType(class) && p.Nodes[class].Name == result.Name {
			things = append(things, observe.Thing{Kind: observe.InstanceThing, Node: class})
		}
	}
	return things
}

// place files a wrapping under what it reaches.
func (t *wrapTable) place(w *wrapping) {
	class, inClass := w.Node, t.isType(w.Node)
	if !inClass {
		class, inClass = t.owner(w.Node)
	}
	given := find(w.Target, t.placesOf(w.Observation))
	holder, enclosed := w.Node, false
	if w.Reach == framework.Enclosing || w.Target == framework.Holder {
		holder, enclosed = t.enclosing(w.Observation)
	}
	switch {
	case w.Target == framework.Holder && enclosed && t.isType(holder):
		given = []observe.Arg{{Things: []observe.Thing{{Kind: observe.InstanceThing, Node: holder}}}}
	case w.Target == framework.Returned:
		given = []observe.Arg{{Things: t.returnedBy(w.Node)}}
		if inClass = given[0].Things != nil; inClass {
			class = given[0].Things[0].Node
		}
	}
	if w.Bases != "" && (!inClass || !t.descendsFrom(class, w.Bases)) {
		return
	}
	if slices.ContainsFunc(w.only, w.in.Entries.Has) {
		w.only = nil
	}
	switch w.targets = leaves(given); {
	case w.Provides != "":
		w.targets = provided(given, w.Provides)
	case w.Target == "" && !w.Chains:
		w.known = []middleware{{outside: cmp.Or(w.Group, w.Name)}}
	}
	switch {
	case w.Reach == framework.Everywhere && (w.Chains || w.targets != nil):
		t.everywhere = append(t.everywhere, w)
	case w.Reach == framework.Advised:
		t.advisers = append(t.advisers, w)
	case w.Reach == framework.Enclosing && enclosed:
		t.held[holder] = append(t.held[holder], w)
	case w.Reach == framework.Decorated && w.Decorated != nil && inClass && w.in.Entries.Has(t.Nodes[w.Node].Name):
		t.held[class] = append(t.held[class], w)
	case w.Reach == framework.Decorated && w.Decorated != nil, w.Reach == framework.ItsFunction && t.isCallable(w.Node):
		t.held[w.Node] = append(t.held[w.Node], w)
	case w.Reach == framework.ItsClass && (inClass || t.Nodes[w.Node].Kind == graph.Namespace):
		if !inClass {
			class = w.Node
		}
		t.held[class] = append(t.held[class], w)
	case w.Reach == framework.Takers && inClass:
		t.taken[class] = append(t.taken[class], w)
	case w.Reach == framework.Defines && w.Group != "":
		t.aliases[w.Group] = append(t.aliases[w.Group], w)
	case w.Reach == framework.Defines && w.Alias != "":
		names := texts(find(w.Alias, w.Args))
		for _, thing := range leaves(find(w.Alias, w.Args)) {
			if thing.Kind == observe.OutsideThing && w.AliasOf != nil {
				names = []string{w.AliasOf(thing.Name)}
			}
		}
		for _, name := range names {
			t.aliases[name] = append(t.aliases[name], w)
		}
	case w.Reach == framework.Defines:
		for _, record := range thingsOf(given) {
			for i, item := range record.Items {
				each := *w
				each.targets = leaves(record.Items[i : i+1])
				t.aliases[item.Name] = append(t.aliases[item.Name], &each)
			}
		}
	}
}

func (p *program) descendsFrom(class graph.NodeID, bases framework.Words) bool {
	return slices.ContainsFunc(p.ancestry(class)[1:], func(a graph.NodeID) bool { return p.isBaseAmong(bases, a) })
}

// provided returns the values of the records in some lists whose keys have one of some names.
func provided(lists []observe.Arg, keys framework.Words) (things []observe.Thing) {
	for _, list := range thingsOf(lists) {
		for _, record := range thingsOf(list.Items) {
			isKey := func(t observe.Thing) bool {
				return t.Kind == observe.OutsideThing && keys.Has(framework.LastSegment(t.Name))
			}
			if at := slices.IndexFunc(record.Items, func(a observe.Arg) bool { return slices.ContainsFunc(a.Things, isKey) }); at >= 0 {
				things = append(things, leaves(slices.Delete(slices.Clone(record.Items), at, at+1))...)
			}
		}
	}
	return things
}
