package diagram

import (
	"cmp"
	"math"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// readableCalls is how many functions a picture of calls can hold at a page's width.
const readableCalls = 22

// roomForCalls returns how many functions an overview draws. A folder leaves some room to its neighbours.
func (s *scene) roomForCalls() int {
	room := s.comfortable(s.MaxNodes, readableCalls)
	if s.Folder != nil {
		room -= room / 3
	}
	return room
}

// workload says how much of a program lies behind each function: its own complexity, and a share
// of what it calls. A helper that all call thus adds little to each, and is on no main path.
type workload struct {
	*scene
	out     map[graph.NodeID][]link
	callers map[graph.NodeID]int
	known   map[graph.NodeID]float64
}

func (s *scene) newWorkload(links []link) *workload {
	w := &workload{s, map[graph.NodeID][]link{}, map[graph.NodeID]int{}, map[graph.NodeID]float64{}}
	for _, l := range links {
		if l.from != l.to && l.wired != graph.ViaMiddleware && l.wired != graph.ViaTemplate && !s.Node(l.to).Is(graph.Abstract|graph.Getter) {
			w.out[l.from] = append(w.out[l.from], l)
			w.callers[l.to]++
		}
	}
	return w
}

func (w *workload) of(n graph.NodeID) float64 {
	work, known := w.known[n]
	if known {
		return work
	}
	const sinkWork = 6
	if work = float64(w.Node(n).Complexity); w.SinksIn(n) != nil {
		work += sinkWork
	}
	w.known[n] = 0 // for a call that comes back to it
	for _, l := range w.out[n] {
		work += w.of(l.to) / float64(w.callers[l.to])
	}
	w.known[n] = work
	return work
}

// worth is how much a callee explains. Shared work counts for more here than its share.
func (w *workload) worth(n graph.NodeID) float64 {
	return w.of(n) / math.Sqrt(float64(max(1, w.callers[n])))
}

// callees returns the links from a function, the most telling first.
func (w *workload) callees(n graph.NodeID) []link {
	links := slices.Clone(w.out[n])
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(w.worth(b.to), w.worth(a.to)) })
	return links
}

// starts returns where paths begin: at entrypoints, or else at what nothing here calls. Those with
// the most work behind them come first, and each counts for less where its file already has one.
func (w *workload) starts(nodes []graph.NodeID) (starts []graph.NodeID, noun string) {
	starts, noun = slices.DeleteFunc(slices.Clone(nodes), func(n graph.NodeID) bool { return w.EntrypointsAt(n) == nil }), "entrypoint"
	if !slices.ContainsFunc(starts, func(n graph.NodeID) bool { return w.out[n] != nil && w.EntrypointsAt(n)[0].Path != "" }) {
		starts, noun = slices.DeleteFunc(slices.Clone(nodes), func(n graph.NodeID) bool { return w.callers[n] > 0 && w.EntrypointsAt(n) == nil || w.out[n] == nil }), "starting point"
	}
	if len(starts) == 0 { // all is one cycle
		starts = slices.Clone(nodes)
	}
	score := map[graph.NodeID]float64{}
	for _, n := range starts {
		for _, l := range w.out[n] {
			score[n] += w.worth(l.to)
		}
		if score[n] += float64(w.Node(n).Complexity) / 4; w.EntrypointsAt(n) == nil && !w.Node(n).Is(graph.Exported) {
			score[n] /= 4
		}
	}
	byScore := func(a, b graph.NodeID) int { return cmp.Compare(score[b], score[a]) }
	slices.SortStableFunc(starts, byScore)
	inFile := map[string]float64{}
	for _, n := range starts {
		inFile[w.Node(n).File]++
		score[n] /= inFile[w.Node(n).File]
	}
	slices.SortStableFunc(starts, byScore)
	return starts, noun
}

// mainPaths narrows all calls to the heaviest path from each of the chief entrypoints, and
// then, while there is room, to the heaviest branches off those.
func (s *scene) mainPaths(all selection) selection {
	const longest, sameWay = 5, 2
	room := s.roomForCalls()
	w, sel, chosen, joined := s.newWorkload(all.links), selection{title: s.titled("Main call paths"), noun: all.noun}, set{}, map[graph.NodeID]int{}
	follow := func(n graph.NodeID, most int) {
		for ; most > 0 && !chosen[n] && len(sel.nodes) < room; most-- {
			chosen[n], sel.nodes = true, append(sel.nodes, n)
			next := w.callees(n)
			if len(next) == 0 || w.of(next[0].to) < 3 && len(next) > 1 {
				return
			}
			n = next[0].to
		}
	}
	starts, noun := w.starts(all.nodes)
	wanted, others := max(1, room/4), len(starts)
	isRoute := func(n graph.NodeID) bool { return s.EntrypointsAt(n) != nil && s.EntrypointsAt(n)[0].Path != "" }
	if routes := slices.DeleteFunc(slices.Clone(starts), func(n graph.NodeID) bool { return !isRoute(n) }); len(routes)*2 > len(starts) {
		others = max(1, wanted/4) // a server's scripts all lead to its start-up, which is large
	}
	for _, n := range starts {
		if wanted == 0 || len(sel.nodes) > max(0, room-2) {
			break
		}
		if !isRoute(n) {
			if others--; others < 0 {
				continue
			}
		}
		if next := w.callees(n); len(next) > 0 {
			if joined[next[0].to]++; joined[next[0].to] > sameWay {
				continue
			}
		}
		follow(n, longest)
		wanted--
	}
	for branched := map[graph.NodeID]int{}; len(sel.nodes) < room; {
		var best link
		most := 1.5
		for _, n := range sel.nodes {
			for _, l := range w.out[n] {
				if worth := w.worth(l.to) / float64(1+branched[n]); !chosen[l.to] && worth > most {
					best, most = l, worth
				}
			}
		}
		if best.from == best.to {
			break
		}
		branched[best.from]++
		follow(best.to, 2)
	}
	for _, n := range sel.nodes {
		for _, l := range w.out[n] {
			l.via = l.from
			sel.links = append(sel.links, l)
		}
	}
	sel.note("Those with the most code behind them: %d of %s, %d of %s.",
		len(slices.DeleteFunc(slices.Clone(starts), func(n graph.NodeID) bool { return !chosen[n] })), count(len(starts), noun), len(sel.nodes), count(len(all.nodes), "function"))
	return sel
}
