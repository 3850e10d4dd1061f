package repair

import (
	"cmp"
	"slices"
	"strings"
)

// flowNode is one mention of a node.
type flowNode struct{ name, text string }

// flowLink is an arrow with its label.
type flowLink struct {
	arrow
	id, label string
	labelled  bool
	verbatim  string // the source, if Mermaid reads it as it is
}

// takeChain reads nodes joined by links. What it cannot read is put out as it is.
func (f *flowchart) takeChain(source string) {
	edits, changes := f.edits, slices.Clone(f.changes)
	text := f.withoutComment(source)
	groups, links, rest, ok := f.chain(text)
	if !ok {
		f.edits, f.changes = edits, changes
		f.put(text)
		return
	}
	var built []string
	statement := joinNodes(groups[0])
	for i, l := range links {
		from, to := groups[i], groups[i+1]
		if l.backwards() {
			f.note("turned a backward arrow round")
			from, to = to, from
			if i > 0 {
				built = append(built, statement)
			}
			built, statement = append(built, joinNodes(from)+" "+f.link(l)+" "+joinNodes(to)), joinNodes(from)
			if i == len(links)-1 {
				statement = ""
			}
		} else {
			statement += " " + f.link(l) + " " + joinNodes(to)
		}
		for _, a := range from {
			for _, b := range to {
				f.links, f.edges = f.links+1, append(f.edges, [2]string{a.name, b.name})
			}
		}
	}
	if f.edits == edits {
		f.put(strings.TrimSpace(strings.TrimSuffix(text, rest)))
	} else {
		f.put(strings.TrimSpace(strings.Join(append(built, statement), "\n"+f.indent)))
	}
	if rest != "" {
		f.unread(rest)
	}
}

func joinNodes(nodes []flowNode) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = n.text
	}
	return strings.Join(texts, " & ")
}

// chain reads one statement, and returns the text after it.
func (f *flowchart) chain(text string) (groups [][]flowNode, links []flowLink, rest string, ok bool) {
	groups = [][]flowNode{nil}
	for {
		var n flowNode
		if n, text, ok = f.node(text, len(links) > 0); !ok || f.halted() {
			return nil, nil, "", false
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], n)
		l, after, linked := f.readLink(text)
		switch text = strings.TrimSpace(text); {
		case linked:
			groups, links, text = append(groups, nil), append(links, l), after
		case is(`^[,.]?$`, text):
			f.fixed("dropped punctuation after a statement", text, "")
			return groups, links, "", true
		case text[0] == '&' || text[0] == ',':
			f.fixed("joined nodes with &", text[:1], "&")
			text = text[1:]
		case text[0] == ';':
			return groups, links, strings.TrimSpace(text[1:]), true
		case is(`^(:|\|.*\|$|\[label ?=)`, text) && len(links) > 0:
			f.note("moved a link's label between bars")
			last := &links[len(links)-1]
			label := replace(`^:\s*|^\[label ?= ?|\];?$|^\||\|$|;$`, text, "")
			last.label, last.labelled, last.verbatim = strings.TrimSpace(unquote(last.label)+" "+unquote(label)), true, ""
			return groups, links, "", true
		case is(nodeStart+`|^(end|style|class|classDef|subgraph)\b`, text):
			f.note("put a statement on its own line")
			return groups, links, text, true
		default:
			return nil, nil, "", false
		}
	}
}

const (
	nodeStart = `^\w+([\[{(]|\s*-->)`
	validLink = `^([<ox]?(--+[->ox]|==+[=>ox]|-?\.+-[>ox]?)|~~~+)$`
	// strayLabel has five pairs of a label and the rest: with no closing bar, in quotes,
	// in either kind of bracket, and with no opening bar.
	strayLabel = `^\s*(?:\|([^|\[({]*\S)\s+(\w+(?:[\[({].*|\s*--.*|;?))|("[^"]*")\s+(\w.*)|\[([^\]]+)\]\s*(\w.*)|\(([^)]+)\)\s*(\w.*)|([^|\[({]+)\|\s*(\w.*))$`
)

// arrowAt reads the arrow that starts a text, with the circles and crosses of flowcharts.
func arrowAt(text string) (arrow, bool) {
	mark := ""
	if is(`^[ox*](--|==|-\.)`, text) {
		mark = text[:1]
	}
	a, at := findArrow(text[len(mark):])
	if at != 0 {
		return a, false
	}
	a.source = mark + a.source
	if m := match(`^([ox*])(\s|\||$)`, text[len(a.source):]); m != nil && a.head == "" {
		a.source, a.head = a.source+m[1], strings.Replace(m[1], "*", "o", 1)
	}
	return a, true
}

