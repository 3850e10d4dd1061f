package ruby

import (
	"cmp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// self lowers `self`, which outside a method is the class.
func (l *lowerer) self() ir.ExprID {
	if l.static {
		return l.SelfType()
	}
	return l.Self()
}

// bareWord lowers a name that is a local variable, or else a call.
func (l *lowerer) bareWord(n syntax.Node) ir.ExprID {
	name := n.Text()
	if _, ok := l.locals[name]; ok {
		return l.Name(name)
	}
	switch {
	case name == "" || strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__"):
		return 0
	case l.inBody() && l.macro(syntax.Node{}, name):
		return 0
	case l.isTemplate && name != "super": // it may be a variable that the template is given
		call := l.Site(ir.ImpliedSite, l.Call(l.implicit(name)), lower.Span(n))
		return l.Union(l.Name(ir.GivenName("", name)), call)
	}
	return l.invoke(syntax.Node{}, n, name, syntax.Node{})
}

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	receiver, method, arguments := n.Field("receiver"), n.Field("method"), n.Field("arguments")
	name := method.Text()
	if !method.Exists() { // `f.()`
		name, method = "call", arguments
	}
	if d := l.madeClass(n, syntax.Node{}, n); d != 0 {
		return l.Declared(d)
	}
	if isLambda(n) {
		return l.literal(n, ir.Decl{Flags: ir.Anonymous}, false)
	}
	if implicit := !receiver.Exists() || receiver.Kind() == "self"; implicit && l.inBody() {
		if l.isPrelude {
			l.declared(n)
			return 0
		} else if l.macro(n, name) {
			return 0
		}
		l.callbacks(name, arguments)
		l.shareNamed(name, arguments)
	}
	if l.blockMacro(n, name) || l.changesClass(n, name) {
		return 0
	}
	return l.invoke(n, method, name, receiver)
}

func isLambda(n syntax.Node) bool {
	name, receiver := n.Field("method").Text(), n.Field("receiver").Text()
	return n.Kind() == "lambda" ||
		n.Field("block").Exists() && (receiver == "" && (name == "lambda" || name == "proc") || receiver == "Proc" && name == "new")
}

// changesClass lowers a call that adds modules or methods to a class, and reports whether n is one.
func (l *lowerer) changesClass(n syntax.Node, name string) bool {
	receiver, arguments, body := n.Field("receiver"), n.Field("arguments"), n.Field("block").Field("body")
	if name == "send" {
		name = textOf(arguments.Child(0))
	}
	// A hook is given the class that takes the module in, which then has the module's bases.
	inHook := l.static && (l.method == "included" || l.method == "prepended")
	switch name {
	case "include", "extend", "prepend":
		switch {
		case !isConstantPath(arguments.Last()) && arguments.Last().Kind() != "self":
		case l.inBody() && (!receiver.Exists() || receiver.Kind() == "self"), inHook:
			l.mixin(name, arguments)
			return true
		case isConstantPath(receiver):
			l.extension(n, l.constant(receiver), func() { l.mixin(name, arguments) })
			return true
		case !receiver.Exists() && l.Current() == 0:
			for module := range arguments.Children() {
				if module == arguments.Last() || isConstantPath(module) {
					included := l.Node(module) // it gives its constants, and its instances their methods
					l.included = append(l.included, l.Wildcard(l.Union(included, l.Cast(0, included))).From)
				}
			}
			return true
		}
	case "class_eval", "module_eval", "class_exec":
		if isConstantPath(receiver) && body.Exists() {
			l.extension(n, l.constant(receiver), func() { l.statements(body) })
			return true
		}
	}
	// Methods defined in a block of a class body are the class's, as in `included do`.
	// A group of tests is part of that body too, so that the blocks within it run on an instance.
	if l.inBody() && (l.macros.Has(name, ir.Inline) || l.Test && l.macros.Has(name, ir.KeepsSelf) || body.Has("method") || body.Has("singleton_method")) && body.Exists() {
		l.Statement(receiver)
		l.Statements(arguments)
		l.inline(n)
		return true
	}
	return false
}

