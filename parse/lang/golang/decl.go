package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"strconv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (l *lowerer) decl(decl ast.Decl) {
	defer l.Resume(l.Within(l.text(decl)))
	switch d := decl.(type) {
	case *ast.FuncDecl:
		l.funcDecl(d)
	case *ast.GenDecl:
		var repeated constant
		defer func(outer string) { l.iota = outer }(l.iota)
		for i, spec := range d.Specs {
			if d.Tok == token.CONST {
				l.iota = strconv.Itoa(i)
			}
			if d.Lparen.IsValid() {
				l.Within(l.text(spec))
			}
			switch s := spec.(type) {
			case *ast.ImportSpec:
				l.importSpec(s)
			case *ast.TypeSpec:
				l.typeSpec(s, d)
			case *ast.ValueSpec:
				repeated = l.valueSpec(s, d, repeated)
			}
		}
	}
}

func (l *lowerer) importSpec(s *ast.ImportSpec) {
	path, err := strconv.Unquote(s.Path.Value)
	if err != nil {
		return
	}
	module := l.Import(path, l.span(s))
	switch {
	case s.Name == nil:
		l.Imports[len(l.Imports)-1].SelfNamed, l.imported[path] = true, true
	case s.Name.Name == ".":
		l.Wildcard(module)
	case s.Name.Name != "_":
		l.Bind(ir.Link, l.written(s.Name), 0, module).Flags = ir.Internal
	}
}

// constant is the type and the value that the constants after it repeat.
type constant struct{ typ, value ir.ExprID }

// valueSpec declares variables or constants. A constant with no value repeats what valueSpec
// returned for the one before, at its own position.
func (l *lowerer) valueSpec(s *ast.ValueSpec, group *ast.GenDecl, repeated constant) constant {
	typ, isConstant, height := l.typ(s.Type), group.Tok == token.CONST, len(l.stack)
	names := make([]ast.Expr, len(s.Names))
	for i, name := range s.Names {
		names[i] = name
	}
	l.pushAssigned(names, s.Values, cmp.Or(s.Doc, group.Doc))
	values := l.pop(height)
	if isConstant && len(s.Values) == 0 {
		for i := range values {
			typ, values[i] = repeated.typ, l.Binary(ir.OtherOp, repeated.value, l.Scalar(untyped, l.iota))
		}
	} else if len(values) > 0 {
		repeated.value = values[0]
	}
	for i, name := range s.Names {
		switch {
		case isBlank(name):
			l.Eval(values[i])
		case isConstant:
			l.Bind(ir.Declare, l.written(name), typ, values[i]).Flags = ir.Constant
		case len(s.Values) == 0:
			l.declareZero(name, typ)
		default:
			l.Bind(ir.Declare, l.written(name), typ, values[i])
		}
	}
	if typ == 0 && len(values) == 1 && l.Exprs[values[0]].Kind == ir.Call { // Kind(iota)
		typ = l.Exprs[values[0]].X()
	}
	return constant{typ, repeated.value}
}

// named starts the declaration of a name.
func (l *lowerer) named(kind ir.DeclKind, name *ast.Ident, whole ast.Node, doc *ast.CommentGroup) ir.Decl {
	d := ir.Decl{Kind: kind, Name: l.Str(name.Name), Pos: l.PosOf(l.written(name)), Span: l.span(whole), Doc: l.doc(doc)}
	if name.IsExported() {
		d.Flags |= ir.Exported
	}
	if name.Name == "_" {
		d.Flags |= ir.Unbound
	}
	return d
}

func (l *lowerer) funcDecl(fn *ast.FuncDecl) {
	d := l.named(ir.Function, fn.Name, fn, fn.Doc)
	if fn.Recv != nil || fn.Name.Name == "init" {
		d.Flags |= ir.Unbound
	}
	id := l.Open(d)
	var receiver *ast.Field
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		receiver = fn.Recv.List[0]
		l.receiverTypeParams(receiver.Type)
		owner := l.typ(receiver.Type)
		l.Decl(id).Owner = owner
	}
	l.signature(fn.Type, true)
	if receiver != nil && len(receiver.Names) > 0 {
		l.Bind(ir.Declare, l.written(receiver.Names[0]), l.Decl(id).Owner, 0)
	}
	l.body(fn.Type, fn.Body)
	l.close(fn)
}

