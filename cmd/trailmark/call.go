package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

func callCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "call TOOL [KEY=VALUE...]", Short: "Run one tool on a repository",
		Long: "Run one tool on a repository, and wait for its answer. The tools are:\n\n" + toolTable(),
		Example: "  trailmark call callers_of name=Store.Save\n" +
			"  trailmark call diff_graphs before_session_id=HEAD after_session_id=.  # a side is a folder or a git revision",
	}
	options := session.Options{GitHub: tool.Caller{}.GitHub}
	flags := cmd.Flags()
	flags.StringVar(&options.Path, "repo", ".", "the repository's `folder`, or its GitHub URL")
	flags.StringVar(&options.Ref, "ref", "", "ask about this git `revision`")
	flags.StringVar(&options.Snapshot, "snapshot", "", "ask about the snapshot with this `timestamp`")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	var config session.Config
	flags.BoolVar(&config.AllowSecretFiles, secret.Flag, false, allowSecretsUsage)
	with := companionsFlag(flags)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		if len(words) == 0 {
			return errors.New("call needs the name of a tool; see trailmark call --help")
		}
		chosen, err := tools.Lookup(words[0])
		if err != nil {
			return err
		}
		folder := options.Path
		if isAddress(options.Path) {
			folder = "." // where a picture is saved
		}
		if chosen.SessionOptional && (options.Ref != "" && !isAddress(options.Path) || options.Snapshot != "") {
			return fmt.Errorf("%s works on the folder as it is, so --ref and --snapshot do not apply; --ref does if --repo is a GitHub URL", chosen.Name)
		}
		options.Language = g.language
		args, err := chosen.ParseArguments(withOpeningFlags(chosen, words[1:], options))
		if err != nil {
			return err
		}
		return g.withRegistry(config, func(registry *session.Registry) error {
			ctx, erase := withProgressBar(cmd.Context())
			defer erase()
			if err := with.open(ctx, registry, g.language, chosen, args); err != nil {
				return err
			}
			if err := openSides(ctx, registry, options, args); err != nil {
				return err
			}
			if chosen.UsesSession() {
				if _, err := registry.Open(ctx, "", options); err != nil {
					return err
				}
			}
			answer, err := chosen.Call(ctx, tool.Caller{Registry: registry, Language: g.language, Folder: folder, TextOnly: !g.json}, args)
			if erase(); err != nil {
				return err
			}
			if answer.Image != nil && chosen.ReadOnly {
				cmd.PrintErrln("The image is not printed; trailmark diagram -o FILE saves it.")
			}
			if g.json {
				err = printJSON(cmd.OutOrStdout(), answer.Structured)
			} else if !answer.Failed {
				err = printText(cmd.OutOrStdout(), answer.Text)
			}
			if answer.Failed {
				return errors.New(strings.TrimSpace(answer.Text))
			}
			return err
		})
	}
	return cmd
}

func isAddress(repo string) bool { return strings.Contains(repo, "://") }

// withOpeningFlags hands the flags that say what to open to a tool that opens it itself.
func withOpeningFlags(chosen *tool.Tool, words []string, o session.Options) []string {
	fromFlags := map[string]string{"repo_path": o.Path, "ref": o.Ref, "snapshot": o.Snapshot, "force": fmt.Sprint(o.Force)}
	if chosen.SessionOptional && isAddress(o.Path) {
		fromFlags = map[string]string{"source": "github", "repo_url": o.Path, "ref": o.Ref}
	} else if chosen.UsesSession() || chosen.SessionOptional {
		return words
	}
	for _, word := range words {
		key, _, _ := strings.Cut(word, "=")
		delete(fromFlags, key)
	}
	for _, p := range chosen.Params {
		if value, ok := fromFlags[p.Name]; ok {
			words = append(words, p.Name+"="+value)
		}
	}
	return words
}

func toolTable() string {
	var b strings.Builder
	for _, t := range tools.Catalog() {
		fmt.Fprintf(&b, "  %s", t.Name)
		for _, p := range t.Params {
			if p.Required {
				fmt.Fprintf(&b, " %s=...", p.Name)
			}
		}
		fmt.Fprintf(&b, "\n      %s\n", t.Doc)
	}
	return b.String()
}
