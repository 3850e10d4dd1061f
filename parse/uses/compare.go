package uses

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/hooks"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Edit is a declaration that differs between two versions. Was is nil for one that was added,
// and Now for one that was removed.
type Edit struct {
	Was, Now *graph.Node
	// Other is what a removed one was moved or renamed to, or what an added one came from.
	Other   *graph.Node
	Aspects []Aspect // in which a symbol differs
}

// Aspect is a part of what a symbol is declared as.
type Aspect string

// The aspects.
const (
	TypeAspect        Aspect = "type"
	ValueAspect       Aspect = "value"
	PositionAspect    Aspect = "position"    // among the members of an enum, where that gives it its value
	DeclarationAspect Aspect = "declaration" // anything else: a modifier, an annotation, a tag
)

// CompareSymbols returns the symbols of some files that differ, file by file. Comments and layout
// change nothing.
func CompareSymbols(ctx context.Context, before, after Version, paths []string) (edits []Edit, _ error) {
	var moves [2]map[string][]int // positions in edits of the removed and the added, by what a move or a rename keeps
	for side := range moves {
		moves[side] = map[string][]int{}
	}
	for _, path := range paths {
		then, now, err := listings(ctx, before, after, path)
		if err != nil {
			return nil, err
		}
		was, is := then.declarations(), now.declarations()
		for side, l := range [...]*listing{then, now} {
			own, other := [...]declarations{was, is}[side], [...]declarations{is, was}[side]
			for _, n := range l.symbols() {
				within := graph.Within(n.ID)
				d, holder := own[within], within[:max(strings.LastIndexByte(within, '.'), 0)]
				switch old := other[within]; {
				case old != nil && side == 1:
					if aspects := d.since(old); aspects != nil {
						edits = append(edits, Edit{Was: old.node, Now: n, Aspects: aspects})
					}
				case old == nil && (own[holder] == nil || other[holder] != nil): // the keys of a literal come and go with it
					for _, key := range []string{graph.Member(n.ID), path + " " + holder + " " + strings.Replace(d.code(), n.Name, "", 1)} {
						moves[side][key] = append(moves[side][key], len(edits))
					}
					edits = append(edits, [...]Edit{{Was: n}, {Now: n}}[side])
				}
			}
		}
	}
	pairMoves(edits, moves)
	return edits, nil
}

// pairMoves sets Other where one removed symbol and one added symbol have a key to themselves. A move comes before a rename.
func pairMoves(edits []Edit, keyed [2]map[string][]int) {
	for _, renames := range [...]bool{false, true} {
		for key, gone := range keyed[0] {
			come := keyed[1][key]
			if len(gone) == 1 && len(come) == 1 && strings.Contains(key, " ") == renames && edits[gone[0]].Other == nil && edits[come[0]].Other == nil {
				edits[gone[0]].Other, edits[come[0]].Other = edits[come[0]].Now, edits[gone[0]].Was
			}
		}
	}
}

func listings(ctx context.Context, before, after Version, path string) (then, now *listing, err error) {
	if then, err = before.listing(path); err == nil {
		now, err = after.listing(path)
	}
	return then, now, cmp.Or(err, ctx.Err())
}

// declarations are those of a file's symbols, by what follows the module in their ids.
type declarations map[string]*declaration

// declaration is what a symbol is declared as.
type declaration struct {
	*listing
	node       *graph.Node
	around     uint64 // the BodyHash of the innermost node around it
	typ, value uint64
	parts      []stretch // of text. Of `int a = 1, b = 2`, b has `int` and `b = 2`
	// For a constant that has its value by its position, counted is how far it is from first, whose value is given.
	counted int
	first   *declaration
}

