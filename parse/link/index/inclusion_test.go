package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// byPath is a layout of one unit, in which an import is the path of a file.
type byPath struct{}

func (byPath) Unit(ir.Source) string                      { return "all" }
func (byPath) Resolve(_ ir.Source, path string) ir.Target { return ir.Target{Unit: "all", File: path} }
func (byPath) Child(string, string) ir.Target             { return ir.Target{} }
func (byPath) Root(ir.Source, string) ir.Target           { return ir.Target{} }

var textual = &ir.Language{
	Family: &ir.Family{Layout: func(ir.Project) ir.Layout { return byPath{} }},
	Rules:  &ir.Rules{NameRules: ir.NameRules{TextualInclusion: true}},
}

func headerPath(i int) string { return fmt.Sprintf("%05d.h", i) }

// header returns file i, which binds a name and includes some others.
func header(i int, name string, includes []int) Input {
	b := ir.NewBuilder("")
	b.Bind(ir.Declare, name, 0, 0).Flags = ir.Internal
	for _, other := range includes {
		b.Wildcard(b.Import(headerPath(other), ir.Span{}))
	}
	return Input{Path: headerPath(i), Language: textual, Facts: b.Finish()}
}

// checkInclusions compares what some files include with a plain search. File i binds the name i%3.
func checkInclusions(t *testing.T, includes [][]int, askers int) {
	t.Helper()
	var program Sources
	for i := range includes {
		program.Files = append(program.Files, header(i, fmt.Sprint(i%3), includes[i]))
	}
	x, _, _ := New(t.Context(), program, &Index{}, 1)
	v := View{Personal: new(bool)}
	for from := range askers {
		reached := map[int]bool{from: true}
		for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
			for _, next := range includes[queue[0]] {
				if !reached[next] {
					reached[next], queue = true, append(queue, next)
				}
			}
		}
		v.Begin(x, x.Files[from])
		var binders []*File
		for i, f := range x.Files {
			if got := v.Includes(v.File, f); got != reached[i] {
				t.Fatalf("file %d includes file %d: got %v", from, i, got)
			}
			if reached[i] && i != from && i%3 == 1 {
				binders = append(binders, f)
			}
		}
		if got := v.IncludedBinders(v.File, "1"); !slices.Equal(got, binders) {
			t.Fatalf("file %d finds %d binders, want %d", from, len(got), len(binders))
		}
		v.End()
	}
}

func TestInclusionIsReachability(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		includes := make([][]int, 1+random.IntN(40))
		for range random.IntN(2 * len(includes)) {
			from := random.IntN(len(includes))
			includes[from] = append(includes[from], random.IntN(len(includes)))
		}
		checkInclusions(t, includes, len(includes))
	}
}

func TestScatteredHeadersAreReachedThroughWhatIsShared(t *testing.T) {
	includes := make([][]int, 4*manyRuns)
	includes[1], includes[2], includes[3] = []int{2, 11}, []int{4}, []int{2, 4, 13}
	for i := 10; i < len(includes); i++ {
		if includes[0] = append(includes[0], i); i%3 != 0 { // the first numbers them all in order
			includes[4] = append(includes[4], i)
		}
	}
	checkInclusions(t, includes, 5)
}
