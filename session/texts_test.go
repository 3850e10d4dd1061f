package session

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/words"
	"github.com/trailmark-mcp/trailmark/session/text"
)

func (f *fixture) texts(s *Session) *Texts {
	f.Helper()
	state, err := s.State(f.Context())
	check(f.T, err)
	texts, err := s.Texts(f.Context(), state)
	check(f.T, err)
	return texts
}

// grep returns where the files spell a name, as PATH:LINE.
func (f *fixture) grep(texts *Texts, name string) string {
	f.Helper()
	paths := texts.Spelling(words.KeyOf(name))
	found := make([][]string, len(paths))
	check(f.T, texts.Each(f.Context(), paths, func(i int, text []byte, err error) error {
		for at := range words.Find(text, name) {
			found[i] = append(found[i], fmt.Sprint(paths[i], ":", at.Line))
		}
		return err
	}))
	return strings.Join(slices.Concat(found...), " ")
}

func skippedOf(texts *Texts, name string) string {
	var all []string
	for _, o := range texts.Skipped(words.KeyOf(name)) {
		all = append(all, o.Path+": "+o.Reason)
	}
	return strings.Join(all, "; ")
}

func TestTextsAreWhatGitGrepSearches(t *testing.T) {
	f := newFixture(t)
	f.git("init", "-q")
	for name, content := range map[string]string{
		".github/workflows/ci.yml": "run: Note\n", "README": "\uFEFFNote\r\nNotes\r\nNote", "old.txt": "a\rNote\r",
		"wide.sql": "\xff\xfe\n\x00N\x00o\x00t\x00e\x00", "latin.txt": "\xe9\nNote", "b.go": "package p\n// \r\r x\nvar Note int\n",
		".trailmark/links.toml": "# Note", "tracked.log": "Note", "stray.py": "x = '\x00'\n" + strings.Repeat(" ", 2000) + "# Note",

		".gitignore": "*.log\nlocal/\nnode_modules/\n", ".trailmarkignore": "!local/\n!*.log\nnotes/\n",
		"run.log": "Note", "local/c.go": "package p\nvar Note int\n", "node_modules/m/i.js": "Note",
		"logo.png": "Note\x00", "film.mp4": "\x00" + strings.Repeat(" ", 11<<20),

		".env": "Note", "deploy": "-----BEGIN RSA PRIVATE KEY-----\nNote", "bare/HEAD": "Note", "bare/objects/x": "", "bare/refs/x": "",
		"notes/n.md": "Note", "go.mod": "module m", "vendor/v/v.go": "Note", "dump.sql": strings.Repeat("Note ", 3<<20),
		"app.min.js": "Note", "other.min.js": "",
	} {
		f.write(name, content)
	}
	check(t, os.Symlink("README", filepath.Join(f.root, "link")))
	f.git("add", "-f", "tracked.log")
	f.git("add", ".", ":!*.mp4", ":!dump.sql")
	f.git("commit", "-qm", "x")

	const want = ".github/workflows/ci.yml:1 .trailmark/links.toml:1 README:1 README:3 b.go:3 latin.txt:2 old.txt:2 stray.py:2 tracked.log:1 wide.sql:2"
	const wantSkipped = ".env: may hold secrets; app.min.js: minified; bare/HEAD: may hold secrets; bare/objects/x: may hold secrets; bare/refs/x: may hold secrets; " +
		"deploy: may hold secrets; dump.sql: too large; notes/: ignored by .trailmarkignore; vendor/: dependency folder"
	r := f.registry()
	for ref, wantSkipped := range map[string]string{"": wantSkipped, "HEAD": strings.Replace(wantSkipped, "dump.sql: too large; ", "", 1)} {
		texts := f.texts(f.open(r, Options{Ref: ref}))
		if got := f.grep(texts, "Note"); got != want {
			t.Errorf("at %q found\n%s, want\n%s", ref, got, want)
		}
		if got := skippedOf(texts, "Note"); got != wantSkipped {
			t.Errorf("at %q skipped\n%s, want\n%s", ref, got, wantSkipped)
		}
		for _, path := range []string{".env", "deploy", "run.log", "local/c.go", "link", "../x"} {
			if _, err := texts.Text(path); !errors.Is(err, text.ErrUnlisted) {
				t.Errorf("at %q, reading %s gives %v", ref, path, err)
			}
		}
	}

	f.config.AllowSecretFiles = true
	if got := f.grep(f.texts(f.open(f.registry(), Options{})), "Note"); !strings.HasPrefix(got, ".env:1") || !strings.Contains(got, "deploy:2") || strings.Contains(got, "run.log") {
		t.Errorf("with secret files allowed, found %s", got)
	}
}

