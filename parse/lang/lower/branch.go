package lower

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// Decide lowers a condition as the Test of the current arm or loop, and returns its value.
// If negated, the code goes on where the condition fails.
func (f *File) Decide(cond syntax.Node, negated bool) ir.ExprID {
	x := f.Host.Node(cond)
	f.test(x, cond, negated)
	return x
}

func (f *File) test(x ir.ExprID, cond syntax.Node, negated bool) {
	if negated {
		x = f.Unary(ir.Not, x)
	}
	f.When(x, f.Unwrapped(cond).Text())
}

// Provided starts a choice, and in it an arm with no scope that runs if cond holds. End ends it.
// See ir.Builder.When for a cond that is zero, and for written.
func (f *File) Provided(cond ir.ExprID, written string) {
	f.If(0)
	f.BareArm()
	f.When(cond, written)
}

// If is `if c then a else b`, as a statement or as an expression. An Else that is itself
// an If, within Inner forms or not, is a further arm.
type If struct {
	Cond, Then, Else Part
	Negated          bool // `unless`
	Valued           bool // its value is that of the arm that runs
	Elvis            bool // with no Then, as in `c ?: b`, that arm's value is the condition's
	// Leaks says whether the names that a condition binds outlast its arm:
	//
	//	if (!int.TryParse(text, out var n)) return;
	Leaks func(cond syntax.Node) bool
}

// Lower implements Form.
func (form If) Lower(f *File, n syntax.Node) ir.ExprID {
	f.If(0)
	for valued := form.Valued; ; {
		cond, then := form.Cond.Of(n), form.Then.Of(n)
		var x ir.ExprID
		if form.Leaks != nil && form.Leaks(cond) {
			f.BareArm()
			x = f.Decide(cond, form.Negated)
			f.ArmScope()
		} else {
			f.Arm()
			x = f.Decide(cond, form.Negated)
		}
		if then.Exists() {
			f.arm(then, valued)
		} else if form.Elvis {
			f.Give(x)
		}
		n = f.Unwrapped(form.Else.Of(n))
		next, chained := f.Forms[n.Kind()].(If)
		if !chained {
			if n.Exists() {
				f.Arm()
				f.arm(n, valued)
			}
			return f.End()
		}
		form = next
	}
}

// Loop is a loop with a condition: `while`, `do … while`, `for (init; cond; post)`.
type Loop struct {
	Label, Init, Cond, Body, Post Part
	Else                          Part // runs unless a `break` leaves the loop
	Negated                       bool // `until`
	TestsLast                     bool // `do … while`
}

// Lower implements Form.
func (form Loop) Lower(f *File, n syntax.Node) ir.ExprID {
	f.label(form.Label, n)
	if form.Init.Of(n).Exists() {
		f.Block()
		defer f.Leave()
		f.each(form.Init, n)
	}
	cond, body := form.Cond.Of(n), form.Body.Of(n)
	_, isEmpty := f.Forms[cond.Kind()].(Skip)
	endless := isEmpty || !cond.IsNamed()
	f.Loop()
	if endless {
		f.Decision(f.head(n, body))
	} else if !form.TestsLast {
		f.Decide(cond, form.Negated)
	}
	f.arm(body, false)
	f.Next()
	f.each(form.Post, n)
	if form.TestsLast && !endless {
		f.Decide(cond, form.Negated)
	}
	return f.endLoop(form.Else.Of(n))
}

// label records the label of n, and reports whether it has one.
func (f *File) label(p Part, n syntax.Node) bool {
	label := p.Of(n)
	if label.Exists() {
		f.Label(label.Text())
	}
	return label.Exists()
}

func (f *File) endLoop(otherwise syntax.Node) ir.ExprID {
	if otherwise.Exists() {
		f.Arm()
		f.arm(f.Unwrapped(otherwise), false)
	}
	return f.End()
}

// head returns the source of n that comes before its body, and before any colon that opens that.
func (f *File) head(n, body syntax.Node) string {
	last := Previous(body)
	for last.Kind() == ":" {
		last = Previous(last)
	}
	if !last.Exists() || body.Parent() != n {
		return n.Text()
	}
	return n.Text()[:last.End()-n.Start()]
}

// ForEach is `for target in items`.
type ForEach struct {
	Label, Target, Items, Body Part
	Else                       Part // as in a Loop
}

// Lower implements Form.
func (form ForEach) Lower(f *File, n syntax.Node) ir.ExprID {
	return form.Over(f, n, f.Elem(f.Host.Node(form.Items.Of(n))))
}

// Over lowers the loop, given what its target is in each round.
func (form ForEach) Over(f *File, n syntax.Node, each ir.ExprID) ir.ExprID {
	body := form.Body.Of(n)
	f.label(form.Label, n)
	f.Loop()
	f.When(0, f.head(n, body))
	f.Host.Receive(form.Target.Of(n), each)
	f.arm(body, false)
	return f.endLoop(form.Else.Of(n))
}

// Switch is a choice among cases by a subject: `switch`, `match`, `when`. Its cases are the
// children of Cases whose form is a Case.
type Switch struct {
	Subject, Cases Part
	Breaks         bool // a `break` leaves it
	Exhaustive     bool // some case always runs
}

// Lower implements Form.
func (form Switch) Lower(f *File, n syntax.Node) ir.ExprID {
	return form.On(f, n, f.Host.Node(form.Subject.Of(n)))
}

