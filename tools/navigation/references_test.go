package navigation_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

const shop = `-- go.mod --
module shop
-- order/order.go --
package order

const Step = 2
const Limit = 5 * Step

type Order struct{ Note string }
type Decoy struct{ Note string }

func (o *Order) Save() {}

type Saver interface{ Save() }
-- order/other.go --
package order
-- main.go --
package main

import ("shop/order"; "github.com/samber/lo")

// Note is shown.
func Show(o *order.Order, d order.Decoy) string {
	o.Note += d.Note
	_ = lo.Must(o, nil).Note
	return o.Note + "Note"
}

func Allowed(n int, s order.Saver) bool { s.Save(); return n < order.Limit }

func main() { Allowed(1, nil) }
-- main_test.go --
package main

import "shop/order"

func TestShow() { Show(&order.Order{Note: ""}, order.Decoy{}) }
-- deploy/jobs.yaml --
sort: Note
-- README.md --
A Note. Notes are another word.
-- .env --
Note=hidden
-- .gitignore --
*.log
-- run.log --
Note
`

func openShop(t *testing.T) *tooltest.Repo { return tooltest.Open(t, txtar.Parse([]byte(shop)).Files) }

func TestReferencesToAField(t *testing.T) {
	r := openShop(t)
	r.Says("references_to name=Order.Note", "3 uses", "7 write: o.Note += d.Note", "9 read: return o.Note", "TestShow", "2 namesakes",
		"main.go:8 unresolved", "main.go:9 string", "jobs.yaml:1 config", "main.go:5 comment", "README.md:1 doc", "!hidden", "!run.log")
	r.Says("references_to name=Order.Note role=write include_tests=false", "1 use ", "!TestShow")
	r.Says("references_to name=Order.Note path=deploy", "0 uses", "1 mention ")
	r.Says("references_to name=Order.Note min_confidence=uncertain", "8 read [uncertain]", "!main.go:8 unresolved")
	r.Says("references_to name=Order.Note role=mention limit=2", "main.go:8", "main.go:9", "!jobs.yaml", "cursor=")
	r.Says("references_to name=Note", "error", "order.order:Order.Note", "order.order:Decoy.Note")
	r.Says("references_to name=order/order.go:4", "order.order:Limit", "Allowed")
	r.Edit("main.go", "o.Note += d.Note", "")
	r.Write("deploy/jobs.yaml", "")
	r.Says("references_to name=Order.Note", "2 uses", "!jobs.yaml")
}

func TestReferencesToAMethodAndToAFile(t *testing.T) {
	r := openShop(t)
	r.Says("references_to name=Order.Save", "12 call [dispatch from order.order:Saver.Save", "overridden by, order.order:Saver.Save")
	for _, file := range []string{"order/order.go", "order/other.go"} {
		r.Says("references_to role=import name="+file, "2 uses", `3 import: import "shop/order"`)
	}
}

func TestAFileOfAPackageIsImportedByThoseWhoTakeItsNames(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(`-- p/A.java --
package p; public class A {}
-- p/B.java --
package p; public class B {}
-- q/One.java --
package q; import p.B; class One {}
-- q/All.java --
package q; import p.*; class All {}
`)).Files)
	r.Says("references_to name=p/A.java", "q.All", "!q.One")
	r.Says("references_to name=p/B.java", "q.All", "q.One")
}

func TestASymbolCanBeNamedWhereverAFunctionCan(t *testing.T) {
	r := openShop(t)
	r.Says("search_nodes query=limi", "order.order:Limit")
	r.Says("search_nodes query=Decoy kind=field", "1 field", "Decoy.Note")
	r.Says("source_of name=Limit", "const Limit = 5 * Step", "!const Step")
	r.Says("ancestors_of name=Step", "order.order:Limit", "main:Allowed", "main:main")
	r.Says("paths_between src=main:main dst=Limit", "main:Allowed")
	r.Says("diagram focus=Limit", "Allowed", "Limit")
	r.Says("callees_of name=Limit", "error", "references_to")
}

