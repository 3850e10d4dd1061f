package python

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// decorated lowers a definition with its decorators, and applies them in turn.
func (l *lowerer) decorated(n syntax.Node) {
	var nodes []syntax.Node
	var values []ir.ExprID
	var marks marks
	around := l.givens
	l.decorating = true
	for decorator := range n.Children() {
		if decorator.Kind() != "decorator" {
			continue
		}
		if x := decorator.Child(0); marks.note(l.originalName(x), x.Kind() == "attribute") {
			nodes, values = append(nodes, x), append(values, l.callee(x))
			if l.givens = l.withGivens(l.givens, x); l.macroOf(x, ir.Supplies).Supply != 0 {
				marks.supplier = x
			}
		} else if x.Kind() == "attribute" { // the property in `@size.setter`
			l.callee(x.Field("object"))
		}
	}
	l.decorating = false
	defer func() { l.givens = around }()
	var d ir.DeclID
	switch definition := n.Field("definition"); definition.Kind() {
	case "function_definition":
		if d = l.function(definition, n, marks); marks.supplier.Exists() {
			l.markSupplier(d, marks.supplier)
		}
	case "class_definition":
		d = l.class(definition, n)
	default:
		return
	}
	l.Decl(d).Decorators = l.List(values...)
	value := l.Declared(d)
	for i, x := range slices.Backward(nodes) {
		kind := ir.CallSite
		if x.Kind() == "call" {
			kind = ir.ImpliedSite
			l.markAsked(d, x)
		}
		value = l.Site(kind, l.Call(values[i], value), l.Between(calleeName(x), x))
		if l.isSupplied(x) {
			l.Sites[len(l.Sites)-1].Cause = ir.BySupplier
		}
	}
	l.Eval(value)
}

// marks is what the well-known decorators say of a function.
type marks struct {
	flags      ir.DeclFlags
	noReceiver bool
	supplier   syntax.Node // the decorator that makes it one
}

// note takes in a decorator's name, and reports whether to record its application.
func (m *marks) note(name string, isMember bool) bool {
	switch {
	case name == "staticmethod":
		m.flags, m.noReceiver = m.flags|ir.Static, true
	case name == "classmethod":
		m.flags |= ir.Static
	case name == "abstractmethod":
		m.flags |= ir.Abstract
	case name == "abstractproperty":
		m.flags |= ir.Abstract | ir.Getter
	case name == "final":
		m.flags |= ir.Final
	case name == "overload":
		m.flags |= ir.Stub
		return false
	case isMember && name == "getter":
		m.flags |= ir.Getter
		return false
	case isMember && name == "setter":
		m.flags |= ir.Setter
		return false
	case isMember && name == "deleter":
		m.flags |= ir.Unbound
		return false
	case strings.HasSuffix(name, "property") || strings.HasSuffix(name, "Property") || name == "reify":
		m.flags |= ir.Getter
	}
	return true
}

// open declares a name as the body being lowered demands, and enters the declaration.
func (l *lowerer) open(kind ir.DeclKind, name string, flags ir.DeclFlags, whole syntax.Node) ir.DeclID {
	flags |= l.privacy(name)
	if l.public && (!strings.HasPrefix(name, "_") || strings.HasSuffix(name, "__")) {
		flags |= ir.Exported
	}
	if slices.Contains(l.outer, name) {
		flags |= ir.Unbound
	}
	span := l.extent(whole)
	if span.Col == 0 && (isClassName(name) || l.halts(name)) {
		l.origins[name] = "" // it is not the library's, whatever was imported
	}
	return l.Open(ir.Decl{Kind: kind, Name: l.Str(name), Pos: l.PosOf(name), Flags: flags, Span: span})
}

// extent is the span of a definition, without the comments that trail its body.
func (l *lowerer) extent(n syntax.Node) ir.Span {
	last := n
	for {
		var inner syntax.Node
		for child := range last.All() {
			if child.Kind() != "comment" {
				inner = child
			}
		}
		if !inner.Exists() {
			return ir.Span(l.Tree.SpanOf(n.Start(), max(n.Start(), last.End())))
		}
		last = inner
	}
}

// finish leaves a declaration that open began, and returns to the frame around it.
func (l *lowerer) finish(d ir.DeclID, name string, whole syntax.Node, around frame) {
	l.Close(whole)
	l.frame = around
	if slices.Contains(l.outer, name) {
		l.Bind(ir.Assign, name, 0, l.Declared(d))
	}
}

// privacy hides a module's underscored names from wildcard imports.
func (l *lowerer) privacy(name string) ir.DeclFlags {
	if l.body == moduleBody && strings.HasPrefix(name, "_") {
		return ir.Internal
	}
	return 0
}

