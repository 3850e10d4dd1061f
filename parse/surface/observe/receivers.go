package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// This file reads the code of a wrapper for one call of it: with that call's arguments, and its receiver as Self.
// The assumption of a receiver has no expression as its subject, and that of an omitted argument none as its term.

// calleeOf returns what a call applies, without its type arguments.
func (o *observer) calleeOf(call term) term {
	callee := call.part(call.File.Plain(call.expr().X()))
	if callee.expr().Kind == ir.Apply {
		callee = call.part(call.File.Plain(callee.expr().X()))
	}
	if given := o.followed(callee, 0); call.assumed != nil && callee.expr().Kind == ir.Name && given.expr().Kind == ir.Member {
		return given
	}
	return callee
}

// calleesUnder returns what a call runs, given its assumptions. Their Arguments are not set.
func (o *observer) calleesUnder(call term) []resolve.Callee {
	callee := o.calleeOf(call)
	if member := o.memberOfSelf(callee); member.ID != 0 {
		callee = member
	} else if call.assumed == nil || callee.File == call.File && callee.assumed == call.assumed {
		return o.Callees(call.Expr).Items
	}
	if kind := callee.expr().Kind; kind == ir.Call || kind == ir.New {
		return o.Callees(call.Expr).Items
	}
	return o.Callees(callee.Expr).Items
}

// entering returns the assumptions under which a call runs a function.
func (o *observer) entering(fn resolve.Callee, call term) (assumed *assumption) {
	f, code, args := fn.Def.File, fn.Def.Decl().Code, call.arguments()
	params := f.ParamsOf(fn.Def.ID)
	if slices.ContainsFunc(args, func(arg ir.ExprID) bool { return call.File.Exprs[arg].Kind == ir.Spread }) {
		params = nil
	}
	for id, seen := f.Stmts[code.Start].At, 0; id < f.Stmts[code.End].At && seen < len(params); id++ {
		x := f.Exprs[id]
		if x.Kind != ir.Argument || ir.DeclID(x.A) != fn.Def.ID {
			continue
		}
		seen++
		a := &assumption{subject: index.Expr{File: f, ID: id}, outer: assumed}
		switch p := params[x.B]; {
		case p.Flags&ir.Variadic != 0:
			continue
		case int(x.B) < len(args):
			a.is = call.part(args[x.B])
		case p.Default != 0:
			a.is = term{index.Expr{File: f, ID: p.Default}, assumed}
		default:
			a.is = call.part(0)
		}
		assumed = a
	}
	return o.receiving(fn, call, assumed)
}

// receiving adds the receiver of a call, if it has one, to some assumptions.
func (o *observer) receiving(fn resolve.Callee, call term, assumed *assumption) *assumption {
	if callee := o.calleeOf(call); callee.expr().Kind == ir.Member {
		receiver := callee.part(callee.File.Plain(callee.expr().X()))
		if kind := receiver.expr().Kind; kind == ir.Self || kind == ir.Super {
			if outer, ok := receiver.self(); ok {
				receiver = outer
			}
		}
		assumed = &assumption{subject: index.Expr{File: fn.Def.File}, is: receiver, outer: assumed}
	}
	return assumed
}

// self returns the receiver that a term is read with.
func (t term) self() (term, bool) {
	for a := t.assumed; a != nil; a = a.outer {
		if a.subject.ID == 0 {
			return a.is, true
		}
	}
	return term{}, false
}

// isOmitted reports whether a term is a parameter for which nothing was passed, or a null.
func (o *observer) isOmitted(t term) bool {
	t = o.followed(t, 0)
	for a := t.assumed; a != nil; a = a.outer {
		if a.is.ID == 0 && a.subject.File == t.File && t.File.Exprs[a.subject.ID] == t.expr() {
			return true
		}
	}
	return t.expr().Kind == ir.Scalar
}

