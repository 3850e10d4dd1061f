package contracts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// source is what the resolver said of one file. Other files' declarations are known by their keys. It is immutable.
type source struct {
	*index.File
	rules     *rules
	contracts []*contract
	functions []*function
	steps     []step // in the order that they run
	sinks     []sink
}

type contract struct {
	index.Def
	lineage []uint64             // itself first
	methods map[string]*function // by signature, those that have code
}

type function struct {
	index.Def
	source                 *source
	owner                  *contract // nil outside any
	signature              string
	visibility, mutability string // of an entrypoint
}

// binding is how the function that a call runs is chosen.
type binding uint8

const (
	fixed   binding = iota
	virtual         // the first in the lineage of the contract that is deployed
	next            // the first after the caller's own contract
)

// step is a call, or a change of state.
type step struct {
	at      ir.ExprID
	site    ir.Span
	from    ir.DeclID
	targets []target // none for a call that leaves the contract or the repository
	binding binding
	changes []string
	// guards says that it reverts unless the caller has some right, and asks that it answers a question about its arguments.
	guards, asks bool
	name         string // the id of a modifier that is not in the repository
}

type target struct {
	index.Def
	signature string
	arguments []ir.ExprID // by parameter
}

type sink struct {
	from   ir.DeclID
	site   ir.Span
	class  framework.SinkClass
	callee string
}

// reader makes a source.
type reader struct {
	*source
	resolve.Resolver
}

