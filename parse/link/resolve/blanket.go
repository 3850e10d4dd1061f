package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// A blanket is an Extension of every type that meets some bounds. One that a macro writes is for
// types that are not known, so it is a blanket that any type may meet.
//
//	impl<T: Read> ReadExt for T { fn lines(self) {} }  // every Read has lines

// compliance is how sure it is that a type meets a bound.
type compliance uint8

const (
	unmet         compliance = iota
	metAfterMacro            // by a further blanket, if it is among the types that a macro is given
	metByMacro               // if it is among those
	metUnseen                // if a library says so
	metAsSeen
)

// maxBlanketChain bounds the blankets that lead from a type to a bound.
const maxBlanketChain = 2

// blanketMember returns a member that v has from the blankets that it most surely meets, or from what they implement.
func (e *members) blanketMember(v, self *value.Value, name string, sp space) value.Set {
	var found value.Set
	surest := metAfterMacro
	for _, a := range e.blanketsWith(name, sp) {
		met := e.meetsBlanket(v, a.Def, 0)
		if met < surest || met <= metByMacro && e.view.IsWord(index.PreludeWord, name) { // the library's is likelier
			continue
		}
		members := e.memberOfBlanket(a.Def, v, self, name, sp)
		if met <= metByMacro {
			isPrimitive := v.IsOutside() && len(v.Args) == 0 // a contract often repeats the methods that one has
			members = members.Filter(func(m *value.Value) bool { return value.IsMethod(m) && (!isPrimitive || !m.Decl().Is(ir.Abstract)) }).With(value.Inferred, 0)
		}
		if len(members) > 0 && met > surest {
			found, surest = nil, met
		}
		found = found.Union(members)
	}
	if len(found) == 0 {
		return nil
	}
	return markOverloads(found)
}

func (e *members) memberOfBlanket(blanket index.Def, v, self *value.Value, name string, sp space) (found value.Set) {
	env, _ := e.matchOwner(blanket, v)
	if own := e.own(blanket, name, sp); own != nil {
		return e.bindTo(e.withEnvironment(own, env), v, self)
	}
	for _, base := range e.types.substitute(e.types.directBases(blanket), env).Filter((*value.Value).IsOurs) {
		found = found.Union(e.declaredMember(base, self, name, sp))
	}
	return found
}

// blanketsWith returns the blankets that may give a member of a name.
func (e *members) blanketsWith(name string, sp space) value.Set {
	return e.blankets(memberByName+memo.Topic(sp), index.HashOf(name), func(a index.Def) bool {
		return len(e.view.Member(a, name)) > 0 || e.types.directBases(a).Any(func(base *value.Value) bool {
			return base.Kind == value.TypeParam || base.IsOurs() && e.declaredMember(base, base, name, sp) != nil
		})
	})
}

// blanketsOf returns the blankets that implement a contract.
func (e *members) blanketsOf(contract *value.Value) value.Set {
	return e.blankets(blanketsOfContract, contract.Key(), func(a index.Def) bool {
		return e.types.directBases(a).Any(func(base *value.Value) bool { return base.Def == contract.Def })
	})
}

func (e *members) blankets(topic memo.Topic, key uint64, wanted func(index.Def) bool) value.Set {
	listing := index.Listing{Kind: index.BlanketExtensions}
	if e.view.Count(listing, nil) == 0 {
		return nil
	}
	return e.cells.Get(topic, key, func() (found value.Set) {
		for _, a := range e.view.Listed(listing, nil) {
			if wanted(a.Def) {
				found = append(found, e.plain.Of(value.Class, a.Def, 0))
			}
		}
		return found
	})
}

func (e *members) meetsBlanket(v *value.Value, blanket index.Def, chain int) (met compliance) {
	switch {
	case v.File != nil && !blanket.File.Sees(v.File):
		return unmet
	case blanket.Decl().Is(ir.Macro) && (v.Kind != value.Instance || v.IsContract()):
		return unmet
	case blanket.Decl().Is(ir.Macro) && chain > 0:
		return metAfterMacro
	case blanket.Decl().Is(ir.Macro):
		return metByMacro
	}
	for _, owner := range e.types.typeOf(blanket.File, blanket.Decl().Owner) {
		if owner.Kind == value.TypeParam {
			met = max(met, e.meetsBounds(v, owner, chain))
		}
	}
	return met
}

// meetsBounds returns how surely v meets all the bounds of a type parameter.
func (e *members) meetsBounds(v, param *value.Value, chain int) compliance {
	met := metAsSeen
	for _, bound := range e.types.bounds(param) {
		met = min(met, e.meets(v, bound, chain))
	}
	return met
}

func (e *members) meets(v, bound *value.Value, chain int) (met compliance) {
	switch {
	case v.Kind == value.Function && bound.Kind == value.Function, e.types.isA(v, bound): // `impl<F: Fn(&str)> Parser for F`
		return metAsSeen
	case bound.IsOutside() && bound.Kind != value.Function && v.Kind == value.Instance:
		return metUnseen
	case bound.IsOurs() && chain < maxBlanketChain:
		for _, a := range e.blanketsOf(bound) {
			met = max(met, e.meetsBlanket(v, a.Def, chain+1))
		}
	}
	return met
}
