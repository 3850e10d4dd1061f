package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// A definition that only one side has by name may have been moved or renamed. A body's hash
// covers its name, and a move often comes with an edit, so the two are also recognised by what
// they use and by what surrounds them. Each pair that is found is evidence for the next round.
// What is left unpaired counts as new, so each bound errs towards reporting a change.
const (
	maxMoveRounds = 32
	maxAddedCalls = 4  // that an edit may add or drop and still be small
	maxNamesakes  = 64 // a trait that more definitions share suggests none of them
)

// MovedFrom returns the node of Before that a node of After was, under another name or in another file.
func (c *Comparison) MovedFrom(now graph.NodeID) (graph.NodeID, bool) {
	return c.origin[now], c.origin[now] != c.earlier[now]
}

// MovedTo is the inverse of MovedFrom.
func (c *Comparison) MovedTo(was graph.NodeID) (graph.NodeID, bool) {
	return c.fate[was], c.fate[was] != c.later[was]
}

func (c *Comparison) link(was, now graph.NodeID) { c.fate[was], c.origin[now] = now, was }

// findMoves sets origin and fate.
func (c *Comparison) findMoves() {
	c.origin, c.fate = slices.Clone(c.earlier), slices.Clone(c.later)
	c.linkCopies(true)
	for range maxMoveRounds {
		gone, come := unpaired(c.Before, c.fate), unpaired(c.After, c.origin)
		if len(gone) == 0 || len(come) == 0 {
			return
		}
		found := c.candidates(profiles(c.Before, gone, c.formerName), profiles(c.After, come, c.presentName))
		if len(found) == 0 {
			break
		}
		c.linkBest(found)
	}
	c.linkCopies(false)
}

func unpaired(g *graph.Graph, counterpart []graph.NodeID) []graph.NodeID {
	return g.Where(func(n graph.NodeID) bool { return counterpart[n] == absent && g.Node(n).File != "" })
}

// linkCopies pairs functions that have the same name and code: in order, or only where there is no choice.
func (c *Comparison) linkCopies(onlyUnique bool) {
	type code struct {
		member string
		hash   uint64
	}
	groups := map[code][2][]graph.NodeID{}
	for side, nodes := range [][]graph.NodeID{unpaired(c.Before, c.fate), unpaired(c.After, c.origin)} {
		for _, n := range nodes {
			if node := []*graph.Graph{c.Before, c.After}[side].Node(n); node.BodyHash != 0 && node.Kind.IsCallable() {
				key := code{graph.Member(node.ID), node.BodyHash}
				group := groups[key]
				group[side] = append(group[side], n)
				groups[key] = group
			}
		}
	}
	for _, group := range groups {
		if then, now := group[0], group[1]; !onlyUnique || len(then) == 1 && len(now) == 1 {
			for i := range min(len(then), len(now)) {
				c.link(then[i], now[i])
			}
		}
	}
}

// formerName and presentName give a paired node the same name on both sides, and others none.
func (c *Comparison) formerName(was graph.NodeID) string {
	if c.fate[was] == absent {
		return ""
	}
	return c.Before.Node(was).ID
}

func (c *Comparison) presentName(now graph.NodeID) string {
	if c.origin[now] == absent {
		return ""
	}
	return c.Before.Node(c.origin[now]).ID
}

// profile is what an unpaired definition can be recognised by. Its lists are sorted.
type profile struct {
	*graph.Node
	at           graph.NodeID
	parameters   []string
	routes       []string
	uses         []string // the paired or external things that it calls or contains
	pending      []string // the bare names of the others
	users        []string // the paired nodes that call or import it
	parent, file string   // if they are paired
}

