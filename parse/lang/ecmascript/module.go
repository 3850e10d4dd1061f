package ecmascript

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) importStatement(n syntax.Node) {
	if clause := n.Find("import_require_clause"); clause.Exists() {
		l.Bind(ir.Link, clause.Child(0).Text(), 0, l.importAs(ir.RequiredImport, unquote(clause.Field("source")), n))
		return
	}
	source := n.Field("source")
	if !source.Exists() {
		return
	}
	if l.separateExports(); l.importShared(n) {
		return
	}
	module := l.Import(unquote(source), lower.Span(n))
	for part := range n.Find("import_clause").Children() {
		switch part.Kind() {
		case "identifier":
			l.Bind(ir.Link, part.Text(), 0, l.Member(module, defaultExport))
		case "namespace_import":
			l.Bind(ir.Link, part.Child(0).Text(), 0, module)
		case "named_imports":
			for specifier := range part.Children() {
				if name, alias := specified(specifier); name != "" {
					l.Bind(ir.Link, alias, 0, l.Member(module, name))
				}
			}
		}
	}
}

// importAs records an import that is not the usual declaration.
func (l *lowerer) importAs(kind ir.ImportKind, path string, n syntax.Node) ir.ExprID {
	module := l.Import(path, lower.Span(n))
	l.Imports[len(l.Imports)-1].Kind = kind
	return module
}

// specified returns both names of `name as alias`, where the alias may be left out.
func specified(n syntax.Node) (name, alias string) {
	name = unquote(n.Field("name"))
	if written := n.Field("alias"); written.Exists() {
		return name, unquote(written)
	}
	return name, name
}

// separateExports makes the file a module. A script offers its top-level names instead.
func (l *lowerer) separateExports() {
	if l.Exports == 0 {
		l.SeparateExports()
	}
}

func (l *lowerer) exportStatement(n syntax.Node) {
	declaration := n.Field("declaration")
	if l.Current() != 0 { // the members of a namespace are all visible through it
		first := len(l.Decls)
		l.Statement(declaration)
		l.Node(n.Field("value"))
		for i := first; i < len(l.Decls); i++ {
			if l.Decls[i].Scope == l.Scope() {
				l.Decls[i].Flags |= ir.Exported
			}
		}
		return
	}
	l.separateExports()
	switch {
	case declaration.Exists():
		l.exportDeclaration(declaration, n.Has("default"))
	case n.Has("default"):
		l.exportValue(defaultExport, n, n.Field("value"))
	case n.Has("="):
		l.exportValue(ir.WholeModule, n, n.Last())
	case n.Field("source").Exists():
		l.reexport(n)
	default:
		for specifier := range n.Find("export_clause").Children() {
			if name, alias := specified(specifier); name != "" {
				l.exportName(alias, name)
			}
		}
	}
}

// exportDeclaration exports each name that a declaration binds.
func (l *lowerer) exportDeclaration(n syntax.Node, isDefault bool) {
	first, scope := len(l.Binds), l.Scope()
	l.Statement(n)
	for _, bind := range l.Binds[first:] {
		if bind.Scope != scope || bind.Kind == ir.Assign {
			continue
		}
		name := l.Spelling(bind.Name)
		if isDefault && l.component != nil {
			l.noteExported(name)
			l.component.exported = bind.Value
		} else if isDefault {
			l.exportName(defaultExport, name)
		} else if !l.exported[name] || !l.offers(bind.Name) {
			l.exportName(name, name)
		}
	}
}

// offers reports whether the latest export has this name, as it has after an overload.
func (l *lowerer) offers(name ir.Str) bool {
	for i := len(l.Binds) - 1; i >= 0; i-- {
		if l.Binds[i].Scope == l.Exports {
			return l.Binds[i].Name == name
		}
	}
	return false
}

func (l *lowerer) exportName(as, local string) {
	l.noteExported(local)
	l.Export(as, l.Name(local))
}

func (l *lowerer) noteExported(local string) {
	if l.exported == nil {
		l.exported = map[string]bool{}
	}
	l.exported[local] = true
}

func (l *lowerer) reexport(n syntax.Node) {
	module := l.Import(unquote(n.Field("source")), lower.Span(n))
	if namespace := n.Find("namespace_export"); namespace.Exists() {
		name := defaultExport
		if namespace.Child(0).Exists() {
			name = unquote(namespace.Child(0))
		}
		l.Export(name, module)
	} else if n.Has("*") {
		l.Wildcard(module).Scope = l.Exports
	}
	for specifier := range n.Find("export_clause").Children() {
		if name, alias := specified(specifier); name != "" {
			l.Export(alias, l.Member(module, name))
		}
	}
}

// isExports reports whether n is CommonJS's `exports` or `module.exports`.
func (l *lowerer) isExports(n syntax.Node) bool {
	text := n.Text()
	return text == "module.exports" || text == "exports" && !l.shadowsExports
}

// ownExports is what the file offers: its named exports, and the value that it may
// have put in their place.
func (l *lowerer) ownExports() ir.ExprID {
	module := l.Declared(0)
	return l.Union(module, l.Member(module, ir.WholeModule))
}

