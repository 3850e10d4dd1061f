package resolve

import (
	"maps"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Evaluator resolves the code of one file at a time, from Begin to End. It is not safe for
// concurrent use.
type Evaluator struct {
	index *index.Index
	view  index.View
	cells memo.Cells
	found Findings // of the current task

	libraries Libraries
	external  map[index.Def]string // names, kept between passes
	variables map[variableKey]*variable
	graphs    map[index.Def]*cfg.Graph
	stores    map[index.Def]map[string][]ir.StmtID
}

// NewEvaluator returns an evaluator for the files of an index. Libraries may be nil. Once
// stopped is set, its work ends soon, and its results mean nothing.
func NewEvaluator(x *index.Index, libraries Libraries, stopped *atomic.Bool) *Evaluator {
	return &Evaluator{
		index: x, libraries: libraries, cells: memo.Cells{Stopped: stopped},
		external: map[index.Def]string{}, variables: map[variableKey]*variable{}, graphs: map[index.Def]*cfg.Graph{},
		stores: map[index.Def]map[string][]ir.StmtID{},
	}
}

// Reads is all that some work on one file leaned on. While that holds, so does the work.
type Reads struct {
	Index index.Reads
	Flows memo.Readings
}

// Begin starts work on a file, with what the passes so far have sent to each slot.
func (e *Evaluator) Begin(f *index.File, flows value.Flows) {
	e.view.Begin(e.index, f)
	e.cells.Begin(flows, len(f.Exprs))
}

// End forgets what was worked out since Begin, and returns what that read.
func (e *Evaluator) End() Reads {
	clear(e.variables)
	clear(e.stores)
	maps.DeleteFunc(e.graphs, func(s index.Def, _ *cfg.Graph) bool { return s.ID != 0 || s.File == e.view.File })
	return Reads{e.view.End(), e.cells.End()}
}

// What the cells hold. Those from valueOfBind on have one topic for each space.
const (
	valueOfExpr memo.Topic = iota
	typeOfExpr
	calleesOfCall
	expectedOfExpr
	itemsOfContainer
	resultOfDecl
	ancestryOfDecl
	paramsOfDecl
	instanceOfDecl
	callableOfDecl
	valueOfArgument
	contentOfSlot
	definedAsVariable
	valueOfBind
	memberByName   = valueOfBind + spaces
	outerByName    = memberByName + spaces
	exportedByName = outerByName + spaces
	boundByName    = exportedByName + spaces
	builtinByName  = boundByName + spaces
)

// upTo returns the first items of a list, and notes a cut if it has more than limit.
func upTo[T any](e *Evaluator, items []T, limit int, b value.Bound) []T {
	if len(items) <= limit {
		return items
	}
	e.cells.Cut(b)
	return items[:limit]
}
