package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/review"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

func affectedTestsCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "affected-tests", Short: "List the test files to run first for a change, nearest first", Args: cobra.NoArgs,
		Long: "List the test files that lead to what has changed since a git revision, one a line, nearest first.\n" +
			"These are the tests to run first. The list is no proof that the others pass.",
		Example: "  trailmark affected-tests\n  trailmark affected-tests --base origin/main | xargs -r pytest",
	}
	var options session.Options
	flags := cmd.Flags()
	flags.StringVar(&options.Path, "repo", ".", "the repository's `folder`")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	base := flags.String("base", "HEAD", "the git `revision` to compare with")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return g.withSession(cmd, options, func(s *session.Session, _ *session.State) error {
			selection, err := review.AffectedTests(cmd.Context(), s, *base)
			if err != nil {
				return err
			}
			for _, u := range selection.Untraced {
				cmd.PrintErrln(prose.OneLine("trailmark: cannot trace " + u.FilePath + ": " + u.Reason))
			}
			for _, warning := range selection.Warnings {
				cmd.PrintErrln("trailmark:", prose.OneLine(warning))
			}
			if g.json {
				return printJSON(cmd.OutOrStdout(), selection)
			}
			var lines strings.Builder
			for _, f := range selection.Files {
				if strings.HasPrefix(f.FilePath, "-") { // or a runner would take it for an option
					lines.WriteString("./")
				}
				lines.WriteString(prose.OneLine(f.FilePath) + "\n")
			}
			_, err = cmd.OutOrStdout().Write([]byte(lines.String()))
			return err
		})
	}
	return cmd
}
