package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
)

func TestDiagramCommand(t *testing.T) {
	isolate(t)
	t.Setenv("KROKI_BASE_URL", "")
	root, out := repository(t, "app.py", pythonApp), t.TempDir()
	if text := prints(t, `["save"]`, "diagram", root, "--focus", "run", "--max_nodes", "5", "--direction", "LR"); !strings.HasPrefix(text, "flowchart LR\n") {
		t.Errorf("stdout is not the diagram alone:\n%s", text)
	}
	starts := map[string]string{"a.mmd": "flowchart TB", "a.md": "```mermaid\nflowchart", "a.DOT": "digraph"}
	refusals := map[string][]string{
		"one of .dot":     {"diagram", root, "-o", filepath.Join(out, "a.jpg")},
		"change one":      {"diagram", root, "-o", filepath.Join(out, "b.png"), "--format", "dot"},
		"one of call-gra": {"diagram", root, "--type", "pie"},
		"hash differs":    {"setup", "--into", out, "--from", filepath.Join(root, "app.py")},
	}
	if engine.Embedded() {
		starts["a.png"], starts["a.svg"] = "\x89PNG", "<svg"
		prints(t, "already in this build", "setup")
	} else {
		refusals["trailmark setup"] = []string{"diagram", root, "-o", filepath.Join(out, "b.png")}
	}
	for name, want := range starts {
		prints(t, "", "diagram", root, "-o", filepath.Join(out, name))
		if saved, _ := os.ReadFile(filepath.Join(out, name)); !strings.HasPrefix(string(saved), want) {
			t.Errorf("%s starts with %.20q, want %q", name, saved, want)
		}
	}
	for want, args := range refusals {
		if _, stderr, status := run(t, args...); status != exitError || !strings.Contains(stderr, want) {
			t.Errorf("%v: status %d, and no %q in %s", args, status, want, stderr)
		}
	}
	if files := countFiles(t, out); files != len(starts) {
		t.Errorf("a refused command left a file: there are %d", files)
	}
}

func TestFileToolsNeedNoScan(t *testing.T) {
	isolate(t)
	root := repository(t, "notes.txt", "no source here")
	prints(t, "no source here", "call", "read_file", "path=notes.txt", "--repo", root)
	if files := countFiles(t, root); files != 1 {
		t.Errorf("reading left %d files", files)
	}
}
