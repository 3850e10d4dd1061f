package syntax

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"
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

func TestFlatTreeEqualsTheRuntimes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for g, source := range map[*Grammar]string{
		Bundled(tsx.GetLanguage):  "// é\nexport class A<T> extends B { m(x = 1, /* c */ ...r: T[]) { return <p a={x}>{`t${r}`}</p> } }\nconst f = async ({ a }) => a?.b",
		Bundled(java.GetLanguage): "package p; @N(a = 1) class A<T> { /* c */ int f(int... xs) { for (int x : xs) if (x > 0) g(() -> \"s\"); return 0; } }",
		Upstream(python.Language): "@d\nclass A(B):\n    async def f(self, *a: int) -> T:\n        # c\n        return [x for x in a if x not in t'{x!r}']\n",
	} {
		if tree := g.Parse([]byte(source)); tree.Root().HasError() {
			t.Errorf("%q does not parse", source)
		}
		for round := range 60 {
			src := []byte(source)
			for range round % 4 { // damage it
				at := random.IntN(len(src))
				src = slices.Delete(src, at, min(len(src), at+random.IntN(6)))
			}
			if got, want := flatRows(g.Parse(src)), cursorRows(t, g, src); !slices.Equal(got, want) {
				t.Fatalf("%q\n got %q\nwant %q", src, got, want)
			}
		}
	}
}
