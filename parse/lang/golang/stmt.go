package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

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
	outer := l.Within(l.text(stmt))
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		l.run(s.X)
	case *ast.AssignStmt:
		l.assign(s)
	case *ast.DeclStmt:
		l.decl(s.Decl)
	case *ast.ReturnStmt:
		l.returnStmt(s)
	case *ast.BlockStmt:
		l.Block()
		l.stmts(s.List)
		l.Leave()
	case *ast.IfStmt:
		l.after(s.Init, func() { l.ifStmt(s) })
	case *ast.ForStmt:
		l.after(s.Init, func() { l.forStmt(s) })
	case *ast.RangeStmt:
		l.rangeStmt(s)
	case *ast.SwitchStmt:
		l.after(s.Init, func() { l.switchStmt(s) })
	case *ast.TypeSwitchStmt:
		l.after(s.Init, func() { l.typeSwitch(s) })
	case *ast.SelectStmt:
		l.selectStmt(s)
	case *ast.GoStmt:
		l.runLater(s.Call)
	case *ast.DeferStmt:
		l.runLater(s.Call)
	case *ast.SendStmt:
		l.Store(l.Index(l.expr(s.Chan), 0), 0, l.value(s.Value))
	case *ast.IncDecStmt:
		target, op := l.expr(s.X), operators[s.Tok]
		l.Assign(target, op, l.Binary(op, target, l.Scalar(untyped, "1")))
	case *ast.LabeledStmt:
		l.Label(l.written(s.Label))
		l.stmt(s.Stmt)
	case *ast.BranchStmt:
		l.jump(s)
	}
	l.Resume(outer)
	l.ascend()
}

// after lowers a construct in the scope of the simple statement that heads it, if any.
func (l *lowerer) after(head ast.Stmt, construct func()) {
	if head != nil {
		l.Block()
		defer l.Leave()
		l.stmt(head)
	}
	construct()
}

// run lowers an expression whose value is dropped.
func (l *lowerer) run(e ast.Expr) {
	x := l.expr(e)
	l.Eval(x)
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	switch {
	case !ok || l.Exprs[x].Kind != ir.Call:
	case l.panics(call):
		l.Raise(l.File.List(l.Exprs[x].Items())[0], l.span(call))
	case l.halts(call):
		l.Halt()
	}
}

// runLater lowers the call of a `go` or a `defer`. Even if it panics, the next statement runs.
func (l *lowerer) runLater(call *ast.CallExpr) {
	if !l.panics(call) {
		l.Eval(l.expr(call))
		return
	}
	l.If(0)
	l.BareArm()
	l.When(0, "")
	l.run(call)
	l.End()
}

func (l *lowerer) panics(call *ast.CallExpr) bool {
	name, ok := call.Fun.(*ast.Ident)
	return ok && name.Name == "panic" && len(call.Args) == 1 && l.declaration(name.Name) == nil
}

// halts reports whether a call is of a function of the standard library that never returns.
func (l *lowerer) halts(call *ast.CallExpr) bool {
	callee, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	var path string
	switch callee.Sel.Name {
	case "Exit":
		path = "os"
	case "Goexit":
		path = "runtime"
	case "Fatal", "Fatalf", "Fatalln", "Panic", "Panicf", "Panicln":
		path = "log"
	}
	pkg, ok := callee.X.(*ast.Ident)
	return ok && pkg.Name == path && l.declaration(path) == nil && l.imported[path]
}

func (l *lowerer) returnStmt(s *ast.ReturnStmt) {
	height := len(l.stack)
	l.pushValues(s.Results)
	if len(s.Results) == 0 && l.results != nil {
		for _, field := range l.results.List {
			for _, name := range field.Names {
				l.push(l.Name(name.Name))
			}
		}
	}
	switch values := l.pop(height); len(values) {
	case 0:
		l.Return(0)
	case 1:
		l.Return(values[0])
	default:
		l.Return(l.Tuple(values...))
	}
}

func (l *lowerer) jump(s *ast.BranchStmt) {
	var to ir.Aim
	if s.Label != nil {
		to.Label = l.written(s.Label)
	}
	switch s.Tok {
	case token.BREAK:
		l.Break(to, 0)
	case token.CONTINUE:
		l.Continue(to)
	case token.GOTO:
		l.Goto(to.Label)
	default:
		l.FallThrough()
	}
}

