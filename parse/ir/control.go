package ir

import "slices"

// frame is a construct, a declaration or a block that the Builder is within.
type frame struct {
	start StmtID // its first row; Nowhere for a block, which has none
	kind  StmtKind
	label Str
	scope ScopeID // the one around it, or in a Switch or a Loop its own
	outer ScopeID
	// exited says whether the code before it had exited.
	exited bool

	// The rest is of a construct.
	arms     int
	tests    int       // in the current arm
	complete bool      // some arm has no test
	failure  []Finding // what follows from the failure of the current arm's only test
	failed   []Finding // and from those of the arms before
	ways     int       // how many arms reach its end
	common   []Finding // what holds at the end of each of those
	values   []ExprID
}

func (b *Builder) emit(kind StmtKind, x int32) StmtID {
	b.Stmts = append(b.Stmts, Stmt{Kind: kind, X: x, At: ExprID(len(b.Exprs)), Pos: b.statement.Start})
	return StmtID(len(b.Stmts) - 1)
}

func (b *Builder) push(kind StmtKind, start StmtID) *frame {
	b.frames = append(b.frames, frame{kind: kind, start: start, scope: b.scope, outer: b.scope, exited: b.exited, label: b.label})
	b.label = 0
	return b.top()
}

func (b *Builder) top() *frame { return &b.frames[len(b.frames)-1] }

// ArmScope gives the rest of the current arm a scope of its own, where arms have them. The
// members of a type stay its members even if they are declared under a condition.
func (b *Builder) ArmScope() {
	if !b.FunctionScoped && b.Scopes[b.scope].Kind != MemberScope {
		b.enter(BlockScope, b.Current())
	}
}

// Block starts a scope for names, which Leave ends. Its code runs like that around it.
func (b *Builder) Block() ScopeID {
	label := b.label
	b.push(EndStmt, Nowhere)
	b.label = label // `outer: for (int i = 0;;)` labels the loop, not the scope of i
	return b.enter(BlockScope, b.Current())
}

// Leave ends what Block or Open started.
func (b *Builder) Leave() {
	f := b.top()
	if f.kind == BodyStmt {
		b.Decls[b.Stmts[f.start].X].Code.End = int32(b.emit(EndStmt, 0))
		b.exited = f.exited
	}
	b.pop()
}

func (b *Builder) pop() {
	b.forgetWithin()
	if f := b.top(); f.kind == IfStmt || f.kind == TryStmt || f.kind == BodyStmt { // `outer: for (x of xs.map(f => …))` labels the loop
		b.label = f.label
	}
	b.scope = b.top().outer
	b.frames = b.frames[:len(b.frames)-1]
}

// If starts a choice among arms, which End ends. Subject is what their patterns are
// matched against, if anything.
func (b *Builder) If(subject ExprID) { b.push(IfStmt, b.emit(IfStmt, int32(subject))) }

// Switch starts a choice that a Break leaves. A block with a label is a Switch of one arm.
func (b *Builder) Switch(subject ExprID) { b.push(SwitchStmt, b.emit(SwitchStmt, int32(subject))) }

// Loop starts a loop, in a scope of its own. What runs only once comes before it.
func (b *Builder) Loop() {
	b.push(LoopStmt, b.emit(LoopStmt, 0))
	b.ArmScope()
	b.top().scope = b.scope
}

// Try starts code that has handlers, in a scope of its own. Each Arm is a handler.
func (b *Builder) Try() {
	b.push(TryStmt, b.emit(TryStmt, 0)).arms = 1
	b.ArmScope()
}

// Arm ends the arm before, if any, and starts the next in a scope of its own.
func (b *Builder) Arm() {
	b.BareArm()
	b.ArmScope()
}

// BareArm is an Arm with no scope, so that the names bound in it outlast the construct:
//
//	guard let user = find() else { return }
func (b *Builder) BareArm() {
	f := b.top()
	b.endArm()
	b.emit(ArmStmt, 0)
	f.arms++
	b.Assume(f.failed...)
}

