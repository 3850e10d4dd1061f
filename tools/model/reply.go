package model

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"
)

// The most bytes in a reply's text, and in one event.
const maxText, maxEvent = 2 << 20, 8 << 20

// event has the fields that we read of either protocol, streamed or whole.
type event struct {
	Error   json.RawMessage
	Choices []struct {
		Delta, Message struct{ Content, Refusal string }
		FinishReason   string `json:"finish_reason"`
	}

	Type         string
	Delta        block
	ContentBlock block `json:"content_block"`
	Content      []block
	StopReason   string `json:"stop_reason"`
}

type block struct {
	Text       string
	StopReason string `json:"stop_reason"`
}

// reply gathers a model's answer.
type reply struct {
	provider Provider
	text     strings.Builder
	events   int
	reason   string // why the model stopped
	refused  bool
	ended    bool // the protocol's last event has come
}

func tooLarge() error {
	return failure(OutputTooLarge, "the reply is over %d MiB; ask for less", maxText>>20)
}

func cutShort() error {
	return failure(StreamIncomplete, "the reply broke off before the model had finished; try again")
}

func (r *reply) readWhole(body io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(body, maxEvent+1))
	switch {
	case err != nil:
		return cutShort()
	case len(data) > maxEvent:
		return tooLarge()
	}
	r.ended = true
	return r.add(data)
}

// readStream reads server-sent events.
func (r *reply) readStream(body io.Reader) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	var data []byte
	foreign := false
	for !r.ended && lines.Scan() {
		line := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF"))
		switch name, value, _ := bytes.Cut(line, []byte(":")); string(name) {
		case "data":
			if data = append(append(data, value...), '\n'); len(data) > maxEvent {
				return tooLarge()
			}
		case "":
			if len(line) == 0 {
				if err := r.add(data); err != nil {
					return err
				}
				data = data[:0]
			}
		case "event", "id", "retry":
		default:
			foreign = true
		}
	}
	switch last := bytes.TrimSpace(data); {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return tooLarge()
	case json.Valid(last) || string(last) == "[DONE]": // whole, though no blank line follows
		return r.add(last)
	case foreign && r.events == 0:
		return failure(StreamInvalid, "the reply is not an event stream; check the base URL and the provider")
	}
	return nil
}

func (r *reply) add(data []byte) error {
	switch data = bytes.TrimSpace(data); string(data) {
	case "":
		return nil
	case "[DONE]":
		r.ended = true
		return nil
	}
	var e event
	if r.events++; json.Unmarshal(data, &e) != nil {
		return failure(StreamInvalid, "the reply has an event that is not JSON of the %s protocol; check the base URL and the provider", r.provider)
	}
	if e.Type == "error" || e.Error != nil && string(e.Error) != "null" {
		return cmp.Or(lastingFault(e.Error), failure(ProviderError, "the provider reported an error in its reply; try again"))
	}
	if len(e.Choices) > 0 {
		choice := e.Choices[0]
		r.text.WriteString(choice.Delta.Content + choice.Message.Content)
		r.refused = r.refused || choice.Delta.Refusal+choice.Message.Refusal != ""
		r.reason = cmp.Or(choice.FinishReason, r.reason)
	}
	for _, b := range append(e.Content, e.ContentBlock, e.Delta) {
		r.text.WriteString(b.Text)
	}
	r.reason = cmp.Or(e.StopReason, e.Delta.StopReason, r.reason)
	r.ended = r.ended || e.Type == "message_stop"
	if r.text.Len() > maxText {
		return tooLarge()
	}
	return nil
}

func (r *reply) outcome() (string, error) {
	// Compatible servers leave out one or the other of OpenAI's two signs of the end.
	finished := r.ended || r.provider == OpenAI && r.reason != ""
	switch {
	case r.refused || r.reason == "content_filter" || r.reason == "refusal":
		return "", refused()
	case r.reason == "length" || r.reason == "max_tokens" || r.reason == "model_context_window_exceeded":
		return "", failure(Truncated, "the model reached its limit of tokens; ask for a smaller diagram")
	case !finished:
		return "", cutShort()
	case strings.TrimSpace(r.text.String()) == "":
		return "", failure(Empty, "the model returned no text; try again")
	}
	return r.text.String(), nil
}
