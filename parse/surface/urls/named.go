package urls

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Name is a route as a person spells it: `GET /users/{id}`, `/users/42`, or a whole URL.
type Name struct {
	Method   string // in upper case; empty for any
	Path     string // without the host and the query
	segments []Segment
}

const anyMethod = "ANY"

var (
	methodWord  = regexp.MustCompile(`^([A-Za-z]+)\s+(\S.*?)(\s+HTTP/[\d.]+)?$`)
	usualMethod = regexp.MustCompile(`^(?i:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|ANY)$`)
	uuid        = regexp.MustCompile(`^[0-9a-fA-F-]{32,36}$`)
	bareHost    = regexp.MustCompile(`^(localhost|[\w.-]+:\d+)/`)
	// A question mark that ends an optional parameter, or is part of a regular expression, starts no query.
	queryOrNot = regexp.MustCompile(`:\w+\?(?:/|$)|\{[^}]*\}|\([^)]*\)+\??|<[^>]*>|([?#])`)
)

// IsMethod reports whether a word is a usual method of HTTP, in any case.
func IsMethod(word string) bool { return usualMethod.MatchString(word) }

// ParseName reports whether a text has the form of a route.
func ParseName(text string) (n Name, ok bool) {
	if parts := methodWord.FindStringSubmatch(text); parts != nil {
		n.Method, text = strings.ToUpper(parts[1]), parts[2]
	}
	switch {
	case HasHost(text):
		_, text, _ = strings.Cut(text, "//")
		fallthrough
	case bareHost.MatchString(text):
		text = text[strings.IndexAny(text+"/", "/?#"):]
	case !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, Gap) && !IsMethod(n.Method):
		return Name{}, false
	}
	for _, at := range queryOrNot.FindAllStringSubmatchIndex(text, -1) {
		if at[2] >= 0 {
			text = text[:at[2]]
			break
		}
	}
	n.Path = cmp.Or(text, "/")
	n.segments = ParseRoute(n.Path).Segments
	return n, true
}

// How closely a segment of a route fits that of a name. The greater is the closer.
const (
	misfit = iota
	inRest
	asStandIn // people write 42 where a UUID goes
	inVariable
	inNarrowVariable // one that takes only digits or a UUID, or has text around it
	inOtherCase
	alike
)

func (have Segment) closeness(want Segment) int {
	narrow := want.numeric || want.uuid || want.Before+want.after != ""
	switch {
	case have.Variable == want.Variable && have.Rest == want.Rest && have.Before == want.Before && have.after == want.after &&
		(want.numeric || !have.numeric) && (want.uuid || !have.uuid):
		return alike
	case !want.Variable && !have.Variable && strings.EqualFold(have.Before, want.Before):
		return inOtherCase
	case want.Rest && strings.HasPrefix(have.Before, want.Before):
		return inRest
	case !want.Variable, have.Rest, !have.Variable && !want.takes(have.Before):
		return misfit
	case have.Variable && (!strings.HasPrefix(have.Before, want.Before) || !strings.HasSuffix(have.after, want.after)):
		return misfit
	case want.uuid && !have.Variable && !uuid.MatchString(have.Before):
		return asStandIn
	case narrow:
		return inNarrowVariable
	}
	return inVariable
}

// closenessOf returns that of each segment of a name, and then of the route's end. It is nil if they do not fit.
func closenessOf(name, route []Segment) []int {
	var scores []int
	for i, have := range name {
		last := len(route) - 1
		if i > last && (last < 0 || !route[last].Rest) {
			return nil
		}
		score := inRest
		if i <= last {
			score = have.closeness(route[i])
		}
		if scores = append(scores, score); score == misfit {
			return nil
		}
	}
	left := route[min(len(name), len(route)):]
	if slices.ContainsFunc(left, func(s Segment) bool { return !s.optional }) {
		return nil
	}
	return append(scores, -len(left))
}

// optionalPart is how Rails writes one, as in `/issues/:id(/:tab)`. It holds no other.
var optionalPart = regexp.MustCompile(`\(([\w.*-]*[/:][\w/:.*-]*)\)`)

// maxSpellings bounds those of one route.
const maxSpellings = 32

// Spellings returns a route's path as it is, and with and without each optional part.
func Spellings(path string) []string {
	all := []string{path}
	for i := 0; i < len(all) && len(all) < maxSpellings && strings.Contains(path, "("); i++ {
		if at := optionalPart.FindStringSubmatchIndex(all[i]); at != nil {
			before, after := all[i][:at[0]], all[i][at[1]:]
			all = append(all, before+all[i][at[2]:at[3]]+after, before+after)
		}
	}
	return all
}

