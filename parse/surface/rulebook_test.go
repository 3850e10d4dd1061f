package surface

import (
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

func TestNamesMatchAtBothEnds(t *testing.T) {
	for _, c := range []struct {
		language, name string
		want           resolve.Traits
	}{
		{"go", "github.com/go-chi/chi/v5.Router.With().Get", resolve.Watched},
		{"go", "github.com/gofiber/fiber/v2.Ctx.Get", 0},
		{"go", "github.com/gin-gonic/ginger.Engine.GET", 0},
		{"go", "net/http.Header.Get", 0},
		{"go", "database/sql.DB.Query", resolve.Known | resolve.Handed},
		{"python", "psycopg.connect().__enter__().execute", resolve.Known},
		{"python", "requests.get().json().get", 0},
		{"python", "re.compile", 0},
		{"rust", "actix_web::web::scope()…::service()::service", resolve.Watched},
		{"typescript", "express.Request.app.locals.get", 0},
		{"cobol", "open", 0},
	} {
		if got := (Watcher{}).Traits(c.language, c.name); got != c.want {
			t.Errorf("%s %s: traits %b, want %b", c.language, c.name, got, c.want)
		}
	}
	if !(Watcher{}).TakesHandlers("go", "github.com/go-chi/chi/v5.Router.With().Get") || (Watcher{}).TakesHandlers("go", "github.com/go-chi/chi/v5.Router.Route") {
		t.Error("a route's literals get nodes, and those of a group do not")
	}
}

// TestTangledMounts checks that routers mounted in each other give bounded work, and say so.
func TestTangledMounts(t *testing.T) {
	const n = 30
	d := detector{routers: map[routerID]*router{}}
	for i := range value.Identity(n) {
		r := d.router(routerID{object: i + 1})
		for j := range value.Identity(n) {
			r.mounts = append(r.mounts, mount{parent: routerID{object: j + 1}, paths: []string{"/a"}})
		}
	}
	found := d.addresses(routerID{object: 1}, address{path: "/x"})
	if len(found) > maxSteps+1 || !slices.ContainsFunc(found, func(a address) bool { return a.path[:1] == hole }) {
		t.Errorf("%d addresses; want at most %d, one of them open", len(found), maxSteps+1)
	}
}
