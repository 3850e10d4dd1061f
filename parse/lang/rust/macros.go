package rust

import (
	"regexp"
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
	tokens, name := n.Find("token_tree"), lastSegment(n.Field("macro")).Text()
	l.Namesake(name)
	switch name {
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
		return l.tried(first(l.list(tokens)))
	case "matches", "assert_matches", "debug_assert_matches":
		return l.Cast(l.matches(tokens), l.Builtin("bool"))
	case "format":
		return l.Cast(l.message(tokens, 0), l.Builtin("String"))
	case "format_args":
		return l.Cast(l.message(tokens, 0), l.Builtin("any"))
	case "print", "println", "eprint", "eprintln", "error", "warn", "info", "debug", "trace":
		l.Eval(l.message(tokens, 0))
	case "write", "writeln":
		l.Eval(l.message(tokens, 1))
		return l.Literal("Result")
	case "assert", "debug_assert":
		l.Eval(l.message(tokens, 1))
	case "assert_eq", "assert_ne", "debug_assert_eq", "debug_assert_ne":
		l.Eval(l.message(tokens, 2))
	case "panic", "unreachable", "todo", "unimplemented":
		l.Eval(l.message(tokens, 0))
		l.Raise(l.Builtin(panicType), l.span(n))
	case "concat":
		if parts := l.list(tokens); len(parts) > 0 {
			return l.Joined(parts...)
		}
		return l.SomeString()
	case "env", "include_str":
		return l.SomeString()
	case "thread_local":
		l.threadLocal(tokens)
	default:
		l.tokens(tokens)
	}
	return 0
}

// message lowers arguments that have a format at some position, and returns the text that it makes.
func (l *lowerer) message(group syntax.Node, position int) (text ir.ExprID) {
	l.arguments(group, func(list syntax.Node) {
		values, format := l.values(list), list.Child(position)
		for _, x := range values[:min(position, len(values))] {
			l.Eval(x)
		}
		if strings.HasSuffix(format.Kind(), "string_literal") && position < len(values) {
			text = l.filled(format, values[position+1:])
		}
	})
	return text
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
	tree := parser.Parse([]byte(text))
	root := tree.Root()
	if root.HasError() || root.Child(0).Kind() != "expression_statement" {
		return false
	}
	outer := l.Copy
	l.offset += start
	l.Copy = ir.Quotation{Text: tree.Source(), Start: ir.Pos(l.offset + 1)}
	use(root.Child(0).Child(0))
	l.offset, l.Copy = l.offset-start, outer
	return true
}

// inside returns the text between a group's delimiters.
func inside(group syntax.Node) string {
	if text := group.Text(); len(text) >= 2 {
		return text[1 : len(text)-1]
	}
	return ""
}

// arguments gives use a node whose children are the expressions in a group, if that is what it holds.
func (l *lowerer) arguments(group syntax.Node, use func(list syntax.Node)) {
	if shapeOf(group) == constants {
		use(group)
	} else if group.Has("=>") || !l.reparse(group.Start(), "["+inside(group)+"];", use) {
		l.fragments(group)
	}
}

// list lowers a group of expressions. The result is valid until the next Push.
func (l *lowerer) list(group syntax.Node) (values []ir.ExprID) {
	l.arguments(group, func(list syntax.Node) { values = l.values(list) })
	return values
}

// matches lowers `(subject, pattern if guard)`, read as a match with one arm, and returns that arm's test.
func (l *lowerer) matches(group syntax.Node) (test ir.ExprID) {
	const keyword = "match "
	use := func(n syntax.Node) {
		pattern := n.Field("body").Child(0).Field("pattern")
		l.Block()
		test = l.Match(pattern, l.Node(n.Field("value")))
		l.Decision(pattern.Text())
		l.Leave()
	}
	if comma := group.Find(","); comma.Exists() && group.Start() >= uint32(len(keyword)) {
		subject, arm, ok := cutAt(inside(group), int(comma.Start()-group.Start()-1))
		if ok && l.reparse(group.Start()-uint32(len(keyword)), keyword+" "+subject+"{"+strings.TrimRight(arm, ", \r\n")+"\n=>0}", use) {
			return test
		}
	}
	l.fragments(group)
	return 0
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
	constants   shape = iota // a list of literals
	expressions              // a list
	statementsOrItems
)

func shapeOf(group syntax.Node) shape {
	found := constants
	for token := range group.All() {
		switch token.Kind() {
		case ";", "fn", "struct", "enum", "impl", "trait", "mod", "use", "static", "let":
			return statementsOrItems
		case "(", ")", "[", "]", "{", "}", ",":
		default:
			if !strings.HasSuffix(token.Kind(), "_literal") {
				found = expressions
			}
		}
	}
	return found
}

// tokens lowers a group whose value does not matter. Items land in the current scope.
func (l *lowerer) tokens(group syntax.Node) {
	switch shapeOf(group) {
	case constants:
	case expressions:
		l.list(group)
	case statementsOrItems:
		text := inside(group)
		if group.Has("static") && !group.Has(";") { // the last of thread_local needs none
			text += ";"
		}
		items := func(text string) bool {
			return l.reparse(group.Start(), "{"+text+"}", func(n syntax.Node) { l.Statements(n) })
		}
		if items(text) {
			return
		}
		if plain := macroMarks.ReplaceAllStringFunc(l.withoutOwnParameters(group, text), blank); plain == text || !items(plain) {
			l.list(group)
		}
	}
}

// withoutOwnParameters blanks, in the text of a group, each list of parameters that says where their values come from.
// The function lowers it as fragments.
//
//	proptest! { fn parses(text in any::<String>()) { … } }
func (l *lowerer) withoutOwnParameters(group syntax.Node, text string) string {
	plain, offset, quotation := []byte(text), l.offset, l.Copy
	for list := range group.Children() {
		if list.Kind() != "token_tree" || list.Previous().Previous().Text() != "fn" || !strings.Contains(list.Text(), " in ") {
			continue
		}
		copy(plain[list.Start()-group.Start():], blank(inside(list)))
		l.ownSyntax[offset+list.Start()] = func() {
			inner, innerQuotation := l.offset, l.Copy
			l.offset, l.Copy = offset, quotation
			l.fragments(list)
			l.offset, l.Copy = inner, innerQuotation
		}
	}
	return string(plain)
}

// macroMarks are the lines by which items tell their macro what to do with them: `@section type`.
var macroMarks = regexp.MustCompile(`(?m)^[ \t]*@\w+[ \t\w]*\r?$`)

func blank(text string) string { return strings.Repeat(" ", len(text)) }

var (
	openers    = []string{"(", "[", "{"}
	separators = []string{",", ";", "=>", "=", ":", ")", "]", "}"}
)

// fragments lowers a group in a macro's own syntax. Each run of tokens between
// separators is tried as an expression; failing that, each chain of calls in it.
func (l *lowerer) fragments(group syntax.Node) {
	var run []syntax.Node
	for token := range group.All() {
		switch kind := token.Kind(); {
		case slices.Contains(separators, kind), token.Text() == "in":
			l.fragment(group, run)
			run = run[:0]
		case !slices.Contains(openers, kind) && !strings.HasSuffix(kind, "_comment"):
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
			l.namesAmong(run[i:end], false)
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
	return strings.ContainsAny(text, "([{") && l.reparse(start-1, "("+text+");", func(n syntax.Node) { l.Node(n) })
}
