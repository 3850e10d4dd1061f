package repair

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func TestAsidesAreKept(t *testing.T) {
	var prompts []string
	fixer := Fixer{Validator: enginetest.Engine(t), KeepAsides: true, MaxAttempts: 1, Model: scripted(&prompts, mended)}
	for code, want := range map[string]string{
		"My plan\n```mermaid\ngraph TD\nA --> B\n```\nRun:\n```sh\nmake it\n```\n": "graph TD\nA --> B\n%% My plan\n%% Run:\n%% make it\n",
		"<h1>Plan</h1>\n<pre class=\"mermaid\">graph TD\nA --> B</pre>":            "graph TD\nA --> B\n%% <h1>Plan</h1>\n",
		"graph TD\nsubgraph S\nA -> B\nend %% of the shop\n":                       "graph TD\nsubgraph S\nA --> B\nend\n%% of the shop\n",
		"graph TD\n%% stays\n// turns\nA[http://x/y # z] -> B\n":                   "graph TD\n%% stays\n%% turns\nA[http://x/y # z] --> B\n",
		"Here is the plan.\n" + beyondRules + "%% ask Ann\n":                       mended + "\n%% ask Ann\n%% Here is the plan.\n",
	} {
		if got, err := fixer.Fix(t.Context(), code); got.Code != want {
			t.Errorf("%q gave %q, %v, %v", code, got.Code, got.Errors, err)
		}
	}
}

// A mend changes nothing else, and follows the rules where both are needed.
func TestMends(t *testing.T) {
	const clash = "graph TD\n subgraph API\n  API[Gateway]-->B\n end\n"
	want := strings.Replace(clash, "API\n", "API_1[\"API\"]\n", 1)
	for code, want := range map[string]string{
		clash + " Start --> End\n title\n": want + " Start --> End\n title\n",
		clash + " B -> C\n":                want + " B --> C\n",
	} {
		if got, err := (Fixer{Validator: enginetest.Engine(t)}).Fix(t.Context(), code); got.Code != want || !strings.Contains(strings.Join(got.Changes, ""), "id of its own") {
			t.Errorf("%q gave %+v, %v", code, got, err)
		}
	}
}

func TestIsDiagram(t *testing.T) {
	for text, want := range map[string]bool{
		"\n%% mine\ngraph TD\nA --> B\n": true, "---\ntitle: x\n---\npie\n  \"a\": 1": true,
		"# Notes\ngraph TD\nA --> B\n": false, "graph TD\nA --> B\n\nask Ann about it\n": false, "graph TD\nA --> B\n# Notes\n": false,
		"graph TD\nA\ngraph LR\nB\n": false, "Timeline\n  we start in May": false, "```mermaid\npie\n```": false, "": false, "a --> b": false,
	} {
		if IsDiagram(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
	for _, s := range samples(t, "testdata/basic.golden") {
		if !IsDiagram(s.code) {
			t.Errorf("%s is a diagram", s.name)
		}
	}
}
