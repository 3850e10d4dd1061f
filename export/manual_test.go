package export_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func TestManualQueries(t *testing.T) {
	manual, err := os.ReadFile("../ai-docs/export.md")
	if err != nil {
		t.Fatal(err)
	}
	archive := read(t, "testdata/organisation.txtar")
	code := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return !strings.HasPrefix(f.Name, "answers/") })
	answers, queries := archive.Files[:code], regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(queries) != len(answers) {
		t.Fatalf("the manual has %d queries, and there are %d answers", len(queries), len(answers))
	}
	o := unpack(t, &txtar.Archive{Files: archive.Files[code:]})
	for _, name := range o.names() {
		if _, err := o.try(o.source(name)); (err != nil) != (name == "broken") {
			t.Fatalf("%s: %v", name, err)
		}
	}
	cause := regexp.MustCompile(`(failed): .*no source files.*`)
	for i, query := range queries {
		if got := cause.ReplaceAllString(o.ask(string(query[1])), "$1"); got != strings.TrimSpace(string(answers[i].Data)) {
			t.Errorf("%s\ngave\n%s\nwant\n%s", query[1], got, answers[i].Data)
		}
	}
}

// TestManualNamesEachColumn reads the columns from the views, so that those of the files are checked too.
func TestManualNamesEachColumn(t *testing.T) {
	manual, err := os.ReadFile("../ai-docs/export.md")
	if err != nil {
		t.Fatal(err)
	}
	o := small(t).exportAll()
	for _, row := range o.table("SELECT table_name, column_name FROM information_schema.columns WHERE table_name NOT IN ('flows', 'contested') AND table_name NOT LIKE '%link%s' OR table_name = 'links'") {
		line := regexp.MustCompile("(?m)^\\| `" + row[0] + "` \\|.*").Find(manual)
		if !strings.Contains(string(line), "`"+row[1]+"`") && row[1] != "repo" && row[1] != "generation" {
			t.Errorf("the manual does not list %s.%s", row[0], row[1])
		}
	}
}