// On lowers the cases, given the subject.
func (form Switch) On(f *File, n syntax.Node, subject ir.ExprID) ir.ExprID {
	if form.Breaks && !f.FunctionScoped {
		f.Block()
		defer f.Leave()
	}
	if form.Breaks {
		f.Switch(subject)
	} else {
		f.If(subject)
	}
	cases := form.Cases.Of(n)
	for child := range cases.Children() {
		if arm, ok := f.Forms[child.Kind()].(Case); ok {
			arm.Match(f, child, subject)
		} else if child.Kind() == syntax.ErrorKind {
			f.Statement(child)
		}
	}
	if form.Exhaustive {
		f.Exhaust()
	}
	return f.End()
}

// Case is an arm of a Switch. It runs if any of its labels matches, and its guard holds.
type Case struct {
	Label, Guard Part
	Filter       Part // a guard that is one decision with the labels
	Body         Part // its code; if not set, that is its other named children
	// IsDefault, if set, says whether a label matches every value, as `_` does.
	IsDefault    func(label syntax.Node) bool
	Valued       bool // its last statement gives the value of the Switch
	FallsThrough bool // the next arm's code follows, unless this one exits, and sees its names
}

// Lower implements Form, for a case that broken source has left outside its Switch.
func (form Case) Lower(f *File, n syntax.Node) ir.ExprID {
	f.If(0)
	form.Match(f, n, 0)
	return f.End()
}

// Match lowers n as the next arm of the choice that is open.
func (form Case) Match(f *File, n syntax.Node, subject ir.ExprID) {
	defer f.Resume(f.Within(n.Text()))
	if f.BareArm(); !form.FallsThrough {
		f.ArmScope()
	}
	var test ir.ExprID
	var written string
	isDefault := false
	for label := range n.Children() {
		if !form.Label.picks(n, label) {
			continue
		}
		x := f.Host.Match(label, subject)
		if form.IsDefault != nil && form.IsDefault(label) {
			isDefault = true
			continue
		}
		if written != "" {
			x = f.Binary(ir.Or, test, x)
		}
		if form.FallsThrough { // `case 1: case 2:` is two arms, however the grammar groups them
			f.Decision(written)
			written = ""
		}
		if keyword := label.Previous(); written == "" && keyword.Kind() == "case" {
			written = keyword.Text()
		}
		test, written = x, f.Through(written, label.Text())
	}
	if isDefault {
		f.Decision(written)
	} else if written != "" {
		f.When(test, written)
	}
	if guard := form.Guard.Of(n); guard.Exists() {
		f.Decide(guard, false)
	}
	f.filter(form.Filter.Of(n))
	if form.Body.isSet() {
		f.arm(form.Body.Of(n), form.Valued)
	} else {
		f.rest(n, form.Valued, form.Label, form.Guard)
	}
	if form.FallsThrough {
		f.FallThrough()
	}
}

// filter lowers a condition, if there is one, as a Test that is no decision of its own.
func (f *File) filter(cond syntax.Node) {
	if cond.Exists() {
		f.When(f.Host.Node(cond), "")
	}
}

// rest lowers, as the code of an arm, the named children of n that neither of two parts picks.
func (f *File) rest(n syntax.Node, valued bool, first, second Part) {
	var last syntax.Node
	for child := range n.Children() {
		if !first.picks(n, child) && !second.picks(n, child) {
			f.Statement(last)
			last = child
		}
	}
	if last.Exists() {
		f.arm(last, valued)
	}
}

// Try is code with handlers. Its children whose form is a Catch or a Finally are those,
// and the others are the code, wherever they stand: so is an `else` that follows the handlers.
type Try struct {
	Valued bool // its value is that of its code, or of a handler
	// StaysAfter, if set, picks code that is lowered where it stands, as if it were one more handler.
	StaysAfter func(child syntax.Node) bool
}

// Lower implements Form.
func (form Try) Lower(f *File, n syntax.Node) ir.ExprID {
	stays := func(child syntax.Node) bool { return form.StaysAfter != nil && form.StaysAfter(child) }
	f.Try()
	var last syntax.Node
	for child := range n.Children() {
		switch f.Forms[child.Kind()].(type) {
		case Catch, Finally:
		default:
			if !stays(child) {
				f.Statement(last)
				last = child
			}
		}
	}
	f.arm(last, form.Valued)
	for child := range n.Children() {
		switch clause := f.Forms[child.Kind()].(type) {
		case Catch:
			clause.handle(f, child, form.Valued)
		case Finally:
			f.Finally()
			f.Statements(child)
		default:
			if stays(child) {
				f.Arm()
				f.When(0, "")
				f.arm(child, form.Valued)
			}
		}
	}
	return f.End()
}

// Catch is a handler of a Try.
type Catch struct {
	// Target, if it picks anything, is given to Host.Receive with an unknown value. That
	// declares the variable, and lowers the types that are caught.
	Target Part
	Filter Part // `when (e.Code == 1)`
	Body   Part
}

// Lower implements Form, for a handler that broken source has left outside its Try.
func (form Catch) Lower(f *File, n syntax.Node) ir.ExprID {
	f.Try()
	form.handle(f, n, false)
	return f.End()
}

func (form Catch) handle(f *File, n syntax.Node, valued bool) {
	defer f.Resume(f.Within(n.Text()))
	body := form.Body.Of(n)
	f.Arm()
	f.When(0, f.head(n, body))
	if target := form.Target.Of(n); target.Exists() {
		f.Host.Receive(target, 0)
	}
	f.filter(form.Filter.Of(n))
	f.arm(body, valued)
}

// Finally is the part of a Try that always runs: its named children.
type Finally struct{}

// Lower implements Form, for a clause that broken source has left outside its Try.
func (Finally) Lower(f *File, n syntax.Node) ir.ExprID {
	f.Statements(n)
	return 0
}
