package review

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// testFile is a file with test code that is, or leads to, changed code.
type testFile struct {
	FilePath string `json:"file_path"`
	Distance int    `json:"distance"`
	Reaches  string `json:"reaches"`
	test     graph.NodeID
}

// testFileName matches the names by which test runners find their files.
var testFileName = regexp.MustCompile(`^test_|^tests\.py$|([._-](test|spec)|Tests?|Spec|IT)\.\w+$`)

// testFilesOf returns the files of some tests, which are sorted by distance, each with its
// nearest. A file of helpers, which other files call and no runner takes, is left out.
func (r *review) testFilesOf(tests []diff.Affected) (files []testFile) {
	seen := map[string]bool{}
	for _, a := range tests {
		if file := r.Graph.Node(a.Node).File; !seen[file] {
			if seen[file] = true; testFileName.MatchString(path.Base(file)) || !r.holdsHelpers(file) {
				files = append(files, testFile{file, a.Distance, a.Cause, a.Node})
			}
		}
	}
	return files
}

// holdsHelpers reports whether all of a file is test code, and another file calls some of it.
func (r *review) holdsHelpers(file string) (called bool) {
	for _, n := range r.Graph.InFile(file) {
		if !r.Graph.Node(n).Is(graph.Test) {
			return false
		}
		for e := range r.Graph.In(n) {
			called = called || e.Kind == graph.Calls && e.Confidence != graph.Uncertain && r.Graph.Node(e.From).File != file
		}
	}
	return called
}

func (f testFile) row() tool.Row {
	return tool.Row{Value: tool.Encode(f), Lines: []string{f.FilePath + " [" + route(f.Distance, cmp.Or(graph.Within(f.Reaches), f.Reaches)) + "]"}}
}

// Selection is the test files to run first after a change, nearest first.
type Selection struct {
	BaseCommit string         `json:"base_commit"`
	Files      []SelectedFile `json:"test_files"`
	// Untraced has the changed files whose effect on tests is not known, in whole or in part.
	Untraced []Untraced `json:"untraced"`
	Warnings []string   `json:"warnings"`
}

// SelectedFile is a test file, with the path from one of its tests to the change.
type SelectedFile struct {
	testFile
	Path []Step `json:"path"`
}

// Step is a node of a path. Line and Via are those of its call of the next.
type Step struct {
	ID       string    `json:"id"`
	FilePath string    `json:"file_path"`
	Line     uint32    `json:"line"`
	Via      graph.Via `json:"via,omitzero"`
}

// Untraced is a changed file, and why tests that it affects may be missing.
type Untraced struct {
	FilePath string `json:"file_path"`
	Reason   string `json:"reason"`
}

// AffectedTests selects the tests for what a session's folder has changed since a git revision.
func AffectedTests(ctx context.Context, s *session.Session, base string) (Selection, error) {
	q, err := query.Of(ctx, s, "")
	if err != nil {
		return Selection{}, err
	}
	r, im, commit, err := reviewSince(ctx, q, base)
	if err != nil {
		return Selection{}, err
	}
	r.admitUnresolved(im)
	selection := Selection{commit, []SelectedFile{}, r.untraced(im), append([]string{}, r.Warnings...)}
	for _, f := range r.testFilesOf(im.Tests) {
		chosen, last := SelectedFile{testFile: f}, r.Graph.Node(f.test)
		for _, h := range im.PathFrom(f.test) {
			chosen.Path = append(chosen.Path, Step{last.ID, last.File, cmp.Or(h.Site.Site.Line, last.Span.Line), h.Site.Via})
			last = r.Graph.Node(h.Callee)
		}
		chosen.Path = append(chosen.Path, Step{ID: last.ID, FilePath: last.File, Line: last.Span.Line})
		selection.Files = append(selection.Files, chosen)
	}
	return selection, nil
}

func (r *review) untraced(im *session.Impact) []Untraced {
	all, listed := []Untraced{}, map[string]bool{}
	add := func(file, reason string) {
		if !listed[file] {
			listed[file], all = true, append(all, Untraced{file, reason})
		}
	}
	for _, u := range r.c.Unread {
		add(u.Path, "it could not be read: "+u.Reason)
	}
	for _, c := range r.c.Uncovered {
		add(c.Path, "the graph does not cover it")
	}
	tests, tested := make([]graph.NodeID, len(im.Tests)), map[string]bool{}
	for i, a := range im.Tests {
		tests[i], tested[a.Cause] = a.Node, true
	}
	for _, n := range analysis.Downstream(r.Graph, tests, analysis.Usual) {
		tested[r.Graph.Node(n).ID] = true
	}
	for _, c := range r.changesOf(im) {
		switch n := c.node; {
		case n.Is(graph.Test) && (testFileName.MatchString(path.Base(n.File)) || n.Kind != graph.Module):
		case n.Kind == graph.Module && tested[n.ID] && r.isRendered(n.ID):
		case n.Kind == graph.Module && c.how == "modified":
			add(n.File, "its top-level code changed, and runs for all that imports it")
		case n.Kind != graph.Module && !tested[n.ID] && (c.how != "removed" || r.Graph.InFile(n.File) == nil):
			add(n.File, "no test is known to reach "+prose.Clip(n.Name, prose.MaxEcho))
		}
	}
	slices.SortFunc(all, func(a, b Untraced) int { return cmp.Compare(a.FilePath, b.FilePath) })
	return all
}

// isRendered reports whether a module is a template, whose code runs when it is called and not when it is imported.
func (r *review) isRendered(id string) bool {
	for _, n := range r.Graph.WithID(id) {
		for e := range r.Graph.In(n) {
			if e.Via == graph.ViaTemplate {
				return true
			}
		}
	}
	return false
}
