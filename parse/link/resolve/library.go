package resolve

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Libraries says what no prelude can: which of a library's objects are followed one by one.
// It goes by external names. Where no prelude gives a result's type, a name spells the calls
// that led to it, such as `express.Router().route().get`, so match its two ends. Methods are
// pure, fast and safe for concurrent use.
type Libraries interface {
	// Traits says what is known of a function, a class or a decorator.
	Traits(language, name string) Traits
	// Tracks reports whether objects are followed through variables, parameters, fields
	// and results that are declared with this external type.
	Tracks(language, typeName string) bool
	// HasSinks reports whether a value is of a library some of whose methods are dangerous.
	HasSinks(language, name string) bool
}

// Traits is what is known of a library's callee. One that has any is the library's, even if
// the repository has a namesake.
type Traits uint16

// The traits of a callee.
const (
	// Known says no more than that.
	Known Traits = 1 << iota
	// Watched calls are listed for those who read a file after linking.
	Watched
	// Fresh calls give an object with a new identity. The result of any other method of
	// that object, and any of its fields, has the same identity.
	//
	//	api := r.Group("/api")  // Fresh
	//	api.Use(auth).GET(…)    // still api
	Fresh
	// Lends passes the call's object to the first parameter of each function that it is given.
	//
	//	r.Route("/api", func(api chi.Router) { … })
	Lends
	// Tested calls are Watched in test code too.
	Tested
	// Inspected calls are listed like Watched ones, in any code, for the text that they are passed.
	Inspected
	// Stubbed calls are listed in any code. Generated code of ours is asked about too, for this trait alone.
	Stubbed
	// Handed calls are listed in any code, if they are given an object of ours or are made on one. Keeps is
	// like that for an argument whose class has a library's base. Neither says that the callee is the library's.
	Handed
	Keeps
)

// IdentityOf returns the identity of the object that a Fresh call makes.
func IdentityOf(call index.Expr) value.Identity {
	return value.Identity(index.ExprKey(call.File, call.ID))
}

// traits returns what is known of a callee.
func (e *libraries) traits(v *value.Value) Traits { return e.allTraits(v) &^ (Handed | Keeps) }

func (e *libraries) allTraits(v *value.Value) Traits {
	if e.known == nil || !v.IsOutside() {
		return 0
	}
	return e.traitsOfName(e.nameOf(v))
}

func (e *libraries) traitsOfName(name string) Traits {
	language := e.view.File.Language.CodeKey()
	answer := e.answers.Place(index.Mix(index.HashOf(language), index.HashOf(name)))
	if *answer == 0 {
		*answer = 1 + int32(e.known.Traits(language, name))
	}
	return Traits(*answer - 1)
}

// nameOf is Value.QualifiedName, remembered.
func (e *libraries) nameOf(v *value.Value) string {
	if v.File == nil {
		return v.Name
	}
	name, ok := e.external[v.Def]
	if !ok {
		name = v.ExternalName()
		e.external[v.Def] = name
	}
	return name
}

// tracks reports whether the values of v's type are followed one by one.
func (e *libraries) tracks(v *value.Value) bool {
	return v.Identity != 0 || e.known != nil && v.IsOutside() && e.known.Tracks(e.view.File.Language.CodeKey(), e.nameOf(v))
}

// maxSegments bounds the name of a value that is passed on for its sinks. Each round of
// `def climb(node): climb(node.parent)` would make a longer one.
const maxSegments = 6

// mayReachSink reports whether a field of a library's value is worth following, though it leads
// to nothing of ours:
//
//	def migrate(session): run(session.bind)
//	def run(engine): engine.connect().execute(sql)
func (e *libraries) mayReachSink(v *value.Value) bool {
	f := e.view.File
	return v.Kind == value.External && e.known != nil && strings.Count(e.nameOf(v), f.Rules.Separator) < maxSegments && e.known.HasSinks(f.Language.CodeKey(), e.nameOf(v))
}

