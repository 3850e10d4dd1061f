package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
)

// binary is the path of the built program.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "trailmark-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "trailmark.exe") // Windows needs the extension, and others allow it
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// isolate gives the programs that a test starts an empty home, and returns it.
func isolate(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("TRAILMARK_STATE_DIR", "")
	t.Setenv("PROJECT_ROOT", "")
	t.Setenv("TRAILMARK_MODEL", "")
	return home
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// repository returns a new folder with one file.
func repository(t *testing.T, name, text string) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(root, name), text)
	return root
}

const (
	pythonApp = "def save(x):\n    return x or 1\n\ndef run():\n    save(0)\n"
	goApp     = "package app\n\nfunc save() {}\n\nfunc Start() { save() }\n"
)

func run(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func prints(t *testing.T, want string, args ...string) string {
	t.Helper()
	stdout, stderr, status := run(t, args...)
	if status != 0 || !strings.Contains(stdout, want) {
		t.Errorf("%v: status %d, and no %q in\n%s%s", args, status, want, stdout, stderr)
	}
	return stdout
}

func countFiles(t *testing.T, root string) (files int) {
	err := filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAnalyzeWritesNothing(t *testing.T) {
	home, root := isolate(t), repository(t, "app.py", pythonApp)
	write(t, filepath.Join(root, "app.go"), goApp)
	g, header, err := graphjson.Read(strings.NewReader(prints(t, `"app:run"`, "analyze", root, "-l", "python")))
	if err != nil || header.RootPath != root || g.Summary().Functions != 2 {
		t.Errorf("the graph does not read back: %+v, %v", header, err)
	}
	prints(t, `"source_files": 2`, "analyze", root, "--summary")
	prints(t, `"resolved": 2`, "analyze", root, "--resolution")
	prints(t, `"cyclomatic_complexity": 2`, "analyze", root, "--complexity", "2")
	if countFiles(t, root) != 2 || countFiles(t, home) != 0 {
		t.Error("analyze wrote a file")
	}
}

func TestScanAndCall(t *testing.T) {
	isolate(t)
	root, state := repository(t, "app.py", pythonApp), t.TempDir()
	prints(t, "2 functions", "scan", root, "--state-dir", state)
	if countFiles(t, root) != 1 || countFiles(t, state) < 6 {
		t.Error("the snapshot is not in --state-dir")
	}
	prints(t, `"loaded_from_snapshot": true`, "scan", root, "--state-dir", state, "--json")
	prints(t, `"loaded_from_snapshot": false`, "scan", root, "--state-dir", state, "--json", "--rescan")
	prints(t, "\n  5: save(0)", "call", "callers_of", "name=save", "--repo", root)
	prints(t, `"id": "app:run"`, "call", "callers_of", "name=save", "limit=1", "--repo", root, "--json")
	prints(t, "opened session", "call", "open_repository", "--repo", root)
}

func TestConfigAndVersion(t *testing.T) {
	var vscode, codex map[string]map[string]launch
	if err := json.Unmarshal([]byte(prints(t, "stdio", "config", "vscode")), &vscode); err != nil || !filepath.IsAbs(vscode["servers"]["trailmark"].Command) {
		t.Errorf("vscode: %v, %v", vscode, err)
	}
	if err := toml.Unmarshal([]byte(prints(t, "stdio", "config", "codex")), &codex); err != nil || len(codex["mcp_servers"]["trailmark"].Args) == 0 {
		t.Errorf("codex: %v, %v", codex, err)
	}
	prints(t, `"mcp_servers": {`, "config", "codex", "--json")
	prints(t, "mcpServers", "config", "claude")
	prints(t, prints(t, "trailmark ", "version"), "--version")
}

func TestErrorsGoToStderrWithStatusTwo(t *testing.T) {
	home, root := isolate(t), repository(t, "app.py", pythonApp)
	for says, args := range map[string][]string{
		"one argument":           {"scan"},
		"does not exist":         {"scan", filepath.Join(root, "missing")},
		"no source files":        {"analyze", t.TempDir()},
		"too broad":              {"scan", home},
		"python":                 {"scan", root, "-l", "cobol"},
		"scan --help":            {"scan", root, "--fast"},
		"unknown command":        {"sacn"},
		"use stdio":              {"serve", "--transport", "pigeon"},
		"--root":                 {"serve", "--root", filepath.Join(root, "missing")},
		"one of open_repository": {"call", "callers"},
		"not KEY=VALUE":          {"call", "callers_of", "save"},
		"whole number":           {"call", "callers_of", "name=save", "limit=many"},
		"near matches: app:save": {"call", "callers_of", "name=svae", "--repo", root},
		"do not apply":           {"call", "read_file", "path=app.py", "--repo", root, "--ref", "HEAD"},
		"one of vscode":          {"config", "emacs"},
	} {
		if stdout, stderr, status := run(t, args...); status != 2 || stdout != "" || !strings.Contains(stderr, says) {
			t.Errorf("%v: status %d, stdout %q, stderr %q; want %q", args, status, stdout, stderr, says)
		}
	}
}

func TestProgressLine(t *testing.T) {
	got := progressLine(session.Progress{Phase: parse.Parsing, Done: 1, Total: 3})
	if strings.Count(got, "#")*2 != strings.Count(got, "-") || !strings.HasPrefix(got, "[#") {
		t.Errorf("a third of the way is drawn as %s", got)
	}
}
