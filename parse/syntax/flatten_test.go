package syntax

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/swift"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
)

func flatRows(tree *Tree) (rows []string) {
	var visit func(n Node, depth int)
	visit = func(n Node, depth int) {
		rows = append(rows, fmt.Sprint(depth, n.Kind(), n.FieldName(), n.Start(), n.End(), n.IsNamed(), n.HasError()))
		for child := range n.All() {
			if child.Parent() != n {
				rows = append(rows, "wrong parent")
			}
			visit(child, depth+1)
		}
	}
	visit(tree.Root(), 0)
	return rows
}

// cursorRows walks the same source through the runtime's own interface.
func cursorRows(t *testing.T, g *Grammar, src []byte) (rows []string) {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(sitter.NewLanguage(g.load().language))
	tree, err := parser.ParseCtx(t.Context(), nil, src)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	for depth := 0; ; {
		n := cursor.CurrentNode()
		rows = append(rows, fmt.Sprint(depth, n.Type(), cursor.CurrentFieldName(), n.StartByte(), n.EndByte(), n.IsNamed(), n.HasError()))
		if cursor.GoToFirstChild() {
			depth++
			continue
		}
		for ; !cursor.GoToNextSibling(); depth-- {
			if !cursor.GoToParent() {
				return rows
			}
		}
	}
}

// The runtime is given each grammar as its module has it, and reads with its own lexer.
func TestFlatTreeEqualsTheRuntimes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for g, source := range map[*Grammar]string{
		Bundled(tsx.GetLanguage):                 "// é\nexport class A<T> extends B { m(x = 1, /* c */ ...r: T[]) { return <p a={x}>{`t${r}`}</p> } }\nconst f = async ({ a }) => a?.b",
		Bundled(java.GetLanguage):                "\ufeffpackage p;\r\n@N(a = 1) class A<T> { /* c */ int f(int... xs) { for (int x : xs) if (x > 0) g(() -> \"s\"); return 0; } }",
		Upstream(python.Language):                "@d\nclass A(B):\n    async def f(self, *a: int) -> T:\n        # c\n        return [x for x in a if x not in t'{x!r}']\n",
		Bundled(ruby.GetLanguage):                "class A < B\n  def f(a, &b)\n    g a do |x|\n      <<~T + :s\n        #{x} 😀\n      T\n    end\n  end\nend\n",
		Bundled(swift.GetLanguage, PlainScanner): "struct A<T>: B {\n  // c\n  func f(_ x: T?) throws -> Int {\n    g(x!)\n      .map { $0 ?? #\"é \\#(x) .a \\#(x)\"# }\n  }\n}\n",
	} {
		if tree := g.Parse([]byte(source)); tree.Root().HasError() {
			t.Errorf("%q does not parse", source)
		}
		for round := range 120 {
			if round == 20 { // enough for the grammar to be tuned
				g.Parse(bytes.Repeat([]byte(" "), 1<<20))
			}
			src := []byte(source + strings.Repeat(" ", round%3*30)) // no token near the end is remembered
			for range round % 4 {                                   // damage it
				at := random.IntN(len(src))
				src = slices.Delete(src, at, min(len(src), at+random.IntN(6)))
			}
			if g.plainScanner { // Swift's can loop without one
				src = append(src, '\n')
			}
			tree := g.Parse(src)
			if got, want := flatRows(tree), cursorRows(t, g, src); !slices.Equal(got, want) {
				t.Fatalf("%q\n got %q\nwant %q", src, got, want)
			}
			tree.Release()
		}
	}
}

func TestSpans(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		var src string
		for range random.IntN(8) {
			src += strings.Repeat("x", random.IntN(3)*random.IntN(50)) + "\n"[random.IntN(2):]
		}
		tree := &Tree{src: src}
		for at := range len(src) + 1 {
			line, col := uint32(strings.Count(src[:at], "\n")+1), uint32(at-strings.LastIndexByte(src[:at], '\n')-1)
			if got := tree.SpanOf(uint32(at), uint32(at)); got != (Span{line, col, line, col}) {
				t.Fatalf("offset %d of %q is at %v, want %d:%d", at, src, got, line, col)
			}
		}
	}
}
