package walk

import (
	"slices"
	"strings"
)

// maxPatternSize is that of the longest path. Reading a pattern can take quadratic time.
const maxPatternSize = 4096

// pattern is one line of an ignore file.
type pattern struct {
	segments []segment
	anchored bool // matches the path from its file's folder, rather than the last name
	dirOnly  bool
	negated  bool
	catchAll bool // it is `*` or `/*`
}

// rules is an ignore file, with those that it overrides. Nil is no rules.
type rules struct {
	patterns []pattern
	depth    int // how many names of a path lead to the file's folder
	outer    *rules
}

// with returns r overridden by an ignore file that lies depth folders down.
func (r *rules) with(content []byte, depth int) *rules {
	var patterns []pattern
	for line := range strings.Lines(string(content)) {
		if p, ok := parsePattern(line); ok {
			patterns = append(patterns, p)
		}
	}
	if patterns == nil {
		return r
	}
	return &rules{patterns, depth, r}
}

// withoutCatchAlls returns r without the lines of its own file that match everything.
func (r *rules) withoutCatchAlls() *rules {
	if r == nil {
		return nil
	}
	return &rules{slices.DeleteFunc(slices.Clone(r.patterns), func(p pattern) bool { return p.catchAll }), r.depth, r.outer}
}

func parsePattern(line string) (p pattern, ok bool) {
	line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	trimmed := strings.TrimRight(line, " ")
	if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
		trimmed += " "
	}
	if trimmed == "" || trimmed[0] == '#' || len(trimmed) > maxPatternSize {
		return p, false
	}
	p.catchAll = trimmed == "*" || trimmed == "/*"
	line, p.negated = strings.CutPrefix(trimmed, "!")
	line, p.dirOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	p.segments, ok = compile(strings.TrimPrefix(line, "/"))
	return p, ok
}

// verdict is what the last matching pattern says of a path.
type verdict uint8

const (
	unmatched verdict = iota
	ignored
	included
)

// judge matches the path itself; the caller has judged the folders above it.
func (r *rules) judge(names []string, isDir bool) verdict {
	for ; r != nil; r = r.outer {
		for i := len(r.patterns) - 1; i >= 0; i-- {
			switch p := &r.patterns[i]; {
			case !p.matches(names[r.depth:], isDir):
			case p.negated:
				return included
			default:
				return ignored
			}
		}
	}
	return unmatched
}

func (p *pattern) matches(names []string, isDir bool) bool {
	switch {
	case p.dirOnly && !isDir:
		return false
	case p.anchored:
		return matchPath(p.segments, names)
	}
	return p.segments[0].matches(names[len(names)-1])
}

// includesBelow reports whether a negated pattern spells out a path through a folder.
func (r *rules) includesBelow(dir []string) bool {
	for ; r != nil; r = r.outer {
		if slices.ContainsFunc(r.patterns, func(p pattern) bool { return p.negated && p.leadsThrough(dir[r.depth:]) }) {
			return true
		}
	}
	return false
}

func (p *pattern) leadsThrough(names []string) bool {
	if !p.anchored {
		return false
	}
	for i, name := range names {
		switch {
		case p.segments[i].deep:
			return i > 0
		case i == len(p.segments)-1 || !p.segments[i].matches(name):
			return false
		}
	}
	return true
}
