package walk

import "strings"

// A segment is the part of a pattern between two slashes. Like git, it matches bytes.
type segment struct {
	tokens []token
	deep   bool // it is "**", and matches any number of names
}

type token struct {
	set     *[256]bool // if not nil, matches one of these bytes
	literal byte
	star    bool
}

var anyByte = func() *[256]bool {
	var set [256]bool
	for i := range set {
		set[i] = true
	}
	return &set
}()

// compile splits a glob into segments. It reports false for one that git lets match
// nothing: with a bracket left open, an unknown class, or a backslash at the end.
func compile(glob string) ([]segment, bool) {
	segments := []segment{{}}
	for i := 0; i < len(glob); i++ {
		t := token{literal: glob[i]}
		switch glob[i] {
		case '*':
			t.star = true
		case '?':
			t.set = anyByte
		case '[':
			if t.set, i = bracket(glob, i+1); t.set == nil {
				return nil, false
			}
		case '\\':
			if i++; i == len(glob) {
				return nil, false
			}
			t.literal = glob[i]
		}
		if t.literal == '/' {
			segments = append(segments, segment{})
			continue
		}
		s := &segments[len(segments)-1]
		s.deep = t.star && (s.deep || len(s.tokens) == 1 && s.tokens[0].star)
		s.tokens = append(s.tokens, t)
	}
	if last := segments[len(segments)-1]; last.deep {
		// A final "**" matches what is within a folder, but not the folder.
		segments = append(segments, segment{tokens: last.tokens})
	}
	return segments, true
}

// classes gives each POSIX class as pairs of first and last bytes.
var classes = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f", "digit": "09",
	"graph": "!~", "lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "  \t\n\r\r", "upper": "AZ",
	"xdigit": "09AFaf",
}

// bracket reads the set whose first member is at glob[i], and returns where it closes.
func bracket(glob string, i int) (*[256]bool, int) {
	var set [256]bool
	add := func(first, last byte) {
		for c := int(first); c <= int(last); c++ {
			set[c] = true
		}
	}
	negated := i < len(glob) && (glob[i] == '!' || glob[i] == '^')
	if negated {
		i++
	}
	previous := -1 // the byte that a range may start from
	for start := i; i < len(glob); i++ {
		if glob[i] == ']' && i > start {
			for c := range set {
				set[c] = set[c] != negated
			}
			return &set, i
		}
		if name, ok := className(glob[i:]); ok {
			ranges, known := classes[name]
			if !known {
				break
			}
			for ; ranges != ""; ranges = ranges[2:] {
				add(ranges[0], ranges[1])
			}
			i, previous = i+len(name)+len("[::]")-1, -1
			continue
		}
		isRange := glob[i] == '-' && previous >= 0 && i+1 < len(glob) && glob[i+1] != ']'
		if isRange {
			i++
		}
		if glob[i] == '\\' {
			if i++; i == len(glob) {
				break
			}
		}
		if isRange {
			add(byte(previous), glob[i])
			previous = -1
		} else {
			set[glob[i]], previous = true, int(glob[i])
		}
	}
	return nil, 0
}

func className(text string) (string, bool) {
	rest, opens := strings.CutPrefix(text, "[:")
	if !opens {
		return "", false
	}
	inner, _, closes := strings.Cut(rest, "]")
	name, named := strings.CutSuffix(inner, ":")
	return name, closes && named
}

// matches reports whether the segment matches a name. It goes back only to the last
// star, so no pattern takes more than quadratic time.
func (s *segment) matches(name string) bool {
	t, n, starT, starN := 0, 0, -1, 0
	for n < len(name) {
		switch {
		case t < len(s.tokens) && s.tokens[t].star:
			starT, starN = t, n
			t++
		case t < len(s.tokens) && s.tokens[t].accepts(name[n]):
			t, n = t+1, n+1
		case starT < 0:
			return false
		default:
			starN++
			t, n = starT+1, starN
		}
	}
	for t < len(s.tokens) && s.tokens[t].star {
		t++
	}
	return t == len(s.tokens)
}

func (t *token) accepts(c byte) bool {
	if t.set != nil {
		return t.set[c]
	}
	return t.literal == c
}

// matchPath is segment.matches one level up: names for bytes, and "**" for the star.
func matchPath(segments []segment, names []string) bool {
	s, n, deepS, deepN := 0, 0, -1, 0
	for n < len(names) {
		switch {
		case s < len(segments) && segments[s].deep:
			deepS, deepN = s, n
			s++
		case s < len(segments) && segments[s].matches(names[n]):
			s, n = s+1, n+1
		case deepS < 0:
			return false
		default:
			deepN++
			s, n = deepS+1, deepN
		}
	}
	return s == len(segments)
}
