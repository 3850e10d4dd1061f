package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// observer is one call of File.
type observer struct {
	resolve.Resolver
	watcher  Watcher
	file     *index.File
	language string
	found    Found

	// These are of the use at hand.
	cut              value.Bound
	steps, described int

	deep  bool     // its Surroundings are wanted
	opens []string // see Watcher.WantsSurroundings

	traits     map[string]resolve.Traits // by external name
	forwarders map[index.Def]forwarder
	ledgers    map[*index.File]*ledger
	made       map[index.Def]map[value.Identity]bool // see madeBy
	routers    map[value.Identity]bool               // see presumeRouters

	variables      map[uint32]string // by line
	decoratorLines map[uint32]bool

	inRequest bool            // the use at hand is a test's request
	inTests   bool            // only such uses are sought
	senders   map[string]bool // the names of the file's helpers that send one

	wraps      bool                  // requests are traced through wrappers
	inWrappers bool                  // one is being traced
	endsOpen   bool                  // see sent.isOpen
	alone      map[index.Expr][]sent // see requestsAlone
}

// File observes one file. Watched are the rows of its Sites that call something which the
// Watcher has as Watched.
func File(w Watcher, r resolve.Resolver, f *index.File, watched []int32) Found {
	isTest := index.Def{File: f}.IsTest()
	o := &observer{Resolver: r, watcher: w, file: f, language: f.Language.CodeKey(), wraps: w.WrapsClients(f.Language.CodeKey())}
	if !isTest {
		o.presumeRouters()
	}
	for i := range f.Sites {
		isWatched := len(watched) > 0 && int(watched[0]) == i
		if isWatched {
			watched = watched[1:]
		}
		if isWatched || !isTest {
			o.site(&f.Sites[i], isWatched)
		}
	}
	o.injections()
	for id := range f.Decls {
		o.decorators(index.Def{File: f, ID: ir.DeclID(id)})
		o.declaration(index.Def{File: f, ID: ir.DeclID(id)})
	}
	if isTemplate := o.requestsOfEngine(); isTest {
		o.forwardRequests()
	} else if !isTemplate {
		o.exports()
		o.held()
		if o.wraps && f.Generated {
			o.returnedDescriptors()
		}
		o.fields()
		o.marks()
		o.setItems()
	}
	return o.found
}

// site observes a call of a library, once for each row of a table that feeds it, or the calls
// to which a function of the repository forwards it.
func (o *observer) site(s *ir.Site, watched bool) {
	t := term{Expr: index.Expr{File: o.file, ID: s.Expr}}
	if kind := t.expr().Kind; s.Kind != ir.CallSite && s.Kind != ir.ImpliedSite || kind != ir.Call && kind != ir.New {
		return
	}
	at := place{index.Def{File: o.file, ID: o.file.Scopes[s.Scope].Decl}, s.Span}
	if !watched && o.usePresumed(t, at, false) {
		o.admitCut(at)
		return
	}
	if o.wraps && s.Kind == ir.CallSite && !at.in.IsTest() {
		o.traceRequests(t, at, watched)
	}
	if o.chosenByRows(t, at) || !watched && (!o.passesPath(t) || at.in.IsTest()) {
		return
	}
	if watched {
		callees := o.Callees(t.Expr).Items
		o.stubbed(callees, t, at)
		if o.use(callees, t, at, false); slices.ContainsFunc(callees, o.isWatched) {
			for _, assumed := range o.rows(t) {
				o.use(callees, term{t.Expr, assumed}, at, false)
			}
		}
	}
	if !at.in.IsTest() {
		o.forwarded(t, at, 0)
	}
	o.admitCut(at)
}

func (o *observer) traitsOf(name string) resolve.Traits {
	traits, known := o.traits[name]
	if !known {
		if o.traits == nil {
			o.traits = map[string]resolve.Traits{}
		}
		traits = o.watcher.Traits(o.language, name)
		o.traits[name] = traits
	}
	return traits
}

func (o *observer) isWatched(callee resolve.Callee) bool {
	return callee.Library != "" && o.traitsOf(callee.Library)&resolve.Watched != 0
}

// place is where a use is reported.
type place struct {
	in   index.Def
	span ir.Span
}

