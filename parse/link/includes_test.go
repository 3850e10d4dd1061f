package link_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// randomC returns a file that includes a few of some headers, and declares and calls a few names.
func randomC(random *rand.Rand, name string) link.Input {
	var text strings.Builder
	for range random.IntN(3) {
		fmt.Fprintf(&text, "#include <%s>\n", []string{"a.h", "a.h", "b.h", "c.h", "asm/io.h", "stdio.h", "part.c"}[random.IntN(7)])
	}
	forms := []string{
		"void f#(void);", "static void f#(void) {}", "%define f#() 0", "%define f# f0", "void f#(void) {}",
		"void f#(void) {}\nEXPORT_SYMBOL(f#);", "void __weak f#(void) {}",
	}
	for range random.IntN(3) {
		fmt.Fprintln(&text, strings.NewReplacer("#", fmt.Sprint(random.IntN(3)), "%", "#").Replace(forms[random.IntN(len(forms))]))
	}
	text.WriteString("static void use(void) { f0(); f1(); f2(); }\n")
	in, _ := lower(txtar.File{Name: name, Data: []byte(text.String())}, nil)
	return in
}

func TestEditsOfIncludesGiveTheGraphOfAFreshLink(t *testing.T) {
	names := strings.Fields("include/a.h include/b.h include/c.h lib/c.h lib/part.c")
	for _, processor := range []string{"x86", "arm", "mips"} {
		names = append(names, path.Join("arch", processor, "include/asm/io.h"), path.Join("arch", processor, "cpu.c"))
	}
	for i := range 20 {
		names = append(names, fmt.Sprintf("%s/u%d.c", []string{"lib", "app", "app/sub", "tools"}[i%4], i))
	}
	for seed := range uint64(12) {
		random, program := rand.New(rand.NewPCG(seed, 4)), programOf(nil)
		for _, name := range names {
			program.Files = append(program.Files, randomC(random, name))
		}
		_, state := mustLink(t, program, nil)
		for step := range 40 {
			name := names[random.IntN(len(names))]
			program.Files = slices.DeleteFunc(slices.Clone(program.Files), func(in link.Input) bool { return in.Path == name })
			if random.IntN(5) > 0 {
				program.Files = append(program.Files, randomC(random, name))
			}
			var got graph.Data
			got, state = mustLink(t, program, state)
			if want, _ := mustLink(t, program, nil); dump(got) != dump(want) {
				t.Fatalf("seed %d, step %d, after an edit of %s:\n got %s\nwant %s", seed, step, name, dump(got), dump(want))
			}
		}
	}
}
