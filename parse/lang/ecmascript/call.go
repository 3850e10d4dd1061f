package ecmascript

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	if l.component != nil {
		if x, ok := l.componentCall(n); ok {
			return x
		}
	}
	callee := n.Field("function")
	switch callee.Kind() {
	case "import":
		if path, ok := importPath(n, "import"); ok {
			return l.Container(promiseType, l.importAs(ir.DynamicImport, path, n))
		}
		l.Statements(n.Field("arguments"))
		return l.Container(promiseType, 0)
	case "identifier":
		if path, ok := importPath(n, "require"); ok {
			return l.importAs(ir.RequiredImport, path, n)
		}
	case "super":
		super := l.Super()
		return l.Site(ir.CallSite, l.New(super, l.arguments(n)...), lower.Span(n))
	case "await_expression", "unary_expression", "binary_expression":
		return l.rejoin(n, callee)
	}
	return l.invoke(n, callee)
}

// importPath returns the path of `require("x")` or `import("x")`, as function says.
func importPath(n syntax.Node, function string) (string, bool) {
	if n.Kind() != "call_expression" || n.Field("function").Text() != function {
		return "", false
	}
	path := n.Field("arguments").Child(0)
	return unquote(path), path.Kind() == "string" || path.Kind() == "template_string" && !path.Has("template_substitution")
}

// detachedCall is a call and the operand that it really applies to.
type detachedCall struct{ call, callee syntax.Node }

// rejoin lowers `await f<T>(x)` and its like, which the grammar reads as
// `(await f)<T>(x)`: the call is made when the walk reaches the last operand.
func (l *lowerer) rejoin(call, operation syntax.Node) ir.ExprID {
	callee := operation
	for callee.Kind() == "await_expression" || callee.Kind() == "unary_expression" || callee.Kind() == "binary_expression" {
		callee = callee.Last()
	}
	outer := l.detached
	l.detached = detachedCall{call, callee}
	defer func() { l.detached = outer }()
	return l.Node(operation)
}

func (l *lowerer) attach() ir.ExprID {
	detached := l.detached
	l.detached = detachedCall{}
	return l.invoke(detached.call, detached.callee)
}

func (l *lowerer) invoke(n, written syntax.Node) ir.ExprID {
	inner := bare(written)
	if isFunction(inner) {
		function := l.Node(written)
		return l.Site(ir.ImpliedSite, l.Call(function, l.arguments(n)...), lower.Span(n))
	}
	if l.objectHelper(n, inner) {
		return 0
	}
	callee := l.callee(written)
	span := l.Between(calleeName(inner), n)
	applied := l.apply(callee, n.Field("type_arguments"))
	call := l.Site(ir.CallSite, l.Call(applied, l.arguments(n)...), span)
	if member := l.Exprs[l.Plain(callee)]; member.Kind == ir.Member && inner.Kind() == "member_expression" {
		if name := inner.Text(); name == "process.exit" || name == "process.abort" || name == "Deno.exit" {
			l.Eval(call)
			l.Halt()
			return 0
		}
		if object := inner.Field("object").Text(); object == objectType || object == promiseType {
			return l.reshaped(call, inner)
		}
		l.callShared(inner, call, span)
		call = l.reflective(call, member.X(), inner)
	}
	return l.macroResult(n, call)
}

// reshaped returns the result of a standard function that follows the shape of its
// argument, which no signature in the prelude can say.
func (l *lowerer) reshaped(call ir.ExprID, callee syntax.Node) ir.ExprID {
	args := l.Builder.File.List(l.Exprs[call].Items())
	if len(args) != 1 {
		return call
	}
	switch callee.Text() {
	case "Object.values":
		return l.Container(arrayType, l.Index(args[0], 0))
	case "Object.entries":
		return l.Container(arrayType, l.Tuple(l.SomeString(), l.Index(args[0], 0)))
	case "Promise.all":
		list := callee.Parent().Field("arguments").Child(0)
		if list.Kind() == "array" && l.Exprs[args[0]].Kind == ir.Literal && !list.Has("spread_element") {
			mark := l.Height()
			for _, item := range l.Builder.File.List(l.Exprs[args[0]].Items()) {
				l.Push(l.Await(item))
			}
			return l.Container(promiseType, l.Tuple(l.Pop(mark)...))
		}
	}
	return call
}

