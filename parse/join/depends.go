package join

import (
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link"
)

// closure works out depends. With dependencies first, one sweep settles all but cycles.
func (g *group) closure() []big.Int {
	depends, seen := make([]big.Int, len(g.surveys)), make([]bool, len(g.surveys))
	var order []int
	var visit func(i int)
	visit = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		for _, name := range g.surveys[i].imports {
			depends[i].SetBit(&depends[i], g.places[name], 1)
			visit(g.places[name])
		}
		order = append(order, i)
	}
	for i := range depends {
		visit(i)
	}
	for grew, union := true, new(big.Int); grew; slices.Reverse(order) {
		grew = false
		for _, i := range order {
			for _, name := range g.surveys[i].imports {
				if union.Or(&depends[i], &depends[g.places[name]]).Cmp(&depends[i]) != 0 {
					depends[i].Set(union)
					grew = true
				}
			}
		}
	}
	return depends
}

// imports reports whether one repository of the group depends on another. It is false for any beyond it.
func (g *group) imports(from, to string) bool {
	i, hasFrom := g.places[from]
	j, hasTo := g.places[to]
	return hasFrom && hasTo && g.depends[i].Bit(j) == 1
}

// allows reports whether an edge may lead from one repository to another. A library reaches
// its users only through what they give it: their values, and their overrides of its methods.
func (g *group) allows(from, to string, e *graph.Edge) bool {
	return g.imports(from, to) || g.imports(to, from) &&
		(e.Kind == graph.Dispatches || e.Kind == graph.Implements || e.Confidence == graph.Inferred)
}

// rewired returns the repositories that both groups have, and that depend on each other in just one of them.
func (g *group) rewired(earlier *group) map[string]bool {
	changed := map[string]bool{}
	if &g.depends[0] == &earlier.depends[0] {
		return changed
	}
	// Each run of parts that are neighbours in both groups is compared at once.
	type run struct{ now, before, length int }
	var runs []run
	for i, s := range g.surveys {
		was, stays := earlier.places[s.name]
		if last := len(runs) - 1; stays && last >= 0 && runs[last].now+runs[last].length == i && runs[last].before+runs[last].length == was {
			runs[last].length++
		} else if stays {
			runs = append(runs, run{i, was, 1})
		}
	}
	for _, r := range runs {
		mask := new(big.Int).Lsh(big.NewInt(1), uint(r.length))
		mask.Sub(mask, big.NewInt(1))
		var all, now, before big.Int
		for i, s := range g.surveys {
			if was, stays := earlier.places[s.name]; stays {
				now.Xor(now.Rsh(&g.depends[i], uint(r.now)), before.Rsh(&earlier.depends[was], uint(r.before)))
				if all.Or(&all, now.And(&now, mask)); now.Sign() != 0 {
					changed[s.name] = true
				}
			}
		}
		for bit := range r.length {
			if all.Bit(bit) == 1 {
				changed[g.surveys[r.now+bit].name] = true
			}
		}
	}
	return changed
}

// divide tells the linker what allows will let cross, so that it does not compare every user of a
// library with every other. A guess goes to a dependency; an interface is met on either side.
func (g *group) divide() link.Realms {
	byPath := make([]int, len(g.surveys)) // "a-b/" comes before "a/"
	for i := range byPath {
		byPath[i] = i
	}
	slices.SortFunc(byPath, func(a, b int) int { return strings.Compare(g.surveys[a].paths[0], g.surveys[b].paths[0]) })
	uses, users := make([][]int, len(byPath)), make([][]int, len(byPath))
	for i := range g.depends {
		for word, set := range g.depends[i].Bits() {
			for ; set != 0; set &= set - 1 {
				j := word*bits.UintSize + bits.TrailingZeros(uint(set))
				uses[i], users[j] = append(uses[i], j), append(users[j], i)
			}
		}
	}
	// Each part in turn, by path, lengthens the ranges of those that look into it.
	type ranges struct {
		list []link.PathRange
		next int // the rank that would lengthen the last
	}
	guesses, implementations := make([]ranges, len(byPath)), make([]ranges, len(byPath))
	for rank, j := range byPath {
		folder := link.PathRange{From: g.surveys[j].name + "/", To: g.surveys[j].name + "0"} // the byte after the slash
		show := func(to []ranges, parts ...int) {
			for _, i := range parts {
				if r := &to[i]; r.list != nil && r.next >= rank {
					r.list[len(r.list)-1].To = folder.To
				} else {
					r.list = append(r.list, folder)
				}
				to[i].next = rank + 1
			}
		}
		show(guesses, j)
		show(guesses, users[j]...)
		show(implementations, j)
		show(implementations, users[j]...)
		show(implementations, uses[j]...)
	}
	realms := make(link.Realms, len(byPath))
	for i, s := range g.surveys {
		realms[s.name] = link.Realm{Guesses: guesses[i].list, Implementations: implementations[i].list}
	}
	return realms
}
