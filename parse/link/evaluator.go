package link

import (
	"math"

	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// evaluator runs one pass at a time. All that it remembers is dropped between passes.
type evaluator struct {
	index  *index
	family *family
	table  flows
	pass   *pass

	cells       []cell
	cellOf      cellTable
	ownCells    []int32 // for the values of the expressions of the pass's own file
	provisional []int32
	depth       int32
	lowest      int32    // the shallowest unfinished cell that the current work has read
	read        slotMask // the slots that the current work has read
	fuel        int

	variables     map[variableKey]*variable
	graphs        map[sym]*cfg.Graph
	depended      *dependencySet
	found         pending
	names         map[sym]string // external ones, kept between passes
	scratch       output         // room for a pass's edges, which it keeps at their exact size
	targets, sent cellTable      // what the output being filled has
}

func newEvaluator(x *index) *evaluator {
	return &evaluator{
		index: x, depended: new(dependencySet),
		names: map[sym]string{}, variables: map[variableKey]*variable{}, graphs: map[sym]*cfg.Graph{},
	}
}

// cell remembers one result.
type cell struct {
	result set
	lowest int32 // while running, its depth; while provisional, that of the cell it waits on
	state  cellState
	read   slotMask
}

type cellState uint8

const (
	empty       cellState = iota
	running               // a cycle that reaches it reads nothing
	provisional           // it read a running cell, and holds only until that one ends
	settled
)

// topic is what a cell holds of its subject.
type topic uint64

const (
	valueOfExpr topic = iota
	typeOfExpr
	calleesOfCall
	expectedOfExpr
	itemsOfContainer
	resultOfDecl
	ancestryOfDecl
	paramsOfDecl
	instanceOfDecl
	partsOfDecl
	callableOfDecl
	valueOfArgument
	contentOfSlot
	assignedToVariable
	definedAsVariable
	valueOfBind    // and the two that follow, by space
	memberByName   = valueOfBind + spaces
	outerByName    = memberByName + spaces
	exportedByName = outerByName + spaces
	boundByName    = exportedByName + spaces
	builtinByName  = boundByName + spaces
)

// Limits that only generated or hostile code reaches. Past them a value is unknown.
const (
	maxNesting = 600
	siteFuel   = 20000
	maxRework  = 12 // cells of a cycle that are worked out again once it ends
)

func (e *evaluator) memo(t topic, subject uint64, compute func() set) set {
	i := e.cellOf.place(mix(subject, uint64(t)))
	if *i == 0 {
		*i = e.newCell()
	}
	return e.fill(*i, compute)
}

func (e *evaluator) newCell() int32 {
	e.cells = append(e.cells, cell{})
	return int32(len(e.cells) - 1)
}

func (e *evaluator) fill(i int32, compute func() set) set {
	if c := &e.cells[i]; c.state != empty {
		if c.state != settled {
			e.lowest = min(e.lowest, c.lowest)
		}
		e.read = e.read.or(c.read)
		return c.result
	}
	if e.fuel--; e.fuel < 0 || e.depth >= maxNesting {
		e.lowest = 0 // nothing that leans on this outlives the site
		return nil
	}
	e.depth++
	outerLowest, outerRead, mark := e.lowest, e.read, len(e.provisional)
	e.cells[i] = cell{state: running, lowest: e.depth}
	e.lowest, e.read = math.MaxInt32, slotMask{}
	result := compute()
	result = result[:len(result):len(result)]
	if e.lowest < e.depth {
		e.cells[i] = cell{result: result, state: provisional, lowest: e.lowest, read: e.read}
		for _, inner := range e.provisional[mark:] {
			e.cells[inner].lowest = e.lowest
		}
		e.provisional = append(e.provisional, i)
		outerLowest = min(outerLowest, e.lowest)
	} else {
		e.cells[i] = cell{result: result, state: settled, read: e.read}
		if len(e.provisional)-mark > maxRework {
			e.settleProvisional(mark)
		}
		e.dropProvisional(mark)
	}
	e.depth--
	e.lowest, e.read = outerLowest, outerRead.or(e.read)
	return result
}

// settleProvisional keeps what a large cycle gave, though each part saw only some of
// the rest: to work them out again, from each of them, would take quadratic time.
func (e *evaluator) settleProvisional(mark int) {
	for _, i := range e.provisional[mark:] {
		e.cells[i].state, e.cells[i].read = settled, e.read
	}
	e.provisional = e.provisional[:mark]
}

func (e *evaluator) dropProvisional(mark int) {
	for _, i := range e.provisional[mark:] {
		e.cells[i] = cell{}
	}
	e.provisional = e.provisional[:mark]
}

func exprKey(f *file, id ir.ExprID) uint64 { return mix(f.hash, uint64(id)) }

func (e *evaluator) depend(d dependency) {
	if !e.depended.has(d) {
		e.depended.add(d)
		e.pass.dependencies = append(e.pass.dependencies, d)
	}
}

// touch notes that the pass reads the facts of f. Every way to come by a file calls it.
func (e *evaluator) touch(f *file) {
	if f != nil {
		e.depend(dependOn(f.hash))
	}
}

// ask puts a question to the layout, and notes the answer.
func (e *evaluator) ask(q question) ir.Target {
	q.answer = q.put(e.family.layout)
	e.pass.questions = append(e.pass.questions, q)
	return q.answer
}
