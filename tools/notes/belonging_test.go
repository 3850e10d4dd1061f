package notes_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// play takes steps: "note FOLDER", "save FOLDER", "clear FOLDER", "FOLDER? ID" (the note is on that
// node alone; or it is "orphaned", or there is "none"), and otherwise a script.
func play(d *tooltest.Desk, steps ...string) {
	d.Helper()
	for _, step := range steps {
		switch first, rest, _ := strings.Cut(step, " "); {
		case first == "note":
			d.Open(rest).Says("annotate_node name=app.go:2 kind=finding description=embargoed", "annotated")
		case first == "save":
			d.Open(rest).Ask("save_snapshot")
		case first == "clear":
			d.Open(rest).Says("clear_annotations name=a", "cleared 1")
		case !strings.HasSuffix(first, "?"):
			d.Sh(step)
		case rest == "none":
			d.Open(strings.TrimSuffix(first, "?")).Says("findings", "0 nodes", "!embargoed")
		case rest == "orphaned":
			d.Open(strings.TrimSuffix(first, "?")).Says("findings", "0 nodes with findings, then 1 orphaned", "embargoed")
		default:
			r := d.Open(strings.TrimSuffix(first, "?"))
			r.Says("findings", "1 node with", rest+" ", "!orphaned")
			r.Says("annotations_of kind=finding name="+rest, "1 annotation of", "embargoed")
		}
	}
}

func playAll(t *testing.T, cases map[string][]string) {
	for name, steps := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			play(tooltest.NewDesk(t), steps...)
		})
	}
}

// Two projects of four files. The second is younger than any note, even by a coarse clock.
const (
	four       = "ours p; for f in b c d; do def p/$f.go $f 1; done"
	fourOthers = "sleep 0.02; theirs p; for f in x y z; do def p/$f.go $f 2; done"
)

func TestNotesBelongToTheRepository(t *testing.T) {
	const inGit, plain, edit = "ours p; commit p", "ours p", "change q/app.go s/1/3/"
	playAll(t, map[string][]string{
		"moved and edited":           {inGit, "note p", "mv p q; theirs p; commit p;" + edit, "p? none", "q? app:a"},
		"moved without git":          {plain, "note p", "mv p q; theirs p;" + edit, "p? none", "q? app:a"},
		"to another file system":     {inGit, "note p", "git -C p clean -qxfd; cp -R p q; rm -rf p", "q? app:a", "clear q", "q? none"},
		"there and back, not git":    {plain, "note p", "cp -R p q; rm -rf p", "q? app:a", "clear q", "cp -R q p; rm -rf q", "p? none"},
		"over there, then fixed":     {plain + "; def p/b.go b 1; def p/c.go c 1", "note p", "cp -R p q; rm -rf p;" + edit, "q? app:a"},
		"a copy":                     {inGit, "note p", "cp -R p q", "q? none", "note q", "clear q", "p? app:a"},
		"a copy, the first renamed":  {inGit, "note p", "cp -R p q; mv p r", "clear q", "r? app:a"},
		"a worktree":                 {inGit, "git -C p worktree add -q ../w", "note w", "p? app:a", "git -C p worktree remove --force ../w", "p? app:a"},
		"a worktree moved by hand":   {inGit, "git -C p worktree add -q ../w", "note w", "mv w v", "v? app:a", "p? app:a"},
		"git clean":                  {inGit, "note p", "git -C p clean -qxfd; change p/app.go s/1/3/", "p? app:a"},
		"no commit yet":              {"ours p; git -C p init -q", "note p", "mv p q; commit q", "q? app:a"},
		"git init afterwards":        {plain, "note p", "commit p; git -C p worktree add -q ../w", "p? app:a", "w? app:a", "clear w", "p? none"},
		"git init above":             {"ours m/p", "note m/p", "commit m", "m/p? app:a", "m? p.app:a"},
		"git begun again":            {inGit, "note p", "rm -rf p/.git", "p? app:a", "commit p", "p? app:a"},
		"cloned again":               {"ours u; commit u; git clone -q u p", "note p", "change u/app.go s/1/3/; commit u; rm -rf p; git clone -q u p", "p? app:a"},
		"another clone":              {"ours u; commit u; git clone -q u p", "note p", "git clone -q u q", "q? none", "u? none"},
		"another takes the path":     {inGit, "note p", "rm -rf p; theirs p; commit p", "p? none"},
		"another takes the folder":   {plain, "note p", "rm -rf p/* p/.trailmark; theirs p", "p? none"},
		"another after a snapshot":   {inGit, "note p", "save p", "rm -rf p/* p/.git; theirs p; commit p", "p? none"},
		"another refills the folder": {four, "note p", "rm -r p/*;" + fourOthers, "p? none", "note p", "p? app:a"},
		"every file edited in place": {four, "note p", "for f in p/*.go; do sed s/1/3/ $f >new; cat new >$f; done", "p? app:a"},
		"every file reformatted":     {four, "note p", "for f in p/*.go; do change $f 's/{ /{  /'; done", "p? app:a"},
		"another git in the folder":  {inGit, "note p", "rm -rf p/* p/.git; theirs p; commit p", "p? none"},
		"an equal first commit":      {inGit, "note p", "ours x/p; commit x/p", "x/p? none", "rm -rf p;" + inGit, "p? none"},
		"a stolen token":             {inGit, "note p", "theirs q; commit q; cp p/.git/trailmark-id q/.git", "q? none", "rm -rf p", "q? none"},
		"a stolen state folder":      {plain, "note p", "theirs q; cp -R p/.trailmark q; rm -rf p", "q? none"},
		"a borrowed git folder":      {inGit, "note p", "ours q; echo 'gitdir: ../p/.git' >q/.git; ours r; ln -s ../p/.git r/.git", "q? none", "r? none"},
		"a borrowed separate one":    {"ours p; git init -q --separate-git-dir g p; commit p", "note p", "theirs q; cp p/.git q", "q? none", "p? app:a"},
		"a subfolder":                {"ours m/p; ours m/q; commit m", "note m/p", "m? p.app:a", "m/q? none", "rm m/p/app.go", "m? orphaned"},
		"a renamed subfolder":        {"ours m/p; commit m", "note m/p", "git -C m mv p q", "m/q? app:a", "m? q.app:a"},
		"a subfolder moved out":      {"ours m/p; commit m", "note m/p", "mv m/p q", "q? app:a"},
		"below an unrelated git":     {"def h/x.go x 1; commit h; ours h/p", "note h/p", "rm -rf h/p; theirs h/p", "h/p? none", "h? none"},
	})
}

