package dataflow

import (
	"log/slog"
	"maps"
	"math"
	"runtime/debug"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// run is one walk through a function.
type run struct {
	*function
	program *program
	file    *index.File
	found   *outcome

	now       *state
	inputs    int
	cells     map[*variable]int
	variables []*variable // by cell; nil for an input that is not the receiver
	starts    []*value    // likewise, what it starts with; nil for a local variable
	escaped   map[*variable]bool
	versions  int32

	row, end    ir.StmtID
	next, first ir.ExprID // the next to be evaluated, and the one that operands start with
	// The expressions of the loop that ended last lie between these.
	inLoop, afterLoop ir.ExprID
	operands          []operand
	isEvaluated       []bool
	here              spot
	firstLine         int32 // of the statement at hand, as in a spot
	open, tries       []*construct
	given             map[ir.ExprID]*value // what was given to a construct, on some way that runs
	gotos             map[ir.Str]*state
	objects           map[ir.DeclID]*value

	included int // how many of its includes have run
	exits    exits
	sent     map[outflowName]bool
	work     int
	spare    [2][]taint // room that a substitution uses again
}

// construct is an If, a Switch, a Loop or a Try that is under way. Each state is of the ways that lead to a later part of it.
type construct struct {
	row                                      ir.StmtID
	failed, ended, continued, fallen, raised *state
	thrown                                   *value
	caught                                   *value // for the next bind of a handler
	isHandler                                bool
}

// The work of a run is bounded by the size of its function.
const (
	workPerExpr, leastWork = 100, 20_000
	maxRounds              = 6 // of one loop
)

func (r *run) isSpent() bool { return r.work > leastWork+workPerExpr*len(r.operands) }

func (p *program) newRun(f *function) *run {
	r := &run{
		function: f, program: p, file: f.def.File, found: &outcome{}, now: &state{}, inputs: len(f.body.parameters) + 1,
		cells: map[*variable]int{f.body.self: 0}, here: spot{function: f.key},
	}
	r.starts, r.variables = make([]*value, r.inputs), make([]*variable, r.inputs)
	r.variables[0] = f.body.self
	for i := range r.starts {
		if r.starts[i] = whole(input(i), nil); i > 0 && f.body.parameters[i-1].isPlain {
			r.starts[i] = &value{}
		}
		if i > 0 && f.constants != nil && f.constants[i-1].isSure {
			r.starts[i] = constant(f.constants[i-1])
		}
	}
	return r
}

// Fault is the detail of a cut where the analysis of a function failed.
const Fault = "trailmark failed on its code"

// runFunction walks through the code of a function once, with the summaries that its callees have by now.
// A fault of ours costs that one function, and is reported.
func (p *program) runFunction(f *function) (found *outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("following data failed", "file", f.def.File.Path, "cause", cause, "stack", string(debug.Stack()))
			found = &outcome{summary: summary{returns: true}, cut: Fault}
			found.seal(f)
		}
	}()
	r := p.newRun(f)
	if f.implementations != nil {
		return r.dispatch()
	}
	r.row, r.end = rowsOf(r.file, f.def.ID)
	r.first = r.file.Stmts[r.row].At
	size := r.file.Stmts[r.end].At - r.first
	r.next, r.operands, r.isEvaluated = r.first, make([]operand, size), make([]bool, size)
	for i, each := range f.body.parameters {
		if each.flags&ir.Property != 0 {
			r.store(r.readCell(0), []key{keyOf(each.name).asDeclared()}, r.starts[i+1], true)
		}
		r.supply(i+1, r.program.functions[each.supplier])
	}
	for _, id := range slices.Sorted(maps.Keys(f.body.captures)) {
		if d := &r.file.Decls[id]; !d.Is(ir.Anonymous|ir.Unbound) && d.Is(ir.Hoisted) { // it may be written after the last return
			r.enclose(id)
		}
	}
	for r.row++; r.row < r.end; r.row++ {
		r.sequence(&construct{})
	}
	r.include(math.MaxUint32)
	if r.advance(r.file.Stmts[r.end].At); r.now != nil && !r.def.Decl().Is(ir.Abstract) {
		r.leave(operand{value: constant(sketch{kind: null, spelling: "null"})})
	}
	if r.isSpent() {
		r.found.cut = "its code takes too much work"
	}
	return r.finish()
}

// advance evaluates the expressions that run before some other. Only names and calls depend on when that is.
func (r *run) advance(to ir.ExprID) {
	for ; r.next < to; r.next++ {
		r.work++
		r.operands[r.next-r.first], r.isEvaluated[r.next-r.first] = operand{}, r.now == nil
		if kind := r.file.Exprs[r.next].Kind; r.now != nil && r.reading.ofExpr[r.next] != 0 && kind != ir.Cast && kind != ir.Narrowed && !r.meaning(r.next).isTarget &&
			(kind != ir.Member || r.meaning(r.next).variable != nil || r.meaning(r.next).getter != nil) {
			r.eval(r.next)
		}
	}
}

