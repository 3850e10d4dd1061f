package diagrams_test

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// picture is a diagram as it is read back from its Mermaid.
type picture struct {
	t       *testing.T
	source  string
	caption string
	boxes   []string // each with its lines joined by |
	arrows  []string // "from > to label", by the first lines of their boxes
	steps   []string // of a sequence
}

var (
	entity   = regexp.MustCompile(`#(\d+;)`)
	boxLine  = regexp.MustCompile(`^(?:class )?(n\d+|caption)\["(.*)"\]$`)
	edgeLine = regexp.MustCompile(`^(n\d+) -\.*-+>(?:\|"(.*)"\|)? (n\d+)$`)
	stepLine = regexp.MustCompile(`^(?:n\d+-?->>n\d+: |Note over n\d+: )(.*)$|^((?:alt|else|loop|opt) .*|end)$`)
)

func draw(t *testing.T, r *tooltest.Repo, words ...string) picture {
	t.Helper()
	p, names := picture{t: t, source: tooltest.AnswerOf[struct{ Source string }](r, "diagram", words...).Source}, map[string]string{}
	if verdict, err := enginetest.Engine(t).Validate(t.Context(), p.source); err != nil || !verdict.Valid {
		t.Errorf("%v, %+v in\n%s", err, verdict, p.source)
	}
	plain := func(text string) string {
		return html.UnescapeString(entity.ReplaceAllString(strings.ReplaceAll(text, "<br>", "|"), "&#$1"))
	}
	tinted := false
	for line := range strings.Lines(p.source) {
		line = strings.TrimSpace(line)
		if m := boxLine.FindStringSubmatch(line); m != nil && m[1] == "caption" {
			p.caption = strings.ReplaceAll(plain(m[2]), "|", " ")
		} else if m != nil {
			p.boxes, names[m[1]] = append(p.boxes, plain(m[2])), strings.Split(plain(m[2]), "|")[0]
		} else if m := edgeLine.FindStringSubmatch(line); m != nil {
			p.arrows = append(p.arrows, strings.TrimSpace(names[m[1]]+" > "+names[m[3]]+" "+plain(m[2])))
		} else if strings.HasPrefix(line, "rect ") || tinted && line == "end" {
			tinted = !tinted
		} else if m := stepLine.FindStringSubmatch(line); m != nil {
			p.steps = append(p.steps, plain(m[1]+m[2]))
		}
	}
	return p
}

// has checks the boxes and arrows. One that starts with ! is text that must be absent.
func (p picture) has(wanted ...string) {
	p.t.Helper()
	for _, want := range wanted {
		all := slices.Concat(p.boxes, p.arrows)
		if text, absent := strings.CutPrefix(want, "!"); absent && strings.Contains(strings.Join(all, "\n"), text) || !absent && !slices.Contains(all, want) {
			p.t.Errorf("want %q in\n%s\n%s", want, p.caption, strings.Join(all, "\n"))
		}
	}
}

func (p picture) says(texts ...string) {
	p.t.Helper()
	for _, want := range texts {
		if text, absent := strings.CutPrefix(want, "!"); absent == strings.Contains(p.caption+p.source, text) {
			p.t.Errorf("want %q in\n%s", want, p.source)
		}
	}
}

