package explorer

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

func TestMain(m *testing.M) { tooltest.Main(m) }

// site is a repository that is being served.
type site struct {
	*tooltest.Repo
	door *Door
}

func shop(t *testing.T) site {
	return serve(t, tooltest.Open(t, tooltest.Archive(t, "testdata/shop.txtar").Files))
}

func siteOf(t *testing.T, archive string) site {
	return serve(t, tooltest.Open(t, txtar.Parse([]byte(archive)).Files))
}

func serve(t *testing.T, r *tooltest.Repo) site {
	door, err := Listen(DefaultAddr)
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- Serve(ctx, door, r.Caller) }()
	t.Cleanup(func() {
		if stop(); <-ended != nil {
			t.Error("the server ended with an error")
		}
	})
	return site{r, door}
}

// send makes a request. The headers are names and values in turn.
func (s site) send(method, path, body string, headers ...string) (*http.Response, string) {
	s.T.Helper()
	request, err := http.NewRequestWithContext(s.T.Context(), method, "http://"+s.door.listener.Addr().String()+path, strings.NewReader(body))
	if err != nil {
		s.T.Fatal(err)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Add(pair[0], pair[1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	reply, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		s.T.Fatal(err)
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	return reply, string(text)
}

func (s site) cookie() string { return s.door.cookieName() + "=" + s.door.token }

func (s site) post(name, args string) (status int, body string) {
	s.T.Helper()
	reply, body := s.send(http.MethodPost, "/api/"+name, args, "Cookie", s.cookie())
	return reply.StatusCode, body
}

func ask[T any](s site, name, args string) (answer T) {
	s.T.Helper()
	if status, body := s.post(name, args); status != http.StatusOK || json.Unmarshal([]byte(body), &answer) != nil {
		s.T.Fatalf("%s %s: %d %s", name, args, status, body)
	}
	return answer
}

func TestOnlyLoopbackIsBound(t *testing.T) {
	for _, addr := range []string{"0.0.0.0:0", "[::]:0", "192.0.2.1:0", "example.invalid:0", "a:b:c"} {
		if _, err := Listen(addr); err == nil || !strings.Contains(err.Error(), "only on loopback") {
			t.Errorf("%s: %v", addr, err)
		}
	}
	tokens := map[string]bool{}
	for _, addr := range []string{"0", ":0", "localhost:0", DefaultAddr} {
		door, err := Listen(addr)
		if err != nil {
			t.Fatal(err)
		}
		if door.Close(); !strings.HasPrefix(door.URL(), "http://127.0.0.1:") || len(door.token) < 26 || tokens[door.token] {
			t.Errorf("%s gives %s", addr, door.URL())
		}
		tokens[door.token] = true
	}
}

func TestTheGuard(t *testing.T) {
	s := shop(t)
	own, token := "http://"+s.door.listener.Addr().String(), "?token="+s.door.token
	for _, target := range []string{"GET /", "GET /page/main.js", "POST /api/graph_summary"} {
		for _, c := range []struct {
			query   string
			headers []string
			want    int
		}{
			{token, nil, 200},
			{"", []string{"Cookie", s.cookie()}, 200},
			{"", []string{"Cookie", s.cookie(), "Origin", own}, 200},
			{"", []string{"Cookie", s.door.cookieName() + "=planted; " + s.cookie()}, 200},
			{token, []string{"Host", "localhost:9", "Origin", "http://localhost:9"}, 200}, // a forwarded port
			{"", nil, 401},
			{"?token=", nil, 401},
			{token + "A", nil, 401},
			{"", []string{"Cookie", s.door.cookieName() + "="}, 401},
			{"", []string{"Cookie", "trailmark-1=" + s.door.token}, 401},
			{token, []string{"Host", "example.invalid"}, 403},
			{token, []string{"Host", "127.0.0.1.example.invalid:80"}, 403},
			{token, []string{"Host", "example.invalid", "Origin", "http://example.invalid"}, 403},
			{token, []string{"Origin", "https://example.invalid"}, 403},
			{token, []string{"Origin", "null"}, 403},
			{token, []string{"Origin", own, "Origin", "null"}, 403},
			{"", []string{"Cookie", s.cookie(), "Origin", "http://127.0.0.1:1"}, 403},
		} {
			method, path, _ := strings.Cut(target, " ")
			reply, body := s.send(method, path+c.query, "{}", c.headers...)
			if reply.StatusCode != c.want || c.want != 200 && (len(reply.Cookies()) > 0 || strings.Contains(body, s.door.token)) {
				t.Errorf("%s%s %v: %d %.80s", target, c.query, c.headers, reply.StatusCode, body)
			}
			csp := reply.Header.Get("Content-Security-Policy")
			if !strings.HasPrefix(csp, "default-src 'none'") || !strings.Contains(csp, "frame-ancestors 'none'") || strings.Contains(csp, "unsafe") || strings.Contains(csp, "*") {
				t.Errorf("%s has the policy %q", target, csp)
			}
		}
	}
	reply, _ := s.send(http.MethodGet, "/"+token, "")
	if c := reply.Cookies(); len(c) != 1 || c[0].Name+"="+c[0].Value != s.cookie() || !c[0].HttpOnly || c[0].SameSite != http.SameSiteStrictMode {
		t.Errorf("the cookies are %v", c)
	}
}

func TestOnlyReadOnlyToolsAreOffered(t *testing.T) {
	s, isOffered := shop(t), map[string]bool{}
	for _, each := range offered(new(preparation)) {
		if !each.ReadOnly || each.OpenWorld || isOffered[each.Name] {
			t.Errorf("%s may not be offered", each.Name)
		}
		isOffered[each.Name] = true
	}
	for _, each := range tools.Catalog() {
		if status, _ := s.post(each.Name, "{}"); (status != http.StatusNotFound) != slices.Contains(fromCatalog, each.Name) {
			t.Errorf("%s: status %d", each.Name, status)
		}
	}
	if _, body := s.post("callers_of", `{"name": "Store.save"}`); !strings.Contains(body, "place_order") {
		t.Errorf("callers_of gives %s", body)
	}
	for _, bad := range [][2]string{{"callers_of", "[1]"}, {"callers_of", "null"}, {"folder", `{"path": "../"}`}, {"source", `{"path": "db/store.py", "last": 0}`},
		{"mermaid", `{"picture": "{"}`}, {"mermaid", `{"picture": "{\"direction\": \"TB\", \"arrows\": [{\"to\": 3}]}"}`}} {
		if status, body := s.post(bad[0], bad[1]); status != http.StatusBadRequest || !strings.HasPrefix(body, `{"error":`) || strings.Contains(body, "fault in trailmark") {
			t.Errorf("%v: %d %s", bad, status, body)
		}
	}
}

func TestThePageNamesNoOtherHost(t *testing.T) {
	files, _ := page.ReadDir("page")
	s := shop(t)
	for _, f := range files {
		reply, text := s.send(http.MethodGet, "/page/"+f.Name(), "", "Cookie", s.cookie())
		if reply.StatusCode != http.StatusOK || reply.Header.Get("Content-Type") == "" || strings.Contains(strings.ReplaceAll(text, "http://www.w3.org/2000/svg", ""), "://") {
			t.Errorf("%s: status %d, type %q, or an address", f.Name(), reply.StatusCode, reply.Header.Get("Content-Type"))
		}
	}
}

func TestAnEditionChangesOnlyWithTheRepository(t *testing.T) {
	s := shop(t)
	last := ask[edition](s, "edition", `{"texts": true}`)
	for _, c := range []struct {
		what    string
		do      func()
		changes bool
	}{
		{"a question", func() { s.post("taint_flows", "{}") }, false},
		{"an edit", func() { s.Edit("db/store.py", "+= 1", "+= 2") }, true},
		{"a note", func() { s.Ask("annotate_node", "name=Store.save", "kind=finding", "description=x") }, true},
		{"a document", func() { s.Edit("docs/refunds.md", "needs", "has") }, true},
		{"nothing", func() {}, false},
	} {
		c.do()
		now := ask[edition](s, "edition", `{"texts": true}`)
		if (now.State != last.State || now.Head != last.Head || now.Texts != last.Texts) != c.changes {
			t.Errorf("after %s: %v, then %v", c.what, last, now)
		}
		last = now
	}
}

func TestTheCostlyViewsArePreparedUnasked(t *testing.T) {
	r := tooltest.Open(t, tooltest.Archive(t, "testdata/shop.txtar").Files)
	var ahead preparation
	all := offered(&ahead)
	for i, name := range chores { // a wrong argument would end a chore at once
		each := all[slices.IndexFunc(all, func(each *tool.Tool) bool { return each.Name == name })]
		if _, err := each.Call(t.Context(), r.Caller, argumentsOf(name)); err != nil && !strings.Contains(err.Error(), "base: ") || ahead.due()[i] != name {
			t.Errorf("%s: %v", name, err)
		}
	}
	if ahead.run(t.Context(), r.Caller, all); len(ahead.due()) > 0 {
		t.Errorf("%q are still due", ahead.due())
	}
}

func TestADeclarationListsWhatItHolds(t *testing.T) {
	s := siteOf(t, `
-- a.py --
SIZE = 1
class Base:
    def run(self): pass
class Job(Base):
    name = ""
    def run(self): pass
`)
	for args, want := range map[string]string{
		`{"path": "a.py"}`:     "members [a:SIZE a:Base >a:Base.run a:Job >a:Job.run] bases [] heirs []",
		`{"name": "Job"}`:      "members [a:Job.name a:Job.run] bases [a:Base] heirs []",
		`{"name": "Base"}`:     "members [a:Base.run] bases [] heirs [a:Job]",
		`{"name": "Job.run"}`:  "members [] bases [a:Base.run] heirs []",
		`{"name": "Base.run"}`: "members [] bases [] heirs [a:Job.run]",
		`{"name": "a:SIZE"}`:   "members [] bases [] heirs []",
	} {
		d := ask[declaration](s, "declaration", args)
		ids := func(all []member) (found []string) {
			for _, m := range all {
				found = append(found, map[bool]string{true: ">"}[m.Nested]+m.ID)
			}
			return found
		}
		if got := fmt.Sprint("members ", ids(d.Members), " bases ", ids(d.Bases), " heirs ", ids(d.Heirs)); got != want {
			t.Errorf("%s: %s", args, got)
		}
	}
}
