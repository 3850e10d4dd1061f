package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func TestMermaidChecksThenFixesInPlace(t *testing.T) {
	enginetest.Engine(t)
	isolate(t)
	const notes = "# é\r\n```mermaid\r\npie  \r\n```\r\n1. step\r\n   ```mermaid\r\n   graph TD\r\n     A[f(x)]\r\n   ```\r\nThe end"
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	root := repository(t, "my notes.MD", utf16(notes))
	write(t, filepath.Join(root, "lost.mmd"), "graph TD\nA -->\n")
	holds := func(name, want string) {
		t.Helper()
		if got, err := os.ReadFile(filepath.Join(root, name)); string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}

	stdout, stderr, status := run(t, "mermaid", root)
	if status != exitGate || !strings.Contains(stdout, "my notes.MD:8:9: ") || !strings.Contains(stderr, "--fix would repair 1 of 2") {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
	holds("my notes.MD", utf16(notes))
	if stdout, _, status = run(t, "mermaid", "--fix", root); status != exitGate || !strings.Contains(stdout, "1 valid, 1 fixed, 1 invalid") {
		t.Errorf("status %d\n%s", status, stdout)
	}
	holds("my notes.MD", utf16(strings.Replace(notes, "f(x)", `"f(x)"`, 1)))
	holds("lost.mmd", "graph TD\nA -->\n")
	if _, stderr, status = run(t, "mermaid", filepath.Join(root, "none.md")); status != exitError || !strings.Contains(stderr, "none.md cannot be read") {
		t.Errorf("status %d\n%s", status, stderr)
	}
}

func TestDiagramIsSavedAsDrawio(t *testing.T) {
	isolate(t)
	file := filepath.Join(t.TempDir(), "calls.drawio")
	prints(t, "", "diagram", repository(t, "app.go", goApp), "--type", "sequence", "--focus", "Start", "-o", file)
	xml, err := os.ReadFile(file)
	if err != nil || !strings.Contains(string(xml), `value="save"`) {
		t.Fatalf("%s, %v", xml, err)
	}
	prints(t, "Valid: 1 page", "call", "validate_drawio", "xml="+string(xml))
	if stdout, stderr, status := run(t, "call", "validate_drawio", "xml=<svg/>"); status != exitError || stdout != "" || !strings.Contains(stderr, "INVALID_DOCUMENT_ROOT: ") {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}

func TestFixLeavesAnUnclosedFenceAlone(t *testing.T) {
	isolate(t)
	enginetest.Engine(t)
	const after = "\nProse.\n\n```sh\nmake install\n```\n\nThe end.\n"
	for text, want := range map[string]int{
		"```mermaid\ngraph LR\n  A --> B\n" + after:       exitGate,
		"> ```mermaid\n> graph LR\n>   A -> B\n" + after:  exitGate,
		"> ```mermaid\n> graph LR\n>   A --> B\n" + after: 0,
	} {
		root := repository(t, "a.md", text)
		stdout, _, status := run(t, "mermaid", "--fix", root)
		if got := contentOf(t, filepath.Join(root, "a.md")); got != text || status != want || !strings.Contains(stdout, "a.md:1:") || !strings.Contains(stdout, "add the closing fence") {
			t.Errorf("status %d\n%s\n%s", status, stdout, got)
		}
	}
}

func TestFixKeepsEveryOtherByte(t *testing.T) {
	isolate(t)
	enginetest.Engine(t)
	const broken, fixed = "graph TD\nA -> B\n", "graph TD\nA --> B\n"
	in := func(code string) string { return "```mermaid\n" + code + "```\n" }
	bigEndian := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for _, c := range []struct{ name, text, want, says string }{
		{"a.md", "\uFEFFcaf\xE9\r\n" + in(broken) + "\xFF", "\uFEFFcaf\xE9\r\n" + in(fixed) + "\xFF", "1 fixed"},
		{"a.md", bigEndian("😀\uFEFF\n" + in(broken)), bigEndian("😀\uFEFF\n" + in(fixed)), "1 fixed"},
		{"a.md", bigEndian(in(broken)) + "\xD8\x00", "", "not well-formed UTF-16"},
		{"a.md", bigEndian(in(broken))[2:], "", "save it as UTF-8"},
		{"a.md", in("graph TD\nsubgraph S\nS[caf\xE9]\nend\n"), "", "save the file as UTF-8"},
		{"a.mdx", "<Tab>\n" + in(broken), "<Tab>\n" + in(fixed), "1 fixed"},
		{"a.mmd", "graph TD\r\nA -> B\r\n", "graph TD\r\nA --> B\r\n", "1 fixed"},
		{"a.mmd", "My plan\n" + in(broken), fixed + "%% My plan\n", "as a comment"},
	} {
		root := repository(t, c.name, c.text)
		stdout, stderr, _ := run(t, "mermaid", "--fix", root)
		if got := contentOf(t, filepath.Join(root, c.name)); got != cmp.Or(c.want, c.text) || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%q became %q\n%s%s", c.text, got, stdout, stderr)
		}
	}
}

func TestFixKeepsLinksAndMode(t *testing.T) {
	isolate(t)
	enginetest.Engine(t)
	root := repository(t, "a.mmd", "graph TD\nA -> B\n")
	file, hard, soft := filepath.Join(root, "a.mmd"), filepath.Join(root, "hard.mmd"), filepath.Join(root, "soft.mmd")
	if err := errors.Join(os.Chmod(file, 0o750), os.Link(file, hard), os.Symlink("a.mmd", soft)); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(file)
	prints(t, "1 fixed", "mermaid", "--fix", soft)
	after, _ := os.Stat(file)
	entries, _ := os.ReadDir(root)
	if _, err := os.Readlink(soft); err != nil || after.Mode() != before.Mode() || contentOf(t, hard) != "graph TD\nA --> B\n" || len(entries) != 3 {
		t.Errorf("%v, mode %v, %q, %v", err, after.Mode(), contentOf(t, hard), entries)
	}
}