// function lowers the definition n; whole also holds its decorators.
func (l *lowerer) function(n, whole syntax.Node, marks marks) ir.DeclID {
	name, result, generic := n.Field("name").Text(), n.Field("return_type"), n.Field("type_parameters")
	flags := l.functionFlags(name, whole, marks.flags)
	if n.Has("async") {
		flags |= ir.Async
	}
	if form := l.typingForm(result); form == "TypeGuard" || form == "TypeIs" {
		flags |= ir.Guard
	}
	// A signature is evaluated in the scope around, unless it has type parameters to see.
	var d ir.DeclID
	if generic.Exists() {
		d = l.open(ir.Function, name, flags, whole)
		l.typeParams(generic)
	}
	params, typ := l.parameters(n.Field("parameters")), l.annotation(result)
	if !generic.Exists() {
		d = l.open(ir.Function, name, flags, whole)
	}
	supplied := l.markDemands(d, name, params, marks)
	around := l.enterFunction(params, l.inClass() && !marks.noReceiver)
	l.supplied = supplied
	body := n.Field("body")
	l.Statements(body)
	if flags&ir.Async != 0 && typ != 0 && !l.yields {
		typ = l.Apply(l.Builtin(coroutineType), typ)
	}
	decl := l.Decl(d)
	decl.Type, decl.TypeText, decl.Doc = typ, l.Excerpt(result.Text()), l.docstring(body)
	l.finish(d, name, whole, around)
	return d
}

func (l *lowerer) functionFlags(name string, whole syntax.Node, flags ir.DeclFlags) ir.DeclFlags {
	// Where overloads have no implementation, the last stands in for it.
	if flags&ir.Stub != 0 && (l.body == protocolBody || strings.HasSuffix(l.path, ".pyi")) && !redefined(whole, name) {
		flags &^= ir.Stub
	}
	if !l.inClass() {
		return flags & ir.Stub
	}
	switch {
	case name == "__init__":
		return flags | ir.Constructor
	case name == "__new__":
		return flags | ir.Constructor | ir.Static
	case name == "__init_subclass__" || name == "__class_getitem__":
		flags |= ir.Static
	case strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__"):
		flags |= ir.Final // the name is mangled with that of its class
	}
	if l.body == protocolBody {
		flags |= ir.Abstract
	}
	return flags
}

// redefined reports whether the statement after n defines name.
func redefined(n syntax.Node, name string) bool {
	for n = n.Next(); n.Kind() == "comment"; {
		n = n.Next()
	}
	return n.Field("name").Text() == name || n.Field("definition").Field("name").Text() == name
}

// lambda lowers a function literal, which is anonymous unless it has a name.
func (l *lowerer) lambda(n syntax.Node, name string, whole syntax.Node) ir.ExprID {
	params := l.parameters(n.Field("parameters"))
	var d ir.DeclID
	if name == "" {
		d = l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous, Span: lower.Span(n)})
	} else {
		d = l.open(ir.Function, name, 0, whole)
	}
	around := l.enterFunction(params, name != "" && l.inClass())
	l.Return(l.Value(n.Field("body")))
	l.finish(d, name, whole, around)
	return l.Declared(d)
}

type parameter struct {
	ir.Param
	name string
	span ir.Span
}

func (l *lowerer) parameters(list syntax.Node) []parameter {
	var params []parameter
	var later ir.ParamFlags
	for n := range list.Children() {
		p, name, compared := ir.Param{Flags: later}, n, false
		switch n.Kind() {
		case "positional_separator", syntax.ErrorKind:
			continue
		case "keyword_separator":
			later = ir.KeywordOnly
			continue
		case "typed_parameter", "default_parameter", "typed_default_parameter":
			name = n.Child(0)
			typ := n.Field("type")
			p.Type, p.TypeText = l.annotation(typ), l.Excerpt(typ.Text())
			if name.Kind() == "dictionary_splat_pattern" && l.typingForm(typ) == "Unpack" {
				p.Type, compared = l.Key(l.Cast(0, p.Type)), strings.Contains(typ.Text(), "[ReadOnly[")
			}
			if value := n.Field("value"); value.Exists() {
				p.Default, p.DefaultText, p.Flags = l.Value(value), l.Excerpt(value.Text()), p.Flags|ir.Omittable
				if value.Kind() == "call" && l.macroOf(value, ir.Demands).Supply != 0 {
					p.Flags |= ir.Supplied
				}
			}
		}
		switch name.Kind() {
		case "list_splat_pattern":
			name, p.Flags, later = name.Child(0), ir.Variadic, ir.KeywordOnly
		case "dictionary_splat_pattern":
			if name, p.Flags = name.Child(0), ir.KeywordRest; compared {
				p.Flags |= ir.Compared
			}
		}
		p.Name, p.Pos = l.Str(name.Text()), l.PosOf(name.Text())
		params = append(params, parameter{p, name.Text(), lower.Span(name)})
	}
	return params
}

// enterFunction binds the parameters of the open function, and returns the frame around it.
func (l *lowerer) enterFunction(params []parameter, isMethod bool) frame {
	around := l.frame
	l.frame = frame{body: functionBody, className: around.className, receiver: around.receiver}
	for i, p := range params {
		if i == 0 && isMethod && p.Flags&^ir.Omittable == 0 {
			p.Flags, l.receiver = ir.Receiver, p.name
		} else if p.name == l.receiver {
			l.receiver = ""
		}
		l.Param(p.Param)
	}
	return around
}

