package uses

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/hooks"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// lineage is what the ancestors of a type say of its members.
type lineage struct {
	ancestors []int32  // in the repository
	names     []string // of all
	// hasLibrary says that some ancestor is a library's, and not inert; isOpen, that such a one may call any method.
	hasLibrary, isOpen bool
	mixedIn            *bool // see isMixedIn; nil until that is asked
}

// maxKin keeps a long chain of subclasses from taking quadratic time. Past it, a library may call any method.
const maxKin = 256

// lineageOf returns that of a type. For any other thing it is empty.
func (w *web) lineageOf(at int32) *lineage {
	if at < 0 || !w.things[at].Kind.IsType() && w.things[at].Kind != graph.Namespace {
		return &lineage{}
	} else if l := w.lineage[at]; l != nil {
		return l
	}
	t, l, g := &w.things[at], &lineage{}, w.state.Graph()
	book := hooks.For(t.symbol.Def.File)
	w.lineage[at] = l
	add := func(library string) {
		name := index.LastSegment(library)
		l.names, l.hasLibrary, l.isOpen = append(l.names, name), l.hasLibrary || !book.IsInert(name), l.isOpen || !book.IsKnown(name) && !book.IsKnown(library)
	}
	ancestry := nearKin(g, t.Node, graph.Forward, maxKin)
	l.isOpen = len(ancestry) >= maxKin
	for i, a := range ancestry {
		own := w.number(a)
		if own < 0 {
			add(strings.TrimPrefix(a.ID, graph.ExternalPrefix))
			continue
		} else if i > 0 {
			l.ancestors, l.names = append(l.ancestors, own), append(l.names, a.Name)
		}
		d, found := w.things[own].symbol.Def, neighbours(g, a, graph.Forward, graph.Inherits, graph.Implements)
		if written := d.File.List(d.Decl().Bases); len(written) > len(found) { // some are not resolved, or are a prelude's
			for _, base := range written {
				if name := d.File.LastName(base); !slices.ContainsFunc(found, func(n *graph.Node) bool { return n.Name == name }) {
					add(name)
				}
			}
		}
	}
	return l
}

// tieUp settles what makes a thing live other than a use.
func (w *web) tieUp(at int32) {
	t := &w.things[at]
	if t.tie = w.tieOf(at); t.tie == withOwner && w.wait(at) {
		t.tie = rooted
	}
	if t.owner < 0 || t.Is(graph.Constructor) {
		return
	}
	// The graph relates neither fields nor all methods, where generic types hide that their parameters are alike.
	for _, a := range w.lineageOf(t.owner).ancestors {
		for _, base := range w.members[member{a, t.Name}] {
			if b := &w.things[base]; t.Kind != graph.Method || b.Kind != graph.Method || len(passed(t.symbol.Def)) == len(passed(b.symbol.Def)) {
				w.inherit(base, at)
			}
		}
	}
}

func (w *web) tieOf(at int32) tie {
	t := &w.things[at]
	f := t.symbol.Def.File
	switch {
	case t.Is(graph.Test):
		return free
	case t.Kind == graph.Module || t.Is(graph.Generated) || f != nil && f.Stateful && isInstalled(f):
		return rooted
	case f == nil || t.Is(graph.Constructor) || isOfLiteral(t.symbol) || isBoundByConstruct(t.symbol) || w.isMarker(at) ||
		f.Language.IsTemplate() && isViewVariable(t.symbol):
		return withOwner
	}
	book, isMember, family := hooks.For(f), w.isMember(at), at
	if isMember {
		family = t.owner
	}
	if !t.Kind.IsSymbol() && book.IsRegistered(t.symbol.Def) {
		return rooted
	} else if book.IsHook(t.symbol, isMember, func() []string { return w.lineageOf(family).names }) {
		return withOwner
	} else if t.Kind == graph.Namespace && !f.Rules.ReopenedTypes || hooks.IsAugmentation(t.symbol.Owner()) {
		return withOwner
	} else if !isMember || !w.isCalledByBase(at) {
		return free
	}
	return withOwner
}

func (w *web) isMember(at int32) bool {
	t := &w.things[at]
	if t.Kind == graph.Method || t.Kind == graph.Field {
		return true
	}
	return t.owner >= 0 && w.things[t.owner].Kind.IsType()
}

