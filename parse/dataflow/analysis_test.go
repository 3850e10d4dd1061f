package dataflow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/dataflow"
)

const shop = `-- app.py --
from flask import Flask, request
from text import tidy
from shell import run
app = Flask(__name__)
@app.route("/a")
def a():
    name = request.args["name"]
    if ".." in name:
        return "no"
    run(tidy(name))
@app.route("/b/<name>")
def b(name):
    first = name
    second = first
    third = second
    fourth = third
    run(tidy(fourth))
@app.route("/c")
def c():
    run(tidy("fixed"))
-- text.py --
def tidy(text):
    return text.strip()
-- shell.py --
import os
def run(line):
    os.system(line)
`

func (r *repository) edit(path, old, now string) {
	r.files[path] = &fstest.MapFile{Data: []byte(strings.Replace(string(r.files[path].Data), old, now, 1))}
	r.scan()
	r.summarise()
}

func labels(f graph.Flow) (all []string) {
	for _, e := range f.Entrypoints {
		all = append(all, e.Label())
	}
	return all
}

func TestASinkHasOneFindingWithItsShortestTraceAndAllThatFeedIt(t *testing.T) {
	r := open(t, txtar.Parse([]byte(shop)))
	found := r.flows(everything)
	if len(found.Flows) != 1 || found.Entrypoints != 3 {
		t.Fatalf("got %+v", found)
	}
	f := found.Flows[0]
	if got, want := r.places(f.Trace), "app.py:7 app.py:10 text.py:2 app.py:10 shell.py:3"; got != want {
		t.Errorf("trace = %s, want %s", got, want)
	}
	if got := r.places(f.Guards); got != "app.py:8" {
		t.Errorf("guards = %s", got)
	}
	if got := labels(f); !slices.Equal(got, []string{"GET /a", "GET /b/<name>"}) {
		t.Errorf("entrypoints = %q", got)
	}
	only := everything
	only.Touching = func(n graph.NodeID) bool { return r.result.Graph.Node(n).Name == "b" }
	if got := r.places(r.flows(only).Flows[0].Trace); !strings.HasPrefix(got, "app.py:12 app.py:13") {
		t.Errorf("the trace from one entrypoint is %s", got)
	}
}

func TestMiddlewareFeedsAHandlerOnlyForItsOwnRoutes(t *testing.T) {
	r := open(t, txtar.Parse([]byte(`-- app.js --
const app = require('express')()
app.use(function remember(req, res, next) { req.wanted = req.query.code; next() })
app.get('/run', function run(req, res) { eval(req.wanted) })
app.get('/other', function other(req, res) { res.end() })
`)))
	if found := r.flows(everything).Flows; len(found) != 1 || !slices.Equal(labels(found[0]), []string{"GET /run"}) {
		t.Errorf("got %+v", found)
	}
}

func TestAnEditRedoesOnlyTheSummariesThatItAffects(t *testing.T) {
	r := open(t, txtar.Parse([]byte(shop)))
	id := r.flows(everything).Flows[0].Sink.ID
	for _, c := range []struct {
		path, old, now string
		redone         int
	}{
		{"shell.py", "import os", "# moved\n\nimport os", 2}, // the function and its module
		{"text.py", "def tidy", "\n\ndef tidy", 2},
		{"text.py", "text.strip()", "text.strip() + '!'", 6}, // also its three callers, and their module
	} {
		if r.edit(c.path, c.old, c.now); r.analysis.Summarised-r.analysis.Reused != c.redone {
			t.Errorf("%q: %d of %d summaries were made again, want %d", c.now, r.analysis.Summarised-r.analysis.Reused, r.analysis.Summarised, c.redone)
		}
	}
	if f := r.flows(everything).Flows[0]; f.Sink.ID != id || r.places(f.Trace) != "app.py:7 app.py:10 text.py:4 app.py:10 shell.py:5" {
		t.Errorf("after lines moved, %s has the trace %s; it was %s", f.Sink.ID, r.places(f.Trace), id)
	}
}

