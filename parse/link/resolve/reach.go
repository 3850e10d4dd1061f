package resolve

import (
	"slices"
	"sort"

	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// variable is the binds of one name in one scope that can answer a use.
type variable struct {
	file        *index.File
	home        ir.ScopeID
	binds       []int32
	annotated   *ir.Bind // the first that declares a type, where that is optional
	definesOnly bool     // each is a declaration or an import

	// The rest is set on demand.
	assigners map[ir.DeclID]*assigner
	elsewhere []int32 // some binds in the functions within the one that declares it
}

// assigner is the part of a variable's binds that one function makes.
type assigner struct {
	rows []ir.StmtID
	flow *cfg.Variable
}

type variableKey struct {
	file  *index.File
	first int32
	space space
	whole bool
}

func (v *variable) key(sp space) uint64 {
	return index.Mix(index.Mix(v.file.Hash, uint64(v.binds[0])<<2|uint64(sp)), uint64(len(v.binds)))
}

func newVariable(f *index.File, binds []int32, home ir.ScopeID) variable {
	if len(binds) > 1 && (f.Scopes[home].Kind == ir.MemberScope && f.AllBinds[binds[0]].Kind == ir.Define || f.AllBinds[binds[1]].Flags&(ir.Getter|ir.Setter) != 0) {
		binds = slices.DeleteFunc(binds, func(i int32) bool { return f.AllBinds[i].Kind == ir.Assign }) // assigning a property declares nothing
	}
	v := variable{file: f, home: home, binds: binds, definesOnly: true}
	for _, i := range binds {
		b := &f.AllBinds[i]
		v.definesOnly = v.definesOnly && (b.Kind == ir.Define || b.Kind == ir.Link)
		if v.annotated == nil && !f.Rules.FixedTypes && isAnnotated(f, b) {
			v.annotated = b
		}
	}
	return v
}

// variableAt returns the variable that a use means among the entries of one name in one
// scope. A name may be declared again there:
//
//	let text = read(); let text = text.trim();
func (e *names) variableAt(f *index.File, entries []index.Entry, u use, sp space) *variable {
	key := variableKey{file: f, first: entries[0].Bind, space: sp, whole: true}
	if f.Ordered(entries[0].Home) && u.at != 0 {
		key.first, key.whole = -entries[0].Bind-1, false
		if passed := sort.Search(len(entries), func(i int) bool { return f.AllBinds[entries[i].Bind].At > u.at }); passed > 0 {
			if at := passed - 1 - int(entries[passed-1].SinceDeclared); at >= 0 {
				key.first = entries[at].Bind
				if suits(f, &f.AllBinds[key.first], entries[at].Home, sp) == suitable {
					entries = entries[at:]
				}
			}
		}
	}
	v := e.variables[key]
	if v == nil {
		v = new(newVariable(f, applicable(f, nil, entries, u, sp), entries[0].Home))
		e.variables[key] = v
	}
	return v
}

// reaching returns the binds whose value a use may see. It has more than maxAssignments
// only to say that there are more.
//
//	f = load
//	if cached: f = recall
//	f()  # both reach it
func (e *names) reaching(v *variable, u use) []int32 {
	f := v.file
	owner, user := f.Scopes[v.home].Decl, f.Scopes[u.scope].Decl
	all := v.binds[:min(len(v.binds), maxAssignments+1)]
	if len(v.binds) == 0 || len(v.binds) == 1 && (u.at == 0 || user != owner || f.AllBinds[v.binds[0]].At <= u.at || f.Rules.FixedTypes) {
		return all
	}
	if u.at != 0 && user == owner {
		own, _ := e.reachingIn(v, owner, u.at)
		return append(own, v.elsewhere...)
	}
	if f.Scopes[v.home].Kind == ir.MemberScope && !f.Rules.FixedTypes {
		return all
	}
	if u.at != 0 {
		if own, always := e.reachingIn(v, user, u.at); always { // assigned on every way, in this very function
			return own
		}
	}
	if f.IsLocal(v.home) || f.Scopes[v.home].Kind == ir.MemberScope { // a closure or a method may run at any time
		return all
	}
	atEnd, _ := e.reachingIn(v, owner, ir.ExprID(len(f.Exprs))) // functions run once the module has
	return append(atEnd, v.elsewhere...)
}

// reachingIn returns the binds, of those in one function, that reach an expression of it, and
// reports whether every way to it has one.
func (e *names) reachingIn(v *variable, function ir.DeclID, at ir.ExprID) (binds []int32, always bool) {
	if v.assigners == nil {
		v.sortByFunction()
	}
	a := v.assigners[function]
	if a == nil {
		return nil, false
	}
	if a.flow == nil {
		a.flow = e.graphOf(index.Def{File: v.file, ID: function}).Variable(a.rows, maxAssignments+1)
	}
	reach := a.flow.At(at)
	for _, row := range reach.Rows {
		binds = append(binds, v.file.Stmts[row].X)
	}
	return binds, !reach.Outer
}

// maxBlocks is about how many blocks of control flow outlive their pass.
const maxBlocks = 1 << 17

func (e *names) graphOf(function index.Def) *cfg.Graph {
	g := e.graphs[function]
	if g == nil {
		g = cfg.New(function.File.File, function.ID)
		e.graphs[function], e.blocks = g, e.blocks+len(g.Blocks)
	}
	return g
}

func (v *variable) sortByFunction() {
	f := v.file
	v.assigners = map[ir.DeclID]*assigner{}
	for _, i := range v.binds {
		b := &f.AllBinds[i]
		function := f.Scopes[b.Scope].Decl
		if (function != f.Scopes[v.home].Decl || b.Stmt == 0) && len(v.elsewhere) <= maxAssignments {
			v.elsewhere = append(v.elsewhere, i)
		}
		if b.Stmt == 0 || b.Value == 0 && b.Type != 0 && !f.Rules.FixedTypes { // `x: int` assigns nothing
			continue
		}
		if v.assigners[function] == nil {
			v.assigners[function] = &assigner{}
		}
		v.assigners[function].rows = append(v.assigners[function].rows, b.Stmt)
	}
	for _, a := range v.assigners {
		slices.Sort(a.rows)
	}
}
