package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/cmd/trailmark/internal/heap"
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/audit"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

var flowFormats = []string{"text", "json", "sarif"}

// foundFlows is the verdict of --fail.
type foundFlows int

func (e foundFlows) Error() string        { return "--fail: " + prose.Count(int(e), "flow") }
func (e foundFlows) Is(target error) bool { return target == errGate }

func flowsCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "flows PATH", Short: "Print where untrusted data reaches a query, a command, a path or a page, and write nothing",
		Example: "  trailmark flows .\n  trailmark flows . --format sarif >flows.sarif\n  trailmark flows . --base origin/main...HEAD --fail",
		Args:    oneArgument("the repository's folder"),
	}
	var options session.Options
	var filter audit.FlowFilter
	flags := cmd.Flags()
	format := flags.String("format", "text", "the `form` of the output: "+strings.Join(flowFormats, ", "))
	classes := flags.StringSlice("class", nil, "keep only these `classes`: "+strings.Join(graph.ExecFlow.Names(), ", "))
	origins := flags.StringSlice("origins", []string{"remote", "stored"}, "follow data of these `origins`: "+strings.Join(graph.Remote.Names(), ", "))
	flags.TextVar(&filter.MinConfidence, "min-confidence", graph.Inferred, "the least `sure` calls to follow: "+strings.Join(graph.Certain.Names(), ", "))
	base := flags.String("base", "", "keep only the flows that are new since this git `revision`")
	fails := flags.Bool("fail", false, "exit with status 1 if there is a flow")
	flags.StringVar(&options.Ref, "ref", "", "read this git `revision`, not the work tree")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		heap.Sparing()
		filter.Class, filter.Origins = strings.Join(*classes, ","), strings.Join(*origins, ",")
		switch err := filter.Check(); {
		case err != nil:
			return err
		case !slices.Contains(flowFormats, *format):
			return fmt.Errorf("--format cannot be %q; pass one of %s", *format, strings.Join(flowFormats, ", "))
		case flags.Changed("base") && *base == "":
			return fmt.Errorf("--base is empty; pass a git revision, or leave it out for all flows")
		case g.json && !flags.Changed("format"):
			*format = "json"
		}
		options.Path, options.Language = args[0], g.language
		return g.withRegistry(session.Config{}, func(registry *session.Registry) error {
			ctx, erase := withProgressBar(cmd.Context())
			report, err := findFlows(ctx, registry, options, *base, filter)
			if erase(); err != nil {
				return err
			}
			switch out := cmd.OutOrStdout(); *format {
			case "text":
				err = printText(out, report.Text)
			case "json":
				err = printJSON(out, report.Structured)
			default:
				for _, warning := range report.Warnings {
					cmd.PrintErrln("trailmark:", prose.OneLine(warning))
				}
				err = printJSON(out, report.SARIF(version()))
			}
			if err == nil && *fails && len(report.Flows) > 0 {
				return foundFlows(len(report.Flows))
			}
			return err
		})
	}
	return cmd
}

func findFlows(ctx context.Context, registry *session.Registry, options session.Options, base string, filter audit.FlowFilter) (audit.FlowReport, error) {
	state, err := registry.Analyze(ctx, options)
	if err != nil {
		return audit.FlowReport{}, err
	} else if base == "" {
		return audit.AllFlows(ctx, state, filter)
	}
	options.Ref, options.Like = base, state
	earlier, err := registry.AnalyzeBase(ctx, options)
	if err != nil {
		return audit.FlowReport{}, fmt.Errorf("--base: %w", err)
	}
	comparison, err := session.Compare(ctx, earlier, state)
	if err != nil {
		return audit.FlowReport{}, err
	}
	return audit.NewFlows(ctx, comparison, base, filter)
}
