package resolve

import (
	"path"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// supplied returns what a Supplied parameter is handed: what its supplier returns, or else yields.
//
//	def test_starts(device): device.start()
//	def list_users(db=Depends(connect)): db.query()
func (e *calls) supplied(fn index.Def, p *ir.Param) value.Set {
	f := fn.File
	var suppliers value.Set
	if x := f.Exprs[f.Plain(p.Default)]; x.Kind == ir.Call && len(f.List(x.Items())) > 0 {
		suppliers = e.types.concrete(e.eval(f, f.List(x.Items())[0])).FlatMap(e.callables)
	} else if p.Default == 0 {
		suppliers = e.suppliers(fn, f.Str(p.Name))
	}
	return suppliers.FlatMap(func(v *value.Value) value.Set {
		if v.IsOutside() {
			return nil
		}
		result := e.resultOf(v, call{})
		if v.Kind == value.Function && slices.ContainsFunc(e.view.Returns(v.Def), func(r ir.Return) bool { return r.Yield }) {
			return e.containers.elements(result)
		} else if v.Decl().Is(ir.Async) {
			return e.containers.unwrap(result)
		}
		return result
	}).With(value.Inferred|value.Indirect, 0)
}

// suppliers returns the nearest functions that supply a name to another: those of its classes, of its
// file, or of a file that shares with a folder around it. One that supplies a name may ask for the one that it hides.
func (e *calls) suppliers(asker index.Def, name string) value.Set {
	declared := []string{name}
	for _, renamed := range e.view.Listed(index.Listing{Kind: index.RenamedSuppliers, Name: name}, nil) {
		if !slices.Contains(declared, renamed.Member) {
			declared = append(declared, renamed.Member)
		}
	}
	supplies := func(v *value.Value) bool {
		return v.Kind == value.Function && v.Def != asker &&
			slices.ContainsFunc(e.view.Listed(index.Listing{Kind: index.SuppliersIn, Owner: v.File.Path, Name: name}, nil), func(s index.Listed) bool { return s.Def == v.Def })
	}
	holders := e.holdersOfSuppliers(asker)
	for _, holder := range holders[max(0, slices.Index(holders, asker.Parent())):] {
		for _, as := range declared {
			var found value.Set
			if holder.ID == 0 {
				found = e.names.inFile(holder.File, as, valueSpace)
			} else {
				found = e.members.own(holder, as, valueSpace)
			}
			if found = found.Filter(supplies); len(found) > 0 {
				return found
			}
		}
	}
	// Outside the tests, a supplier is of a plug-in that some manifest installs.
	if installed := e.view.Listed(index.Listing{Kind: index.SuppliersIn, Name: name}, nil); len(installed) == 1 {
		return e.names.inFile(installed[0].File, installed[0].Member, valueSpace).Filter(supplies)
	}
	return nil
}

// holdersOfSuppliers returns the classes and the modules whose suppliers a function sees, the nearest first.
func (e *calls) holdersOfSuppliers(asker index.Def) (holders []index.Def) {
	for class := asker.Parent(); class.ID != 0; class = class.Parent() {
		if class.Decl().Kind == ir.Class {
			for _, a := range e.types.ancestry(class).Filter((*value.Value).IsOurs) {
				holders = append(holders, a.Def)
			}
		}
	}
	holders = append(holders, index.Def{File: asker.File})
	for folder := asker.File.Path; folder != "." && folder != "/"; {
		folder = path.Dir(folder)
		for _, sharing := range e.view.Listed(index.Listing{Kind: index.SharingWith, Owner: folder}, nil) {
			holders = append(holders, sharing.Def)
		}
	}
	return holders
}

func (r resolver) Suppliers(asker index.Def, name string) (found []index.Def) {
	r.ask(index.Expr{File: asker.File})
	names := []string{name}
	if name == "" {
		names = r.calls.standingSupplies(asker)
	}
	for _, name := range names {
		for _, v := range r.calls.suppliers(asker, name) {
			found = append(found, v.Def)
		}
	}
	return found
}

// standingSupplies returns the names of the suppliers that run for a test unasked.
func (e *calls) standingSupplies(test index.Def) (names []string) {
	importable := e.view.Listed(index.Listing{Kind: index.StandingSuppliers}, nil)
	for _, holder := range e.holdersOfSuppliers(test) {
		for _, s := range e.view.Listed(index.Listing{Kind: index.StandingSuppliers, Owner: holder.File.Path}, nil) {
			if s.Parent() == holder {
				names = append(names, s.Member)
			}
		}
		for _, s := range importable {
			if holder.ID == 0 && e.names.inFile(holder.File, s.Name(), valueSpace).Any(func(v *value.Value) bool { return v.Def == s.Def }) {
				names = append(names, s.Member)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
