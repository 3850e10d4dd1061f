package index

import (
	"unicode"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Place is where a literal stands, and so what decides the type expected of it.
type Place struct {
	Kind PlaceKind
	Row  int32
}

// PlaceKind is the table that a Place is a row of.
type PlaceKind uint8

const (
	InExpr PlaceKind = iota + 1
	InBind
	InStore
	InReturn
	InObject // it is spread into the literal that is this row of Decls
)

// indexPlaces finds the place of each function literal, object literal, mapping and untyped
// New, and of the expressions that hold them.
func (f *File) indexPlaces() {
	wants := make([]bool, len(f.Exprs))
	record := func(child ir.ExprID, p Place) bool {
		if !wants[child] {
			return false
		}
		if known := f.Places[child]; f.IsCast(known) && f.Exprs[child].Kind == ir.Literal { // const all = [{…}] satisfies Item[]
			return false
		}
		put(&f.Places, child, p)
		if x := f.Exprs[child]; x.Kind == ir.Declared && (p.Kind != InBind || f.Literals[ir.DeclID(x.A)] == 0) {
			put(&f.Literals, ir.DeclID(x.A), child)
		}
		return true
	}
	for i, x := range f.Exprs {
		here := Place{InExpr, int32(i)}
		switch x.Kind {
		case ir.Declared:
			d := &f.Decls[x.A]
			wants[i] = d.Kind == ir.Object || d.Kind == ir.Function && !d.Is(ir.Abstract) && (!f.Rules.TypedSignatures || d.Is(ir.Anonymous|ir.Unbound))
		case ir.Call, ir.New, ir.Literal, ir.Tuple, ir.Union:
			for _, item := range f.List(x.Items()) {
				wants[i] = record(item, here) && x.Kind != ir.New || wants[i]
			}
			wants[i] = wants[i] || x.Kind == ir.New && x.A == 0 || x.Kind == ir.Literal && f.namesKeys(x)
		case ir.Pair:
			wants[i] = record(x.Y(), here)
		case ir.Spread:
			wants[i] = record(x.X(), here)
		case ir.Binary:
			if x.Op.IsShortCircuit() || x.Op == ir.Add { // `options ?? {…}`, `clicked += e => …`
				first := record(x.X(), here)
				wants[i] = record(x.Y(), here) || first
			}
		case ir.Cast:
			record(x.X(), here)
		}
	}
	for i, b := range f.Binds {
		if b.Kind != ir.Link && (b.Kind != ir.Define || f.Decls[f.Scopes[b.Scope].Decl].Kind == ir.Object) {
			record(b.Value, Place{InBind, int32(i)})
		}
	}
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind == ir.Object {
			for _, spread := range f.List(d.Bases) {
				record(spread, Place{InObject, int32(i)})
			}
		}
	}
	for i, s := range f.Stores {
		record(s.Value, Place{InStore, int32(i)})
	}
	for i, r := range f.Returns {
		record(r.Value, Place{InReturn, int32(i)})
	}
}

// namesKeys reports whether a Literal is a mapping whose keys may be the fields of a type: `{"size": 1}`.
func (f *File) namesKeys(x ir.Expr) bool {
	items := f.List(x.Items())
	return x.A != 0 && len(items) > 0 && f.Exprs[items[len(items)-1]].Kind == ir.Pair && f.Positions[items[len(items)-1]] != 0
}

// HoldsFunction reports whether an argument is a function literal, or an object
// literal that may hold one.
func (f *File) HoldsFunction(id ir.ExprID) bool {
	x := f.Exprs[id]
	if x.Kind == ir.Pair {
		x = f.Exprs[x.Y()]
	}
	return x.Kind == ir.Declared
}

// IsCast reports whether a place is the operand of a Cast.
func (f *File) IsCast(p Place) bool { return p.Kind == InExpr && f.Exprs[p.Row].Kind == ir.Cast }

// IsTag reports whether an expression is a string, or is named like a constant: `"add"`, `ADD`, `Kind.Add`.
func (f *File) IsTag(id ir.ExprID) bool {
	x := f.Exprs[id]
	if x.Kind == ir.Member {
		x = f.Exprs[x.X()]
	}
	if x.Kind == ir.Name {
		first, _ := utf8.DecodeRuneInString(f.Str(ir.Str(x.A)))
		return unicode.IsUpper(first)
	}
	return f.Exprs[id].Kind == ir.String
}
