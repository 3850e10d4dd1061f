package session

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// Joined is the repositories of a System as one graph, at one moment. It never changes.
// The ids and paths of every member but the first start with its Prefix.
type Joined struct {
	*notes.Overlay
	Members System   // without any that overlaps another
	Notices []string // what was not joined, and why

	states []*State
	places map[string]int // of the members, by name; nil if there is just one
	links  []func() *Code // of the members that imports tie together
}

// Lines is State.Lines, for a path of any member.
func (j *Joined) Lines(path string) ([]string, error) {
	member, own := j.memberOf(path)
	return j.states[member].Lines(own)
}

// Expand turns a name that a member qualifies, such as @gin/Context.JSON, into an id of the
// graph. It leaves any other name as it is.
func (j *Joined) Expand(ctx context.Context, name string) (string, error) {
	i, rest, qualified, err := j.split(name)
	if !qualified {
		return name, err
	}
	m, g := j.Members[i], j.states[i].Graph()
	n, err := g.Find(rest)
	if errors.Is(err, graph.ErrNotFound) {
		if code, unlisted := j.states[i].Code(ctx); unlisted == nil {
			x := g.Extend()
			code.Add(x, code.Named(graph.LastSegment(rest))...)
			g = x.Graph()
			n, err = g.Find(rest)
		}
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("in %s, %w (put %s before each)", m.Name, err, m.Prefix())
	case i == 0 || g.Node(n).Kind == graph.Proxy:
		return g.Node(n).ID, nil
	}
	return m.Prefix() + g.Node(n).ID, nil
}

// split is System.Split, with the position of the member.
func (j *Joined) split(name string) (_ int, rest string, ok bool, err error) {
	qualifier, rest, marked := cutQualifier(name)
	if i, known := j.places[qualifier]; marked && known {
		return i, rest, true, nil
	}
	m, rest, ok, err := j.Members.Split(name)
	return j.places[m.Name], rest, ok, err
}

// Join returns the system as one graph, in which its first session has a given state and
// the others their present ones. The context is treated as for a scan.
func (sys System) Join(ctx context.Context, own *State) (*Joined, error) {
	return sys.join(ctx, own, false)
}

// Compare is CompareAll for two states of the first session, each joined to the
// present states of the others. So only that session's code differs.
func (sys System) Compare(ctx context.Context, before, after *State) (*Comparison, *Joined, error) {
	c, err := CompareAll(ctx, before, after)
	if err != nil {
		return nil, nil, err
	}
	later, err := sys.join(ctx, c.Later, false)
	if err != nil {
		return nil, nil, err
	}
	earlier, err := sys.join(ctx, c.Earlier, true)
	if err != nil {
		return nil, nil, err
	}
	c.Comparison, c.joined = diff.Compare(earlier.Graph(), later.Graph()), [2]*Joined{earlier, later}
	return c, later, nil
}

func (sys System) join(ctx context.Context, own *State, earlier bool) (*Joined, error) {
	wanted, taken := &Joined{Members: System{sys[0]}, states: []*State{own}}, territory{}
	taken.add(own, 0)
	for _, m := range sys[1:] {
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, ctx.Err()
		}
		state, err := m.State(ctx)
		if err != nil {
			return nil, fmt.Errorf("session %s cannot be joined: %w", m.ID(), err)
		}
		if i, overlaps := taken.overlap(state, wanted.states); overlaps {
			wanted.Notices = append(wanted.Notices, fmt.Sprintf("%s is not joined, since it shares files with %s.", m.Root(), wanted.Members[i].Root()))
			continue
		}
		if state.Unsettled != "" {
			wanted.Notices = append(wanted.Notices, m.Root()+": "+state.Unsettled)
		}
		taken.add(state, len(wanted.states))
		wanted.Members, wanted.states = append(wanted.Members, m), append(wanted.states, state)
	}
	if len(wanted.states) == 1 {
		wanted.Overlay = own.Overlay()
		return wanted, nil
	}

	j, root := sys[0].registry.joinerFor(wanted.Members, earlier), sys[0].Root()
	return j.run(ctx, root, wanted, j.update)
}

// territory holds the positions of some states, by their roots and by the folders above those.
type territory map[string]struct{ at, below []int }

// above yields the folders that hold a folder.
func above(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for parent := filepath.Dir(folder); parent != folder && yield(parent); parent = filepath.Dir(parent) {
			folder = parent
		}
	}
}

func (t territory) add(s *State, position int) {
	root := t[s.Root]
	root.at = append(root.at, position)
	t[s.Root] = root
	for folder := range above(s.Root) {
		outer := t[folder]
		outer.below = append(outer.below, position)
		t[folder] = outer
	}
}

// overlap returns the position of the first of the states that shares files with s.
func (t territory) overlap(s *State, states []*State) (position int, found bool) {
	nested := slices.Clone(t[s.Root].below)
	for folder := range above(s.Root) {
		nested = append(nested, t[folder].at...)
	}
	slices.Sort(nested)
	for _, i := range nested {
		if s.covers(states[i]) || states[i].covers(s) {
			return i, true
		}
	}
	return 0, false
}

// covers reports whether s holds files of a repository that lies within its own.
func (s *State) covers(inner *State) bool {
	folder, err := filepath.Rel(s.Root, inner.Root)
	if err != nil || !filepath.IsLocal(folder) {
		return false
	}
	files, prefix := s.result.Graph.Files(), filepath.ToSlash(folder)+"/"
	i, _ := slices.BinarySearchFunc(files, prefix, func(f graph.SourceFile, prefix string) int { return strings.Compare(f.Path, prefix) })
	return i < len(files) && strings.HasPrefix(files[i].Path, prefix)
}
