package golang

import (
	"go/ast"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// composite lowers a literal. One that leaves out its type has typ, which is
// written at like if that is in sight.
func (l *lowerer) composite(e *ast.CompositeLit, typ ir.ExprID, like ast.Expr) ir.ExprID {
	if e.Type != nil {
		typ, like = l.typ(e.Type), e.Type
	}
	parts, isContainer := elementTypes{whole: typ}, false
	switch t := like.(type) {
	case *ast.ArrayType:
		isContainer, parts.item = true, t.Elt
	case *ast.MapType:
		isContainer, parts.key, parts.item = true, t.Key, t.Value
	}
	height, varying := len(l.stack), l.varying
	for _, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); !keyed {
			l.push(l.element(element, &parts, false))
		} else if field, ok := pair.Key.(*ast.Ident); ok && !isContainer {
			l.push(l.Named(l.written(field), l.element(pair.Value, &parts, false)))
		} else {
			l.push(l.Pair(l.element(pair.Key, &parts, true), l.element(pair.Value, &parts, false)))
		}
	}
	made := l.New(typ, l.pop(height)...)
	switch name := calleeName(e.Type); {
	case name != nil:
		l.Site(ir.CallSite, made, l.between(name.Pos(), e.End()))
	case !isContainer && l.varying > varying: // a row of constants gives no edge
		l.Site(ir.ImpliedSite, made, l.span(e))
	}
	return made
}

// elementTypes is what the elements of a literal need, should they leave out their types.
type elementTypes struct {
	whole             ir.ExprID
	key, item         ast.Expr
	keyType, itemType ir.ExprID
}

// element lowers a key or an item of a literal.
func (l *lowerer) element(element ast.Expr, parts *elementTypes, isKey bool) ir.ExprID {
	inner, ok := element.(*ast.CompositeLit)
	if !ok || inner.Type != nil {
		value := l.value(element)
		if kind := l.Exprs[value].Kind; kind != ir.Scalar && kind != ir.String && kind != ir.Binary {
			l.varying++
		}
		return value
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
	return l.composite(inner, *typ, like)
}