// memberOfSelf returns the value of a term such as `this.base` in the class of the assumed receiver, if that has one.
func (o *observer) memberOfSelf(t term) term {
	x := t.File.Exprs[t.File.Plain(t.ID)]
	receiver, ok := t.self()
	if !ok || x.Kind != ir.Member || t.File.Exprs[t.File.Plain(x.X())].Kind != ir.Self {
		return term{}
	}
	types := o.typeOf(receiver).Items
	if len(types) != 1 || types[0].Kind != resolve.InstanceType {
		return term{}
	}
	name, made := t.File.Str(ir.Str(x.B)), o.definitionOf(receiver)
	for class, steps := types[0].Def, 0; class.File != nil && steps < maxSteps; class, steps = o.baseOf(class), steps+1 {
		f := class.File
		assumed := &assumption{subject: index.Expr{File: f}, is: receiver}
		constructor := constructorOf(class)
		if constructor.File != nil && made.File != nil && made.expr().Kind == ir.New {
			assumed.outer = o.entering(resolve.Callee{Type: resolve.Type{Def: constructor}}, made)
		}
		var values []ir.ExprID
		for _, en := range f.Bound(class.Decl().Body, name) {
			if b := &f.AllBinds[en.Bind]; b.Value != 0 && b.Flags&ir.Abstract == 0 {
				values = append(values, b.Value)
			}
		}
		if len(values) == 1 {
			return term{index.Expr{File: f, ID: values[0]}, assumed}
		} else if values != nil {
			break
		}
		if constructor.File != nil { // its base is made by its `super(…)`
			made = term{}
			for _, s := range f.SitesIn(constructor.ID) {
				if call := f.Exprs[s.Expr]; call.Kind == ir.New && f.Exprs[call.X()].Kind == ir.Super {
					made = term{index.Expr{File: f, ID: s.Expr}, assumed}
				}
			}
		}
	}
	return term{}
}

func constructorOf(class index.Def) index.Def {
	for _, id := range class.DeclaredIn(class.File.Constructors) {
		if s := (index.Def{File: class.File, ID: id}); !s.Decl().Is(ir.Stub) {
			return s
		}
	}
	return index.Def{}
}

// baseOf returns the class that one extends, if that is ours.
func (o *observer) baseOf(class index.Def) index.Def {
	for _, base := range class.File.List(class.Decl().Bases) {
		for _, t := range o.TypeOf(index.Expr{File: class.File, ID: base}).Items {
			if t.Kind == resolve.ClassType && t.Def.Decl().Kind == ir.Class {
				return t.Def
			}
		}
	}
	return index.Def{}
}

// definitionOf is followed, on through the variables and fields of any file that are given one value.
func (o *observer) definitionOf(t term) term {
	for range maxSteps / 2 {
		if t = o.followed(t, 0); t.expr().Kind == ir.Cast && t.expr().X() != 0 {
			t = t.part(t.expr().X())
			continue
		}
		if receiver, ok := o.chainedOn(t); ok {
			t = receiver
			continue
		}
		if kind := t.expr().Kind; kind != ir.Name && kind != ir.Member {
			break
		}
		var values []term
		for _, s := range o.Denotes(t.Expr).Items {
			if bind, ok := s.Bind(); ok {
				o.eachValue(s.Def.File, bind, func(value term) { values = append(values, value) })
			}
		}
		if len(values) != 1 || values[0].expr().Kind == ir.Argument {
			break
		}
		t = values[0]
	}
	return t
}