func TestANoteStaysOnItsSymbol(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(`-- Box.java --
class Box { int size = 1; int size() { return size; } }
-- limits.py --
MOST = 3
def check(): pass
`)).Files)
	r.Says("annotate_node name=Box:Box.size#2 kind=finding description=onField", "field")
	r.Says("annotate_node name=Box.size kind=finding description=onMethod", "method")
	r.Says("annotate_node name=MOST kind=finding description=tooLow", "limits:MOST")
	r.Edit("limits.py", "3", "4")
	r.Says("annotations_of name=MOST", "tooLow", "the code has changed since")
	r.Write("limits.py", "def check(): pass\n")
	r.Write("bounds.py", "MOST = 4\n")
	r.Says("findings", "bounds:MOST", "onField", "onMethod", "!orphaned")
	r.Says("save_snapshot", "!error")

	r.Edit("Box.java", "int size = 1;", "")
	r.Says("annotations_of name=Box.size kind=finding", "onMethod", "!onField")
	r.Says("findings", "1 orphaned")
	r.Says("clear_annotations name=MOST", "cleared 1")
}

func TestReferencesCrossSessions(t *testing.T) {
	library := tooltest.Open(t, txtar.Parse([]byte("-- go.mod --\nmodule example.com/lib\n-- lib.go --\npackage lib\ntype Page struct{ Size int }\n")).Files)
	app := tooltest.Open(t, txtar.Parse([]byte(`-- go.mod --
module app
-- app.go --
package app
import "example.com/lib"
type Own struct{ Size int }
func Grow(p *lib.Page, o Own) { p.Size++ }
func Keep(o Own) int { return o.Size }
-- app.yaml --
Size: 3
`)).Files)
	id := library.SessionID()
	library.Ask("open_repository", "repo_path="+app.Root)
	foreign := "@" + filepath.Base(app.Root) + "/"
	library.Says("references_to name=Page.Size session_id="+id, "0 uses", "!app.yaml")
	library.Says("references_to name=Page.Size across_sessions=true session_id="+id, "1 use ", foreign+"app:Grow", "4 write: func Grow", foreign+"app.yaml:1", "2 namesakes", "!Keep")
	for _, name := range []string{"Page.Size", "@" + filepath.Base(library.Root) + "/Size"} {
		library.Says("references_to across_sessions=true name="+name, "1 use ", "app:Grow")
		library.Says("callers_of across_sessions=true name="+name, "1 caller", "app:Grow")
	}
}

// place is a line of a file.
type place struct {
	FilePath string `json:"file_path"`
	Line     int    `json:"line"`
}

// accounted returns the lines that references_to lists for an id, and its count of namesakes.
func accounted(r *tooltest.Repo, id string) (lines map[place]bool, mentions map[place]bool, namesakes int) {
	lines, mentions = map[place]bool{}, map[place]bool{}
	uses := tooltest.AnswerOf[struct {
		Result []struct {
			Location place
			Uses     []place
		}
		Declarations []place
		Namesakes    int
	}](r, "references_to", "name="+id, "limit=1000")
	for _, row := range uses.Result {
		for _, u := range row.Uses {
			lines[place{row.Location.FilePath, u.Line}] = true
		}
	}
	for _, at := range uses.Declarations {
		lines[at] = true
	}
	for _, at := range tooltest.AnswerOf[struct{ Result []place }](r, "references_to", "name="+id, "role=mention", "limit=1000").Result {
		lines[at], mentions[at] = true, true
	}
	return lines, mentions, uses.Namesakes
}

