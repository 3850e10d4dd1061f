package uses

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// called is a call, with how its arguments fit.
type called struct {
	graph.Use
	index.Expr
	resolve.Answer[resolve.Fit]
	spot    spot
	dropped bool // its result is not used
}

// callsIn returns the calls of a file that pass a test.
func (p *Program) callsIn(r resolve.Resolver, f *index.File, keep func(*called) bool) (found []called) {
	dropped := map[ir.ExprID]bool{}
	for _, s := range f.Stmts {
		if s.Kind == ir.EvalStmt {
			dropped[s.Expr()] = true
		}
	}
	sites := slices.SortedStableFunc(slices.Values(f.Sites), func(a, b ir.Site) int {
		return cmp.Compare(ordinal(a.Span.Line, a.Span.Col), ordinal(b.Span.Line, b.Span.Col))
	})
	digests, pl := digester{File: f}, p.placer(f)
	for _, s := range sites {
		if kind := f.Exprs[s.Expr].Kind; s.Kind > ir.ImpliedSite || kind != ir.Call && kind != ir.New || s.Span.Line == 0 {
			continue
		}
		c := called{Use: pl.use(f.Lines[s.Span.Line-1] + ir.Pos(s.Span.Col)), Expr: index.Expr{File: f, ID: s.Expr}}
		c.spot, c.dropped = spotOf(c.Holder, digests.call(s.Expr)), dropped[s.Expr] || f.IsAwaited(s.Expr) && dropped[s.Expr+1]
		if keep(&c) {
			c.Answer = r.Fits(c.Expr)
			found = append(found, c)
		}
	}
	return found
}

// call hashes a call, but for the code of the function literals that it passes.
func (d *digester) call(id ir.ExprID) uint64 {
	parts := []uint64{d.expr(d.Exprs[id].X())}
	for _, arg := range d.List(d.Exprs[id].Items()) {
		if parts = append(parts, 0); d.Exprs[arg].Kind != ir.Declared {
			parts[len(parts)-1] = d.expr(arg)
		}
	}
	return digest("", parts...)
}

func (b *breaker) wantCall(at graph.Place) {
	if b.calls[at.File] == nil {
		b.calls[at.File] = map[graph.Place]bool{}
	}
	b.calls[at.File][at] = true
}

// calleesAtRisk returns the nodes of the later version whose calls the edits may break.
func (b *breaker) calleesAtRisk() (found []*graph.Node) {
	g, built := b.after.state.Graph(), map[string]*graph.Node{}
	for i := range b.edits {
		e := &b.edits[i]
		n, side := cmp.Or(e.Now, e.Was), b.after
		if e.Now == nil {
			side = b.before
		}
		isReshaped := e.Was == nil || e.Now == nil || n.Kind.IsCallable() && !sameShape(b.defs(e))
		if n.Kind.IsCallable() && e.Now != nil && isReshaped {
			found = append(found, n)
		}
		if n.Is(graph.Constructor) && isReshaped || n.Kind == graph.Field && isReshaped {
			if owner := side.ownerIn(n); owner != nil && e.Now == nil {
				built[owner.ID] = b.later(owner)
			} else if owner != nil {
				built[owner.ID] = owner
			}
		} else if n.Kind.IsType() && e.Was != nil && e.Now != nil {
			built[n.ID] = n
		}
	}
	for _, t := range built {
		if t == nil || !t.Kind.IsType() {
			continue
		}
		found = append(found, kin(g, t, graph.Backward)...)
		found = append(found, slices.DeleteFunc(neighbours(g, t, graph.Forward, graph.Contains), func(n *graph.Node) bool { return !n.Is(graph.Constructor) })...)
	}
	return found
}

