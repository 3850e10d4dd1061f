package swift

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) closure(n syntax.Node, d ir.Decl) ir.ExprID {
	mark := l.Height()
	var captures []syntax.Node // those that make a variable
	for capture := range n.Field("captures").Children() {
		if capture.Has("=") {
			captures = append(captures, capture)
			l.Push(l.Value(capture.Field("value")))
		} else if name := capture.Field("name"); name.Kind() == "simple_identifier" && name.Text() != "self" {
			l.Name(identifier(name))
		}
	}
	d.Kind = ir.Function
	id := l.Open(d)
	for i, value := range l.Pop(mark) {
		l.Bind(ir.Declare, identifier(captures[i].Field("name")), 0, value)
	}
	signature := n.Field("type")
	for p := range signature.Find("lambda_function_type_parameters").Children() {
		name := p.Find("simple_identifier")
		if name.Next().Kind() == "simple_identifier" { // _ name: Type
			name = name.Next()
		}
		l.Param(l.NewParam(identifier(name), l.typ(typeIn(p)), typeIn(p)))
	}
	if !signature.Exists() {
		for i := range impliedParameters(n) {
			l.Param(ir.Param{Name: l.Str("$" + strconv.Itoa(i))})
		}
	}
	l.SetType(l.typ(typeIn(signature)), typeIn(signature).Text())
	l.body(n)
	l.Close(n)
	return l.Declared(id)
}

// impliedParameters counts the parameters that a closure has by using $0 to $9.
func impliedParameters(n syntax.Node) (count int) {
	for child := range n.Children() {
		if text := child.Text(); len(text) == 2 && text[0] == '$' && '0' <= text[1] && text[1] <= '9' {
			count = max(count, int(text[1]-'0')+1)
		} else if child.Kind() != "lambda_literal" {
			count = max(count, impliedParameters(child))
		}
	}
	return count
}

// keyPathRoot names the value that a key path starts from.
const keyPathRoot = `\`

func isKeyPath(n syntax.Node) bool { return strings.HasPrefix(n.Text(), `\`) }

// keyPath lowers `\.a.b` as the closure `{ $0.a.b }`.
func (l *lowerer) keyPath(n syntax.Node) ir.ExprID {
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: lower.Span(n)})
	l.Param(ir.Param{Name: l.Str(keyPathRoot)})
	x, name := l.place(n)
	l.Return(l.Site(ir.ReferenceSite, x, lower.Span(name)))
	l.Leave()
	return l.Declared(d)
}
