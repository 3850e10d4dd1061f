package diagrams_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestDiagramAsText(t *testing.T) {
	r := tooltest.Project(t, nil)
	for words, want := range map[string]string{
		"":                             `n0["run<br>sink (exec)"]`,
		"focus=main direction=LR":      "flowchart LR\n",
		"subgraph=sinks:exec":          "Calls in sinks",
		"type=sequence focus=main":     "n1->>n2: os.system",
		"format=dot focus=run depth=1": "digraph trailmark {",
	} {
		var d struct{ Source string }
		answer, err := r.Try("diagram", strings.Fields(words)...)
		if err != nil || json.Unmarshal(answer.Structured, &d) != nil || !strings.Contains(d.Source, want) || !strings.HasSuffix(answer.Text, d.Source) {
			t.Errorf("%s: no %s in %s (%v)", words, want, answer.Structured, err)
		}
	}
	for word, want := range map[string]string{"focus=rnu": "app:run", "subgraph=nope": "sinks:exec", "type=sequence": "needs a focus", "max_nodes=999": "1 to 200"} {
		if _, err := r.Try("diagram", word); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v, want %s", word, err, want)
		}
	}
}

func TestDiagramAsPicture(t *testing.T) {
	enginetest.Engine(t)
	r := tooltest.Project(t, nil)
	answer, err := r.Try("diagram", "format=png")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := png.Decode(bytes.NewReader(answer.Image.Data)); err != nil || answer.Image.MIMEType != "image/png" {
		t.Errorf("got %s: %v", answer.Image.MIMEType, err)
	}
	if _, err := os.Stat(filepath.Join(r.Root, "diagrams")); err == nil {
		t.Error("a read-only tool saved a file")
	}
}

func TestValidateMermaid(t *testing.T) {
	enginetest.Engine(t)
	r := tooltest.Project(t, nil)
	for code, want := range map[string]string{
		tools.Style:                      `{"valid":true,"diagramType":"flowchart-v2","errors":[]}`,
		tools.Style + "a:::ui --> b":     `{"valid":true,`,
		"flowchart TB\n  a --> b[x (y)]": `{"valid":false,"diagramType":"flowchart-v2","errors":[{"line":2,"column":13,"message":"`,
	} {
		if answer, err := r.Try("validate_mermaid", "code="+code); !strings.HasPrefix(string(answer.Structured), want) {
			t.Errorf("got %s and %v, want %s", answer.Structured, err, want)
		}
	}
	if got := r.Outcome("render_mermaid", "mermaid=flowchart TB\na -> b"); !strings.Contains(got, "line 2") {
		t.Errorf("got %s", got)
	}
	if _, err := os.Stat(filepath.Join(r.Root, "diagrams")); err == nil {
		t.Error("an invalid diagram left a folder")
	}
}

func TestRenderMermaidSaves(t *testing.T) {
	r := tooltest.Project(t, map[string]string{"KROKI_BASE_URL": tooltest.EchoingKroki(t), "DIAGRAM_OUT_DIR": "docs/pictures"})
	for i, c := range [][2]string{
		{"My flow (v2)", "My_flow_v2"}, {"../../Überblick", "Überblick"}, {"", "diagram"}, {"?!", "diagram"},
		{strings.Repeat("x", 99), strings.Repeat("x", 80)}, {strings.Repeat("𠀀", 99), strings.Repeat("𠀀", 61)},
	} {
		code := fmt.Sprint("graph TD\nn", i)
		answer, err := r.Try("render_mermaid", "mermaid="+code, "format=svg", "title="+c[0])
		path := filepath.Join(r.Root, "docs", "pictures", c[1]+".svg")
		if saved, _ := os.ReadFile(path); err != nil || string(saved) != "<svg>"+code+"</svg>" || !bytes.Equal(saved, answer.Image.Data) || !strings.Contains(answer.Text, path) {
			t.Errorf("title %q gave %q and %v, and saved %q", c[0], answer.Text, err, saved)
		}
	}
}

func TestRenderMermaidRefusals(t *testing.T) {
	variables, outside := map[string]string{"KROKI_BASE_URL": tooltest.EchoingKroki(t)}, t.TempDir()
	r := tooltest.Project(t, variables)
	r.Write("planted/x", "")
	r.Symlink("linked", outside)
	r.Symlink("planted/diagram.svg", filepath.Join(outside, "victim"))
	const within = "DIAGRAM_OUT_DIR must be within PROJECT_ROOT"
	for _, c := range []struct{ folder, code, want string }{
		{"..", "graph TD", within}, {outside, "graph TD", within}, {"linked/new", "graph TD", within}, {"planted", "graph TD", tooltest.OutsideRoot},
		{"", "", "Mermaid code is empty"}, {"", " \n", "Mermaid code is empty"},
	} {
		variables["DIAGRAM_OUT_DIR"] = c.folder
		if got := r.Outcome("render_mermaid", "mermaid="+c.code, "format=svg"); got != c.want {
			t.Errorf("%+v gave %s", c, got)
		}
	}
	if written, _ := os.ReadDir(outside); len(written) > 0 {
		t.Errorf("wrote %v outside the project", written)
	}
	variables["KROKI_TIMEOUT"] = "soon"
	if got := r.Outcome("render_mermaid", "mermaid=graph TD"); !strings.HasPrefix(got, `KROKI_TIMEOUT cannot be "soon"`) {
		t.Errorf("got %s", got)
	}
}
