package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// Comparison is the code of two states, both under the configuration of the earlier:
// a change cannot hide itself by editing that. Notes and imported binaries play no part.
type Comparison struct {
	*diff.Comparison
	Earlier, Later *State // that the graphs were built from, for the text of their files
	Configuration  []config.Change
	Unread         []Unread
	Notices        []string
	// Uncovered has the other files that differ and are in neither graph, such as templates,
	// manifests and data. Only CompareAll finds them.
	Uncovered []FileChange

	joined [2]*Joined // the earlier and the later side, if other repositories are joined to them
}

// IsEmpty reports whether CompareAll found every file of one repository as it was.
func (c *Comparison) IsEmpty() bool {
	return c.joined[1] == nil && len(c.Configuration)+len(c.Unread)+len(c.Uncovered)+len(c.Later.result.ChangedSince(c.Earlier.result)) == 0
}

// Compare compares two states. It scans a side again where that is needed for both to
// cover the same paths, and all the code that changed.
func Compare(ctx context.Context, before, after *State) (*Comparison, error) {
	return compare(ctx, before, after, false)
}

// CompareAll is Compare, and also reads the files that are no code.
func CompareAll(ctx context.Context, before, after *State) (*Comparison, error) {
	return compare(ctx, before, after, true)
}

func compare(ctx context.Context, before, after *State, all bool) (*Comparison, error) {
	c := &Comparison{}
	if before.Language != after.Language {
		c.notice("The sides were opened with different languages (%s and %s).", before.Language, after.Language)
	}
	for _, unsettled := range slices.Compact([]string{before.Unsettled, after.Unsettled}) {
		if unsettled != "" {
			c.notice("%s", unsettled)
		}
	}
	err := withView(before, func(earlier *view) error {
		return withView(after, func(later *view) error {
			p := &pairing{Comparison: c, earlier: earlier, later: later}
			if err := p.run(ctx); err != nil || !all {
				return err
			}
			return p.findUncovered(ctx)
		})
	})
	if err != nil {
		return nil, err
	}
	c.Comparison = diff.Compare(c.Earlier.codeGraph(), c.Later.codeGraph())
	return c, nil
}

func (c *Comparison) notice(format string, args ...any) {
	c.Notices = append(c.Notices, fmt.Sprintf(format, args...))
}

// pairing is a Comparison in the making.
type pairing struct {
	*Comparison
	earlier, later *view
	inputs         [2]func() map[string]ir.Input // of each side, by path
}

func (p *pairing) run(ctx context.Context) error {
	if p.earlier.isFolder() && p.later.isFolder() && p.earlier.state.Root == p.later.state.Root {
		p.earlier.raw = nil // it stands for how the folder was
	}
	for i, v := range p.views() {
		p.inputs[i] = sync.OnceValue(func() map[string]ir.Input {
			byPath := map[string]ir.Input{}
			for _, input := range v.result.Inputs() {
				byPath[input.Path] = input
			}
			return byPath
		})
	}
	for _, step := range []func(context.Context) error{p.fillIn, p.shareIgnores, p.shareGitIgnores, p.settleSubmodules, p.readVendored, p.findUnread} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if p.later.state.finished && len(p.Configuration) > 0 {
		p.notice("The later side was read from a snapshot's graph.json, so it keeps its own configuration.")
	}
	p.Earlier, p.Later = p.earlier.configuredBy(p.earlier.settings), p.later.configuredBy(p.earlier.settings)
	return nil
}

func (p *pairing) views() []*view { return []*view{p.earlier, p.later} }

func (p *pairing) fillIn(ctx context.Context) error {
	if !p.haveFiles() {
		return nil
	}
	return errors.Join(p.earlier.fillIn(ctx), p.later.fillIn(ctx))
}

// shareIgnores gives the later side the earlier's ignore files.
func (p *pairing) shareIgnores(ctx context.Context) error {
	p.Configuration = p.earlier.settings.Changes(p.later.settings)
	if maps.Equal(p.earlier.ignores, p.later.ignores) {
		return nil
	} else if p.later.raw == nil {
		p.notice("The later side is a snapshot, so it lacks the files that its own %s hid.", config.IgnoreName)
		return nil
	}
	p.later.ignores = maps.Clone(p.earlier.ignores)
	return p.later.rescan(ctx)
}

