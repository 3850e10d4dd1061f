package link

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/layered"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// maxCandidates is how many of the nearest namesakes a call's arguments choose among.
const maxCandidates = 24

// namesake is a declaration that a call may be guessed to mean.
type namesake struct {
	file                *index.File
	id                  ir.DeclID
	node                graph.NodeID
	member, local, test bool
}

func compareNamesakes(a, b namesake) int {
	return cmp.Or(strings.Compare(a.file.Path, b.file.Path), cmp.Compare(a.id, b.id))
}

// digest returns a hash of all that guesses depend on in n.
func (n namesake) digest() uint64 {
	f, d := n.file, &n.file.Decls[n.id]
	h := index.Mix(uint64(n.node), uint64(index.OneIf(n.member)|index.OneIf(n.local)<<1|index.OneIf(n.test)<<2)|uint64(d.Kind)<<8|uint64(d.Flags)<<16)
	for _, part := range [...]uint64{f.UnitHash, index.HashOf(f.Program), f.Excluded[0], f.Excluded[1], index.HashOf(f.Language.Key)} {
		h = index.Mix(h, part)
	}
	for _, p := range f.ParamsOf(n.id) {
		h = index.Mix(index.Mix(h, index.HashOf(f.Str(p.Name))), uint64(p.Flags))
	}
	return h
}

// namesakes yields those of a file, with their names.
func (n *numbering) namesakes(yield func(string, namesake) bool) {
	f := n.file
	for id := ir.DeclID(1); int(id) < len(f.Decls); id++ {
		s := index.Def{File: f, ID: id}
		if d := s.Decl(); d.IsNode() && d.Kind <= ir.Struct && !d.Is(ir.Constructor|ir.Getter|ir.Setter) {
			local := !s.IsMember() && f.IsLocal(d.Scope) && !d.Is(ir.Unbound) && f.Scopes[d.Scope].Decl != 0
			if !yield(s.Name(), namesake{f, id, n.node(id), s.IsMember(), local, f.Test}) {
				return
			}
		}
	}
}

// guesser finds what an unbound call may mean, by its name alone. Its lists are sorted by path.
type guesser struct {
	byName *layered.Map[string, []namesake]
}

// listNamesakes makes the guesser, and returns the leans on the names that now give other guesses.
func (a *assembler) listNamesakes() (stale []uint32) {
	come, gone, digests := map[string][]namesake{}, map[*index.File]bool{}, map[string]uint64{}
	tally := func(n *numbering, sign uint64) {
		own := map[string]uint64{}
		for name, s := range n.namesakes {
			own[name] = index.Mix(own[name], s.digest())
		}
		for name, digest := range own {
			digests[name] += sign * digest
		}
	}
	leave := func(old *numbering) {
		gone[old.file] = true
		tally(old, ^uint64(0))
	}
	for _, at := range a.changes.Removed {
		leave(a.earlier.numberings[at])
	}
	for _, i := range a.renumbered {
		for name, s := range a.numberings[i].namesakes {
			come[name] = append(come[name], s)
		}
		if a.earlier.graph != nil {
			tally(a.numberings[i], 1)
		}
		if old := a.wasNumbered(i); old != nil {
			leave(old)
		}
	}
	for name, difference := range digests {
		if _, gains := come[name]; !gains {
			come[name] = nil // a list that only loses is regrouped too
		}
		if difference != 0 {
			stale = append(stale, leanOnName(name))
		}
	}
	a.guesser.byName = layered.Regroup(a.earlier.guesser.byName, come, func(s namesake) bool { return gone[s.file] }, compareNamesakes)
	return stale
}

// guessKey is what the guesses for a call depend on, beside its file.
type guessKey struct {
	name     string
	member   bool // it was written as one
	external bool // it may as well be a library's
}

// What makes a namesake likelier, beside the folders that it shares with the caller.
const (
	maxSharedFolders = 7
	isImported       = 8
	isInSameFile     = 16
	isNoTest         = 32
	isWrittenAlike   = 64
)

// candidates returns the namesakes that a call in a file may mean, the likeliest first.
func (g guesser) candidates(from *index.File, call guessKey, realms Realms) []namesake {
	all := within(g.byName.Get(call.name), realms.of(from).Guesses, func(s namesake) *index.File { return s.file })
	if len(all) == 0 {
		return nil
	}
	var found [maxCandidates]struct{ at, rank int }
	count := 0
	var last *index.File // namesakes come file by file
	nearness, visible := 0, false
	for i := range all {
		s := &all[i]
		own := s.file == from
		switch {
		case s.local && !own, s.member && !call.member && !from.Rules.ImplicitSelf,
			!s.member && call.member && (call.external || from.Rules.CompleteImports), s.test && !from.Test && call.external:
			continue
		}
		rank := isInSameFile*index.OneIf(own) + isNoTest*index.OneIf(own || !s.test) + isWrittenAlike*index.OneIf(s.member == call.member)
		if count == maxCandidates && rank+isImported+maxSharedFolders <= found[count-1].rank {
			continue
		}
		if s.file != last {
			last, visible = s.file, s.file.Language.Family == from.Language.Family && s.file.Sees(from) && s.file.RunsWith(from)
			nearness = min(index.SharedFolders(s.file.Path, from.Path), maxSharedFolders) +
				isImported*index.OneIf(slices.ContainsFunc(from.Targets, func(t ir.Target) bool { return t.Unit == s.file.Unit }))
		}
		rank += nearness
		at := count
		for at > 0 && found[at-1].rank < rank {
			at--
		}
		if visible && at < maxCandidates {
			count = min(count+1, maxCandidates)
			copy(found[at+1:count], found[at:])
			found[at].at, found[at].rank = i, rank
		}
	}
	best := make([]namesake, count)
	for i := range best {
		best[i] = all[found[i].at]
	}
	return best
}

// bestGuesses yields the nodes of the first few candidates, those that take the call's arguments first.
func bestGuesses(candidates []namesake, call index.Expr) iter.Seq[graph.NodeID] {
	return func(yield func(graph.NodeID) bool) {
		room := resolve.MaxGuesses
		var given [maxCandidates]bool
		for _, anyWillDo := range [...]bool{len(candidates) <= room, true} {
			for i := 0; i < len(candidates) && room > 0; i++ {
				if s := candidates[i]; !given[i] && (anyWillDo || resolve.MayTake(index.Def{File: s.file, ID: s.id}, call)) {
					if given[i], room = true, room-1; !yield(s.node) {
						return
					}
				}
			}
		}
	}
}
