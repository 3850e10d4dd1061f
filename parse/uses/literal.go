package uses

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// isStrayKey reports whether an occurrence is a key of a literal of no known type, which may yet
// be passed as, or compared with, a value that has one of the targets. So is a member that is
// known only by such literals having flowed there.
func (s *search) isStrayKey(o *occurrence) bool {
	if o.literal.File != nil {
		return !isBound(o) && s.mayHaveTarget(o.literal)
	}
	isElse := func(symbol index.Symbol) bool {
		owner := symbol.Owner()
		return owner.Decl().Kind != ir.Object || !owner.File.Rules.IndexedMembers || !isLocal(owner)
	}
	return o.Confidence == graph.Inferred && !slices.ContainsFunc(o.Items, isElse) &&
		slices.ContainsFunc(o.Items, func(symbol index.Symbol) bool { return s.mayHaveTarget(symbol.Owner()) })
}

func (s *search) mayHaveTarget(literal index.Def) bool {
	for symbol := range s.targets {
		owner := symbol.Owner()
		if f := owner.File; f.Language.Family == literal.File.Language.Family && f.Scopes[owner.Decl().Body].Kind == ir.MemberScope &&
			owner.Decl().Kind != ir.Enum && (len(s.targets) > 1 || s.mayBeOf(literal, symbol.Name(), owner)) {
			return true
		}
	}
	return false
}

// mayBeOf reports whether a literal may be of a type that has one of its keys, or of a part or an
// extension of that type. It is not if it has other keys, and the type has none of those.
func (s *search) mayBeOf(literal index.Def, key string, t index.Def) bool {
	f, others := literal.File, 0
	if literal.Decl().Bases != 0 || t.Decl().Is(ir.Anonymous) && t.Parent().Decl().Kind == ir.Alias { // either has more than it shows
		return true
	}
	if s.shapes[t] == nil {
		s.shapes[t] = s.ancestry(t)
	}
	for _, en := range index.InScope(f.Members, literal.Decl().Body) {
		name := f.Str(f.AllBinds[en.Bind].Name)
		if name == key {
			continue
		}
		if others++; slices.ContainsFunc(s.shapes[t], func(a index.Def) bool { return len(a.File.Bound(a.Decl().Body, name)) > 0 }) {
			return true
		}
	}
	return others == 0
}

// ancestry returns a type and those that it extends.
func (s *search) ancestry(t index.Def) []index.Def {
	g, types := s.state.Graph(), []index.Def{t}
	for i := 0; i < len(types) && types[i].Decl().IsNode(); i++ {
		for e := range g.Out(s.state.Node(types[i])) {
			if e.Kind != graph.Inherits {
				continue
			}
			if base, ok := s.symbolOf(g.Node(e.To)); ok && !slices.Contains(types, base.Def) {
				types = append(types, base.Def)
			}
		}
	}
	return types
}
