package uses

import (
	"maps"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// named is what the code says of some names at one place.
type named struct {
	graph.Use // its Target is nil unless that has an id
	spot      spot
	name      string
	isBound   bool // to something of the repository
	isOutside bool
	isMember  bool
	isOwn     bool   // it is the key of a literal that has no type, and so only declares
	imported  uint64 // the digest of the import that gives a bare name, if any
}

// namesIn returns the places where a file uses some words.
func (p *Program) namesIn(r resolve.Resolver, f *index.File, w *words) (found []named) {
	wanted := make([]bool, len(f.Offsets))
	for _, name := range w.in(f) {
		wanted[name] = true
	}
	occurrences, digests, pl := read(r, f, func(name ir.Str) bool { return wanted[name] }, false), digester{File: f}, p.placer(f)
	expressions := map[ir.Pos]ir.ExprID{}
	for id, at := range slices.Backward(f.Positions) {
		if at != 0 && wanted[(&reader{File: f}).lastName(ir.ExprID(id))] {
			expressions[at] = ir.ExprID(id)
		}
	}
	for len(occurrences) > 0 {
		var here []occurrence
		here, occurrences = cutPlace(occurrences)
		isUse := slices.ContainsFunc(here, func(o occurrence) bool { return !o.declares })
		if here[0].at == 0 || !isUse && !isKey(&here[0]) {
			continue
		}
		n := named{Use: pl.use(here[0].at), name: f.Str(here[0].name), isOwn: !isUse}
		said := digests.spelling(expressions[here[0].at])
		for i := range here {
			o := &here[i]
			if o.alias != nil {
				said = digests.expr(o.alias.Value)
			}
			if o.declares {
				continue
			}
			n.isBound, n.isOutside, n.isMember = n.isBound || o.Items != nil, n.isOutside || o.Outside, n.isMember || o.isMember && o.role != graph.ImportRole
			n.Role = max(n.Role, o.role)
			for _, s := range o.Items {
				if target := p.nodeOf(s); target != nil && n.Target == nil {
					n.Target, n.Role, n.Confidence = target, o.roleFor(target), o.Confidence
				}
			}
		}
		for _, en := range f.Named(here[0].name) {
			if b := &f.AllBinds[en.Bind]; b.Kind == ir.Link && !n.isMember {
				n.imported += digests.expr(b.Value)
			}
		}
		n.spot = spotOf(n.Holder, digest(n.name, said))
		found = append(found, n)
	}
	return found
}

func isKey(declaration *occurrence) bool {
	return slices.ContainsFunc(declaration.Items, func(s index.Symbol) bool { return s.Owner().Decl().Kind == ir.Object })
}

// spelling hashes an expression, but of a Pair only the key.
func (d *digester) spelling(id ir.ExprID) uint64 {
	if x := d.Exprs[id]; x.Kind == ir.Pair {
		return d.expr(x.X())
	}
	return d.expr(id)
}

// checkNames finds the names that no longer mean what they did.
func (b *breaker) checkNames() error {
	w, gone := b.wordsAtRisk()
	if w.list == nil {
		return nil
	}
	files := b.before.filesWhere(func(f *index.File) bool { return w.in(f) != nil })
	earlier := make([][]named, len(files))
	if err := b.before.state.Visit(b.ctx, files, func(i int, r resolve.Resolver) { earlier[i] = b.before.namesIn(r, files[i], w) }); err != nil {
		return err
	}
	histories := map[string]history[*named]{}
	for path := range b.changed {
		histories[path] = nil
	}
	for i, f := range files {
		_, changed := b.changed[f.Path]
		if changed || slices.ContainsFunc(earlier[i], func(n named) bool { return n.Target != nil }) {
			histories[f.Path] = history[*named]{}
			for j := range earlier[i] {
				histories[f.Path].add(earlier[i][j].spot, &earlier[i][j])
			}
		}
	}
	files = slices.DeleteFunc(filesAt(b.after.Program, histories), func(f *index.File) bool { return w.in(f) == nil })
	later := make([][]named, len(files))
	if err := b.after.state.Visit(b.ctx, files, func(i int, r resolve.Resolver) { later[i] = b.after.namesIn(r, files[i], w) }); err != nil {
		return err
	}
	extinct := b.extinct(gone)
	for i, f := range files {
		for j := range later[i] {
			now := &later[i][j]
			if was, stands := histories[f.Path].find(now.spot); !stands {
				b.checkNewName(f, now, extinct[now.name])
			} else if was.Target != nil {
				b.checkName(f, was, now)
			}
		}
	}
	return nil
}

// wordsAtRisk returns the words whose uses the edits may break, and the edits that remove each name.
func (b *breaker) wordsAtRisk() (w *words, gone map[string][]*Edit) {
	w, gone = wordsOf(), map[string][]*Edit{}
	for i := range b.edits {
		switch e := &b.edits[i]; {
		case e.Was == nil || e.Was.Kind == graph.Module || e.Was.Is(graph.Synthetic):
		case e.Now == nil && e.Was.Is(graph.Constructor):
		case e.Now == nil:
			w.add(e.Was.Name)
			gone[e.Was.Name] = append(gone[e.Was.Name], e)
		case e.Was.Kind.IsSymbol() && (slices.Contains(e.Aspects, TypeAspect) || slices.Contains(e.Aspects, DeclarationAspect)),
			e.Was.Flags != e.Now.Flags, e.Was.PlainSignature() != e.Now.PlainSignature(), b.narrowed(e) != 0:
			w.add(e.Was.Name)
		case e.Was.Kind.IsType():
			for _, name := range b.lostMembers(e) {
				w.add(name)
				b.disinherited[name] = true
			}
		}
	}
	for _, sides := range b.changed {
		if sides[0] != nil && sides[1] != nil {
			w.add(lostLinks(sides[0].File, sides[1].File)...)
		}
	}
	return w, gone
}

// extinct returns those of the names that were removed which nothing of the later version has.
func (b *breaker) extinct(gone map[string][]*Edit) map[string][]*Edit {
	for _, n := range b.after.Named(slices.Collect(maps.Keys(gone))...) {
		delete(gone, n.Name)
	}
	g := b.after.state.Graph()
	maps.DeleteFunc(gone, func(name string, _ []*Edit) bool {
		return slices.ContainsFunc(g.Named(name), func(n graph.NodeID) bool { return g.Node(n).Kind != graph.Proxy && g.Node(n).Kind != graph.Module })
	})
	return gone
}

// lostMembers returns the names of the members of the ancestors that a type no longer has.
func (b *breaker) lostMembers(e *Edit) (names []string) {
	then, kept := b.before.state.Graph(), kin(b.after.state.Graph(), e.Now, graph.Forward)
	for _, a := range kin(then, e.Was, graph.Forward)[1:] {
		if a.Kind == graph.Proxy || slices.ContainsFunc(kept, func(n *graph.Node) bool { return n.Name == a.Name }) {
			continue
		}
		for _, member := range slices.Concat(neighbours(then, a, graph.Forward, graph.Contains), b.before.fieldsOf(a)) {
			names = append(names, member.Name)
		}
	}
	return names
}

// fieldsOf returns the symbols that a type declares in its own file.
func (p *Program) fieldsOf(t *graph.Node) []*graph.Node {
	return slices.DeleteFunc(slices.Clone(p.DeclaredIn(t.File)), func(n *graph.Node) bool { return n.ID != t.ID+"."+n.Name })
}

// lostLinks returns the names that a file imported or exported, and no longer does.
func lostLinks(then, now *index.File) (names []string) {
	counts := map[string]int{}
	for side, f := range [...]*index.File{now, then} {
		for i := range f.Binds {
			if b := &f.Binds[i]; b.Kind == ir.Link {
				if counts[f.Str(b.Name)] += 2*side - 1; counts[f.Str(b.Name)] == 1 {
					names = append(names, f.Str(b.Name))
				}
			}
		}
	}
	return names
}

// checkNewName takes a name that is bound to nothing, in new code, for a use of what was removed under it.
func (b *breaker) checkNewName(f *index.File, now *named, gone []*Edit) {
	if now.isBound || now.isOwn || now.isOutside && (now.isMember || now.imported != 0 || !f.Rules.UnknownIsExternal) {
		return
	}
	for _, e := range gone {
		isMember := e.Was.Kind == graph.Field || e.Was.Kind == graph.Method
		if b.before.file(e.Was.File).Language.Family == f.Language.Family && (now.isMember || !isMember || f.Rules.ImplicitSelf && !now.isOutside) {
			b.found = append(b.found, Break{now.Place, now.Holder, e.Was, now.Role.String(), fate(e), false})
			return
		}
	}
}

// checkName judges a use that stands.
func (b *breaker) checkName(f *index.File, was, now *named) {
	e := b.byWas[was.Target.ID]
	report := func(why string, sure bool) {
		b.found = append(b.found, Break{now.Place, now.Holder, was.Target, was.Role.String(), why, sure && was.Confidence == graph.Certain})
	}
	if now.isBound && was.Role == graph.CallRole && e != nil {
		b.wantCall(now.Place)
	}
	switch {
	case now.isOutside && now.imported != was.imported && now.imported != 0: // it is a library's now
	case !now.isBound && e != nil && e.Now == nil:
		report(fate(e), !now.isMember || !now.isOutside && b.lineStands(now.Place))
	case !now.isBound && e != nil && e.Was.PlainSignature() != e.Now.PlainSignature():
		report("is now "+e.Now.Signature(), false)
	case now.isOwn, !now.isBound && now.isMember && !b.disinherited[now.name]: // it is the receiver that is no longer known
	case !now.isBound:
		report("can no longer be reached by this name", !now.isMember)
	case e == nil || e.Now == nil || now.Target == nil || now.Target.ID != e.Now.ID:
	case b.narrowed(e) == ir.Internal && f.Path != e.Now.File:
		report("is now private", f.Rules.FixedMembers)
	case b.narrowed(e) != 0 && f.Rules.FixedMembers && f.Unit != b.after.file(e.Now.File).Unit:
		report("is no longer public", false)
	case !b.lineStands(now.Place) || was.Role == graph.ImportRole:
	case slices.Contains(e.Aspects, TypeAspect) && b.isRetyped(e):
		report("has another type", false)
	case e.Now.Kind.IsCallable() && was.Role != graph.CallRole && !e.Now.Is(graph.Getter):
		if old, fn := b.defs(e); !accepts(fn, old) || fn.File.Rules.FixedTypes && e.Was.PlainSignature() != e.Now.PlainSignature() && !sameTypes(old, fn) {
			report("is now "+e.Now.Signature(), false)
		}
	}
}

// defs returns the declarations of a function or a type that was modified.
func (b *breaker) defs(e *Edit) (was, now index.Def) {
	old, _ := b.before.symbolOf(e.Was)
	s, _ := b.after.symbolOf(e.Now)
	return old.Def, s.Def
}

// isRetyped reports whether a symbol that differs in its type is declared with one in both versions.
func (b *breaker) isRetyped(e *Edit) bool {
	typeOf := func(p *Program, n *graph.Node) (*index.File, ir.ExprID) {
		s, _ := p.symbolOf(n)
		if bind, ok := s.Bind(); ok {
			return s.Def.File, s.Def.File.AllBinds[bind].Type
		}
		return nil, 0
	}
	then, was := typeOf(b.before.Program, e.Was)
	now, is := typeOf(b.after.Program, e.Now)
	return was != 0 && is != 0 && !isAlike(then, was, now, is)
}

// narrowed returns Internal if an edit has made a declaration that, and else Exported if it no longer is that.
func (b *breaker) narrowed(e *Edit) ir.DeclFlags {
	old, wasKnown := b.before.symbolOf(e.Was)
	s, isKnown := b.after.symbolOf(e.Now)
	switch {
	case !wasKnown || !isKnown:
		return 0
	case flagsOf(s)&^flagsOf(old)&ir.Internal != 0:
		return ir.Internal
	}
	return flagsOf(old) &^ flagsOf(s) & ir.Exported
}

func flagsOf(s index.Symbol) ir.DeclFlags {
	if bind, ok := s.Bind(); ok {
		return s.Def.File.AllBinds[bind].Flags
	}
	return s.Def.Decl().Flags
}
