package index

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Whole is a type or a namespace that is declared in parts. Each part has the members and
// the bases of all.
//
//	module App; class Base; def save; end; end; end  # a.rb
//	class App::Base; def reset = save; end           # b.rb: the call reaches a.rb
//
// Parts are matched by their names and those around them, with no values, so an Owner that
// is reached only through a base or a variable counts as undeclared. Separate programs each have
// their own whole of a name, unless code that they share declares it too.
type Whole struct {
	parts []Def // the main one first
	// shaping are the parts beside the main one that have bases or constructors.
	shaping []Def

	once    sync.Once
	binding map[string][]Def // the parts beside the main one, by the names that they may bind
	open    []Def            // those that have wildcards, and so may bind any
}

// Main returns the part that stands for the whole.
func (w *Whole) Main() Def { return w.parts[0] }

// IsPart reports whether s is a part of a Whole, which may have no other.
func (s Def) IsPart() bool { return s.Decl().Is(ir.Partial) && !s.ReopensNamespace() }

// fewParts is how many files may open a whole before the repeats among them are left out.
const fewParts = 4

// onlyReopens reports whether all that f offers under a name is a part of a whole.
func (f *File) onlyReopens(name string) bool {
	return f.Rules.ReopenedTypes && f.Excluded == [2]uint64{} && !slices.ContainsFunc(f.Bound(f.Exports, name), func(en Entry) bool {
		b := &f.AllBinds[en.Bind]
		if b.Kind != ir.Define || b.Flags&ir.Internal != 0 {
			return true
		}
		s := Def{f, ir.DeclID(f.Exprs[b.Value].A)}
		return !s.IsPart() || s.Decl().Owner != 0
	})
}

