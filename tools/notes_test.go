package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
)

// server opens a repository as another process would: with nothing in common but the data folder.
func server(t *testing.T, root, dataDir string) *repo {
	t.Helper()
	registry, err := session.NewRegistry(session.Config{CacheDir: t.TempDir(), DataDir: dataDir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(registry.Shutdown)
	r := &repo{t, root, tools.Caller{Registry: registry}}
	r.ask("open_repository", "repo_path="+root)
	return r
}

func inits(t *testing.T) *repo {
	return open(t, []txtar.File{{Name: "m.go", Data: []byte("package p\n\nfunc f() {}\n\nfunc init() { println(`a`) }\n")}})
}

func TestNotesFollowTheirFunction(t *testing.T) {
	r := inits(t)
	r.says("annotate_node name=init kind=finding description=mine", "annotated m:init")
	r.says("annotate_node name=init kind=finding description=mine", "had this note already")
	r.edit("m.go", "`a`", "`a`, 1")
	r.says("findings", "m:init function m.go:5\n", "the code has changed")

	r.edit("m.go", "func f", "func init() { println(`b`) }\n\nfunc f")
	r.says("open_repository rescan=true repo_path=" + r.root)
	r.says("findings", "1 node", "m:init#2 function m.go:7\n")
	r.says("annotations_of name=m:init kind=finding", "0 annotations")

	r.edit("m.go", "func init() { println(`a`, 1) }", "")
	r.says("findings", "0 nodes with findings, then 1 orphaned", "m:init#2 [orphaned", "mine")
	r.says("annotations_of name=m:init kind=finding", "0 annotations")
	r.says("annotations_of name=m:init#2", "mine [manual, orphaned]")
	r.says("clear_annotations name=m:init", "cleared 0")
	r.says("clear_annotations name=m:init#2", "cleared 1")
	r.says("findings", "!mine")
}

func TestBadNotesAreRefused(t *testing.T) {
	r := inits(t)
	r.says("annotate_node name=f kind=bug description=x", "error: ", "audit_note")
	r.says("annotate_node name=nothing kind=finding description=x", "error: ", "not found")
	r.says("annotate_node name=f kind=finding description=x source=preanalysis", "error: ", "kept for generated")
	r.says("augment_findings", "error: ", "pass sarif_path")
	r.says("augment_findings sarif_path="+r.root, "error: ", "not a regular file")
}

func TestServersShareNotes(t *testing.T) {
	root, data := inits(t).root, t.TempDir()
	servers := []*repo{server(t, root, data), server(t, root, data), server(t, root, data)}
	var writing sync.WaitGroup
	for i, s := range servers {
		writing.Go(func() {
			for j := range 5 {
				s.says(fmt.Sprintf("annotate_node name=f kind=invariant description=%d.%d", i, j), "annotated")
			}
		})
	}
	writing.Wait()
	servers[0].says("annotate_node name=f kind=assumption description=kept", "annotated")
	servers[1].says("clear_annotations name=f kind=invariant", "cleared 15")
	servers[2].says("annotations_of name=f", "kept", "!invariant")

	if err := os.RemoveAll(filepath.Join(root, ".trailmark")); err != nil {
		t.Fatal(err)
	}
	server(t, root, data).says("nodes_with_annotation kind=assumption", "m:f", "kept [manual]")
}

func TestDamagedNotesAreNotOverwritten(t *testing.T) {
	data := t.TempDir()
	r := server(t, inits(t).root, data)
	r.says("annotate_node name=f kind=finding description=x", "annotated")
	files, _ := filepath.Glob(filepath.Join(data, "repositories", "*", "notes.json"))
	if len(files) != 1 || os.WriteFile(files[0], []byte(`{"schema_version":1,"no`), 0o600) != nil {
		t.Fatalf("found %v", files)
	}
	r.says("annotate_node name=f kind=finding description=y", "error: ", files[0])
	r.says("findings", "error: ", files[0])
	r.says("callers_of name=f", "0 callers")
	if text, _ := os.ReadFile(files[0]); string(text) != `{"schema_version":1,"no` {
		t.Errorf("the file is now %s", text)
	}
}

func TestSnapshotsHoldNotes(t *testing.T) {
	r := inits(t)
	r.says("annotate_node name=f kind=finding description=first", "annotated")
	stamp := answer[struct{ Snapshot string }](r, "save_snapshot").Snapshot
	r.says("annotate_node name=f kind=finding description=second", "annotated")

	r.says("open_repository repo_path=" + r.root + " snapshot=" + stamp)
	r.says("annotate_node name=f kind=finding description=frozen", "notes of its own")
	r.says("findings", "first [manual]", "frozen", "!second")
	r.ask("save_snapshot")
	r.ask("close_repository")
	r.says("findings", "first", "second", "!frozen")

	moved := filepath.Join(filepath.Dir(r.root), "moved")
	if err := os.CopyFS(moved, os.DirFS(r.root)); err != nil {
		t.Fatal(err)
	}
	r.says("open_repository repo_path="+moved, "took those of snapshot "+stamp)
	r.says("findings", "first [manual, from snapshot "+stamp+"]", "!frozen")
	r.says("clear_annotations name=f", "cleared 1")
	r.says("open_repository repo_path="+moved, "!took those")
	r.says("findings", "0 nodes")
}
