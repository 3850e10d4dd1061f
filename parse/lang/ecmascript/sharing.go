package ecmascript

import (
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
		if m.Effect&ir.FillsTemplates != 0 && m.Target == "" && (m.Receiver == "" || m.Receiver == calleeName(object.Field("object")).Text()) {
			l.share(memberKey(templateHost, name), value)
		}
	}
}

// shareProvided shares the members of an object whose name says that templates see them: `provide: { hello }`.
func (l *lowerer) shareProvided(name string, object ir.DeclID, firstBind int) {
	if m := l.macros.Find(name, ir.FillsTemplates); m.Target != "" && l.isIn(m.Result) {
		for _, b := range l.Binds[firstBind:] {
			if b.Scope == l.Decl(object).Body {
				l.share(memberKey(templateHost, m.Target+l.Spelling(b.Name)), b.Value)
			}
		}
	}
}

func (l *lowerer) isIn(folder string) bool { return strings.Contains("/"+l.path, "/"+folder+"/") }

// provided returns a member of what a call gives, or what is shared with templates under its name: `useApp().$hello`.
func (l *lowerer) provided(object, member ir.ExprID, name string) ir.ExprID {
	if x := l.Exprs[l.Plain(object)]; strings.HasPrefix(name, "$") && x.Kind == ir.Call && strings.HasPrefix(l.calledName(x), "use") {
		return l.Union(l.Name(memberKey(templateHost, name)), member)
	}
	return member
}

// importShared binds the names that are imported from a module which stands for what the file sees anyway.
// It reports whether the module is one.
func (l *lowerer) importShared(n syntax.Node) bool {
	effect := l.macros.Effect(unquote(n.Field("source")), nil)
	if effect&ir.OnlyMacros == 0 {
		return false
	}
	for specifier := range n.Find("import_clause").Find("named_imports").Children() {
		if name, alias := specified(specifier); effect&ir.ListsTags != 0 {
			l.Bind(ir.Link, alias, 0, l.Name(tagKey(name)))
		} else if name != alias {
			l.Bind(ir.Link, alias, 0, l.Name(name))
		}
	}
	return true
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
