package tools_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestASharedWrapperDoesNotJoinRoutes(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(`
-- main.go --
package main

import (
	"net/http"
	"os/exec"
)

func logged(next func(http.ResponseWriter, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { audit(); next(w, r) }
}

func audit()                                    {}
func safe(http.ResponseWriter, *http.Request)   {}
func unsafe(http.ResponseWriter, *http.Request) { exec.Command("sh") }

func main() {
	http.Handle("/safe", logged(safe))
	http.Handle("/unsafe", logged(unsafe))
}
`)).Files)
	paths, err := r.Try("connect_subgraphs", "source=entrypoints:untrusted_external", "target=sinks:exec")
	if err != nil || !strings.Contains(paths.Text, "/unsafe") || strings.Contains(paths.Text, "/safe") {
		t.Errorf("want the one route that runs a command: %v\n%s", err, paths.Text)
	}
	if reach := r.Ask("reachable_from", "name=safe").Text; !strings.Contains(reach, "main:audit") {
		t.Errorf("a route reaches what its wrapper calls:\n%s", reach)
	}
	if callers := r.Ask("callers_of", "name=unsafe").Text; !strings.Contains(callers, "main:logged") {
		t.Errorf("the wrapper is a direct caller:\n%s", callers)
	}
}
