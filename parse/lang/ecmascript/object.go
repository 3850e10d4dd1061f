package ecmascript

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) object(n syntax.Node) ir.ExprID {
	if isBulkData(n) && !l.givesProps(n.Parent().Parent()) {
		return l.Literal(objectType)
	}
	var as naming
	if l.naming.literal == n {
		as = naming{name: l.naming.name, flags: l.naming.flags & ir.Exported}
	}
	d, firstBind := l.open(ir.Object, n, as), len(l.Binds)
	if taker, ok := l.isOptions(n); ok {
		l.options(n, d, taker)
	} else {
		l.properties(n, d, ir.Declare)
	}
	l.Leave()
	l.shareProvided(as.name, d, firstBind)
	return l.Declared(d)
}

// properties declares those of an object literal as the members of d. Those whose
// value is a plain name or an import are bound as byName says.
func (l *lowerer) properties(n syntax.Node, d ir.DeclID, byName ir.BindKind) {
	mark := l.Height()
	defer l.Resume(l.Within(n.Text()))
	for property := range n.Children() {
		l.Within(property.Text())
		switch property.Kind() {
		case "pair":
			l.pair(property, byName)
		case "shorthand_property_identifier":
			l.Bind(byName, property.Text(), 0, l.Value(property))
		case "method_definition":
			if method := l.method(property, nil, 0); l.keyName(property.Field("name")) == "" {
				l.Bind(ir.Declare, ir.ItemField, 0, l.Declared(method))
			}
		case "spread_element":
			l.Push(l.Node(property))
		default:
			l.Node(property)
		}
	}
	l.Decl(d).Bases = l.List(l.Pop(mark)...)
}

func (l *lowerer) pair(n syntax.Node, byName ir.BindKind) {
	key := n.Field("key")
	name := l.keyName(key)
	if name == "" {
		as := l.memberNaming(n, key)
		as.flags = ir.Exported
		x, defined := l.define(n.Field("value"), as)
		if !defined {
			l.Bind(ir.Declare, as.name, 0, x)
		}
		l.Bind(ir.Declare, ir.ItemField, 0, x)
		return
	}
	x, defined := l.define(n.Field("value"), naming{name: name, first: n, flags: ir.Exported})
	if kind := l.Exprs[x].Kind; kind == ir.Name || kind == ir.Imported {
		l.Bind(byName, name, 0, x)
	} else if !defined {
		l.Bind(ir.Declare, name, 0, x)
	}
}

func isPrototype(n syntax.Node) bool {
	return n.Kind() == "member_expression" && n.Field("property").Text() == "prototype"
}

// prototypeAssignment lowers `class.prototype = value` if value is a literal of
// methods or an heir of another class, and reports whether it was.
func (l *lowerer) prototypeAssignment(class, value syntax.Node) bool {
	switch inner := bare(value); {
	case inner.Kind() == "object":
		l.extend(class, inner)
	case inner.Kind() == "new_expression":
		l.inherit(class, l.Exprs[l.Node(inner)].X())
	case inner.Field("function").Text() == "Object.create" && isPrototype(inner.Field("arguments").Child(0)):
		l.Node(inner)
		l.inherit(class, l.className(inner.Field("arguments").Child(0).Field("object")))
	default:
		return false
	}
	return true
}

// objectHelper notes what the library calls that shape classes declare. It reports
// whether it has lowered the whole call.
func (l *lowerer) objectHelper(call, callee syntax.Node) bool {
	name := calleeName(callee).Text()
	if name != "inherits" && name != "setPrototypeOf" && name != "assign" {
		return false
	}
	first, second := call.Field("arguments").Child(0), call.Field("arguments").Child(1)
	switch {
	case name == "inherits" && first.Kind() == "identifier":
		l.inherit(first, l.className(second))
	case name == "setPrototypeOf" && isPrototype(first) && isPrototype(second):
		l.inherit(first.Field("object"), l.className(second.Field("object")))
	case name == "assign" && isPrototype(first) && second.Kind() == "object" && second == second.Parent().Last():
		l.extend(first.Field("object"), second)
		l.Site(ir.CallSite, l.Call(l.callee(callee)), l.Between(calleeName(callee), call))
		return true
	}
	return false
}

// className lowers a dotted name without sites; anything else is unknown.
func (l *lowerer) className(n syntax.Node) ir.ExprID {
	switch n.Kind() {
	case "identifier":
		return l.Name(n.Text())
	case "member_expression":
		return l.Member(l.className(n.Field("object")), n.Field("property").Text())
	}
	return 0
}

// extend adds the properties of an object literal to a class.
func (l *lowerer) extend(class, literal syntax.Node) {
	d := l.open(ir.Extension, literal, naming{owner: l.className(class)})
	l.properties(literal, d, ir.Declare)
	l.Leave()
}

func (l *lowerer) inherit(class syntax.Node, base ir.ExprID) {
	if owner := l.className(class); owner != 0 && base != 0 {
		d := l.open(ir.Extension, class, naming{owner: owner})
		l.Decl(d).Bases = l.List(base)
		l.Leave()
	}
}
