package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// table returns the rows of a tab-separated file, without its first line.
func table(t *testing.T, name string) (rows [][]string) {
	t.Helper()
	for _, line := range strings.Split(strings.TrimSpace(read(t, name)), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func validate(t *testing.T, e *engine.Engine, code string) engine.Verdict {
	t.Helper()
	v, err := e.Validate(t.Context(), code)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestVerdicts(t *testing.T) {
	e := enginetest.Engine(t)
	for _, row := range table(t, "cases/expected.tsv") {
		v := validate(t, e, read(t, "cases/"+row[0]))
		if v.Valid != (row[1] == "valid") || v.Valid == (len(v.Errors) > 0) || v.Valid && v.DiagramType == "" {
			t.Errorf("%s is %s, but got %+v", row[0], row[1], v)
		}
	}
}

func TestAtSignsAreReadAsMermaid11Does(t *testing.T) {
	e := enginetest.Engine(t)
	for _, row := range table(t, "at-signs.tsv") {
		text, err := strconv.Unquote(row[1])
		if err != nil {
			t.Fatal(err)
		}
		if v := validate(t, e, "flowchart TD\n"+text+"\n"); v.Valid != (row[0] == "valid") {
			t.Errorf("%s is %s, but got %+v", row[1], row[0], v)
		}
	}
}

func TestProblemsAreLocated(t *testing.T) {
	e := enginetest.Engine(t)
	for _, c := range []struct {
		code, kind   string
		line, column int
		says         string
	}{
		{"flowchart TB\na-->b[x(y)]", "flowchart-v2", 2, 8, "quotes"},
		{"\uFEFF---\r\ntitle: x\r\n---\r\nflowchart TB\r\na-->b[x(y)]\r\n", "flowchart-v2", 5, 8, "quotes"},
		{"---\ntitle: x\n---\n%% note\n\ngraph TD\n  %% é\n  a --> b[é@c]", "flowchart-v2", 8, 12, "`@`"},
		{"sequenceDiagram\nA->>B: x\ndeactivate B", "sequence", 3, 1, "not active"},
		{"hello", "", 1, 1, "No diagram type"},
		{" \n", "", 1, 1, "Mermaid code is empty"},
		{"graph TD\n" + strings.Repeat("a-->b\n", engine.MaxEdges+1), "flowchart-v2", engine.MaxEdges + 2, 0, "500"},
		{"graph TD\n" + strings.Repeat("😀", engine.MaxCharacters/2), "", 2, 49991, "50000"},
	} {
		v := validate(t, e, c.code)
		if v.Valid || v.DiagramType != c.kind || v.Errors[0].Line != c.line ||
			c.column != 0 && v.Errors[0].Column != c.column || !strings.Contains(v.Errors[0].Message, c.says) {
			t.Errorf("%.60q: got %+v, want a %s with %q at %d:%d", c.code, v, c.kind, c.says, c.line, c.column)
		}
	}
	if v := validate(t, e, "graph TD\n"+strings.Repeat("a-->b\n", engine.MaxEdges)); !v.Valid {
		t.Errorf("a diagram at the limit of edges is refused: %+v", v)
	}
}

func TestSVG(t *testing.T) {
	e := enginetest.Engine(t)
	var callers sync.WaitGroup
	for i := range 4 {
		callers.Go(func() {
			svg, err := e.SVG(t.Context(), fmt.Sprintf("flowchart LR\na[\"caller %d\"] --> b", i))
			if text := string(svg); err != nil || !strings.Contains(text, fmt.Sprint(">caller ", i, "<")) || strings.Contains(text, "var(") {
				t.Errorf("caller %d got %v and %s", i, err, svg)
			}
		})
	}
	callers.Wait()
	if svg, err := e.SVG(t.Context(), "flowchart LR\na -> b"); svg != nil || !strings.Contains(fmt.Sprint(err), "line 2, column") {
		t.Errorf("an invalid diagram gave %q and %v", svg, err)
	}
}

// unruly stands in for Mermaid, and does what the diagram says.
const unruly = `globalThis.mermaid = { initialize() {}, prepare: () => ({ parse: {} }), async parse(code) {
	if (code === 'spin') for (;;) try { for (;;); } catch {}
	if (code === 'backtrack') /^(a+)+$/.test('a'.repeat(99) + 'b');
	if (code === 'wait') await new Promise(() => {});
	if (code === 'recurse') (function down() { down(); down(); })();
	if (code === 'grow') new ArrayBuffer(1 << 30);
	return { diagramType: code, warnings: [] };
} };`

func TestTheNextCallWorksAfterARunaway(t *testing.T) {
	for code, stopped := range map[string]bool{"spin": true, "backtrack": true, "wait": false, "recurse": false, "grow": false} {
		timeout := time.Minute
		if stopped {
			timeout = 500 * time.Millisecond
		}
		e := engine.New(func() ([]byte, error) { return []byte(unruly), nil }, timeout)
		if v, err := e.Validate(t.Context(), code); err == nil || errors.Is(err, engine.ErrStopped) != stopped {
			t.Errorf("%s gave %+v and %v", code, v, err)
		}
		if v := validate(t, e, "fine"); !v.Valid || v.DiagramType != "fine" {
			t.Errorf("after %s got %+v", code, v)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	e := engine.New(func() ([]byte, error) { cancel(); return []byte(unruly), nil }, time.Hour)
	if _, err := e.Validate(ctx, "spin"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAMissingEngineGivesNoVerdictUntilItArrives(t *testing.T) {
	missing := engine.ErrMissing
	e := engine.New(func() ([]byte, error) { return []byte(unruly), missing }, time.Minute)
	if v, err := e.Validate(t.Context(), "fine"); v.Valid || !strings.Contains(fmt.Sprint(err), "trailmark setup") {
		t.Errorf("got %+v and %v", v, err)
	}
	if missing = nil; !validate(t, e, "fine").Valid {
		t.Error("an engine that was set up later is not used")
	}
}

func BenchmarkStart(b *testing.B) {
	enginetest.Engine(b)
	for b.Loop() {
		if _, err := engine.New(engine.Script, time.Minute).Validate(b.Context(), "graph TD\na-->b"); err != nil {
			b.Fatal(err)
		}
	}
}
