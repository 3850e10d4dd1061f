package source

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
)

// fakeGitHub serves acme/shop, which has no main, to a client whose clock moves only when it sleeps.
type fakeGitHub struct {
	*GitHub
	files       fstest.MapFS
	mostEntries int                                           // in a recursive listing
	intercept   func(http.ResponseWriter, *http.Request) bool // answers in its place

	lock     sync.Mutex
	clock    time.Time
	requests []string
	times    []time.Time
}

const (
	testToken  = "t0ken"
	testBranch = "release/1 #x"
)

var shop = Repository{"acme", "shop"}

func newFakeGitHub(t *testing.T) *fakeGitHub {
	f := &fakeGitHub{mostEntries: 100, clock: time.Unix(1e9, 0), files: fstest.MapFS{}}
	for _, name := range []string{"README.md", "a.go", "a/b.go", "a/c/d.go", "a/c/e.txt", "docs/50% é?.md", "z/y.go"} {
		f.files[name] = &fstest.MapFile{Data: []byte("text of " + name)}
	}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	var err error
	if f.GitHub, err = NewGitHub(GitHubConfig{APIURL: server.URL + "/api/v3/", Token: testToken}); err != nil {
		t.Fatal(err)
	}
	f.now = func() time.Time { return f.advance(0) }
	f.sleep = func(_ context.Context, d time.Duration) error { f.advance(d); return nil }
	return f
}

func (f *fakeGitHub) advance(d time.Duration) time.Time {
	f.lock.Lock()
	defer f.lock.Unlock()
	f.clock = f.clock.Add(d)
	return f.clock
}

func (f *fakeGitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.lock.Lock()
	f.requests, f.times = append(f.requests, r.URL.RequestURI()), append(f.times, f.clock)
	f.lock.Unlock()
	if f.intercept != nil && f.intercept(w, r) {
		return
	}
	route, known := strings.CutPrefix(r.URL.Path, "/api/v3/repos/acme/shop")
	tree, isTree := strings.CutPrefix(route, "/git/trees/sha-")
	switch file := f.files[strings.TrimPrefix(route, "/contents/")]; {
	case !known || r.Header.Get("Authorization") != "Bearer "+testToken:
		http.Error(w, `{"message":"Not Found"}`, http.StatusNotFound)
	case route == "":
		fmt.Fprintf(w, `{"default_branch":%q}`, testBranch)
	case route == "/commits/"+testBranch:
		fmt.Fprint(w, `{"sha":"c0ffee","commit":{"tree":{"sha":"sha-."}}}`)
	case strings.HasPrefix(route, "/commits/"):
		http.Error(w, `{"message":"No commit found"}`, http.StatusUnprocessableEntity)
	case isTree:
		f.tree(w, tree, r.URL.Query().Has("recursive"))
	case file != nil && r.URL.Query().Get("ref") == testBranch && r.Header.Get("Accept") == acceptRaw:
		_, _ = w.Write(file.Data)
	default:
		http.NotFound(w, r)
	}
}

func (f *fakeGitHub) tree(w http.ResponseWriter, dir string, recursive bool) {
	var items []string
	_ = fs.WalkDir(f.files, dir, func(name string, entry fs.DirEntry, _ error) error {
		if name == dir {
			return nil
		}
		below, _ := json.Marshal(strings.TrimPrefix(name, dir+"/"))
		if !entry.IsDir() {
			items = append(items, fmt.Sprintf(`{"path":%s,"type":"blob","mode":"100644","size":%d}`, below, len(f.files[name].Data)))
		} else if items = append(items, fmt.Sprintf(`{"path":%s,"type":"tree","sha":"sha-%s"}`, below, name)); !recursive {
			return fs.SkipDir
		}
		return nil
	})
	cut := recursive && len(items) > f.mostEntries
	if cut {
		items = items[:f.mostEntries]
	}
	fmt.Fprintf(w, `{"truncated":%t,"tree":[%s]}`, cut, strings.Join(items, ","))
}

func (f *fakeGitHub) open(t *testing.T) fs.FS {
	t.Helper()
	commit, err := f.Resolve(t.Context(), shop, "")
	if err != nil || commit.Ref != testBranch {
		t.Fatalf("got %+v and %v", commit, err)
	}
	return f.Files(t.Context(), commit)
}

func TestGitHubIsAFileSystem(t *testing.T) {
	for _, mostEntries := range []int{100, 4, 1} {
		f := newFakeGitHub(t)
		f.mostEntries = mostEntries
		files := f.open(t)
		found, err := List(t.Context(), files, ".", "**/*", true)
		if err != nil || len(found.Paths) != len(f.files) || !slices.IsSorted(found.Paths) {
			t.Fatalf("with trees cut at %d got %v and %v", mostEntries, found, err)
		}
		if err := fstest.TestFS(files, found.Paths...); err != nil {
			t.Error(err)
		}
		if text, _, err := ReadText(files, "docs/50% é?.md", 99); text != "text of docs/50% é?.md" {
			t.Errorf("got %q and %v", text, err)
		}
		for name, want := range map[string]error{"a": ErrNotFile, "a/nope": ErrNoFile, "a.go/x": ErrNoFile} {
			if _, _, err := ReadText(files, name, 9); !errors.Is(err, want) {
				t.Errorf("%s gave %v", name, err)
			}
		}
		for i := perSecond; i < len(f.times); i++ {
			if f.times[i].Sub(f.times[i-perSecond]) < time.Second {
				t.Fatalf("more than %d requests in a second: %v", perSecond, f.times)
			}
		}
	}
}

