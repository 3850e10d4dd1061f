package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// imports writes a report into a repository, and imports it.
func (r *repo) imports(name, content string, says ...string) {
	r.t.Helper()
	if err := os.WriteFile(filepath.Join(r.root, name), []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
	r.says("augment_findings "+filepath.Ext(name)[1:]+"_path="+name, says...)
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
	r.imports("r.sarif", sarifRun("", "first"), "1 matched")
	for _, fields := range []string{
		`,"results":null`,
		`,"invocations":[{"executionSuccessful":true},{"executionSuccessful":false}]`,
		`,"invocations":[{"executionSuccessful":true,"toolExecutionNotifications":[{"level":"error"}]}]`,
		`,"invocations":[{"toolConfigurationNotifications":[{"level":"error"}]}]`,
		`,"externalPropertyFileReferences":{"results":[{}]}`,
	} {
		r.imports("r.sarif", sarifRun(fields, "partial"), "replaced 0", "earlier findings were kept")
	}
	r.says("annotations_of name=f kind=finding", "2 annotations", "first (T) [sarif:T, line 3]", "partial")
	r.imports("r.sarif", sarifRun(`,"invocations":[{"executionSuccessful":true,"toolExecutionNotifications":[{"level":"warning"}]}]`), "replaced 2", "!kept")
}

func TestARunReplacesItsOwnCategory(t *testing.T) {
	r := inits(t)
	id := func(id string) string { return `,"automationDetails":{"id":"` + id + `"}` }
	r.imports("r.sarif", sarifRun(id("monday"), "plain"))
	r.imports("r.sarif", sarifRun(id("ci/go/1"), "old", "both"), "replaced 0")
	r.imports("r.sarif", sarifRun(id("ci/js/"), "both"), "replaced 0")
	r.says("annotations_of name=f kind=finding", "3 annotations")
	r.imports("r.sarif", sarifRun(id("ci/go/2")), "replaced 2")
	r.says("findings", "plain", "both", "!old")
	r.imports("r.sarif", sarifRun(id("tuesday")), "replaced 1")
	r.says("findings", "both", "!plain")
}

func TestAWeAuditFileReplacesWhatItGave(t *testing.T) {
	r := inits(t)
	by := func(author string) string {
		return `{"treeEntries":[{"label":"of ` + author + `","author":"` + author + `","locations":[{"path":"m.go","startLine":2}]}]}`
	}
	r.imports("team.weaudit", by("al"))
	r.imports("other.weaudit", by("cy"))
	r.imports("team.weaudit", by("bo"), "replaced 1")
	r.says("findings", "of bo", "of cy", "!of al")
	r.imports("team.weaudit", `{"treeEntries":[]}`, "replaced 1")
	r.says("findings", "of cy", "!of bo")
	r.says("current_repository", "weaudit:cy", "!weaudit:bo", "!weaudit:al")
}

func TestAnImportIntoASubfolderLeavesTheRestAlone(t *testing.T) {
	d := newDesk(t)
	d.sh("def m/p/m.go f 1; def m/q/m.go f 2; commit m")
	d.open("m/p").imports("r.sarif", sarifRun("", "of p"))
	q := d.open("m/q")
	q.says("current_repository", "!sarif:T")
	q.imports("r.sarif", sarifRun("", "of q"), "replaced 0")
	d.open("m").says("findings", "p.m:f ", "q.m:f ")
	q.says("clear_annotations name=sarif:T", "cleared 1")
	d.open("m").says("clear_annotations name=sarif:T", "cleared 1")
}

func TestImportsFromBeforeFilesAndCategoriesWereKept(t *testing.T) {
	r := inits(t)
	r.says("annotate_node name=f kind=finding description=old source=weaudit:al", "annotated")
	r.says("annotate_node name=f kind=finding description=stale source=sarif:T", "annotated")
	r.imports("al.weaudit", `{"treeEntries":[]}`, "replaced 1")
	r.imports("r.sarif", sarifRun(`,"automationDetails":{"id":"go/"}`), "replaced 0")
	r.imports("r.sarif", sarifRun(""), "replaced 1")
}
