package java

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// expr lowers an expression, with the sites in it.
func (l *lowerer) expr(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier":
		return l.Name(n.Text())
	case "this":
		return l.Self()
	case "super":
		return l.Super()
	case "field_access":
		return l.fieldAccess(n)
	case "method_invocation":
		return l.invocation(n)
	case "object_creation_expression":
		return l.creation(n)
	case "array_creation_expression":
		return l.arrayCreation(n)
	case "array_initializer":
		return l.Literal(arrayType, l.Values(n)...)
	case "array_access":
		return l.Index(l.Node(n.Field("array")), l.Node(n.Field("index")))
	case "cast_expression":
		return l.Cast(l.Node(n.Field("value")), l.anyOf(n))
	case "instanceof_expression":
		return l.instanceOf(n)
	case "lambda_expression":
		return l.lambda(n)
	case "method_reference":
		return l.methodReference(n)
	case "class_literal":
		return l.classLiteral(n.Child(0))
	case "decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal":
		return l.number(n.Text(), "int", "long")
	case "decimal_floating_point_literal", "hex_floating_point_literal":
		return l.number(n.Text(), "double", "float")
	}
	return l.Lower(n)
}

// number lowers a literal of the usual type, or of the other if it ends in that one's initial: `1L`, `1f`.
func (l *lowerer) number(written, usual, other string) ir.ExprID {
	if strings.HasSuffix(strings.ToLower(written), other[:1]) {
		return l.Scalar(other, written)
	}
	return l.Scalar(usual, written)
}

var spaces = strings.NewReplacer(`\\`, `\\`, `\s`, " ")

// unescape returns what the text of a string, or of a text block, stands for.
func unescape(text, written string) string {
	if strings.HasPrefix(written, `"""`) {
		text = unindented(text)
	}
	if strings.Contains(text, `\s`) {
		text = spaces.Replace(text)
	}
	return lower.Backslashed(text, written)
}

// unindented drops a text block's first line, the indentation that its lines share, and
// the space at their ends. The line of the closing quotes counts even if it is blank.
func unindented(text string) string {
	const space = " \t\f"
	lines, margin := strings.Split(text, "\n")[1:], len(text)
	for i, line := range lines {
		if rest := strings.TrimLeft(line, space); rest != "" || i == len(lines)-1 {
			margin = min(margin, len(line)-len(rest))
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line[min(margin, len(line)):], space)
	}
	return strings.Join(lines, "\n")
}

var boxes = map[string]string{
	"boolean": "Boolean", "byte": "Byte", "short": "Short", "char": "Character",
	"int": "Integer", "long": "Long", "float": "Float", "double": "Double", "void": "Void",
}

func (l *lowerer) classLiteral(typ syntax.Node) ir.ExprID {
	var argument ir.ExprID
	if box, ok := boxes[typ.Text()]; ok {
		argument = l.Builtin(box)
	} else {
		argument = l.typ(typ)
	}
	return l.Cast(0, l.Apply(l.Builtin("Class"), argument))
}

func (l *lowerer) fieldAccess(n syntax.Node) ir.ExprID {
	field := n.Field("field")
	if field.Kind() == "this" {
		return l.qualified(l.Self(), n.Field("object"))
	}
	return l.Member(l.receiver(n), field.Text())
}

// receiver lowers what comes before the last dot of a field access or an invocation.
func (l *lowerer) receiver(n syntax.Node) ir.ExprID {
	object := n.Field("object")
	if object.Kind() != "super" && n.Has("super") {
		return l.qualified(l.Super(), object)
	}
	return l.Node(object)
}

// qualified moves x, a new Self or Super, out to the class around that has the given
// name. With no such class, the name is of an interface whose own method is meant.
func (l *lowerer) qualified(x ir.ExprID, class syntax.Node) ir.ExprID {
	name := class.Text()
	if class.Kind() == "field_access" {
		name = class.Field("field").Text()
	}
	wanted, named := l.Str(name), l.Node(class)
	for scope, inner := l.Scope(), l.Scope(); scope != 0; scope, inner = l.Scopes[scope].Parent, scope {
		if s := l.Scopes[scope]; s.Kind == ir.MemberScope && l.Decl(s.Decl).Name == wanted && l.Decl(s.Decl).IsNode() {
			if l.Scopes[inner].Kind == ir.MemberScope {
				inner = scope
			}
			l.Exprs[x].A = int32(inner)
			return x
		}
	}
	return named
}