// checkCalls finds the calls whose arguments or whose use of the result no longer fit.
func (b *breaker) checkCalls() error {
	g := b.after.state.Graph()
	for _, n := range b.calleesAtRisk() {
		for e := range edgesAt(g, n, graph.Backward, graph.Calls) {
			b.wantCall(graph.Place{File: g.Node(e.From).File, Line: e.Site.Line, Col: e.Site.Col})
		}
	}
	files := filesAt(b.after.Program, b.calls)
	later, wanted := make([][]called, len(files)), make(map[string]map[uint64]bool, len(files))
	if err := b.after.state.Visit(b.ctx, files, func(i int, r resolve.Resolver) {
		later[i] = b.after.callsIn(r, files[i], func(c *called) bool { return b.calls[files[i].Path][c.Place] })
	}); err != nil {
		return err
	}
	for i, f := range files {
		wanted[f.Path] = map[uint64]bool{}
		for j := range later[i] {
			wanted[f.Path][later[i][j].spot.digest] = true
		}
	}
	old := filesAt(b.before.Program, b.calls)
	earlier := make([][]called, len(old))
	if err := b.before.state.Visit(b.ctx, old, func(i int, r resolve.Resolver) {
		earlier[i] = b.before.callsIn(r, old[i], func(c *called) bool { return wanted[old[i].Path][c.spot.digest] })
	}); err != nil {
		return err
	}
	histories := make(map[string]history[*called], len(old))
	for i, f := range old {
		histories[f.Path] = history[*called]{}
		for j := range earlier[i] {
			histories[f.Path].add(earlier[i][j].spot, &earlier[i][j])
		}
	}
	for i, f := range files {
		for j := range later[i] {
			was, _ := histories[f.Path].find(later[i][j].spot)
			b.checkCall(was, &later[i][j])
		}
	}
	return nil
}

// calleeOf returns the node of a callee, or nil. That of a constructor in the head of its class is the class.
func (p *Program) calleeOf(fit *resolve.Fit) *graph.Node {
	n := p.nodeOf(index.Symbol{Def: fit.Def})
	if n == nil && fit.Def.Decl().Is(ir.Constructor) {
		return p.nodeOf(index.Symbol{Def: fit.Def.Parent()})
	}
	return n
}

// fault is what is wrong with a call.
type fault struct {
	why  string
	sure bool
}

// checkCall judges a call of the later version. Was is nil unless it stands.
func (b *breaker) checkCall(was, now *called) {
	if was != nil && len(was.Items) > 0 && len(now.Items) == 0 { // its labels fit no more
		if old := b.before.calleeOf(&was.Items[0]); old != nil && b.byWas[old.ID] != nil && b.byWas[old.ID].Now != nil && old.Kind.IsCallable() {
			callee := b.byWas[old.ID].Now
			b.found = append(b.found, Break{now.Place, now.Holder, callee, graph.CallRole.String(), "is now " + callee.Signature(), false})
		}
	}
	isDirect := now.Answer.Confidence == graph.Certain || now.File.Rules.FixedTypes &&
		!slices.ContainsFunc(now.Items, func(fit resolve.Fit) bool { return fit.Def.Name() != now.File.LastName(now.ID) })
	var worst Break
	for i := range now.Items {
		fit := &now.Items[i]
		callee := b.after.calleeOf(fit)
		isNamed := callee != nil && (now.Answer.Confidence == graph.Certain || !callee.Kind.IsCallable() || callee.Is(graph.Constructor) ||
			now.File.Folded(callee.Name) == now.File.Folded(now.File.LastName(now.ID)))
		if !isNamed { // a value is checked where the function is made one
			continue
		}
		f := b.faultOf(was, now, fit, callee)
		if f.why == "" && fit.Def.File.Rules.Overloading { // one of them is meant
			return
		} else if f.why != "" && worst.Why == "" {
			worst = Break{now.Place, now.Holder, callee, graph.CallRole.String(), f.why, f.sure && isDirect}
		}
	}
	if worst.Why != "" {
		b.found = append(b.found, worst)
	}
}

