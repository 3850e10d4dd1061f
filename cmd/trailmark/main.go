// Trailmark builds call graphs of repositories, and answers questions about them as
// an MCP server or from the shell. See ai-docs/cli.md.
//
// Results go to stdout. Errors go to stderr, with exit status 2.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
)

const (
	exitGate, exitError = 1, 2
	stateDirVariable    = "TRAILMARK_STATE_DIR"
)

func main() {
	parse.ServeIfWorker()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // a second signal ends the process at once
		exitSoon()
	})
	g, stdout, status := &globals{}, os.Stdout, 0
	if err := executeMasked(ctx, newRootCommand(g)); err != nil {
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		fmt.Fprintln(os.Stderr, "trailmark:", err)
		if status = exitError; errors.Is(err, errGate) {
			status = exitGate
		}
	}
	if g.registry != nil {
		_ = stdout.Close() // its reader need not wait for a snapshot
		g.registry.Shutdown()
	}
	os.Exit(status)
}

// exitSoon ends the process after exitLimit, whatever it is doing. Whatever it writes appears
// whole or not at all, and its workers end with their stdin.
func exitSoon() {
	const exitLimit = 3 * time.Second
	time.AfterFunc(exitLimit, func() {
		time.AfterFunc(time.Second/10, func() { os.Exit(exitError) }) // stderr may be full
		fmt.Fprintln(os.Stderr, "trailmark: interrupted; work that did not stop in time is dropped")
	})
}

// globals holds the flags of every command, and the registry that the one in hand made.
type globals struct {
	language string
	json     bool
	stateDir string
	registry *session.Registry
}

func newRootCommand(g *globals) *cobra.Command {
	root := &cobra.Command{
		Use:           "trailmark",
		Short:         "Call graphs of your repositories, for agents and for the shell",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("trailmark {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVarP(&g.language, "language", "l", "auto", "auto, or a comma list of "+strings.Join(parse.Languages(), ", "))
	flags.BoolVar(&g.json, "json", false, "print JSON")
	flags.StringVar(&g.stateDir, "state-dir", os.Getenv(stateDirVariable),
		"keep snapshots here, not in the repository's .trailmark (or set "+stateDirVariable+")")
	root.AddCommand(serveCommand(g), scanCommand(g), analyzeCommand(g), callCommand(g), configCommand(), versionCommand(g))
	root.AddCommand(viewCommand(g), diagramCommand(g), renderCommand(g), mermaidCommand(g), setupCommand(g))
	root.AddCommand(flowsCommand(g), entrypointsCommand(g), augmentCommand(g), diffCommand(g), affectedTestsCommand(g), exportCommand(g))
	return root
}

// withRegistry runs work with a registry, which main shuts down once the outcome is printed.
func (g *globals) withRegistry(config session.Config, work func(*session.Registry) error) error {
	config.Version, config.StateDir = version(), g.stateDir
	config.Report = func(notice string) { _, _ = fmt.Fprintln(log.Writer(), "trailmark:", notice) }
	registry, err := session.NewRegistry(config)
	if err != nil {
		return err
	}
	g.registry = registry
	return work(registry)
}

// withSession opens a repository, prints its notices, and runs work with its present state.
func (g *globals) withSession(cmd *cobra.Command, options session.Options, work func(*session.Session, *session.State) error) error {
	options.Language = g.language
	return g.withRegistry(session.Config{}, func(registry *session.Registry) error {
		ctx, erase := withProgressBar(cmd.Context())
		s, err := registry.Open(ctx, "", options)
		if erase(); err != nil {
			return err
		}
		state, err := s.Opened(ctx)
		if err != nil {
			return err
		}
		for _, notice := range s.Info().Notices {
			cmd.PrintErrln("trailmark:", notice)
		}
		if state.Unsettled != "" {
			cmd.PrintErrln("trailmark:", state.Unsettled)
		}
		return work(s, state)
	})
}

// oneArgument accepts exactly one argument, and otherwise says what is wanted.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("%s takes one argument, %s, but got %d; see %s --help", cmd.Name(), what, len(args), cmd.CommandPath())
		}
		return nil
	}
}

func printJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printText(out io.Writer, text string) error {
	_, err := io.WriteString(out, text)
	return err
}