// withoutRepeatedParts returns the binders of a name but those that add nothing to its meaning,
// as the thousand files that begin with `module App` do. Two of each program stay, since one may be the asker.
func withoutRepeatedParts(binders []*File, name string) (kept []*File) {
	parts := map[string]int{}
	for _, f := range binders {
		if f.onlyReopens(name) {
			if parts[f.Program]++; parts[f.Program] > 2 {
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}

// wholeKey is what the parts of a whole have in common.
type wholeKey struct {
	// One of these says where it is declared.
	whole *Whole
	def   Def
	unit  string
	owner string // the last name of an Owner that nothing declares

	program string // with a unit or an owner
	name    string
	arity   int
}

// wholes matches the parts of one family.
type wholes struct {
	modules *ir.Modules
	byKey   map[wholeKey]*Whole
	of      map[Def]*Whole
	// outline is a hash, for each name, of all that a View tells of its wholes but their members.
	outline map[string]uint64
}

func newWholes(files []*File, modules *ir.Modules) wholes {
	w := wholes{modules, map[wholeKey]*Whole{}, map[Def]*Whole{}, map[string]uint64{}}
	var waiting []Def
	programs := map[*File]string{}
	for _, f := range files {
		for _, id := range f.parts {
			waiting = append(waiting, Def{f, id})
		}
		if len(f.parts) > 0 {
			programs[f] = w.programOf(f)
		}
	}
	// `class A::B::C` waits for `class A::B`. An Owner's length bounds how long. What programs share comes first.
	slices.SortStableFunc(waiting, func(a, b Def) int {
		return cmp.Or(cmp.Compare(a.ownerLength(), b.ownerLength()), OneIf(programs[a.File] != "")-OneIf(programs[b.File] != ""))
	})
	for _, s := range waiting {
		key := w.keyOf(s)
		if w.byKey[key] == nil {
			w.byKey[key] = &Whole{}
		}
		w.of[s] = w.byKey[key]
		w.of[s].parts = append(w.of[s].parts, s)
	}
	for key, whole := range w.byKey {
		w.outline[key.name] += Mix(whole.finish(), HashOf(key.owner))
	}
	return w
}

// ownerLength counts the names in the Owners of s and of the declarations around it.
func (s Def) ownerLength() (n int) {
	for ; s.ID != 0; s = s.Parent() {
		for x := s.Decl().Owner; x != 0; x = s.File.Exprs[x].X() {
			if n++; s.File.Exprs[x].Kind != ir.Member && s.File.Exprs[x].Kind != ir.Path {
				break
			}
		}
	}
	return n
}

func (w wholes) keyOf(s Def) wholeKey {
	key := w.within(s.Parent(), s.Name())
	if owner := s.Decl().Owner; owner != 0 {
		if key = (wholeKey{whole: w.named(s.File, owner), name: s.Name()}); key.whole == nil {
			key = w.in(s.File, wholeKey{owner: s.File.OwnerName(s), name: s.Name()})
		}
	}
	if s.File.Rules.GenericArity {
		key.arity = len(s.DeclaredIn(s.File.TypeParams))
	}
	return key
}

// in returns the key of a whole that no other holds, for the program of a file.
func (w wholes) in(f *File, key wholeKey) wholeKey {
	if w.byKey[key] == nil {
		key.program = w.programOf(f)
	}
	return key
}

// programOf names the program or the module whose wholes a file adds to. It is empty for one that they share.
func (w wholes) programOf(f *File) string {
	if f.Program != "" || f.Prelude {
		return f.Program
	}
	return w.modules.Of(f.Path)
}

// within returns the key of a whole that is declared in the body of holder.
func (w wholes) within(holder Def, name string) wholeKey {
	switch {
	case holder.ID == 0 || holder.ReopensNamespace():
		return w.in(holder.File, wholeKey{unit: holder.File.UnitAround(holder.Decl().Body), name: name})
	case w.of[holder] != nil:
		return wholeKey{whole: w.of[holder], name: name}
	}
	return wholeKey{def: holder, name: name}
}

// named returns the whole that a qualified name means, or nil.
func (w wholes) named(f *File, id ir.ExprID) *Whole {
	name := f.LastName(id)
	switch x := f.Exprs[f.Plain(id)]; x.Kind {
	case ir.Name:
		for around := (Def{f, f.Scopes[x.B].Decl}); ; around = around.Parent() {
			if found := w.byKey[w.within(around, name)]; found != nil || around.ID == 0 {
				return found
			}
		}
	case ir.Member, ir.Path:
		if kind := f.Exprs[x.X()].Kind; kind == ir.Declared || kind == ir.Imported { // `::App`
			return w.byKey[w.within(Def{File: f}, name)]
		}
		if holder := w.named(f, x.X()); holder != nil {
			return w.byKey[wholeKey{whole: holder, name: name}]
		}
		return w.byKey[w.in(f, wholeKey{owner: f.LastName(x.X()), name: name})]
	}
	return nil
}

// finish orders the parts, and returns a hash of the outline.
func (w *Whole) finish() (outline uint64) {
	if len(w.parts) > 1 {
		ranks := make(map[Def]int, len(w.parts))
		for _, s := range w.parts {
			ranks[s] = s.remoteness()
		}
		slices.SortStableFunc(w.parts, func(a, b Def) int { return cmp.Compare(ranks[a], ranks[b]) })
	}
	for i, s := range w.parts {
		shapes := s.Decl().Bases != 0 || len(s.DeclaredIn(s.File.Constructors)) > 0
		if shapes && i > 0 {
			w.shaping = append(w.shaping, s)
		}
		outline = Mix(Mix(outline, s.File.Hash), uint64(2*OneIf(shapes)+OneIf(s.File.HasWildcards(s.Decl().Body))))
	}
	return outline
}

// remoteness ranks the parts of a type by how little each looks like its main declaration.
func (s Def) remoteness() int {
	d := s.Decl()
	stem := strings.ReplaceAll(strings.TrimSuffix(path.Base(s.File.Path), path.Ext(s.File.Path)), "_", "")
	return 16*OneIf(!d.IsNode()) + 8*OneIf(s.File.Test) + 4*OneIf(d.Kind == ir.Namespace) +
		2*OneIf(!strings.EqualFold(stem, s.Name())) + OneIf(d.Bases == 0)
}

func (w *Whole) indexMembers() {
	w.binding = map[string][]Def{}
	for _, s := range w.parts[1:] {
		if s.File.HasWildcards(s.Decl().Body) {
			w.open = append(w.open, s)
		}
		for _, en := range InScope(s.File.held, s.Decl().Body) {
			name := s.File.Folded(s.File.Str(s.File.AllBinds[en.Bind].Name))
			if known := w.binding[name]; len(known) == 0 || known[len(known)-1] != s {
				w.binding[name] = append(known, s)
			}
		}
	}
}