func (b *breaker) faultOf(was, now *called, fit *resolve.Fit, callee *graph.Node) fault {
	faults := arityFaults(now, fit)
	if was == nil || len(was.Items) == 0 {
		return b.faultOfNew(now, fit, callee, faults)
	}
	old := &was.Items[0]
	for i := range was.Items {
		if n := b.before.calleeOf(&was.Items[i]); n != nil && graph.Member(n.ID) == graph.Member(callee.ID) {
			old = &was.Items[i]
		}
	}
	known := arityFaults(was, old)
	for _, f := range faults {
		if !slices.Contains(known, f) && (fit.Signature.Decl().Kind == ir.Function || old.Signature.Decl().Kind != ir.Function) {
			return fault{f.why, f.sure && known == nil}
		}
	}
	if f := argumentFault(now, old, fit); f.why != "" || !b.lineStands(now.Place) || b.byNow[callee.ID] == nil || b.byNow[callee.ID].Was == nil {
		return f
	}
	return resultFault(now, old.Signature, fit.Signature)
}

// faultOfNew judges a call that was written or edited along with its callee. There is no telling
// what the resolver made of it before, so only plain faults count.
func (b *breaker) faultOfNew(now *called, fit *resolve.Fit, callee *graph.Node, faults []fault) fault {
	e := b.byNow[callee.ID]
	if e == nil || e.Was == nil || !callee.Kind.IsCallable() {
		return fault{}
	}
	old, _ := b.defs(e)
	f, arguments := now.File, now.File.List(now.File.Exprs[now.ID].Items())
	if old.File == nil || len(arguments) == 1 && f.Exprs[arguments[0]].Kind == ir.Call && f.Rules.CallConverts { // f(g()) passes all the results of g
		return fault{}
	}
	for _, a := range fit.Arguments {
		x := f.Exprs[a.Expr]
		if a.Parameter < 0 && (x.Kind == ir.Declared || x.Kind == ir.Pair && !slices.Contains(parameterNames(old), f.KeyText(x.X()))) {
			return fault{} // a block, or keys that make one mapping
		}
	}
	for _, each := range faults {
		if each.sure {
			return fault{each.why, f.Rules.FixedTypes}
		}
	}
	return fault{}
}

// arityFaults returns the arguments of a call that have no parameter, and the parameters that have no argument.
func arityFaults(c *called, fit *resolve.Fit) (faults []fault) {
	f, callee := c.File, fit.Signature
	arguments := f.List(f.Exprs[c.ID].Items())
	if slices.ContainsFunc(arguments, func(arg ir.ExprID) bool { return f.Exprs[arg].Kind == ir.Spread }) {
		return nil
	} else if callee.Decl().Kind != ir.Function {
		return fieldFaults(c, fit)
	}
	params := callee.File.ParamsOf(callee.ID)
	isStrict := !f.Rules.LooseArity || slices.ContainsFunc(params, func(p ir.Param) bool { return p.Type != 0 || p.TypeText != 0 })
	given := make([]bool, len(params))
	for i, a := range fit.Arguments {
		switch x := f.Exprs[a.Expr]; {
		case a.Parameter >= 0:
			given[a.Parameter] = true
		case x.Kind == ir.Pair && f.KeyText(x.X()) != "":
			faults = append(faults, fault{"has no parameter " + f.KeyText(x.X()), true})
		default:
			faults = append(faults, fault{fmt.Sprint("takes no argument ", i+1), isStrict})
		}
	}
	for i, p := range params {
		if !given[i] && p.Flags&(ir.Receiver|ir.Omittable|ir.Variadic|ir.KeywordRest) == 0 {
			faults = append(faults, fault{"needs an argument for " + cmp.Or(callee.File.Str(p.Name), fmt.Sprint("parameter ", i+1)), isStrict})
		}
	}
	return faults
}

