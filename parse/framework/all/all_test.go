package all

import (
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
)

// TestFrameworksAreWellFormed catches the slips that would make a rule silently match nothing, or crash.
func TestFrameworksAreWellFormed(t *testing.T) {
	seen := map[[2]string]bool{}
	for _, f := range Frameworks {
		require := func(holds bool, advice string, about framework.Words) {
			if !holds {
				t.Errorf("%s %s: %s", f.Name, about, advice)
			}
		}
		require(f.Name != "" && f.Languages != "", "give a Name and Languages", f.Languages)
		for _, key := range f.Languages.List() {
			require(slices.ContainsFunc(lang.All, func(l *ir.Language) bool { return l.Key == key }), "no language has this key", framework.Words(key))
			require(!seen[[2]string{key, f.Name}], "it is listed twice; make it one value", framework.Words(key))
			seen[[2]string{key, f.Name}] = true
		}
		require(f.Prelude != "" || f.Qualifiers != "" || f.APIs != nil || f.Controllers != nil || f.Declarations != nil || f.Exports != nil ||
			f.Flows != nil || f.Contracts != nil || f.Suite != nil || f.Reflection.Hooks != nil || f.Macros != nil || f.Middlewares != nil || f.Marks != nil || f.Manifests != nil || f.Wirings != nil || f.Sinks != nil || f.Repositories != nil || f.Clients != nil, "it says nothing that can match", "")

		patterns, methods := []framework.Words{f.Views.Hooks}, []framework.Method{}
		for _, api := range f.APIs {
			require(!slices.ContainsFunc(api.Roots.List(), func(root string) bool { return !api.Types.Has(root) }), "Roots must be among the Types", api.Roots)
			for _, r := range api.Rules {
				decorates := slices.Contains([]framework.Role{framework.Annotates, framework.Extends, framework.Disowns}, r.Role)
				require(r.Names != "", "give the rule Names", api.Modules)
				require(!decorates || r.On >= framework.OnFunction, "its role needs a declaration to be On", r.Names)
				require((r.Role == framework.Serves) == (r.What != ""), "What goes with the role Serves", r.Names)
				methods = append(methods, r.Method)
			}
		}
		if c := f.Controllers; c != nil {
			require(c.Path != nil, "give Controllers a Path", "")
		}
		for _, d := range f.Declarations {
			patterns = append(patterns, d.Names, d.Bases, d.Parameters, d.Unless)
			require(d.What != "" && d.Names+d.Bases+d.Imports != "", "give What, and Names, Bases or Imports", d.Names)
		}
		for _, e := range f.Exports {
			patterns, methods = append(patterns, e.Stems), append(methods, e.Method)
		}
		for _, m := range f.Manifests {
			require(m.Is != nil && m.Read != nil, "give each manifest Is and Read", "")
		}
		for _, w := range f.Wirings {
			var via graph.Via
			require(via.UnmarshalText([]byte(w.Via)) == nil && via != graph.Written && w.Channel != "", "give the wiring a Via and a Channel", w.Modules)
			for _, end := range slices.Concat(w.Offers, w.Asks, w.Relays) {
				patterns = append(patterns, end.Declared.Names, end.Declared.Bases)
				require((end.Names == "") != (end.Declared.Names+end.Fields == "" && end.Mark == 0 && end.Record == ""), "give the end Names, or else Declared ones, Fields, a Mark or a Record", w.Modules)
				require(!via.Crosses() || end.Key.Object+end.Key.Type == "", "only a text is the same in two repositories", end.Names)
			}
			for _, end := range w.Offers {
				require(!end.Key.IsZero() || end.Table, "give the offer a Key", end.Names)
			}
		}
		for _, s := range f.Sinks {
			require(s.Names != "" && slices.Contains(graph.SinkClasses, string(s.Class)), "give the sink Names and a Class", s.Names)
			require(!s.IsConditional() || s.Text != "", "give a sink that depends on its text a Text", s.Names)
		}
		for _, r := range f.Repositories {
			require(r.Modules != "" && r.Bases+r.Marks != "", "give the repository Modules, and Bases or Marks", r.Modules)
		}
		for _, client := range f.Clients {
			for _, c := range client.Calls {
				require(c.Names != "" && (c.URL != "" || c.Errand == framework.Pursues), "give the call Names and a URL", c.Names)
				if c.Method == framework.Chained {
					require(c.Via != "" && !c.Via.Has(string(framework.Direct)), "a Chained method needs a call to come Via", c.Names)
				} else {
					methods = append(methods, c.Method)
				}
			}
		}
		found := []framework.Words{f.Reflection.Inert, f.Reflection.Known}
		for _, h := range f.Reflection.Hooks {
			found = append(found, h.Names, h.Bases, h.Within, h.Files)
			require(h.Names+h.Marks+h.NamedBy != "" && (h.Names != "*" || h.Bases+h.Within+h.Under+h.Files != ""), "give the hook Names, and narrow a bare *", h.Names)
		}
		for _, list := range found {
			require(!slices.ContainsFunc(list.List(), func(p string) bool { return strings.Count(p, "*") > 1 }), "a pattern may have one *", list)
		}
		for _, list := range patterns {
			for _, pattern := range list.List() {
				_, err := path.Match(pattern, "")
				require(err == nil, "it is no pattern", framework.Words(pattern))
			}
		}
		for _, method := range methods {
			unknown := slices.ContainsFunc(framework.Words(method).List(), func(m string) bool { return !framework.UpperVerbs.Has(m) })
			require(method == framework.Named || !unknown, "it is no HTTP method in upper case", framework.Words(method))
		}
	}
}

