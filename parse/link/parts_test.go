package link_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Most files that reopen a module are not read for its name, until one says more of it.
func TestOneOfManyPartsMayComeToBindItsNameOtherwise(t *testing.T) {
	program := parse(times(8, "-- p#.rb --\nmodule App\nend\n") + "-- other.rb --\nmodule Other\n def self.run; end\nend\n-- use.rb --\ndef use = App.run\n")
	before, state := mustLink(t, program, nil)
	program.Files = slices.Clone(program.Files)
	program.Files[6], _ = lower(txtar.File{Name: "p7.rb", Data: []byte("module App\nend\nApp = Other\n")}, nil)
	got, _ := mustLink(t, program, state)
	const call = "use:use other:Other.run certain"
	if slices.Contains(edges(before, graph.Calls), call) || !slices.Contains(edges(got, graph.Calls), call) {
		t.Errorf("want %q only after the edit; got %q, then %q", call, edges(before, graph.Calls), edges(got, graph.Calls))
	}
}
