package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func TestEnvFileValuesAreLiteral(t *testing.T) {
	for line, want := range map[string]string{
		`K=$HOME`: `$HOME`, `K="${HOME}/$(id)"`: `${HOME}/$(id)`, `K="C:\new\"`: `C:\new\`, `K='a "b" $c'`: `a "b" $c`, `K=it's`: `it's`,
		`K=a#b`: `a#b`, `K=#b`: `#b`, `K=a b # note`: `a b`, `K= # note`: ``, `K="a # b" # "note"`: `a # b`, `K=`: ``, `K=""`: ``, `K=a==`: `a==`,
		"  export\tK = a  ": `a`, "K=old\nK=new": `new`, "K=\"a\nb\"": "a\nb", "# K=no\n\nK=é": `é`,
	} {
		text := "exported=1\n" + line + "\nLAST=\"z\""
		utf16 := []byte{0xFF, 0xFE}
		for _, r := range text {
			utf16 = append(utf16, byte(r), byte(r>>8))
		}
		for _, saved := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\n", string(utf16)} {
			if got, err := parseEnvFile([]byte(saved)); !maps.Equal(got, map[string]string{"exported": "1", "K": want, "LAST": "z"}) {
				t.Errorf("%q gives %q, %v; want %q", saved, got, err, want)
			}
		}
	}
	for _, line := range []string{"madeup", "K madeup", "=madeup", `K="madeup`, `K= 'madeup`, `K="made"up`} {
		if _, err := parseEnvFile([]byte("A='1\n2'\n" + line + "\nB=\"2\"\n")); !strings.HasPrefix(fmt.Sprint(err), "line 3 ") || strings.Contains(err.Error(), "made") {
			t.Errorf("%s gives %v", line, err)
		}
	}
}

func TestTheHomeFolderIsNotServedOverHTTP(t *testing.T) {
	home := isolate(t)
	for _, folder := range []string{home, filepath.Dir(home)} {
		t.Chdir(folder)
		if _, stderr, status := run(t, "serve", "--transport", "http", "--addr", "0"); status != exitError || !strings.Contains(stderr, "pass --root") {
			t.Errorf("in %s: status %d, and %s", folder, status, stderr)
		}
	}
}

func TestAFlagAllowsSecretFiles(t *testing.T) {
	isolate(t)
	root := repository(t, ".env", "DB=madeup")
	args := map[string]string{"path": ".env"}
	connect(t, "--root", root).refuses("--allow-secret-files", "read_file", args)
	if _, text := connect(t, "--root", root, "--allow-secret-files").send("read_file", args); text != "DB=madeup" {
		t.Errorf("got %s", text)
	}
	if stdout, _, status := run(t, "call", "read_file", "path=.env", "--repo", root); status != exitError || stdout != "" {
		t.Errorf("call gave status %d, and %s", status, stdout)
	}
	prints(t, "DB=madeup", "call", "read_file", "path=.env", "--repo", root, "--allow-secret-files")
}

func TestCommandsMaskTheUsersTokens(t *testing.T) {
	isolate(t)
	const token = "madeup-token"
	t.Setenv("GITHUB_TOKEN", token)
	root := repository(t, "app.js", "const app = require('express')()\napp.get('/"+token+"', (req, res) => res.end())\n")
	for _, args := range [][]string{{"analyze", root}, {"entrypoints", root}, {"entrypoints", root, "--json"}, {"scan", filepath.Join(root, token)}} {
		if stdout, stderr, _ := run(t, args...); strings.Contains(stdout+stderr, token) || !strings.Contains(stdout+stderr, "************") {
			t.Errorf("%v printed %s%s", args, stdout, stderr)
		}
	}
}

func TestMermaidCommandAsksOnlyANamedModel(t *testing.T) {
	enginetest.Engine(t)
	var calls atomic.Int32
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		http.Error(w, `{"error":{"type":"insufficient_quota"}}`, http.StatusTooManyRequests)
	}))
	defer provider.Close()
	t.Setenv("OPENAI_BASE_URL", provider.URL)
	t.Setenv("OPENAI_API_KEY", "sk-madeup")
	root := repository(t, "two.md", strings.Repeat("```mermaid\nflowchart LR\n A -->\n```\n", 2))
	for _, c := range []struct {
		model, flag string
		calls       int32
	}{{"", "--fix", 0}, {"mine", "--json", 0}, {"mine", "--fix", 1}} {
		t.Setenv("TRAILMARK_MODEL", c.model)
		if stdout, stderr, status := run(t, "mermaid", c.flag, root); status != exitGate || calls.Load() != c.calls {
			t.Errorf("%+v: status %d after %d calls\n%s%s", c, status, calls.Load(), stdout, stderr)
		}
	}
}

func TestConfigPassesOnXDGVariables(t *testing.T) {
	for _, setting := range os.Environ() {
		if name, _, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "XDG_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("GITHUB_TOKEN", "madeup-token")
	for _, want := range []map[string]string{nil, {"XDG_CACHE_HOME": `/a b/"it's"`, "XDG_DATA_HOME": `C:\data`}} {
		for name, value := range want {
			t.Setenv(name, value)
		}
		for _, c := range clients {
			decode := json.Unmarshal
			if c.name == "codex" {
				decode = toml.Unmarshal
			}
			var got map[string]map[string]launch
			printed := prints(t, "trailmark", "config", c.name)
			if err := decode([]byte(printed), &got); err != nil || !maps.Equal(got[c.key]["trailmark"].Env, want) || want == nil && got[c.key]["trailmark"].Env != nil {
				t.Errorf("%s: %v in\n%s", c.name, err, printed)
			}
		}
	}
}
