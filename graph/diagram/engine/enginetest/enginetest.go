// Package enginetest gives tests the real Mermaid engine.
package enginetest

import (
	"os"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
)

// Engine returns the shared engine. Where there is none it skips the test or, if
// TRAILMARK_REQUIRE_ENGINE is set, as it is in CI, fails it.
func Engine(t testing.TB) *engine.Engine {
	t.Helper()
	if _, err := engine.Script(); err != nil {
		if os.Getenv("TRAILMARK_REQUIRE_ENGINE") != "" {
			t.Fatal("TRAILMARK_REQUIRE_ENGINE is set, but there is no Mermaid engine; run `make engine`")
		}
		t.Skip("no Mermaid engine; run `make engine`")
	}
	return engine.Shared()
}
