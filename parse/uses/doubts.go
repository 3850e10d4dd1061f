package uses

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/hooks"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// annotated is the Doubt of a field that has an annotation or a tag. Something reads those, so it is not listed.
const annotated = "it is annotated"

// weigh returns what speaks against each of some things being dead.
func (w *web) weigh(ctx context.Context, suspects []int32, mentioner Mentioner) ([]Dead, error) {
	wanted := map[string]bool{}
	for _, at := range suspects {
		for _, word := range w.wordsFor(at) {
			wanted[word] = true
		}
	}
	all, err := mentioner(ctx, wanted, w.isClaimed)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(all, func(a, b Mention) int { return cmp.Compare(a.Where, b.Where) })
	byWord := map[string][]Mention{}
	for _, m := range all {
		if f := w.file(m.File); f == nil || !f.Test {
			byWord[m.Word] = append(byWord[m.Word], m)
		}
	}
	dead, computed, outside := make([]Dead, len(suspects)), w.computedNames(), w.strayImports()
	var text *listing
	for i, at := range suspects {
		t, d := &w.things[at], &dead[i]
		d.Node, d.Mentions = t.Node, w.mentionsOf(at, byWord)
		if t.Kind == graph.Field && (text == nil || text.Path != t.File) {
			if text, err = w.listing(t.File); err != nil {
				return nil, err
			}
		}
		if t.Kind == graph.Field && text.isAnnotated(t.Node) {
			d.Doubt = annotated
		} else {
			d.Doubt = cmp.Or(w.doubtByMention(at, d.Mentions), computed.doubt(t), w.doubtByKind(at), w.doubtByPlace(at, outside))
		}
	}
	w.doubtMethodsOfNamed(suspects, dead)
	return dead, ctx.Err()
}

// doubtMethodsOfNamed extends the doubt of a type that a string names to its methods: what makes it may call any.
func (w *web) doubtMethodsOfNamed(suspects []int32, dead []Dead) {
	named := map[int32]string{}
	for i, at := range suspects {
		if d := &dead[i]; d.Doubt != "" && w.things[at].Kind.IsType() && len(d.Mentions) > 0 && (d.Mentions[0].Where == graph.InString || d.Mentions[0].Where == graph.InConfig) {
			named[at] = d.Doubt
		}
	}
	for i, at := range suspects {
		if t := &w.things[at]; dead[i].Doubt == "" && t.Kind == graph.Method && t.Is(graph.Exported) {
			dead[i].Doubt = named[t.owner]
		}
	}
}

// wordsFor returns the words by which a string or a template may name a thing.
func (w *web) wordsFor(at int32) []string {
	t := &w.things[at]
	spellings := []string{graph.Word(t.Name)}
	if t.Name == t.symbol.Def.File.Rules.DefaultExport { // it is known by its file
		spellings[0] = graph.Word(strings.TrimSuffix(path.Base(t.File), path.Ext(t.File)))
	} else if property, ok := hooks.For(t.symbol.Def.File).Property(t.Name); ok && t.Kind == graph.Method {
		spellings = append(spellings, property)
	}
	return append(spellings, t.aliases...)
}

func (w *web) isClaimed(file string, offset int) bool {
	s := w.files[file]
	if s == nil {
		return false
	}
	_, isName := slices.BinarySearch(s.claims, int32(offset))
	after, _ := slices.BinarySearchFunc(s.imports, offset+1, func(im stretch, at int) int { return im.from - at })
	return isName || after > 0 && offset < s.imports[after-1].to
}

// mentionsOf leaves out those within the thing itself and its doc comment, unless its name is so common that they cannot matter.
func (w *web) mentionsOf(at int32, byWord map[string][]Mention) []Mention {
	const common = 100
	t, spellings := &w.things[at], w.wordsFor(at)
	found := byWord[spellings[0]]
	for _, word := range spellings[1:] { // that whose mentions matter most
		if other := byWord[word]; len(other) > 0 && (len(found) == 0 || found[0].Where >= graph.InComment && other[0].Where < found[0].Where) {
			found = other
		}
	}
	if len(found) > common {
		return found
	}
	docLines := uint32(3)
	if _, isBind := t.symbol.Bind(); !isBind {
		docLines += uint32(strings.Count(t.symbol.Def.File.Str(t.symbol.Def.Decl().Doc), "\n"))
	}
	return slices.DeleteFunc(slices.Clone(found), func(m Mention) bool {
		return m.File == t.File && m.Line <= t.Span.EndLine && (m.Line >= t.Span.Line || m.Where == graph.InComment && m.Line+docLines >= t.Span.Line)
	})
}

