package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/audit"
	"github.com/trailmark-mcp/trailmark/tools/notes"
)

func entrypointsCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "entrypoints PATH", Short: "Print a repository's attack surface, the most exposed first",
		Args: oneArgument("the repository's folder"),
	}
	var options session.Options
	cmd.Flags().StringVar(&options.Ref, "ref", "", "read this git `revision`, not the work tree")
	cmd.Flags().BoolVar(&options.Force, "force", false, forceUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Path = args[0]
		return g.withSession(cmd, options, func(_ *session.Session, state *session.State) error {
			for _, warning := range audit.SurfaceWarnings(state.Graph()) {
				cmd.PrintErrln("trailmark:", warning)
			}
			if g.json {
				return printJSON(cmd.OutOrStdout(), graphjson.AttackSurface(state.Graph()))
			}
			return printText(cmd.OutOrStdout(), audit.SurfaceTable(state.Graph()))
		})
	}
	return cmd
}

func augmentCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "augment PATH", Short: "Import findings onto a repository's functions",
		Example: "  trailmark augment . --sarif gosec.sarif --weaudit .vscode/me.weaudit",
		Args:    oneArgument("the repository's folder"),
	}
	var options session.Options
	var in session.Imports
	flags := cmd.Flags()
	flags.StringArrayVar(&in.SARIF, "sarif", nil, "a SARIF `file`; repeatable")
	flags.StringArrayVar(&in.WeAudit, "weaudit", nil, "a weAudit `file`; repeatable")
	flags.StringArrayVar(&in.Binaries, "binary-graph", nil, "a `file` with the call graph of a binary; repeatable")
	flags.BoolVar(&in.Keep, "keep-existing", false, "keep what the same tools and authors reported before")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if len(in.SARIF)+len(in.WeAudit)+len(in.Binaries) == 0 {
			return errors.New("augment has nothing to import; pass --sarif, --weaudit or --binary-graph")
		}
		for _, paths := range [][]string{in.SARIF, in.WeAudit, in.Binaries} {
			for i := range paths { // as in any shell command, they start at the working directory
				if paths[i], err = filepath.Abs(paths[i]); err != nil {
					return fmt.Errorf("%w; pass an absolute path", err)
				}
			}
		}
		options.Path = args[0]
		return g.withSession(cmd, options, func(s *session.Session, _ *session.State) error {
			out, err := s.Augment(cmd.Context(), in)
			if err != nil {
				return err
			}
			if g.json {
				return printJSON(cmd.OutOrStdout(), out)
			}
			return printText(cmd.OutOrStdout(), notes.ImportText(out))
		})
	}
	return cmd
}