// shareGitIgnores does the same for .gitignore, if the later side is a plain folder. Within git,
// what is committed is read whatever that says.
func (p *pairing) shareGitIgnores(ctx context.Context) error {
	if !p.haveFiles() || p.later.raw.Checkout(".").Governs() {
		return nil
	}
	known, differs := map[graph.Omission]bool{}, false
	for _, o := range p.earlier.result.Graph.Skipped() {
		known[o] = true
	}
	for _, o := range p.later.result.Graph.Skipped() {
		if o.Reason == walk.GitIgnored && !known[o] {
			differs = true
			for _, f := range p.earlier.under(o.Path) {
				p.later.addRule("!", f.Path)
			}
		}
	}
	// The survey of dependency folders obeys it too, so it holds even if the scan is the same.
	if p.later.walked = (borrowedIgnores{p.later.raw, p.earlier.raw}); !differs {
		return nil
	}
	return p.later.rescan(ctx)
}

// settleSubmodules surveys both sides. A submodule whose files only one has is left out of that too.
func (p *pairing) settleSubmodules(ctx context.Context) error {
	var dirs []string
	for _, v := range p.views() {
		if err := p.survey(ctx, v); err != nil {
			return err
		}
		for _, o := range v.survey.Skipped {
			if o.Reason == walk.AbsentSubmodule && !slices.Contains(dirs, o.Path) {
				dirs = append(dirs, o.Path)
			}
		}
	}
	for _, dir := range dirs {
		p.judgeSubmodule(dir)
	}
	for _, v := range p.views() {
		hidden := false
		for _, dir := range dirs {
			absent := func(o graph.Omission) bool { return o.Path == dir && o.Reason == walk.AbsentSubmodule }
			if v.raw != nil && v.submodule(dir) != "" && !slices.ContainsFunc(v.survey.Skipped, absent) {
				v.addRule("", dir)
				hidden = true
				p.notice("The submodule %s is left out, since one side lacks its files.", dir)
			}
		}
		if !hidden {
			continue
		}
		if err := v.rescan(ctx); err != nil {
			return err
		}
		if err := p.survey(ctx, v); err != nil {
			return err
		}
	}
	return nil
}

func (p *pairing) survey(ctx context.Context, v *view) (err error) {
	if v.survey.Skipped = v.result.Graph.Skipped(); p.haveFiles() {
		v.survey, err = v.result.Survey(ctx, v.files())
	}
	return err
}

// readVendored adds the committed dependency folders to both sides, if anything in them changed.
func (p *pairing) readVendored(ctx context.Context) error {
	then, now := p.earlier.survey.Vendored, p.later.survey.Vendored
	if slices.Equal(then, now) && !slices.ContainsFunc(now, func(name string) bool {
		return ctx.Err() == nil && !sameContent(p.earlier.raw, path.Clean(name), p.later.raw, path.Clean(name))
	}) {
		return ctx.Err()
	}
	like := p.earlier.result
	for _, v := range p.views() {
		wide, err := v.scan(ctx, walk.WithDependencies(v.files()), like)
		if err != nil {
			return err
		}
		v.result, like = wide.Grafted(v.result), wide
	}
	return nil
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
		state, err = withoutSources(workspaceKey{s.Root(), language}, revision, s.Info().LastScanAt), nil
	}
	return state, commit, err
}

// withoutSources returns the state of a revision that has no source file.
func withoutSources(key workspaceKey, revision *source.Revision, at time.Time) *State {
	defer revision.Close()
	settings := config.Read(revision, config.ReadIgnores(revision, nil))
	state := newState(key, parse.Restore(key.language, graph.New(graph.Data{}), nil), settings, revisionOpener(revision), at)
	state.tree = func(scan func(walk.GitFS) error) error {
		defer revision.Close()
		return scan(revision)
	}
	return state
}

// AnalyzeBase is Analyze for a revision with which the state in options.Like is compared. It need have no source file.
func (r *Registry) AnalyzeBase(ctx context.Context, options Options) (*State, error) {
	state, err := r.Analyze(ctx, options)
	if !errors.Is(err, parse.ErrNoSources) {
		return state, err
	}
	revision, err := source.OpenRevision(options.Like.Root, options.Ref, r.bounds.allows)
	if err != nil {
		return nil, err
	}
	return withoutSources(workspaceKey{options.Like.Root, options.Like.Language}, revision, options.Like.ScannedAt), nil
}

// revisionOwner is the client to whom the session's revision belongs, so that no real one sees it.
func (s *Session) revisionOwner() Client { return Client("revision of " + s.id) }

// NamesRevision reports whether git has a revision of this name for the folder at path.
func (r *Registry) NamesRevision(path, name string) bool {
	root, err := r.Resolve(path)
	if err == nil {
		_, err = source.OpenRevision(root, name, r.bounds.allows)
	}
	return err == nil
}
