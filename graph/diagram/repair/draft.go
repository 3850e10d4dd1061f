package repair

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// draft is a diagram being rewritten. A dialect takes each source line, and puts out
// the line itself or what it should have been.
type draft struct {
	halted func() bool // reports that time is up, after which the result is not used

	preamble []string // front matter, directives and comments above the header
	header   string
	kind     string // the header's keyword
	title    string // for the front matter, where the type has no such statement
	source   []string
	indent   string // of the line last taken
	out      []line
	trailer  []line // statements that must come last

	changes []string
	edits   int // how many times a rule applied

	edges [][2]string     // from and to, by the names in the source
	words []string        // of the source, without its comments
	spare map[string]bool // words that a repair may lose, such as the id of a labelled node
	shown map[string]bool // words that it may not, though they are spare or look like syntax
	ids   map[string]string
	used  map[string]bool // the source's words, and the ids given out
}

type line struct {
	indent, text string
	role         role
	word         string // of an opener, its keyword
}

type role uint8

const (
	plain role = iota
	opener
	divider
	closer
)

// next takes the next statement. Blank lines, comments and accessible text pass through.
func (d *draft) next() (string, bool) {
	for len(d.source) > 0 && !d.halted() {
		raw := d.source[0]
		text := strings.TrimSpace(raw)
		d.source, d.indent = d.source[1:], indentOf(raw)
		switch {
		case text == "" || strings.HasPrefix(text, "%%") || is(`^acc(Title|Descr)\s*:`, text):
			d.put(text)
		case is(`^acc(Title|Descr) +[^\s{]`, text):
			d.put(d.fixed("corrected a setting", text, strings.Replace(text, " ", ": ", 1)))
		case is(`^accDescr\s*\{`, text):
			for !strings.Contains(text, "}") && len(d.source) > 0 {
				text, d.source = text+"\n"+d.source[0], d.source[1:]
			}
			d.put(text)
		case d.kind != "mindmap" && d.kind != "sankey" && isForeignComment(text):
			for strings.HasPrefix(text, "/*") && !strings.Contains(text, "*/") && len(d.source) > 0 && slices.ContainsFunc(d.source, closesComment) {
				text, d.source = text+" "+strings.TrimSpace(d.source[0]), d.source[1:]
			}
			d.comment("turned a comment into a %% line", replace(`^(//+|#+|/\*+|<!--|--|%|')\s*|\s*(\*/|-->)$`, text, ""))
		default:
			return text, true
		}
	}
	return "", false
}

func closesComment(text string) bool { return strings.Contains(text, "*/") }

func isForeignComment(text string) bool {
	return is(`^(//|/\*|<!--|#+ |% |' )`, text) || is(`^-- \pL`, text) && !strings.Contains(text[2:], "-")
}

// peek returns the next line that is not blank, without taking it.
func (d *draft) peek() string {
	for _, raw := range d.source {
		if text := strings.TrimSpace(raw); text != "" {
			return text
		}
	}
	return ""
}

// unread makes statements the next to be taken.
func (d *draft) unread(texts ...string) {
	for _, text := range slices.Backward(texts) {
		d.source = slices.Insert(d.source, 0, d.indent+strings.TrimSpace(text))
	}
}

func (d *draft) put(text string) { d.out = append(d.out, line{indent: d.indent, text: text}) }

func (d *draft) putAs(r role, word, text string) {
	d.out = append(d.out, line{d.indent, text, r, word})
}

func (d *draft) putLast(text string) { d.trailer = append(d.trailer, line{indent: "    ", text: text}) }

// note records that a rule applied.
func (d *draft) note(change string) {
	if d.edits++; !slices.Contains(d.changes, change) {
		d.changes = append(d.changes, change)
	}
}

// fixed returns after, and records the change if it differs from before.
func (d *draft) fixed(change, before, after string) string {
	if before != after {
		d.note(change)
	}
	return after
}

// built returns the statement that build returns or, if no rule applied, the source's.
func (d *draft) built(source string, build func() string) string {
	edits := d.edits
	if text := build(); d.edits > edits {
		return text
	}
	return source
}

func (d *draft) rewrite(source string, build func() string) { d.put(d.built(source, build)) }

// comment keeps a line that has no part in the picture as a comment.
func (d *draft) comment(change, text string) {
	d.note(change)
	d.ignore(text)
	d.put("%% " + text)
}

func (d *draft) show(text string) {
	for _, word := range words(replace(`<br ?/?>`, text, " ")) {
		d.shown[word] = true
	}
}

func (d *draft) ignore(text string) {
	for _, word := range words(text) {
		d.spare[word] = true
	}
}

// withoutComment moves a comment at the end of a statement to a line above it.
func (d *draft) withoutComment(text string) string {
	for _, at := range compiled(`\s*%%|\s(//|#|<!--)\s`).FindAllStringIndex(text, -1) {
		if before := text[:at[0]]; balanced(before) && strings.Count(before, `"`)%2 == 0 && (d.kind != "flowchart" || strings.Count(before, "|")%2 == 0) {
			d.comment("moved a comment to its own line", strings.TrimSpace(text[at[1]:]))
			return before
		}
	}
	return text
}

// takeTitle takes a title statement in a type that has none.
func (d *draft) takeTitle(text string) bool {
	m := match(`(?i)^title(?:\s*:\s*|\s+)([^-=&\s].*)$`, text)
	if m == nil || d.title != "" || is(`--|->|==>`, text) {
		return false
	}
	d.note("moved the title to the front matter")
	d.title = unquote(m[1])
	return true
}

// idFor returns an id for a name that cannot be one, the same each time, and whether it is new.
func (d *draft) idFor(name string) (id string, fresh bool) {
	if id, ok := d.ids[name]; ok {
		return id, false
	}
	d.ids[name] = d.freshID(name)
	return d.ids[name], true
}

func (d *draft) freshID(name string) string {
	stem := cmp.Or(strings.Trim(replace(`[^A-Za-z0-9]+`, name, "_"), "_"), "node")
	if stem = fmt.Sprintf("%.40s", stem); stem[0] <= '9' {
		stem = "n" + stem
	}
	id := stem
	for n := 1; d.used[id] || id == "node"; n++ {
		id = fmt.Sprintf("%s_%d", stem, n)
	}
	d.used[id] = true
	return id
}

func (d *draft) String() string {
	var b strings.Builder
	preamble := d.preamble
	if title := fmt.Sprintf("title: %q", d.title); d.title != "" && len(preamble) > 0 && preamble[0] == "---" {
		preamble = slices.Insert(slices.Clone(preamble), 1, title)
	} else if d.title != "" {
		preamble = append([]string{"---", title, "---"}, preamble...)
	}
	for _, text := range append(preamble, d.header) {
		b.WriteString(text + "\n")
	}
	for _, l := range slices.Concat(d.out, d.trailer) {
		b.WriteString(strings.TrimRight(l.indent+l.text, " \t") + "\n")
	}
	return b.String()
}

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// patterns holds each pattern from its first use, so that none costs anything at start-up.
var patterns sync.Map

func compiled(pattern string) *regexp.Regexp {
	known, ok := patterns.Load(pattern)
	if !ok {
		known, _ = patterns.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return known.(*regexp.Regexp)
}

func is(pattern, text string) bool        { return compiled(pattern).MatchString(text) }
func match(pattern, text string) []string { return compiled(pattern).FindStringSubmatch(text) }
func replace(pattern, text, with string) string {
	return compiled(pattern).ReplaceAllString(text, with)
}
