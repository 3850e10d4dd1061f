package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// TestAnswers runs each question in the comment of testdata/shop.txtar, so that a change
// to either form of an answer shows in review.
func TestAnswers(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	r := tooltest.Open(t, archive.Files)
	var transcript strings.Builder
	for line := range strings.Lines(string(archive.Comment)) {
		question, ok := strings.CutPrefix(line, "$ ")
		if !ok {
			continue
		}
		words := strings.Fields(question)
		if answer, err := r.Try(words[0], words[1:]...); err != nil {
			fmt.Fprintf(&transcript, "%serror: %v\n\n", line, err)
		} else {
			fmt.Fprintf(&transcript, "%s%s%s\n\n", line, answer.Text, answer.Structured)
		}
	}
	hashes := regexp.MustCompile(`(cursor=\d+-|"next_cursor":"\d+-|"body_hash":")\w+`)
	golden(t, "testdata/shop.golden", hashes.ReplaceAllString(strings.ReplaceAll(transcript.String(), r.Root, "/shop"), "${1}HASH"))
}

const crowdSize = 400

// crowd returns a repository in which many functions call target.
func crowd(t *testing.T) *tooltest.Repo {
	text := "package p\n\nfunc target(string) {}\n"
	for i := range crowdSize {
		text += fmt.Sprintf("func caller%d() { target(\"<é%s\") }\n", i, strings.Repeat("\"+\"", i%70))
	}
	return tooltest.Open(t, []txtar.File{{Name: "m.go", Data: []byte(text)}})
}

func TestPagesFitAndCoverTheList(t *testing.T) {
	r := crowd(t)
	for _, question := range [][]string{
		{"callers_of", "name=target"},
		{"callers_of", "name=target", "detail=full"},
		{"ancestors_of", "name=target"},
		{"search_nodes", "query=caller"},
		{"complexity_hotspots", "threshold=1"},
		{"source_of", "name=m.go"},
	} {
		seen, pages := map[string]bool{}, 0
		var page tooltest.Reply
		for ; pages == 0 || page.NextCursor != ""; pages++ {
			page = r.Ask(question[0], append(question[1:], "cursor="+page.NextCursor)...)
			if len(page.Text) > 8000 || len(page.Structured) > 8000 || strings.Count(page.Text, "\n") > 250 {
				t.Fatalf("%v: a page has %d bytes of text and %d of JSON", question, len(page.Text), len(page.Structured))
			}
			if first, _, _ := strings.Cut(page.Text, "\n"); !strings.Contains(first, r.Root) || !strings.Contains(first, page.NextCursor) {
				t.Fatalf("%v: the first line is %s", question, first)
			}
			for _, row := range page.Result {
				key := fmt.Sprint(row.ID, row.Line)
				if seen[key] || !strings.Contains(page.Text, row.ID) {
					t.Fatalf("%v: row %s is repeated, or not in the text", question, key)
				}
				seen[key] = true
			}
		}
		if pages < 2 || len(seen) != page.Total || page.Total < crowdSize {
			t.Errorf("%v: %d rows of %d in %d pages", question, len(seen), page.Total, pages)
		}
	}
	if got := len(r.Ask("search_nodes", "query=caller", "limit=300").Result); got != 300 {
		t.Errorf("limit=300 gave %d rows", got)
	}
}

// A page is full if it has no room for the row that the next one starts with.
func TestAPageFillsItsBudget(t *testing.T) {
	r := crowd(t)
	for _, r.Caller.TextOnly = range []bool{false, true} {
		for _, question := range [][]string{{"callers_of", "name=target"}, {"ancestors_of", "name=target"}, {"search_nodes", "query=caller"}, {"source_of", "name=m.go"}} {
			overflows := func(page tooltest.Reply) bool {
				return len(page.Text) > 8000 || strings.Count(page.Text, "\n") > 250 || !r.Caller.TextOnly && len(page.Structured) > 8000
			}
			page := r.Ask(question[0], question[1])
			if longer := r.Ask(question[0], question[1], fmt.Sprint("limit=", len(page.Result)+1)); overflows(page) || !overflows(longer) {
				t.Errorf("%v, text only %t: a page has %d bytes of text and %d of JSON; with one more row, %d and %d",
					question, r.Caller.TextOnly, len(page.Text), len(page.Structured), len(longer.Text), len(longer.Structured))
			}
		}
	}
}

