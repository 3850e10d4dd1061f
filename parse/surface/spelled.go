package surface

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// spelled is the router of the routes that a framework's Spell function gives whole.
var spelled = routerID{node: -3}

// arguments implements framework.Arguments.
type arguments []observe.Arg

func (args arguments) Texts(s framework.Slot) []string { return texts(find(s, args)) }

func (args arguments) Strings(s framework.Slot) (found []string) {
	for _, t := range thingsOf(find(s, args)) {
		if t.Kind == observe.TextThing {
			found = append(found, textOf(t))
		}
	}
	return found
}

func (args arguments) Outside(s framework.Slot) string {
	if things := thingsOf(find(s, args)); len(things) == 1 && things[0].Kind == observe.OutsideThing {
		return things[0].Name
	}
	return ""
}

func (args arguments) Outsiders(s framework.Slot) (names []string) {
	for _, t := range thingsOf(find(s, args)) {
		if t.Kind == observe.OutsideThing {
			names = append(names, t.Name)
		}
	}
	return names
}

func (args arguments) FirstNamed() (name, text string) {
	if len(args) == 0 || args[0].Name == "" {
		return "", ""
	}
	return args[0].Name, (&framework.Call{Arguments: args[:1]}).Text("*")
}

// variants returns the arguments once for each text that one of them may be. If several
// vary, it is not known which texts go together, and they are left so.
func (args arguments) variants() []arguments {
	varies := func(a observe.Arg) bool {
		return len(a.Things) > 1 && !slices.ContainsFunc(a.Things, func(t observe.Thing) bool { return t.Kind != observe.TextThing })
	}
	at := slices.IndexFunc(args, varies)
	if at < 0 || slices.ContainsFunc(args[at+1:], varies) {
		return []arguments{args}
	}
	each := make([]arguments, len(args[at].Things))
	for i := range each {
		each[i] = slices.Clone(args)
		each[i][at].Things = args[at].Things[i : i+1]
	}
	return each
}

// written is one call in the source. It has a use for each row of a table that feeds it.
type written struct {
	uses      []use
	enclosing *written
	calls     [][]*framework.Call // by use; made on demand
}

// maxCalls bounds how many Calls one written call is, for those under it. Past that, its argument is unknown.
const maxCalls = 64

// readSpelled makes routes of the uses of the APIs that have a Spell function.
func (d *detector) readSpelled(uses []use) {
	all := d.nested(uses)
	makers := map[value.Identity]*written{}
	for _, w := range all {
		for _, u := range w.uses {
			makers[u.Result] = w
		}
	}
	delete(makers, 0)
	for _, w := range all {
		d.makeCalls(w, makers)
	}
	d.router(spelled).slashless = true
	readers := map[string]*manifestReader{}
	for _, w := range all {
		for i, u := range w.uses {
			if readers[u.Language] == nil {
				readers[u.Language] = &manifestReader{detector: d, languages: framework.Words(u.Language)}
			}
			for _, c := range w.calls[i] {
				for _, listing := range u.Spell(c) {
					readers[u.Language].addSpelled(u, listing)
				}
			}
		}
	}
}

// nested returns the calls as they are written, each with the one around it.
func (d *detector) nested(uses []use) (all []*written) {
	file := func(u use) string { return d.Nodes[u.Node].File }
	order := func(a, b use) int {
		return cmp.Or(strings.Compare(file(a), file(b)), cmp.Compare(a.Span.Line, b.Span.Line), cmp.Compare(a.Span.Col, b.Span.Col))
	}
	slices.SortStableFunc(uses, order)
	var last *written
	for _, u := range uses {
		if last != nil && order(last.uses[0], u) == 0 {
			last.uses = append(last.uses, u)
			continue
		}
		for last != nil && (file(last.uses[0]) != file(u) || last.uses[0].API != u.API || endsBefore(last.uses[0].Span, u.Span)) {
			last = last.enclosing
		}
		last = &written{uses: []use{u}, enclosing: last}
		all = append(all, last)
	}
	return all
}

func endsBefore(a, b ir.Span) bool {
	return a.EndLine < b.Line || a.EndLine == b.Line && a.EndCol <= b.Col
}

func (d *detector) makeCalls(w *written, makers map[value.Identity]*written) {
	if w == nil || w.calls != nil {
		return
	}
	w.calls = make([][]*framework.Call, len(w.uses))
	for i, u := range w.uses {
		var above []*framework.Call
		for _, receiver := range u.Receivers {
			d.makeCalls(makers[receiver], makers)
			above = append(above, makers[receiver].callsFor(w, i)...)
		}
		chained := above != nil
		if !chained {
			d.makeCalls(w.enclosing, makers)
			above = w.enclosing.callsFor(w, i)
		}
		if above == nil {
			above = []*framework.Call{nil}
		}
		for _, args := range arguments(u.Args).variants() {
			for _, under := range above {
				c := &framework.Call{Name: framework.LastSegment(u.Name), File: d.Nodes[u.Node].File, Rule: u.Rule, Arguments: args, Under: under}
				if w.calls[i] = append(w.calls[i], c); chained {
					under.Then = c
				}
			}
		}
	}
}

