package audit_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

var deadMark = regexp.MustCompile(`(?://|#) (dead|doubt)( unreferenced)?$`)

func TestWhatApplicationsUseWithoutACallIsNotDead(t *testing.T) { checkMarks(t, "applications") }

// checkMarks opens an archive, and compares its subgraphs with its marks.
func checkMarks(t *testing.T, archive string) *tooltest.Repo {
	a := tooltest.Archive(t, "../testdata/audit/"+archive+".txtar")
	want := map[string][]string{}
	for _, f := range a.Files {
		for i, line := range strings.Split(string(f.Data), "\n") {
			if m := deadMark.FindStringSubmatch(line); m != nil {
				name := map[string]string{"dead": "unused", "doubt": "maybe_unused"}[m[1]]
				want[name] = append(want[name], fmt.Sprint(f.Name, ":", i+1, " ", m[1]))
				if m[2] != "" {
					want["unreferenced"] = append(want["unreferenced"], fmt.Sprint(f.Name, ":", i+1, " dead"))
				}
			}
		}
	}
	r := tooltest.Open(t, a.Files)
	for name, places := range want {
		var got []string
		for _, row := range tooltest.AnswerOf[struct {
			Result []struct {
				Location struct {
					FilePath string `json:"file_path"`
					EndLine  int    `json:"end_line"`
				}
				MayBeUsed string `json:"may_be_used"`
			}
		}](r, "subgraph", "name="+name, "limit=1000").Result {
			got = append(got, fmt.Sprint(row.Location.FilePath, ":", row.Location.EndLine, " ", map[bool]string{true: "dead", false: "doubt"}[row.MayBeUsed == ""]))
		}
		only := func(a, b []string) []string {
			return slices.DeleteFunc(slices.Clone(a), func(s string) bool { return slices.Contains(b, s) })
		}
		if lacks, extra := only(places, got), only(got, places); len(lacks)+len(extra) > 0 {
			t.Errorf("%s lacks %q, and should not have %q:\n%s", name, lacks, extra, r.Outcome("subgraph", "name="+name, "limit=1000"))
		}
	}
	return r
}

func TestDeadCodeIsWhatIsMarked(t *testing.T) {
	r := checkMarks(t, "dead")
	r.Says("subgraph name=unused", "Subgraph maybe_unused has ", "main:OnlyTested function .go:43 [used by tests]", "main:refund function .go:25 [used by dead code]",
		"[1 mention in comments or docs]")
	r.Says("subgraph name=maybe_unused", "[1 mention, may be used: deploy/jobs.yaml:1 names it]", "may be used: its name is unresolved at api/app.py:27")
}

func TestUnusedFollowsEditsAndIsASubgraphLikeAnyOther(t *testing.T) {
	r := tooltest.Open(t, []txtar.File{{Name: "app.py", Data: []byte("import os\nLIMIT = 1\ndef old():\n    run(LIMIT)\ndef run(x):\n    os.system(x)\n")}})
	r.Says("subgraph", "\nunused (worked out on request)\n")
	r.Says("subgraph name=unuse", "error: ", "unreferenced, unused")
	r.Says("subgraph name=unused", "3 nodes in unused\n", "app:LIMIT constant")
	r.Says("connect_subgraphs source=unused target=sinks:exec", "app:old")
	r.Says("paths_between src=unused dst=sinks:exec", "app:old")
	r.Says("diagram subgraph=unused", "old", "run")
	r.Write("jobs.yaml", "cron: app.old\n")
	r.Says("subgraph name=unused", "0 nodes in unused", "maybe_unused has 1 more", "app:old")
	r.Says("subgraph name=maybe_unused", "1 node in maybe_unused", "may be used: jobs.yaml:1 names it")
	r.Edit("app.py", "import os", "import os\nprint(lambda: old())")
	r.Says("subgraph name=unused", "0 nodes in unused")
}
