package uses

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// fileSymbols is the symbols of one file, as nodes. It is immutable.
type fileSymbols struct {
	nodes    []*graph.Node // in the order that they are written
	bySymbol map[index.Symbol]*graph.Node
	byID     map[string]index.Symbol
}

// kindOf returns the kind of a symbol's node. It reports false for what is no symbol: a function
// or a class, which has a node already, and a local, which has no name from outside.
func kindOf(s index.Symbol) (graph.NodeKind, bool) {
	if _, name := s.Span(); name == 0 || s.Def.File.Prelude || s.Name() == "_" || isLocal(s.Owner()) {
		return 0, false
	}
	switch s.Kind() {
	case index.FieldSymbol:
		return graph.Field, true
	case index.ConstantSymbol:
		return graph.Constant, true
	case index.VariableSymbol:
		return graph.Variable, true
	case index.TypeSymbol:
		d := s.Def.Decl()
		isMade := s.Def.File.Rules.TypesAreValues && !d.IsNode() && s.Owner().ID == 0 // Id = NewType("Id", int)
		return graph.TypeAlias, d.Kind == ir.Alias && !d.Is(ir.Fulfils) || isMade
	}
	return 0, false
}

// isLocal reports whether only the code of one function can name the members of an owner.
func isLocal(owner index.Def) bool {
	for ; owner.Decl().Kind != ir.Function; owner = owner.Parent() {
		if owner.Decl().IsNode() {
			return false
		} else if owner.Decl().Kind == ir.Object && owner.File.Rules.IndexedMembers && !isOwnType(owner) {
			break
		}
	}
	return true
}

// isOwnType reports whether code can name the members of an object literal: it has a name, and no other type.
//
//	const limits = { size: 1 }        // limits.size
//	const box: Box = { size: 1 }      // only sets Box.size
//	app.use(cors({ origin: "*" }))    // has no name
func isOwnType(literal index.Def) bool {
	f, d := literal.File, literal.Decl()
	if d.Name == 0 {
		return d.Is(ir.Exported)
	}
	p := f.Places[f.Literals[literal.ID]]
	return p.Kind != index.InBind || f.Binds[p.Row].Type == 0
}

func (p *Program) symbolsOf(f *index.File) *fileSymbols {
	known, ok := p.symbols.Load(f)
	if !ok {
		known, _ = p.symbols.LoadOrStore(f, p.listSymbols(f))
	}
	return known.(*fileSymbols)
}

func (p *Program) listSymbols(f *index.File) *fileSymbols {
	var symbols []index.Symbol
	for s := range f.Symbols() {
		if _, ok := kindOf(s); ok && !repeatsOwnType(s) {
			symbols = append(symbols, s)
		}
	}
	slices.SortStableFunc(symbols, func(a, b index.Symbol) int { return cmp.Compare(positionOf(a), positionOf(b)) })

	taken := make(map[string]int, len(symbols))
	for _, n := range p.state.NodesOf(f) {
		taken[p.state.Graph().Node(n).ID] = 1
	}
	own := &fileSymbols{make([]*graph.Node, len(symbols)), make(map[index.Symbol]*graph.Node, len(symbols)), make(map[string]index.Symbol, len(symbols))}
	nodes, digests := make([]graph.Node, len(symbols)), digester{File: f}
	holders := holdersOf(f, symbols)
	for i, s := range symbols {
		n := &nodes[i]
		*n = describe(s, holders)
		n.BodyHash = digests.symbol(s)
		for base := n.ID; taken[n.ID] > 0; { // a method may share a field's name, and keeps its id
			taken[base]++
			n.ID = base + "#" + strconv.Itoa(taken[base])
		}
		taken[n.ID], own.nodes[i], own.bySymbol[s], own.byID[n.ID] = 1, n, n, s
	}
	return own
}

