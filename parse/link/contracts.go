package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// matchContracts returns, for each Structural interface, the types that have its members, in order.
// It tries an old one only against the types that have come, unless it is displaced.
func (a *assembler) matchContracts(come []*typeRecord, gone map[*typeRecord]bool, displaced []*typeRecord) map[*typeRecord][]*typeRecord {
	all, before := a.dispatch.types, a.earlier.dispatch.matches
	var old, added []*typeRecord
	afresh := make(map[*typeRecord]bool, len(displaced))
	for _, contract := range displaced {
		if !gone[contract] {
			added, afresh[contract] = append(added, contract), true
		}
	}
	for contract := range before {
		if !gone[contract] && !afresh[contract] {
			old = append(old, contract)
		}
	}
	for _, t := range come {
		if t.isContract {
			added = append(added, t)
		}
	}
	matches := make(map[*typeRecord][]*typeRecord, len(old)+len(added))
	having := typesHaving(old, [][]*typeRecord{come})
	for _, contract := range old {
		list, more := before[contract], contract.implementations(having, a.realms)
		if isGone := func(t *typeRecord) bool { return gone[t] }; len(more) > 0 || slices.ContainsFunc(list, isGone) {
			list = append(slices.DeleteFunc(slices.Clone(list), isGone), more...)
			slices.SortFunc(list, compareRecords)
		}
		matches[contract] = list
	}
	having = typesHaving(added, all)
	for _, contract := range added {
		matches[contract] = contract.implementations(having, a.realms)
	}
	return matches
}

// typesHaving lists the concrete ones of some types under each member that one of some contracts asks for.
func typesHaving(contracts []*typeRecord, types [][]*typeRecord) map[uint64][]*typeRecord {
	if len(contracts) == 0 {
		return nil
	}
	having := map[uint64][]*typeRecord{}
	for _, contract := range contracts {
		for _, m := range contract.members {
			having[m.name] = nil
		}
	}
	for _, records := range types {
		for _, t := range records {
			for i := 0; i < len(t.members) && !t.isContract; i++ {
				if have, ok := having[t.members[i].name]; ok && (len(have) == 0 || have[len(have)-1] != t) {
					having[t.members[i].name] = append(have, t)
				}
			}
		}
	}
	return having
}

// implementations returns the types, among those listed, that have the members of a contract.
func (t *typeRecord) implementations(having map[uint64][]*typeRecord, realms Realms) (found []*typeRecord) {
	var candidates []*typeRecord
	required, methods := 0, 0
	for _, m := range t.members {
		methods += index.OneIf(m.isMethod())
		if !m.shape.Optional {
			if required++; required == 1 || len(having[m.name]) < len(candidates) {
				candidates = having[m.name]
			}
		}
	}
	if methods == 0 && !t.file.Rules.TypedSignatures {
		return nil
	}
	for _, other := range within(candidates, realms.of(t.file).Implementations, func(t *typeRecord) *index.File { return t.file }) {
		if other.file.Language.Family == t.file.Language.Family && other.file.Sees(t.file) && other.satisfies(t) {
			found = append(found, other)
		}
	}
	return found
}

func (m member) isMethod() bool { return m.declared != declared{} }

func (t *typeRecord) satisfies(contract *typeRecord) bool {
	return !slices.ContainsFunc(contract.members, func(want member) bool {
		return !want.shape.Optional && !slices.ContainsFunc(t.members, func(have member) bool { return have.meets(want) })
	})
}

func (m member) meets(want member) bool {
	if m.name != want.name {
		return false
	}
	h, w := m.shape, want.shape
	if !m.isMethod() || !want.typed {
		return !want.isMethod() || h.Required <= w.Params
	}
	return h.Params == w.Params && h.Results == w.Results && (h.Digest == w.Digest || h.Digest == 0 || w.Digest == 0)
}

// implement relates a type to a contract whose members it has.
func (r *relations) implement(t, contract *typeRecord) {
	confidence := graph.Certain
	if !contract.file.Rules.TypedSignatures {
		confidence = graph.Inferred // only names and numbers of parameters were compared
	}
	if t.isNode && contract.isNode && !slices.Contains(t.ancestors, contract.key) {
		r.edges = append(r.edges, graph.Edge{From: t.node, To: contract.node, Kind: graph.Implements, Confidence: confidence})
	}
	for _, want := range contract.members {
		for i := 0; i < len(t.members) && want.isMethod(); i++ {
			if have := &t.members[i]; have.name == want.name && have.isMethod() && have.meets(want) {
				r.dispatch(want.declared, have.declared, confidence)
			}
		}
	}
}
