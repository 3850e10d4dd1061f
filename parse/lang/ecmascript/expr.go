package ecmascript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Value implements lower.Host.
func (l *lowerer) Value(n syntax.Node) ir.ExprID {
	x := l.Node(n)
	l.reference(n, x)
	return x
}

// reference records the use of x as a value if n is a plain name. Members have
// their site wherever they are read.
func (l *lowerer) reference(n syntax.Node, x ir.ExprID) {
	x = l.Plain(x)
	for l.Exprs[x].Kind == ir.Cast || l.Exprs[x].Kind == ir.Apply {
		x = l.Plain(l.Exprs[x].X())
	}
	if l.Exprs[x].Kind != ir.Name || l.component != nil && l.component.inMarkup { // see componentName
		return
	}
	if n = bare(n); n.Kind() == "identifier" || n.Kind() == "shorthand_property_identifier" {
		l.Site(ir.ReferenceSite, x, lower.Span(n))
	}
}

// bare strips what does not change a value: parentheses, casts and `!`.
func bare(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression":
			n = n.Child(0)
		case "type_assertion":
			n = n.Last()
		default:
			return n
		}
	}
}

func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier", "shorthand_property_identifier":
		if l.isExports(n) {
			return l.ownExports()
		} else if l.component != nil {
			return l.componentName(n)
		}
		return l.Name(n.Text())
	case "member_expression", "subscript_expression":
		if l.givesProps(n) {
			l.component.propsAt = cmp.Or(l.component.propsAt, n.Field("property").Text())
			return l.component.props
		}
		return l.read(n)
	case "call_expression":
		if isTested(n) {
			return l.MayGuard(l.call(n))
		}
		return l.call(n)
	case "new_expression":
		return l.construct(n)
	case "this":
		if l.this != 0 {
			return l.this
		}
		return l.Self()
	case "super":
		return l.Super()
	case "number":
		if i, err := strconv.ParseInt(n.Text(), 10, 32); err == nil {
			return l.Integer(int32(i))
		} else if strings.HasSuffix(n.Text(), "n") {
			return l.Scalar("BigInt", n.Text())
		}
		return l.Scalar(numberType, n.Text())
	case "array":
		return l.array(n)
	case "object":
		return l.object(n)
	case "arrow_function", "function_expression", "generator_function", "class":
		return l.literal(n)
	case "jsx_element", "jsx_self_closing_element":
		return l.element(n)
	case syntax.ErrorKind:
		l.salvage(n)
		return 0
	}
	return l.operation(n)
}

func (l *lowerer) operation(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "await_expression":
		if path, ok := importPath(n.Child(0), "import"); ok {
			return l.importAs(ir.DynamicImport, path, n.Child(0))
		}
		return l.Await(l.Node(n.Child(0)))
	case "assignment_expression":
		return l.assignment(n)
	case "augmented_assignment_expression":
		return l.augmentedAssignment(n)
	case "binary_expression":
		return l.binary(n)
	case "unary_expression":
		return l.unary(n)
	case "as_expression":
		x := l.Node(n.Child(0))
		return l.cast(x, l.typ(n.Child(1)))
	case "type_assertion":
		x := l.Node(n.Last())
		return l.cast(x, l.typ(n.Child(0).Child(0)))
	case "satisfies_expression":
		x := l.Node(n.Child(0))
		expected := x
		if e := l.Exprs[x]; e.Kind == ir.Declared { // x has a place of its own, where it is used
			expected = l.Declared(ir.DeclID(e.A))
		}
		l.cast(expected, l.typ(n.Child(1)))
		return x
	case "instantiation_expression":
		return l.apply(l.Node(n.Child(0)), n.Field("type_arguments"))
	case "spread_element":
		return l.Spread(l.Node(n.Child(0)))
	case "yield_expression":
		x := l.Value(n.Child(0))
		if n.Has("*") {
			x = l.Elem(x)
		}
		l.Yield(x)
		return 0
	case "sequence_expression":
		var last ir.ExprID
		for child := range n.Children() {
			l.Eval(last)
			last = l.Node(child)
		}
		return last
	}
	return l.Lower(n)
}