// Each whole-word occurrence of a name is its declaration, a use, a namesake or a mention. An answer lists
// lines and only counts namesakes, so those must make up the rest; and text that is no code can be none.
func TestNothingThatGrepFindsIsLost(t *testing.T) {
	cases, _ := filepath.Glob("../../testdata/uses/*.txtar")
	more, _ := filepath.Glob("../../testdata/ask/*.txtar")
	if len(cases) == 0 || len(more) == 0 {
		t.Fatal("there are no cases")
	}
	for seed, path := range slices.Concat(cases, more) {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			files, random := tooltest.Archive(t, path).Files, rand.New(rand.NewPCG(uint64(seed), 1))
			r := tooltest.Open(t, files)
			all := tooltest.AnswerOf[struct {
				Result []struct{ ID, Name, Kind string }
			}](r, "search_nodes", "query=:", "detail=full", "limit=300").Result
			random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
			checked := 0
			for _, n := range all {
				word := regexp.MustCompile(`^\W*(\w+)\W*$`).FindStringSubmatch(n.Name)
				if word == nil || n.Kind == "proxy" || checked == 12 {
					continue
				}
				checked++
				checkAccounts(r, files, n.ID, word[1], random)
			}
			if checked == 0 {
				t.Error("it has no declarations")
			}
		})
	}
}

// checkAccounts writes a word into a comment and into a file that is no source, and then compares with grep.
func checkAccounts(r *tooltest.Repo, files []txtar.File, id, word string, random *rand.Rand) {
	texts := map[string]string{}
	for _, f := range files {
		texts[f.Name] = string(f.Data)
	}
	planted := []place{{"notes/a b.txt", 2}}
	texts[planted[0].FilePath] = fmt.Sprintf("x%s %[1]s_\r\n(%[1]s)", word)
	commented := files[random.IntN(len(files))].Name
	if sign, ok := commentSigns[filepath.Ext(commented)]; ok {
		planted = append(planted, place{commented, strings.Count(texts[commented], "\n") + 1})
		texts[commented] += sign + " " + word + "\n"
	}
	grep := map[place]int{}
	whole := regexp.MustCompile(`\b` + word + `\b`)
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		r.Write(name, texts[name])
		for i, line := range strings.Split(texts[name], "\n") {
			if n := len(whole.FindAllString(line, -1)); n > 0 {
				grep[place{name, i + 1}] = n
			}
		}
	}

	lines, mentions, namesakes := accounted(r, id)
	unlisted, beside := 0, 0
	for at, n := range grep {
		if lines[at] {
			beside += n
		} else {
			unlisted += n
		}
	}
	if namesakes < unlisted || namesakes > unlisted+beside {
		r.T.Errorf("%s has %d namesakes, but %d occurrences are on lines that are not listed\n grep: %v\nlisted: %v", id, namesakes, unlisted, grep, lines)
	}
	for _, at := range planted {
		if !mentions[at] {
			r.T.Errorf("%s lacks the mention at %v", id, at)
		}
	}
}

var commentSigns = map[string]string{
	".py": "#", ".rb": "#", ".go": "//", ".ts": "//", ".js": "//", ".java": "//", ".kt": "//", ".rs": "//", ".c": "//", ".h": "//", ".cc": "//", ".cs": "//", ".swift": "//", ".sol": "//",
}

func TestTheDocOfASymbolIsTheCommentAboveIt(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(`-- a.c --
/* Of the file. */

/**
 * The most tries.
 */
#define TRIES 3
#define PAUSE 5
int other; // of the other
int count;
`)).Files)
	r.Says("source_of name=TRIES", "docstring: The most tries.\n")
	r.Says("source_of name=PAUSE", "!docstring")
	r.Says("source_of name=count", "!docstring")
}

func TestMentionsTakeTheRoomThatUsesLeave(t *testing.T) {
	r := openShop(t)
	r.Write("notes.txt", strings.Repeat("Limit\n", 20))
	r.Says("references_to name=Limit", "notes.txt:20", "!role=mention")
	r.Write("notes.txt", strings.Repeat("Limit\n", 100))
	r.Says("references_to name=Limit", "notes.txt:25", "!notes.txt:26", "role=mention")
	r.Write("many.go", "package main\nimport \"shop/order\"\n"+strings.Repeat("func _() { _ = order.Limit }\n", 200))
	r.Says("references_to name=Limit", "notes.txt:8", "!notes.txt:9", "cursor=")
}
