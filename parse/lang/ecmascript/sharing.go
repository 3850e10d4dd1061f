package ecmascript

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// This file leaves the hints by which files see each other without imports.

// share offers a value to all files of the package, under a name that few or no identifiers spell.
func (l *lowerer) share(name string, value ir.ExprID) {
	if !l.Test {
		l.shared = append(l.shared, sharing{name, value})
	}
}

type sharing struct {
	name  string
	value ir.ExprID
}

// exportShared comes last, when it is known where the file has its exports.
func (l *lowerer) exportShared() {
	hinted := map[string]bool{}
	for _, s := range l.shared {
		if l.Export(s.name, s.value); !hinted[s.name] {
			hinted[s.name] = true
			l.Hint(ir.SharesName, s.name, "")
		}
	}
}

// memberKey is the name under which files share a member that a host gives them: `window.notify`.
// The members of templateHost are the bare names of templates.
func memberKey(host, name string) string { return host + "." + name }

const (
	globalHost   = "window"
	templateHost = ""
)

func isGlobalObject(n syntax.Node) bool {
	name := n.Text()
	return name == globalHost || name == "globalThis" || name == "global"
}

// shareMember shares a value that is assigned to a member of the global object, or of one whose members templates see.
func (l *lowerer) shareMember(object syntax.Node, name string, value ir.ExprID) {
	if kind := l.Exprs[value].Kind; kind != ir.Declared && kind != ir.Name && kind != ir.New && kind != ir.Member && kind != ir.Call {
		return
	}
	if isGlobalObject(object) {
		l.share(memberKey(globalHost, name), value)
		return
	}
	for m := range l.macros.Named(calleeName(object).Text(), nil) {
		if m.Effect&ir.FillsTemplates != 0 && (m.Receiver == "" || m.Receiver == calleeName(object.Field("object")).Text()) {
			l.share(memberKey(templateHost, name), value)
		}
	}
}

// callShared adds, to a call of `window.notify`, one of what another file may have shared so.
func (l *lowerer) callShared(callee syntax.Node, call ir.ExprID, span ir.Span) {
	if isGlobalObject(callee.Field("object")) {
		shared := l.Name(memberKey(globalHost, callee.Field("property").Text()))
		l.Site(ir.ImpliedSite, l.Call(shared, slices.Clone(l.Builder.File.List(l.Exprs[call].Items()))...), span)
	}
}

// shareScript shares the top-level names of a file that is no module.
func (l *lowerer) shareScript(file string) {
	if l.Exports != 0 || len(l.Imports) > 0 || l.Test || path.Ext(file) != ".js" {
		return
	}
	l.Hint(ir.RunsAsScript, "", "")
	seen := map[ir.Str]bool{}
	for _, b := range l.Binds {
		if b.Scope == 0 && b.Kind != ir.Link && b.Kind != ir.Assign && !seen[b.Name] {
			seen[b.Name] = true
			l.Hint(ir.SharesWithScripts, l.Spelling(b.Name), "")
		}
	}
}

// readSettings leaves the hints of a file that configures a bundler, such as `NAME.config.js`.
func (l *lowerer) readSettings(file string) {
	parts := strings.Split(path.Base(file), ".")
	if len(parts) < 3 || l.component != nil {
		return
	}
	imports := func(module string) bool {
		return slices.ContainsFunc(l.Imports, func(i ir.Import) bool { return strings.HasPrefix(l.Spelling(i.Path), module) })
	}
	moved := func(folder string) string { return folder }
	for m := range l.macros.Named(parts[0]+"."+parts[1], imports) {
		switch {
		case m.Effect&ir.NamesSourceFolder != 0:
			for value := range l.settings(m.Target) {
				if to, ok := l.pathIn(value); ok {
					moved = func(folder string) string {
						if folder == m.Result || strings.HasPrefix(folder, m.Result+"/") {
							return path.Join(to, folder[len(m.Result):])
						}
						return folder
					}
				}
			}
		case m.Effect&ir.ListsAliases != 0:
			read := map[syntax.Node]bool{}
			for value := range l.settings(m.Target) {
				if table := l.constant(value); !read[table] {
					read[table] = true
					l.readAliases(table)
				}
			}
		default:
			kind := settingHints[m.Effect]
			for name := range strings.FieldsSeq(m.Target) {
				for value := range strings.FieldsSeq(m.Result) {
					if kind != 0 {
						l.Hint(kind, name, moved(value))
					}
				}
			}
		}
	}
}

