package ecmascript

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// placeholder is a name that `infer` or a mapped type introduces, and its bound.
type placeholder struct {
	name  string
	bound ir.ExprID
}

// primitives maps keyword types to the prelude. The others, such as `any`, are unknown.
var primitives = map[string]string{
	"string": stringType, "number": numberType, "boolean": booleanType, "bigint": "BigInt", "symbol": "Symbol",
	"void": nullType, "never": nullType, "null": nullType, "undefined": nullType,
}

// annotation lowers the type that a variable or a field is declared with.
func (l *lowerer) annotation(n syntax.Node) ir.ExprID {
	if written := n.Field("type"); written.Exists() {
		return l.typ(written.Child(0))
	}
	return l.docType(n)
}

func (l *lowerer) typ(n syntax.Node) ir.ExprID {
	if !l.descend(n) {
		return 0
	}
	typ := l.typeForm(n)
	l.depth--
	return typ
}

func (l *lowerer) typeForm(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "type_identifier", "identifier":
		return l.typeName(n)
	case "predefined_type", "null", "undefined":
		return l.primitive(n.Text())
	case "generic_type":
		return l.genericType(n)
	case "nested_type_identifier", "nested_identifier", "member_expression":
		return l.Member(l.typ(n.Child(0)), n.Last().Text())
	case "call_expression": // import("x")
		if path, ok := importPath(n, "import"); ok {
			return l.Import(path, lower.Span(n))
		}
	case "array_type":
		return l.Apply(l.Builtin(arrayType), l.typ(n.Child(0)))
	case "union_type", "intersection_type":
		mark := l.Height()
		l.alternatives(n, -1)
		return l.Union(l.Pop(mark)...)
	case "tuple_type":
		return l.tupleType(n)
	case "parenthesized_type", "readonly_type", "literal_type", "optional_type", "flow_maybe_type":
		return l.typ(n.Child(0))
	case "required_parameter", "optional_parameter": // a labelled item of a tuple
		l.Namesake(n.Field("name").Text())
		return l.annotation(n)
	case "string":
		return l.Lower(n)
	case "number", "unary_expression":
		return l.Builtin(numberType)
	case "true", "false", "type_predicate":
		l.mention(n)
		return l.Builtin(booleanType)
	case "template_literal_type", "index_type_query":
		l.mention(n)
		return l.Builtin(stringType)
	case "this_type":
		return l.SelfType()
	case "this":
		return l.Self()
	default:
		return l.computedType(n)
	}
	return 0
}

func (l *lowerer) computedType(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "object_type":
		return l.typeLiteral(n)
	case "function_type":
		return l.Declared(l.function(n, naming{flags: ir.Anonymous | ir.Abstract}))
	case "constructor_type":
		l.mention(n.Field("parameters"))
		if instance := l.typ(n.Field("type")); instance != 0 && !n.Field("type_parameters").Exists() {
			return l.Meta(instance)
		}
	case "type_query":
		return l.TypeOf(l.typ(n.Child(0)))
	case "instantiation_expression":
		return l.apply(l.typ(n.Child(0)), n.Field("type_arguments"))
	case "lookup_type":
		return l.lookupType(n)
	case "conditional_type":
		return l.conditionalType(n)
	}
	return 0
}

// mention lowers the names in a type that is not computed.
func (l *lowerer) mention(n syntax.Node) {
	if !l.descend(n) {
		return
	}
	switch n.Kind() {
	case "type_identifier", "nested_type_identifier", "type_query", "lookup_type":
		l.cast(0, l.typ(n)) // which says that it is a type
	default:
		for child := range n.Children() {
			l.mention(child)
		}
	}
	l.depth--
}

func (l *lowerer) primitive(keyword string) ir.ExprID {
	if name := primitives[keyword]; name != "" {
		return l.Builtin(name)
	}
	return 0
}

func (l *lowerer) typeName(n syntax.Node) ir.ExprID {
	name := n.Text()
	for _, p := range slices.Backward(l.placeholders) {
		if p.name == name {
			l.Namesake(name)
			return p.bound
		}
	}
	if path, ok := strings.CutPrefix(name, "import("); ok { // see respell
		return l.Import(strings.Trim(path, `"')`), lower.Span(n))
	}
	switch {
	case name == "bigint" || name == "undefined":
		return l.primitive(name)
	case n.Kind() == "type_identifier" && (name == "Function" || name == objectType):
		return 0 // these say nothing, and would hide the values that flow there
	}
	return l.Name(name)
}

// genericType lowers `Name<…>`. The utility types that compute are spelled out here,
// where their argument is known; an alias would be evaluated without it.
func (l *lowerer) genericType(n syntax.Node) ir.ExprID {
	name, arguments := n.Field("name"), n.Field("type_arguments")
	switch name.Text() {
	case "Awaited":
		return l.TypeOf(l.Await(l.Cast(0, l.typ(arguments.Child(0)))))
	case "ReturnType":
		return l.TypeOf(l.Call(l.Cast(0, l.typ(arguments.Child(0)))))
	case "InstanceType":
		return l.TypeOf(l.New(l.Cast(0, l.typ(arguments.Child(0)))))
	}
	return l.apply(l.typ(name), arguments)
}