// sequence runs rows up to the next that ends a part of a construct, and returns its kind.
func (r *run) sequence(c *construct) ir.StmtKind {
	for ; r.row < r.end; r.row++ {
		s := r.file.Stmts[r.row]
		if r.isSpent() {
			r.giveUp()
		}
		if s.Pos != 0 && r.now != nil {
			r.moveTo(s.Pos)
			r.firstLine = r.here.line
		}
		r.include(uint32(r.here.line + int32(r.def.Decl().Span.Line)))
		if r.advance(s.At); s.Kind >= ir.ArmStmt {
			return s.Kind
		} else if s.Kind >= ir.IfStmt {
			r.nested(s)
		} else if s.Kind == ir.TestStmt {
			r.branch(c, s.Expr())
		} else if s.Kind == ir.LabelStmt {
			r.merge(&r.now, r.gotos[ir.Str(s.X)])
		} else if r.now != nil {
			r.statement(c, s)
		}
	}
	return ir.EndStmt
}

// include runs the scripts that are named before a line.
func (r *run) include(line uint32) {
	for ; r.now != nil && r.included < len(r.includes) && r.includes[r.included].line < line; r.included++ {
		before := r.here
		r.here.line = int32(r.includes[r.included].line) - int32(r.def.Decl().Span.Line)
		r.wired([]wire{r.includes[r.included].wire}, nil)
		r.here = before
	}
}

// giveUp lets the function return from where it is.
func (r *run) giveUp() {
	if r.now != nil {
		r.leave(operand{})
	}
	r.row, r.next = r.end-1, r.file.Stmts[r.end].At
}

func (r *run) moveTo(p ir.Pos) {
	if line, _ := r.file.LineCol(p); line != 0 {
		r.here.line = int32(line) - int32(r.def.Decl().Span.Line)
	}
}

func (r *run) statement(c *construct, s ir.Stmt) {
	switch s.Kind {
	case ir.BindStmt:
		r.bind(c, s.X)
	case ir.StoreStmt:
		target, stored := r.file.Stores[s.X].Target, r.eval(r.file.Stores[s.X].Value)
		if from := copiedBy(r.file, r.file.Stores[s.X]); from != 0 {
			r.extend(r.eval(r.file.Exprs[target].X()), argument{operand: r.eval(from)})
		} else if r.storeTo(target, stored.passed(r.here)); r.file.Exprs[target].Kind == ir.Member {
			r.attach(stored, r.eval(r.file.Exprs[target].X()).at.under(r.meaning(target).keyOf(r.file.LastName(target))))
		}
	case ir.GiveStmt:
		if r.given == nil {
			r.given = map[ir.ExprID]*value{}
		}
		r.given[s.Expr()] = r.eval(s.Expr()).value
	case ir.ReturnStmt:
		r.returns(s.Expr())
	case ir.YieldStmt:
		r.exits.yielded = r.exits.yielded.with([]key{anyKey}, r.eval(s.Expr()).passed(r.here), false)
	case ir.RaiseStmt:
		r.raise(r.eval(s.Expr()).passed(r.here))
		r.now = nil
	case ir.HaltStmt:
		r.now = nil
	case ir.BreakStmt, ir.ContinueStmt, ir.GotoStmt, ir.FallStmt:
		r.jump(c, s)
	}
}

// branch goes on where a test holds. After the last of an arm, the arm before may fall into it.
func (r *run) branch(c *construct, condition ir.ExprID) {
	if r.now != nil {
		r.merge(&c.failed, r.test(condition))
	}
	if c.fallen != nil && !r.hasTest() {
		r.merge(&r.now, c.fallen)
		c.fallen = nil
	}
}

func (r *run) jump(c *construct, s ir.Stmt) {
	i := slices.IndexFunc(r.open, func(around *construct) bool { return around.row == ir.StmtID(s.X) })
	switch {
	case s.Kind == ir.FallStmt:
		r.merge(&c.fallen, r.now)
	case s.Kind == ir.GotoStmt:
		if r.gotos == nil {
			r.gotos = map[ir.Str]*state{}
		}
		waiting := r.gotos[ir.Str(s.X)]
		r.merge(&waiting, r.now)
		r.gotos[ir.Str(s.X)] = waiting
	case i < 0:
		r.leave(operand{})
	case s.Kind == ir.ContinueStmt && r.file.Stmts[s.X].Kind == ir.LoopStmt:
		r.merge(&r.open[i].continued, r.now)
	default:
		r.merge(&r.open[i].ended, r.now)
	}
	r.now = nil
}

