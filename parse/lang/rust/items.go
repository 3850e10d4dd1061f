package rust

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Node implements lower.Host.
func (l *lowerer) Node(n syntax.Node) ir.ExprID {
	outer := len(l.typeParams)
	switch n.Kind() {
	case "function_item", "function_signature_item":
		l.function(itemAt(n))
	case "struct_item", "union_item":
		l.structItem(itemAt(n))
	case "enum_item":
		l.enumItem(itemAt(n))
	case "enum_variant":
		l.variant(itemAt(n))
	case "trait_item":
		l.traitItem(itemAt(n))
	case "impl_item":
		l.implItem(itemAt(n))
	case "type_item", "associated_type":
		l.alias(itemAt(n))
	case "const_item":
		l.variable(itemAt(n), ir.Constant)
	case "static_item":
		l.variable(itemAt(n), 0)
	case "mod_item":
		l.moduleItem(itemAt(n))
	case "use_declaration":
		l.useTree(n, n.Field("argument"), make([]string, 0, 8))
	case "extern_crate_declaration":
		l.externCrate(n)
	case "macro_definition":
		l.macroDefinition(n)
	case "foreign_mod_item":
		l.Statements(n.Field("body"))
	case "inner_attribute_item":
		if attribute := n.Child(0); l.Scope() == 0 && attribute.Child(0).Text() == "cfg" {
			l.Test = l.Test || requiresTest(attribute.Field("arguments"))
		}
	default:
		return l.expr(n)
	}
	l.typeParams = l.typeParams[:outer]
	return 0
}

// visibility returns the flags that say who can see the item n.
func (l *lowerer) visibility(n syntax.Node) ir.DeclFlags {
	modifier, around := n.Find("visibility_modifier"), l.Decl(l.Current())
	switch {
	case modifier.Text() == "pub", around.Kind == ir.Extension && around.Bases != 0:
		return ir.Exported
	case around.Kind == ir.Trait:
		return around.Flags & ir.Exported
	case !modifier.Exists() && (around.Kind == ir.Module || around.Kind == ir.Namespace):
		return ir.Internal
	}
	return 0
}

// open starts the declaration of an item, with its type parameters.
func (l *lowerer) open(it item, kind ir.DeclKind, flags ir.DeclFlags) ir.DeclID {
	if it.isTest() {
		flags |= ir.Test
	}
	d := l.OpenNamed(identifier(it.Field("name")), ir.Decl{
		Kind: kind, Flags: flags | l.visibility(it.Node),
		Span: l.span(it.Node), Doc: l.doc(it), Decorators: l.decorators(it),
	})
	l.generics(it.Node)
	return d
}

func (l *lowerer) function(it item) {
	parameters, body, result := it.Field("parameters"), it.Field("body"), it.Field("return_type")
	var flags ir.DeclFlags
	if l.InType() && !isReceiver(unattributed.Of(parameters)) {
		flags |= ir.Static
	}
	if !body.Exists() && l.Decl(l.Current()).Kind == ir.Trait {
		flags |= ir.Abstract
	}
	async := it.Find("function_modifiers").Has("async")
	if async {
		flags |= ir.Async
	}
	d := l.open(it, ir.Function, flags)
	if it.isForeignExport() {
		l.Mark(ir.ForeignExport, d, l.span(it.Node))
	}
	outer := l.pinned
	l.pinned = lastSegment(unattributed.Of(parameters).Field("type")).Text() == "Pin" && flags&ir.Static == 0 && isReceiver(unattributed.Of(parameters))
	l.parameters(parameters)
	if lowerOwn := l.ownSyntax[l.offset+parameters.Start()]; lowerOwn != nil {
		lowerOwn()
	}
	typ := l.result(result)
	if strings.HasPrefix(result.Text(), "impl ") {
		typ = l.Qualified(typ, ir.Opaque)
	}
	if async {
		typ = l.Apply(l.Builtin(futureType), typ)
	}
	l.SetType(typ, result.Text())
	l.ReturnLast(l.Body(body))
	l.pinned = outer
	l.Close(it.Node)
}

// result lowers a return type, which is the empty tuple if it is left out.
func (l *lowerer) result(n syntax.Node) ir.ExprID {
	if !n.Exists() {
		return l.Tuple()
	}
	return l.typ(n)
}

// unattributed picks the items of a list, without the attributes among them.
var unattributed = lower.Where(func(n syntax.Node) bool { return n.Kind() != "attribute_item" })

func isReceiver(n syntax.Node) bool {
	return n.Kind() == "self_parameter" || n.Field("pattern").Kind() == "self"
}

// lending returns how a receiver, or its type, takes the value.
func lending(receiver syntax.Node) ir.ParamFlags {
	switch {
	case !receiver.Has("&"):
		return 0
	case receiver.Has("mutable_specifier"):
		return ir.LentMutably
	}
	return ir.Lent
}

// parameters lowers those of a function or a closure. `_` is no named node.
func (l *lowerer) parameters(list syntax.Node) {
	for n := range list.All() {
		pattern, typ := n, syntax.Node{}
		switch n.Kind() {
		case "attribute_item", "line_comment", "block_comment", "(", ")", "|", "||", ",":
			continue
		case "variadic_parameter":
			l.Param(ir.Param{Flags: ir.Variadic})
			continue
		case "parameter":
			pattern, typ = n.Field("pattern"), n.Field("type")
		}
		switch {
		case isReceiver(n):
			l.Param(ir.Param{Name: l.Str("self"), Flags: ir.Receiver | lending(cmp.Or(typ, n))})
		case pattern.Kind() == "identifier":
			l.Param(l.NewParam(identifier(pattern), l.typ(typ), typ))
		default:
			l.pattern(pattern, l.Param(l.NewParam("", l.typ(typ), typ)))
		}
	}
}

