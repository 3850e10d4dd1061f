package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// describeRequest sets the arguments of a test's call of an HTTP client. A payload is not
// described, and more is done than elsewhere to compute a text.
func (o *observer) describeRequest(d *draft, call term) {
	cut := o.cut
	d.IsRequest, o.inRequest = true, true
	for i, id := range call.arguments() {
		var arg Arg
		if x := call.File.Exprs[id]; x.Kind == ir.Pair {
			arg.Name = call.File.KeyText(x.X())
		}
		t := call.part(call.File.Unnamed(id))
		if kind := o.followed(t, 0).expr().Kind; kind != ir.Literal && kind != ir.Declared || i == 0 && arg.Name == "" {
			arg.Things = o.describeOperand(d, t)
		} else if arg.Name == "" && kind == ir.Declared {
			arg.Things = o.describeOptions(d, o.followed(t, 0))
		}
		arg.Varies = len(variables(call.File, nil, t.ID, 0)) > 0
		d.Args = append(d.Args, arg)
	}
	o.cut, o.inRequest = cut, false // a URL that is not known makes an unresolved call
}

// describeOptions describes, of a record, only its method: `fetch(url, {method: "PUT", body})`.
func (o *observer) describeOptions(d *draft, record term) []Thing {
	options := Thing{Kind: ListThing}
	if method := o.fieldOf(record, "method"); method.ID != 0 {
		options.Items = []Arg{{Name: "method", Things: o.describeOperand(d, method)}}
	}
	return []Thing{options}
}

// describeOperand takes a term for a text if it can, though a router may have given it: `app.url_path_for("cart")`.
func (o *observer) describeOperand(d *draft, t term) (things []Thing) {
	texts, cut := o.texts(t, 0)
	if !slices.ContainsFunc(texts, parts.isKnown) {
		return o.describeTerm(d, t, maxDepth-1)
	} else if cut != 0 {
		texts = append(texts, unknownText)
	}
	for _, text := range texts {
		things = append(things, Thing{Kind: TextThing, Parts: text})
	}
	return things
}

// computed returns the texts of a hole in a test's URL that is the result of a call, or a field
// that is set in several places.
//
//	reverse("shop:cart")  // the route of that name
//	self.url_of(3)        // what that returns for 3
func (o *observer) computed(hole term, depth int) (all []parts) {
	if o.steps++; o.steps > maxForwardedCalls {
		return nil
	}
	add := func(t term) {
		texts, _ := o.texts(t, depth+maxSteps/2)
		all = append(all, texts...)
	}
	switch x := hole.expr(); x.Kind {
	case ir.Await:
		add(hole.part(x.X()))
	case ir.Member, ir.Name:
		for _, s := range o.Denotes(hole.Expr).Items {
			if bind, ok := s.Bind(); ok && x.Kind == ir.Member {
				o.eachValue(s.Def.File, bind, add)
			} else if !ok && s.Def.Decl().Kind == ir.Function {
				o.eachResult(resolve.Callee{Type: resolve.Type{Def: s.Def}}, hole, add)
			}
		}
	case ir.Call, ir.New:
		for _, fn := range o.Callees(hole.Expr).Items {
			if _, reverses := o.watcher.RouteNamed(o.language, fn.Library); fn.Library != "" && (reverses || !isAssembly(hole)) {
				return o.reversed(fn.Library, hole, depth)
			} else if fn.Library == "" && fn.Kind == resolve.FunctionType && !fn.Constructs && !hole.isWithin(fn.Def) {
				o.eachResult(fn, hole, add)
			}
		}
		if all == nil && isAssembly(hole) {
			return o.assembled(hole, depth)
		}
	}
	return all
}

func (o *observer) eachValue(f *index.File, bind int32, visit func(term)) {
	entries := f.EntriesAround(bind)
	if len(entries) > maxTexts {
		return
	}
	for _, en := range entries {
		if b := &f.AllBinds[en.Bind]; b.Value != 0 {
			visit(plainTerm(f, b.Value))
		}
	}
}

