package main

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// stage is some code, and a home that holds whatever trailmark writes about it.
type stage struct {
	repo, home string
	command    func(program string, args ...string) *exec.Cmd
}

func (b *bench) newStage(name string) stage { return newStage(b.ctx, filepath.Join(b.scratch, name)) }

func newStage(ctx context.Context, dir string) stage {
	s := stage{repo: filepath.Join(dir, "repo"), home: filepath.Join(dir, "home")}
	s.command = func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Env = append(os.Environ(), "HOME="+s.home, "XDG_CACHE_HOME="+s.cache(), "XDG_DATA_HOME="+filepath.Join(s.home, "data"),
			"TRAILMARK_STATE_DIR="+s.state(), "DO_NOT_TRACK=1", "NO_UPDATE_CHECK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1")
		return cmd
	}
	return s
}

func (s stage) cache() string { return filepath.Join(s.home, "cache") }
func (s stage) state() string { return filepath.Join(s.home, "state") }

// forget makes the next scan a cold one.
func (s stage) forget() error { return os.RemoveAll(s.home) }

// snapshots returns their folders, oldest first.
func (s stage) snapshots() []string {
	dirs, _ := fs.Glob(os.DirFS(s.state()), "*/snapshots/[0-9]*") // the pattern is well formed
	for i, dir := range dirs {
		dirs[i] = filepath.Join(s.state(), dir)
	}
	return dirs
}

// copyFolder copies regular files, without any indexer's state. Hard links would not do: a
// folder that holds one is listed again for every question.
func copyFolder(to, from string) error {
	source := os.DirFS(from)
	return fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == ".trailmark" || entry.Name() == ".codegraph" || entry.Name() == ".git"):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o777)
		case !entry.Type().IsRegular():
			return nil
		}
		content, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), content, 0o666)
	})
}

// sizeOf returns the bytes of the files within a folder.
func sizeOf(dir string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	})
	return size, err
}
