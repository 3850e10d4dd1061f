package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/review"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// errGate says that diff found what --fail-on names. That is a verdict, so it has its own exit status.
var errGate = errors.New("--fail-on")

const newEntrypoint, newSinkPath, newFlow = "new-entrypoint", "new-sink-path", "new-flow"

var allGates = []string{newEntrypoint, newSinkPath, newFlow}

// twoDots matches BEFORE..AFTER, and not the .. of a path.
var twoDots = regexp.MustCompile(`[^/\\]\.\.([^/\\]|$)|^\.\.[^/\\]`)

func diffCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff BEFORE AFTER | diff BASE...AFTER", Short: "Compare two folders or git revisions, and write nothing",
		Example: "  trailmark diff main...HEAD --fail-on new-entrypoint,new-sink-path\n  trailmark diff HEAD .",
	}
	var options session.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Path, "repo", ".", "the `folder` whose revisions are meant")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	gates := flags.StringSlice("fail-on", nil, "exit with status 1 on any of these `changes`: "+strings.Join(allGates, ", "))
	allowed := flags.StringArray("allow-unread", nil, "let --fail-on pass changed code that cannot be read, at paths that match this `glob`; repeatable")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		isRange := len(args) == 1 && strings.Contains(args[0], "...")
		if isRange {
			_, head, _ := strings.Cut(args[0], "...")
			args = append(args, cmp.Or(head, "HEAD"))
		} else if len(args) == 1 && twoDots.MatchString(args[0]) { // as in git, the two ends themselves
			base, head, _ := strings.Cut(args[0], "..")
			args, isRange = []string{cmp.Or(base, "HEAD"), cmp.Or(head, "HEAD")}, true
		}
		if len(args) != 2 {
			return fmt.Errorf("diff takes two folders or git revisions, or one BASE...AFTER, but got %q; see trailmark diff --help", args)
		}
		for _, glob := range *allowed {
			if glob == "" || !doublestar.ValidatePattern(glob) {
				return fmt.Errorf("--allow-unread %q is not a glob; pass a path, or a pattern such as '*.min.js' or 'third_party/**'", glob)
			}
		}
		for _, gate := range *gates {
			if !slices.Contains(allGates, gate) {
				return fmt.Errorf("--fail-on cannot be %q; pass any of %s", gate, strings.Join(allGates, ", "))
			}
		}
		options.Language = g.language
		return g.withRegistry(session.Config{}, func(registry *session.Registry) error {
			ctx, erase := withProgressBar(cmd.Context())
			comparison, err := compare(ctx, registry, options, args, isRange)
			if erase(); err != nil {
				return err
			}
			diff, err := review.WholeDiff(cmd.Context(), comparison, args[0], args[1], slices.Contains(*gates, newFlow) || slices.Contains(*gates, newSinkPath))
			if err != nil {
				return err
			}
			if g.json {
				err = printJSON(cmd.OutOrStdout(), diff.Structured)
			} else {
				err = printText(cmd.OutOrStdout(), diff.Text)
			}
			if err != nil {
				return err
			}
			return verdict(diff, *gates, notAllowed(comparison.Unread, *allowed))
		})
	}
	return cmd
}

// compare scans two sides, each a folder or a revision of the repository in options.
func compare(ctx context.Context, registry *session.Registry, repository session.Options, sides []string, onlyRevisions bool) (*session.Comparison, error) {
	analyze := func(o session.Options) (*session.State, error) { return registry.Analyze(ctx, o) }
	var states [2]*session.State
	for i, side := range sides {
		var err error
		if repository.Like = states[0]; onlyRevisions {
			repository.Ref = side
			states[i], err = analyze(repository)
		} else {
			states[i], err = readSide(registry, repository, side, analyze)
		}
		if err != nil {
			return nil, err
		}
	}
	return session.Compare(ctx, states[0], states[1])
}

// openSides replaces the sides in the arguments of diff_graphs with sessions of them, since
// no session outlives a command.
func openSides(ctx context.Context, registry *session.Registry, repository session.Options, args tool.Arguments) error {
	repository.Ref, repository.Snapshot = "", ""
	for _, name := range []string{"before_session_id", "after_session_id"} {
		var side string
		if json.Unmarshal(args[name], &side) != nil {
			continue // another tool
		}
		s, err := readSide(registry, repository, side, func(o session.Options) (*session.Session, error) { return registry.Open(ctx, "", o) })
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		args[name] = []byte(strconv.Quote(s.ID()))
	}
	return nil
}

// readSide calls read for a folder, or for a revision of the repository in options. It does not guess which.
func readSide[T any](registry *session.Registry, options session.Options, side string, read func(session.Options) (T, error)) (result T, err error) {
	if info, err := os.Stat(side); err == nil && info.IsDir() {
		if registry.NamesRevision(options.Path, side) {
			return result, fmt.Errorf("%q is both a folder and a revision; write ./%[1]s for the folder, or %s for the revision", side, fullName(registry, options.Path, side))
		}
		options.Path = side
		return read(options)
	}
	if options.Ref = side; side == "" {
		return result, errors.New("a side of the diff is empty; pass a folder or a git revision")
	}
	if result, err = read(options); err != nil {
		err = fmt.Errorf("%q is not a folder, and as a revision: %w", side, err)
	}
	return result, err
}

// fullName spells a revision so that no folder is mistaken for it.
func fullName(registry *session.Registry, repository, name string) string {
	for _, kind := range []string{"refs/tags/", "refs/heads/", "refs/remotes/"} { // in git's order
		if registry.NamesRevision(repository, kind+name) {
			return kind + name
		}
	}
	return name + "~0"
}

// notAllowed returns what no glob covers. As in an ignore file, a glob covers all within a folder
// that it matches, and one without a slash matches a name at any depth.
func notAllowed(unread []session.Unread, globs []string) []session.Unread {
	for _, glob := range globs {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
		unread = slices.DeleteFunc(slices.Clone(unread), func(u session.Unread) bool {
			name := path.Clean(u.Path)
			return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
		})
	}
	return unread
}

// verdict judges a diff. Unread code is an error, not a verdict, whatever else was found.
func verdict(diff review.Diff, gates []string, unread []session.Unread) error {
	var failed []string
	for gate, found := range map[string]int{newEntrypoint: diff.NewEntrypoints, newSinkPath: diff.NewSinkPaths, newFlow: diff.NewFlows} {
		if found > 0 && slices.Contains(gates, gate) {
			failed = append(failed, fmt.Sprintf("%s (%d)", gate, found))
		}
	}
	slices.Sort(failed)
	if len(gates) > 0 && len(unread) > 0 {
		what := fmt.Sprintf("%q (%s)", unread[0].Path, unread[0].Reason)
		if len(unread) > 1 {
			what += fmt.Sprintf(" and %d more", len(unread)-1)
		}
		failed = append(failed, "changed code could not be read in "+what)
		return fmt.Errorf("--fail-on: %s; make it readable, or review it by hand and pass --allow-unread GLOB", strings.Join(failed, ", "))
	}
	if failed != nil {
		return fmt.Errorf("%w: %s", errGate, strings.Join(failed, ", "))
	}
	return nil
}
