package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func TestAPageKeepsAllButItsOwnBlock(t *testing.T) {
	isolate(t)
	root, page := repository(t, "app.py", "def a(): b()\ndef b(): pass\n"), filepath.Join(t.TempDir(), "page.md")
	exits := func(want int, flags ...string) {
		t.Helper()
		before := contentOf(t, page)
		if _, stderr, status := run(t, append([]string{"diagram", root, "-o", page}, flags...)...); status != want || want != 0 && contentOf(t, page) != before {
			t.Fatalf("%v: status %d, want %d: %s\n%s", flags, status, want, stderr, contentOf(t, page))
		}
	}
	const head, tail = "\uFEFF# Mine\r\n\r\n```mermaid\r\npie\r\n```\r\n", "\r\nMy words.  "
	write(t, page, head)
	exits(exitGate, "--check")
	exits(0)
	write(t, page, contentOf(t, page)+tail)
	exits(0, "--type", "sequence", "--focus", "a")
	exits(0, "--check")

	write(t, filepath.Join(root, "app.py"), "def a(): later()\ndef later(): pass\n")
	exits(exitGate, "--check")
	exits(0, "--direction", "LR")
	exits(0, "--check", "--direction", "LR")
	exits(exitGate, "--check", "--type", "sequence", "--focus", "a")
	text := contentOf(t, page)
	if own, rest, _ := strings.Cut(text, tail); !strings.HasPrefix(own, head) || !strings.Contains(own, "later") || strings.Contains(rest, "later") ||
		strings.Count(text, "```mermaid") != 3 || strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Errorf("got %q", text)
	}

	write(t, page, "# Mine\n```sh\nmake\n")
	exits(exitError)
	page = filepath.Join(filepath.Dir(page), "calls.dot")
	write(t, page, "")
	exits(exitGate, "--check")
	exits(0)
	exits(0, "--check")
}

func TestTheReadmesDiagramIsTrue(t *testing.T) {
	isolate(t)
	args := []string{"diagram", "../../graph/diagram", "--type", "sequence", "--focus", "Renderer.Draw", "--depth", "1", "-o", "../../README.md", "--check", "--state-dir", t.TempDir()}
	if _, stderr, status := run(t, args...); status != 0 {
		t.Errorf("%sRun: go run ./cmd/trailmark diagram graph/diagram --type sequence --focus Renderer.Draw --depth 1 -o README.md", stderr)
	}
}

func TestRenderCommand(t *testing.T) {
	isolate(t)
	enginetest.Engine(t)
	t.Setenv("KROKI_BASE_URL", "")
	in := func(name string) string { return filepath.Join(t.TempDir(), name) }
	code, page, broken, png, svg := in("a.mmd"), in("a.md"), in("b.mmd"), in("a.png"), in("a.svg")
	write(t, code, "\uFEFFflowchart LR\r\n a --> b\r\n")
	write(t, page, "# Mine\n\n```mermaid\nflowchart LR\n a --> paged\n```\n")
	write(t, broken, "flowchart LR\n a -> b\n")
	for range 2 { // it replaces its own
		prints(t, "", "render", code, "-o", png)
		prints(t, "", "render", page, "-o", svg)
	}
	if !strings.HasPrefix(contentOf(t, png), pngMagic) || !strings.Contains(contentOf(t, svg), ">paged<") {
		t.Error("the pictures are not those of the diagrams")
	}
	write(t, svg, "<svg>mine</svg>")
	for want, args := range map[string][]string{
		"line 2": {broken, "-o", png}, "-o FILE.png": {code}, "not replaced": {code, "-o", svg}, "cannot be read": {in("none.mmd"), "-o", png},
	} {
		if _, stderr, status := run(t, append([]string{"render"}, args...)...); status != exitError || !strings.Contains(stderr, want) {
			t.Errorf("%v: status %d, and no %q in %s", args, status, want, stderr)
		}
	}
}
