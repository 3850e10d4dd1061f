package rust

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// The grammar leaves a macro's arguments as tokens. They are parsed again on their own,
// between delimiters that make them a list, a block or a match, with every byte at
// its old distance from the start.

// reparseFactor bounds that work, as a multiple of the file's size: nested macros
// are parsed once for each level.
const reparseFactor = 16

func (l *lowerer) macro(n syntax.Node) ir.ExprID {
	tokens := n.Find("token_tree")
	switch lastSegment(n.Field("macro")).Text() {
	case "quote", "quote_spanned", "parse_quote", "parse_quote_spanned", "stringify", "cfg":
		return 0 // the tokens do not run here
	case "vec", "routes":
		return l.Literal("Vec", l.list(tokens)...)
	case "query", "query_as", "query_scalar", "query_file", "query_file_as": // checked forms of the functions so named
		l.tokens(tokens)
		return l.Site(ir.CallSite, l.Call(l.pathExpr(n.Field("macro"))), l.between(lastSegment(n.Field("macro")), n))
	case "dbg", "pin":
		return first(l.list(tokens))
	case "try", "ready":
		return l.Await(first(l.list(tokens)))
	case "matches", "assert_matches", "debug_assert_matches":
		l.matches(tokens)
		return l.Literal("bool")
	case "format":
		if path := l.formattedPath(tokens); path != 0 {
			return path
		}
		l.tokens(tokens)
		return l.Literal("String")
	case "write", "writeln":
		l.tokens(tokens)
		return l.Literal("Result")
	case "concat", "env", "include_str":
		return l.SomeString()
	case "panic", "unreachable", "todo", "unimplemented":
		l.Site(ir.RaiseSite, l.Builtin(panicType), l.span(n))
	case "thread_local":
		l.threadLocal(tokens)
		return 0
	}
	l.tokens(tokens)
	return 0
}

// formattedPath lowers the arguments of a format that looks like a path as the sum of
// its parts. For any other it lowers nothing, and gives the unknown expression.
func (l *lowerer) formattedPath(tokens syntax.Node) ir.ExprID {
	format := tokens.Child(0).Find("string_content").Text()
	if tokens.Child(0).Text() != `"`+format+`"` || !strings.Contains(format, "/") || strings.Contains(format, " ") {
		return 0
	}
	args := slices.Clone(l.list(tokens))
	joined, next := l.String(""), 1
	for format = strings.ReplaceAll(format, "{{", "\x00"); format != ""; {
		text, rest, open := strings.Cut(format, "{")
		joined = l.Operator(joined, l.String(strings.NewReplacer("\x00", "{", "}}", "}").Replace(text)))
		if !open {
			break
		}
		var name string
		var part ir.ExprID
		if name, format, _ = strings.Cut(rest, "}"); name != "" {
			part = l.Name(name)
		} else if next < len(args) {
			part, next = args[next], next+1
		}
		joined = l.Operator(joined, part)
	}
	return l.Cast(joined, l.Builtin("String"))
}

func first(values []ir.ExprID) ir.ExprID {
	if len(values) == 0 {
		return 0
	}
	return values[0]
}

// reparse parses text, which stands for the source from start on in the tree being
// walked, and gives its one statement to use. It reports whether the text parsed.
func (l *lowerer) reparse(start uint32, text string, use func(syntax.Node)) bool {
	if l.budget < 0 {
		return false
	}
	if l.budget -= len(text); l.budget < 0 {
		l.Diagnose(l.Tree.SpanOf(l.offset+start, l.offset+start).Line, "macro arguments are nested too deeply")
		return false
	}
	root := parser.Parse([]byte(text)).Root()
	if root.HasError() || root.Child(0).Kind() != "expression_statement" {
		return false
	}
	l.offset += start
	use(root.Child(0).Child(0))
	l.offset -= start
	return true
}

// inside returns the text between a group's delimiters.
func inside(group syntax.Node) string {
	if text := group.Text(); len(text) >= 2 {
		return text[1 : len(text)-1]
	}
	return ""
}

// list lowers a group of expressions. The result is valid until the next push.
func (l *lowerer) list(group syntax.Node) []ir.ExprID {
	var values []ir.ExprID
	if !l.reparse(group.Start(), "["+inside(group)+"];", func(n syntax.Node) { values = l.values(n) }) {
		l.fragments(group)
	}
	return values
}

