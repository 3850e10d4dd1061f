package ecmascript

import (
	"cmp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Component describes a program that a template was written out as: its scripts, then its markup.
// Its default export is a function that takes its props, and whose calls lead to the module.
type Component struct {
	// Markup is the offset at which the scripts end.
	Markup int
	// Base, if set, says that the default export is an object of options or a class, whose
	// members the markup sees. It names the library's type that has the rest of them.
	Base string
	// SeesScript: the markup sees the top-level names first.
	SeesScript bool
	// Props is the function, or the member, that gives the props.
	Props string
	// PropsType is the type that they have, if the file binds its name.
	PropsType string
	// ExportsProps: exported variables are props, where Props is not used.
	ExportsProps bool
	// Unwraps: the markup sees the value that a variable's box holds.
	Unwraps bool
	// StoreSign, before a variable's name, means the value that its box holds: `$cart`.
	StoreSign string
	// Ref is the prop that names a component among the Refs, a member of the instance.
	// It also fills the variable of that name, or the one to which TakesRef gives it.
	Ref, Refs, TakesRef string
	// Exposes is the function that is given what those who hold a reference see. With none, they see the exports.
	Exposes string
	// Include is the function that renders the template at a path. Props are then bare names.
	Include string
}

// Names that the markup of a Component may use.
const (
	// Tag(component, {props}) renders a component. A string is a name to seek it by, in any spelling.
	Tag = "__tag"
	// Self is the Component itself.
	Self = "__self"
	// Unknown is any value.
	Unknown = "__unknown"
)

// Lower returns the front end of the component's program.
func (c Component) Lower(macros ir.Macros) func(path string, src []byte) *ir.File {
	return func(file string, src []byte) *ir.File {
		return lowerWith(file, src, macros, &component{Component: c})
	}
}

// component is what is known of a Component so far.
type component struct {
	Component
	function   ir.DeclID
	param      int       // the row of its parameter
	props      ir.ExprID // the parameter's value
	propsType  ir.ExprID
	exported   ir.ExprID // by default, as written
	refs       []sharing
	offered    ir.ExprID // to those who hold a reference
	takesProps bool      // by Props
	inMarkup   bool
	instance   ir.ExprID // what has the names that the markup assigns, if no scope does
	propsAt    string    // where the props are first taken
	bindsSeen  int
	bound      map[string]ir.ScopeID // see boundIn
	top        map[string]bool       // the names of the top scope, once the markup starts
}

// componentStatements lowers the whole program of a component.
func (l *lowerer) componentStatements(root syntax.Node) {
	c := l.component
	l.separateExports()
	c.function = l.Open(ir.Decl{Kind: ir.Function, Flags: ir.Anonymous | ir.RunsFile, Span: lower.Span(root)})
	c.param, c.props = len(l.Params), l.Param(ir.Param{})
	l.Leave()
	for n := range root.Children() {
		if !c.inMarkup && int(n.Start()) >= c.Markup {
			l.startMarkup()
		}
		l.Statement(n)
	}
	if !c.inMarkup {
		l.startMarkup()
	}
	l.Leave()
	l.bindRefs(root)
	l.Params[c.param].Type = c.propsType
	l.Export(defaultExport, l.Union(l.Declared(c.function), l.handle(root), cmp.Or(c.exported, l.Declared(c.function))))
}

// startMarkup opens the scope of the markup.
func (l *lowerer) startMarkup() {
	c := l.component
	c.inMarkup, c.top = true, map[string]bool{}
	for _, b := range l.Binds {
		if b.Scope == 0 {
			c.top[l.Spelling(b.Name)] = true
		}
	}
	switch {
	case c.propsType != 0:
	case c.top[c.PropsType]:
		c.propsType = l.Place(l.Name(c.PropsType), c.propsAt)
	case c.ExportsProps && !c.takesProps && len(l.exported) > 0:
		c.propsType = l.TypeOf(l.Declared(0))
	}
	if c.SeesScript && c.Base != "" && c.propsType != 0 {
		l.Wildcard(l.Cast(0, c.propsType))
	}
	instance := l.TypeOf(c.exported)
	if e := l.Exprs[c.exported]; e.Kind == ir.Name && l.lastOptions == 0 || e.Kind == ir.Declared && l.Decls[e.A].Kind == ir.Class {
		instance = l.Union(instance, l.Cast(0, c.exported))
	} else if l.lastOptions != 0 {
		instance = l.Declared(l.lastOptions)
	}
	if c.Base != "" && c.SeesScript {
		c.instance = l.Cast(0, c.propsType)
	} else if c.Base != "" {
		c.instance, c.bindsSeen = instance, len(l.Binds)
	}
	scope := l.Block()
	if c.Base != "" && c.exported != 0 {
		if c.SeesScript {
			scope = 0
		}
		l.Wildcard(instance).Scope = scope
	}
}

// componentName lowers an identifier of a component.
func (l *lowerer) componentName(n syntax.Node) ir.ExprID {
	c, name := l.component, n.Text()
	store, isStore := strings.CutPrefix(name, c.StoreSign)
	switch parent := n.Parent().Kind(); {
	case name == Unknown:
		return 0
	case name == Self:
		return l.Declared(c.function)
	case l.assignsInstance(n):
		return l.Site(ir.ReferenceSite, l.Member(c.instance, name), lower.Span(n))
	case isStore && c.StoreSign != "" && l.usageOf(store) != unmentioned && !l.givesProps(n.Parent()) && !l.isRune(n):
		return l.Await(l.Name(store))
	case c.Include != "" && n.Parent().Field("function") == n && !l.isBound(name): // it may have been passed
		l.Site(ir.ImpliedSite, l.Call(l.Member(c.props, strings.Clone(name))), l.Between(n, n.Parent()))
		return l.Name(name)
	case !c.inMarkup || n.Parent().Field("function") == n || n.Parent().Kind() == "arguments" && n.Parent().Parent().Field("function").Text() == Tag && n == n.Parent().Child(0):
		return l.Name(name)
	case c.Unwraps && !isCapitalised(name) && (n.Parent().Field("object") == n || parent == "for_in_statement"):
		return l.Await(l.Site(ir.ReferenceSite, l.Name(name), lower.Span(n)))
	}
	return l.Site(ir.ReferenceSite, l.Name(name), lower.Span(n)) // to read it may run a getter
}

// isBound reports whether the code so far has declared a name in a scope that is still open.
func (l *lowerer) isBound(name string) bool {
	c := l.component
	if c.bound == nil {
		c.bound = map[string]ir.ScopeID{}
	}
	for ; c.bindsSeen < len(l.Binds); c.bindsSeen++ {
		b := l.Binds[c.bindsSeen]
		if at, known := c.bound[l.Spelling(b.Name)]; l.Scopes[b.Scope].Kind != ir.MemberScope && b.Kind != ir.Assign && (!known || !l.isOpen(at)) {
			c.bound[l.Spelling(b.Name)] = b.Scope
		}
	}
	at, known := c.bound[name]
	return known && l.isOpen(at)
}

func (l *lowerer) isOpen(scope ir.ScopeID) bool {
	at := l.Scope()
	for at > scope {
		at = l.Scopes[at].Parent
	}
	return at == scope
}

// assignsInstance reports whether an identifier of the markup is assigned, and is a member of the instance.
func (l *lowerer) assignsInstance(n syntax.Node) bool {
	c := l.component
	if c == nil || !c.inMarkup || c.Base == "" {
		return false
	}
	around := n.Parent()
	return (around.Kind() == "update_expression" || strings.HasSuffix(around.Kind(), "assignment_expression") && around.Field("left") == n) && !l.isBound(n.Text())
}

// isRune reports whether a name with the StoreSign is the language's own: `$state(0)`.
func (l *lowerer) isRune(n syntax.Node) bool {
	switch n.Text()[len(l.component.StoreSign):] {
	case "state", "derived", "effect", "props", "bindable", "inspect", "host":
		around := n.Parent()
		if property := around.Field("property").Text(); property == "raw" || property == "by" || property == "snapshot" || property == "pre" {
			around = around.Parent()
		}
		return around.Kind() == "call_expression"
	}
	return false
}

// givesProps reports whether an expression is the one that gives a component its props.
func (l *lowerer) givesProps(n syntax.Node) bool {
	if l.component == nil || l.component.Props == "" {
		return false
	}
	n = bare(n)
	return n.Text() == l.component.Props && n.Kind() == "member_expression" || n.Field("function").Text() == l.component.Props
}

// componentCall lowers a call that only a component has, and reports whether it was one.
func (l *lowerer) componentCall(n syntax.Node) (_ ir.ExprID, ok bool) {
	c, callee, first := l.component, n.Field("function"), n.Field("arguments").Child(0)
	switch {
	case callee.Text() == Tag:
		return l.tag(first, n.Field("arguments").Child(1)), true
	case callee.Text() == c.Exposes && c.Exposes != "":
		c.offered = l.Value(first)
		return 0, true
	case callee.Text() == ir.Unescaped:
		return l.Call(l.Builtin(ir.Unescaped), l.Value(first)), true
	case callee.Text() == c.Include && c.Include != "" && (first.Kind() == "string" || first.Kind() == "template_string" && !first.Has("template_substitution")):
		included := l.Member(l.importAs(ir.IncludedImport, unquote(first), n), defaultExport)
		return l.Site(ir.ImpliedSite, l.Call(included, l.Value(n.Field("arguments").Child(1))), lower.Span(n)), true
	case !l.givesProps(n):
		return 0, false
	case first.Exists():
		c.propsType = l.TypeOf(l.declareProps(first, l.Value(first)))
	case n.Field("type_arguments").Exists():
		c.propsType = l.typ(n.Field("type_arguments").Child(0))
	}
	c.takesProps = true
	return c.props, true
}

func (l *lowerer) tag(written, props syntax.Node) ir.ExprID {
	var callee ir.ExprID
	kind, span := ir.CallSite, lower.Span(calleeName(bare(written)))
	if written.Kind() == "string" {
		callee, kind = l.tagNamed(unquote(written))
	} else if callee = l.callee(written); written.Kind() == "parenthesized_expression" && l.component.Unwraps {
		callee = l.Await(callee)
	}
	d := l.open(ir.Object, written, naming{flags: ir.Internal})
	mark := l.Height()
	for prop := range props.Children() {
		switch prop.Kind() {
		case "pair":
			name, value := unquote(prop.Field("key")), prop.Field("value")
			if name == l.component.Ref && value.Kind() == "string" {
				l.component.refs = append(l.component.refs, sharing{unquote(value), callee})
				continue
			}
			l.Bind(ir.Declare, name, 0, l.Value(value))
		case "shorthand_property_identifier":
			l.Bind(ir.Declare, prop.Text(), 0, l.Value(prop))
		default:
			if x := l.Node(prop); l.Exprs[x].Kind == ir.Spread {
				l.Push(x)
			}
		}
	}
	l.Decl(d).Bases = l.List(l.Pop(mark)...)
	l.Leave()
	return l.Site(kind, l.Call(callee, l.Declared(d)), span)
}

// tagNamed returns what a tag's name means: what the options list, a top-level name, the file
// itself, or else whatever is registered for all files. That is mostly a library's, and gives no edge.
func (l *lowerer) tagNamed(written string) (ir.ExprID, ir.SiteKind) {
	c, name := l.component, ir.Pascal(written)
	if listed, ok := l.registered[name]; listed.loader != 0 {
		l.Site(ir.ReferenceSite, l.Place(l.Member(l.Declared(listed.object), listed.key), written), l.SpanOf(l.ExtentOf(written)))
		return l.loaded(listed.loader), ir.CallSite
	} else if ok {
		return l.Place(l.Member(l.Declared(listed.object), listed.key), written), ir.CallSite
	}
	for _, spelling := range []string{name, ir.Camel(written)} {
		if c.top[spelling] && (c.SeesScript || spelling == name) {
			if strings.HasPrefix(written, directivePrefix) && spelling != name { // it may be an object of hooks
				return l.Place(l.Name(spelling), written), ir.ImpliedSite
			}
			return l.Place(l.Name(spelling), written), ir.CallSite
		}
	}
	if ir.Pascal(ir.Stem(l.path)) == name {
		return l.Declared(c.function), ir.CallSite
	}
	return l.Name(tagKey(name)), ir.ImpliedSite
}

const directivePrefix = "v-"

// tagKey is the name under which files share a component that only tags can name.
func tagKey(name string) string { return "<" + name + ">" }
