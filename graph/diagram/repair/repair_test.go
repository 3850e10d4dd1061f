package repair

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

const (
	beyondRules = "flowchart TD\n  A[Read the note] --> B[Parse]\n  B --> C[Run]\n  C -->\n"
	mended      = "flowchart TD\n  A[Read the note] --> B[Parse]\n  B --> C[Run]\n  C --> D"
)

// scripted replies in turn, and then repeats itself. A reply that starts with ! is an error.
func scripted(prompts *[]string, replies ...string) Model {
	return func(_ context.Context, _, prompt string) (string, error) {
		*prompts = append(*prompts, prompt)
		reply := replies[min(len(*prompts), len(replies))-1]
		if reply[0] == '!' {
			return "", &Setback{Err: errors.New(reply), Final: reply == "!final"}
		}
		return reply, nil
	}
}

func TestTheModelIsAskedUntilItsReplyIsWhole(t *testing.T) {
	var prompts []string
	fixer := Fixer{Validator: enginetest.Engine(t), MaxAttempts: 10, Model: scripted(&prompts, "!busy", beyondRules,
		strings.Replace(mended, " the note", " the", 1),
		strings.Replace(mended, "B --> C", "C", 1)+"\n%% B --> C",
		strings.Replace(mended, "B --> C[Run]", "C[Run] --> B", 1),
		"Here it is:\n```mermaid\n"+mended+"\n```\nEnjoy.")}
	got, err := fixer.Fix(t.Context(), beyondRules)
	if err != nil || got.Code != mended || got.Attempts != 6 || got.Method != ByModel {
		t.Fatalf("%+v, %v", got, err)
	}
	for i, says := range []string{"Error: Invalid Mermaid at line 4", beyondRules, "refused: Invalid", "loses the words note", "loses the edge from B to C", "loses the edge from B to C"} {
		if !strings.Contains(prompts[i], says) {
			t.Errorf("prompt %d lacks %q:\n%s", i, says, prompts[i])
		}
	}
}

func TestWhenTheModelIsNotAskedAgain(t *testing.T) {
	for _, c := range []struct {
		code, reply, says string
		calls             int
	}{
		{beyondRules, "I cannot.", Exhausted, 3},
		{beyondRules, "pie\n\"Read the note Parse Run A B C\": 1", "another type", 3},
		{beyondRules, "!final", "!final", 1},
		{mended, "!", "", 0},
		{"graph TD\nA -> B", "!", "", 0},
		{"graph TD\n" + strings.Repeat("A --> B\n", engine.MaxEdges+1), "!", "Invalid", 0},
		{strings.Repeat("x", engine.MaxCharacters+1), "!", "limit", 0},
	} {
		var prompts []string
		got, err := Fixer{Validator: enginetest.Engine(t), MaxAttempts: 3, Model: scripted(&prompts, c.reply)}.Fix(t.Context(), c.code)
		if err != nil || len(prompts) != c.calls || got.Fixed != (c.says == "") || got.Fixed == (got.Code == "") || !strings.Contains(strings.Join(got.Errors, " "), c.says) {
			t.Errorf("%.40q with %q: %d calls, %v, %v", c.code, c.reply, len(prompts), got.Errors, err)
		}
	}
}

func TestCancellingStopsTheLoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	quit := func(context.Context, string, string) (string, error) { cancel(); return "", errors.New("aborted") }
	if _, err := (Fixer{Validator: enginetest.Engine(t), MaxAttempts: 10, Model: quit}).Fix(ctx, beyondRules); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

// A broken diagram is mostly valid lines, so rules must leave those as they are.
func TestRulesLeaveTheirOwnRepairsAlone(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.golden")
	for _, path := range paths {
		for _, s := range samples(t, path) {
			if d, text := rewrite(t.Context(), s.code); text != s.code {
				t.Errorf("%s is changed again (%v):\n%s", s.name, d.changes, text)
			}
		}
	}
}

func TestLineEndsDoNotMatter(t *testing.T) {
	for _, s := range samples(t, "testdata/basic.txtar") {
		_, want := rewrite(t.Context(), s.code)
		if _, got := rewrite(t.Context(), "\uFEFF"+strings.ReplaceAll(s.code, "\n", "\r\n")); got != want {
			t.Errorf("%s:\n%s", s.name, got)
		}
	}
}

// FuzzRewrite looks for input on which rules panic or never end.
func FuzzRewrite(f *testing.F) {
	for _, s := range samples(f, "testdata/models.txtar") {
		f.Add(s.code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		if d, text := rewrite(t.Context(), code); text != "" && !strings.Contains(text, d.header) {
			t.Errorf("the header is lost:\n%s", text)
		}
	})
}

func TestRulesStopWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if d, text := rewrite(ctx, "graph TD\nA -> B"); text != "" || d.edges != nil {
		t.Errorf("%q", text)
	}
}
