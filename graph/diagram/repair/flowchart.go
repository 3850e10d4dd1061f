package repair

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// flowWords cannot start an id or a class name.
const flowWords = `^(end|graph|flowchart|subgraph|style|class|classDef|click|call|href|linkStyle|interpolate|_self|_blank|_parent|_top)\b`

type flowchart struct {
	*draft
	labelled map[string]bool // by id
	links    int
}

func rewriteFlowchart(d *draft) {
	f := &flowchart{draft: d, labelled: map[string]bool{}}
	var styles []int // positions in d.out
	for text, ok := d.next(); ok; text, ok = d.next() {
		switch {
		case f.takeTitle(text), f.takeBlock(text), f.takeAnnotation(text):
		case is(`^(?i:style|classDef|class|linkStyle|click)\s+["\pL\pN_]`, text) && !is(`^\S+ \S+ *(--+>|->|---)`, text) && (text[0] >= 'a' || is(`:\s*#|:\d`, text)):
			styles = append(styles, len(d.out))
			d.ignore(text)
			d.put(text)
		case is(`(?i)^direction:?\s+\w+;?$`, text):
			d.put(d.fixed("corrected a direction", text, "direction "+directionOf(strings.Trim(strings.Fields(text)[1], ";"))))
		default:
			f.takeChain(f.joined(text))
		}
	}
	for _, i := range styles { // after the nodes, since they may have been renamed
		if !d.halted() {
			d.out[i].text = f.styling(d.out[i])
		}
	}
	d.balance("end", nil)
}

// joined adds the further lines of a label, or of a chain that is broken at an arrow.
func (f *flowchart) joined(text string) string {
	const mostLines = 12
	if len(text) > maxLine {
		return text
	}
	whole := func(s string) bool { return balanced(replace(`"[^"]*"`, s, "")) && strings.Count(s, `"`)%2 == 0 }
	longer := text
	for i := 0; !whole(longer) && i < min(len(f.source), mostLines); i++ {
		if is(`^\s*(\w+\s*([\[{]|--|-\.|==)|end$|subgraph )`, f.source[i]) && !strings.Contains(longer, "@{") {
			break
		}
		if longer += "\n" + f.source[i]; whole(longer) {
			text, f.source = longer, f.source[i+1:]
		}
	}
	if next := f.peek(); is(`^(--+>|---+ |==+>|-\.+->|& |-- .*-->)`, next) || is(`(--+>|==>|-\.->)(\|[^|]*\|)?$`, text) && next != "" && !is(flowWords+`|--|^%%`, next) {
		at := slices.IndexFunc(f.source, func(raw string) bool { return strings.TrimSpace(raw) != "" })
		text, f.source = text+"\n"+f.source[at], f.source[at+1:]
		return f.joined(text)
	}
	return text
}

func (f *flowchart) takeBlock(text string) bool {
	if is(`^(end\s*;?|(?i:end[ _]?subgraph\b.*)|\};?|end\s+(%%|//|#).*|end( [\pL\pN_]+)+)$`, text) || is(`^(End|END)$`, text) && f.isOpen() {
		f.ignore(text)
		f.putAs(closer, "", f.fixed("corrected the end of a subgraph", strings.TrimSuffix(text, ";"), "end"))
		return true
	}
	if is(`^(loop|alt|opt|par) [^\[({&]+$`, text) && !is(`--|->|==`, text) && slices.ContainsFunc(f.source, func(raw string) bool { return strings.TrimSpace(raw) == "end" }) {
		text = f.fixed("turned a sequence's block into a subgraph", text, "subgraph "+quote(text))
	}
	m := match(`(?i)^sub[ _-]?graph(?:[\s:]+([^-=&\s].*)|(["\[].*))?$`, text)
	if m == nil {
		return false
	}
	edits := f.edits
	title := f.withoutComment(m[1] + m[2])
	title = f.fixed("corrected the start of a subgraph", strings.TrimSuffix(title, ";"), strings.TrimRight(title, " ;:{"))
	class := match(`^(.*?)\s*:::([\w-]+)$`, title)
	if class != nil {
		title = class[1]
	}
	id := title
	named := match(`^([^\["]+?)\s*\[(.*?)\]?$`, title)
	if named == nil {
		named = match(`^(\w+)(?:\((".*")\)|\s+(".*")|\s+as\s+(".*"))$`, title)
		if named != nil {
			f.note("corrected the start of a subgraph")
		}
	} else if !strings.HasSuffix(title, "]") {
		f.note("closed a bracket")
	}
	switch {
	case named != nil:
		f.ignore(named[1])
		id, _ = f.id(named[1])
		title = id + "[" + f.label(strings.Join(named[2:], "")) + "]"
	case isQuoted(title) && class == nil:
	case title == "" || is(`^[\pL\pN_][\pL\pN_ .&/'!?+*-]*$`, title) && !is(` - |--|\b`+flowWords[1:], title) && !strings.Contains(title, " ") && isFlowID(title):
	case is(`^[A-Za-z0-9_]+( [A-Za-z0-9_]+)+$`, title) && !is(`\b`+flowWords[1:], title) && class == nil && !f.mentions(title):
	default:
		f.note("gave a subgraph an id and a quoted title")
		name := unquote(replace(`^\[(.*)\]$`, title, "$1"))
		id, _ = f.idFor(name)
		title = id + "[" + quote(name) + "]"
	}
	if f.labelled[id] = true; class != nil {
		f.note("moved a subgraph's class to a statement")
		f.putLast("class " + id + " " + className(class[2]))
	}
	if title == "" {
		title = f.fixed("gave a subgraph an id and a quoted title", "", f.freshID("")+`[" "]`)
	}
	if f.edits > edits || !strings.HasPrefix(text, "subgraph ") {
		text = f.fixed("corrected the start of a subgraph", text, "subgraph "+title)
	}
	f.putAs(opener, "subgraph", text)
	return true
}

