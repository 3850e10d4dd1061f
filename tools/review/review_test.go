package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"
	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func commitAll(r *tooltest.Repo) {
	r.T.Helper()
	repository, err := git.PlainInit(r.Root, false)
	if err != nil {
		r.T.Fatal(err)
	}
	tree, err := repository.Worktree()
	if err == nil {
		err = tree.AddGlob(".")
	}
	if err == nil {
		_, err = tree.Commit("all", &git.CommitOptions{Author: &object.Signature{Name: "a", When: time.Now()}})
	}
	if err != nil {
		r.T.Fatal(err)
	}
}

// TestReformattingShowsNothing reads pairs of files, NAME and NAME.formatted. Then each line of
// the comment, "FILE | old | new | id", makes one small edit that must show on that node alone.
func TestReformattingShowsNothing(t *testing.T) {
	a := tooltest.Archive(t, "../testdata/audit/formats.txtar")
	r := tooltest.Open(t, slices.DeleteFunc(slices.Clone(a.Files), func(f txtar.File) bool { return strings.HasSuffix(f.Name, ".formatted") }))
	r.Says("graph_summary", "Partly parsed none")
	formatted := map[string]string{}
	for _, f := range a.Files {
		if name, ok := strings.CutSuffix(f.Name, ".formatted"); ok {
			formatted[name] = strings.ReplaceAll(string(f.Data), "\n", "\r\n")
			r.Write(name, formatted[name])
		}
	}
	r.Says(r.SinceOpened(), "0 differences")
	for line := range strings.Lines(string(a.Comment)) {
		if part := strings.Split(strings.TrimSpace(line), " | "); len(part) == 4 {
			r.Edit(part[0], part[1], part[2])
			r.Says(r.SinceOpened(), "nodes modified 1", "# nodes modified\n"+part[3]+" ")
			r.Write(part[0], formatted[part[0]])
		}
	}
}

func TestDiffComparesTheRightStates(t *testing.T) {
	r := tooltest.Open(t, tooltest.Archive(t, "../testdata/audit/go.txtar").Files)
	first := r.SessionID()
	r.Edit("app.go", "func shell(line string)", "func shell(line string, more ...string)")
	r.Ask("open_repository", "repo_path="+r.Root)
	second := r.SessionID()
	r.Edit("app.go", "GET /health", "POST /health")
	r.Says(r.SinceOpened(), "as it was opened", "2 differences", "POST /health: app:health [method GET -> POST]")
	r.Says(fmt.Sprintf("diff_graphs before_session_id=%s after_session_id=%s", second, first), "as its snapshot has it",
		"signature was shell(line: string), now shell(line: string, more")
	r.Says("diff_graphs before_session_id=x after_session_id="+first, "error: before_session_id")
}

func TestLongDiffIsPaged(t *testing.T) {
	r := tooltest.Open(t, []txtar.File{{Name: "m.go", Data: []byte("package p\nfunc target() {}\n")}})
	text := "package p\n"
	for i := range 300 {
		text += fmt.Sprintf("func added%d() { target() }\n", i)
	}
	r.Write("n.go", text)
	type page struct {
		Total  int
		Cursor string `json:"next_cursor"`
		Diff   struct {
			Nodes, Edges struct{ Added []map[string]string }
		}
	}
	words, seen := strings.Fields(r.SinceOpened()), map[string]bool{}
	for p := (page{Cursor: " "}); p.Cursor != ""; {
		question := append(words[1:], "cursor="+strings.TrimSpace(p.Cursor))
		if a, _ := r.Try(words[0], question...); len(a.Text) > 8000 || len(a.Structured) > 8000 {
			t.Fatalf("a page has %d bytes of text and %d of JSON", len(a.Text), len(a.Structured))
		}
		p = tooltest.AnswerOf[page](r, words[0], question...)
		for _, item := range append(p.Diff.Nodes.Added, p.Diff.Edges.Added...) {
			seen[fmt.Sprint(item)] = true
		}
	}
	if want := 301 + 600; len(seen) != want { // a module and its functions; each contained, and calling
		t.Errorf("the pages have %d rows, not %d", len(seen), want)
	}
}

func TestChangeImpact(t *testing.T) {
	r := tooltest.Open(t, tooltest.Archive(t, "../testdata/audit/go.txtar").Files)
	r.Write("app_test.go", "package main\n\nfunc TestPing() { ping(nil, nil) }\nfunc TestHealth() { health(nil, nil) }\n")
	r.Says("change_impact", "error: ", "base: ")
	commitAll(r)
	r.Says("change_impact", "0 definitions changed")
	r.Edit("app.go", `!= ""`, `== ""`)
	r.Says("change_impact", "1 definition changed", "modified app:allowed", "# entrypoints affected\napp:ping function .go:22-27 [GET /ping, 1 hop to app:allowed]",
		"# direct callers\napp:ping", "# tests affected\napp_test:TestPing", "!TestHealth", "!new paths")
	// Another route reached this sink already.
	r.Edit("app.go", `Command("ok")`, `shell("uptime")`)
	r.Says("change_impact", "new paths to sinks 1,", "1. health at 18 [1 hop, certain; GET /health]", "=> exec: os/exec.Command at app.go:30")
	r.Says("current_repository", "1 open session")
}

func TestChangeCannotHideItself(t *testing.T) {
	r := tooltest.Open(t, tooltest.Archive(t, "../testdata/audit/go.txtar").Files)
	r.Write("old/gen.go", "package old\n\nfunc Hidden() {}\n")
	r.Write("old/.trailmarkignore", "gen.go\n")
	commitAll(r)
	r.Ask("open_repository", "repo_path="+r.Root)
	r.Write("debug.go", "package main\n\nimport \"net/http\"\n\nfunc init() { http.HandleFunc(\"/debug\", debug) }\n\nfunc debug(w http.ResponseWriter, r *http.Request) { shell(r.URL.Path) }\n")
	r.Write(".trailmarkignore", "debug.go\n")
	r.Write("old/.trailmarkignore", "")
	r.Write(".trailmark/entrypoints.toml", "[[entrypoint]]\nname_regex = '.'\ntrust = 'trusted_internal'\n")
	r.Says("attack_surface trust_level=untrusted_external", "0 entrypoints", "more trusted than they were detected")
	for _, question := range []string{"change_impact", r.SinceOpened()} {
		r.Says(question, ".trailmark/entrypoints.toml added", ".trailmarkignore added", " [1 hop, certain; ANY /debug]\n  -> app:shell", "entrypoints added 1,", "!Hidden")
	}
}
