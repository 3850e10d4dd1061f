package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// maxDepth bounds the nesting that is read. Real code stays under a hundred.
const maxDepth = 1000

// descend reports whether n is there and within reach; if so, ascend must follow.
func (l *lowerer) descend(n ast.Node) bool {
	if n == nil {
		return false
	}
	if l.depth == maxDepth {
		if len(l.Diagnostics) < maxDiagnostics {
			l.Diagnose(l.span(n).Line, "nested more than "+strconv.Itoa(maxDepth)+" deep")
		}
		return false
	}
	l.depth++
	return true
}

func (l *lowerer) ascend() { l.depth-- }

// value lowers an expression that is passed, stored or returned.
func (l *lowerer) value(e ast.Expr) ir.ExprID {
	x := l.expr(e)
	if name := calleeName(e); name != nil && x != 0 {
		switch l.Exprs[x].Kind {
		case ir.Name, ir.Member, ir.Apply:
			l.Site(ir.ReferenceSite, x, l.span(name))
		}
	}
	return x
}

func (l *lowerer) values(list []ast.Expr) []ir.ExprID {
	values := make([]ir.ExprID, len(list))
	for i, e := range list {
		values[i] = l.value(e)
	}
	return values
}

func (l *lowerer) expr(expr ast.Expr) ir.ExprID {
	if !l.descend(expr) {
		return 0
	}
	defer l.ascend()
	switch e := expr.(type) {
	case *ast.Ident:
		if e.Name == "nil" || e.Name == "true" || e.Name == "false" {
			return 0
		}
		return l.Name(e.Name)
	case *ast.BasicLit:
		if e.Kind != token.STRING {
			return 0
		}
		text, _ := strconv.Unquote(e.Value)
		return l.String(text)
	case *ast.SelectorExpr:
		return l.Member(l.expr(e.X), e.Sel.Name)
	case *ast.CallExpr:
		return l.call(e)
	case *ast.CompositeLit:
		return l.composite(e, 0, nil)
	case *ast.FuncLit:
		return l.funcLit(e, ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: l.span(e)})
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.StarExpr:
		return l.expr(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			return l.Elem(l.expr(e.X))
		}
		return l.expr(e.X)
	case *ast.BinaryExpr:
		return l.binary(e)
	case *ast.IndexExpr:
		if isTypeLiteral(e.Index) {
			return l.Apply(l.expr(e.X), l.typ(e.Index))
		}
		return l.Index(l.expr(e.X), l.expr(e.Index))
	case *ast.IndexListExpr:
		return l.Apply(l.expr(e.X), l.types(e.Indices)...)
	case *ast.SliceExpr:
		x := l.expr(e.X)
		l.expr(e.Low)
		l.expr(e.High)
		l.expr(e.Max)
		return x
	case *ast.TypeAssertExpr:
		if e.Type == nil {
			return l.expr(e.X)
		}
		return l.Cast(l.expr(e.X), l.typ(e.Type))
	}
	return 0
}

// binary walks a chain of operators in a loop, so that a long one is not deep.
func (l *lowerer) binary(last *ast.BinaryExpr) ir.ExprID {
	chain := append(make([]*ast.BinaryExpr, 0, 8), last)
	for left, ok := last.X.(*ast.BinaryExpr); ok; left, ok = left.X.(*ast.BinaryExpr) {
		chain = append(chain, left)
	}
	x := l.expr(chain[len(chain)-1].X)
	for _, e := range slices.Backward(chain) {
		if e.Op == token.LAND || e.Op == token.LOR {
			l.branch(e.OpPos, e.Y.End())
		}
		switch y := l.expr(e.Y); {
		case e.Op.Precedence() <= token.EQL.Precedence():
			x = 0
		case x == 0 && e.Op != token.SHL && e.Op != token.SHR:
			x = l.Operator(y, 0)
		default:
			x = l.Operator(x, y)
		}
	}
	return x
}

// calleeName returns the identifier that an expression ends in.
func calleeName(expr ast.Expr) *ast.Ident {
	for {
		switch e := expr.(type) {
		case *ast.Ident:
			return e
		case *ast.SelectorExpr:
			return e.Sel
		case *ast.ParenExpr:
			expr = e.X
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.IndexListExpr:
			expr = e.X
		default:
			return nil
		}
	}
}

func (l *lowerer) call(e *ast.CallExpr) ir.ExprID {
	if isTypeLiteral(e.Fun) && len(e.Args) == 1 {
		return l.Cast(l.value(e.Args[0]), l.typ(e.Fun))
	}
	callee := l.expr(e.Fun)
	var args []ir.ExprID
	if len(e.Args) > 0 && isTypeLiteral(e.Args[0]) { // make and new
		args = append([]ir.ExprID{l.Meta(l.typ(e.Args[0]))}, l.values(e.Args[1:])...)
	} else {
		args = l.values(e.Args)
	}
	if e.Ellipsis.IsValid() && len(args) > 0 {
		args[len(args)-1] = l.Spread(args[len(args)-1])
	}
	call := l.Call(callee, args...)
	kind, start := ir.CallSite, e.Lparen
	if name := calleeName(e.Fun); name != nil {
		start = name.Pos()
	} else if _, ok := ast.Unparen(e.Fun).(*ast.FuncLit); ok {
		kind = ir.ImpliedSite
	}
	span := l.between(start, e.End())
	l.Site(kind, call, span)
	if name, ok := e.Fun.(*ast.Ident); ok && name.Name == "panic" && len(args) == 1 {
		l.Site(ir.RaiseSite, args[0], span)
	}
	return call
}
