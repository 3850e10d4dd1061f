package session

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/snapshot"
)

// hub is a GitHub on which every repository is at one commit.
type hub struct {
	*fixture
	url string

	mu       sync.Mutex
	id       int
	commit   string
	archived fstest.MapFS
	tree     string // the entries of its listing; empty if it gives none
}

func newHub(t *testing.T) *hub {
	t.Parallel() // requests are paced
	h := &hub{fixture: newFixture(t), id: 1, archived: fstest.MapFS{"top/a.go": {Data: []byte("package p\nfunc A() {}\n")}}}
	h.push("a", 1)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		switch parts := append(strings.Split(r.URL.Path, "/"), ""); {
		case parts[4] == "":
			fmt.Fprintf(w, `{"id":%d}`, h.id)
		case parts[4] == "commits":
			fmt.Fprintf(w, `{"sha":%q,"commit":{"tree":{"sha":"t"}}}`, h.commit)
		case parts[4] == "git" && h.tree != "":
			fmt.Fprintf(w, `{"tree":[%s]}`, h.tree)
		case parts[4] == "tarball":
			compressed := gzip.NewWriter(w)
			archive := tar.NewWriter(compressed)
			check(t, archive.AddFS(h.archived), archive.Close(), compressed.Close())
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(api.Close)
	h.url, h.config.DataDir = api.URL, t.TempDir()
	return h
}

func (h *hub) push(digit string, id int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.commit, h.id = strings.Repeat(digit, 40), id
}

// visit opens a repository or a folder, and returns its graph too.
func (h *hub) visit(path string) (*Session, *graph.Graph) {
	h.Helper()
	if !filepath.IsAbs(path) {
		path = "https://github.com/" + path
	}
	github := func() (*source.GitHub, error) { return source.NewGitHub(source.GitHubConfig{APIURL: h.url}) }
	s, err := h.registry().Open(h.Context(), "", Options{Path: path, GitHub: github})
	check(h.T, err)
	return s, h.expect(s.State, "A").Graph()
}

func (h *hub) hasNotes(path, want string) {
	h.Helper()
	s, _ := h.visit(path)
	o := h.expect(s.State, "A").Overlay()
	var got []string
	for _, n := range o.Noted() {
		for _, note := range o.NotesOn(n) {
			got = append(got, note.Description)
		}
	}
	if strings.Join(got, " ") != want {
		h.Errorf("%s has the notes %q, want %q", path, got, want)
	}
}

func TestNotesOutliveAPushAndARename(t *testing.T) {
	h := newHub(t)
	s, g := h.visit("acme/shop")
	_, err := s.Annotate(g, g.Matches("A")[0], notes.Annotation{Description: "mine"})
	check(t, err)
	h.hasNotes(s.Root(), "mine")
	check(t, os.RemoveAll(filepath.Join(h.config.CacheDir, "github")))
	h.push("b", 1)
	h.hasNotes("acme/store", "mine")
	h.push("c", 2) // someone else has taken the name
	h.hasNotes("acme/store", "")
}

func TestTheNotesOfSingleCommitsMigrate(t *testing.T) {
	h := newHub(t)
	s, g := h.visit("acme/shop")
	for i, c := range [][2]string{{"shop", "one"}, {"shop", "two"}, {"shop", "one"}, {"shop2", "other"}} {
		dir := filepath.Join(h.config.DataDir, "repositories", fmt.Sprintf("%024x", i))
		note := notes.NewFinder(g).NewNote(g.Matches("A")[0], notes.Annotation{Description: c[1]}, 0)
		content, err := json.Marshal(snapshot.Notes{
			SchemaVersion: 1, Revision: "R", RepoPath: filepath.Join(s.Root(), "../..", c[0], strings.Repeat(fmt.Sprint(i), 40)), Notes: []notes.Note{note},
		})
		written := time.Unix(1e9+int64(i), 0)
		check(t, err, os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "notes.json"), content, 0o600), os.Chtimes(filepath.Join(dir, "notes.json"), written, written))
	}
	h.hasNotes(s.Root(), "one two")
}

func TestADownloadWithASavedSnapshotStays(t *testing.T) {
	h := newHub(t)
	saved, _ := h.visit("acme/shop")
	dir, _, err := saved.SaveSnapshot(t.Context())
	check(t, err)
	h.push("b", 1)
	unsaved, _ := h.visit("acme/shop")
	pruneDownloads(filepath.Join(saved.Root(), "../../../.."), time.Now().AddDate(1, 0, 0))
	if !exists(dir) || exists(unsaved.Root()) {
		t.Errorf("the saved snapshot exists: %v; the other download: %v", exists(dir), exists(unsaved.Root()))
	}
}

func TestADownloadSaysWhatItLacks(t *testing.T) {
	for name, c := range map[string]struct{ tree, attributes, want string }{
		"listed": {tree: `{"path":"a.go","type":"blob"},{"path":"tests","type":"tree"},{"path":"tests/a_test.go","type":"blob"},
			{"path":"logo.png","type":"blob"},{"path":".gitignore","type":"blob"},{"path":"sub","type":"commit"}`, want: "tests/a_test.go"},
		"declared": {attributes: "# docs export-ignore\n/tests export-ignore\nsrc -export-ignore\n", want: "tests"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHub(t)
			h.tree = c.tree
			h.archived["top/.trailmark/download.json"] = &fstest.MapFile{Data: []byte(`{"listed":true}`)}
			if c.attributes != "" {
				h.archived["top/.gitattributes"] = &fstest.MapFile{Data: []byte(c.attributes)}
				h.archived["top/.gitmodules"] = &fstest.MapFile{Data: []byte("[submodule \"s\"]\n\tpath = sub\n")}
			}
			first, _ := h.visit("acme/shop")
			for _, path := range []string{"acme/shop", first.Root()} {
				s, g := h.visit(path)
				want := "export-ignore (" + c.want + ") and submodules (sub/)"
				if info := s.Info(); !strings.Contains(info.Missing, want) || info.Notices[0] != info.Missing || len(g.Skipped()) != 2 {
					t.Errorf("%s: the notices are %q, and %v is skipped", path, info.Notices, g.Skipped())
				}
			}
		})
	}
}
