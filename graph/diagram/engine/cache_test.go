package engine_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func TestDamagedBytecodeIsReplacedNotRun(t *testing.T) {
	enginetest.Engine(t)
	script, _ := engine.Script()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, t.TempDir())
	}
	start := func() engine.Verdict {
		return validate(t, engine.New(func() ([]byte, error) { return script, nil }, time.Minute), "graph TD\na")
	}
	dir, err := engine.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "bytecode")
	start()
	sound, err := os.ReadFile(path)
	damaged := sound[:len(sound)/2]
	if err := errors.Join(err, os.WriteFile(path, damaged, 0o644)); err != nil {
		t.Fatal(err)
	}

	v := start()
	if kept, _ := os.ReadFile(path); !v.Valid || bytes.Equal(kept, damaged) {
		t.Errorf("got %+v, and %d bytes in the cache", v, len(kept))
	}
}
