package resolve

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// of returns a member of each receiver, or nil if none has it.
func (e *members) of(receivers value.Set, name string, sp space) value.Set {
	if e.flows.tooMany(e.types.concrete(receivers)) {
		return nil
	}
	var found value.Set
	for _, r := range receivers {
		targets := r.Alone()
		if r.Kind == value.Class && (r.Decl().Kind == ir.TypeParam || r.Decl().Kind == ir.Alias) {
			targets = value.ClassesOf(e.types.instances(targets))
			if len(targets) == 1 && targets[0].Kind == value.TypeParam {
				r = targets[0].With(0, value.AsClass)
			}
		}
		targets = e.types.concrete(targets)
		if len(targets) == 0 && r.Kind == value.TypeParam {
			targets = e.names.builtinInstance(r.File.Rules.Top)
		}
		for _, v := range targets {
			self := v
			if r.Kind == value.TypeParam {
				self = r
			}
			m := e.cells.Get(boundByName+memo.Topic(sp), index.Mix(index.Mix(v.Hash, self.Hash), index.HashOf(name)), func() value.Set { return e.member(v, self, name, sp, 0).Like(v) })
			if m != nil {
				found = value.Present(found.Union(m))
			}
		}
	}
	return found
}

const maxDerefs = 4

// member returns a member of v, or nil if it has none. Methods are bound to self.
func (e *members) member(v, self *value.Value, name string, sp space, derefs int) value.Set {
	rules := e.view.File.Rules
	switch v.Kind {
	case value.Module:
		return e.moduleMember(v, name, sp)
	case value.External, value.Foreign:
		if f := e.view.Prelude(v.Name); f != nil && v.Kind == value.External {
			if found := e.names.inFile(f, name, sp); found != nil {
				return found
			}
		}
		if name == rules.DefaultExport && v.Kind == value.External {
			return v.Alone()
		}
		if found := e.heldMember(v, name, sp); found != nil {
			return found
		}
		if found := e.attachedMember(e.types.instances(v.Alone())[0], name, sp); found != nil {
			return e.bindTo(found, v, self)
		}
		if found := e.extendedMember(v, self, name, sp); found != nil {
			return found
		}
		if found := e.heldField(v, name, sp); found != nil {
			return found
		}
		return e.externalMember(v, name)
	case value.Constant, value.Tuple:
		if i, ok := position(name); ok && v.Kind == value.Tuple {
			return value.Present(e.containers.part(v.Alone(), i))
		}
		return e.of(e.containers.asInstances(v), name, sp)
	case value.Function:
		return e.functionMember(v, name, sp)
	}
	if v.IsBuiltin(rules.Null) {
		return nil
	}
	if found := e.visibleMember(v, self, name, sp); found != nil {
		return found
	}
	if e.flows.isOpen(v) {
		return e.flows.added(v, name)
	}
	if found := e.flows.stored(v, name); len(found) > 0 {
		return found
	}
	var behind value.Set
	if v.Kind == value.Instance {
		behind = e.memberBehind(v, self, name, sp, derefs)
	}
	if behind == nil || behind.Any(func(m *value.Value) bool { return m.Kind == value.External }) {
		if found := e.blanketMember(v, self, name, sp); found != nil {
			return found
		}
	}
	if behind != nil {
		return behind
	}
	found := e.undeclaredMember(v, self, name, sp)
	if v.Is(value.Self) && !v.Is(value.Super) && !rules.FixedMembers && !found.Any(func(m *value.Value) bool { return m.Kind != value.External }) {
		if below := e.memberOfSubtypes(v, v.Def, name, sp, 0); len(below) > 0 {
			return below.Union(found)
		}
	}
	return found
}

// memberBehind returns a member of the first of the values behind v that has it.
func (e *members) memberBehind(v, self *value.Value, name string, sp space, derefs int) value.Set {
	for _, written := range e.behindAs(v, self) {
		for _, target := range e.types.concrete(written.Alone()) {
			if derefs == maxDerefs {
				e.cells.Cut(value.TooDeep)
				return nil
			}
			if self = target; written.Kind == value.TypeParam {
				self = written
			}
			if found := e.member(target, self, name, sp, derefs+1); found != nil {
				return found
			}
		}
	}
	return nil
}

