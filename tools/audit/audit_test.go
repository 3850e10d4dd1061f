package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestRoutesReachSinks(t *testing.T) {
	for _, language := range []string{"go", "python", "typescript", "java"} {
		t.Run(language, func(t *testing.T) {
			a := tooltest.Archive(t, "../testdata/audit/"+language+".txtar")
			r := tooltest.Open(t, a.Files)
			r.Ask("close_repository")
			r.Says("open_repository repo_path="+r.Root, "Loaded from a snapshot; no file") // so these come from the cached graph
			var got string
			for _, class := range []string{"exec", "sql"} {
				found := tooltest.AnswerOf[struct {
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
	r := tooltest.Open(t, tooltest.Archive(t, "../testdata/audit/go.txtar").Files)
	r.Says("subgraph name=sinks:exec", "app:shell function .go:29-31 [tainted]", "=> exec: os/exec.Command at 30:")
	r.Says("entrypoint_paths_to name=ping", "1. app:ping .go:22 [0 hops")
	r.Says("attack_surface trust_level=trusted_internal", "1 entrypoint", "app:main")
	r.Edit("app.go", `shell("ping " +`, `Command("ping " +`)
	r.Says("subgraph name=tainted", "app:ping", "!app:shell")
	r.Says("subgraph name=unreferenced", "app:shell")
	r.Says("annotations_of name=shell", "blast_radius: 0 downstream, 0 upstream", "!tainted via")
	r.Says("connect_subgraphs source=entrypoints target=sinks:exec", "0 paths", "may still be reachable")
	r.Says("connect_subgraphs source=entrypoints target=sinks:shell", "error: ", "target: ", "sinks:exec")
}

func TestSkippedPreanalysis(t *testing.T) {
	r := tooltest.Open(t, tooltest.Archive(t, "../testdata/audit/go.txtar").Files)
	subgraphs := func() string {
		dir := tooltest.AnswerOf[struct {
			Dir string `json:"snapshot_dir"`
		}](r, "save_snapshot").Dir
		text, _ := os.ReadFile(filepath.Join(dir, "subgraphs.json"))
		return string(text)
	}
	r.Says("open_repository run_preanalysis=false repo_path="+r.Root, "Pre-analysis  skipped")
	r.Says("subgraph name=tainted", "error: ", "call run_preanalysis")
	r.Says("annotations_of name=shell", "0 annotations", "call run_preanalysis")
	r.Says("annotations_of name=shell kind=finding", "!run_preanalysis")
	if got := subgraphs(); got != "{}\n" {
		t.Errorf("without pre-analysis, subgraphs.json is %s", got)
	}
	r.Says("run_preanalysis", "8 nodes reached from 3 sources")
	r.Says("nodes_with_annotation kind=taint_propagation", "8 nodes")
	if got := subgraphs(); !strings.Contains(got, `"sinks:sql":["store:archive.Find","store:sqlStore.Find"]`) {
		t.Errorf("subgraphs.json is %s", got)
	}
}

func TestConfigurationFollowsEdits(t *testing.T) {
	r := tooltest.Open(t, tooltest.Archive(t, "../testdata/audit/go.txtar").Files)
	r.Write(".trailmark/entrypoints.toml", "[[entrypoint]]\nnode = 'app:ping'\ntrust = 'trusted_internal'\n[[entrypoint]]\nnode = 'archive.Find'\n")
	r.Write(".trailmark/links.toml", "[[link]]\nsource = 'health'\ntarget = 'shell'\n")
	r.Says("graph_summary", "added 1 entrypoint and 1 link, and overrode 1", "downgraded: app:ping")
	r.Says("connect_subgraphs source=entrypoints:untrusted_external target=sinks:exec", "1 path", "app:health .go:18 [1 hop, inferred")
	stamp := tooltest.AnswerOf[struct{ Snapshot string }](r, "save_snapshot").Snapshot

	r.Write(".trailmark/links.toml", "[[link]]\nsource = 'health'\ntarget = shell\n")
	r.Says("callers_of name=shell", "links.toml:3: invalid TOML", "!app:health")
	r.Says("open_repository repo_path=" + r.Root + " snapshot=" + stamp)
	r.Says("callers_of name=shell", "app:health", "!links.toml")
}

func TestImportsFromTwoTools(t *testing.T) {
	r := tooltest.Open(t, append(tooltest.Archive(t, "../testdata/audit/go.txtar").Files, tooltest.Archive(t, "../testdata/audit/reports.txtar").Files...))
	r.Says("augment_findings sarif_path=gosec.sarif weaudit_path=ana.weaudit", "2 matched, 1 unmatched", "unmatched gone.go:3: no such source file")
	r.Says("augment_findings sarif_path=lint.sarif", "1 matched, 0 unmatched; replaced 0")
	r.Says("findings", "4 nodes", "app:shell function .go:29-31 [tainted]\n  finding: [ERROR] G204: Subprocess launched with variable (gosec) [sarif:gosec, line 30, reached by exec flow",
		"store:archive.Find method .go:15\n", "[HIGH] Any token passes (Authentication) - It is never compared. [ana]")
	if rows := r.Ask("findings").Result; rows[len(rows)-1].ID != "store:archive.Find" {
		t.Errorf("what no entrypoint reaches is not last: %v", rows)
	}
	r.Says("connect_subgraphs source=entrypoints:untrusted_external target=sarif:error", "1. app:ping")

	r.Says("augment_findings sarif_path=clean.sarif binary_graph_path=ana.weaudit", "error: ", "nothing was imported", "ana.weaudit")
	r.Says("subgraph", "sarif:gosec 2")
	r.Says("augment_findings sarif_path=gosec.sarif replace_existing=false", "replaced 0")
	r.Says("augment_findings sarif_path=clean.sarif", "0 matched, 0 unmatched; replaced 2")
	r.Says("subgraph", "!sarif:gosec", "sarif:lint 1", "weaudit:high 1")
	r.Says("current_repository", "sarif:gosec, sarif:lint, weaudit:ana")
}

func TestBinaryGraph(t *testing.T) {
	r := tooltest.Open(t, append(tooltest.Archive(t, "../testdata/audit/go.txtar").Files, tooltest.Archive(t, "../testdata/audit/reports.txtar").Files...))
	r.Says("augment_findings binary_graph_path=app.json", "2 binary functions, 2 calls, 1 external, 1 joined to source")
	r.Edit("app.go", "func Command", "\n\nfunc Command")
	r.Says("paths_between src=bin.app:main.shell dst=execve", "-> bin.app:sub_1040", "-> proxy.external:execve")
	r.Says("subgraph name=binary:app", "2 nodes")
	r.Edit("app.json", "abc123", "def456")
	r.Says("augment_findings binary_graph_path=app.json", "error: ", "another hash")
	r.Says("clear_annotations name=binary:app", "cleared 2")
	r.Says("search_nodes query=sub_1040", "0 nodes")
}
