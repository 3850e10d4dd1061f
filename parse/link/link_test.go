package link_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

func lower(file txtar.File, family *ir.Family) (link.Input, bool) {
	for _, language := range lang.All {
		if slices.Contains(language.Extensions, path.Ext(file.Name)) && (family == nil || family == language.Family) {
			return link.Input{Path: file.Name, Language: language, Facts: language.Lower(file.Name, file.Data)}, true
		}
	}
	return link.Input{}, false
}

var preludes = sync.OnceValue(func() (inputs []link.Input) {
	seen := map[*ir.Family]bool{}
	for _, language := range lang.All {
		for _, file := range txtar.Parse([]byte(language.Family.Prelude)).Files {
			if in, ok := lower(file, language.Family); ok && !seen[language.Family] {
				inputs = append(inputs, in)
			}
		}
		seen[language.Family] = true
	}
	return inputs
})

func programOf(files []txtar.File) link.Program {
	program := link.Program{Preludes: preludes(), Manifests: map[string][]byte{}}
	for _, file := range files {
		if in, ok := lower(file, nil); ok {
			program.Files = append(program.Files, in)
		}
		program.Manifests[file.Name] = file.Data
	}
	return program
}

func parse(archive string) link.Program { return programOf(txtar.Parse([]byte(archive)).Files) }

func mustLink(t *testing.T, program link.Program, previous *link.State) (graph.Data, *link.State) {
	t.Helper()
	g, state, err := link.Link(t.Context(), program, previous)
	if err != nil {
		t.Fatal(err)
	} else if g.Diagnostics() != nil {
		t.Fatal(g.Diagnostics())
	}
	return g.Data(), state
}

// dump spells out all that Link gives, in its order.
func dump(data graph.Data) string {
	var text strings.Builder
	for id, n := range data.Nodes {
		fmt.Fprintln(&text, n.ID, n.Kind, n.Span, n.Flags, n.Complexity, n.BodyHash, data.Raises[graph.NodeID(id)])
	}
	for _, e := range data.Edges {
		fmt.Fprintln(&text, data.Nodes[e.From].ID, data.Nodes[e.To].ID, e.Kind, e.Confidence, e.Site, e.Dynamic, e.Reason)
	}
	return text.String() + fmt.Sprint(data.Resolution)
}

func eachCase(t *testing.T, folder string, test func(t *testing.T, files []txtar.File)) {
	names, err := filepath.Glob("../../testdata/" + folder + "/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatal("no cases: ", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, archive.Files) })
	}
}

func TestAnyOrderAndWorkerCountGiveOneGraph(t *testing.T) {
	eachCase(t, "resolve", func(t *testing.T, files []txtar.File) {
		program := programOf(files)
		want, _ := mustLink(t, program, nil)
		random := rand.New(rand.NewPCG(1, 2))
		for _, program.Workers = range []int{1, 3} {
			random.Shuffle(len(program.Files), reflect.Swapper(program.Files))
			if got, _ := mustLink(t, program, nil); dump(got) != dump(want) {
				t.Fatalf("with %d workers\n got %s\nwant %s", program.Workers, dump(got), dump(want))
			}
		}
	})
}

