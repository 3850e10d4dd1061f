package ecmascript

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) variables(n syntax.Node) {
	kind := ir.Declare
	if n.Kind() == "variable_declaration" {
		kind = ir.Hoist
	}
	for child := range n.Children() {
		l.declarator(child, kind)
	}
}

func (l *lowerer) declarator(n syntax.Node, kind ir.BindKind) {
	target, value := n.Field("name"), n.Field("value")
	typ := l.annotation(n)
	if typ != 0 && l.givesProps(value) {
		l.component.propsType = typ
	}
	if l.isAlias(n, value) {
		kind = ir.Link
	}
	isConstant := n.Parent().Field("kind").Kind() == "const" && kind != ir.Link
	if target.Kind() != "identifier" {
		x := l.cast(l.Node(value), typ)
		first := len(l.Binds)
		l.pattern(target, kind, x)
		for i := first; isConstant && i < len(l.Binds); i++ {
			if b := &l.Binds[i]; b.Kind == kind && b.Scope == l.Scope() {
				b.Flags |= ir.Constant
			}
		}
		return
	}
	name := target.Text()
	if name == "exports" && !strings.Contains(value.Text(), "module.exports") {
		l.shadowsExports = true
	}
	if maker := value.Field("function").Text(); maker == "Symbol" || maker == "Symbol.for" {
		l.noteSymbolKey(name)
	}
	as := naming{name: name, first: n, wrappable: true}
	if kind == ir.Hoist {
		as.flags = ir.Hoisted
	}
	if x, defined := l.define(value, as); defined {
		l.cast(x, typ)
	} else if kind == ir.Link {
		l.Bind(kind, name, 0, x)
	} else if bind := l.Bind(kind, name, typ, x); isConstant {
		bind.Flags = ir.Constant
	}
}

// isAlias reports whether a declarator does no more than import: outside any
// block, it takes `require("x")` or a member of that, and is not meant to change.
func (l *lowerer) isAlias(n, value syntax.Node) bool {
	for value.Kind() == "member_expression" {
		value = value.Field("object")
	}
	if _, ok := importPath(value, "require"); !ok {
		return false
	}
	return l.Scopes[l.Scope()].Kind != ir.BlockScope && n.Parent().Field("kind").Kind() != "let"
}

// pattern binds or stores the parts of value, as a declaration or an assignment does.
func (l *lowerer) pattern(n syntax.Node, kind ir.BindKind, value ir.ExprID) {
	if !l.descend(n) {
		return
	}
	switch n = bare(n); n.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		l.Bind(kind, n.Text(), 0, value)
	case "member_expression", "subscript_expression":
		l.Store(l.read(n), 0, value)
	case "assignment_pattern", "object_assignment_pattern":
		l.pattern(n.Field("left"), kind, l.Union(value, l.Value(n.Field("right"))))
	case "rest_pattern":
		l.pattern(n.Child(0), kind, value)
	case "object_pattern":
		for property := range n.Children() {
			l.propertyPattern(property, kind, value)
		}
	case "array_pattern":
		l.arrayPattern(n, kind, value)
	}
	l.depth--
}

func (l *lowerer) propertyPattern(n syntax.Node, kind ir.BindKind, object ir.ExprID) {
	key, target := n, n
	switch n.Kind() {
	case "rest_pattern":
		l.pattern(n, kind, object)
		return
	case "pair_pattern":
		key, target = n.Field("key"), n.Field("value")
	case "object_assignment_pattern":
		key = n.Field("left")
	}
	name := l.keyName(key)
	if name == "" {
		l.pattern(target, kind, l.Index(object, l.Node(key.Child(0))))
		return
	}
	member := l.Member(object, name)
	if kind != ir.Link && l.Exprs[object].Kind != ir.Imported {
		l.Site(ir.ReferenceSite, member, lower.Span(key))
	}
	l.pattern(target, kind, l.provided(object, l.generated(object, member, name), name))
}

func (l *lowerer) arrayPattern(n syntax.Node, kind ir.BindKind, value ir.ExprID) {
	position := 0
	for item := range n.All() {
		switch {
		case item.Kind() == ",":
			position++
		case item.Kind() == "rest_pattern":
			l.pattern(item, kind, l.Container(arrayType, l.Elem(value)))
		case item.IsNamed() && item.Kind() != "comment":
			l.pattern(item, kind, l.Part(value, position))
		}
	}
}

func (l *lowerer) assignment(n syntax.Node) ir.ExprID {
	left, right := bare(n.Field("left")), n.Field("right")
	switch left.Kind() {
	case "member_expression", "subscript_expression":
		return l.memberAssignment(left, right)
	case "identifier":
		if l.isExports(left) {
			return l.Value(right)
		} else if l.assignsInstance(left) {
			target, x := l.Node(left), l.Value(right)
			l.Store(target, 0, x)
			return x
		}
		kind := ir.Assign
		if n.Has("using") {
			kind = ir.Declare
		}
		x, _ := l.define(right, naming{name: left.Text(), first: n, flags: ir.Unbound})
		l.Bind(kind, left.Text(), 0, x)
		return x
	}
	x := l.Node(right)
	l.pattern(left, ir.Assign, x)
	return x
}

func (l *lowerer) memberAssignment(left, right syntax.Node) ir.ExprID {
	object, name := bare(left.Field("object")), l.accessedName(left)
	switch {
	case l.isExports(left):
		return l.exportValue(ir.WholeModule, left, right)
	case l.isExports(object) && name != "":
		return l.exportValue(name, left, right)
	case name == "prototype" && l.prototypeAssignment(object, right):
		return 0
	}
	target := l.read(left)
	if l.Exprs[l.Plain(target)].Kind != ir.Member {
		x := l.Value(right)
		l.Store(target, 0, x)
		return x
	}
	as := naming{name: name, first: left, flags: ir.Unbound}
	if owner := l.Exprs[l.Plain(target)].X(); isFunction(bare(right)) {
		if isPrototype(object) {
			as.owner = l.Exprs[owner].Y()
		} else if object.Kind() == "identifier" {
			as.owner, as.flags = l.Plain(owner), as.flags|ir.Static
		}
	}
	x, _ := l.define(right, as)
	l.shareMember(object, name, x)
	if as.owner == 0 || as.flags&ir.Static != 0 {
		l.Store(target, l.docType(left.Parent()), x)
	}
	return x
}
