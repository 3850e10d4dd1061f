package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// group returns the live processes of a process group.
func group(id int) (members []string) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])) // state, parent, group
		if len(fields) > 2 && fields[0] != "Z" && fields[2] == strconv.Itoa(id) {
			members = append(members, filepath.Dir(path))
		}
	}
	return members
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came about that ", what)
		}
	}
}

func startInGroup(t *testing.T, cmd *exec.Cmd) (s *server, id int) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s = startServer(t, cmd)
	t.Cleanup(func() {
		if group(cmd.Process.Pid) != nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
	})
	return s, cmd.Process.Pid
}

func TestNoProcessOutlivesItsClient(t *testing.T) {
	isolate(t)
	root := repository(t, "0.py", strings.Repeat("x = [1, 2, 3]\n", 100_000))
	for i := range 200 { // more work than any test waits for
		check(t, os.Link(filepath.Join(root, "0.py"), filepath.Join(root, strconv.Itoa(i+1)+".py")))
	}
	for name, c := range map[string]struct {
		script string
		before int // processes, without workers
		end    func(*server) error
	}{
		"stdin ends":           {`exec "$0" serve`, 1, func(s *server) error { return s.in.Close() }},
		"the server is ended":  {`exec "$0" serve`, 1, func(s *server) error { return s.cmd.Process.Signal(syscall.SIGTERM) }},
		"the server is killed": {`exec "$0" serve`, 1, func(s *server) error { return s.cmd.Process.Kill() }},
		"the parent is killed": {`"$0" serve; true`, 2, func(s *server) error { return s.cmd.Process.Kill() }}, // stdin stays open
	} {
		t.Run(name, func(t *testing.T) {
			s, id := startInGroup(t, exec.Command("sh", "-c", c.script, binary))
			s.begin("open_repository", args{"repo_path": root, "rescan": "true"})
			eventually(t, "a worker started", func() bool { return len(group(id)) > c.before })
			check(t, c.end(s))
			eventually(t, "every process ended", func() bool { return group(id) == nil })
			if snapshotsOf(root) != nil {
				t.Error("the scan ran to its end")
			}
		})
	}
}

func TestAServerKeepsOneWorkerUntilItsSessionsClose(t *testing.T) {
	isolate(t)
	s, id := startInGroup(t, exec.Command(binary, "serve"))
	s.says("open_repository", args{"repo_path": repository(t, "app.py", pythonApp)}, "2 functions")
	eventually(t, "one worker waited", func() bool { return len(group(id)) == 2 }) // it starts after the answer
	s.says("close_repository", args{}, "losed")
	eventually(t, "the worker ended", func() bool { return len(group(id)) == 1 })
}

// Writing to a pipe that nobody reads stands for any work that ignores its context.
func TestASignalEndsWorkThatCannotStop(t *testing.T) {
	isolate(t)
	var code strings.Builder
	for i := range 3000 {
		code.WriteString("def f" + strconv.Itoa(i) + "(): pass\n")
	}
	root := repository(t, "app.py", code.String())
	var stuck []*exec.Cmd
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		cmd := exec.CommandContext(t.Context(), binary, "analyze", root)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		out, err := cmd.StdoutPipe()
		check(t, err, cmd.Start())
		_, err = out.Read(make([]byte, 1))
		check(t, err, cmd.Process.Signal(signal))
		stuck = append(stuck, cmd)
	}
	for _, cmd := range stuck {
		eventually(t, "every process ended", func() bool { return group(cmd.Process.Pid) == nil })
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitError {
			t.Errorf("it ended with %v", err)
		}
	}
}
