package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

const (
	maxGuesses    = 5
	maxCandidates = 24 // the nearest namesakes, among which a call's arguments choose
)

// guesser finds what an unbound call may mean, by its name alone.
type guesser map[string][]sym

func newGuesser(x *index) guesser {
	namesakes := guesser{}
	for _, f := range x.files {
		for i := 1; i < len(f.Decls); i++ {
			if s := (sym{f, ir.DeclID(i)}); s.decl().IsNode() && s.decl().Kind <= ir.Struct && !s.decl().Is(ir.Constructor|ir.Getter|ir.Setter) {
				namesakes[s.name()] = append(namesakes[s.name()], s)
			}
		}
	}
	return namesakes
}

// candidates returns the namesakes of a target that a file may mean, the likeliest first.
func (g guesser) candidates(from *file, t *target) []sym {
	if t.called == "" {
		return nil
	}
	type ranked struct {
		sym
		rank int
	}
	found := make([]ranked, 0, maxCandidates)
	for _, s := range g[t.called] {
		d := s.decl()
		local := !s.isMember() && s.file.isLocal(d.Scope) && !d.Is(ir.Unbound) && s.file.Scopes[d.Scope].Decl != 0
		switch {
		case s.file.language.Family != from.language.Family, !s.file.sees(from), local && s.file != from,
			s.isMember() && !t.member && !from.rules.ImplicitSelf,
			!s.isMember() && t.member && (t.kind == externalTarget || from.rules.ClosedLibraries),
			s.file.Test && !from.Test && t.kind == externalTarget:
			continue
		}
		rank := min(sharedFolders(s.file.path, from.path), 7)
		rank += 8 * isOne(slices.ContainsFunc(from.targets, func(t ir.Target) bool { return t.Unit == s.file.unit }))
		rank += 16 * isOne(s.file == from)
		rank += 32 * isOne(s.file == from || !s.file.Test)
		rank += 64 * isOne(s.isMember() == t.member)
		at := len(found)
		for at > 0 && found[at-1].rank < rank {
			at--
		}
		if at < maxCandidates {
			found = slices.Insert(found[:min(len(found), maxCandidates-1)], at, ranked{s, rank})
		}
	}
	syms := make([]sym, len(found))
	for i := range syms {
		syms[i] = found[i].sym
	}
	return syms
}

// bestGuesses returns the first few candidates, those that take the call's arguments first.
func bestGuesses(candidates []sym, c call) []sym {
	if len(candidates) <= maxGuesses {
		return candidates
	}
	var fitting, others []sym
	receiver := &value{kind: instance}
	for _, s := range candidates {
		if fn := (value{kind: function, sym: s, recv: receiver}); s.decl().Kind != ir.Function || fn.takes(c) {
			fitting = append(fitting, s)
		} else {
			others = append(others, s)
		}
	}
	return append(fitting, others...)[:maxGuesses]
}
