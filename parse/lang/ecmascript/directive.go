package ecmascript

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// serverMark is the function of the prelude that decorates what "use server" lets a
// browser call.
const serverMark = "use_server"

// runsOnServer reports whether a file or a body opens with the directive.
func runsOnServer(block syntax.Node) bool {
	first := block.Child(0)
	return first.Kind() == "expression_statement" && first.Child(0).Kind() == "string" && unquote(first.Child(0)) == "use server"
}

func (l *lowerer) markServerFunction(d ir.DeclID) {
	if l.Decl(d).Decorators == 0 && l.Decl(d).IsNode() {
		mark := l.List(l.Builtin(serverMark))
		l.Decl(d).Decorators = mark
	}
}

// markServerFunctions marks the exported functions of a file.
func (l *lowerer) markServerFunctions() {
	for i := range l.Decls {
		if d := &l.Decls[i]; d.Kind == ir.Function && d.Scope == 0 && d.Is(ir.Exported) {
			l.markServerFunction(ir.DeclID(i))
		}
	}
}