// eachResult visits what a function returns, given the arguments of a call.
func (o *observer) eachResult(fn resolve.Callee, call term, visit func(term)) {
	f := fn.Def.File
	var assumed *assumption
	for i, p := range f.ParamsOf(fn.Def.ID) {
		given := plainTerm(f, p.Default)
		if at := slices.IndexFunc(fn.Arguments, func(arg resolve.Argument) bool { return arg.Parameter == i }); at >= 0 {
			given = call.part(call.File.Unnamed(fn.Arguments[at].Expr))
		}
		for _, en := range index.InScope(f.Named(p.Name), fn.Def.Decl().Body) {
			if id := f.AllBinds[en.Bind].Value; f.Exprs[id].Kind == ir.Argument && given.ID != 0 && p.Flags&(ir.Receiver|ir.Variadic) == 0 {
				assumed = &assumption{index.Expr{File: f, ID: id}, given, assumed}
			}
		}
	}
	for _, r := range f.ReturnsOf(fn.Def.ID) {
		visit(term{index.Expr{File: f, ID: r.Value}, assumed})
	}
}

// reversed returns the texts of a library's call that gives the URL of a named route.
func (o *observer) reversed(library string, call term, depth int) (all []parts) {
	name, reverses := o.watcher.RouteNamed(o.language, library)
	switch args := call.arguments(); {
	case name != "":
		return []parts{{framework.URLOf(name)}}
	case reverses && len(args) > 0:
		given := call.part(call.File.Unnamed(args[0]))
		if all = o.handlersIn(given); all == nil {
			all, _ = o.texts(given, depth+1)
		}
	}
	for i, p := range all {
		switch {
		case strings.HasPrefix(p[0], "/"):
		case len(p) == 1:
			all[i] = parts{framework.URLOf(p[0])}
		default:
			all[i] = unknownText
		}
	}
	return all
}

// handlersIn returns the names of the routes of a function: `views.home`, `[Rooms::class, "show"]`.
func (o *observer) handlersIn(t term) (names []parts) {
	member := ""
	if kind := t.expr().Kind; (kind == ir.Literal || kind == ir.Tuple) && len(t.arguments()) == 2 {
		member, t = t.File.KeyText(t.arguments()[1]), t.part(t.arguments()[0])
	}
	for _, v := range o.TypeOf(t.Expr).Items {
		if v.Kind == resolve.FunctionType || v.Kind == resolve.ClassType && member != "" {
			names = append(names, parts{framework.NameOfHandler(v.Def.File.Path, cmp.Or(member, v.Def.Name()))})
		}
	}
	return names
}

// urlWords end the names by which tests hold and compute URLs.
var urlWords = []string{"url", "uri", "path", "route", "endpoint", "reverse", "url_for"}

// mayPassURL reports whether a test's call is worth following into a helper. It goes by how the
// call is written, since to resolve every call of a suite again would be slow.
func (o *observer) mayPassURL(call term) bool {
	if len(call.arguments()) == 0 {
		return false
	}
	return o.senders[call.File.LastName(call.expr().X())] ||
		slices.ContainsFunc(call.arguments(), func(arg ir.ExprID) bool { return o.isLikeURL(call.part(call.File.Unnamed(arg)), 0) })
}

func (o *observer) isLikeURL(t term, depth int) bool {
	isLike := func(part ir.ExprID) bool { return depth < maxSteps/2 && o.isLikeURL(t.part(part), depth+1) }
	isNamedSo := func(id ir.ExprID) bool {
		name := t.File.LastName(id)
		return slices.ContainsFunc(urlWords, func(word string) bool { return strings.EqualFold(name[max(0, len(name)-len(word)):], word) })
	}
	t.ID = t.File.Plain(t.ID)
	switch x := t.expr(); x.Kind {
	case ir.String:
		return strings.HasPrefix(t.File.KeyText(t.ID), "/")
	case ir.Name, ir.Member:
		return isNamedSo(t.ID)
	case ir.Binary:
		return isLike(x.X()) || isLike(x.Y())
	case ir.Text:
		return slices.ContainsFunc(t.arguments(), isLike)
	case ir.Call:
		return isNamedSo(x.X()) || t.File.Rules.Formatters[t.File.LastName(x.X())] != 0 &&
			(slices.ContainsFunc(t.arguments(), isLike) || t.File.Exprs[x.X()].Kind == ir.Member && isLike(t.File.Exprs[x.X()].X()))
	}
	return false
}