// fit returns how closely a path fits the name, as a list that compares greater for a closer one, or nil.
func (n Name) fit(path string) (best []int) {
	for i, spelling := range Spellings(path) {
		if optionalPart.MatchString(spelling) && (i > 0 || !optionalPart.MatchString(n.Path)) {
			continue
		}
		route := ParseRoute(spelling)
		takesAll := (route.open || slices.ContainsFunc(route.Segments, isRest)) &&
			!slices.ContainsFunc(route.Segments, func(s Segment) bool { return s.Before+s.after != "" })
		for skip := 0; skip == 0 || route.open && skip < len(n.segments); skip++ {
			scores := closenessOf(n.segments[skip:], route.Segments)
			// A route that takes everything is no evidence of where a request goes: its own may not have been found.
			if scores == nil || takesAll && path != n.Path && (route.open || !slices.ContainsFunc(n.segments, isRest)) {
				continue
			}
			if scores = append(slices.Repeat([]int{inRest}, skip), scores...); slices.Compare(scores, best) > 0 {
				best = scores
			}
		}
	}
	return best
}

func isRest(s Segment) bool { return s.Rest }

// Takes reports whether an entrypoint is a route for the name's method.
func (n Name) Takes(e graph.Entrypoint) bool {
	return n.Method == "" || n.Method == anyMethod || e.Method == n.Method || e.Method == anyMethod
}

func isRoute(e graph.Entrypoint) bool { return e.Method != "" && e.Path != "" }

// Among returns the routes that the name fits best. From left to right a constant comes before a
// parameter; then the method itself before ANY; then a path that ends as the name does.
func (n Name) Among(all []graph.Entrypoint) (found []graph.Entrypoint) {
	var best []int
	for _, e := range all {
		if !isRoute(e) || !n.Takes(e) {
			continue
		}
		scores := n.fit(e.Path)
		if scores == nil {
			continue
		}
		scores = append(scores, oneIf(e.Method == n.Method), oneIf(strings.HasSuffix(e.Path, "/") == strings.HasSuffix(n.Path, "/")))
		switch order := slices.Compare(scores, best); {
		case order > 0:
			found, best = []graph.Entrypoint{e}, scores
		case order == 0:
			found = append(found, e)
		}
	}
	return found
}

// Fits reports whether an entrypoint is a route that takes the name, though another may fit better.
func (n Name) Fits(e graph.Entrypoint) bool { return isRoute(e) && n.Takes(e) && n.fit(e.Path) != nil }

// Near returns the routes that a mistaken name may have meant, closest first.
func (n Name) Near(all []graph.Entrypoint) []graph.Entrypoint {
	type match struct {
		graph.Entrypoint
		likeness int
	}
	var matches []match
	for _, e := range all {
		if !isRoute(e) {
			continue
		}
		likeness, shares := likenessOf(n.segments, ParseRoute(e.Path).Segments)
		if shares || n.fit(e.Path) != nil {
			matches = append(matches, match{e, 2*likeness + oneIf(n.Takes(e))})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return b.likeness - a.likeness })
	near := make([]graph.Entrypoint, len(matches))
	for i, m := range matches {
		near[i] = m.Entrypoint
	}
	return near
}

// likenessOf aligns two paths, and scores the segments that agree against those that are left over.
// It also reports whether any constant of one is like one of the other.
func likenessOf(name, route []Segment) (likeness int, shares bool) {
	const same, similar, taken, leftOver = 6, 5, 2, 1
	row := make([]int, len(route)+1)
	for _, have := range name {
		diagonal := 0
		for j, want := range route {
			gain := 0
			switch closeness := have.closeness(want); {
			case !want.Variable && closeness != misfit:
				gain, shares = same, true
			case !want.Variable && !have.Variable && resemble(have.Before, want.Before):
				gain, shares = similar, true
			case closeness != misfit:
				gain = taken
			}
			diagonal, row[j+1] = row[j+1], max(diagonal+gain, row[j], row[j+1])
		}
	}
	return row[len(route)] - leftOver*len(route), shares
}

// resemble reports whether two words differ only in one short stretch.
func resemble(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	start, end, most := 0, 0, min(len(a), len(b))
	for start < most && a[start] == b[start] {
		start++
	}
	for start+end < most && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start+end >= 3 && 2*(start+end) >= max(len(a), len(b))
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