// mutate drops a line, repeats one, or swaps two words of a file.
func mutate(random *rand.Rand, src []byte) []byte {
	lines := bytes.SplitAfter(src, []byte("\n"))
	at := random.IntN(len(lines))
	words := bytes.FieldsFunc(src, func(r rune) bool { return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') })
	switch how := random.IntN(3); {
	case how == 0 || len(words) == 0:
		lines = slices.Delete(lines, at, at+1)
	case how == 1:
		lines = slices.Insert(lines, random.IntN(len(lines)), lines[at])
	default:
		return bytes.Replace(src, words[random.IntN(len(words))], words[random.IntN(len(words))], 1+random.IntN(2))
	}
	return bytes.Join(lines, nil)
}

// edit removes one of the files of a program, mutates it, or puts it back as it was.
func edit(random *rand.Rand, program link.Program, files []txtar.File) link.Program {
	file := files[random.IntN(len(files))]
	program.Files = slices.DeleteFunc(slices.Clone(program.Files), func(in link.Input) bool { return in.Path == file.Name })
	program.Manifests = map[string][]byte{}
	for _, other := range files {
		program.Manifests[other.Name] = other.Data
	}
	switch random.IntN(5) {
	case 0: // removed
		delete(program.Manifests, file.Name)
		file.Name = ""
	case 1: // put back as it was
	default:
		file.Data = mutate(random, file.Data)
	}
	if in, ok := lower(file, nil); ok {
		program.Files = append(program.Files, in)
	}
	return program
}

func TestRelinkingEqualsLinkingAfresh(t *testing.T) {
	eachCase(t, "resolve", func(t *testing.T, files []txtar.File) {
		random := rand.New(rand.NewPCG(uint64(len(files[0].Data)), 3))
		program := programOf(files)
		_, state := mustLink(t, program, nil)
		for step := range 10 {
			program = edit(random, program, files)
			var got graph.Data
			got, state = mustLink(t, program, state)
			if want, _ := mustLink(t, program, nil); dump(got) != dump(want) {
				t.Fatalf("step %d:\n got %s\nwant %s", step, dump(got), dump(want))
			}
		}
	})
}

func TestEveryCallSiteIsAccountedFor(t *testing.T) {
	eachCase(t, "resolve", func(t *testing.T, files []txtar.File) {
		data, _ := mustLink(t, programOf(files), nil)
		if r := data.Resolution; r.CallSites != r.Resolved+r.External+r.Unresolved {
			t.Errorf("%+v does not add up", r)
		}
		ids := map[string]bool{}
		for _, n := range data.Nodes {
			if ids[n.ID] {
				t.Errorf("two nodes are %s", n.ID)
			}
			ids[n.ID] = true
		}
	})
}

// edges lists those of a kind, as "from to confidence", with "dynamic" or the reason after.
func edges(data graph.Data, kind graph.EdgeKind) []string {
	var found []string
	for _, e := range data.Edges {
		if e.Kind == kind {
			text := fmt.Sprint(data.Nodes[e.From].ID, " ", data.Nodes[e.To].ID, " ", e.Confidence)
			if e.Dynamic {
				text += " dynamic"
			} else if e.Reason != graph.NoReason {
				text += fmt.Sprint(" ", e.Reason)
			}
			found = append(found, text)
		}
	}
	slices.Sort(found)
	return found
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func TestEdgesSayHowSureTheyAre(t *testing.T) {
	data, _ := mustLink(t, parse(`
-- m.py --
import subprocess
class Base:
    def save(self): ...
class Disk(Base):
    def save(self): super().save()
def run(): ...
def declared(b: Base): b.save()
def made(): Base().save()
def passed(x): x.save()
def caller(): passed(Disk())
def unknown(x): x.save()
def outside(): subprocess.run("ls")
def value(f): f()
`), nil)
	expect(t, edges(data, graph.Calls),
		"m:Disk.save m:Base.save certain",
		"m:caller m:Disk certain",
		"m:caller m:passed certain",
		"m:declared m:Base.save certain dynamic",
		"m:made m:Base certain",
		"m:made m:Base.save certain",
		"m:outside proxy.external:subprocess.run certain",
		"m:passed m:Disk.save inferred",
		"m:unknown m:Base.save uncertain",
		"m:unknown m:Disk.save uncertain",
		"m:unknown proxy.unresolved:x.save uncertain unknown_receiver",
		"m:value proxy.unresolved:f uncertain function_value",
	)
	expect(t, edges(data, graph.Dispatches), "m:Base.save m:Disk.save certain")
	expect(t, edges(data, graph.Inherits), "m:Disk m:Base certain")
	expect(t, edges(data, graph.TypeUses), "m:declared m:Base certain")
	expect(t, edges(data, graph.Imports), "m proxy.external:subprocess certain")
}

func TestASiteHasAtMostFiveGuesses(t *testing.T) {
	source := "-- m.py --\ndef use(x): x.save(1)\n"
	for i := range 9 {
		source += fmt.Sprintf("class C%d:\n    def save(self%s): ...\n", i, strings.Repeat(", a", i/7))
	}
	data, _ := mustLink(t, parse(source), nil)
	guesses := edges(data, graph.Calls)
	if len(guesses) != 6 || !slices.Contains(guesses, "m:use m:C8.save uncertain") {
		t.Errorf("want the proxy and five guesses, with those that take one argument; got %q", guesses)
	}
}

func TestNodeIDs(t *testing.T) {
	data, _ := mustLink(t, parse(`
-- pkg/__init__.py --
def outer():
    def nested(): ...
-- a.b/x.test.js --
-- twin.js --
-- twin.ts --
-- p/init.go --
package p
func init() {}
func init() {}
func (t *T[K]) M() {}
-- J.java --
class J { void f(int a, java.util.List<String> b) {} void f() {} class Inner { void g() {} } }
`), nil)
	var ids []string
	for _, n := range data.Nodes {
		ids = append(ids, n.ID)
	}
	expect(t, ids, "J", "J:J", "J:J.f(int,java.util.List)", "J:J.f()", "J:J.Inner", "J:J.Inner.g", `a\.b.x\.test`,
		"p.init", "p.init:init", "p.init:init#2", "p.init:T.M", "pkg", "pkg:outer", "pkg:outer.nested", `twin\.js`, `twin\.ts`)
}

func TestCyclesEnd(t *testing.T) {
	data, _ := mustLink(t, parse(`
-- a.py --
from b import *
class A(B):
    def go(self): return self.go().go()
x = y
y = [x]
def grow(v): return grow((v, v))
def main(): grow(x)[0].go(); missing()
-- b.py --
from a import *
class B(A): ...
-- t.ts --
type T = U[]; type U = T | V<U>; type V<X> = V<V<X>>
interface I extends I { next(): I }
export function f(t: T, i: I) { t[0][0].run(); i.next().next() }
-- g.go --
package g
type A B
type B A
type S struct{ *S }
func f(a A, s S) { a.M(); s.M(); for range a {} }
`), nil)
	calls := edges(data, graph.Calls)
	for _, want := range []string{"a:main a:grow certain", "t:f t:I.next certain dynamic", "g:f proxy.unresolved:s.M uncertain unknown_member"} {
		if !slices.Contains(calls, want) {
			t.Errorf("no %q among %q", want, calls)
		}
	}
}
