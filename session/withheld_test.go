package session

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
)

func TestCredentialFilesAreKnownThroughEdits(t *testing.T) {
	var memo secretFiles
	for _, step := range [][2]string{
		{".env.js a.js c.js", ".env.js"},
		{".env.js a.js b/.ssh/x.py c.js", ".env.js b/.ssh/x.py"},
		{"b/.ssh/x.py b/y.py", "b/.ssh/x.py"},
		{"", ""},
		{".env.js b/y.py", ".env.js"},
	} {
		var files []graph.SourceFile
		for path := range strings.FieldsSeq(step[0]) {
			files = append(files, graph.SourceFile{Path: path})
		}
		if got := strings.Join(memo.among("/root", files), " "); got != step[1] {
			t.Errorf("among %s: got %q, want %q", step[0], got, step[1])
		}
	}
}
