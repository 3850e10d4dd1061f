package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// wrapRule is a framework's Wrap, with what it lies in.
type wrapRule struct {
	framework string
	in        *framework.Middlewares
	*framework.Wrap
}

func (b *rulebook) addWraps(f *framework.Framework) {
	b.decoratorsWrap = b.decoratorsWrap || f.DecoratorsWrap
	for i := range f.Middlewares {
		file(b.tracked, f.Middlewares[i].Types, f.Middlewares[i].Modules)
		for j, w := range f.Middlewares[i].Wraps {
			r := wrapRule{shownName(f), &f.Middlewares[i], &f.Middlewares[i].Wraps[j]}
			file(b.wraps, w.Names, r)
			file(b.heldWraps, w.Variables, r)
			if b.held = append(b.held, w.Variables.List()...); w.Names+w.Variables == "" {
				b.takenWraps = append(b.takenWraps, r)
			}
		}
	}
	slices.Sort(b.held)
	b.held = slices.Compact(b.held)
}

// wrapsFor returns the Wraps that an external name has.
func (b *rulebook) wrapsFor(name string) (found []wrapRule) {
	for _, r := range b.wraps[lastSegment(name)] {
		if rest, ok := within(r.in.Modules, name); ok && comesVia(r.Via, b.qualifiers(rest)) {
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
	held       map[graph.NodeID][]*wrapping // by class or function
	taken      map[graph.NodeID][]*wrapping // by the class that a handler takes
	aliases    map[string][]*wrapping
	decorators map[graph.NodeID][]*observe.Observation // by what they decorate
	methods    map[methodOf][]graph.NodeID
}

type methodOf struct {
	class graph.NodeID
	name  string
}

func (p *program) readWraps(observations []observe.Observation) *wrapTable {
	t := &wrapTable{
		program: p, held: map[graph.NodeID][]*wrapping{}, taken: map[graph.NodeID][]*wrapping{}, aliases: map[string][]*wrapping{},
		decorators: map[graph.NodeID][]*observe.Observation{}, methods: map[methodOf][]graph.NodeID{},
	}
	heads := map[value.Identity][]*wrapping{}
	var later []*wrapping
	for i := range observations {
		o := &observations[i]
		var rules []wrapRule
		switch o.Kind {
		case observe.Decorator:
			t.decorators[o.Node] = append(t.decorators[o.Node], o)
		case observe.Held:
			rules = rulebookOf(o.Language).heldWraps[o.Name]
		case observe.Call:
			rules = rulebookOf(o.Language).wrapsFor(o.Name)
		}
		for _, r := range rules {
			if o.InTest || !fits(r.On, o) {
				continue
			}
			w := &wrapping{Observation: o, wrapRule: r}
			if w.limits.add(r.Wrap, o.Args); r.Reach == framework.Earlier {
				later = append(later, w)
			} else if t.place(w); r.Chains && o.Result != 0 {
				heads[o.Result] = append(heads[o.Result], w)
			}
		}
	}
	for _, w := range later {
		for _, receiver := range w.Receivers {
			for _, head := range heads[receiver] {
				head.limits.add(w.Wrap, w.Args)
				head.targets = append(head.targets, leaves(find(w.Target, w.Args))...)
			}
		}
	}
	return t
}

// place files a wrapping under what it reaches.
func (t *wrapTable) place(w *wrapping) {
	class, inClass := w.Node, t.isType(w.Node)
	if !inClass {
		class, inClass = t.owner(w.Node)
	}
	if w.Bases != "" && (!inClass || !t.descendsFrom(class, w.Bases)) {
		return
	}
	given := find(w.Target, placesOf(w.Observation))
	switch w.targets = leaves(given); {
	case w.Provides != "":
		w.targets = provided(given, w.Provides)
	case w.Target == "" && !w.Chains:
		w.known = []middleware{{outside: w.Name}}
	}
	switch {
	case w.Reach == framework.Everywhere && (w.Chains || w.targets != nil):
		t.everywhere = append(t.everywhere, w)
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
		for _, name := range texts(find(w.Alias, w.Args)) {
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
			isKey := func(t observe.Thing) bool { return t.Kind == observe.OutsideThing && keys.Has(lastSegment(t.Name)) }
			if at := slices.IndexFunc(record.Items, func(a observe.Arg) bool { return slices.ContainsFunc(a.Things, isKey) }); at >= 0 {
				things = append(things, leaves(slices.Delete(slices.Clone(record.Items), at, at+1))...)
			}
		}
	}
	return things
}

// around returns the middleware of an entrypoint, given that of its routers. It sets its Decorators.
func (t *wrapTable) around(f *finding, all []middleware) []middleware {
	all = slices.Clone(all)
	for _, w := range t.everywhere {
		if t.covers(w, f) {
			all = t.apply(w, f, all)
		}
	}
	if f.layer == standIn {
		return all
	}
	holders := t.holdersOf(f.Node)
	for i, holder := range holders {
		for _, w := range t.held[holder] {
			// A variable takes the place of its namesakes in the classes above.
			if w.Variables == "" || !t.holdsVariable(holders[i+1:], w.Name) {
				all = t.apply(w, f, all)
			}
		}
		for _, o := range t.decorators[holder] {
			all = t.decorate(o, f, all)
		}
	}
	for _, class := range t.signatures.of(f.Node) {
		all = append(all, t.validators(class, f)...)
	}
	slices.Sort(f.Decorators)
	f.Decorators = slices.Compact(f.Decorators)
	return slices.DeleteFunc(all, func(m middleware) bool { return slices.ContainsFunc(f.without, m.is) })
}

func (t *wrapTable) holdsVariable(classes []graph.NodeID, name string) bool {
	return slices.ContainsFunc(classes, func(class graph.NodeID) bool {
		return slices.ContainsFunc(t.held[class], func(w *wrapping) bool { return w.Name == name })
	})
}

// covers reports whether a route is of the application that a wrapping is for.
func (t *wrapTable) covers(w *wrapping, f *finding) bool {
	project := projectOf
	if w.in.Project != nil {
		project = w.in.Project
	}
	return f.Method != "" && (f.Framework == w.framework || w.in.For.Has(strings.ReplaceAll(f.Framework, " ", "-"))) &&
		strings.HasPrefix(t.Nodes[f.Node].File, project(t.Nodes[w.Node].File))
}

// apply adds the middleware of a wrapping to that of a route, or takes it away.
func (t *wrapTable) apply(w *wrapping, f *finding, all []middleware) []middleware {
	takes, sure := w.limits.take(t.program, f)
	if !takes && (w.Skips || w.in.Text != framework.MethodName) {
		return all
	}
	own := t.middlewareOf(w, f, 0)
	isOwn := func(m middleware) bool { return slices.ContainsFunc(own, m.is) }
	if w.Skips && (!sure || find(w.Condition, w.Args) != nil) {
		for i, m := range all {
			all[i].unlisted = m.unlisted || isOwn(m)
		}
		return all
	}
	if w.Skips || w.in.Text == framework.MethodName { // to name a method again replaces its earlier limits
		all = slices.DeleteFunc(all, isOwn)
	}
	switch {
	case w.Skips || !takes:
		return all
	case !sure:
		own = unlisted(own)
	}
	return append(all, own...)
}

func (t *wrapTable) middlewareOf(w *wrapping, f *finding, depth int) []middleware {
	if w.known != nil {
		return w.known
	}
	members := w.Wrap.Members
	if members == "" {
		members = w.in.Members
	}
	all := t.middlewareAmong(w.targets, members, spotOf(w.Observation))
	for _, target := range w.targets {
		if text := textOf(target); target.Kind == observe.TextThing && text != "" && !strings.Contains(text, hole) && w.in.Text != framework.NoText {
			all = append(all, t.named(w, members, text, f, depth)...)
		}
	}
	if w.in.Text != framework.MethodName && depth == 0 {
		w.known = all
	}
	return all
}

// named returns the middleware that a text of a wrapping names.
func (t *wrapTable) named(w *wrapping, members framework.Words, text string, f *finding, depth int) (all []middleware) {
	at := spotOf(w.Observation)
	switch w.in.Text {
	case framework.AliasName:
		return t.aliased(text, f, depth)
	case framework.MethodName:
		class, _ := t.owner(f.Node)
		if _, known := t.methods[methodOf{class, text}]; !known {
			t.methods[methodOf{class, text}] = t.methodNamed(class, text)
		}
		all = ours(t.methods[methodOf{class, text}], at)
	case framework.DottedName:
		name := lastSegment(text)
		if module, ok := t.moduleNamed(strings.TrimSuffix(text, "."+name), t.Nodes[w.Node].File); ok {
			for _, n := range t.Graph.WithID(t.Nodes[module].ID + ":" + name) {
				if t.isCallable(n) {
					all = append(all, t.withClosures(n, at)...)
				} else {
					all = append(all, t.middlewareAmong([]observe.Thing{{Kind: observe.ClassThing, Node: n}}, members, at)...)
				}
			}
		}
	}
	if len(all) == 0 {
		return []middleware{{outside: text}}
	}
	return all
}

// maxAliasDepth bounds the groups of middleware within groups, which may hold each other.
const maxAliasDepth = 3

// aliased returns an alias, and the middleware that it stands for.
func (t *wrapTable) aliased(text string, f *finding, depth int) []middleware {
	name, _, _ := strings.Cut(text, ":")
	all := []middleware{{outside: name}}
	for _, w := range t.aliases[name] {
		if depth == maxAliasDepth || w.in.Project != nil && !strings.HasPrefix(f.File, w.in.Project(t.Nodes[w.Node].File)) && f.File != "" {
			continue
		}
		for _, m := range t.middlewareOf(w, f, depth+1) {
			if !slices.ContainsFunc(all, m.is) {
				all = append(all, m)
			}
		}
	}
	return all
}

// withClosures returns a function, and those declared in it, one of which it may give to run in its place.
func (p *program) withClosures(fn graph.NodeID, at spot) []middleware {
	all := []middleware{{node: fn, at: at}}
	for _, inner := range closure(p.closures, fn, maxAncestors)[1:] {
		all = append(all, middleware{node: inner, at: at, unlisted: true})
	}
	return all
}

// decorate notes a decorator of a handler or its class, and adds the middleware that it is or holds.
func (t *wrapTable) decorate(o *observe.Observation, f *finding, all []middleware) []middleware {
	book := rulebookOf(o.Language)
	if o.Name != "" && book.rulesFor(o.Name) == nil && book.wrapsFor(o.Name) == nil {
		f.Decorators = append(f.Decorators, o.Name)
	}
	for _, thing := range thingsOf(o.Args) {
		switch wraps := book.decoratorsWrap && t.isCallable(o.Node); {
		case wraps && thing.Kind == observe.FunctionThing:
			all = append(all, t.withClosures(thing.Node, spotOf(o))...)
		default:
			f.Decorators = append(f.Decorators, t.Nodes[thing.Node].ID)
		}
		for _, w := range t.held[thing.Node] {
			if w.Reach == framework.ItsFunction {
				all = t.apply(w, f, all)
			}
		}
	}
	return all
}

// validators returns what checks a value of a class that a handler takes.
func (t *wrapTable) validators(class graph.NodeID, f *finding) (all []middleware) {
	if t.isProxy(class) {
		return nil
	}
	for _, r := range t.sourceOf(class).book.takenWraps {
		if t.descendsFrom(class, r.Bases) {
			for _, member := range r.Members.List() {
				all = append(all, ours(t.methodNamed(class, member), spot{})...)
			}
		}
	}
	if len(t.taken) > 0 {
		for _, a := range t.ancestry(class) {
			for _, w := range t.taken[a] {
				all = append(all, t.middlewareOf(w, f, 0)...)
			}
		}
	}
	return all
}
