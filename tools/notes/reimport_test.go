package notes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

// imports writes a report into a repository, and imports it.
func imports(r *tooltest.Repo, name, content string, says ...string) {
	r.T.Helper()
	if err := os.WriteFile(filepath.Join(r.Root, name), []byte(content), 0o600); err != nil {
		r.T.Fatal(err)
	}
	r.Says("augment_findings "+filepath.Ext(name)[1:]+"_path="+name, says...)
}

// sarifRun returns a log with more fields in its run, and a result on m.go for each text.
func sarifRun(fields string, texts ...string) string {
	results := ""
	for _, text := range texts {
		results += fmt.Sprintf(`,{"message":{"text":%q},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"m.go"},"region":{"charOffset":16}}}]}`, text)
	}
	return `{"runs":[{"tool":{"driver":{"name":"T"}},"results":[` + (results + " ")[1:] + `]` + fields + `}]}`
}

func TestAnIncompleteRunErasesNothing(t *testing.T) {
	r := inits(t)
	imports(r, "r.sarif", sarifRun("", "first"), "1 matched")
	for _, fields := range []string{
		`,"results":null`,
		`,"invocations":[{"executionSuccessful":true},{"executionSuccessful":false}]`,
		`,"invocations":[{"executionSuccessful":true,"toolExecutionNotifications":[{"level":"error"}]}]`,
		`,"invocations":[{"toolConfigurationNotifications":[{"level":"error"}]}]`,
		`,"externalPropertyFileReferences":{"results":[{}]}`,
	} {
		imports(r, "r.sarif", sarifRun(fields, "partial"), "replaced 0", "earlier findings were kept")
	}
	r.Says("annotations_of name=f kind=finding", "2 annotations", "first (T) [sarif:T, line 3]", "partial")
	imports(r, "r.sarif", sarifRun(`,"invocations":[{"executionSuccessful":true,"toolExecutionNotifications":[{"level":"warning"}]}]`), "replaced 2", "!kept")
}

func TestARunReplacesItsOwnCategory(t *testing.T) {
	r := inits(t)
	id := func(id string) string { return `,"automationDetails":{"id":"` + id + `"}` }
	imports(r, "r.sarif", sarifRun(id("monday"), "plain"))
	imports(r, "r.sarif", sarifRun(id("ci/go/1"), "old", "both"), "replaced 0")
	imports(r, "r.sarif", sarifRun(id("ci/js/"), "both"), "replaced 0")
	r.Says("annotations_of name=f kind=finding", "3 annotations")
	imports(r, "r.sarif", sarifRun(id("ci/go/2")), "replaced 2")
	r.Says("findings", "plain", "both", "!old")
	imports(r, "r.sarif", sarifRun(id("tuesday")), "replaced 1")
	r.Says("findings", "both", "!plain")
}

func TestAWeAuditFileReplacesWhatItGave(t *testing.T) {
	r := inits(t)
	by := func(author string) string {
		return `{"treeEntries":[{"label":"of ` + author + `","author":"` + author + `","locations":[{"path":"m.go","startLine":2}]}]}`
	}
	imports(r, "team.weaudit", by("al"))
	imports(r, "other.weaudit", by("cy"))
	imports(r, "team.weaudit", by("bo"), "replaced 1")
	r.Says("findings", "of bo", "of cy", "!of al")
	imports(r, "team.weaudit", `{"treeEntries":[]}`, "replaced 1")
	r.Says("findings", "of cy", "!of bo")
	r.Says("current_repository", "weaudit:cy", "!weaudit:bo", "!weaudit:al")
	for _, empty := range []string{"", "\uFEFF\r\n", "{ }\n"} {
		imports(r, "team.weaudit", by("bo"))
		imports(r, "team.weaudit", empty, "replaced 1")
		r.Says("findings", "of cy", "!of bo")
	}
}

func TestAnImportIntoASubfolderLeavesTheRestAlone(t *testing.T) {
	d := tooltest.NewDesk(t)
	d.Sh("def m/p/m.go f 1; def m/q/m.go f 2; commit m")
	imports(d.Open("m/p"), "r.sarif", sarifRun("", "of p"))
	q := d.Open("m/q")
	q.Says("current_repository", "!sarif:T")
	imports(q, "r.sarif", sarifRun("", "of q"), "replaced 0")
	d.Open("m").Says("findings", "p.m:f ", "q.m:f ")
	q.Says("clear_annotations name=sarif:T", "cleared 1")
	d.Open("m").Says("clear_annotations name=sarif:T", "cleared 1")
}

func TestImportsFromBeforeFilesAndCategoriesWereKept(t *testing.T) {
	r := inits(t)
	r.Says("annotate_node name=f kind=finding description=old source=weaudit:al", "annotated")
	r.Says("annotate_node name=f kind=finding description=stale source=sarif:T", "annotated")
	imports(r, "al.weaudit", `{"treeEntries":[]}`, "replaced 1")
	const failed = `{"tool":{"driver":{"name":"T"}},"automationDetails":{"id":"js/"}}`
	complete := sarifRun(`,"automationDetails":{"id":"go/"}`)
	imports(r, "r.sarif", strings.TrimSuffix(complete, "]}")+","+failed+"]}", "replaced 0")
	imports(r, "r.sarif", strings.Replace(complete, `"T"`, `"U"`, 1), "replaced 0")
	imports(r, "r.sarif", complete, "replaced 1")
}
