package tools_test

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

var update = flag.Bool("update", false, "rewrite generated and golden files")

// golden compares text with a file, or with -update rewrites the file.
func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(string(want)+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d differs; if that is intended, run go test ./tools ./tools/mcpserver -update\n got %s\nwant %s", path, i+1, gotLines[i], wantLines[i])
		}
	}
}

func TestMain(m *testing.M) { tooltest.Main(m) }