// body lowers the code of the current function, which shares a scope with its parameters.
func (l *lowerer) body(t *ast.FuncType, code *ast.BlockStmt) {
	if code != nil {
		outer := l.results
		l.results = t.Results
		l.stmts(code.List)
		l.results = outer
	}
}

func (l *lowerer) receiverTypeParams(receiver ast.Expr) {
	var params []ast.Expr
	switch t := receiver.(type) {
	case *ast.StarExpr:
		l.receiverTypeParams(t.X)
	case *ast.IndexExpr:
		params = []ast.Expr{t.Index}
	case *ast.IndexListExpr:
		params = t.Indices
	}
	for _, param := range params {
		if name, ok := param.(*ast.Ident); ok {
			l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str(name.Name), Pos: l.PosOf(l.written(name))})
			l.Leave()
		}
	}
}

func (l *lowerer) typeParams(list *ast.FieldList) {
	if list == nil {
		return
	}
	// All are declared before any bound is lowered, as a bound may mention a later one.
	next := ir.DeclID(len(l.Decls))
	for _, field := range list.List {
		for _, name := range field.Names {
			l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str(name.Name), Pos: l.PosOf(l.written(name))})
			l.Leave()
		}
	}
	for _, field := range list.List {
		bounds := l.List(l.typ(field.Type))
		for range field.Names {
			l.Decl(next).Bases = bounds
			next++
		}
	}
}

// signature fills in the current function. Every type is lowered before any name
// is bound, since a parameter may be named like a package that a later one uses.
func (l *lowerer) signature(t *ast.FuncType, hasBody bool) {
	l.typeParams(t.TypeParams)
	params, results := l.fields(t.Params), l.fields(t.Results)
	d := l.Decl(l.Current())
	if len(results) > 0 && d.IsNode() {
		d.TypeText = l.Excerpt(l.text(t.Results))
	}
	if len(results) == 1 {
		d.Type = results[0].Type
	} else if len(results) > 1 {
		types := make([]ir.ExprID, len(results))
		for i, r := range results {
			types[i] = r.Type
		}
		d.Type = l.Tuple(types...)
	}
	for _, p := range params {
		l.Param(p)
	}
	if t.Results != nil {
		for _, field := range t.Results.List {
			for _, name := range field.Names {
				if hasBody {
					l.declareZero(name, results[0].Type)
				} else {
					l.Namesake(l.written(name))
				}
				results = results[1:]
			}
		}
	}
}

func (l *lowerer) fields(list *ast.FieldList) []ir.Param {
	if list == nil {
		return nil
	}
	params := make([]ir.Param, 0, list.NumFields())
	for _, field := range list.List {
		p := ir.Param{TypeText: l.Excerpt(l.text(field.Type))}
		if dots, ok := field.Type.(*ast.Ellipsis); ok {
			p.Type, p.Flags = l.typ(dots.Elt), ir.Variadic
		} else {
			p.Type = l.typ(field.Type)
		}
		if len(field.Names) == 0 {
			params = append(params, p)
		}
		for _, name := range field.Names {
			p.Name, p.Pos = l.Str(name.Name), l.PosOf(l.written(name))
			params = append(params, p)
		}
	}
	return params
}

// funcLit lowers a function literal; d has its name, if it is bound to one.
func (l *lowerer) funcLit(fn *ast.FuncLit, d ir.Decl) ir.ExprID {
	id := l.Open(d)
	l.signature(fn.Type, true)
	l.body(fn.Type, fn.Body)
	l.close(fn)
	return l.Declared(id)
}
