package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// implier finds the wired calls of one file that need no join, since scopes and types lead to their targets.
// They are many, so they go into the file's own shard, and last until something that it read changes.
type implier struct {
	resolve.Resolver
	file     *index.File
	book     *rulebook
	lineages map[index.Def]lineage
	hooks    map[hooked][]index.Def
	demands  map[index.Def][]string // of classes and modules
	found    []resolve.Implied
	linked   map[resolve.Implied]bool
}

func impliedIn(r resolve.Resolver, f *index.File, watched []int32) []resolve.Implied {
	m := &implier{Resolver: r, file: f, book: rulebookOf(f.Language.CodeKey())}
	m.readSupplies()
	m.readDeclarations()
	for _, row := range watched {
		m.readHandover(&f.Sites[row])
	}
	return m.found
}

func (m *implier) readDeclarations() {
	if m.book.suites == nil && m.book.onConstruction == nil {
		return
	}
	around := map[surroundings][]index.Def{}
	for id := 1; id < len(m.file.Decls); id++ {
		if s := (index.Def{File: m.file, ID: ir.DeclID(id)}); s.Decl().IsNode() {
			if m.readConstruction(s); m.book.suites != nil && s.IsTest() {
				m.readTest(s, around)
			}
		}
	}
}

func (m *implier) link(call resolve.Implied) {
	if m.linked[call] || call.To == (index.Def{File: m.file, ID: call.From}) {
		return
	} else if m.linked == nil {
		m.linked = map[resolve.Implied]bool{}
	}
	m.linked[call], m.found = true, append(m.found, call)
}

func (m *implier) linkAll(from ir.DeclID, targets []index.Def, site ir.Span, via graph.Via) {
	for _, to := range targets {
		m.link(resolve.Implied{From: from, To: to, Site: site, Via: via})
	}
}

// lineage is a type and its ancestors, the nearest first.
type lineage []resolve.Ancestor

// lineageOf takes a type, or a method for its type.
func (m *implier) lineageOf(of index.Def) lineage {
	found, known := m.lineages[of]
	if !known {
		if m.lineages == nil {
			m.lineages = map[index.Def]lineage{}
		}
		found = m.Lineage(of)
		m.lineages[of] = found
	}
	return found
}

// methods returns what runs for each method that is wanted: the nearest of its name, which need not itself be wanted.
func (l lineage) methods(wanted func(method index.Def) bool) (found []index.Def) {
	var first map[string]int // the position of the nearest ancestor that has a wanted one of a name
	for i, a := range slices.Backward(l) {
		for _, method := range a.Methods {
			if wanted(method) {
				if first == nil {
					first = map[string]int{}
				}
				first[nameOf(method)] = i
			}
		}
	}
	for i := 0; i < len(l) && len(first) > 0; i++ {
		before := len(found)
		for _, method := range l[i].Methods {
			if at, ok := first[nameOf(method)]; ok && (at > i || wanted(method)) {
				found = append(found, method)
			}
		}
		for _, method := range found[before:] {
			delete(first, nameOf(method))
		}
	}
	return found
}

func (l lineage) named(patterns framework.Words) []index.Def {
	return l.methods(func(method index.Def) bool { return patterns.Matches(nameOf(method)) })
}

func (l lineage) hasBase(patterns framework.Words) bool {
	return patterns == "" || slices.ContainsFunc(l, func(a resolve.Ancestor) bool {
		if a.File != nil {
			return patterns.Matches(a.Name())
		}
		return patterns.Matches(framework.LastSegment(a.Library)) || patterns.Has(a.Library)
	})
}

func nameOf(method index.Def) string {
	if method.Decl().Is(ir.Constructor) {
		return string(framework.Constructor)
	}
	return method.Name()
}

// markOf returns the first annotation of a declaration that has one of some names.
func markOf(s index.Def, names framework.Words) (mark ir.ExprID, ok bool) {
	for _, id := range s.File.List(s.Decl().Decorators) {
		if names.Has(strings.TrimSuffix(framework.LastSegment(s.File.LastName(id)), "Attribute")) {
			return id, true
		}
	}
	return 0, false
}

func isMarked(s index.Def, names framework.Words) bool {
	_, ok := markOf(s, names)
	return ok
}

// argumentsOf returns those of a call, and none for anything else.
func argumentsOf(f *index.File, id ir.ExprID) []ir.ExprID {
	if x := f.Exprs[id]; x.Kind == ir.Call || x.Kind == ir.New {
		return f.List(x.Items())
	}
	return nil
}

// callsIn visits the calls, by a name among some, that the body of a class makes itself.
func callsIn(class index.Def, names framework.Words, visit func(call ir.ExprID)) {
	if f := class.File; names != "" && f != nil {
		for _, s := range f.SitesIn(class.ID) {
			if s.Kind == ir.CallSite && f.Scopes[s.Scope].Decl == class.ID && names.Has(f.LastName(s.Expr)) {
				visit(s.Expr)
			}
		}
	}
}

// headOf returns where a declaration starts.
func headOf(s index.Def) ir.Span {
	span := s.Decl().Span
	span.EndLine, span.EndCol = span.Line, span.Col
	return span
}
