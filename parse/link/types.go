package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// declared is a declaration as graphs know it across edits. The zero value is none.
type declared struct {
	key  uint64
	node graph.NodeID
}

// typeRecord is a resolve.TypeSummary in those terms. It is immutable, and an edit that leaves
// it the same leaves the same pointer.
type typeRecord struct {
	declared
	file               *index.File // or an older version, which is built and typed alike
	place              int         // among the records of its file
	isNode, isContract bool
	ancestors          []uint64
	overrides          []override
	members            []member
}

type override struct{ base, by declared }

type member struct {
	declared // zero for a field, and for a method of a library
	name     uint64
	shape    resolve.Shape
	typed    bool // its signature says its types
}

func (t *typeRecord) equal(o *typeRecord) bool {
	return t.declared == o.declared && t.place == o.place && t.isNode == o.isNode && t.isContract == o.isContract &&
		t.file.Language == o.file.Language && t.file.Excluded == o.file.Excluded &&
		slices.Equal(t.ancestors, o.ancestors) && slices.Equal(t.overrides, o.overrides) && slices.Equal(t.members, o.members)
}

func compareRecords(a, b *typeRecord) int {
	return cmp.Or(strings.Compare(a.file.Path, b.file.Path), a.place-b.place)
}

// recordsOf returns the records of the types that a pass summed up. It keeps those of old that are the same.
func (a *assembly) recordsOf(p *pass, old []*typeRecord) (records []*typeRecord) {
	for _, out := range p.outputs() {
		for i := range out.Types {
			t := a.recordOf(&out.Types[i], len(records))
			if t.place < len(old) && old[t.place].equal(t) {
				t = old[t.place]
			}
			records = append(records, t)
		}
	}
	return records
}

func (a *assembly) recordOf(s *resolve.TypeSummary, place int) *typeRecord {
	known := func(d index.Def) declared { return declared{d.Key(), a.node(d)} }
	t := &typeRecord{
		declared: known(s.Def), file: s.File, place: place, isNode: s.Decl().IsNode(), isContract: s.Decl().Is(ir.Structural),
		ancestors: make([]uint64, len(s.Ancestors)), overrides: make([]override, len(s.Overrides)), members: make([]member, len(s.Members)),
	}
	for i, ancestor := range s.Ancestors {
		t.ancestors[i] = ancestor.Key()
	}
	for i, o := range s.Overrides {
		t.overrides[i] = override{known(o.Base), known(o.By)}
	}
	for i, m := range s.Members {
		if t.members[i] = (member{name: m.Name, shape: m.Shape}); m.File != nil {
			t.members[i].declared, t.members[i].typed = known(m.Def), m.File.Rules.TypedSignatures
		}
	}
	return t
}
