package python

import (
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// callee lowers an expression that is about to be called, and so is no reference.
func (l *lowerer) callee(n syntax.Node) ir.ExprID {
	if n.Kind() == "attribute" {
		return l.attribute(n)
	}
	return l.Node(n)
}

// calleeName returns the node at which the site of a call, or of calling n, starts.
func calleeName(n syntax.Node) syntax.Node {
	if n.Kind() == "call" {
		n = n.Field("function")
	}
	switch n.Kind() {
	case "attribute":
		return n.Field("attribute")
	case "list_splat":
		return calleeName(n.Child(0))
	case "call":
		return n.Parent().Field("arguments")
	}
	return n
}

func (l *lowerer) call(n syntax.Node) ir.ExprID {
	function, arguments := n.Field("function"), n.Field("arguments")
	text := function.Text()
	if text == "super" {
		return l.super(arguments)
	}
	callee, span := l.callee(function), l.Between(calleeName(n), n)
	if arguments.Kind() == "generator_expression" {
		return l.Site(ir.CallSite, l.Call(callee, l.Node(arguments)), span)
	}
	if l.originalName(function) == "cast" && l.typingName(text) == "cast" && arguments.Child(1).Exists() {
		typ, value := l.annotation(arguments.Child(0)), l.Value(arguments.Child(1))
		l.Site(ir.CallSite, l.Call(callee), span)
		return l.Cast(value, typ)
	}
	height := l.Height()
	for arg := range arguments.Children() {
		if arg.Kind() == "dictionary_splat" {
			l.Push(l.Spread(l.Node(arg)))
		} else {
			l.Push(l.item(arg))
		}
	}
	args := l.Pop(height)
	call := l.Site(ir.CallSite, l.Call(callee, args...), span)
	if len(args) > 0 {
		if l.noteTest(n, call, args); !l.decorating {
			l.markAsked(l.Current(), n)
		}
	}
	if l.halts(text) {
		l.Eval(call)
		l.Halt()
		return 0
	}
	switch text {
	case "type":
		if len(args) == 1 {
			return l.Meta(l.TypeOf(args[0]))
		}
	case "getattr":
		if member := l.namedMember(args, arguments); member != 0 {
			return l.Union(append([]ir.ExprID{member}, args[2:]...)...)
		}
	case "setattr":
		if member := l.namedMember(args, arguments); member != 0 && len(args) == 3 {
			l.Store(member, 0, args[2])
		}
	case "hasattr":
		l.namedMember(args, arguments)
	case "__all__.extend", "__all__.append":
		l.offer(arguments)
	}
	return call
}

// halts reports whether the callee, as it is written, ends the program.
func (l *lowerer) halts(callee string) bool {
	first, member, _ := strings.Cut(callee, ".")
	origin, bound := l.origins[first]
	if !bound {
		return callee == "exit" || callee == "quit"
	}
	if member == "" {
		origin, member, _ = strings.Cut(origin, ".")
	}
	return origin == "sys" && member == "exit" || origin == "os" && (member == "_exit" || member == "abort")
}

// namedMember returns the member that arguments such as `(x, "name")` stand for, if any.
func (l *lowerer) namedMember(args []ir.ExprID, written syntax.Node) ir.ExprID {
	if len(args) < 2 {
		return 0
	}
	name := l.Exprs[args[1]]
	if name.Kind != ir.String || name.A <= 0 {
		return 0
	}
	return l.quoting(l.Member(args[0], l.Spelling(ir.Str(name.A))), written.Child(1))
}

// quoting gives x the place of the name within a string, if n is one that holds no more.
func (l *lowerer) quoting(x ir.ExprID, n syntax.Node) ir.ExprID {
	if text := n.Text(); n.Kind() == "string" && len(text) > 2 && !isNameByte(text[0]) {
		if text = stringText(n); !strings.ContainsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && !isNameByte(byte(r)) }) {
			l.Place(x, text)
		}
	}
	return x
}

// super lowers `super(…)`. One that starts after another class than its own is unknown.
func (l *lowerer) super(arguments syntax.Node) ir.ExprID {
	if class := arguments.Child(0); class.Exists() && l.originalName(class) != l.className {
		l.items(arguments)
		return 0
	} else if class.Exists() {
		l.Node(class)
	}
	return l.Super()
}
