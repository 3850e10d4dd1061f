package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const leakyApp = `from flask import Flask, redirect, request
import os, subprocess
app = Flask(__name__)
@app.route("/old")
def old():
    line = request.args["line"]
    if "](" not in line:
        os.system(
            line)
@app.route("/safe")
def safe():
    subprocess.check_output(["ls"])
    return redirect("/")
@app.route("/text")
def text():
    return "text"
`

func leakyCheckout(t *testing.T) checkout {
	isolate(t)
	return newCheckout(t, txtar.File{Name: "my app/#1.py", Data: []byte(leakyApp)})
}

func TestFlowsAsSARIFAreReadBackAndMarked(t *testing.T) {
	c := leakyCheckout(t)
	before := countFiles(t, c.root)
	text := prints(t, "cwe-078", "flows", c.root, "--format", "sarif")
	if _, _, status := run(t, "flows", c.root, "--fail"); status != exitGate || countFiles(t, c.root) != before {
		t.Errorf("--fail gave status %d, and %d files became %d", status, before, countFiles(t, c.root))
	}
	prints(t, `"total": 0`, "flows", c.root, "--fail", "--class", "sql,file", "--json")
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine, EndLine int }
		}
		Message struct{ Text string }
	}
	var log struct {
		Runs []struct {
			Results []struct {
				RuleID, Level               string
				Locations, RelatedLocations []location
				CodeFlows                   []struct {
					ThreadFlows []struct{ Locations []struct{ Location location } }
				}
				PartialFingerprints map[string]string
			}
		}
	}
	c.must(json.Unmarshal([]byte(text), &log))
	r := log.Runs[0].Results[0]
	got := fmt.Sprint(len(log.Runs[0].Results), " ", r.RuleID, " ", r.Level, r.Locations, r.CodeFlows[0].ThreadFlows[0].Locations[0].Location.PhysicalLocation.Region, r.RelatedLocations[0].Message)
	if want := `1 exec error[{{{my%20app/%231.py} {8 9}} {}}] {6 6} {Check: if "\](" not in line:}`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	ours, theirs := filepath.Join(t.TempDir(), "ours.sarif"), filepath.Join(t.TempDir(), "theirs.sarif")
	write(t, ours, text)
	write(t, theirs, `{"runs": [{"tool": {"driver": {"name": "lint"}}, "results": [{"ruleId": "B603", "message": {"text": "a process"},
		"locations": [{"physicalLocation": {"artifactLocation": {"uri": "my%20app/%231.py"}, "region": {"startLine": 12}}}]}]}]}`)
	prints(t, "", "augment", c.root, "--sarif", theirs, "--sarif", ours)
	reached, other, _ := strings.Cut(prints(t, "2 nodes with findings", "call", "findings", "--repo", c.root), "B603")
	if !strings.Contains(reached, "reached by exec flow "+r.PartialFingerprints["trailmarkFlow/v1"]) || strings.Contains(other, "reached by") {
		t.Errorf("the findings are marked wrongly:\n%s%s", reached, other)
	}
}

func TestOnlyNewFlowsFailTheGate(t *testing.T) {
	const file = "my app/#1.py"
	isolate(t)
	for name, want := range map[string]struct {
		edits            [][]string
		isFlow, isAtCall bool
	}{
		"lines move":               {edits: [][]string{{"edit", file, "import os", "\n\nimport os"}}},
		"the file moves":           {edits: [][]string{{"move", file, "shop.py"}}},
		"its variable is renamed":  {edits: [][]string{{"edit", file, "line", "command"}}},
		"a helper is extracted":    {edits: [][]string{{"edit", file, "os.system(", "start("}, {"append", file, "def start(text):\n    os.system(text)\n"}}},
		"a constant becomes input": {[][]string{{"edit", file, `["ls"]`, `request.args["c"], shell=True`}}, true, true},
		"so does a redirect's":     {[][]string{{"edit", file, `redirect("/")`, `redirect(request.args["c"])`}}, true, true},
		"a page quotes input":      {[][]string{{"edit", file, `return "text"`, `return request.args["c"]`}}, true, false},
		"the old call is doubled":  {[][]string{{"edit", file, "    if ", "    os.system(line)\n    if "}}, true, true},
		"another route feeds it":   {[][]string{{"edit", file, `return "text"`, "old()"}}, true, true},
		"it sanitizes itself": {[][]string{
			{"edit", file, `["ls"]`, `request.args["c"].strip(), shell=True`}, {"write", ".trailmark/flows.toml", "[[sanitizer]]\nname = 'strip'\n"},
		}, true, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t, txtar.File{Name: file, Data: []byte(leakyApp)})
			for _, edit := range want.edits {
				c.apply(edit)
			}
			for _, each := range []struct {
				args  []string
				fails bool
			}{
				{[]string{"flows", c.root, "--base", "HEAD", "--fail"}, want.isFlow},
				{[]string{"diff", "HEAD", c.root, "--repo", c.root, "--fail-on", "new-flow"}, want.isFlow},
				{[]string{"diff", "HEAD", c.root, "--repo", c.root, "--fail-on", "new-sink-path"}, want.isAtCall},
			} {
				if stdout, stderr, status := run(t, each.args...); status != map[bool]int{true: exitGate}[each.fails] {
					t.Errorf("%s: status %d\n%s%s", each.args, status, stdout, stderr)
				}
			}
			if text := prints(t, "changed since", "call", "change_impact", "--repo", c.root); strings.Contains(text, "# new flows") != want.isFlow {
				t.Errorf("change_impact says:\n%s", text)
			}
		})
	}
}

func TestEveryFlowIsNewSinceACommitWithNoCode(t *testing.T) {
	isolate(t)
	c := newCheckout(t)
	c.write("app.py", leakyApp)
	prints(t, "1 flow new since HEAD", "flows", c.root, "--base", "HEAD")
	c.commit()
	prints(t, "Left out: 1 older flow.", "flows", c.root, "--base", "HEAD", "--fail")
}
