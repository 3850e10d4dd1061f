// Package enginetest gives tests the real Mermaid engine.
package enginetest

import (
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
)

// Engine returns the shared engine, and fails the test if there is none.
func Engine(t testing.TB) *engine.Engine {
	t.Helper()
	if _, err := engine.Script(); err != nil {
		t.Fatal("this test needs the Mermaid engine; run `make test`, which gets it first")
	}
	return engine.Shared()
}
