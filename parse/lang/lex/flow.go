package lex

import (
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Run is a list of statements that is being lowered. The front end calls Reach before each
// statement but a case label, and End after the last.
type Run struct {
	f       *File
	start   uint32 // the offset of what opens it
	choices []choice
	cases   *cases // if it is the body of a switch
}

// cases is a switch that is being lowered.
type cases struct {
	subject ir.ExprID
	around  *cases
	hasArm  bool
	nested  []nestedCase
}

// nestedCase is a case label within another statement, to which its switch jumps.
type nestedCase struct {
	test  ir.ExprID // zero for the default
	label string
}

// StartRun begins the statements that follow a token.
func (f *File) StartRun(opener *Token) Run { return Run{f: f, start: opener.Start} }

// StartSwitch begins a switch, and returns the run of its body.
func (f *File) StartSwitch(opener *Token, subject ir.ExprID) Run {
	f.Switch(subject)
	f.cases = &cases{subject: subject, around: f.cases}
	return Run{f: f, start: opener.Start, cases: f.cases}
}

// Reach says that the next statement starts at ts[i].
func (r *Run) Reach(ts Tokens, i int) {
	var buffer [maxChoices]*alternative
	t := ts.At(i)
	entered := r.leaveChoices(t.Start, buffer[:0])
	// Where nothing else could lead, a macro stands for a case label.
	if r.cases != nil && len(r.choices) == 0 && t.Kind == Identifier && (ts.IsApplied(i) || Macroness(t.Text) > 0) && (!r.cases.hasArm || r.f.hasJumped()) {
		r.arm()
		r.f.When(0, "")
	}
	r.enter(entered)
}

func (f *File) hasJumped() bool {
	kind := f.Stmts[len(f.Stmts)-1].Kind
	return kind == ir.BreakStmt || kind == ir.ContinueStmt || kind == ir.GotoStmt || kind == ir.ReturnStmt
}

func (r *Run) arm() {
	if r.endChoices(0); r.cases.hasArm {
		r.f.FallThrough()
	}
	r.f.BareArm()
	r.cases.hasArm = true
}

// Case lowers the label of a case, which is written from its keyword up to its colon. The
// bounds of its value, which are two in `case 1 ... 9`, are lowered by bounds.
func (r *Run) Case(label Tokens, bounds func() (low, high ir.ExprID)) {
	f, keyword := r.f, label.At(0)
	if r.cases != nil {
		r.arm()
	}
	var test, subject ir.ExprID
	var written string
	if f.cases != nil {
		subject = f.cases.subject
	}
	if keyword.Marks |= Claimed; keyword.Text == "case" {
		if low, high := bounds(); high == 0 {
			test = f.Binary(ir.Equal, subject, low)
		} else {
			test = f.Binary(ir.And, f.Binary(ir.GreaterOrEqual, subject, low), f.Binary(ir.LessOrEqual, subject, high))
		}
		written = f.TextOf(label)
	}
	if r.cases == nil {
		name := strconv.Itoa(int(keyword.Start)) // which no label of the source can be
		f.Decision(written)
		if f.Label(name); f.cases != nil {
			f.cases.nested = append(f.cases.nested, nestedCase{test, name})
		}
	} else if a := f.alternativeAt(keyword.Start); test != 0 || a != nil && !a.holds(r.start) {
		f.When(test, written)
	}
}

// End ends the run, and the switch whose body it is.
func (r *Run) End() {
	if r.endChoices(0); r.cases == nil {
		return
	}
	for _, c := range r.cases.nested {
		if r.f.BareArm(); c.test != 0 {
			r.f.When(c.test, "")
		}
		r.f.Goto(c.label)
	}
	r.f.End()
	r.f.cases = r.cases.around
}

// Perhaps lowers code that only a macro, or source that did not parse, says when to run.
func (f *File) Perhaps(code func()) {
	f.If(0)
	f.BareArm()
	f.When(0, "")
	code()
	f.End()
}

// Governs reports whether a macro that no semicolon ends may decide if the statement that
// starts at next runs, as the head of a loop does.
func Governs(macro Tokens, next *Token) bool {
	switch next.Text {
	case "", "}", ";", "case", "default", "else", "catch":
		return false
	}
	return macro.Kind(0) == Identifier && (next.Text == "{" || macro.IsApplied(0) && (isLoopName(macro[0].Text) || Macroness(next.Text) == 0))
}

// Govern lowers a statement that a macro Governs. A block is taken for a loop's unless it
// may be a case's, and is a decision point only if the macro is named like a loop.
func (r *Run) Govern(macro Tokens, isBlock bool, statement func()) {
	if r.f.LoopHead(macro) == "" && (!isBlock || r.cases != nil) {
		r.f.Perhaps(statement)
		return
	}
	r.f.Loop()
	r.f.When(0, r.f.LoopHead(macro))
	statement()
	r.f.End()
}

// LoopHead returns the use of a macro as it is written, if that is named like the head of a loop.
func (f *File) LoopHead(macro Tokens) string {
	if !macro.IsApplied(0) || !isLoopName(macro[0].Text) {
		return ""
	}
	return f.TextOf(macro)
}

func isLoopName(macro string) bool {
	macro = strings.ToLower(macro)
	return strings.Contains(macro, "foreach") || strings.Contains(macro, "for_each")
}

// anyLabel stands for the target of `goto *p`.
const anyLabel = "*"

// ComputedGoto lowers the jump of `goto *p`. It may lead to any label whose address the
// function takes: the first such jump lists those, and the others go to it.
func (f *File) ComputedGoto() {
	if f.dispatches {
		f.Goto(anyLabel)
		return
	}
	f.Label(anyLabel)
	f.If(0)
	for i := range f.body {
		if f.body.TakesLabel(i) {
			f.BareArm()
			f.When(0, "")
			f.Goto(f.body[i+1].Text)
		}
	}
	f.End() // an included file may take others, so the code after it is not cut off
	f.dispatches = true
}

// jumps is what the jumps of one function need.
type jumps struct {
	body       Tokens
	cases      *cases // the innermost switch
	dispatches bool   // anyLabel is placed
}

// InFunction lowers the body of a function or of a macro, which no jump leaves.
func (f *File) InFunction(body Tokens, statements func()) {
	around := f.jumps
	f.jumps = jumps{body: body}
	statements()
	f.jumps = around
}

// TakesLabel reports whether the token at i takes the address of a label: `&&done`.
func (ts Tokens) TakesLabel(i int) bool {
	return ts.Is(i, "&&") && ts.At(i-1).IsOneOf("=,{(?:") && ts.Kind(i+1) == Identifier
}

// Halts reports whether the function of the standard library, or the builtin, of this name never returns.
func Halts(name string) bool {
	switch name {
	case "abort", "exit", "_Exit", "_exit", "quick_exit", "thrd_exit", "__builtin_abort", "__builtin_trap", "__builtin_unreachable":
		return true
	}
	return false
}

// Unevaluated lowers an expression that never runs, for the names in it.
func (f *File) Unevaluated(expression func() ir.ExprID) ir.ExprID {
	sites, branches := len(f.Sites), len(f.Branches)
	x := expression()
	f.Sites, f.Branches = f.Sites[:sites], f.Branches[:branches]
	return x
}
