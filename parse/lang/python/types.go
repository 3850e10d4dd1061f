package python

import (
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// annotation lowers a type. It is read from its text, since a string may hold all
// or part of it.
func (l *lowerer) annotation(n syntax.Node) ir.ExprID {
	text := n.Text()
	if text == "" {
		return 0
	}
	if strings.Contains(text, "(") {
		l.callsWithin(n)
	}
	r := typeReader{lowerer: l, rest: text}
	return r.union()
}

// callsWithin lowers the calls in a type, such as the metadata of Annotated.
func (l *lowerer) callsWithin(n syntax.Node) {
	if n.Kind() == "call" {
		l.Node(n)
		return
	}
	for child := range n.Children() {
		l.callsWithin(child)
	}
}

// typeReader reads a type from the front of rest.
type typeReader struct {
	*lowerer
	rest  string
	depth int
}

const maxTypeDepth = 32

// peek skips layout and comments, and returns the next byte; zero at the end.
func (r *typeReader) peek() byte {
	for r.rest != "" {
		switch c := r.rest[0]; c {
		case ' ', '\t', '\r', '\n', '\\':
			r.rest = r.rest[1:]
		case '#':
			_, r.rest, _ = strings.Cut(r.rest, "\n")
		default:
			return c
		}
	}
	return 0
}

func (r *typeReader) accept(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.rest = r.rest[1:]
	return true
}

func (r *typeReader) union() ir.ExprID {
	if r.depth == maxTypeDepth {
		return 0
	}
	r.depth++
	height := r.Height()
	for more := true; more; more = r.accept('|') {
		r.Push(r.primary())
	}
	r.depth--
	return r.Union(r.Pop(height)...)
}

func (r *typeReader) primary() ir.ExprID {
	switch r.peek() {
	case '"', '\'':
		inner := typeReader{r.lowerer, r.quoted(), r.depth}
		return inner.union()
	case '(':
		r.accept('(')
		return r.first()
	}
	dotted := r.dotted()
	if dotted == "" || r.peek() == '(' {
		return 0
	}
	if dotted == "None" {
		return r.Builtin(noneType)
	}
	applied := r.accept('[')
	if typ, ok := r.specialForm(r.typingName(dotted), applied); ok {
		return typ
	}
	typ := r.named(dotted)
	if applied {
		return r.Apply(typ, r.arguments()...)
	}
	return typ
}

func (r *typeReader) dotted() string {
	end := 0
	for end < len(r.rest) && (isNameByte(r.rest[end]) || end > 0 && r.rest[end] == '.') {
		end++
	}
	if end == 0 || r.rest[0] <= '9' {
		return ""
	}
	dotted := r.rest[:end]
	r.rest = r.rest[end:]
	return dotted
}

func isNameByte(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
}

// quoted reads a string and returns its content.
func (r *typeReader) quoted() (content string) {
	quote := r.rest[:1]
	if strings.HasPrefix(r.rest, `"""`) || strings.HasPrefix(r.rest, `'''`) {
		quote = r.rest[:3]
	}
	content, r.rest, _ = strings.Cut(r.rest[len(quote):], quote)
	return content
}

// next skips what is left of an item, and reports whether another follows it in
// the open bracket. If none does, the bracket is closed.
func (r *typeReader) next() bool {
	for depth := 0; ; {
		c := r.peek()
		if r.rest == "" {
			return false
		}
		if c == '"' || c == '\'' {
			r.quoted()
			continue
		}
		r.rest = r.rest[1:]
		switch c {
		case '[', '(', '{':
			depth++
		case ']', ')', '}':
			if depth--; depth < 0 {
				return false
			}
		case ',':
			if depth == 0 {
				return !r.accept(']')
			}
		}
	}
}

// first reads the first item of the open bracket, and closes it.
func (r *typeReader) first() ir.ExprID {
	typ := r.union()
	r.close()
	return typ
}

// close skips the rest of the open bracket, but for the names that its items are.
func (r *typeReader) close() {
	for r.next() {
		r.mention()
	}
}

// mention lowers a name that is no type, as in `Literal[Color.RED]`. callsWithin lowers calls.
func (r *typeReader) mention() {
	r.peek()
	if dotted := r.dotted(); dotted != "" && (r.peek() == ',' || r.peek() == ']') && dotted != "None" && dotted != "True" && dotted != "False" {
		r.named(dotted)
	}
}

// arguments reads the items of the open bracket. They last until the next Push.
func (r *typeReader) arguments() []ir.ExprID {
	height := r.Height()
	for more := true; more; more = r.next() {
		r.Push(r.union())
	}
	return r.Pop(height)
}

// named lowers a dotted name.
func (l *lowerer) named(dotted string) ir.ExprID {
	first, rest, more := strings.Cut(dotted, ".")
	x := l.name(first)
	for more {
		first, rest, more = strings.Cut(rest, ".")
		x = l.Member(x, first)
	}
	return x
}

// specialForm reads the forms of typing that are not classes.
func (r *typeReader) specialForm(form string, applied bool) (typ ir.ExprID, ok bool) {
	switch form {
	case "Any", "NoReturn", "Never", "TypeAlias":
		if applied {
			r.close()
		}
	case "Self":
		typ = r.SelfType()
	case "Callable":
		typ = r.callable(applied)
	case "Tuple", "tuple":
		if typ = r.Builtin("tuple"); applied {
			typ = r.tuple()
		}
	case "Type", "type":
		if applied {
			if typ = r.first(); typ != 0 {
				typ = r.Meta(typ)
			}
		}
	case "Annotated", "Final", "ClassVar", "Required", "NotRequired", "ReadOnly", "Unpack", "TypeGuard", "TypeIs":
		if applied {
			typ = r.first()
		}
	case "Optional":
		if applied {
			typ = r.Union(r.first(), r.Builtin(noneType))
		}
	case "Union":
		if applied {
			typ = r.Union(r.arguments()...)
		}
	case "Literal", "Concatenate":
		if applied {
			if c := r.peek(); c == '"' || c == '\'' {
				typ = r.Builtin("str")
			}
			r.mention()
			r.close()
		}
	default:
		return 0, false
	}
	return typ, true
}

func (r *typeReader) tuple() ir.ExprID {
	height := r.Height()
	for more := true; more; more = r.next() {
		if r.peek() == '.' {
			r.close()
			return r.Apply(r.Builtin("tuple"), r.Pop(height)...)
		}
		r.Push(r.union())
	}
	return r.Tuple(r.Pop(height)...)
}

func (r *typeReader) callable(applied bool) ir.ExprID {
	var params []ir.ExprID
	var result ir.ExprID
	listed := applied && r.accept('[')
	if listed && !r.accept(']') {
		params = append(params, r.arguments()...)
	} else if applied && !listed {
		r.union() // a ParamSpec
	}
	if applied && r.next() {
		result = r.first()
	}
	d := r.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.Abstract, Type: result})
	for _, typ := range params {
		r.Param(ir.Param{Type: typ})
	}
	if !listed {
		r.Param(ir.Param{Flags: ir.Variadic})
		r.Param(ir.Param{Flags: ir.KeywordRest})
	}
	r.Leave()
	return r.Declared(d)
}

