package main

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// work scans, annotates or saves, by the number of the step. It returns a note that was acknowledged.
func (s *server) work(root string, step int, note string) (acknowledged []string, err error) {
	var answer string
	switch step % 4 {
	case 0:
		answer, err = s.call("open_repository", args{"repo_path": root, "rescan": "true"})
	case 2:
		answer, err = s.call("save_snapshot", nil)
	default:
		if answer, err = s.call("annotate_node", finding(note)); err == nil {
			acknowledged = []string{note}
		}
	}
	if err != nil && !errors.Is(err, errGone) || strings.Contains(answer, "cannot be") {
		s.t.Errorf("step %d: %s%v", step, answer, err)
	}
	return acknowledged, err
}

// The servers never rest, so each kill falls within a scan, a save or a note.
func TestTwoHundredKills(t *testing.T) {
	isolate(t)
	const repositories, kills = 4, 200 // several, as saved snapshots pile up
	for seed := range uint64(repositories) {
		root := repository(t, "app.go", goApp)
		var acknowledged []string
		s, started := opened(t, root), time.Now()
		for step := range 4 {
			notes, _ := s.work(root, step, fmt.Sprintf("<first %d>", step))
			acknowledged = append(acknowledged, notes...)
		}
		round, random := min(time.Since(started), 50*time.Millisecond), rand.New(rand.NewPCG(seed, 1))
		s.kill()
		checked := map[string]bool{}
		for kill := range kills / repositories {
			s := opened(t, root, "!passed over", "!cannot be")
			time.AfterFunc(time.Duration(random.Int64N(int64(round))), func() { _ = s.cmd.Process.Kill() })
			var err error
			for step := kill; err == nil; step++ {
				var notes []string
				notes, err = s.work(root, step, fmt.Sprintf("<%d.%d>", kill, step))
				acknowledged = append(acknowledged, notes...)
			}
			s.kill()
			for _, dir := range snapshotsOf(root) {
				if !checked[dir] {
					isWhole(t, dir)
				}
				checked[dir] = true
			}
		}
		s = opened(t, root, "!passed over")
		s.hasNotes(acknowledged...)
		s.says("callers_of", args{"name": "save"}, "app:Start")
		unfinished, _ := filepath.Glob(filepath.Join(root, ".trailmark", "snapshots", ".tmp-*"))
		t.Logf("%d notes and %d snapshots were finished, and %d snapshots cut short", len(acknowledged), len(checked), len(unfinished))
	}
}

func TestFourServersAtOnce(t *testing.T) {
	isolate(t)
	root := repository(t, "app.go", goApp)
	servers, acknowledged := []*server{serve(t), serve(t), serve(t), serve(t)}, make([][]string, 4)
	var working sync.WaitGroup
	for i, s := range servers {
		working.Go(func() {
			s.says("open_repository", args{"repo_path": root}, "!cannot be", "!lock")
			for step := i; step < i+24; step++ {
				notes, _ := s.work(root, step, fmt.Sprintf("<%d.%d>", i, step))
				acknowledged[i] = append(acknowledged[i], notes...)
			}
		})
	}
	working.Wait()
	for _, s := range servers {
		for _, notes := range acknowledged {
			s.hasNotes(notes...)
		}
		s.says("callers_of", args{"name": "save"}, "app:Start")
	}
	for _, dir := range snapshotsOf(root) {
		isWhole(t, dir)
	}
}

func TestDamagedStateIsRebuiltAndNotesStay(t *testing.T) {
	isolate(t)
	cache, random := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	t.Setenv("XDG_CACHE_HOME", cache)
	root := repository(t, "app.go", goApp)
	opened(t, root).says("annotate_node", finding("<kept>"))
	for name, spoil := range map[string]func([]byte) []byte{
		"emptied": func([]byte) []byte { return nil },
		"halved":  func(b []byte) []byte { return b[:len(b)/2] },
		"zeroed":  func(b []byte) []byte { return make([]byte, len(b)) },
		"renamed": func(b []byte) []byte { return []byte(strings.ReplaceAll(string(b), "Start", "Wrong")) },
		"flipped": func(b []byte) []byte {
			for range (len(b) + 99) / 100 {
				b[random.IntN(len(b))] ^= 1 << random.IntN(8)
			}
			return b
		},
	} {
		for i, folder := range []string{cache, filepath.Join(root, ".trailmark", "snapshots")} {
			prints(t, "2 functions", "scan", root, "--rescan")
			// Times are put back, as a failing disk leaves them.
			check(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				info, err := entry.Info()
				check(t, err)
				content, err := os.ReadFile(path)
				return errors.Join(err, os.WriteFile(path, spoil(content), 0o600), os.Chtimes(path, info.ModTime(), info.ModTime()))
			}))
			write(t, filepath.Join(root, "new.go"), fmt.Sprintf("package app // %s %d, so that the facts are read\n", name, i))
			s := opened(t, root)
			s.says("callers_of", args{"name": "save"}, "1 caller", "app:Start")
			s.hasNotes("<kept>")
			check(t, s.in.Close(), s.cmd.Wait())
			prints(t, `"loaded_from_snapshot": true`, "scan", root, "--json")
		}
	}
}

