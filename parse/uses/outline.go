package uses

import (
	"cmp"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// maxOutlineDepth bounds the nesting of an outline. Deeper calls count as those of the construct around them.
const maxOutlineDepth = 64

// Outline returns the steps of a function's or a module's own code, or nil if they are not known.
func (p *Program) Outline(n *graph.Node) []graph.Step {
	s, ok := p.symbolOf(n)
	if !ok {
		return nil
	}
	f, code := s.Def.File.File, s.Def.Decl().Code
	if s.Def.ID == 0 {
		code = ir.Range{End: int32(len(f.Stmts))}
	}
	if code.End <= code.Start {
		return nil
	}
	o := &outliner{File: f, rows: f.Stmts[code.Start+1 : min(int(code.End)+1, len(f.Stmts))], branches: slices.Clone(f.BranchesOf(s.Def.ID)), passedTo: map[ir.DeclID]ir.ExprID{}}
	o.seen = f.Stmts[code.Start].At
	for _, site := range f.Sites {
		if (site.Kind == ir.CallSite || site.Kind == ir.ImpliedSite) && f.NodeAround(site.Scope) == s.Def.ID {
			o.sites = append(o.sites, site)
			o.noteClosures(site.Expr)
		}
	}
	slices.SortStableFunc(o.sites, func(a, b ir.Site) int { return cmp.Compare(a.Expr, b.Expr) })
	return append(o.arm(ir.BodyStmt, 0, false).Steps, o.callsBefore(ir.ExprID(len(f.Exprs)))...)
}

// outliner reads the rows of one function, and takes its sites and branches as it meets them.
type outliner struct {
	*ir.File
	rows     []ir.Stmt
	sites    []ir.Site
	branches []ir.Branch
	seen     ir.ExprID // where the last row fell
	passedTo map[ir.DeclID]ir.ExprID
	waiting  map[ir.ExprID][]graph.Step // closures, by the call that is given them
}

func (o *outliner) noteClosures(call ir.ExprID) {
	if x := o.Exprs[call]; x.Kind == ir.Call || x.Kind == ir.New {
		for _, argument := range o.List(x.Items()) {
			if o.Exprs[argument].Kind == ir.Pair {
				argument = o.Exprs[argument].Y()
			}
			if given := o.Exprs[o.Plain(argument)]; given.Kind == ir.Declared {
				o.passedTo[ir.DeclID(given.A)] = call
			}
		}
	}
}

func (o *outliner) callsBefore(at ir.ExprID) (steps []graph.Step) {
	for ; len(o.sites) > 0 && o.sites[0].Expr < at; o.sites = o.sites[1:] {
		steps = append(append(steps, graph.Step{Site: graph.Span(o.sites[0].Span)}), o.waiting[o.sites[0].Expr]...)
		delete(o.waiting, o.sites[0].Expr)
	}
	return steps
}

// arm reads rows up to the one that ends an arm, and leaves that. The calls of a condition are
// among its steps, unless hoist is set: they are then in Before.
func (o *outliner) arm(within ir.StmtKind, depth int, hoist bool) (a hoistedArm) {
	start := o.seen
	for len(o.rows) > 0 {
		row := o.rows[0]
		a.Steps, o.seen = append(a.Steps, o.callsBefore(row.At)...), row.At
		if row.Kind == ir.ArmStmt || row.Kind == ir.FinallyStmt || row.Kind == ir.EndStmt {
			break
		}
		switch o.rows = o.rows[1:]; row.Kind {
		case ir.TestStmt:
			if written := o.condition(row, start, within == ir.LoopStmt); !a.Tested {
				if a.Tested, a.Condition = true, written; hoist {
					a.Before, a.Steps = a.Steps, nil
				}
			}
			start = row.At
		case ir.ReturnStmt:
			a.Steps = append(a.Steps, graph.Step{Kind: graph.ReturnStep})
		case ir.RaiseStmt, ir.HaltStmt:
			a.Steps = append(a.Steps, graph.Step{Kind: graph.RaiseStep})
		case ir.BreakStmt, ir.ContinueStmt:
			if row.X >= 0 && o.Stmts[row.X].Kind == ir.LoopStmt {
				a.Steps = append(a.Steps, graph.Step{Kind: graph.SkipStep})
			}
		case ir.IfStmt, ir.SwitchStmt, ir.LoopStmt, ir.TryStmt, ir.BodyStmt:
			a.Steps = append(a.Steps, o.construct(row, depth+1)...)
		}
	}
	return a
}

type hoistedArm struct {
	graph.Arm
	Before []graph.Step
}

// construct reads the rest of one, through its End.
func (o *outliner) construct(head ir.Stmt, depth int) []graph.Step {
	if depth > maxOutlineDepth || head.Kind == ir.BodyStmt && o.Decls[head.X].IsNode() {
		o.skip()
		return nil
	}
	first := o.arm(head.Kind, depth, false).Arm
	var before, after []graph.Step
	var arms []graph.Arm
	for len(o.rows) > 0 {
		row := o.rows[0]
		if o.rows = o.rows[1:]; row.Kind == ir.EndStmt {
			break
		}
		a := o.arm(head.Kind, depth, len(arms) == 0 && (head.Kind == ir.IfStmt || head.Kind == ir.SwitchStmt))
		if before = append(before, a.Before...); row.Kind == ir.FinallyStmt || head.Kind == ir.LoopStmt {
			after = append(after, a.Steps...)
		} else {
			arms = append(arms, a.Arm)
		}
	}
	switch head.Kind {
	case ir.LoopStmt:
		return append([]graph.Step{{Kind: graph.LoopStep, Arms: []graph.Arm{first}}}, after...)
	case ir.TryStmt:
		return append([]graph.Step{{Kind: graph.TryStep, Arms: append([]graph.Arm{first}, arms...)}}, after...)
	case ir.BodyStmt:
		closure := graph.Step{Kind: graph.ClosureStep, Site: graph.Span(o.Decls[head.X].Span), Arms: []graph.Arm{first}}
		if call := o.passedTo[ir.DeclID(head.X)]; call >= o.seen {
			if o.waiting == nil {
				o.waiting = map[ir.ExprID][]graph.Step{}
			}
			o.waiting[call] = append(o.waiting[call], closure)
			return nil
		}
		return []graph.Step{closure}
	}
	return slices.Concat(first.Steps, before, []graph.Step{{Kind: graph.ChoiceStep, Arms: arms}})
}

func (o *outliner) skip() {
	for open := 1; open > 0 && len(o.rows) > 0; o.rows = o.rows[1:] {
		switch o.seen = o.rows[0].At; o.rows[0].Kind {
		case ir.IfStmt, ir.SwitchStmt, ir.LoopStmt, ir.TryStmt, ir.BodyStmt:
			open++
		case ir.EndStmt:
			open--
		}
	}
}

// condition takes the text of a test, whose expressions start at some id. That is the branch
// around their names, or else the first that lies between the code before and the code after.
func (o *outliner) condition(test ir.Stmt, start ir.ExprID, isLoop bool) string {
	var own, last, next ir.Pos
	for x := start; x < test.At && own == 0; x++ {
		own = o.Positions[x]
	}
	const near = 64
	for x := test.At - 1; x > max(0, test.At-near) && last == 0; x-- {
		last = o.Positions[x]
	}
	for x := test.At; int(x) < min(len(o.Positions), int(test.At)+near) && next == 0; x++ {
		next = o.Positions[x]
	}
	compare := func(line, col uint32, p ir.Pos) int {
		pLine, pCol := o.LineCol(p)
		return cmp.Or(cmp.Compare(line, pLine), cmp.Compare(col, pCol))
	}
	at := slices.IndexFunc(o.branches, func(b ir.Branch) bool {
		return own != 0 && compare(b.Span.Line, b.Span.Col, own) <= 0 && compare(b.Span.EndLine, b.Span.EndCol, own) > 0
	})
	if at < 0 && !isLoop { // as with `&& b`, whose test is of what came before
		at = slices.IndexFunc(o.branches, func(b ir.Branch) bool {
			return compare(b.Span.Line, b.Span.Col, max(last, test.Pos)) > 0 && (next == 0 || compare(b.Span.Line, b.Span.Col, next) <= 0)
		})
	}
	if at < 0 {
		at = slices.IndexFunc(o.branches, func(b ir.Branch) bool {
			return compare(b.Span.Line, b.Span.Col, test.Pos) >= 0 && compare(b.Span.EndLine, b.Span.EndCol, last) > 0 && (next == 0 || compare(b.Span.Line, b.Span.Col, next) <= 0)
		})
	}
	if at < 0 {
		return ""
	}
	written := o.Str(o.branches[at].Condition)
	o.branches = slices.Delete(o.branches, at, at+1)
	return written
}
