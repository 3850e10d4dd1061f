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

// A type with one part, or with no member apart from it, is not asked for each name; nor is a slot
// read for a name that no code stores.
func TestATypeMayGainItsFirstMemberFromAnotherFile(t *testing.T) {
	for _, c := range []struct{ source, name, added, call string }{
		{"-- a.rb --\nclass Disk\nend\n-- b.rb --\n-- use.rb --\ndef use = Disk.new.save\n", "b.rb", "class Disk\n def save; end\nend\n", "use:use b:Disk.save certain"},
		{
			"-- a.py --\nclass Disk: pass\ndef use(): Disk().save()\n-- b.py --\n", "b.py",
			"from a import Disk\ndef keep(): pass\nDisk.save = keep\n", "a:use b:keep inferred",
		},
		{"-- a.go --\npackage p\ntype Disk int\nfunc use(d Disk) { d.save() }\n-- b.go --\npackage p\n", "b.go", "package p\nfunc (Disk) save() {}\n", "a:use b:Disk.save certain"},
	} {
		program := parse(c.source)
		_, state := mustLink(t, program, nil)
		program.Files = slices.Clone(program.Files)
		program.Files[1], _ = lower(txtar.File{Name: c.name, Data: []byte(c.added)}, nil)
		if got, _ := mustLink(t, program, state); !slices.Contains(edges(got, graph.Calls), c.call) {
			t.Errorf("no %q among %q", c.call, edges(got, graph.Calls))
		}
	}
}
