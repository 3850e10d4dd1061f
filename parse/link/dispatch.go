package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
	"github.com/trailmark-mcp/trailmark/parse/link/memo"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// dispatch is which methods may run in the place of which. Its tables go by the keys of declarations.
type dispatch struct {
	types      [][]*typeRecord                     // by file
	overriders *layered.Map[uint64, []*typeRecord] // the types that override each method
	subtypes   *layered.Map[uint64, []*typeRecord] // those that override any, by each of their ancestors
	matches    map[*typeRecord][]*typeRecord       // the types that implement each Structural interface

	// A file has a shard for the overrides of its types, and one for its Structural interfaces.
	shards  []*graph.Shard
	shardOf map[uint64]*graph.Shard
}

// relateTypes makes the dispatch, and returns the leans on the methods whose calls may now be
// dispatched otherwise. With renumbered, some declarations have other nodes than they had.
func (a *assembler) relateTypes(renumbered bool) (stale []uint32) {
	d, before := &a.dispatch, &a.earlier.dispatch
	*d = *before
	d.types = make([][]*typeRecord, len(a.timelines))
	var come, left []*typeRecord
	for _, at := range a.changes.Removed {
		left = append(left, before.types[at]...)
	}
	for i, t := range a.timelines {
		var old []*typeRecord
		if at := a.was(i); at >= 0 {
			if old = before.types[at]; !renumbered && a.earlier.edges[at].pass == t.last() && a.earlier.numberings[at] == a.numberings[i] {
				d.types[i] = old
				continue
			}
		}
		now := a.recordsOf(t.last(), old)
		for place := range max(len(old), len(now)) {
			if place < min(len(old), len(now)) && old[place] == now[place] {
				continue
			}
			come, left = append(come, now[min(place, len(now)):min(place+1, len(now))]...), append(left, old[min(place, len(old)):min(place+1, len(old))]...)
		}
		d.types[i] = now
	}
	displaced := a.displacedContracts()
	if len(come)+len(left)+len(displaced) == 0 {
		return nil
	}
	gone := make(map[*typeRecord]bool, len(left))
	for _, t := range left {
		gone[t] = true
	}
	d.listOverriders(come, left, gone)
	d.matches = a.matchContracts(come, gone, displaced)
	d.writeRelations(before.shardOf)
	if a.earlier.graph == nil {
		return nil
	}
	return overriddenOtherwise(come, left)
}

func (d *dispatch) listOverriders(come, left []*typeRecord, gone map[*typeRecord]bool) {
	overriders, subtypes := map[uint64][]*typeRecord{}, map[uint64][]*typeRecord{}
	for _, t := range left { // their lists are to be regrouped, even if nothing is added
		for _, o := range t.overrides {
			overriders[o.base.key] = nil
		}
		for _, ancestor := range t.ancestors {
			subtypes[ancestor] = nil
		}
	}
	for _, t := range come {
		for _, o := range t.overrides {
			overriders[o.base.key] = append(overriders[o.base.key], t)
		}
		for i := 0; i < len(t.ancestors) && len(t.overrides) > 0; i++ {
			subtypes[t.ancestors[i]] = append(subtypes[t.ancestors[i]], t)
		}
	}
	isGone := func(t *typeRecord) bool { return gone[t] }
	d.overriders, d.subtypes = layered.Regroup(d.overriders, overriders, isGone, nil), layered.Regroup(d.subtypes, subtypes, isGone, nil)
}

// overriddenOtherwise returns the leans on the methods that the types which came do not override
// as those which left did: by types of the same ancestors.
func overriddenOtherwise(come, left []*typeRecord) (stale []uint32) {
	balance := map[uint64]uint64{}
	for side, types := range [...][]*typeRecord{left, come} {
		for _, t := range types {
			ancestry := uint64(1)
			for _, ancestor := range t.ancestors {
				ancestry = index.Mix(ancestry, ancestor)
			}
			for _, o := range t.overrides {
				balance[o.base.key] += uint64(2*side-1) * ancestry
			}
		}
	}
	for method, difference := range balance {
		if difference != 0 {
			stale = append(stale, leanOnDef(method))
		}
	}
	return stale
}

// relations gathers the edges between declarations, which have no site.
type relations struct {
	edges []graph.Edge
	known memo.Numbers
}

// dispatch adds an edge from a method to one that may run in its place, unless some file has it already.
func (r *relations) dispatch(from, to declared, confidence graph.Confidence) {
	if known := r.known.Place(index.Mix(from.key, to.key)); from != to && *known == 0 {
		*known, r.edges = 1, append(r.edges, graph.Edge{From: from.node, To: to.node, Kind: graph.Dispatches, Confidence: confidence})
	}
}

// writeRelations makes the shards, and keeps those of before that are the same.
func (d *dispatch) writeRelations(before map[uint64]*graph.Shard) {
	d.shards, d.shardOf = nil, make(map[uint64]*graph.Shard, len(before))
	r := &relations{}
	r.known.Reset()
	for layer, relate := range [...]func(*typeRecord){
		func(t *typeRecord) {
			for _, o := range t.overrides {
				r.dispatch(o.base, o.by, graph.Certain)
			}
		},
		func(contract *typeRecord) {
			for i, matches := 0, d.matches[contract]; i < len(matches); i++ {
				r.implement(matches[i], contract)
			}
		},
	} {
		for _, records := range d.types {
			r.edges = r.edges[:0]
			for _, t := range records {
				relate(t)
			}
			if len(r.edges) == 0 {
				continue
			}
			key := index.Mix(records[0].file.Hash, uint64(layer))
			shard := before[key]
			if shard == nil || !slices.Equal(shard.Edges, r.edges) {
				shard = &graph.Shard{Edges: slices.Clone(r.edges)}
			}
			d.shards, d.shardOf[key] = append(d.shards, shard), shard
		}
	}
}

// isDynamic reports whether a call of a target may reach another method: whether some
// subtype of its receiver overrides it.
func (d *dispatch) isDynamic(t *resolve.Target) bool {
	if t.Receiver.File == nil {
		return false
	} else if t.Decl().Is(ir.Abstract) {
		return true
	}
	method, receiver := t.Key(), t.Receiver.Key()
	overriders := d.overriders.Get(method)
	if len(overriders) == 0 || receiver == method {
		return len(overriders) > 0
	}
	subtypes := d.subtypes.Get(receiver)
	if len(overriders) <= len(subtypes) {
		return slices.ContainsFunc(overriders, func(sub *typeRecord) bool { return slices.Contains(sub.ancestors, receiver) })
	}
	return slices.ContainsFunc(subtypes, func(sub *typeRecord) bool {
		return slices.ContainsFunc(sub.overrides, func(o override) bool { return o.base.key == method })
	})
}
