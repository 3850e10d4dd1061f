package link

import "github.com/trailmark-mcp/trailmark/parse/ir"

type memberSummary struct {
	sym          // zero for a field, and for a method of a library
	name  uint64 // its hash
	shape shape
}

// shape tells methods of one name apart: the numbers of parameters and results, and
// a digest of their types, which is zero if some are not known.
type shape struct {
	required, params, results uint8
	optional                  bool
	digest                    uint32
}

// memberSummaries lists the members of a type, the inherited ones included.
func (e *evaluator) memberSummaries(self *value) []memberSummary {
	var members []memberSummary
	rules, isContract := self.file.rules, self.decl().Is(ir.Structural)
	seen := map[uint64]sym{}
	add := func(owner sym, name string, member sym, flags ir.DeclFlags) {
		if !isContract && !e.isWord(contractWord, name) {
			return
		}
		summary := memberSummary{name: hashOf(name), shape: shape{optional: flags&ir.Optional != 0}}
		if rules.UnitMembers && flags&ir.Exported == 0 && member.file != nil {
			summary.name = mix(summary.name, member.file.unitHash)
		}
		if first, ok := seen[summary.name]; ok && first != owner {
			return
		}
		seen[summary.name] = owner
		if member.file != nil {
			if summary.shape = e.shapeOf(member, summary.shape); !member.file.prelude && member.decl().IsNode() {
				summary.sym = member
			}
		}
		members = append(members, summary)
	}
	for _, a := range e.ancestry(self.sym) {
		if a.kind != instance || a.file.prelude && !rules.StaticTypes {
			continue
		}
		for _, en := range inScope(a.file.members, a.decl().Body) {
			b := &a.file.binds[en.bind]
			if b.Flags&(ir.Stub|ir.Constructor) != 0 {
				continue
			}
			if b.Kind != ir.Define && !rules.StaticTypes {
				add(a.sym, a.file.Str(b.Name), sym{}, b.Flags)
			} else if member := (sym{a.file, ir.DeclID(a.file.Exprs[b.Value].A)}); b.Kind == ir.Define && member.decl().Kind == ir.Function {
				add(a.sym, member.name(), member, b.Flags)
			}
		}
		for _, m := range e.attached(a, anyMember) {
			if !e.isWord(contractWord, m.name) {
				continue
			}
			if _, ok := e.matchOwner(m.sym, a); ok && m.decl().Kind == ir.Function {
				add(a.sym, m.name, m.sym, m.decl().Flags)
			}
		}
	}
	return members
}

func (e *evaluator) shapeOf(fn sym, s shape) shape {
	f, d := fn.file, fn.decl()
	var types []set
	for _, p := range f.ParamsOf(fn.id) {
		if p.Flags&ir.Receiver != 0 {
			continue
		}
		if s.params++; p.Flags&(ir.Omittable|ir.Variadic|ir.KeywordRest) == 0 {
			s.required++
		}
		if f.rules.StaticTypes {
			types = append(types, e.typeOf(f, p.Type))
		}
	}
	if !f.rules.StaticTypes {
		return s
	}
	if x := f.Exprs[d.Type]; x.Kind == ir.Tuple {
		s.results = uint8(len(f.List(x.Items())))
	} else if d.Type != 0 {
		s.results = 1
	}
	if d.Type != 0 {
		types = append(types, e.typeOf(f, d.Type))
	}
	if digest, ok := digestTypes(types); ok {
		s.digest = uint32(digest) | 1
	}
	return s
}

// digestTypes hashes the names of some types, and reports whether all are known.
// Names alone are compared, since a library may have several for one type.
func digestTypes(types []set) (digest uint64, ok bool) {
	for _, t := range types {
		if len(t) == 0 || t[0].kind == typeParam {
			return 0, false
		}
		inner, ok := digestTypes(t[0].args)
		if !ok {
			return 0, false
		}
		if digest = mix(digest, inner); t[0].kind == instance || t[0].kind == foreign {
			digest = mix(digest, hashOf(t[0].typeName()))
		}
	}
	return digest, true
}
