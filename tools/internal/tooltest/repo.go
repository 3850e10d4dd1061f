// Package tooltest lets the tests of the toolsets put questions to tiny repositories, as a user would.
package tooltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// Repo is a tiny repository, open in a registry of its own.
type Repo struct {
	T      *testing.T
	Root   string
	Caller tool.Caller
}

// Main is the TestMain of a package whose tests open repositories.
func Main(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// Open writes files into a new folder, and opens it.
func Open(t *testing.T, files []txtar.File) *Repo {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &Repo{T: t, Root: root}
	r.Restart(session.Config{})
	for _, f := range files {
		r.Write(f.Name, string(f.Data))
	}
	r.Ask("open_repository", "repo_path="+root)
	return r
}

// Project returns an open repository, whose environment is only what the map says.
func Project(t *testing.T, variables map[string]string) *Repo {
	r := Open(t, []txtar.File{{Name: "app.py", Data: []byte("import os\n\ndef run(x):\n    os.system(x)\n\ndef main():\n    run(1)\n")}})
	r.Caller.Environment = tools.NewEnvironment(func(name string) string { return variables[name] })
	return r
}

// Server opens a repository as another process would: with nothing in common but the data folder.
func Server(t *testing.T, root, dataDir string) *Repo {
	t.Helper()
	r := &Repo{t, root, tool.Caller{Registry: newRegistry(t, session.Config{CacheDir: t.TempDir(), DataDir: dataDir})}}
	r.Ask("open_repository", "repo_path="+root)
	return r
}

// Restart gives the repository's caller a new registry, with no session.
func (r *Repo) Restart(config session.Config) {
	r.T.Helper()
	config.CacheDir, config.DataDir = r.T.TempDir(), r.T.TempDir()
	r.Caller.Registry = newRegistry(r.T, config)
}

func newRegistry(t *testing.T, config session.Config) *session.Registry {
	t.Helper()
	registry, err := session.NewRegistry(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(registry.Shutdown)
	return registry
}

// Write makes or replaces a file.
func (r *Repo) Write(name, text string) {
	r.T.Helper()
	path := filepath.Join(r.Root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.T.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.T.Fatal(err)
	}
}

// Edit replaces the first occurrence of some text in a file.
func (r *Repo) Edit(name, old, replacement string) {
	r.T.Helper()
	text, err := os.ReadFile(filepath.Join(r.Root, name))
	if err != nil || !strings.Contains(string(text), old) {
		r.T.Fatalf("%s lacks %q: %v", name, old, err)
	}
	r.Write(name, strings.Replace(string(text), old, replacement, 1))
}

// Symlink makes a link in the repository.
func (r *Repo) Symlink(name, target string) {
	r.T.Helper()
	if err := os.Symlink(target, filepath.Join(r.Root, name)); err != nil {
		r.T.Fatal(err)
	}
}
