package surface

import (
	"net/netip"
	"slices"
	"strings"
)

// gap stands for a part of a URL or of a route that is not constant.
const gap = "…"

// segment is the text between two slashes: a constant, or else a variable between two.
type segment struct {
	before, after string
	variable      bool
	numeric       bool // the variable takes only digits
	rest          bool // it takes all further segments too
	optional      bool
}

// pattern is the path of a request or of a route.
type pattern struct {
	segments []segment
	open     bool // something unknown may come before it
}

// target is where a request goes.
type target struct {
	pattern
	host string // in lower case, without the port; empty if it is not known
}

func parseTarget(url string) target {
	var t target
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if hasHost(url) {
		_, url, _ = strings.Cut(url, "//")
		t.host, url, _ = strings.Cut(url, "/")
		t.open = strings.HasSuffix(t.host, gap) && !strings.HasSuffix(t.host, ":"+gap)
		t.host = strings.ToLower(t.host[strings.LastIndexByte(t.host, '@')+1:])
		if colon := strings.LastIndexByte(t.host, ':'); colon > strings.LastIndexByte(t.host, ']') {
			t.host = t.host[:colon]
		}
		t.host = strings.Trim(t.host, gap+"[]")
	} else {
		t.open = !strings.HasPrefix(url, "/")
		for trimmed := ""; trimmed != url; { // a base that is put together from several parts
			trimmed, url = url, strings.TrimLeft(strings.TrimPrefix(url, gap), "./")
		}
	}
	for _, text := range splitPath(url) {
		t.segments = append(t.segments, between(text, gap+"{", gap+"}"))
	}
	return t
}

// between reads a segment whose variable part runs from the first opener to the last closer.
func between(text, openers, closers string) segment {
	start := strings.IndexAny(text, openers)
	if start < 0 {
		return segment{before: text}
	}
	s := segment{before: text[:start], variable: true}
	if end := strings.LastIndexAny(text, closers); end >= start {
		s.after = strings.TrimLeft(text[end:], closers)
	}
	return s
}

// splitPath cuts at the slashes that are outside brackets, where a regular expression may have some.
func splitPath(path string) []string {
	depth := 0
	marked := strings.Map(func(c rune) rune {
		switch {
		case strings.ContainsRune("{[(<", c):
			depth++
		case strings.ContainsRune("}])>", c):
			depth = max(depth-1, 0)
		case c == '/' && depth == 0:
			return 0
		}
		return c
	}, path)
	return strings.FieldsFunc(marked, func(c rune) bool { return c == 0 })
}

// parseRoute reads the ways in which frameworks spell a parameter: `:id`, `{id}`, `<int:id>`,
// `[id]`, `(?P<id>\d+)`, and for the rest of a path `*`, `{rest...}`, `<path:rest>`, `[...rest]`.
func parseRoute(path string) pattern {
	path = strings.TrimSuffix(path, "{$}")
	p := pattern{open: strings.HasPrefix(path, gap)}
	parts := splitPath(strings.TrimLeft(path, gap))
	for i, text := range parts {
		s := between(text, gap+"{<[(*:", gap+"}>])*+?")
		variable := strings.TrimSuffix(strings.TrimPrefix(text, s.before), s.after)
		if name, isNamed := strings.CutPrefix(variable, ":"); isNamed && s.before != "" && !strings.ContainsAny(s.before, "-.@") {
			s = segment{before: text} // a custom verb, as in books:search
		} else if _, extension, found := strings.Cut(name, "."); isNamed && found && !strings.ContainsAny(name, "({") && !strings.Contains(extension, ":") {
			s.after = "." + extension
		}
		has := func(marks words) bool {
			return slices.ContainsFunc(marks.list(), func(mark string) bool { return strings.Contains(variable, mark) })
		}
		s.numeric = has(`<int: :int} \d+ [0-9]+`) && !has("| a-")
		s.rest = i == len(parts)-1 && has("* ... <path: :path} .+ ..>")
		s.optional = s.before == "" && (s.rest || strings.HasSuffix(variable, "?") || has("?} [["))
		p.segments = append(p.segments, s)
	}
	return p
}

// fit is how well a request's path fits a route's.
type fit struct {
	// constants has a bit for each constant segment that both have, the first the highest,
	// so that of two routes of one service the greater is the more particular.
	constants uint64
	partial   bool // it takes a prefix that one side does not show
	usual     bool // and that prefix is one at which base URLs often end, such as /api/v1
	guessed   bool // a variable of the request has to be a constant of the route
	rest      bool
}

func (f fit) tier() int {
	tier := 0
	if f.guessed {
		tier += 2
	}
	if f.partial {
		tier++
	}
	return tier
}

// fits compares a request with a route. They must share some constant text.
func (request pattern) fits(route pattern) (fit, bool) {
	if f, ok := align(request.segments, route.segments); ok {
		return f, true
	}
	for skip := 1; request.open && skip < len(route.segments) && !route.segments[skip-1].variable; skip++ {
		if f, ok := align(request.segments, route.segments[skip:]); ok && f.constants>>63 == 1 {
			f.partial = true
			f.usual = !slices.ContainsFunc(route.segments[:skip], func(s segment) bool { return !words("api rest v[0-9]*").matches(s.before) })
			return f, true
		}
	}
	for skip := 1; route.open && skip < len(request.segments); skip++ {
		if f, ok := align(request.segments[skip:], route.segments); ok {
			f.partial = true
			return f, true
		}
	}
	return fit{}, false
}

func align(request, route []segment) (f fit, ok bool) {
	swallowed := false                                       // a variable of the route took a constant
	defer func() { ok = ok && (!f.guessed || !swallowed) }() // guesses on both sides would fit anything
	for i, want := range route {
		if i == len(request) {
			return f, want.optional && f.constants != 0
		}
		have, bit := request[i], uint64(1)<<(63-min(i, 63))
		switch {
		case want.rest:
			f.rest = true
			return f, f.constants != 0 && strings.HasPrefix(have.before, want.before)
		case !want.variable && have.before == want.before && (!have.variable || have.after == "" && i == len(request)-1):
			f.constants |= bit // what is glued to the end is most often the query
		case !want.variable && have.variable && have.takes(want.before):
			f.guessed = true
		case !want.variable, !have.variable && !want.takes(have.before), have.variable && !want.overlaps(have):
			return f, false
		default:
			swallowed = swallowed || !have.variable
		}
	}
	return f, len(request) == len(route) && f.constants != 0
}

func (s segment) takes(text string) bool {
	text, starts := strings.CutPrefix(text, s.before)
	text, ends := strings.CutSuffix(text, s.after)
	return starts && ends && text != "" && (!s.numeric || strings.Trim(text, "0123456789") == "")
}

func (s segment) overlaps(other segment) bool {
	return (strings.HasPrefix(s.before, other.before) || strings.HasPrefix(other.before, s.before)) &&
		(strings.HasSuffix(s.after, other.after) || strings.HasSuffix(other.after, s.after))
}

// isPublic reports whether a host is on the internet, and so most likely somebody else's.
func isPublic(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return false
	}
	dot := strings.LastIndexByte(host, '.')
	return dot >= 0 && !words("local localhost internal svc consul lan test").has(host[dot+1:])
}

// namesService reports whether a host, such as billing-api.acme.com, has the name of a service.
func namesService(host, service string) bool {
	core := func(name string) string {
		parts := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return c == '-' || c == '_' })
		return strings.Join(slices.DeleteFunc(parts, words("api service svc server backend app www").has), "-")
	}
	first, _, _ := strings.Cut(host, ".")
	return core(first) != "" && core(first) == core(service)
}
