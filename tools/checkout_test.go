package tools_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// checkedOut opens a repository in which one folder calls into another, and commits it.
func checkedOut(t *testing.T) (r *tooltest.Repo, run func(script string)) {
	r = tooltest.Open(t, txtar.Parse([]byte(`
-- lib/lib.go --
package lib
func Work() {}
-- svc/svc.go --
package svc
import "m/lib"
func Serve() { lib.Work() }
-- go.mod --
module m
`)).Files)
	run = func(script string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = r.Root, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	run("git init -q; git add lib svc go.mod; git -c user.name=a -c user.email=a@example.com commit -qm x")
	return r, run
}

func TestAnAnswerSaysThatGitIsAtWork(t *testing.T) {
	r, run := checkedOut(t)
	run("touch .git/index.lock; rm svc/svc.go")
	if err := os.Chtimes(filepath.Join(r.Root, ".git", "index.lock"), time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	for _, question := range []string{"callers_of name=Work", "callees_of name=Serve", "change_impact", r.SinceOpened()} {
		r.Says(question, "middle of a checkout", "index.lock")
	}
	run("rm .git/index.lock; git checkout -q svc")
	if got := tooltest.AnswerOf[struct{ Warnings []string }](r, "callers_of", "name=Work"); got.Warnings != nil {
		t.Errorf("once git has finished: %q", got.Warnings)
	}
}