func (l *listing) declarations() declarations {
	if l == nil {
		return nil
	}
	symbols, digests := l.symbols(), digester{File: l.File}
	all, list := make(declarations, len(symbols)), make([]declaration, len(symbols))
	holders := placer{file: l.File, module: l.module, ahead: l.nodes}
	type statement struct {
		stretch
		owner index.Def
	}
	shared, last := map[statement][]*declaration{}, map[index.Def]*declaration{}
	for i, n := range symbols {
		d, s := &list[i], l.byID[n.ID]
		*d = declaration{listing: l, node: n, around: holders.use(positionOf(s)).Holder.BodyHash}
		if bind, ok := s.Bind(); ok {
			d.typ, d.value = digests.expr(l.AllBinds[bind].Type), digests.expr(l.AllBinds[bind].Value)
		} else {
			d.typ = digests.expr(s.Def.Decl().Type)
		}
		whole := statement{l.stretchOf(n), s.Owner()}
		shared[whole] = append(shared[whole], d)
		d.count(last[s.Owner()])
		all[graph.Within(n.ID)], last[s.Owner()] = d, d
	}
	for whole, group := range shared {
		l.divide(stretch{l.withAttributes(whole.from), whole.to}, group)
	}
	return all
}

// divide shares out the text of a statement among the symbols that it declares.
func (l *listing) divide(whole stretch, group []*declaration) {
	head, end := stretch{whole.from, l.nameAt(group[0].node)}, whole.to
	var tail stretch
	for _, d := range slices.Backward(group) {
		name := l.nameAt(d.node)
		rest := stretch{min(name+len(d.node.Name), end), end}
		if end == whole.to || len(l.text[rest.from:rest.to]) > 0 && strings.TrimSpace(string(l.text[rest.from:rest.to])) != "," {
			tail = rest
		} else if !l.Rules.FixedTypes || strings.Contains(string(l.text[tail.from:tail.to]), "=") {
			tail = stretch{}
		} // else the names share what follows the last: X, Y int `json:"-"`
		d.parts, end = []stretch{head, {name, rest.from}, tail}, name
	}
}

// withAttributes returns the start of the attributes on the lines before an offset, or else that offset.
//
//	#[serde(rename = "id")]
//	key: u32,
func (l *listing) withAttributes(from int) int {
	for {
		before := strings.TrimRight(string(l.text[max(0, from-maxAttribute):from]), " \t\r\n")
		open := strings.LastIndex(before, "#[")
		if !strings.HasSuffix(before, "]") || open < 0 || strings.Count(before[open:], "[") != strings.Count(before[open:], "]") || strings.ContainsAny(before[open:], ";{") {
			return from
		}
		from = max(0, from-maxAttribute) + open
	}
}

// maxAttribute is how many bytes before a symbol an attribute of its may start. A longer one still changes the type around.
const maxAttribute = 400

// count places a constant that has no value written in the run of those before it.
func (d *declaration) count(previous *declaration) {
	if !d.isCounted() {
		return
	}
	d.counted = 1
	if previous == nil || previous.node.Kind != graph.Constant {
		return
	}
	gap := stretch{d.stretchOf(previous.node).to, d.stretchOf(d.node).from}
	if d.byID[d.node.ID].Owner().Decl().Kind == ir.Module && gap.from < gap.to && strings.ContainsAny(d.listing.code(gap, nil), "{(") {
		return // that is of another enum
	}
	if d.counted, d.first = previous.counted+1, previous.first; previous.counted == 0 {
		d.first = previous
	}
}

func (d *declaration) isCounted() bool {
	after := min(d.nameAt(d.node)+len(d.node.Name), len(d.text))
	return isCounted(d.byID[d.node.ID]) && !strings.HasPrefix(strings.TrimSpace(string(d.text[after:max(after, d.stretchOf(d.node).to)])), "=") ||
		callsCounter(d.byID[d.node.ID])
}

// isCounted reports whether a symbol is a constant that may have its value from those before it.
func isCounted(s index.Symbol) bool {
	bind, ok := s.Bind()
	if !ok || s.Kind() != index.ConstantSymbol {
		return false
	}
	b := &s.Def.File.AllBinds[bind]
	return int(b.Extent.End-b.Extent.Start) == len(s.Name()) || s.Owner().Decl().Kind == ir.Enum && b.Value == 0
}

