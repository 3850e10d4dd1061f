package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/repair"
	"github.com/trailmark-mcp/trailmark/tools/model"
)

// maxTokens is the most that a model may write in one reply.
const maxTokens = 16_000

// ErrNoModel is the error for a repair that needs a model, when none is named.
var ErrNoModel = errors.New("no model is named; pass llmModel or set TRAILMARK_MODEL to send the diagram to one, with OPENAI_API_KEY")

func (e *Environment) newModel(provider model.Provider, baseURL, key, settings string) (model.Client, error) {
	transport, err := e.transport()
	if err != nil {
		return nil, &model.Error{Code: model.ConfigInvalid, Message: err.Error()}
	}
	client, err := model.New(model.Config{Provider: provider, BaseURL: baseURL, APIKey: key, Transport: transport})
	if invalid, ok := errors.AsType[*model.Error](err); ok {
		invalid.Message += "; check " + settings
	}
	return client, err
}

// drawingModel returns the client of generate_drawio, and the name of its model.
func (e *Environment) drawingModel() (model.Client, string, error) {
	const prefix = "SMART_DRAWIO_"
	name := e.get(prefix + "MODEL")
	if e.Model != nil {
		return e.Model, name, nil
	}
	var missing []string
	for _, setting := range [...]string{"PROVIDER", "BASE_URL", "API_KEY", "MODEL"} {
		if e.get(prefix+setting) == "" {
			missing = append(missing, prefix+setting)
		}
	}
	if missing != nil {
		return nil, "", &model.Error{Code: model.ConfigMissing, Message: "no model is configured; set " + strings.Join(missing, ", ") +
			", or write the XML yourself and check it with validate_drawio"}
	}
	provider := model.Provider(strings.ToLower(e.get(prefix + "PROVIDER")))
	client, err := e.newModel(provider, e.get(prefix+"BASE_URL"), e.get(prefix+"API_KEY"), "the "+prefix+" variables")
	return client, name, err
}

// RepairModel returns the model with a name, or else that of TRAILMARK_MODEL. A key alone is
// not consent: with no name, and no Environment.Model, the error is ErrNoModel.
//
// The model serves one repair at a time. It asks for longer waits as failures repeat, and
// sends nothing more once its quota is spent.
func (c Caller) RepairModel(name string) (repair.Model, error) {
	e := c.env()
	name = cmp.Or(strings.TrimSpace(name), e.get("TRAILMARK_MODEL"))
	client := e.Model
	if client == nil {
		if name == "" {
			return nil, ErrNoModel
		}
		if e.get("OPENAI_API_KEY") == "" {
			return nil, fmt.Errorf("the model %q has no key; set OPENAI_API_KEY", clip(name, maxEcho))
		}
		var err error
		baseURL := cmp.Or(e.get("OPENAI_BASE_URL"), "https://api.openai.com/v1")
		if client, err = e.newModel(model.OpenAI, baseURL, e.get("OPENAI_API_KEY"), "OPENAI_BASE_URL and OPENAI_API_KEY"); err != nil {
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
