package link

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// A guest is a namespace whose members belong to a unit other than its file's: one
// that it names, or where types are static, one that all its Partial parts make up.
func (s sym) isGuest() bool {
	d := s.decl()
	return d.Kind == ir.Namespace && (d.Type != 0 || d.Is(ir.Partial) && s.file.rules.StaticTypes && !s.file.prelude)
}

// namespaceMark joins the key of a unit and the path of a namespace within it.
const namespaceMark = "\x01"

// unitAround returns the unit that the top-level names around a scope belong to.
func (f *file) unitAround(scope ir.ScopeID) string {
	for s := (sym{f, f.Scopes[scope].Decl}); s.id != 0; s = s.parent() {
		if x := f.Exprs[s.decl().Type]; s.isGuest() && x.Kind == ir.Imported {
			return f.targets[x.A].Unit
		} else if s.isGuest() {
			return f.unitAround(s.decl().Scope) + namespaceMark + s.name()
		}
	}
	return f.unit
}

// anyName is the name under which a guest is listed if it has Wildcards.
const anyName = "*"

func (f *file) indexGuest(s sym, list func(owner string, a attachment)) {
	body := s.decl().Body
	prefix := guestsOf + f.unitAround(body) + " "
	for name, str := range f.names {
		if len(inScope(f.group(str), body)) > 0 {
			list(prefix+name, attachment{sym: s})
		}
	}
	if s.decl().Type == 0 && slices.ContainsFunc(f.Wildcards, func(w ir.Wildcard) bool { return w.Scope == body }) {
		list(prefix+anyName, attachment{sym: s})
	}
}

// guests returns the namespaces, in files of other units, that add a name to a unit.
func (e *evaluator) guests(key, name string) []attachment {
	if e.pass.file.rules.UnitMembers || e.pass.file.rules.Reexports {
		return nil
	}
	return e.attachedTo(&value{}, guestsOf+key+" "+e.pass.file.folded(name), "")
}

// fromGuests returns what the guests of a unit offer under a name to a file.
func (e *evaluator) fromGuests(key string, from *file, name string, sp space) set {
	var found, private set
	for _, a := range e.guests(key, name) {
		entries := a.file.bound(a.decl().Body, name)
		b := &a.file.binds[entries[0].bind]
		if b.Kind == ir.Link && a.decl().Type != 0 && a.file != from {
			continue
		}
		switch values := e.variable(a.file, entries, use{}, sp); {
		case values == nil:
		case b.Flags&ir.Internal == 0 || a.decl().Type != 0 && a.file == from:
			if found = present(found.union(values)); values.any(func(v *value) bool { return v.kind == module }) {
				return found // every part of a namespace gives the same
			}
		case a.file == from || e.included(from).has(fileValue(a.file)):
			private = present(private.union(values))
		}
	}
	if private != nil && !from.rules.Overloading || private.any(func(v *value) bool { return v.kind != function }) {
		return private
	}
	if private != nil {
		found = present(private.union(found))
	}
	if i := strings.LastIndex(key, namespaceMark); i >= 0 && sp != typeSpace { // defined outside it, under a qualified name
		for _, a := range e.attachedTo(&value{}, key[i+1:], name) {
			if e.resolve(a.file, a.decl().Owner, typeSpace).any(func(v *value) bool { return v.kind == module && v.name == key }) {
				found = found.union(e.declared(a.sym))
			}
		}
	}
	if found == nil && strings.Contains(key, namespaceMark) {
		for _, a := range e.guests(key, anyName) {
			if found == nil && (a.file == from || e.included(from).has(fileValue(a.file))) {
				found = e.fromWildcards(a.file, a.decl().Body, name, sp, nil)
			}
		}
	}
	return found
}

func fileValue(f *file) *value { return &value{kind: module, sym: sym{file: f}, hash: f.hash} }

// included returns the files that f includes, directly or not.
func (e *evaluator) included(f *file) set {
	return e.memo(partsOfDecl, ^f.hash, func() set {
		found := set{fileValue(f)}
		for next := 0; next < len(found); next++ {
			for _, t := range found[next].file.targets {
				if t.File != "" {
					for _, v := range e.target(t) {
						found = found.add(fileValue(v.file))
					}
				}
			}
		}
		return found
	})
}

// byArguments seeks a function in the namespaces of the types of a call's arguments.
func (e *evaluator) byArguments(c call, name string) set {
	var found set
	for _, v := range e.unionOf(c.file, c.expr().Items(), e.eval).filter((*value).isOurs) {
		found = found.union(e.inUnit(v.file.unitAround(v.decl().Scope), nil, name, callSpace))
	}
	return found
}
