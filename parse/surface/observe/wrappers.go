package observe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A front end sends its requests through wrappers of its own. Each request is observed at the
// call that completes its URL, whether by an argument or by the receiver:
//
//	function post(path) { return fetch("/api/" + path, { method: "POST" }) }
//	post("tags")        // observed here, as a POST to /api/tags
//	api.tags.create(t)  // and here, if create sends to this.base

// sent is a call of a client, under the assumptions of the way to it.
type sent struct {
	library   string
	receivers []value.Identity
	args      []Arg
	isOpen    bool             // its URL ends in a variable that is named for one
	completes []value.Identity // the calls on that way which by themselves know only a base
}

// traceRequests observes the requests that a call of the file sends.
func (o *observer) traceRequests(t term, at place, watched bool) {
	if !watched && !o.mayWrapRequest(t) {
		return
	}
	o.inWrappers = true
	all := o.requestsOf(t, 0)
	if !watched && !slices.ContainsFunc(all, func(s sent) bool { return !s.isBare() }) {
		if s, ok := o.describedAt(t); ok {
			all = []sent{s}
		}
	}
	for _, s := range all {
		if !watched || !o.traceDescriber(t, s) {
			o.addRequest(s, t, at)
		}
	}
	o.inWrappers = false
	o.admitCut(at)
}

// apiWords are in the names of objects whose methods may send requests.
var apiWords = []string{"api", "client", "service", "resource", "repository", "http", "request", "backend", "endpoint"}

// mayWrapRequest reports whether a call is worth following. It goes by how the call is written,
// since to resolve every call again would be slow.
func (o *observer) mayWrapRequest(call term) bool {
	f, args := call.File, call.arguments()
	if call.expr().Kind != ir.Call {
		return false
	}
	if slices.ContainsFunc(args[:min(len(args), 2)], func(arg ir.ExprID) bool { return o.isLikeEndpoint(call.part(arg), 0) }) {
		return true
	}
	for id, steps := f.Plain(call.expr().X()), 0; id != 0 && steps < maxSteps/2; steps++ {
		if x := f.Exprs[id]; x.Kind != ir.Member && x.Kind != ir.Call && x.Kind != ir.New && x.Kind != ir.Apply && x.Kind != ir.Await {
			break
		}
		if id = f.Plain(f.Exprs[id].X()); hasWord(f.LastName(id), apiWords) {
			return true
		}
	}
	return len(args) > 0 && f.Exprs[f.Plain(args[0])].Kind == ir.String && isVerb(f.LastName(call.expr().X()))
}

