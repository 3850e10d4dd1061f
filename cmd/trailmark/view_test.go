//go:build linux

package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestViewOpensABrowserAndWritesNothingIntoTheRepository(t *testing.T) {
	home, root := isolate(t), repository(t, "app.py", pythonApp)
	prints(t, "annotated", "call", "annotate_node", "name=save", "kind=finding", "description=an old note", "--repo", root, "--state-dir", t.TempDir())
	opened := filepath.Join(home, "opened")
	check(t, syscall.Mkfifo(opened, 0o600), os.WriteFile(filepath.Join(home, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" >"+opened+"\n"), 0o755))
	t.Setenv("PATH", home)

	cmd := exec.CommandContext(t.Context(), binary, "view", "--addr", "0")
	cmd.Dir = root
	out, err := cmd.StdoutPipe()
	check(t, err, cmd.Start())
	address, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	if given, err := os.ReadFile(opened); err != nil || string(given) != address {
		t.Errorf("it printed %q, and opened %q: %v", address, given, err)
	}
	reply, err := http.Post(strings.Replace(strings.TrimSpace(address), "/?", "/api/findings?", 1), "application/json", strings.NewReader("{}"))
	check(t, err)
	defer reply.Body.Close()
	if body, _ := io.ReadAll(reply.Body); !strings.Contains(string(body), "an old note") {
		t.Errorf("findings gives %s", body)
	}
	check(t, cmd.Process.Signal(os.Interrupt), cmd.Wait())
	if entries, _ := os.ReadDir(root); len(entries) != 1 {
		t.Errorf("the repository now holds %v", entries)
	}
	if _, stderr, status := run(t, "view", root, "--no-open", "--addr", "0.0.0.0:0"); status != exitError || !strings.Contains(stderr, "only on loopback") {
		t.Errorf("status %d: %s", status, stderr)
	}
}
