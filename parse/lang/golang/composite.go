package golang

import (
	"go/ast"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// composite lowers a literal. One that leaves out its type has typ, which is
// written at like if that is in sight.
func (l *lowerer) composite(e *ast.CompositeLit, typ ir.ExprID, like ast.Expr) ir.ExprID {
	if e.Type != nil {
		typ, like = l.typ(e.Type), e.Type
	}
	parts := elementTypes{whole: typ}
	parts.keepsStrings = !l.Test && len(e.Elts) <= maxRow && (e.Type != nil || slices.ContainsFunc(e.Elts, isNotConstant))
	switch t := like.(type) {
	case *ast.ArrayType:
		parts.container, parts.item = true, t.Elt
	case *ast.MapType:
		parts.container, parts.key, parts.item = true, t.Key, t.Value
	}
	var args []ir.ExprID
	kept := 0
	for _, element := range e.Elts {
		var value ir.ExprID
		pair, keyed := element.(*ast.KeyValueExpr)
		if !keyed {
			value = l.element(element, &parts, false)
		} else if field, ok := pair.Key.(*ast.Ident); ok && !parts.container {
			if value = l.element(pair.Value, &parts, false); value != 0 {
				value = l.Named(field.Name, value)
			}
		} else {
			l.element(pair.Key, &parts, true)
			value = l.element(pair.Value, &parts, false)
		}
		if value != 0 || !keyed && !parts.container {
			args = append(args, value)
		}
		if value != 0 {
			kept = len(args)
		}
	}
	made := l.New(typ, args[:kept]...)
	switch name := calleeName(e.Type); {
	case name != nil:
		l.Site(ir.CallSite, made, l.between(name.Pos(), e.End()))
	case !parts.container && kept > 0:
		l.Site(ir.ImpliedSite, made, l.span(e))
	}
	return made
}

// elementTypes is what the elements of a literal need, should they leave out their types.
type elementTypes struct {
	whole        ir.ExprID
	container    bool
	keepsStrings bool
	key, item    ast.Expr
	keyType      ir.ExprID
	itemType     ir.ExprID
}

// maxRow bounds the literals whose strings are kept: options, and the rows of a table of routes.
const maxRow = 12

func isNotConstant(element ast.Expr) bool {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		element = pair.Value
	}
	_, isConstant := element.(*ast.BasicLit)
	return !isConstant
}

// element lowers a key or an item of a literal. Most constants are left out: tables of them are large.
func (l *lowerer) element(element ast.Expr, parts *elementTypes, isKey bool) ir.ExprID {
	if _, ok := element.(*ast.BasicLit); ok && !parts.keepsStrings {
		return 0
	}
	inner, ok := element.(*ast.CompositeLit)
	if !ok || inner.Type != nil {
		if value := l.value(element); parts.keepsStrings || l.mayHoldFunction(value) {
			return value
		}
		return 0
	}
	if !l.descend(inner) {
		return 0
	}
	defer l.ascend()
	typ, like, part := &parts.itemType, parts.item, l.Elem
	if isKey {
		typ, like, part = &parts.keyType, parts.key, l.Key
	}
	if *typ == 0 {
		*typ = l.TypeOf(part(l.Cast(0, parts.whole)))
	}
	made := l.composite(inner, *typ, like)
	if l.Exprs[made].Items() == 0 {
		l.Exprs = l.Exprs[:made]
		return 0
	}
	return made
}
