package ruby

import (
	"iter"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file reads the calls in a class body that define methods or change its ancestry.

// macro lowers such a call, and reports whether it was one.
func (l *lowerer) macro(n syntax.Node, name string) bool {
	arguments := n.Field("arguments")
	switch name {
	case "attr_reader", "attr", "attr_writer", "attr_accessor":
		l.accessors(arguments, name != "attr_writer", name == "attr_writer" || name == "attr_accessor")
	case "private", "protected", "public", "private_class_method":
		l.visibility(arguments, name)
	case "module_function":
		l.extend(l.Declared(l.class.id))
		l.Statements(arguments)
	case "alias_method":
		l.alias(n, arguments.Child(0), arguments.Child(1))
	case "define_method", "define_singleton_method":
		return l.definedMethod(n, name == "define_singleton_method")
	case "def_delegators", "def_instance_delegators":
		for symbol, method := range symbols(arguments) {
			if symbol != arguments.Child(0) {
				l.forward(symbol, method, arguments.Child(0), method)
			}
		}
	case "def_delegator", "def_instance_delegator":
		l.forward(n, textOf(arguments.Last()), arguments.Child(0), textOf(arguments.Child(1)))
	case "sig":
	default:
		return l.declaringMacro(n, name)
	}
	return true
}

// declaringMacro is macro for those of frameworks.
func (l *lowerer) declaringMacro(n syntax.Node, name string) bool {
	arguments := n.Field("arguments")
	switch m := l.macros.Find(name, ir.ClassSide|ir.Forwards|ir.RelatesOne|ir.RelatesMany|ir.Filters); {
	case m.Effect&ir.Getters != 0:
		l.onClass(func() { l.accessors(arguments, true, m.Effect&ir.Setters != 0) })
	case m.Effect&ir.ClassSide != 0:
		l.onClass(func() { l.Statement(n.Field("block").Field("body")) })
	case m.Effect&ir.Forwards != 0:
		for symbol, method := range symbols(arguments) {
			l.forward(symbol, wordOf(m, method, arguments), option(arguments, m.Target), method)
		}
	case m.Effect&ir.Filters != 0:
		return l.filter(n)
	default:
		return m.Effect != 0 && l.relation(n, m)
	}
	return true
}

// wordOf returns the name that a macro derives from one of its arguments.
func wordOf(m ir.MacroRule, first string, arguments syntax.Node) string {
	if m.Word == nil {
		return first
	}
	return m.Word(first, func(key string) (string, bool) {
		value := option(arguments, key)
		return textOf(value), value.Exists() && value.Kind() != "false" && value.Kind() != "nil"
	})
}

func (l *lowerer) onClass(define func()) {
	was := l.class.singleton
	l.class.singleton = true
	define()
	l.class.singleton = was
}

// textOf returns the text of a symbol, or of a string with nothing interpolated.
func textOf(n syntax.Node) string {
	switch n.Kind() {
	case "simple_symbol":
		return strings.TrimPrefix(n.Text(), ":")
	case "hash_key_symbol":
		return n.Text()
	case "string", "delimited_symbol", "bare_string", "bare_symbol":
		if part := n.Child(0); part.Kind() == "string_content" && !n.Child(1).Exists() {
			return part.Text()
		}
	}
	return ""
}

// symbols yields the names among some arguments.
func symbols(arguments syntax.Node) iter.Seq2[syntax.Node, string] {
	return func(yield func(syntax.Node, string) bool) {
		for n := range arguments.Children() {
			if name := textOf(n); name != "" && !yield(n, name) {
				return
			}
		}
	}
}

// option returns the value of a keyword argument.
func option(arguments syntax.Node, key string) syntax.Node {
	for n := range arguments.Children() {
		if n.Kind() == "pair" && textOf(n.Field("key")) == key {
			return n.Field("value")
		}
	}
	return syntax.Node{}
}

func (l *lowerer) accessors(arguments syntax.Node, reads, writes bool) {
	result := l.signatureOf(arguments.Parent()).result
	for symbol, name := range symbols(arguments) {
		field := func(accessor ir.DeclID) ir.ExprID {
			x := l.Place(l.field("@"+name), name)
			if member := l.Exprs[l.Plain(x)]; member.Kind == ir.Member {
				l.Decl(accessor).Field = ir.Str(member.B)
			}
			return x
		}
		if reads {
			l.define(symbol, name, func(id ir.DeclID) {
				l.Decl(id).Type, l.Decl(id).TypeText = result.typ, l.Excerpt(result.text)
				l.Return(field(id))
			})
		}
		if writes {
			l.define(symbol, name+"=", func(id ir.DeclID) {
				defer l.Resume(l.Within(symbol.Text()))
				l.Store(field(id), 0, l.Param(ir.Param{Name: l.Str("value")}))
			})
		}
	}
	if isRecord(arguments.Parent()) {
		l.Open(ir.Decl{Kind: ir.Function, Name: l.Str("initialize"), Flags: ir.Anonymous | ir.Constructor})
		for _, name := range symbols(arguments) {
			l.Store(l.Member(l.Self(), "@"+name), 0, l.Param(ir.Param{Name: l.Str(name), Flags: ir.Property}))
		}
		l.Leave()
	}
}

func (l *lowerer) visibility(arguments syntax.Node, keyword string) {
	c, hide := l.class, keyword != "public"
	was := c.hidden
	if c.hidden = hide; !arguments.Child(0).Exists() {
		return
	}
	first := len(l.Decls)
	l.Statements(arguments)
	c.hidden = was
	set := func(id ir.DeclID) {
		if l.Decl(id).Flags |= ir.Exported; hide {
			l.Decl(id).Flags &^= ir.Exported
		}
	}
	if first < len(l.Decls) {
		set(ir.DeclID(first))
	}
	for _, name := range symbols(arguments) {
		if id, ok := c.methods[methodKey{name, c.singleton || keyword == "private_class_method"}]; ok {
			set(id)
		}
	}
}

// alias gives a method of this body another name. One from elsewhere is forwarded to.
func (l *lowerer) alias(n, aliasNode, originalNode syntax.Node) {
	nameOf := func(n syntax.Node) string {
		if n.Parent().Kind() == "alias" && n.Kind() != "delimited_symbol" {
			return strings.TrimPrefix(n.Text(), ":")
		}
		return textOf(n)
	}
	alias, original, c := nameOf(aliasNode), nameOf(originalNode), l.class
	if alias == "" || original == "" || alias[0] == '$' {
		return
	}
	if id, ok := c.methods[methodKey{original, c.singleton}]; ok && l.inBody() {
		c.methods[methodKey{alias, c.singleton}] = id
		l.Bind(ir.Define, alias, 0, l.Declared(id)).Flags = l.Decl(id).Flags
		return
	}
	l.define(n, alias, func(ir.DeclID) {
		l.Return(l.Site(ir.CallSite, l.Call(l.Name(original)), lower.Span(originalNode)))
	})
}

func (l *lowerer) definedMethod(n syntax.Node, static bool) bool {
	name, block := textOf(n.Field("arguments").Child(0)), n.Field("block")
	if name == "" || !block.Exists() {
		return false
	}
	was := l.class.singleton
	l.class.singleton = was || static
	l.define(n, name, func(ir.DeclID) {
		l.parameters(block.Field("parameters"), signature{}, false)
		l.run(block.Field("body"))
	})
	l.class.singleton = was
	return true
}

// forward defines a method that calls one of what a field, a method or a constant holds.
func (l *lowerer) forward(n syntax.Node, name string, to syntax.Node, method string) {
	if name == "" || method == "" {
		return
	}
	l.define(n, name, func(ir.DeclID) {
		var target ir.ExprID
		switch holder := textOf(to); {
		case holder == "":
			target = l.Node(to)
		case holder[0] == '@':
			target = l.field(holder)
		case holder == "class" || holder == "self.class":
			target = l.SelfType()
		case isConstant(holder):
			target = l.constantNamed(holder)
		default:
			target = l.Site(ir.CallSite, l.Call(l.Name(holder)), lower.Span(to))
		}
		l.Return(l.Site(ir.CallSite, l.Call(l.Member(target, method)), lower.Span(n)))
	})
}

// relation defines the reader of a record or of many. Many are taken for their class,
// whose filters and class methods they have.
func (l *lowerer) relation(n syntax.Node, m ir.MacroRule) bool {
	arguments := n.Field("arguments")
	name := textOf(arguments.Child(0))
	if name == "" {
		return false
	}
	l.define(n, name, func(ir.DeclID) {
		if class := l.constantNamed(wordOf(m, name, arguments)); m.Effect&ir.RelatesMany != 0 {
			l.Return(class)
		} else {
			l.Return(l.Cast(0, class))
		}
	})
	return true
}

func (l *lowerer) filter(n syntax.Node) bool {
	arguments := n.Field("arguments")
	name, body := textOf(arguments.Child(0)), arguments.Child(1)
	if body.Kind() == "parenthesized_statements" {
		body = body.Child(0)
	}
	if name == "" || !isLambda(body) {
		return false
	}
	parameters, code := body.Field("parameters"), body.Field("body")
	if body.Kind() == "call" {
		parameters, code = body.Field("block").Field("parameters"), body.Field("block")
	}
	l.onClass(func() {
		l.define(n, name, func(ir.DeclID) {
			l.parameters(parameters, signature{}, false)
			l.Statement(code.Field("body"))
			l.Return(l.Self())
		})
	})
	return true
}

// mixin reads `include A, B`, `extend A` and `prepend A`.
func (l *lowerer) mixin(keyword string, arguments syntax.Node) {
	modules := slices.Collect(arguments.Children())
	for _, n := range slices.Backward(modules) {
		var module ir.ExprID
		switch {
		case l.macros.Has(n.Text(), ir.OnlyMacros), n.Text() == "Forwardable", n.Text() == "T::Sig": // their macros are read here
		case n.Kind() == "self":
			module = l.Declared(l.class.id)
		case textOf(n) == "":
			module = l.Node(n)
		}
		if keyword == "extend" || l.class.singleton {
			l.extend(module)
		} else {
			l.include(module)
		}
	}
}

// callbacks refers to the methods that a call in a class body names, to be run later.
func (l *lowerer) callbacks(name string, arguments syntax.Node) {
	refer := func(symbol syntax.Node) {
		if symbol.Kind() == "simple_symbol" {
			l.Site(ir.ReferenceSite, l.Member(l.Cast(0, l.SelfType()), textOf(symbol)), lower.Span(symbol))
		}
	}
	if l.macros.Has(name, ir.NamesMethods) {
		for symbol := range arguments.Children() {
			refer(symbol)
		}
	}
	for _, key := range [...]string{"if", "unless", "with"} {
		refer(option(arguments, key))
	}
}

// runsOnInstance reports whether the blocks given to a call in a class body have an
// instance as their self, as most have.
func (l *lowerer) runsOnInstance(name string) bool {
	switch name {
	case "included", "extended", "prepended", "class_eval", "module_eval", "class_exec", "instance_eval", "lambda", "proc", "define_singleton_method":
		return false
	}
	return !l.macros.Has(name, ir.KeepsSelf|ir.Inline|ir.Groups|ir.Prefixes)
}
