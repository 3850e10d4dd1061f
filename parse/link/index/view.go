package index

import (
	"iter"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// View is how the pass of one file reads the index. Every way to come by another file goes
// through it, and is recorded. So does every way to find something within a file: see detail.go.
// It is not safe for concurrent use.
type View struct {
	// File is the one whose pass it serves.
	File *File
	// Journal has every read, even one of File or one that was made before, since what is worked
	// out here may serve the pass of another file.
	Journal Journal
	// Personal is true while the work in hand can serve no other pass.
	Personal *bool

	family          *Family
	reads           Reads
	seen            *[2]Hashes // dependencies, and details
	spelled, folded string     // the last name that Bound folded
	edited          map[uint64]*File
	distinct        map[nameKey][]*File // binders; kept between passes
	owners          *owners             // likewise
	closures        map[scopeKey]*closure
	inclusions      map[*File]*inclusion
	sources         map[*File]*ir.Source // a file may have as many hints as names
}

// Begin starts the pass of a file. All passes of one View are over one index.
func (v *View) Begin(x *Index, f *File) {
	if v.seen == nil {
		v.seen, v.owners = new([2]Hashes), new(owners)
	}
	*v = View{File: f, family: x.families[f.Language.Family], Journal: v.Journal, Personal: v.Personal, edited: x.edited, seen: v.seen, owners: v.owners, distinct: v.distinct, reads: Reads{family: f.Language.Family}}
	v.Touch(f)
}

// End returns what was read since Begin.
func (v *View) End() Reads {
	v.reads.dependencies, v.reads.details = v.seen[0].Drain(), v.seen[1].Drain()
	return v.reads
}

func (v *View) depend(d dependency) {
	v.Journal.dependencies = append(v.Journal.dependencies, d)
	v.record(d)
}

func (v *View) record(d dependency) { v.seen[d/isDetail].Add(d) }

// Touch notes that the skeleton of f, if it is not nil, is read.
func (v *View) Touch(f *File) {
	if f != nil {
		v.depend(dependOn(f.Hash))
	}
}

// Root returns what a name means, by the layout, when no scope of a file binds it.
func (v *View) Root(f *File, name string) ir.Target {
	if v.sources == nil {
		v.sources = map[*File]*ir.Source{}
	}
	if v.sources[f] == nil {
		v.sources[f] = new(f.Source(f.Path))
	}
	return v.ask(question{asker: v.sources[f], name: name})
}

// Child returns what a member of a unit means, by the layout, when none of its files binds it.
func (v *View) Child(unit, name string) ir.Target { return v.ask(question{unit: unit, name: name}) }

func (v *View) ask(q question) ir.Target {
	q.answer = q.put(v.family.layout)
	v.reads.questions, v.Journal.questions = append(v.reads.questions, q), append(v.Journal.questions, q)
	return q.answer
}

// Prelude returns the prelude's file for an external module, or nil.
func (v *View) Prelude(module string) *File { return v.family.preludes[module] }

// Modules returns those of the family's builds. A change to them is one to every file.
func (v *View) Modules() *ir.Modules { return v.family.modules }

// Globals returns the prelude's files whose names are in scope everywhere.
func (v *View) Globals() []*File { return v.family.globals }

// Unit returns the unit with a key, which is empty if it has no files. Whoever reads one of
// its files must Touch that. A file that joins several others changes nothing that a Unit tells.
func (v *View) Unit(key string) *Unit {
	v.depend(nameDependency(unitHash(key), ""))
	if u := v.family.units[key]; u != nil {
		return u
	}
	return &noUnit
}

var noUnit Unit

// First returns the first file of a unit, or nil.
func (v *View) First(key string) *File {
	v.depend(dependOn(Mix(unitHash(key), firstSeed)))
	if u := v.family.units[key]; u != nil {
		v.Touch(u.files[0])
		return u.files[0]
	}
	return nil
}

// Binders returns a unit, and those of its files that may offer a name.
func (v *View) Binders(key, name string) (*Unit, []*File) {
	u, name := v.Unit(key), v.File.Folded(name)
	v.depend(nameDependency(unitHash(key), name))
	if u.names == nil {
		return u, u.files
	}
	if files := u.names.Get(name); len(files) <= fewParts || !v.File.Rules.ReopenedTypes {
		return u, files
	}
	at := nameKey{u, name}
	if v.distinct[at] == nil {
		put(&v.distinct, at, withoutRepeatedParts(u.names.Get(name), name))
	}
	return u, v.distinct[at]
}

type nameKey struct {
	unit *Unit
	name string
}

// Included returns the one file that a target names, or nil.
func (v *View) Included(t ir.Target) *File {
	v.depend(dependOn(pathHash(t.File))) // a Touch, even if it is not there yet
	return v.family.file(t)
}

// Count returns how many defs Listed would look at.
func (v *View) Count(l Listing, owner *File) int { return len(v.listed(l, owner)) }

func (v *View) listed(l Listing, owner *File) []Listed {
	if v.File.Rules.UnitMembers && owner == nil {
		return nil
	}
	key := l.key(owner)
	v.depend(dependOn(key))
	return v.rows(key, owner)
}

func (v *View) rows(key uint64, owner *File) []Listed {
	if v.File.Rules.UnitMembers {
		return v.family.units[owner.Unit].listings.Get(key)
	}
	return v.family.listings.Get(key)
}

// Listed returns the defs of a listing that are built together with the view's file, and with
// the file that declares their owner, which is nil if that is not known.
func (v *View) Listed(l Listing, owner *File) []Listed {
	all := v.listed(l, owner)
	found := all[:len(all):len(all)]
	for i, row := range all {
		if v.Touch(row.File); row.IsPart() {
			v.whole(row.Def)
		}
		seen := row.File.Sees(v.File) && (owner == nil || row.File.Sees(owner))
		if whole := len(found) == len(all); !seen && whole {
			found = all[:i:i]
		} else if seen && !whole {
			found = append(found, row)
		}
	}
	return found
}

// Main returns the declaration that stands for all the parts of s.
func (v *View) Main(s Def) Def {
	if !s.IsPart() {
		return s
	}
	main := v.whole(s).Main()
	v.Touch(main.File)
	return main
}

// Size returns roughly how many members a type has, for choosing the cheaper of two ways.
func (v *View) Size(s Def) int {
	size := v.MemberCount(s)
	if s.IsPart() {
		size += len(v.whole(s).parts)
	}
	return size
}

// Undeclared returns the main part of `class Owner::Name`, as a file means it, where nothing declares Owner.
func (v *View) Undeclared(from *File, owner, name string) (Def, bool) {
	v.depend(nameDependency(wholeSeed, name))
	if w := v.family.wholes.byKey[v.family.wholes.in(from, wholeKey{owner: owner, name: name})]; w != nil {
		return v.Main(w.Main()), true
	}
	return Def{}, false
}

// Parts yields s, and if it is the main part of a whole, the others.
func (v *View) Parts(s Def) iter.Seq[Def] {
	return v.partsOf(s, func(w *Whole) (_, _ []Def) { return w.parts[1:], nil })
}

// PartsShaping is Parts, but of the others only those that have bases or constructors.
func (v *View) PartsShaping(s Def) iter.Seq[Def] {
	return v.partsOf(s, func(w *Whole) (_, _ []Def) { return w.shaping, nil })
}

// PartsBinding is Parts, but of the others only those that may bind a name.
func (v *View) PartsBinding(s Def, name string) iter.Seq[Def] {
	return v.partsOf(s, func(w *Whole) (_, _ []Def) {
		if len(w.parts) == 1 {
			return nil, nil
		}
		name = s.File.Folded(name)
		v.depend(dependOn(Listing{partsBinding, s.Name(), name}.key(s.File)))
		w.once.Do(w.indexMembers)
		return w.binding[name], w.open
	})
}

func (v *View) partsOf(s Def, pick func(*Whole) (first, then []Def)) iter.Seq[Def] {
	return func(yield func(Def) bool) {
		if !yield(s) || !s.IsPart() {
			return
		}
		if w := v.whole(s); w.Main() == s {
			first, then := pick(w)
			for _, list := range [...][]Def{first, then} {
				for _, part := range list {
					if v.Touch(part.File); !yield(part) {
						return
					}
				}
			}
		}
	}
}

// IsWord reports whether the family's vocabulary has a word.
func (v *View) IsWord(kind WordKind, name string) bool {
	v.depend(kind.dependency(name))
	return v.family.vocabulary[kind].Get(name) > 0
}