// apply gives a generic its type arguments, if any are written.
func (l *lowerer) apply(generic ir.ExprID, arguments syntax.Node) ir.ExprID {
	if !arguments.Exists() {
		return generic
	}
	mark := l.Height()
	for argument := range arguments.Children() {
		l.Push(l.typ(argument))
	}
	return l.Apply(generic, l.Pop(mark)...)
}

// alternatives pushes the members of a union. Its constant strings count as one: last is
// what was pushed before, and is returned likewise.
func (l *lowerer) alternatives(n syntax.Node, last ir.ExprID) ir.ExprID {
	for member := range n.Children() {
		var typ ir.ExprID
		switch {
		case member.Kind() == n.Kind():
			last = l.alternatives(member, last)
			continue
		case member.Kind() == "literal_type" && member.Child(0).Kind() == "string":
			typ = l.Builtin(stringType)
		default:
			typ = l.typ(member)
		}
		if typ != last {
			l.Push(typ)
		}
		last = typ
	}
	return last
}

func (l *lowerer) tupleType(n syntax.Node) ir.ExprID {
	mark, open := l.Height(), false
	for item := range n.Children() {
		switch {
		case item.Kind() == "rest_type":
			open = true
			l.Push(l.elementType(item.Child(0)))
		case item.Field("name").Kind() == "rest_pattern":
			open = true
			l.Push(l.elementType(item.Field("type").Child(0)))
		default:
			l.Push(l.typ(item))
		}
	}
	if open {
		return l.Apply(l.Builtin(arrayType), l.Union(l.Pop(mark)...))
	}
	return l.Tuple(l.Pop(mark)...)
}

func (l *lowerer) lookupType(n syntax.Node) ir.ExprID {
	container, key := l.typ(n.Child(0)), n.Child(1)
	if key.Child(0).Kind() == "string" {
		return l.Place(l.Index(container, l.typ(key)), unquote(key.Child(0)))
	}
	var index ir.ExprID
	l.mention(key)
	if key.Child(0).Kind() == "number" {
		index = l.Node(key.Child(0))
	}
	return l.TypeOf(l.Index(l.Cast(0, container), index))
}

func (l *lowerer) conditionalType(n syntax.Node) ir.ExprID {
	outer := len(l.placeholders)
	pattern := n.Field("right")
	l.mention(n.Field("left"))
	l.notePlaceholder(pattern)
	for inner := range pattern.Descendants() {
		l.notePlaceholder(inner)
	}
	l.mention(pattern)
	then := l.typ(n.Field("consequence"))
	l.placeholders = l.placeholders[:outer]
	return l.Union(then, l.typ(n.Field("alternative")))
}

func (l *lowerer) notePlaceholder(n syntax.Node) {
	if n.Kind() == "infer_type" {
		bound := l.typ(n.Child(1))
		l.placeholders = append(l.placeholders, placeholder{n.Child(0).Text(), bound})
	}
}

func (l *lowerer) typeLiteral(n syntax.Node) ir.ExprID {
	first := n.Child(0)
	switch {
	case !first.Exists():
		return 0
	case first.Kind() == "construct_signature" && first == n.Last() && !first.Field("type_parameters").Exists():
		l.mention(first.Field("parameters"))
		return l.Meta(l.annotation(first))
	case copied(n).Exists():
		l.mention(first.Find("mapped_type_clause").Field("type"))
		return l.typ(copied(n))
	}
	d := l.open(ir.Interface, n, naming{flags: ir.Anonymous | ir.Structural})
	l.members(n)
	l.Leave()
	return l.Declared(d)
}

// copied returns T if a type literal is `{[K in …]: T[K]}`, and so has T's members.
func copied(n syntax.Node) syntax.Node {
	signature := n.Child(0)
	clause, item := signature.Find("mapped_type_clause"), signature.Field("type").Child(0)
	if clause.Exists() && item.Kind() == "lookup_type" && item.Child(1).Text() == clause.Field("name").Text() {
		return item.Child(0)
	}
	return syntax.Node{}
}

func (l *lowerer) indexSignature(n syntax.Node) {
	outer := len(l.placeholders)
	if clause := n.Find("mapped_type_clause"); clause.Exists() {
		l.placeholders = append(l.placeholders, placeholder{name: clause.Field("name").Text()})
		l.mention(clause)
	}
	l.Namesake(n.Field("name").Text())
	l.mention(n.Field("index_type"))
	l.Bind(ir.Declare, ir.ItemField, l.annotation(n), 0).Flags = ir.Optional
	l.placeholders = l.placeholders[:outer]
}

func (l *lowerer) interfaceDeclaration(n, body syntax.Node) {
	d := l.open(ir.Interface, n, declared(n, ir.Structural))
	l.typeParameters(n)
	mark := l.Height()
	for base := range n.Find("extends_type_clause").Children() {
		l.Push(l.typ(base))
	}
	l.Decl(d).Bases = l.List(l.Pop(mark)...)
	l.members(body)
	l.Close(n)
}

func (l *lowerer) alias(n syntax.Node) {
	value := n.Field("value")
	if value.Kind() == "object_type" && !copied(value).Exists() {
		l.interfaceDeclaration(n, value)
		return
	}
	d := l.open(ir.Alias, n, declared(n, 0))
	l.typeParameters(n)
	typ := l.typ(value)
	if typ == 0 { // with no Type at all, an Alias would be an associated type
		typ = l.Union(0, 0)
	}
	l.Decl(d).Type = typ
	l.Leave()
}
