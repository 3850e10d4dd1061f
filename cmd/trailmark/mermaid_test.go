package main

import (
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
