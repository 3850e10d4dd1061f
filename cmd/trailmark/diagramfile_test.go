package main

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func contentOf(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestOutputReplacesOnlyADiagram(t *testing.T) {
	isolate(t)
	enginetest.Engine(t)
	t.Setenv("KROKI_BASE_URL", "")
	root, out := repository(t, "app.py", pythonApp), t.TempDir()
	var photo bytes.Buffer
	if err := png.Encode(&photo, image.NewGray(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	for name, others := range map[string][]string{ // OWN stands for what the command wrote
		"a.md":     {"```mermaid\npie\n\n# Mine\n", "<!-- Mine\n"},
		"a.mmd":    {"my notes\n", "OWN\nAsk Ann about this.\n", "OWNOWN"},
		"a.dot":    {"\xD0\xCF\x11\xE0\x00 a Word template", "OWNOWN", "OWNmy notes {}"},
		"a.drawio": {"<notes/>", "OWN my notes", `<mxfile>` + strings.Repeat(`<diagram><mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/></root></mxGraphModel></diagram>`, 2) + `</mxfile>`},
		"a.svg":    {`<svg><circle r="1"/></svg>`, "<html>OWN</html>", "OWN<p>Mine</p>"},
		"a.png":    {photo.String(), pngMagic},
	} {
		file := filepath.Join(out, name)
		write(t, file, "\n")
		prints(t, "", "diagram", root, "-o", file)
		own := contentOf(t, file)
		if prints(t, "", "diagram", root, "-o", file, "--direction", "LR"); contentOf(t, file) == own {
			t.Errorf("%s was not replaced", name)
		}
		if _, err := png.Decode(strings.NewReader(own)); name == "a.png" && err != nil {
			t.Error(err)
		}
		for _, other := range others {
			content := strings.ReplaceAll(other, "OWN", own)
			write(t, file, content)
			if _, stderr, status := run(t, "diagram", root, "-o", file); status != exitError || !strings.Contains(stderr, "not replaced") || contentOf(t, file) != content {
				t.Errorf("%s with %q: status %d, %s", name, other, status, stderr)
			}
		}
	}
	if files := countFiles(t, out); files != 6 {
		t.Errorf("there are %d files", files)
	}
}

func TestEveryTypeOfDiagramReplacesItself(t *testing.T) {
	isolate(t)
	root, file := repository(t, "app.go", goApp), filepath.Join(t.TempDir(), "a.md")
	for _, flags := range []string{"--type sequence --focus Start", "--type containment", "--type module-deps", "--type complexity --threshold 1", "--type call-graph"} {
		prints(t, "", append([]string{"diagram", root, "-o", file}, strings.Fields(flags)...)...)
		write(t, file, "\uFEFF"+strings.NewReplacer("\uFEFF", "", "\r", "", "\n", "\r\n").Replace(contentOf(t, file))) // as a checkout on Windows has it
		if blocks := strings.Count(contentOf(t, file), "```mermaid"); blocks != 1 {
			t.Errorf("after %s there are %d blocks", flags, blocks)
		}
	}
}
