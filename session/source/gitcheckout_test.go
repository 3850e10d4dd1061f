package source

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// contents returns the files that a walk reads, with their text.
func contents(t *testing.T, fsys fs.FS) string {
	t.Helper()
	tree, err := walk.Walk(t.Context(), fsys, goFiles, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	files, _ := tree.Files()
	var all []string
	for _, f := range files {
		content, err := fs.ReadFile(fsys, f.Name)
		if err != nil {
			t.Error(err)
		}
		all = append(all, f.Path+"="+strings.TrimSpace(string(content)))
	}
	return strings.Join(all, " ")
}

func TestSparseCheckouts(t *testing.T) {
	top := shell(t, "", `git init -q; mkdir -p app/lib app/svc/deep; echo '*_gen.go' >.gitignore
		for f in lib/a lib/b lib/gone svc/c svc/deep/d_gen top; do echo ${f##*/} >app/$f.go; done; git add -f .; commit; rm app/lib/gone.go; echo new >app/lib/a.go`)
	const whole = "lib/a.go=new lib/b.go=b svc/c.go=c svc/deep/d_gen.go=d_gen top.go=top"
	w := newWalker(t, filepath.Join(top, "app"))
	for _, c := range []struct{ script, onDisk, sparse string }{
		{"true", "lib/a.go lib/b.go svc/c.go svc/deep/d_gen.go top.go", ""},
		{"rm app/top.go", "lib/a.go lib/b.go svc/c.go svc/deep/d_gen.go", ""},
		{"git update-index --skip-worktree app/top.go app/lib/a.go", "lib/a.go lib/b.go svc/c.go svc/deep/d_gen.go", "top.go"},
		{"git update-index --no-skip-worktree app/lib/a.go; git sparse-checkout set --cone app/lib", "lib/a.go lib/b.go top.go", "svc/"},
		{"git sparse-checkout set --cone --sparse-index app/lib", "lib/a.go lib/b.go top.go", "svc/"},
		{"mkdir app/svc; echo c >app/svc/c.go", "lib/a.go lib/b.go svc/c.go top.go", "svc/deep/"},
		{"rm -r app/svc; git sparse-checkout set --no-cone --no-sparse-index a.go c.go gone.go; rm -f app/lib/gone.go", "lib/a.go svc/c.go", "lib/b.go svc/deep/ top.go"},
	} {
		shell(t, top, c.script)
		w.expect(t, c.onDisk)
		var sparse []string
		_, skipped := w.tree.Files()
		for _, o := range skipped {
			if o.Reason == walk.Sparse {
				sparse = append(sparse, o.Path)
			}
		}
		if slices.Sort(sparse); strings.Join(sparse, " ") != c.sparse {
			t.Errorf("%s: left out %v, want %s", c.script, skipped, c.sparse)
		}
		var filled *Whole
		_ = w.Scan(false, func(files walk.GitFS, _ *walk.Changes) error { filled = Unsparse(files); return nil })
		if (filled == nil) != (c.sparse == "") {
			t.Fatalf("%s: Unsparse gave %v", c.script, filled)
		} else if filled != nil {
			if got, left := contents(t, filled), omissions(t, filled); got != whole || left != nil {
				t.Errorf("%s: the whole is %s, without %v", c.script, got, left)
			}
			filled.Close()
		}
	}
}

func TestWhereASubmoduleStands(t *testing.T) {
	dir := shell(t, "", `git init -q lib; cd lib; touch a.go; commit; git rev-parse HEAD >../recorded; cd ..; git init -q r; cd r
		git -c protocol.file.allow=always submodule -q add ../lib deps/lib; commit
		cd deps/lib; touch b.go; commit; git rev-parse HEAD >../../../moved`)
	recorded, root := note(t, dir, "recorded"), filepath.Join(dir, "r", "deps")
	check := func(files walk.GitFS, want string, absent bool) {
		t.Helper()
		if got := SubmoduleCommit(files, "lib/"); got != want || SubmoduleCommit(files, "other") != "" {
			t.Errorf("it stands at %q, want %s", got, want)
		}
		if got := omissions(t, files); slices.Contains(got, graph.Omission{Path: "lib/", Reason: walk.AbsentSubmodule, Detail: want}) != absent {
			t.Errorf("left out %v", got)
		}
	}
	r, err := OpenRevision(root, "HEAD", anywhere)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	check(r, recorded, true)
	w := newWalker(t, root)
	_ = w.Scan(true, func(files walk.GitFS, _ *walk.Changes) error { check(files, note(t, dir, "moved"), false); return nil })
	shell(t, root, "git submodule -q deinit -f lib")
	_ = w.Scan(true, func(files walk.GitFS, _ *walk.Changes) error { check(files, recorded, true); return nil })
}

// Each step is seen by one live folder, and checked against git as well.
func TestGlobalExcludes(t *testing.T) {
	home := shell(t, "", "mkdir -p work/r .config/git; for f in a b c d; do echo $f.go >no-$f; done; cd work/r; git init -q -b main; touch a.go b.go c.go d.go")
	root, env := filepath.Join(home, "work", "r"), "export "
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "0", "GIT_CONFIG_SYSTEM": home + "/system"} {
		t.Setenv(name, value)
		env += fmt.Sprintf("%s='%s' ", name, value)
	}
	w := newWalker(t, root)
	for _, step := range [][2]string{
		{"true", ""},
		{"echo a.go >~/.config/git/ignore", "a.go"},
		{"git config --system core.excludesFile ~/no-b", "b.go"},
		{`printf '\357\273\277[Core] ExcludesFile = "~/no"\\\r\n-c ; why\r\n[alias]\nx = "!a \\\\ #"\n' >~/.config/git/config`, "c.go"},
		{`printf '[core]\nexcludesfile=~/no-a\n[include]\npath=more\n' >~/.gitconfig`, "a.go"},
		{`printf '[core]\nexcludesfile=~/no-b\n' >~/real; ln -s real ~/more`, "b.go"},
		{`printf '[core]\nexcludesfile=~/no-d\n' >~/real`, "d.go"},
		{`printf '[core]\nexcludesfile=~/no-a\n' | tee -a ~/.gitconfig >~/a; sed s/no-a/no-b/ ~/a >~/b; sed s/no-a/no-c/ ~/a >~/c`, "a.go"},
		{`git config --global 'includeIf.gitdir:~/play/.path' b`, "a.go"},
		{`git config --global 'includeIf.gitdir:~/work/.path' b`, "b.go"},
		{`git config --global 'includeIf.gitdir/i:R/.GIT.path' c`, "c.go"},
		{`git config --global 'includeIf.onbranch:fix/.path' a`, "c.go"},
		{"git checkout -qb fix/it", "a.go"},
		{`git config --global 'includeIf.hasconfig:remote.*.url:https://example.com/**.path' b; git remote add o https://example.com/x/y`, "b.go"},
		{"git config core.excludesFile ../../no-c", "c.go"},
		{"echo d.go >~/no-c", "d.go"},
		{"git config extensions.worktreeConfig true; git config --worktree core.excludesFile ''", ""},
		{"git config --worktree core.excludesFile ~/no-a; git add -f a.go", ""},
		{"git config --worktree core.excludesFile ~/no-b; mkdir -p .git/info; echo '!b.go' >.git/info/exclude", ""},
	} {
		shell(t, root, env+"; "+step[0]+"; git ls-files -oi --exclude-standard >~/ignored")
		if gits := note(t, home, "ignored"); gits != step[1] {
			t.Fatalf("%s: git ignores %q", step[0], gits)
		}
		w.expect(t, strings.Join(slices.DeleteFunc([]string{"a.go", "b.go", "c.go", "d.go"}, func(name string) bool { return name == step[1] }), " "))
	}
}

func TestARepositoryNamesNoExcludesOutOfBounds(t *testing.T) {
	home := shell(t, "", "echo a.go >theirs; echo b.go >mine; printf '[core]\nexcludesFile=~/theirs' >other; git init -q r; touch r/a.go r/b.go; mkfifo r/pipe")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	root := filepath.Join(home, "r")
	w := &walker{Folder: NewFolder(root, func(path string) bool { return strings.HasPrefix(path, root) }, false)}
	for _, step := range [][2]string{
		{"printf '[core]\nexcludesFile=~/mine' >../.gitconfig", "a.go"},
		{"git config include.path ../../other", "a.go"},
		{"git config core.excludesFile ../theirs", "a.go b.go"},
		{"ln -s ../theirs link; git config core.excludesFile link", "a.go b.go"},
		{"git config core.excludesFile pipe; git config include.path config", "a.go b.go"},
	} {
		shell(t, root, step[0])
		w.expect(t, step[1])
	}
}

func TestTheIndexOfASHA256RepositoryIsRead(t *testing.T) {
	dir := shell(t, "", "git init -q --object-format=sha256; touch a.go b.go c.go; git add a.go c.go; echo '*.go' >.gitignore")
	newWalker(t, dir).expect(t, "a.go c.go")
}
