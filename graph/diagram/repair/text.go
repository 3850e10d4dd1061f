package repair

import (
	"fmt"
	"strings"
)

// balanced reports whether every bracket is closed by its own kind, in order.
func balanced(text string) bool {
	var open []byte
	for i := range len(text) {
		if kind := strings.IndexByte("([{", text[i]); kind >= 0 {
			open = append(open, ")]}"[kind])
		} else if strings.IndexByte(")]}", text[i]) >= 0 {
			if len(open) == 0 || open[len(open)-1] != text[i] {
				return false
			}
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

// unquote drops the quotes, of any kind, around the whole of a text.
func unquote(text string) string {
	text = strings.TrimSpace(text)
	if is(`^"[^"]*\S" .* "\S[^"]*"$`, text) && !strings.Contains(text, `\"`) { // two quotations
		return text
	}
	if m := match(`(?s)^(?:\\"(.*)\\"|""(.+)""|"(.*)"|'([^']*)'|[“”](.*)[“”]|‘(.*)’)$`, text); m != nil {
		return strings.Join(m[1:], "")
	}
	if strings.Count(text, `"`) == 1 { // its partner was lost
		return strings.Trim(text, `"`)
	}
	return text
}

func isQuoted(text string) bool { return is(`^"[^"]*"$`, text) }

// quote returns text between quotes, with those inside it as entities.
func quote(text string) string {
	return `"` + strings.NewReplacer(`\"`, "#quot;", `"`, "#quot;").Replace(text) + `"`
}

// escape writes each of some characters as an entity, and leaves entities as they are.
func escape(text, characters string) string {
	return compiled(`&#?\w+;|#\w+;|[[:punct:]]`).ReplaceAllStringFunc(text, func(found string) string {
		switch {
		case len(found) > 1 && found[0] == '&' && strings.Contains(characters, ";"):
			return "#" + strings.TrimPrefix(found[1:], "#")
		case len(found) == 1 && strings.Contains(characters, found):
			return fmt.Sprintf("#%d;", found[0])
		}
		return found
	})
}

const escaped = "escaped punctuation that ends a text"

// arrow is a link as anyone might write it.
type arrow struct {
	source            string
	tail, shaft, head string
}

const (
	dashes = `\-–—−─`
	// arrowPattern has the groups tail, shaft and head. It matches more than is an arrow; see findArrow.
	arrowPattern = `(<\||<<|<|←|⟵)?([` + dashes + `=.~]+(?: [` + dashes + `]+>)?|[→⟶➔➜➡⇒↔←⟵]\x{FE0F}?)( ?>+|\|>|→)?`
)

// findArrow returns the first arrow in a text, and where it starts; or -1.
func findArrow(text string) (arrow, int) {
	for from := 0; ; {
		at := compiled(arrowPattern).FindStringSubmatchIndex(text[from:])
		if at == nil {
			return arrow{}, -1
		}
		group := func(i int) string { return text[from+max(at[2*i], 0) : from+max(at[2*i+1], 0)] }
		a := arrow{group(0), group(1), group(2), strings.TrimSpace(group(3))}
		switch {
		case strings.ContainsAny(a.shaft, "↔"):
			a.tail, a.shaft, a.head = "<", "-", ">"
		case strings.ContainsAny(a.shaft, "←⟵"):
			a.tail, a.shaft = "<", "-"
		case strings.ContainsAny(a.shaft, "→⟶➔➜➡⇒>"):
			a.shaft, a.head = "-", ">"
		}
		if pointed := a.tail+a.head != ""; pointed && a.shaft != "." && a.shaft != "~" || is(`^(-\.|\.+-|[`+dashes+`=]{2}|~~~|\.\.$)`, a.shaft) {
			return a, from + at[0]
		}
		from += at[1]
	}
}

func (a arrow) backwards() bool { return a.tail != "" && a.head == "" }
func (a arrow) dotted() bool    { return strings.Contains(a.shaft, ".") }

// labelledLink splits a statement of two ends, in the syntax of any type: a label may be
// within the arrow, between bars after it, or after a colon.
type labelledLink struct {
	from, to, label string
	arrow
	foreign bool // the label was not after a colon
}

func splitLink(text string) (l labelledLink, ok bool) {
	masked := compiled(`"[^"]*"|\d\.\.[\d*nN]|<<\w+>>`).ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("_", len(s)) })
	a, at := findArrow(masked)
	if at <= 0 || strings.Contains(replace(`::+\w+`, masked[:at], ""), ":") {
		return l, false
	}
	l.from, l.arrow = strings.TrimSpace(text[:at]), a
	rest := text[at+len(a.source):]
	if m := match(`^\s*\|([^|]*)\|>?\s*(.+)$`, rest); m != nil {
		l.label, rest, l.foreign = unquote(m[1]), m[2], true
	} else if m := match(`^([^:]*?[^-.:])(?:-+|\.+-?)>\s*(.+)$`, rest); m != nil && a.head == "" && a.tail == "" {
		l.label, rest, l.head, l.foreign = unquote(m[1]), m[2], ">", true
	}
	if m := match(`^((?:"[^"]*"|::+\w|[^:])*):(.*)$`, rest); m != nil && !is(`^:+\w`, m[2]) {
		rest, l.label = m[1], strings.TrimSpace(l.label+" "+strings.TrimSpace(m[2]))
	}
	l.to = strings.TrimSpace(rest)
	return l, l.to != ""
}
