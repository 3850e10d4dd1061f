package uses

import (
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// web is every declaration of a program, and which keeps which alive.
type web struct {
	Version
	things  []thing
	numbers map[string]int32 // by id
	files   map[string]*strands
	lineage map[int32]*lineage
	members map[member][]int32
}

// member is a name within a type.
type member struct {
	owner int32
	name  string
}

// thing is a node or a symbol.
type thing struct {
	*graph.Node
	symbol index.Symbol // zero for a synthetic node
	owner  int32        // or -1
	tie    tie
	uses   []int32
	peers  []int32 // are live if it is, though it does not use them
	// heirs take its place in subtypes. Each is live if this is, and its own type too.
	heirs     []int32
	aliases   []string // the other names under which it is exported
	waiting   []int32  // the members that are live as soon as it is
	live      bool
	handedAt  graph.Place // for a type, where a library is first given one of its values
	guessedAt graph.Place // where an unresolved call outside tests may first mean it
}

// tie is what makes a thing live, other than a use.
type tie uint8

const (
	free tie = iota
	withOwner
	rooted
)

// strands is what the code of one file says.
type strands struct {
	uses     [][2]*graph.Node // each from its user
	claims   []int32          // the sorted offsets of the names whose meaning is settled
	imports  []stretch
	computed []computedName
	aliases  []alias
	handed   []handover
}

type alias struct {
	of   *graph.Node
	word string
}

func newWeb(ctx context.Context, v Version, g *graph.Graph) (*web, error) {
	files := v.state.Files()
	w := &web{Version: v, numbers: make(map[string]int32, g.NodeCount()), files: make(map[string]*strands, len(files)), lineage: map[int32]*lineage{}, members: map[member][]int32{}}
	found, units := make([]strands, len(files)), map[string][]*index.File{}
	for _, f := range files {
		units[f.Unit] = append(units[f.Unit], f)
	}
	if err := v.state.Visit(ctx, files, func(i int, r resolve.Resolver) { found[i] = v.strandsOf(r, files[i], units) }); err != nil {
		return nil, err
	}
	for i, f := range files {
		w.files[f.Path] = &found[i]
		w.addThings(f)
	}
	for i := range found {
		for _, u := range found[i].uses {
			w.link(u[0], u[1])
		}
		for _, h := range found[i].handed {
			if at := w.number(h.typ); at >= 0 && w.things[at].handedAt.File == "" {
				w.things[at].handedAt = h.Place
			}
		}
		for _, a := range found[i].aliases {
			if at := w.number(a.of); at >= 0 && !slices.Contains(w.things[at].aliases, a.word) {
				w.things[at].aliases = append(w.things[at].aliases, a.word)
			}
		}
		found[i].uses = nil
	}
	w.tieTwins()
	w.addEdges(g)
	for i := range w.things {
		t := &w.things[i]
		if t.Kind.IsSymbol() {
			t.owner = w.number(v.ownerOf(t.Node))
			if holder, ok := w.numbers[t.ID[:max(strings.LastIndexByte(t.ID, '.'), 0)]]; ok && w.things[holder].Kind.IsSymbol() {
				t.owner = holder
			}
		}
		if key := (member{t.owner, t.Name}); t.owner >= 0 && w.things[t.owner].Kind != graph.Module {
			w.members[key] = append(w.members[key], int32(i))
		}
	}
	for i := range w.things {
		w.tieUp(int32(i))
	}
	for _, e := range g.Entrypoints() {
		if at := w.number(g.Node(e.Node)); at >= 0 {
			w.things[at].tie = rooted
		}
	}
	return w, ctx.Err()
}

func (w *web) addThings(f *index.File) {
	g, own := w.state.Graph(), w.symbolsOf(f)
	add := func(n *graph.Node, s index.Symbol) {
		if _, known := w.numbers[n.ID]; !known {
			w.numbers[n.ID], w.things = int32(len(w.things)), append(w.things, thing{Node: n, symbol: s, owner: -1})
		}
	}
	for id := range f.Decls {
		if d := (index.Def{File: f, ID: ir.DeclID(id)}); id == 0 || d.Decl().IsNode() {
			add(g.Node(w.state.Node(d)), index.Symbol{Def: d})
		}
	}
	for _, n := range w.state.NodesOf(f) {
		add(g.Node(n), index.Symbol{})
	}
	for _, n := range own.nodes {
		add(n, own.byID[n.ID])
	}
}

// number returns -1 for a node that is no declaration of the program.
func (w *web) number(n *graph.Node) int32 {
	if at, ok := w.numbers[n.ID]; ok {
		return at
	}
	return -1
}

func (w *web) link(user, used *graph.Node) {
	if from, to := w.number(user), w.number(used); from >= 0 && to >= 0 && from != to {
		if uses := &w.things[from].uses; len(*uses) == 0 || (*uses)[len(*uses)-1] != to {
			*uses = append(*uses, to)
		}
	}
}

// tieTwins ties together what can only be deleted as one: the variants of a declaration for
// several builds, the accessors of one attribute, and the variables of one pattern.
func (w *web) tieTwins() {
	type key struct {
		scope, name string
		span        graph.Span
	}
	first := map[key]int32{}
	for i := range w.things {
		t := &w.things[i]
		f := t.symbol.Def.File
		if f == nil || t.Kind == graph.Module || t.Is(graph.Test) {
			continue
		}
		var k key
		switch bind, isBind := t.symbol.Bind(); {
		case f.Excluded != [2]uint64{}:
			k = key{scope: f.Unit, name: graph.Member(t.ID)}
		case isBind && t.Kind != graph.Field && (f.Exprs[f.AllBinds[bind].Value].Kind == ir.Member || f.Exprs[f.AllBinds[bind].Value].Kind == ir.Part):
			k = key{scope: f.Path, span: t.Span}
		case !isBind && !f.Rules.Overloading:
			k = key{scope: f.Path, name: strings.TrimSuffix(graph.Member(t.ID), "=")}
		default:
			continue
		}
		if twin, ok := first[k]; ok {
			t.peers, w.things[twin].peers = append(t.peers, twin), append(w.things[twin].peers, int32(i))
		} else {
			first[k] = int32(i)
		}
	}
}

func (w *web) addEdges(g *graph.Graph) {
	numbers := slices.Repeat([]int32{-1}, g.IDLimit())
	for n, node := range g.Nodes() {
		if node.Kind != graph.Proxy {
			numbers[n] = w.number(node)
		}
	}
	for e := range g.Edges() {
		from, to := numbers[e.From], numbers[e.To]
		if from < 0 || to < 0 || from == to {
			continue
		}
		if user, t := &w.things[from], &w.things[to]; e.Confidence == graph.Uncertain {
			if e.Kind == graph.Calls && !user.Is(graph.Test) && t.guessedAt.File == "" {
				t.guessedAt = graph.Place{File: user.File, Line: e.Site.Line}
			}
			continue
		}
		switch e.Kind {
		case graph.Contains:
			w.things[to].owner = from
		case graph.Dispatches:
			w.inherit(from, to)
		case graph.Calls, graph.References, graph.Inherits:
			w.things[from].uses = append(w.things[from].uses, to)
		}
	}
}

// inherit ties a member to one that takes its place. Neither can be deleted alone while the other is used.
func (w *web) inherit(base, heir int32) {
	if w.things[base].heirs = append(w.things[base].heirs, heir); !w.things[heir].Is(graph.Test) {
		w.things[heir].peers = append(w.things[heir].peers, base)
	}
}

// enliven marks a thing as live, with all that it leads to.
func (w *web) enliven(first int32) {
	for stack := []int32{first}; len(stack) > 0; {
		t := &w.things[stack[len(stack)-1]]
		if stack = stack[:len(stack)-1]; t.live || t.Is(graph.Test) {
			continue
		}
		t.live = true
		if stack = append(append(append(stack, t.uses...), t.peers...), t.waiting...); t.owner >= 0 {
			stack = append(stack, t.owner)
		}
		for _, heir := range t.heirs {
			if w.wait(heir) {
				stack = append(stack, heir)
			}
		}
	}
}

// wait has a thing become live with its owner, and reports whether that is live already.
func (w *web) wait(at int32) (isDue bool) {
	owner := w.things[at].owner
	if owner < 0 || w.things[owner].live {
		return true
	}
	w.things[owner].waiting = append(w.things[owner].waiting, at)
	return false
}

func (w *web) arm(at int32) {
	if w.wait(at) {
		w.enliven(at)
	}
}

// isWithin reports whether a thing is another, or a part of it.
func (w *web) isWithin(at, whole int32) bool {
	for depth := 0; at >= 0 && depth < maxNesting; at, depth = w.things[at].owner, depth+1 {
		if at == whole {
			return true
		}
	}
	return false
}

// maxNesting ends a climb through owners, which broken code may put in a ring.
const maxNesting = 32

func (p *Program) strandsOf(r resolve.Resolver, f *index.File, units map[string][]*index.File) (s strands) {
	occurrences, own := read(r, f, func(name ir.Str) bool { return name != 0 }, true), p.symbolsOf(f)
	for _, u := range p.placer(f).uses(occurrences, p.nodeOf) {
		if u.Role == graph.ImportRole && !f.Rules.ReopenedTypes || u.Target.File == f.Path && u.Target.Kind.IsSymbol() && declarationOf(own.byID[u.Target.ID]) == u.Place {
			continue
		}
		user := u.Holder
		if u.Within != nil && !runsCode(own.byID[u.Within.ID]) && !own.isShared(u.Within) {
			user = u.Within
		}
		s.uses = append(s.uses, [2]*graph.Node{user, u.Target})
	}
	for i := range occurrences {
		o := &occurrences[i]
		if o.declares && len(o.Items) > 1 { // a prototype and its definition, or the parts of a type
			s.tie(p, o.Items)
		}
		if name := f.Str(o.name); o.alias != nil && o.alias.Scope == f.Exports && len(o.Items) > 0 && name != o.Items[0].Name() && name != f.Rules.DefaultExport {
			if n := p.nodeOf(o.Items[0]); n != nil {
				s.aliases = append(s.aliases, alias{n, graph.Word(name)})
			}
		}
		// Where members are not fixed, a value may be of more types than are known to flow there.
		isOpen := !f.Rules.FixedMembers && (o.isMember || f.Rules.ImplicitSelf) && (o.Items == nil || o.Confidence != graph.Certain)
		if name := f.Str(o.name); o.at != 0 && (o.declares || o.role == graph.ImportRole || isBound(o) && !isOpen) {
			if s.claims = append(s.claims, int32(o.at)-1); name != graph.Word(name) { // its sigil may not be written
				s.claims = append(s.claims, int32(o.at)-1+int32(strings.Index(name, graph.Word(name))))
			}
		}
	}
	slices.Sort(s.claims)
	for _, im := range f.Imports {
		if im.Span.Line > 0 {
			s.imports = append(s.imports, stretch{int(f.Lines[im.Span.Line-1]) - 1 + int(im.Span.Col), int(f.Lines[im.Span.EndLine-1]) - 1 + int(im.Span.EndCol)})
		}
	}
	slices.SortFunc(s.imports, func(a, b stretch) int { return a.from - b.from })
	s.addUnnamed(p, r, f, units)
	s.computed, s.handed = computedNames(f), append(p.handovers(r, f), p.plainHandovers(r, f)...)
	return s
}

func (s *strands) tie(p *Program, symbols []index.Symbol) {
	own := p.nodeOf(symbols[len(symbols)-1])
	for _, other := range symbols[:len(symbols)-1] {
		if n := p.nodeOf(other); n != nil && own != nil && !own.Is(graph.Constructor) {
			s.uses = append(s.uses, [2]*graph.Node{own, n}, [2]*graph.Node{n, own})
		}
	}
}

// runsCode reports whether the value of a symbol comes from a call, which is made whether or not the symbol is used.
func runsCode(s index.Symbol) bool {
	bind, ok := s.Bind()
	if !ok {
		return false
	}
	f := s.Def.File
	kind := f.Exprs[f.Plain(f.AllBinds[bind].Value)].Kind
	return kind == ir.Call || kind == ir.New || kind == ir.Await || kind == ir.Part
}

// addUnnamed adds the uses that spell no name: of the fields that are set in order, and of all
// that a module offers where that is handed on whole.
//
//	Point{1, 2}
//	register(import("./page"))
func (s *strands) addUnnamed(p *Program, r resolve.Resolver, f *index.File, units map[string][]*index.File) {
	holder := func(id ir.ExprID) *graph.Node {
		return p.state.Graph().Node(p.state.Node(index.Def{File: f, ID: f.Scopes[f.ScopeOf(id)].Decl}))
	}
	offered, settled := map[*index.File]bool{}, map[*index.File]bool{}
	offer := func(user *graph.Node, module *index.File) {
		if offered[module] { // a second user counts as top-level code, so that the work is done twice at most
			user = p.state.Graph().Node(p.state.NodesOf(f)[0])
		}
		if offered[module] = true; settled[module] {
			return
		}
		settled[module] = user.Kind == graph.Module
		for _, n := range p.offeredBy(r, module) {
			s.uses = append(s.uses, [2]*graph.Node{user, n})
		}
	}
	isTaken := make([]bool, len(f.Exprs)) // a member is taken from it, or it is only given a name
	for _, x := range f.Exprs {
		if x.Kind == ir.Member || x.Kind == ir.Path {
			isTaken[f.Plain(x.X())] = true
		}
	}
	for i := range f.Binds {
		isTaken[f.Binds[i].Value] = isTaken[f.Binds[i].Value] || f.Binds[i].Kind == ir.Link
	}
	for _, w := range f.Wildcards {
		isTaken[w.From] = true
	}
	for i, x := range f.Exprs {
		id := ir.ExprID(i)
		switch {
		case x.Kind == ir.New && x.B != 0 && f.Exprs[f.List(x.Items())[0]].Kind != ir.Pair:
			for _, fit := range r.Fits(index.Expr{File: f, ID: id}).Items {
				for _, a := range fit.Arguments {
					if n := p.symbolsOf(fit.Def.File).named(fit.Def, a.Field); n != nil {
						s.uses = append(s.uses, [2]*graph.Node{holder(id), n})
					}
				}
			}
		case isTaken[id] || !f.Rules.Reexports:
		case x.Kind == ir.Imported && f.Imports[x.A].Kind != ir.StaticImport && f.Targets[x.A].Unit != "":
			for _, module := range units[f.Targets[x.A].Unit] {
				offer(holder(id), module)
			}
		case x.Kind == ir.Name && f.IsImported(x) && !f.RoleOf(id).IsType && f.RoleOf(id).Call == 0:
			for _, meant := range r.TypeOf(index.Expr{File: f, ID: id}).Items {
				if meant.Kind == resolve.ModuleType && !meant.Def.File.Prelude {
					offer(holder(id), meant.Def.File)
				}
			}
		}
	}
}

// named returns the symbol that a type declares under a name, or nil.
func (s *fileSymbols) named(t index.Def, name string) *graph.Node {
	for _, en := range t.File.Bound(t.Decl().Body, name) {
		return s.bySymbol[t.File.SymbolOf(en.Bind, en.Home)]
	}
	return nil
}

// offeredBy returns what importers see of a module, with what it passes on of others.
func (p *Program) offeredBy(r resolve.Resolver, module *index.File) (found []*graph.Node) {
	seen := map[*index.File]bool{module: true}
	for queue := []*index.File{module}; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		for _, en := range f.Entries {
			if en.Home != f.Exports {
				continue
			}
			meant := []index.Symbol{f.SymbolOf(en.Bind, en.Home)}
			if f.AllBinds[en.Bind].Kind == ir.Link {
				meant = r.StandsFor(f.BindSymbol(en.Bind)).Items
			}
			for _, s := range meant {
				if n := p.nodeOf(s); n != nil {
					found = append(found, n)
				}
			}
		}
		for _, w := range f.Wildcards {
			for _, t := range r.TypeOf(index.Expr{File: f, ID: w.From}).Items {
				if t.Kind == resolve.ModuleType && !seen[t.Def.File] {
					seen[t.Def.File], queue = true, append(queue, t.Def.File)
				}
			}
		}
	}
	return found
}

// isShared reports whether some symbols are beside one.
func (s *fileSymbols) isShared(symbol *graph.Node) bool {
	at := s.indexOf(symbol)
	return at > 0 && s.nodes[at-1].Span == symbol.Span
}