// chainedOn returns the receiver of a call whose methods all give that back: `request.withBody(body)`.
func (o *observer) chainedOn(call term) (_ term, ok bool) {
	if call.expr().Kind != ir.Call {
		return term{}, false
	}
	callee, callees := o.calleeOf(call), o.Callees(call.Expr).Items
	givesOther := func(fn resolve.Callee) bool {
		if fn.Kind != resolve.FunctionType {
			return true
		}
		f, results := fn.Def.File, fn.Def.File.ReturnsOf(fn.Def.ID)
		return len(results) == 0 || slices.ContainsFunc(results, func(r ir.Return) bool {
			x := f.Exprs[f.Plain(r.Value)]
			return x.Kind != ir.Self && (x.Kind != ir.Call || !usesSelf(f, x.X(), 0))
		})
	}
	if callee.expr().Kind != ir.Member || len(callees) == 0 || slices.ContainsFunc(callees, givesOther) {
		return term{}, false
	}
	receiver := callee.part(callee.expr().X())
	isSame := func(a, b resolve.Type) bool { return a.Def == b.Def }
	return receiver, slices.EqualFunc(o.TypeOf(call.Expr).Items, o.TypeOf(receiver.Expr).Items, isSame)
}

// name returns the last name in a term, or that of the parameter which it is.
func (t term) name() string {
	if x := t.expr(); x.Kind == ir.Argument {
		return t.File.Str(t.File.ParamsOf(ir.DeclID(x.A))[x.B].Name)
	}
	return t.File.LastName(t.ID)
}

// objectOf returns the object literal that a term is, or that the function which it calls returns.
func (o *observer) objectOf(t term, depth int) term {
	t = o.definitionOf(t)
	switch x := t.expr(); {
	case x.Kind == ir.Declared && t.File.Decls[x.A].Kind == ir.Object:
		return t
	case x.Kind == ir.Await && depth < maxSteps/3:
		return o.objectOf(t.part(x.X()), depth+1)
	case x.Kind == ir.Call && depth < maxSteps/3:
		if results := o.resultsOf(t); len(results) == 1 {
			return o.objectOf(results[0], depth+1)
		}
	}
	return term{}
}

// keyOf returns what an object literal has under a key, also by a spread. If it has nothing, isKnown says whether that is sure.
func (o *observer) keyOf(object term, key string, depth int) (_ term, isKnown bool) {
	f, d := object.File, &object.File.Decls[object.expr().A]
	var own term
	for _, en := range f.Bound(d.Body, key) {
		own = object.part(f.AllBinds[en.Bind].Value)
	}
	isKnown = true
	for _, base := range slices.Backward(f.List(d.Bases)) {
		spread := object.part(f.Exprs[base].X())
		if written := f.Bound(d.Body, key); len(written) > 0 && base < f.AllBinds[written[0].Bind].At || f.Exprs[base].Kind != ir.Spread || o.isOmitted(spread) {
			continue
		}
		inner := o.objectOf(spread, 0)
		if inner.File == nil || depth == maxSteps/3 {
			isKnown = false
			continue
		}
		field, sure := o.keyOf(inner, key, depth+1)
		if isKnown = isKnown && sure; field.ID != 0 {
			return field, isKnown
		}
	}
	return own, isKnown
}

// resultsOf returns what the functions of ours that a call runs return to it.
func (o *observer) resultsOf(call term) (results []term) {
	for _, fn := range o.calleesUnder(call) {
		if o.steps++; fn.Kind != resolve.FunctionType || fn.Constructs || fn.Def.File.Prelude || call.isWithin(fn.Def) || o.steps > maxForwardedCalls {
			continue
		}
		assumed := o.entering(fn, call)
		for _, r := range fn.Def.File.ReturnsOf(fn.Def.ID) {
			results = append(results, term{index.Expr{File: fn.Def.File, ID: r.Value}, assumed})
		}
	}
	return results
}

