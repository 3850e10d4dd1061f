package uses

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// WithKin is Of for one target, with all else that a rename of it must change.
func (p *Program) WithKin(ctx context.Context, target *graph.Node) (*Found, error) {
	s, err := p.search(ctx, target)
	if err != nil {
		return nil, err
	}
	s.kin = map[index.Symbol]*graph.Node{}
	sharing := map[index.Symbol]bool{}
	for symbol := range s.targets {
		s.addKin(symbol, target, sharing)
	}
	found := s.found(target)
	for _, w := range s.files {
		for _, o := range w.occurrences {
			for i := 0; i < len(o.Items) && s.isTarget(&o) && s.words.has(o.Items[i].Def.File, o.Items[i].Name()); i++ {
				sharing[o.Items[i]] = true
			}
		}
	}
	isHeld := func(symbol index.Symbol) bool { // by a variable, whose name it has: `format = func() { … }`
		_, isBind := symbol.Bind()
		return !isBind && symbol.Def.Decl().Is(ir.Unbound)
	}
	maps.DeleteFunc(sharing, func(symbol index.Symbol, _ bool) bool {
		_, isBind := symbol.Bind()
		isSameThing := !isBind && (symbol.Def.Decl().Field != 0 || symbol.Def.IsPart())
		return s.targets[symbol] != nil || s.kin[symbol] != nil || isHeld(symbol) || isSameThing
	})
	found.Kin, found.Sharing = s.nodesOf(slices.Collect(maps.Keys(s.kin))), s.nodesOf(slices.Collect(maps.Keys(sharing)))
	return found, nil
}

