package query

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// afterLine is a column, as compilers add one, or the end of a range, as answers do.
var afterLine = regexp.MustCompile(`^([^:]+:\d+)(:\d+|-\d+)$`)

// asPlace turns the forms in which editors and stack traces give a place in a source file into path:line from the root.
func (q *Query) asPlace(name string) string {
	rest, within := strings.CutPrefix(strings.TrimPrefix(filepath.ToSlash(name), "file://"), filepath.ToSlash(q.Info.Root)+"/")
	if file, _, _ := strings.Cut(rest, ":"); within && len(q.Graph.InFile(file)) > 0 {
		name = rest
	}
	if parts := afterLine.FindStringSubmatch(name); parts != nil && len(q.Graph.Matches(parts[1])) > 0 {
		return parts[1]
	}
	return name
}

// explainPath says why a path that the scan knows has no module, or nothing.
func (q *Query) explainPath(name string) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(filepath.ToSlash(name), filepath.ToSlash(q.Info.Root)+"/"), "./"), ":")
	for _, o := range q.Graph.Skipped() {
		if o.Path == path || strings.HasSuffix(o.Path, "/") && strings.HasPrefix(path, o.Path) {
			return "the scan skipped " + o.Path + " (" + o.Reason + ")"
		}
	}
	folder := strings.TrimSuffix(path, "/") + "/"
	if strings.Contains(name, "/") && slices.ContainsFunc(q.Graph.Files(), func(f graph.SourceFile) bool { return strings.HasPrefix(f.Path, folder) }) {
		return "it is a folder; pass one of its files, which list_files shows"
	}
	return ""
}
