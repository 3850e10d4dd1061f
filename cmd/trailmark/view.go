package main

import (
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/cmd/trailmark/internal/heap"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/explorer"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

func viewCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "view [PATH]", Short: "Explore a repository in your browser", Args: cobra.MaximumNArgs(1)}
	options, flags := session.Options{Path: "."}, cmd.Flags()
	addr := flags.String("addr", explorer.DefaultAddr, "listen at this `port`, or address of loopback; 0 is any free one")
	noOpen := flags.Bool("no-open", false, "print the address, and open no browser")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Language = g.language; len(args) > 0 {
			options.Path = args[0]
		}
		options.GitHub = tool.Caller{}.GitHub
		door, err := explorer.Listen(*addr)
		if err != nil {
			return err
		}
		defer door.Close()
		heap.Lasting()
		return g.withRegistry(session.Config{Watch: true, LeaveNoTrace: true}, func(registry *session.Registry) error {
			ctx, erase := withProgressBar(cmd.Context())
			s, err := registry.Open(ctx, "", options)
			if erase(); err != nil {
				return err
			}
			for _, notice := range s.Info().Notices {
				cmd.PrintErrln("trailmark:", notice)
			}
			if g.json {
				err = printJSON(cmd.OutOrStdout(), map[string]string{"url": door.URL()})
			} else {
				err = printText(cmd.OutOrStdout(), door.URL()+"\n")
			}
			if err != nil {
				return err
			}
			cmd.PrintErrf("trailmark: showing %s at that address; Ctrl-C stops it\n", s.Root())
			if !*noOpen {
				go func() {
					if err := browser(door.URL()).Run(); err != nil {
						cmd.PrintErrf("trailmark: no browser opened (%v); open the address yourself\n", err)
					}
				}()
			}
			return explorer.Serve(cmd.Context(), door, tool.Caller{Registry: registry, Language: g.language})
		})
	}
	return cmd
}

// browser returns the command with which the system opens an address.
func browser(url string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", url)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	return exec.Command("xdg-open", url)
}