func (f *flowchart) readLink(text string) (l flowLink, rest string, ok bool) {
	text = strings.TrimSpace(text)
	if m := match(`^(\w+@)[-=<~]`, text); m != nil {
		l.id, text = m[1], text[len(m[1]):]
	}
	if m := match(`^(?:-\s?([^-.>\s][^>]*?)\s?-+>|\|([^|]+)\|\s*-+>)`, text); m != nil {
		l.arrow, l.label, l.labelled = arrow{shaft: "--", head: ">"}, m[1]+m[2], true
		return l, text[len(m[0]):], true
	}
	if m := match(`^-\.\s*([^-.>|\s][^.>|]*?)\s*\.>`, text); m != nil {
		l.arrow, l.label, l.labelled = arrow{shaft: "-.", head: ">"}, m[1], true
		return l, text[len(m[0]):], true
	}
	if m := match(`^--([ox])-+>`, text); m != nil {
		l.arrow = arrow{shaft: "--", head: m[1]}
		return l, text[len(m[0]):], true
	}
	if l.arrow, ok = arrowAt(text); !ok {
		return l, "", false
	}
	rest = text[len(l.source):]
	if is(validLink, l.source) {
		l.verbatim = l.source
	}
	if l.head == "" && l.verbatim == "" && !is(`^\s*\|`, rest) {
		return l.inlineLabel(text, rest)
	}
	if m := match(`(?s)^\s*\|(?:\s*("[^"]*")\s*\||(.*?)\|)(>|\s*(?:-+|\.-|==)>|--+ )?\s*([^|\s].*)$`, rest); m != nil && (m[1] != "" || !is(`\w[\[{].*--`, m[2])) {
		l.label, l.labelled, rest = m[1]+m[2], true, m[4]
		if more := match(`^([^-=\[({]*)\|\s*(\w.*)$`, rest); more != nil { // the label has bars of its own
			l.label, rest = l.label+"|"+more[1], more[2]
		}
		if m[3] != "" {
			l.verbatim = ""
			if strings.HasSuffix(m[3], ">") {
				l.head = cmp.Or(l.head, ">")
			}
		}
	} else if m := match(strayLabel, rest); m != nil && (m[9] == "" || !strings.Contains(m[9], "--") && strings.Count(rest, "|") == 1) {
		l.label, l.labelled, l.verbatim, rest = m[1]+m[3]+m[5]+m[7]+m[9], true, "", m[2]+m[4]+m[6]+m[8]+m[10]
	}
	return l, rest, true
}

// inlineLabel reads the rest of a link such as "-- text -->". If there is no such rest,
// the link is a line that is too short.
func (l flowLink) inlineLabel(text, rest string) (flowLink, string, bool) {
	skip := len(compiled(`^\s*"[^"]*"`).FindString(rest))
	_, at := findArrow(rest[skip:])
	if strong := compiled(`(--|==|\.-)`).FindStringIndex(rest[skip:]); at >= 0 && strong != nil && strong[0] > at+1 && !is(`\w[\[{(]`, rest[skip+at:skip+strong[0]]) {
		at = strong[0] // a thin arrow is part of the text
	}
	label := strings.TrimSpace(rest[:skip+max(at, 0)])
	end, ok := arrowAt(rest[skip+max(at, 0):])
	if at < 0 || !ok || label == "" || is(`^\w+[\[{].*[\]}]$`, label) {
		return l, rest, true
	}
	rest = rest[skip+at+len(end.source):]
	l.head, l.label, l.labelled = end.head, label, true
	if is(`^[<ox]?(--\n--+[->ox]|==\n==+[=>ox]|-\.\n-?\.+-[>ox]?)$`, l.source+"\n"+end.source) && !l.backwards() && (isQuoted(label) || !is(`["|]|^\S*@|--`, label) && (!l.dotted() || !strings.Contains(label, "."))) {
		l.verbatim, l.labelled = text[:len(text)-len(rest)], false
	}
	if m := match(`^\s*\|([^|]*)\|(.+)$`, rest); m != nil { // a second label
		l.label, l.labelled, l.verbatim, rest = unquote(label)+" "+unquote(m[1]), true, "", m[2]
	}
	return l, rest, true
}

func (f *flowchart) link(l flowLink) string {
	text := l.verbatim
	if text == "" || l.backwards() {
		f.note("corrected an arrow")
		head := l.head
		if l.backwards() || strings.ContainsAny(head, ">→") {
			head = ">"
		}
		switch {
		case l.dotted() || strings.Contains(l.shaft, "~"):
			text = "-.-" + head
		case strings.HasPrefix(l.shaft, "=="):
			text = "==" + cmp.Or(head, "=")
		default:
			text = "--" + cmp.Or(head, "-")
		}
		if l.tail != "" && !l.backwards() {
			text = "<" + text
		}
	}
	if !l.labelled {
		return l.id + text
	}
	if strings.Trim(l.label, `" `) == "" {
		f.note("dropped an empty label")
		return l.id + text
	}
	return l.id + text + "|" + f.label(l.label) + "|"
}
