package session

import (
	"path/filepath"
	"testing"
)

func TestAPathIsSpelledAsListed(t *testing.T) {
	f := newFixture(t)
	f.define("Caf\u00e9/Shop/a.go", "A")
	for given, want := range map[string]string{"CAFE\u0301/shop": "Caf\u00e9/Shop", "Caf\u00e9/other": "Caf\u00e9/other"} {
		if got := asListed(filepath.Join(f.root, given)); got != filepath.Join(f.root, want) {
			t.Errorf("%s is spelled %s", given, got)
		}
	}
}
