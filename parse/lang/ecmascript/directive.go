package ecmascript

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// runsOnServer reports whether a file or a body opens with the directive.
func runsOnServer(block syntax.Node) bool {
	first := block.Child(0)
	return first.Kind() == "expression_statement" && first.Child(0).Kind() == "string" && unquote(first.Child(0)) == "use server"
}

func (l *lowerer) markServerFunction(d ir.DeclID) {
	if l.Decl(d).IsNode() {
		l.Mark(ir.ServerAction, d, l.Decl(d).Span)
	}
}

// markServerFunctions marks the exported functions of a file.
func (l *lowerer) markServerFunctions() {
	marked := map[ir.DeclID]bool{}
	for _, m := range l.Marks {
		marked[m.Decl] = true
	}
	for i := range l.Decls {
		if d := &l.Decls[i]; d.Kind == ir.Function && d.Scope == 0 && d.Is(ir.Exported) && !marked[ir.DeclID(i)] {
			l.markServerFunction(ir.DeclID(i))
		}
	}
}