func (w *web) doubtByMention(at int32, mentions []Mention) string {
	t := &w.things[at]
	own := t.symbol.Def.File
	isSealed := own.Rules.FixedMembers && t.Kind != graph.Field && hooks.IsPrivate(own, t.Name, flagsOf(t.symbol))
	for _, m := range mentions[:min(len(mentions), mostWeighed)] {
		switch f := w.file(m.File); {
		case m.Where >= graph.InComment:
			return ""
		case m.Where == graph.InCode && f != nil && f.Language.Family != own.Language.Family:
		case m.Where == graph.InCode:
			return fmt.Sprintf("its name is unresolved at %s:%d", m.File, m.Line)
		case !isSealed || m.File == t.File:
			return fmt.Sprintf("%s:%d names it", m.File, m.Line)
		}
	}
	if len(mentions) > mostWeighed {
		return "its name is common"
	}
	return ""
}

// mostWeighed is how many mentions of one thing are looked at.
const mostWeighed = 1000

// doubtByKind says how reflection often reaches a declaration of its sort.
func (w *web) doubtByKind(at int32) string {
	t := &w.things[at]
	f := t.symbol.Def.File
	isPrivate := hooks.IsPrivate(f, t.Name, flagsOf(t.symbol))
	_, isAccessor := hooks.For(f).Property(t.Name)
	var owner thing
	if t.owner >= 0 {
		owner = w.things[t.owner]
	}
	switch own := w.lineageOf(at); {
	case t.Kind.IsType() && f.Rules.Subclassing && t.Kind != graph.Interface && (own.hasLibrary || own.ancestors != nil && (f.Rules.FixedMembers || !f.Rules.Reexports)):
		return "a framework may find it by its base"
	case t.Name == f.Rules.DefaultExport && !w.isImported(f):
		return "a tool may load its file"
	case !w.isMember(at) || owner.Node == nil || t.Kind == graph.Field && flagsOf(t.symbol)&ir.Static != 0:
	case t.Kind == graph.Constant && w.isEnum(owner.Node):
		return "it may be reached by its value"
	case t.Kind == graph.Field && (!isPrivate || owner.symbol.Def.Decl().Decorators != 0),
		t.Kind == graph.Method && !isPrivate && !t.Is(graph.Static) && (isAccessor || t.Is(graph.Getter) && f.Rules.FixedMembers):
		return "a serialiser or an ORM may use it"
	case t.Kind != graph.Method:
	case !isPrivate && owner.handedAt.File != "":
		return fmt.Sprintf("a library is given its type at %s:%d", owner.handedAt.File, owner.handedAt.Line)
	case !isPrivate && f.Rules.UnitMembers && neighbours(w.state.Graph(), t.Node, graph.Backward, graph.Dispatches) == nil && (!owner.Is(graph.Exported) || w.lineageOf(t.owner).hasLibrary):
		return "it may implement a library's interface"
	case hooks.MayOverride(t.symbol.Def) && w.lineageOf(t.owner).isOpen:
		return "it may override a library's method"
	}
	return ""
}

// isImported reports whether code other than tests imports a file.
func (w *web) isImported(f *index.File) bool {
	g := w.state.Graph()
	return slices.ContainsFunc(neighbours(g, g.Node(w.state.NodesOf(f)[0]), graph.Backward, graph.Imports), func(n *graph.Node) bool { return !n.Is(graph.Test) })
}

// isAnnotated reports whether a field has an annotation, an attribute or a tag.
func (l *listing) isAnnotated(field *graph.Node) bool {
	whole, name := l.stretchOf(field), l.nameAt(field)
	head := strings.TrimSpace(string(l.text[l.withAttributes(min(whole.from, name)):name]))
	before := strings.TrimSpace(string(l.text[max(0, whole.from-maxAttribute):whole.from]))
	return strings.Contains(head, "@") || strings.Contains(head, "#[") || strings.HasPrefix(head, "[") ||
		l.Rules.FixedMembers && (strings.HasSuffix(string(l.text[name:max(name, whole.to)]), "`") || strings.Contains(before[strings.LastIndexAny(before, ";{}")+1:], "]\n"))
}

// handover is a place where a library is given a value of one of the repository's types.
type handover struct {
	graph.Place
	typ *graph.Node
}

