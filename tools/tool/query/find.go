package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/rows"
)

// FindEnd resolves the name from which calls are followed. The uses of a symbol count as references to it.
func (q *Query) FindEnd(name string, d graph.Direction) (graph.NodeID, error) {
	n, err := q.find(name, symbolsLast)
	if err != nil {
		return 0, err
	}
	if node := q.Graph.Node(n); node.Kind.IsSymbol() && d == graph.Forward {
		return 0, fmt.Errorf("%s is a %s, and calls nothing; references_to lists its uses", node.ID, node.Kind)
	}
	return n, q.AddUses(n)
}

// Find resolves a name, and warns if it has other readings. It means a field, a constant, a variable
// or an alias only if no function or type has it. That is then added to the query's Graph.
func (q *Query) Find(name string) (graph.NodeID, error) { return q.find(name, symbolsBeforeProxies) }

// FindAny is Find for a question that is as likely to be about a field as about a function.
func (q *Query) FindAny(name string) (graph.NodeID, error) { return q.find(name, symbolsAlike) }

func (q *Query) find(name string, order precedence) (graph.NodeID, error) {
	name = strings.TrimSpace(name)
	if len(name) > MaxName {
		return 0, fmt.Errorf("%q is too long for a name; pass an id from search_nodes", prose.Clip(name, prose.MaxEcho))
	}
	name = q.asPlace(name)
	if route, ok := q.Route(name); ok && len(q.Graph.Matches(name)) == 0 {
		return q.findHandler(name, route)
	}
	if q.joined != nil {
		var err error
		if name, err = q.joined.Expand(q.ctx, name); err != nil {
			return 0, err
		}
	}
	unlisted := q.addMeant(name, order)
	if unlisted != nil && (order == symbolsAlike || q.ctx.Err() != nil) {
		return 0, unlisted
	}
	found := q.Graph.Declarations(name)
	if len(found) > 1 && order == symbolsAlike && q.areOne(found) {
		return found[0], nil
	} else if len(found) > 1 {
		return 0, q.ambiguous(name, found)
	}
	n, err := q.Graph.Only(name, found)
	switch {
	case errors.Is(err, graph.ErrNotFound) && strings.HasPrefix(name, session.ForeignMark):
		return 0, fmt.Errorf("%w. If it is from another repository, open that one again", err)
	case err != nil && q.explainPath(name) != "":
		return 0, fmt.Errorf("%q was %w: %s", name, graph.ErrNotFound, q.explainPath(name))
	case err != nil && unlisted != nil:
		return 0, fmt.Errorf("%w; %w", err, unlisted)
	case err != nil:
		if sites := len(analysis.UnresolvedNamed(q.Graph, name)); sites > 0 {
			return 0, fmt.Errorf("%w. It is the callee at %s: see unresolved_calls", err, prose.Count(sites, "unresolved call site"))
		}
		return 0, fmt.Errorf("%w. search_nodes finds part of a name, and search_code any word; locals have no name", err)
	}
	isItsFile := func(other graph.NodeID) bool {
		return q.Graph.Node(other).Kind == graph.Module && q.Graph.Node(other).File == q.Graph.Node(n).File
	}
	if others := slices.DeleteFunc(q.Graph.Namesakes(name, n), isItsFile); len(others) > 0 {
		q.Warn("%q was read as the %s %s; it could also mean %s.", name, q.Graph.Node(n).Kind, q.Graph.Node(n).ID, q.Graph.ListIDs(others, 5))
	}
	return n, nil
}

// MaxName is the most bytes of a name.
const MaxName = 1000

// listedCandidates is the most that an error spells out.
const listedCandidates = 20

func (q *Query) ambiguous(name string, found []graph.NodeID) error {
	return fmt.Errorf("%q is %w: %d nodes match; pass one of these ids:%s", name, graph.ErrAmbiguous, len(found),
		listLines(len(found), listedCandidates, func(i int) string { return q.Rows.Node(found[i], rows.Brief, nil).Lines[0] }))
}

// listLines returns the first few of some lines, each after a line break, and counts the rest.
func listLines(total, most int, line func(i int) string) (text string) {
	for i := range min(total, most) {
		text += "\n" + prose.OneLine(line(i))
	}
	if total > most {
		text += fmt.Sprintf("\nand %d more", total-most)
	}
	return text
}
