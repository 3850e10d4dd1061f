package cfg

import "github.com/trailmark-mcp/trailmark/parse/ir"

// goOn adds a row that belongs to the innermost construct.
func (b *builder) goOn(c *construct, s ir.Stmt) {
	switch s.Kind {
	case ir.TestStmt:
		c.failed = append(c.failed, b.current())
		b.start(b.current())
		b.afterTests(c)
	case ir.FallStmt:
		b.leave(&c.fallen)
	case ir.NextStmt:
		b.start(append(c.continued, b.current())...)
		c.continued = nil
	case ir.ArmStmt:
		b.arm(c)
	case ir.FinallyStmt:
		b.finally(c)
	case ir.EndStmt:
		b.end(c)
	}
}

// endArm leads the code before an Arm, a Finally or an End to where it goes on.
func (b *builder) endArm(c *construct) {
	switch {
	case c.arms > 0 || c.Kind == ir.TryStmt:
		c.ended = append(c.ended, b.current())
	case c.Kind == ir.LoopStmt:
		b.join(c.head, append(c.continued, b.current())...)
	default:
		c.failed = append(c.failed, b.current())
	}
}

func (b *builder) arm(c *construct) {
	b.endArm(c)
	if c.Kind == ir.TryStmt && c.arms == 0 {
		c.failed, c.raised = c.raised, nil
	}
	c.arms++
	c.entered, c.fallen = c.fallen, nil
	if c.Kind == ir.SwitchStmt && !b.hasTest() { // `default:` waits for the tests of the arms after it
		c.untested = b.start()
		b.dead = c.dead
	} else {
		b.start(c.failed...)
		c.failed = nil
	}
	b.mayRaiseIn(c)
	b.afterTests(c)
}

// mayRaiseIn lets the Finally of a Try see the state in which one of its handlers starts.
func (b *builder) mayRaiseIn(c *construct) {
	if c.Kind == ir.TryStmt {
		b.mayRaise()
	}
}

// afterTests lets the arm before fall into the current one, once that has no Test left.
func (b *builder) afterTests(c *construct) {
	if len(c.entered) > 0 && !b.hasTest() {
		b.start(append(c.entered, b.current())...)
		c.entered = nil
	}
}

// hasTest reports whether the rest of the current arm has a Test of its own.
func (b *builder) hasTest() bool {
	depth := 0
	for _, s := range b.file.Stmts[b.row+1:] {
		switch s.Kind {
		case ir.IfStmt, ir.SwitchStmt, ir.LoopStmt, ir.TryStmt, ir.BodyStmt:
			depth++
		case ir.TestStmt, ir.ArmStmt, ir.FinallyStmt:
			if depth == 0 {
				return s.Kind == ir.TestStmt
			}
		case ir.EndStmt:
			if depth--; depth < 0 {
				return false
			}
		}
	}
	return false
}

// finally starts code that follows every way through a Try, those that raise too.
func (b *builder) finally(c *construct) {
	b.endArm(c)
	c.finally, c.raised, c.failed = b.row, append(c.raised, c.failed...), nil
	b.start(append(c.raised[:len(c.raised):len(c.raised)], c.ended...)...)
}

func (b *builder) end(c *construct) {
	if c.finally == 0 {
		b.endArm(c)
	} else if b.dead || b.assignsSince(c.finally) {
		// Else the ways that raised are kept from the code after it, which they do not reach.
		c.ended = []BlockID{b.current()}
	}
	b.open = b.open[:len(b.open)-1]
	switch {
	case c.Kind == ir.TryStmt:
		b.tries--
		b.start(append(c.raised, c.failed...)...) // what no handler takes goes on outward
		b.mayRaise()
		c.failed = nil
	case c.untested != none:
		b.join(c.untested, c.failed...)
		c.failed = nil
	}
	b.start(append(append(c.ended, c.failed...), c.fallen...)...)
}

func (b *builder) assignsSince(row ir.StmtID) bool {
	for _, s := range b.file.Stmts[row:b.row] {
		if s.Kind == ir.BindStmt || s.Kind == ir.StoreStmt {
			return true
		}
	}
	return false
}
