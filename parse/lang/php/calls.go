package php

import (
	"cmp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// arguments lowers a list of arguments. A string at the position callback names a
// function. The result is valid until the next push.
func (l *lowerer) arguments(list syntax.Node, callback int) []ir.ExprID {
	mark := l.Height()
	for argument := range list.Children() {
		value := l.Node(argument)
		if l.Height()-mark == callback {
			value = cmp.Or(l.functionNamed(argument.Last()), value)
		} else if l.Height() > mark {
			value = cmp.Or(l.joinedCallable(argument.Last()), value)
		}
		if name := argument.Field("name"); name.Exists() {
			value = l.Place(l.Named("$"+name.Text(), value), name.Text())
		}
		l.Push(value)
	}
	return l.Pop(mark)
}

// call applies callee, unless the arguments are `(...)`, which only takes it as a value.
func (l *lowerer) call(callee ir.ExprID, name, arguments syntax.Node, callback int) ir.ExprID {
	if arguments.Has("variadic_placeholder") {
		if l.Exprs[l.Plain(callee)].Kind == ir.Call {
			return callee
		}
		return l.Site(ir.ReferenceSite, callee, lower.Span(name))
	}
	return l.Site(ir.CallSite, l.Call(callee, l.arguments(arguments, callback)...), l.Between(name, arguments))
}

func (l *lowerer) argumentsOf(call ir.ExprID) []ir.ExprID {
	if x := l.Exprs[call]; x.Kind == ir.Call {
		return l.Builder.File.List(x.Items())
	}
	return nil
}

// callbackPosition says which argument of a function is a callable, or -1.
func (l *lowerer) callbackPosition(function string) int {
	switch function {
	case "call_user_func", "call_user_func_array", "forward_static_call", "array_map", "ob_start",
		"spl_autoload_register", "register_shutdown_function", "set_error_handler", "set_exception_handler":
		return 0
	case "array_filter", "array_reduce", "array_walk", "array_walk_recursive", "array_find", "array_any", "array_all",
		"usort", "uasort", "uksort", "preg_replace_callback", "iterator_apply", "pcntl_signal":
		return 1
	}
	if m := l.macros.Find(function, ir.TakesCallable); m.Effect != 0 {
		return m.Position
	}
	return -1
}

func (l *lowerer) functionCall(n syntax.Node) ir.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	if !isName(function) {
		return l.call(l.Node(function), function, arguments, -1)
	}
	name := strings.ToLower(strings.TrimPrefix(string(l.src[function.Start():function.End()]), `\`))
	switch name {
	case "isset", "empty":
		return l.construct(name, arguments)
	case "exit", "die":
		l.exit(arguments)
		return 0
	case "clone":
		if args := l.arguments(arguments, -1); len(args) > 0 {
			return args[0]
		}
		return 0
	}
	result := l.call(l.globalName(function.Text(), function), function, arguments, l.callbackPosition(name))
	args := l.argumentsOf(result)
	if len(args) == 0 {
		if name == "get_called_class" {
			return l.SelfType()
		}
		return result
	}
	switch name {
	case "call_user_func":
		return l.Site(ir.ImpliedSite, l.Call(args[0], args[1:]...), lower.Span(arguments))
	case "call_user_func_array":
		return l.Site(ir.ImpliedSite, l.Call(args[0], l.Spread(args[len(args)-1])), lower.Span(arguments))
	case "compact":
		l.Eval(result)
		return l.compacted(arguments)
	case "assert":
		l.Assert(args[0])
	case "get_class":
		return l.Meta(l.TypeOf(args[0]))
	case "array_push", "array_unshift":
		l.Store(l.Index(args[0], 0), 0, args[len(args)-1])
	case "define":
		if constant, ok := plainString(arguments.Child(0).Last()); ok && len(args) > 1 {
			bind := l.Bind(ir.Declare, constant, 0, args[1])
			bind.Scope, bind.Flags = 0, ir.Constant
		}
	}
	if l.macros.Has(name, ir.Locates) {
		return l.service(result, arguments)
	}
	return result
}

// compacted lowers the array that `compact('a', 'b')` gives.
func (l *lowerer) compacted(arguments syntax.Node) ir.ExprID {
	var pairs []ir.ExprID
	for n := range arguments.Descendants() {
		if name, _ := plainString(n); isIdentifier(name) && (n.Kind() == "string" || n.Kind() == "encapsed_string") {
			pairs = append(pairs, l.Pair(l.String(name), l.variable("$"+name)))
		}
	}
	return l.Container(arrayType, pairs...)
}

// service gives a request to a container, such as `get(Mailer::class)`, that class.
func (l *lowerer) service(call ir.ExprID, arguments syntax.Node) ir.ExprID {
	key := arguments.Child(0).Last()
	if key.Kind() != "class_constant_access_expression" || key.Last().Text() != "class" || !isName(key.Child(0)) {
		return call
	}
	return l.Cast(0, l.className(key.Child(0).Text(), key))
}

// staticReceiver lowers what stands before `::` in a call.
func (l *lowerer) staticReceiver(scope syntax.Node) ir.ExprID {
	if strings.EqualFold(scope.Text(), "parent") && !l.class.usesTraits { // Super would find their methods first
		return l.Super()
	}
	return l.classOperand(scope)
}

func (l *lowerer) methodCall(n syntax.Node, receiver ir.ExprID) ir.ExprID {
	name, arguments := n.Field("name"), n.Field("arguments")
	if name.Kind() != "name" {
		l.Eval(l.Node(name))
		return l.call(l.Member(receiver, "{…}"), name, arguments, -1)
	}
	callback := -1
	if name.Text() == "fromCallable" {
		callback = 0
	}
	result := l.call(l.Member(receiver, name.Text()), name, arguments, callback)
	switch args := l.argumentsOf(result); name.Text() {
	case "fromCallable":
		if len(args) == 1 {
			return args[0]
		}
	case "get", "make", "makeWith":
		holder := strings.ToLower(n.Child(0).Text())
		holder = strings.TrimSuffix(holder[max(0, len(holder)-20):], "()")
		if strings.HasSuffix(holder, "container") || strings.HasSuffix(holder, "app") {
			return l.service(result, arguments)
		}
	}
	return result
}

func (l *lowerer) creation(n syntax.Node) ir.ExprID {
	written := n.Child(0)
	if written.Kind() != "anonymous_class" {
		class, arguments := l.classOperand(written), n.Find("arguments")
		if class == 0 { // an unknown type would mean the one that is expected
			class = l.Cast(0, 0)
		}
		return l.Site(ir.CallSite, l.New(class, l.arguments(arguments, -1)...), l.Between(written, n))
	}
	args := append([]ir.ExprID(nil), l.arguments(written.Find("arguments"), -1)...)
	class := l.Declared(l.classDeclaration(written, ir.Class))
	return l.Site(ir.ImpliedSite, l.New(class, args...), lower.Span(written))
}

// methodNamed lowers `[$object, 'method']`, or returns zero if the pair looks like data.
func (l *lowerer) methodNamed(owner ir.ExprID, ownerNode, nameNode syntax.Node) ir.ExprID {
	name, _ := plainString(nameNode)
	if !isIdentifier(name) || l.Exprs[owner].Kind == ir.Pair {
		return 0
	}
	switch ownerNode.Kind() {
	case "string", "encapsed_string":
		class, _ := plainString(ownerNode)
		if _, short := split(class); !isIdentifier(short) || short[0] > 'Z' || name[0] <= 'Z' || !l.isCallbackPlace(nameNode) {
			return 0
		}
		owner = l.className(`\`+strings.TrimPrefix(class, `\`), ownerNode)
	case "class_constant_access_expression", "name":
		if ownerNode.Last().Text() != "class" && ownerNode.Text() != "__CLASS__" {
			return 0
		}
	case "variable_name", "by_ref", "member_access_expression", "object_creation_expression":
	default:
		return 0
	}
	return l.Site(ir.ReferenceSite, l.Member(owner, name), lower.Span(nameNode))
}

// isCallbackPlace reports whether the array that holds item is passed to a function that takes a callable.
func (l *lowerer) isCallbackPlace(item syntax.Node) bool {
	call := item.Parent().Parent().Parent().Parent().Parent()
	return l.callbackPosition(strings.TrimPrefix(call.Field("function").Text(), `\`)) >= 0
}

// functionNamed lowers 'function', 'Class::method' or `__NAMESPACE__ . '\function'`, or
// returns zero if n is none of them.
func (l *lowerer) functionNamed(n syntax.Node) ir.ExprID {
	prefix := ""
	if n.Field("left").Text() == "__NAMESPACE__" {
		prefix, n = l.namespace, n.Field("right")
	}
	text, _ := plainString(n)
	full, method, isMethod := strings.Cut(strings.TrimPrefix(prefix+text, `\`), "::")
	if _, name := split(full); !isIdentifier(name) {
		return 0
	}
	if !isMethod {
		return l.Site(ir.ReferenceSite, l.symbol(full, lower.Span(n)), lower.Span(n))
	}
	if full != "self" && full != "static" && full != "parent" {
		full = `\` + full
	}
	return l.Site(ir.ReferenceSite, l.Member(l.className(full, n), method), lower.Span(n))
}

// joinedCallable lowers `Controller::class . ':method'`, or returns zero if n is not of that form.
func (l *lowerer) joinedCallable(n syntax.Node) ir.ExprID {
	if n.Kind() != "binary_expression" || n.Field("left").Last().Text() != "class" {
		return 0
	}
	text, _ := plainString(n.Field("right"))
	method := strings.TrimLeft(text, ":@")
	if method == text || !isIdentifier(method) {
		return 0
	}
	return l.Site(ir.ReferenceSite, l.Member(l.className(n.Field("left").Child(0).Text(), n), method), lower.Span(n))
}

func isIdentifier(text string) bool {
	return text != "" && text[0] > '9' && strings.IndexFunc(text, func(r rune) bool { return !isNameRune(r) }) < 0
}
