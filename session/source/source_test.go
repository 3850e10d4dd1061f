package source

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

func anywhere(string) bool { return true }

func goFiles(path string) (bool, string) { return strings.HasSuffix(path, ".go"), "" }

// shell runs a script in dir, or in a new folder that it returns.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	if dir == "" {
		dir, _ = filepath.EvalSymlinks(t.TempDir())
	}
	cmd := exec.Command("sh", "-ec", `commit() { git add -A; git commit -qm x; }; `+script)
	cmd.Dir, cmd.Env = dir, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a", "EMAIL=a@example.com",
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

// walker walks a Folder again and again, as a session does.
type walker struct {
	*Folder
	tree    *walk.Tree
	changes *walk.Changes
}

func newWalker(t *testing.T, dir string) *walker {
	w := &walker{Folder: NewFolder(dir, anywhere, true)}
	t.Cleanup(w.Close)
	return w
}

func (w *walker) expect(t *testing.T, want string) {
	t.Helper()
	err := w.Scan(false, func(fsys walk.GitFS, changes *walk.Changes) (err error) {
		w.changes = changes
		w.tree, err = walk.Walk(t.Context(), fsys, goFiles, w.tree, changes)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	files, _ := w.tree.Files()
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		t.Errorf("found %q, want %q", got, want)
	}
}

func TestNoReadLeavesTheFolderOrWaits(t *testing.T) {
	dir := shell(t, "", "mkdir -p root/a; echo secret >outside; echo text >root/a/b; ln -s ../outside root/link; ln -s .. root/up; ln -s a root/near; mkfifo root/pipe")
	check := func(fsys fs.FS) {
		for _, name := range []string{"link", "up/outside", "pipe", "../outside", "a/../a/b", filepath.Join(dir, "outside")} {
			if content, err := walk.Read(fsys, name, 100, nil); err == nil {
				t.Errorf("%T: %s gave %q", fsys, name, content)
			}
		}
		for _, name := range []string{"a/b", "near/b"} {
			if content, err := walk.Read(fsys, name, 100, nil); string(content) != "text\n" {
				t.Errorf("%T: %s gave %q, %v", fsys, name, content, err)
			}
		}
	}
	files, err := Open(filepath.Join(dir, "root"))
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	check(files)
	if err := newWalker(t, filepath.Join(dir, "root")).Scan(false, func(fsys walk.GitFS, _ *walk.Changes) error { check(fsys); return nil }); err != nil {
		t.Fatal(err)
	}
	shell(t, dir, "mv root moved; ln -s . root")
	if _, err := Open(filepath.Join(dir, "root")); err == nil {
		t.Error("a root that became a link was opened")
	}
}

func TestGitStateIsFollowed(t *testing.T) {
	top := shell(t, "", "mkdir sub; touch sub/a.go sub/b.go sub/c.go; echo /sub/a.go >.gitignore")
	w := newWalker(t, filepath.Join(top, "sub"))
	w.expect(t, "a.go b.go c.go")
	for _, step := range [][2]string{
		{"git init -q", "b.go c.go"},
		{"mkdir -p .git/info; echo b.go >.git/info/exclude", "c.go"},
		{"git add -f sub/a.go", "a.go c.go"},
		{"git update-index --index-version 4 --split-index", "a.go c.go"},
		{"echo c.go >>.gitignore", "a.go"},
		{"echo sub/ >.gitignore", "a.go b.go c.go"}, // an ignored root is its own project
		{"mv sub old; mkdir sub; touch sub/d.go", "d.go"},
	} {
		shell(t, top, step[0])
		w.expect(t, step[1])
	}
}

const sampleHistory = `git init -q main; cd main; mkdir sub; echo 1 >sub/a.go; echo top >b.go; commit; git tag -am x v1
	echo 2 >sub/a.go; ln -s b.go link; commit; git gc -q
	git worktree add -q ../linked v1; git config core.repositoryformatversion 1; git config extensions.worktreeConfig true
	git branch $(git rev-parse --short=6 HEAD) v1; git rev-parse --short=6 HEAD >../hexname; git rev-parse --short=7 v1^{} >../short
	echo edited >sub/a.go
	cd ..; git init -q outer; cd outer; git -c protocol.file.allow=always submodule -q add ../main module; commit
	cd ..; mkdir forged plain; echo "gitdir: ../main/.git" >forged/.git`

func TestRevisions(t *testing.T) {
	dir := shell(t, "", sampleHistory)
	noted := func(name string) string {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		return strings.TrimSpace(string(content))
	}
	for _, c := range []struct{ root, ref, file, want string }{
		{"main", "HEAD", "sub/a.go", "2"},
		{"main", "@~1", "sub/a.go", "1"},
		{"main", "v1^{commit}", "sub/a.go", "1"},
		{"main", noted("short"), "sub/a.go", "1"},
		{"main", noted("hexname"), "sub/a.go", "1"},
		{"main/sub", "HEAD^", "a.go", "1"},
		{"linked", "HEAD", "sub/a.go", "1"},
		{"outer/module", "HEAD", "sub/a.go", "2"},
	} {
		r, err := OpenRevision(filepath.Join(dir, c.root), c.ref, anywhere)
		if err != nil {
			t.Errorf("%s at %s: %v", c.root, c.ref, err)
			continue
		}
		if got, err := fs.ReadFile(r, c.file); string(got) != c.want+"\n" {
			t.Errorf("%s at %s: read %q, %v", c.root, c.ref, got, err)
		}
		if err := fstest.TestFS(r, c.file); err != nil {
			t.Errorf("%s at %s: %v", c.root, c.ref, err)
		}
		r.Close()
	}
	for _, ref := range []string{"nope", "HEAD~9", "HEAD^2", "HEAD@{1}", "HEAD:sub", "v1..HEAD", "../../hexname", noted("short")[:2]} {
		if r, err := OpenRevision(filepath.Join(dir, "main"), ref, anywhere); err == nil {
			t.Errorf("%s was taken for %s", ref, r.Commit)
		}
	}
	for root, want := range map[string]error{"forged": errForeignGit, "linked": errOutOfBounds, "main/sub": errOutOfBounds} {
		allowed := func(path string) bool { return root == "forged" || strings.HasPrefix(path, filepath.Join(dir, root)) }
		if _, err := OpenRevision(filepath.Join(dir, root), "HEAD", allowed); !errors.Is(err, want) {
			t.Errorf("%s: error %v, want %v", root, err, want)
		}
	}
}