func TestPreludesParse(t *testing.T) {
	for _, f := range Frameworks {
		files := txtar.Parse([]byte(f.Prelude)).Files
		if f.Prelude != "" && files == nil {
			t.Errorf("%s: start its prelude with a line such as -- module.ts --", f.Name)
		}
		for _, file := range files {
			i := slices.IndexFunc(lang.All, func(l *ir.Language) bool {
				return f.Languages.Has(l.Key) && slices.Contains(l.Extensions, path.Ext(file.Name))
			})
			if i < 0 {
				t.Fatalf("%s: %s is in none of its languages", f.Name, file.Name)
			}
			joined := Prelude(lang.All[i].Family, lang.All)
			whole := joined[slices.IndexFunc(joined, func(j txtar.File) bool { return j.Name == file.Name })].Data
			if !strings.Contains(string(whole), string(file.Data)) {
				t.Errorf("%s: the joined prelude lacks its %s", f.Name, file.Name)
			}
			facts := lang.All[i].Lower(file.Name, whole)
			for _, m := range f.Macros {
				if m.Effect&ir.InPrelude != 0 && !slices.ContainsFunc(facts.Decls, func(d ir.Decl) bool { return d.Name != 0 && strings.HasSuffix(m.Name, facts.Str(d.Name)) }) {
					t.Errorf("%s: its prelude does not declare %s", f.Name, m.Name)
				}
			}
			for _, d := range facts.Diagnostics {
				t.Errorf("%s: %s:%d: %s", f.Name, file.Name, d.Line, facts.Str(d.Message))
			}
		}
	}
}

func TestManifests(t *testing.T) {
	reads := Manifests("php", "python")
	for file, want := range map[string]bool{
		"config/routes.yaml": true, "config/routes/admin.xml": true, "src/Blog/Resources/config/routing.yml": true,
		"app/code/Shop/etc/frontend/routes.xml": true, "etc/webapi.xml": true, "etc/schema.graphqls": true, "tools/setup.cfg": true,
		"config/services.yaml": false, "docs/routes.yaml": false, "schema.graphqls": false, "config/routes.php": false, "package.json": false,
	} {
		if reads(file) != want {
			t.Errorf("%s is read: %v", file, !want)
		}
	}
}