func TestNotesFollowToAnotherFile(t *testing.T) {
	const pair, edit = "ours p; def p/app.go b 5", "; change p/srv.go s/1/3/"
	playAll(t, map[string][]string{
		"renamed":                   {"ours p", "note p", "mv p/app.go p/srv.go", "p? srv:a", "change p/srv.go s/1/3/", "p? srv:a"},
		"renamed and edited":        {pair, "note p", "mv p/app.go p/srv.go" + edit, "p? srv:a"},
		"renamed and replaced":      {"ours p", "note p", "mv p/app.go p/srv.go; theirs p", "p? srv:a"},
		"renamed with its twin":     {pair + "; ours p/x", "note p", "mv p/app.go p/srv.go; mv p/x p/y", "p? srv:a"},
		"moved alone":               {pair, "note p", "change p/app.go 2d; def p/srv.go a 1", "p? srv:a"},
		"copied, then edited":       {pair, "note p", "cp p/app.go p/old.go; change p/app.go s/1/3/", "p? app:a"},
		"not to a twin":             {"ours p; ours p/x", "note p", "rm p/app.go", "p? orphaned", "mv p/x p/y", "p? orphaned"},
		"not to a later twin":       {"ours p", "note p", "ours p/x", "p? app:a", "rm p/app.go", "p? orphaned"},
		"not to one of two":         {"ours p", "note p", "rm p/app.go; ours p/x; ours p/y", "p? orphaned"},
		"not to a new namesake":     {"ours p", "note p", "rm p/app.go; def p/srv.go a 2", "p? orphaned"},
		"not with its neighbours":   {pair + "; def p/srv.go a 2", "note p", "rm p/app.go; def p/srv.go b 5", "p? orphaned"},
		"not back to its old place": {"ours p", "note p", "mv p/app.go p/srv.go", "p? srv:a", "theirs p", "p? srv:a", "rm p/srv.go", "p? orphaned"},
		"back on the first branch": {
			"ours p; commit p", "note p", "git -C p switch -qc x; git -C p mv app.go srv.go", "p? srv:a", "commit p" + edit, "p? srv:a",
			"commit p; git -C p switch -q main", "p? app:a",
		},
		"worktrees that part ways": {
			"ours p; commit p; git -C p worktree add -q ../w", "note p", "w? app:a", "git -C p mv app.go srv.go", "p? srv:a", "true" + edit, "p? srv:a",
			"change w/app.go s/1/4/", "w? app:a", "change p/srv.go s/3/6/", "p? srv:a",
		},
	})
}

func TestARunningServerFollowsTheRepository(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh("ours p")
	r := d.Open("p")
	play(d, "note p", "commit p; git -C p mv app.go srv.go")
	r.Says("findings", "srv:a ", "embargoed")
	d.Sh("change p/srv.go s/1/3/")
	r.Says("findings", "srv:a ", "the code has changed")
	d.Sh("rm -rf p; def p/srv.go a 2; commit p")
	r.Says("findings", "0 nodes", "!embargoed")
}

