package diagrams

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/repair"
	"github.com/trailmark-mcp/trailmark/tools/model"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// ErrNoModel is the error for a repair that needs a model, when none is named.
var ErrNoModel = errors.New("no model is named; pass llmModel or set TRAILMARK_MODEL to send the diagram to one, with OPENAI_API_KEY")

// RepairModel returns the model with a name, or else that of TRAILMARK_MODEL. A key alone is
// not consent: with no name, and no Environment.Model, the error is ErrNoModel.
//
// The model serves one repair at a time. It asks for longer waits as failures repeat, and
// sends nothing more once its quota is spent.
func RepairModel(c tool.Caller, name string) (repair.Model, error) {
	e := c.Env()
	name = cmp.Or(strings.TrimSpace(name), e.Get("TRAILMARK_MODEL"))
	client := e.Model
	if client == nil {
		if name == "" {
			return nil, ErrNoModel
		}
		if e.Get("OPENAI_API_KEY") == "" {
			return nil, fmt.Errorf("the model %q has no key; set OPENAI_API_KEY", prose.Clip(name, prose.MaxEcho))
		}
		var err error
		baseURL := cmp.Or(e.Get("OPENAI_BASE_URL"), "https://api.openai.com/v1")
		if client, err = e.NewModel(model.OpenAI, baseURL, e.Get("OPENAI_API_KEY"), "OPENAI_BASE_URL and OPENAI_API_KEY"); err != nil {
			return nil, err
		}
	}
	const firstWait, longestWait, longestAsked = 100 * time.Millisecond, 2 * time.Second, time.Minute
	var wait time.Duration
	var spent error
	return func(ctx context.Context, system, prompt string) (string, error) {
		if spent != nil {
			return "", spent
		}
		reply, err := client.Complete(ctx, model.Request{Model: name, System: system, Prompt: c.Mask().Text(prompt)})
		if err == nil {
			return reply, nil
		}
		wait = min(max(2*wait, firstWait), longestWait)
		setback := &repair.Setback{Err: err, Wait: wait}
		if failed, ok := errors.AsType[*model.Error](err); ok {
			setback.Final = failed.Permanent || failed.QuotaSpent || failed.Code == model.Refusal || failed.RetryAfter > longestAsked
			if setback.Wait = max(wait, failed.RetryAfter); failed.QuotaSpent {
				spent = setback
			}
		}
		return "", setback
	}, nil
}
