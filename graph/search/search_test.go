package search

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
)

func TestSearch(t *testing.T) {
	g := graphtest.Names()
	graphtest.Equal(t, "contains", graphtest.IDs(g, Nodes(g, "Store", Contains)[:3]), "app.store:Store, app.store, app.store:Store.save")
	graphtest.Equal(t, "exact", graphtest.IDs(g, Nodes(g, "dumps", Exact)), "app.store:dumps, proxy.external:json.dumps")
	graphtest.Equal(t, "suffix", graphtest.IDs(g, Nodes(g, "Store.save", Suffix)), "app.store:Store.save, app.store:DiskStore.save")
	graphtest.Equal(t, "kind", graphtest.IDs(g, Nodes(g, "store", Contains, graph.Class)), "app.store:Store")
	graphtest.Equal(t, "no unresolved", graphtest.IDs(g, Nodes(g, "connect", Contains)), "app.store:connect")
	graphtest.Equal(t, "proxies", graphtest.IDs(g, Nodes(g, "connect", Contains, graph.Proxy)), "proxy.unresolved:db.connect")
}

func TestFoldingAgreesWithToLower(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []string{"@", "A", "Z", "[", "`", "a", "z", "{", "k", "\u212a", "É", "é", "\x00"}
	word := func(most int) (text string) {
		for range random.IntN(most) {
			text += letters[random.IntN(len(letters)-4*min(random.IntN(8), 1))]
		}
		return text
	}
	for range 2000 {
		f := newFolder(strings.ToLower(word(3)))
		for range 10 {
			if text := word(30); f.holds(text) != strings.Contains(strings.ToLower(text), string(f.lower)) {
				t.Fatalf("%q in %q: got %t", f.lower, text, f.holds(text))
			}
		}
	}
}
