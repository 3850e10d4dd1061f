package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// around returns the middleware of an entrypoint, given that of its routers. It sets its Decorators.
func (t *wrapTable) around(f *finding, all []middleware) []middleware {
	book := t.sources[t.sourceAt(t.fileOf(f))].book
	var holders []graph.NodeID
	if f.layer != standIn {
		holders = t.holdersOf(f.Node)
	}
	all = slices.DeleteFunc(slices.Clone(all), func(m middleware) bool {
		if !m.decorates {
			return false
		}
		rules := book.wrapsFor(m.outside)
		if at := slices.IndexFunc(rules, func(r wrapRule) bool { return r.Skips }); at >= 0 {
			f.without = append(slices.Clip(f.without), middleware{outside: rules[at].Group})
		} else if rules != nil {
			return false
		}
		f.Decorators = append(f.Decorators, m.outside)
		return true
	})
	for _, w := range t.everywhere {
		if t.covers(w, f) && (w.Default == "" || t.takesDefault(w, holders)) {
			all = t.apply(w, f, all)
		}
	}
	for _, adviser := range t.advisers {
		for _, w := range t.held[adviser.Node] {
			if t.covers(adviser, f) {
				all = append(all, unlisted(t.middlewareOf(w, f, 0))...)
			}
		}
	}
	for i, holder := range holders {
		for _, r := range book.classWraps {
			if r.Reach == framework.ItsClass && t.isProxy(holder) && t.isBaseAmong(r.Bases, holder) {
				all = append(all, middleware{outside: t.qualifiedName(holder)})
			}
		}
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
	for _, m := range all { // what this adds is not looked at
		for _, class := range m.class {
			for _, a := range t.ancestry(class) {
				for _, w := range t.held[a] {
					if w.Reach == framework.Enclosing {
						all = t.apply(w, f, all)
					}
				}
			}
		}
	}
	slices.Sort(f.Decorators)
	f.Decorators = slices.Compact(f.Decorators)
	return slices.DeleteFunc(all, func(m middleware) bool { return slices.ContainsFunc(f.without, m.is) })
}

// takesDefault reports whether a handler, given by its holders, is of a wrapping's framework and has nothing in the place of that.
func (t *wrapTable) takesDefault(w *wrapping, holders []graph.NodeID) (takes bool) {
	isOf := func(name string) bool {
		_, ok := framework.Within(w.in.Modules, name)
		return ok
	}
	for _, holder := range holders {
		for _, other := range t.held[holder] {
			if framework.LastSegment(other.Name) == w.Default || string(other.Target) == w.Default && find(other.Target, other.Args) != nil {
				return false
			}
		}
		takes = takes || t.isProxy(holder) && isOf(t.qualifiedName(holder)) ||
			slices.ContainsFunc(t.decorators[holder], func(o *observe.Observation) bool { return isOf(o.Name) })
	}
	return takes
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
		strings.HasPrefix(t.fileOf(f), project(t.Nodes[w.Node].File))
}

// apply adds the middleware of a wrapping to that of a route, or takes it away.
func (t *wrapTable) apply(w *wrapping, f *finding, all []middleware) []middleware {
	takes, sure := w.take(t.program, f)
	if !takes && (w.Skips || w.in.Text != framework.MethodName) {
		return all
	}
	own := t.middlewareOf(w, f, 0)
	isOwn := func(m middleware) bool { return slices.ContainsFunc(own, m.is) }
	if w.Skips && w.Group != "" { // wherever that is given
		f.without = append(slices.Clip(f.without), own...)
	}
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
	if w.Condition != "" {
		all = append(all, unlisted(t.conditionsOf(w, f))...)
	}
	return append(all, own...)
}

// conditionsOf returns the code that decides whether a wrapping holds: `before_action :load, if: :wanted?`.
func (t *wrapTable) conditionsOf(w *wrapping, f *finding) []middleware {
	asked := *w
	asked.known, asked.targets = nil, leaves(find(w.Condition, w.Args))
	return t.middlewareOf(&asked, f, 0)
}

func (t *wrapTable) middlewareOf(w *wrapping, f *finding, depth int) []middleware {
	if w.known != nil {
		return w.known
	}
	members := w.members()
	all := t.middlewareAmong(w.targets, members, spotOf(w.Observation))
	for _, target := range w.targets {
		if target.Kind == observe.FunctionThing && t.isCallable(target.Node) && rulebookOf(w.Language).decoratorsWrap {
			all = append(all, t.withClosures(target.Node, spotOf(w.Observation))[1:]...)
		}
		if text := textOf(target); target.Kind == observe.TextThing && text != "" && !strings.Contains(text, hole) && w.in.Text != framework.NoText {
			all = append(all, t.named(w, members, text, f, depth)...)
		}
	}
	if w.Sometimes {
		all = unlisted(all)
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
		all = ours(t.methodNamed(class, text), at)
	case framework.DottedName:
		name := framework.LastSegment(text)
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
		for _, r := range book.classWraps {
			if r.Reach == framework.Decorated && t.isType(thing.Node) && t.descendsFrom(thing.Node, r.Bases) {
				all = append(all, ours(t.membersOf(thing.Node, r.members(), false), spotOf(o))...)
			}
		}
		for _, w := range t.held[thing.Node] {
			if w.Reach == framework.ItsFunction {
				all = t.apply(w, f, all)
			}
		}
	}
	return all
}