// typingForm returns the name in typing of a type's head: Protocol for `t.Protocol[T]`.
func (l *lowerer) typingForm(n syntax.Node) string {
	head, _, _ := strings.Cut(strings.TrimLeft(n.Text(), `"'`), "[")
	return l.typingName(head)
}

// looksLikeType reports whether the value of an assignment can only be a type.
func (l *lowerer) looksLikeType(n syntax.Node) bool {
	switch n.Kind() {
	case "subscript":
		return l.typingForm(n) != "" || l.isTypeName(n.Field("value")) && l.isTypePart(n.Field("subscript"))
	case "binary_operator":
		return n.Field("operator").Kind() == "|" && l.isTypePart(n.Field("left")) && l.isTypePart(n.Field("right"))
	case "parenthesized_expression":
		return l.looksLikeType(n.Child(0))
	}
	return false
}

func (l *lowerer) isTypePart(n syntax.Node) bool {
	return n.Kind() == "none" || l.isTypeName(n) || l.looksLikeType(n) ||
		n.Kind() == "string" && isClassName(strings.Trim(n.Text(), `"'`))
}

func (l *lowerer) isTypeName(n syntax.Node) bool {
	switch name := l.originalName(n); name {
	case "str", "bytes", "int", "float", "bool", "object", "list", "dict", "set", "frozenset", "deque", "defaultdict", "T":
		return true
	default:
		return isClassName(name)
	}
}

// isClassName reports whether name is in CamelCase.
func isClassName(name string) bool {
	name = strings.TrimLeft(name, "_")
	return name != "" && 'A' <= name[0] && name[0] <= 'Z' && name != strings.ToUpper(name)
}