func (l *lowerer) invocation(n syntax.Node) ir.ExprID {
	name := n.Field("name")
	var callee ir.ExprID
	switch {
	case n.Field("object").Exists():
		callee = l.Member(l.receiver(n), name.Text())
	case isObjectMethod(name.Text()):
		callee = l.Member(l.Self(), name.Text())
	default:
		callee = l.Name(name.Text())
	}
	callee = l.Applied(callee, l.types(n.Field("type_arguments"))...)
	return l.Site(ir.CallSite, l.Call(callee, l.Values(n.Field("arguments"))...), l.Between(name, n))
}

// isObjectMethod reports whether every class has a method of this name, so that a
// bare call of it never means an outer class or a static import.
func isObjectMethod(name string) bool {
	switch name {
	case "getClass", "toString", "hashCode", "equals", "clone", "notify", "notifyAll", "wait":
		return true
	}
	return false
}

func (l *lowerer) creation(n syntax.Node) ir.ExprID {
	typ, arguments := n.Field("type"), n.Field("arguments")
	var class ir.ExprID
	if n.Has(".") { // outer.new Inner()
		class = l.Member(l.TypeOf(l.Node(n.Child(0))), simpleName(typ).Text())
	} else {
		class = l.typ(typ)
	}
	made := l.Site(ir.CallSite, l.New(class, l.Values(arguments)...), l.Between(simpleName(typ), arguments))
	if body := n.Find("class_body"); body.Exists() {
		return l.anonymousClass(class, variableName(n), body)
	}
	return made
}

// variableName returns the name of the variable that n initialises, if any.
func variableName(n syntax.Node) string {
	if declarator := n.Parent(); declarator.Kind() == "variable_declarator" {
		return declarator.Field("name").Text()
	}
	return ""
}

func (l *lowerer) arrayCreation(n syntax.Node) ir.ExprID {
	typ := l.typ(n.Field("type"))
	for dimensions := range n.Fields("dimensions") {
		if dimensions.Kind() == "dimensions_expr" {
			l.Node(dimensions.Last())
		}
		typ = l.arrayOf(typ, dimensions)
	}
	return l.Cast(l.Node(n.Field("value")), typ)
}

func (l *lowerer) instanceOf(n syntax.Node) ir.ExprID {
	subject := l.Node(n.Field("left"))
	if pattern := n.Field("pattern"); pattern.Exists() {
		return l.pattern(pattern, subject)
	}
	typ := l.typ(n.Field("right"))
	if name := n.Field("name"); name.Exists() {
		l.Bind(ir.Declare, name.Text(), typ, subject)
	}
	return l.Binary(ir.IsA, subject, typ)
}

func (l *lowerer) lambda(n syntax.Node) ir.ExprID {
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: lower.Span(n)})
	if parameters := n.Field("parameters"); parameters.Kind() == "identifier" {
		l.Param(ir.Param{Name: l.Str(parameters.Text()), Pos: l.PosOf(parameters.Text())})
	} else {
		l.parameters(parameters)
	}
	if body := n.Field("body"); body.Kind() == "block" {
		l.Statements(body)
	} else {
		l.Return(l.Node(body))
	}
	l.Leave()
	return l.Declared(d)
}

func (l *lowerer) methodReference(n syntax.Node) ir.ExprID {
	qualifier := n.Child(0)
	owner := l.typ(qualifier)
	if owner == 0 {
		owner = l.Node(qualifier)
	}
	if !n.Has("new") {
		return l.Site(ir.ReferenceSite, l.Member(owner, n.Last().Text()), lower.Span(n.Last()))
	}
	// Which constructor is meant depends on the context; any of them gives the class.
	l.Site(ir.ReferenceSite, owner, lower.Span(n))
	d := l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: lower.Span(n), Type: owner})
	l.Param(ir.Param{Flags: ir.Variadic})
	l.Leave()
	return l.Declared(d)
}