// heldField returns a field of what a library's type holds. Such a type seldom shows fields of its own,
// and often dereferences.
//
//	fn bump(tally: lock::Guard<Tally>) { tally.count += 1 }  // Tally.count
func (e *members) heldField(v *value.Value, name string, sp space) value.Set {
	rules := e.view.File.Rules
	if _, isPosition := position(name); isPosition || v.Kind != value.Foreign || !sp.isValue() || rules.DerefMember == "" || !rules.SeparateMethodNames || !v.HoldsOurs() {
		return nil
	}
	found := e.of(slices.Concat(v.Args...), name, sp)
	if len(found) == 0 || found.Any(value.IsMethod) || found.Any(func(m *value.Value) bool { return m.Kind == value.External }) {
		return nil
	}
	return found.With(value.Inferred, 0)
}

// Past these bounds a type has too many kinds for its subtypes to say much.
const (
	maxSubtypes    = 32
	maxGenerations = 3
)

// memberOfSubtypes returns a member of the subtypes of base, for the Self v.
//
//	class Base:
//	    def run(self): self.step()  # Job.step
//	class Job(Base):
//	    def step(self): …
func (e *members) memberOfSubtypes(v *value.Value, base index.Def, name string, sp space, generation int) value.Set {
	listing := index.Listing{Kind: index.SubtypesOf, Owner: base.File.Folded(base.Name())}
	if count := e.view.Count(listing, v.File); count > maxSubtypes || count > 0 && generation == maxGenerations {
		e.cells.Cut(value.TooManyRelatedTypes)
		return nil
	}
	var found value.Set
	for _, a := range e.view.Listed(listing, v.File) {
		subtype := e.types.ownInstance(e.view.Main(a.Def))
		i := slices.IndexFunc(e.types.ancestry(subtype.Def), func(ancestor *value.Value) bool { return ancestor.Def == base })
		if i <= 0 || !e.flows.mayUse(subtype) {
			continue
		}
		if v.Kind == value.Class || e.types.ancestry(subtype.Def)[i].Is(value.ClassSide) {
			subtype = value.ClassesOf(subtype.Alone())[0]
		}
		if own := e.declaredMember(subtype, subtype, name, sp); own != nil {
			found = found.Union(own.With(value.Inferred, 0))
		} else {
			found = found.Union(e.memberOfSubtypes(v, subtype.Def, name, sp, generation+1))
		}
	}
	return found
}

// behind returns the values whose members v shows as its own when it has none of a name.
//
//	impl Deref for Shared { type Target = Store; }  // shared.save() is Store::save
func (e *members) behind(v *value.Value) value.Set { return e.behindAs(v, v) }

// behindAs is behind, for a v that may be the bound of the type parameter self.
func (e *members) behindAs(v, self *value.Value) value.Set {
	if self.Kind != value.TypeParam {
		self = v
	}
	if v.Decl().Kind == ir.Object {
		return e.types.expectedOfLiteral(v.Def)
	}
	if deref := v.File.Rules.DerefMember; deref != "" {
		if target := e.declaredMember(v, self, deref, typeSpace); target != nil {
			return e.types.instances(target)
		}
	}
	return e.types.underlying(v)
}

func (e *members) moduleMember(m *value.Value, name string, sp space) value.Set {
	rules := e.view.File.Rules
	found := e.cells.Get(memberByName+memo.Topic(sp), index.Mix(m.Hash, index.HashOf(name)), func() value.Set {
		if m.File != nil && rules.DefaultExport != "" && e.view.Unit(m.Name).HasSeveral() { // one variant of a module
			return e.names.inFile(m.File, name, sp)
		}
		found := e.names.inUnit(m.Name, nil, name, sp)
		if rules.TextualInclusion && !index.IsPreludeUnit(m.Name) {
			if made := e.names.orMade(found, e.asker(), name, sp); !made.Any(func(v *value.Value) bool { return v.File != nil && v.File.UnitAround(v.Decl().Scope) != m.Name }) {
				found = made
			}
		}
		if len(found) > 0 || index.IsPreludeUnit(m.Name) {
			return found
		}
		if path := index.NamespacePath(m.Name); path != nil && found == nil { // the rest of it is a library's
			outside := value.Seal(value.Value{Kind: value.External, Name: strings.Join(path, rules.Separator)})
			return e.member(outside, outside, name, sp, 0)
		}
		if child := e.names.target(e.view.Child(m.Name, name)); child != nil {
			return child
		}
		if found != nil || name != rules.DefaultExport {
			return found
		}
		return m.Alone().Union(e.names.inUnit(m.Name, nil, ir.WholeModule, valueSpace))
	})
	if found == nil && !rules.FixedMembers {
		if stored := e.flows.stored(m, name); len(stored) > 0 {
			return stored
		}
	}
	return found
}

