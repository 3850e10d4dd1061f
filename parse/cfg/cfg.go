// Package cfg finds the order in which the code of one function may run: its blocks, and
// which assignments reach a use.
//
// A block is a run of statements that is entered only at its start. An edge means "may
// run next": conditions are not evaluated. Anything in a Try may raise, so its handlers
// follow each of its assignments; elsewhere a call is taken to return.
//
// The code of a nested function is no part of the function around it. A jump out of a Try
// goes straight to its target, so it does not see what the Finally assigns.
package cfg

import (
	"sort"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// BlockID is a position in Graph.Blocks. The function starts in block zero.
type BlockID int32

// Block is the statements from Start up to the Start of the next block, which may be none.
type Block struct {
	Start ir.StmtID
	At    ir.ExprID // the expressions from this id on, up to the next block's, run in it
	Preds []BlockID
}

// Graph is the blocks of one declaration, in the order that they are written. The last
// is its exit, and empty. It is immutable.
type Graph struct {
	file   *ir.File
	Blocks []Block
}

// Exit returns the block that every return leads to.
func (g *Graph) Exit() BlockID { return BlockID(len(g.Blocks) - 1) }

// BlockOf returns the block in which an expression of the declaration runs. Past its
// end, that is the exit.
func (g *Graph) BlockOf(x ir.ExprID) BlockID {
	return BlockID(max(0, sort.Search(len(g.Blocks), func(i int) bool { return g.Blocks[i].At > x })-1))
}

// New returns the graph of a function, of the body of a type, or of a module's own code.
func New(f *ir.File, d ir.DeclID) *Graph {
	code := f.Decls[d].Code
	b := &builder{Graph: &Graph{file: f}, labels: map[ir.Str]BlockID{}}
	b.row = ir.StmtID(code.Start)
	b.start()
	for b.row++; b.row < ir.StmtID(code.End); b.row++ {
		b.add(f.Stmts[b.row])
	}
	for _, jump := range b.gotos {
		if to, ok := b.labels[jump.label]; ok {
			b.join(to, jump.from)
		}
	}
	b.start(append(b.exits, b.current())...)
	return b.Graph
}

// builder is one call of New.
type builder struct {
	*Graph
	row    ir.StmtID
	open   []*construct
	tries  int // how many of those are a Try
	exits  []BlockID
	labels map[ir.Str]BlockID
	gotos  []jump
	// dead says that nothing leads to the current block, which so leads nowhere.
	dead bool
}

type jump struct {
	from  BlockID
	label ir.Str
}

// none stands for the current block while that is dead.
const none BlockID = -1

// construct is an If, a Switch, a Loop or a Try whose End is still to come. Its lists hold
// the blocks that lead to a part of it that has no block yet.
type construct struct {
	ir.Stmt
	row       ir.StmtID
	head      BlockID   // of a Loop, where each round starts
	failed    []BlockID // to the next Arm
	ended     []BlockID // to the End
	continued []BlockID
	fallen    []BlockID // to the code of the next Arm, after its tests
	raised    []BlockID // in a Try: to the handlers, or from those to the Finally
	arms      int
	// In a Switch, the tests of an arm are tried even if an arm before has none.
	untested BlockID
	entered  []BlockID
	finally  ir.StmtID
	dead     bool // it never runs
}

func (b *builder) current() BlockID {
	if b.dead {
		return none
	}
	return BlockID(len(b.Blocks) - 1)
}

// start begins a block after the current row.
func (b *builder) start(preds ...BlockID) BlockID {
	b.Blocks = append(b.Blocks, Block{Start: b.row + 1, At: b.file.Stmts[b.row].At})
	id := BlockID(len(b.Blocks) - 1)
	b.join(id, preds...)
	b.dead = id > 0 && len(b.Blocks[id].Preds) == 0
	return id
}

func (b *builder) join(to BlockID, preds ...BlockID) {
	for _, p := range preds {
		if p != none {
			b.Blocks[to].Preds = append(b.Blocks[to].Preds, p)
		}
	}
}

// leave ends the current block with a jump to what a list leads to.
func (b *builder) leave(to *[]BlockID) {
	*to = append(*to, b.current())
	b.start()
}

func (b *builder) add(s ir.Stmt) {
	switch s.Kind {
	case ir.BodyStmt:
		b.row = ir.StmtID(b.file.Decls[s.X].Code.End)
	case ir.BindStmt, ir.StoreStmt:
		b.mayRaise()
	case ir.ReturnStmt:
		b.leave(&b.exits)
	case ir.RaiseStmt, ir.HaltStmt:
		b.mayRaise()
		b.start()
	case ir.BreakStmt, ir.ContinueStmt:
		b.jump(s)
	case ir.GotoStmt:
		b.gotos = append(b.gotos, jump{b.current(), ir.Str(s.X)})
		b.start()
	case ir.LabelStmt:
		b.labels[ir.Str(s.X)], b.dead = b.start(b.current()), false
	case ir.IfStmt, ir.SwitchStmt, ir.LoopStmt, ir.TryStmt:
		b.begin(s)
	case ir.TestStmt, ir.FallStmt, ir.ArmStmt, ir.NextStmt, ir.FinallyStmt, ir.EndStmt:
		if len(b.open) > 0 {
			b.goOn(b.open[len(b.open)-1], s)
		}
	}
}

// mayRaise lets the handlers around see the state that the code has come to.
func (b *builder) mayRaise() {
	for i := len(b.open) - 1; b.tries > 0 && i >= 0; i-- {
		if c := b.open[i]; c.Kind == ir.TryStmt && c.finally == 0 {
			c.raised = append(c.raised, b.current())
			b.start(b.current())
			return
		}
	}
}

func (b *builder) jump(s ir.Stmt) {
	i, found := sort.Find(len(b.open), func(i int) int { return int(s.X) - int(b.open[i].row) })
	switch {
	case !found:
		b.leave(&b.exits)
	case s.Kind == ir.ContinueStmt && b.open[i].Kind == ir.LoopStmt:
		b.leave(&b.open[i].continued)
	default:
		b.leave(&b.open[i].ended)
	}
}

func (b *builder) begin(s ir.Stmt) {
	c := &construct{Stmt: s, row: b.row, untested: none, dead: b.dead}
	b.open = append(b.open, c)
	switch s.Kind {
	case ir.LoopStmt:
		c.head = b.start(b.current())
	case ir.TryStmt:
		b.tries++
		b.mayRaise()
	}
}
