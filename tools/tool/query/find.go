package query

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// FindEnd resolves the name from which calls are followed. An exact id wins, so "compose"
// is the module before the function compose:compose. Where that would give an empty
// answer that is easily taken for the function's, the function is meant, if there is one only.
func (q *Query) FindEnd(name string, d graph.Direction) (graph.NodeID, error) {
	warned := len(q.Warnings)
	n, err := q.Find(name)
	if err != nil || q.Graph.Node(n).Kind != graph.Module {
		return n, err
	}
	others := q.Graph.Namesakes(strings.TrimSpace(name), n)
	if len(others) > 0 && len(analysis.Neighbors(q.Graph, n, d, analysis.Filter{MinConfidence: graph.Uncertain})) == 0 {
		if functions := slices.DeleteFunc(slices.Clone(others), func(n graph.NodeID) bool { return q.Graph.Node(n).Kind == graph.Module }); len(functions) == 1 {
			q.Warnings = q.Warnings[:warned] // it was not read as the module after all
			q.Warn("The module %s has no calls to report, so %q was read as %s.", q.Graph.Node(n).File, name, q.Graph.Node(functions[0]).ID)
			return functions[0], nil
		}
		return 0, fmt.Errorf("%q names the module %s, which has no calls to report; pass one of %s",
			name, q.Graph.Node(n).File, q.Graph.ListIDs(others, 10))
	}
	return n, nil
}

// Find resolves a name, and warns if it has other readings.
func (q *Query) Find(name string) (graph.NodeID, error) {
	name = strings.TrimSpace(name)
	if len(name) > MaxName {
		return 0, fmt.Errorf("%q is too long for a name; pass an id from search_nodes", prose.Clip(name, prose.MaxEcho))
	}
	name = q.fromRoot(name)
	if q.joined != nil {
		var err error
		if name, err = q.joined.Expand(name); err != nil {
			return 0, err
		}
	}
	n, err := q.Graph.Find(name)
	switch {
	case errors.Is(err, graph.ErrNotFound) && strings.HasPrefix(name, session.ForeignMark):
		return 0, fmt.Errorf("%w. If it is from another repository, open that one again", err)
	case errors.Is(err, graph.ErrAmbiguous):
		return 0, err
	case err != nil:
		if sites := len(analysis.UnresolvedNamed(q.Graph, name)); sites > 0 {
			return 0, fmt.Errorf("%w. It is the callee at %s: see unresolved_calls", err, prose.Count(sites, "unresolved call site"))
		}
		return 0, fmt.Errorf("%w. search_nodes finds part of a name; variables and fields are not nodes", err)
	}
	if others := q.Graph.Namesakes(name, n); len(others) > 0 {
		q.Warn("%q was read as the %s %s; it could also mean %s.", name, q.Graph.Node(n).Kind, q.Graph.Node(n).ID, q.Graph.ListIDs(others, 5))
	}
	return n, nil
}

const MaxName = 1000

// fromRoot makes a name that starts with the absolute path of a source file relative.
// Editors and stack traces give paths in that form.
func (q *Query) fromRoot(name string) string {
	rest, within := strings.CutPrefix(filepath.ToSlash(name), filepath.ToSlash(q.Info.Root)+"/")
	if file, _, _ := strings.Cut(rest, ":"); within && len(q.Graph.InFile(file)) > 0 {
		return rest
	}
	return name
}
