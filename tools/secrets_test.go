package tools_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
	"github.com/trailmark-mcp/trailmark/tools/model"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

const refusal = "--allow-secret-files"

func TestTheGraphQuotesNoSecretFile(t *testing.T) {
	r := tooltest.Project(t, nil)
	const code = "def %s(k='%[1]s-value'):\n    '%[1]s-doc'\n    if k == '%[1]s-test':\n        eval(k)\n"
	for file, name := range map[string]string{".env.py": "madeup", ".ssh/x.py": "madeup", "plain.py": "shown"} {
		r.Write(file, fmt.Sprintf(code, name))
	}
	r.Says("search_nodes query=madeup detail=full", "madeup(k = …)", "!madeup-")
	r.Says("callers_of name=eval", ":madeup")
	saved := tooltest.AnswerOf[struct {
		Dir string `json:"snapshot_dir"`
	}](r, "save_snapshot")
	r.Says("read_file path="+filepath.Join(saved.Dir, "graph.json"), "shown-value", "shown-doc", "shown-test", "!madeup-")
}

func TestSecretFilesAreRefusedUnlessAllowed(t *testing.T) {
	variables := map[string]string{"KROKI_BASE_URL": tooltest.EchoingKroki(t), "DIAGRAM_OUT_DIR": "pictures"}
	r := tooltest.Project(t, variables)
	for _, name := range []string{".env", "web/.NPMRC", ".hg/hgrc", "bare/HEAD", "bare/config", "bare/objects/x", "bare/refs/x", "plain", ".env.example", "credentials/env.py"} {
		r.Write(name, "madeup")
	}
	r.Write("deploy", "-----BEGIN OPENSSH PRIVATE KEY-----\nmadeup\n")
	r.Write(".env.py", "def key():\n    return 'madeup'\n")
	r.Symlink("notes.txt", ".env")
	r.Symlink(".env.sample", ".env")
	r.Symlink(".env.local", "plain")
	r.Symlink("pictures", ".hg")
	calls := []string{
		"read_file path=.env", "read_file path=web/../.env", `read_file path=web\.NPMRC`, "read_file path=" + filepath.Join(r.Root, ".hg", "hgrc"),
		"read_file path=notes.txt", "read_file path=.env.sample", "read_file path=.env.local", "read_file path=pictures/hgrc", "read_file path=bare/config",
		"read_file path=deploy", "read_file path=deploy max_chars=3", "list_files root=.hg", "list_files root=pictures", "list_files root=bare",
		"list_files glob=.hg/**", "list_files glob=.env", "source_of name=key", "augment_findings sarif_path=notes.txt", "render_mermaid mermaid=pie format=svg",
	}
	for _, call := range calls {
		if got := r.Outcome(strings.Fields(call)...); !strings.Contains(got, refusal) || strings.Contains(got, "madeup") {
			t.Errorf("%s gave %s", call, got)
		}
	}
	for _, name := range []string{".env.example", "credentials/env.py"} {
		if got := r.Outcome("read_file", "path="+name); got != "madeup" {
			t.Errorf("%s gave %s", name, got)
		}
	}
	if got := r.Outcome("list_files"); strings.Contains(got, ".env\n") || strings.Contains(got, "NPMRC") || strings.Contains(got, ".hg") || !strings.Contains(got, ".env.example") {
		t.Errorf("the listing is %s", got)
	}
	if got := r.Outcome("list_files", "root=credentials"); !strings.Contains(got, "env.py") {
		t.Errorf("the listing is %s", got)
	}
	variables["PROJECT_ROOT"] = filepath.Join(r.Root, "pictures")
	if got := r.Outcome("read_file", "path=hgrc") + r.Outcome("list_files"); strings.Count(got, refusal) != 2 {
		t.Errorf("a secret folder as the project gave %s", got)
	}

	delete(variables, "PROJECT_ROOT")
	r.Restart(session.Config{AllowSecretFiles: true})
	r.Ask("open_repository", "repo_path="+r.Root)
	for _, call := range calls {
		if got := r.Outcome(strings.Fields(call)...); strings.Contains(got, refusal) {
			t.Errorf("once allowed, %s gave %s", call, got)
		}
	}
	if got := r.Outcome("read_file", "path=notes.txt"); got != "madeup" {
		t.Errorf("once allowed, got %s", got)
	}
}

