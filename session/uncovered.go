package session

import (
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// FileChange is a file that was added, removed or modified.
type FileChange struct {
	Path   string `json:"file_path"`
	Change string `json:"change"`
}

// findUncovered completes Uncovered.
func (p *pairing) findUncovered(ctx context.Context) error {
	if !p.haveFiles() {
		return nil
	}
	told := map[string]bool{}
	for _, u := range p.Unread {
		told[u.Path] = true
	}
	for _, change := range p.Configuration {
		told[change.Path] = true
	}
	var listed [2][]*walk.File
	for side, v := range p.views() {
		tree, err := walk.Walk(ctx, v.files(), func(path string) (wanted bool, _ string) {
			return !told[path] && len(v.under(path)) == 0, ""
		}, nil, nil)
		if err != nil {
			return err
		}
		listed[side], _ = tree.Files()
	}
	former := make(map[string]string, len(listed[0]))
	for _, f := range listed[0] {
		former[f.Path] = f.Name
	}
	for _, f := range listed[1] {
		if name, existed := former[f.Path]; !existed {
			p.Uncovered = append(p.Uncovered, FileChange{f.Path, "added"})
		} else if ctx.Err() == nil && !sameContent(p.earlier.raw, name, p.later.raw, f.Name) {
			p.Uncovered = append(p.Uncovered, FileChange{f.Path, "modified"})
		}
		delete(former, f.Path)
	}
	for path := range former {
		p.Uncovered = append(p.Uncovered, FileChange{path, "removed"})
	}
	slices.SortFunc(p.Uncovered, func(a, b FileChange) int { return strings.Compare(a.Path, b.Path) })
	return ctx.Err()
}