// head returns the source that opens a loop or a case, up to its brace or its colon.
func (l *lowerer) head(start, end token.Pos) string {
	return strings.TrimRight(l.slice(start, end), " ")
}

// ifStmt walks a chain of else-ifs in a loop, so that a long one is not deep.
func (l *lowerer) ifStmt(s *ast.IfStmt) {
	l.If(0)
	for {
		l.Arm()
		l.When(l.expr(s.Cond), l.text(s.Cond))
		l.stmts(s.Body.List)
		next, chained := s.Else.(*ast.IfStmt)
		if !chained || next.Init != nil {
			break
		}
		s = next
	}
	if s.Else != nil {
		l.BareArm()
		l.stmt(s.Else)
	}
	l.End()
}

func (l *lowerer) forStmt(s *ast.ForStmt) {
	l.Loop()
	if head := l.head(s.For, s.Body.Lbrace); s.Cond == nil {
		l.Decision(head)
	} else {
		l.When(l.expr(s.Cond), head)
	}
	l.stmt(s.Body)
	l.Next()
	l.stmt(s.Post)
	l.End()
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt) {
	container := l.expr(s.X)
	l.Loop()
	l.When(0, l.head(s.For, s.Body.Lbrace))
	if s.Key != nil && !isBlank(s.Key) {
		l.receive(s.Key, s.Tok, l.Key(container))
	}
	if s.Value != nil && !isBlank(s.Value) {
		l.receive(s.Value, s.Tok, l.Elem(container))
	}
	l.stmt(s.Body)
	l.End()
}

func (l *lowerer) switchStmt(s *ast.SwitchStmt) {
	subject := l.expr(s.Tag)
	l.cases(subject, s.Body, func(label ast.Expr) ir.ExprID {
		if s.Tag == nil {
			return l.expr(label)
		}
		return l.Binary(ir.Equal, subject, l.expr(label))
	}, nil)
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) {
	var name *ast.Ident
	var subject ir.ExprID
	switch guard := s.Assign.(type) {
	case *ast.AssignStmt:
		name, _ = guard.Lhs[0].(*ast.Ident)
		subject = l.expr(guard.Rhs[0])
	case *ast.ExprStmt:
		subject = l.expr(guard.X)
	}
	l.cases(subject, s.Body, func(label ast.Expr) ir.ExprID {
		if name, ok := label.(*ast.Ident); ok && name.Name == "nil" {
			return l.Binary(ir.Equal, subject, l.expr(label))
		}
		return l.Binary(ir.IsA, subject, l.typ(label))
	}, name)
}

// cases lowers the clauses of a switch. Each declares the variable, if there is one, as the
// subject: with the type of the clause, if that has just one.
func (l *lowerer) cases(subject ir.ExprID, body *ast.BlockStmt, match func(label ast.Expr) ir.ExprID, variable *ast.Ident) {
	l.Switch(subject)
	for _, stmt := range body.List {
		clause, ok := stmt.(*ast.CaseClause)
		if !ok {
			continue
		}
		l.Arm()
		head := l.head(clause.Case, clause.Colon)
		outer := l.Within(head)
		var test ir.ExprID
		for i, label := range clause.List {
			if x := match(label); i == 0 {
				test = x
			} else {
				test = l.Binary(ir.Or, test, x)
			}
		}
		if clause.List != nil {
			l.When(test, head)
		}
		if variable != nil {
			value := subject
			if x := l.Exprs[test]; x.Op == ir.IsA {
				value = l.Cast(subject, x.Y())
			}
			l.Bind(ir.Declare, l.written(variable), 0, value)
		}
		l.Resume(outer)
		l.stmts(clause.Body)
	}
	l.End()
}

// selectStmt lowers a `select`. One with no default waits, so its last case runs if no other does.
func (l *lowerer) selectStmt(s *ast.SelectStmt) {
	waits := !slices.ContainsFunc(s.Body.List, func(stmt ast.Stmt) bool {
		clause, ok := stmt.(*ast.CommClause)
		return ok && clause.Comm == nil
	})
	l.Switch(0)
	for i, stmt := range s.Body.List {
		clause, ok := stmt.(*ast.CommClause)
		if !ok {
			continue
		}
		l.Arm()
		if head := l.head(clause.Case, clause.Colon); waits && i == len(s.Body.List)-1 {
			l.Decision(head)
		} else if clause.Comm != nil {
			l.When(0, head)
		}
		l.stmt(clause.Comm)
		l.stmts(clause.Body)
	}
	l.End()
}