// read returns nil for a file that is no contract's.
func read(resolver resolve.Resolver, f *index.File, _ []int32) *source {
	if !f.Stateful {
		return nil
	}
	r := reader{&source{File: f, rules: rulesOf(f.Language.CodeKey())}, resolver}
	r.declarations()
	for i := range f.Sites {
		switch s := &f.Sites[i]; s.Kind {
		case ir.CallSite:
			r.call(s)
		case ir.WriteSite, ir.LendSite:
			r.write(s)
		}
	}
	slices.SortStableFunc(r.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return r.source
}

func (r reader) declarations() {
	contracts, functions := map[ir.DeclID]*contract{}, map[ir.DeclID]*function{}
	for id := range ir.DeclID(len(r.Decls)) {
		switch s := (index.Def{File: r.File, ID: id}); {
		case s.Decl().Kind == ir.Class && !s.Decl().Is(ir.Static):
			c := &contract{Def: s, methods: map[string]*function{}}
			for _, a := range r.Lineage(s) {
				if a.File != nil {
					c.lineage = append(c.lineage, a.Key())
				}
			}
			contracts[id], r.contracts = c, append(r.contracts, c)
		case s.Decl().Kind == ir.Function && s.Decl().IsNode() && !s.Decl().Is(ir.Abstract):
			fn := &function{Def: s, source: r.source, owner: contracts[s.Parent().ID], signature: signatureOf(s)}
			if functions[id], r.functions = fn, append(r.functions, fn); fn.owner != nil {
				fn.owner.methods[fn.signature] = fn
			}
		}
	}
	for _, m := range r.Marks {
		if fn := functions[m.Decl]; fn != nil && m.Kind == ir.Visibility {
			fn.visibility = r.Str(m.Variable)
		} else if fn != nil && m.Kind == ir.Mutability {
			fn.mutability = r.Str(m.Variable)
		}
	}
}

// signatureOf spells what a function has in common with those that it overrides.
func signatureOf(fn index.Def) string {
	var b strings.Builder
	var spell func(typ ir.ExprID)
	spell = func(typ ir.ExprID) {
		b.WriteString(" " + fn.File.LastName(typ))
		if x := fn.File.Exprs[typ]; x.Kind == ir.Apply {
			for _, argument := range fn.File.List(x.Items()) {
				spell(argument)
			}
		}
	}
	b.WriteString(fn.Name())
	for _, p := range fn.File.ParamsOf(fn.ID) {
		spell(p.Type)
	}
	return b.String()
}

// computedStorage stands for what is written at an address that no variable gives.
const computedStorage = "storage"

func (r reader) write(s *ir.Site) {
	changed := r.Changes(index.Expr{File: r.File, ID: s.Expr})
	var names []string
	for _, variable := range changed.Items {
		if variable.Kind() == index.StateSymbol { // a write through a parameter is its callers'
			names = append(names, variable.Name())
		}
	}
	if names == nil && (changed.Outside || changed.Cut != 0) {
		names = []string{r.fieldIn(s.Expr)}
	}
	if names != nil {
		r.steps = append(r.steps, step{at: s.Expr, changes: names})
	}
}

// fieldIn names the storage that a pointer leads to by the first field in a place: `_balances` in `$._balances[to]`.
func (r reader) fieldIn(place ir.ExprID) string {
	name := computedStorage
	if x := r.Exprs[place]; x.Kind == ir.Tuple {
		place = r.List(x.Items())[1]
	}
	for x := r.Exprs[place]; x.Kind == ir.Member || x.Kind == ir.Index; x = r.Exprs[x.X()] {
		if x.Kind == ir.Member {
			name = r.Str(ir.Str(x.B))
		}
	}
	return name
}

func (r reader) call(s *ir.Site) {
	st := step{at: s.Expr, site: s.Span, from: r.NodeAround(s.Scope)}
	x, callees := r.Exprs[s.Expr], r.Callees(index.Expr{File: r.File, ID: s.Expr}).Items
	callee := r.Exprs[x.X()]
	switch {
	case x.Kind == ir.New:
		st.changes = []string{"new " + r.LastName(s.Expr)}
	case len(callees) == 0 && callee.Kind == ir.Member: // on a value of which nothing is known
		r.leave(&st, resolve.Callee{Remote: true, Library: r.Spell(x.X())})
	case callee.Kind == ir.Member && r.Exprs[callee.X()].Kind == ir.Super:
		st.binding = next
	case callee.Kind == ir.Name:
		st.binding = virtual
	}
	for _, c := range callees {
		switch {
		case x.Kind == ir.New:
		case c.Remote || c.Library != "":
			r.leave(&st, c)
		case c.Kind == resolve.FunctionType && c.Def.Decl().IsNode():
			st.targets = append(st.targets, r.targetOf(c, callee))
		case c.Kind == resolve.SignatureType && !c.Def.Decl().Is(ir.ReadOnly) && len(callees) == 1:
			st.changes = []string{r.spell(x.X()) + "()"}
		}
	}
	r.steps = append(r.steps, st)
}

func (r reader) targetOf(c resolve.Callee, callee ir.Expr) target {
	t := target{c.Def, signatureOf(c.Def), make([]ir.ExprID, len(c.Def.File.ParamsOf(c.Def.ID)))}
	if c.Extending {
		t.arguments[0] = callee.X()
	}
	for _, arg := range c.Arguments {
		if arg.Parameter >= 0 {
			t.arguments[arg.Parameter] = arg.Expr
		}
	}
	return t
}

// leave reads a call that leaves the contract, or the repository.
func (r reader) leave(st *step, c resolve.Callee) {
	x, name := r.Exprs[st.at], c.Library
	isReadOnly := r.Decls[st.from].Is(ir.ReadOnly)
	var classes []framework.SinkClass
	if name != "" {
		classes, isReadOnly = r.rules.classesOf(name, len(r.List(x.Items()))), isReadOnly || r.rules.Views.Has(r.LastName(st.at))
	} else if name, isReadOnly = c.Def.ExternalName(), c.Def.Decl().Is(ir.ReadOnly); c.Kind == resolve.SignatureType {
		name = r.Spell(x.X())
	}
	if c.Remote && classes == nil {
		if classes = []framework.SinkClass{framework.CallsOut}; isReadOnly {
			classes[0] = framework.ReadsOut
		}
	}
	last := framework.LastSegment(name)
	for _, class := range classes {
		if s := (sink{st.from, st.site, class, name}); len(r.sinks) == 0 || r.sinks[len(r.sinks)-1] != s {
			r.sinks = append(r.sinks, s)
		}
		if class != framework.ReadsOut && class != framework.RunsAssembly && name != sentValue {
			st.changes = []string{r.spell(x.X()) + "()"}
		}
	}
	st.asks = c.Remote || r.isInherited(name, st)
	if classes == nil && r.isInherited(name, st) {
		st.name, st.guards = last, r.rules.isGuard(last)
		if !st.guards && !r.rules.Locks.Has(last) && !r.rules.Senders.Has(last) && r.isStatement(st) {
			st.changes = []string{last + "()"}
		}
	} else if strings.HasPrefix(name, "assembly.create") {
		st.changes = []string{last + "()"}
	}
}

// spell returns a callee as it is written, or else by its name alone.
func (r reader) spell(callee ir.ExprID) string {
	if x := r.Exprs[callee]; x.Kind == ir.Member && r.Exprs[x.X()].Kind == ir.Self {
		return "this." + r.LastName(callee)
	}
	return strings.TrimPrefix(r.Spell(callee), "….")
}

// sentValue is the call that stands for the wei that go with another.
const sentValue = "call.value"

// isInherited reports whether a library's function is one of a base that is not in the repository.
func (r reader) isInherited(name string, st *step) bool {
	return st.binding != fixed && strings.Contains(name, ".")
}

// isStatement reports whether a call is made for its effect. One of a base's that gives a value
// is taken to only read, unless it is made through super.
func (r reader) isStatement(st *step) bool {
	row, _ := slices.BinarySearchFunc(r.Stmts, st.at+1, func(s ir.Stmt, at ir.ExprID) int { return cmp.Compare(s.At, at) })
	return st.binding == next || row < len(r.Stmts) && r.Stmts[row].Kind == ir.EvalStmt && r.Stmts[row].Expr() == st.at
}

// stepAt returns the call that an expression is, or nil.
func (s *source) stepAt(id ir.ExprID) *step {
	if i, ok := s.firstStep(id); ok {
		return &s.steps[i]
	}
	return nil
}

func (s *source) firstStep(from ir.ExprID) (int, bool) {
	return slices.BinarySearchFunc(s.steps, from, func(st step, id ir.ExprID) int { return cmp.Compare(st.at, id) })
}
