package lex

import (
	"math"
	"strings"
)

// group is an #if with its branches so far.
type group struct {
	branches     []branch     // the live ones
	live         bool         // the current branch may be compiled
	settled      bool         // no later branch can be
	around, last *alternative // the one that it lies in, and its own latest
}

type branch struct {
	start, end int // in the scanner's code
	likely     bool
}

func (s *scanner) live() bool { return len(s.groups) == 0 || s.groups[len(s.groups)-1].live }

func (s *scanner) directive(d Tokens) {
	name := d.At(1).Text
	if isMacro := name == "define" && d.Is(3, "(") && d[3].Start == d[2].End(); strings.HasPrefix(name, "include") {
		s.Settings += d.Hash()
	} else if !isMacro {
		s.Settings += d.Hash() * uint64(2*len(s.groups)+1)
	}
	if strings.Contains(name, "if") && (s.live() || name[0] == 'e') || name == "undef" && s.live() {
		s.noteCondition(d[2:])
	}
	switch name {
	case "include", "include_next", "define":
		if s.live() {
			s.Directives = append(s.Directives, d)
		}
	case "if", "ifdef", "ifndef":
		s.groups = append(s.groups, group{settled: !s.live(), around: s.alternativeAt(uint32(s.at))})
		s.startBranch(name, d[2:])
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(s.groups) == 0 {
			return
		}
		g := &s.groups[len(s.groups)-1]
		if g.live {
			g.branches[len(g.branches)-1].end = len(s.Code)
		}
		if g.live && g.last != nil {
			g.last.end, s.turns = uint32(s.at), append(s.turns, turn{uint32(s.at), g.around})
		}
		if name != "endif" {
			s.startBranch(name, d[2:])
			return
		}
		s.reconcile(g.branches)
		s.groups, s.pending = s.groups[:len(s.groups)-1], Conditional
	}
}

func (s *scanner) noteCondition(condition Tokens) {
	for _, t := range condition {
		if t.Text == "__has_include" { // a path follows
			return
		} else if t.Kind == Identifier {
			s.conditions = append(s.conditions, t)
		}
	}
}

func (s *scanner) startBranch(name string, condition Tokens) {
	g := &s.groups[len(s.groups)-1]
	holds, sure := s.guess(condition)
	if name == "else" {
		holds, sure = true, true
	} else if strings.HasSuffix(name, "ndef") {
		holds = !holds
	}
	g.live = !g.settled && (holds || !sure)
	g.settled = g.settled || holds && sure
	if g.live {
		g.branches = append(g.branches, branch{start: len(s.Code), likely: holds})
	}
	if g.live && (g.last != nil || !g.settled) {
		a := &alternative{start: uint32(s.at), end: math.MaxUint32, around: g.around, before: g.last, isLast: g.settled}
		if a.ifStart = a.start; g.last != nil {
			a.ifStart = g.last.ifStart
		}
		g.last, s.turns = a, append(s.turns, turn{a.start, a})
	}
	s.pending = Conditional
}

// guess says whether a condition holds for a common compiler, and whether it must in any build.
func (s *scanner) guess(condition Tokens) (holds, sure bool) {
	negated, first, simple, conjunction := false, "", true, true
	for _, t := range condition {
		switch {
		case t.Text == "defined" || t.IsOneOf("()"):
		case t.Text == "!" && first == "":
			negated = !negated
		case first == "":
			first = t.Text
		default:
			simple, conjunction = false, conjunction && t.Text != "||" && t.Text != "?" && t.Text != "<" && t.Text != "=="
		}
	}
	switch {
	case first == "__cplusplus" && s.dialect == CPP:
		return !negated, simple
	case first == "0" || first == "__cplusplus":
		return negated, simple || conjunction && !negated
	case first == "1":
		return !negated, simple
	}
	for _, usual := range []string{"HAVE_", "STDC", "GNUC", "linux", "unix"} {
		if strings.Contains(first, usual) {
			return !negated, false
		}
	}
	return negated, false
}

// reconcile lets the branches of one group stand side by side. Of those that are
// alternatives for a part of something, only the likeliest stays in the code.
func (s *scanner) reconcile(branches []branch) {
	if len(branches) < 2 {
		return
	}
	var parts []branch
	kept := -1
	for _, b := range branches {
		if isPartial(s.Code[b.start:b.end]) {
			if b.likely && kept < 0 {
				kept = len(parts)
			}
			parts = append(parts, b)
		}
	}
	for i, b := range parts {
		if i != max(kept, 0) {
			s.Code[b.start:b.end].Mark(setAside)
			s.hasAside = true
		}
	}
}

// isPartial reports whether a branch leaves a bracket open, or ends in the middle of
// a declaration or an expression.
func isPartial(ts Tokens) bool {
	depth, complete := 0, false
	var last *Token
	for i := range ts {
		t := &ts[i]
		if t.Marks&setAside != 0 {
			continue
		}
		switch last = t; {
		case t.IsOneOf("({"):
			depth++
		case t.IsOneOf(")}"):
			depth--
		}
		complete = complete || t.Text == "}" || t.Text == ";" && depth == 0
	}
	return depth != 0 || last != nil && !complete && !last.IsOneOf(",:")
}
