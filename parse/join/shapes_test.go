package join_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// shape says how generated repositories are tied.
type shape struct {
	name    string
	imports func(i int) []int  // the repositories that one imports
	module  func(i int) int    // the number in the name that it publishes; its own if nil
	asks    func(i int) string // the URL that it requests
	// distinct gives each interface a method of its own, which only its importers have too. Else every
	// type meets the interface of each repository that is tied to its own, however indirectly.
	distinct bool
}

var shapes = []shape{
	{name: "independent"},
	{name: "pairs", imports: func(i int) []int { return []int{i - i%2}[:i%2] }},
	{name: "star", imports: func(i int) []int { return []int{0}[:min(i, 1)] }},
	{name: "chain", distinct: true, imports: func(i int) []int { return []int{i - 1}[:min(i, 1)] }},
	{name: "rivals", imports: func(i int) []int { return []int{0}[:i%2] }, module: func(i int) int { return i * (i % 2) }},
	{name: "paths", asks: func(i int) string { return fmt.Sprintf("http://gateway/api/r%d/items/7", i/2) }},
	{name: "hosts", asks: func(i int) string { return fmt.Sprintf("http://r%d/api/status/%d", i/2, i) }},
	{name: "ambiguous", asks: func(i int) string { return fmt.Sprintf("http://gateway/api/status/%d", i) }},
}

func shapeNamed(name string) shape {
	for _, s := range shapes {
		if s.name == name {
			return s
		}
	}
	panic(name)
}

// filesEach is how many files of code a generated repository has.
const filesEach = 5

// files returns some Go repositories, called r0 and so on. All use the same names for the same things.
func (s shape) files(count int) (files []txtar.File) {
	for i := range count {
		files = append(files, s.repository(i)...)
	}
	return files
}

func (s shape) repository(i int) []txtar.File {
	module, imports, uses, request := i, "", "", ""
	if s.module != nil {
		module = s.module(i)
	}
	member, methods := "", fmt.Sprintf("func (*Disk) In%d() {}\n", i)
	if s.distinct {
		member = fmt.Sprintf("; In%d()", i)
	}
	if s.imports != nil {
		for _, other := range s.imports(i) {
			methods += fmt.Sprintf("func (*Disk) In%d() {}\n", other)
			imports += fmt.Sprintf("import d%d \"example.com/r%d\"\n", other, other)
			uses += fmt.Sprintf("\td%d.Open().Save(\"\")\n\td%[1]d.Use(&Disk{})\n\td%[1]d.Each(Visit)\n", other)
		}
	}
	if s.asks != nil {
		request = fmt.Sprintf("\thttp.Get(%q)\n", s.asks(i))
	}
	return txtar.Parse([]byte(strings.NewReplacer(
		"$R", fmt.Sprint("r", i), "$MODULE", fmt.Sprint("r", module), "$IMPORTS", imports, "$USES", uses, "$ASKS", request, "$MEMBER", member, "$METHODS", methods,
	).Replace(`
-- $R/go.mod --
module example.com/$MODULE
-- $R/store.go --
package kit
type Store interface{ Save(name string)$MEMBER }
func Use(s Store) { s.Save("") }
func Each(visit func()) { visit() }
-- $R/disk.go --
package kit
import "os"
type Disk struct{}
func Open() *Disk { return &Disk{} }
func (*Disk) Save(name string) { os.Create(name) }
$METHODS
-- $R/use.go --
package kit
$IMPORTS
func Visit() {}
func Run() {
$USES}
-- $R/serve.go --
package kit
import "net/http"
func item(http.ResponseWriter, *http.Request) { Run() }
func Serve() {
	http.HandleFunc("GET /api/$R/items/{id}", item)
	http.HandleFunc("GET /api/status/{id}", func(http.ResponseWriter, *http.Request) { Run() })
}
func Ask() {
$ASKS}
-- $R/alone.go --
package kit
import "example.org/unknown"
func Alone() { unknown.Get().Save("") }
`))).Files
}

// TestShapes checks that the repositories of each shape are tied as its name says.
func TestShapes(t *testing.T) {
	const opens, asks = "use:Run -> @r%d/disk:Open calls certain", "serve:Ask -> @r%d/serve:"
	for name, want := range map[string][]string{
		"independent": nil, "rivals": nil,
		"pairs": {fmt.Sprintf(opens, 6)}, "star": {fmt.Sprintf(opens, 0)}, "chain": {fmt.Sprintf(opens, 6)},
		"paths": {fmt.Sprintf(asks, 3)}, "hosts": {fmt.Sprintf(asks, 3)},
		"ambiguous": {fmt.Sprintf(asks, 0), fmt.Sprintf(asks, 1), fmt.Sprintf(asks, 2), fmt.Sprintf(asks, 3), fmt.Sprintf(asks, 4)},
	} {
		joined := newSystem(shapeNamed(name).files(8)).join(t)
		got := slices.DeleteFunc(crossings(joined.Graph), func(line string) bool {
			return !strings.HasPrefix(line, "@r7/serve:Ask ") && (!strings.HasPrefix(line, "@r7/use:Run ") || !strings.Contains(line, ":Open "))
		})
		if !slices.EqualFunc(got, want, strings.Contains) || (joined.Notices != nil) != (name == "rivals") {
			t.Errorf("%s: the last repository has %q, with notices %q; want %q", name, got, joined.Notices, want)
		}
	}
}

func TestANoticeNamesTheFirstRivals(t *testing.T) {
	notices := newSystem(shapeNamed("rivals").files(26)).join(t).Notices
	if len(notices) != 1 || !strings.Contains(notices[0], "example.com/r0 are not followed, since r0 and r10 and ") || !strings.Contains(notices[0], " and 3 more publish it") {
		t.Errorf("the notices are %q", notices)
	}
}
