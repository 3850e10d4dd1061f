package resolve

import (
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Evaluator resolves the code of one file at a time, from Begin to End. It is not safe for
// concurrent use.
//
// Its own methods give the values of expressions. Each other kind of question has a part, and
// the parts ask each other, as the questions do: to find a member one needs a type, and to
// find a type, a name.
type Evaluator struct {
	index *index.Index
	view  index.View
	cells memo.Cells
	plain value.Stock

	names      names
	members    members
	types      types
	calls      calls
	overloads  overloads
	containers containers
	flows      flows
	libraries  libraries
	tasks      tasks
}

// The parts of an Evaluator.
type (
	// names says what a name means in a scope, a unit or a module.
	names struct {
		*Evaluator
		variables map[variableKey]*variable
		graphs    map[index.Def]*cfg.Graph // kept between passes
		blocks    int                      // in graphs
		stores    map[index.Def]map[string][]ir.StmtID
	}
	// members says what a value has under a name: declared, inherited, attached or a library's.
	members struct {
		*Evaluator
		implementations memo.Numbers // of stubs, in their own scopes; kept between passes
	}
	// types says what a type expression means, how types relate, and what type a place expects.
	types struct{ *Evaluator }
	// calls says what a call runs, where its arguments go, and what it gives.
	calls struct {
		*Evaluator
		abandoned Abandoned
		inferred  []uint64 // the keys of the functions whose results this pass has worked out
	}
	// overloads chooses among functions of one name, by how well a call fits each.
	overloads struct{ *Evaluator }
	// containers says what indexing, iterating, awaiting or destructuring a value gives.
	containers struct{ *Evaluator }
	// flows sends values to slots, reads what others have sent, and keeps sets small.
	flows struct {
		*Evaluator
		followed []value.Slot // see Contents
		seen     memo.Numbers // the values that content has found so far
	}
	// libraries follows the objects that Libraries asks for.
	libraries struct {
		*Evaluator
		known    Libraries
		external map[index.Def]string // names, kept between passes
		answers  memo.Numbers         // likewise, one more than the traits of a name in a language
	}
	// tasks turns all that into edges.
	tasks struct {
		*Evaluator
		found Findings // by the current task
	}
)

// NewEvaluator returns an evaluator for the files of an index; known may be nil. Once stopped
// is set, its work ends soon, and its results mean nothing.
func NewEvaluator(x *index.Index, known Libraries, stopped *atomic.Bool) *Evaluator {
	e := &Evaluator{index: x, cells: memo.Cells{Stopped: stopped}}
	e.cells.Serve(&e.view)
	e.names = names{Evaluator: e, variables: map[variableKey]*variable{}, graphs: map[index.Def]*cfg.Graph{}, stores: map[index.Def]map[string][]ir.StmtID{}}
	e.members, e.types, e.calls, e.overloads = members{Evaluator: e}, types{e}, calls{Evaluator: e}, overloads{e}
	e.containers, e.flows, e.tasks = containers{e}, flows{Evaluator: e}, tasks{Evaluator: e}
	e.libraries = libraries{Evaluator: e, known: known, external: map[index.Def]string{}}
	e.libraries.answers.Reset()
	e.members.implementations.Reset()
	return e
}

// Reads is all that some work on one file leaned on. While that holds, so does the work.
type Reads struct {
	Index index.Reads
	Flows memo.Readings
}

// Begin starts work on a file, with what the passes so far have sent to each slot.
func (e *Evaluator) Begin(f *index.File, sent value.Flows) {
	e.view.Begin(e.index, f)
	e.cells.Begin(sent)
	e.flows.followed, e.calls.abandoned, e.calls.inferred = e.flows.followed[:0], nil, e.calls.inferred[:0]
}

// Work returns how many results have been needed since Begin. It is the same on any worker.
func (e *Evaluator) Work() int { return e.cells.Spent() }

// End forgets what was worked out since Begin, and returns what that read.
func (e *Evaluator) End() Reads {
	clear(e.names.variables)
	clear(e.names.stores)
	if e.names.blocks > maxBlocks {
		clear(e.names.graphs)
		e.names.blocks = 0
	}
	return Reads{e.view.End(), e.cells.End()}
}

// asker returns the file of the pass, for an answer that depends on which that is. Within a cell,
// nothing else of that file may be read but its Language and what it Sees.
func (e *Evaluator) asker() *index.File {
	e.cells.Personal()
	return e.view.File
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
	constructorsOfClass
	valueOfArgument
	contentOfSlot
	definedAsVariable
	matchOfShapes
	resultOfMethod
	typesOfSignature
	rootsOfPlace
	blanketsOfContract
	valueOfBind
	memberByName     = valueOfBind + spaces
	outerByName      = memberByName + spaces
	namespacedByName = outerByName + spaces
	exportedByName   = namespacedByName + spaces
	boundByName      = exportedByName + spaces
	nestedByName     = boundByName + spaces
	inheritedByName  = nestedByName + spaces
	builtinByName    = inheritedByName + spaces
)

// upTo returns the first items of a list, and notes a cut if it has more than limit.
func upTo[T any](cells *memo.Cells, items []T, limit int, b value.Bound) []T {
	if len(items) <= limit {
		return items
	}
	cells.Cut(b)
	return items[:limit]
}
