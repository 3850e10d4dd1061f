package csharp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// namespacesOf collects the namespaces in which the children of n declare something.
func namespacesOf(n syntax.Node, within string, found map[string]bool) string {
	for child := range n.Children() {
		switch kind := child.Kind(); {
		case kind == "file_scoped_namespace_declaration":
			within = dotted(child.Field("name"))
		case kind == "namespace_declaration":
			namespacesOf(child.Field("body"), join(within, dotted(child.Field("name"))), found)
		case kind == syntax.ErrorKind && child.Has("namespace"): // its braces do not match
			within = namespacesOf(child, dotted(child.Find("namespace").Next()), found)
		case kind == syntax.ErrorKind || strings.HasPrefix(kind, "preproc_"):
			within = namespacesOf(child, within, found)
		case kind == "global_statement" || strings.HasSuffix(kind, "_declaration"):
			found[within] = true
		}
	}
	return within
}

// dotted returns a qualified name without its spaces, type arguments and `global::`.
func dotted(n syntax.Node) string {
	switch n.Kind() {
	case "identifier":
		return name(n)
	case "generic_name", "alias_qualified_name":
		return name(simpleName(n))
	case "qualified_name":
		return join(dotted(n.Field("qualifier")), dotted(n.Field("name")))
	}
	return ""
}

func join(qualifier, name string) string {
	if qualifier == "" {
		return name
	}
	return qualifier + "." + name
}

// split parts a qualified name at its last dot.
func split(qualified string) (qualifier, name string) {
	dot := strings.LastIndexByte(qualified, '.')
	return qualified[:max(dot, 0)], qualified[dot+1:]
}

// namespaceBlock lowers a namespace with braces. A file's only namespace is its top scope.
func (l *lowerer) namespaceBlock(n syntax.Node) {
	if l.namespaceName(n.Field("name")); !l.several {
		l.Statements(n.Field("body"))
		return
	}
	outer := l.namespace
	l.namespace = join(outer, dotted(n.Field("name")))
	unit := l.Import(l.namespace, lower.Span(n.Field("name")))
	l.Open(ir.Decl{Kind: ir.Namespace, Flags: ir.Partial | ir.Unbound | ir.Anonymous, Span: lower.Span(n), Type: unit})
	l.Statements(n.Field("body"))
	l.Leave()
	l.namespace = outer
}

// namespaceName records that the parts of a name mean no declaration.
func (l *lowerer) namespaceName(n syntax.Node) {
	for part := range strings.SplitSeq(n.Text(), ".") {
		l.Namesake(part)
	}
}

func (l *lowerer) using(n syntax.Node) {
	alias, target := name(n.Field("name")), n.Last()
	qualified := dotted(target)
	if n.Has("global") && qualified != "" {
		shared := sharedUsing(alias, qualified, n.Has("static"))
		l.Hint(shared.Kind, shared.Name, shared.Value)
	}
	switch {
	case alias != "":
		l.Bind(ir.Link, alias, 0, l.imported(target, n)).Flags = ir.Internal
	case n.Has("static"):
		l.Wildcard(l.imported(target, n))
	case qualified != "":
		l.namespaceName(target)
		l.Wildcard(l.Import(qualified, lower.Span(n)))
	}
}

// imported lowers the type or namespace that a directive names. Other directives
// have no say in what its first name means.
func (l *lowerer) imported(target, directive syntax.Node) ir.ExprID {
	qualifier, last := split(dotted(target))
	if qualifier == "" {
		return l.typ(target)
	}
	return l.applied(l.Place(l.Path(l.Import(qualifier, lower.Span(directive)), last), name(simpleName(target))), target.Field("name"))
}
