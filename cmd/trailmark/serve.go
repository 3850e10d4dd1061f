package main

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/cmd/trailmark/internal/heap"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/mcpserver"
	"github.com/trailmark-mcp/trailmark/tools/rest"
)

const allowSecretsUsage = "let tools read version-control folders and credential files, such as .git and .env"

// serveFlags holds the flags of serve.
type serveFlags struct {
	transport, addr        string
	envFile                string
	roots, toolsets, hosts []string
	idle                   time.Duration
	allowSecrets, textOnly bool
}

func serveCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Serve the tools over MCP", Args: cobra.NoArgs}
	f, flags := &serveFlags{}, cmd.Flags()
	flags.StringVar(&f.transport, "transport", "stdio", "how to talk to clients: stdio or http")
	flags.StringArrayVar(&f.roots, "root", nil,
		"read nothing outside this `folder`; repeatable (or set PROJECT_ROOT). With http, the default is the working directory")
	flags.StringSliceVar(&f.toolsets, "toolsets", nil, "list only these `groups` of tools: "+strings.Join(tools.Sets(), ", "))
	flags.StringVar(&f.addr, "addr", mcpserver.DefaultAddr, "with http, listen at this `address`; any but loopback needs "+mcpserver.TokenVariable)
	flags.StringSliceVar(&f.hosts, "allow-host", nil, "with http, also accept this `name` as Host and Origin; repeatable")
	flags.DurationVar(&f.idle, "idle", mcpserver.DefaultIdle, "with http, free the memory of a session unused for this long")
	flags.StringVar(&f.envFile, "env-file", "", "take settings that the environment lacks from this `file` of KEY=VALUE lines")
	flags.BoolVar(&f.textOnly, "text-only", false, "send answers without their structured form, so that a page holds more rows")
	flags.BoolVar(&f.allowSecrets, secret.Flag, false, allowSecretsUsage)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := f.check(cmd); err != nil {
			return err
		}
		heap.Lasting()
		if f.envFile != "" {
			if err := loadEnvFile(f.envFile); err != nil {
				return err
			}
		}
		g.stateDir = cmp.Or(g.stateDir, os.Getenv(stateDirVariable))
		if _, err := parse.Select(g.language); err != nil {
			return err
		}
		listed, err := tools.Select(f.toolsets)
		if err != nil {
			return err
		}
		if root := os.Getenv("PROJECT_ROOT"); root != "" && len(f.roots) == 0 {
			f.roots = []string{root}
		}
		if f.transport == "http" && len(f.roots) == 0 {
			here, err := os.Getwd()
			if err != nil {
				return fmt.Errorf("the working directory cannot be the root: %w; pass --root", err)
			}
			if session.TooBroad(here) {
				return fmt.Errorf("the working directory %q cannot be the root: it is the home folder, or lies above it; pass --root with a folder of projects", here)
			}
			f.roots = []string{here}
		}
		// Whatever else prints to os.Stdout, in any library, must not reach the client.
		protocol := os.Stdout // the tools mask their own answers
		os.Stdout = os.Stderr
		return g.withRegistry(session.Config{Roots: f.roots, Watch: true, AllowSecretFiles: f.allowSecrets}, func(registry *session.Registry) error {
			defer exitSoon() // closing the sessions may wait for work that cannot be stopped
			config := mcpserver.Config{Version: version(), Registry: registry, Language: g.language, Tools: listed, TextOnly: f.textOnly}
			if f.transport == "http" {
				return f.serveHTTP(cmd, config)
			}
			return mcpserver.ServeStdio(cmd.Context(), mcpserver.New(config), cmd.InOrStdin(), protocol, cmd.ErrOrStderr())
		})
	}
	return cmd
}

func (f *serveFlags) check(cmd *cobra.Command) error {
	switch {
	case f.transport != "stdio" && f.transport != "http":
		return fmt.Errorf("there is no transport %q; use stdio or http", f.transport)
	case f.idle <= 0:
		return fmt.Errorf("--idle cannot be %v; pass a time above zero, such as 30m", f.idle)
	}
	for _, name := range []string{"addr", "allow-host", "idle"} {
		if f.transport != "http" && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s does not apply to stdio; add --transport http", name)
		}
	}
	for _, host := range f.hosts {
		if host == "" || strings.ContainsAny(host, "/* ") {
			return fmt.Errorf("--allow-host cannot be %q; pass a whole name without a scheme, such as graphs.example.com", host)
		}
	}
	return nil
}

func (f *serveFlags) serveHTTP(cmd *cobra.Command, config mcpserver.Config) error {
	access := mcpserver.Access{Token: strings.TrimSpace(os.Getenv(mcpserver.TokenVariable)), Hosts: f.hosts}
	listener, err := access.Listen(f.addr)
	if err != nil {
		return err
	}
	cmd.PrintErrf("trailmark: serving http://%s%s, reading under %s\n", listener.Addr(), mcpserver.Path, strings.Join(f.roots, " and "))
	return mcpserver.ServeHTTP(cmd.Context(), listener, mcpserver.HTTPConfig{
		Config: config, Access: access, Idle: f.idle, Logs: cmd.ErrOrStderr(),
		Routes: map[string]http.Handler{rest.Prefix: rest.Handler(config.Environment)},
	})
}