func (p picture) runs(want string) {
	p.t.Helper()
	if got := strings.Join(p.steps, "; "); got != want {
		p.t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func openCase(t *testing.T, name string) *tooltest.Repo {
	return tooltest.Open(t, tooltest.Archive(t, "testdata/"+name+".txtar").Files)
}

func openText(t *testing.T, archive string) *tooltest.Repo {
	return tooltest.Open(t, txtar.Parse([]byte(archive)).Files)
}

func TestFoldingInventsNoCycle(t *testing.T) {
	r := openCase(t, "folded-cycles")
	for _, most := range []int{12, 11, 40} {
		p := draw(t, r, "type=module-deps", fmt.Sprint("max_nodes=", most))
		for _, name := range []string{"admin", "api", "fever", "greader", "rpc", "ui"} {
			if p.has(name+"/ > store/ 4", "!"+name+"/ > http/server/"); most >= 12 {
				p.has("http/server/ > " + name + "/ 4")
			} else {
				p.has("!> " + name + "/")
			}
		}
		if p.says("!linkStyle", "!in a cycle"); most < 12 {
			p.says("upward but in no cycle")
		}
	}
}

const layered = `
-- web/views.py --
from core import orders, users
from db import rows
def page(): orders.place()
-- web/forms.py --
from core import users
-- core/orders.py --
from db import rows
def place(): check(); rows.save()
def check(): pass
-- core/users.py --
from db import pool
-- db/rows.py --
def save(): pass
-- db/pool.py --
from core import users
-- gen/a b;c.py --
from db import rows
`

func TestRealCyclesAreMarked(t *testing.T) {
	p := draw(t, openText(t, layered), "type=module-deps", "max_nodes=4")
	p.has("core/ > db/ 2", "db/ > core/ 1", "web/ > core/ 2")
	if p.says("red arrow: in a cycle", "!dashed", "!entrypoint"); strings.Count(p.source, "linkStyle") != 2 {
		t.Errorf("two arrows make the cycle in\n%s", p.source)
	}
}

func TestCodeThatImportsNothingHasLayers(t *testing.T) {
	p := draw(t, openText(t, `
-- web/pages.rb --
class Pages
  def show = Order.latest
end
-- models/order.rb --
class Order
  def self.latest = 1
end
`), "type=module-deps")
	p.has("web/pages.rb > models/order.rb 1")
	p.says("without imports")
}

func TestPathExcludeAndLinks(t *testing.T) {
	r := openText(t, layered)
	draw(t, r, "type=module-deps", "path=core").has("orders.py > db/ 1", "web/ > users.py 2", "!gen/", "!web/ > db/")
	draw(t, r, "path=core").has("web/ > place", "place > check", "place > db/", "!page", "!save")
	draw(t, r, "type=module-deps", "exclude=gen, **/{forms,pool}.py").has("web/views.py > db/rows.py 1", "!gen/", "!forms", "!pool")
	r.Says("diagram exclude=nope", `"nope" matches no source file`)
	r.Says("diagram path=nope", "matches no file")
	r.Says("diagram links=javascript:x", "links cannot be")

	const prefix = "links=https://example.com/blob/main"
	draw(t, r, prefix).says(`href "https://example.com/blob/main/core/orders.py#L3"`)
	draw(t, r, prefix, "type=module-deps").says(`main/gen/a%20b%3Bc.py"`)
	draw(t, r, prefix, "type=sequence", "focus=page").says("Source @ https://example.com/blob/main/db/rows.py")
	draw(t, r, "links=vscode").says(`href "vscode://file/`, `/core/orders.py:3"`)
	r.Says("diagram format=dot "+prefix, `URL="https://example.com/blob/main/core/orders.py#L3"`)
	r.Says("diagram format=svg "+prefix, `href="https://example.com/blob/main/core/orders.py#L3"`)
	if xml := tooltest.AnswerOf[struct{ Source string }](r, "diagram", "format=drawio", prefix).Source; !drawio.Validate(xml).OK || !strings.Contains(xml, `link="https://example.com/blob/main/core/orders.py#L3"`) {
		t.Errorf("got %s", xml)
	}
}

func TestTheDefaultIsNoRouteTable(t *testing.T) {
	p := draw(t, openCase(t, "route-table"))
	p.has("v0 > s0", "s0 > save", "v1 > s1", "s1 > save", "!top level", "!app.py", "!reference")
	p.says("of 45 entrypoints")
}

func TestSequencesFollowExecution(t *testing.T) {
	draw(t, openCase(t, "sequence-branch"), "type=sequence", "focus=handle").runs("handle; alt not ok; deny; return; else otherwise; load; save; delete_all; end")
	p := draw(t, openCase(t, "sequence-cut"), "type=sequence", "focus=handle")
	p.runs("handle; deploy; subprocess.run – exec")
	p.says("43 calls of accessors")

	r := openCase(t, "order")
	for focus, want := range map[string]string{
		"snake":     "snake; rows; loop for row in rows(); a; alt x > 2; b; else unless a() and not y; c; end; end; alt try; run; opt callback; a; end; else except KeyError; b; end; c",
		"golang":    "golang; open; loop for i := 0; i < kind; i++; name; work – concurrent; end; alt case 1; work; else otherwise; name; end; shut – deferred",
		"script":    "script; load; Array.forEach; opt callback; show; end; alt if needed; warn; end; loop load().length; load; warn; end",
		"App.start": "start; alt !ok; log; java.lang.IllegalStateException; fail; else otherwise; save; flush; end",
	} {
		draw(t, r, "type=sequence", "focus="+focus).runs(want)
	}
	r.Says("diagram type=sequence focus=App.start format=dot", "[!ok] log")
}

func TestOnlyRealFlowsAreDrawn(t *testing.T) {
	p := draw(t, openCase(t, "starved-flow"), "type=data-flow")
	if p.has("!execute", "!q1"); !strings.HasSuffix(p.arrows[len(p.arrows)-1], "> requests.get") {
		t.Errorf("got %q", p.arrows)
	}
	draw(t, openCase(t, "admin-path"), "type=data-flow").has("download > open", "open|file, line 2", "!admin")
}

func TestTestCodeIsKnownByWhatItIs(t *testing.T) {
	r := openCase(t, "test-folder")
	r.Write("checks/login.py", "import unittest\nclass Suite(unittest.TestCase): pass\nclass Deep(Suite): pass\n")
	r.Write("qa/pages.py", "import pytest\nfrom app import Shape\nclass Fake(Shape): pass\n")
	r.Write("clock.py", "from unittest import mock\nfrom app import Shape\nclass Dial(Shape): pass\n")
	r.Write("main.py", "import clock\n")
	draw(t, r, "type=class-hierarchy").has("Circle", "Dial", "!Base", "!LoginTest", "!Suite", "!Deep", "!Fake", "!TestCase")
	draw(t, r, "type=class-hierarchy", "include_tests=true").says("Deep", "Fake", "LoginTest")
}

func TestChange(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh(`mkdir app; cat >app/app.py <<E
import os
from flask import Flask, request
app = Flask(__name__)
@app.get("/run")
def handle(): return service(request.args["x"])
@app.get("/idle")
def idle(): return "ok"
def service(x): return work(x)
def work(x): return old(x) + same()
def old(x): return [x for x in "abc"]
def same(): return 1
E
commit app
change app/app.py 's/^def old.*/def fresh(y): os.system(y)/; s/old(x) +/fresh(x) +/'`)
	r := d.Open("app")
	p := draw(t, r, "type=change")
	p.has("fresh|added", "old|removed", "work|modified", "handle|GET /run", "os.system|exec, line 10",
		"handle > service", "work > fresh", "work > old", "fresh > os.system", "!idle", "!same")
	p.says("red arrow: new flow", "grey arrow: removed call")
	r.Edit("app.py", "os.system(y)", "print(y)")
	p = draw(t, r, "type=change")
	p.has("handle > work via service", "work > fresh", "!os.system")
	p.says("green arrow: new call", "!new flow")
	d.Sh("commit app")
	draw(t, r, "type=change").says("No definition changed")
	draw(t, r, "type=change", "base=HEAD~1").has("old|removed")
	r.Says("diagram type=change base=nope", "base: ")
}
