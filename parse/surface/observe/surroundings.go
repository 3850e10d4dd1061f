package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// The names of Surroundings, beside `@` and the name of a call or an annotation.
const (
	HeldPlace     = "@held"     // the class of ours that a library's receiver holds; any Context may have it
	TypesPlace    = "@types"    // a list of the call's type arguments
	ResultPlace   = "@result"   // the declared result of a Decorated function, or else what it returns
	ReturnsPlace  = "@returns"  // what it returns
	GenericPlace  = "@generic"  // the names of the type arguments of that result, of a call's first type argument, or of an Injected variable's type
	VariablePlace = "@variable" // the name of an Injected variable
	ManyPlace     = "@many"     // is there if it wants all that fit
)

// deepen has a use described as its wirings want, until the result is called.
func (o *observer) deepen(d *draft) (end func()) {
	o.deep, o.opens = o.watcher.WantsSurroundings(o.language, d.Name, d.Kind)
	return func() { o.deep, o.opens = false, nil }
}

func textArg(name, text string) Arg {
	return Arg{Name: name, Things: []Thing{{Kind: TextThing, Parts: parts{text}}}}
}

// describeSurroundings sets those of a use, which is a call unless it has no term. It is in, or else decorates, a declaration.
func (o *observer) describeSurroundings(d *draft, call term, in index.Def) {
	f := in.File
	if d.Decorated != nil {
		for s := in; s.ID != 0 && (s == in || s == in.Parent()); s = s.Parent() {
			for _, id := range f.List(s.Decl().Decorators) {
				o.surround(d, plainTerm(f, id))
			}
		}
		if in.Decl().Kind == ir.Function {
			o.describeResult(d, in)
		}
	} else if call.File != nil {
		if callee := call.File.Exprs[call.File.Plain(call.expr().X())]; callee.Kind == ir.Apply {
			types := Thing{Kind: ListThing}
			for _, id := range call.File.List(callee.Items()) {
				types.Items = append(types.Items, Arg{Things: o.describeType(d, call.part(id).Expr, ClassThing)})
			}
			d.Context.Surroundings = append(d.Context.Surroundings, Arg{Name: TypesPlace, Things: []Thing{types}})
			if len(types.Items) > 0 {
				d.Context.Surroundings = append(d.Context.Surroundings, o.genericOf(call.File, call.File.List(callee.Items())[0])...)
			}
		}
		o.describeOrigin(d, receiverOf(call))
	}
	o.describeMade(d, d.Args)
}

// onlyVerifies reports whether a test's call says what a mock is to be given, and so runs nothing.
//
//	verify(events).publishEvent(any(Paid.class))
func (o *observer) onlyVerifies(call term) bool {
	return slices.ContainsFunc(append(slices.Clip(call.arguments()), receiverOf(call).ID), func(id ir.ExprID) bool {
		return call.File.Exprs[call.File.Plain(id)].Kind == ir.Call && o.watcher.IsMatcher(o.language, call.File.LastName(id))
	})
}

func receiverOf(call term) term {
	callee := call.File.Exprs[call.File.Plain(call.expr().X())]
	for callee.Kind == ir.Apply {
		callee = call.File.Exprs[call.File.Plain(callee.X())]
	}
	if callee.Kind != ir.Member {
		return call.part(0)
	}
	return call.part(callee.X())
}

// surround adds the arguments of a call or an annotation, under its name.
func (o *observer) surround(d *draft, t term) {
	args := Thing{Kind: ListThing}
	if kind := t.expr().Kind; kind == ir.Call || kind == ir.New {
		args = o.describeItems(d, t, 0)
	}
	d.Context.Surroundings = append(d.Context.Surroundings, Arg{Name: "@" + index.LastSegment(t.File.LastName(t.ID)), Things: []Thing{args}})
}

// describeOrigin adds the calls that made a receiver, and the annotations of the variables that hold it.
//
//	const mail = new Queue("mail"); mail.add("welcome")  // @Queue
func (o *observer) describeOrigin(d *draft, t term) {
	for range maxSteps {
		switch t.ID = t.File.Plain(t.ID); t.expr().Kind {
		case ir.Call, ir.New:
			o.surround(d, t)
			t = receiverOf(t)
		case ir.Await, ir.Cast, ir.Unary:
			t = t.part(t.expr().X())
		case ir.Name, ir.Member:
			if defined := o.followed(t, 0); defined.Expr != t.Expr && (defined.expr().Kind == ir.Call || defined.expr().Kind == ir.New || defined.expr().Kind == ir.Await) {
				t = defined
				continue
			}
			symbols := o.Denotes(t.Expr).Items
			if len(symbols) != 1 {
				return
			}
			bind, isVariable := symbols[0].Bind()
			if !isVariable {
				return
			}
			f := symbols[0].Def.File
			for _, annotation := range o.ledgerOf(f).annotations[variable{symbols[0].Owner().ID, symbols[0].Name()}] {
				o.surround(d, plainTerm(f, annotation))
			}
			t = plainTerm(f, o.soleValue(f, &f.AllBinds[bind]))
		default:
			return
		}
	}
}

// variable is a parameter of a function, or a field of a class.
type variable struct {
	holder ir.DeclID
	name   string
}

// ledger is what one file says of its variables.
type ledger struct {
	annotations map[variable][]ir.ExprID // a constructor's parameters are listed as fields too
	stored      map[string][]ir.ExprID   // the values that are assigned to members, or to variables declared elsewhere
}

