package tooltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// Desk is a user's folder of projects, with a data folder and a cache.
type Desk struct {
	*testing.T
	Dir    string
	Config session.Config
}

// NewDesk returns an empty one.
func NewDesk(t *testing.T) *Desk {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &Desk{t, dir, session.Config{CacheDir: t.TempDir(), DataDir: t.TempDir()}}
}

// Two projects define a function a in app.go. Commits have one date, so equal ones have one hash.
const deskShell = `
def() { mkdir -p "$(dirname "$1")"; [ -f "$1" ] || echo 'package p' >"$1"; echo "func $2() { println($3) }" >>"$1"; }
ours() { def "$1/app.go" a 1; }
theirs() { def "$1/app.go" a 2; }
commit() { git -C "$1" init -q -b main 2>/dev/null; git -C "$1" add -A; git -C "$1" commit -q --allow-empty -m x; }
change() { sed "$2" "$1" >"$1.new"; mv "$1.new" "$1"; }
`

// Sh runs a script in the folder, with the functions of deskShell.
func (d *Desk) Sh(script string) {
	d.Helper()
	cmd := exec.Command("sh", "-ec", deskShell+script)
	cmd.Dir, cmd.Env = d.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + d.Dir, "GIT_CONFIG_NOSYSTEM=1"}
	for _, who := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		cmd.Env = append(cmd.Env, who+"NAME=a", who+"EMAIL=a@example.com", who+"DATE=2020-01-01T00:00:00Z")
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		d.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// Open opens a folder as a new process would.
func (d *Desk) Open(folder string) *Repo {
	d.Helper()
	r := &Repo{d.T, filepath.Join(d.Dir, folder), tool.Caller{Registry: newRegistry(d.T, d.Config)}}
	r.Ask("open_repository", "repo_path="+r.Root)
	if s, err := r.Caller.Registry.Get("", ""); err == nil { // so that a script finds the folder at rest
		if err := s.AwaitSnapshot(d.Context()); err != nil {
			d.Fatal(err)
		}
	}
	return r
}
