package uses

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// Found accounts for the names in code that may mean some declarations. Each list is in the
// order of the files and their lines, and no place is in two.
type Found struct {
	Uses []graph.Use // under any alias
	// Declarations has their own names, also in prototypes and in the other parts of a type.
	Declarations []graph.Place
	Namesakes    []graph.Place
	// Unresolved has the occurrences of their words that are bound to nothing. One that could
	// be of the declaration, if just one was sought, has that as its Target.
	Unresolved []graph.Use
	// Cut counts the occurrences that a bound of the resolver may have kept from being Uses.
	Cut int
	// AnyCase says that the name of a declaration may be written in any letter case.
	AnyCase bool

	// The rest is of WithKin.

	// Kin are the declarations that are one with the target: a field and those that subtypes
	// have in its place, a getter and its setter, the parts of a merged interface. Declarations has their names.
	Kin []*graph.Node
	// Related has the uses of those. Of kin that has no id, such as the parameter that declares a field, the Target is the target.
	Related []graph.Use
	// Sharing are other declarations that some use may mean too, or that a type has by its shape alone.
	Sharing []*graph.Node
}

// Of finds the uses of some symbols, functions, types or modules. Only their kinds, ids, names and files are read.
func (p *Program) Of(ctx context.Context, targets ...*graph.Node) (*Found, error) {
	s, err := p.search(ctx, targets...)
	if err != nil {
		return nil, err
	}
	return s.found(targets...), nil
}