func TestTextGivesEachPathOnce(t *testing.T) {
	r := tooltest.Open(t, []txtar.File{
		{Name: "pkg/__init__.py", Data: []byte("from pkg.a import f\ndef go():\n    f()\n")},
		{Name: "pkg/a.py", Data: []byte("def f(): pass\ndef go():\n    f()\n")},
		{Name: "v1.0/b.py", Data: []byte("import pkg\nfrom pkg import a\ndef top():\n    pkg.go()\n    a.go()\n")},
		{Name: "bin/run", Data: []byte("#!/usr/bin/env python3\nfrom pkg.a import f\nf()\n")},
	})
	r.Says("callers_of name=f", "(function pkg/a.py:1)", "\npkg.a:go function .py:2-3\n  3: f()\n", "\npkg:go function pkg/__init__.py:2-3\n  3: f()\n", "bin.run module bin/run:1-3")
	// A short name stands for the last id above that ends in it, and a new page spells it again.
	r.Says("paths_between src=top dst=f", "1. v1\\.0.b:top .py:4", "-> pkg:go pkg/__init__.py:3\n  -> pkg.a:f .py:1\n2. top at 5 [", "-> pkg.a:go .py:3\n  -> f at 1\n")
	first := tooltest.AnswerOf[struct {
		Cursor string `json:"next_cursor"`
	}](r, "paths_between", "src=top", "dst=f", "limit=1")
	r.Says("paths_between src=top dst=f cursor="+first.Cursor, "2. v1\\.0.b:top .py:5", "-> pkg.a:f .py:1")
}

func TestCursorNeverSkipsOrRepeats(t *testing.T) {
	r := crowd(t)
	cursor := "cursor=" + r.Ask("callers_of", "name=target", "limit=2").NextCursor

	r.Write("z.go", "package p\n\nfunc late() { target(``) }\n")
	if page := r.Ask("callers_of", "name=target", cursor); page.Result[0].ID != "m:caller2" || page.Total != crowdSize+1 {
		t.Errorf("after a row was added further on:\n%s", page.Text)
	}
	refused := func(why, says string, words ...string) {
		if _, err := r.Try(words[0], words[1:]...); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", why, err)
		}
	}
	refused("another tool", "start again", "ancestors_of", "name=target", cursor)
	refused("junk", "not a cursor", "callers_of", "name=target", "cursor=2")
	r.Write("a.go", "package p\n\nfunc early() { target(``) }\n")
	refused("a row added before it", "start again", "callers_of", "name=target", cursor)
}

func TestAnAbsolutePathNamesANode(t *testing.T) {
	r := tooltest.Open(t, []txtar.File{{Name: "src/app.py", Data: []byte("def f():\n    pass\n")}})
	r.Says("callers_of name="+filepath.Join(r.Root, "src", "app.py")+":2", "callers of src.app:f")
	r.Says("callers_of name="+filepath.Join(r.Root, "app.py")+":2", "error: ", "not found")
}

func TestAwkwardSourceStaysText(t *testing.T) {
	long := strings.Repeat("é, ", 2000)
	r := tooltest.Open(t, []txtar.File{{Name: "m.py", Data: []byte(
		"def f(): pass\ndef g(): f()  # caf\xe9 \x1b[2J\ndef h(é): return [" + long + "f(), " + long + "]\n")}})
	for _, page := range []tooltest.Reply{r.Ask("callers_of", "name=f"), r.Ask("source_of", "name=m.py")} {
		if !utf8.ValidString(page.Text) || !utf8.Valid(page.Structured) || strings.Contains(page.Text, "\x1b") || len(page.Text) > 2000 {
			t.Errorf("got %q", page.Text)
		}
	}
	if text := r.Ask("callers_of", "name=f").Text; !strings.Contains(text, "é, f(), é") {
		t.Errorf("the excerpt of a long line misses the call:\n%s", text)
	}
}

func TestSnapshotDoesNotQuoteNewerText(t *testing.T) {
	r := tooltest.Open(t, []txtar.File{{Name: "m.go", Data: []byte("package p\nfunc f() {}\nfunc g() { f() }\n")}})
	r.Ask("save_snapshot")
	stamps, err := os.ReadDir(filepath.Join(r.Root, ".trailmark", "snapshots"))
	if err != nil {
		t.Fatal(err)
	}
	r.Write("m.go", "package p\nfunc f() {}\nfunc other() {}\n")
	r.Ask("open_repository", "repo_path="+r.Root, "snapshot="+stamps[0].Name())
	text := r.Ask("callers_of", "name=f").Text
	if !strings.Contains(text, "m:g") || strings.Contains(text, "other") || !strings.Contains(text, "at snapshot "+stamps[0].Name()) {
		t.Errorf("got:\n%s", text)
	}
}
