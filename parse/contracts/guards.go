package contracts

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// summary is what a function does when some of its arguments are the caller.
type summary struct {
	changes []string // that it may make unguarded, and then not revert
	result  facts
	// reverts says that it ends only after a check, and admits that a modifier runs its function only after one.
	reverts, admits bool
}

type invocation struct {
	*function
	callers uint64 // a bit for each parameter that is the caller
}

// examiner summarises the functions of one deployed contract.
type examiner struct {
	*program
	deployed    *contract
	summaries   map[invocation]*summary
	depth, work int
}

// These bound the calls within calls that are followed, the expressions and statements that are
// read for one contract, and the changes that are named for one function.
const (
	maxDepth   = 128
	maxWork    = 2_000_000
	maxChanges = 12
)

// unexamined stands for the changes of code that lies past a bound, which is never taken to be guarded.
const unexamined = "(code past a bound)"

// more stands for the changes past maxChanges. It sorts last.
const more = "…"

// joined returns the union of two sorted lists of changes.
func joined(some, others []string) []string {
	if len(others) == 0 {
		return some
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(some, others))))
	if len(all) > maxChanges {
		return append(all[:maxChanges], more)
	}
	return all
}

func (e *examiner) summarise(fn *function, callers uint64) *summary {
	key := invocation{fn, callers}
	if known := e.summaries[key]; known != nil {
		return known
	} else if e.depth == maxDepth || e.work > maxWork {
		return &summary{changes: []string{unexamined}}
	}
	e.summaries[key] = &summary{} // what a call of itself gets
	w := &walk{examiner: e, function: fn, locals: map[ir.Str]facts{}, summary: summary{result: anything, reverts: true}}
	for i, p := range fn.File.ParamsOf(fn.ID) {
		if w.locals[p.Name] = 0; callers>>i&1 != 0 {
			w.locals[p.Name] = isCaller
		}
	}
	e.depth++
	w.body()
	e.depth--
	e.summaries[key] = &w.summary
	return &w.summary
}

// place is what holds on every way to some code.
type place struct {
	isDead    bool
	isGuarded bool
	isSkipped bool // it is guarded only by a modifier that skips its function, and does not revert
}

func either(a, b place) place {
	if a.isDead {
		return b
	} else if b.isDead {
		return a
	}
	return place{isGuarded: a.isGuarded && b.isGuarded, isSkipped: a.isSkipped || b.isSkipped}
}

// walk reads the statements of one function in order.
type walk struct {
	*examiner
	*function
	summary
	locals  map[ir.Str]facts
	row     int32
	step    int
	nested  int // how many constructs are open
	here    place
	failed  place    // where the tests of the current arm lead if one fails
	before  []string // in a modifier, the changes before it runs its function
	yielded bool
}

func (w *walk) body() {
	code := w.Decl().Code
	w.row = code.Start + 1
	w.step, _ = w.source.firstStep(w.source.Stmts[code.Start].At)
	w.run()
	if w.leave(); w.yielded { // what it changes on both sides is a lock
		after := w.changes
		w.changes = slices.DeleteFunc(joined(slices.Clone(w.before), after), func(name string) bool {
			return slices.Contains(w.before, name) && slices.Contains(after, name)
		})
	}
	if w.reverts || len(w.changes) == 0 {
		w.changes = nil
	}
	if w.result == anything {
		w.result = 0
	}
}

// leave notes a way on which the function ends.
func (w *walk) leave() {
	w.reverts = w.reverts && (w.here.isDead || w.here.isGuarded && !w.here.isSkipped)
	w.here.isDead = true
}

// run reads up to the row that ends the current arm, and returns its kind.
func (w *walk) run() ir.StmtKind {
	for f := w.source; ; w.row++ {
		s := f.Stmts[w.row]
		for w.work++; w.step < len(f.steps) && f.steps[w.step].at < s.At; w.step++ {
			w.take(&f.steps[w.step], s)
		}
		switch s.Kind {
		case ir.ArmStmt, ir.NextStmt, ir.FinallyStmt, ir.EndStmt:
			return s.Kind
		case ir.IfStmt, ir.SwitchStmt:
			w.choice()
		case ir.LoopStmt, ir.TryStmt, ir.BodyStmt:
			w.optional()
		default:
			w.statement(s)
		}
	}
}