func (p *Program) search(ctx context.Context, targets ...*graph.Node) (*search, error) {
	s := &search{
		Program: p, targets: map[index.Symbol]*graph.Node{}, files: map[*index.File]*sought{}, words: wordsOf(), aliases: wordsOf(),
		shapes: map[index.Def][]index.Def{},
	}
	for _, n := range targets {
		if symbol, ok := p.symbolOf(n); ok {
			s.targets[symbol] = n
		}
		s.words.add(n.Name)
	}
	if err := s.addWholes(ctx, targets); err != nil {
		return nil, err
	}
	s.spellings = p.spellingsOf(s.targets)
	if err := s.addMadeNames(ctx); err != nil {
		return nil, err
	}
	s.seek(func(f *index.File) []ir.Str { return append(s.words.in(f), s.spellings.namesIn(f)...) })
	for len(s.due) > 0 {
		if err := s.round(ctx); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *search) found(targets ...*graph.Node) *Found {
	found := &Found{}
	for symbol, n := range s.targets {
		found.AnyCase = found.AnyCase || symbol.Def.File.Rules.FoldCase && !n.Kind.IsSymbol()
	}
	s.findLibraries()
	for _, n := range targets {
		if n.Kind == graph.Module {
			found.Uses = append(found.Uses, s.importsOf(n)...)
		}
	}
	for _, f := range slices.SortedFunc(maps.Keys(s.files), func(a, b *index.File) int { return strings.Compare(a.Path, b.Path) }) {
		s.account(f, found)
	}
	return found
}

// search reads the files that spell some words. Each alias that it comes on adds one.
type search struct {
	*Program
	targets   map[index.Symbol]*graph.Node
	words     *words // of the targets
	aliases   *words // that have been sought in all files
	spellings spellings
	libraries map[string]bool // see findLibraries
	files     map[*index.File]*sought
	due       []*index.File
	kin       map[index.Symbol]*graph.Node
	shapes    map[index.Def][]index.Def // the ancestries of the targets' types
}

// sought is what is wanted of one file, and what was found there.
type sought struct {
	names       map[ir.Str]bool
	imports     bool // each of its imports may be of a target
	isDue       bool
	occurrences []occurrence
}

// seek has some of the names of each file sought there.
func (s *search) seek(in func(*index.File) []ir.Str) {
	files := s.state.Files()
	names := make([][]ir.Str, len(files))
	index.EachRun(len(files), s.state.Workers(), func(i int) { names[i] = in(files[i]) })
	for i, f := range files {
		if names[i] != nil {
			s.want(f, names[i], false)
		}
	}
}

func (s *search) want(f *index.File, names []ir.Str, imports bool) {
	if s.files[f] == nil {
		s.files[f] = &sought{names: map[ir.Str]bool{}}
	}
	w := s.files[f]
	had := len(w.names)
	for _, name := range names {
		w.names[name] = true
	}
	if len(w.names) == had && (w.imports || !imports) {
		return
	}
	if w.imports = w.imports || imports; !w.isDue {
		w.isDue, s.due = true, append(s.due, f)
	}
}

// round reads the files that are due, and follows the aliases in them.
func (s *search) round(ctx context.Context) error {
	files := s.due
	s.due = nil
	if err := s.state.Visit(ctx, files, func(i int, r resolve.Resolver) {
		w := s.files[files[i]]
		wanted := make([]bool, len(files[i].Offsets))
		for name := range w.names {
			wanted[name] = true
		}
		w.isDue, w.occurrences = false, read(r, files[i], func(name ir.Str) bool { return wanted[name] }, w.imports)
	}); err != nil {
		return err
	}
	shared := wordsOf()
	for _, f := range files {
		for _, o := range s.files[f].occurrences {
			if o.alias != nil && s.isTarget(&o) {
				s.follow(f, o.alias, shared)
			}
		}
	}
	if s.aliases.add(shared.list...); shared.list != nil {
		s.seek(shared.in)
	}
	return nil
}

func (s *search) isTarget(o *occurrence) bool {
	return slices.ContainsFunc(o.Items, func(symbol index.Symbol) bool { return s.targets[symbol] != nil })
}

func (s *search) isKin(o *occurrence) bool {
	return slices.ContainsFunc(o.Items, func(symbol index.Symbol) bool { return s.kin[symbol] != nil })
}

// follow has an alias sought wherever it can be seen. If that may be any file, it is added to shared.
func (s *search) follow(f *index.File, alias *ir.Bind, shared *words) {
	switch name := f.Str(alias.Name); {
	case name == ir.WholeModule || name == f.Rules.DefaultExport: // each importer gives it a name of its own
		for _, importer := range s.filesWhere(func(other *index.File) bool { return imports(other, f) }) {
			s.want(importer, wordsOf(name).in(importer), true)
		}
	case s.words.has(f, name) || s.aliases.has(f, name):
	case alias.Flags&ir.Macro != 0:
		shared.add(name)
	case f.Exports != 0 && alias.Scope != f.Exports || !f.Rules.Reexports && !f.Rules.TextualInclusion:
		s.want(f, wordsOf(name).in(f), false)
	default:
		shared.add(name)
	}
}

// account adds what was found in a file.
func (s *search) account(f *index.File, found *Found) {
	occurrences := s.files[f].occurrences
	found.Uses = append(found.Uses, s.placer(f).uses(occurrences, func(symbol index.Symbol) *graph.Node { return s.targets[symbol] })...)
	pl := s.placer(f)
	for len(occurrences) > 0 {
		var here []occurrence
		if here, occurrences = cutPlace(occurrences); here[0].at == 0 {
			continue
		}
		has := func(test func(*occurrence) bool) bool {
			return slices.ContainsFunc(here, func(o occurrence) bool { return test(&o) })
		}
		o, stray := &here[0], slices.IndexFunc(here, func(o occurrence) bool { return s.isStrayKey(&o) })
		if stray >= 0 {
			o = &here[stray]
		}
		switch {
		case has(s.isTarget):
			if !has(func(o *occurrence) bool { return s.isUse(o, here) }) {
				found.Declarations = append(found.Declarations, placeOf(f, o.at))
			}
		case !s.words.has(f, f.Str(o.name)) && (!s.spellings.has(f, f.Str(o.name)) || has(isBound) && !has(s.isKin)):
		case has(s.isKin):
			if uses := pl.uses(here, func(symbol index.Symbol) *graph.Node { return s.kin[symbol] }); uses != nil {
				found.Related = append(found.Related, uses[0])
			} else {
				found.Declarations = append(found.Declarations, placeOf(f, o.at))
			}
		case stray < 0 && has(s.isSettled), s.isRuledOut(f, o):
			found.Namesakes = append(found.Namesakes, placeOf(f, o.at))
		default:
			u := pl.use(o.at)
			u.Role, u.Confidence = o.role, graph.Uncertain
			if u.Target = s.guess(f, o); u.Target != nil {
				u.Role = o.roleFor(u.Target)
			}
			found.Unresolved, found.Cut = append(found.Unresolved, u), found.Cut+index.OneIf(o.Cut != 0)
		}
	}
}

func (s *search) isUse(o *occurrence, here []occurrence) bool {
	return slices.ContainsFunc(o.Items, func(symbol index.Symbol) bool { return s.targets[symbol] != nil && !declares(here, symbol) })
}

// isBound reports whether all that an occurrence means is known.
func isBound(o *occurrence) bool { return (len(o.Items) > 0 || o.Outside) && o.Cut == 0 }

// guess returns the only target, if an occurrence that is bound to nothing has the form of a use of it.
func (s *search) guess(f *index.File, o *occurrence) *graph.Node {
	for symbol, n := range s.targets {
		isMember := n.Kind == graph.Field || n.Kind == graph.Method
		if len(s.targets) == 1 && symbol.Def.File.Language.Family == f.Language.Family && (o.isMember || !isMember || f.Rules.ImplicitSelf) {
			return n
		}
	}
	return nil
}