func TestSecretFilesOnGitHubAreRefused(t *testing.T) {
	replies := map[string]string{
		"commits/main": `{"commit":{"tree":{"sha":"t"}}}`,
		"git/trees/t": `{"tree":[{"path":".env","type":"blob"},{"path":".ssh/config","type":"blob"},{"path":"a.md","type":"blob"},
			{"path":"docs/bad","type":"blob","mode":"120000","sha":"bad"},{"path":"docs/good","type":"blob","mode":"120000","sha":"good"}]}`,
		"git/blobs/bad": "../.env", "git/blobs/good": "../a.md",
		"contents/.env": "madeup", "contents/docs/bad": "madeup", "contents/a.md": "prose",
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, replies[strings.TrimPrefix(r.URL.Path, "/repos/acme/shop/")])
	}))
	defer server.Close()
	r := tooltest.Project(t, map[string]string{"GITHUB_API_URL": server.URL})
	ask := func(call string) string {
		return r.Outcome(append(strings.Fields(call), "source=github", "repo_url=https://github.com/acme/shop")...)
	}
	for call, want := range map[string]string{
		"read_file path=.env": refusal, "read_file path=docs/bad": refusal, "read_file path=docs/good": "prose",
		"list_files root=.ssh": refusal, "list_files": "Left out: 2 paths",
	} {
		if got := ask(call); !strings.Contains(got, want) || strings.Contains(got, "madeup") {
			t.Errorf("%s gave %s, want %s", call, got, want)
		}
	}
	r.Restart(session.Config{AllowSecretFiles: true})
	if got := ask("read_file path=.env"); got != "madeup" {
		t.Errorf("once allowed, got %s", got)
	}
}

func TestOwnTokensAreMaskedInEveryAnswer(t *testing.T) {
	enginetest.Engine(t)
	const token = "madeup-madeup-madeup-madeup-madeup-madeup"
	var sent bytes.Buffer
	kroki := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(&sent, r.Body)
		fmt.Fprint(w, "<svg/>")
	}))
	defer kroki.Close()
	r := tooltest.Project(t, map[string]string{"GITHUB_TOKEN": token, "KROKI_BASE_URL": kroki.URL})
	r.Caller.Environment.CacheDir = t.TempDir()
	r.Caller.Environment.Model = model.Func(func(_ context.Context, request model.Request) (string, error) {
		sent.WriteString(request.Prompt)
		return "", &model.Error{Code: model.ProviderError, Message: token, Permanent: true}
	})
	r.Write("hook.py", fmt.Sprintf("from app import run\ndef hook(key=%q):\n    %q\n    run(%q)\n", token, token, strings.Repeat("x", 100)+token))
	r.Write("hook.js", fmt.Sprintf("const app = require('express')()\napp.get('/a/rather/long/%s', (req, res) => eval(req.body))\n", token))
	for _, call := range [][]string{
		{"source_of", "name=hook.py:2"}, {"callers_of", "name=app:run", "detail=full"}, {"attack_surface"}, {"read_file", "path=hook.py"},
		{"read_file", "path=hook.py", "max_chars=50"}, {"read_file", "path=" + token}, {"callers_of", "name=" + token},
		{"diagram"}, {"diagram", "format=dot"}, {"diagram", "format=drawio"}, {"fix_mermaid", "code=graph TD\nA[" + token + "] -->"},
	} {
		answer, err := r.Try(call[0], call[1:]...)
		if got := fmt.Sprint(answer.Text, string(answer.Structured), err); strings.Contains(got, "madeup") || !strings.Contains(got, "****") && !strings.Contains(got, "#42;#42;") {
			t.Errorf("%v gave %s", call, got)
		}
	}
	r.Outcome("diagram", "format=svg")
	r.Outcome("render_mermaid", "format=svg", `mermaid=graph TD; A["drawn `+token+`"]`)
	r.Outcome("generate_drawio", "prompt=asked "+token)
	records, _ := filepath.Glob(filepath.Join(r.Caller.Environment.CacheDir, "fixes", "*.log"))
	copies, _ := filepath.Glob(filepath.Join(r.Caller.Environment.CacheDir, "fixes", "*", "*"))
	for _, name := range append(records, copies...) {
		content, _ := os.ReadFile(name)
		sent.Write(content)
	}
	for _, want := range []string{"#42;#42;", "drawn ****", "asked ****", "A[****", "PROVIDER_ERROR: ****"} {
		if got := sent.String(); !strings.Contains(got, want) || strings.Contains(got, "madeup") {
			t.Fatalf("want %s, and no token, in what was sent and recorded:\n%s", want, got)
		}
	}
}

func TestAPanicIsAnErrorAndLogsItsStack(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	r := &tooltest.Repo{T: t, Caller: tool.Caller{Token: "madeup-token", Environment: tools.NewEnvironment(func(string) string { return "" })}}
	r.Caller.Environment.Model = model.Func(func(context.Context, model.Request) (string, error) { panic("madeup-token") })
	got := r.Outcome("generate_drawio", "prompt=x")
	if !strings.Contains(got, "a fault in trailmark") || !strings.Contains(logged.String(), "secrets_test.go") || strings.Contains(got+logged.String(), "madeup") {
		t.Errorf("got %s, and the log has %s", got, &logged)
	}
}
