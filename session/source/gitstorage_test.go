package source

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// threeVersions makes the repository o, whose files are large and alike enough to be packed as deltas.
const threeVersions = `git init -q -b main o; cd o; git config uploadpack.allowfilter true; mkdir sub
	for i in 1 2 3; do (seq 500; echo $i) >sub/a.go; commit; git tag -am x v$i; done; cd ..; url=file://$PWD/o; `

// note returns a line that a script wrote to a file.
func note(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(content))
}

// versionAt returns the last line of sub/a.go at a revision.
func versionAt(root, ref string, allowed func(string) bool) (string, error) {
	r, err := OpenRevision(root, ref, allowed)
	if err != nil {
		return "", err
	}
	defer r.Close()
	content, err := walk.Read(r, "sub/a.go", 1<<20, nil)
	if err != nil {
		return "", err
	}
	if info, err := fs.Stat(r, "sub/a.go"); err != nil || info.Size() != int64(len(content)) {
		return "", fmt.Errorf("the size is not %d: %w", len(content), err)
	}
	return string(content[len(content)-2 : len(content)-1]), nil
}

func TestEveryHealthyRepositoryIsRead(t *testing.T) {
	origin := shell(t, "", threeVersions)
	for name, script := range map[string]string{
		"packs of git maintenance": "mv o r; cd r; for i in 1 2; do git maintenance run --task=loose-objects; done; ls .git/objects/pack/loose-*.pack",
		"a pack of any name":       `mv o r; cd r; git gc -q; for f in .git/objects/pack/*; do mv $f ".git/objects/pack/my own.${f##*.}"; done`,
		"a multi-pack-index":       "mv o r; cd r; git rev-list --objects v1 | git pack-objects -q .git/objects/pack/pack; git repack -qd; git multi-pack-index write",
		"a cruft pack":             "mv o r; cd r; echo x | git hash-object -w --stdin; git repack -qd --cruft; ls .git/objects/pack/*.mtimes",
		"an index of version 1":    "mv o r; cd r; git -c pack.indexVersion=1 repack -qad",
		"deltas by hash":           "mv o r; cd r; git -c repack.useDeltaBaseOffset=false repack -qadf",
		"a pack with no index yet": "mv o r; cd r; git gc -q; cd .git/objects/pack; echo PACK >pack-$(git rev-parse HEAD).pack; touch tmp_pack_x left.idx",
		"clone --shared, nested":   "git clone -q --shared o m; git clone -q --shared m r",
		"clone --reference":        "git -C o gc -q; git clone -q --reference o $url r",
		"relative alternates":      `git clone -q --shared o r; mv o "o é"; printf '# note\r\n../../../gone\n"../../../o \\303\\251/.git/objects"\n' >r/.git/objects/info/alternates`,
		"a cycle of alternates":    "git clone -q --shared o r; echo $PWD/r/.git/objects >o/.git/objects/info/alternates",
		"linked objects":           "mv o r; mv r/.git/objects pool; ln -s ../../pool r/.git/objects",
		"a shallow clone":          "git clone -q --depth 2 $url r",
		"a bare repository":        "git clone -q --bare o r; rm r/config",
		"a worktree of a bare one": "git clone -q --bare o b; git -C b worktree add -q ../r",
		"a bare one within":        "git clone -q --bare o r/.bare; echo gitdir: ./.bare >r/.git",
		"--separate-git-dir":       "git clone -q --separate-git-dir=data o r",
		"a .git that is a link":    "mv o r; mv r/.git data; ln -s ../data r/.git",
		"a tag of a tag":           "mv o r; cd r; git tag -am x inner v2; git tag -fam x v2 inner; git pack-refs --all",
	} {
		t.Run(name, func(t *testing.T) {
			dir := shell(t, "", "cp -R '"+origin+"/o' o; url=file://$PWD/o; "+script)
			for ref, want := range map[string]string{"HEAD": "3", "refs/heads/main~1": "2", "v2": "2", "v2...": "2"} {
				if got, err := versionAt(filepath.Join(dir, "r"), ref, anywhere); got != want {
					t.Errorf("%s gave version %q, %v", ref, got, err)
				}
			}
		})
	}
}

