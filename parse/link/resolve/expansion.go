package resolve

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// expansion works out types through the macros of one place, with each parameter replaced by its
// argument. Only a Resolver does so: it costs too much for each call of a scan.
//
//	#define STATE(L) ((L)->global)
//	STATE(main)->seed  // global.seed
type expansion struct {
	*Evaluator
	site  *index.File // where the outermost macro is used
	steps int
}

// maxExpansion bounds how many expressions one expansion visits.
const maxExpansion = 512

// frame is one use of a macro. The nil frame is code outside any.
type frame struct {
	macro *value.Value
	use   call
	outer *frame
}

// argument returns what is given for the parameter of a name, if the macro has one.
func (fr *frame) argument(name ir.Str) (arg ir.ExprID, ok bool) {
	if fr == nil {
		return 0, false
	}
	params := fr.macro.File.ParamsOf(fr.macro.ID)
	for given, i := range matched(fr.macro, fr.use) {
		if i >= 0 && params[i].Name == name {
			return given, true
		}
	}
	return 0, false
}

func (x *expansion) step() bool {
	if x.steps++; x.steps > maxExpansion {
		x.cells.Cut(value.TooDeep)
	}
	return x.steps <= maxExpansion
}

func (x *expansion) valueOf(f *index.File, id ir.ExprID, fr *frame) (found value.Set) {
	if !x.step() {
		return nil
	}
	switch e := f.Exprs[id]; {
	case e.Kind == ir.Name:
		if arg, ok := fr.argument(ir.Str(e.A)); ok {
			return x.valueOf(fr.use.File, arg, fr.outer)
		}
		for _, v := range x.macros(x.site, f.Str(ir.Str(e.A))) {
			found = found.Union(x.valueOf(v.File, v.File.AllBinds[v.Position].Value, nil))
		}
	case e.Kind == ir.Member:
		return x.fields(x.valueOf(f, e.X(), fr), x.spelling(f, ir.Str(e.B), fr), valueSpace)
	case e.Op == ir.Dereference, e.Op == ir.AddressOf, e.Op == ir.Add, e.Op == ir.Subtract:
		return x.valueOf(f, e.X(), fr)
	case e.Kind == ir.Union:
		return x.unionOf(f, e.Items(), func(f *index.File, item ir.ExprID) value.Set { return x.valueOf(f, item, fr) })
	case e.Kind == ir.Cast && f.Exprs[e.Y()].Kind == ir.Name:
		if _, ok := fr.argument(ir.Str(f.Exprs[e.Y()].A)); ok {
			return x.valueOf(f, e.Y(), fr).FlatMap(x.calls.instancesOrSelf)
		}
	case e.Kind == ir.Call:
		if callee := f.Exprs[e.X()]; callee.Kind == ir.Name {
			if _, ok := fr.argument(ir.Str(callee.A)); ok { // `(type)(x)` may be read as a call
				return x.types.instances(x.valueOf(f, e.X(), fr).Filter(func(v *value.Value) bool { return v.Kind == value.Class }))
			}
		}
		for _, inner := range x.frames(call{File: f, ID: id}, fr) {
			for _, r := range x.view.Returns(inner.macro.Def) {
				found = value.Present(found.Union(x.valueOf(inner.macro.File, r.Value, inner)))
			}
		}
	}
	if found != nil {
		return found
	}
	return x.eval(f, id)
}

// fields returns a member of some values. Each build may have its own macro that lists fields, so all count.
func (x *expansion) fields(receivers value.Set, name string, sp space) value.Set {
	found := x.members.of(receivers, name, sp)
	for _, r := range x.types.concrete(receivers).FlatMap(x.calls.instancesOrSelf).Filter((*value.Value).IsOurs) {
		for _, a := range x.types.ancestry(r.Def)[1:] {
			if a.IsOurs() && a.Decl().Is(ir.Anonymous) {
				found = slices.Clip(found).Union(x.members.own(a.Def, name, sp))
			}
		}
	}
	return found
}

// spelling returns the name that is written in the place of one, which may be a parameter.
func (x *expansion) spelling(f *index.File, name ir.Str, fr *frame) string {
	if arg, ok := fr.argument(name); ok && fr.use.File.Exprs[arg].Kind == ir.Name {
		return x.spelling(fr.use.File, ir.Str(fr.use.File.Exprs[arg].A), fr.outer)
	}
	return f.Str(name)
}

// frames returns one for each macro that a call may be a use of. The names in a macro are
// sought where it is used, if its own file lacks them.
func (x *expansion) frames(c call, outer *frame) (found []*frame) {
	callees := x.calls.callees(c)
	if !callees.Any(isInside) && c.File != x.site && c.File.Exprs[c.expr().X()].Kind == ir.Name {
		name := c.File.LastName(c.ID)
		callees = x.names.boundIn(x.names.inSight(x.site, name), x.site, name, callSpace)
	}
	for _, macro := range callees.Filter(isMacro) {
		x.view.Touch(macro.File)
		found = append(found, &frame{macro, c, outer})
	}
	return found
}

// owners returns what the macros of a call take an argument for a member of, if they do.
func (x *expansion) owners(f *index.File, argument ir.ExprID, fr *frame) (found value.Set, ok bool) {
	c := call{File: f, ID: f.RoleOf(argument).Passed}
	if c.ID == 0 || !x.step() {
		return nil, false
	}
	for _, inner := range x.frames(c, fr) {
		within, code := inner.macro.File, inner.macro.Decl().Code
		isGiven := func(name int32) bool {
			arg, ok := inner.argument(ir.Str(name))
			return ok && arg == argument
		}
		for id := within.Stmts[code.Start].At; id < within.Stmts[code.End].At; id++ {
			if e := within.Exprs[id]; e.Kind == ir.Member && isGiven(e.B) {
				found, ok = found.Union(x.valueOf(within, e.X(), inner)), true
			} else if e.Kind == ir.Name && isGiven(e.A) {
				deeper, isMember := x.owners(within, id, inner)
				found, ok = found.Union(deeper), ok || isMember
			}
			if len(found) > 0 {
				break
			}
		}
	}
	return found, ok
}
