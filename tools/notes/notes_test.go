package notes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func inits(t *testing.T) *tooltest.Repo {
	return tooltest.Open(t, []txtar.File{{Name: "m.go", Data: []byte("package p\n\nfunc f() {}\n\nfunc init() { println(`a`) }\n")}})
}

func TestNotesFollowTheirFunction(t *testing.T) {
	r := inits(t)
	r.Says("annotate_node name=init kind=finding description=mine", "annotated m:init")
	r.Says("annotate_node name=init kind=finding description=mine", "had this note already")
	r.Edit("m.go", "`a`", "`a`, 1")
	r.Says("findings", "m:init function .go:5\n", "the code has changed")

	r.Edit("m.go", "func f", "func init() { println(`b`) }\n\nfunc f")
	r.Says("open_repository rescan=true repo_path=" + r.Root)
	r.Says("findings", "1 node", "m:init#2 function .go:7\n")
	r.Says("annotations_of name=m:init kind=finding", "0 annotations")

	r.Edit("m.go", "func init() { println(`a`, 1) }", "")
	r.Says("findings", "0 nodes with findings, then 1 orphaned", "m:init#2 [orphaned", "mine")
	r.Says("annotations_of name=m:init kind=finding", "0 annotations")
	r.Says("annotations_of name=m:init#2", "mine [manual, orphaned]")
	r.Says("clear_annotations name=m:init", "cleared 0")
	r.Says("clear_annotations name=m:init#2", "cleared 1")
	r.Says("findings", "!mine")
}

func TestBadNotesAreRefused(t *testing.T) {
	r := inits(t)
	r.Says("annotate_node name=f kind=bug description=x", "error: ", "audit_note")
	r.Says("annotate_node name=nothing kind=finding description=x", "error: ", "not found")
	r.Says("annotate_node name=f kind=finding description=x source=preanalysis", "error: ", "kept for generated")
	r.Says("augment_findings", "error: ", "pass sarif_path")
	r.Says("augment_findings sarif_path="+r.Root, "error: ", "not a regular file")
}

func TestServersShareNotes(t *testing.T) {
	root, data := inits(t).Root, t.TempDir()
	servers := []*tooltest.Repo{tooltest.Server(t, root, data), tooltest.Server(t, root, data), tooltest.Server(t, root, data)}
	var writing sync.WaitGroup
	for i, s := range servers {
		writing.Go(func() {
			for j := range 5 {
				s.Says(fmt.Sprintf("annotate_node name=f kind=invariant description=%d.%d", i, j), "annotated")
			}
		})
	}
	writing.Wait()
	servers[0].Says("annotate_node name=f kind=assumption description=kept", "annotated")
	servers[1].Says("clear_annotations name=f kind=invariant", "cleared 15")
	servers[2].Says("annotations_of name=f", "kept", "!invariant")

	if err := os.RemoveAll(filepath.Join(root, ".trailmark")); err != nil {
		t.Fatal(err)
	}
	tooltest.Server(t, root, data).Says("nodes_with_annotation kind=assumption", "m:f", "kept [manual]")
}

func TestDamagedNotesAreNotOverwritten(t *testing.T) {
	data := t.TempDir()
	r := tooltest.Server(t, inits(t).Root, data)
	r.Says("annotate_node name=f kind=finding description=x", "annotated")
	files, _ := filepath.Glob(filepath.Join(data, "repositories", "*", "notes.json"))
	if len(files) != 1 || os.WriteFile(files[0], []byte(`{"schema_version":1,"no`), 0o600) != nil {
		t.Fatalf("found %v", files)
	}
	r.Says("annotate_node name=f kind=finding description=y", "error: ", files[0])
	r.Says("findings", "error: ", files[0])
	r.Says("callers_of name=f", "0 callers")
	if text, _ := os.ReadFile(files[0]); string(text) != `{"schema_version":1,"no` {
		t.Errorf("the file is now %s", text)
	}
}

func TestSnapshotsHoldNotes(t *testing.T) {
	r := inits(t)
	r.Says("annotate_node name=f kind=finding description=first", "annotated")
	stamp := tooltest.AnswerOf[struct{ Snapshot string }](r, "save_snapshot").Snapshot
	r.Says("annotate_node name=f kind=finding description=second", "annotated")

	r.Says("open_repository repo_path=" + r.Root + " snapshot=" + stamp)
	r.Says("annotate_node name=f kind=finding description=frozen", "notes of its own")
	r.Says("findings", "first [manual]", "frozen", "!second")
	r.Ask("save_snapshot")
	r.Ask("close_repository")
	r.Says("findings", "first", "second", "!frozen")

	moved := filepath.Join(filepath.Dir(r.Root), "moved")
	if err := os.CopyFS(moved, os.DirFS(r.Root)); err != nil {
		t.Fatal(err)
	}
	r.Says("open_repository repo_path="+moved, "took those of snapshot "+stamp)
	r.Says("findings", "first [manual, from snapshot "+stamp+"]", "!frozen")
	r.Says("clear_annotations name=f", "cleared 1")
	r.Says("open_repository repo_path="+moved, "!took those")
	r.Says("findings", "0 nodes")
}
