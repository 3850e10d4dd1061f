package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
)

// score is the distinct pairs, by what they count as.
type score struct {
	pairs  [right + 1][]pair
	missed []pair
}

func (t *truth) score(calls []call) score {
	best := map[pair]verdict{}
	for _, c := range calls {
		p, v := t.judge(c)
		best[p] = max(best[p], v)
	}
	var s score
	for p, v := range best {
		s.pairs[v] = append(s.pairs[v], p)
	}
	for p := range t.required {
		if best[p] != right {
			s.missed = append(s.missed, p)
		}
	}
	return s
}

func (s score) precision() float64 { return share(s.pairs[right], s.pairs[wrong]) }
func (s score) recall() float64    { return share(s.pairs[right], s.missed) }

func share(good, bad []pair) float64 {
	return float64(len(good)) / float64(max(len(good)+len(bad), 1))
}

func (s score) print(out io.Writer, t *truth, show int) {
	for _, p := range sample(s.pairs[wrong], show) {
		fmt.Fprintf(out, "false\t%s -> %s\n", t.label(p.caller), t.label(p.callee))
	}
	for _, p := range sample(s.missed, show) {
		fmt.Fprintf(out, "missed\t%s -> %s\t(%s, at line %d)\n", t.label(p.caller), t.label(p.callee), t.required[p].class, t.required[p].line)
	}
	fmt.Fprintf(out, "true %d false %d missed %d accepted %d unjudged %d\n",
		len(s.pairs[right]), len(s.pairs[wrong]), len(s.missed), len(s.pairs[accepted]), len(s.pairs[unjudged]))
	fmt.Fprintf(out, "precision %.4f recall %.4f\n", s.precision(), s.recall())
}

// sample returns up to n pairs, evenly spread over all the files.
func sample(pairs []pair, n int) []pair {
	byPlace := func(a, b place) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line)) }
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Or(byPlace(a.caller, b.caller), byPlace(a.callee, b.callee)) })
	chosen := make([]pair, max(min(n, len(pairs)), 0))
	for i := range chosen {
		chosen[i] = pairs[i*len(pairs)/len(chosen)]
	}
	return chosen
}

func (t *truth) label(p place) string {
	if d := t.named[p]; d != nil {
		return fmt.Sprintf("%s:%d %s", p.file, p.line, d.name)
	}
	return fmt.Sprintf("%s:%d", p.file, p.line)
}
