package repair

import (
	"slices"
	"strings"
)

// balance closes each block that was left open, where the indentation says that it ends,
// and drops closers that close nothing. divide, if given, settles each divider against
// the open blocks, and returns how many of them stay open.
func (d *draft) balance(end string, divide func(l *line, open []*line) int) {
	missing := 0
	for _, l := range d.out {
		missing += [...]int{opener: 1, closer: -1}[l.role]
	}
	var out, open []*line
	closeDownTo := func(depth int) {
		for ; len(open) > depth; open, missing = open[:len(open)-1], missing-1 {
			d.note("closed a block that was left open")
			at := len(out)
			for at > 0 && out[at-1].text == "" {
				at--
			}
			out = slices.Insert(out, at, &line{indent: open[len(open)-1].indent, text: end})
		}
	}
	for i := range d.out {
		l := &d.out[i]
		if l.text == "" || strings.HasPrefix(l.text, "%%") {
			out = append(out, l)
			continue
		}
		for missing > 0 && len(open) > 0 && leaves(l, open[len(open)-1], out) {
			closeDownTo(len(open) - 1)
		}
		if l.role == divider {
			if closeDownTo(divide(l, open)); l.role == opener {
				missing++
			}
		}
		switch {
		case l.role == opener:
			open = append(open, l)
		case l.role == closer && (len(open) == 0 || missing < 0 && len(l.indent) > len(open[len(open)-1].indent) && closedLater(d.out[i+1:], open[len(open)-1])):
			d.note("dropped a closing line that closes nothing")
			missing++
			continue
		case l.role == closer:
			open = open[:len(open)-1]
		}
		out = append(out, l)
	}
	closeDownTo(0)
	lines := make([]line, len(out))
	for i, l := range out {
		lines[i] = *l
	}
	d.out = lines
}

// leaves reports whether a line's indentation puts it outside an open block.
func leaves(l, block *line, out []*line) bool {
	if l.role == closer || l.role == divider {
		return len(l.indent) < len(block.indent)
	}
	body := out[slices.Index(out, block)+1:]
	return len(l.indent) <= len(block.indent) && slices.ContainsFunc(body, func(b *line) bool { return b.text != "" && len(b.indent) > len(block.indent) })
}

func closedLater(rest []line, block *line) bool {
	i := slices.IndexFunc(rest, func(l line) bool { return l.text != "" && len(l.indent) <= len(block.indent) })
	return i >= 0 && (rest[i].role == closer || rest[i].role == divider)
}

// takeUntil takes the lines before one that matches, and that one, if it comes before
// any that looks like a statement. Otherwise it takes the lines that are indented further.
func (d *draft) takeUntil(pattern string) (texts []string, closed bool) {
	end := slices.IndexFunc(d.source, func(raw string) bool { return is(pattern, strings.TrimSpace(raw)) })
	closed = end >= 0 && !slices.ContainsFunc(d.source[:end], func(raw string) bool {
		return len(indentOf(raw)) <= len(d.indent) && is(`(?i)->|^\s*note\s`, raw)
	})
	if !closed {
		for end = 0; end < len(d.source) && len(indentOf(d.source[end])) > len(d.indent) && !strings.Contains(d.source[end], "->"); {
			end++
		}
	}
	for _, raw := range d.source[:end] {
		texts = append(texts, strings.TrimSpace(raw))
	}
	if d.source = d.source[end:]; closed {
		d.source = d.source[1:]
	}
	return texts, closed
}

// annotation is a note in the syntax of any type.
type annotation struct{ side, about, text string }

// takeNote reads a note, with its further lines.
func (d *draft) takeNote(text string) (n annotation, ok bool) {
	m := match(`(?i)^note\b\s*(?:(left|right|over|top|bottom|above|below|under|for|on|of|across|between)\b(?:\s+of\b)?)?\s*([^:"]*?)\s*(?::\s*(.*)|(".*"))?;?$`, text)
	if m == nil || is(`^[-=&(\[{.>@]`, m[2]) || is(`--|->`, m[2]) || m[1] == "" && m[3]+m[4] == "" {
		return n, false
	}
	n = annotation{strings.ToLower(m[1]), m[2], unquote(m[3] + m[4])}
	if n.text == "" {
		more, _ := d.takeUntil(`(?i)^end ?note$`)
		n.text = strings.Join(more, "<br>")
	}
	if n.text == "" {
		n.about, n.text, _ = strings.Cut(replace(`,\s+`, n.about, ","), " ")
	}
	return n, n.text != ""
}
