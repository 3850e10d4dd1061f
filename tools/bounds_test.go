package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// lines repeats a line, with # for its number from 1 and @ for the one before.
func lines(count int, line string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i+1), "@", fmt.Sprint(i)).Replace(line) + "\n")
	}
	return text.String()
}

func openFile(t *testing.T, name, text string) *tooltest.Repo {
	return tooltest.Open(t, []txtar.File{{Name: name, Data: []byte(text)}})
}

// table has more functions in one literal than the resolver follows.
var table = "package main\n" + lines(399, "func f#() {}") + `func f400() { deep() }
func deep() {}
func plain() {}
func unused() {}
func main() { dispatch(1); plain(); deep() }
func dispatch(i int) { table[i]() }
var table = map[int]func(){
` + lines(400, "#: f#,") + "}\n"

func TestACallThatABoundCutIsAdmitted(t *testing.T) {
	r := openFile(t, "m.go", table)
	r.Says("callees_of name=dispatch", "it makes 1 unresolved call", "m:f1 ")
	r.Says("callers_of name=f400", "!m:dispatch", "it is passed or stored", "1 call of function values", "see unresolved_calls name=m:f400", "!0 unresolved")
	r.Says("unresolved_calls name=m:f400", "1 of function values that may be it", "in m:dispatch .go:406 [too_many_", "may have more callees")
	r.Says("ancestors_of name=deep", "some of these functions are passed or stored")
	r.Says("paths_between src=dispatch dst=f400", "0 paths", "A path may still exist", "1 unresolved call")
	r.Says("paths_between src=m:main dst=deep", "1 path", "as at m.go:406, which may lead to more paths")
	r.Says("entrypoint_paths_to name=f400", "0 paths", "may be called by 1 unresolved call")
	r.Says("entrypoint_paths_to name=deep", "1 path", "may lead to more paths")
	r.Says("subgraph name=entrypoint_reachable", "may lead from entrypoints to more nodes")
	r.Says("subgraph name=unreferenced", "m:unused", "!m:f400", "may run functions that count as unreferenced")
	r.Says("diagram focus=f400", "May be missing: 1 unresolved call")
	got := tooltest.AnswerOf[struct {
		Gaps analysis.Gaps `json:"may_be_missing"`
	}](r, "callers_of", "name=f400").Gaps
	if want := (analysis.Gaps{Unresolved: 1, ByValue: 1}); got != want {
		t.Errorf("may_be_missing is %+v, want %+v", got, want)
	}

	// No value can be a function that is only ever called.
	r.Says("callers_of name=plain", "1 caller", "!bound", "!incomplete")
	r.Says("callers_of name=unused", "There are 0 unresolved calls", "!bound")
	r.Says("paths_between src=m:main dst=plain", "1 path", "!bound")

	r.Edit("m.go", "func plain() {}", "func plain() { unused() }")
	r.Says(r.SinceOpened(), "m:plain", "!bound")
	r.Edit("m.go", "func deep() {}", "func deep() { println() }")
	r.Says(r.SinceOpened(), "may lead to the changed code")
}

func TestChangeImpactAdmitsACutCall(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh("mkdir p; cat >p/m.go <<'END'\n" + table + "END\ncommit p; change p/m.go 's/^func deep() {/& println() /'")
	d.Open("p").Says("change_impact", "1 definition changed", "as at m.go:406, which may lead to the changed code")
}

func TestACutVariableMayShareItsNameWithAFunction(t *testing.T) {
	r := openFile(t, "m.py", lines(30, "def f#(): pass")+"class K:\n    def run(self): pass\ndef pick(i):\n"+lines(30, "    if i == #: return f#")+
		"def dispatch(i):\n    run = pick(i)\n    run()\n")
	r.Says("callers_of name=f30", "it is passed or stored")
	r.Says("unresolved_calls name=f30", "run in m:dispatch .py:66 [too_many_assignments]")
}

func TestDiagnosticsAreNamedForWhatTheyAre(t *testing.T) {
	r := openFile(t, "m.py", "def a(): b()\ndef b(): pass\n")
	r.Write("broken.py", "def f(:  # b\n")
	r.Write("pyproject.toml", "[project\n")
	r.Says("callers_of name=b", "Code may be missing at 2 places (1 invalid manifest, 1 syntax error)")
}

func TestABoundOnRoutesIsToldWhereItMayMatter(t *testing.T) {
	r := openFile(t, "app.js", `const app = require("express")()
function work() {}
function other() { work() }
function list(req, res) {}
app.get("/list", list)
function mount(n) { app.get(`+strings.ReplaceAll(lines(12, `n == # ? "/p#" :`), "\n", " ")+` "/", list) }
`)
	const told = "the resolver reached a bound at app.js:6"
	r.Says("graph_summary", "bound reached")
	r.Says("attack_surface", told)
	r.Says("callers_of name=list", told, "!syntax error", "!Code may be missing")
	r.Says("callees_of name=mount", told)
	r.Says("callers_of name=work", "1 caller", "!missing")
	r.Says("callees_of name=other", "1 callee", "!missing")
	r.Says("search_nodes query=nothing", "0 nodes", "!missing")
}

func TestCodeWhereABoundWasReachedIsNotUnread(t *testing.T) {
	r := openFile(t, "m.py", "class C0:\n    def run(self): pass\n")
	r.Write("m.py", "class C0:\n    def run(self): pass\n"+lines(70, "class C#(C@): pass"))
	r.Says(r.SinceOpened(), "The resolver reached a bound in changed code", "!could not be read", "!changed but not read")
	r.Says("callers_of name=run", "Calls may be missing, since the resolver reached a bound")
	r.Write("other.js", "function step() {}\nfunction walk() { step() }\n")
	r.Says("callers_of name=step", "1 caller", "!missing")
}

func TestABoundOnFlowsIsToldWhereValuesMatter(t *testing.T) {
	chain := "def a0(f): f(a2)\na0(a1)\n"
	for i := 1; i < 30; i++ {
		chain += fmt.Sprintf("def a%d(f): f(a%d)\n", i, i+2)
	}
	r := openFile(t, "chain.py", chain)
	r.Write("plain.py", "def work(): pass\ndef run(): work()\n")
	const told = "the resolver reached a bound at chain.py"
	r.Says("callers_of name=a25", told)
	r.Says("callees_of name=a25", told)
	r.Says("callers_of name=work", "1 caller", "!"+told)
	r.Says("callees_of name=run", "1 callee", "!"+told)
}
