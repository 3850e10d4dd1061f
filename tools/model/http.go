package model

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/session/secret"
)

// Provider names a protocol.
type Provider string

// The providers.
const (
	OpenAI    Provider = "openai"
	Anthropic Provider = "anthropic"
)

// The default time limits.
const (
	DefaultTimeout     = 240 * time.Second
	DefaultIdleTimeout = 60 * time.Second
)

// Config describes an endpoint.
type Config struct {
	Provider    Provider
	BaseURL     string // such as https://api.openai.com/v1
	APIKey      string
	Timeout     time.Duration     // for a whole reply; zero means DefaultTimeout
	IdleTimeout time.Duration     // for a silence; zero means DefaultIdleTimeout
	Transport   http.RoundTripper // nil means the default one
}

type endpoint struct {
	config Config
	base   *url.URL
	http   *http.Client
}

// New returns a client for an endpoint. Its error is an *Error, and repeats no setting,
// since a key may have been put in the wrong one.
func New(config Config) (Client, error) {
	base, err := url.Parse(config.BaseURL)
	switch {
	case config.Provider != OpenAI && config.Provider != Anthropic:
		return nil, failure(ConfigInvalid, "the provider must be openai or anthropic")
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return nil, failure(ConfigInvalid, "the base URL must be an HTTP(S) address, such as https://api.openai.com/v1")
	case base.User != nil || strings.ContainsAny(config.BaseURL, "?#"):
		return nil, failure(ConfigInvalid, "the base URL must have no user, password, query or fragment")
	case config.APIKey == "" || strings.ContainsFunc(config.APIKey, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, failure(ConfigInvalid, "the API key must be one line of printable ASCII")
	}
	config.Timeout, config.IdleTimeout = cmp.Or(config.Timeout, DefaultTimeout), cmp.Or(config.IdleTimeout, DefaultIdleTimeout)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &endpoint{config, base, &http.Client{Transport: config.Transport, CheckRedirect: stay}}, nil
}

func (e *endpoint) Complete(ctx context.Context, request Request) (string, error) {
	ctx, expire := context.WithTimeoutCause(ctx, e.config.Timeout,
		failure(Timeout, "the model did not finish in %v; ask for less, or use a faster model", e.config.Timeout))
	defer expire()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	silence := time.AfterFunc(e.config.IdleTimeout, func() {
		stop(failure(IdleTimeout, "the provider sent nothing for %v; try again", e.config.IdleTimeout))
	})
	defer silence.Stop()

	text, err := e.exchange(ctx, request, func() { silence.Reset(e.config.IdleTimeout) })
	if err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	return secret.NewMask(e.config.APIKey).Text(text), nil
}

func (e *endpoint) exchange(ctx context.Context, request Request, alive func()) (string, error) {
	post, err := e.post(ctx, request)
	if err != nil {
		return "", err
	}
	response, err := e.http.Do(post)
	if err != nil {
		// The cause is not repeated, since it can quote what the server sent.
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			return "", &Error{Code: Unreachable, Message: "the certificate of " + e.base.Host + " is not trusted; check the base URL, or see HTTP_VERIFY", Permanent: true}
		}
		return "", failure(Unreachable, "%s gave no HTTP response; check the base URL and the network", e.base.Host)
	}
	defer response.Body.Close()
	if alive(); response.StatusCode != http.StatusOK {
		return "", statusError(response)
	}
	r := &reply{provider: e.config.Provider}
	body := watched{response.Body, alive}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") { // some servers cannot stream
		err = r.readWhole(body)
	} else {
		err = r.readStream(body)
	}
	if err != nil {
		return "", err
	}
	return r.outcome()
}

func (e *endpoint) post(ctx context.Context, request Request) (*http.Request, error) {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	body := struct {
		Model               string    `json:"model"`
		Stream              bool      `json:"stream"`
		MaxTokens           int       `json:"max_tokens,omitempty"`
		MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
		System              string    `json:"system,omitempty"`
		Messages            []message `json:"messages"`
	}{Model: request.Model, Stream: true, MaxTokens: request.MaxTokens}
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"text/event-stream"}}
	path := "messages"
	if e.config.Provider == Anthropic {
		body.System, body.Messages = request.System, []message{{"user", request.Prompt}}
		header.Set("X-Api-Key", e.config.APIKey)
		header.Set("Anthropic-Version", "2023-06-01")
	} else {
		path, body.Messages = "chat/completions", []message{{"system", request.System}, {"user", request.Prompt}}
		header.Set("Authorization", "Bearer "+e.config.APIKey)
		// OpenAI's newer models refuse the old name, and many other servers know no other.
		if host := e.base.Hostname(); strings.HasSuffix(host, ".openai.com") || strings.HasSuffix(host, ".openai.azure.com") {
			body.MaxTokens, body.MaxCompletionTokens = 0, request.MaxTokens
		}
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, e.base.JoinPath(path).String(), bytes.NewReader(encoded))
	if err == nil {
		post.Header = header
	}
	return post, err
}

// watched reports each sign of life from a body.
type watched struct {
	io.Reader
	alive func()
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if n > 0 {
		w.alive()
	}
	return n, err
}
