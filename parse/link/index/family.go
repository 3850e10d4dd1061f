package index

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
)

// Family is the part of the index whose files can use each other.
type Family struct {
	project    ir.Project // without its Sources
	layout     ir.Layout
	modules    *ir.Modules
	files      []*File
	preludes   map[string]*File // by external name
	globals    []*File
	all        []*File // files, then preludes
	units      map[string]*Unit
	listings   *listings // unless members stay in their unit
	wholes     wholes
	inclusions *includeGraph
	vocabulary [wordKinds]*vocabulary

	// These are built on demand.
	binders  func() map[string][]*File
	closures sync.Map
}

// Unit is the files that share their top-level names.
type Unit struct {
	files    []*File                       // sorted by path
	PassOn   []*File                       // those that pass on other modules' names
	names    *layered.Map[string, []*File] // who binds each name; nil for a unit of one file
	listings *listings                     // where members stay in their unit
}

// Files returns those of a unit, sorted by path. No View records that they were read.
func (u *Unit) Files() []*File { return u.files }

// HasSeveral reports whether a unit has more than one file.
func (u *Unit) HasSeveral() bool { return len(u.files) > 1 }

// Only returns the file of a unit that has one, or else nil.
func (u *Unit) Only() *File {
	if len(u.files) != 1 {
		return nil
	}
	return u.files[0]
}

// file returns the one file that a target names, or nil.
func (fam *Family) file(t ir.Target) *File {
	if u := fam.units[t.Unit]; u != nil && t.File != "" {
		if i, ok := positionIn(u.files, t.File); ok {
			return u.files[i]
		}
	}
	return nil
}

func positionIn(files []*File, path string) (int, bool) {
	return slices.BinarySearchFunc(files, path, func(f *File, path string) int { return cmp.Compare(f.Path, path) })
}

// describe sets the layout and the prelude. With moved, the layout would see other sources than the old one did.
func (fam *Family) describe(description *ir.Family, program Sources, old *Family, moved bool, c *Changes) {
	fam.project.Manifests = map[string][]byte{}
	for name, content := range program.Manifests {
		if description.Takes(name) {
			fam.project.Manifests[name] = content
		}
	}
	fam.layout = old.layout
	if moved || !slices.Equal(fam.project.Qualifiers, old.project.Qualifiers) || !maps.EqualFunc(fam.project.Manifests, old.project.Manifests, bytes.Equal) {
		project := fam.project
		for _, in := range program.Files {
			if in.Language.Family == description {
				project.Sources = append(project.Sources, in.Facts.Source(in.Path))
			}
		}
		fam.layout = description.Layout(project)
		c.layouts[description] = fam.layout
	}
	if modular, ok := fam.layout.(ir.Modular); ok {
		fam.modules = modular.Modules()
	}
	c.Afresh = c.Afresh || old.layout != nil && !fam.modules.Equal(old.modules)

	fam.preludes = map[string]*File{}
	for _, in := range program.Preludes {
		if in.Language.Family != description {
			continue
		}
		name := strings.TrimSuffix(in.Path, path.Ext(in.Path))
		f := old.preludes[name]
		if f == nil || f.File != in.Facts {
			f, c.Afresh = newPrelude(in, name), c.Afresh || old.layout != nil
		}
		if fam.preludes[name] = f; description.AllGlobal {
			fam.globals = append(fam.globals, f)
		}
	}
	c.Afresh = c.Afresh || old.layout != nil && len(fam.preludes) != len(old.preludes)
	for _, name := range description.Globals {
		if f := fam.preludes[name]; f != nil {
			fam.globals = append(fam.globals, f)
		}
	}
}

// gather makes the tables of a family whose files are set, from those of old where the revisions allow.
func (fam *Family) gather(old *Family, revisions []revision, workers int, c *Changes) {
	fam.all = slices.Grow(slices.Clone(fam.files), len(fam.preludes))
	for _, name := range slices.Sorted(maps.Keys(fam.preludes)) {
		fam.all = append(fam.all, fam.preludes[name])
	}
	fam.binders = sync.OnceValue(fam.indexBinders)
	fam.inclusions = old.inclusions.revised(fam.files, revisions, c)
	alike := old.units != nil && !slices.ContainsFunc(revisions, func(r revision) bool { return !r.alike })
	if fam.wholes = old.wholes; !alike || slices.ContainsFunc(revisions, func(r revision) bool { return r.after.parts != nil }) {
		fam.wholes = newWholes(fam.all, fam.modules)
		c.compareWholes(old.wholes, fam.wholes)
	}
	if alike {
		fam.patch(old, revisions)
	} else {
		fam.group(old, workers)
		c.compareUnits(old.units, fam.units, revisions)
	}
	fam.listWords(old, revisions, c)
}

// group gathers the files into units.
func (fam *Family) group(old *Family, workers int) {
	fam.units = make(map[string]*Unit, len(old.units))
	rows := map[uint64][]Listed{}
	var keys []string
	for _, f := range fam.all {
		if fam.units[f.Unit] == nil {
			fam.units[f.Unit], keys = &Unit{}, append(keys, f.Unit)
		}
		u := fam.units[f.Unit]
		u.files = append(u.files, f)
		if !f.Rules.UnitMembers {
			fileRows(rows, f, fam.wholes.of, nil)
		}
	}
	fam.listings = layered.Of(rows)
	Each(len(keys), workers, func(_, i int) {
		u := fam.units[keys[i]]
		if before := old.units[keys[i]]; before != nil && slices.Equal(before.files, u.files) {
			*u = *before
		} else {
			u.index(fam.wholes.of)
		}
	})
}

func (u *Unit) index(wholes map[Def]*Whole) {
	var names map[string][]*File
	var rows map[uint64][]Listed
	if len(u.files) > 1 {
		names = map[string][]*File{}
		u.names = layered.Of(names)
	}
	for _, f := range u.files {
		if f.passesOn() {
			u.PassOn = append(u.PassOn, f)
		}
		if f.Rules.UnitMembers && len(f.listed) > 0 {
			if rows == nil {
				rows = map[uint64][]Listed{}
				u.listings = layered.Of(rows)
			}
			fileRows(rows, f, wholes, nil)
		}
		if names != nil {
			fileNames(names, f)
		}
	}
}

// fileNames adds f to the binders of each name that it shares with its unit.
func fileNames(to map[string][]*File, f *File) {
	alone := []*File{f}
	for name := range f.exported(false) {
		if binders := to[name]; binders == nil {
			to[name] = alone
		} else {
			to[name] = append(binders, f)
		}
	}
}
