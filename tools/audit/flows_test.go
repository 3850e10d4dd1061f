package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

const leakyShop = `
-- app.py --
import os
from flask import Flask, redirect, request
from shell import run, tidy, check
app = Flask(__name__)
@app.route("/short")
def short():
    line = request.args["line"]
    if ".." not in line:
        run(line)
@app.route("/long/<line>")
def long(line):
    first = tidy(line)
    run(first)
@app.route("/fixed")
def fixed():
    run(tidy("ls"))
    os.system("ls")
@app.route("/next")
def onward():
    return redirect(tidy(request.args["next"]))
@app.route("/home")
def home():
    return open(os.environ["HOME"]).close()
-- shell.py --
import os
def run(line):
    os.system(line)
def tidy(text):
    return text.strip()
def check(text): pass
def forgotten(line):
    os.system(line)
`

func flowsOf(r *tooltest.Repo, words ...string) []rows.Flow {
	return tooltest.AnswerOf[struct{ Result []rows.Flow }](r, "taint_flows", words...).Result
}

func TestFlowsSayWhatWasExaminedAndFollowEdits(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(leakyShop)).Files)
	r.Ask("close_repository")
	r.Says("open_repository repo_path="+r.Root, "Loaded from a snapshot")
	r.Says("taint_flows", "2 flows (1 exec, 1 redirect)", "Examined 5 entrypoints and 4 sinks; no flow reaches 2. No entrypoint leads to 1 other dangerous call.",
		"exec: shell.py:3: os.system(line)", "by GET /short, GET /long/<line>", `from app.py:7: line = request.args["line"]`, `guard 8: if ".." not in line:`, "!->")
	r.Says("taint_flows detail=full", "-> 9: run(line)")
	r.Says("taint_flows class=redirect,sql", "1 flow", "-> shell.py:5: return text.strip()")
	r.Says("taint_flows origins=local", "1 flow (1 file)", "local")
	r.Says("taint_flows class=xss", "error", "html")

	id := flowsOf(r)[0].ID
	r.Edit("shell.py", "import os", "import os\n\n")
	if f := flowsOf(r)[0]; f.ID != id || f.Sink.Position() != "shell.py:5" || f.CWE != 78 {
		t.Errorf("after lines moved: %+v; the id was %s", f, id)
	}
	r.Edit("shell.py", "text.strip()", "int(text)")
	r.Says("taint_flows", "1 flow", "!/long")
}

func TestFlowsThatTouchAName(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(leakyShop)).Files)
	for name, want := range map[string]string{
		"GET /long/x": "exec from app.py:11", // not the shortest of all its traces
		"tidy":        "exec from app.py:11, redirect from app.py:20",
		"run":         "exec from app.py:7",
		"shell.py":    "exec from app.py:7, redirect from app.py:20",
		"os.system":   "exec from app.py:7",
		"GET /fixed":  "",
		"forgotten":   "",
	} {
		var got []string
		for _, f := range flowsOf(r, "name="+name) {
			got = append(got, fmt.Sprint(f.Class, " from ", f.Source.Position()))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: %q, want %s", name, got, want)
		}
	}
	r.Says("taint_flows name=nothing", "error", "not found")
}

func TestFlowsWithoutAnEntrypointAreNoProof(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte("-- lib.py --\nimport os\ndef run(line): os.system(line)\n")).Files)
	r.Says("taint_flows", "0 flows", "Nothing was examined", "entrypoints.toml")
	r.Write(".trailmark/entrypoints.toml", "[[entrypoint]]\nnode = 'run'\n")
	r.Says("taint_flows", "1 flow", "!Nothing was examined")
}

func TestARepositoryConfiguresItsFlowsInTheOpen(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(leakyShop)).Files)
	id := flowsOf(r)[0].ID
	for settings, says := range map[string][]string{
		"[[accept]]\nid = '" + id + "'\nreason = 'Operators only'":   {"1 flow (1 redirect)", "flows.toml hides 1 flow: exec at shell.py:3 (accept)"},
		"[[sanitizer]]\nname = 'tidy'\nclass = ['redirect', 'sql']":  {"1 flow (1 exec)", "/long", "hides 1 flow: redirect at app.py:20 (sanitizer)"},
		"[[sink]]\nname = 'shell:tidy'\nclass = 'sql'\nargument = 0": {"4 flows (2 sql,"},
		"[[sink]]\nname = 'os.system'\nclass = 'ldap'":               {"1 exec", "1 ldap"},
		"[[source]]\nname = 'tidy'":                                  {"GET /fixed"},
		"\n[[source]]\nname = 'tody'":                                {"2 flows", `flows.toml:2: name "tody" matches no function`},
		"[[accept]]\nid = 'abc'\nreason = 'Gone'":                    {"2 flows", `flows.toml:1: id "abc" matches no sink`},
		"[[accept]]\nid = '" + id + "'":                              {"2 flows", "flows.toml:1: an accept needs an id and a reason; the file was ignored"},
		"[[sink]]\nname = 'tidy'\nclass = 'xss'":                     {"2 flows", `flows.toml:3: class cannot be "xss"`},
		"[[sink]]\nname = 'tidy'":                                    {"2 flows", "a sink needs a class"},
		"[[sink]]\nname = 'tidy'\nclass = 'sql'\nargument = -1":      {"2 flows", "flows.toml:4: argument cannot be"},
		"[[sinks]]": {"2 flows", "[[accept]] or [[sanitizer]] or [[sink]] or [[source]]"},
	} {
		r.Write(".trailmark/flows.toml", "\ufeff"+strings.ReplaceAll(settings, "\n", "\r\n"))
		r.Says("taint_flows", says...)
	}
	r.Write(".trailmark/flows.toml", "[[sanitizer]]\nname = 'check'\nargument = 0")
	r.Edit("app.py", "    first =", "    check(line)\n    first =")
	r.Says("taint_flows", "2 flows", "!/long")
}

func TestAPictureOfFlowsHasOnlyTheWaysThatDataTakes(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(leakyShop)).Files)
	r.Says("diagram type=data-flow", "Flows of untrusted data: 5 nodes, 3 edges", "os.system<br>exec, line 3", "redirect<br>redirect, line 20", "!fixed", "!tidy")
	r.Says("diagram type=data-flow max_nodes=4", "The 1 most severe of 2 flows are drawn", "!redirect")
	r.Says("diagram type=data-flow focus=long", "GET /long", "!short")
	r.Says("diagram type=data-flow focus=fixed", "No flow of untrusted data was found. These are call paths", "fixed")
}
