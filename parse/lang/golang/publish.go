package golang

import (
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// standardRoots start the import paths of the standard library, which come before any module's.
const standardRoots = ` C archive bufio builtin bytes cmd cmp compress container context crypto database debug embed encoding errors` +
	` expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime` +
	` slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid vendor weak `

func isStandard(imported string) bool {
	first, _, _ := strings.Cut(imported, "/")
	return strings.Contains(standardRoots, " "+first+" ")
}

// Publishes gives another repository the packages under a module line. A replace directive
// holds only for its own module.
func (l *layout) Publishes(imported string) ir.Target {
	for _, dir := range l.folders[imported] {
		fixture := strings.Contains("/"+dir+"/", "/testdata/") || manifest.IsFixture(l.moduleOf(dir).dir, "")
		if pkg := l.packages[dir]; pkg != "main" && !fixture && !isStandard(imported) {
			return ir.Target{Unit: dir + ":" + pkg, Name: pkg}
		}
	}
	return ir.Target{}
}

// Offers lists the import paths of the packages.
func (l *layout) Offers() []string { return slices.Collect(maps.Keys(l.folders)) }

// Spellings has nothing to add to the Offers.
func (*layout) Spellings() []string { return nil }

// Registry implements ir.Publisher.
func (*layout) Registry() string { return "go" }
