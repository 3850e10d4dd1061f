package refs

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/words"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// claim is what code makes of the name that starts at a place.
type claim struct {
	line, col uint32
	kind      claimKind
}

type claimKind uint8

// The kinds of claim. Of two on one occurrence, the greater holds.
const (
	unclaimed claimKind = iota
	unresolved
	namesake
	declared
	used
	imported // of a file, whose name may be anywhere in the line
)

func (a *account) claim(at graph.Place, kind claimKind) {
	a.claims[at.File] = append(a.claims[at.File], claim{at.Line, at.Col, kind})
}

// claimOn returns the claim that holds for an occurrence, among those of its file, which are sorted by place.
func claimOn(claims []claim, at words.Occurrence) (kind claimKind) {
	from := func(col int) []claim {
		i, _ := slices.BinarySearchFunc(claims, col, func(c claim, col int) int { return cmp.Or(int(c.line)-at.Line, int(c.col)-col) })
		return claims[i:]
	}
	if first := from(0); len(first) > 0 && int(first[0].line) == at.Line && first[0].kind == imported {
		return imported
	}
	for _, c := range from(at.Col - graph.MaxSigils) {
		if int(c.line) != at.Line || int(c.col) > at.Col {
			break
		}
		if !bytes.ContainsFunc(at.Text[c.col:at.Col], words.IsPart) {
			kind = max(kind, c.kind)
		}
	}
	return kind
}

// addMentions reads the files of a repository that spell a word, and takes what no code has claimed.
func (a *account) addMentions(q *query.Query, r session.Repository, name sought) error {
	key := name.key()
	paths := slices.Clone(r.Spelling(key))
	for _, path := range r.Spelling(words.Key{}) {
		if slices.ContainsFunc(a.claims[r.Prefix+path], func(c claim) bool { return c.kind == unresolved }) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	paths = slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		return !a.within(r.Prefix+path) || a.scope.SkipTests && a.isTest(r.Prefix+path)
	})
	mentions, namesakes := make([][]Mention, len(paths)), make([]int, len(paths))
	if err := r.Each(q.Context(), paths, func(i int, text []byte, err error) error {
		if err == nil {
			mentions[i], namesakes[i] = a.mentionsIn(r, paths[i], text, name)
		}
		return err
	}); err != nil {
		return err
	}
	for i := range paths {
		a.Mentions, a.Namesakes = append(a.Mentions, mentions[i]...), a.Namesakes+namesakes[i]
	}
	for _, o := range r.Skipped(key) {
		if o.Path = r.Prefix + o.Path; a.within(o.Path) {
			a.Unsearched = append(a.Unsearched, o)
		}
	}
	return nil
}

// mentionsIn returns the mentions in one file, one for each line and sort of text, and counts its namesakes.
func (a *account) mentionsIn(r session.Repository, path string, text []byte, name sought) (mentions []Mention, namesakes int) {
	claims := a.claims[r.Prefix+path]
	slices.SortFunc(claims, func(x, y claim) int {
		return cmp.Or(cmp.Compare(x.line, y.line), cmp.Compare(x.col, y.col), cmp.Compare(y.kind, x.kind))
	})
	var open []words.Occurrence
	for at := range words.Find(text, name.word) {
		switch claimOn(claims, at) {
		case namesake:
			namesakes++
		case unclaimed, unresolved:
			open = append(open, at)
		}
	}
	if open = merged(open, name.otherwise(path, text, claims)); open == nil {
		return nil, namesakes
	}
	offsets := make([]int, len(open))
	for i, at := range open {
		offsets[i] = at.Offset
	}
	var listed uint8 // a bit for each sort of text on this line
	for i, where := range r.State.Where(path, text, offsets) {
		at := open[i]
		if claimOn(claims, at) == unresolved {
			where = graph.InCode
		}
		if i > 0 && at.Line != open[i-1].Line {
			listed = 0
		}
		if listed&(1<<where) == 0 {
			listed |= 1 << where
			place := graph.Place{File: r.Prefix + path, Line: uint32(at.Line), Col: uint32(at.Col)}
			mentions = append(mentions, Mention{place, where, strings.Clone(prose.Excerpt(string(at.Text), at.Col))})
		}
	}
	return mentions, namesakes
}
