package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

type impact struct {
	Broken []struct {
		FilePath string `json:"file_path"`
		Line     int
		Text     string
		Sure     bool
	}
	TestFiles []struct {
		FilePath string `json:"file_path"`
	} `json:"test_files"`
	Changed []struct{ ID, Kind, Change string }
	Callers []struct{ ID string }
}

// lists spells the lists of an answer as the cases do.
func (im impact) lists() map[string][]string {
	lists := map[string][]string{}
	add := func(key, item string) { lists[key] = append(lists[key], item) }
	member := func(id string) string { return id[strings.Index(id, ":")+1:] }
	for _, b := range im.Broken {
		add("broken", fmt.Sprintf("%s:%d%s", b.FilePath, b.Line, map[bool]string{false: "?"}[b.Sure]))
	}
	for _, f := range im.TestFiles {
		add("tests", f.FilePath)
	}
	for _, c := range im.Changed {
		if slices.Contains([]string{"field", "constant", "variable", "type"}, c.Kind) {
			add("symbols", map[string]string{"added": "+", "removed": "-"}[c.Change]+member(c.ID))
		}
	}
	for _, c := range im.Callers {
		add("callers", member(c.ID))
	}
	return lists
}

// TestImpactOfEdits reads the paragraphs of each case's comment. One has a title, then edits as
// "FILE | old | new" or "FILE | gone", then whole lists as "broken = a.go:3 b.go:4?", where ? marks
// what only may be broken. A paragraph that lacks "broken" expects nothing there.
func TestImpactOfEdits(t *testing.T) {
	paths, err := filepath.Glob("../testdata/impact/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d cases: %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			a := tooltest.Archive(t, path)
			r := tooltest.Open(t, a.Files)
			commitAll(r)
			for paragraph := range strings.SplitSeq(strings.TrimSpace(string(a.Comment)), "\n\n") {
				checkEdit(r, strings.Split(paragraph, "\n"))
				for _, f := range a.Files {
					r.Write(f.Name, string(f.Data))
				}
			}
		})
	}
}

func checkEdit(r *tooltest.Repo, lines []string) {
	want := map[string][]string{"broken": nil}
	for _, line := range lines[1:] {
		switch part := strings.Split(strings.ReplaceAll(line, `\n`, "\n"), " |"); len(part) {
		case 3:
			r.Edit(part[0], part[1][1:], strings.TrimPrefix(part[2], " "))
		case 2:
			if err := os.Remove(filepath.Join(r.Root, part[0])); err != nil {
				r.T.Fatal(err)
			}
		default:
			key, items, _ := strings.Cut(line, " =")
			want[key] = strings.Fields(items)
		}
	}
	got := tooltest.AnswerOf[impact](r, "change_impact", "limit=1000").lists()
	for key, items := range want {
		if !slices.Equal(slices.Sorted(slices.Values(got[key])), slices.Sorted(slices.Values(items))) {
			r.T.Errorf("%s: %s = %v, want %v\n%s", lines[0], key, got[key], items, r.Outcome("change_impact"))
		}
	}
}

func TestImpactLeadsWithWhatBreaksAndAdmitsWhatItLacks(t *testing.T) {
	r := tooltest.Open(t, tooltest.Archive(t, "../testdata/impact/python.txtar").Files)
	r.Write("page.html", "<p>{{ order.note }}</p>\n")
	r.Write("schema.sql", "create table a (b int);\n")
	r.Write("loose.py", "def peek(thing):\n    return thing.size\n\ndef alone():\n    return 1\n")
	commitAll(r)
	r.Says("change_impact", "0 definitions changed", "!\n! ")

	r.Edit("schema.sql", "b int", "c int")
	r.Says("change_impact", "The graph does not cover 1 changed file, so the effect is not known: schema.sql.", "# changed outside the graph\nschema.sql modified")
	r.Edit("loose.py", "return 1", "return 2")
	r.Says("change_impact", "with no known caller outside tests", "Nothing is known to lead to the change.")
	r.Edit("shop.py", "size: int = 0", "size: int = 1")
	r.Says("change_impact", "is unresolved at 1 place, such as loose.py:2")
	r.Edit("shop.py", "note: str", "remark: str")
	r.Edit("shop.py", "LIMIT = 10", "LIMIT = 0")
	r.Says("change_impact", "still spell a name that was removed: note at page.html:1",
		"\n# broken\napp.py:7: return order.note [read: Order.note was renamed to remark]\n", "\n# test files to run\ntest_app.py [")
}

func TestDiffListsChangedSymbols(t *testing.T) {
	files := tooltest.Archive(t, "../testdata/impact/go.txtar").Files
	before, r := tooltest.Open(t, files), tooltest.Open(t, files)
	r.Edit("shop.go", "Limit = 10", "Limit = 0")
	r.Says(r.SinceOpened(), "# nodes modified\nshop module", "a changed field or constant shows only on its type or module")
	later := r.SessionID()
	r.Ask("open_repository", "repo_path="+before.Root)
	r.Says("diff_graphs before_session_id="+r.SessionID()+" after_session_id="+later, "# fields, constants and variables\nmodified shop:Limit constant", "!not at hand")
}