// maxThrown is about how many taints of exceptions are followed.
const maxThrown = 8

// raise passes a value to the handlers around, or else to the callers.
func (r *run) raise(thrown *value) {
	to := &r.exits.raised
	if len(r.tries) > 0 {
		to = &r.tries[len(r.tries)-1].thrown
	}
	if (*to).get().weight < maxThrown {
		*to = join(*to, thrown.derive(0))
	}
}

func (r *run) bind(c *construct, row int32) {
	b := &r.file.Binds[row]
	if holder := r.file.Scopes[b.Scope].Decl; r.file.Decls[holder].Kind == ir.Object && r.file.Decls[holder].Body == b.Scope {
		if b.Kind != ir.Define {
			r.objects[holder] = r.objects[holder].withPart(keyOf(r.file.Str(b.Name)), r.eval(b.Value).passed(r.here))
		}
		return
	}
	if r.reading.ofBind[row] == 0 {
		return
	}
	m, o := &r.body.meanings[r.reading.ofBind[row]-1], r.eval(b.Value)
	if x := r.file.Exprs[b.Value]; x.Kind == ir.Literal && x.B == 0 && b.Kind == ir.Hoist && r.file.Stmts[r.row+1].Kind == ir.StoreStmt && r.isImplied(b) {
		return
	}
	if b.Value == 0 && b.Type == 0 && r.book.has(flow.TellsPresence) {
		o.proof = r.presenceBefore(b.At)
	}
	if c.isHandler && o.value == nil {
		o.value, c.isHandler = c.caught, false
	}
	if b.Kind != ir.Parameter {
		o.value = o.passed(r.here)
	}
	if b.Op == ir.Into {
		o = operand{value: r.read(m).with([]key{anyKey}, o.value, false)}
	}
	if m.isPlain {
		o.value = nil
	}
	if m.field == 0 {
		r.assign(m.variable, o)
		return
	}
	r.store(r.readCell(r.cellOf(m.variable)), []key{m.field}, o.value, true)
	if r.storeInRecord(m.record, m.field, o.value); m.isScript {
		r.send(destination{slot: scriptSlot(m.field)}, nil, o.value)
	}
}

// isImplied reports whether a bind only says that the store which follows makes its variable, if there is none yet.
func (r *run) isImplied(b *ir.Bind) bool {
	return r.book.has(flow.SharesScriptVariables) && r.file.Stmts[r.row+1].Pos == r.file.Stmts[r.row].Pos && b.Extent.Start != 0
}

// withPart returns an object with one more member, even if that is clean.
func (v *value) withPart(k key, stored *value) *value {
	if _, isListed := v.find(k); isListed || k == anyKey {
		return v.with([]key{k}, stored, true)
	}
	more := *v.get()
	more.parts, more.items = append(slices.Clip(more.parts), part{k, stored}), 0
	return more.seal()
}

// nested runs a construct, or passes a declaration. It ends at the row of their End.
func (r *run) nested(s ir.Stmt) {
	if s.Kind == ir.BodyStmt {
		r.declaration(ir.DeclID(s.X))
		return
	}
	c := &construct{row: r.row}
	r.open = append(r.open, c)
	switch r.row++; s.Kind {
	case ir.LoopStmt:
		r.loop(c)
	case ir.TryStmt:
		r.try(c)
	default:
		r.choice(c, s.Kind == ir.SwitchStmt)
	}
	r.open = r.open[:len(r.open)-1]
}

func (r *run) declaration(id ir.DeclID) {
	d := &r.file.Decls[id]
	if !runsInPlace(d) {
		r.row, r.next = ir.StmtID(d.Code.End), r.file.Stmts[d.Code.End].At
		if r.now != nil {
			r.enclose(id)
		}
		return
	}
	if r.objects == nil {
		r.objects = map[ir.DeclID]*value{}
	}
	r.objects[id] = nil
	r.row++
	for r.sequence(&construct{}) != ir.EndStmt {
		r.row++
	}
	for _, base := range r.file.List(d.Bases) {
		if r.now != nil && d.Kind == ir.Object {
			r.objects[id] = merged(r.eval(base).value, r.objects[id])
		}
	}
}

// merged returns an object with the members of two. Those of the later hold where both are known to have one.
func merged(earlier, later *value) *value {
	both := *earlier.get()
	both.sketch, both.items, both.taints = sketch{}, 0, slices.Clone(both.taints)
	for _, t := range later.get().taints {
		both.taints, _ = withTaint(both.taints, t)
	}
	all := both.seal()
	for _, p := range earlier.get().parts {
		if _, isListed := later.find(p.key); !isListed && p.key != anyKey && later.hasTaints() {
			all = all.with([]key{p.key}, later.under(p.key), false)
		}
	}
	for _, p := range later.get().parts {
		all = all.withPart(p.key, p.value)
	}
	return all
}

