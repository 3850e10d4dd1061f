package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// A descriptor is an object that spells out a request. Generated clients hand one to code that
// is too general to be followed, so the request is observed where it is written.
//
//	send(config, { method: "PUT", url: "/api/items/{id}" })
//	return { url: path, options: { method: "PUT" } }

// senderWords are in the names of the functions, or their receivers, that take descriptors.
var senderWords = append([]string{"fetch", "send", "instance", "mutator"}, apiWords...)

// describedAt returns the request of a descriptor that is written in a call.
func (o *observer) describedAt(call term) (_ sent, ok bool) {
	f, callee := call.File, o.calleeOf(call)
	name, verb := f.LastName(callee.ID), ""
	if isVerb(name) {
		verb = name
	} else if x := callee.expr(); !f.Generated && !hasWord(name, senderWords) && (x.Kind != ir.Member || !hasWord(f.LastName(x.X()), senderWords)) {
		return sent{}, false
	}
	for _, arg := range call.arguments() {
		if s, ok := o.descriptor(call.part(f.Plain(arg)), verb); ok {
			return s, true
		}
	}
	return sent{}, false
}

// descriptor returns the request that a term spells out, if it is an object that has a path, a
// method and no handler. The verb, if any, is the method where the object has none.
func (o *observer) descriptor(object term, verb string) (_ sent, ok bool) {
	url, method := o.ownKey(object, urlKey), o.ownKey(object, methodKey)
	if url.ID == 0 && verb == "" {
		url = o.ownKey(object, "path")
	}
	if url.ID == 0 || o.ownKey(object, "handler").ID != 0 {
		return sent{}, false
	}
	if options := o.ownKey(object, "options"); method.ID == 0 && options.ID != 0 {
		method = o.ownKey(o.definitionOf(options), methodKey)
	}
	methods := []Thing{{Kind: TextThing, Parts: parts{verb}}}
	if method.ID != 0 {
		methods = o.textThings(method)
	}
	paths := slices.DeleteFunc(o.textThings(url), func(t Thing) bool { return !parts(t.Parts).hasPath() })
	if len(paths) == 0 || len(methods) != 1 || !isVerb(strings.ToLower(methods[0].Parts[0])) {
		return sent{}, false
	}
	record := Thing{Kind: ListThing, Items: []Arg{{Name: urlKey, Things: paths}, {Name: methodKey, Things: methods}}}
	return sent{library: o.watcher.ClientNamed(o.language, "api", "request"), args: []Arg{{Things: []Thing{record}}}}, true
}

// ownKey returns what a term writes under a key, if it is an object literal.
func (o *observer) ownKey(object term, key string) term {
	if x := object.expr(); x.Kind != ir.Declared || object.File.Decls[x.A].Kind != ir.Object {
		return term{}
	}
	return o.fieldOf(object, key)
}

// returnedDescriptors observes those that the functions of a generated file return.
func (o *observer) returnedDescriptors() {
	f := o.file
	o.inWrappers = true
	for _, r := range f.Returns {
		at := place{index.Def{File: f, ID: r.Decl}, f.Decls[r.Decl].Span}
		if s, ok := o.descriptor(plainTerm(f, f.Plain(r.Value)), ""); ok {
			o.addRequest(s, plainTerm(f, r.Value), at)
		}
		o.admitCut(at)
	}
	o.inWrappers = false
}

// describerKey holds the function that tells a client what to send.
const describerKey = "query"

// traceDescriber observes, in that function, the request of a client's call which has one. It reports whether it has.
//
//	build.query({ query: (id) => `posts/${id}` })
func (o *observer) traceDescriber(call term, s sent) bool {
	if len(call.arguments()) != 1 {
		return false
	}
	f, describer := call.File, o.ownKey(call.part(call.File.Plain(call.arguments()[0])), describerKey)
	if describer.ID == 0 || describer.expr().Kind != ir.Declared || f.Decls[describer.expr().A].Kind != ir.Function {
		return false
	}
	fn := index.Def{File: f, ID: ir.DeclID(describer.expr().A)}
	for _, r := range f.ReturnsOf(fn.ID) {
		s.args, _ = o.describeArgs([]term{plainTerm(f, r.Value)})
		o.addRequest(s, plainTerm(f, r.Value), place{fn, fn.Decl().Span})
	}
	return true
}

func (o *observer) addRequest(s sent, use term, at place) {
	d := o.newDraft(Call, s.library, at)
	d.Receivers, d.Args, d.use, d.completes = s.receivers, s.args, resolve.IdentityOf(use.Expr), s.completes
	o.found.drafts = append(o.found.drafts, *d)
}
