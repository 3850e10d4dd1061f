package ruby

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// class is what holds within the body of a class or a module.
type class struct {
	id        ir.DeclID
	path      string      // as far as this file spells it, such as "A::B"
	bases     []ir.ExprID // in the order that methods are sought
	methods   map[methodKey]ir.DeclID
	types     map[string]ir.ExprID // its type parameters
	prefix    ir.ExprID            // of its paths
	singleton bool                 // methods defined now are the class's own
	hidden    bool                 // methods defined now are private or protected
}

type methodKey struct {
	name   string
	static bool
}

// inBody reports whether the code being lowered is directly in a class or a module.
func (l *lowerer) inBody() bool { return l.class.id != 0 && l.Current() == l.class.id }

// constant lowers `A`, `::A` or `A::B`.
func (l *lowerer) constant(n syntax.Node) ir.ExprID {
	if n.Kind() == "constant" {
		return l.Name(n.Text())
	}
	if scope := n.Field("scope"); scope.Exists() {
		return l.Member(l.Node(scope), n.Field("name").Text())
	}
	return l.nameIn(0, n.Field("name").Text())
}

func (l *lowerer) nameIn(scope ir.ScopeID, name string) ir.ExprID {
	x := l.Name(name)
	l.Exprs[l.Plain(x)].B = int32(scope)
	return x
}

// constantNamed lowers a constant that is given as text.
func (l *lowerer) constantNamed(text string) ir.ExprID {
	if rest, rooted := strings.CutPrefix(text, "::"); rooted {
		return l.constantFrom(rest, func(name string) ir.ExprID { return l.nameIn(0, name) })
	}
	return l.constantFrom(text, l.Name)
}

// constantFrom lowers `A::B`, given how to find A. As a Builtin, that is a library's even if the repository reopens it.
func (l *lowerer) constantFrom(text string, first func(string) ir.ExprID) (x ir.ExprID) {
	for name := range strings.SplitSeq(text, "::") {
		switch {
		case !isConstant(name):
			return 0
		case x != 0:
			x = l.Member(x, name)
		default:
			x = first(name)
		}
	}
	return x
}

func isConstantPath(n syntax.Node) bool {
	return n.Kind() == "constant" || n.Kind() == "scope_resolution"
}

// isCore reports whether values of a class are made without naming it, so that reopening
// it must add to the prelude's.
func isCore(name string) bool {
	switch name {
	case "Object", "Kernel", "String", "Symbol", "Integer", "Float", "Array", "Hash", "Range", "Regexp", "Enumerable":
		return true
	}
	return false
}

// classDefinition lowers `class` or `module`.
func (l *lowerer) classDefinition(n syntax.Node) {
	name, parent, body := n.Field("name"), n.Field("superclass").Child(0), n.Field("body")
	if core := strings.TrimPrefix(name.Text(), "::"); isCore(core) && !l.isPrelude && !parent.Exists() && (l.class.id == 0 || core != name.Text()) {
		l.extension(n, l.Builtin(strings.NewReplacer("Kernel", "Object", "Symbol", "String").Replace(core)), func() { l.statements(body) })
		return
	}
	kind := ir.Class
	if n.Kind() == "module" {
		kind = ir.Namespace
		for member := range body.Children() {
			if k := member.Kind(); k != "class" && k != "module" && k != "assignment" || member.Field("name").Text() == "ClassMethods" {
				kind = ir.Trait
			}
		}
	}
	l.defineClass(n, name, parent, body, kind)
}

// defineClass declares a part of a class. The parent may be a call, as `Struct.new(:a)` is.
func (l *lowerer) defineClass(n, name, parent, body syntax.Node, kind ir.DeclKind) ir.DeclID {
	d := ir.Decl{Kind: kind, Flags: ir.Partial | ir.Exported | ir.Hoisted, Span: lower.Span(n), Doc: l.DocComment(commented(n))}
	short, path := name.Text(), strings.TrimPrefix(l.class.path+"::"+name.Text(), "::")
	switch {
	case !name.Exists():
		d.Flags = ir.Anonymous | ir.Unbound
	case name.Kind() == "scope_resolution":
		short = name.Field("name").Text()
		d.Owner = l.Node(name.Field("scope"))
	case l.isPrelude:
		d.Flags &^= ir.Partial
	}
	d.Name, d.Pos = l.Str(short), l.PosOf(short)
	bases := l.superclass(parent, name)
	if !l.isPrelude && l.macros.Has(path, ir.InPrelude) { // patching a library's class must not hide what is known of it
		bases = append(bases, l.constantFrom(path, l.Builtin))
	}
	id := l.Open(d)
	if name.Kind() == "scope_resolution" && d.Owner == 0 && d.Name != 0 {
		l.Binds[len(l.Binds)-1].Scope = 0
	}
	l.within(&class{id: id, path: path, bases: bases}, func() {
		l.typeParameters(n)
		if isRecord(parent) {
			l.accessors(parent.Field("arguments"), true, true)
		}
		if l.macros.Has(parent.Text(), ir.LendsMethods) {
			l.extend(l.Declared(id))
		}
		l.Statement(body)
		l.shareClass()
	})
	l.Close(n)
	if short == "ClassMethods" && l.inBody() {
		l.extend(l.Declared(id))
	}
	return id
}

