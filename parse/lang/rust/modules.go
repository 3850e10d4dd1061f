package rust

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// module is the file's own module, or an inline one.
type module struct {
	decl ir.DeclID
	dir  string // the inline modules that lead to it, each followed by a slash
}

func (l *lowerer) module() module { return l.modules[len(l.modules)-1] }

func (l *lowerer) moduleItem(it item) {
	name, body := identifier(it.Field("name")), it.Field("body")
	if !body.Exists() {
		item := ir.Hint{Kind: ir.DeclaresModule, Name: l.module().dir + name, Value: it.pathAttribute()}
		l.Hint(item.Kind, item.Name, item.Value)
		l.Bind(ir.Link, name, 0, l.Import(childPath(item), l.span(it.Node))).Flags = l.visibility(it.Node) & ir.Internal
		return
	}
	l.modules = append(l.modules, module{l.open(it, ir.Namespace, 0), l.module().dir + name + "/"})
	l.Statements(body)
	l.modules = l.modules[:len(l.modules)-1]
	l.Close(it.Node)
}

func (l *lowerer) externCrate(n syntax.Node) {
	name, alias := identifier(n.Field("name")), identifier(n.Field("alias"))
	alias = cmp.Or(alias, name)
	if name == "self" {
		name = "crate"
	}
	l.Bind(ir.Link, alias, 0, l.Import(name, l.span(n))).Flags = l.visibility(n) & ir.Internal
}

// useTree lowers a part of the `use` item declaration, below the segments of prefix.
func (l *lowerer) useTree(declaration, n syntax.Node, prefix []string) {
	switch n.Kind() {
	case "use_list":
		for child := range n.Children() {
			l.useTree(declaration, child, prefix)
		}
	case "scoped_use_list":
		l.useTree(declaration, n.Field("list"), appendSegments(prefix, n.Field("path")))
	case "use_as_clause":
		l.useName(declaration, appendSegments(prefix, n.Field("path")), identifier(n.Field("alias")))
	case "use_wildcard":
		if names := appendSegments(prefix, n.Child(0)); len(names) > 0 {
			l.dependOn(names, declaration)
			l.Wildcard(l.follow(names, declaration)).Textual = l.isAncestor(names[len(names)-1])
		}
	default:
		l.useName(declaration, appendSegments(prefix, n), "")
	}
}

func (l *lowerer) useName(declaration syntax.Node, names []string, alias string) {
	if len(names) > 1 && names[len(names)-1] == "self" {
		names = names[:len(names)-1]
	}
	if len(names) == 0 {
		return
	}
	alias = cmp.Or(alias, names[len(names)-1])
	l.dependOn(names, declaration)
	if alias == "_" {
		alias = ir.Nameless + names[len(names)-1]
	}
	var value ir.ExprID
	if own := names[min(len(names)-1, countOf(names, "self")):]; own[0] == alias && !hasInlineModule(declaration.Parent(), alias) {
		// `use glob::glob` must not look itself up.
		value = l.below(l.Import(alias, l.span(declaration)), own[1:])
	} else {
		value = l.follow(names, declaration)
	}
	l.Bind(ir.Link, alias, 0, value).Flags = l.visibility(declaration) & ir.Internal
	if name := names[len(names)-1]; l.Decl(l.Current()).Kind == ir.Function && lower.IsCapitalised(name) { // a trait is sought only outside functions
		shown := l.Bind(ir.Link, ir.Nameless+name, 0, value)
		shown.Scope, shown.Flags = 0, ir.Internal
	}
}

// countOf returns how many times names starts with name.
func countOf(names []string, name string) int {
	count := 0
	for count < len(names) && names[count] == name {
		count++
	}
	return count
}

func hasInlineModule(parent syntax.Node, name string) bool {
	for n := range parent.Children() {
		if n.Kind() == "mod_item" && n.Field("name").Text() == name && n.Field("body").Exists() {
			return true
		}
	}
	return false
}

// isAncestor reports whether a module of this name encloses the current one, whose
// globs then bring in its private items too.
func (l *lowerer) isAncestor(name string) bool {
	return name == "super" || name == "crate" ||
		strings.Contains("/"+strings.TrimSuffix(l.path, ".rs")+"/"+l.module().dir, "/"+name+"/")
}

// dependOn records the file or crate that a `use` path leads into.
func (l *lowerer) dependOn(names []string, declaration syntax.Node) {
	if end := slices.IndexFunc(names, lower.IsCapitalised); end >= 0 {
		names = names[:end]
	}
	inline := len(l.modules) - 1
	if up := countOf(names, "super"); up > 0 {
		if up <= inline {
			return
		}
		names = names[inline:]
	}
	if len(names) == 0 || names[0] == "std" || names[0] == "self" {
		return
	}
	if path := strings.Join(names, "::"); path != l.lastImport {
		l.lastImport = path
		l.Import(path, l.span(declaration))
	}
}

func appendSegments(names []string, n syntax.Node) []string {
	switch n.Kind() {
	case "":
		return names
	case "scoped_identifier":
		return append(appendSegments(names, n.Field("path")), identifier(n.Field("name")))
	}
	return append(names, identifier(n))
}

// follow lowers a path of plain names, written at n.
func (l *lowerer) follow(names []string, n syntax.Node) ir.ExprID {
	if up := countOf(names, "super"); up > 0 {
		return l.below(l.ancestor(up), names[up:])
	}
	return l.below(l.head(names[0], n), names[1:])
}

func (l *lowerer) below(x ir.ExprID, names []string) ir.ExprID {
	for _, name := range names {
		x = l.Path(x, name)
	}
	return x
}

// head lowers the first segment of a path. No scope binds `crate`, so the layout is asked.
func (l *lowerer) head(name string, n syntax.Node) ir.ExprID {
	switch name {
	case "self":
		return l.ancestor(0)
	case "Self":
		return l.SelfType()
	case "std":
		l.Namesake(name)
		if l.std == 0 {
			l.std = l.Import(name, l.span(n))
		}
		return l.std
	}
	return l.Name(name)
}

// ancestor is the module that many levels above the current one.
func (l *lowerer) ancestor(up int) ir.ExprID {
	if up < len(l.modules) {
		return l.Declared(l.modules[len(l.modules)-1-up].decl)
	}
	return l.Name("super" + strings.Repeat("::super", up-len(l.modules)))
}

// identifier returns the name that n spells, without the mark of a raw identifier.
func identifier(n syntax.Node) string { return strings.TrimPrefix(n.Text(), "r#") }
