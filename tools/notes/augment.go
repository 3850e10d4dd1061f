package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

type augmentArgs struct {
	SARIFPath       string `json:"sarif_path" help:"A SARIF 2.1.0 file. A relative path starts at the repository."`
	WeAuditPath     string `json:"weaudit_path" help:"A .weaudit file."`
	BinaryGraphPath string `json:"binary_graph_path" help:"The call graph of a compiled program, as JSON."`
	ReplaceExisting bool   `json:"replace_existing" default:"true" help:"First drop what the same tools or authors reported before."`
	query.InSession
}

var augmentFindings = query.DefineAction(tool.Spec{
	Name: "augment_findings", Set: tool.Notes, Destructive: true, Idempotent: true,
	Doc: "Import SARIF or weAudit findings, or a binary's call graph. Pass at least one path.",
	Returns: "`sarif` and `weaudit`: `matched_findings`, `unmatched_findings`, `unmatched` (the first ten), `replaced_annotations`, `subgraphs_created`, and where they apply `ignored_results` and `warnings`. " +
		"`binary`: `artifact`, `binary_nodes`, `call_edges`, `external_proxies`, `correspondences`, `subgraphs_created`. See [notes.md](notes.md).",
}, func(ctx context.Context, q *query.Query, in augmentArgs) (tool.Answer, error) {
	if in.SARIFPath+in.WeAuditPath+in.BinaryGraphPath == "" {
		return tool.Answer{}, errors.New("there is nothing to import; pass sarif_path, weaudit_path or binary_graph_path")
	}
	given := func(path string) []string {
		return slices.DeleteFunc([]string{path}, func(path string) bool { return path == "" })
	}
	out, err := q.Session.Augment(ctx, session.Imports{
		SARIF: given(in.SARIFPath), WeAudit: given(in.WeAuditPath), Binaries: given(in.BinaryGraphPath), Keep: !in.ReplaceExisting,
	})
	if err != nil {
		return tool.Answer{}, err
	}
	admitFrozenNotes(q)
	return q.Answer("imported", ImportText(out), tool.Merge(firstAs("sarif", out.SARIF), firstAs("weaudit", out.WeAudit), firstAs("binary", out.Binaries))), nil
})

// firstAs returns an object that holds the first item, if there is one.
func firstAs[T any](key string, items []T) []byte {
	if len(items) == 0 {
		return nil
	}
	return tool.Field(key, items[0])
}

// ImportText lays out the results of an import for reading.
func ImportText(out session.Imported) string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(prose.OneLine(fmt.Sprintf(format, args...)) + "\n") }
	for _, r := range slices.Concat(out.SARIF, out.WeAudit) {
		line("%s%s: %d matched, %d unmatched; replaced %s",
			r.Path, prose.Parenthesized(prose.FirstFew(r.Sources, 5)), r.Matched, r.UnmatchedCount, prose.Count(r.Replaced, "earlier annotation"))
		for _, warning := range r.Warnings {
			line("  warning: %s", warning)
		}
		if r.Ignored > 0 {
			line("  ignored %s that passed, did not apply or had gone", prose.Count(r.Ignored, "result"))
		}
		if len(r.Subgraphs) > 0 {
			line("  subgraphs: %s", prose.FirstFew(r.Subgraphs, 20))
		}
		for _, u := range r.Unmatched {
			if u.Line != 0 {
				u.Path += fmt.Sprint(":", u.Line)
			}
			if u.Path != "" {
				u.Reason = u.Path + ": " + u.Reason
			}
			line("  unmatched %s: %s", u.Reason, u.Description)
		}
	}
	for _, r := range out.Binaries {
		line("%s: %s, %s, %d external, %d joined to source", r.Path, prose.Count(r.BinaryNodes, "binary function"), prose.Count(r.CallEdges, "call"), r.ExternalProxies, r.Correspondences)
		line("  subgraphs: %s", r.Subgraphs[0])
	}
	return b.String()
}
