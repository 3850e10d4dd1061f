package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// WarningLines spells warnings, a line for each.
func WarningLines(warnings []string) (text string) {
	for _, warning := range warnings {
		text += "! " + prose.OneLine(warning) + "\n"
	}
	return text
}

// Reply collects the warnings of one answer about one repository.
type Reply struct {
	Info     session.Info
	Warnings []string
	tool     string
	textOnly bool // as in Caller
	listing  bool
}

// NewReply starts the answer of the tool with a name.
func NewReply(ctx context.Context, tool string, info session.Info) *Reply {
	return &Reply{Info: info, tool: tool, textOnly: ctx.Value(textOnlyKey{}) == true}
}

// textOnlyKey carries Caller.TextOnly in the context of a call.
type textOnlyKey struct{}

// Answer returns an answer that is no list: lines of text under a title, and an object.
func (r *Reply) Answer(title, text string, object json.RawMessage) Answer {
	head := struct {
		Origin
		Warnings []string `json:"warnings,omitempty"`
	}{OriginOf(r.Info), r.Warnings}
	return Answer{Text: Heading(r.Info, title, r.Warnings) + text, Structured: Merge(Encode(head), object)}
}

// Warn adds a warning, unless the answer has it already.
func (r *Reply) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// Heading returns the lines with which every text answer starts.
func Heading(info session.Info, title string, warnings []string) string {
	return prose.OneLine(fmt.Sprintf("[%s] %s", Label(info), title)) + "\n" + WarningLines(warnings)
}
