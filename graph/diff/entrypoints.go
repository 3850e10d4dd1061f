package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Entrypoints lists entrypoints by id. Removed ones are of Before.
type Entrypoints struct {
	Added, Removed []graph.Entrypoint
	Modified       []Change[graph.Entrypoint]
	Moved          []Change[graph.Entrypoint] // to a node of another name or file; they may be Modified too
}

// Entrypoints returns the entrypoints that differ. Where a node lost one route and gained
// another, that is a modification.
func (c *Comparison) Entrypoints() Entrypoints {
	pairs, added, removed := c.matchEntrypoints()
	d := Entrypoints{Added: added, Removed: removed}
	slices.SortStableFunc(d.Added, func(a, b graph.Entrypoint) int { return c.After.CompareIDs(a.Node, b.Node) })
	slices.SortStableFunc(d.Removed, func(a, b graph.Entrypoint) int { return c.Before.CompareIDs(a.Node, b.Node) })
	for _, p := range pairs {
		if len(EntrypointChanges(p.Before, p.After)) > 0 {
			d.Modified = append(d.Modified, p)
		}
		if c.earlier[p.After.Node] != p.Before.Node {
			d.Moved = append(d.Moved, p)
		}
	}
	for _, list := range [][]Change[graph.Entrypoint]{d.Modified, d.Moved} {
		slices.SortStableFunc(list, func(a, b Change[graph.Entrypoint]) int { return c.After.CompareIDs(a.After.Node, b.After.Node) })
	}
	return d
}

func sameAddress(e graph.Entrypoint, other graph.Entrypoint) bool {
	return e.Method == other.Method && e.Path == other.Path
}

// routeOf returns what a client knows an entrypoint by, whichever node serves it. It is empty
// for one that has no path, or whose path is not all known.
func routeOf(e graph.Entrypoint) string {
	if e.Path == "" || strings.Contains(e.Path, "…") {
		return ""
	}
	return e.Framework + " " + e.Label()
}

// matchEntrypoints pairs each entrypoint with at most one of the other side, so a copy is new.
func (c *Comparison) matchEntrypoints() (pairs []Change[graph.Entrypoint], added, removed []graph.Entrypoint) {
	removed, added = c.Before.AttackSurface(), c.After.AttackSurface()
	// A key is given the entrypoint's node, and its position in After. An empty one matches nothing.
	match := func(key func(e graph.Entrypoint, node *graph.Node, now graph.NodeID) string, onlyUnique bool) {
		waiting, rivals, taken := map[string][]int{}, map[string]int{}, make([]bool, len(removed))
		for i, e := range removed {
			k := key(e, c.Before.Node(e.Node), c.fate[e.Node])
			waiting[k] = append(waiting[k], i)
		}
		keys := generic.Map(added, func(e graph.Entrypoint) string { return key(e, c.After.Node(e.Node), e.Node) })
		for _, k := range keys {
			rivals[k]++
		}
		var gained, lost []graph.Entrypoint
		for i, e := range added {
			k := keys[i]
			if then := waiting[k]; k != "" && len(then) > 0 && (!onlyUnique || len(then) == 1 && rivals[k] == 1) {
				pairs, taken[then[0]], waiting[k] = append(pairs, Change[graph.Entrypoint]{removed[then[0]], e}), true, then[1:]
			} else {
				gained = append(gained, e)
			}
		}
		for i, e := range removed {
			if !taken[i] {
				lost = append(lost, e)
			}
		}
		added, removed = gained, lost
	}
	match(func(e graph.Entrypoint, _ *graph.Node, now graph.NodeID) string {
		return fmt.Sprint(now, " ", e.Method, " ", e.Path)
	}, false)
	match(func(e graph.Entrypoint, node *graph.Node, _ graph.NodeID) string {
		if routeOf(e) != "" || node.BodyHash == 0 {
			return routeOf(e)
		}
		return fmt.Sprint(node.BodyHash, " ", e.Label()) // the same code, though its old name is still in use
	}, false)
	match(func(_ graph.Entrypoint, _ *graph.Node, now graph.NodeID) string { return fmt.Sprint(now) }, true)
	return pairs, added, removed
}

// EntrypointChanges returns the values that differ, by their JSON keys.
func EntrypointChanges(a, b graph.Entrypoint) map[string]Change[string] {
	changes := map[string]Change[string]{}
	for _, field := range append(contractFields(a, b), [][3]string{
		{"kind", a.Kind, b.Kind}, {"trust_level", fmt.Sprint(a.Trust), fmt.Sprint(b.Trust)}, {"asset_value", a.AssetValue, b.AssetValue},
		{"framework", a.Framework, b.Framework}, {"method", a.Method, b.Method}, {"path", a.Path, b.Path},
	}...) {
		if field[1] != field[2] {
			changes[field[0]] = Change[string]{field[1], field[2]}
		}
	}
	return changes
}

// contractFields returns the keys and both values of what a contract's function has. Modifiers go by their names, so a move changes none.
func contractFields(a, b graph.Entrypoint) [][3]string {
	if a.Contract == nil || b.Contract == nil {
		return nil
	}
	spell := func(ids []string) string {
		return cmp.Or(strings.Join(slices.Sorted(slices.Values(generic.Map(ids, graph.LastSegment))), " "), "none")
	}
	changes := func(e graph.Entrypoint) string { return cmp.Or(strings.Join(e.Contract.Unguarded, " "), "none") }
	return [][3]string{
		{"solidity_visibility", a.Contract.Visibility, b.Contract.Visibility}, {"solidity_mutability", a.Contract.Mutability, b.Contract.Mutability},
		{"modifiers", spell(a.Middleware), spell(b.Middleware)}, {"unguarded_changes", changes(a), changes(b)},
	}
}

func isUnguarded(e graph.Entrypoint) bool { return e.Contract != nil && len(e.Contract.Unguarded) > 0 }

// NewWaysIn counts the entrypoints that were added, got another route, are less trusted, or now change state for any caller.
func (d Entrypoints) NewWaysIn() int {
	count := len(d.Added)
	for _, m := range d.Modified {
		count += generic.OneIf(m.After.Trust < m.Before.Trust || !sameAddress(m.After, m.Before) || isUnguarded(m.After) && !isUnguarded(m.Before))
	}
	return count
}