// handovers returns those of a file. Where types must say what they implement, it needs none.
//
//	Controller(handler)                                   // a library's class
//	func New() plugin.Plugin { return &echo{} }           // a library's interface
func (p *Program) handovers(r resolve.Resolver, f *index.File) (found []handover) {
	if f.Test || f.Rules.FixedMembers && !f.Rules.UnitMembers {
		return nil
	}
	add := func(value ir.ExprID, line uint32) {
		for _, t := range r.TypeOf(index.Expr{File: f, ID: f.Unnamed(value)}).Items {
			if t.Kind == resolve.InstanceType && t.Def.Decl().IsNode() && !t.Def.File.Prelude {
				found = append(found, handover{graph.Place{File: f.Path, Line: line}, p.nodeOf(index.Symbol{Def: t.Def})})
			}
		}
	}
	isLibrarys := func(name ir.ExprID) bool {
		x := f.Exprs[name]
		return (x.Kind == ir.Member || x.Kind == ir.Path || x.Kind == ir.Name && f.IsImported(x)) && r.Denotes(index.Expr{File: f, ID: name}).Outside
	}
	book := hooks.For(f)
	for _, s := range f.Sites {
		if x := f.Exprs[s.Expr]; (x.Kind == ir.New || x.Kind == ir.Call && book.IsTaker(f, f.LastName(s.Expr))) && x.B != 0 && isLibrarys(x.X()) {
			for _, arg := range f.List(x.Items()) {
				add(arg, s.Span.Line)
			}
		}
	}
	for _, result := range f.Returns {
		if d := &f.Decls[result.Decl]; f.Rules.FixedMembers && isLibrarys(d.Type) {
			add(result.Value, d.Span.Line)
		}
	}
	for _, b := range f.Binds {
		if line, _ := f.LineCol(b.Pos); f.Rules.FixedMembers && b.Value != 0 && isLibrarys(b.Type) {
			add(b.Value, line)
		}
	}
	return found
}

// computedName is a string that may make a name, of which its ends are known.
//
//	send("format_#{kind}")
type computedName struct {
	prefix, suffix string
	family         *ir.Family
	graph.Place
}

// computedNames returns the strings of a file that are like a name with a hole.
func computedNames(f *index.File) (found []computedName) {
	if f.Rules.FixedMembers || f.Test {
		return nil
	}
	isName := func(text string) bool {
		return !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	line := uint32(1)
	for id, x := range f.Exprs {
		if at := f.Positions[id]; at != 0 {
			line, _ = f.LineCol(at)
		}
		var parts []ir.ExprID
		if x.Kind == ir.Text {
			parts = f.List(x.Items())
		} else if x.Kind == ir.Binary && x.Op == ir.Add {
			parts = []ir.ExprID{x.X(), x.Y()}
		}
		if len(parts) < 2 {
			continue
		}
		prefix, suffix := f.KeyText(parts[0]), strings.TrimRight(f.KeyText(parts[len(parts)-1]), "?!=")
		if len(prefix+suffix) >= 4 && isName(prefix+suffix) {
			found = append(found, computedName{prefix, suffix, f.Language.Family, graph.Place{File: f.Path, Line: line}})
		}
	}
	return found
}

// computedIndex has the first computedName of each form.
type computedIndex map[computedName]graph.Place

func (w *web) computedNames() computedIndex {
	all := computedIndex{}
	for _, f := range slices.Backward(w.state.Files()) {
		for _, c := range slices.Backward(w.files[f.Path].computed) {
			key := computedName{prefix: c.prefix, suffix: c.suffix, family: c.family}
			if strings.HasSuffix(c.prefix, "_") || strings.HasPrefix(c.suffix, "_") {
				all[key] = c.Place
			}
			// In its own file it may be any word, and be put in another case: `camel('filter_' . $key)`.
			key.prefix, key.suffix, key.File = caseless(c.prefix), caseless(c.suffix), c.File
			all[key] = c.Place
		}
	}
	return all
}

func caseless(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// doubt tries each way to cut a name at its underscores and capitals.
func (all computedIndex) doubt(t *thing) string {
	const mostCuts = 8
	name := graph.Word(t.Name)
	prefixes, suffixes := []string{""}, []string{""}
	for i, c := range name {
		if c == '_' && len(prefixes) <= mostCuts {
			prefixes, suffixes = append(prefixes, name[:i+1]), append(suffixes, name[i:])
		} else if i > 0 && unicode.IsUpper(c) && len(prefixes) <= mostCuts {
			prefixes, suffixes = append(prefixes, name[:i]), append(suffixes, name[i:])
		}
	}
	for _, prefix := range prefixes {
		for _, suffix := range suffixes {
			key := computedName{prefix: prefix, suffix: suffix, family: t.symbol.Def.File.Language.Family}
			at, ok := all[key]
			if key.prefix, key.suffix, key.File = caseless(prefix), caseless(suffix), t.File; !ok && key.prefix+key.suffix != "" {
				at, ok = all[key]
			}
			if ok && len(prefix+suffix) < len(name) {
				return fmt.Sprintf("its name may be computed at %s:%d", at.File, at.Line)
			}
		}
	}
	return ""
}
