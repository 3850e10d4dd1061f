package index

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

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
}

// Family is the part of the index whose files can use each other.
type Family struct {
	project    ir.Project
	layout     ir.Layout
	files      []*File
	preludes   map[string]*File // by external name
	globals    []*File
	all        []*File // files, then preludes
	units      map[string]*Unit
	listings   listings // unless members stay in their unit
	wholes     wholes
	vocabulary [wordKinds]map[string]bool

	// These are built on demand.
	binders    func() map[string][]*File
	inclusions func() *includeGraph
	closures   sync.Map
}

// Unit is the files that share their top-level names.
type Unit struct {
	Files    []*File            // sorted by path
	PassOn   []*File            // those that pass on other modules' names
	names    map[string][]*File // who binds each name; nil for a unit of one file
	listings listings           // where members stay in their unit
}

// Units yields each unit with its key and its family, in no order.
func (x *Index) Units() iter.Seq2[UnitKey, *Unit] {
	return func(yield func(UnitKey, *Unit) bool) {
		for description, fam := range x.families {
			for key, u := range fam.units {
				if !yield(UnitKey{description, key}, u) {
					return
				}
			}
		}
	}
}

// UnitKey names a unit among those of all families.
type UnitKey struct {
	Family *ir.Family
	Unit   string
}

// ManifestFaults lists what the layouts could not read, in no order.
func (x *Index) ManifestFaults() (faults []ir.ManifestFault) {
	for _, fam := range x.families {
		if reader, ok := fam.layout.(ir.ManifestReader); ok {
			faults = append(faults, reader.Faults()...)
		}
	}
	return faults
}

// file returns the one file that a target names, or nil.
func (fam *Family) file(t ir.Target) *File {
	if u := fam.units[t.Unit]; u != nil && t.File != "" {
		if i, ok := slices.BinarySearchFunc(u.Files, t.File, func(f *File, path string) int { return cmp.Compare(f.Path, path) }); ok {
			return u.Files[i]
		}
	}
	return nil
}

// New indexes a program, reusing what it can of old, and says what differs.
func New(program Sources, old *Index, workers int) (*Index, *Changes) {
	inputs := slices.SortedFunc(slices.Values(program.Files), func(a, b Input) int { return cmp.Compare(a.Path, b.Path) })
	x := &Index{Files: make([]*File, len(inputs)), families: map[*ir.Family]*Family{}}
	c := &Changes{layouts: map[*ir.Family]ir.Layout{}}
	seen := map[*ir.Language]bool{}
	for _, in := range inputs {
		if x.families[in.Language.Family] == nil {
			x.families[in.Language.Family] = &Family{}
		}
		p := &x.families[in.Language.Family].project
		p.Sources = append(p.Sources, in.Facts.Source(in.Path))
		if !seen[in.Language] && program.Qualifiers != nil {
			seen[in.Language], p.Qualifiers = true, append(p.Qualifiers, program.Qualifiers(in.Language.Key)...)
		}
	}
	for description, fam := range x.families {
		fam.describe(description, program, old.families[description], c)
	}

	known := make(map[string]*File, len(old.Files))
	for _, f := range old.Files {
		known[f.Path] = f
	}
	ids := moduleIDs(inputs, old.Files)
	Each(len(inputs), workers, func(_, i int) {
		in, f := inputs[i], known[inputs[i].Path]
		unchanged := f != nil && f.File == in.Facts && f.Language == in.Language && f.Module == ids[i]
		if !unchanged || c.layouts[in.Language.Family] != nil {
			placed := locate(in, x.families[in.Language.Family].layout)
			if !unchanged || placed.Unit != f.Unit || !slices.Equal(placed.Targets, f.Targets) || !slices.Equal(placed.Ambient, f.Ambient) {
				f = newFile(in, ids[i], placed)
			}
		}
		x.Files[i] = f
	})

	for _, f := range x.Files {
		fam := x.families[f.Language.Family]
		fam.files = append(fam.files, f)
		if len(old.Files) > 0 && known[f.Path] != f {
			c.replace(known[f.Path], f)
		}
		delete(known, f.Path)
	}
	for _, gone := range known {
		c.replace(gone, nil)
	}
	for description, fam := range x.families {
		fam.group(old.families[description], workers)
		before := cmp.Or(old.families[description], &Family{})
		fam.listWords(before, c)
		c.compareWholes(before.wholes, fam.wholes)
	}
	return x, c
}