func (l *lowerer) superclass(parent, name syntax.Node) []ir.ExprID {
	switch {
	case !parent.Exists():
		return nil
	case isRecord(parent):
		return []ir.ExprID{l.constant(parent.Field("receiver"))}
	case parent.Kind() == "element_reference": // as `Migration[7.1]`
		return l.superclass(parent.Field("object"), name)
	case parent.Kind() == "constant" && parent.Text() == name.Text(): // a namesake further out
		return []ir.ExprID{l.nameIn(l.Decl(l.Current()).Scope, parent.Text())}
	}
	return []ir.ExprID{l.Node(parent)}
}

// isRecord reports whether n makes a class from the names of its fields.
func isRecord(n syntax.Node) bool {
	call := strings.TrimPrefix(n.Field("receiver").Text(), "::") + "." + n.Field("method").Text()
	return call == "Struct.new" || call == "Data.define"
}

// madeClass lowers `Class.new(Parent) do … end` and its kin, as a class with a name or
// without. It returns zero if call is none of them.
func (l *lowerer) madeClass(whole, name, call syntax.Node) ir.DeclID {
	if !isConstantPath(call.Field("receiver")) {
		return 0
	}
	body := call.Field("block").Field("body")
	switch made := call.Field("receiver").Text() + "." + call.Field("method").Text(); {
	case made == "Class.new":
		return l.defineClass(whole, name, call.Field("arguments").Child(0), body, ir.Class)
	case made == "Module.new":
		return l.defineClass(whole, name, syntax.Node{}, body, ir.Trait)
	case isRecord(call):
		return l.defineClass(whole, name, call, body, ir.Class)
	}
	return 0
}

// within lowers the body of the class that was just opened.
func (l *lowerer) within(c *class, body func()) {
	outer, outerFrame := l.class, l.frame
	c.methods = map[methodKey]ir.DeclID{}
	l.class, l.frame = c, frame{locals: map[string]ir.DeclID{}, static: true}
	if !l.Decl(c.id).Is(ir.Partial) { // the body is a block, which sees the variables around it
		for name, home := range outerFrame.locals {
			l.locals[name] = home
		}
	}
	body()
	l.Decl(c.id).Bases = l.List(c.bases...)
	l.class, l.frame = outer, outerFrame
}

// extension lowers code that adds methods to a class that it does not define.
func (l *lowerer) extension(n syntax.Node, owner ir.ExprID, body func()) {
	if owner == 0 {
		owner = l.Cast(0, 0)
	}
	id := l.Open(ir.Decl{Kind: ir.Extension, Owner: owner, Span: lower.Span(n)})
	l.within(&class{id: id}, body)
	l.Leave()
}

// singleton lowers definitions on one object: self, a class, or any other.
func (l *lowerer) singleton(n, object syntax.Node, body func()) {
	inside := func() {
		c := l.class
		was, hidden := c.singleton, c.hidden
		c.singleton, c.hidden = true, false
		body()
		c.singleton, c.hidden = was, hidden
	}
	switch isOwn := object.Kind() == "self" || strings.HasSuffix("::"+l.class.path, "::"+object.Text()); {
	case isOwn && (l.inBody() || l.class.id == 0):
		inside()
	case isConstantPath(object):
		l.extension(n, l.constant(object), inside)
	default:
		l.Node(object)
		l.within(&class{id: l.Open(ir.Decl{Kind: ir.Class, Flags: ir.Anonymous | ir.Unbound, Span: lower.Span(n)})}, body)
		l.Leave()
	}
}

// include puts a module before the bases so far.
func (l *lowerer) include(module ir.ExprID) {
	if module != 0 && l.class.id != 0 {
		l.class.bases = slices.Insert(l.class.bases, 0, module)
	}
}

// extend lends the methods of a module to the class itself.
func (l *lowerer) extend(module ir.ExprID) {
	if module != 0 && l.class.id != 0 {
		l.class.bases = append(l.class.bases, l.Meta(module))
	}
}

// commented returns the node that the comments on a definition precede.
func commented(n syntax.Node) syntax.Node {
	if n.Parent().Kind() == "argument_list" { // `private def …`
		n = n.Parent().Parent()
	}
	if previous := n.Previous(); previous.Kind() == "call" && previous.Field("method").Text() == "sig" {
		n = previous
	}
	if n.Parent().Kind() == "body_statement" && !n.Previous().Exists() {
		return n.Parent()
	}
	return n
}
