package source

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	// gitPatience is the longest that one scan waits for git, and the age at which a lock is no
	// longer waited for. Its owner may be slow, waiting for the user, or dead: nothing tells which.
	gitPatience = 3 * time.Second
	// stepPause is how long a rebase or the like must stand still to count as stopped.
	stepPause = 500 * time.Millisecond
	gitPoll   = 10 * time.Millisecond
)

const (
	lockNotice = "Git is in the middle of a checkout or the like, or was stopped in one, so the files may be a mix of two revisions. " +
		"Ask again when it has finished; if no git is running, delete %s."
	stepsNotice   = "Git is in the middle of %s, so the files are those of one of its steps."
	overlapNotice = "Git changed the files, as in a checkout, while they were read, so they may be a mix of two revisions. Ask again."
)

// signs are what a git folder holds while git changes the work tree. Locks come first.
var signs = []struct {
	name  string
	steps string // the operation, if it has several and holds no lock between them
}{
	{name: "index.lock"}, {name: "HEAD.lock"},
	{"rebase-merge", "a rebase"}, {"rebase-apply", "a rebase or git am"}, {"sequencer", "a cherry-pick or a revert"},
}

// activity watches for git at work in a folder. It is used by one scan at a time.
type activity struct {
	git      *gitFiles
	path     string
	waitedOn map[string]time.Time // signs that outlasted a wait, with their times, which may be in the future
}

// gitFolders returns that of the folder's work tree, and of those met within it.
func (a *activity) gitFolders() []string {
	r, err := a.git.find(a.path)
	a.git.mu.Lock()
	defer a.git.mu.Unlock()
	dirs := slices.Sorted(maps.Keys(a.git.indexes))
	if err == nil && !slices.Contains(dirs, r.own) {
		dirs = append(dirs, r.own)
	}
	return dirs
}

// settle waits, until a deadline, for git to leave the files alone. If it has not, the notice says so.
func (a *activity) settle(deadline time.Time) (notice string) {
	for ; ; time.Sleep(gitPoll) {
		notice, fresh := a.check()
		if len(fresh) == 0 {
			return notice
		}
		if time.Now().After(deadline) {
			a.waitedOn = fresh
			return notice
		}
	}
}

// check returns what git is doing, if anything, and the signs of it that are worth a wait.
func (a *activity) check() (notice string, fresh map[string]time.Time) {
	fresh = map[string]time.Time{}
	for _, dir := range a.gitFolders() {
		for _, sign := range signs {
			path := filepath.Join(dir, sign.name)
			info, err := os.Lstat(path)
			if err != nil || runByGitOf(dir) {
				continue
			}
			text, patience := fmt.Sprintf(lockNotice, path), gitPatience
			if sign.steps != "" {
				text, patience = fmt.Sprintf(stepsNotice, sign.steps), stepPause
			}
			if notice == "" {
				notice = text
			}
			if at := info.ModTime(); time.Since(at) < patience && !at.Equal(a.waitedOn[path]) {
				fresh[path] = at
			}
		}
	}
	return notice, fresh
}

// runByGitOf reports whether this process is a commit hook of the work tree with that git
// folder. Git then holds its lock, and waits for us.
func runByGitOf(dir string) bool {
	index, err := filepath.Abs(os.Getenv("GIT_INDEX_FILE"))
	return err == nil && filepath.Ext(index) == ".lock" && resolve("", filepath.Dir(index)) == dir
}

// mark returns a function that reports whether git has since written an index, as it does at
// the end of each change to a work tree.
func (a *activity) mark() (written func() bool) {
	before := map[string]fs.FileInfo{}
	for _, dir := range a.gitFolders() {
		path := filepath.Join(dir, "index")
		before[path], _ = os.Lstat(path)
	}
	return func() bool {
		for path, old := range before {
			now, _ := os.Lstat(path)
			if (old == nil) != (now == nil) || old != nil && (!os.SameFile(old, now) || !old.ModTime().Equal(now.ModTime())) {
				return true
			}
		}
		return false
	}
}
