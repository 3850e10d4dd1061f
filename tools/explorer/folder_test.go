package explorer

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func (f folder) spelled() (entries, arrows []string) {
	for _, p := range f.Entries {
		entries = append(entries, fmt.Sprintf("%s %d/%d/%d", p.Path, p.Files, p.Entrypoints, p.Sinks))
	}
	for _, a := range f.Arrows {
		arrows = append(arrows, fmt.Sprintf("%s>%s %d", f.Boxes[a.From].Path, f.Boxes[a.To].Path, a.Weight))
	}
	slices.Sort(arrows)
	return entries, arrows
}

func TestTheMapCountsUsesOutsideTests(t *testing.T) {
	s := shop(t)
	entries, arrows := ask[folder](s, "folder", "{}").spelled()
	if got := fmt.Sprint(entries, arrows); got != "[core 3/0/1 db 1/0/0 tests 1/0/0 web 1/3/0] [core>db 3 web>core 3]" {
		t.Error(got)
	}
	if f := ask[folder](s, "folder", `{"path": "core/"}`); fmt.Sprint(f.Uses, f.UsedBy) != "[{db 3}] [{web 3}]" || len(f.Entries) != 3 {
		t.Error(f)
	}
}

func TestACallbackOrAFittingTypeIsNoUse(t *testing.T) {
	_, arrows := ask[folder](siteOf(t, `
-- app.py --
from lib import each
def show(): pass
each(show)
-- lib.py --
def each(f): f()
-- a.go --
package p
type Namer interface{ Name() string }
-- b.go --
package p
type Cat struct{}
func (Cat) Name() string { return "" }
`), "folder", "{}").spelled()
	if fmt.Sprint(arrows) != "[app.py>lib.py 2]" {
		t.Error(arrows)
	}
}

func TestFoldingMakesNoCycle(t *testing.T) {
	s := siteOf(t, `
-- api/a.py --
import web.reply.r, db.d
-- web/server/s.py --
import api.a
-- web/reply/r.py --
X = 1
-- db/d.py --
import api.a
`)
	f, cycles := ask[folder](s, "folder", "{}"), map[string]bool{}
	for _, a := range f.Arrows {
		cycles[f.Boxes[a.From].Path+">"+f.Boxes[a.To].Path] = a.Cycle
	}
	if got := fmt.Sprint(cycles); got != "map[api>db:true api>web:false db>api:true web>api:false]" {
		t.Error(got)
	}
}

func TestALargeFolderIsOpenedAndCut(t *testing.T) {
	const parts = 20
	var archive strings.Builder
	archive.WriteString("-- run.py --\nimport src.app.p0.m\n")
	for i := range parts {
		fmt.Fprintf(&archive, "-- src/app/p%d/m.py --\n", i)
		for j := i + 1; j < parts; j++ {
			fmt.Fprintf(&archive, "import src.app.p%d.m\n", j)
		}
	}
	f := ask[folder](siteOf(t, archive.String()), "folder", "{}")
	if entries, _ := f.spelled(); fmt.Sprint(entries) != "[src/app 20/0/0 run.py 1/0/0]" {
		t.Error(entries)
	}
	if len(f.Boxes) != maxBoxes || f.AllBoxes != parts+1 || len(f.Arrows) < usualArrows || len(f.Arrows) > maxArrows || f.AllArrows != maxBoxes*(maxBoxes-1)/2 {
		t.Errorf("%d of %d boxes, %d of %d arrows", len(f.Boxes), f.AllBoxes, len(f.Arrows), f.AllArrows)
	}
	for i, box := range f.Boxes {
		if !slices.ContainsFunc(f.Arrows, func(a arrow) bool { return a.From == i || a.To == i }) {
			t.Errorf("%s looks alone", box.Path)
		}
	}
}