func TestARunningServerSeesAFolderRefilled(t *testing.T) {
	d := tooltest.NewDesk(t)
	play(d, four, "note p")
	r := d.Open("p")
	r.Says("findings", "embargoed")
	d.Sh("rm -r p/*;" + fourOthers)
	r.Says("findings", "0 nodes", "!embargoed")
}

func TestOurOwnSnapshotRestoresLostNotes(t *testing.T) {
	d := tooltest.NewDesk(t)
	play(d, four, "note p", "save p", "change p/app.go s/1/3/")
	d.Config.DataDir = t.TempDir()
	play(d, "p? app:a")
}

func TestAServerBoundToAWorktreeSharesItsNotes(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh("ours p; commit p; git -C p worktree add -q ../w")
	d.Config.Roots = []string{filepath.Join(d.Dir, "w")}
	play(d, "note w", "test ! -e p/.git/trailmark-id")
	d.Config.Roots = nil
	play(d, "p? app:a")
}

func TestSnapshotsAtAPathPassNoNotesOn(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Config.StateDir = t.TempDir()
	play(d, "ours p; commit p", "note p", "save p", "test ! -e p/.trailmark; test ! -e p/.git/trailmark-id; rm -rf p; theirs p; commit p", "p? none")
}

func TestOnlyASavedSnapshotHoldsNotes(t *testing.T) {
	d := tooltest.NewDesk(t)
	play(d, "ours p; commit p", "note p", `echo '{"artifact":{"key":"embargoed"},"functions":[{"name":"a"}]}' >b.json`)
	r := d.Open("p")
	r.Says("augment_findings binary_graph_path="+filepath.Join(d.Dir, "b.json"), "1 binary function")
	r.Says("open_repository rescan=true repo_path="+r.Root, "binary:embargoed")
	play(d, `test -z "$(grep -rl embargoed p; git -C p status --porcelain)"`, "save p", "grep -rq embargoed p/.trailmark")
}

// keepByPath stores the notes of the first format as their release did: under a hash of the path.
func keepByPath(d *tooltest.Desk, folder string) (file string) {
	_, text := tooltest.FirstFormat(d, "../testdata/format-1.txtar")
	root := filepath.Join(d.Dir, folder)
	sum := sha256.Sum256([]byte(root))
	file = filepath.Join(d.Config.DataDir, "repositories", fmt.Sprintf("%x", sum[:12]), "notes.json")
	content := tooltest.RepoPathField.ReplaceAll(*text("notes.json"), fmt.Appendf(nil, `"repo_path":%q`, root))
	if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, content, 0o600) != nil {
		d.Fatalf("%s cannot be written", file)
	}
	return file
}

func TestNotesKeptByPathMigrate(t *testing.T) {
	files, _ := tooltest.FirstFormat(t, "../testdata/format-1.txtar")
	app := "mkdir -p p; cat >p/app.py <<'END'\n" + string(files[0].Data) + "END\n"
	for name, c := range map[string]struct {
		then, opens string
		has         bool
	}{
		"in place":              {"true", "p", true},
		"through a worktree":    {"commit p; git -C p worktree add -q ../w", "w", true},
		"moved first":           {"mv p q", "q", true},
		"made again":            {"sleep 0.02; rm -rf p;" + app, "p", true},
		"a copy":                {"cp -R p q", "q", false},
		"another at the path":   {`sleep 0.02; rm -rf p; mkdir p; printf 'class Store:\n  def save(self): pass\n' >p/app.py`, "p", false},
		"named as its worktree": {"commit p; ours q; commit q; mkdir -p q/.git/worktrees/p; echo $PWD/p/.git >q/.git/worktrees/p/gitdir", "q", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := tooltest.NewDesk(t)
			d.Sh(app)
			d.Open("p")
			old := keepByPath(d, "p")
			d.Sh(c.then)
			r := d.Open(c.opens)
			if _, err := os.Stat(old); os.IsNotExist(err) != c.has {
				t.Errorf("the old file: %v", err)
			}
			if !c.has {
				r.Says("findings", "0 nodes", "!Shell")
				return
			}
			r.Says("annotations_of name=Store.save", "The line is trusted", "R1: Shell", "!from snapshot")
			r.Says("callers_of name=memcpy", "bin.app:order")
			r.Says("clear_annotations name=sarif:lint", "cleared 1")
			d.Sh("mv " + c.opens + " moved")
			d.Open("moved").Says("annotations_of name=Store.save", "The line is trusted", "!Shell")
		})
	}
}

func TestDamagedNotesKeptByPathAreReported(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh("ours p")
	old := keepByPath(d, "p")
	d.Sh("echo '{' >" + old)
	r := d.Open("p")
	r.Says("findings", "error: ", old)
	r.Says("annotate_node name=a kind=finding description=x", "error: ", old)
	d.Sh("rm " + old)
	r.Says("findings", "0 nodes")
}
