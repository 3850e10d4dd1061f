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

func (l *lowerer) push(x ir.ExprID) { l.stack = append(l.stack, x) }

// pop removes what was pushed since the stack had a height. The result is valid until the next push.
func (l *lowerer) pop(height int) []ir.ExprID {
	items := l.stack[height:]
	l.stack = l.stack[:height]
	return items
}

func (l *lowerer) pushValues(list []ast.Expr) {
	for _, e := range list {
		l.push(l.value(e))
	}
}

// untyped is the type of a constant, which takes that of its place.
const untyped = ""

// operators gives the operation of each binary operator, and of the statements that apply one.
var operators = [token.TILDE + 1]ir.Op{
	token.ADD: ir.Add, token.ADD_ASSIGN: ir.Add, token.INC: ir.Add,
	token.SUB: ir.Subtract, token.SUB_ASSIGN: ir.Subtract, token.DEC: ir.Subtract,
	token.MUL: ir.Multiply, token.MUL_ASSIGN: ir.Multiply, token.QUO: ir.Divide, token.QUO_ASSIGN: ir.Divide,
	token.REM: ir.Remainder, token.REM_ASSIGN: ir.Remainder,
	token.AND: ir.BitAnd, token.AND_ASSIGN: ir.BitAnd, token.AND_NOT: ir.BitAnd, token.AND_NOT_ASSIGN: ir.BitAnd,
	token.OR: ir.BitOr, token.OR_ASSIGN: ir.BitOr, token.XOR: ir.BitXor, token.XOR_ASSIGN: ir.BitXor,
	token.SHL: ir.ShiftLeft, token.SHL_ASSIGN: ir.ShiftLeft, token.SHR: ir.ShiftRight, token.SHR_ASSIGN: ir.ShiftRight,
	token.EQL: ir.Equal, token.NEQ: ir.NotEqual, token.LSS: ir.Less, token.LEQ: ir.LessOrEqual,
	token.GTR: ir.Greater, token.GEQ: ir.GreaterOrEqual, token.LAND: ir.And, token.LOR: ir.Or,
}

func (l *lowerer) expr(expr ast.Expr) ir.ExprID {
	if !l.descend(expr) {
		return 0
	}
	defer l.ascend()
	switch e := expr.(type) {
	case *ast.Ident:
		if e.Name == "nil" || e.Name == "true" || e.Name == "false" {
			return l.Scalar(untyped, e.Name)
		} else if l.iota != "" && e.Name == "iota" {
			return l.Scalar(untyped, l.iota)
		}
		return l.Name(l.written(e))
	case *ast.BasicLit:
		if e.Kind != token.STRING {
			return l.Scalar(untyped, e.Value)
		}
		text, _ := strconv.Unquote(e.Value)
		return l.String(text)
	case *ast.SelectorExpr:
		return l.Member(l.expr(pointee(e.X)), l.written(e.Sel))
	case *ast.CallExpr:
		return l.call(e)
	case *ast.CompositeLit:
		return l.composite(e, 0, nil)
	case *ast.FuncLit:
		return l.funcLit(e, ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: l.span(e)})
	case *ast.ParenExpr:
		return l.expr(e.X)
	case *ast.StarExpr:
		return l.Unary(ir.Dereference, l.expr(e.X))
	case *ast.UnaryExpr:
		return l.unary(e)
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
		if e.Low == nil && e.High == nil {
			return l.expr(e.X)
		}
		return l.Binary(ir.OtherOp, l.expr(e.X), l.Tuple(l.expr(e.Low), l.expr(e.High), l.expr(e.Max)))
	case *ast.TypeAssertExpr:
		if e.Type == nil {
			return l.expr(e.X)
		}
		return l.Cast(l.expr(e.X), l.typ(e.Type))
	}
	return 0
}

// pointee returns p for `(*p)`, before a dot or a call. There it may as well be a type, and
// either way means what p does.
func pointee(e ast.Expr) ast.Expr {
	if star, ok := ast.Unparen(e).(*ast.StarExpr); ok {
		return star.X
	}
	return e
}

func (l *lowerer) unary(e *ast.UnaryExpr) ir.ExprID {
	x := l.expr(e.X)
	switch {
	case e.Op == token.ARROW:
		return l.Elem(x)
	case e.Op == token.AND && l.Exprs[x].Kind == ir.New: // `&T{}` only makes a T
		return x
	}
	return l.Unary(ir.UnaryOp(e.Op.String()), x)
}

// binary walks a chain of operators in a loop, so that a long one is not deep.
func (l *lowerer) binary(last *ast.BinaryExpr) ir.ExprID {
	chain := append(make([]*ast.BinaryExpr, 0, 8), last)
	for left, ok := last.X.(*ast.BinaryExpr); ok; left, ok = left.X.(*ast.BinaryExpr) {
		chain = append(chain, left)
	}
	x := l.expr(chain[len(chain)-1].X)
	for _, e := range slices.Backward(chain) {
		op := operators[e.Op]
		if op.IsShortCircuit() {
			x = l.ShortCircuit(op, x, l.slice(e.OpPos, e.Y.End()), func() ir.ExprID { return l.expr(e.Y) })
			continue
		}
		y := l.expr(e.Y)
		hasTypeOfSecond := op < ir.ShiftLeft && l.isUntyped(x) && !l.isUntyped(y) // 2 * time.Second
		if x = l.Binary(op, x, y); hasTypeOfSecond {
			x = l.Cast(x, l.TypeOf(y))
		}
	}
	return x
}

// isUntyped reports whether x is a number, or arithmetic that starts with one and that no Cast gave a type.
func (l *lowerer) isUntyped(x ir.ExprID) bool {
	for range 8 {
		e := l.Exprs[x]
		if e.Kind != ir.Binary && e.Kind != ir.Unary {
			return e.Kind == ir.Scalar
		}
		x = e.X()
	}
	return false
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
	callee, height, rest := l.expr(pointee(e.Fun)), len(l.stack), e.Args
	if len(rest) > 0 && isTypeLiteral(rest[0]) { // make and new
		l.push(l.Meta(l.typ(rest[0])))
		rest = rest[1:]
	}
	l.pushValues(rest)
	args := l.pop(height)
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
	return l.Site(kind, call, l.between(start, e.End()))
}