// endArm notes how the current arm ends, and goes back to the state before the construct.
func (b *Builder) endArm() {
	f := b.top()
	if f.arms > 0 {
		if !b.exited {
			f.addWay(b.foundWithin())
		}
		f.complete = f.complete || f.tests == 0
	}
	if f.tests == 1 && len(f.failed) < maxNarrowings {
		f.failed = append(f.failed, f.failure...)
	}
	b.forgetWithin()
	f.tests, f.failure, b.scope, b.exited = 0, nil, f.scope, f.exited
}

func (f *frame) addWay(found []Finding) {
	if f.ways++; f.ways == 1 {
		f.common = found
	} else {
		f.common = slices.DeleteFunc(f.common, func(known Finding) bool { return !slices.Contains(found, known) })
	}
}

// When adds a Test: the code goes on only if cond holds, and narrows by what that proves. It is a decision
// point, shown as the source text written, unless that is empty.
func (b *Builder) When(cond ExprID, written string) {
	b.Decision(written)
	b.emit(TestStmt, int32(cond))
	f := b.construct()
	f.tests++
	f.failure = b.proved(cond, false, 0)
	b.Assume(b.proved(cond, true, 0)...)
}

// construct returns the innermost frame that is no block.
func (b *Builder) construct() *frame {
	i := len(b.frames) - 1
	for i > 0 && b.frames[i].start == Nowhere {
		i--
	}
	return &b.frames[i]
}

// Decision adds one to the complexity of the node around, for source text that no Test
// stands for, such as the head of a loop that has no condition.
func (b *Builder) Decision(written string) {
	if written == "" {
		return
	}
	extent := b.ExtentOf(written)
	if extent.Start == 0 {
		extent = b.statement
	}
	b.branch(b.SpanOf(extent), b.asWritten(written))
}

// Next starts the part of a loop that a Continue goes on with.
func (b *Builder) Next() {
	b.emit(NextStmt, 0)
	b.forgetWithin()
	b.exited = b.top().exited
}

// Finally starts the part of a Try that always runs, in a scope of its own.
func (b *Builder) Finally() {
	b.endArm()
	b.emit(FinallyStmt, 0)
	b.ArmScope()
}

// Exhaust says, after the last arm of a choice, that some arm always runs. Unless one has
// no Test, that adds an arm which halts.
func (b *Builder) Exhaust() {
	if f := b.top(); !f.complete && (f.arms == 0 || f.tests > 0) {
		b.BareArm()
		b.Halt()
	}
}

// Give makes x, if it is known, a value of the innermost construct.
func (b *Builder) Give(x ExprID) { b.give(b.construct(), x) }

func (b *Builder) give(to *frame, x ExprID) {
	if x != 0 {
		b.emit(GiveStmt, int32(x))
		to.values = append(to.values, x)
	}
}

// End ends the innermost construct, and returns its value: any that it was given. What
// holds on every way through an If goes on holding, as after `if (!(x instanceof A)) return`.
func (b *Builder) End() ExprID {
	f := b.top()
	b.endArm()
	if !f.complete {
		f.addWay(f.failed)
	}
	b.emit(EndStmt, 0)
	ended := *f
	b.pop()
	if ended.kind == IfStmt {
		b.exited = b.exited || ended.ways == 0
		b.Assume(ended.common...)
	}
	if len(ended.values) < 2 {
		return append(ended.values, 0)[0]
	}
	return b.add(Union, int32(ended.start), int32(b.List(ended.values...)))
}

// ShortCircuit lowers `x && y`, `x || y` or `x ?? y`, whose second operand is lowered by
// second. It is a decision point, shown as the source text written.
func (b *Builder) ShortCircuit(op Op, x ExprID, written string, second func() ExprID) ExprID {
	var cond ExprID
	switch op {
	case And:
		cond = x
	case Or:
		cond = b.Unary(Not, x)
	}
	b.If(0)
	b.BareArm()
	b.When(cond, written)
	y := second()
	b.End()
	return b.Binary(op, x, y)
}