func TestWhatCannotBeReadNamesItsCause(t *testing.T) {
	origin := shell(t, "", threeVersions)
	const blob = "f=.git/objects/$(git rev-parse HEAD:sub/a.go | sed 's,..,&/,'); rm -f $f; "
	for _, c := range []struct{ script, ref, want string }{
		{"git init -q --object-format=sha256 r; cd r; touch a; commit", "HEAD", "SHA-256"},
		{"mv o r; git -C r config extensions.refStorage reftable", "main", "reftable"},
		{"mv o r; git -C r config core.repositoryFormatVersion 2", "main", "version"},
		{"git clone -q --filter=blob:none $url r", "HEAD~1", "partial clone"},
		{"git clone -q --filter=tree:0 $url r", "HEAD~1", "partial clone"},
		{"git clone -q --depth 2 $url r", "HEAD~2", "shallow clone"},
		{"git clone -q --depth 1 $url r", "HEAD^", "shallow clone"},
		{"git clone -q --depth 1 $url r", "v1", "shallow clone"},
		{"git clone -q --depth 1 $url r; git -C r fetch -q --depth 1 origin v1", "FETCH_HEAD...HEAD", "shallow clone"},
		{"mv o r; cd r; git checkout -q --orphan other; commit", "main...other", "no common ancestor"},
		{"mv o r", "HEAD~99999999999999999999", "not that long"},
		{"mv o r; cd r; git tag tree HEAD^{tree}", "tree", "not a commit"},
		{"git init -q r", "HEAD", "no commits yet"},
		{"git clone -q --shared o r; rm -rf o", "HEAD", "alternates"},
		{"mv o r; cd r; git gc -q; rm .git/objects/pack/*.idx", "HEAD", "no index yet"},
		{"mv o r; cd r; git gc -q; f=$(echo .git/objects/pack/*.idx); rm -f $f; echo x >$f", "HEAD", "index of the pack"},
		{"mv o r; cd r; " + blob, "HEAD", "git fsck"},
		{"mv o r; cd r; " + blob + "mkfifo $f", "HEAD", "git fsck"},
		{"mv o r; cd r; " + blob + "cp .git/objects/$(git rev-parse v1:sub/a.go | sed 's,..,&/,') $f", "HEAD", "does not match its hash"},
	} {
		dir := shell(t, "", "cp -R '"+origin+"/o' o; url=file://$PWD/o; "+c.script)
		if _, err := versionAt(filepath.Join(dir, "r"), c.ref, anywhere); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %s gave the error %v, want %q", c.script, c.ref, err, c.want)
		}
	}
}

func TestARepositoryCannotBorrowWhatIsNotItsOwn(t *testing.T) {
	dir := shell(t, "", threeVersions+`git clone -q --shared o shared; git clone -q --bare o bare; git clone -q --separate-git-dir=data o owner
		git clone -q --shared o via; ln -s ../o/.git/objects via/door; echo ../../door >via/.git/objects/info/alternates
		git clone -q --shared o odd; cp -R o/.git/objects via/stuff; rmdir via/stuff/pack; echo $PWD/via/stuff >odd/.git/objects/info/alternates
		mkdir to-bare to-data link; echo gitdir: ../bare >to-bare/.git; echo gitdir: ../data >to-data/.git; ln -s ../o/.git link/.git`)
	for root, want := range map[string]string{"shared": "outside the allowed roots", "via": "outside the allowed roots", "owner": "within the allowed roots"} {
		within := func(path string) bool { return strings.HasPrefix(path, filepath.Join(dir, root)) }
		if _, err := versionAt(filepath.Join(dir, root), "HEAD", within); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", root, err, want)
		}
	}
	for root, want := range map[string]string{"odd": "is not git's", "to-bare": "another folder", "to-data": "another folder", "link": "another folder"} {
		if _, err := versionAt(filepath.Join(dir, root), "HEAD", anywhere); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", root, err, want)
		}
	}
}

func TestARevisionOutlivesARepack(t *testing.T) {
	dir := filepath.Join(shell(t, "", threeVersions+"git -C o gc -q"), "o")
	r, err := OpenRevision(dir, "v1", anywhere)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	shell(t, dir, "touch b.go; commit; git gc -q")
	if content, err := fs.ReadFile(r, "sub/a.go"); !bytes.HasSuffix(content, []byte("500\n1\n")) {
		t.Errorf("read %d bytes, %v", len(content), err)
	}
}

func TestCallersCanTellWhatIsNoRevision(t *testing.T) {
	dir := shell(t, "", threeVersions+"git -C o branch config v1; git -C o branch ORIG_HEAD v2; git -C o branch a/b; mkdir plain")
	for ref, want := range map[string]bool{"nope": true, "a": true, "./sub": true, "sub/": true, "index": true, "main...nope": true, "HEAD~9": false} {
		if _, err := OpenRevision(filepath.Join(dir, "o"), ref, anywhere); err == nil || errors.Is(err, ErrNoRevision) != want {
			t.Errorf("%s: error %v", ref, err)
		}
	}
	for ref, want := range map[string]string{"config": "1", "ORIG_HEAD": "2"} {
		if got, err := versionAt(filepath.Join(dir, "o"), ref, anywhere); got != want {
			t.Errorf("the branch %s gave version %q, %v", ref, got, err)
		}
	}
	within := func(path string) bool { return strings.HasPrefix(path, dir) }
	if _, err := OpenRevision(filepath.Join(dir, "plain"), "HEAD", within); !errors.Is(err, ErrNotInGit) {
		t.Errorf("a plain folder: error %v", err)
	}
}

