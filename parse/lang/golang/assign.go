package golang

import (
	"go/ast"
	"go/token"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (l *lowerer) assign(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		target, op := l.expr(s.Lhs[0]), operators[s.Tok]
		l.Assign(target, op, l.Binary(op, target, l.expr(s.Rhs[0])))
		return
	}
	height := len(l.stack)
	l.pushAssigned(s.Lhs, s.Rhs, nil)
	for i, target := range s.Lhs {
		value := l.stack[height+i]
		if name, ok := target.(*ast.Ident); ok && s.Tok == token.DEFINE && len(s.Lhs) > 1 && l.isDeclaredHere(name.Name) {
			l.receive(target, token.ASSIGN, value)
		} else {
			l.receive(target, s.Tok, value)
		}
	}
	l.pop(height)
}

// pushAssigned pushes the value that each target gets. A function literal takes the name of its target.
func (l *lowerer) pushAssigned(targets, sources []ast.Expr, doc *ast.CommentGroup) {
	height := len(l.stack)
	for i, source := range sources {
		fn, isFunc := source.(*ast.FuncLit)
		name, isName := targets[min(i, len(targets)-1)].(*ast.Ident)
		if !isFunc || !isName || isBlank(name) {
			l.push(l.value(source))
			continue
		}
		d := l.named(ir.Function, name, fn, doc)
		d.Span, d.Flags = l.between(name.Pos(), fn.End()), d.Flags|ir.Unbound
		l.push(l.funcLit(fn, d))
	}
	if len(sources) == 1 && len(targets) > 1 {
		if _, ok := ast.Unparen(sources[0]).(*ast.CallExpr); ok {
			results := l.pop(height)[0]
			for i := range targets {
				l.push(l.Part(results, i))
			}
		}
	}
	for len(l.stack) < height+len(targets) { // the `ok` of `v, ok := m[k]`, or a variable with no value
		l.push(0)
	}
}

// receive gives a value to the target of `=` or `:=`.
func (l *lowerer) receive(target ast.Expr, tok token.Token, value ir.ExprID) {
	switch name, isName := ast.Unparen(target).(*ast.Ident); {
	case !isName:
		l.Store(l.expr(target), 0, value)
	case isBlank(name):
		if l.Exprs[value].Kind != ir.Part {
			l.Eval(value)
		}
	case tok == token.DEFINE:
		l.Bind(ir.Declare, l.written(name), 0, value)
	default:
		l.Bind(ir.Assign, l.written(name), 0, value)
	}
}

func isBlank(e ast.Expr) bool {
	name, ok := e.(*ast.Ident)
	return ok && name.Name == "_"
}

// declareZero declares a variable that is given no value. A local string then holds "". One of
// a package is left unknown, since it is there to be set by another file or by the linker's -X.
func (l *lowerer) declareZero(name *ast.Ident, typ ir.ExprID) {
	var value ir.ExprID
	if x := l.Exprs[typ]; l.Scope() != 0 && x.Kind == ir.Name && ir.Str(x.A) == l.Str("string") {
		value = l.String("")
	}
	l.Bind(ir.Declare, l.written(name), typ, value)
}

func (l *lowerer) isDeclaredHere(name string) bool {
	b := l.declaration(name)
	return b != nil && b.Scope == l.Scope()
}

// declarations keeps a stack of the binds that declare each name. Both tables hold rows of Binds, from 1.
type declarations struct {
	latest []int32 // by name
	hidden []int32 // by bind: the one below it
}

// declaration returns the bind in sight that declares a name, of those lowered so far.
func (l *lowerer) declaration(name string) *ir.Bind {
	s, d := l.Str(name), &l.declared
	d.latest = append(d.latest, make([]int32, len(l.Offsets)-len(d.latest))...)
	for i := len(d.hidden); i < len(l.Binds); i++ {
		b := &l.Binds[i]
		if d.hidden = append(d.hidden, d.latest[b.Name]); b.Kind != ir.Assign {
			d.latest[b.Name] = int32(i + 1)
		}
	}
	for scope := l.Scope(); d.latest[s] != 0; d.latest[s] = d.hidden[d.latest[s]-1] {
		b := &l.Binds[d.latest[s]-1]
		for scope > b.Scope {
			scope = l.Scopes[scope].Parent
		}
		if scope == b.Scope {
			return b
		}
	}
	return nil
}
