package link_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// wholesale is how a language imports every name of a module, declares one, and uses them all.
type wholesale struct{ extension, imports, declares, uses string }

var wholesales = []wholesale{
	{".h", "#include \"m%d.h\"\n", "static int f%d(void) { return 0; }\n", "#include \"m0.h\"\nvoid use(void) { %[2]s }\n"},
	{".ts", "export * from './m%d';\n", "export function f%d() {}\n", "import { %s } from './m0';\nfunction use() { %s }\n"},
	{".py", "from m%d import *\n", "def f%d(): pass\n", "from m0 import *\ndef use(): %[2]s\n"},
}

// tangle makes modules that import each other at random, some so many that they get a closure.
// The last few import others, but none imports them. It returns those that the first leads to.
func tangle(random *rand.Rand, w wholesale) (files []txtar.File, reached []int) {
	const modules, apart = 36, 3
	imports := make([][]int, modules)
	var names []string
	for i := range imports {
		imports[i] = random.Perm(modules - apart)[:[]int{0, 1, 2, 18}[max(random.IntN(4), 3-3*i)]]
		source := ""
		for _, other := range imports[i] {
			source += fmt.Sprintf(w.imports, other)
		}
		names = append(names, fmt.Sprint("f", i))
		files = append(files, txtar.File{Name: fmt.Sprint("m", i, w.extension), Data: fmt.Appendf([]byte(source), w.declares, i)})
	}
	uses := fmt.Appendf(nil, w.uses, strings.Join(names, ", "), strings.Join(names, "(); ")+"();")
	reached = []int{0}
	for next := 0; next < len(reached); next++ {
		for _, other := range imports[reached[next]] {
			if !slices.Contains(reached, other) {
				reached = append(reached, other)
			}
		}
	}
	return append(files, txtar.File{Name: "main" + w.extension, Data: uses}), reached
}

func TestWildcardsReachThroughCycles(t *testing.T) {
	for _, w := range wholesales {
		for seed := range uint64(15) {
			random := rand.New(rand.NewPCG(seed, 7))
			files, reached := tangle(random, w)
			program := programOf(files)
			data, state := mustLink(t, program, nil)
			var got, want []string
			for _, e := range data.Edges {
				if e.Kind == graph.Calls && e.Confidence == graph.Certain && !strings.HasPrefix(data.Nodes[e.To].ID, "proxy") {
					got = append(got, data.Nodes[e.To].Name)
				}
			}
			for _, i := range reached {
				want = append(want, fmt.Sprint("f", i))
			}
			expect(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))...)

			program = edit(random, program, files)
			relinked, _ := mustLink(t, program, state)
			if fresh, _, _ := link.Link(t.Context(), program, nil); dump(relinked) != dump(fresh.Data()) {
				t.Fatalf("%s, seed %d: relinking differs", w.extension, seed)
			}
		}
	}
}