func TestGitHubQuotaIsSpared(t *testing.T) {
	f := newFakeGitHub(t)
	f.mostEntries = 4
	read := func() int {
		before := len(f.requests)
		if _, _, err := ReadText(f.open(t), "a/b.go", 9); err != nil {
			t.Fatal(err)
		}
		return len(f.requests) - before
	}
	first, again := read(), read()
	if f.advance(cacheAge); again != 0 || read() != first {
		t.Errorf("the cache does not last a minute: %q", f.requests)
	}
	if found, err := List(t.Context(), f.open(t), ".", "a/**/*.go", true); err != nil || !slices.Equal(found.Paths, []string{"a/b.go", "a/c/d.go"}) ||
		strings.Contains(strings.Join(f.requests, " "), "sha-z") {
		t.Errorf("got %v and %v after %q", found, err, f.requests)
	}
}

func TestGitHubRefusals(t *testing.T) {
	f := newFakeGitHub(t)
	for _, c := range []struct {
		repo      Repository
		ref, want string
	}{
		{Repository{"acme", "gone"}, "", "Repository not found: acme/gone"},
		{shop, "main", "Unable to resolve reference: main"},
		{shop, "../../other", "Unable to resolve reference: ../../other"},
	} {
		if _, err := f.Resolve(t.Context(), c.repo, c.ref); fmt.Sprint(err) != c.want || strings.Contains(strings.Join(f.requests, " "), "other") {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
	f.token = ""
	if _, err := f.Resolve(t.Context(), Repository{"acme", "gone"}, ""); fmt.Sprint(err) != "Repository not found: acme/gone" {
		t.Errorf("with no token: %v", err)
	}
	for address, valid := range map[string]bool{
		"https://github.com/acme/shop": true, "https://GitHub.com/acme/shop.git": true, "https://www.github.com/acme/shop/": true,
		"github.com/acme/shop": false, "https://github.com/acme": false, "https://github.com/acme/shop/tree/dev": false, "https://github.com/acme/..": false,
		"https://github.com.example/acme/shop": false, "https://u:p@github.com/acme/shop": false, "https://github.com/acme/a%3Fb": false,
	} {
		if repo, err := f.Parse(address); valid && repo != shop || !valid && !errors.Is(err, ErrGitHubURL) {
			t.Errorf("%s gave %v and %v", address, repo, err)
		}
	}
}

func TestGitHubRateLimits(t *testing.T) {
	for _, c := range []struct {
		status, refusals int
		headers          string
		requests         int
		waited           time.Duration
		says             string
	}{
		{429, 2, "Retry-After=7", 3, 14 * time.Second, "<nil>"},
		{403, 1, "X-RateLimit-Remaining=0&X-RateLimit-Reset=1000000030", 2, 30 * time.Second, "<nil>"},
		{403, 9, "Retry-After=7", 3, 14 * time.Second, "rate limit"},
		{403, 9, "X-RateLimit-Remaining=0&X-RateLimit-Reset=1000001800", 1, 0, "try again in 30m0s"},
		{403, 9, "X-RateLimit-Remaining=5&X-RateLimit-Reset=1000000030", 1, 0, "403: not for …"},
		{401, 9, "", 1, 0, "check GITHUB_TOKEN"},
	} {
		f := newFakeGitHub(t)
		f.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
			if len(f.requests) > c.refusals {
				return false
			}
			headers, _ := url.ParseQuery(c.headers)
			for name := range headers {
				w.Header().Set(name, headers.Get(name))
			}
			http.Error(w, `{"message":"not for `+testToken+`"}`, c.status)
			return true
		}
		start := f.now()
		_, err := f.Resolve(t.Context(), shop, testBranch)
		if waited := f.now().Sub(start); !strings.Contains(fmt.Sprint(err), c.says) || len(f.requests) != c.requests || waited != c.waited {
			t.Errorf("%+v: got %v after %d requests and %v", c, err, len(f.requests), waited)
		}
	}
}

func TestGitHubTokenGoesToNoOtherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "authorization [%s]", r.Header.Get("Authorization"))
	}))
	defer other.Close()
	f := newFakeGitHub(t)
	f.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		moved := strings.Replace(r.URL.RequestURI(), "/old/", "/shop/", 1) // a renamed repository, which needs the token
		if strings.HasSuffix(r.URL.Path, "README.md") {
			moved = other.URL
		}
		if moved != r.URL.RequestURI() {
			http.Redirect(w, r, moved, http.StatusFound)
		}
		return moved != r.URL.RequestURI()
	}
	commit, err := f.Resolve(t.Context(), Repository{"acme", "old"}, testBranch)
	if err != nil {
		t.Fatal(err)
	}
	if text, _, err := ReadText(f.Files(t.Context(), commit), "README.md", 99); text != "authorization []" {
		t.Errorf("the other host got %q (%v)", text, err)
	}
}
