package walk

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// repo is a file system that records what is listed, and is in git if it tracks anything.
type repo struct {
	fstest.MapFS
	tracked []string
	mu      sync.Mutex
	listed  []string
}

func newRepo(files map[string]string, tracked ...string) *repo {
	r := &repo{MapFS: fstest.MapFS{}, tracked: tracked}
	for name, content := range files {
		r.MapFS[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return r
}

func (r *repo) ReadDir(name string) ([]fs.DirEntry, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.listed = append(r.listed, name)
	return r.MapFS.ReadDir(name)
}

func (r *repo) Checkout(string) *Checkout {
	if r.tracked == nil {
		return nil
	}
	return &Checkout{Tracked: func(path string) (bool, error) {
		return slices.ContainsFunc(r.tracked, func(file string) bool { return strings.HasPrefix(file+"/", path+"/") }), nil
	}}
}

func (r *repo) walk(t *testing.T, previous *Tree, changes *Changes) (*Tree, string) {
	t.Helper()
	r.listed = nil
	tree, err := Walk(t.Context(), r, func(path string) (bool, string) { return strings.HasSuffix(path, ".go"), "" }, previous, changes)
	if err != nil {
		t.Fatal(err)
	}
	files, skipped := tree.Files()
	var lines []string
	for _, f := range files {
		lines = append(lines, f.Path)
	}
	for _, o := range skipped {
		lines = append(lines, o.Path+" ("+o.Reason+")")
	}
	slices.Sort(lines)
	return tree, strings.Join(lines, ", ")
}

func TestWhichFilesAreRead(t *testing.T) {
	type files = map[string]string
	special := newRepo(files{".gitmodules": "[submodule \"x\"]\n\tpath = lib/x\n"})
	special.MapFS["lib/x"] = &fstest.MapFile{Mode: fs.ModeDir}
	special.MapFS["loop"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(".")}
	special.MapFS["pipe.go"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	for name, c := range map[string]struct {
		repo *repo
		want string
	}{
		"tracked files stay": {
			newRepo(files{".gitignore": "gen/\n*_x.go", "gen/kept.go": "", "gen/new.go": "", "a_x.go": "", "b_x.go": ""}, "gen/kept.go", "a_x.go"),
			"a_x.go, b_x.go (ignored by git), gen/kept.go, gen/new.go (ignored by git)",
		},
		"dependencies, outside git": {
			newRepo(files{
				"node_modules/a.go": "", "x/vendor/a.go": "", "py/pyvenv.cfg": "", "py/a.go": "", "__pycache__/a.go": "",
				"env/a.go": "", "build/a.go": "", "deploy/a.go": "",
			}),
			"build/a.go, deploy/a.go, env/a.go, node_modules/ (dependency folder), py/ (dependency folder), x/vendor/ (dependency folder)",
		},
		"a tracked vendor is a dependency only beside a manifest": {
			newRepo(files{"go.mod": "", "vendor/a.go": "", "shop/vendor/a.go": ""}, "vendor/a.go", "shop/vendor/a.go"),
			"shop/vendor/a.go, vendor/ (dependency folder)",
		},
		"our own file overrides in both directions": {
			newRepo(files{
				".trailmarkignore": "old.go\n!vendor/\n!gen/\n!node_modules/ours/\n!py/a.go", ".gitignore": "gen/\nnode_modules", "old.go": "",
				"vendor/a.go": "", "gen/a.go": "", "node_modules/ours/a.go": "", "node_modules/theirs/a.go": "", "py/pyvenv.cfg": "", "py/a.go": "",
			}, "old.go"),
			"gen/a.go, node_modules/ours/a.go, node_modules/theirs/ (dependency folder), old.go (ignored by .trailmarkignore), " +
				"py/ (dependency folder), py/a.go, vendor/a.go",
		},
		"nested repositories": {
			newRepo(files{
				".gitignore": "*_x.go", "sub/.git": "gitdir: ../.git/modules/sub", "sub/a_x.go": "",
				"wt/.git": "gitdir: /r/.git/worktrees/wt\n", "wt/a.go": "",
			}),
			"sub/a_x.go, wt/ (nested worktree)",
		},
		"an archive that ignores all of itself": {
			newRepo(files{".gitignore": "*_x.go\n/*\n!/debian/", "lib/a.go": "", "lib/a_x.go": "", "out/.gitignore": "*", "out/a.go": ""}),
			"lib/a.go, lib/a_x.go (ignored by git), out/a.go (ignored by git)",
		},
		"an archive that lists what it keeps": {
			newRepo(files{".gitignore": "/*\n!/lib/", "lib/a.go": "", "out/a.go": ""}),
			"lib/a.go, out/ (ignored by git)",
		},
		"an ignore file in UTF-16": {
			newRepo(files{".gitignore": "\xff\xfea\x00*\x00\r\x00\n\x00", "a.go": "", "b.go": ""}),
			"a.go (ignored by git), b.go",
		},
		"special files": {special, "lib/x/ (submodule not checked out), loop (symbolic link), pipe.go (not a regular file)"},
	} {
		if _, got := c.repo.walk(t, nil, nil); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestOnlyChangedFoldersAreListed(t *testing.T) {
	r := newRepo(map[string]string{"a/b/x.go": "", "a/b/c/y.go": "", "d/z.go": ""})
	tree, _ := r.walk(t, nil, nil)
	for _, step := range []struct{ file, content, listed string }{
		{"a/b/new.go", "", "a/b"},
		{"a/b/.gitignore", "y.go", "a/b a/b/c"},
	} {
		r.MapFS[step.file] = &fstest.MapFile{Data: []byte(step.content)}
		var changes Changes
		changes.Folder("a/b")
		var got string
		tree, got = r.walk(t, tree, &changes)
		if listed := strings.Join(r.listed, " "); listed != step.listed {
			t.Errorf("%s: listed %s, want %s", step.file, listed, step.listed)
		}
		if _, want := r.walk(t, nil, nil); got != want {
			t.Errorf("%s: got %s, want %s", step.file, got, want)
		}
	}
}

func TestARecentFileHasNoStamp(t *testing.T) {
	whole := time.Unix(1_700_000_000, 0)
	for _, c := range []struct {
		modified time.Time
		age      time.Duration
		trusted  bool
	}{
		{whole.Add(123), time.Millisecond, false}, {whole.Add(123), time.Second, true},
		{whole, time.Second, false}, {whole, time.Minute, true}, {whole, -time.Hour, false},
	} {
		info, _ := fs.Stat(fstest.MapFS{"f": {ModTime: c.modified}}, "f")
		if got := StampOf(info, c.modified.Add(c.age)) != (ir.Stamp{}); got != c.trusted {
			t.Errorf("modified at %v, %v ago: trusted is %t", c.modified, c.age, got)
		}
	}
}

func TestFilesComeInTheOrderOfTheirPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "a-b", "a.b", "a0", "a.b.c", "ab", "a b", "b"}
	for range 200 {
		fsys := fstest.MapFS{}
		for range 20 {
			var parts []string
			for range 1 + random.IntN(3) {
				parts = append(parts, names[random.IntN(len(names))])
			}
			fsys[strings.Join(parts, "/")+[]string{".go", "_go"}[random.IntN(2)]] = &fstest.MapFile{}
		}
		tree, err := Walk(t.Context(), fsys, func(string) (bool, string) { return true, "" }, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		files, _ := tree.Files()
		for _, f := range files {
			got = append(got, f.Path)
		}
		if want := slices.Sorted(maps.Keys(fsys)); !slices.Equal(got, want) {
			t.Fatalf("\n got %q\nwant %q", got, want)
		}
	}
}
