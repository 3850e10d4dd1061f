package ecmascript

import (
	"iter"
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// readSettings leaves the hints of a file that configures a bundler, such as `NAME.config.js`.
func (l *lowerer) readSettings(file string) {
	parts := strings.Split(path.Base(file), ".")
	if len(parts) < 3 || l.component != nil {
		return
	}
	moved := func(folder string) string { return folder }
	for m := range l.macros.Named(parts[0]+"."+parts[1], l.imports) {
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
			l.readChainedAliases(m.Target)
		case m.Effect&ir.ListsRoots != 0:
			for list := range l.settings(m.Target) {
				for item := range list.Children() {
					if to, ok := l.pathIn(item); ok && list.Kind() == "array" && path.Base(to) != "node_modules" {
						l.Hint(ir.AliasesPath, "", to)
					}
				}
			}
		case m.Effect&ir.LeavesHints != 0:
			for name := range strings.FieldsSeq(m.Target) {
				for value := range strings.FieldsSeq(m.Result) {
					l.Hint(m.Hint, name, moved(value))
				}
			}
		}
	}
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
		l.readAlias(name, value)
	}
}

// readChainedAliases reads `alias.set("@api", resolve("src/http")).set(…)`.
func (l *lowerer) readChainedAliases(table string) {
	for n := range l.Tree.Root().Descendants() {
		if n.Kind() != "property_identifier" || n.Text() != table {
			continue
		}
		for on := n.Parent(); on.Parent().Field("object") == on && on.Parent().Field("property").Text() == "set"; {
			on = on.Parent().Parent()
			l.readAlias(on.Field("arguments").Child(0), on.Field("arguments").Child(1))
		}
	}
}

func (l *lowerer) readAlias(name, value syntax.Node) {
	if name.Kind() == "regex" {
		name = name.Field("pattern")
	} else if name.Kind() != "string" && name.Kind() != "property_identifier" {
		return
	}
	if to, isPath := l.pathIn(value); isPath {
		if alias, target, ok := aliasOf(unquote(name), to); ok {
			l.Hint(ir.AliasesPath, alias, target)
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
