package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
)

// launch is how a client starts the server.
type launch struct {
	Type    string            `json:"type,omitempty" toml:"-"`
	Command string            `json:"command" toml:"command"`
	Args    []string          `json:"args" toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env,inline,omitempty"`
}

// xdgVariables returns the XDG_* variables that are set. Some clients drop them, and their
// server would then keep notes and caches apart from those of the shell.
func xdgVariables() map[string]string {
	found := map[string]string{}
	for _, setting := range os.Environ() {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "XDG_") && value != "" {
			found[name] = value
		}
	}
	return found
}

// clients says where each client keeps its servers.
var clients = []struct{ name, file, key string }{
	{"vscode", ".vscode/mcp.json", "servers"},
	{"claude", ".mcp.json", "mcpServers"},
	{"cursor", ".cursor/mcp.json", "mcpServers"},
	{"codex", "~/.codex/config.toml", "mcp_servers"},
}

func configCommand() *cobra.Command {
	var names []string
	for _, c := range clients {
		names = append(names, c.name)
	}
	choice := "one of " + strings.Join(names, ", ")
	return &cobra.Command{
		Use: "config CLIENT", Short: "Print the MCP entry for " + choice, Args: oneArgument(choice), ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			// Editors often start with a PATH that lacks Go's bin folder.
			program, err := os.Executable()
			if err != nil {
				return fmt.Errorf("the path of this program is unknown: %w", err)
			}
			for _, c := range clients {
				if c.name != args[0] {
					continue
				}
				entry := launch{"stdio", program, []string{"serve", "--transport", "stdio"}, xdgVariables()}
				isTOML := strings.HasSuffix(c.file, ".toml")
				asJSON, _ := cmd.Flags().GetBool("json") // every command has it
				if isTOML && asJSON {
					entry.Type = ""
				} else {
					cmd.PrintErrln("Add this to " + c.file + ":")
				}
				if !isTOML || asJSON {
					return printJSON(cmd.OutOrStdout(), map[string]map[string]launch{c.key: {"trailmark": entry}})
				}
				// The parent table gets no header, since the file may have one already.
				if err := printText(cmd.OutOrStdout(), "["+c.key+".trailmark]\n"); err != nil {
					return err
				}
				return toml.NewEncoder(cmd.OutOrStdout()).Encode(entry)
			}
			return fmt.Errorf("there is no entry for the client %q; use %s", args[0], choice)
		},
	}
}
