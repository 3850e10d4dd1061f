package cpp

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lex"
)

// variable lowers a variable or a field, with its initialiser.
func (l *lowerer) variable(c *cursor, s *specifiers, d *declarator) {
	constructs := d.applied && !d.indirect
	d.applied = d.applied && d.indirect
	typ, text := l.typeOf(s, d), d.name.text()
	for c.at = attributeEnd(c.Tokens, c.at); c.token().Kind == lex.Identifier && isMacro(c.token().Text) || c.sees("const") && d.applied; {
		if c.at++; c.sees("(") {
			l.unevaluated(c.group())
		}
	}
	if l.class != nil && c.accept(":") {
		l.unevaluated(c.until(";,={"))
	}
	isObject := typ != 0 && s.scalar == "" && d.pointers == 0 && !d.reference && !d.indirect
	at := siteStart(s.typ, d.name)
	listed := len(l.listed)
	var value ir.ExprID
	assigned := c.accept("=")
	switch {
	case constructs && isObject:
		value = l.Site(ir.CallSite, l.New(typ, l.arguments(d.params)...), lex.SpanOf(at, c.previous()))
	case constructs:
		value = l.expressions(d.params)
	case c.sees("{") && d.dimensions > 0:
		value = l.elements(c.group(), l.baseType(s, d.pointers), d.dimensions)
	case c.sees("{") && isObject:
		value = l.construct(typ, at, c, !assigned)
	case c.sees("{"):
		value = l.expressions(c.group())
	case assigned && c.sees("[") && d.name.exists() && l.class == nil:
		value = l.namedLambda(c, d.name)
	case assigned:
		value = l.value(c)
	case isObject && l.class == nil && !c.done() && !c.sees(":") && !s.has("extern"):
		value = l.Site(ir.ImpliedSite, l.New(l.baseType(s, 0)), lex.SpanOf(at, c.previous()))
	case l.inBody && c.accept(":"):
		value = l.each
	}
	if typ != 0 && len(l.listed) > listed && c.previous().Text == "}" { // a table of functions holds them all
		value = l.Union(append(l.listed[listed:], value)...)
	}
	l.listed = l.listed[:listed]
	for i := 0; i < len(d.bindings); i += 2 {
		l.declareLocal(d.bindings[i].Text, 0, l.Part(value, i/2))
	}
	switch {
	case d.name.isQualified(): // a static member's definition
		l.Store(l.name(d.name), typ, value)
	case !d.name.exists() || l.inBody && s.has("extern"):
	case l.inBody && l.class == nil:
		l.declareLocal(text, typ, value).Flags = l.privacy() | l.constancy(s, d) | access(s, d)
	case s.has("extern") && value == 0:
		l.Bind(ir.Declare, text, typ, 0).Flags = l.storage(s) | l.constancy(s, d) | ir.Weak
	default:
		l.Bind(ir.Declare, text, typ, value).Flags = l.storage(s) | l.constancy(s, d)
	}
}

func (l *lowerer) declareLocal(name string, typ, value ir.ExprID) *ir.Bind {
	l.Locals[name], l.typed[l.Str(name)] = true, typ != 0
	return l.Bind(ir.Declare, name, typ, value)
}

// storage returns the flags of a variable or a field that is no local.
func (l *lowerer) storage(s *specifiers) ir.DeclFlags {
	switch {
	case !l.SaysStatic(s.words):
		return l.privacy()
	case l.class == nil:
		return ir.Internal
	}
	return ir.Static
}

// constancy is Constant for what is constexpr, and for what is const and belongs to no call or instance.
func (l *lowerer) constancy(s *specifiers, d *declarator) ir.DeclFlags {
	isConst := d.isConst || d.pointers == 0 && !d.indirect && s.has("const")
	if s.has("constexpr") || isConst && !l.inBody && (l.class == nil || l.SaysStatic(s.words)) {
		return ir.Constant
	}
	return 0
}

// access returns the flag of a local or a parameter that is const, or that is as const as what it refers to: `auto&`.
func access(s *specifiers, d *declarator) ir.DeclFlags {
	switch {
	case d.isConst || d.pointers == 0 && s.has("const") || s.has("constexpr"):
		return ir.ReadOnly
	case d.reference && s.scalar == "auto":
		return ir.Referring
	}
	return 0
}

// siteStart returns the token at which the construction of a variable is placed.
func siteStart(typ, variable name) *lex.Token {
	if typ.exists() {
		return typ.At(typ.last)
	}
	return variable.At(0)
}
