package urls

import (
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
)

func routesOf(labels string) (all []graph.Entrypoint) {
	for label := range strings.SplitSeq(labels, ", ") {
		method, path, _ := strings.Cut(label, " ")
		all = append(all, graph.Entrypoint{Method: method, Path: path})
	}
	return all
}

func labelsOf(routes []graph.Entrypoint) string {
	var labels []string
	for _, e := range routes {
		labels = append(labels, e.Label())
	}
	return strings.Join(labels, ", ")
}

func TestEverySpellingOfAParameterNamesEveryOther(t *testing.T) {
	spellings := strings.Fields(`{id} :id <id> <int:id> <id:int> {id:int} {id:[0-9]+} [id] (?P<id>\d+) :id(\d+) {id?} :id?`)
	for _, declared := range spellings {
		want := "GET /users/" + declared + "/posts"
		all := routesOf("GET /users/me/posts, GET /users/{id}, POST /users/{id}/posts, GET /teams/{id}/posts, GET /*, " + want)
		for _, asked := range append(spellings, "42", "${id}") {
			name, ok := ParseName("GET /users/" + asked + "/posts")
			if got := labelsOf(name.Among(all)); !ok || got != want {
				t.Errorf("%s finds %q, want %s", asked, got, want)
			}
		}
	}
}

func TestANameFindsItsClosestRoutes(t *testing.T) {
	for _, c := range []struct{ routes, name, want string }{
		{"GET /u/{id}, GET /u/me", "/u/me", "GET /u/me"},
		{"GET /u/{id}, GET /u/me", "/u/:name", "GET /u/{id}"},
		{"GET /u/me", "/u/{id}", ""},
		{"GET /u/{id}, DELETE /u/:key", "/u/42", "GET /u/{id}, DELETE /u/:key"},
		{"GET /u/{id}, DELETE /u/{id}", "delete  /u/42", "DELETE /u/{id}"},
		{"ANY /u, POST /u", "POST /u", "POST /u"},
		{"ANY /u, POST /u", "GET /u", "ANY /u"},
		{"GET /u/{id}", "Get https://me:pw@example.com:8/u/42?next=/a/b#top", "GET /u/{id}"},
		{"GET /u/{id}", "localhost:8000/u/42", "GET /u/{id}"},
		{"GET /u/{id}", "GET u/42 HTTP/1.1", "GET /u/{id}"},
		{"GET /, GET /{page}", "http://example.com?a=/b", "GET /"},
		{"GET /, GET /{page}", "/about", "GET /{page}"},
		{"GET /u/<int:id>, GET /u/<name>", "/u/42", "GET /u/<int:id>"},
		{"GET /u/<int:id>, GET /u/<name>", "/u/ann", "GET /u/<name>"},
		{"GET /u/<int:id>, GET /u/<name>", "/u/{id:int}", "GET /u/<int:id>"},
		{"GET /p/<uuid:id>, GET /p/<key>", "/p/5f0c2a1e-9d1b-4c55-8a0e-1b2c3d4e5f60", "GET /p/<uuid:id>"},
		{"GET /p/<uuid:id>, GET /p/<key>", "/p/ann", "GET /p/<key>"},
		{"GET /p/<uuid:id>", "/p/42", "GET /p/<uuid:id>"},
		{"GET /u/{id}, GET /u/{id}.json", "/u/1.json", "GET /u/{id}.json"},
		{"GET /a/{x}/c, GET /a/b/{y}", "/a/b/c", "GET /a/b/{y}"},
		{"GET /u, GET /u/", "/u/", "GET /u/"},
		{"GET /u/", "/u", "GET /u/"},
		{"GET /u, GET /u/{id?}", "/u", "GET /u"},
		{"GET /u/{id?}", "/u", "GET /u/{id?}"},
		{"GET /Items/{id}", "/items/1", "GET /Items/{id}"},
		{"GET /files/*path, GET /files/{id}", "/files/a/b", "GET /files/*path"},
		{"GET /files/*path, GET /files/{id}", "/files/a", "GET /files/{id}"},
		{"GET /files/*path, GET /files/{id}", "/files/{rest...}", "GET /files/*path"},
		{"GET /t/:id(/:size)", "/t/1", "GET /t/:id(/:size)"},
		{"GET /t/:id(/:size)", "/t/1/200", "GET /t/:id(/:size)"},
		{"GET /t/:id(/:size)", "/t/:id(/:size)", "GET /t/:id(/:size)"},
		{"GET /(p/:id)/search, GET /a/search", "/p/1/search", "GET /(p/:id)/search"},
		{"GET /(p/:id)/search", "/b/search", ""},
		{"GET …/u/{id}", "/api/u/1", "GET …/u/{id}"},
		{"GET …/u/{id}, GET /api/u/{id}", "/api/u/1", "GET /api/u/{id}"},
		{"GET …, ANY /*", "/", ""},
		{"GET …, ANY /*", "/u/1", ""},
		{"GET /u, ANY /*", "/*", "ANY /*"},
		{"GET /api/u/{id}", "/u/1", ""},
	} {
		name, ok := ParseName(c.name)
		if got := labelsOf(name.Among(routesOf(c.routes))); !ok || got != c.want {
			t.Errorf("%s among %s: got %q, want %q", c.name, c.routes, got, c.want)
		}
	}
}

func TestOtherNamesAreNoRoutes(t *testing.T) {
	for _, text := range []string{"get", "src/app.py:3", "os/exec.Command", "store:Disk.Save", "operator +", "@api/app:start", "unsigned int"} {
		if name, ok := ParseName(text); ok {
			t.Errorf("%s was read as %+v", text, name)
		}
	}
}

func TestNearRoutes(t *testing.T) {
	all := routesOf("GET /, GET /teams/{id}, GET /api/users, POST /api/users/{id}, GET /api/users/{id}/posts, GET /invoices")
	for asked, want := range map[string]string{
		"GET /api/users/1": "POST /api/users/{id}", "/users/1": "POST /api/users/{id}", "/invoice": "GET /invoices",
		"/api/user/1/posts": "GET /api/users/{id}/posts", "/nothing": "",
	} {
		name, _ := ParseName(asked)
		if near := name.Near(all); labelsOf(near[:min(len(near), 1)]) != want {
			t.Errorf("near %s: got %s, want %q first", asked, labelsOf(near), want)
		}
	}
}
