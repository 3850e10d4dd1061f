package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/sessions"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

const forceUsage = "allow the home folder, or one above it"

func scanCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "scan PATH", Short: "Build a repository's graph, save a snapshot and print a summary",
		Args: oneArgument("the repository's folder"),
	}
	options := session.Options{Save: true, GitHub: tool.Caller{}.GitHub}
	cmd.Flags().BoolVar(&options.Rescan, "rescan", false, "ignore snapshots and caches")
	cmd.Flags().BoolVar(&options.SkipPreanalysis, "skip-preanalysis", false, "leave the subgraphs of pre-analysis out of the snapshot")
	cmd.Flags().BoolVar(&options.Force, "force", false, forceUsage)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Path = args[0]
		started := time.Now()
		return g.withSession(cmd, options, func(s *session.Session, state *session.State) error {
			info := s.Info()
			if !g.json {
				return printText(cmd.OutOrStdout(), scanReport(info, state.Graph(), time.Since(started)))
			}
			return printJSON(cmd.OutOrStdout(), struct {
				RepoPath           string `json:"repo_path"`
				SnapshotDir        string `json:"snapshot_dir"`
				LoadedFromSnapshot bool   `json:"loaded_from_snapshot"`
				graph.Summary
			}{info.Root, info.LastSnapshotPath, info.LoadedFromSnapshot, state.Graph().Summary()})
		})
	}
	return cmd
}

func scanReport(info session.Info, g *graph.Graph, took time.Duration) string {
	const shownHotspots = 5
	var b strings.Builder
	fmt.Fprintf(&b, "Scanned %s in %.2f s", info.Root, took.Seconds())
	if info.LoadedFromSnapshot {
		fmt.Fprintf(&b, " (files changed since the last snapshot: %d)", len(info.RefreshedFiles))
	}
	b.WriteString("\n\n" + sessions.SummaryText(g.Summary()))
	if hotspots := analysis.Hotspots(g, analysis.HotspotThreshold); len(hotspots) > 0 {
		b.WriteString("\nMost complex\n" + hotspotTable(g, hotspots[:min(len(hotspots), shownHotspots)]))
	}
	if info.LastSnapshotPath != "" {
		fmt.Fprintf(&b, "\nSnapshot in %s\n", info.LastSnapshotPath)
	}
	return b.String()
}

func hotspotTable(g *graph.Graph, hotspots []graph.NodeID) string {
	width := 0
	for _, id := range hotspots {
		width = max(width, len(g.Node(id).ID))
	}
	var b strings.Builder
	for _, id := range hotspots {
		n := g.Node(id)
		fmt.Fprintf(&b, "%5d  %-*s  %s:%d\n", n.Complexity, width, n.ID, n.File, n.Span.Line)
	}
	return b.String()
}