// callsCounter reports whether a constant asks for the next value: `RED = auto()`.
func callsCounter(s index.Symbol) bool {
	f := s.Def.File
	bind, ok := s.Bind()
	return ok && f.Rules.Counter != "" && f.Exprs[f.AllBinds[bind].Value].Kind == ir.Call && f.LastName(f.AllBinds[bind].Value) == f.Rules.Counter
}

// code returns the text of the declaration, without the functions and types within it.
func (d *declaration) code() (text string) {
	holes := d.within(d.stretchOf(d.node), d.nodes)
	for _, part := range d.parts {
		text += d.listing.code(part, holes)
	}
	if d.isDirective() {
		return text
	}
	return unformatted(text)
}

// isDirective reports whether d is for a preprocessor. No node's hash covers it, and the facts may lack its value.
func (d *declaration) isDirective() bool {
	if !d.Rules.TextualInclusion {
		return false
	}
	return strings.HasPrefix(d.line(d.node.Span.Line), "#")
}

// since returns the aspects in which d differs from how it was.
func (d *declaration) since(old *declaration) (aspects []Aspect) {
	if d.around != old.around || d.isDirective() {
		if d.typ != old.typ || d.node.Kind != old.node.Kind {
			aspects = append(aspects, TypeAspect)
		}
		if d.value != old.value {
			aspects = append(aspects, ValueAspect)
		}
		if aspects == nil && !d.sameText(old) && d.code() != old.code() {
			aspects = append(aspects, DeclarationAspect)
		}
	}
	if aspects == nil && (d.counted != old.counted || (d.first == nil) != (old.first == nil) || d.first != nil && !d.first.sameValue(old.first)) {
		aspects = append(aspects, PositionAspect)
	}
	return aspects
}

func (d *declaration) sameText(old *declaration) bool {
	return slices.EqualFunc(d.parts, old.parts, func(a, b stretch) bool {
		return string(d.text[a.from:max(a.from, a.to)]) == string(old.text[b.from:max(b.from, b.to)])
	})
}

func (d *declaration) sameValue(old *declaration) bool {
	valueOf := func(d *declaration) string { return unformatted(d.listing.code(d.parts[len(d.parts)-1], nil)) }
	return d.value == old.value && (d.sameText(old) || valueOf(d) == valueOf(old))
}

// Reshaped splits the later nodes of some modified types into those that differ by more than
// their constants, and the rest. A constant has users of its own.
func Reshaped(ctx context.Context, before, after Version, types []Edit) (found, rest []*graph.Node, err error) {
	var then, now *listing
	for _, e := range types {
		if now == nil || now.Path != e.Now.File {
			if then, now, err = listings(ctx, before, after, e.Now.File); err != nil {
				return nil, nil, err
			}
		}
		if then == nil || now == nil || then.shape(e.Was) != now.shape(e.Now) || after.isEnum(e.Now) {
			found = append(found, e.Now)
		} else {
			rest = append(rest, e.Now)
		}
	}
	return found, rest, nil
}

// shape returns the text of a type, without its functions, types and constants.
func (l *listing) shape(t *graph.Node) string {
	whole := l.stretchOf(t)
	holes := slices.DeleteFunc(l.within(whole, l.nodes), func(n *graph.Node) bool { return n.ID == t.ID })
	for _, n := range l.within(whole, l.symbols()) {
		if n.Kind == graph.Constant {
			holes = append(holes, n)
		}
	}
	slices.SortFunc(holes, func(a, b *graph.Node) int { return cmp.Compare(start(a), start(b)) })
	whole.from = l.withAttributes(whole.from)
	return unformatted(l.code(whole, holes))
}

// isEnum reports whether the constants of a type are its values, so that they matter to code that names none of them.
func (p *Program) isEnum(t *graph.Node) bool {
	book := hooks.For(p.file(t.File))
	return t.Kind == graph.Enum || slices.ContainsFunc(nearKin(p.state.Graph(), t, graph.Forward, maxKin), func(a *graph.Node) bool { return a.Kind == graph.Proxy && book.IsEnum(a.Name) })
}
