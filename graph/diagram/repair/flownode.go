package repair

import (
	"strings"
)

// shapes pairs each opening with its closings, longest first.
var shapes = [...]struct{ open, close, other string }{
	{"(((", ")))", ""}, {"((", "))", ""}, {"([", "])", ""}, {"[[", "]]", ""}, {"[(", ")]", ""}, {"{{", "}}", ""},
	{"[/", "/]", `\]`}, {`[\`, `\]`, "/]"}, {"(", ")", ""}, {"[", "]", ""}, {"{", "}", ""}, {">", "]", ""},
}

func isFlowID(name string) bool {
	return is(`^[\pL\pN_$]+([-./:#!?*+'&][\pL\pN_$]+)*[?!]?$`, name) && !is(flowWords, name) && !is(`[\x{10000}-\x{10FFFF}]|\p{No}`, name)
}

// id returns the id for a name, and whether that is another than the name.
func (f *flowchart) id(name string) (string, bool) {
	if _, aliased := f.ids[name]; !aliased && isFlowID(name) {
		return name, false
	}
	f.note("gave an id to a name that cannot be one")
	id, _ := f.idFor(unquote(name))
	return id, true
}

// node reads a node, and returns the text after it.
func (f *flowchart) node(text string, target bool) (n flowNode, rest string, ok bool) {
	text = strings.TrimSpace(text)
	end := nameEnd(text)
	n.name, rest = strings.TrimSpace(text[:end]), text[end:]
	spaced := strings.HasSuffix(text[:end], " ")
	var shape, label string
	switch {
	case strings.HasPrefix(rest, "@{"):
		if shape = compiled(`^@\{("[^"]*"|[^}"])*\}`).FindString(rest); shape == "" {
			return n, "", false
		}
		rest = rest[len(shape):]
	case target && is(`^\[label ?=`, rest): // the link's, as in DOT
	case rest != "" && strings.Contains("([{>", rest[:1]):
		after := rest
		var opening, closing string
		if opening, label, closing, rest, ok = f.shape(rest); !ok {
			return n, "", false
		}
		switch written := after[:len(after)-len(rest)]; {
		case n.name == "" && label == "*":
			n.name, shape = map[bool]string{false: "[*] start", true: "[*] end"}[target], `((" "))`
			f.note("turned [*] into a circle")
		case opening == "(" && n.name != "" && (label == "" || spaced && len(n.name) > 3 && !isQuoted(label)): // the brackets belong to the name
			head := n.name
			n.name = text[:end] + written
			if id, fresh := f.idFor(n.name); fresh && spaced && !f.labelled[head] && f.ids[head] == "" && !f.hasEdge(head) {
				f.ids[head] = id
			}
		default:
			if f.ignore(n.name); n.name == "" {
				n.name = quote(unquote(label))
			} else if spaced {
				f.note("joined an id to its shape")
			}
			shape = opening + f.label(label) + closing
		}
	}
	if !is(`[\pL\pN\p{So}]`, n.name) || shape == "" && !target && isProse(text) {
		return n, "", false
	}
	id, renamed := f.id(n.name)
	if m := match(`^:\s+(.+)$`, rest); m != nil && shape == "" && !target && !is(`--|->`, m[1]) {
		shape, rest = f.fixed("put a description in brackets", "", "["+quote(unquote(m[1]))+"]"), ""
	}
	if shape == "" && renamed && !f.labelled[id] {
		shape = "[" + quote(unquote(n.name)) + "]"
	}
	f.labelled[id] = f.labelled[id] || shape != ""
	n.text = id + shape
	if m := match(`^\s*::+\s*(\w+(?:-\w+)*)`, rest); m != nil {
		f.ignore(m[1])
		n.text, rest = n.text+f.fixed("corrected a class", m[0], ":::"+className(m[1])), rest[len(m[0]):]
		if opening, label, closing, after, ok := f.shape(rest); shape == "" && is(`^[\[({]`, rest) && ok {
			f.note("corrected a class")
			n.text, rest = id+opening+f.label(label)+closing+n.text[len(id):], after
		}
	}
	return n, rest, true
}

func (f *flowchart) hasEdge(name string) bool {
	for _, e := range f.edges {
		if e[0] == name || e[1] == name {
			return true
		}
	}
	return false
}

// nameEnd returns where a node's name ends.
func nameEnd(text string) int {
	if quoted := compiled(`^"[^"]*"`).FindString(text); quoted != "" {
		return len(quoted)
	}
	end := len(text)
	if _, at := findArrow(text); at >= 0 {
		end = at
		if mark := compiled(`\s([ox*]|\w+@)$`).FindStringIndex(text[:at]); mark != nil {
			end = mark[0]
		}
	}
	if at := compiled(`[\[({;|\n]|@\{|\s&\s|,\s|:::|\s*:\s|\s:|\s-\w`).FindStringIndex(text[:end]); at != nil {
		end = at[0]
	}
	if m := match(`^([\w-]+)>.*\]`, text); m != nil {
		end = min(end, len(m[1]))
	}
	return end
}

// endsNode reports whether a text can follow a node.
func endsNode(text string) bool {
	_, linked := arrowAt(strings.TrimSpace(text))
	return linked || is(`^\s*($|[,.]$|;|::|&\s*\w|,\s*\w+([\[({,]|$)|:\s|\|[^|]*\|\s*($|-)|\w+@[-=]|-\s?[^-\]]+->|\[label ?=)`, text) ||
		is(`^\s+`+nodeStart[1:]+`|^\s+(end$|(style|class|classDef|subgraph) )`, text)
}

// shape reads a label in brackets, where the label may have brackets of its own and the
// closing may be wrong or missing.
func (f *flowchart) shape(text string) (opening, label, closing, rest string, ok bool) {
	longest := -1
	for _, accept := range [...]func(string) bool{
		func(label string) bool { return isQuoted(strings.TrimSpace(label)) },
		func(label string) bool { return balanced(label) && !is(`"\s*--+>`, label) },
	} {
		for i, s := range shapes {
			if !strings.HasPrefix(text, s.open) {
				continue
			}
			if longest < 0 {
				longest = i
			}
			for at := len(s.open); at < len(text) && !f.halted(); at++ {
				for _, closing := range [...]string{s.close, s.other} {
					if after, found := strings.CutPrefix(text[at:], closing); found && closing != "" && endsNode(after) && accept(text[len(s.open):at]) {
						return s.open, text[len(s.open):at], closing, after, true
					}
				}
			}
		}
	}
	if longest < 0 {
		return "", "", "", "", false
	}
	s := shapes[longest]
	if s.other != "" { // a path, more likely than a slanted box
		s.open, s.close = "[", "]"
	}
	label = text[len(s.open):]
	if at := compiled(`\s*(<?--+[>-]|==+>|-\.+->|:::|;$)|\s--\s|[\])}]\s*-+>`).FindStringIndex(label); at != nil {
		if strings.ContainsAny(label[at[0]:at[0]+1], "])}") {
			at[0]++
		}
		label, rest = label[:at[0]], label[at[0]:]
	}
	if inner, closed := strings.CutSuffix(label, s.close); closed && (len(s.close) > 1 || !balanced(label)) {
		if label = inner; strings.HasSuffix(label, s.close) && balanced(strings.TrimRight(label, s.close)) {
			label = strings.TrimRight(label, s.close)
		}
	} else if before, after, found := strings.Cut(label, s.close); found && balanced(before) && balanced(after) && is(`[\pL\pN]`, after) {
		label = unquote(before) + " " + strings.TrimSpace(after) // text that slipped out of the brackets
	} else {
		for !balanced(label) && is(`[\])}]$`, label) {
			label = label[:len(label)-1]
		}
	}
	if !is(`[\pL\pN]`, label) {
		return "", "", "", "", false
	}
	f.note("matched a label's brackets")
	return s.open, label, s.close, rest, true
}

// label returns a label as it must be written between brackets or bars.
func (f *flowchart) label(text string) string {
	const quoted = "quoted a label that has punctuation"
	text = f.fixed("corrected a label written as in DOT", text, replace(`^label ?= ?("[^"]*")$`, text, "$1"))
	trimmed := strings.TrimSpace(text)
	f.show(text)
	switch {
	case strings.Trim(trimmed, `"`) == "":
		return f.fixed("filled an empty label", text, `" "`)
	case is("^\"`[^`\"]*`\"$", trimmed), isQuoted(trimmed) && trimmed[1] != '`' && !strings.HasSuffix(trimmed, `\"`):
		return f.fixed(quoted, text, trimmed)
	case !is("[()\\[\\]{}\"|@]|^[/\\\\`-]|~~~", trimmed):
		return text
	}
	f.note(quoted)
	inner := replace(`\s*\n\s*`, unquote(trimmed), "<br>")
	if strings.HasPrefix(inner, "`") {
		inner = escape(inner, "`")
	}
	return quote(inner)
}
