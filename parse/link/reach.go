package link

import (
	"slices"
	"sort"

	"github.com/trailmark-mcp/trailmark/parse/cfg"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// variable is the binds of one name in one scope that can answer a use.
type variable struct {
	file        *file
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
	binds []int32
	flow  *cfg.Variable
}

type variableKey struct {
	file  *file
	first int32
	space space
	whole bool
}

func (v *variable) key(sp space) uint64 {
	return mix(mix(v.file.hash, uint64(v.binds[0])<<2|uint64(sp)), uint64(len(v.binds)))
}

func (f *file) newVariable(binds []int32, home ir.ScopeID) variable {
	if len(binds) > 1 && (f.Scopes[home].Kind == ir.MemberScope && f.binds[binds[0]].Kind == ir.Define || f.binds[binds[1]].Flags&(ir.Getter|ir.Setter) != 0) {
		binds = slices.DeleteFunc(binds, func(i int32) bool { return f.binds[i].Kind == ir.Assign }) // assigning a property declares nothing
	}
	v := variable{file: f, home: home, binds: binds, definesOnly: true}
	for _, i := range binds {
		b := &f.binds[i]
		v.definesOnly = v.definesOnly && (b.Kind == ir.Define || b.Kind == ir.Link)
		if v.annotated == nil && !f.rules.StaticTypes && f.isAnnotated(b) {
			v.annotated = b
		}
	}
	return v
}

// variableAt returns the variable that a use means among the entries of one name in one
// scope. A name may be declared again there:
//
//	let text = read(); let text = text.trim();
func (e *evaluator) variableAt(f *file, entries []entry, u use, sp space) *variable {
	key := variableKey{file: f, first: entries[0].bind, space: sp, whole: true}
	if f.ordered(entries[0].home) && u.at != 0 {
		key.first, key.whole = -entries[0].bind-1, false
		if passed := sort.Search(len(entries), func(i int) bool { return f.binds[entries[i].bind].At > u.at }); passed > 0 {
			if at := passed - 1 - int(entries[passed-1].sinceDeclared); at >= 0 {
				key.first = entries[at].bind
				if f.suits(&f.binds[key.first], entries[at].home, sp) == suitable {
					entries = entries[at:]
				}
			}
		}
	}
	v := e.variables[key]
	if v == nil {
		v = new(f.newVariable(f.applicable(nil, entries, u, sp), entries[0].home))
		e.variables[key] = v
	}
	return v
}

// reaching returns the binds whose value a use may see. It has more than maxAssignments
// only to say that there are more.
func (e *evaluator) reaching(v *variable, u use) []int32 {
	f := v.file
	owner, user := f.Scopes[v.home].Decl, f.Scopes[u.scope].Decl
	all := v.binds[:min(len(v.binds), maxAssignments+1)]
	if len(v.binds) == 0 || len(v.binds) == 1 && (u.at == 0 || user != owner || f.binds[v.binds[0]].At <= u.at || f.rules.StaticTypes) {
		return all
	}
	if u.at != 0 && user == owner {
		return append(slices.Clip(e.reachingIn(v, owner, u.at).Binds), v.elsewhere...)
	}
	if f.Scopes[v.home].Kind == ir.MemberScope && !f.rules.StaticTypes {
		return all
	}
	if u.at != 0 {
		if own := e.reachingIn(v, user, u.at); !own.Outer { // assigned on every way, in this very function
			return own.Binds
		}
	}
	if f.isLocal(v.home) || f.Scopes[v.home].Kind == ir.MemberScope { // a closure or a method may run at any time
		return all
	}
	atEnd := e.reachingIn(v, owner, ir.ExprID(len(f.Exprs))) // functions run once the module has
	return append(slices.Clip(atEnd.Binds), v.elsewhere...)
}

// reachingIn returns the binds, of those in one function, that reach an expression of it.
func (e *evaluator) reachingIn(v *variable, function ir.DeclID, at ir.ExprID) cfg.Reach {
	if v.assigners == nil {
		v.sortByFunction()
	}
	a := v.assigners[function]
	if a == nil {
		return cfg.Reach{Outer: true}
	}
	if a.flow == nil {
		s := sym{v.file, function}
		if e.graphs[s] == nil {
			e.graphs[s] = cfg.New(v.file.File, function)
		}
		a.flow = e.graphs[s].Variable(a.binds, maxAssignments+1)
	}
	return a.flow.At(at)
}

func (v *variable) sortByFunction() {
	f := v.file
	v.assigners = map[ir.DeclID]*assigner{}
	for _, i := range v.binds {
		b := &f.binds[i]
		function := f.Scopes[b.Scope].Decl
		if (function != f.Scopes[v.home].Decl || b.Stmt == 0) && len(v.elsewhere) <= maxAssignments {
			v.elsewhere = append(v.elsewhere, i)
		}
		if b.Stmt == 0 || b.Value == 0 && b.Type != 0 && !f.rules.StaticTypes { // `x: int` assigns nothing
			continue
		}
		if v.assigners[function] == nil {
			v.assigners[function] = &assigner{}
		}
		v.assigners[function].binds = append(v.assigners[function].binds, i)
	}
	for _, a := range v.assigners {
		slices.Sort(a.binds)
	}
}
