package lex

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// definition is a #define.
type definition struct {
	name   *Token
	params []string
	body   Tokens // its brackets are matched
}

// maxParams is how many parameters of a macro are told apart.
const maxParams = 32

func readDefinition(d Tokens) (m definition, ok bool) {
	if !d.Is(1, "define") || d.Kind(2) != Identifier {
		return m, false
	}
	m.name, m.body = &d[2], d[3:]
	if closing := slices.IndexFunc(d, func(t Token) bool { return t.Text == ")" }); closing > 3 && d.Is(3, "(") && d[3].Start == d[2].End() {
		for i := 4; i < closing && len(m.params) < maxParams; i += 2 {
			m.params = append(m.params, d[i].Text)
		}
		m.body = d[closing+1:]
	}
	return m, true
}

// pasted returns the words of the name that starts at a token of the body, `a ## b`, and where it ends.
func (m definition) pasted(at int) (words []string, end int) {
	for end = at; m.body.At(end).IsWord(); end += 2 {
		if words = append(words, m.body[end].Text); !m.body.Is(end+1, "##") {
			break
		}
	}
	if !slices.ContainsFunc(words, func(word string) bool { return slices.Contains(m.params, word) }) {
		return nil, at
	}
	return words, end + 1
}

// head returns the words of the name of the function whose head ends the body, or is named by it.
//
//	#define COMMAND(name) static int run_##name(void)
//	#define PREFIXED(name) lib_##name
func (m definition) head() (words []string, static bool) {
	end := len(m.body)
	for m.body.Is(end-1, "const") || m.body.Is(end-1, "noexcept") {
		end--
	}
	if !m.body.Is(end-1, ")") {
		if words, after := m.pasted(0); after == len(m.body) && len(words) > 1 {
			return words, false
		}
		return nil, false
	}
	for depth := 0; end > 0; {
		if end--; m.body.Is(end, ")") {
			depth++
		} else if m.body.Is(end, "(") {
			if depth--; depth == 0 {
				break
			}
		}
	}
	start := end - 1
	for m.body.Is(start-1, "##") {
		start -= 2
	}
	if before := m.body.At(start - 1); !before.IsSpecifier() && !before.IsOneOf("*&>") {
		return nil, false
	}
	for i := start - 1; i >= 0 && !m.body[i].IsOneOf(";}"); i-- {
		static = static || m.body.Is(i, "static")
	}
	words, _ = m.pasted(start)
	return words, static
}

// describeHead sets the Head of the open macro.
func (f *File) describeHead(d Tokens) {
	m, _ := readDefinition(d)
	words, static := m.head()
	parts := make([]ir.ExprID, len(words))
	for i, word := range words {
		if at := slices.Index(m.params, word); at >= 0 {
			parts[i] = f.Integer(int32(at))
		} else {
			parts[i] = f.String(word)
		}
	}
	decl := f.Decl(f.Current())
	if decl.Head = f.List(parts...); static && len(words) > 0 {
		decl.Flags |= ir.Static
	}
}

// singleWords returns, for each argument of a macro, its token if that is one word, and else nil.
func singleWords(arguments Tokens) (words []*Token) {
	for start, i := 0, 0; len(arguments) > 0 && i <= len(arguments) && len(words) < maxParams; i = max(arguments.Skip(i), i+1) {
		if i == len(arguments) || arguments.Is(i, ",") {
			if words = append(words, nil); i == start+1 && arguments[start].Kind == Identifier {
				words[len(words)-1] = &arguments[start]
			}
			start = i + 1
		}
	}
	return words
}

// MadeBy returns the Wrapper of a function whose head is the use of a macro.
func (f *File) MadeBy(macro string, arguments Tokens) ir.ExprID {
	var args []ir.ExprID
	for _, word := range singleWords(arguments) {
		if args = append(args, 0); word != nil {
			args[len(args)-1] = f.String(word.Text)
		}
	}
	return f.Call(f.Place(f.Name(macro), ""), args...)
}

// A list is uses of one macro and nothing else, in a file or in a macro of its own. Those who use it
// define that item's macro.
//
//	#define COLOURS(X) X(RED) X(GREEN)

// itemsOf returns the macro of a list's items, and the arguments of each. It has none for what is no list.
func itemsOf(ts Tokens) (macro string, items [][]*Token) {
	for i := 0; i < len(ts); {
		if !ts.IsApplied(i) || ts[i].Text != ts[0].Text || ts[i+1].Reach <= 0 {
			return "", nil
		}
		items = append(items, singleWords(ts.Inside(i+1)))
		if i = ts.Skip(i + 1); ts.At(i).IsOneOf(",;") {
			i++
		}
	}
	return ts.At(0).Text, items
}

// lists is what a file knows of lists.
type lists struct {
	macros     map[string][]definition // those that are lists, or spell enumerators; in the order of their lines
	enumerated []string                // the lists of other files that it makes enums of
	used       map[*Token]bool         // by the name of each of its own that it makes one of
	names      int                     // how many enumerators those have given
}

// maxListed bounds the enumerators that the lists of one file give, since each may be used many times.
const maxListed = 1 << 16

// findLists must precede the lowering of directives, which rewrites their tokens.
func (f *File) findLists() {
	for _, d := range f.Directives {
		m, ok := readDefinition(d)
		if !ok || !m.body.At(0).IsWord() {
			continue
		}
		if m.enumerator() == nil {
			if !m.body.IsApplied(0) || !slices.ContainsFunc(m.body[2:], func(t Token) bool { return t.Text == m.body[0].Text }) {
				continue
			}
		}
		m.body = slices.Clone(m.body)
		if m.body.MatchBrackets(); f.lists.macros == nil {
			f.lists.macros, f.lists.used = map[string][]definition{}, map[*Token]bool{}
		}
		f.lists.macros[m.name.Text] = append(f.lists.macros[m.name.Text], m)
	}
}

