package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// smallDisk mounts a file system that only this test and the programs that it starts can see.
func smallDisk(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	runtime.LockOSThread() // for good, so that the thread and its mounts end with the test
	if err = unix.Unshare(unix.CLONE_NEWNS); err == nil {
		err = unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
	}
	if err == nil {
		err = unix.Mount("tmpfs", dir, "tmpfs", 0, "size=4m")
	}
	if err != nil {
		t.Skip("needs the right to mount: ", err)
	}
	t.Cleanup(func() { check(t, unix.Unmount(dir, unix.MNT_DETACH)) })
	return dir
}

// strain gives a server whose writes may fail all kinds of work, and returns the notes that it
// acknowledged. Each failure must name its cause, and questions must still be answered.
func (s *server) strain(root, cause, label string) (acknowledged []string, failures int) {
	s.t.Helper()
	try := func(tool string, a args) bool {
		_, err := s.call(tool, a)
		if err != nil {
			if failures++; !strings.Contains(err.Error(), cause) {
				s.t.Errorf("%s does not name the cause: %v", tool, err)
			}
		}
		return err == nil
	}
	s.says("open_repository", args{"repo_path": root, "rescan": "true"})
	s.awaitSnapshot()
	if current := s.says("current_repository", nil); strings.Contains(current, "Snapshot      none") && !strings.Contains(current, cause) {
		s.t.Errorf("the want of a snapshot is not explained:\n%s", current)
	}
	if note := "<" + label + ">"; try("annotate_node", finding(note+strings.Repeat(" long", 20))) {
		acknowledged = append(acknowledged, note)
	}
	try("save_snapshot", nil)
	s.says("callers_of", args{"name": "save"}, "app:Start")
	s.hasNotes(append(acknowledged, "<first>")...)
	check(s.t, s.in.Close(), s.cmd.Wait())
	for _, dir := range snapshotsOf(root) {
		isWhole(s.t, dir)
	}
	return acknowledged, failures
}

// recovers checks a repository once writes work again.
func recovers(t *testing.T, root string, acknowledged []string, failures int) {
	t.Helper()
	if failures == 0 || acknowledged == nil {
		t.Errorf("%d writes failed and %d notes were taken; the test needs some of each", failures, len(acknowledged))
	}
	s := opened(t, root, "!damaged")
	s.says("annotate_node", finding("<last>"))
	s.says("save_snapshot", nil)
	s.hasNotes(append(acknowledged, "<first>", "<last>")...)
}

// The repository, the cache and the notes share a disk, which fills at each point of a write in turn.
func TestAFullDisk(t *testing.T) {
	isolate(t)
	disk := smallDisk(t)
	root, filler := filepath.Join(disk, "repository"), filepath.Join(disk, "filler")
	t.Setenv("XDG_CACHE_HOME", disk)
	t.Setenv("XDG_DATA_HOME", disk)
	check(t, os.Mkdir(root, 0o777))
	write(t, filepath.Join(root, "app.go"), goApp)
	first := opened(t, root)
	first.says("annotate_node", finding("<first>"))
	check(t, first.in.Close(), first.cmd.Wait()) // or it might write while the disk is being filled
	var acknowledged []string
	failures := 0
	for pages := range 20 {
		var space unix.Statfs_t
		check(t, os.RemoveAll(filler), unix.Statfs(disk, &space))
		write(t, filler, strings.Repeat("x", (int(space.Bavail)-pages)*int(space.Bsize)))
		notes, failed := serve(t).strain(root, "no space left", fmt.Sprint(pages))
		acknowledged, failures = append(acknowledged, notes...), failures+failed
	}
	check(t, os.Remove(filler))
	recovers(t, root, acknowledged, failures)
}

// A limit on the size of files cuts writes short as a full disk does, and needs no right.
func TestWritesThatAreCutShort(t *testing.T) {
	isolate(t)
	root := repository(t, "app.go", goApp)
	opened(t, root).says("annotate_node", finding("<first>"))
	var acknowledged []string
	failures := 0
	for _, blocks := range []string{"0", "1", "2", "4", "16", "64"} {
		s := startServer(t, exec.Command("sh", "-c", `ulimit -f "$1" && exec "$0" serve`, binary, blocks))
		notes, failed := s.strain(root, "file too large", blocks)
		acknowledged, failures = append(acknowledged, notes...), failures+failed
	}
	recovers(t, root, acknowledged, failures)
}

func TestAReadOnlyRepository(t *testing.T) {
	isolate(t)
	root := smallDisk(t)
	write(t, filepath.Join(root, "app.go"), goApp)
	check(t, unix.Mount("", root, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
	s := opened(t, root, "read-only file system", "instead")
	s.says("annotate_node", finding("<first>"))
	s.says("save_snapshot", nil)
	s.kill()
	prints(t, `"loaded_from_snapshot": true`, "scan", root, "--json")
	opened(t, root).hasNotes("<first>")

	// With nowhere to write, questions are answered and a note is refused.
	t.Setenv("XDG_CACHE_HOME", root)
	t.Setenv("XDG_DATA_HOME", root)
	s = opened(t, root, "no snapshot was saved")
	s.says("callers_of", args{"name": "save"}, "app:Start")
	if _, err := s.call("annotate_node", finding("<second>")); err == nil || !strings.Contains(err.Error(), "read-only file system") {
		t.Errorf("a note that cannot be kept gave the error %v", err)
	}
}