// asLibrary returns what a callee is to Libraries. Constructing one of our classes counts as
// constructing the library's class that it extends, if that is Fresh:
//
//	class App(Flask): …
//	app = App()
//
// A static method that only a comment declares counts as the base's, if that is Watched.
func (e *libraries) asLibrary(callee *value.Value) *value.Value {
	if callee.Is(value.Constructs) {
		callee = callee.Recv
	} else if callee.Kind == value.Function && !callee.File.Prelude && callee.Decl().Is(ir.Stub) && callee.Decl().Is(ir.Static) && !callee.File.Rules.FixedMembers && callee.IsMember() {
		for _, a := range e.types.ancestry(callee.Parent()).Filter((*value.Value).IsOutside) {
			if member := e.members.externalMember(a, callee.Def.Name())[0]; e.traits(member)&Watched != 0 {
				return member
			}
		}
	}
	if callee.Kind == value.Class && callee.IsOurs() && e.known != nil && callee.File.Rules.Subclassing {
		for _, a := range e.types.ancestry(callee.Def) {
			if e.traits(a)&Fresh != 0 {
				return a
			}
		}
	}
	return callee
}

// identityOf returns the identity of what a library's callee gives.
func (e *libraries) identityOf(callee *value.Value, c call) value.Identity {
	switch made := e.asLibrary(callee); {
	case !made.IsOutside():
		return 0
	case e.traits(made)&Fresh != 0:
		return IdentityOf(index.Expr(c))
	case callee.Recv != nil && callee.Recv.Identity != 0:
		return callee.Recv.Identity
	}
	return callee.Identity
}

// identified gives the results of a library's callee their identity.
func (e *libraries) identified(results value.Set, callee *value.Value, c call) value.Set {
	identity := e.identityOf(callee, c)
	if identity == 0 {
		return results
	}
	if len(results) == 0 {
		results = value.One(value.Value{Kind: value.Foreign, Name: e.nameOf(callee) + "()"})
	}
	return results.FlatMap(func(v *value.Value) value.Set {
		if !v.IsOutside() && callee.IsOutside() || v.Kind == value.TypeParam {
			return v.Alone()
		}
		known := *v
		known.Identity, known.Flags = identity, v.Flags&^value.Loose
		return value.One(known)
	})
}

// applyTraits does, for a call site, what the traits of its callees ask for.
func (e *libraries) applyTraits(callees value.Set, c call, ed Edge) {
	var all Traits
	var lent value.Set
	for _, v := range callees {
		v = e.asLibrary(v)
		traits := e.allTraits(v)
		if all |= traits; traits&Lends != 0 {
			lent = lent.Union(e.identified(nil, v, c))
		}
	}
	if e.known != nil && !c.File.Generated {
		for _, name := range e.generatedNames(callees, c) {
			all |= e.traitsOfName(name) & Stubbed
		}
	}
	if all&(Watched|Lends) != 0 && (index.Def{File: c.File, ID: ed.From}).IsTest() {
		if lent = nil; all&Tested == 0 {
			all &^= Watched
		}
	}
	if all&(Watched|Inspected|Stubbed) != 0 || all&(Handed|Keeps) != 0 && e.isHandedOurs(c, all) {
		e.tasks.found.Watched = append(e.tasks.found.Watched, ed.Site)
	}
	if len(lent) > 0 {
		for _, arg := range c.arguments() {
			e.lend(lent, arg, callees, c)
		}
	}
}

// lend passes objects to the functions that an argument is.
func (e *libraries) lend(lent value.Set, arg ir.ExprID, callees value.Set, c call) {
	for _, fn := range e.eval(c.File, arg) {
		switch {
		case fn.Kind != value.Function || fn.File.Prelude:
		case fn.File.Rules.ImplicitReceivers && e.types.receiverOf(fn.Def) != nil: // route("/api") { get("/a") { … } }
			declared := e.types.receiverOf(fn.Def).Filter(func(r *value.Value) bool { return r.Kind != value.Flowing })
			e.flows.send(value.Value{Kind: value.Flowing, Def: fn.Def, Position: value.ReceiverSlot},
				callees.FlatMap(func(v *value.Value) value.Set { return e.identified(declared, v, c) }))
		case len(fn.PassedParameters()) > 0:
			e.flows.send(value.Value{Kind: value.Flowing, Def: fn.Def, Position: int32(fn.SkippedParameters())}, lent)
		}
	}
}