// enclose lets the functions within a declaration see the variables that they use, from here on.
func (r *run) enclose(id ir.DeclID) {
	for _, v := range r.capturedBy(id) {
		if r.escaped == nil {
			r.escaped = map[*variable]bool{}
		}
		r.escaped[v] = true
		if i := r.cellOf(v); r.cellIn(r.now, i).isSet || i == 0 {
			r.put(i, r.cellIn(r.now, i))
			r.publish(v, nil, r.now.cells[i].value)
		}
	}
}

// capturedBy returns the variables of the function at hand that a function uses, or the methods of a class.
func (r *run) capturedBy(id ir.DeclID) (captured []*variable) {
	if r.file.Decls[id].Kind == ir.Function || len(r.body.captures) == 0 {
		return r.body.captures[id]
	}
	for _, method := range methodsOf(r.file, id) {
		captured = append(captured, r.body.captures[method]...)
	}
	return captured
}

func methodsOf(f *index.File, class ir.DeclID) (methods []ir.DeclID) {
	for id := class + 1; int(id) < len(f.Decls) && f.Decls[id].Code.Start < f.Decls[class].Code.End; id++ {
		if f.Decls[id].Scope == f.Decls[class].Body && f.Decls[id].Kind == ir.Function {
			methods = append(methods, id)
		}
	}
	return methods
}

// hasTest reports whether the rest of the current arm has a Test of its own.
func (r *run) hasTest() bool {
	depth := 0
	for _, s := range r.file.Stmts[r.row+1 : r.end] {
		switch r.work++; {
		case s.Kind >= ir.IfStmt && s.Kind <= ir.BodyStmt:
			depth++
		case depth == 0 && (s.Kind == ir.TestStmt || s.Kind >= ir.ArmStmt):
			return s.Kind == ir.TestStmt
		case s.Kind == ir.EndStmt:
			depth--
		}
	}
	return false
}

func (r *run) choice(c *construct, isSwitch bool) {
	kind := r.sequence(c)
	c.failed, r.now = r.now, nil
	hasDefault := false
	for kind != ir.EndStmt {
		if isSwitch && !r.hasTest() { // `default:` may come before other arms
			r.now, hasDefault = r.clone(c.failed), true
		} else {
			r.now, c.failed = c.failed, nil
		}
		if c.fallen != nil && !r.hasTest() {
			r.merge(&r.now, c.fallen)
			c.fallen = nil
		}
		r.row++
		kind = r.sequence(c)
		r.merge(&c.ended, r.now)
	}
	if r.now = c.ended; !hasDefault {
		r.merge(&r.now, c.failed)
	}
	r.merge(&r.now, c.fallen)
}

func (r *run) loop(c *construct) {
	head, start, next := r.clone(r.now), r.row, r.next
	var kind ir.StmtKind
	for round := 1; ; round++ {
		if kind = r.sequence(c); kind == ir.NextStmt {
			r.merge(&r.now, c.continued)
			c.continued = nil
			r.row++
			kind = r.sequence(c)
		}
		r.merge(&r.now, c.continued)
		if !r.merge(&head, r.now) || r.isSpent() {
			break
		} else if round == maxRounds {
			r.found.cut = "a loop moves data too far"
			break
		}
		r.now, r.row, r.next, c.continued = r.clone(head), start, next, nil
	}
	r.inLoop, r.afterLoop = next, r.next
	if r.now = c.failed; kind == ir.ArmStmt {
		r.row++
		r.sequence(&construct{})
	}
	r.merge(&r.now, c.ended)
}

func (r *run) try(c *construct) {
	c.raised, r.tries = r.clone(r.now), append(r.tries, c)
	kind := r.sequence(c)
	r.tries = r.tries[:len(r.tries)-1]
	r.merge(&c.ended, r.now)
	for ; kind == ir.ArmStmt; r.merge(&c.ended, r.now) {
		r.now, c.caught, c.isHandler = r.clone(c.raised), c.thrown, true
		r.row++
		kind = r.sequence(c)
	}
	if c.isHandler = false; c.caught == nil && c.thrown != nil {
		r.raise(c.thrown)
	}
	if r.now = c.ended; kind == ir.FinallyStmt {
		goesOn := r.now != nil
		if !goesOn {
			r.now = c.raised
		}
		r.row++
		if r.sequence(c); !goesOn {
			r.now = nil
		}
	}
}