// matches lowers `(subject, pattern if guard)` as a match with one arm.
func (l *lowerer) matches(group syntax.Node) {
	const keyword = "match "
	if comma := group.Find(","); comma.Exists() && group.Start() >= uint32(len(keyword)) {
		if subject, arm, ok := cutAt(inside(group), int(comma.Start()-group.Start()-1)); ok {
			text := keyword + " " + subject + "{" + strings.TrimRight(arm, ", \r\n") + "\n=>0}"
			if l.reparse(group.Start()-uint32(len(keyword)), text, func(n syntax.Node) { l.expr(n) }) {
				return
			}
		}
	}
	l.fragments(group)
}

func cutAt(text string, at int) (before, after string, ok bool) {
	if at < 0 || at >= len(text) {
		return "", "", false
	}
	return text[:at], text[at+1:], true
}

// threadLocal declares statics that are reached through a LocalKey.
func (l *lowerer) threadLocal(group syntax.Node) {
	from := len(l.Binds)
	l.tokens(group)
	for i := from; i < len(l.Binds); i++ {
		if bind := l.Binds[i]; bind.Scope == l.Scope() && bind.Kind == ir.Declare {
			l.Binds[i].Type, l.Binds[i].Value = l.Apply(l.below(l.head("std", group), []string{"thread", "LocalKey"}), bind.Type), 0
		}
	}
}

// shape is what a group of tokens looks like.
type shape uint8

const (
	inert       shape = iota // nothing in it can call or declare
	expressions              // a list
	statementsOrItems
)

func shapeOf(group syntax.Node) shape {
	found := inert
	for token := range group.All() {
		switch token.Kind() {
		case ";", "fn", "struct", "enum", "impl", "trait", "mod", "use", "static", "let":
			return statementsOrItems
		case "token_tree":
			found = expressions
		}
	}
	return found
}

// tokens lowers a group whose value does not matter. Items land in the current scope.
func (l *lowerer) tokens(group syntax.Node) {
	switch shapeOf(group) {
	case inert:
	case expressions:
		l.list(group)
	case statementsOrItems:
		text := inside(group)
		if group.Has("static") && !group.Has(";") { // the last of thread_local needs none
			text += ";"
		}
		if !l.reparse(group.Start(), "{"+text+"}", func(n syntax.Node) { l.statements(n) }) {
			l.list(group)
		}
	}
}

// fragments lowers a group in a macro's own syntax. Each run of tokens between
// separators is tried as an expression; failing that, each chain of calls in it.
func (l *lowerer) fragments(group syntax.Node) {
	var run []syntax.Node
	for token := range group.All() {
		switch token.Kind() {
		case ",", ";", "=>", "=", ":", ")", "]", "}":
			l.fragment(group, run)
			run = run[:0]
		case "(", "[", "{", "line_comment", "block_comment":
		default:
			run = append(run, token)
		}
	}
}

func (l *lowerer) fragment(group syntax.Node, run []syntax.Node) {
	if len(run) > 1 && l.tryExpression(group, run) {
		return
	}
	for i := 0; i < len(run); {
		end := chainEnd(run, i)
		switch before := run[i].Previous().Kind(); {
		case before == "#": // an attribute
		case end > i+1 && before != "fn" && before != "struct" && before != "." && l.tryExpression(group, run[i:end]):
		default:
			for _, token := range run[i:end] {
				if token.Kind() == "token_tree" {
					l.tokens(token)
				}
			}
		}
		i = end
	}
}

// chainEnd returns where the chain of paths, fields and calls that starts at run[i] ends.
func chainEnd(run []syntax.Node, i int) int {
	if !run[i].IsNamed() {
		return i + 1
	}
	for i++; i < len(run); i++ {
		previous := run[i-1].Kind()
		switch kind := run[i].Kind(); {
		case kind == "::", kind == ".", kind == "?", kind == "!", previous == "::", previous == ".":
		case kind == "token_tree" && (previous == "!" || !run[i].Has("{")):
		default:
			return i
		}
	}
	return i
}

// tryExpression lowers a run of the tokens of group, if it is an expression with a group in it.
func (l *lowerer) tryExpression(group syntax.Node, run []syntax.Node) bool {
	start, end := run[0].Start(), run[len(run)-1].End()
	text := group.Text()[start-group.Start() : end-group.Start()]
	return strings.ContainsAny(text, "([{") && l.reparse(start-1, "("+text+");", func(n syntax.Node) { l.expr(n) })
}
