// Package urls compares the URL of a request with the path of a route. Either may have
// gaps, and a route may spell its parameters in any framework's way.
package urls

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
)

// Gap stands for a part of a URL or of a route that is not constant.
const Gap = "…"

// Segment is the text between two slashes: a constant, or else a variable between two.
type Segment struct {
	Before, after string
	Variable      bool
	numeric       bool // the variable takes only digits
	uuid          bool // or only a UUID, which matters just to a Name
	Rest          bool // it takes all further segments too
	optional      bool
}

// Pattern is the path of a request or of a route.
type Pattern struct {
	Segments []Segment
	open     bool // something unknown may come before it
	own      bool // it is known to be for these routes, so it need share no constant with one
}

// Target is where a request goes.
type Target struct {
	Pattern
	Host string // in lower case, without the port; empty if it is not known
}

// Service returns the ServiceName of the host's first label.
func (t Target) Service() string {
	name, _, _ := strings.Cut(t.Host, ".")
	return ServiceName(name)
}

// HasHost reports whether a URL starts with a host: `https://a/b` or `//a/b`.
func HasHost(url string) bool {
	scheme, _, found := strings.Cut(url, "//")
	return found && (scheme == "" || strings.HasSuffix(scheme, ":") && !strings.ContainsAny(scheme, "/?"))
}

// ParseTarget reads the URL of a request.
func ParseTarget(url string) Target {
	var t Target
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	if HasHost(url) {
		_, url, _ = strings.Cut(url, "//")
		t.Host, url, _ = strings.Cut(url, "/")
		t.open = strings.HasSuffix(t.Host, Gap) && !strings.HasSuffix(t.Host, ":"+Gap)
		t.Host = strings.ToLower(t.Host[strings.LastIndexByte(t.Host, '@')+1:])
		if colon := strings.LastIndexByte(t.Host, ':'); colon > strings.LastIndexByte(t.Host, ']') {
			t.Host = t.Host[:colon]
		}
		t.Host = strings.Trim(t.Host, Gap+"[]")
	} else {
		t.open = !strings.HasPrefix(url, "/")
		for trimmed := ""; trimmed != url; { // a base that is put together from several parts
			trimmed, url = url, strings.TrimLeft(strings.TrimPrefix(url, Gap), "./")
		}
	}
	for _, text := range splitPath(url) {
		t.Segments = append(t.Segments, between(text, Gap+"{", Gap+"}"))
	}
	return t
}

// ParseOwn reads the URL of a request that is known to be for the routes that it is compared with.
func ParseOwn(url string) Target {
	if strings.HasPrefix(url, "/"+Gap) { // that is a segment, and no base
		url = "//localhost" + url
	}
	t := ParseTarget(url)
	t.own = !t.open
	return t
}

// Example returns a URL that a route takes, with a Gap for each of its variables.
func Example(route string) string {
	var url strings.Builder
	for _, s := range ParseRoute(route).Segments {
		if url.WriteString("/" + s.Before); s.Variable {
			url.WriteString(Gap + s.after)
		}
	}
	if strings.HasSuffix(route, "/") {
		url.WriteByte('/')
	}
	return url.String()
}