func (s *search) nodesOf(symbols []index.Symbol) (nodes []*graph.Node) {
	for _, symbol := range symbols {
		if n := s.nodeOf(symbol); n != nil {
			nodes = append(nodes, n)
		}
	}
	slices.SortFunc(nodes, func(a, b *graph.Node) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Compact(nodes)
}

// addKin finds the kin of a target, and the members that only a likeness of types ties to it.
func (s *search) addKin(target index.Symbol, n *graph.Node, alike map[index.Symbol]bool) {
	owner, name := target.Owner(), target.Name()
	family := map[index.Symbol]bool{target: true}
	switch f := owner.File; {
	case f.Rules.Properties && isData(target) && f.Scopes[owner.Decl().Body].Kind == ir.MemberScope:
		s.addMembers(owner, name, family, alike)
		if !slices.ContainsFunc(slices.Collect(maps.Keys(family)), isProperty) { // a field only hides another
			return
		}
	case target.Def.ID == 0 && n.Kind == graph.Module, f.Rules.FixedMembers:
	case f.Scopes[owner.Decl().Body].Kind != ir.MemberScope:
		for _, other := range boundIn(owner, name) { // interface Cart {} interface Cart {}
			family[other] = family[other] || isMerging(other) && isMerging(target)
		}
	default:
		s.addMembers(owner, name, family, alike)
	}
	maps.DeleteFunc(family, func(_ index.Symbol, is bool) bool { return !is })
	if n.Kind.IsCallable() && !slices.ContainsFunc(slices.Collect(maps.Keys(family)), isData) {
		clear(alike)
		family = map[index.Symbol]bool{target: true} // the graph has the methods that override it
	}
	for symbol := range family {
		if symbol != target {
			s.kin[symbol] = cmp.Or(s.nodeOf(symbol), n)
		}
	}
	for _, w := range s.files {
		for rest := w.occurrences; len(rest) > 0; {
			var here []occurrence
			here, rest = cutPlace(rest)
			s.addDeclaredWith(here, family, n)
		}
	}
}

// addDeclaredWith adds to the kin what is declared by the very name that declares or sets one of a family.
//
//	constructor(private store: Store) {}            // the parameter
//	const first = { size: 1 } satisfies Box         // the literal's own member
func (s *search) addDeclaredWith(here []occurrence, family map[index.Symbol]bool, n *graph.Node) {
	if len(here) < 2 || here[0].at == 0 || !slices.ContainsFunc(here, func(o occurrence) bool {
		return (o.declares || o.literal.File != nil) && slices.ContainsFunc(o.Items, func(symbol index.Symbol) bool { return family[symbol] })
	}) {
		return
	}
	for _, o := range here {
		for _, symbol := range o.Items {
			if _, isBind := symbol.Bind(); o.declares && isBind && !family[symbol] {
				s.kin[symbol] = n
			}
		}
	}
}

func isMerging(s index.Symbol) bool {
	_, isBind := s.Bind()
	return !isBind && !s.Def.File.Rules.TypesAreValues && s.Def.Decl().Kind != ir.Function && s.Def.Decl().IsNode()
}

func isData(s index.Symbol) bool {
	_, isBind := s.Bind()
	return isBind || s.Def.Decl().Is(ir.Getter|ir.Setter)
}

// isProperty reports whether some data has code or is abstract, or says that it overrides.
func isProperty(s index.Symbol) bool {
	bind, isBind := s.Bind()
	return !isBind || s.Def.File.AllBinds[bind].Flags&ir.Overrides != 0
}

// boundIn returns the symbols of a name in the body of a declaration.
func boundIn(owner index.Def, name string) (symbols []index.Symbol) {
	f := owner.File
	entries := f.Bound(owner.Decl().Body, name)
	for _, en := range entries {
		if f.AllBinds[en.Bind].Kind == ir.Define {
			symbols = append(symbols, f.SymbolOf(en.Bind, en.Home))
		}
	}
	if bind, ok := f.Declaring(entries); ok {
		symbols = append(symbols, f.SymbolOf(bind, entries[0].Home))
	}
	return symbols
}

// addMembers adds the members of a name that some object has in the place of the owner's, or
// beside it: those of each ancestor of each type that has one of them.
func (s *search) addMembers(owner index.Def, name string, family, alike map[index.Symbol]bool) {
	own := boundIn(owner, name)
	if rules := owner.File.Rules; rules.SeparateMethodNames || rules.Properties {
		wantsData := slices.ContainsFunc(own, func(symbol index.Symbol) bool { return family[symbol] && isData(symbol) })
		defer maps.DeleteFunc(family, func(symbol index.Symbol, _ bool) bool { return isData(symbol) != wantsData })
	}
	for _, symbol := range own {
		family[symbol] = true
	}
	if !owner.Decl().IsNode() || slices.ContainsFunc(own, isPrivate) {
		return
	}
	g := s.state.Graph()
	membersOf := func(t graph.NodeID) (members []index.Symbol) {
		if n := g.Node(t); s.files[s.file(n.File)] != nil {
			if symbol, ok := s.symbolOf(n); ok {
				members = slices.DeleteFunc(boundIn(symbol.Def, name), isPrivate)
			}
		}
		return members
	}
	type step struct {
		node graph.NodeID
		way  graph.Direction
	}
	seen := map[step]bool{}
	for queue := []step{{s.state.Node(owner), graph.Forward}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		if at.way == graph.Backward {
			queue = append(queue, step{at.node, graph.Forward})
		} else if members := membersOf(at.node); members != nil {
			for _, symbol := range members {
				family[symbol] = true
			}
			queue = append(queue, step{at.node, graph.Backward})
		}
		for e := range g.At(at.node, at.way) {
			switch next := e.From + e.To - at.node; {
			case e.Kind != graph.Inherits && e.Kind != graph.Implements:
			case e.Kind == graph.Inherits || e.Confidence == graph.Certain:
				queue = append(queue, step{next, at.way})
			case at.node == s.state.Node(owner):
				for _, symbol := range membersOf(next) {
					alike[symbol] = true
				}
			}
		}
	}
}

// isPrivate reports whether a member is another than any namesake in a base or a subtype: `#size`.
func isPrivate(s index.Symbol) bool {
	bind, ok := s.Bind()
	if f := s.Def.File; ok && f.Rules.Properties {
		return f.AllBinds[bind].Flags&ir.Internal != 0
	}
	return ok && s.Def.File.AllBinds[bind].Flags&ir.Final != 0
}
