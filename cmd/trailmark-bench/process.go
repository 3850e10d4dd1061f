package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// stage is a folder that holds a copy of the code, and a home of its own.
type stage string

func (s stage) repo() string { return filepath.Join(string(s), "repo") }

func (s stage) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	home := filepath.Join(string(s), "home")
	cmd.Env = append(os.Environ(), "HOME="+home, "XDG_CACHE_HOME="+filepath.Join(home, "cache"), "XDG_DATA_HOME="+filepath.Join(home, "data"),
		"TRAILMARK_STATE_DIR=", "DO_NOT_TRACK=1", "NO_UPDATE_CHECK=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1")
	return cmd
}

// copyFolder copies regular files, without any indexer's state.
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

// cost is what a command took.
type cost struct {
	wall time.Duration
	peak int64 // bytes
}

func (c cost) String() string { return fmt.Sprintf("%.2f s, %d MB", c.wall.Seconds(), c.peak/1e6) }

func (c cost) against(base cost) string {
	return fmt.Sprintf("%.1f× the time and %.1f× the memory of a cold scan", c.wall.Seconds()/base.wall.Seconds(), float64(c.peak)/float64(base.peak))
}

func measure(cmd *exec.Cmd) (cost, error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	var c cost
	for {
		select {
		case err := <-done:
			if c.wall = time.Since(start); err != nil {
				return c, fmt.Errorf("%s: %w\n%s", cmd, err, output.Bytes())
			}
			return c, nil
		case <-time.After(max(20*time.Millisecond, min(time.Since(start)/25, 200*time.Millisecond))): // a sample costs the command time
			c.peak = max(c.peak, memory(strconv.Itoa(cmd.Process.Pid)))
		}
	}
}

// memory returns the bytes that a process and its descendants hold now.
func memory(pid string) (total int64) {
	rollup, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup") // the process may just have ended
	if _, rest, ok := strings.Cut(string(rollup), "\nPss:"); ok {
		kilobytes, _ := strconv.ParseInt(strings.Fields(rest)[0], 10, 64)
		total = kilobytes << 10
	}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += memory(child)
		}
	}
	return total
}