// between reads a segment whose variable part runs from the first opener to the last closer.
func between(text, openers, closers string) Segment {
	start := strings.IndexAny(text, openers)
	if start < 0 {
		return Segment{Before: text}
	}
	s := Segment{Before: text[:start], Variable: true}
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

// ParseRoute reads the ways in which frameworks spell a parameter: `:id`, `{id}`, `<int:id>`, `<id:int>`,
// `[id]`, `(?P<id>\d+)`, and for the rest of a path `*`, `{rest...}`, `<path:rest>`, `[...rest]`.
func ParseRoute(path string) Pattern {
	path = strings.TrimSuffix(path, "{$}")
	p := Pattern{open: strings.HasPrefix(path, Gap)}
	parts := splitPath(strings.TrimLeft(path, Gap))
	for i, text := range parts {
		s := between(text, Gap+"{<[(*:", Gap+"}>])*+?")
		variable := strings.TrimSuffix(strings.TrimPrefix(text, s.Before), s.after)
		if name, isNamed := strings.CutPrefix(variable, ":"); isNamed && s.Before != "" && !strings.ContainsAny(s.Before, "-.@") {
			s = Segment{Before: text} // a custom verb, as in books:search
		} else if _, extension, found := strings.Cut(name, "."); isNamed && found && !strings.ContainsAny(name, "({") && !strings.Contains(extension, ":") {
			s.after = "." + extension
		}
		has := func(marks framework.Words) bool {
			return slices.ContainsFunc(marks.List(), func(mark string) bool { return strings.Contains(variable, mark) })
		}
		s.numeric = has(`<int: :int} :int> \d+ [0-9]+`) && !has("| a-")
		s.uuid = has("<uuid: :uuid} :uuid> :guid}")
		s.Rest = i == len(parts)-1 && has("* ... <path: :path} :path> .+ ..>")
		s.optional = s.Before == "" && (s.Rest || strings.HasSuffix(variable, "?") || has("?} [["))
		p.Segments = append(p.Segments, s)
	}
	return p
}

// Fit is how well a request's path fits a route's.
type Fit struct {
	// Constants has a bit for each constant segment that both have, the first the highest,
	// so that of two routes of one service the greater is the more particular.
	Constants uint64
	Partial   bool // it takes a prefix that one side does not show
	Usual     bool // and that prefix is one at which base URLs often end, such as /api/v1
	Guessed   bool // a variable of the request has to be a constant of the route
	Blind     bool // and nothing of that constant is spelled, as the v of v… spells some of v1
	Narrow    int  // how many constants of the request go to a variable that takes only digits or a UUID
	Rest      bool // the route ends in a variable that takes several segments
}

// Tier is 0 for a whole fit, and greater for a more doubtful one.
func (f Fit) Tier() int {
	tier := 0
	if f.Guessed {
		tier += 2
	}
	if f.Partial {
		tier++
	}
	return tier
}

// usualBases are the segments at which base URLs often end.
const usualBases framework.Words = "api rest v[0-9]*"

// Fits compares a request with a route. They must share some constant text.
func (request Pattern) Fits(route Pattern) (Fit, bool) {
	if f, ok := align(request.Segments, route.Segments, request.own); ok {
		return f, true
	}
	for skip := 1; request.open && skip < len(route.Segments) && !route.Segments[skip-1].Variable; skip++ {
		if f, ok := align(request.Segments, route.Segments[skip:], false); ok && f.Constants>>63 == 1 {
			f.Partial = true
			f.Usual = !slices.ContainsFunc(route.Segments[:skip], func(s Segment) bool { return !usualBases.Matches(s.Before) })
			return f, true
		}
	}
	for skip := 1; route.open && skip < len(request.Segments); skip++ {
		if f, ok := align(request.Segments[skip:], route.Segments, false); ok {
			f.Partial = true
			return f, true
		}
	}
	return Fit{}, false
}

func align(request, route []Segment, own bool) (f Fit, ok bool) {
	swallowed := false                                                          // a variable of the route took a constant
	defer func() { ok = ok && (!f.Guessed || !swallowed || own && !f.Blind) }() // guesses on both sides would fit anything
	for i, want := range route {
		if i == len(request) {
			return f, want.optional && f.Constants != 0
		}
		have, bit := request[i], uint64(1)<<(63-min(i, 63))
		switch {
		case want.Rest:
			f.Rest = true
			return f, f.Constants != 0 && strings.HasPrefix(have.Before, want.Before)
		case !want.Variable && have.Before == want.Before && (!have.Variable || have.after == "" && i == len(request)-1):
			f.Constants |= bit // what is glued to the end is most often the query
		case !want.Variable && have.Variable && have.takes(want.Before):
			f.Guessed, f.Blind = true, f.Blind || have.Before == ""
		case !want.Variable, !have.Variable && !want.takes(have.Before), have.Variable && !want.overlaps(have):
			return f, false
		case own && want.uuid && !have.Variable && !uuid.MatchString(have.Before):
			return f, false
		default:
			if own && !have.Variable && (want.numeric || want.uuid) {
				f.Narrow++
			}
			swallowed = swallowed || !have.Variable
		}
	}
	return f, len(request) == len(route) && (f.Constants != 0 || own && !f.Guessed)
}

func (s Segment) takes(text string) bool {
	text, starts := strings.CutPrefix(text, s.Before)
	text, ends := strings.CutSuffix(text, s.after)
	return starts && ends && text != "" && (!s.numeric || strings.Trim(text, "0123456789") == "")
}

func (s Segment) overlaps(other Segment) bool {
	return (strings.HasPrefix(s.Before, other.Before) || strings.HasPrefix(other.Before, s.Before)) &&
		(strings.HasSuffix(s.after, other.after) || strings.HasSuffix(other.after, s.after))
}

// IsPublic reports whether a host is on the internet, and so most likely somebody else's.
func IsPublic(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil {
		return false
	}
	dot := strings.LastIndexByte(host, '.')
	return dot >= 0 && !framework.Words("local localhost internal svc consul lan test").Has(host[dot+1:])
}

// ServiceName returns what tells a service in the name of its host or its folder: of billing-api,
// billing. It may be empty.
func ServiceName(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return c == '-' || c == '_' })
	return strings.Join(slices.DeleteFunc(parts, framework.Words("api service svc server backend app www").Has), "-")
}
