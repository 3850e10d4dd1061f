package urls

import (
	"regexp"
	"slices"
	"strings"
)

// A key is a path in which each variable is {}, so that equal keys find what Fits would compare.
// What a key cannot say, a form's pattern does.
const (
	anySegment = "{}"
	anyRest    = "/*"
)

// Form is one way in which requests fit a route without a guess.
type Form struct {
	Key string
	// Pattern, if set, is a regular expression that a request's Path must match.
	Pattern string
	// Tail says that only a request with an unknown base fits it.
	Tail bool
	Fit
}

// Forms returns those of a route.
func (route Pattern) Forms() []Form {
	forms := formsOf(route.Segments, Form{})
	usual := true
	for skip := 1; skip < min(len(route.Segments), maxKeySegments) && !route.Segments[skip-1].Variable; skip++ {
		if usual = usual && usualBases.Matches(route.Segments[skip-1].Before); !route.Segments[skip].Variable {
			forms = append(forms, formsOf(route.Segments[skip:], Form{Tail: true, Fit: Fit{Partial: true, Usual: usual}})...)
		}
	}
	if route.open {
		forms = append(forms, formsOf(route.Segments, Form{Fit: Fit{Partial: true}})...)
	}
	return forms
}

// formsOf returns a form like one given, for each length that the segments may have.
func formsOf(segments []Segment, like Form) (forms []Form) {
	for length := 1; length <= min(len(segments), maxKeySegments); length++ {
		if s := segments[length-1]; !s.Variable {
			like.Constants |= 1 << (64 - length)
		}
		if like.Constants != 0 && (length == len(segments) || segments[length].optional) {
			forms = append(forms, formOf(segments[:length], like))
		}
	}
	return forms
}

func formOf(segments []Segment, f Form) Form {
	mounted := f.Partial && !f.Tail
	switch f.Rest = segments[len(segments)-1].Rest; {
	case f.Rest && mounted:
		f.Key = anyRest
	case f.Rest:
		f.Key = keyOf(segments[:slices.IndexFunc(segments, isVariable)]) + anyRest
	case mounted:
		last := len(segments) - 1
		for segments[last].Variable {
			last--
		}
		f.Key = Gap + keyOf(segments[last:])
	default:
		f.Key = keyOf(segments)
		if !slices.ContainsFunc(segments, func(s Segment) bool { return s.Variable && (s.numeric || s.Before+s.after != "") }) {
			return f
		}
	}
	if f.Pattern = "^"; mounted {
		f.Pattern = "^/.+"
	}
	for _, s := range segments {
		f.Pattern += "/" + s.pattern()
	}
	f.Pattern += Gap + "?$"
	return f
}

func isVariable(s Segment) bool { return s.Variable }

// pattern returns the regular expression of what a route's segment takes.
func (s Segment) pattern() string {
	before, after, value := regexp.QuoteMeta(s.Before), regexp.QuoteMeta(s.after), "[^/]+"
	switch {
	case !s.Variable:
		return before
	case s.Rest:
		return before + ".*"
	case s.numeric:
		value = "[0-9]+"
	}
	return "(" + before + value + after + "|(" + before + "[^/]*)?" + Gap + "([^/]*" + after + ")?)"
}

func keyOf(segments []Segment) string {
	var key strings.Builder
	for _, s := range segments {
		if key.WriteByte('/'); s.Variable {
			key.WriteString(anySegment)
		} else {
			key.WriteString(s.Before)
		}
	}
	return key.String()
}

// Path spells a request's path, with a Gap in each variable segment.
func (request Pattern) Path() string {
	var path strings.Builder
	for _, s := range request.Segments {
		if path.WriteString("/" + s.Before); s.Variable {
			path.WriteString(Gap + s.after)
		}
	}
	return path.String()
}

// IsOpen reports whether something unknown may come before the path.
func (request Pattern) IsOpen() bool { return request.open }

// A request has keys for routes of at most maxKeySegments, which take at most maxTaken of its
// constants for variables, or else those that are numbers.
const maxKeySegments, maxTaken = 16, 3

// Keys returns those of the forms that a request may fit.
func (request Pattern) Keys() []string {
	segments := slices.Clone(request.Segments[:min(len(request.Segments), maxKeySegments)])
	if len(segments) == 0 {
		return nil
	}
	keys := keysOf(segments)
	if last := &segments[len(segments)-1]; last.Variable && last.Before != "" && last.after == "" { // what is glued to the end is most often the query
		last.Variable = false
		keys = append(keys, keysOf(segments)...)
	}
	if len(request.Segments) > maxKeySegments {
		keys = slices.DeleteFunc(keys, func(key string) bool { return !strings.HasSuffix(key, anyRest) })
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func keysOf(segments []Segment) []string {
	keys, taken := []string{anyRest}, slices.Clone(segments)
	for i, s := range segments {
		if i+1 < len(segments) && !slices.ContainsFunc(segments[:i+1], isVariable) {
			keys = append(keys, keyOf(segments[:i+1])+anyRest)
		}
		if i > 0 && !s.Variable {
			keys = append(keys, Gap+"/"+s.Before+strings.Repeat("/"+anySegment, len(segments)-i-1))
		}
	}
	var take func(from, left int)
	take = func(from, left int) {
		if slices.ContainsFunc(taken, func(s Segment) bool { return !s.Variable }) {
			keys = append(keys, keyOf(taken))
		}
		for i := from; i < len(taken) && left > 0; i++ {
			if !taken[i].Variable {
				taken[i].Variable = true
				take(i+1, left-1)
				taken[i].Variable = false
			}
		}
	}
	take(0, maxTaken)
	for i, s := range taken {
		taken[i].Variable = s.Variable || strings.Trim(s.Before, "0123456789") == ""
	}
	take(0, 0)
	return keys
}
