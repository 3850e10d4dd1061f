package link

import (
	"math"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// evaluator runs one pass at a time. All that it remembers is dropped between passes.
type evaluator struct {
	index  *index
	family *family
	table  flows
	pass   *pass

	cells       []cell
	cellOf      map[uint64]int32
	ownCells    []int32 // for the values of the expressions of the pass's own file
	provisional []int32
	depth       int32
	lowest      int32 // the shallowest unfinished cell that the current work has read
	volatile    bool  // the current work has read the flow table
	fuel        int

	depended *dependencySet
	found    pending
	names    map[sym]string // external ones, kept between passes
	targets  map[keptTarget]int32
	sent     map[keptFlow]bool
}

func newEvaluator(x *index) *evaluator {
	return &evaluator{
		index: x, cellOf: map[uint64]int32{}, depended: new(dependencySet),
		targets: map[keptTarget]int32{}, sent: map[keptFlow]bool{}, names: map[sym]string{},
	}
}

// cell remembers one result.
type cell struct {
	result   set
	lowest   int32 // while running, its depth; while provisional, that of the cell it waits on
	state    cellState
	volatile bool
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
	partsOfDecl
	callableOfDecl
	valueOfArgument
	contentOfSlot
	valueOfBind    // and the two that follow, by space
	memberByName   = valueOfBind + spaces
	outerByName    = memberByName + spaces
	exportedByName = outerByName + spaces
	ownByName      = exportedByName + spaces
	builtinByName  = ownByName + spaces
)

// Limits that only generated or hostile code reaches. Past them a value is unknown.
const (
	maxNesting = 600
	siteFuel   = 20000
)

func (e *evaluator) memo(t topic, subject uint64, compute func() set) set {
	key := mix(subject, uint64(t))
	i, ok := e.cellOf[key]
	if !ok {
		i = e.newCell()
		e.cellOf[key] = i
	}
	return e.fill(i, compute)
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
		e.volatile = e.volatile || c.volatile
		return c.result
	}
	if e.fuel--; e.fuel < 0 || e.depth >= maxNesting {
		e.lowest = 0 // nothing that leans on this outlives the site
		return nil
	}
	e.depth++
	outerLowest, outerVolatile, mark := e.lowest, e.volatile, len(e.provisional)
	e.cells[i] = cell{state: running, lowest: e.depth}
	e.lowest, e.volatile = math.MaxInt32, false
	result := compute()
	result = result[:len(result):len(result)]
	if e.lowest < e.depth {
		e.cells[i] = cell{result: result, state: provisional, lowest: e.lowest, volatile: e.volatile}
		for _, inner := range e.provisional[mark:] {
			e.cells[inner].lowest = e.lowest
		}
		e.provisional = append(e.provisional, i)
		outerLowest = min(outerLowest, e.lowest)
	} else {
		e.cells[i] = cell{result: result, state: settled, volatile: e.volatile}
		e.dropProvisional(mark)
	}
	e.depth--
	e.lowest, e.volatile = outerLowest, outerVolatile || e.volatile
	return result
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
