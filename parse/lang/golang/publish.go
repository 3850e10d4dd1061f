package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// standardRoots start the import paths of the standard library, which come before any module's.
const standardRoots = ` C archive bufio builtin bytes cmd cmp compress container context crypto database debug embed encoding errors
 expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime
 slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid vendor weak `

// Publishes gives another repository the packages under a module line. A replace directive
// holds only for its own module.
func (l *layout) Publishes(imported string) ir.Target {
	if first, _, _ := strings.Cut(imported, "/"); slices.Contains(strings.Fields(standardRoots), first) {
		return ir.Target{}
	}
	for _, dir := range l.folders[imported] {
		root := dir
		for l.modules[root] == "" && root != "." {
			root = path.Dir(root)
		}
		below := strings.TrimPrefix(dir+"/", root+"/")
		if pkg := l.packages[dir]; path.Join(l.modules[root], below) == imported && pkg != "main" && !strings.Contains("/"+dir+"/", "/testdata/") {
			return ir.Target{Unit: dir + ":" + pkg, Name: pkg}
		}
	}
	return ir.Target{}
}