func profiles(g *graph.Graph, nodes []graph.NodeID, nameOf func(graph.NodeID) string) []*profile {
	files := map[string]string{}
	for n, node := range g.Nodes() {
		if node.Kind == graph.Module {
			files[node.File] = nameOf(n)
		}
	}
	held := map[string][]string{} // a file may hold nothing but methods of a type that another has
	for n, node := range g.Nodes() {
		if name := nameOf(n); name != "" && node.Kind == graph.Method && files[node.File] == "" {
			held[node.File] = append(held[node.File], name)
		}
	}
	return generic.Map(nodes, func(n graph.NodeID) *profile {
		node := g.Node(n)
		p := &profile{Node: node, at: n, file: files[node.File], parameters: generic.Map(node.Detail().Parameters, func(p graph.Parameter) string { return p.Name })}
		slices.Sort(p.parameters)
		if node.Kind == graph.Module {
			p.uses = held[node.File]
		}
		for e := range g.Out(n) {
			switch to := g.Node(e.To); {
			case e.To == n || e.Confidence == graph.Uncertain || e.Kind != graph.Calls && e.Kind != graph.References && e.Kind != graph.Contains:
			case to.Kind == graph.Proxy:
				p.uses = append(p.uses, to.ID)
			case nameOf(e.To) != "":
				p.uses = append(p.uses, nameOf(e.To))
			default:
				p.pending = append(p.pending, to.Name)
			}
		}
		for e := range g.In(n) {
			switch name := nameOf(e.From); {
			case name == "" || e.Confidence == graph.Uncertain:
			case e.Kind == graph.Contains:
				p.parent = name
			default:
				p.users = append(p.users, name)
			}
		}
		for _, e := range g.EntrypointsAt(n) {
			if route := routeOf(e); route != "" {
				p.routes = append(p.routes, route)
			} else if p.uses == nil && p.pending == nil {
				p.uses = []string{e.Label()}
			}
		}
		for _, list := range []*[]string{&p.routes, &p.uses, &p.pending, &p.users} {
			slices.Sort(*list)
			*list = slices.Compact(*list)
		}
		return p
	})
}

// traits returns the keys under which a counterpart is sought.
func (p *profile) traits() []string {
	traits := []string{"name " + p.Name, fmt.Sprint("code ", p.BodyHash), "member " + p.parent + " " + p.Name}
	for prefix, names := range map[string][]string{"route ": p.routes, "uses ": p.uses, "user ": p.users, "in ": {p.parent, p.file}} {
		for _, name := range names {
			if name != "" {
				traits = append(traits, prefix+name)
			}
		}
	}
	return traits
}

// likeness ranks a pair by its evidence, the weightiest first.
type likeness [6]int

// resembles reports whether b may be what became of a.
func (a *profile) resembles(b *profile) (likeness, bool) {
	if a.Kind.IsCallable() != b.Kind.IsCallable() || (a.Kind == graph.Module) != (b.Kind == graph.Module) {
		return likeness{}, false
	}
	routes, users := inCommon(a.routes, b.routes), inCommon(a.users, b.users)
	sameName, sameCode := a.Name == b.Name, a.BodyHash != 0 && a.BodyHash == b.BodyHash
	sameParent := a.parent != "" && a.parent == b.parent
	near := users > 0 || sameParent || a.file != "" && a.file == b.file

	aSize, bSize := len(a.uses)+len(a.pending), len(b.uses)+len(b.pending)
	shared, total := inCommon(a.uses, b.uses), aSize+bSize
	if users > 0 && a.Kind.IsCallable() { // what they call may have been renamed with them
		shared += min(len(a.pending), len(b.pending))
	} else if near || a.Kind.IsCallable() {
		shared += inCommon(a.pending, b.pending)
	}
	percent := 200 * shared / max(total, 1)
	// In a short function, one more line may be most of the calls.
	grown := shared > 0 && shared == min(aSize, bSize) && total-2*shared <= maxAddedCalls
	sameInputs := len(a.parameters) == len(b.parameters) || inCommon(a.parameters, b.parameters) > 0

	var same bool
	switch {
	case routes > 0, sameName && (sameParent || users > 0):
		same = true
	case !a.Kind.IsCallable():
		same = percent >= 50 || sameCode && sameName
	case sameName || sameCode:
		same = percent >= 50 || grown || sameCode
	case near:
		same = sameInputs && (percent >= 50 || users > 0 && (grown || total == 0)) || shared >= 2 && percent >= 80
	default:
		same = shared >= 3 && percent >= 80
	}
	return likeness{routes, users, generic.OneIf(sameCode), generic.OneIf(sameName), percent, generic.OneIf(sameParent) + generic.OneIf(near)}, same
}

