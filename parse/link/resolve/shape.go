package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// MemberSummary is one member of a TypeSummary.
type MemberSummary struct {
	index.Def        // zero for a field, and for a method of a library
	Name      uint64 // its hash
	Shape     Shape
}

// Shape tells methods of one name apart: the numbers of parameters and results, and
// a digest of their types, which is zero if some are not known.
type Shape struct {
	Required, Params, Results uint8
	Optional                  bool
	Digest                    uint32
}

// memberSummaries lists the members of a type, the inherited ones included.
func (e *tasks) memberSummaries(self *value.Value) []MemberSummary {
	var members []MemberSummary
	rules, isContract := self.File.Rules, self.Decl().Is(ir.Structural)
	if !e.view.IsWord(index.ContractWord, "") { // no interface is Structural
		return nil
	}
	seen := map[uint64]index.Def{}
	add := func(owner index.Def, name string, member index.Def, flags ir.DeclFlags) {
		if !isContract && !e.view.IsWord(index.ContractWord, name) {
			return
		}
		summary := MemberSummary{Name: index.HashOf(name), Shape: Shape{Optional: flags&ir.Optional != 0}}
		if rules.UnitMembers && flags&ir.Exported == 0 && member.File != nil {
			summary.Name = index.Mix(summary.Name, member.File.UnitHash)
		}
		if first, ok := seen[summary.Name]; ok && first != owner {
			return
		}
		seen[summary.Name] = owner
		if member.File != nil {
			if summary.Shape = e.shapeOf(member, summary.Shape); !member.File.Prelude && member.Decl().IsNode() {
				summary.Def = member
			}
		}
		members = append(members, summary)
	}
	for a := range e.members.allParts(e.types.ancestry(self.Def)) {
		if a.File.Prelude && !rules.FixedMembers {
			continue
		}
		for _, en := range e.view.Members(a.Def) {
			b := &a.File.AllBinds[en.Bind]
			if b.Flags&(ir.Stub|ir.Constructor) != 0 {
				continue
			}
			if b.Kind != ir.Define && !rules.FixedMembers {
				add(a.Def, a.File.Str(b.Name), index.Def{}, b.Flags)
			} else if member := (index.Def{File: a.File, ID: ir.DeclID(a.File.Exprs[b.Value].A)}); b.Kind == ir.Define && member.Decl().Kind == ir.Function {
				add(a.Def, member.Name(), member, b.Flags)
			}
		}
		for _, m := range e.members.attached(a, index.MembersOf, "") {
			if !e.view.IsWord(index.ContractWord, m.Member) {
				continue
			}
			if _, ok := e.members.matchOwner(m.Def, a); ok && m.Decl().Kind == ir.Function {
				add(a.Def, m.Member, m.Def, m.Decl().Flags)
			}
		}
	}
	return members
}

func (e *tasks) shapeOf(fn index.Def, s Shape) Shape {
	f, d := fn.File, fn.Decl()
	var types []value.Set
	for _, p := range f.ParamsOf(fn.ID) {
		if p.Flags&ir.Receiver != 0 {
			continue
		}
		if s.Params++; p.Flags&(ir.Omittable|ir.Variadic|ir.KeywordRest) == 0 {
			s.Required++
		}
		if f.Rules.TypedSignatures {
			types = append(types, e.types.typeOf(f, p.Type))
		}
	}
	if !f.Rules.TypedSignatures {
		return s
	}
	if x := f.Exprs[d.Type]; x.Kind == ir.Tuple {
		s.Results = uint8(len(f.List(x.Items())))
	} else if d.Type != 0 {
		s.Results = 1
	}
	if d.Type != 0 {
		types = append(types, e.types.typeOf(f, d.Type))
	}
	if digest, ok := digestTypes(types); ok {
		s.Digest = uint32(digest) | 1
	}
	return s
}

// digestTypes hashes the names of some types, and reports whether all are known.
// Names alone are compared, since a library may have several for one type.
func digestTypes(types []value.Set) (digest uint64, ok bool) {
	for _, t := range types {
		if len(t) == 0 || t[0].Kind == value.TypeParam {
			return 0, false
		}
		inner, ok := digestTypes(t[0].Args)
		if !ok {
			return 0, false
		}
		if digest = index.Mix(digest, inner); t[0].Kind == value.Instance || t[0].Kind == value.Foreign {
			digest = index.Mix(digest, index.HashOf(t[0].TypeName()))
		}
	}
	return digest, true
}
