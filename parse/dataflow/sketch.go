package dataflow

import (
	"regexp"
	"strconv"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

type sketchKind uint8

const (
	unknown sketchKind = iota
	text
	number
	truth
	null
	pattern // a regular expression as a language writes it: /^a$/i
)

// sketch is what is known of a string, a number or another simple value.
type sketch struct {
	// spelling has a hole for each part of a text that is not known, and ends with one if it was too long.
	spelling string
	kind     sketchKind
	open     quotes
	// isSure says that it is a constant by which a branch may be ruled out.
	isSure bool
}

// quotes says which kinds of quotation mark a text has an odd number of.
type quotes uint8

const hole = fw.Unknown

// maxSpelling is how much of a text that is put together is remembered.
const maxSpelling = 200

func textOf(s string) sketch {
	return sketch{s, text, quotes(strings.Count(s, "'")&1 | strings.Count(s, `"`)&1<<1), !strings.Contains(s, hole)}
}

func numberOf(n int64) sketch {
	return sketch{spelling: strconv.FormatInt(n, 10), kind: number, isSure: true}
}

func truthOf(holds bool) sketch {
	return sketch{spelling: strconv.FormatBool(holds), kind: truth, isSure: true}
}

func constant(s sketch) *value { return value{sketch: s}.seal() }

// scalarOf reads a number, a character, a truth value, a null or a pattern.
func scalarOf(written string) sketch {
	switch lower := strings.ToLower(written); {
	case lower == "true" || lower == "false":
		return truthOf(lower == "true")
	case lower == "null" || lower == "nil" || lower == "none" || lower == "undefined" || lower == "nullptr":
		return sketch{spelling: "null", kind: null, isSure: true}
	case strings.HasPrefix(written, "/"):
		return sketch{spelling: written, kind: pattern}
	case strings.HasPrefix(written, "'"):
		if character, err := strconv.Unquote(written); err == nil {
			return textOf(character)
		}
	}
	if n, err := strconv.ParseInt(written, 0, 64); err == nil {
		return numberOf(n)
	}
	return sketch{}
}

func (s sketch) digest() uint64 {
	return index.Mix(index.HashOf(s.spelling), uint64(s.kind)<<16|uint64(s.open)<<8|uint64(index.OneIf(s.isSure)))
}

// isWhole reports whether all of s is known.
func (s sketch) isWhole() bool { return s.kind != unknown && !strings.Contains(s.spelling, hole) }

func (s sketch) asNumber() (int64, bool) {
	n, err := strconv.ParseInt(s.spelling, 10, 64)
	return n, s.kind == number && err == nil
}

// asKey returns the key of the item that s selects.
func (s sketch) asKey() key {
	if n, isNumber := s.asNumber(); !s.isWhole() || s.kind > number || isNumber && n < 0 {
		return anyKey
	}
	return keyOf(s.spelling).asItem()
}

// holds says how a test of s comes out. Languages disagree about zero and the empty string.
func (s sketch) holds() (holds, known bool) {
	return s.spelling == "true", s.isSure && (s.kind == truth || s.kind == null)
}

// either returns what is known of something that is one of two.
func (s sketch) either(other sketch) sketch {
	switch {
	case s.kind == other.kind && s.spelling == other.spelling && s.open == other.open:
		s.isSure = s.isSure && other.isSure
		return s
	case s.kind != text || other.kind != text:
		return sketch{}
	}
	n := 0
	for n < min(len(s.spelling), len(other.spelling)) && s.spelling[n] == other.spelling[n] {
		n++
	}
	shared := strings.TrimSuffix(s.spelling[:n], hole) + hole
	if !hasTag(shared) && (hasTag(s.spelling) || hasTag(other.spelling)) {
		shared += "<a" + hole // so a page that a loop puts together is still known as one
	}
	return sketch{spelling: shared, kind: text, open: s.open & other.open}
}

func hasTag(s string) bool { return strings.Contains(s, "<") && tag.MatchString(s) }

var tag = regexp.MustCompile(flow.Markup)

// then returns the text of s and another, end to end.
func (s sketch) then(other sketch) sketch {
	if other.kind != text && other.kind != number {
		other = sketch{spelling: hole}
	}
	s.open, s.isSure = s.open^other.open, s.isSure && other.isSure
	switch {
	case len(s.spelling) > maxSpelling && strings.HasSuffix(s.spelling, hole):
	case strings.HasSuffix(s.spelling, hole):
		s.spelling += strings.TrimPrefix(other.spelling, hole)
	default:
		s.spelling += other.spelling
	}
	if len(s.spelling) > maxSpelling+len(hole) {
		s.spelling, s.isSure = s.spelling[:maxSpelling]+hole, false
	}
	return s
}

var (
	// A hole at the start is taken for a configured address, once something follows that ends a host.
	fixedHost = regexp.MustCompile(`^(?:(?:[a-zA-Z\x00][\w+.\x00-]*:)?//[^/\\?#]+[/?#]|[^:/\\?#]*[?#]|[^:/\\?#]+/(?:[^/\\]|$)|/[^/\\\x00]|\x00:[\d\x00]+/)`)
	isRooted  = regexp.MustCompile(`^/(?:$|\x00)`)
)

// markAfter returns what is known of data that follows a text.
func (b *book) markAfter(before sketch) mark {
	m, start := mark{sets: flow.Textual, clears: flow.Opaque}, before.spelling
	if start != "" {
		m.clears |= flow.Canonical
	}
	if start != "" && start[0] != hole[0] {
		m.sets |= flow.Prefixed
	}
	if before.open != 0 {
		m.sets |= flow.Quoted
	}
	for _, introduction := range b.introductions {
		if len(start) >= len(introduction) && strings.EqualFold(start[:len(introduction)], introduction) {
			start = strings.TrimLeft(start[len(introduction):], " ")
		}
	}
	if strings.ContainsAny(start, "/?#") {
		if fixedHost.MatchString(start) {
			m.sets |= flow.URLs
		} else if isRooted.MatchString(start) { // it may go on as `//host`
			m.sets |= flow.Fetch
		}
	}
	return m
}

// concatenated returns the text of some values, end to end.
func (b *book) concatenated(parts ...*value) *value {
	all := value{sketch: textOf("")}
	for _, p := range parts {
		if taints := p.addDerived(nil, 0); len(taints) > 0 {
			m := b.markAfter(all.sketch)
			for _, t := range taints {
				t.mark = t.mark.then(m)
				all.taints, _ = withTaint(all.taints, t)
			}
			all.taints, all.isCut = boundedToo(all.taints, maxTaints, all.isCut || p.isCut)
		}
		all.sketch = all.then(p.get().sketch)
	}
	return all.seal()
}

func boundedToo(list []taint, most int, wasCut bool) ([]taint, bool) {
	list, cut := bounded(list, most)
	return list, cut || wasCut
}

// placeholder finds `%s`, `%2$5d`, `%[2]v`, `%(name)s`, `{}`, `{1}` and `{name!r:>4}`.
var placeholder = regexp.MustCompile(`%%|\{\{|\}\}|%(?:(\d+)\$|\[(\d+)\]|\((\w+)\))?[-+# 0-9.*l]*([a-zA-Z])|\{(\w*)[^{}]*\}`)

// formatted returns what a format makes of some values, by position and by name.
func (b *book) formatted(format *value, values []*value, named *value) *value {
	if format.get().kind != text || format.spelling == hole {
		parts := []*value{format}
		if !format.isTainted(func(t *taint) bool { return t.from.kind != sharedSlot }) { // a setting, which is taken to name its own host
			parts = append(parts, constant(textOf("?")))
		}
		return b.concatenated(append(append(parts, values...), named)...).sketched(sketch{})
	}
	parts, next, from := []*value{format.sketched(textOf(""))}, 0, 0
	for _, m := range placeholder.FindAllStringSubmatchIndex(format.spelling, -1) {
		group := func(i int) string { return format.spelling[max(m[2*i], 0):max(m[2*i+1], 0)] }
		if len(group(0)) == 2 && group(0)[0] == group(0)[1] || group(4) == "n" {
			continue
		}
		var filling *value
		name := group(1) + group(2) + group(3) + group(5)
		position, err := strconv.Atoi(name)
		switch {
		case name == "" && (group(0)[0] == '%' || group(0)[1] == '}' || group(0)[1] == ':' || group(0)[1] == '!'):
			position, next = next, next+1
		case err != nil:
			position, filling = -1, named.under(keyOf(name))
			if filling == nil && named == nil { // it is text, such as JSON
				continue
			}
		case group(0)[0] == '%':
			position--
		}
		if position >= 0 && position < len(values) {
			filling = values[position]
		} else if position >= 0 && len(values) > 0 { // the last is a list of the rest
			filling = values[len(values)-1].under(anyKey)
		}
		if group(4) != "" && strings.Contains("bdeEfFgGioxXtpT", group(4)) {
			filling = nil
		}
		parts, from = append(parts, constant(textOf(format.spelling[from:m[0]])), filling), m[1]
	}
	if parts = append(parts, constant(textOf(format.spelling[from:]))); !format.isWhole() {
		parts = append(append(parts, values...), named)
	}
	return b.concatenated(parts...)
}

// folded returns what an operator gives for two constants, if that is known.
func folded(op ir.Op, x, y sketch) sketch {
	if !x.isSure || !y.isSure {
		return sketch{}
	}
	a, isNumber := x.asNumber()
	b, isOtherNumber := y.asNumber()
	switch {
	case (op == ir.Equal || op == ir.NotEqual) && (x.kind == y.kind || (x.kind == null || y.kind == null) && x.spelling != "" && y.spelling != "" && x.kind != truth && y.kind != truth && !isNumber && !isOtherNumber):
		return truthOf((x == y) == (op == ir.Equal))
	case op == ir.In && x.kind == text && y.kind == text:
		return truthOf(strings.Contains(y.spelling, x.spelling))
	case !isNumber || !isOtherNumber || max(a, b, -a, -b) > 1<<30:
		return sketch{}
	}
	switch op {
	case ir.Add:
		return numberOf(a + b)
	case ir.Subtract:
		return numberOf(a - b)
	case ir.Multiply:
		return numberOf(a * b)
	case ir.Divide:
		if b > 0 && a >= 0 {
			return numberOf(a / b)
		}
	case ir.Remainder:
		if b > 0 && a >= 0 {
			return numberOf(a % b)
		}
	case ir.Less, ir.GreaterOrEqual:
		return truthOf((a < b) == (op == ir.Less))
	case ir.Greater, ir.LessOrEqual:
		return truthOf((a > b) == (op == ir.Greater))
	}
	return sketch{}
}
