package index

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Sources is everything that an index depends on. Order does not matter.
type Sources struct {
	Files     []Input
	Preludes  []Input           // the lowered prelude of each family among Files
	Manifests map[string][]byte // UTF-8 content by path, for all families
	// Qualifiers gives a language's part of ir.Project.Qualifiers, by its key. It may be nil.
	Qualifiers func(language string) []string
}

// Index is the files of a program. The zero Index has none.
type Index struct {
	Files    []*File // sorted by path
	families map[*ir.Family]*Family
	edited   map[uint64]*File // by Hash, those that follow another version
}

// UnitKey names a unit among those of all families.
type UnitKey struct {
	Family *ir.Family
	Unit   string
}

// Layout returns that of a family of the program.
func (x *Index) Layout(family *ir.Family) ir.Layout { return x.families[family].layout }

// ManifestFaults lists what the layouts could not read, in no order.
func (x *Index) ManifestFaults() (faults []ir.ManifestFault) {
	for _, fam := range x.families {
		if reader, ok := fam.layout.(ir.ManifestReader); ok {
			faults = append(faults, reader.Faults()...)
		}
	}
	return faults
}

// Aliases returns the names that the layout gives to a type, or to a namesake of it.
func (x *Index) Aliases(s Def) []string {
	if layout, ok := x.families[s.File.Language.Family].layout.(ir.Aliasing); ok {
		return layout.Aliases(s.Name())
	}
	return nil
}

// New indexes a program, reusing what it can of old, and says what differs.
func New(ctx context.Context, program Sources, old *Index, workers int) (*Index, *Changes, error) {
	if byPath := func(a, b Input) int { return cmp.Compare(a.Path, b.Path) }; !slices.IsSortedFunc(program.Files, byPath) {
		program.Files = slices.SortedFunc(slices.Values(program.Files), byPath)
	}
	x := &Index{Files: make([]*File, len(program.Files)), families: map[*ir.Family]*Family{}}
	c := &Changes{Positions: positionsOf(program.Files, old.Files), layouts: map[*ir.Family]ir.Layout{}}
	if x.describe(program, old, c); c.Afresh {
		x, c, err := New(ctx, program, &Index{}, workers)
		if err == nil {
			c.Afresh = true
		}
		return x, c, err
	}
	revisions := x.place(ctx, program.Files, old, c, workers)
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}

	x.edited = maps.Clone(old.edited)
	byFamily := map[*ir.Family][]revision{}
	for _, r := range revisions {
		if c.note(r); r.after == nil {
			delete(x.edited, r.before.Hash)
		} else if r.before != nil {
			put(&x.edited, r.after.Hash, r.after)
		}
		first, last := cmp.Or(r.before, r.after).Language.Family, cmp.Or(r.after, r.before).Language.Family
		if byFamily[first] = append(byFamily[first], r); last != first {
			byFamily[last] = append(byFamily[last], r)
		}
	}
	var language *ir.Language
	var fam *Family
	for _, f := range x.Files {
		if f.Language != language {
			language, fam = f.Language, x.families[f.Language.Family]
		}
		fam.files = append(fam.files, f)
	}
	for description, fam := range x.families {
		fam.gather(cmp.Or(old.families[description], &Family{}), byFamily[description], workers, c)
	}
	return x, c, ctx.Err()
}

func positionsOf(inputs []Input, old []*File) Positions {
	p, at := Positions{Was: make([]int32, len(inputs))}, 0
	for i, in := range inputs {
		for ; at < len(old) && old[at].Path != in.Path && old[at].Path < in.Path; at++ {
			p.Removed = append(p.Removed, int32(at))
		}
		if p.Was[i] = -1; at < len(old) && old[at].Path == in.Path {
			p.Was[i], at = int32(at), at+1
		}
	}
	for ; at < len(old); at++ {
		p.Removed = append(p.Removed, int32(at))
	}
	return p
}

// describe gives x its families, each with its layout and its prelude.
func (x *Index) describe(program Sources, old *Index, c *Changes) {
	moved := map[*ir.Family]bool{}
	for _, at := range c.Removed {
		moved[old.Files[at].Language.Family] = true
	}
	var seen []*ir.Language
	for i, in := range program.Files {
		description := in.Language.Family
		if !slices.Contains(seen, in.Language) {
			fam := cmp.Or(x.families[description], &Family{})
			if seen, x.families[description] = append(seen, in.Language), fam; program.Qualifiers != nil {
				fam.project.Qualifiers = append(fam.project.Qualifiers, program.Qualifiers(in.Language.CodeKey())...)
			}
		}
		if c.Was[i] < 0 {
			moved[description] = true
		} else if f := old.Files[c.Was[i]]; f.Language != in.Language || f.File != in.Facts && !f.Source(f.Path).Equal(in.Facts.Source(in.Path)) {
			moved[description], moved[f.Language.Family] = true, true
		}
	}
	for description, fam := range x.families {
		fam.describe(description, program, cmp.Or(old.families[description], &Family{}), moved[description], c)
	}
}

// place sets the files of x, and returns how they differ from those of old, unless that has none.
func (x *Index) place(ctx context.Context, inputs []Input, old *Index, c *Changes, workers int) (revisions []revision) {
	ids := moduleIDs(inputs, old.Files)
	isKept := func(i int) bool {
		f := x.Files[i]
		return f != nil && f.File == inputs[i].Facts && f.Language == inputs[i].Language && f.Module == ids[i]
	}
	var due []int
	for i, in := range inputs {
		if c.Was[i] >= 0 {
			x.Files[i] = old.Files[c.Was[i]]
		}
		if !isKept(i) || len(c.layouts) > 0 && c.layouts[in.Language.Family] != nil {
			due = append(due, i)
		}
	}
	found := make([]revision, len(due))
	Each(len(due), workers, func(_, at int) {
		if ctx.Err() != nil {
			return
		}
		i := due[at]
		in, f := inputs[i], x.Files[i]
		placed := locate(in, x.families[in.Language.Family].layout)
		if isKept(i) && placed.Unit == f.Unit && placed.Program == f.Program && slices.Equal(placed.Targets, f.Targets) && slices.Equal(placed.Ambient, f.Ambient) {
			return
		}
		x.Files[i] = newFile(in, ids[i], placed)
		if found[at].after = x.Files[i]; f != nil {
			found[at] = revise(f, x.Files[i], workers)
		}
	})
	if len(old.Files) == 0 {
		return nil
	}
	revisions = slices.DeleteFunc(found, func(r revision) bool { return r.after == nil })
	for _, at := range c.Removed {
		revisions = append(revisions, revision{before: old.Files[at]})
	}
	return revisions
}

// placement is where the layout puts a file and its imports.
type placement struct {
	Unit    string
	Program string      // see ir.Partition
	Targets []ir.Target // one for each of Imports
	Ambient []ir.Target
}

func locate(in Input, layout ir.Layout) placement {
	source := in.Facts.Source(in.Path)
	p := placement{Unit: layout.Unit(source), Targets: make([]ir.Target, len(in.Facts.Imports))}
	for i, imported := range in.Facts.Imports {
		p.Targets[i] = ir.ResolveImport(layout, source, in.Facts.Str(imported.Path), imported.Kind)
		if generated := in.Language.Generated; generated != nil {
			if library := generated(in.Facts.Str(imported.Path)); library != "" {
				p.Targets[i] = ir.Target{External: library}
			}
		}
	}
	if partition, ok := layout.(ir.Partition); ok {
		p.Program = partition.Program(source)
	}
	if ambience, ok := layout.(ir.Ambience); ok {
		p.Ambient = ambience.Ambient(source)
	}
	return p
}