func TestTextsGiveNoTextOfAnotherMoment(t *testing.T) {
	f := newFixture(t)
	f.write("a.yml", "one")
	s := f.open(f.registry(), Options{})
	texts, state := f.texts(s), f.expect(s.State, "A")
	f.write("a.yml", "two")
	f.define("a.go", "B")
	newer, err := s.Texts(t.Context(), state)
	check(t, err)
	_, olderErr := texts.Text("a.yml")
	if _, newerErr := newer.Text("a.go"); !errors.Is(olderErr, ErrSourceChanged) || !errors.Is(newerErr, ErrSourceChanged) {
		t.Errorf("got %v and %v", olderErr, newerErr)
	}
}

func TestTextsOfASnapshot(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	s := f.open(r, Options{Snapshot: filepath.Base(f.open(r, Options{}).Info().LastSnapshotPath)})
	if got := f.grep(f.texts(s), "A"); got != "a.go:2" {
		t.Errorf("found %s", got)
	}
	check(t, os.Remove(filepath.Join(f.root, "a.go")))
	for range 2 {
		if _, err := s.Texts(t.Context(), f.expect(s.State, "A")); !errors.Is(err, ErrSourceChanged) {
			t.Errorf("without its source, got %v", err)
		}
	}
}

func TestTextsAreKeptUntilTheSessionIdles(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	s := f.open(r, Options{})
	if s.workspace.library.index != nil {
		t.Error("opening made the index")
	}
	f.texts(s)
	r.ReleaseUnusedSince(time.Now().Add(time.Hour))
	if l := &s.workspace.library; l.index != nil || l.folder != nil {
		t.Error("an idle session has the index")
	}
	f.write("a.yml", "A")
	if got := f.grep(f.texts(s), "A"); got != "a.go:2 a.yml:1" {
		t.Errorf("afterwards found %s", got)
	}
}

// editText is edit, for files that no scan reads too.
func (e editor) editText() string {
	name := filepath.Join(e.pick("", e.folder()), e.pick("c.yml", "c.yml", "doc", ".gitignore"))
	switch e.IntN(6) {
	case 0:
		return fmt.Sprint("remove ", name, " ", os.Remove(filepath.Join(e.root, name)))
	case 1, 2:
		content := e.pick("F: G", "G: A", "c.yml", "F\x00  ", "AGE-SECRET-KEY-1 F")
		e.write(name, content)
		return fmt.Sprintf("write %s %q", name, content)
	}
	return e.edit()
}

func TestAnyEditsGiveTheTextsOfAFreshSession(t *testing.T) {
	for seed := range uint64(3) {
		e := editor{newFixture(t), rand.New(rand.NewPCG(seed, 1))}
		e.config.Watch = seed > 0
		s := e.open(e.registry(), Options{})
		describe := func(s *Session) string {
			texts := e.texts(s)
			return fmt.Sprintln(texts.Paths(), e.grep(texts, "F"), e.grep(texts, "G"), skippedOf(texts, ""))
		}
		var history []string
		for range 40 {
			for range 1 + e.IntN(3) {
				history = append(history, e.editText())
			}
			if e.IntN(4) == 0 { // a question that needs no texts must not spend their events
				_, err := s.State(t.Context())
				check(t, err)
			}
			fresh := e.registry()
			if got, want := describe(s), describe(e.open(fresh, Options{})); got != want {
				t.Fatalf("seed %d, after\n%s\n got %s\nwant %s", seed, strings.Join(history, "\n"), got, want)
			}
			fresh.Shutdown()
		}
	}
}
