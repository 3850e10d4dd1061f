package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A value and the references to it may each have a method of one name. Values do not keep their
// references, so those are read off the declarations that an expression names, as for twins.
//
//	impl IntoIterator for Shelf { … }
//	impl IntoIterator for &Shelf { … }  // (&shelf).into_iter() means this one

// borrows are the references that lead to a value, outermost first, a letter each. A value itself has none.
type borrows string

const (
	lent        borrows = "&"
	lentMutably borrows = "m"
)

func borrowsOf(qualifier ir.Op) borrows {
	switch qualifier {
	case ir.Immutable:
		return lent
	case ir.Mutable, ir.AddressOf:
		return lentMutably
	}
	return ""
}

// borrowsOfOwner returns those of the type that a method's Extension is for.
func borrowsOfOwner(method index.Def) borrows {
	return borrowsOf(method.File.Exprs[method.Parent().Decl().Owner].Op)
}

// borrowsOfReceiver returns those with which a method gets its receiver.
func borrowsOfReceiver(method index.Def) borrows {
	switch params := method.File.ParamsOf(method.ID); {
	case len(params) > 0 && params[0].Flags&ir.Lent != 0:
		return lent + borrowsOfOwner(method)
	case len(params) > 0 && params[0].Flags&ir.LentMutably != 0:
		return lentMutably + borrowsOfOwner(method)
	}
	return borrowsOfOwner(method)
}

// byOwnership keeps, of the methods of a value and of the references to it, those that a call means.
// It reports false, and keeps all, if the call does not show which.
func (e *overloads) byOwnership(group value.Set, c call) (value.Set, bool) {
	if c.File == nil || !c.File.Rules.Ownership || group.Any(func(fn *value.Value) bool { return fn.Kind != value.Function }) ||
		!group.Any(func(fn *value.Value) bool { return borrowsOfOwner(fn.Def) != borrowsOfOwner(group[0].Def) }) {
		return group, true
	}
	f, callee := c.File, c.File.Exprs[c.expr().X()]
	if callee.Kind == ir.Apply {
		callee = f.Exprs[callee.X()]
	}
	receiver := callee.X()
	if callee.Kind == ir.Path {
		if !e.resolve(f, callee.X(), typeSpace).Any((*value.Value).IsContract) || len(c.arguments()) == 0 {
			named, _ := e.borrowsOfType(f, callee.X())
			return value.Preferring(group, func(fn *value.Value) bool { return borrowsOfOwner(fn.Def) == named }), true
		}
		receiver = c.arguments()[0]
	}
	given, known := e.borrowsOfValue(f, receiver, maxDerefs)
	for ; known; given = given[1:] {
		for _, added := range []borrows{"", lent, lentMutably} {
			if found := group.Filter(func(fn *value.Value) bool { return borrowsOfReceiver(fn.Def) == added+given }); len(found) > 0 {
				return found, true
			}
		}
		if given == "" {
			break
		}
	}
	return group, false
}

// borrowsOfType returns those that a written type has. A type parameter or an alias may stand for any.
func (e *overloads) borrowsOfType(f *index.File, typ ir.ExprID) (_ borrows, known bool) {
	x := f.Exprs[typ]
	own := borrowsOf(x.Op)
	if x.Kind == ir.SelfType {
		_, owner := f.Enclosing(ir.ScopeID(x.A))
		return own + borrowsOf(f.Exprs[f.Decls[owner].Owner].Op), true
	}
	return own, typ != 0 && (own != "" || !e.resolve(f, typ, typeSpace).Any(func(t *value.Value) bool {
		return t.File != nil && (t.Decl().Kind == ir.TypeParam || t.Decl().Kind == ir.Alias)
	}))
}

