package main

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/cmd/trailmark/internal/heap"
	"github.com/trailmark-mcp/trailmark/export"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

func exportCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use: "export PATH... --out DIR", Short: "Write repositories as Parquet tables, for DuckDB or Spark",
		Example: "  trailmark export ~/src/*/ --out org\n  cd org && duckdb -init views.sql",
	}
	var options session.Options
	var names []string
	flags := cmd.Flags()
	out := flags.String("out", "", "the `folder` of the tables")
	flags.StringArrayVar(&names, "name", nil, "the repository's `name`, by default its folder's; once for each PATH")
	flags.BoolVar(&options.Force, "force", false, forceUsage)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 || *out == "" {
			return errors.New("export takes the folders of some repositories, and --out with one for the tables; see trailmark export --help")
		}
		sources, err := export.Sources(paths, names)
		if err != nil {
			return err
		}
		heap.Sparing()
		options.Language = g.language
		return g.withRegistry(session.Config{}, func(registry *session.Registry) error {
			exporter, err := export.Open(cmd.Context(), *out, export.Config{Registry: registry, Options: options, Version: version(), Mask: tool.Caller{}.Mask()})
			if err != nil {
				return fmt.Errorf("--out: %w", err)
			}
			defer exporter.Close()
			return exportAll(cmd, exporter, sources, g.json)
		})
	}
	return cmd
}

// exported is what --json says of a repository.
type exported struct {
	Repo     string   `json:"repo"`
	Status   string   `json:"status"`
	Files    int      `json:"files,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Error    string   `json:"error,omitempty"`
}

func exportAll(cmd *cobra.Command, exporter *export.Exporter, sources []export.Source, asJSON bool) error {
	var report []exported
	failed := 0
	for i, s := range sources {
		if i > 0 {
			runtime.GC() // so that the next takes the memory of the last
		}
		ctx, erase := withProgressBar(cmd.Context())
		outcome, err := exporter.Export(ctx, s)
		if erase(); ctx.Err() != nil {
			return ctx.Err()
		}
		row, name := exported{Repo: s.Name, Status: "exported", Files: outcome.Files, Warnings: outcome.Warnings}, prose.OneLine(s.Name)
		if err != nil {
			row.Status, row.Error, failed = "failed", err.Error(), failed+1
			cmd.PrintErrf("trailmark: %s: %s\n", name, prose.OneLine(row.Error))
		} else if outcome.Unchanged {
			row.Status = "unchanged"
		}
		for _, warning := range outcome.Warnings {
			cmd.PrintErrf("trailmark: %s: %s\n", name, prose.OneLine(warning))
		}
		if report = append(report, row); !asJSON && err == nil {
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, %s\n", name, row.Status, prose.Count(row.Files, "file"))
		}
	}
	if asJSON {
		if err := printJSON(cmd.OutOrStdout(), report); err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d repositories failed; the table failures lists why", failed, len(sources))
	}
	return nil
}
