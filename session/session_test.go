package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// fixture is a repository with one function, A, and a cache of its own.
type fixture struct {
	*testing.T
	root   string
	config Config
}

func newFixture(t *testing.T) *fixture {
	root, err := canonical(t.TempDir())
	check(t, err)
	f := &fixture{t, root, Config{CacheDir: t.TempDir(), Watch: true}}
	f.define("a.go", "A")
	return f
}

func (f *fixture) write(name, content string) {
	path := filepath.Join(f.root, name)
	check(f.T, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
}

func (f *fixture) define(name, function string) {
	f.write(name, "package p\r\nfunc "+function+"() {}\r\n")
}

// registry stands for a new process.
func (f *fixture) registry() *Registry {
	r, err := NewRegistry(f.config)
	check(f.T, err)
	f.Cleanup(r.Shutdown)
	return r
}

func (f *fixture) open(r *Registry, options Options) *Session {
	f.Helper()
	options.Path = f.root
	s, err := r.Open(f.Context(), "", options)
	check(f.T, err)
	check(f.T, s.AwaitSnapshot(f.Context()))
	return s
}

// expect checks the functions of a state.
func (f *fixture) expect(get func(context.Context) (*State, error), want string) *State {
	f.Helper()
	state, err := get(f.Context())
	check(f.T, err)
	var names []string
	for _, n := range state.Graph().Nodes() {
		if n.Kind == graph.Function {
			names = append(names, n.Name)
		}
	}
	if slices.Sort(names); strings.Join(names, " ") != want {
		f.Errorf("functions are %q, want %q", names, want)
	}
	return state
}

func (f *fixture) snapshots() int {
	found, _ := filepath.Glob(filepath.Join(f.root, ".trailmark", "snapshots", "2*"))
	return len(found)
}

func (f *fixture) git(args ...string) string {
	f.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
	cmd.Dir, cmd.Env = f.root, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.config.CacheDir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	check(f.T, err)
	return string(out)
}

func TestDefaultsArePerClient(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	first, second := f.open(r, Options{}), f.open(r, Options{})
	other, err := r.Open(t.Context(), "other", Options{Path: f.root + "/."})
	check(t, err)
	if f.expect(first.State, "A") != f.expect(other.State, "A") || f.snapshots() != 1 {
		t.Error("sessions of one root do not share a graph and a snapshot")
	}
	for _, want := range []*Session{second, first} {
		if info, closed := r.Close("", ""); !closed || info.ID != want.ID() {
			t.Errorf("closed %q, want %q", info.ID, want.ID())
		}
	}
	_, closed := r.Close("", "")
	_, none := r.Get("", "")
	_, unknown := r.Get("", first.ID())
	_, gone := first.State(t.Context())
	if closed || !errors.Is(none, ErrNoSession) || !errors.Is(unknown, ErrUnknownSession) || !errors.Is(gone, ErrUnknownSession) {
		t.Errorf("after closing both: %t, %v, %v, %v", closed, none, unknown, gone)
	}
	f.define("a.go", "B")
	f.expect(other.State, "B")
	if r.CloseClient("other"); len(r.workspaces) != 0 {
		t.Error("a workspace outlived its sessions")
	}
}

func TestRefusals(t *testing.T) {
	f := newFixture(t)
	home, outside := filepath.Join(f.root, "home"), t.TempDir()
	f.define("home/b.go", "B")
	f.write("empty/notes.txt", "")
	check(t, os.Symlink(outside, filepath.Join(f.root, "link")))
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	f.config.Roots = []string{f.root}
	r := f.registry()
	for path, want := range map[string]error{
		"~": ErrTooBroad, ".": ErrTooBroad, "missing": fs.ErrNotExist, "empty": parse.ErrNoSources,
		outside: ErrOutsideRoots, "link": ErrOutsideRoots, "..": ErrOutsideRoots, f.root + "-beside": ErrOutsideRoots,
	} {
		if _, err := r.Open(t.Context(), "", Options{Path: path}); !errors.Is(err, want) {
			t.Errorf("%s: error %v, want %v", path, err, want)
		}
	}
	for _, o := range []Options{
		{}, {Path: "a.go"}, {Path: ".", Language: "cobol"}, {Path: ".", Ref: "x"}, {Path: ".", Snapshot: "x"}, {Path: ".", Ref: "x", Snapshot: "x"},
	} {
		o.Force = true
		if _, err := r.Open(t.Context(), "", o); err == nil {
			t.Errorf("%+v was opened", o)
		}
	}
	if len(r.Sessions("")) != 0 || f.snapshots() != 0 {
		t.Error("a refusal left a session or a snapshot")
	}
	f.expect(f.open(r, Options{Force: true}).State, "A B")
}

func TestReopening(t *testing.T) {
	f := newFixture(t)
	f.write("long.go", "package p"+strings.Repeat("\n", 5000)) // so that three snapshots may stay
	reopen := func(options Options, want string) *Session {
		t.Helper()
		r := f.registry()
		s := f.open(r, options)
		s.workspace.facts.Wait()
		if info := s.Info(); fmt.Sprint(info.LoadedFromSnapshot, info.RefreshedFiles, f.snapshots(), len(info.Notices)) != want {
			t.Errorf("%+v with %d snapshots, want %s", info, f.snapshots(), want)
		}
		return s
	}
	reopen(Options{}, "false [] 1 0")
	f.expect(reopen(Options{Save: true}, "true [] 1 0").State, "A")
	f.define("a.go", "B")
	f.define("c.go", "C")
	s := reopen(Options{}, "true [a.go c.go] 1 0")
	f.define("c.go", "D")
	f.expect(s.State, "B D")
	f.expect(s.Opened, "B C")
	f.expect(s.Baseline, "A")
	reopen(Options{Save: true}, "true [a.go c.go] 2 0")
	f.expect(reopen(Options{Rescan: true}, "false [] 3 0").Baseline, "B D")
	check(t, os.RemoveAll(f.config.CacheDir))
	f.expect(reopen(Options{}, "false [] 3 3").State, "B D")
}

func TestFrozenSessions(t *testing.T) {
	f := newFixture(t)
	f.write(".trailmark/links.toml", "")
	f.git("init", "-q")
	f.git("add", "-A")
	f.git("commit", "-qm", "x")
	f.define("a.go", "B")
	r := f.registry()
	live := f.open(r, Options{})
	old := f.open(r, Options{Snapshot: filepath.Base(live.Info().LastSnapshotPath)})
	head := f.open(r, Options{Ref: "HEAD"})
	dir, metadata, err := head.SaveSnapshot(t.Context())
	check(t, err)
	if metadata.Commit+"\n" != f.git("rev-parse", "HEAD") || f.open(f.registry(), Options{}).Info().LastSnapshotPath == dir {
		t.Errorf("the snapshot of a revision is %+v, or counts as the newest", metadata)
	}

	f.define("a.go", "C")
	for want, s := range map[string]*Session{"A": f.open(r, Options{Snapshot: filepath.Base(dir)}), "C": live} {
		if lines, err := f.expect(s.State, want).Lines("a.go"); !slices.Equal(lines, []string{"package p", "func " + want + "() {}"}) {
			t.Errorf("the source of %s is %q, %v", want, lines, err)
		}
	}
	f.expect(head.State, "A")
	if lines, err := f.expect(old.State, "B").Lines("a.go"); !errors.Is(err, ErrSourceChanged) {
		t.Errorf("source that was edited since is %q, %v", lines, err)
	}
	f.write(".trailmark/entrypoints.toml", "")
	if status := f.git("status", "--porcelain", "-uall"); status != " M a.go\n?? .trailmark/entrypoints.toml\n" {
		t.Errorf("git status:\n%s", status)
	}
	f.config.CacheDir = t.TempDir()
	if stranger := f.open(f.registry(), Options{Snapshot: filepath.Base(dir)}); !stranger.Info().Unverified || old.Info().Unverified {
		t.Error("only the snapshot that has no record should be unverified")
	}
}

func TestAnalyzeWritesNothing(t *testing.T) {
	f := newFixture(t)
	f.expect(func(ctx context.Context) (*State, error) { return f.registry().Analyze(ctx, Options{Path: f.root}) }, "A")
	inRoot, _ := os.ReadDir(f.root)
	if inCache, _ := os.ReadDir(f.config.CacheDir); len(inRoot) != 1 || len(inCache) != 0 {
		t.Errorf("left %v and %v", inRoot, inCache)
	}
}

func TestAScanOutlivesADeadlineButNotACancellation(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	first := f.open(r, Options{})
	w := first.workspace
	expired, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	startLate := func() *Session {
		<-w.turn // as if a long scan were running
		s, err := r.Open(expired, "", Options{Path: f.root})
		if _, scanning := errors.AsType[*ScanningError](err); !scanning || !s.Info().Scanning {
			t.Fatalf("error %v, want still scanning", err)
		}
		return s
	}

	slow := startLate()
	impatient, giveUp := context.WithCancel(t.Context())
	_, err := r.Open(WithProgress(impatient, func(Progress) { giveUp() }), "", Options{Path: f.root})
	if current, _ := r.Get("", ""); !errors.Is(err, context.Canceled) || current != slow {
		t.Errorf("error %v, or the cancelled session is the default", err)
	}
	f.define("a.go", "B")
	w.release()
	f.expect(slow.State, "B")

	doomed := startLate()
	check(t, os.Remove(filepath.Join(f.root, "a.go")))
	w.release()
	<-doomed.opened
	current, _ := r.Get("", "")
	if _, err := current.State(t.Context()); current != doomed || !errors.Is(err, parse.ErrNoSources) || len(r.Sessions("")) != 2 {
		t.Errorf("a failure in the background gave %v, and left %d sessions", err, len(r.Sessions("")))
	}
	if _, err := first.State(t.Context()); !errors.Is(err, parse.ErrNoSources) {
		t.Errorf("with every file gone: error %v", err)
	}
}