// callsFor returns what one use of an inner call is under. Where both are fed by as many rows, those go together.
func (w *written) callsFor(inner *written, row int) []*framework.Call {
	if w == nil {
		return nil
	}
	calls := slices.Concat(w.calls...)
	if len(w.uses) == len(inner.uses) {
		calls = w.calls[row]
	}
	if len(calls) > maxCalls {
		vague := *calls[0]
		vague.Arguments, vague.Under = arguments{{}}, nil
		return []*framework.Call{&vague}
	}
	return calls
}

// addSpelled adds a route. What the listing leaves out is as the use's rule has it.
func (r *manifestReader) addSpelled(u use, l framework.Listing) {
	added := route{use: u, routers: []routerID{spelled}, paths: []string{l.Path}, methods: l.Methods, names: l.Names}
	if l.Resource != nil {
		added.Rule = &framework.Rule{Resource: l.Resource}
	}
	if l.Methods == nil {
		added.methods = methodsOfCall(u.Observation, u.Methods, u.Method)
	}
	given := find(u.Target, u.Args)
	if args, ok := l.Handler.Of.(arguments); ok {
		given = find(framework.Slot(l.Handler.Name), args)
	} else if l.Handler.Name != "" {
		given = nil
	}
	added.handlers = slices.DeleteFunc(leaves(given), func(t observe.Thing) bool { return t.Kind == observe.TextThing })
	added.middleware = append(ours(functionsAmong(added.handlers), spotOf(u.Observation)), r.listed(u, l.Around)...)
	added.without = r.listed(u, l.Without)
	var named []graph.NodeID
	if l.Handler.Of == nil {
		if named = r.resolve(l.Handler, r.Nodes[u.Node].File); named == nil && l.Handler.Kind == framework.InClass {
			named = r.belowNamespace(l.Handler)
		}
	} else if l.Handler.Member != "" {
		for _, class := range added.handlers {
			if class.Kind == observe.ClassThing {
				named = append(named, r.methodNamed(class.Node, l.Handler.Member)...)
			}
		}
		added.handlers = nil
	}
	for _, n := range r.nearest(named, r.Nodes[u.Node].File) {
		t := observe.Thing{Kind: observe.ClassThing, Node: n}
		if r.isCallable(n) {
			t.Kind = observe.FunctionThing
		}
		if l.Handler.Kind != framework.InWords {
			r.mention(u, n)
		}
		added.handlers = append(added.handlers, t)
	}
	r.routes = append(r.routes, added)
}

// belowNamespace returns what a handler names if just one class of its name lies deeper than its namespace,
// which the code that loads a file of routes may have lengthened.
//
//	App\Http\Controllers\Events  // app/Http/Controllers/Api/Events.php
func (r *manifestReader) belowNamespace(h framework.Handler) []graph.NodeID {
	segments := strings.FieldsFunc(h.Name, framework.IsSeparator)
	if len(segments) < 3 {
		return nil
	}
	folders := "/" + strings.Join(segments[1:len(segments)-1], "/") + "/"
	classes := slices.DeleteFunc(slices.Clone(r.classesNamed(segments[len(segments)-1])), func(c graph.NodeID) bool { return !strings.Contains(r.Nodes[c].File, folders) })
	switch {
	case len(classes) != 1:
		return nil
	case h.Member == "":
		return classes
	}
	return r.methodNamed(classes[0], h.Member)
}

// listed returns the middleware that a listing names.
func (d *detector) listed(u use, handlers []framework.Handler) (all []middleware) {
	route := &finding{Entrypoint: graph.Entrypoint{File: d.Nodes[u.Node].File}}
	for _, h := range handlers {
		things := []observe.Thing{{Kind: observe.TextThing, Parts: []string{h.Name}}}
		if args, ok := h.Of.(arguments); ok {
			things = leaves(find(framework.Slot(h.Name), args))
		}
		all = append(all, d.middlewareAmong(things, framework.Words(h.Member), spotOf(u.Observation))...)
		for _, t := range things {
			if t.Kind == observe.TextThing && len(t.Parts) > 0 && t.Parts[0] != "" {
				all = append(all, d.wraps.aliased(t.Parts[0], route, 0)...)
			}
		}
	}
	return all
}

// mention adds the edges for code that a use names in text, which the linker took for no name.
func (d *detector) mention(u use, n graph.NodeID) {
	if d.isCallable(n) {
		d.references[reference{u.Node, n, graph.References, graph.Span(u.Span)}] = true
	}
	if from, to := d.sourceOf(u.Node).module, d.sourceOf(n).module; from != to && !slices.Contains(d.imports.of(from), to) {
		d.imports.known[from] = append(d.imports.of(from), to)
		d.references[reference{from, to, graph.Imports, graph.Span(u.Span)}] = true
	}
}

// nearest keeps the nodes that share the most folders with a file, since one repository may hold several applications.
func (p *program) nearest(nodes []graph.NodeID, file string) []graph.NodeID {
	shared := func(n graph.NodeID) (count int) {
		other := p.Nodes[n].File
		for i := 0; i < min(len(file), len(other)) && file[i] == other[i]; i++ {
			if file[i] == '/' {
				count++
			}
		}
		return count
	}
	most := 0
	for _, n := range nodes {
		most = max(most, shared(n))
	}
	return slices.DeleteFunc(nodes, func(n graph.NodeID) bool { return shared(n) < most })
}