// enumerator returns the words of the name, if the macro spells one enumerator: `OP_##name = code,`.
func (m definition) enumerator() []string {
	if words, end := m.pasted(0); end == len(m.body) || m.body.Is(end, ",") || m.body.Is(end, "=") {
		return words
	}
	return nil
}

// isPlain reports whether the macro spells an enumerator that is its first argument.
func (m definition) isPlain() bool {
	return len(m.params) > 0 && slices.Equal(m.enumerator(), m.params[:1])
}

// macroAt returns the definition of a name that holds at a token.
func (l *lists) macroAt(name string, at *Token) definition {
	all := l.macros[name]
	i, _ := slices.BinarySearchFunc(all, at.Start, func(m definition, start uint32) int { return int(m.name.Start) - int(start) })
	if i == 0 {
		return definition{}
	}
	return all[i-1]
}

// Enumerator is one that a macro spells. Written is the argument that it is made of.
type Enumerator struct {
	Name    string
	Written *Token
}

// MadeEnumerators returns those that the file's macros spell between the braces of an enum.
//
//	enum colour { COLOURS(AS_ENUM) };
func (f *File) MadeEnumerators(braces Tokens) (made []Enumerator) {
	l := &f.lists
	if l.macros == nil || len(braces) < 2 {
		return nil
	}
	spell := func(item definition, args []*Token) {
		var e Enumerator
		for _, word := range item.enumerator() {
			if at := slices.Index(item.params, word); at >= len(args) || at >= 0 && args[at] == nil {
				return
			} else if at >= 0 {
				word, e.Written = args[at].Text, args[at]
			}
			e.Name += word
		}
		if l.names++; e.Written != nil && l.names <= maxListed {
			made = append(made, e)
		}
	}
	body := braces[1 : len(braces)-1]
	for i := 0; i < len(body) && l.names <= maxListed; i = body.Skip(i) {
		var given []*Token
		if body.IsApplied(i) {
			given = singleWords(body.Inside(i + 1))
		}
		m := l.macroAt(body[i].Text, &body[i])
		switch macro, items := itemsOf(m.body); {
		case body.Is(i-1, "="):
		case items != nil:
			if at := slices.Index(m.params, macro); at >= 0 && at < len(given) && given[at] != nil {
				macro = given[at].Text
			}
			l.used[m.name] = true
			for _, args := range items {
				spell(l.macroAt(macro, &body[i]), args)
			}
		case m.name != nil:
			spell(m, given)
		case len(given) > 0 && given[0] != nil && l.macroAt(given[0].Text, &body[i]).isPlain():
			l.enumerated = append(l.enumerated, body[i].Text)
		}
	}
	f.noteItemMacros(&braces[0], &braces[len(braces)-1])
	return made
}

// noteItemMacros notes each macro of plain enumerators that is defined in an enum, or just before it.
func (f *File) noteItemMacros(opening, closing *Token) {
	const linesBefore = 3
	first, _ := slices.BinarySearchFunc(f.Directives, opening.Line, func(d Tokens, line uint32) int { return int(d[0].Line) + linesBefore - int(line) })
	for _, d := range f.Directives[first:] {
		if d[0].Start > closing.Start {
			return
		}
		if m := f.lists.macroAt(d.At(2).Text, d.At(3)); m.name == d.At(2) && m.isPlain() {
			f.lists.enumerated = append(f.lists.enumerated, m.name.Text)
		}
	}
}

// offerLists declares the names in the file's lists, for the enums that other files may make of them.
func (f *File) offerLists() {
	slices.Sort(f.lists.enumerated)
	for _, name := range slices.Compact(f.lists.enumerated) {
		f.Bind(ir.Declare, ir.Enumerated+name, 0, 0).Flags = ir.Internal | ir.Constant
	}
	f.offerList(itemsOf(f.Code))
	for _, d := range f.Directives {
		if m := f.lists.macroAt(d.At(2).Text, d.At(3)); m.name == d.At(2) && !f.lists.used[m.name] {
			macro, items := itemsOf(m.body)
			if slices.Contains(m.params, macro) {
				macro = m.name.Text
			}
			f.offerList(macro, items)
		}
	}
}

// offerList declares the first argument of each item, if all look like the names of constants.
func (f *File) offerList(name string, items [][]*Token) {
	if len(items) < 2 || slices.ContainsFunc(items, func(args []*Token) bool {
		return len(args) == 0 || args[0] == nil || strings.ToLower(args[0].Text) == args[0].Text
	}) {
		return
	}
	f.Open(ir.Decl{Kind: ir.Enum, Name: f.Str(name), Flags: ir.Anonymous | ir.Unbound | ir.Macro})
	for _, args := range items {
		f.BindEnumerator(Enumerator{args[0].Text, args[0]}, 0, ir.Weak|ir.Static)
	}
	f.Leave()
}

// BindEnumerator declares one as a constant, where its argument is written.
func (f *File) BindEnumerator(e Enumerator, typ ir.ExprID, flags ir.DeclFlags) {
	defer f.Resume(f.Within(e.Written.Text))
	b := f.Bind(ir.Declare, e.Name, typ, 0)
	b.Flags, b.Pos = flags|ir.Constant, f.PosOf(e.Written.Text)
}