// fieldFaults is arityFaults for a class whose arguments set its fields. A key that names none is a broken name.
func fieldFaults(c *called, fit *resolve.Fit) (faults []fault) {
	f, class := c.File, fit.Signature
	arguments := f.List(f.Exprs[c.ID].Items())
	isKeyed := slices.ContainsFunc(arguments, func(arg ir.ExprID) bool { return f.Exprs[arg].Kind == ir.Pair })
	if len(fit.Arguments) < len(arguments) {
		faults = append(faults, fault{fmt.Sprint("has no field for argument ", len(arguments)), class.Decl().Bases == 0})
	}
	if len(arguments) == 0 || isKeyed && !f.Rules.RequiredFields {
		return faults
	}
	required := requiredFields(class)
	lacking := slices.DeleteFunc(slices.Clone(required), func(name string) bool {
		return slices.ContainsFunc(fit.Arguments, func(a resolve.Argument) bool { return a.Field == name })
	})
	if len(lacking) == len(required) && class.Decl().Bases != 0 { // nothing shows that its base makes a record of it
		return faults
	}
	for _, name := range lacking {
		faults = append(faults, fault{"needs a value for " + name, false})
	}
	return faults
}

// requiredFields returns the names of the fields of a type that have no value of their own, and may not be left out.
func requiredFields(t index.Def) (names []string) {
	f := t.File
	for _, en := range index.InScope(f.Members, t.Decl().Body) {
		if b := &f.AllBinds[en.Bind]; b.Kind != ir.Define && b.Type != 0 && b.Value == 0 && b.Flags&(ir.Optional|ir.Static) == 0 && int(en.Bind) < len(f.Binds) {
			names = append(names, f.Str(b.Name))
		}
	}
	return names
}

func parameterNames(fn index.Def) (names []string) {
	if fn.Decl().Kind != ir.Function {
		return fn.RecordFields()
	}
	for _, p := range fn.File.ParamsOf(fn.ID) {
		names = append(names, fn.File.Str(p.Name))
	}
	return names
}

// argumentFault finds an argument of a call that stands which now goes to another parameter, or to one of another type.
func argumentFault(c *called, old, fit *resolve.Fit) fault {
	was, is, rules := old.Signature, fit.Signature, c.File.Rules
	oldNames, names := parameterNames(was), parameterNames(is)
	nameOf := func(a resolve.Argument, names []string) string {
		if a.Parameter >= 0 {
			return names[a.Parameter]
		}
		return a.Field
	}
	for i, a := range fit.Arguments[:min(len(fit.Arguments), len(old.Arguments))] {
		from, to := nameOf(old.Arguments[i], oldNames), nameOf(a, names)
		if from != to && from != "" && to != "" && (slices.Contains(names, from) || slices.Contains(oldNames, to)) {
			return fault{fmt.Sprintf("takes argument %d as %s, not %s", i+1, to, from), false}
		}
		if a.Parameter < 0 || old.Arguments[i].Parameter < 0 {
			continue
		}
		then, now := was.File.ParamsOf(was.ID)[old.Arguments[i].Parameter], is.File.ParamsOf(is.ID)[a.Parameter]
		text := is.File.Str(now.TypeText)
		isErased := sameDigest(was.File, then.Type, is.File, now.Type) // as a pointer is
		switch suits := fit.Suits[i]; {
		case text == "" || isWider(text, was.File.Str(then.TypeText)) || isErased && now.Type != 0 && marksOf(text) == marksOf(was.File.Str(then.TypeText)):
		case suits == resolve.DoesNotSuit && old.Suits[i] != resolve.DoesNotSuit:
			return fault{fmt.Sprintf("takes %s as %s", cmp.Or(to, fmt.Sprint("argument ", i+1)), text), rules.Overloading && rules.CheckedArguments && !isErased}
		case then.TypeText != 0 && (suits != resolve.Suits || isErased && rules.FixedTypes) && !strings.Contains(text, "{") && !isAlike(was.File, then.Type, is.File, now.Type):
			return fault{fmt.Sprintf("takes %s as %s, not %s", cmp.Or(to, fmt.Sprint("argument ", i+1)), text, was.File.Str(then.TypeText)), false}
		}
	}
	return fault{}
}