// The histories have criss-cross merges, several roots, and clocks that stand still or run backwards.
func TestMergeBasesAgreeWithGit(t *testing.T) {
	const commits, pairs = 60, 60
	random := rand.New(rand.NewPCG(1, 2))
	var script strings.Builder
	script.WriteString("git init -q; git fast-import --quiet <<END\n")
	for i := 1; i <= commits; i++ {
		fmt.Fprintf(&script, "commit refs/heads/c%d\nmark :%d\ncommitter a <a@example.com> %d +0000\ndata 2\n%02d\n", i, i, 1000+i/8+random.IntN(4), i)
		for _, link := range []string{"from", "merge"}[:min(i/3, 1+random.IntN(2))] {
			fmt.Fprintf(&script, "%s :%d\n", link, max(1, i-1-random.IntN(8)))
		}
	}
	script.WriteString("END\n")
	for range pairs {
		fmt.Fprintf(&script, "a=c%d b=c%d; echo $a...$b $(git merge-base --all $a $b) >>bases\n", 1+random.IntN(commits), 1+random.IntN(commits))
	}
	dir := shell(t, "", script.String())
	for line := range strings.Lines(note(t, dir, "bases")) {
		ref, bases, _ := strings.Cut(strings.TrimSpace(line), " ")
		if r, err := OpenRevision(dir, ref, anywhere); (err != nil) != (bases == "") || err == nil && !strings.Contains(bases, r.Commit) {
			t.Errorf("%s: got %+v, %v; want one of %q", ref, r, err, bases)
		}
	}
}

// omissions walks a file system, and returns what it leaves out.
func omissions(t *testing.T, files fs.FS) []graph.Omission {
	t.Helper()
	tree, err := walk.Walk(t.Context(), files, goFiles, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	_, skipped := tree.Files()
	return skipped
}

func TestAMissingTreeIsAnOmission(t *testing.T) {
	dir := shell(t, "", threeVersions+"git clone -q --no-checkout --filter=tree:1 $url r; git -C o rev-parse HEAD:sub >id")
	r, err := OpenRevision(filepath.Join(dir, "r"), "HEAD", anywhere)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	got := omissions(t, r)
	if len(got) != 1 || got[0].Path != "sub/" || !strings.Contains(got[0].Detail, note(t, dir, "id")) || !strings.Contains(got[0].Detail, "partial clone") {
		t.Errorf("left out %+v", got)
	}
}

func TestAGitBombIsRefusedBeforeItIsWalked(t *testing.T) {
	dir := shell(t, "", `git init -q; id=$(git hash-object -w /dev/null); entry="100644 blob"
		for level in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
			id=$(for i in 0 1 2 3 4 5 6 7 8 9; do printf "$entry $id\t$i.go\n"; done | git mktree); entry="040000 tree"
			case $level in 3|20) git tag level$level $(git commit-tree -m x $id); esac
		done`)
	for ref, refused := range map[string]bool{"level3": false, "level20": true} {
		r, err := OpenRevision(dir, ref, anywhere)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := walk.Walk(t.Context(), r, goFiles, nil, nil); (err != nil) != refused || refused && !strings.Contains(err.Error(), "repeats 200 entries") {
			t.Errorf("%s: error %v", ref, err)
		}
		r.Close()
	}
}

func TestADeltaOfItselfIsRefused(t *testing.T) {
	id := emptyTree
	var writer idxfile.Writer
	writer.Add(id, 12, 0)
	if err := writer.OnFooter(id); err != nil {
		t.Fatal(err)
	}
	index, _ := writer.Index()
	const header, emptyDelta, noData = "PACK\x00\x00\x00\x02\x00\x00\x00\x01", "\x70", "\x78\x9c\x03\x00\x00\x00\x00\x01"
	p := &pack{dir: shell(t, "", "true"), name: "p", index: index}
	if err := errors.Join(os.WriteFile(filepath.Join(p.dir, "p"), []byte(header+emptyDelta+string(id[:])+noData), 0o666), p.open()); err != nil {
		t.Fatal(err)
	}
	defer p.close()
	if _, _, err := p.read(12, cache.NewBufferLRUDefault()); err == nil || !strings.Contains(err.Error(), "no end") {
		t.Errorf("error %v", err)
	}
}
