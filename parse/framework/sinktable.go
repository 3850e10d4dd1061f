package framework

import (
	"slices"
	"strings"
)

// SinkTable finds the Sinks of some frameworks by external names. The zero table has none.
type SinkTable struct {
	byName      map[string][]*Sink
	open        []openSink // those whose name has a `*`
	transparent []string
}

type openSink struct {
	pattern string
	*Sink
}

// Add puts in the sinks of a framework, after those that the table has.
func (t *SinkTable) Add(f *Framework) {
	if t.byName == nil {
		t.byName = map[string][]*Sink{}
	}
	t.transparent = append(t.transparent, f.Transparent.List()...)
	for i, s := range f.Sinks {
		for _, name := range s.Names.List() {
			if strings.Contains(name, "*") {
				t.open = append(t.open, openSink{name, &f.Sinks[i]})
			} else {
				t.byName[name] = append(t.byName[name], &f.Sinks[i])
			}
		}
	}
}

// First returns the first rule that an external name has and that is wanted, or nil.
func (t *SinkTable) First(name string, wanted func(*Sink) bool) *Sink {
	last := LastSegment(name)
	for _, s := range t.byName[last] {
		if t.leadsTo(s, name) && wanted(s) {
			return s
		}
	}
	for _, s := range t.open {
		if fitsWord(s.pattern, last) && t.leadsTo(s.Sink, name) && wanted(s.Sink) {
			return s.Sink
		}
	}
	return nil
}

// leadsTo reports whether all of a name but its last segment is as a sink has it.
func (t *SinkTable) leadsTo(s *Sink, name string) bool {
	rest, ok := Within(s.Modules, name)
	if !ok {
		return false
	}
	qualifiers := QualifiersIn(rest, t.transparent)
	switch {
	case s.Via == "":
		return s.Class != Queries || !slices.ContainsFunc(qualifiers, func(q string) bool { return Uncalled(q) != q && fitsAny(s.Names, Uncalled(q)) })
	case len(qualifiers) == 0:
		return s.Via.Has(string(Direct))
	}
	return fitsAny(s.Via, Uncalled(qualifiers[len(qualifiers)-1]))
}

// fitsWord reports whether a word is what a pattern with at most one `*` stands for.
func fitsWord(pattern, word string) bool {
	before, after, open := strings.Cut(pattern, "*")
	return pattern == word || open && len(word) >= len(before)+len(after) && strings.HasPrefix(word, before) && strings.HasSuffix(word, after)
}

func fitsAny(patterns Words, word string) bool {
	for pattern := range strings.FieldsSeq(string(patterns)) {
		if fitsWord(pattern, word) {
			return true
		}
	}
	return false
}