func TestARepositoryNamesItsOwnSourcesSinksAndSanitizers(t *testing.T) {
	r := open(t, txtar.Parse([]byte(`-- app.py --
from flask import Flask, request
import bus, os
app = Flask(__name__)
def scrub(text): return text
def audit(kind, text): pass
@app.route("/")
def index():
    os.system(bus.receive())
    os.system(scrub(request.args["a"]))
    eval(scrub(request.args["a"]))
    audit("login", request.args["a"])
    audit(request.args["a"], "login")
`)))
	r.settings.Custom = dataflow.Custom{
		Sources:    []dataflow.Rule{{Name: "bus.receive"}},
		Sinks:      []dataflow.Rule{{Name: "app:audit", Classes: []graph.FlowClass{graph.SQLFlow}, Argument: "1"}},
		Sanitizers: []dataflow.Rule{{Name: "scrub", Classes: []graph.FlowClass{graph.ExecFlow}}},
	}
	r.summarise()
	var got []string
	for _, f := range r.flows(everything).Flows {
		got = append(got, fmt.Sprint(f.Sink.Class, f.Sink.Site.Line))
	}
	if want := []string{"exec 8", "eval 10", "sql 11"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGuessedCallIsFollowedOnlyOnRequestAndIsOtherwiseListed(t *testing.T) {
	r := open(t, txtar.Parse([]byte(`-- app.py --
from flask import Flask, request
import os
app = Flask(__name__)
class Shell:
    def launch(self, line): os.system(line)
@app.route("/")
def index():
    globals()["tool"].launch(request.args["a"])
`)))
	if found := r.flows(everything); len(found.Flows) != 0 || r.places(found.Unfollowed) != "app.py:8" {
		t.Errorf("by default: %+v", found)
	}
	r.settings.Guesses = true
	r.summarise()
	if found := r.flows(dataflow.Query{Origins: everything.Origins, MinConfidence: graph.Uncertain}); len(found.Flows) != 1 || found.Flows[0].Confidence != graph.Uncertain {
		t.Errorf("with guesses: %+v", found)
	}
}

func TestABoundThatCutsTheWorkIsReported(t *testing.T) {
	var code strings.Builder
	code.WriteString("-- app.py --\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route('/')\ndef index():\n    while True:\n")
	for i := 20; i > 0; i-- {
		fmt.Fprintf(&code, "        v%d = v%d\n", i, i-1)
	}
	code.WriteString("        v0 = request.args['a']\n        eval(v0 + v20)\n")
	r := open(t, txtar.Parse([]byte(code.String())))
	if cuts := r.flows(everything).Cuts; len(cuts) != 1 || cuts[0].Path != "app.py" || cuts[0].Line != 3 {
		t.Errorf("cuts = %+v", cuts)
	}
}

func TestALargeCycleKeepsItsShortFlowsAndSaysWhatItLeftOut(t *testing.T) {
	const size = 120
	var code strings.Builder
	code.WriteString("-- app.py --\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route('/')\ndef index():\n    eval(f0(request.json)['d0'])\n    return ''\n")
	for i := range size {
		fmt.Fprintf(&code, "def f%d(x):\n    eval(x.code%[1]d)\n    return {'a%[1]d': f%d(x.a%[1]d), 'b%[1]d': f%[3]d(x.b%[1]d), 'c': f%[4]d(x.c), 'd%[1]d': x.d}\n",
			i, (i+1)%size, (i*7+3)%size, (i*13+5)%size)
	}
	found := open(t, txtar.Parse([]byte(code.String()))).flows(everything)
	if isWhole := len(found.Flows) == size+1; !isWhole && (len(found.Flows) != size || len(found.Cuts) == 0 || found.Cuts[0].Line != 3) {
		t.Errorf("%d flows and the cuts %+v; want one in each of %d functions, and in the handler a flow or a cut", len(found.Flows), found.Cuts, size)
	}
}

func TestALongTraceKeepsItsTwoEnds(t *testing.T) {
	var code strings.Builder
	code.WriteString("-- app.py --\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route('/')\ndef index():\n    f0(request.json)\n")
	for i := range 200 {
		fmt.Fprintf(&code, "def f%d(x): f%d(x)\n", i, i+1)
	}
	f := open(t, txtar.Parse([]byte(code.String()+"def f200(x): eval(x)\n"))).flows(everything).Flows[0]
	if last := len(f.Trace) - 1; !f.TraceCut || last != 59 || f.Trace[0].Line != 5 || f.Trace[29].Line != 34 || f.Trace[30].Line != 177 || f.Trace[last].Line != 206 {
		t.Errorf("flow = %+v", f)
	}
}

func TestCommandsThatLeadToTooMuchCodeAreLeftOutUnlessLocalDataIsSought(t *testing.T) {
	var code strings.Builder
	code.WriteString("-- main.go --\npackage main\nimport \"os\"\nfunc main() { os.Remove(os.Args[1]); f0() }\n")
	for i := range 10_001 {
		fmt.Fprintf(&code, "func f%d() { f%d() }\n", i, i+1)
	}
	r := open(t, txtar.Parse([]byte(code.String())))
	if found := r.flows(everything); found.Entrypoints != 0 || len(found.Cuts) != 1 || found.Cuts[0].Line != 3 {
		t.Errorf("%d entrypoints were examined, with the cuts %+v", found.Entrypoints, found.Cuts)
	}
	r.settings.Local = true
	r.summarise()
	if found := r.flows(everything); len(found.Flows) != 1 || len(found.Cuts) != 0 {
		t.Errorf("%d flows, with the cuts %+v", len(found.Flows), found.Cuts)
	}
}

// BenchmarkShapes summarises shapes whose work could be quadratic or worse, each at two sizes.
func BenchmarkShapes(b *testing.B) {
	shapes := map[string]func(i int) string{
		"a chain of sinks":  func(i int) string { return fmt.Sprintf("def f%d(x):\n    eval(x)\n    return f%d(x)\n", i, i+1) },
		"doubling":          func(i int) string { return fmt.Sprintf("def f%d(x):\n    return [f%[2]d(x), f%[2]d(x)]\n", i, i+1) },
		"one cycle":         func(i int) string { return fmt.Sprintf("def f%d(x):\n    return f%d(x.a) + f0(x.b)\n", i, i+1) },
		"one long function": func(i int) string { return fmt.Sprintf("    if x: v%d = v%d + x\n", i+1, i) },
	}
	for name, shape := range shapes {
		for _, size := range []int{500, 5000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				var code strings.Builder
				code.WriteString("-- app.py --\nfrom flask import Flask\napp = Flask(__name__)\n@app.route('/<x>')\ndef index(x):\n    v0 = f0(x)\n")
				for i := range size {
					code.WriteString(shape(i))
				}
				r := open(b, txtar.Parse([]byte(code.String())))
				for b.Loop() {
					r.analysis = nil
					r.summarise()
					r.flows(everything)
				}
			})
		}
	}
}
