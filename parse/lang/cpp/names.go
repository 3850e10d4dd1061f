package cpp

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// isMacro reports whether a name is spelt like a macro's. T, DB and __x are not.
func isMacro(name string) bool {
	return len(name) > 2 && lex.Macroness(name) > 0 && (name[0] != '_' || lex.IsUpper(name))
}

// maxTemplateArguments bounds the tokens and groups that are searched for a closing `>`.
const maxTemplateArguments = 300

// anglesEnd returns the index after the template arguments that open at i, or i if
// there are none. In an expression, `<` may be a comparison.
func anglesEnd(ts lex.Tokens, i int, inExpression bool) int {
	if !ts.Is(i, "<") {
		return i
	}
	depth := 0
	for j, steps := i, 0; j < len(ts) && steps < maxTemplateArguments; j, steps = ts.Skip(j), steps+1 {
		switch t := &ts[j]; t.Text {
		case "<":
			if j == i || ts[j-1].IsWord() {
				depth++
			}
		case ">":
			if depth--; depth > 0 {
				continue
			}
			if next := ts.At(j + 1); inExpression && next.Kind != lex.Nothing && !next.IsOneOf("({,;?:.") && next.Text != "::" &&
				next.Text != "&&" && next.Text != "||" && next.Text != "..." {
				return i
			}
			return j + 1
		case ";":
			return i
		case "{":
			if !ts[j-1].IsWord() && !ts.Is(j-1, ">") {
				return i
			}
		case "&&", "||", "?", "and", "or", "=", "<<", "->":
			if inExpression && (t.Text != "&&" || !ts.At(j+1).IsOneOf(">,")) {
				return i
			}
		}
	}
	return i
}

// wordEnd returns the index after the unqualified name at i, or i if there is none.
func wordEnd(ts lex.Tokens, i int) int {
	switch t := ts.At(i); {
	case t.Text == "decltype":
		return ts.Skip(i + 1)
	case t.Kind == lex.Identifier:
		return i + 1
	case t.Text == "~" && ts.Kind(i+1) == lex.Identifier:
		return i + 2
	case t.Text == "operator":
		end := ts.Skip(i + 1)
		for steps := 0; end < len(ts) && !ts[end].IsOneOf("(;,") && steps < maxTemplateArguments; steps++ {
			if end++; ts[end-1].IsWord() {
				end = anglesEnd(ts, end, false)
			}
		}
		return end
	}
	return i
}

// name is a possibly qualified name, as tokens.
type name struct {
	lex.Tokens
	last, word int // where its last part starts, and where the template arguments of that do
}

// nameAt reads the name that starts at i. It is empty if none does.
func nameAt(ts lex.Tokens, i int, inExpression bool) (n name) {
	j := i
	if ts.Is(j, "::") {
		j++
	}
	for {
		if j > i && ts.Is(j, "template") {
			j++
		}
		word := wordEnd(ts, j)
		if word == j {
			return n
		}
		end := anglesEnd(ts, word, inExpression)
		if n = (name{ts[i:end], j - i, word - i}); !ts.Is(end, "::") || n.isMacro() && ts[end].Start > ts[i].End() { // `API ::lib::Job* make();`
			return n
		}
		j = end + 1
	}
}

func (n name) exists() bool      { return len(n.Tokens) > 0 }
func (n name) isQualified() bool { return n.last > 0 }
func (n name) isMacro() bool     { return len(n.Tokens) == 1 && isMacro(n.Tokens[0].Text) }

// text returns the last part, without template arguments.
func (n name) text() string {
	if n.word-n.last == 1 {
		return n.Tokens[n.last].Text
	}
	var text strings.Builder
	for i := n.last; i < n.word; i++ {
		if i > n.last && n.Tokens[i].IsWord() && n.Tokens[i-1].IsWord() {
			text.WriteByte(' ')
		}
		text.WriteString(n.Tokens[i].Text)
	}
	return text.String()
}

// qualifier returns all but the last part.
func (n name) qualifier() name { return nameAt(n.Tokens[:n.last], 0, false) }

// plain returns n without its last template arguments.
func (n name) plain() name { return name{n.Tokens[:n.word], n.last, n.word} }

// arguments returns what lies between its last angle brackets.
func (n name) arguments() lex.Tokens {
	if n.word == len(n.Tokens) {
		return nil
	}
	return n.Tokens[n.word+1 : len(n.Tokens)-1]
}

// split cuts a list of types or parameters at its commas.
func split(ts lex.Tokens, each func(lex.Tokens)) {
	for start, i := 0, 0; start < len(ts); {
		switch {
		case i >= len(ts) || ts[i].Text == ",":
			each(ts[start:i])
			i++
			start = i
		case ts[i].IsWord():
			i = anglesEnd(ts, i+1, false)
		default:
			i = ts.Skip(i)
		}
	}
}

// name lowers a name, as a type or as a value.
func (l *lowerer) name(n name) ir.ExprID {
	if !n.exists() || !l.descend(n.At(0)) {
		return 0
	}
	defer l.ascend()
	var x ir.ExprID
	switch text, qualifier := n.text(), n.qualifier(); {
	case n.Is(n.last, "decltype"):
		return l.TypeOf(l.unevaluated(n.Inside(n.last + 1)))
	case text == lex.PastedName:
		return 0
	case qualifier.exists():
		x = l.Path(l.name(qualifier), text)
	default:
		if x = l.Name(text); n.isQualified() { // ::name
			l.Exprs[x].B = 0
		}
	}
	return l.applied(l.Place(x, n.At(n.last).Text), n.arguments())
}

func (l *lowerer) applied(generic ir.ExprID, arguments lex.Tokens) ir.ExprID {
	if len(arguments) == 0 {
		return generic
	}
	height := l.Height()
	split(arguments, func(argument lex.Tokens) { l.Push(l.typeID(argument)) })
	return l.Apply(generic, l.Pop(height)...)
}

// unevaluated lowers an expression that never runs.
func (l *lowerer) unevaluated(ts lex.Tokens) ir.ExprID {
	return l.Unevaluated(func() ir.ExprID { return l.expressions(ts) })
}

// scalar returns the prelude's type for a standard name of a number or the like, if n is one.
func (n name) scalar() string {
	if len(n.Tokens) != 1 && (len(n.Tokens) != 3 || !n.Is(0, "std")) {
		return ""
	}
	switch n.At(n.last).Text {
	case "size_t", "uint64_t", "uintptr_t", "uintmax_t":
		return "size_t"
	case "ssize_t", "int64_t", "intptr_t", "intmax_t", "ptrdiff_t", "off_t", "time_t":
		return "long"
	case "va_list", lex.NullType:
		return n.At(n.last).Text
	case "uint32_t":
		return "unsigned"
	case "int32_t":
		return "int"
	case "int16_t", "uint16_t":
		return "short"
	case "uint8_t", "int8_t":
		return "uint8_t"
	}
	return ""
}

// withWord returns the prelude's type for one more keyword of a type such as `unsigned long`.
func withWord(scalar, word string) string {
	switch {
	case word == "unsigned" && scalar == "long", word == "long" && (scalar == "unsigned" || scalar == "size_t"):
		return "size_t"
	case word == "char" && scalar != "":
		return "uint8_t"
	case word == "int" && scalar != "":
		return scalar
	case word == "signed":
		return "int"
	case strings.Contains(word, "char"):
		return "char"
	case word[0] == '_':
		return "long"
	}
	return word
}
