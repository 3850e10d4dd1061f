package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/mcpserver"
)

func serveCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Serve the tools over MCP", Args: cobra.NoArgs}
	transport := cmd.Flags().String("transport", "stdio", "how to talk to the client: stdio")
	roots := cmd.Flags().StringArray("root", nil, "open nothing outside this `folder`; repeatable (or set PROJECT_ROOT)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *transport != "stdio" {
			return fmt.Errorf("there is no transport %q; use stdio", *transport)
		}
		if _, err := parse.Select(g.language); err != nil {
			return err
		}
		if root := os.Getenv("PROJECT_ROOT"); root != "" && len(*roots) == 0 {
			*roots = []string{root}
		}
		// Whatever else prints to os.Stdout, in any library, must not reach the client.
		protocol := cmd.OutOrStdout()
		os.Stdout = os.Stderr
		return g.withRegistry(session.Config{Roots: *roots, Watch: true}, func(registry *session.Registry) error {
			server := mcpserver.New(mcpserver.Config{Version: version(), Registry: registry, Language: g.language})
			return mcpserver.ServeStdio(cmd.Context(), server, cmd.InOrStdin(), protocol, cmd.ErrOrStderr())
		})
	}
	return cmd
}
