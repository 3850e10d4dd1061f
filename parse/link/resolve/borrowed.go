package resolve

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

func (r resolver) Borrowings() (found []Link) {
	f := r.view.File
	add := func(ed Edge, v *value.Value) {
		if v.Kind == value.External || v.Kind == value.Foreign && ed.Kind == graph.TypeUses || v.File != nil && v.File.Prelude && v.Decl().Name != 0 && r.isOfFramework(v) {
			found = append(found, Link{ed, Target{Kind: ExternalTarget, Name: r.libraries.nameOf(v)}})
		}
	}
	for i, s := range f.Sites {
		r.cells.BeginTask()
		ed := Edge{Site: int32(i), From: f.Scopes[s.Scope].Decl, Kind: graph.Calls}
		switch kind := f.Exprs[s.Expr].Kind; {
		case s.Kind == ir.ImpliedSite && (kind == ir.Call || kind == ir.New && !f.Rules.CallConverts) && !r.raisesObject(s.Expr):
			for _, v := range r.calls.callees(call{File: f, ID: s.Expr}) {
				if !v.Is(value.Indirect) {
					add(ed, v)
				}
			}
		case s.Kind == ir.ReferenceSite && r.mayNameLibrary(s.Expr):
			ed.Kind = graph.References
			for _, v := range r.resolve(f, s.Expr, valueSpace) {
				if v.Kind == value.External && index.LastSegment(v.Name) == f.LastName(s.Expr) || r.isImportedAs(s.Expr, v) || value.IsDirectFunction(v) {
					add(ed, v)
				}
			}
		}
	}
	var addTypes func(ed Edge, types value.Set)
	addTypes = func(ed Edge, types value.Set) {
		for _, t := range types {
			if t.Kind == value.Foreign || t.Kind == value.Instance {
				add(ed, t)
			}
			for _, arg := range t.Args {
				addTypes(ed, arg)
			}
		}
	}
	for id := range ir.DeclID(len(f.Decls)) {
		if d := &f.Decls[id]; d.Kind == ir.Function && d.IsNode() {
			r.cells.BeginTask()
			ed := Edge{Site: -1, From: id, Kind: graph.TypeUses}
			for _, p := range f.ParamsOf(id) {
				addTypes(ed, r.types.typeOf(f, p.Type))
			}
			addTypes(ed, r.types.typeOf(f, d.Type))
		}
	}
	return found
}

// raisesObject reports whether an implied call would make what is raised, though that is made already.
func (e *Evaluator) raisesObject(call ir.ExprID) bool {
	f := e.view.File
	callee := f.Exprs[f.Exprs[call].X()]
	return callee.Kind == ir.Meta && e.eval(f, callee.X()).Any(func(v *value.Value) bool { return v.Kind == value.Foreign })
}

// isImportedAs reports whether a name is an import's own for something outside, and does not merely hold that.
func (e *Evaluator) isImportedAs(id ir.ExprID, v *value.Value) bool {
	x := e.view.File.Exprs[id]
	return v.Kind == value.External && x.Kind == ir.Name && e.view.File.IsImported(x)
}

// isOfFramework reports whether a prelude's declaration is of a module that has to be imported.
func (e *Evaluator) isOfFramework(v *value.Value) bool {
	return !slices.Contains(e.view.Globals(), v.File)
}

// mayNameLibrary reports whether a value is taken from an import, or is a variable's member that is passed on or
// may be a property. Any other is seldom a function, and there are many.
func (e *Evaluator) mayNameLibrary(id ir.ExprID) bool {
	f := e.view.File
	x := f.Exprs[id]
	isMember := x.Kind == ir.Path || x.Kind == ir.Member && (f.RoleOf(id).Passed != 0 || !f.Rules.FixedMembers)
	for x.Kind == ir.Member || x.Kind == ir.Path || x.Kind == ir.Apply || x.Kind == ir.Narrowed || x.Kind == ir.Excluded {
		x = f.Exprs[x.X()]
	}
	if x.Kind != ir.Name {
		return x.Kind == ir.Imported || isMember && (x.Kind == ir.Self || x.Kind == ir.Super)
	}
	return isMember || len(f.EntriesOf(x)) == 0 || f.IsImported(x)
}

func (r resolver) Origins(name string) (origins []string) {
	f := r.view.File
	if len(f.Wildcards) == 0 {
		return nil
	}
	r.cells.BeginTask()
	first := name[:max(strings.IndexAny(name+".", ".:("), 0)]
	if _, isImported := r.view.SelfNamed(f, first); isImported || f.Declares(first) || r.view.Root(f, first) != (ir.Target{}) || r.names.global(first, typeSpace) != nil ||
		!r.names.outer(f, first, typeSpace).Any(func(v *value.Value) bool { return v.Kind == value.External && v.Name == first }) ||
		slices.ContainsFunc(f.Targets, func(t ir.Target) bool { return t.External != "" && strings.HasPrefix(name, t.External) }) {
		return nil
	}
	for _, w := range f.Wildcards {
		for _, from := range r.names.wildcardSources(f, w) {
			if from.Kind == value.External && !slices.Contains(origins, from.Name) {
				origins = append(origins, from.Name)
			}
		}
	}
	return origins
}

func (r resolver) CallsObject(at index.Expr) bool {
	r.ask(at)
	return r.calls.callees(call(at)).Any(func(v *value.Value) bool { return v.Kind == value.External && v.Is(value.Indirect) })
}

func (r resolver) Extension(at index.Expr) string {
	r.ask(at)
	f := at.File
	callee := f.Exprs[f.Plain(f.Exprs[at.ID].X())]
	if callee.Kind != ir.Member || len(r.view.Bound(f, 0, f.Str(ir.Str(callee.B)))) == 0 {
		return ""
	}
	if found := r.names.lookup(f, ir.Str(callee.B), use{plain: true}, callSpace); len(found) == 1 && found[0].Kind == value.External {
		return found[0].Name
	}
	return ""
}

func (r resolver) ArgumentTypes(at index.Expr) (types []PlainType) {
	r.ask(at)
	for _, arg := range call(at).arguments() {
		var t PlainType
		if at.File.Exprs[arg].Kind != ir.Call || !at.File.Test { // or each assertion would be resolved again
			t = r.plainType(r.types.concrete(r.eval(at.File, arg)).FlatMap(r.widen))
		}
		types = append(types, t)
	}
	return types
}

func (r resolver) ParameterTypes(fn index.Def) (types []PlainType) {
	r.ask(index.Expr{File: fn.File})
	for _, p := range fn.File.ParamsOf(fn.ID) {
		types = append(types, r.plainType(r.types.typeOf(fn.File, p.Type)))
	}
	return types
}

func (e *Evaluator) plainType(values value.Set) PlainType {
	rules := e.view.File.Rules
	if len(values) != 1 {
		return PlainType{}
	}
	v := values[0]
	t := PlainType{Name: v.TypeName(), IsOurs: v.IsOurs()}
	switch {
	case v.Kind != value.Instance && v.Kind != value.Foreign, v.IsBuiltin(rules.Null), strings.Contains(t.Name, "("), t.Name == "":
		return PlainType{}
	case v.IsBuiltin(rules.Sequence) && len(v.Args) == 1:
		if item := e.plainType(v.Args[0]); item.Name != "" {
			return PlainType{Name: item.Name + "[]", IsBasic: true}
		}
		return PlainType{}
	}
	t.IsBasic = v.IsBuiltin(rules.String) || rules.Primitives[t.Name] != nil && t.Name[0] >= 'a'
	return t
}