// admitCut reports the bounds that the use at hand reached.
func (o *observer) admitCut(at place) {
	if o.cut != 0 {
		o.found.Cuts = append(o.found.Cuts, graph.Omission{
			Path: o.file.Path, Line: int(at.span.Line), Reason: resolve.BoundReached,
			Detail: "routes or requests here may be missing: " + o.cut.String(),
		})
	}
	o.cut, o.steps, o.described = 0, 0, 0
}

func (o *observer) newDraft(kind Kind, name string, at place) *draft {
	d := &draft{Observation: Observation{Kind: kind, Language: o.language, Name: name, Span: at.span, InTest: at.in.IsTest()}}
	d.Node, d.Site = d.node(at.in), siteAt(at.in.File, at.span)
	return d
}

// use observes a use of a library, if it is Watched. One that is no call has no term.
func (o *observer) use(callees []resolve.Callee, t term, at place, decorates bool) {
	var d *draft
	var traits resolve.Traits
	for _, callee := range callees {
		if callee.Library == "" || o.inTests && !o.watcher.IsClient(o.language, callee.Library) {
			continue
		}
		if o.wraps && t.File != nil && !at.in.IsTest() && o.watcher.Sends(o.language, callee.Library) && (t.assumed == nil || t.assumed.subject.File.Exprs[t.assumed.subject.ID].Kind != ir.Elem) {
			continue // see traceRequests
		}
		has := o.traitsOf(callee.Library)
		if has&resolve.Inspected != 0 && t.assumed == nil && !o.inTests {
			o.inspect(callee.Library, t, at, decorates)
		}
		// A group that a helper makes is one object, whoever asks for it.
		if has&resolve.Watched == 0 || has&resolve.Tested == 0 && at.in.IsTest() || t.assumed != nil && has&resolve.Fresh != 0 && !o.watcher.TakesHandlers(o.language, callee.Library) {
			continue
		}
		if d == nil {
			d, traits = o.newDraft(Call, callee.Library, at), has
		}
		if callee.Receiver != 0 && !slices.Contains(d.Receivers, callee.Receiver) {
			d.Receivers = append(d.Receivers, callee.Receiver)
		}
	}
	if d == nil || d.InTest && t.File != nil && o.watcher.WantsContext(o.language, d.Name) && o.onlyVerifies(t) {
		return
	}
	defer o.deepen(d)()
	if t.File != nil && d.InTest && o.watcher.IsClient(o.language, d.Name) {
		o.identify(d, t, traits)
		if o.describeRequest(d, t); !o.inTests {
			o.noteSender(d, at.in)
		}
	} else if t.File != nil && o.watcher.Redirects(o.language, d.Name) {
		o.identify(d, t, traits)
		o.describeRequest(d, t)
	} else if t.File != nil {
		o.identify(d, t, traits)
		for _, arg := range t.arguments() {
			d.Args = append(d.Args, o.describeArg(d, t.part(arg), 0))
		}
		if o.watcher.TakesHandlers(o.language, d.Name) {
			o.separateHeirs(d, t, at.in)
			o.enclose(d)
			o.judgeAnswering(d)
		}
	}
	if o.watcher.Injects(o.language, d.Name) {
		if o.isDecoratorLine(at.span.Line) { // it is for the one route that the decorator makes
			return
		}
		d.Context.Variable = o.variableAt(at)
	}
	if decorates {
		d.Decorated = new(declaredThing(d, at.in))
	}
	if o.watcher.WantsContext(o.language, d.Name) {
		o.describeContext(d, t, at.in)
	}
	if !d.InTest && o.watcher.TakesHandlers(o.language, d.Name) {
		o.promote(d, d.Args, handlerLabel(d))
	}
	o.found.drafts = append(o.found.drafts, *d)
}

