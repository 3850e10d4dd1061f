package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/session"
)

func analyzeCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "analyze PATH", Short: "Print a repository's graph as JSON, and write nothing",
		Args: oneArgument("the repository's folder"),
	}
	var options session.Options
	flags := cmd.Flags()
	summary := flags.Bool("summary", false, "print only the summary")
	complexity := flags.Int("complexity", 0, "print only the functions of complexity `N` or more")
	resolution := flags.Bool("resolution", false, "print only what became of the call sites")
	references := flags.Bool("references", false, "print only the uses of fields, constants, variables and types, as tab-separated lines")
	flags.StringVar(&options.Ref, "ref", "", "read this git `revision`, not the work tree")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	cmd.MarkFlagsMutuallyExclusive("summary", "complexity", "resolution", "references")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *complexity < 0 {
			return fmt.Errorf("--complexity cannot be %d; pass 0 or more", *complexity)
		}
		options.Path, options.Language = args[0], g.language
		return g.withRegistry(session.Config{}, func(registry *session.Registry) error {
			ctx, erase := withProgressBar(cmd.Context())
			state, err := registry.Analyze(ctx, options)
			if erase(); err != nil {
				return err
			}
			switch out, built := cmd.OutOrStdout(), state.Graph(); {
			case *summary:
				return printJSON(out, built.Summary())
			case flags.Changed("complexity"):
				return printJSON(out, graphjson.NodesOf(built, analysis.Hotspots(built, *complexity)))
			case *resolution:
				return printJSON(out, resolutionOf(built))
			case *references:
				return printReferences(cmd.Context(), out, state)
			default:
				return graphjson.Write(out, state.Overlay(), graphjson.Header{TrailmarkVersion: version(), Language: state.Language, RootPath: state.Root, PreanalysisRan: true})
			}
		})
	}
	return cmd
}

type resolutionReport struct {
	graph.Resolution
	ByReason map[graph.Reason]int `json:"unresolved_by_reason"`
}

func resolutionOf(g *graph.Graph) resolutionReport {
	report := resolutionReport{g.Summary().CallResolution, map[graph.Reason]int{}}
	for _, e := range analysis.Unresolved(g) {
		report.ByReason[e.Reason]++
	}
	return report
}