var settingHints = map[ir.Effect]ir.HintKind{
	ir.MapsPaths: ir.AliasesPath, ir.SharesFolders: ir.SharesFolder, ir.SharesTags: ir.SharesTagsIn, ir.SharesImports: ir.SharesImport,
}

// settings yields the values that the file's objects have under a key, but for those meant for tests.
func (l *lowerer) settings(key string) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for n := range l.Tree.Root().Descendants() {
			if n.Kind() != "pair" && n.Kind() != "shorthand_property_identifier" || n.Parent().Parent().Field("key").Text() == "test" {
				continue
			}
			if n.Text() == key && !yield(n) || unquote(n.Field("key")) == key && !yield(n.Field("value")) {
				return
			}
		}
	}
}

// readAliases reads `{ "@api": resolve("src/http") }`, or `[{ find: "@api", replacement: … }]`.
func (l *lowerer) readAliases(table syntax.Node) {
	for entry := range table.Children() {
		name, value := entry.Field("key"), entry.Field("value")
		for property := range entry.Children() {
			switch key := property.Field("key").Text(); {
			case entry.Kind() != "object":
			case key == "find" || key == "name":
				name = property.Field("value")
			case key == "replacement" || key == "alias":
				value = property.Field("value")
			}
		}
		if to, ok := l.pathIn(value); ok && (name.Kind() == "string" || name.Kind() == "property_identifier") {
			l.Hint(ir.AliasesPath, strings.TrimRight(unquote(name), "/*"), strings.TrimSuffix(to, "/*"))
		}
	}
}

// constant returns the value that a top-level declaration gives a name, and any other node as it is.
func (l *lowerer) constant(n syntax.Node) syntax.Node {
	if n = bare(n); n.Kind() != "identifier" && n.Kind() != "shorthand_property_identifier" {
		return n
	}
	if l.constants == nil {
		l.constants = map[string]syntax.Node{}
		for statement := range l.Tree.Root().Children() {
			for declarator := range statement.Children() {
				if declarator.Kind() == "variable_declarator" {
					l.constants[declarator.Field("name").Text()] = bare(declarator.Field("value"))
				}
			}
		}
	}
	if value, ok := l.constants[n.Text()]; ok && n.Text() != "__dirname" {
		return value
	}
	return n
}

// maxPathSteps bounds the nodes that are read for one path.
const maxPathSteps = 64

// pathIn returns the path, from the file's folder, that an expression joins of its strings.
//
//	fileURLToPath(new URL("./src", import.meta.url))
//	path.resolve(__dirname, "src")
func (l *lowerer) pathIn(n syntax.Node) (joined string, ok bool) {
	steps := 0
	var read func(n syntax.Node) bool
	read = func(n syntax.Node) bool {
		if steps++; steps > maxPathSteps {
			return false
		}
		switch n = l.constant(n); n.Kind() {
		case "string", "string_fragment":
			joined = path.Join(".", joined, unquote(n))
			return true
		case "call_expression", "new_expression":
			n = n.Field("arguments")
		case "member_expression":
			return strings.HasPrefix(n.Text(), "import.meta.") || n.Field("property").Text() == "pathname" && read(n.Field("object"))
		case "binary_expression", "template_string", "template_substitution":
		default:
			return n.Text() == "__dirname"
		}
		for part := range n.Children() {
			if !read(part) {
				return false
			}
		}
		return true
	}
	ok = read(n)
	return path.Join(".", joined), ok
}
