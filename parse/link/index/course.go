package index

import "github.com/trailmark-mcp/trailmark/parse/ir"

// course is where each expression and bind of a file stands in its code, in terms that survive an
// edit elsewhere. The resolver needs that to tell which assignments reach a use.
//
// The code is cut into stretches: each outermost function, and all that lies outside those. A step
// is a statement that steers control, counted from the start of its stretch.
type course struct {
	around    []ir.DeclID // by expression, the innermost declaration
	outermost []ir.DeclID // by declaration, the outermost function that is or holds it; zero outside
	homes     []ir.ScopeID
	steering  []uint64 // by outermost function, a hash of its steps; the module's is of those outside
	steps     []int32  // by row of Binds, the steps before it
	// uses holds, for each name that is read or assigned, a hash of where that is among its binds.
	uses, assigns []uint64
}

// tally is the binds of one name in one outermost function.
type tally struct {
	function    ir.DeclID
	total, seen int32
	steps       uint64 // a hash of where they are
	outward     bool   // one is of a variable that lives outside the function
}

func (o *outline) follow() {
	f := o.File
	o.outermost, o.steering = make([]ir.DeclID, len(f.Decls)), make([]uint64, len(f.Decls))
	for id := ir.DeclID(1); int(id) < len(f.Decls); id++ {
		o.outermost[id] = f.outermostAround(id)
	}
	o.homes = make([]ir.ScopeID, len(f.AllBinds))
	for _, en := range f.Entries {
		o.homes[en.Bind] = en.Home
	}
	stepOf := o.countSteps()

	o.around, o.uses, o.assigns = make([]ir.DeclID, len(f.Exprs)), make([]uint64, len(f.Exprs)), make([]uint64, len(f.Binds))
	tallies, outside := make([]tally, len(f.Offsets)), make([]int32, len(f.Offsets))
	current, next := ir.DeclID(0), ir.ExprID(1)
	where := func(name ir.Str, step int32) uint64 {
		name = f.canonical(name)
		function, t := o.outermost[current], &tallies[name]
		h := Mix(uint64(outside[name]), 0)
		switch {
		case function == 0:
			return Mix(h, uint64(step))
		case t.function != function:
			return h
		case t.total == 1 && t.seen == 1 && !t.outward: // the only bind, and it comes first
			return Mix(h, 1)
		}
		return Mix(Mix(Mix(h, uint64(t.seen)<<32|uint64(step)), t.steps), o.steering[function])
	}
	for row := 0; row <= len(f.Stmts); row++ {
		until, step := ir.ExprID(len(f.Exprs)), stepOf[row]
		if row < len(f.Stmts) {
			until = min(until, f.Stmts[row].At)
		}
		for ; next < until; next++ {
			o.around[next] = current
			if x := f.Exprs[next]; x.Kind == ir.Name {
				o.uses[next] = where(ir.Str(x.A), step)
			} else if x.Kind == ir.Member && f.Rules.ExtensionFunctions {
				o.uses[next] = where(ir.Str(x.B), step)
			}
		}
		if row == len(f.Stmts) {
			break
		}
		switch s := f.Stmts[row]; {
		case s.Kind == ir.BodyStmt:
			if current = ir.DeclID(s.X); current != 0 && o.outermost[current] == current {
				o.count(current, tallies)
			}
		case s.Kind == ir.BindStmt:
			name := f.Binds[s.X].Name
			if o.assigns[s.X] = where(name, step); o.outermost[current] == 0 {
				outside[f.canonical(name)]++
			} else {
				tallies[f.canonical(name)].seen++
			}
		case current != 0 && int32(row) == f.Decls[current].Code.End:
			current = Def{f, current}.Parent().ID
		}
	}
}

// countSteps sets steering and steps, and returns the steps before each row and before the end.
func (o *outline) countSteps() []int32 {
	f := o.File
	o.steps = make([]int32, len(f.Binds))
	stepOf := make([]int32, len(f.Stmts)+1)
	var function ir.DeclID
	var counts [2]int32 // outside functions, and in the present one
	var open []ir.StmtKind
	tries := 0
	for row, s := range f.Stmts {
		count := &counts[OneIf(function != 0)]
		stepOf[row] = *count
		if s.Kind == ir.BindStmt {
			o.steps[s.X] = *count
		}
		switch {
		case s.Kind >= ir.IfStmt && s.Kind <= ir.BodyStmt:
			open, tries = append(open, s.Kind), tries+OneIf(s.Kind == ir.TryStmt)
		case s.Kind == ir.EndStmt && len(open) > 0:
			open, tries = open[:len(open)-1], tries-OneIf(open[len(open)-1] == ir.TryStmt)
		}
		var operand uint64
		switch {
		case function == 0 && s.Kind == ir.BodyStmt && o.outermost[s.X] != 0:
			function, counts[1] = ir.DeclID(s.X), 0
			continue
		case function != 0 && int32(row) == f.Decls[function].Code.End:
			function = 0
			continue
		case s.Kind == ir.EvalStmt, s.Kind == ir.GiveStmt, s.Kind == ir.YieldStmt,
			(s.Kind == ir.BindStmt || s.Kind == ir.StoreStmt) && tries == 0: // in a Try, each may raise
			continue
		case (s.Kind == ir.BreakStmt || s.Kind == ir.ContinueStmt) && s.X >= 0:
			operand = 1 + uint64(stepOf[s.X])
		case s.Kind == ir.GotoStmt || s.Kind == ir.LabelStmt:
			operand = o.text[s.X]
		case s.Kind == ir.TestStmt:
			operand = uint64(OneIf(s.X == 0))
		}
		*count++
		o.steering[function] = Mix(Mix(o.steering[function], uint64(s.Kind)), operand)
	}
	stepOf[len(f.Stmts)] = counts[0]
	return stepOf
}

// count starts the tallies of the names that an outermost function binds.
func (o *outline) count(function ir.DeclID, tallies []tally) {
	f := o.File
	code := f.Decls[function].Code
	for _, s := range f.Stmts[code.Start:max(code.Start, code.End)] {
		if s.Kind != ir.BindStmt {
			continue
		}
		t := &tallies[f.canonical(f.Binds[s.X].Name)]
		if t.function != function {
			*t = tally{function: function}
		}
		home := o.homes[s.X]
		t.total, t.steps = t.total+1, Mix(t.steps, uint64(o.steps[s.X]))
		t.outward = t.outward || home < 0 || o.outermost[f.Scopes[home].Decl] == 0
	}
}

// outermostAround returns the outermost function that is or holds a declaration, or zero.
func (f *File) outermostAround(id ir.DeclID) (function ir.DeclID) {
	for ; id != 0; id = f.Scopes[f.Decls[id].Scope].Decl {
		if f.Decls[id].Kind == ir.Function {
			function = id
		}
	}
	return function
}
