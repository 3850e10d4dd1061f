package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// agent is an MCP client of the built program.
type agent struct {
	t *testing.T
	*client.Client
}

func connect(t *testing.T, flags ...string) agent {
	t.Helper()
	c, err := client.NewStdioMCPClient(binary, nil, append([]string{"serve", "--transport", "stdio"}, flags...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	hello, err := c.Initialize(t.Context(), mcp.InitializeRequest{})
	if err != nil || !strings.Contains(hello.Instructions, "open_repository") {
		t.Fatalf("handshake: %+v, %v", hello, err)
	}
	return agent{t, c}
}

func (a agent) send(tool string, args map[string]string) (result *mcp.CallToolResult, text string) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		a.t.Fatal(err)
	}
	return result, mcp.GetTextFromContent(result.Content[0])
}

type answer struct {
	SessionID          string                `json:"session_id"`
	RepoPath           string                `json:"repo_path"`
	Closed             bool                  `json:"closed"`
	LoadedFromSnapshot bool                  `json:"loaded_from_snapshot"`
	RefreshedFiles     []string              `json:"refreshed_files"`
	OpenSessions       []answer              `json:"open_sessions"`
	SnapshotDir        string                `json:"snapshot_dir"`
	Result             []struct{ ID string } `json:"result"`
}

func (a agent) ask(tool string, args map[string]string) (got answer) {
	a.t.Helper()
	result, text := a.send(tool, args)
	structured, err := json.Marshal(result.StructuredContent)
	if err != nil || result.IsError || json.Unmarshal(structured, &got) != nil || !strings.Contains(text, got.RepoPath) {
		a.t.Fatalf("%s %v gave %s\n%s", tool, args, text, structured)
	}
	return got
}

func (a agent) refuses(says, tool string, args map[string]string) {
	a.t.Helper()
	if result, text := a.send(tool, args); !result.IsError || !strings.Contains(text, says) {
		a.t.Errorf("%s %v gave %q; want an error with %q", tool, args, text, says)
	}
}

// seesCallers checks who calls save in a session, or in the default one.
func (a agent) seesCallers(sessionID string, want ...string) {
	a.t.Helper()
	var got []string
	for _, row := range a.ask("callers_of", map[string]string{"name": "save", "session_id": sessionID}).Result {
		got = append(got, row.ID)
	}
	if !slices.Equal(got, want) {
		a.t.Errorf("the callers are %v; want %v", got, want)
	}
}

func git(t *testing.T, root string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"-C", root, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func TestTwoRepositoriesOverStdio(t *testing.T) {
	isolate(t)
	python, golang := repository(t, "app.py", pythonApp), repository(t, "app.go", goApp)
	git(t, python, "init")
	git(t, python, "add", ".")
	git(t, python, "commit", "-m", "Start")

	a := connect(t)
	a.refuses("call open_repository", "callers_of", map[string]string{"name": "save"})
	first := a.ask("open_repository", map[string]string{"repo_path": python})
	second := a.ask("open_repository", map[string]string{"repo_path": golang})
	if current := a.ask("current_repository", nil); current.SessionID != second.SessionID || len(current.OpenSessions) != 2 || first.LoadedFromSnapshot {
		t.Errorf("after opening %+v and %+v, the current is %+v", first, second, current)
	}
	a.seesCallers("", "app:Start")
	a.seesCallers(first.SessionID, "app:run")

	if closed := a.ask("close_repository", nil); !closed.Closed || closed.RepoPath != golang {
		t.Errorf("closing the default gave %+v", closed)
	}
	if a.ask("close_repository", map[string]string{"session_id": second.SessionID}).Closed {
		t.Error("a session was closed twice")
	}
	a.refuses("unknown session", "graph_summary", map[string]string{"session_id": second.SessionID})
	a.seesCallers("", "app:run")

	saved := a.ask("save_snapshot", nil).SnapshotDir
	if files, status := countFiles(t, saved), git(t, python, "status", "--porcelain"); files != 6 || status != "" {
		t.Errorf("the snapshot has %d files, and git status says %q", files, status)
	}
	write(t, filepath.Join(python, "app.py"), strings.Replace(pythonApp, "run", "fun", 1)) // of the same size
	a.seesCallers("", "app:fun")
	if err := a.Close(); err != nil {
		t.Errorf("the server did not end cleanly: %v", err)
	}

	write(t, filepath.Join(python, "extra.py"), "from app import save\nsave(1)\n")
	b := connect(t)
	if reopened := b.ask("open_repository", map[string]string{"repo_path": python}); !reopened.LoadedFromSnapshot || !slices.Contains(reopened.RefreshedFiles, "extra.py") {
		t.Errorf("a new server opened %+v", reopened)
	}
	b.seesCallers("", "app:fun", "extra")
	b.ask("open_repository", map[string]string{"repo_path": python, "snapshot": filepath.Base(saved)})
	b.seesCallers("", "app:run")
	b.ask("open_repository", map[string]string{"repo_path": python, "ref": "HEAD"})
	b.seesCallers("", "app:run")
}

func TestRootBoundsTheServer(t *testing.T) {
	isolate(t)
	inside, outside := repository(t, "app.go", goApp), repository(t, "app.go", goApp)
	a := connect(t, "--root", inside)
	a.refuses("outside the allowed roots", "open_repository", map[string]string{"repo_path": outside})
	a.ask("open_repository", map[string]string{"repo_path": inside})
	a.seesCallers("", "app:Start")
}

func TestSettingsComeFromAnEnvFileOnlyWhenAsked(t *testing.T) {
	isolate(t)
	inside, outside, state := repository(t, "app.go", goApp), repository(t, "app.go", goApp), t.TempDir()
	t.Chdir(inside)
	write(t, ".env", "\ufeff# saved on Windows\r\nPROJECT_ROOT='"+inside+"'\r\nTRAILMARK_STATE_DIR='"+state+"'\r\n")
	connect(t).ask("open_repository", map[string]string{"repo_path": outside})

	a := connect(t, "--env-file", ".env")
	a.refuses("outside the allowed roots", "open_repository", map[string]string{"repo_path": outside})
	a.ask("open_repository", map[string]string{"repo_path": inside})
	if saved := a.ask("save_snapshot", nil).SnapshotDir; !strings.HasPrefix(saved, state) {
		t.Errorf("the snapshot is in %s; want it under %s", saved, state)
	}

	t.Setenv("PROJECT_ROOT", outside)
	connect(t, "--env-file", ".env").ask("open_repository", map[string]string{"repo_path": outside})

	write(t, ".env", "GITHUB_TOKEN secret\n")
	if _, stderr, status := run(t, "serve", "--env-file", ".env"); status != exitError || !strings.Contains(stderr, "KEY=VALUE") || strings.Contains(stderr, "secret") {
		t.Errorf("a bad line gave status %d and %q", status, stderr)
	}
}