func hasWord(name string, words []string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

func isVerb(name string) bool { return framework.LowerVerbs.Has(strings.TrimPrefix(name, "$")) }

func (o *observer) isLikeEndpoint(t term, depth int) bool {
	isLike := func(part ir.ExprID) bool {
		return depth < maxSteps/3 && part != 0 && o.isLikeEndpoint(t.part(part), depth+1)
	}
	f := t.File
	switch x := f.Exprs[f.Plain(t.ID)]; x.Kind {
	case ir.String:
		text := f.KeyText(f.Plain(t.ID))
		return strings.Contains(text, "/") && !strings.ContainsAny(text, " \n<") && !strings.HasPrefix(text, ".")
	case ir.Name:
		return hasWord(f.Str(ir.Str(x.A)), urlWords) || isLike(only(f, x))
	case ir.Member:
		return hasWord(f.Str(ir.Str(x.B)), urlWords) || f.Exprs[f.Plain(x.X())].Kind != ir.Call && isLike(x.X())
	case ir.Binary:
		return x.Op == ir.Add && (isLike(x.X()) || isLike(x.Y()))
	case ir.Text, ir.Union:
		return slices.ContainsFunc(f.List(x.Items()), isLike)
	case ir.Call:
		return f.Exprs[f.Plain(x.X())].Kind != ir.Call && isLike(x.X())
	case ir.Declared:
		d := &f.Decls[x.A]
		return d.Kind == ir.Object && !d.Is(ir.Internal) && slices.ContainsFunc(urlWords, func(word string) bool { return len(f.Bound(d.Body, word)) > 0 })
	}
	return false
}

// requestsOf returns the requests that a call sends itself, and those of its callees that it completes.
func (o *observer) requestsOf(call term, depth int) (all []sent) {
	if o.steps++; o.steps > maxForwardedCalls {
		o.cut |= value.TooMuchWork
		return nil
	} else if depth > maxForwarding {
		return nil
	}
	callees := o.calleesUnder(call)
	if s, ok := o.clientAmong(callees, call); ok {
		s.args, s.isOpen = o.describeSent(call)
		return []sent{s}
	}
	for _, fn := range callees {
		if fn.Kind != resolve.FunctionType || fn.Constructs || fn.Def.File.Prelude || call.isWithin(fn.Def) {
			continue
		}
		assumed := o.entering(fn, call)
		for _, id := range o.onwardCalls(fn.Def) {
			inner := index.Expr{File: fn.Def.File, ID: id}
			alone := o.requestsAlone(inner, depth)
			if len(alone) == 0 && !o.mayDepend(inner) {
				continue
			}
			for _, s := range o.requestsOf(term{inner, assumed}, depth+1) {
				if slices.ContainsFunc(alone, func(known sent) bool { return !s.adds(known) }) {
					continue
				}
				if slices.ContainsFunc(alone, sent.isBare) {
					s.completes = append(slices.Clip(s.completes), resolve.IdentityOf(inner))
				}
				all = append(all, s)
			}
		}
	}
	return all
}

// requestsAlone returns what a call in a wrapper sends, whoever calls that.
func (o *observer) requestsAlone(call index.Expr, depth int) []sent {
	known, ok := o.alone[call]
	if !ok {
		if o.alone == nil {
			o.alone = map[index.Expr][]sent{}
		}
		o.alone[call] = nil
		known = o.requestsOf(term{Expr: call}, depth+1)
		o.alone[call] = known
	}
	return known
}

// mayDepend reports whether what a call runs may depend on the caller of its function.
func (o *observer) mayDepend(call index.Expr) bool {
	callee := call.File.Exprs[call.ID].X()
	return len(variables(call.File, nil, callee, 0)) > 0 || usesSelf(call.File, callee, 0) || isVerb(call.File.LastName(callee)) ||
		slices.ContainsFunc(o.Callees(call).Items, func(c resolve.Callee) bool { return c.Kind == resolve.FunctionType && !c.Def.File.Prelude })
}

// known returns the constant text of the path and of the method.
func (s sent) known() (path, method string) {
	text := func(things []Thing) string {
		if len(things) == 0 {
			return ""
		}
		before, _, _ := strings.Cut(strings.Join(things[0].Parts, ""), "?")
		return before
	}
	for i, arg := range s.args {
		if i == 0 {
			path = text(arg.Things)
		}
		for _, t := range arg.Things {
			for _, item := range t.Items {
				if item.Name == methodKey {
					method = text(item.Things)
				} else if item.Name == urlKey && i == 0 {
					path = text(item.Things)
				}
			}
		}
	}
	return path, method
}

var bareBase = regexp.MustCompile(`^(?:\w*:?//[^/]*)?(?:/|api|rest|v\d+)*$`)

// isBare reports whether no more is known of the URL than a base.
func (s sent) isBare() bool {
	path, _ := s.known()
	return s.isOpen || bareBase.MatchString(path)
}

// adds reports whether s has more of its URL or its method than what a wrapper sends by itself.
// The value of a segment, such as an id, does not count.
func (s sent) adds(alone sent) bool {
	path, method := s.known()
	hadPath, hadMethod := alone.known()
	return strings.Count(path, "/") > strings.Count(hadPath, "/") || alone.isBare() && path != hadPath || method != hadMethod && !s.isBare()
}

// onwardCalls returns the calls in a function that are given something of its parameters or its receiver.
func (o *observer) onwardCalls(fn index.Def) (calls []ir.ExprID) {
	f := fn.File
	for _, s := range f.SitesIn(fn.ID) {
		if s.Kind != ir.CallSite || f.Exprs[s.Expr].Kind != ir.Call {
			continue
		}
		args := f.List(f.Exprs[s.Expr].Items())
		if slices.ContainsFunc(args[:min(len(args), 3)], func(arg ir.ExprID) bool { return o.isOpen(fn, arg, 0) }) ||
			usesSelf(f, f.Exprs[s.Expr].X(), 0) && hasWord(f.LastName(f.Exprs[s.Expr].X()), senderWords) {
			calls = append(calls, s.Expr)
		}
	}
	return calls
}

// isOpen reports whether an expression is built from the parameters or the receiver of a function.
func (o *observer) isOpen(fn index.Def, id ir.ExprID, depth int) bool {
	f := fn.File
	isOpen := func(part ir.ExprID) bool { return part != 0 && depth < maxSteps/2 && o.isOpen(fn, part, depth+1) }
	switch x := f.Exprs[f.Plain(id)]; x.Kind {
	case ir.Argument:
		return ir.DeclID(x.A) == fn.ID
	case ir.Self:
		return fn.IsMember()
	case ir.Name:
		entries := entriesOf(f, x)
		return len(entries) > 0 && len(entries) <= 4 && f.IsLocal(entries[0].Home) && slices.ContainsFunc(entries, func(en index.Entry) bool {
			return f.AllBinds[en.Bind].Kind != ir.Define && isOpen(f.AllBinds[en.Bind].Value)
		})
	case ir.Member, ir.Part, ir.Cast, ir.Spread, ir.Await:
		return isOpen(x.X())
	case ir.Binary:
		return isOpen(x.X()) || isOpen(x.Y())
	case ir.Call, ir.New:
		return isOpen(x.X()) || slices.ContainsFunc(f.List(x.Items()), isOpen)
	case ir.Union, ir.Text:
		return slices.ContainsFunc(f.List(x.Items()), isOpen)
	case ir.Declared:
		d := &f.Decls[x.A]
		return d.Kind == ir.Object && (slices.ContainsFunc(f.List(d.Bases), isOpen) || slices.ContainsFunc(requestKeys, func(key string) bool {
			return slices.ContainsFunc(f.Bound(d.Body, key), func(en index.Entry) bool { return isOpen(f.AllBinds[en.Bind].Value) })
		}))
	}
	return false
}

func usesSelf(f *index.File, id ir.ExprID, depth int) bool {
	x := f.Exprs[f.Plain(id)]
	return x.Kind == ir.Self || (x.Kind == ir.Member || x.Kind == ir.Apply) && depth < maxSteps && usesSelf(f, x.X(), depth+1)
}

// clientAmong returns the client that a call is of. Where nothing is known of what it runs, the names may tell:
//
//	this.$http.post(url)
func (o *observer) clientAmong(callees []resolve.Callee, call term) (s sent, ok bool) {
	for _, c := range callees {
		if c.Library != "" && o.watcher.Sends(o.language, c.Library) {
			if s.library == "" {
				s.library = c.Library
			}
			if c.Receiver != 0 && !slices.Contains(s.receivers, c.Receiver) {
				s.receivers = append(s.receivers, c.Receiver)
			}
		}
	}
	isKnown := func(c resolve.Callee) bool {
		if c.Kind == resolve.OutsideType {
			return o.traitsOf(c.Library)&resolve.Watched != 0
		}
		return c.Kind == resolve.FunctionType && !c.Def.Decl().Is(ir.Abstract)
	}
	if s.library != "" || slices.ContainsFunc(callees, isKnown) {
		return s, s.library != ""
	}
	isFunction := func(arg ir.ExprID) bool {
		return slices.ContainsFunc(o.TypeOf(call.part(arg).Expr).Items, func(t resolve.Type) bool { return t.Kind == resolve.FunctionType })
	}
	callee := o.calleeOf(call)
	if x := callee.expr(); x.Kind == ir.Member {
		s.library = o.watcher.ClientNamed(o.language, callee.File.LastName(x.X()), callee.File.LastName(callee.ID))
	}
	return s, s.library != "" && !slices.ContainsFunc(call.arguments(), isFunction)
}

// describeSent describes the texts among a client's arguments, and the keys of its options that say where it sends.
// It also reports whether the URL is open; see sent.
func (o *observer) describeSent(call term) ([]Arg, bool) {
	terms := make([]term, len(call.arguments()))
	for i, id := range call.arguments() {
		terms[i] = call.part(id)
	}
	return o.describeArgs(terms)
}

func (o *observer) describeArgs(terms []term) (args []Arg, isOpen bool) {
	for _, t := range terms {
		if made := o.followed(t, 0); made.expr().Kind == ir.New && made.File.LastName(made.expr().X()) == "Request" {
			return o.describeSent(made)
		}
		things := o.textThings(t)
		isOpen = isOpen || args == nil && things != nil && o.endsOpen
		if options := o.objectOf(t, 0); things == nil && options.File != nil {
			record := Thing{Kind: ListThing}
			for _, key := range requestKeys {
				switch field, isKnown := o.keyOf(options, key, 0); {
				case field.ID != 0:
					record.Items = append(record.Items, Arg{Name: key, Things: o.textThings(field)})
					isOpen = isOpen || key == urlKey && o.endsOpen
				case !isKnown && key == methodKey:
					record.Items = append(record.Items, Arg{})
				}
			}
			if base, _ := o.keyOf(options, baseKey, 0); base.ID != 0 && len(args) > 0 {
				args[0].Things = o.based(base, args[0].Things)
			}
			things = []Thing{record}
		} else if things == nil && o.isOmitted(t) {
			break
		}
		args = append(args, Arg{Things: things})
	}
	return args, isOpen
}

// The keys of options that say where a request goes.
const (
	urlKey    = "url"
	methodKey = "method"
	baseKey   = "baseURL"
)

var requestKeys = []string{urlKey, "uri", methodKey, "type"}

// based puts a base before some paths.
func (o *observer) based(base term, paths []Thing) (whole []Thing) {
	bases, _ := o.texts(base, 0)
	for _, text := range bases {
		for _, path := range paths {
			if path.Kind == TextThing {
				whole = append(whole, Thing{Kind: TextThing, Parts: text.followedBy(parts{"/"}).followedBy(path.Parts)})
			}
		}
	}
	return whole
}

func (o *observer) textThings(t term) (things []Thing) {
	o.endsOpen = false
	texts, _ := o.texts(t, 0)
	for _, text := range texts {
		if text.isKnown() {
			things = append(things, Thing{Kind: TextThing, Parts: text})
		}
	}
	return things
}
