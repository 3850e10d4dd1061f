package link

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// maxCandidates is how many of the nearest namesakes a call's arguments choose among.
const maxCandidates = 24

// guesser finds what an unbound call may mean, by its name alone.
type guesser map[string][]index.Def

func newGuesser(x *index.Index) guesser {
	namesakes := guesser{}
	for _, f := range x.Files {
		for i := 1; i < len(f.Decls); i++ {
			if s := (index.Def{File: f, ID: ir.DeclID(i)}); s.Decl().IsNode() && s.Decl().Kind <= ir.Struct && !s.Decl().Is(ir.Constructor|ir.Getter|ir.Setter) {
				namesakes[s.Name()] = append(namesakes[s.Name()], s)
			}
		}
	}
	return namesakes
}

// candidates returns the namesakes of a target that a file may mean, the likeliest first.
func (g guesser) candidates(from *index.File, t *resolve.Target) []index.Def {
	if t.Called == "" {
		return nil
	}
	type ranked struct {
		index.Def
		rank int
	}
	found := make([]ranked, 0, maxCandidates)
	for _, s := range g[t.Called] {
		d := s.Decl()
		local := !s.IsMember() && s.File.IsLocal(d.Scope) && !d.Is(ir.Unbound) && s.File.Scopes[d.Scope].Decl != 0
		switch {
		case s.File.Language.Family != from.Language.Family, !s.File.Sees(from), local && s.File != from,
			s.IsMember() && !t.Member && !from.Rules.ImplicitSelf,
			!s.IsMember() && t.Member && (t.Kind == resolve.ExternalTarget || from.Rules.CompleteImports),
			s.File.Test && !from.Test && t.Kind == resolve.ExternalTarget:
			continue
		}
		rank := min(index.SharedFolders(s.File.Path, from.Path), 7)
		rank += 8 * index.OneIf(slices.ContainsFunc(from.Targets, func(t ir.Target) bool { return t.Unit == s.File.Unit }))
		rank += 16 * index.OneIf(s.File == from)
		rank += 32 * index.OneIf(s.File == from || !s.File.Test)
		rank += 64 * index.OneIf(s.IsMember() == t.Member)
		at := len(found)
		for at > 0 && found[at-1].rank < rank {
			at--
		}
		if at < maxCandidates {
			found = slices.Insert(found[:min(len(found), maxCandidates-1)], at, ranked{s, rank})
		}
	}
	defs := make([]index.Def, len(found))
	for i := range defs {
		defs[i] = found[i].Def
	}
	return defs
}

// bestGuesses returns the first few candidates, those that take the call's arguments first.
func bestGuesses(candidates []index.Def, call index.Expr) []index.Def {
	if len(candidates) <= resolve.MaxGuesses {
		return candidates
	}
	var fitting, others []index.Def
	for _, s := range candidates {
		if resolve.MayTake(s, call) {
			fitting = append(fitting, s)
		} else {
			others = append(others, s)
		}
	}
	return append(fitting, others...)[:resolve.MaxGuesses]
}
