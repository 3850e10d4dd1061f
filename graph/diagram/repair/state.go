package repair

import (
	"slices"
	"strings"
)

func rewriteStates(d *draft) {
	for text, ok := d.next(); ok; text, ok = d.next() {
		if !strings.Contains(text, ":") {
			text = d.withoutComment(text)
		}
		switch {
		case text == "}" || text == "end" || text == "end state":
			d.putAs(closer, "", d.fixed("corrected the end of a block", text, "}"))
		case is(`^(classDef|class|style|direction|scale|hide|click) [^-]|^--$`, text):
			d.ignore(text)
			d.put(text)
		case is(`^(---+|\|\|)$`, text):
			d.put(d.fixed("corrected a divider", text, "--"))
		case d.takeTitle(text), d.takeStateNote(text), d.takeTransition(text), d.takeState(text):
		default:
			d.put(text)
		}
	}
	d.balance("}", nil)
}

// state returns a state's id, and declares one whose name cannot be its id.
func (d *draft) state(name string) string {
	name = strings.TrimSpace(name)
	if is(`^(\[\s*\*\s*\]|\(\*\)|\*|\[\])$`, name) {
		return d.fixed("corrected the mark of a start or end", name, "[*]")
	}
	if m := match(`^(.+?)(:::[\w-]+)$`, name); m != nil {
		return d.state(m[1]) + m[2]
	}
	if m := match(`^(\w+)(?:\[+\(?(.+?)\)?\]+|\{+(.+?)\}+|\(+(".+")\)+)$`, name); m != nil {
		d.note("declared a state's label")
		id := d.stateID(m[1])
		d.put("state " + quote(unquote(m[2]+m[3]+m[4])) + " as " + id)
		return id
	}
	name = d.fixed("gave an id to a name that cannot be one", name, unquote(replace(`^\[(.+)\]$`, name, "$1")))
	_, known := d.ids[name]
	id := d.stateID(name)
	if id != name && !known {
		d.put("state " + quote(name) + " as " + id)
	}
	return id
}

func (d *draft) stateID(name string) string {
	if _, renamed := d.ids[name]; !renamed && !is(`[-\s:{}";#]|^(?i:state|note|class|classDef|style|default|scale|click|href|as)$`, name) {
		return name
	}
	d.note("gave an id to a name that cannot be one")
	id, _ := d.idFor(name)
	return id
}

func (d *draft) stateText(text string) string {
	if !is(`#\w+;$`, text) {
		text = d.fixed("dropped punctuation after a statement", text, strings.TrimSuffix(text, ";"))
	}
	return d.fixed(escaped, text, escape(text, ":;"))
}

func (d *draft) takeStateNote(text string) bool {
	if is(`^note "[^"]*" as \w+$`, text) {
		d.put(text)
		return true
	}
	edits, source := d.edits, d.source
	n, ok := d.takeNote(text)
	if !ok {
		return false
	}
	if n.about == "" {
		if len(d.edges) == 0 {
			return false
		}
		n.about = d.edges[len(d.edges)-1][1]
	}
	taken := source[:len(source)-len(d.source)]
	head := "note " + map[bool]string{false: "right", true: "left"}[n.side == "left"] + " of " + d.state(strings.Split(n.about, ",")[0])
	if d.edits == edits && len(taken) > 0 && text == head && strings.TrimSpace(taken[len(taken)-1]) == "end note" {
		d.put(text + "\n" + strings.Join(taken, "\n"))
	} else if built := head + " : " + d.stateText(n.text); d.edits > edits || len(taken) > 0 || !is(`(?i)^note (left|right) of [^\s,:]+\s*:`, text) {
		d.put(d.fixed("corrected a note", text, built))
	} else {
		d.put(text)
	}
	return true
}

func (d *draft) takeTransition(text string) bool {
	l, ok := splitLink(text)
	if !ok || is(`^state "`, text) {
		return false
	}
	d.rewrite(text, func() string {
		if l.source != "-->" || l.foreign {
			d.note("corrected an arrow")
		}
		if strings.HasSuffix(text, ":") {
			d.note("dropped an empty label")
		}
		if _, next := findArrow(l.to); next > 0 && !isQuoted(l.to) { // a chain: the label is the last link's
			d.note("put a statement on its own line")
			if l.foreign {
				d.unread(l.to)
			} else {
				d.unread(strings.TrimSuffix(l.to+" : "+l.label, " : "))
				l.label = ""
			}
			l.to = l.to[:next]
		} else if first, others, several := strings.Cut(strings.ReplaceAll(l.to, " & ", ", "), ", "); several && balanced(first) && !isQuoted(l.to) {
			d.note("put a statement on its own line")
			d.unread(strings.TrimSuffix(l.from+" --> "+others+" : "+l.label, " : "))
			l.to = first
		} else if m := match(`^(\w+)\s+(\[.+\]|".+")$`, l.to); m != nil && l.label == "" {
			l.to, l.label = m[1], d.fixed("put a colon before a label", "", unquote(m[2]))
		}
		if l.to = strings.TrimSuffix(strings.TrimSpace(l.to), ";"); l.backwards() {
			l.from, l.to = l.to, l.from
		} else if l.tail != "" {
			d.unread(strings.TrimSuffix(l.to+" --> "+l.from+" : "+l.label, " : "))
		}
		d.edges = append(d.edges, [2]string{l.from, l.to})
		return strings.TrimSuffix(d.state(l.from)+" --> "+d.state(l.to)+" : "+d.stateText(l.label), " : ")
	})
	return true
}

func (d *draft) takeState(text string) bool {
	const corrected = "corrected a state's declaration"
	m := match(`^(?:((?i:state)|subgraph)\s+)?(.+?)\s*(<<\w+>>|\[\[\w+\]\])?\s*(\{)?$`, text)
	if m == nil || m[1] == "" && !is(`[:{\[]|<<`, text) {
		return false
	}
	r := plain
	if m[4] != "" || m[1] == "subgraph" || d.peek() == "{" {
		r = opener
	}
	built := d.built(text, func() string {
		name, label := m[2], ""
		if m[4] == "" && d.peek() == "{" {
			d.next()
			d.note(corrected)
		}
		if as := match(`^(".*")\s+as\s+(.+)$`, name); as != nil {
			name, label = as[2], d.fixed(corrected, as[1], quote(unquote(as[1])))
		} else if as := match(`^(.+?)\s+as\s+(.+)$`, name); as != nil && !strings.Contains(as[1], ":") {
			if d.note(corrected); strings.Contains(as[1], " ") {
				as[1], as[2] = as[2], as[1]
			}
			name, label = as[1], quote(unquote(as[2]))
		} else if described := match(`^([^:]+?)\s*:\s*([^:].*)$`, text); described != nil && r != opener {
			d.fixed(corrected, m[1], "")
			return d.state(replace(`^(?i:state) `, described[1], "")) + " : " + d.stateText(described[2])
		}
		if m[1] != "state" && (r == opener || m[3] != "" || m[1] != "") {
			d.note(corrected)
		}
		if label != "" {
			name = label + " as " + d.stateID(name)
		} else if name = d.state(name); r != opener && m[3] == "" {
			return name
		}
		return strings.Join(slices.DeleteFunc([]string{"state", name, m[3], map[role]string{opener: "{"}[r]}, func(s string) bool { return s == "" }), " ")
	})
	d.putAs(r, "state", built)
	return true
}
