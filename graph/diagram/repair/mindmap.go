package repair

import (
	"strings"
)

func rewriteMindmap(d *draft) {
	root := -1 // its indentation
	shift := ""
	for text, ok := d.next(); ok; text, ok = d.next() {
		for is("^\\S*[\\[(]+\"`?[^\"]*$", text) && len(d.source) > 0 && strings.Contains(strings.Join(d.source, ""), "`\"") {
			text, d.source = text+"\n"+d.source[0], d.source[1:]
		}
		if root < 0 && is(`^title[: ]`, text) && d.takeTitle(text) {
			continue
		}
		switch depth := len(d.indent); {
		case root < 0:
			root = depth
		case depth <= root && !strings.HasPrefix(text, "::"):
			d.note("put a second root under the first")
			shift = strings.Repeat(" ", root-depth+2)
		}
		d.indent += shift
		d.put(d.idea(text))
	}
}

// idea quotes the text of a node whose brackets are not its shape.
func (d *draft) idea(text string) string {
	const quoted = "quoted a label that has punctuation"
	if strings.HasPrefix(text, "::") || !strings.ContainsAny(text, "()[]{}") {
		return text
	}
	for _, pair := range [...][2]string{{"((", "))"}, {"))", "(("}, {"{{", "}}"}, {"(", ")"}, {")", "("}, {"[", "]"}} {
		id, rest, opens := strings.Cut(text, pair[0])
		label, closes := strings.CutSuffix(rest, pair[1])
		switch {
		case !opens || !closes || label == "" || !is(`^[^\s()\[\]{}]*$`, id):
		case isQuoted(label) || !strings.ContainsAny(label, `()[]{}"`):
			return text
		case balanced(label):
			return d.fixed(quoted, text, id+pair[0]+quote(unquote(label))+pair[1])
		}
	}
	if m := match(`^(\w+)(\(\(|\[|\{\{)([^()\[\]{}]+)[)\]}]?$`, text); m != nil {
		return d.fixed("matched a label's brackets", text, m[1]+m[2]+m[3]+strings.NewReplacer("(", ")", "[", "]", "{", "}").Replace(m[2]))
	}
	return d.fixed(quoted, text, d.freshID("")+"["+quote(unquote(text))+"]")
}
