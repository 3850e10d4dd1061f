package session

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/trailmark-mcp/trailmark/session/source"
)

func TestOpenFromGitHub(t *testing.T) {
	hashes := map[string]string{"main": strings.Repeat("a", 40), "release/v1": strings.Repeat("b", 40), "broken": strings.Repeat("c", 40), "odd": "../x"}
	var requests, downloads atomic.Int64
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		kind, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/repos/acme/shop/"), "/")
		switch {
		case kind == "commits" && hashes[name] != "":
			fmt.Fprintf(w, `{"sha":%q,"commit":{"tree":{"sha":"t"}}}`, hashes[name])
		case kind == "tarball":
			http.Redirect(w, r, "/repos/acme/shop/archive/"+name, http.StatusFound)
		case kind == "archive" && name != hashes["broken"]:
			downloads.Add(1)
			compressed := gzip.NewWriter(w)
			archive := tar.NewWriter(compressed)
			check(t, archive.AddFS(fstest.MapFS{
				"top/a.go": {Data: []byte("package p\nfunc " + strings.ToUpper(name[:1]) + "() {}\n")}, "top/.gitignore": {Data: []byte("*.go\n")},
			}), archive.Close(), compressed.Close())
		default:
			http.NotFound(w, r)
		}
	}))
	defer api.Close()

	f := newFixture(t)
	f.config.Roots = []string{f.root}
	open := func(url, ref string) (*Session, error) {
		github := func() (*source.GitHub, error) { return source.NewGitHub(source.GitHubConfig{APIURL: api.URL}) }
		return f.registry().Open(t.Context(), "", Options{Path: url, Ref: ref, GitHub: github})
	}
	const url = "https://github.com/acme/shop"
	for _, c := range []struct {
		ref, functions string
		downloads      int64
	}{{"", "A", 1}, {"release/v1", "B", 2}, {"main", "A", 2}} {
		s, err := open(url+".git", c.ref)
		check(t, err)
		_, err = f.expect(s.State, c.functions).Lines("a.go")
		if info := s.Info(); err != nil || info.URL != url || info.Commit != hashes[info.Ref] || downloads.Load() != c.downloads {
			t.Errorf("%q gave %+v after %d downloads, %v", c.ref, info, downloads.Load(), err)
		}
	}
	before := requests.Load()
	if s, err := open(url, hashes["main"]); err != nil || requests.Load() != before || !s.Info().LoadedFromSnapshot {
		t.Errorf("a commit that is in the cache took %d requests: %v", requests.Load()-before, err)
	}

	for ref, says := range map[string]string{"broken": "404", "odd": "GITHUB_API_URL"} {
		if _, err := open(url, ref); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s gave %v", ref, err)
		}
	}
	if kept, _ := filepath.Glob(filepath.Join(f.config.CacheDir, "github/*/*/*/*")); len(kept) != 2 {
		t.Errorf("the cache holds %v", kept)
	}
	if _, err := open("https://me:secret@github.com/acme/shop", ""); !errors.Is(err, source.ErrGitHubURL) || strings.Contains(err.Error(), "secret") {
		t.Errorf("an address with a credential gave %v", err)
	}
}

func TestOldDownloadsGo(t *testing.T) {
	downloads, now := t.TempDir(), time.Now()
	at := func(hours int) string { return filepath.Join(downloads, "host/owner/repo", fmt.Sprint(hours)) }
	for hours := 1; hours < 48; hours++ {
		check(t, os.MkdirAll(at(hours), 0o700), os.Chtimes(at(hours), now, now.Add(-time.Duration(hours)*time.Hour)))
	}
	for _, c := range []struct{ days, lastKept int }{{0, 24}, {2, 20}, {31, 0}} {
		pruneDownloads(downloads, now.Add(time.Duration(c.days)*24*time.Hour-time.Minute))
		if kept, _ := filepath.Glob(filepath.Join(downloads, "*/*/*/*")); len(kept) != c.lastKept || c.lastKept > 0 && !exists(at(c.lastKept)) {
			t.Errorf("after %d days, %d are kept", c.days, len(kept))
		}
	}
}
