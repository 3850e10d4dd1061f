package surface

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// handover is a library's call, with the methods that it runs on an object.
type handover struct {
	*framework.Convention
	*framework.Handover
	members framework.Words // the Convention's Names, without their dots
}

// impliedRules is the part of a rulebook that an implier applies.
type impliedRules struct {
	suites              []*framework.Suite
	handovers           map[string][]handover
	keepers, containers framework.Words
	onConstruction      []handover
}

func (b *impliedRules) addImplied(f *framework.Framework) {
	if f.Suite != nil {
		b.suites = append(b.suites, f.Suite)
	}
	if b.handovers == nil {
		b.handovers = map[string][]handover{}
	}
	if f.Reflection.Keepers != "" {
		b.keepers += " " + f.Reflection.Keepers
		b.containers += " " + f.Reflection.Containers
	}
	for i := range f.Reflection.Hooks {
		c := &f.Reflection.Hooks[i]
		h := handover{Convention: c, members: framework.Words(strings.ReplaceAll(string(c.Names), ".", ""))}
		if c.OnConstruction {
			b.onConstruction = append(b.onConstruction, h)
		}
		for j := range c.RunBy {
			h.Handover = &c.RunBy[j]
			file(b.handovers, h.Calls, h)
		}
	}
}

func (b *rulebook) handoversFor(name string) (found []handover) {
	for _, h := range b.handovers[framework.LastSegment(name)] {
		if rest, ok := framework.Within(h.Modules, name); ok && framework.ComesVia(h.Via, b.qualifiers(rest)) {
			found = append(found, h)
		}
	}
	return found
}

// handoverTraits returns the traits that an external name has for the objects that it is given.
func (b *rulebook) handoverTraits(name string) (traits resolve.Traits) {
	if b.handoversFor(name) != nil {
		traits |= resolve.Handed
	}
	if b.keeps(name) {
		traits |= resolve.Keeps
	}
	return traits
}

// readConstruction links a class to those of its own methods that a library runs when it is constructed.
func (m *implier) readConstruction(fn index.Def) {
	if fn.Decl().Kind != ir.Function || fn.Parent().Decl().Kind != ir.Class {
		return
	}
	for _, h := range m.book.onConstruction {
		if h.members.Has(fn.Name()) || isMarked(fn, h.Marks) {
			m.link(resolve.Implied{From: fn.Parent().ID, To: fn, Site: headOf(fn), Via: graph.ViaHook})
		}
	}
}

// hooked is some methods of a class.
type hooked struct {
	*framework.Convention
	class index.Def
}

// readHandover links a call of a library to the methods that it runs on our objects.
func (m *implier) readHandover(s *ir.Site) {
	f := m.file
	if name := f.LastName(s.Expr); m.book.handovers[name] == nil && !m.book.keepers.Matches(name) {
		return
	}
	if m.hooks == nil {
		m.hooks = map[hooked][]index.Def{}
	}
	for _, callee := range m.Callees(index.Expr{File: f, ID: s.Expr}).Items {
		if callee.Library == "" {
			continue
		}
		for _, h := range m.book.handoversFor(callee.Library) {
			for _, object := range m.objectsIn(h.Handover, s) {
				if object.Kind == resolve.InstanceType || h.Classes {
					of := hooked{h.Convention, object.Def}
					if _, known := m.hooks[of]; !known {
						m.hooks[of] = m.hooksOf(h, m.lineageOf(object.Def))
					}
					m.linkHooks(s, object, m.hooks[of])
				}
			}
		}
		if m.book.keeps(callee.Library) {
			// A constructor that is given the object at hand takes it for its owner: `new Loader(this)`.
			_, own := f.Enclosing(s.Scope)
			for _, object := range m.objectsIn(&framework.Handover{Of: "*"}, s) {
				if object.Kind == resolve.InstanceType && (f.Exprs[s.Expr].Kind != ir.New || object.Def != index.Def{File: f, ID: own}) {
					m.linkHooks(s, object, overridesFor(callee.Library, m.lineageOf(object.Def)))
				}
			}
		}
	}
}

func (m *implier) linkHooks(s *ir.Site, object resolve.Type, methods []index.Def) {
	from := index.Def{File: m.file, ID: m.file.Scopes[s.Scope].Decl}
	for _, to := range methods {
		call := resolve.Implied{From: from.ID, To: to, Site: s.Span, Via: graph.ViaHook}
		if !object.Exact && to.Decl().Kind == ir.Function && (m.file.Rules.Subclassing || to.Decl().Is(ir.Abstract)) {
			call.Receiver = object.Def
		}
		if from.IsTest() || !to.IsTest() {
			m.link(call)
		}
	}
}

