package tools_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
)

var update = flag.Bool("update", false, "rewrite generated and golden files")

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// repo is a tiny repository, open in a registry of its own.
type repo struct {
	t      *testing.T
	root   string
	caller tools.Caller
}

func open(t *testing.T, files []txtar.File) *repo {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	registry, err := session.NewRegistry(session.Config{CacheDir: t.TempDir(), DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(registry.Shutdown)
	r := &repo{t, root, tools.Caller{Registry: registry}}
	for _, f := range files {
		r.write(f.Name, string(f.Data))
	}
	r.ask("open_repository", "repo_path="+root)
	return r
}

func (r *repo) write(name, text string) {
	r.t.Helper()
	path := filepath.Join(r.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

func (r *repo) try(name string, words ...string) (tools.Answer, error) {
	tool, err := tools.Lookup(name)
	if err != nil {
		return tools.Answer{}, err
	}
	args, err := tool.ParseArguments(words)
	if err != nil {
		return tools.Answer{}, err
	}
	return tool.Call(r.t.Context(), r.caller, args)
}

// reply is the part of an answer that tests look at.
type reply struct {
	tools.Answer `json:"-"`
	Total        int    `json:"total"`
	NextCursor   string `json:"next_cursor"`
	Result       []struct {
		ID       string             `json:"id"`
		Kind     graph.NodeKind     `json:"kind"`
		Location graphjson.Location `json:"location"`
		Sites    []struct {
			Via string `json:"via"`
		} `json:"call_sites"`
		Via  string `json:"via"`
		Line int    `json:"line"`
	} `json:"result"`
}

func (r *repo) ask(name string, words ...string) reply {
	r.t.Helper()
	answer, err := r.try(name, words...)
	got := reply{Answer: answer}
	if err == nil {
		err = json.Unmarshal(answer.Structured, &got)
	}
	if err != nil {
		r.t.Fatalf("%s %s: %v", name, strings.Join(words, " "), err)
	}
	return got
}

// golden compares text with a file, or with -update rewrites the file.
func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(string(want)+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d differs; if that is intended, run go test ./tools/... -update\n got %s\nwant %s", path, i+1, gotLines[i], wantLines[i])
		}
	}
}