// describe sets the layout and the prelude.
func (fam *Family) describe(description *ir.Family, program Sources, old *Family, c *Changes) {
	fam.project.Manifests = map[string][]byte{}
	for name, content := range program.Manifests {
		if description.Takes(name) {
			fam.project.Manifests[name] = content
		}
	}
	if old == nil {
		old = &Family{}
	}
	fam.layout = old.layout
	if !slices.EqualFunc(fam.project.Sources, old.project.Sources, ir.Source.Equal) || !slices.Equal(fam.project.Qualifiers, old.project.Qualifiers) ||
		!maps.EqualFunc(fam.project.Manifests, old.project.Manifests, bytes.Equal) {
		fam.layout = description.Layout(fam.project)
		c.layouts[description] = fam.layout
	}

	fam.preludes = map[string]*File{}
	for _, in := range program.Preludes {
		if in.Language.Family != description {
			continue
		}
		name := strings.TrimSuffix(in.Path, path.Ext(in.Path))
		f := old.preludes[name]
		if f == nil || f.File != in.Facts {
			f, c.everything = newPrelude(in, name), c.everything || old.layout != nil
		}
		if fam.preludes[name] = f; description.AllGlobal {
			fam.globals = append(fam.globals, f)
		}
	}
	for _, name := range description.Globals {
		if f := fam.preludes[name]; f != nil {
			fam.globals = append(fam.globals, f)
		}
	}
}

// group gathers the files into units.
func (fam *Family) group(old *Family, workers int) {
	fam.units = make(map[string]*Unit, len(fam.files))
	fam.all = slices.Clone(fam.files)
	for _, name := range slices.Sorted(maps.Keys(fam.preludes)) {
		fam.all = append(fam.all, fam.preludes[name])
	}
	fam.listings, fam.wholes, fam.binders = listings{}, newWholes(fam.all), sync.OnceValue(fam.indexBinders)
	fam.inclusions = sync.OnceValue(func() *includeGraph { return newIncludeGraph(fam.files) })
	var keys []string
	for _, f := range fam.all {
		if fam.units[f.Unit] == nil {
			fam.units[f.Unit], keys = &Unit{}, append(keys, f.Unit)
		}
		u := fam.units[f.Unit]
		u.Files = append(u.Files, f)
		if !f.Rules.UnitMembers {
			fam.listings.add(f, fam.wholes.of)
		}
	}
	Each(len(keys), workers, func(_, i int) {
		u := fam.units[keys[i]]
		if old != nil && old.units[keys[i]] != nil && slices.Equal(old.units[keys[i]].Files, u.Files) {
			*u = *old.units[keys[i]]
		} else {
			u.index(fam.wholes.of)
		}
	})
}

func (u *Unit) index(wholes map[Def]*Whole) {
	if len(u.Files) > 1 {
		u.names = map[string][]*File{}
	}
	for _, f := range u.Files {
		if f.passesOn() {
			u.PassOn = append(u.PassOn, f)
		}
		if f.Rules.UnitMembers && len(f.listed) > 0 {
			if u.listings == nil {
				u.listings = listings{}
			}
			u.listings.add(f, wholes)
		}
		if u.names == nil {
			continue
		}
		alone := []*File{f}
		for name := range f.exported(false) {
			if binders := u.names[name]; binders == nil {
				u.names[name] = alone
			} else {
				u.names[name] = append(binders, f)
			}
		}
	}
}

// placement is where the layout puts a file and its imports.
type placement struct {
	Unit    string
	Targets []ir.Target // one for each of Imports
	Ambient []ir.Target
}

func locate(in Input, layout ir.Layout) placement {
	source := in.Facts.Source(in.Path)
	p := placement{Unit: layout.Unit(source), Targets: make([]ir.Target, len(in.Facts.Imports))}
	for i, imported := range in.Facts.Imports {
		p.Targets[i] = ir.ResolveImport(layout, source, in.Facts.Str(imported.Path), imported.Kind)
	}
	if ambience, ok := layout.(ir.Ambience); ok {
		p.Ambient = ambience.Ambient(source)
	}
	return p
}