// repeatsOwnType reports whether a symbol is an alias that only repeats the name of a type of its file.
func repeatsOwnType(s index.Symbol) bool {
	f, d := s.Def.File, s.Def.Decl()
	if _, isBind := s.Bind(); isBind || !d.Is(ir.Weak) {
		return false
	}
	x := f.Exprs[d.Type]
	return x.Kind == ir.Declared || x.Kind == ir.Name && len(f.EntriesOf(x)) > 0
}

// announces reports whether a symbol only declares what another file may define.
func announces(s index.Symbol) bool {
	f := s.Def.File
	if bind, ok := s.Bind(); ok {
		return f.AllBinds[bind].Flags&ir.Weak != 0 && !slices.ContainsFunc(f.EntriesAround(bind), func(en index.Entry) bool {
			return f.AllBinds[en.Bind].Kind != ir.Assign && f.AllBinds[en.Bind].Flags&ir.Weak == 0
		})
	}
	return s.Def.Decl().Is(ir.Weak)
}

func positionOf(s index.Symbol) ir.Pos {
	_, name := s.Span()
	return name
}

func describe(s index.Symbol, holders holders) graph.Node {
	f := s.Def.File
	whole, name := s.Span()
	line, col := f.LineCol(name)
	if whole.Line == 0 || line < whole.Line || line > whole.EndLine {
		whole = ir.Span{Line: line, Col: col, EndLine: line, EndCol: col + uint32(len(s.Name()))}
	}
	n := graph.Node{ID: f.Module + ":" + s.Name(), Name: unqualified(s.Name()), File: f.Path, Span: graph.Span(whole)}
	if owner := holders.pathOf(s.Owner()); owner != "" {
		n.ID = f.Module + ":" + owner + "." + s.Name()
	}
	n.Kind, _ = kindOf(s)
	if s.Def.IsTest() {
		n.Flags |= graph.Test
	}
	if announces(s) {
		n.Flags |= graph.Abstract
	}
	if f.Generated {
		n.Flags |= graph.Generated
	}
	return n
}

// holders has, for each type with no name, the first symbol that is declared with it. The ids
// of its fields go through that.
//
//	type Shop struct { hours struct { open int } }  // Shop.hours.open
type holders map[index.Def]index.Symbol

func holdersOf(f *index.File, symbols []index.Symbol) holders {
	found := holders{}
	for _, s := range symbols {
		typ := s.Def.Decl().Type
		if bind, ok := s.Bind(); ok {
			typ = cmp.Or(f.AllBinds[bind].Type, f.AllBinds[bind].Value)
		}
		found.add(s, typ, maxTypeDepth)
	}
	for d, literal := range f.Literals { // const Card: FC<{ title: string }> = () => …
		if p := f.Places[literal]; f.IsCast(p) && f.Decls[d].IsNode() {
			found.add(index.Symbol{Def: index.Def{File: f, ID: d}}, f.Exprs[p.Row].Y(), maxTypeDepth)
		}
	}
	return found
}

// maxTypeDepth is how deep in a symbol's type one with no name is sought.
const maxTypeDepth = 4

func (h holders) add(s index.Symbol, typ ir.ExprID, depth int) {
	f := s.Def.File
	switch x := f.Exprs[typ]; {
	case depth == 0:
	case x.Kind == ir.New:
		h.add(s, x.X(), depth-1)
	case x.Kind == ir.Apply || x.Kind == ir.Union || x.Kind == ir.Tuple:
		for _, item := range f.List(x.Items()) {
			h.add(s, item, depth-1)
		}
	case x.Kind == ir.Declared:
		d := index.Def{File: f, ID: ir.DeclID(x.A)}
		if _, known := h[d]; !known && (d.Decl().Kind == ir.Struct || d.Decl().Kind == ir.Interface) && d.Decl().Name == 0 && d != s.Owner() {
			h[d] = s
		}
	}
}

// pathOf returns the dotted path of a declaration within its module.
func (h holders) pathOf(d index.Def) string {
	if d.ID == 0 {
		return ""
	} else if s, ok := h[d]; ok {
		return strings.TrimPrefix(h.pathOf(s.Owner())+"."+s.Name(), ".")
	}
	return d.PathBelow(h.pathOf(d.Parent()))
}