func inCommon(a, b []string) (count int) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, name := range a {
		_, found := slices.BinarySearch(b, name)
		count += generic.OneIf(found)
	}
	return count
}

type candidate struct {
	was, now *profile
	likeness likeness
}

// candidates returns the pairs that resemble each other, the likeliest first.
func (c *Comparison) candidates(gone, come []*profile) []candidate {
	having := map[string][]*profile{}
	for _, p := range gone {
		for _, trait := range p.traits() {
			having[trait] = append(having[trait], p)
		}
	}
	var found []candidate
	triedWith := map[*profile]*profile{}
	for _, now := range come {
		for _, trait := range now.traits() {
			if len(having[trait]) > maxNamesakes {
				continue
			}
			for _, was := range having[trait] {
				if triedWith[was] == now {
					continue
				}
				triedWith[was] = now
				if l, ok := was.resembles(now); ok {
					found = append(found, candidate{was, now, l})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b candidate) int {
		return cmp.Or(slices.Compare(b.likeness[:], a.likeness[:]), c.Before.Order(a.was.at, b.was.at), c.After.Order(a.now.at, b.now.at))
	})
	return found
}

// linkBest pairs the definitions that are each other's one best candidate. The rest wait for
// more evidence, and are taken in order once there is none to come.
func (c *Comparison) linkBest(found []candidate) {
	best, tied := map[*profile]int{}, map[*profile]bool{}
	for i, f := range found {
		for _, p := range []*profile{f.was, f.now} {
			if first, seen := best[p]; !seen {
				best[p] = i
			} else if found[first].likeness == f.likeness {
				tied[p] = true
			}
		}
	}
	linked := false
	for i, f := range found {
		if best[f.was] == i && best[f.now] == i && !tied[f.was] && !tied[f.now] {
			c.link(f.was.at, f.now.at)
			linked = true
		}
	}
	for _, f := range found {
		if !linked && c.fate[f.was.at] == absent && c.origin[f.now.at] == absent {
			c.link(f.was.at, f.now.at)
		}
	}
}

// carryDeclarations gives moved definitions the entrypoints and links that the configuration
// declared of them, since it names them as they were.
func (c *Comparison) carryDeclarations() {
	x, carried := c.After.Extend(), false
	x.Entrypoints = slices.Clone(x.Entrypoints)
	declared := map[graph.NodeID]graph.Entrypoint{}
	for _, e := range c.Before.Entrypoints() {
		now, moved := c.MovedTo(e.Node)
		if _, done := declared[now]; done || !moved || !e.Configured {
			continue
		}
		if e.Node = now; c.After.EntrypointsAt(now) == nil {
			x.Entrypoints = append(x.Entrypoints, e)
		}
		declared[now], carried = e, true
	}
	for i := range x.Entrypoints {
		e := &x.Entrypoints[i]
		if values, ok := declared[e.Node]; ok && !e.Configured {
			e.Kind, e.Trust, e.AssetValue, e.Configured = values.Kind, values.Trust, values.AssetValue, true
		}
	}
	for link := range c.Before.Declared() {
		e := *link
		from, left := c.MovedTo(e.From)
		to, arrived := c.MovedTo(e.To)
		if (left || arrived) && from != absent && to != absent {
			e.From, e.To = from, to
			x.Link(e)
			carried = true
		}
	}
	if carried {
		c.After = x.Graph()
	}
}
