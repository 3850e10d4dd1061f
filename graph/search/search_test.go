package search

import (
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
