package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
)

func setupCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "setup", Short: "Get the Mermaid engine, which validates diagrams and draws PNG and SVG", Args: cobra.NoArgs,
		Long: "Get the pinned Mermaid with your npm, check its hash, and keep it in your cache folder.\n" +
			"Nothing in the package is run by npm. A running server uses it from its next call.",
	}
	from := cmd.Flags().String("from", "", "take Mermaid from this npm `tarball`, and use no network")
	into := cmd.Flags().String("into", "", "put it in this `folder` for a build to embed, not in the cache")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report := func(location, state string) error {
			if g.json {
				return printJSON(cmd.OutOrStdout(), map[string]string{"mermaid_version": engine.Version(), "location": location})
			}
			return printText(cmd.OutOrStdout(), fmt.Sprintf("Mermaid %s is %s %s.\n", engine.Version(), state, location))
		}
		dir := *into
		if dir == "" {
			if engine.Embedded() {
				return report("this build", "already in")
			}
			var err error
			if dir, err = engine.CacheDir(); err != nil {
				return err
			}
		}
		if engine.Installed(dir) {
			return report(dir, "already in")
		}
		if *from == "" {
			cmd.PrintErrf("Getting Mermaid %s with npm...\n", engine.Version())
		}
		if err := engine.Install(cmd.Context(), dir, *from); err != nil {
			return err
		}
		return report(dir, "now in")
	}
	return cmd
}