// class lowers the definition n; whole also holds its decorators.
func (l *lowerer) class(n, whole syntax.Node) ir.DeclID {
	name, supers, generic := n.Field("name").Text(), n.Field("superclasses"), n.Field("type_parameters")
	kind, body := ir.Class, classBody
	var flags ir.DeclFlags
	for base := range supers.Children() {
		if l.typingForm(base) == "Protocol" {
			kind, body, flags = ir.Interface, protocolBody, ir.Structural
		} else if base := l.originalName(base); strings.HasSuffix(base, "Enum") || base == "IntFlag" {
			body = enumBody
		}
	}
	var d ir.DeclID
	if generic.Exists() {
		d = l.open(kind, name, flags, whole)
		l.typeParams(generic)
	}
	bases := l.bases(supers)
	if !generic.Exists() {
		d = l.open(kind, name, flags, whole)
	}
	around, decl := l.frame, l.Decl(d)
	decl.Bases, decl.Doc = bases, l.docstring(n.Field("body"))
	l.frame = frame{body: body, className: name, public: decl.Is(ir.Exported)}
	l.Statements(n.Field("body"))
	l.finish(d, name, whole, around)
	return d
}

func (l *lowerer) bases(list syntax.Node) ir.List {
	height := l.Height()
	for base := range list.Children() {
		switch base.Kind() {
		case "keyword_argument", "dictionary_splat":
			l.Node(base.Last())
		case "identifier", "attribute", "subscript":
			if base.Text() != "object" {
				l.Push(l.annotation(base))
			}
		default:
			l.Push(l.Node(base))
		}
	}
	return l.List(l.Pop(height)...)
}

// typeParams declares the parameters in `[T, U: Bound, *Ts]`.
func (l *lowerer) typeParams(list syntax.Node) {
	for n := range list.Children() {
		name, bound, _ := strings.Cut(n.Text(), ":")
		r := typeReader{lowerer: l, rest: bound}
		var bounds ir.List
		if r.accept('(') {
			bounds = l.List(l.Union(r.arguments()...))
		} else if bound != "" {
			bounds = l.List(r.union())
		}
		name = strings.Trim(name, "* ")
		l.Open(ir.Decl{Kind: ir.TypeParam, Name: l.Str(name), Pos: l.PosOf(name), Bases: bounds, Span: lower.Span(n)})
		l.Leave()
	}
}

// typeAssignment lowers `name = value` if that declares a type, and reports whether it does.
func (l *lowerer) typeAssignment(name string, n syntax.Node) bool {
	value, annotation := n.Field("right"), n.Field("type")
	var maker string
	if value.Kind() == "call" {
		maker = l.originalName(value.Field("function"))
	}
	switch {
	case maker == "TypeVar" || maker == "ParamSpec" || maker == "TypeVarTuple":
		l.madeType(ir.TypeParam, name, 0, n)
	case maker == "NewType":
		l.madeType(ir.Class, name, ir.Anonymous, n)
	case value.Exists() && l.typingForm(annotation) == "TypeAlias",
		l.body == moduleBody && !annotation.Exists() && l.looksLikeType(value):
		l.alias(name, syntax.Node{}, value, n)
	default:
		return false
	}
	return true
}

// madeType declares the result of TypeVar or NewType, whose arguments give its bases.
func (l *lowerer) madeType(kind ir.DeclKind, name string, flags ir.DeclFlags, n syntax.Node) {
	call, height := n.Field("right"), l.Height()
	l.Site(ir.CallSite, l.Call(l.callee(call.Field("function"))), l.Between(calleeName(call), call))
	args := call.Field("arguments")
	for arg := range args.Children() {
		if arg.Kind() != "keyword_argument" && arg != args.Child(0) {
			l.Push(l.annotation(arg))
		} else if arg.Field("name").Text() == "bound" {
			l.Push(l.annotation(arg.Field("value")))
		}
	}
	var bases ir.List
	if bounds := l.Pop(height); len(bounds) > 0 {
		bases = l.List(l.Union(bounds...))
	}
	l.Decl(l.open(kind, name, flags, n)).Bases = bases
	l.Leave()
}

func (l *lowerer) alias(name string, generic, value, whole syntax.Node) {
	d := l.open(ir.Alias, name, 0, whole)
	l.typeParams(generic)
	typ := l.annotation(value)
	l.Decl(d).Type = typ
	l.Leave()
}

// typeStatement lowers `type X[T] = …`.
func (l *lowerer) typeStatement(n syntax.Node) {
	switch left := n.Field("left").Child(0); left.Kind() {
	case "identifier":
		l.alias(left.Text(), syntax.Node{}, n.Field("right"), n)
	case "generic_type":
		l.alias(left.Child(0).Text(), left.Child(1), n.Field("right"), n)
	default: // the grammar also takes `type(x).y = z` for one
		l.callsWithin(n)
	}
}
