package session

import (
	"context"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/uses"
)

// linked is a joint link of some members of a Joined. Its paths start with a member's name.
type linked struct {
	*Joined
	code *Code
}

// linksOf returns the joint links that have some of the first member's files.
func (j *Joined) linksOf(paths []string) (found []linked) {
	for _, link := range j.links {
		l := linked{j, link()}
		if slices.ContainsFunc(paths, func(path string) bool { return l.code.Declares(l.own(path), "") != nil }) {
			found = append(found, l)
		}
	}
	return found
}

// own returns the link's path for one of the first member's.
func (l linked) own(path string) string { return l.Members[0].Name + "/" + path }

// split is the inverse of own, for any member.
func (l linked) split(path string) (member int, own string) {
	name, own, _ := strings.Cut(path, "/")
	return l.places[name], own
}

// node returns the link's node for one of the first member's, which may be nil.
func (l linked) node(n *graph.Node) *graph.Node {
	if n == nil {
		return nil
	}
	return l.code.Declares(l.own(n.File), graph.Within(n.ID))
}

func (l linked) Text(path string) ([]byte, error) {
	member, own := l.split(path)
	return l.states[member].Text(own)
}

func (l linked) Where(path string, text []byte, offsets []int) []graph.Where {
	member, own := l.split(path)
	return l.states[member].Where(own, text, offsets)
}

// export respells a place of the link, and what holds it, for the joined graph. It reports false for one in the first member.
func (l linked) export(at *graph.Place, holder **graph.Node) bool {
	member, own := l.split(at.File)
	if member != 0 {
		at.File = l.prefix(member) + own
		*holder = l.holder(*holder, at.File)
	}
	return member != 0
}

// foreignUses returns the uses, in the other members, of some declarations of the first.
func (j *Joined) foreignUses(ctx context.Context, targets []*graph.Node) (all []graph.Use, _ error) {
	paths := make([]string, len(targets))
	for i, n := range targets {
		paths[i] = n.File
	}
	for _, l := range j.linksOf(paths) {
		var sought []*graph.Node
		original := map[*graph.Node]*graph.Node{}
		for _, n := range targets {
			if there := l.node(n); there != nil {
				sought, original[there] = append(sought, there), n
			}
		}
		found, err := l.code.Of(ctx, sought...)
		if err != nil {
			return nil, err
		}
		for _, u := range found.Uses {
			if u.Target, u.Within = original[u.Target], nil; l.export(&u.Place, &u.Holder) {
				all = append(all, u)
			}
		}
	}
	return all, nil
}

// foreignBreaks returns what the edits of some files break in the repositories that are joined to theirs.
func (c *Comparison) foreignBreaks(ctx context.Context, paths []string, edits []Edit) (all []Break, _ error) {
	if c.joined[0] == nil {
		return nil, nil
	}
	for _, then := range c.joined[0].linksOf(paths) {
		// The other members are the same on both sides, so a file of theirs tells which link this has become.
		witness := then.code.FirstPath(func(path string) bool { member, _ := then.split(path); return member != 0 })
		for _, link := range c.joined[1].links {
			if now := (linked{c.joined[1], link()}); now.code.Declares(witness, "") != nil {
				found, err := breaksBetween(ctx, then, now, paths, edits)
				if err != nil {
					return nil, err
				}
				all = append(all, found...)
			}
		}
	}
	return all, nil
}

func breaksBetween(ctx context.Context, then, now linked, paths []string, edits []Edit) (foreign []Break, _ error) {
	var respelled []Edit
	original := map[string]*graph.Node{}
	for _, e := range edits {
		there := Edit{Was: then.node(e.Was), Now: now.node(e.Now), Other: e.Other, Aspects: e.Aspects}
		if (there.Was == nil) != (e.Was == nil) || (there.Now == nil) != (e.Now == nil) {
			continue // it is in another language
		}
		if respelled = append(respelled, there); e.Was != nil {
			original[there.Was.ID] = e.Was
		}
		if e.Now != nil {
			original[there.Now.ID] = e.Now
		}
	}
	paths = slices.Clone(paths)
	for i := range paths {
		paths[i] = now.own(paths[i])
	}
	found, err := uses.Breaks(ctx, uses.Version{Program: then.code, Source: then}, uses.Version{Program: now.code, Source: now}, paths, respelled)
	for _, b := range found {
		if cause := original[b.Cause.ID]; cause != nil {
			b.Cause = cause
		}
		if now.export(&b.Place, &b.Holder) {
			foreign = append(foreign, b)
		}
	}
	return foreign, err
}