// forwardRequests observes the requests that a file's tests send through helpers, at the call of each helper.
//
//	def fetch(self, path): return self.client.get(path)
//	self.fetch("/a")  # observed here, as self.client.get("/a")
func (o *observer) forwardRequests() {
	f := o.file
	if !o.watcher.SendsRequests(o.language) {
		return
	}
	o.inTests = true
	for i := range f.Sites {
		s := &f.Sites[i]
		if s.Kind != ir.CallSite || f.Exprs[s.Expr].Kind != ir.Call {
			continue
		}
		at := place{index.Def{File: f, ID: f.Scopes[s.Scope].Decl}, s.Span}
		call := plainTerm(f, s.Expr)
		presumed := o.presumed(call)
		var rows []*assumption
		if presumed != nil || o.mayPassURL(call) {
			rows = o.rows(call)
		}
		if rows == nil {
			rows = []*assumption{nil}
		}
		for _, call.assumed = range rows {
			if o.steps = 0; presumed != nil {
				o.inTests = false // its callers may have a say in it
				o.use(presumed, call, at, false)
				o.inTests = true
			} else {
				o.forwarded(call, at, 0)
			}
		}
		o.cut, o.steps, o.described = 0, 0, 0
	}
	o.inTests = false
}

// presumed returns the callee of a request on a variable whose value is not known, and which is named as a client is.
func (o *observer) presumed(call term) []resolve.Callee {
	f := call.File
	root, steps := chainOf(f, call.expr().X())
	variable := f.LastName(root)
	if x := f.Exprs[root]; x.Kind == ir.Self || x.Kind == ir.Name && isReceiver(f, only(f, x)) {
		variable = framework.Self
	}
	name := o.watcher.Presumed(o.language, variable)
	if name == "" || steps == nil || !slices.ContainsFunc(call.arguments(), func(arg ir.ExprID) bool { return o.isLikeURL(call.part(f.Unnamed(arg)), 0) }) {
		return nil
	}
	isKnown := func(c resolve.Callee) bool { return !strings.HasPrefix(c.Library, variable+"(") }
	if name += "." + strings.Join(steps, "."); !o.watcher.IsClient(o.language, name) || slices.ContainsFunc(o.Callees(call.Expr).Items, isKnown) {
		return nil
	}
	return []resolve.Callee{{Library: name}}
}

func isReceiver(f *index.File, id ir.ExprID) bool {
	x := f.Exprs[id]
	return x.Kind == ir.Self || x.Kind == ir.Argument && f.ParamsOf(ir.DeclID(x.A))[x.B].Flags&ir.Receiver != 0
}

// chainOf returns what a chain of members and calls starts with, and the names of those members.
func chainOf(f *index.File, id ir.ExprID) (root ir.ExprID, members []string) {
	for range maxSteps {
		switch x := f.Exprs[f.Plain(id)]; x.Kind {
		case ir.Member:
			members = slices.Insert(members, 0, f.Str(ir.Str(x.B)))
			fallthrough
		case ir.Call:
			id = x.X()
		}
	}
	return f.Plain(id), members
}

// noteSender records that a function of the file sends a request which its callers have a say in.
func (o *observer) noteSender(d *draft, in index.Def) {
	if slices.ContainsFunc(d.Args, func(a Arg) bool { return a.Varies && a.Name == "" }) && in.Name() != "" {
		if o.senders == nil {
			o.senders = map[string]bool{}
		}
		o.senders[in.Name()] = true
	}
}