func (e *overloads) borrowsOfValue(f *index.File, id ir.ExprID, depth int) (_ borrows, known bool) {
	x := f.Exprs[id]
	if own := borrowsOf(x.Op); own != "" {
		inner := borrows("")
		if x.Kind == ir.Self {
			inner = borrowsOfSelf(f, x)
		}
		return own + inner, true
	}
	switch {
	case depth == 0:
		return "", false
	case x.Kind == ir.Self:
		return borrowsOfSelf(f, x), true
	case x.Kind == ir.String:
		return lent, true
	case x.Kind == ir.Narrowed:
		return e.borrowsOfValue(f, x.X(), depth-1)
	case x.Kind == ir.Unary && x.Op == ir.Dereference:
		outer, known := e.borrowsOfValue(f, x.X(), depth-1)
		return outer[min(1, len(outer)):], known
	case slices.Contains([]ir.ExprKind{ir.New, ir.Literal, ir.Scalar, ir.Text, ir.Tuple, ir.Binary, ir.Index}, x.Kind):
		return "", true
	}
	if x.Kind == ir.Call {
		return e.borrowsOfResult(call{File: f, ID: id})
	}
	if written, _ := e.writtenType(f, id); written.File != nil {
		return e.borrowsOfType(written.File, written.ID)
	}
	if b := e.localOf(f, id); b != nil && b.Kind == ir.Declare {
		return e.borrowsOfValue(f, b.Value, depth-1)
	}
	return "", false
}

func borrowsOfSelf(f *index.File, self ir.Expr) borrows {
	method, _ := f.Enclosing(ir.ScopeID(self.A))
	return borrowsOfReceiver(index.Def{File: f, ID: method})
}

// borrowsOfResult is borrowsOfValue for a call. A type argument that only its result has is no reference: `collect::<Vec<_>>()`.
func (e *overloads) borrowsOfResult(c call) (_ borrows, known bool) {
	callees := e.calls.callees(c)
	if len(callees) != 1 || callees[0].File == nil {
		return "", false
	}
	fn := callees[0]
	if fn.Kind == value.Class || fn.Decl().Kind == ir.Variant || len(fn.Args) == 1 && len(fn.PassedParameters()) == 0 && fn.File.Exprs[fn.Decl().Type].Op == ir.NoOp {
		return "", true
	}
	return e.borrowsOfType(fn.File, fn.Decl().Type)
}

// amongExtensions chooses among methods that fit a call equally. The call may name the alias that one is declared
// under, or borrow an argument as only one does. Otherwise types that are not followed decide, and each is a guess.
func (e *overloads) amongExtensions(methods value.Set, c call) value.Set {
	f := c.File
	if callee := f.Exprs[c.expr().X()]; callee.Kind == ir.Path {
		methods = value.Preferring(methods, func(fn *value.Value) bool {
			return fn.File.LastName(fn.Parent().Decl().Owner) == f.LastName(callee.X())
		})
	}
	for arg, i := range matched(methods[0], c) {
		if given, known := e.borrowsOfValue(f, arg, maxDerefs); known && i >= 0 {
			methods = value.Preferring(methods, func(fn *value.Value) bool {
				return i < len(fn.File.ParamsOf(fn.ID)) && borrowsOf(qualifierOf(fn.Def, i)) == given[:min(1, len(given))]
			})
		}
	}
	if areVariants(methods) {
		return methods
	}
	return methods.With(value.Ambiguous|value.Inferred, 0)
}

// areVariants reports whether some members are one, written for several builds: their Extensions are spelled alike.
func areVariants(members value.Set) bool {
	head := func(m *value.Value) string { return m.File.Str(m.Parent().Decl().TypeText) }
	return members.Any(func(m *value.Value) bool { return m.Kind != value.Function }) ||
		!members.Any(func(m *value.Value) bool { return head(m) != head(members[0]) })
}

// dereferenced returns what `*x` gives: what a smart pointer holds, unless x is a reference to that.
func (e *overloads) dereferenced(f *index.File, operand ir.ExprID) value.Set {
	return e.eval(f, operand).FlatMap(func(v *value.Value) value.Set {
		if v.Kind == value.Instance && len(e.members.behind(v)) > 0 {
			if given, known := e.borrowsOfValue(f, operand, maxDerefs); known && given == "" {
				return e.members.behind(v)
			}
		}
		return v.Alone()
	})
}
