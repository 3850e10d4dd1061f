package link

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// index is how a pass finds other files. It is immutable.
type index struct {
	files    []*file // sorted by path
	families map[*ir.Family]*family
	watcher  ir.Watcher
}

// family is the part of the index whose files can use each other.
type family struct {
	project    ir.Project
	layout     ir.Layout
	files      []*file
	units      map[string]*unit
	attached   map[string][]attachment // by owner's name, unless Rules.UnitMembers
	preludes   map[string]*file        // by external name
	globals    []*file
	vocabulary [2]map[string]bool // by wordKind
}

// unit is the files that share their top-level names.
type unit struct {
	files     []*file
	names     map[string][]*file      // who binds each name; nil for a unit of one file
	wildcards []*file                 // those that pass on other modules' names
	attached  map[string][]attachment // by owner's name, if Rules.UnitMembers
}

// attachment is a member declared outside its type, or with no name, an Extension.
type attachment struct {
	name string
	sym
}

// newIndex indexes a program, reusing what it can of old, and says what differs.
func newIndex(program Program, old *index, workers int) (*index, *changes) {
	inputs := slices.SortedFunc(slices.Values(program.Files), func(a, b Input) int { return cmp.Compare(a.Path, b.Path) })
	x := &index{files: make([]*file, len(inputs)), families: map[*ir.Family]*family{}, watcher: program.Watcher}
	c := &changes{layouts: map[*ir.Family]ir.Layout{}}
	for _, in := range inputs {
		if x.families[in.Language.Family] == nil {
			x.families[in.Language.Family] = &family{}
		}
		p := &x.families[in.Language.Family].project
		p.Sources = append(p.Sources, in.Facts.Source(in.Path))
	}
	for description, fam := range x.families {
		fam.describe(description, program, old.families[description], c)
	}

	known := make(map[string]*file, len(old.files))
	for _, f := range old.files {
		known[f.path] = f
	}
	ids := moduleIDs(inputs, old.files)
	each(len(inputs), workers, func(_, i int) {
		in, f := inputs[i], known[inputs[i].Path]
		unchanged := f != nil && f.File == in.Facts && f.language == in.Language && f.module == ids[i]
		if !unchanged || c.layouts[in.Language.Family] != nil {
			placed := locate(in, x.families[in.Language.Family].layout)
			if !unchanged || placed.unit != f.unit || !slices.Equal(placed.targets, f.targets) || !slices.Equal(placed.ambient, f.ambient) {
				f = newFile(in, ids[i], placed)
			}
		}
		x.files[i] = f
	})

	for _, f := range x.files {
		fam := x.families[f.language.Family]
		fam.files = append(fam.files, f)
		if len(old.files) > 0 && known[f.path] != f {
			c.replace(known[f.path], f)
		}
		delete(known, f.path)
	}
	for _, gone := range known {
		c.replace(gone, nil)
	}
	for description, fam := range x.families {
		fam.group(old.families[description], workers)
		fam.listNames(cmp.Or(old.families[description], &family{}), c)
	}
	return x, c
}

// describe sets the layout and the prelude.
func (fam *family) describe(description *ir.Family, program Program, old *family, c *changes) {
	fam.project.Manifests = map[string][]byte{}
	for name, content := range program.Manifests {
		if description.Takes(name) {
			fam.project.Manifests[name] = content
		}
	}
	if old == nil {
		old = &family{}
	}
	fam.layout = old.layout
	if !slices.EqualFunc(fam.project.Sources, old.project.Sources, ir.Source.Equal) ||
		!maps.EqualFunc(fam.project.Manifests, old.project.Manifests, bytes.Equal) {
		fam.layout = description.Layout(fam.project)
		c.layouts[description] = fam.layout
	}

	fam.preludes, fam.attached = map[string]*file{}, map[string][]attachment{}
	for _, in := range program.Preludes {
		if in.Language.Family != description {
			continue
		}
		name := strings.TrimSuffix(in.Path, path.Ext(in.Path))
		f := old.preludes[name]
		if f == nil || f.File != in.Facts {
			f, c.everything = newPrelude(in, name), c.everything || old.layout != nil
		}
		fam.preludes[name] = f
	}
	for _, name := range description.Globals {
		if f := fam.preludes[name]; f != nil {
			fam.globals = append(fam.globals, f)
		}
	}
}

// group gathers the files into units.
func (fam *family) group(old *family, workers int) {
	fam.units = make(map[string]*unit, len(fam.files))
	all := slices.Clone(fam.files)
	for _, name := range slices.Sorted(maps.Keys(fam.preludes)) {
		all = append(all, fam.preludes[name])
	}
	var keys []string
	for _, f := range all {
		if fam.units[f.unit] == nil {
			fam.units[f.unit], keys = &unit{}, append(keys, f.unit)
		}
		u := fam.units[f.unit]
		u.files = append(u.files, f)
		if !f.rules.UnitMembers {
			f.attach(fam.attached)
		}
	}
	each(len(keys), workers, func(_, i int) {
		u := fam.units[keys[i]]
		if old != nil && old.units[keys[i]] != nil && slices.Equal(old.units[keys[i]].files, u.files) {
			*u = *old.units[keys[i]]
		} else {
			u.index()
		}
	})
}

func (u *unit) index() {
	if len(u.files) > 1 {
		u.names = map[string][]*file{}
	}
	for _, f := range u.files {
		if f.passesOn() {
			u.wildcards = append(u.wildcards, f)
		}
		if f.rules.UnitMembers && len(f.attachments) > 0 {
			if u.attached == nil {
				u.attached = map[string][]attachment{}
			}
			f.attach(u.attached)
		}
		if u.names == nil {
			continue
		}
		alone := []*file{f}
		for name := range f.offered() {
			if binders := u.names[name]; binders == nil {
				u.names[name] = alone
			} else {
				u.names[name] = append(binders, f)
			}
		}
	}
}

func (f *file) attach(to map[string][]attachment) {
	for owner, members := range f.attachments {
		if known := to[owner]; known != nil {
			to[owner] = append(known, members...)
		} else {
			to[owner] = slices.Clip(members)
		}
	}
}

// placement is where the layout puts a file and its imports.
type placement struct {
	unit    string
	targets []ir.Target // one for each of Imports
	ambient []ir.Target
}

func locate(in Input, layout ir.Layout) placement {
	source := in.Facts.Source(in.Path)
	p := placement{unit: layout.Unit(source), targets: make([]ir.Target, len(in.Facts.Imports))}
	for i, imported := range in.Facts.Imports {
		p.targets[i] = ir.ResolveImport(layout, source, in.Facts.Str(imported.Path), imported.Kind)
	}
	if ambience, ok := layout.(ir.Ambience); ok {
		p.ambient = ambience.Ambient(source)
	}
	return p
}

func hashOf(text string) uint64 { return xxh3.HashString(text) }

// mix combines two hashes, in order.
func mix(a, b uint64) uint64 {
	h := (a ^ b + 0x9e3779b97f4a7c15 + a<<6) * 0xff51afd7ed558ccd
	return h ^ h>>32
}
