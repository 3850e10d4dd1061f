package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
)

// errGate says that diff found what --fail-on names. That is a verdict, so it has its own exit status.
var errGate = errors.New("--fail-on")

const newEntrypoint, newSinkPath = "new-entrypoint", "new-sink-path"

func diffCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff BEFORE AFTER", Short: "Compare two folders or git revisions, and write nothing",
		Example: "  trailmark diff main HEAD --fail-on new-entrypoint,new-sink-path\n  trailmark diff HEAD .",
	}
	var options session.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Path, "repo", ".", "the `folder` whose revisions are meant")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	gates := flags.StringSlice("fail-on", nil, "exit with status 1 on any of these `changes`: "+newEntrypoint+", "+newSinkPath)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return fmt.Errorf("diff takes two folders or git revisions, but got %d; see trailmark diff --help", len(args))
		}
		for _, gate := range *gates {
			if gate != newEntrypoint && gate != newSinkPath {
				return fmt.Errorf("--fail-on cannot be %q; pass %s, %s or both", gate, newEntrypoint, newSinkPath)
			}
		}
		options.Language = g.language
		return g.withRegistry(session.Config{}, func(registry *session.Registry) error {
			ctx, erase := withProgressBar(cmd.Context())
			comparison, err := compare(ctx, registry, options, args[0], args[1])
			if erase(); err != nil {
				return err
			}
			diff := tools.WholeDiff(comparison, args[0], args[1])
			if g.json {
				err = printJSON(cmd.OutOrStdout(), diff.Structured)
			} else {
				err = printText(cmd.OutOrStdout(), diff.Text)
			}
			if err != nil {
				return err
			}
			return verdict(diff, *gates)
		})
	}
	return cmd
}

// compare scans two sides, each a folder or else a revision of the repository in options.
func compare(ctx context.Context, registry *session.Registry, repository session.Options, sides ...string) (*session.Comparison, error) {
	var states []*session.State
	for _, side := range sides {
		if states != nil {
			repository.Like = states[0]
		}
		state, err := readSide(repository, side, func(o session.Options) (*session.State, error) { return registry.Analyze(ctx, o) })
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	return session.Compare(ctx, states[0], states[1])
}

// openSides replaces the sides in the arguments of diff_graphs with sessions of them, since
// no session outlives a command.
func openSides(ctx context.Context, registry *session.Registry, repository session.Options, args tools.Arguments) error {
	repository.Ref, repository.Snapshot = "", ""
	for _, name := range []string{"before_session_id", "after_session_id"} {
		var side string
		if json.Unmarshal(args[name], &side) != nil {
			continue // another tool
		}
		s, err := readSide(repository, side, func(o session.Options) (*session.Session, error) { return registry.Open(ctx, "", o) })
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		args[name] = []byte(strconv.Quote(s.ID()))
	}
	return nil
}

// readSide calls read for a folder, or else for a revision of the repository in options.
func readSide[T any](options session.Options, side string, read func(session.Options) (T, error)) (result T, err error) {
	if info, err := os.Stat(side); err == nil && info.IsDir() {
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

func verdict(diff tools.Diff, gates []string) error {
	var failed []string
	for gate, found := range map[string]int{newEntrypoint: diff.NewEntrypoints, newSinkPath: diff.NewSinkPaths} {
		if found > 0 && slices.Contains(gates, gate) {
			failed = append(failed, fmt.Sprintf("%s (%d)", gate, found))
		}
	}
	if slices.Sort(failed); failed != nil {
		return fmt.Errorf("%w: %s", errGate, strings.Join(failed, ", "))
	}
	return nil
}
