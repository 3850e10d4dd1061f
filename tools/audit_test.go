package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func archive(t *testing.T, path string) *txtar.Archive {
	t.Helper()
	a, err := txtar.ParseFile(filepath.Join("testdata", path))
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// answer decodes the structured answer to a question.
func answer[T any](r *repo, name string, words ...string) (got T) {
	r.t.Helper()
	a, err := r.try(name, words...)
	if err == nil {
		err = json.Unmarshal(a.Structured, &got)
	}
	if err != nil {
		r.t.Fatalf("%s %v: %v", name, words, err)
	}
	return got
}

// says checks the text or the error that a question gets. A phrase that starts with ! must be absent.
func (r *repo) says(question string, phrases ...string) {
	r.t.Helper()
	words := strings.Fields(question)
	a, err := r.try(words[0], words[1:]...)
	if err != nil {
		a.Text = "error: " + err.Error()
	}
	for _, phrase := range phrases {
		if text, absent := strings.CutPrefix(phrase, "!"); strings.Contains(a.Text, text) == absent {
			r.t.Errorf("%s: want %q in:\n%s", question, phrase, a.Text)
		}
	}
}

func (r *repo) edit(name, old, replacement string) {
	r.t.Helper()
	text, err := os.ReadFile(filepath.Join(r.root, name))
	if err != nil || !strings.Contains(string(text), old) {
		r.t.Fatalf("%s lacks %q: %v", name, old, err)
	}
	r.write(name, strings.Replace(string(text), old, replacement, 1))
}

func TestRoutesReachSinks(t *testing.T) {
	for _, language := range []string{"go", "python", "typescript", "java"} {
		t.Run(language, func(t *testing.T) {
			a := archive(t, "audit/"+language+".txtar")
			r := open(t, a.Files)
			r.ask("close_repository")
			r.says("open_repository repo_path="+r.root, "Loaded from a snapshot; no file") // so these come from the cached graph
			var got string
			for _, class := range []string{"exec", "sql"} {
				found := answer[struct {
					Result  [][]string
					Details []struct {
						Hops  []struct{ Via string }
						Sinks []struct {
							Callee string
							File   string `json:"file_path"`
							Line   int
						}
					}
				}](r, "connect_subgraphs", "source=entrypoints:untrusted_external", "target=sinks:"+class)
				for i, path := range found.Result {
					s := found.Details[i].Sinks[0]
					got += fmt.Sprintf("%s: %s => %s %s:%d\n", class, strings.Join(path, " > "), s.Callee, s.File, s.Line)
					if via := found.Details[i].Hops[0].Via; (via == "dispatch") != (class == "sql") {
						t.Errorf("the path to %s goes by a %s", class, via)
					}
				}
			}
			if _, want, _ := strings.Cut(string(a.Comment), "\n\n"); got != want {
				t.Errorf("got:\n%swant:\n%s", got, want)
			}
		})
	}
}

func TestPreanalysisFollowsEdits(t *testing.T) {
	r := open(t, archive(t, "audit/go.txtar").Files)
	r.says("subgraph name=sinks:exec", "app:shell function app.go:29-31 [tainted]", "=> exec: os/exec.Command at app.go:30")
	r.says("entrypoint_paths_to name=ping", "1. app:ping [0 hops")
	r.says("attack_surface trust_level=trusted_internal", "1 entrypoint", "app:main")
	r.edit("app.go", `shell("ping " +`, `Command("ping " +`)
	r.says("subgraph name=tainted", "app:ping", "!app:shell")
	r.says("subgraph name=unreferenced", "app:shell")
	r.says("annotations_of name=shell", "blast_radius: 0 downstream, 0 upstream", "!tainted via")
	r.says("connect_subgraphs source=entrypoints target=sinks:exec", "0 paths", "may still be reachable")
	r.says("connect_subgraphs source=entrypoints target=sinks:shell", "error: ", "target: ", "sinks:exec")
}

func TestSkippedPreanalysis(t *testing.T) {
	r := open(t, archive(t, "audit/go.txtar").Files)
	subgraphs := func() string {
		dir := answer[struct {
			Dir string `json:"snapshot_dir"`
		}](r, "save_snapshot").Dir
		text, _ := os.ReadFile(filepath.Join(dir, "subgraphs.json"))
		return string(text)
	}
	r.says("open_repository run_preanalysis=false repo_path="+r.root, "Pre-analysis  skipped")
	r.says("subgraph name=tainted", "error: ", "call run_preanalysis")
	r.says("annotations_of name=shell", "0 annotations", "call run_preanalysis")
	r.says("annotations_of name=shell kind=finding", "!run_preanalysis")
	if got := subgraphs(); got != "{}\n" {
		t.Errorf("without pre-analysis, subgraphs.json is %s", got)
	}
	r.says("run_preanalysis", "8 nodes reached from 3 sources")
	r.says("nodes_with_annotation kind=taint_propagation", "8 nodes")
	if got := subgraphs(); !strings.Contains(got, `"sinks:sql":["store:archive.Find","store:sqlStore.Find"]`) {
		t.Errorf("subgraphs.json is %s", got)
	}
}

func TestConfigurationFollowsEdits(t *testing.T) {
	r := open(t, archive(t, "audit/go.txtar").Files)
	r.write(".trailmark/entrypoints.toml", "[[entrypoint]]\nnode = 'app:ping'\ntrust = 'trusted_internal'\n[[entrypoint]]\nnode = 'archive.Find'\n")
	r.write(".trailmark/links.toml", "[[link]]\nsource = 'health'\ntarget = 'shell'\n")
	r.says("graph_summary", "added 1 entrypoint and 1 link, and overrode 1", "downgraded: app:ping")
	r.says("connect_subgraphs source=entrypoints:untrusted_external target=sinks:exec", "1 path", "app:health [1 hop, inferred")
	stamp := answer[struct{ Snapshot string }](r, "save_snapshot").Snapshot

	r.write(".trailmark/links.toml", "[[link]]\nsource = 'health'\ntarget = shell\n")
	r.says("callers_of name=shell", "links.toml:3: invalid TOML", "!app:health")
	r.says("open_repository repo_path=" + r.root + " snapshot=" + stamp)
	r.says("callers_of name=shell", "app:health", "!links.toml")
}

func TestImportsFromTwoTools(t *testing.T) {
	r := open(t, append(archive(t, "audit/go.txtar").Files, archive(t, "audit/reports.txtar").Files...))
	r.says("augment_findings sarif_path=gosec.sarif weaudit_path=ana.weaudit", "2 matched, 1 unmatched", "unmatched gone.go:3: no such source file")
	r.says("augment_findings sarif_path=lint.sarif", "1 matched, 0 unmatched; replaced 0")
	r.says("findings", "4 nodes", "app:shell function app.go:29-31 [tainted]\n  finding: [ERROR] G204: Subprocess launched with variable (gosec) [sarif:gosec, line 30]",
		"store:archive.Find method store.go:15\n", "[HIGH] Any token passes (Authentication) - It is never compared. [ana]")
	if rows := r.ask("findings").Result; rows[len(rows)-1].ID != "store:archive.Find" {
		t.Errorf("what no entrypoint reaches is not last: %v", rows)
	}
	r.says("connect_subgraphs source=entrypoints:untrusted_external target=sarif:error", "1. app:ping")

	r.says("augment_findings sarif_path=clean.sarif binary_graph_path=ana.weaudit", "error: ", "nothing was imported", "ana.weaudit")
	r.says("subgraph", "sarif:gosec 2")
	r.says("augment_findings sarif_path=gosec.sarif replace_existing=false", "replaced 0")
	r.says("augment_findings sarif_path=clean.sarif", "0 matched, 0 unmatched; replaced 2")
	r.says("subgraph", "!sarif:gosec", "sarif:lint 1", "weaudit:high 1")
	r.says("current_repository", "sarif:gosec, sarif:lint, weaudit:ana")
}

func TestBinaryGraph(t *testing.T) {
	r := open(t, append(archive(t, "audit/go.txtar").Files, archive(t, "audit/reports.txtar").Files...))
	r.says("augment_findings binary_graph_path=app.json", "2 binary functions, 2 calls, 1 external, 1 joined to source")
	r.edit("app.go", "func Command", "\n\nfunc Command")
	r.says("paths_between src=bin.app:main.shell dst=execve", "-> bin.app:sub_1040", "-> proxy.external:execve")
	r.says("subgraph name=binary:app", "2 nodes")
	r.edit("app.json", "abc123", "def456")
	r.says("augment_findings binary_graph_path=app.json", "error: ", "another hash")
	r.says("clear_annotations name=binary:app", "cleared 2")
	r.says("search_nodes query=sub_1040", "0 nodes")
}