// exportValue offers the value of an expression under a name.
func (l *lowerer) exportValue(name string, first, value syntax.Node) ir.ExprID {
	l.separateExports()
	as := naming{name: name, first: first, flags: ir.Unbound | ir.Exported, wrappable: true}
	inner := bare(value)
	if name == ir.WholeModule || name == defaultExport {
		if as.name = inner.Field("name").Text(); as.name == "" {
			as.name = defaultExport
		}
	}
	var x ir.ExprID
	switch {
	case inner.Kind() == "identifier":
		l.noteExported(inner.Text())
		x = l.Node(value)
	case inner.Kind() == "object" && name == ir.WholeModule:
		x = l.exportObject(inner)
	default:
		x = l.exportDefinition(value, as)
	}
	if l.component != nil && name == defaultExport {
		l.component.exported = x
	} else if e := l.Exprs[x]; e.Kind != ir.Scalar || ir.Str(e.A) != l.Str(nullType) { // compilers first set every export to undefined
		if l.Export(name, x); name != ir.WholeModule && name != defaultExport && e.Kind != ir.Union && isData(inner) {
			l.Binds[len(l.Binds)-1].Kind = ir.Declare // exports.LIMIT = 3
		}
	}
	return x
}

// isData reports whether an expression makes a value that has no other name, nor is a function or a class.
func isData(n syntax.Node) bool {
	switch n.Kind() {
	case "identifier", "member_expression", "assignment_expression", "class", "arrow_function", "function_expression", "generator_function":
		return false
	}
	_, imports := importPath(n, "require")
	return !imports
}

// exportDefinition returns what an export stands for: a wrapped function, not its wrapper's call.
func (l *lowerer) exportDefinition(value syntax.Node, as naming) ir.ExprID {
	first := len(l.Decls)
	x, defined := l.define(value, as)
	for d := first; defined && d < len(l.Decls); d++ {
		if l.Decls[d].Wrapper == x {
			return l.Union(l.Declared(ir.DeclID(d)), x)
		}
	}
	return x
}

// exportObject lowers the literal of `module.exports = {…}`, whose members need no prefix.
func (l *lowerer) exportObject(literal syntax.Node) ir.ExprID {
	for property := range literal.Children() {
		if property.Kind() == "shorthand_property_identifier" {
			l.noteExported(property.Text())
		} else if local := property.Field("value"); local.Kind() == "identifier" {
			l.noteExported(local.Text())
		}
	}
	d := l.open(ir.Object, literal, naming{flags: ir.Exported})
	l.properties(literal, d, ir.Link)
	l.Leave()
	return l.Declared(d)
}

// markExported flags the top-level declarations that are exported, and leaves the
// flag on a public member only if what holds it is exported too.
func (l *lowerer) markExported() {
	for i := 1; i < len(l.Decls); i++ {
		d := &l.Decls[i]
		holder := l.Scopes[d.Scope].Decl
		switch {
		case holder != 0:
			if !l.Decls[holder].Is(ir.Exported) {
				d.Flags &^= ir.Exported
			}
		case d.Owner != 0:
			if owner := l.Exprs[d.Owner]; owner.Kind == ir.Name && l.exported[l.Spelling(ir.Str(owner.A))] {
				d.Flags |= ir.Exported
			}
		case d.Scope == 0 && d.Name != 0 && !d.Is(ir.Unbound) && l.exported[l.Spelling(d.Name)]:
			d.Flags |= ir.Exported
		}
	}
}

func (l *lowerer) namespace(n syntax.Node) {
	as := declared(n, 0)
	names := strings.Split(as.name, ".")
	if n.Field("name").Kind() == "string" { // declare module "x"
		names, as.flags = []string{as.name}, ir.Unbound
	}
	for _, name := range names {
		as.name = strings.TrimSpace(name)
		l.open(ir.Namespace, n, as)
	}
	l.Statements(n.Field("body"))
	for range names {
		l.Close(n)
	}
}

// shareNames makes globals of the names that some binds declare in a scope, and returns them.
func (l *lowerer) shareNames(binds []ir.Bind, scope ir.ScopeID) (names []string) {
	seen := map[ir.Str]bool{}
	for _, b := range binds {
		if b.Scope == scope && b.Kind != ir.Link && !seen[b.Name] {
			seen[b.Name], names = true, append(names, l.Spelling(b.Name))
			l.Hint(ir.SharesName, l.Spelling(b.Name), "")
		}
	}
	return names
}

func (l *lowerer) ambientDeclaration(n syntax.Node) {
	outer := l.ambient
	l.ambient = true
	if n.Has("global") {
		first, d := len(l.Binds), l.open(ir.Namespace, n, naming{name: "global", flags: ir.Unbound})
		l.Statements(n.Last())
		l.Close(n)
		for _, name := range l.shareNames(l.Binds[first:], l.Decl(d).Body) {
			l.separateExports()
			l.Export(name, l.Member(l.Declared(d), name))
		}
	} else {
		l.Statement(n.Child(0))
	}
	l.ambient = outer
}