// byParts returns the texts of a term that is joined of others, or reads the assumed receiver, of which the resolver knows nothing.
// Of another it returns nil.
func (o *observer) byParts(t term, depth int) (all []parts) {
	t = o.followed(t, 0)
	_, hasSelf := t.self()
	if o.steps > maxForwardedCalls {
		return nil
	}
	var pieces []ir.ExprID
	switch x := t.expr(); {
	case x.Kind == ir.Member && hasSelf && usesSelf(t.File, t.ID, 0):
		if all = o.unwrapped(t, depth); slices.ContainsFunc(all, parts.isKnown) {
			return all
		}
		return nil
	case x.Kind == ir.Text:
		pieces = t.arguments()
	case x.Kind == ir.Binary && x.Op == ir.Add:
		pieces = []ir.ExprID{x.X(), x.Y()}
	default:
		return nil
	}
	o.steps++
	all = []parts{{""}}
	for _, piece := range pieces {
		tails, _ := o.texts(t.part(piece), depth+1)
		if all = o.extended(all, tails, t.part(piece)); len(all) > maxTexts {
			return nil
		}
	}
	return all
}

// unwrapped returns the texts of a hole in the URL of a wrapper, if it can tell them.
func (o *observer) unwrapped(hole term, depth int) (all []parts) {
	add := func(t term) {
		texts, _ := o.texts(t, depth+maxSteps/3)
		all = append(all, texts...)
	}
	switch x := hole.expr(); x.Kind {
	case ir.Await:
		add(hole.part(x.X()))
	case ir.Member:
		if field := o.memberOfSelf(hole); field.ID != 0 && field.expr().Kind == ir.Declared {
			for _, r := range field.File.ReturnsOf(ir.DeclID(field.expr().A)) { // a getter
				add(field.part(r.Value))
			}
		} else if field.ID != 0 {
			add(field)
		} else if object := o.objectOf(hole.part(x.X()), 0); object.File != nil {
			if field, _ := o.keyOf(object, hole.File.Str(ir.Str(x.B)), 0); field.ID != 0 {
				add(field)
			}
		}
	case ir.Declared: // `() => "/api/" + id`, where a URL may be a function
		for _, r := range hole.File.ReturnsOf(ir.DeclID(x.A)) {
			add(hole.part(r.Value))
		}
	case ir.Call:
		for _, result := range o.resultsOf(hole) {
			add(result)
		}
		if !slices.ContainsFunc(all, parts.hasPath) {
			if passed := o.passedOn(hole, depth); passed != nil {
				return passed
			}
		}
	}
	return all
}

func (p parts) hasPath() bool {
	return slices.ContainsFunc(p, func(part string) bool { return strings.Contains(strings.TrimPrefix(part, "//"), "/") })
}

// isPlaceholder reports whether the first argument of a call is like `"{id}"` or `":id"`.
func isPlaceholder(call term) bool {
	if len(call.arguments()) == 0 {
		return false
	}
	f, first := call.File, call.File.Plain(call.arguments()[0])
	if x := f.Exprs[first]; x.Kind == ir.Text && x.B != 0 {
		first = f.List(x.Items())[0]
	}
	return strings.HasPrefix(f.KeyText(first), "{") || strings.HasPrefix(f.KeyText(first), ":")
}

// passedOn takes a call that cannot be worked out, and is named for URLs, to put something before the one path that it is given.
//
//	formatApiPath("api/tags")  // …api/tags
func (o *observer) passedOn(call term, depth int) (all []parts) {
	callee := o.calleeOf(call)
	if name := callee.File.LastName(callee.ID); callee.expr().Kind == ir.Member && (name == "toString" || name == "trim" || name == "replace" && isPlaceholder(call)) {
		all, _ = o.texts(callee.part(callee.expr().X()), depth+maxSteps/3)
		return all
	} else if !hasWord(name, urlWords) {
		return nil
	}
	for _, arg := range call.arguments() {
		texts, _ := o.texts(call.part(arg), depth+maxSteps/3)
		if texts = slices.DeleteFunc(texts, func(p parts) bool { return !p.hasPath() }); len(texts) > 0 && all != nil {
			return nil
		}
		for _, text := range texts {
			all = append(all, unknownText.followedBy(text))
		}
	}
	return all
}
