// Package kroki draws Mermaid on a Kroki server.
//
// A diagram is sent to the configured address and nowhere else: redirects are not
// followed. Kroki may answer a failure with a picture of the error, so a reply counts
// only if its status and its content both say that it is the diagram.
package kroki

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// DefaultTimeout is how long a reply may take.
const DefaultTimeout = 20 * time.Second

const maxReply = 32 << 20

// Client talks to one server.
type Client struct {
	base *url.URL
	http *http.Client
}

// New returns a client for the server at baseURL. A nil transport is the default one.
func New(baseURL string, timeout time.Duration, transport http.RoundTripper) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" {
		return nil, errors.New("KROKI_BASE_URL is not an HTTP(S) address; set one such as http://localhost:8000, or unset it to draw in process")
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{base, &http.Client{Timeout: timeout, Transport: transport, CheckRedirect: stay}}, nil
}

// The capitals of these messages are part of the tools' contract.
const (
	callFailed = "Failed to call Kroki"
	refused    = "Kroki returned an error"
)

// Draw returns code drawn in a format, "png" or "svg".
func (c *Client) Draw(ctx context.Context, code, format string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.base.JoinPath("mermaid", format).String(), strings.NewReader(code))
	if err != nil {
		return nil, c.failure(err)
	}
	request.Header.Set("Content-Type", "text/plain; charset=utf-8")
	request.Header.Set("Accept", "application/json") // for errors; an image type would get them as pictures
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.failure(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	switch {
	case err != nil:
		return nil, c.failure(err)
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("%s: %s", refused, explain(response, body))
	case len(body) > maxReply:
		return nil, fmt.Errorf("%s: the picture is over %d MB; draw less", refused, maxReply>>20)
	case !isPicture(body, format):
		return nil, fmt.Errorf("%s: the reply is no %s picture; check that KROKI_BASE_URL is a Kroki server", refused, strings.ToUpper(format))
	case format == "svg" && bytes.Contains(body, []byte(`aria-roledescription="error"`)):
		return nil, fmt.Errorf("%s: it drew a picture of a syntax error; validate_mermaid shows where", refused)
	}
	return body, nil
}

// failure names the host alone, since the whole address may hold a credential.
func (c *Client) failure(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		if err = inner.Err; inner.Timeout() {
			return fmt.Errorf("%s: %s did not answer in time; see KROKI_TIMEOUT", callFailed, c.base.Host)
		}
	}
	return fmt.Errorf("%s: %w; check KROKI_BASE_URL (%s), or unset it to draw in process", callFailed, err, c.base.Host)
}

func isPicture(body []byte, format string) bool {
	if format == "png" {
		return bytes.HasPrefix(body, []byte("\x89PNG\r\n\x1a\n"))
	}
	body = bytes.TrimSpace(body)
	return (bytes.HasPrefix(body, []byte("<svg")) || bytes.HasPrefix(body, []byte("<?xml"))) && bytes.HasSuffix(body, []byte("</svg>"))
}

// explain gives the status and, where the body is text, its message.
func explain(response *http.Response, body []byte) string {
	var reply struct {
		Error struct{ Message string }
	}
	message := http.StatusText(response.StatusCode)
	if json.Unmarshal(body, &reply) == nil && reply.Error.Message != "" {
		message = reply.Error.Message
	} else if len(body) > 0 && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		message = strings.TrimPrefix(string(body), fmt.Sprintf("Error %d: ", response.StatusCode))
	}
	message, _, _ = strings.Cut(message, "\n    at ") // a stack trace
	text := fmt.Sprintf("%d %.600s", response.StatusCode, strings.TrimSpace(message))
	switch {
	case response.StatusCode == http.StatusServiceUnavailable:
		text += "; is its Mermaid companion running?"
	case response.StatusCode/100 == 3:
		text += "; redirects are not followed, so set KROKI_BASE_URL to the final address"
	}
	return text
}
