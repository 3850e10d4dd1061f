package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// Comparison is the code of two states, both under the configuration of the earlier:
// a change cannot hide itself by editing that. Notes and imported binaries play no part.
type Comparison struct {
	*graph.Comparison
	Later         *State // that After was built from, for the text of its files
	Configuration []config.Change
	Notices       []string
}

// Compare compares two states. If they ignore different files, it scans the later again.
func Compare(ctx context.Context, before, after *State) (*Comparison, error) {
	c := &Comparison{Later: after, Configuration: before.config.Changes(after.config)}
	if before.Language != after.Language {
		c.notice("The sides were opened with different languages (%s and %s).", before.Language, after.Language)
	}
	ignores, result := c.commonIgnores(before, after), after.result
	switch same := maps.Equal(ignores, after.config.Ignores()); {
	case !same && after.tree == nil:
		c.notice("The later side is a snapshot, so it lacks the files that its own %s hid.", config.IgnoreName)
	case !same:
		var err error
		if result, err = after.scanWith(ctx, ignores); err != nil {
			return nil, err
		}
	}
	switch {
	case result == after.result && len(c.Configuration) == 0:
	case after.finished:
		c.notice("The later side was read from a snapshot's graph.json, so it keeps its own configuration.")
	default:
		c.Later = newState(workspaceKey{after.Root, after.Language}, result, before.config, after.files, after.ScannedAt)
	}
	c.Comparison = graph.Compare(before.configured(), c.Later.configured())
	c.admitSkipped()
	return c, nil
}

func (c *Comparison) notice(format string, args ...any) {
	c.Notices = append(c.Notices, fmt.Sprintf(format, args...))
}

// admitSkipped tells of files that only the later side could not read, since a change may lie in them.
func (c *Comparison) admitSkipped() {
	known := map[string]bool{}
	for _, o := range c.Before.Skipped {
		known[o.Path] = true
	}
	usual := []string{walk.GitIgnored, walk.OwnIgnored, walk.Dependency, walk.NestedWorktree, parse.Unselected}
	fresh := slices.DeleteFunc(slices.Clone(c.After.Skipped), func(o graph.Omission) bool { return known[o.Path] || slices.Contains(usual, o.Reason) })
	if len(fresh) > 0 {
		c.notice("The later side skips paths that the earlier did not (%d), such as %s: %s.", len(fresh), fresh[0].Path, fresh[0].Reason)
	}
}

// commonIgnores returns the earlier side's ignore files. They also hide the submodules that
// only the later side holds, which would otherwise count as added: a revision has none.
func (c *Comparison) commonIgnores(before, after *State) config.Files {
	ignores := before.config.Ignores()
	for _, o := range before.result.Data.Skipped {
		if o.Reason == walk.AbsentSubmodule && after.tree != nil &&
			slices.ContainsFunc(after.result.Data.Files, func(f graph.SourceFile) bool { return strings.HasPrefix(f.Path, o.Path) }) {
			ignores[config.IgnoreName] += "\n/" + o.Path
			c.notice("The submodule %s is left out, since the earlier side lacks its files.", o.Path)
		}
	}
	return ignores
}

// scanWith scans the state's files as if they had these ignore files in place of their own.
func (s *State) scanWith(ctx context.Context, ignores config.Files) (result *parse.Result, err error) {
	languages, err := parse.Select(s.Language)
	if err != nil {
		return nil, err
	}
	err = s.tree(func(files walk.GitFS) (err error) {
		result, err = parse.Scan(ctx, config.Overlay(files, s.config.Ignores(), ignores), parse.Options{Languages: languages}, s.result)
		return err
	})
	if errors.Is(err, parse.ErrNoSources) {
		return parse.Restore(s.Language, graph.Data{}, nil), nil
	}
	return result, err
}

// Side is a state to compare, and which of its session's it is.
type Side struct {
	*State
	Name string // present, opened or snapshot
}

// Sides returns the states that a diff of two sessions compares. Two views of one work tree
// would always be equal, so the earlier then stands for how it was.
func Sides(ctx context.Context, before, after *Session) (earlier, later Side, err error) {
	state := before.State
	switch earlier.Name = "present"; {
	case before.Root() != after.Root() || before.options.frozen() || after.options.frozen():
	case before == after:
		earlier.Name, state = "opened", before.Opened
	default:
		earlier.Name, state = "snapshot", before.Baseline
	}
	if earlier.State, err = state(ctx); err == nil {
		later.Name = "present"
		later.State, err = after.State(ctx)
	}
	return earlier, later, err
}

// Revision returns the session's repository at a git revision, and its commit. The last
// one asked for is kept until the session closes, so asking again costs nothing.
func (s *Session) Revision(ctx context.Context, ref string) (_ *State, commit string, err error) {
	r, owner, language := s.registry, s.revisionOwner(), s.Info().Language
	revision, err := source.OpenRevision(s.Root(), ref, r.bounds.allows)
	if err != nil {
		return nil, "", err
	}
	commit = revision.Commit
	s.revising.Lock()
	defer s.revising.Unlock()
	base, err := r.Get(owner, "")
	if err != nil || base.options.Ref != commit {
		r.CloseClient(owner)
		base, err = r.Open(ctx, owner, Options{Path: s.Root(), Language: language, Ref: commit, Force: true})
	}
	if s.life.Err() != nil { // it was closed meanwhile
		r.CloseClient(owner)
	}
	var state *State
	if err == nil {
		state, err = base.State(ctx)
	}
	if errors.Is(err, parse.ErrNoSources) {
		defer revision.Close()
		settings := config.Read(revision, config.ReadIgnores(revision, nil))
		return newState(workspaceKey{s.Root(), language}, parse.Restore(language, graph.Data{}, nil), settings, nil, s.Info().LastScanAt), commit, nil
	}
	return state, commit, err
}

// revisionOwner is the client to whom the session's revision belongs, so that no real one sees it.
func (s *Session) revisionOwner() Client { return Client("revision of " + s.id) }