// identify sets which call d is of, and the objects that it makes and is made on. Under
// assumptions a call makes an object of its own for each, as does a chain of calls:
//
//	for _, r := range table { router.Path(r.path).Methods(r.method).Handler(r.handler) }
func (o *observer) identify(d *draft, t term, traits resolve.Traits) {
	d.use, d.assumed = resolve.IdentityOf(t.Expr), t.assumed != nil
	if traits&resolve.Fresh != 0 {
		d.Result = d.use
	}
	if t.assumed == nil {
		return
	}
	salt := uint64(0)
	for a := t.assumed; a != nil; a = a.is.assumed {
		for b := a; b != nil; b = b.outer {
			salt = index.Mix(salt, uint64(resolve.IdentityOf(b.is.Expr)))
		}
	}
	salted := func(identity value.Identity) value.Identity { return value.Identity(index.Mix(uint64(identity), salt)) }
	if d.Result != 0 {
		d.Result = salted(d.Result)
	}
	takesHandlers := func(c resolve.Callee) bool { return o.watcher.TakesHandlers(o.language, c.Library) }
	for inner := t; inner.expr().Kind == ir.Call && t.File.Exprs[inner.expr().X()].Kind == ir.Member; {
		if inner = o.followed(inner.part(t.File.Exprs[inner.expr().X()].X()), 0); inner.File != t.File {
			break
		}
		if i := slices.Index(d.Receivers, resolve.IdentityOf(inner.Expr)); i >= 0 && slices.ContainsFunc(o.Callees(inner.Expr).Items, takesHandlers) {
			d.Receivers[i] = salted(d.Receivers[i])
		}
	}
}

func (o *observer) decorators(s index.Def) {
	if s.Decl().Decorators == 0 || !s.Decl().IsNode() {
		return
	}
	at, isTest, before := place{s, s.Decl().Span}, s.IsTest(), len(o.found.drafts)
	for _, id := range o.file.List(s.Decl().Decorators) {
		if isTest && !o.watcher.MayDecorateTests(o.language, o.file.LastName(id)) {
			continue
		}
		t := term{Expr: index.Expr{File: o.file, ID: id}}
		if o.usePresumed(t, at, true) {
			continue
		}
		callees := o.Callees(t.Expr).Items
		if len(callees) == 0 {
			callees = []resolve.Callee{{Library: o.file.LastName(id)}}
		}
		if callees[0].Library == "" || !strings.Contains(callees[0].Library, o.file.Rules.Separator) { // it is no library's
			o.composed(t, elementsOf(t), at, 0)
		}
		if kind := t.expr().Kind; kind != ir.Call && kind != ir.New {
			t = term{}
		}
		o.use(callees, t, at, true)
	}
	if !isTest && (len(o.found.drafts) > before || o.watcher.DecoratorsWrap(o.language)) {
		for _, id := range o.file.List(s.Decl().Decorators) {
			o.decorator(s, id, o.Callees(index.Expr{File: o.file, ID: id}).Items)
		}
	}
	o.admitCut(at)
}

// exports observes each value that is exported under a wanted name: `export const GET = list`.
func (o *observer) exports() {
	f := o.file
	if !f.Rules.Reexports || f.Language.IsTemplate() { // a component is no handler
		return
	}
	at := place{index.Def{File: f}, f.Decls[0].Span}
	for _, en := range f.Entries {
		if b := &f.AllBinds[en.Bind]; en.Home == f.Exports && o.watcher.WantsExport(o.language, f.Str(b.Name)) {
			d := o.newDraft(Export, f.Str(b.Name), at)
			d.Args = []Arg{o.describeArg(d, term{Expr: index.Expr{File: f, ID: b.Value}}, 0)}
			o.found.drafts = append(o.found.drafts, *d)
		}
	}
	o.cut = 0 // most that a module exports is no route
}

// handlerLabel names a function literal for the call that takes it, as in `<get /users>`.
func handlerLabel(d *draft) string {
	label := index.LastSegment(d.Name)
	for _, arg := range d.Args {
		if len(arg.Things) > 0 && arg.Things[0].Kind == TextThing {
			label += " " + strings.Join(strings.Fields(strings.Join(arg.Things[0].Parts, "…")), " ")
			break
		}
	}
	return "<" + label + ">"
}

// promote gives a node to each function literal among some arguments, unless a factory returns
// it: the factory's node holds its calls, and has a better name.
func (o *observer) promote(d *draft, args []Arg, label string) {
	f := o.file
	for _, arg := range args {
		for _, t := range arg.Things {
			if t.Kind == ListThing {
				o.promote(d, t.Items, label)
			} else if s := d.defs[t.Node]; t.Kind == FunctionThing && s.File == f && !s.Decl().IsNode() && f.Places[f.Literals[s.ID]].Kind != index.InReturn {
				o.found.handlers = append(o.found.handlers, handler{s, label})
			}
		}
	}
}
