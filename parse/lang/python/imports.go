package python

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/lower"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

func (l *lowerer) importModules(n syntax.Node) {
	for item := range n.Fields("name") {
		name, alias := importedName(item)
		module := l.Import(name, lower.Span(item))
		l.noteImport(name)
		if _, rest, _ := strings.Cut(name, "."); alias == "" {
			l.modulePath(rest)
		} else {
			l.modulePath(name)
		}
		if alias == "" {
			// `import a.b` binds a.
			if alias, _, _ = strings.Cut(name, "."); alias != name {
				name, module = alias, l.Import(alias, lower.Span(item))
			}
		}
		l.link(alias, name, module)
	}
}

func (l *lowerer) importNames(n syntax.Node) {
	source := n.Field("module_name")
	from := compact(source.Text())
	if from == "" {
		return
	}
	l.noteImport(from)
	l.modulePath(from)
	// At the top of a package's own file, `from . import a` can only mean a submodule.
	submodules := from == "." && l.body == moduleBody && isPackageFile(l.path)
	var module ir.ExprID
	if !submodules {
		module = l.Import(from, lower.Span(source))
	}
	if n.Has("wildcard_import") {
		l.Wildcard(module)
		l.allOfTyping = l.allOfTyping || from == "typing"
	}
	for item := range n.Fields("name") {
		name, alias := importedName(item)
		if alias == "" {
			alias = name
		}
		origin := from + "." + name
		if submodules {
			l.link(alias, origin, l.Import("."+name, lower.Span(item)))
			continue
		}
		l.noteImport(origin)
		l.link(alias, origin, l.Member(module, name))
	}
}

// modulePath records the names in the path of a module.
func (l *lowerer) modulePath(dotted string) {
	for name := range strings.SplitSeq(dotted, ".") {
		l.Namesake(name)
	}
}

func importedName(item syntax.Node) (name, alias string) {
	if item.Kind() == "aliased_import" {
		return compact(item.Field("name").Text()), item.Field("alias").Text()
	}
	return compact(item.Text()), ""
}

// compact drops the layout within a dotted name.
func compact(dotted string) string {
	if !strings.ContainsAny(dotted, " \t\\") {
		return dotted
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(dotted, `\`, "")), "")
}

func (l *lowerer) link(name, origin string, value ir.ExprID) {
	// Of two imports of a name, such as a backport and its fallback, typing's counts.
	if l.typingName(name) == "" {
		l.origins[name] = origin
	}
	kind := ir.Link
	if slices.Contains(l.outer, name) {
		kind = ir.Assign
	}
	l.Bind(kind, name, 0, value).Flags = l.privacy(name)
}

// typingName returns the name that the typing module has for a dotted name, if
// that is where it comes from.
func (l *lowerer) typingName(dotted string) string {
	first, rest, qualified := strings.Cut(dotted, ".")
	module, imported := l.origins[first]
	name := rest
	switch {
	case !imported:
		if !qualified && (l.allOfTyping || first == "type" || first == "tuple") {
			return first
		}
		return ""
	case module == "collections" && strings.HasPrefix(rest, "abc."):
		return rest[len("abc."):]
	case !qualified:
		dot := strings.LastIndexByte(module, '.')
		module, name = module[:max(dot, 0)], module[dot+1:]
	}
	// Projects pass these names on through modules of their own, such as `_compat`.
	if module == "collections.abc" || strings.Contains(module, "typing") || strings.HasSuffix(module, "compat") {
		return name
	}
	return ""
}

// originalName returns the last name of a Name or Member node, as its module spells it.
func (l *lowerer) originalName(n syntax.Node) string {
	switch n.Kind() {
	case "attribute":
		return n.Field("attribute").Text()
	case "identifier":
		if origin := l.origins[n.Text()]; origin != "" {
			return origin[strings.LastIndexByte(origin, '.')+1:]
		}
		return n.Text()
	}
	return ""
}

// offer adds to __all__ the strings that n spells out.
func (l *lowerer) offer(n syntax.Node) {
	switch n.Kind() {
	case "string":
		l.offered = append(l.offered, l.String(stringText(n)))
	case "list", "tuple", "expression_list", "parenthesized_expression", "binary_operator", "argument_list":
		for item := range n.Children() {
			l.offer(item)
		}
	default:
		l.offersUnknown = true
	}
}

// noteImport hints, near the root, at what helps to name a root that is itself a package:
// relative imports, and the first two segments of the others.
func (l *lowerer) noteImport(dotted string) {
	if depth := strings.Count(l.path, "/"); depth > 1 || depth == 1 && !isPackageFile(l.path) {
		return
	}
	first, rest, nested := strings.Cut(dotted, ".")
	if first == "" && !strings.Contains(l.path, "/") {
		l.hint(ir.ImportsRelatively, "")
	} else if first != "" && nested && !standardLibrary[first] {
		second, _, _ := strings.Cut(rest, ".")
		l.hint(ir.ImportsByName, dotted[:len(first)+1+len(second)])
	}
}

// hint tells the layout something, once.
func (l *lowerer) hint(kind ir.HintKind, name string) {
	if hint := (ir.Hint{Kind: kind, Name: name}); !l.hinted[hint] {
		l.hinted[hint] = true
		l.Hint(kind, name, "")
	}
}