func (w *walk) statement(s ir.Stmt) {
	switch s.Kind {
	case ir.TestStmt:
		known, failure := asTest(w.facts(s.Expr(), 0)), w.here
		failure.isGuarded, w.here.isGuarded = failure.isGuarded || known&checkIfFalse != 0, w.here.isGuarded || known&checkIfTrue != 0
		w.failed = either(w.failed, failure)
	case ir.BindStmt:
		w.bind(&w.source.Binds[s.X])
	case ir.ReturnStmt:
		if known := w.facts(s.Expr(), 0); !w.here.isDead && w.here.isGuarded {
			w.result &= known | checkIfTrue | checkIfFalse
		} else if !w.here.isDead {
			w.result &= known | asTest(known)
		}
		w.leave()
	case ir.YieldStmt:
		w.admits = (w.admits || !w.yielded) && w.here.isGuarded
		w.before, w.changes, w.yielded = joined(w.before, w.changes), nil, true
	case ir.RaiseStmt, ir.HaltStmt, ir.BreakStmt, ir.ContinueStmt:
		w.here.isDead = true
	}
}

// bind keeps, of a variable that is assigned, what holds for all its values so far.
func (w *walk) bind(b *ir.Bind) {
	known, isLocal := w.locals[b.Name]
	switch {
	case b.Kind == ir.Parameter, b.Kind == ir.Assign && !isLocal:
	case b.Kind != ir.Assign && b.Value == 0:
		w.locals[b.Name] = isZero | checkIfTrue
	case b.Kind != ir.Assign, known == isZero|checkIfTrue && w.nested == 0:
		w.locals[b.Name] = w.given(b.Value)
	default:
		w.locals[b.Name] = known & w.given(b.Value)
	}
}

// given returns what is known of a value that is assigned here. Behind a check, any truth value shows that it has passed.
func (w *walk) given(id ir.ExprID) facts {
	known := w.facts(id, 0)
	if w.here.isGuarded {
		return known | checkIfTrue | checkIfFalse
	}
	return known | asTest(known)
}

func (w *walk) choice() {
	outer, out := w.failed, place{isDead: true}
	w.failed = w.here
	w.nested++
	for w.row++; w.source.Stmts[w.row].Kind != ir.EndStmt; {
		w.here, w.failed = w.failed, place{isDead: true}
		w.row++
		w.run()
		out = either(out, w.here)
	}
	w.nested--
	w.here, w.failed = either(out, w.failed), outer
}

// optional reads code that need not run, or not to its end: what it checks holds only within it.
func (w *walk) optional() {
	outer, entry := w.failed, w.here
	w.nested++
	for w.row++; w.run() != ir.EndStmt; w.row++ {
		w.here = entry
	}
	w.nested--
	w.here, w.failed = entry, outer
}

// take reads a step, which runs before a row.
func (w *walk) take(st *step, row ir.Stmt) {
	if w.here.isDead {
		return
	}
	called := summary{changes: st.changes, reverts: st.guards}
	if st.targets != nil {
		called = w.summaryOf(st)
	} else if st.asks && st.changes == nil && row.Kind == ir.EvalStmt && row.Expr() == st.at { // acl.check(msg.sender);
		called.reverts = called.reverts || w.isGivenCaller(st)
	}
	if !w.here.isGuarded {
		w.changes = joined(w.changes, called.changes)
	}
	if called.reverts {
		w.here.isGuarded, w.here.isSkipped = true, false
	} else if called.admits && !w.here.isGuarded {
		w.here.isGuarded, w.here.isSkipped = true, true
	}
}

// summaryOf returns what holds for each function that a call may run.
func (w *walk) summaryOf(st *step) summary {
	all := summary{result: anything, reverts: true, admits: true}
	for _, t := range st.targets {
		one := &summary{}
		if fn := w.implementation(st, t); fn != nil {
			var callers uint64
			for i, argument := range t.arguments {
				if w.facts(argument, 1)&isCaller != 0 {
					callers |= 1 << i
				}
			}
			one = w.summarise(fn, callers)
		} else if !t.Decl().Is(ir.ReadOnly) { // it is left to an heir
			one.changes = []string{t.Name() + "()"}
		}
		all = summary{joined(all.changes, one.changes), all.result & one.result, all.reverts && one.reverts, all.admits && one.admits}
	}
	return all
}

// implementation returns what runs for a target in the deployed contract, or nil if that has no code.
func (w *walk) implementation(st *step, t target) *function {
	declared := w.functions[t.Key()]
	switch {
	case st.binding == fixed || w.owner == nil || !t.IsMember() || t.Decl().Is(ir.Static|ir.Internal):
		return declared
	case st.binding == next:
		return w.method(w.deployed, t.signature, w.owner)
	}
	return w.method(w.deployed, t.signature, nil)
}
