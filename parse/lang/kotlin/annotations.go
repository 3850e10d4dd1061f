package kotlin

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// detached holds annotations from another tree, by the offset of the declaration that they precede.
type detached map[uint32][]syntax.Node

// detach hides the annotations of declarations outside classes, if the grammar has
// taken any of them for the start of an expression, and returns them.
func (r *repair) detach(tree *syntax.Tree) detached {
	annotations, misread := map[uint32]syntax.Node{}, map[uint32]bool{}
	for n := range tree.Root().Descendants() {
		if n.Kind() == "annotation" {
			annotations[n.Start()], misread[n.Start()] = n, n.Parent().Kind() == "prefix_expression"
		}
	}
	type run struct{ first, end int }
	var runs []run
	needed := false
	for i := 0; i < len(r.tokens); i++ {
		if r.text(i) != "@" {
			continue
		}
		end := i
		for r.text(end) == "@" {
			end = r.afterAnnotation(end)
		}
		wrong := misread[uint32(r.tokens[i].start)]
		if (wrong || r.tokens[i].within < 0) && r.declarationFollows(end) && r.text(i+1) != "file" {
			runs, needed = append(runs, run{i, end}), needed || wrong
		}
		i = end - 1
	}
	if !needed {
		return nil
	}
	found := detached{}
	for _, run := range runs {
		declaration := run.end
		if r.text(declaration+1) == "interface" && r.text(declaration) == "fun" {
			declaration++
		}
		for i := run.first; i < run.end; i = r.afterAnnotation(i) {
			if n, ok := annotations[uint32(r.tokens[i].start)]; ok {
				at := uint32(r.tokens[declaration].start)
				found[at] = append(found[at], n)
			}
		}
		r.put(run.first, run.end-1, "")
	}
	return found
}

// start returns the node at which the declaration n starts.
func (l *lowerer) start(n syntax.Node) syntax.Node {
	if annotations := l.detached[n.Start()]; annotations != nil {
		return annotations[0]
	}
	return n
}

// span returns where the declaration n lies, with its annotations.
func (l *lowerer) span(n syntax.Node) ir.Span {
	if start := l.start(n); start != n {
		return l.Between(start, n)
	}
	return lower.Span(n)
}

func annotationType(n syntax.Node) syntax.Node {
	if call := n.Find("constructor_invocation"); call.Exists() {
		n = call
	}
	return n.Find("user_type")
}

// annotations lowers the annotations of declaration n.
func (l *lowerer) annotations(n syntax.Node) ir.List {
	var all []ir.ExprID
	for _, annotation := range l.detached[n.Start()] {
		all = append(all, l.annotation(annotation))
	}
	return l.List(append(all, l.Each(lower.Kind("annotation"), n.Find("modifiers"), l.annotation)...)...)
}

// annotate lowers the annotations of a parameter or a property.
func (l *lowerer) annotate(variable string, n syntax.Node) {
	annotations := l.annotations(n)
	l.Annotate(variable, l.Builder.File.List(annotations)...)
}

func (l *lowerer) annotation(n syntax.Node) ir.ExprID {
	class, arguments := l.rawType(annotationType(n)), n.Find("constructor_invocation").Last()
	for operand := n.Next(); !arguments.Exists() && operand.Exists() && operand.Start() == n.End(); operand = first(operand) {
		if operand.Kind() == "parenthesized_expression" { // as the grammar reads a sole argument of a detached one
			arguments = operand
		}
	}
	if !arguments.Exists() {
		return class
	}
	sites := len(l.Sites) // a nested annotation looks like a call
	l.inAnnotation = true
	call := l.Call(class, l.arguments(arguments)...)
	l.inAnnotation, l.Sites = false, l.Sites[:sites]
	return call
}
