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
// Its includes come from a source of their own, so that they can change alone.
func randomC(includes, random *rand.Rand, name string) link.Input {
	var text strings.Builder
	for range includes.IntN(3) {
		fmt.Fprintf(&text, "#include <%s>\n", []string{"a.h", "a.h", "b.h", "c.h", "asm/io.h", "stdio.h", "part.c"}[includes.IntN(7)])
	}
	forms := []string{
		"void f#(void);", "static void f#(void) {}", "%define f#() 0", "%define f# f0", "void f#(void) {}",
		"void f#(void) {}\nEXPORT_SYMBOL(f#);", "void __weak f#(void) {}",
		"typedef struct { void (*run)(void); } T; static T v = { use };", "T *f#(void) {}",
		"extern void (*f#)(void);", "void (*f#)(void) = use;",
	}
	for range random.IntN(3) {
		fmt.Fprintln(&text, strings.NewReplacer("#", fmt.Sprint(random.IntN(3)), "%", "#").Replace(forms[random.IntN(len(forms))]))
	}
	text.WriteString("static void use(void) { f0(); f1()->run(); f2()->run(); }\n")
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
		bodies := map[string]uint64{}
		write := func(name string) link.Input {
			if bodies[name] == 0 || random.IntN(2) == 0 {
				bodies[name] = random.Uint64()
			}
			return randomC(random, rand.New(rand.NewPCG(bodies[name], 5)), name)
		}
		for _, name := range names {
			program.Files = append(program.Files, write(name))
		}
		_, state := mustLink(t, program, nil)
		for step := range 40 {
			name := names[random.IntN(len(names))]
			program.Files = slices.DeleteFunc(slices.Clone(program.Files), func(in link.Input) bool { return in.Path == name })
			if random.IntN(5) > 0 {
				program.Files = append(program.Files, write(name))
			}
			var got graph.Data
			got, state = mustLink(t, program, state)
			if want, _ := mustLink(t, program, nil); dump(got) != dump(want) {
				t.Fatalf("seed %d, step %d, after an edit of %s:\n got %s\nwant %s", seed, step, name, dump(got), dump(want))
			}
		}
	}
}
