package walk

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// endless lists the same entries in every folder, as a git tree that holds itself does.
type endless struct {
	fstest.MapFS
	entries []fs.DirEntry
}

func (e endless) ReadDir(string) ([]fs.DirEntry, error) { return e.entries, nil }

func TestAWalkOfAnEndlessTreeEnds(t *testing.T) {
	entries, err := fs.ReadDir(fstest.MapFS{"folder/x": {}, "notes": {}}, ".")
	if err != nil {
		t.Fatal(err)
	}
	nothing := func(string) (bool, string) { return false, "" }
	tree, err := Walk(t.Context(), endless{entries: entries}, nothing, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, skipped := tree.Files(); len(skipped) != 1 || skipped[0].Reason != TooDeep {
		t.Errorf("left out %v", skipped)
	}
	crowded := slices.Repeat(entries[1:], MaxEntries+1)
	if _, err := Walk(t.Context(), endless{entries: crowded}, nothing, nil, nil); err == nil || !strings.Contains(err.Error(), ".trailmarkignore") {
		t.Errorf("with too many files: error %v", err)
	}
}

func TestOversizedRulesAreNotRead(t *testing.T) {
	_, got := newRepo(map[string]string{
		".gitignore": strings.Repeat("*", maxPatternSize) + ".go\nb.go", "a.go": "", "b.go": "",
		"sub/.gitignore": strings.Repeat("*\n", maxControlSize), "sub/c.go": "",
	}).walk(t, nil, nil)
	if want := "a.go, b.go (ignored by git), sub/.gitignore (unreadable), sub/c.go"; got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