func (l *lowerer) structItem(it item) {
	d, body := l.open(it, ir.Struct, 0), it.Field("body")
	l.fields(body, func(name string, typ ir.ExprID) { l.Bind(ir.Declare, name, typ, 0) })
	l.derived(it)
	l.Close(it.Node)
	if !body.Exists() { // the name of a unit struct is also its one value
		value := l.Bind(ir.Hoist, identifier(it.Field("name")), l.Declared(d), 0)
		value.Pos, value.Flags = 0, l.Decl(d).Flags&ir.Internal
	}
}

// fields lowers those of a struct or a variant. A tuple's are named by position.
func (l *lowerer) fields(body syntax.Node, declare func(name string, typ ir.ExprID)) {
	position := 0
	for n := range body.Children() {
		outer := l.Within(n.Text())
		if n.Kind() == "field_declaration" {
			l.decorators(itemAt(n))
			declare(identifier(n.Field("name")), l.typ(n.Field("type")))
		} else if n.FieldName() == "type" {
			declare(strconv.Itoa(position), l.typ(n))
			position++
		}
		l.Resume(outer)
	}
}

func (l *lowerer) enumItem(it item) {
	l.open(it, ir.Enum, 0)
	l.Statements(it.Field("body"))
	l.derived(it)
	l.Close(it.Node)
}

func (l *lowerer) variant(it item) {
	l.Statement(it.Field("value"))
	if !it.Field("body").Exists() { // with no payload, it is a constant
		l.decorators(it)
		l.Bind(ir.Declare, identifier(it.Field("name")), l.Declared(l.Current()), 0).Flags = ir.Static | ir.Constant
		return
	}
	l.open(it, ir.Variant, 0)
	l.fields(it.Field("body"), func(name string, typ ir.ExprID) { l.Param(ir.Param{Name: l.Str(name), Pos: l.PosOf(name), Type: typ}) })
	l.Leave()
}

// derivedFunctions are the functions that a derive adds and that give the type back.
var derivedFunctions = []struct {
	trait, name string
	flags       ir.DeclFlags
}{
	{"Clone", "clone", 0},
	{"Default", "default", ir.Static},
	{"Parser", "parse", ir.Static},
}

func (l *lowerer) derived(it item) {
	for _, f := range derivedFunctions {
		if !it.derives(f.trait) {
			continue
		}
		l.Open(ir.Decl{Kind: ir.Function, Name: l.Str(f.name), Flags: ir.Anonymous | f.flags, Type: l.SelfType()})
		if f.flags&ir.Static == 0 {
			l.Param(ir.Param{Flags: ir.Receiver})
		}
		l.Leave()
	}
}

func (l *lowerer) traitItem(it item) {
	d := l.open(it, ir.Trait, 0)
	l.AddBases(d, l.bounds(it.Field("bounds"))...)
	l.Statements(it.Field("body"))
	l.Close(it.Node)
}

func (l *lowerer) implItem(it item) {
	if it.Has("!") {
		return
	}
	d := l.open(it, ir.Extension, ir.Unbound)
	owner, outer := l.typ(it.Field("type")), l.pointee
	switch typ := it.Field("type"); {
	case typ.Kind() == "reference_type" && l.typeParam(typ.Field("type").Text()) != 0:
		// Erased, this would replace the methods of every implementor.
		l.pointee, owner = owner, l.Apply(l.Builtin(referenceType), owner)
	case lastSegment(typ).Text() == "Pin" && strings.Contains(it.Field("body").Text(), "self: Pin<"):
		// Its methods take a pin of a pin, so a plain one has those of what it holds.
		l.pointee = 0
		l.Decl(d).Flags |= ir.Weak
	case slices.Contains([]string{"Box", "Rc", "Arc"}, lastSegment(typ).Text()):
		l.pointee = l.typ(typ.Field("type_arguments").Child(0))
	default:
		l.pointee = 0
	}
	l.Decl(d).Owner, l.Decl(d).TypeText = owner, l.Str(it.Field("trait").Text()+" for "+it.Field("type").Text())
	if trait := l.typ(it.Field("trait")); trait != 0 {
		l.Decl(d).Bases = l.List(trait)
	}
	l.Statements(it.Field("body"))
	l.pointee = outer
	l.Leave()
}

func (l *lowerer) alias(it item) {
	var flags ir.DeclFlags
	if around := l.Decl(l.Current()); around.Kind == ir.Extension && around.Bases != 0 {
		flags = ir.Fulfils
	}
	d := l.open(it, ir.Alias, flags)
	l.SetType(l.typ(it.Field("type")), "")
	l.AddBases(d, l.bounds(it.Field("bounds"))...)
	l.Leave()
}

// variable lowers a `const` or a `static`.
func (l *lowerer) variable(it item, flags ir.DeclFlags) {
	if flags |= l.visibility(it.Node) & ir.Internal; l.InType() {
		flags |= ir.Static
	}
	l.decorators(it)
	l.Bind(ir.Declare, identifier(it.Field("name")), l.typ(it.Field("type")), l.Value(it.Field("value"))).Flags = flags
}