// mentions reports whether a name is used as a node or styled, anywhere.
func (f *flowchart) mentions(name string) bool {
	_, seen := f.ids[name]
	return seen || slices.ContainsFunc(f.source, func(raw string) bool { return strings.Contains(replace(`\[.*?\]|\|.*?\|`, raw, ""), name) })
}

func (f *flowchart) isOpen() bool {
	depth := 0
	for _, l := range f.out {
		depth += [...]int{opener: 1, closer: -1}[l.role]
	}
	return depth > 0
}

// takeAnnotation turns what belongs in a sequence diagram into nodes.
func (f *flowchart) takeAnnotation(text string) bool {
	if m := match(`^(?:participant|actor)\s+(\w+)(?:\s+as\s+(.+))?$`, text); m != nil {
		f.note("turned a participant into a node")
		f.unread(m[1] + "[" + quote(unquote(cmp.Or(m[2], m[1]))) + "]")
		return true
	}
	n, ok := f.takeNote(text)
	if !ok {
		return false
	}
	f.note("turned a note into a node")
	id := f.freshID("note_")
	f.put(id + "[" + quote(n.text) + "]")
	for name := range strings.SplitSeq(n.about, ",") {
		if name = strings.TrimSpace(name); name != "" {
			about, _ := f.id(name)
			f.putLast(about + " -.- " + id) // last, so that numbered link styles keep their edges
		}
	}
	return true
}

func className(name string) string {
	if is(flowWords, name) {
		return "is_" + name
	}
	return name
}

// styling corrects a statement that is about looks alone.
func (f *flowchart) styling(l line) string {
	const corrected = "corrected a style statement"
	text := replace(`\s+(%%|// ).*$`, l.text, "")
	keyword, rest, _ := strings.Cut(strings.Join(strings.Fields(strings.TrimSuffix(text, ";")), " "), " ")
	keyword = strings.NewReplacer("def", "Def", "linkstyle", "linkStyle").Replace(strings.ToLower(keyword))
	targets, properties := rest, ""
	if m := match(`^(.*?)[\s:]*[\s{]\s*([a-zA-Z-]+\s*[:=].*?)\s*\}?$`, rest); m != nil && keyword != "click" && keyword != "class" {
		targets, properties = m[1], cssOf(m[2])
	} else if at := strings.LastIndexAny(rest, " :"); keyword == "class" && at > 0 {
		targets, properties = strings.TrimRight(rest[:at], " :"), className(rest[at+1:])
	} else if keyword == "click" {
		targets, properties, _ = strings.Cut(rest, " ")
	}
	var names []string
	for name := range strings.SplitSeq(replace(` & `, targets, ","), ",") {
		name = unquote(name)
		switch id, renamed := f.ids[name]; {
		case keyword == "classDef":
			names = append(names, className(name))
		case keyword == "linkStyle":
			if n, err := strconv.Atoi(name); err != nil || n < f.links {
				names = append(names, name)
			}
		case renamed:
			names = append(names, id)
		default:
			names = append(names, strings.Fields(name)...)
		}
	}
	if names == nil {
		f.note("made a comment of a style for a link that does not exist")
		return "%% " + text
	}
	built := keyword + " " + strings.Join(names, ",") + " " + properties
	if keyword == "style" { // it takes one node
		built = "style " + strings.Join(names, " "+properties+"\n"+l.indent+"style ") + " " + properties
	}
	if at := slices.Index(f.out, l); keyword == "linkStyle" && slices.ContainsFunc(f.out[at:], func(l line) bool { return is(`-->|---|==>|\.->`, l.text) }) {
		f.putLast(built) // it counts only the links above it
		return f.fixed(corrected, l.text, "")
	}
	if squeeze := strings.NewReplacer(": ", ":", ";", ""); squeeze.Replace(built) == squeeze.Replace(l.text) && !strings.Contains(strings.TrimSuffix(l.text, ";"), ";") {
		return l.text
	}
	return f.fixed(corrected, l.text, strings.TrimSpace(built))
}

// cssOf returns properties as Mermaid reads them: between commas, with no brackets or quotes.
func cssOf(properties string) string {
	properties = compiled(`rgba?\([^)]*\)`).ReplaceAllStringFunc(properties, func(colour string) string {
		hex := "#"
		for i, part := range compiled(`[\d.]+`).FindAllString(colour, 4) {
			value, _ := strconv.ParseFloat(part, 64) // zero, if it is only dots
			if i == 3 {
				value *= 255
			}
			hex += fmt.Sprintf("%02x", int(min(value, 255)+0.5))
		}
		return hex
	})
	properties = replace(`\s*[;,]\s*([a-zA-Z-]+)\s*[:=]\s*|\s+([a-zA-Z-]+)[:=]\s*`, properties, ",$1$2:")
	return strings.TrimRight(replace(`["']`, replace(`^([a-zA-Z-]+)\s*[:=]\s*`, properties, "$1:"), ""), ",; ")
}