// cast is x seen as typ. A cast to `any` hides nothing.
func (l *lowerer) cast(x, typ ir.ExprID) ir.ExprID {
	if typ == 0 {
		return x
	}
	return l.Cast(x, typ)
}

// read lowers an access that is not called, and so may run a getter.
func (l *lowerer) read(n syntax.Node) ir.ExprID {
	x := l.access(n)
	if l.Exprs[l.Plain(x)].Kind == ir.Member {
		l.Site(ir.ReferenceSite, x, lower.Span(calleeName(n)))
	}
	return x
}

// access lowers `a.b` or `a[b]`, with no site of its own.
func (l *lowerer) access(n syntax.Node) ir.ExprID {
	if l.isExports(n) {
		return l.ownExports()
	}
	object := l.Node(n.Field("object"))
	l.readKeyed(n)
	switch name := l.accessedName(n); name {
	case "":
		return l.Index(object, l.Node(n.Field("index")))
	case "prototype":
		return l.Cast(0, object)
	default:
		return l.provided(object, l.Member(object, name), name)
	}
}

// accessedName returns the member that an access names, if its text settles that.
func (l *lowerer) accessedName(n syntax.Node) string {
	if n.Kind() == "member_expression" {
		return n.Field("property").Text()
	}
	return l.computedName(n.Field("index"))
}

// computedName returns the member that `[key]` names, if its text settles that.
func (l *lowerer) computedName(key syntax.Node) string {
	switch key.Kind() {
	case "string":
		return unquote(key)
	case "member_expression":
		if key.Field("object").Text() == "Symbol" {
			return symbolPrefix + key.Field("property").Text()
		}
	case "identifier":
		if l.symbolKeys[key.Text()] {
			l.Name(key.Text()) // it is used all the same
			return "[" + key.Text() + "]"
		}
	}
	return ""
}

// keyName returns the name of a property or member; it is empty if computed.
func (l *lowerer) keyName(key syntax.Node) string {
	switch key.Kind() {
	case "computed_property_name":
		return l.computedName(key.Child(0))
	case "string":
		return unquote(key)
	}
	return key.Text()
}

// unquote returns the text of a string literal, with its escapes as written, or of a name.
func unquote(n syntax.Node) string {
	text := n.Text()
	if (n.Kind() == "string" || n.Kind() == "template_string") && len(text) >= 2 {
		return text[1 : len(text)-1]
	}
	return text
}

func unescape(text, _ string) string { return lower.Unescaped(text, func(byte) bool { return true }) }

// substituted returns the expression of a `${…}`.
func substituted(part syntax.Node) syntax.Node {
	if part.Kind() != "template_substitution" {
		return syntax.Node{}
	}
	return part.Child(0)
}

func (l *lowerer) array(n syntax.Node) ir.ExprID {
	if isBulkData(n) {
		return l.Container(arrayType, 0)
	}
	return l.Container(arrayType, l.Values(n)...)
}

// The sizes up to which a literal of constants may be a list of options or routes, and may be
// written by hand, with keys that code names.
const (
	maxListBytes   = 512
	maxRecordBytes = 16 << 10
)

// isBulkData reports whether a literal is large and holds nothing but constants.
func isBulkData(n syntax.Node) bool {
	size := n.End() - n.Start()
	if size <= maxListBytes || size <= maxRecordBytes && strings.Contains(n.Text(), "{") {
		return false
	}
	for inner := range n.Descendants() {
		switch inner.Kind() {
		case "string", "string_fragment", "escape_sequence", "number", "true", "false", "null", "undefined",
			"unary_expression", "array", "object", "pair", "property_identifier", "comment":
		default:
			if inner.IsNamed() {
				return false
			}
		}
	}
	return true
}
