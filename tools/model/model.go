// Package model asks a language model for one text, over the OpenAI chat completions
// protocol or Anthropic's messages protocol.
//
// A reply counts only if the provider says that it is finished. The key goes to the
// configured address alone, since redirects are not followed, and appears in no reply
// or error. Neither does anything from a provider's error body. Nothing is retried
// here: an Error says whether that may help.
package model

import (
	"context"
	"fmt"
	"time"
)

// Client is a language model. A program that embeds the tools may bring its own.
type Client interface {
	// Complete returns the whole reply, or an error. It stops when ctx does.
	Complete(ctx context.Context, request Request) (string, error)
}

// Func is a function as a Client.
type Func func(ctx context.Context, request Request) (string, error)

// Complete calls f.
func (f Func) Complete(ctx context.Context, request Request) (string, error) { return f(ctx, request) }

// Request is one question.
type Request struct {
	Model     string // may be empty for a client that was not made by New
	System    string
	Prompt    string
	MaxTokens int
}

// Code names a kind of failure.
type Code string

// The codes.
const (
	ConfigMissing    Code = "MODEL_CONFIG_MISSING"
	ConfigInvalid    Code = "MODEL_CONFIG_INVALID"
	Truncated        Code = "OUTPUT_TRUNCATED"
	Timeout          Code = "LLM_TIMEOUT"
	IdleTimeout      Code = "LLM_IDLE_TIMEOUT"
	Unreachable      Code = "PROVIDER_UNREACHABLE"
	ProviderError    Code = "PROVIDER_ERROR"
	Empty            Code = "PROVIDER_EMPTY"
	Refusal          Code = "PROVIDER_REFUSAL"
	StreamInvalid    Code = "PROVIDER_STREAM_INVALID"
	StreamIncomplete Code = "PROVIDER_STREAM_INCOMPLETE"
	OutputTooLarge   Code = "PROVIDER_OUTPUT_TOO_LARGE"
)

// Error is a failed request. Its message is safe to show and to log.
type Error struct {
	Code       Code
	Message    string
	Permanent  bool          // the same request would fail again
	QuotaSpent bool          // so would any other
	RetryAfter time.Duration // how long the provider asked us to wait, if it did
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func failure(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), Permanent: code == ConfigInvalid}
}
