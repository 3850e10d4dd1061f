package golang

import (
	"go/ast"
	"go/token"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func (l *lowerer) stmts(list []ast.Stmt) {
	for _, s := range list {
		l.stmt(s)
	}
}

func (l *lowerer) stmt(stmt ast.Stmt) {
	if !l.descend(stmt) {
		return
	}
	defer l.ascend()
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		l.expr(s.X)
	case *ast.AssignStmt:
		l.assign(s)
	case *ast.DeclStmt:
		l.decl(s.Decl)
	case *ast.ReturnStmt:
		if values := l.values(s.Results); len(values) == 1 {
			l.Return(values[0])
		}
	case *ast.BlockStmt:
		l.Enter(ir.BlockScope)
		l.stmts(s.List)
		l.Leave()
	case *ast.IfStmt:
		l.ifStmt(s)
	case *ast.ForStmt:
		l.Enter(ir.LoopScope)
		l.stmt(s.Init)
		l.branch(s.For, s.Body.Lbrace)
		l.expr(s.Cond)
		l.stmt(s.Post)
		l.stmt(s.Body)
		l.Leave()
	case *ast.RangeStmt:
		l.rangeStmt(s)
	case *ast.SwitchStmt:
		l.Enter(ir.BlockScope)
		l.stmt(s.Init)
		l.expr(s.Tag)
		l.stmts(s.Body.List)
		l.Leave()
	case *ast.CaseClause:
		l.Enter(ir.BlockScope)
		if s.List != nil {
			l.branch(s.Case, s.Colon)
		}
		for _, e := range s.List {
			l.expr(e)
		}
		l.stmts(s.Body)
		l.Leave()
	case *ast.TypeSwitchStmt:
		l.typeSwitch(s)
	case *ast.SelectStmt:
		l.stmts(s.Body.List)
	case *ast.CommClause:
		l.Enter(ir.BlockScope)
		if s.Comm != nil {
			l.branch(s.Case, s.Colon)
		}
		l.stmt(s.Comm)
		l.stmts(s.Body)
		l.Leave()
	case *ast.GoStmt:
		l.expr(s.Call)
	case *ast.DeferStmt:
		l.expr(s.Call)
	case *ast.SendStmt:
		channel := l.expr(s.Chan)
		l.Store(l.Index(channel, 0), 0, l.value(s.Value))
	case *ast.IncDecStmt:
		l.expr(s.X)
	case *ast.LabeledStmt:
		l.stmt(s.Stmt)
	}
}

// branch records the head of a loop or a case, which ends before the given position.
func (l *lowerer) branch(start, end token.Pos) {
	for end > start && l.slice(end-1, end) == " " {
		end--
	}
	l.Branch(l.between(start, end), l.slice(start, end))
}

// ifStmt walks a chain of else-ifs in a loop, so that a long one is not deep.
func (l *lowerer) ifStmt(s *ast.IfStmt) {
	for s != nil {
		if s.Init != nil {
			l.Enter(ir.BlockScope)
			defer l.Leave()
			l.stmt(s.Init)
		}
		l.Branch(l.span(s.Cond), l.text(s.Cond))
		l.expr(s.Cond)
		l.stmt(s.Body)
		next, chained := s.Else.(*ast.IfStmt)
		if !chained {
			l.stmt(s.Else)
		}
		s = next
	}
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt) {
	l.branch(s.For, s.Body.Lbrace)
	container := l.expr(s.X)
	l.Enter(ir.LoopScope)
	if s.Key != nil {
		l.target(s.Key, s.Tok, l.Key(container))
	}
	if s.Value != nil {
		l.target(s.Value, s.Tok, l.Elem(container))
	}
	l.stmt(s.Body)
	l.Leave()
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) {
	l.Enter(ir.BlockScope)
	defer l.Leave()
	l.stmt(s.Init)
	var name *ast.Ident
	var subject ir.ExprID
	if assign, ok := s.Assign.(*ast.AssignStmt); ok {
		name, _ = assign.Lhs[0].(*ast.Ident)
		subject = l.expr(assign.Rhs[0])
	} else {
		l.stmt(s.Assign)
	}
	for _, stmt := range s.Body.List {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok {
			continue
		}
		l.Enter(ir.BlockScope)
		if clause.List != nil {
			l.branch(clause.Case, clause.Colon)
		}
		value := subject
		if types := l.types(clause.List); len(types) == 1 {
			value = l.Cast(subject, types[0])
		}
		if name != nil {
			l.Bind(ir.Declare, name.Name, 0, value)
		}
		l.stmts(clause.Body)
		l.Leave()
	}
}

func (l *lowerer) assign(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		l.expr(s.Lhs[0])
		l.expr(s.Rhs[0])
		return
	}
	for i, value := range l.assigned(s.Lhs, s.Rhs, nil) {
		l.target(s.Lhs[i], s.Tok, value)
	}
}

// assigned returns the value that each target gets. A function literal takes the
// name of its target.
func (l *lowerer) assigned(targets, sources []ast.Expr, doc *ast.CommentGroup) []ir.ExprID {
	values := make([]ir.ExprID, max(len(targets), len(sources)))
	for i, source := range sources {
		fn, isFunc := source.(*ast.FuncLit)
		name, isName := targets[min(i, len(targets)-1)].(*ast.Ident)
		if !isFunc || !isName || name.Name == "_" {
			values[i] = l.value(source)
			continue
		}
		d := l.named(ir.Function, name, fn, doc)
		d.Span, d.Flags = l.between(name.Pos(), fn.End()), d.Flags|ir.Unbound
		values[i] = l.funcLit(fn, d)
	}
	if len(sources) == 1 && len(targets) > 1 {
		if _, ok := ast.Unparen(sources[0]).(*ast.CallExpr); ok {
			results := values[0]
			for i := range targets {
				values[i] = l.Part(results, i)
			}
		}
	}
	return values[:len(targets)]
}

func (l *lowerer) target(target ast.Expr, tok token.Token, value ir.ExprID) {
	name, ok := target.(*ast.Ident)
	switch {
	case !ok:
		if place := l.expr(target); l.mayHoldFunction(value) {
			l.Store(place, 0, value)
		}
	case name.Name == "_":
	case tok == token.DEFINE:
		l.Bind(ir.Declare, name.Name, 0, value)
	case l.mayHoldFunction(value):
		l.Bind(ir.Assign, name.Name, 0, value)
	}
}

// mayHoldFunction reports whether a value is worth following: types are static, so
// only what may be or hold a function or a router matters once it is stored.
func (l *lowerer) mayHoldFunction(value ir.ExprID) bool {
	switch l.Exprs[value].Kind {
	case ir.Unknown, ir.String, ir.Integer, ir.Literal, ir.Binary:
		return false
	}
	return true
}
