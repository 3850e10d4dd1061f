package diagrams

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/repair"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/tools/journal"
	"github.com/trailmark-mcp/trailmark/tools/model"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

type repairProvider string

func (repairProvider) Names() []string { return []string{string(model.OpenAI)} }

type fixMermaidArgs struct {
	Code        string         `json:"code" required:"true" refusal:"Mermaid code is empty" help:"The diagram's text. Markdown around it is removed."`
	MaxAttempts int            `json:"maxAttempts" default:"10" min:"1" help:"The most calls of the model, up to 100."`
	Provider    repairProvider `json:"llmProvider" default:"openai" help:"The protocol; OPENAI_BASE_URL may name any server that speaks it."`
	Model       string         `json:"llmModel" help:"The model to ask if rules are not enough; by default TRAILMARK_MODEL. With neither, nothing is sent."`
}

// fixReport is the structured answer of fix_mermaid.
type fixReport struct {
	Success      bool          `json:"success"`
	RequestID    journal.ID    `json:"requestId"`
	OriginalCode string        `json:"originalCode"`
	FinalCode    string        `json:"finalCode,omitempty"`
	Attempts     int           `json:"attempts"`
	Duration     int64         `json:"duration"` // milliseconds
	Method       repair.Method `json:"method,omitempty"`
	Changes      []string      `json:"changes,omitempty"`
	Errors       []string      `json:"errors,omitempty"`
	Warnings     []string      `json:"warnings,omitempty"`
}

var fixMermaid = tool.Define(tool.Spec{
	Name: "fix_mermaid", Set: tool.Diagrams, ReadOnly: true, OpenWorld: true, WaitsForModel: true,
	Doc: "Repair Mermaid, keeping every label and edge.",
	Returns: "`success`, `requestId`, `originalCode`, `attempts` and `duration`; then `finalCode`, `method` and `changes`, or `errors`. " +
		"See [mermaid-repair.md](mermaid-repair.md).",
}, func(ctx context.Context, c tool.Caller, in fixMermaidArgs) (tool.Answer, error) {
	const mostAttempts = 100
	if in.MaxAttempts > mostAttempts {
		return tool.Answer{}, fmt.Errorf("maxAttempts cannot be %d; pass %d or fewer", in.MaxAttempts, mostAttempts)
	}
	if err := engine.CheckSize(in.Code); err != nil {
		return tool.Answer{}, err
	}
	in.Code = c.Mask().Text(in.Code) // before it is recorded, or a repair is held to its words
	start, record := time.Now(), beginRecord(c, in.Code)
	ask, noModel := RepairModel(c, in.Model)
	outcome, err := repair.Fixer{Validator: engine.Shared(), Model: ask, MaxAttempts: in.MaxAttempts, Log: record.step}.Fix(ctx, in.Code)
	if err != nil {
		record.log("error", "request", err.Error())
		return tool.Answer{}, err
	}
	if outcome.Fixed {
		record.log("info", "request", "Fix completed")
	} else {
		if noModel != nil && outcome.Attempts > 0 {
			outcome.Errors = append(outcome.Errors, "Rules could not repair it, and "+noModel.Error())
		}
		record.log("error", "request", "Fix failed: "+strings.Join(outcome.Errors, "; "))
	}
	report := fixReport{outcome.Fixed, record.id, in.Code, outcome.Code, outcome.Attempts, time.Since(start).Milliseconds(),
		outcome.Method, outcome.Changes, outcome.Errors, nil}
	if record.err != nil {
		report.Warnings = []string{"No record of this fix was kept: " + record.err.Error()}
	}
	return tool.Answer{Text: report.text(), Structured: tool.Encode(report), Failed: !report.Success}, nil
})

func (r fixReport) text() string {
	summary := "Not fixed after " + prose.Count(r.Attempts, "attempt")
	switch r.Method {
	case repair.Unchanged:
		summary = "Already valid"
	case repair.ByRules:
		summary = "Fixed by rules: " + strings.Join(r.Changes, "; ")
	case repair.ByModel:
		summary = "Fixed by the model in " + prose.Count(r.Attempts, "attempt")
	}
	return fmt.Sprintf("%s (request %s)\n", summary, r.RequestID) + tool.WarningLines(r.Errors) + tool.WarningLines(r.Warnings) + r.FinalCode
}

// Journal returns where the caller's fixes are recorded.
func Journal(c tool.Caller) (journal.Journal, error) {
	if dir := c.Env().CacheDir; dir != "" {
		return journal.Journal{Dir: filepath.Join(dir, "fixes")}, nil
	}
	user, err := os.UserCacheDir()
	return journal.Journal{Dir: filepath.Join(user, "trailmark", "fixes")}, err
}

// fixRecord writes one fix to the journal. A journal that cannot be written stops no fix.
type fixRecord struct {
	journal journal.Journal
	id      journal.ID
	mask    secret.Mask
	err     error // the first failure, after which nothing is written
}

func beginRecord(c tool.Caller, code string) *fixRecord {
	r := &fixRecord{id: journal.NewID(), mask: c.Mask()}
	if r.journal, r.err = Journal(c); r.err == nil {
		r.err = r.journal.Begin(r.id, code)
	}
	return r
}

func (r *fixRecord) log(level, category, message string) {
	if r.err == nil {
		r.err = r.journal.Log(r.id, level, category, r.mask.Text(message))
	}
}

func (r *fixRecord) step(s repair.Step) {
	level := "info"
	if s.Failed {
		level = "warn"
	}
	if r.log(level, s.Category, s.Message); s.Code != "" && r.err == nil {
		r.err = cmp.Or(r.journal.Update(r.id, r.mask.Text(s.Code)), r.journal.Log(r.id, "info", "file", "Working copy updated"))
	}
}
