package urls

import "testing"

func TestRequestsFitRoutes(t *testing.T) {
	const whole, partial, guessed, never = 0, 1, 2, -1
	for _, c := range []struct {
		url, route string
		tier       int
	}{
		{"/users/7?full=1#top", "/users/:id", whole},
		{"http://me:pw@[::1]:80/users/…", "/users/{id:[^/]+}", whole},
		{"http://localhost:…/users/7", `/users/(?P<id>\d+)/`, whole},
		{"/users/me", `/users/(?P<id>\d+)/`, never},
		{"/users/{id}", "/users/[id]", whole},
		{"/users…", "/users", whole},
		{"/users", "/users/:id?", whole},
		{"/users", "/users/:id", never},
		{"/users/7/posts", "/users/:id", never},
		{"/files/a/b", "/files/<path:name>", whole},
		{"/files/a/b", "/files/<name:path>", whole},
		{"/users/me", "/users/<id:int>", never},
		{"/files/a/b", "/files/{name...}", whole},
		{"/files/a/b", "/files/[...name]", whole},
		{"/files/a", "/*", never},
		{"/report/7.pdf", "/report/:id.pdf", whole},
		{"/report/….csv", "/report/{id}.pdf", never},
		{"/books:search", "/books:search", whole},
		{"/books:export", "/books:search", never},
		{"/users", "/api/users", never},
		{"…/users", "/api/users", partial},
		{"…/users", "/teams/:team/users", never},
		{"…/…/users", "/api/users", partial},
		{"/api/users", "…/users", partial},
		{"/users/…", "/users/me", guessed},
		{"/api/users/…", "/api/:team/list", never},
		{"/…", "/users", never},
	} {
		tier := never
		if f, ok := ParseTarget(c.url).Fits(ParseRoute(c.route)); ok {
			tier = f.Tier()
		}
		if tier != c.tier {
			t.Errorf("%s fits %s at tier %d; want %d", c.url, c.route, tier, c.tier)
		}
	}
}
