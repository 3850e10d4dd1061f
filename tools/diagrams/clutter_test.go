package diagrams_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// repeated fills a format with each number below n.
func repeated(n int, format string) (text string) {
	for i := range n {
		text += fmt.Sprintf(format, i)
	}
	return text
}

func TestHelpersOfTestsAreLeftOut(t *testing.T) {
	draw(t, openText(t, `
-- go.mod --
module app
-- api/api.go --
package api
import "app/stubs"
func Serve() { stubs.Call() }
-- stubs/stubs.go --
package stubs
func Call() {}
-- testutil/user.go --
package testutil
import "app/api"
func User() { api.Serve() }
-- probe/probe.go --
package probe
import ("net/http/httptest"; "app/api")
func Send() { httptest.NewRecorder(); api.Serve() }
-- client/client.go --
package client
import "app/api"
func Get() { api.Serve() }
-- api/api_test.go --
package api_test
import ("app/testutil"; "app/probe"; "app/client"; "app/stubs")
func TestServe() { testutil.User(); probe.Send(); client.Get(); stubs.Call() }
`), "type=module-deps").has("api/api.go > stubs/stubs.go 1", "client/client.go > api/api.go 1", "!testutil", "!probe")
}

func TestACrowdedNeighbourhoodKeepsToTheFocus(t *testing.T) {
	p := draw(t, openText(t, `-- app.js --
const app = require("express")(), os = require("os")
function guard(req, res, next) { next() }
app.use(guard)
app.get("/page", (req, res) => { show(); f0() })
function show() { `+repeated(5, "f%d(); os.x%[1]d(); ")+"}\n"+repeated(5, "function f%d() {}\n")+"function other() { show() }\n"), "focus=show")
	p.has("GET /page", "GET /page > show", "show > f0", "!GET /page > f0", "!os.x", "!top level", "!<get")
	p.says("5 functions of libraries", "1 call past the focus")
}

func TestALongFlowIsShortenedAndNamesItsLibrary(t *testing.T) {
	chain := ""
	for i := range 10 {
		chain += fmt.Sprintf("function f%d(x) { f%d(x) }\n", i, i+1)
	}
	r := openText(t, `-- app.js --
const app = require("express")()
app.get("/read", (req, res) => { f0(req.query.x) })
function f10(x) { require("fs").readFileSync(x) }
`+chain)
	draw(t, r, "type=data-flow").has("GET /read > f0", "f1 > f8 via 6 functions", "f10 > fs.readFileSync")
	draw(t, r, "type=data-flow", "max_nodes=41").has("f1 > f2", "!via")
}

func TestDataThatNoCallCarriesSaysSo(t *testing.T) {
	draw(t, openText(t, `-- app.py --
import os
from flask import Flask, request
app = Flask(__name__)
last = None
@app.get("/set")
def put():
    global last
    last = request.args["x"]
@app.get("/run")
def run(): os.system(last)
`), "type=data-flow").has("put > run indirectly", "run > os.system")
}

func TestALongSequenceTellsEachThingOnce(t *testing.T) {
	p := draw(t, openText(t, "-- app.py --\n"+repeated(4, "class P%d:\n    def parse(self): log()\n")+repeated(9, "def f%d(): log()\n")+`
def log(): pass
def main(k):
    [P0(), P1(), P2(), P3()][k].parse()
`+repeated(9, "    f%d()\n")), "type=sequence", "focus=main")
	if steps := strings.Join(p.steps, "; "); strings.Count(steps, "parse – one of 4") != 1 || strings.Count(steps, "log") > 1 || !strings.Contains(steps, "f8") {
		t.Errorf("got %s", steps)
	}
}

func TestCallsThatMovedAreNotOnlyRemoved(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh(`mkdir app; printf 'def work(): save()\ndef save(): pass\n' >app/app.py; commit app
change app/app.py 's/^def work.*/def work(): step()\ndef step(): save()/'`)
	draw(t, d.Open("app"), "type=change").has("work > step", "work > save", "step > save")
}