// invoke lowers a call of a method. The node n holds its arguments, if it has any.
func (l *lowerer) invoke(n, method syntax.Node, name string, receiverNode syntax.Node) ir.ExprID {
	arguments, explicit := n.Field("arguments"), receiverNode.Exists()
	span := lower.Span(method)
	if n.Exists() {
		span = l.Between(method, n)
	}
	if !explicit || receiverNode.Text() == "Kernel" {
		if result, ok := l.keywordCall(n, name, span); ok {
			return result
		}
	}
	receiver := l.Node(receiverNode)
	if shared := l.sharedReceiver(receiverNode); shared != 0 {
		receiver = l.Union(receiver, shared)
	} else if explicit && receiver == 0 {
		receiver = l.Cast(0, 0)
	}
	member := func(name string) ir.ExprID {
		switch {
		case explicit:
			return l.Member(receiver, name)
		case name == "super":
			return l.Member(l.Super(), l.method)
		}
		return l.implicit(name)
	}
	args := l.arguments(n, !explicit && l.inBody() && l.runsOnInstance(name))
	named := textOf(arguments.Child(0))
	switch name {
	case "super":
		if !arguments.Exists() && !explicit {
			args = append(args[:len(args):len(args)], l.passed...)
		}
	case "class":
		if explicit {
			return l.Meta(l.TypeOf(receiver))
		}
	case "method", "public_method", "instance_method":
		if named != "" && len(args) == 1 {
			if !explicit && l.class.id != 0 {
				explicit, receiver = true, l.self()
			}
			return l.Site(ir.ReferenceSite, member(named), lower.Span(arguments.Child(0)))
		}
	case "let", "must":
		if receiverNode.Text() == "T" && len(args) > 0 {
			return l.Cast(args[0], l.sorbetType(arguments.Child(1)))
		}
	}
	sends := name == "send" && arguments.Child(0).Kind() == "simple_symbol" || name == "__send__" || name == "public_send"
	if isWord(named) && (sends || l.macros.Has(name, ir.Sends)) {
		name, args, span = named, args[1:], l.Between(arguments.Child(0), n)
	}
	m := l.macros.Find(name, ir.Defers|ir.Resembles)
	if m.Effect&ir.Defers != 0 {
		l.deferred(receiverNode, m.Target, args[min(m.Position, len(args)):], span)
	}
	if name == "new" && (explicit || l.static) {
		if !explicit {
			receiver = l.SelfType()
		}
		return l.Site(ir.CallSite, l.New(receiver, args...), span)
	}
	result := l.Site(ir.CallSite, l.Call(member(name), args...), span)
	switch name {
	case "is_a?", "kind_of?", "instance_of?":
		if explicit && len(args) > 0 {
			l.ProvesType(result, receiver, args[0])
		}
	case "exit", "exit!", "abort", "throw":
		if _, own := l.class.methods[methodKey{name, l.static}]; !explicit && !own || receiverNode.Text() == "Kernel" {
			l.Eval(result)
			l.Halt()
			return 0
		}
	}
	if isConstantPath(receiverNode) && l.macros.Has(name, ir.Configures) && l.macros.Has(receiverNode.Text(), ir.LendsMethods) {
		l.Eval(result)
		return receiver
	}
	if m.Effect&ir.Resembles != 0 {
		return l.Union(result, l.Call(member(m.Target)))
	}
	return result
}

// deferred lowers the call that putting a job on its queue leads to.
func (l *lowerer) deferred(job syntax.Node, method string, args []ir.ExprID, span ir.Span) {
	for l.macros.Has(job.Field("method").Text(), ir.Configures) {
		job = job.Field("receiver")
	}
	class := l.SelfType()
	if isConstantPath(job) {
		class = l.constant(job)
	} else if job.Exists() {
		return
	}
	l.Site(ir.ImpliedSite, l.Call(l.Member(l.Cast(0, class), method), args...), span)
	l.Sites[len(l.Sites)-1].Cause = ir.ByWorker
}

// keywordCall lowers the methods of Kernel that act as keywords, and macros that memoize.
func (l *lowerer) keywordCall(n syntax.Node, name string, span ir.Span) (result ir.ExprID, ok bool) {
	arguments := n.Field("arguments")
	first := arguments.Child(0)
	switch name {
	case "block_given?":
		return 0, true
	case "raise", "fail":
		raised := l.rescued
		switch args := l.arguments(n, false); {
		case isConstantPath(first):
			raised = l.Site(ir.ImpliedSite, l.New(args[0], args[1:]...), lower.Span(first))
		case first.Kind() == "string" || first.Kind() == "heredoc_beginning" || len(args) == 0 && raised == 0:
			raised = l.New(l.Builtin("RuntimeError"), args...)
		case len(args) > 0:
			raised = args[0]
		}
		l.Raise(raised, span)
		return 0, true
	case "require", "require_relative", "require_dependency", "autoload":
		path := textOf(arguments.Last())
		if path != "" && name == "require_relative" {
			path = "./" + path
		}
		if path != "" {
			l.Import(path, span)
		}
		return 0, path != ""
	}
	if block := n.Field("block"); l.Test && block.Exists() {
		if m := l.macros.Find(name, ir.Memoizes); m.Effect != 0 {
			defined := cmp.Or(textOf(first), m.Target)
			l.literal(block, ir.Decl{Name: l.Str(defined), Pos: l.PosOf(defined), Flags: ir.Hoisted}, l.inBody())
			return 0, true
		}
	}
	return 0, false
}

// arguments lowers the arguments and the block of a call. The result is valid until the next push.
func (l *lowerer) arguments(call syntax.Node, onInstance bool) []ir.ExprID {
	mark := l.Height()
	for n := range call.Find("argument_list").Children() {
		switch {
		case onInstance && n.Kind() == "pair" && isLambda(n.Field("value")):
			l.Push(l.Pair(l.Node(n.Field("key")), l.literal(n.Field("value"), ir.Decl{Flags: ir.Anonymous}, true)))
		case onInstance && isLambda(n):
			l.Push(l.literal(n, ir.Decl{Flags: ir.Anonymous}, true))
		default:
			l.Push(l.Node(n))
		}
	}
	if call.Field("block").Exists() {
		l.Push(l.Named(blockName, l.literal(call, ir.Decl{Flags: ir.Anonymous}, onInstance)))
	}
	return l.Pop(mark)
}

// blockArgument lowers `&value`.
func (l *lowerer) blockArgument(value syntax.Node) ir.ExprID {
	switch value.Kind() {
	case "":
		return l.Named(blockName, l.block)
	case "simple_symbol":
		return l.Named(blockName, l.symbolBlock(value))
	}
	return l.Named(blockName, l.Node(value))
}