// objectsIn returns our objects that a call hands over.
func (m *implier) objectsIn(h *framework.Handover, s *ir.Site) (objects []resolve.Type) {
	f, depth, args := m.file, resolve.Depth(h.Depth), argumentsOf(m.file, s.Expr)
	if h.Unless != "" && slices.ContainsFunc(args, func(arg ir.ExprID) bool { return isNamed(f, arg, h.Unless) }) {
		return nil
	}
	callee := f.Exprs[f.Plain(f.Exprs[s.Expr].X())]
	add := func(id ir.ExprID) { objects = append(objects, m.Objects(index.Expr{File: f, ID: id}, depth).Items...) }
	for place := range strings.FieldsSeq(string(h.Of)) {
		number, onwards := strings.CutSuffix(place, "+")
		first, err := strconv.Atoi(number)
		for i, arg := range args {
			x := f.Exprs[arg]
			if h.Verbs != "" && i >= first && !takesVerb(f.KeyText(args[first-1]), i-first, h.Verbs) {
				continue
			}
			if place == "*" || isNamed(f, arg, place) || x.Kind != ir.Pair && err == nil && (i == first || onwards && i > first) {
				add(arg)
			}
		}
		method, class := f.Enclosing(s.Scope)
		switch {
		case framework.Slot(place) != framework.Receiver:
		case callee.Kind == ir.Member && f.Exprs[f.Plain(callee.X())].Kind != ir.Super, callee.Kind == ir.Path:
			add(callee.X())
		case callee.Kind == ir.Member || class != 0 && method != 0 && f.Rules.ImplicitSelf && !f.Decls[method].Is(ir.Static):
			if class != 0 {
				objects = append(objects, resolve.Type{Kind: resolve.InstanceType, Def: index.Def{File: f, ID: class}})
			}
		}
	}
	return objects
}

func isNamed(f *index.File, arg ir.ExprID, name string) bool {
	return f.Exprs[arg].Kind == ir.Pair && f.KeyText(f.Exprs[arg].X()) == name
}

var formatVerb = regexp.MustCompile(`%[-+#0-9. ]*(.)`)

// takesVerb reports whether a format, if it is known, has one of some verbs for the argument at a position.
func takesVerb(format string, position int, verbs string) bool {
	found := slices.DeleteFunc(formatVerb.FindAllStringSubmatch(format, -1), func(m []string) bool { return m[1] == "%" })
	if position >= len(found) || slices.ContainsFunc(found, func(m []string) bool { return m[1] == "[" || m[1] == "*" }) {
		return true
	}
	return strings.Contains(verbs, found[position][1]) && !strings.Contains(found[position][0], "#")
}

// hooksOf returns what a handover runs on an object.
func (m *implier) hooksOf(h handover, l lineage) []index.Def {
	if !l.hasBase(h.Bases) {
		return nil
	} else if h.Either {
		for _, name := range h.members.List() {
			if found := l.named(framework.Words(name)); found != nil {
				return found
			}
		}
		return nil
	}
	var named []string
	for _, a := range l {
		callsIn(a.Def, h.NamedBy, func(call ir.ExprID) {
			for _, arg := range argumentsOf(a.File, call) {
				if h.Occasion == "" || isForOccasion(a.File, call, h.Occasion) {
					named = append(named, a.File.KeyText(arg))
				}
			}
		})
	}
	return l.methods(func(fn index.Def) bool {
		return h.members.Matches(fn.Name()) || isMarked(fn, h.Marks) || slices.Contains(named, fn.Name())
	})
}

// isForOccasion reads `after_commit :purge, on: :destroy`.
func isForOccasion(f *index.File, call ir.ExprID, occasion string) bool {
	for _, arg := range argumentsOf(f, call) {
		if listed := []ir.ExprID{f.Unnamed(arg)}; isNamed(f, arg, "on") {
			if x := f.Exprs[listed[0]]; x.Kind == ir.Literal {
				listed = f.List(x.Items())
			}
			return slices.ContainsFunc(listed, func(id ir.ExprID) bool { return f.KeyText(id) == occasion })
		}
	}
	return true
}

// keeps reports whether an external name is one of the Keepers.
func (b *rulebook) keeps(name string) bool {
	return b.keepers != "" && b.keepers.Matches(framework.LastSegment(name)) && !b.containers.Matches(framework.LastSegment(name)) && !b.containers.Matches(framework.LastSegment(receiverIn(name)))
}

// overridesFor returns the methods of an object that say they override a library's, if a callee is of the same library as a base.
func overridesFor(callee string, l lineage) []index.Def {
	if !slices.ContainsFunc(l, func(a resolve.Ancestor) bool {
		return a.File == nil && framework.LastSegment(a.Library) != l[0].File.Rules.Top && makerOf(a.Library) == makerOf(callee)
	}) {
		return nil
	}
	first := map[string]index.Def{} // the farthest of each name
	for _, a := range l {
		for _, method := range a.Methods {
			first[method.Name()] = method
		}
	}
	return l.methods(func(fn index.Def) bool {
		return first[fn.Name()] == fn && fn.Decl().Is(ir.Overrides) && !framework.Words(fn.File.Rules.Implicit).Has("."+fn.Name())
	})
}

// makerOf returns the start of an external name that tells whose it is: `org.springframework`, or `java`.
func makerOf(name string) string {
	segments := strings.FieldsFunc(name, framework.IsSeparator)
	switch {
	case len(segments) < 2: // the language's own, which needs no import
		return ""
	case len(segments[0]) <= len("org"):
		return segments[0] + "." + segments[1]
	}
	return strings.TrimSuffix(segments[0], "x")
}