func (o *observer) ledgerOf(f *index.File) *ledger {
	if o.ledgers == nil {
		o.ledgers = map[*index.File]*ledger{}
	}
	if o.ledgers[f] == nil {
		l := &ledger{annotations: map[variable][]ir.ExprID{}}
		for _, m := range f.Marks {
			if s := (index.Def{File: f, ID: m.Decl}); m.Kind == ir.Annotation {
				v := variable{s.ID, f.Str(m.Variable)}
				if l.annotations[v] = append(l.annotations[v], m.Named); s.Decl().Is(ir.Constructor) {
					v.holder = s.Parent().ID
					l.annotations[v] = append(l.annotations[v], m.Named)
				}
			}
		}
		o.ledgers[f] = l
	}
	return o.ledgers[f]
}

// soleValue returns what a variable is given, if its file gives only one value to any of its name that it may be.
func (o *observer) soleValue(f *index.File, b *ir.Bind) ir.ExprID {
	l := o.ledgerOf(f)
	if l.stored == nil {
		l.stored = map[string][]ir.ExprID{}
		for _, s := range f.Stores {
			l.stored[f.LastName(s.Target)] = append(l.stored[f.LastName(s.Target)], s.Value)
		}
		for _, other := range f.Binds {
			if other.Kind == ir.Assign {
				l.stored[f.Str(other.Name)] = append(l.stored[f.Str(other.Name)], other.Value)
			}
		}
	}
	switch stored := l.stored[f.Str(b.Name)]; {
	case b.Value != 0 && b.Kind != ir.Parameter && (f.IsLocal(b.Scope) || len(stored) == 0):
		return b.Value
	case len(stored) == 1 && (b.Value == 0 || b.Value == stored[0] || f.Exprs[b.Value].Kind == ir.Scalar):
		return stored[0]
	}
	return 0
}

func (o *observer) describeType(d *draft, typ index.Expr, ours ThingKind) (things []Thing) {
	for _, v := range o.Instances(typ).Items {
		if v.Kind == resolve.OutsideType {
			things = append(things, Thing{Kind: OutsideThing, Name: v.Name})
		} else if v.Kind == resolve.InstanceType && v.Def.Decl().IsNode() {
			things = append(things, Thing{Kind: ours, Node: d.node(v.Def)})
		}
	}
	return things
}

// genericOf returns the names of the arguments of a type, if it has some and all are known.
func (o *observer) genericOf(f *index.File, typ ir.ExprID) (found []Arg) {
	var names []string
	if x := f.Exprs[typ]; x.Kind == ir.Apply {
		for _, id := range f.List(x.Items()) {
			if names = append(names, f.LastName(id)); f.LastName(id) == "" || len(o.Instances(index.Expr{File: f, ID: id}).Items) == 0 {
				return nil
			}
		}
		found = append(found, textArg(GenericPlace, strings.Join(names, ",")))
	}
	return found
}

func (o *observer) describeResult(d *draft, fn index.Def) {
	returned := o.returns(d, fn)
	result := o.describeType(d, index.Expr{File: fn.File, ID: fn.Decl().Type}, InstanceThing)
	if fn.Decl().Type == 0 {
		result = returned
	}
	d.Context.Surroundings = append(d.Context.Surroundings, Arg{Name: ResultPlace, Things: result}, Arg{Name: ReturnsPlace, Things: returned})
	d.Context.Surroundings = append(d.Context.Surroundings, o.genericOf(fn.File, fn.Decl().Type)...)
}

func (o *observer) returns(d *draft, fn index.Def) (things []Thing) {
	for _, r := range fn.File.ReturnsOf(fn.ID) {
		things = append(things, o.describeTerm(d, plainTerm(fn.File, r.Value), 1)...)
	}
	return things
}

// describeMade gives each function among some arguments what it returns, as its only item.
func (o *observer) describeMade(d *draft, args []Arg) {
	for _, arg := range args {
		for i, t := range arg.Things {
			if t.Kind == FunctionThing {
				arg.Things[i].Items = []Arg{{Things: o.returns(d, d.defs[t.Node])}}
			}
		}
	}
}

// opened describes a library's call or construction as the list of its arguments, if the use at hand has it so.
//
//	producer.send(new ProducerRecord<>("readings", value))
func (o *observer) opened(d *draft, t term, depth int) (_ Thing, ok bool) {
	for range maxSteps {
		if x := t.expr(); x.Kind == ir.Member || x.Kind == ir.Part || x.Kind == ir.Await { // `queue.Name`, of what declared it
			t = o.followed(t.part(x.X()), 0)
			continue
		} else if x.Kind != ir.Call && x.Kind != ir.New {
			break
		} else if slices.Contains(o.opens, index.LastSegment(t.File.LastName(t.ID))) {
			return o.describeItems(d, t, depth), true
		}
		next := receiverOf(t) // a builder's first call has what it is named
		if callees := o.Callees(t.Expr).Items; len(callees) == 1 && callees[0].Kind == resolve.FunctionType {
			if next, ok = soleResult(callees[0].Def); !ok {
				break
			}
		}
		t = o.followed(next, 0)
	}
	return Thing{}, false
}

// describeEntry describes a Pair whose key is no text as a list of the key and the value, which has the name EntryName.
func (o *observer) describeEntry(d *draft, pair term, value Arg, depth int) Arg {
	key := Arg{Things: o.describeTerm(d, pair.part(pair.expr().X()), depth+1)}
	return Arg{Name: EntryName, Things: []Thing{{Kind: ListThing, Items: []Arg{key, value}}}}
}

// EntryName is that of an item of a mapping whose key is no text, where Surroundings are wanted.
const EntryName = "@entry"