func TestTheHandshakeScansNothing(t *testing.T) {
	home, root := isolate(t), repository(t, "app.go", goApp)
	t.Chdir(root)
	s := serve(t)
	if _, err := s.call("graph_summary", nil); err == nil || !strings.Contains(err.Error(), "open_repository") {
		t.Errorf("the working directory was taken for the project: %v", err)
	}
	check(t, s.in.Close(), s.cmd.Wait())
	if countFiles(t, root) != 1 || countFiles(t, home) != 0 {
		t.Error("a file was written")
	}
}

func TestARunningServerSeesAnotherProcessRebuild(t *testing.T) {
	isolate(t)
	root := repository(t, "app.go", goApp)
	s := opened(t, root)
	write(t, filepath.Join(root, "app.go"), strings.Replace(goApp, "Start", "Begin", 1))
	s.awaitSnapshot()
	prints(t, "2 functions", "scan", root, "--rescan")
	s.says("callers_of", args{"name": "save"}, "app:Begin", "!app:Start")
	s.says("open_repository", args{"repo_path": root})
	s.says("current_repository", nil, filepath.Base(slices.Max(snapshotsOf(root))), "!being written")
}

func (s *server) awaitSnapshot() {
	for strings.Contains(s.says("current_repository", nil), "being written") {
		time.Sleep(time.Millisecond)
	}
}

func TestAOneOffCommandLeavesAWholeSnapshot(t *testing.T) {
	isolate(t)
	root := repository(t, "app.go", goApp)
	prints(t, "app:Start", "call", "--repo", root, "callers_of", "name=save")
	if found := snapshotsOf(root); len(found) != 1 {
		t.Fatalf("the snapshots are %q", found)
	}
	isWhole(t, snapshotsOf(root)[0])
	prints(t, "Loaded from a snapshot", "call", "--repo", root, "open_repository")
}

func TestARepositoryIsItsFolderNotItsName(t *testing.T) {
	isolate(t)
	base := repository(t, "README", "")
	one, other := filepath.Join(base, "one", "my café"), filepath.Join(base, "other", "my café")
	for root, caller := range map[string]string{one: "One", other: "Other"} {
		check(t, os.MkdirAll(filepath.Join(root, "größe"), 0o777))
		write(t, filepath.Join(root, "größe", "日本.go"), strings.Replace(goApp, "Start", caller, 1))
		write(t, filepath.Join(root, ".gitignore"), "*.go\n") // only git's index keeps it
		git(t, root, "init")
		git(t, root, "add", "--force", ".")
	}
	s := opened(t, one)
	s.says("annotate_node", finding("<of one>"))
	s.says("open_repository", args{"repo_path": other})
	s.says("callers_of", args{"name": "save"}, other, ":Other", "größe/日本.go", "!:One")
	s.hasNotes("!<of one>")
	s.says("open_repository", args{"repo_path": filepath.ToSlash(other) + "/../../one/my café/"})
	s.hasNotes("<of one>")
	s.says("source_of", args{"name": `größe\日本.go`}, "func One", "größe/日本.go")
}

func TestAWorktreeHasItsOwnGraph(t *testing.T) {
	isolate(t)
	root := repository(t, "app.go", goApp)
	git(t, root, "init")
	git(t, root, "add", ".")
	git(t, root, "commit", "-m", "Start")
	git(t, root, "worktree", "add", "branch")
	write(t, filepath.Join(root, "branch", "app.go"), strings.Replace(goApp, "Start", "Branch", 1))
	s := opened(t, root, "nested worktree")
	s.says("callers_of", args{"name": "save"}, "app:Start", "!Branch")
	s.says("open_repository", args{"repo_path": filepath.Join(root, "branch")})
	s.says("callers_of", args{"name": "save"}, "app:Branch", "!Start")
}

func TestTheSummaryCountsWhatWasLeftOut(t *testing.T) {
	isolate(t)
	root := repository(t, "app.go", goApp)
	for name, text := range map[string]string{"broken.py": "def f(:\n", "lib.min.js": "", "data.go": "\x00\x00", "main.zig": ""} {
		write(t, filepath.Join(root, name), text)
	}
	opened(t, root).says("graph_summary", nil, "Skipped       3", "lib.min.js: minified", "data.go: binary", "main.zig: unsupported",
		"Partly parsed 1", "broken.py:1: syntax error")
}
