package engine_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func TestDamagedBytecodeIsReplacedNotRun(t *testing.T) {
	validate(t, enginetest.Engine(t), "graph TD\na")
	script, _ := engine.Script()
	bytecodePath := func() string {
		dir, err := engine.CacheDir()
		if err != nil {
			t.Skip(err)
		}
		return filepath.Join(dir, "bytecode")
	}
	sound, err := os.ReadFile(bytecodePath())
	if err != nil {
		t.Skip("the user's cache is not writable")
	}
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	damaged := sound[:len(sound)/2]
	if err := os.MkdirAll(filepath.Dir(bytecodePath()), 0o755); err != nil || os.WriteFile(bytecodePath(), damaged, 0o644) != nil {
		t.Fatal("cannot write the cache", err)
	}

	v := validate(t, engine.New(func() ([]byte, error) { return script, nil }, time.Minute), "graph TD\na")
	if kept, _ := os.ReadFile(bytecodePath()); !v.Valid || bytes.Equal(kept, damaged) {
		t.Errorf("got %+v, and %d bytes in the cache", v, len(kept))
	}
}