// resultFault finds that a call on a line that stands gives something else than it did.
func resultFault(c *called, was, is index.Def) fault {
	then, now := was.File.Str(was.Decl().TypeText), is.File.Str(is.Decl().TypeText)
	switch {
	case is.Decl().Kind != ir.Function || was.Decl().Kind != ir.Function:
	case is.Decl().Is(ir.Async) && !was.Decl().Is(ir.Async) && !c.File.IsAwaited(c.ID):
		return fault{"is now asynchronous", false}
	case is.Decl().Type != 0 && sameDigest(was.File, was.Decl().Type, is.File, is.Decl().Type) && marksOf(then) == marksOf(now):
	case isAlike(was.File, was.Decl().Type, is.File, is.Decl().Type):
	case !c.dropped && then != "" && !isWider(then, now) && (now != "" || is.File.Rules.TypedSignatures):
		return fault{fmt.Sprintf("returns %s, not %s", cmp.Or(now, "nothing"), then), false}
	}
	return fault{}
}

func sameDigest(f *index.File, x ir.ExprID, other *index.File, y ir.ExprID) bool {
	return (&digester{File: f}).expr(x) == (&digester{File: other}).expr(y)
}

// isAlike reports whether two types differ only within, in a language where types only annotate. That seldom breaks a use.
func isAlike(f *index.File, x ir.ExprID, other *index.File, y ir.ExprID) bool {
	return !other.Rules.FixedTypes && x != 0 && y != 0 && f.LastName(x) == other.LastName(y)
}

// marksOf returns what the text of a type has, and its facts may not: that it is a pointer, a reference, an array or optional.
func marksOf(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("*&?[", r) {
			return r
		}
		return -1
	}, strings.ReplaceAll(text, "mut ", "&"))
}

// isWider reports whether a type is written as another, or as a union with all its alternatives.
func isWider(text, other string) bool {
	alternatives := strings.Split(text, "|")
	return !slices.ContainsFunc(strings.Split(other, "|"), func(want string) bool {
		return !slices.ContainsFunc(alternatives, func(have string) bool { return sameText(have, want) || sameText(have, want+"?") })
	})
}

func sameText(a, b string) bool {
	return unformatted(strings.Join(strings.Fields(a), "")) == unformatted(strings.Join(strings.Fields(b), ""))
}

// passed returns the parameters of a function that a call of it passes.
func passed(fn index.Def) []ir.Param {
	if fn.File == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(fn.File.ParamsOf(fn.ID)), func(p ir.Param) bool { return p.Flags&ir.Receiver != 0 })
}

// sameTypes reports whether two functions have as many parameters, and write the same types.
func sameTypes(a, b index.Def) bool {
	return a.File != nil && b.File != nil && sameText(a.File.Str(a.Decl().TypeText), b.File.Str(b.Decl().TypeText)) &&
		slices.EqualFunc(passed(a), passed(b), func(x, y ir.Param) bool { return sameText(a.File.Str(x.TypeText), b.File.Str(y.TypeText)) })
}

// sameShape reports whether no call can tell two functions apart.
func sameShape(a, b index.Def) bool {
	return sameTypes(a, b) && a.Decl().Is(ir.Async) == b.Decl().Is(ir.Async) &&
		slices.EqualFunc(passed(a), passed(b), func(x, y ir.Param) bool { return a.File.Str(x.Name) == b.File.Str(y.Name) && x.Flags == y.Flags })
}

// accepts reports whether fn takes each number of arguments that another function does.
func accepts(fn, other index.Def) bool {
	if fn.File == nil || other.File == nil {
		return true
	}
	bounds := func(fn index.Def) (least, most int) {
		for _, p := range passed(fn) {
			least, most = least+index.OneIf(p.Flags&(ir.Omittable|ir.Variadic|ir.KeywordRest) == 0), most+1
			if p.Flags&(ir.Variadic|ir.KeywordRest) != 0 {
				most += 1 << 16
			}
		}
		return least, min(most, 1<<16)
	}
	least, most := bounds(fn)
	otherLeast, otherMost := bounds(other)
	return least <= otherLeast && (most >= otherMost || fn.File.Rules.LooseArity && fn.File.Rules.IndexedMembers)
}
