package golang

import (
	"go/ast"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (l *lowerer) typeSpec(s *ast.TypeSpec, group *ast.GenDecl) {
	var whole ast.Node = s
	doc := s.Doc
	if !group.Lparen.IsValid() {
		whole, doc = group, group.Doc
	}
	d := l.named(ir.Class, s.Name, whole, doc)
	literal := ast.Unparen(s.Type)
	switch literal.(type) {
	case *ast.StructType:
		d.Kind = ir.Struct
	case *ast.InterfaceType:
		d.Kind, d.Flags = ir.Interface, d.Flags|ir.Structural
	default:
		if s.Assign.IsValid() {
			d.Kind = ir.Alias
		}
	}
	id := l.Open(d)
	l.typeParams(s.TypeParams)
	if !l.members(literal) {
		underlying := l.typ(literal)
		l.Decl(id).Type = underlying
	}
	l.close(whole)
}

// members fills the current declaration from a struct or interface type, and
// reports whether t is one.
func (l *lowerer) members(t ast.Expr) bool {
	var embedded []ir.ExprID
	switch t := t.(type) {
	case *ast.StructType:
		for _, field := range t.Fields.List {
			outer := l.Within(l.text(field))
			typ := l.typ(field.Type)
			for _, name := range field.Names {
				l.Bind(ir.Declare, l.written(name), typ, 0)
			}
			if name := calleeName(field.Type); len(field.Names) == 0 && name != nil {
				embedded = append(embedded, typ)
				l.Bind(ir.Declare, l.written(name), typ, 0)
			}
			l.Resume(outer)
		}
	case *ast.InterfaceType:
		for _, field := range t.Methods.List {
			signature, isMethod := field.Type.(*ast.FuncType)
			if !isMethod || len(field.Names) == 0 {
				embedded = append(embedded, l.typ(field.Type))
				continue
			}
			d := l.named(ir.Function, field.Names[0], field, field.Doc)
			d.Flags |= ir.Abstract
			outer := l.Within(l.text(field))
			l.Open(d)
			l.signature(signature, false)
			l.close(field)
			l.Resume(outer)
		}
	default:
		return false
	}
	l.Decl(l.Current()).Bases = l.List(embedded...)
	return true
}

// typ lowers a type.
func (l *lowerer) typ(e ast.Expr) ir.ExprID {
	if !l.descend(e) {
		return 0
	}
	defer l.ascend()
	switch t := e.(type) {
	case *ast.Ident:
		return l.Name(l.written(t))
	case *ast.SelectorExpr:
		return l.Path(l.typ(t.X), l.written(t.Sel))
	case *ast.StarExpr:
		return l.typ(t.X)
	case *ast.ParenExpr:
		return l.typ(t.X)
	case *ast.UnaryExpr: // ~T
		return l.typ(t.X)
	case *ast.BinaryExpr: // `A | B` has no methods of its own
		l.typ(t.X)
		l.typ(t.Y)
	case *ast.ArrayType:
		l.expr(t.Len)
		return l.Apply(l.Builtin(sliceType), l.typ(t.Elt))
	case *ast.MapType:
		return l.Apply(l.Builtin(mapType), l.typ(t.Key), l.typ(t.Value))
	case *ast.ChanType:
		return l.Apply(l.Builtin(chanType), l.typ(t.Value))
	case *ast.IndexExpr:
		return l.Apply(l.typ(t.X), l.typ(t.Index))
	case *ast.IndexListExpr:
		return l.Apply(l.typ(t.X), l.types(t.Indices)...)
	case *ast.FuncType:
		id := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract})
		l.signature(t, false)
		l.Leave()
		return l.Declared(id)
	case *ast.StructType:
		return l.anonymousType(t, ir.Decl{Kind: ir.Struct, Flags: ir.Anonymous})
	case *ast.InterfaceType:
		if len(t.Methods.List) == 0 {
			return l.Builtin("any")
		}
		return l.anonymousType(t, ir.Decl{Kind: ir.Interface, Flags: ir.Anonymous | ir.Structural})
	}
	return 0
}

func (l *lowerer) types(list []ast.Expr) []ir.ExprID {
	types := make([]ir.ExprID, len(list))
	for i, t := range list {
		types[i] = l.typ(t)
	}
	return types
}

func (l *lowerer) anonymousType(t ast.Expr, d ir.Decl) ir.ExprID {
	id := l.Open(d)
	l.members(t)
	l.Leave()
	return l.Declared(id)
}

// isTypeLiteral reports whether e can only be a type.
func isTypeLiteral(e ast.Expr) bool {
	switch t := e.(type) {
	case *ast.ParenExpr:
		return isTypeLiteral(t.X)
	case *ast.StarExpr:
		return isTypeLiteral(t.X)
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
		return true
	}
	return false
}