func (e *members) functionMember(fn *value.Value, name string, sp space) value.Set {
	if name == e.view.File.Rules.CallMember {
		return fn.Alone()
	}
	if found := e.flows.stored(fn, name); len(found) > 0 {
		return found
	}
	if wrapper := e.view.Wrapper(fn.Def); wrapper != 0 {
		if found := e.of(e.types.concrete(e.eval(fn.File, wrapper)).Filter(func(v *value.Value) bool { return v.Kind != value.Function }), name, sp); found != nil {
			return found
		}
	}
	if fn.File.Rules.FixedMembers {
		return e.blanketMember(fn, fn, name, sp)
	}
	return value.One(value.Value{Kind: value.External, Name: "function" + fn.File.Rules.Separator + name, Flags: value.Loose})
}

// declaredMember returns a member that the type of v declares or inherits.
func (e *members) declaredMember(v, self *value.Value, name string, sp space) value.Set {
	key := index.Mix(index.Mix(v.Key(), index.HashOf(name)), uint64(v.Flags&value.Super)<<1|uint64(v.Kind))
	particular := v.File.Rules.SeparateMethodNames && len(e.containers.typeArgumentsOf(v)) > 0 && len(e.attached(v, index.MembersNamed, name)) > 0
	if particular { // an Extension may be for some type arguments only
		key = index.Mix(v.Hash, index.HashOf(name))
	}
	found := e.cells.Get(memberByName+memo.Topic(sp), key, func() value.Set {
		if sp == typeSpace && !particular && !v.Is(value.Super) { // a base of v may be nested in v
			if own := e.nestedIn(v, name, sp); len(own) > 0 && !own.Any(func(m *value.Value) bool { return m.Kind != value.Class }) {
				return own
			}
		}
		ancestry := e.types.ancestry(v.Def)
		if v.Is(value.Super) {
			ancestry = e.withCode(ancestry[1:], name)
		} else if particular {
			ancestry = append(e.calls.instancesOrSelf(v.With(0, v.Flags)), ancestry[1:]...)
		}
		return e.inAncestry(ancestry, name, sp, v.Kind == value.Class)
	})
	if len(found) == 0 {
		return found
	}
	if particular {
		return value.Present(e.bindTo(found, value.Seal(value.Value{Kind: v.Kind, Def: v.Def}), self))
	}
	return value.Present(e.bindTo(found, v, self))
}

// withCode leaves out, of the ancestors that super is sought in, those that only declare a method.
// Where bases are linearized, an interface may come before the class that implements it.
func (e *members) withCode(ancestors value.Set, name string) value.Set {
	if rules := e.view.File.Rules; rules.MemberOrder != ir.Linearized || !rules.TypedSignatures {
		return ancestors
	}
	return value.Preferring(ancestors, func(a *value.Value) bool {
		return a.Kind != value.Instance || slices.ContainsFunc(e.view.Member(a.Def, name), func(en index.Entry) bool { return a.File.AllBinds[en.Bind].Flags&ir.Abstract == 0 })
	})
}

// bindTo makes members of v's type into members of v.
func (e *members) bindTo(members value.Set, v, self *value.Value) value.Set {
	if v.Origin.File != nil && len(v.Args) == 0 && v.Hash == self.Hash && !members.Any(func(m *value.Value) bool { return !value.IsMethod(m) }) {
		return members.FlatMap(func(m *value.Value) value.Set { // what the container holds is worked out only if a result needs it
			bound := *m
			bound.Recv, bound.Flags = v, m.Flags|value.Deferred
			return value.One(bound)
		})
	}
	env := e.types.environmentOf(v, self)
	return members.FlatMap(func(m *value.Value) value.Set {
		unbound := m.Kind == value.Function && m.Recv == nil && !m.Is(value.Indirect) && (m.IsMember() || m.Decl().Kind == ir.Variant)
		if !unbound && (m.Kind != value.Class || m.Decl().Kind != ir.Alias) {
			return e.types.substitute(m.Alone(), env)
		}
		if m.Kind == value.Class { // an associated type may have been given by name
			if given := env.Find(m.Def, value.TypeBinding); given != nil {
				return value.ClassesOf(given)
			}
		}
		bound := *e.types.substituteEach(m.Alone(), env)[0]
		bound.Recv = self
		if self.Kind == value.TypeParam && v.Kind == value.Class {
			bound.Recv = self.With(value.AsClass, 0)
		}
		return value.One(bound)
	})
}