// callee lowers what is called. Unlike a member that is read, it has no site.
func (l *lowerer) callee(n syntax.Node) ir.ExprID {
	for n.Kind() == "parenthesized_expression" || n.Kind() == "non_null_expression" {
		n = n.Child(0)
	}
	if n.Kind() == "member_expression" || n.Kind() == "subscript_expression" {
		return l.access(n)
	}
	return l.Node(n)
}

// calleeName returns the part of a callee at which its site starts.
func calleeName(n syntax.Node) syntax.Node {
	if property := n.Field("property"); property.Exists() {
		return property
	}
	switch n.Kind() {
	case "subscript_expression":
		return n.Last()
	case "call_expression":
		return n.Field("arguments")
	}
	return n
}

// reflective adds what `function.bind(…)`, `.call(…)` and `.apply(…)` do to their call.
func (l *lowerer) reflective(call, function ir.ExprID, callee syntax.Node) ir.ExprID {
	args := l.Builder.File.List(l.Exprs[call].Items())
	args = args[min(1, len(args)):]
	object := callee.Field("object")
	switch callee.Field("property").Text() {
	case "bind":
		l.reference(object, function)
		return l.Union(function, call)
	case "apply":
		if len(args) > 0 {
			args = []ir.ExprID{l.Spread(args[0])}
		}
	case "call":
	default:
		return call
	}
	span := l.Between(calleeName(bare(object)), callee.Parent())
	return l.Union(l.Site(ir.ImpliedSite, l.Call(function, args...), span), call)
}

// arguments lowers those of a call or a tagged template. The result is valid until
// the next Push.
func (l *lowerer) arguments(call syntax.Node) []ir.ExprID {
	mark, list := l.Height(), call.Field("arguments")
	if list.Kind() != "template_string" {
		return l.Values(list)
	}
	written, at := list.Text(), 1
	constant := func(end int) { l.Push(l.String(unescape(written[min(at, end):end], ""))) }
	for part := range list.Children() {
		if substituted(part).Exists() {
			constant(int(part.Start() - list.Start()))
			at = int(part.End() - list.Start())
		}
	}
	constant(max(0, len(written)-1))
	l.Push(l.Literal(arrayType, l.Pop(mark)...))
	for part := range list.Children() {
		if shown := substituted(part); shown.Exists() {
			l.Push(l.Value(shown))
		}
	}
	return l.Pop(mark)
}

func (l *lowerer) construct(n syntax.Node) ir.ExprID {
	written := n.Field("constructor")
	class := l.apply(l.callee(written), n.Field("type_arguments"))
	return l.storeResult(n, l.Site(ir.CallSite, l.New(class, l.arguments(n)...), l.Between(calleeName(bare(written)), n)))
}

// decorator is one `@d` or `@f(x)`, evaluated but not yet applied.
type decorator struct {
	node  syntax.Node
	value ir.ExprID
}

// decorators evaluates the decorators among the children of n.
func (l *lowerer) decorators(found []decorator, n syntax.Node) []decorator {
	for child := range n.Fields("decorator") {
		found = append(found, l.decorator(child))
	}
	return found
}

func (l *lowerer) decorator(n syntax.Node) decorator {
	return decorator{n, l.callee(n.Child(0))}
}

// annotate applies decorators to a field or a parameter.
func (l *lowerer) annotate(variable string, decorators []decorator) {
	l.decorate(decorators, 0)
	for _, each := range decorators {
		l.Annotate(variable, each.value)
	}
}

// decorate applies decorators to a declaration or, if d is zero, to a field or parameter.
func (l *lowerer) decorate(decorators []decorator, d ir.DeclID) {
	if len(decorators) == 0 {
		return
	}
	var target ir.ExprID
	if d != 0 {
		target = l.Declared(d)
	}
	mark := l.Height()
	for _, each := range decorators {
		written, kind := each.node.Child(0), ir.CallSite
		if written.Kind() == "call_expression" {
			kind = ir.ImpliedSite
		}
		l.Site(kind, l.Call(each.value, target), l.Between(calleeName(written), written))
		l.Push(each.value)
	}
	if values := l.Pop(mark); d != 0 {
		l.Decl(d).Decorators = l.List(values...)
	}
}