// isBoundByConstruct reports whether a variable outside functions is that of a loop or of a handler.
//
//	except ImportError as cause:
func isBoundByConstruct(s index.Symbol) bool {
	bind, ok := s.Bind()
	if !ok || s.Kind() == index.FieldSymbol {
		return false
	}
	if s.Def.ID == 0 && strings.HasPrefix(s.Name(), "@") { // whichever method first assigns it declares it
		return true
	}
	const mostTargets = 8
	stmts, at := s.Def.File.Stmts, int(s.Def.File.AllBinds[bind].Stmt)
	for before := at - 1; before >= max(0, at-mostTargets) && stmts[before].Pos == stmts[at].Pos; before-- {
		if stmts[before].Kind == ir.TestStmt || stmts[before].Kind == ir.ArmStmt {
			return true
		}
	}
	return false
}

// isMarker reports whether a method of an interface is there only to say which types implement that.
//
//	type Expr interface{ isExpr() }
func (w *web) isMarker(at int32) bool {
	t := &w.things[at]
	if !t.Is(graph.Abstract) || t.Kind != graph.Method || t.heirs == nil || t.symbol.Def.Decl().Type != 0 || len(passed(t.symbol.Def)) > 0 {
		return false
	}
	d := t.symbol.Def
	return d.Parent().Decl().Is(ir.Structural) && hooks.IsPrivate(d.File, t.Name, 0) && !slices.ContainsFunc(t.heirs, func(heir int32) bool {
		by := w.things[heir].symbol.Def
		return by.File == nil || len(by.File.SitesIn(by.ID)) > 0
	})
}

// isOfLiteral reports whether a symbol is a member of an object literal or of a class with no name.
// That is used as a whole, often by a library.
func isOfLiteral(s index.Symbol) bool {
	owner := s.Owner()
	return owner.ID != 0 && !owner.Decl().IsNode() && owner.Decl().Kind != ir.Function && owner.Decl().Kind != ir.Extension && owner.Decl().Kind != ir.Namespace
}

// isCalledByBase reports whether a library may use a member through an ancestor of its type.
func (w *web) isCalledByBase(at int32) bool {
	t := &w.things[at]
	if t.owner < 0 {
		return false
	}
	d, own := t.symbol.Def, w.lineageOf(t.owner)
	if owner := &w.things[t.owner]; owner.Kind == graph.Interface && owner.tie != free && !d.File.Rules.FixedMembers {
		return true // it describes what a library has
	}
	if t.Kind != graph.Method {
		// A library reads its settings from the fields of a subclass, and from the classes within: `class Meta`.
		isSetting := !d.File.Rules.FixedMembers && (own.hasLibrary || w.lineageOf(w.things[t.owner].owner).hasLibrary)
		return isSetting && flagsOf(t.symbol)&ir.Internal == 0 && (own.isOpen || !hooks.IsPrivate(d.File, t.Name, 0)) || flagsOf(t.symbol)&ir.Overrides != 0 && own.hasLibrary
	}
	overridesOurs := neighbours(w.state.Graph(), t.Node, graph.Backward, graph.Dispatches) != nil
	switch {
	case overridesOurs && !own.isOpen:
		return false
	case hooks.SaysOverrides(d) || callsSuper(d):
		return !overridesOurs || !d.File.Rules.MarkedOverrides
	case !hooks.MayOverride(d):
		return false
	case hooks.IsPrivate(d.File, t.Name, 0): // few bases call such a name, so that is only a doubt
		return false
	}
	return own.isOpen || w.isMixedIn(t.owner)
}

// isMixedIn reports whether a subtype gives the methods of a type to a library's base.
func (w *web) isMixedIn(at int32) bool {
	own := w.lineageOf(at)
	if own.mixedIn == nil {
		own.mixedIn = new(slices.ContainsFunc(nearKin(w.state.Graph(), w.things[at].Node, graph.Backward, maxKin)[1:], func(n *graph.Node) bool {
			return !n.Is(graph.Test) && w.lineageOf(w.number(n)).isOpen
		}) && w.things[at].Kind != graph.Interface)
	}
	return *own.mixedIn
}

// callsSuper reports whether a method calls its namesake in a base.
func callsSuper(fn index.Def) bool {
	f := fn.File
	return slices.ContainsFunc(f.SitesIn(fn.ID), func(s ir.Site) bool {
		x := f.Exprs[s.Expr]
		if x.Kind == ir.Call {
			x = f.Exprs[x.X()]
		}
		return (x.Kind == ir.Member || x.Kind == ir.Path) && f.Exprs[x.X()].Kind == ir.Super && f.Str(ir.Str(x.B)) == fn.Name()
	})
}

// isInstalled reports whether a file is of a contract's dependency, whose unused parts are not the repository's to delete.
func isInstalled(f *index.File) bool {
	return slices.ContainsFunc(all.Of(f.Language.CodeKey()), func(known *framework.Framework) bool {
		return known.Contracts != nil && known.Contracts.IsInstalled(f.Path, nil)
	})
}
