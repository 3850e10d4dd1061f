package resolve

import (
	"slices"
	"strconv"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Text is a string, as its constant parts and the holes between them.
type Text []Part

// Part is constant text, or a hole.
type Part struct {
	Constant string
	// Hole is the expression whose value stands here: a parameter, a loop's variable, the result
	// of a call. Its File is nil in a constant part, and its ID is zero if nothing is known.
	Hole index.Expr
}

// Bounds on the strings that one expression is found to be.
const (
	maxTexts       = 8
	maxDefinitions = 24 // variables and fields that are followed, one within another
)

func (r resolver) TextOf(at index.Expr) Answer[Text] {
	r.ask(at)
	w := &wording{Evaluator: r.Evaluator, asked: at}
	a := Answer[Text]{Items: w.texts(at.File, at.ID), Cut: w.cut}
	if len(a.Items) > 1 {
		a.Confidence = graph.Inferred
	}
	return a
}

// wording is one call of TextOf. Its cuts are its own, since a hole hides no value.
type wording struct {
	*Evaluator
	asked     index.Expr
	following []index.Expr
	steps     int
	cut       value.Bound
}

// maxWordingSteps bounds the expressions that one TextOf reads: `b = a + a; c = b + b; …` doubles them.
const maxWordingSteps = 2000

func hole(f *index.File, id ir.ExprID) []Text { return []Text{{{Hole: index.Expr{File: f, ID: id}}}} }

func constant(text string) []Text { return []Text{{{Constant: text}}} }

// texts returns at least one Text.
func (w *wording) texts(f *index.File, id ir.ExprID) []Text {
	if w.steps++; w.steps > maxWordingSteps {
		w.cut |= value.TooMuchWork
		return hole(f, 0)
	}
	id = f.Plain(id)
	switch x := f.Exprs[id]; {
	case x.Kind == ir.String && x.A >= 0:
		return constant(f.Str(ir.Str(x.A)))
	case x.Kind == ir.Integer:
		return constant(strconv.Itoa(int(x.A)))
	case x.Kind == ir.Text:
		return w.joined(f, f.List(x.Items())...)
	case x.Kind == ir.Binary && x.Op == ir.Add && !w.isNumber(f, id):
		return w.joined(f, x.X(), x.Y())
	case x.Kind == ir.Union:
		return w.anyOf(f, f.List(x.Items())...)
	case x.Kind == ir.Binary && (x.Op == ir.Or || x.Op == ir.Coalesce) && f.Rules.OperandsAsResults:
		return w.anyOf(f, x.X(), x.Y())
	case x.Kind == ir.Cast && x.A != 0, x.Kind == ir.Unary && (x.Op == ir.AddressOf || x.Op == ir.Dereference):
		return w.texts(f, x.X())
	case (x.Kind == ir.Call || x.Kind == ir.New) && f.Rules.Formatters[f.LastName(x.X())] != 0:
		return w.formatted(f, id, f.Rules.Formatters[f.LastName(x.X())])
	case (x.Kind == ir.Call || x.Kind == ir.New) && slices.Contains(f.Rules.TextKeepers, f.LastName(x.X())):
		switch args, callee := f.List(x.Items()), f.Exprs[x.X()]; {
		case len(args) == 0 && callee.Kind == ir.Member:
			return w.texts(f, callee.X())
		case len(args) > 0 && (x.Kind == ir.New || callee.Kind == ir.Path && slices.Contains(f.Rules.TextKeepers, f.LastName(callee.X()))):
			return w.texts(f, args[0])
		}
	case x.Kind == ir.Binary && x.Op == ir.Remainder && w.isText(f, x.X()): // "/users/%s" % id
		values := []ir.ExprID{x.Y()}
		if y := f.Exprs[x.Y()]; y.Kind == ir.Tuple {
			values = f.List(y.Items())
		}
		return w.filled(f, id, x.X(), ir.Percents, values)
	case x.Kind == ir.Name || x.Kind == ir.Member || x.Kind == ir.Path:
		return w.named(f, id)
	}
	return hole(f, id)
}

// isNumber reports whether a sum is known to be one of numbers: `1 + 2` is not "12".
func (w *wording) isNumber(f *index.File, sum ir.ExprID) bool {
	isWritten := func(id ir.ExprID) bool { return f.Exprs[id].Kind == ir.Integer || f.Exprs[id].Kind == ir.Scalar }
	x := f.Exprs[sum]
	return isWritten(x.X()) && isWritten(x.Y()) || w.eval(f, sum).Any(func(v *value.Value) bool { return v.IsBuiltin(f.Rules.Integer) })
}

func (w *wording) anyOf(f *index.File, ids ...ir.ExprID) (all []Text) {
	for _, id := range ids {
		all = w.add(all, w.texts(f, id)...)
	}
	if all == nil {
		return hole(f, 0)
	}
	return all
}

func (w *wording) add(all []Text, more ...Text) []Text {
	for _, t := range more {
		if slices.ContainsFunc(all, func(known Text) bool { return slices.Equal(known, t) }) {
			continue
		}
		if len(all) == maxTexts {
			w.cut |= value.TooManyValues
			break
		}
		all = append(all, t)
	}
	return all
}

func (w *wording) joined(f *index.File, parts ...ir.ExprID) []Text {
	all := constant("")
	for _, part := range parts {
		all = w.followedBy(all, w.texts(f, part))
	}
	return all
}

func (w *wording) followedBy(heads, tails []Text) (all []Text) {
	for _, head := range heads {
		for _, tail := range tails {
			whole := slices.Clone(head)
			for _, p := range tail {
				if last := &whole[len(whole)-1]; p.Hole.File == nil && last.Hole.File == nil {
					last.Constant += p.Constant
				} else if *last == (Part{}) {
					*last = p
				} else if p != (Part{}) {
					whole = append(whole, p)
				}
			}
			all = w.add(all, whole)
		}
	}
	return all
}

// named returns the texts that are assigned to a variable or a field, of those that reach its use:
//
//	p = "/api"; p += "/admin"; route(p)  // "/api/admin"
func (w *wording) named(f *index.File, id ir.ExprID) (all []Text) {
	at := index.Expr{File: f, ID: id}
	if slices.Contains(w.following, at) { // `p += x` in a loop
		return hole(f, 0)
	} else if len(w.following) == maxDefinitions {
		w.cut |= value.TooDeep
		return hole(f, 0)
	}
	w.following = append(w.following, at)
	defer func() { w.following = w.following[:len(w.following)-1] }()
	for _, source := range w.sources(at) {
		if source.File.Exprs[source.ID].Kind == ir.Declared {
			return hole(f, id)
		}
		all = w.add(all, w.texts(source.File, source.ID)...)
	}
	if all == nil {
		return hole(f, id)
	}
	return all
}

// sources returns the expressions that a name or a member may have been assigned, or none if
// it may hold something else.
func (w *wording) sources(at index.Expr) []index.Expr {
	f, x := at.File, at.File.Exprs[at.ID]
	if x.Kind == ir.Member {
		if stored := w.storedOnTheWay(at); stored != nil || at != w.asked && isOfLocal(f, x) {
			return stored
		}
	}
	denoted := w.resolve(f, at.ID, symbolSpace)
	if len(denoted) != 1 || denoted[0].Kind != value.Variable {
		return nil
	}
	holder, declaring := denoted[0].File, &denoted[0].File.AllBinds[denoted[0].Position]
	var u use
	entries := holder.Bound(denoted[0].Decl().Body, holder.Str(declaring.Name))
	if holder == f && x.Kind == ir.Name {
		u = use{scope: ir.ScopeID(x.B), at: at.ID}
		entries = holder.EntriesAround(denoted[0].Position)
	}
	if len(entries) == 0 || holder.IsAddressTaken(declaring.Name, entries[0].Home) || isAppendedTo(holder, declaring.Name, entries[0].Home) {
		return nil
	}
	var sources []index.Expr
	reaching := w.names.reaching(w.names.variableAt(holder, entries, u, valueSpace), u)
	if len(reaching) > maxAssignments {
		w.cut |= value.TooManyAssignments
	}
	for _, i := range reaching {
		if b := &holder.AllBinds[i]; b.Value != 0 || b.Kind != ir.Declare {
			sources = append(sources, index.Expr{File: holder, ID: b.Value})
		}
	}
	if len(sources) > 1 && holder.Scopes[entries[0].Home].Kind == ir.MemberScope {
		return nil // which of them an instance has is not known
	}
	slices.SortFunc(sources, func(a, b index.Expr) int { return int(a.ID - b.ID) })
	return sources
}

// isOfLocal reports whether a chain of members starts at a parameter or a local variable. What
// its field holds then depends on which value that is, which the asker may know.
func isOfLocal(f *index.File, x ir.Expr) bool {
	for x.Kind == ir.Member {
		x = f.Exprs[f.Plain(x.X())]
	}
	if x.Kind != ir.Name {
		return false
	}
	entries := f.EntriesOf(x)
	return len(entries) > 0 && f.IsLocal(entries[0].Home) && f.AllBinds[entries[0].Bind].Kind != ir.Link && !isReceiver(f, &f.AllBinds[entries[0].Bind])
}

func isReceiver(f *index.File, b *ir.Bind) bool {
	x := f.Exprs[b.Value]
	return b.Kind == ir.Parameter && f.ParamsOf(ir.DeclID(x.A))[x.B].Flags&ir.Receiver != 0
}

// isAppendedTo reports whether a file changes a field of a name by `+=` or its kin.
func isAppendedTo(f *index.File, name ir.Str, home ir.ScopeID) bool {
	return f.Scopes[home].Kind == ir.MemberScope && slices.ContainsFunc(f.Stores, func(s ir.Store) bool {
		return s.Op.IsArithmetic() && f.Exprs[s.Target].Kind == ir.Member && ir.Str(f.Exprs[s.Target].B) == name
	})
}

// storedOnTheWay returns what a function stores in a member before it reads that, if it does so on every way:
//
//	self.path = "/api"; self.path += "/admin"; route(self.path)
func (w *wording) storedOnTheWay(at index.Expr) (stored []index.Expr) {
	f, root := at.File, at.File.Exprs[at.ID]
	for root.Kind == ir.Member {
		root = f.Exprs[f.Plain(root.X())]
	}
	scope := ir.ScopeID(root.B)
	if root.Kind == ir.Self {
		scope = ir.ScopeID(root.A)
	} else if root.Kind != ir.Name {
		return nil
	}
	function := index.Def{File: f, ID: f.Scopes[scope].Decl}
	rows := w.names.storesIn(function)[f.Spell(at.ID)]
	if len(rows) == 0 {
		return nil
	}
	reach := w.names.graphOf(function).Variable(rows, maxTexts+1).At(at.ID)
	if reach.Outer {
		return nil
	}
	for _, row := range slices.Backward(reach.Rows) {
		stored = append(stored, index.Expr{File: f, ID: f.Stores[f.Stmts[row].X].Value})
	}
	return stored
}

// storesIn returns the rows by which a function's own code stores in members, by their spelling.
func (e *names) storesIn(function index.Def) map[string][]ir.StmtID {
	if known, ok := e.stores[function]; ok {
		return known
	}
	f, code, rows := function.File, function.Decl().Code, map[string][]ir.StmtID{}
	for row := code.Start + 1; row < code.End; row++ {
		if s := f.Stmts[row]; s.Kind == ir.BodyStmt {
			row = f.Decls[s.X].Code.End
		} else if s.Kind == ir.StoreStmt {
			spelled := f.Spell(f.Stores[s.X].Target)
			rows[spelled] = append(rows[spelled], ir.StmtID(row))
		}
	}
	e.stores[function] = rows
	return rows
}