// Eval records that the value of x is dropped, unless it is that of an assignment just made.
func (b *Builder) Eval(x ExprID) {
	last := b.Stmts[len(b.Stmts)-1]
	if assigned := last.Kind == BindStmt || last.Kind == StoreStmt; x != 0 && (!assigned || int(last.At) < len(b.Exprs)) {
		b.emit(EvalStmt, int32(x))
	}
}

// Return ends the current function with a value, which is zero if it has none.
func (b *Builder) Return(value ExprID) { b.ReturnFrom(b.Current(), value) }

// ReturnFrom ends a function around the current one, as a `return` in a Ruby block does.
func (b *Builder) ReturnFrom(function DeclID, value ExprID) {
	if value != 0 {
		b.Returns = append(b.Returns, Return{Decl: function, Value: value})
	}
	b.exit(ReturnStmt, int32(value))
}

// Yield records a value that the current function yields.
func (b *Builder) Yield(value ExprID) {
	b.Returns = append(b.Returns, Return{Decl: b.Current(), Value: value, Yield: true})
	b.emit(YieldStmt, int32(value))
}

// Raise raises a value or a type, which is zero if it is not known.
func (b *Builder) Raise(x ExprID, span Span) {
	b.Site(RaiseSite, x, span)
	b.exit(RaiseStmt, int32(x))
}

// Halt says that the call just lowered never returns.
func (b *Builder) Halt() { b.exit(HaltStmt, 0) }

func (b *Builder) exit(kind StmtKind, x int32) {
	b.emit(kind, x)
	b.exited = true
}

// Label names the next statement, for Goto, and if it is a Loop or a Switch for Break and Continue.
func (b *Builder) Label(name string) {
	b.Namesake(name)
	b.label = b.Str(name)
	b.emit(LabelStmt, int32(b.label))
	b.exited = false
}

// Goto jumps to a label of the current function.
func (b *Builder) Goto(label string) {
	b.Namesake(label)
	b.exit(GotoStmt, int32(b.Str(label)))
}

// FallThrough goes on with the code of the next arm, unless the current one has exited.
func (b *Builder) FallThrough() {
	if !b.exited {
		b.exit(FallStmt, 0)
	}
}

// Aim says which construct a jump is for. The zero Aim is the innermost that fits.
type Aim struct {
	Label string
	Skip  int // how many that fit are passed over, as by PHP's `break 2`
}

// Break leaves a Loop or a Switch, giving it a value if that is not zero.
func (b *Builder) Break(to Aim, value ExprID) {
	f := b.aimedAt(to, true)
	if f == nil {
		b.exit(BreakStmt, int32(Nowhere))
		return
	}
	b.give(f, value)
	b.exit(BreakStmt, int32(f.start))
}

// Continue goes on with the next round of a Loop.
func (b *Builder) Continue(to Aim) {
	target := Nowhere
	if f := b.aimedAt(to, to.Skip > 0); f != nil {
		target = f.start
	}
	b.exit(ContinueStmt, int32(target))
}

// Result gives a value to the innermost Switch and leaves it, through any loops: Java's `yield`.
func (b *Builder) Result(value ExprID) {
	for i := len(b.frames) - 1; i > 0 && b.frames[i].kind != BodyStmt; i-- {
		if f := &b.frames[i]; f.kind == SwitchStmt && f.label == 0 {
			b.give(f, value)
			b.exit(BreakStmt, int32(f.start))
			return
		}
	}
}

// aimedAt returns the construct that a jump is for. The `else` of a loop lies outside it.
func (b *Builder) aimedAt(to Aim, switches bool) *frame {
	b.Namesake(to.Label)
	label := b.Str(to.Label)
	for i := len(b.frames) - 1; i > 0 && b.frames[i].kind != BodyStmt; i-- {
		f := &b.frames[i]
		if fits := f.kind == LoopStmt && f.arms == 0 || f.kind == SwitchStmt && switches; fits && (label == 0 || label == f.label) {
			if to.Skip--; to.Skip < 0 {
				return f
			}
		}
	}
	return nil
}
