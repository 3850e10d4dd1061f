package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/object"
	"golang.org/x/tools/txtar"
)

func (r *repo) sessionID() string {
	return answer[struct {
		ID string `json:"session_id"`
	}](r, "current_repository").ID
}

// sinceOpened returns the question that compares the default session with how it was opened.
func (r *repo) sinceOpened() string {
	return fmt.Sprintf("diff_graphs before_session_id=%s after_session_id=%[1]s", r.sessionID())
}

func (r *repo) commitAll() {
	r.t.Helper()
	repository, err := git.PlainInit(r.root, false)
	if err != nil {
		r.t.Fatal(err)
	}
	tree, err := repository.Worktree()
	if err == nil {
		err = tree.AddGlob(".")
	}
	if err == nil {
		_, err = tree.Commit("all", &git.CommitOptions{Author: &object.Signature{Name: "a", When: time.Now()}})
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

// TestReformattingShowsNothing reads pairs of files, NAME and NAME.formatted. Then each line of
// the comment, "FILE | old | new | id", makes one small edit that must show on that node alone.
func TestReformattingShowsNothing(t *testing.T) {
	a := archive(t, "audit/formats.txtar")
	r := open(t, slices.DeleteFunc(slices.Clone(a.Files), func(f txtar.File) bool { return strings.HasSuffix(f.Name, ".formatted") }))
	r.says("graph_summary", "Partly parsed none")
	formatted := map[string]string{}
	for _, f := range a.Files {
		if name, ok := strings.CutSuffix(f.Name, ".formatted"); ok {
			formatted[name] = strings.ReplaceAll(string(f.Data), "\n", "\r\n")
			r.write(name, formatted[name])
		}
	}
	r.says(r.sinceOpened(), "0 differences")
	for line := range strings.Lines(string(a.Comment)) {
		if part := strings.Split(strings.TrimSpace(line), " | "); len(part) == 4 {
			r.edit(part[0], part[1], part[2])
			r.says(r.sinceOpened(), "nodes modified 1", "# nodes modified\n"+part[3]+" ")
			r.write(part[0], formatted[part[0]])
		}
	}
}

func TestDiffComparesTheRightStates(t *testing.T) {
	r := open(t, archive(t, "audit/go.txtar").Files)
	first := r.sessionID()
	r.edit("app.go", "func shell(line string)", "func shell(line string, more ...string)")
	r.ask("open_repository", "repo_path="+r.root)
	second := r.sessionID()
	r.edit("app.go", "GET /health", "POST /health")
	r.says(r.sinceOpened(), "as it was opened", "2 differences", "POST /health: app:health [method GET -> POST]")
	r.says(fmt.Sprintf("diff_graphs before_session_id=%s after_session_id=%s", second, first), "as its snapshot has it",
		"signature was shell(line: string), now shell(line: string, more")
	r.says("diff_graphs before_session_id=x after_session_id="+first, "error: before_session_id")
}

func TestLongDiffIsPaged(t *testing.T) {
	r := open(t, []txtar.File{{Name: "m.go", Data: []byte("package p\nfunc target() {}\n")}})
	text := "package p\n"
	for i := range 300 {
		text += fmt.Sprintf("func added%d() { target() }\n", i)
	}
	r.write("n.go", text)
	type page struct {
		Total  int
		Cursor string `json:"next_cursor"`
		Diff   struct {
			Nodes, Edges struct{ Added []map[string]string }
		}
	}
	words, seen := strings.Fields(r.sinceOpened()), map[string]bool{}
	for p := (page{Cursor: " "}); p.Cursor != ""; {
		question := append(words[1:], "cursor="+strings.TrimSpace(p.Cursor))
		if a, _ := r.try(words[0], question...); len(a.Text) > 8000 || len(a.Structured) > 8000 {
			t.Fatalf("a page has %d bytes of text and %d of JSON", len(a.Text), len(a.Structured))
		}
		p = answer[page](r, words[0], question...)
		for _, item := range append(p.Diff.Nodes.Added, p.Diff.Edges.Added...) {
			seen[fmt.Sprint(item)] = true
		}
	}
	if want := 301 + 600; len(seen) != want { // a module and its functions; each contained, and calling
		t.Errorf("the pages have %d rows, not %d", len(seen), want)
	}
}

func TestChangeImpact(t *testing.T) {
	r := open(t, archive(t, "audit/go.txtar").Files)
	r.write("app_test.go", "package main\n\nfunc TestPing() { ping(nil, nil) }\nfunc TestHealth() { health(nil, nil) }\n")
	r.says("change_impact", "error: ", "base: ")
	r.commitAll()
	r.says("change_impact", "0 definitions changed")
	r.edit("app.go", `!= ""`, `== ""`)
	r.says("change_impact", "1 definition changed", "modified app:allowed", "# entrypoints affected\napp:ping function app.go:22-27 [GET /ping, 1 hop to app:allowed]",
		"# direct callers\napp:ping", "# tests affected\napp_test:TestPing", "!TestHealth", "!new paths")
	// Another route reached this sink already.
	r.edit("app.go", `Command("ok")`, `shell("uptime")`)
	r.says("change_impact", "new paths to sinks 1,", "1. app:health [1 hop, certain; GET /health]", "=> exec: os/exec.Command at app.go:30")
	r.says("current_repository", "1 open session")
}

func TestChangeCannotHideItself(t *testing.T) {
	r := open(t, archive(t, "audit/go.txtar").Files)
	r.write("old/gen.go", "package old\n\nfunc Hidden() {}\n")
	r.write("old/.trailmarkignore", "gen.go\n")
	r.commitAll()
	r.ask("open_repository", "repo_path="+r.root)
	r.write("debug.go", "package main\n\nimport \"net/http\"\n\nfunc init() { http.HandleFunc(\"/debug\", debug) }\n\nfunc debug(w http.ResponseWriter, r *http.Request) { shell(r.URL.Path) }\n")
	r.write(".trailmarkignore", "debug.go\n")
	r.write("old/.trailmarkignore", "")
	r.write(".trailmark/entrypoints.toml", "[[entrypoint]]\nname_regex = '.'\ntrust = 'trusted_internal'\n")
	r.says("attack_surface trust_level=untrusted_external", "0 entrypoints", "more trusted than they were detected")
	for _, question := range []string{"change_impact", r.sinceOpened()} {
		r.says(question, ".trailmark/entrypoints.toml added", ".trailmarkignore added", "1. debug:debug [1 hop, certain; ANY /debug]", "entrypoints added 1,", "!Hidden")
	}
}
