package resolve

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Ancestor is a type in a lineage: one of ours with the methods that it declares, or a library's by its external name.
type Ancestor struct {
	index.Def
	Library string
	Methods []index.Def
}

// Implied is a call that no code spells, which a reader of its file has worked out.
type Implied struct {
	From ir.DeclID
	To   index.Def
	// Receiver is the declared type of the receiver, if the call may be dispatched.
	Receiver index.Def
	Site     ir.Span
	Via      graph.Via
}

// Depth is how far into a value its objects are sought.
type Depth uint8

// The depths. Each has the ones before it.
const (
	Itself Depth = iota
	Items        // what a container holds
	Fields       // and the fields of each object, by their types
)

func (r resolver) Lineage(of index.Def) (lineage []Ancestor) {
	r.ask(index.Expr{File: of.File})
	if of.Decl().Kind == ir.Function {
		owners := r.types.selfType(of.File, of.Decl().Body).Filter((*value.Value).IsOurs)
		if len(owners) != 1 || !of.IsMember() {
			return nil
		}
		of = owners[0].Def
	}
	for _, a := range r.types.ancestry(r.view.Main(of)) {
		if a.IsOutside() {
			lineage = append(lineage, Ancestor{Library: r.libraries.nameOf(a)})
		} else if a.File != nil {
			lineage = append(lineage, Ancestor{Def: a.Def, Methods: r.members.methodsOf(a)})
		}
	}
	return lineage
}

func (e *members) methodsOf(t *value.Value) (methods []index.Def) {
	holders := slices.Collect(e.view.Parts(t.Def))
	for _, apart := range e.attached(t, index.MembersOf, "") {
		if _, ok := e.matchOwner(apart.Def, t); ok && apart.Decl().Kind == ir.Function {
			methods = append(methods, apart.Def)
		} else if ok && !slices.Contains(holders, apart.Def) {
			holders = append(holders, apart.Def)
		}
	}
	for _, holder := range holders {
		f := holder.File
		for _, id := range e.view.Constructors(holder) {
			methods = append(methods, index.Def{File: f, ID: id})
		}
		for _, en := range e.view.Members(holder) {
			if x := f.Exprs[f.AllBinds[en.Bind].Value]; x.Kind == ir.Declared && f.Decls[x.A].Kind == ir.Function && !f.Decls[x.A].Is(ir.Constructor) {
				methods = append(methods, index.Def{File: f, ID: ir.DeclID(x.A)})
			}
		}
	}
	return slices.DeleteFunc(methods, func(m index.Def) bool { return !m.Decl().IsNode() })
}

func (r resolver) Functions(f *index.File, name string) (found []index.Def) {
	r.ask(index.Expr{File: f})
	values := r.names.inFile(f, name, callSpace)
	if len(values) == 0 && f.Rules.UnitMembers {
		values = r.names.inUnit(f.Unit, f, name, callSpace)
	}
	for _, v := range values {
		if v.Kind == value.Function && !v.IsOutside() && v.Decl().IsNode() {
			found = append(found, v.Def)
		}
	}
	return found
}

// maxObjects bounds the types that are found in one value.
const maxObjects = 256

func (r resolver) Objects(at index.Expr, depth Depth) (a Answer[Type]) {
	r.ask(at)
	var found value.Set
	var visit func(values value.Set)
	visit = func(values value.Set) {
		for _, v := range values {
			isNew := v.IsOurs() && !found.Any(func(seen *value.Value) bool { return seen.Def == v.Def })
			if isNew && len(found) == maxObjects {
				a.Cut |= value.TooManyRelatedTypes
				return
			} else if isNew {
				found = append(found, v)
			}
			for _, held := range v.Args {
				if depth > Itself {
					visit(held)
				}
			}
			if depth > Itself && !v.IsOurs() && v.Origin.File != nil && len(v.Args) == 0 {
				visit(r.containers.elements(v.Alone()).Filter((*value.Value).IsOurs))
			}
			if isNew && depth == Fields && v.Kind == value.Instance {
				visit(r.types.underlying(v))
				for _, en := range r.view.Members(v.Def) {
					if b := &v.File.AllBinds[en.Bind]; b.Kind == ir.Declare && b.Flags&ir.Static == 0 && !isHidden(v.File, b) {
						visit(r.types.typeOf(v.File, b.Type))
					}
				}
			}
		}
	}
	visit(r.eval(at.File, at.ID))
	a.Items = r.describeAll(found)
	return a
}

// isHidden reports whether a field is out of a library's sight.
func isHidden(f *index.File, field *ir.Bind) bool {
	return field.Flags&ir.Internal != 0 || isUnexported(f, f.Str(field.Name))
}

// isUnexported reports whether the case of a name keeps it within its unit.
func isUnexported(f *index.File, name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return f.Rules.UnitMembers && !unicode.IsUpper(first)
}

// isHandedOurs reports whether a call is given an object of ours, or is made on one. What only flows there does not count.
func (e *libraries) isHandedOurs(c call, traits Traits) bool {
	f := c.File
	isOurs := func(id ir.ExprID) bool {
		kind := f.Exprs[f.Unnamed(id)].Kind
		return kind != ir.String && kind != ir.Integer && kind != ir.Scalar && kind != ir.Text && e.eval(f, id).Any(func(v *value.Value) bool {
			if traits&Handed != 0 {
				return v.IsOurs() || v.HoldsOurs() || v.Origin.File != nil && f.Exprs[f.Unnamed(id)].Kind == ir.Literal
			}
			return v.IsOurs() && v.Kind == value.Instance && e.types.ancestry(v.Def).Any(func(a *value.Value) bool { return a.IsOutside() && !a.IsBuiltin(f.Rules.Top) })
		})
	}
	if callee := f.Exprs[f.Plain(c.expr().X())]; traits&Handed != 0 {
		if (callee.Kind == ir.Member || callee.Kind == ir.Path) && isOurs(callee.X()) || callee.Kind == ir.Path || callee.Kind == ir.Name && f.Rules.ImplicitSelf {
			return true
		}
	}
	return slices.ContainsFunc(c.arguments(), isOurs)
}

func (r resolver) Instances(typ index.Expr) Answer[Type] {
	r.ask(typ)
	return Answer[Type]{Items: r.describeAll(r.types.typeOf(typ.File, typ.ID).Filter(func(v *value.Value) bool {
		return v.Kind != value.TypeParam && !v.IsBuiltin(typ.File.Rules.Null) && !v.IsBuiltin(typ.File.Rules.Top)
	}))}
}

func (r resolver) Generated(at index.Expr) []string {
	r.ask(at)
	return r.libraries.generatedNames(r.calls.callees(call(at)), call(at))
}

// generatedNames returns the qualified names that a call has in generated code of ours, which is much like a library.
//
//	stub = WeatherStub(channel); stub.Lookup(place)  # coast_pb2_grpc.WeatherStub.Lookup
func (e *libraries) generatedNames(callees value.Set, c call) (names []string) {
	f, bound := c.File, false
	for _, v := range callees {
		if v.Kind == value.Function && !v.IsOutside() {
			if bound = true; v.File.Generated {
				names = append(names, v.File.Module+"."+v.ExternalName())
			}
		}
	}
	if callee := f.Exprs[f.Plain(c.expr().X())]; !bound && !f.Rules.FixedMembers && callee.Kind == ir.Member && c.expr().Kind == ir.Call {
		for _, v := range e.eval(f, callee.X()) {
			if v.IsOurs() && v.File.Generated {
				names = append(names, v.File.Module+"."+v.ExternalName()+"."+f.LastName(c.ID))
			}
		}
	}
	return names
}
