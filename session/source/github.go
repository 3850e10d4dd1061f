package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
)

// How GitHub is treated.
const (
	requestTimeout = 20 * time.Second
	atOnce         = 5
	perSecond      = 2
	retries        = 2
	longestWait    = time.Minute
	cacheAge       = time.Minute
	cacheBytes     = 64 << 20
	largestReply   = 100 << 20
)

// GitHubConfig says which GitHub to ask. The zero value is github.com, with no token.
type GitHubConfig struct {
	APIURL    string
	Token     string
	Transport http.RoundTripper
}

// GitHub is a client of GitHub's REST API that keeps to its rate limits, and remembers
// replies for a minute. The token is sent to the API's own host and to no other.
// It is safe for concurrent use.
type GitHub struct {
	api   *url.URL
	token string
	http  *http.Client
	slots chan struct{}
	now   func() time.Time
	sleep func(context.Context, time.Duration) error

	mu     sync.Mutex
	starts [perSecond]time.Time // of the latest requests, oldest first
	cache  map[string]cached
}

type cached struct {
	body []byte
	at   time.Time
}

// NewGitHub returns a client. It makes no request.
func NewGitHub(config GitHubConfig) (*GitHub, error) {
	api, err := url.Parse(strings.TrimRight(cmp.Or(config.APIURL, "https://api.github.com"), "/"))
	if err != nil || api.Scheme != "http" && api.Scheme != "https" || api.Host == "" {
		return nil, errors.New("GITHUB_API_URL is not an HTTP(S) address; set one such as https://api.github.com")
	}
	g := &GitHub{api: api, token: strings.TrimSpace(config.Token), slots: make(chan struct{}, atOnce), now: time.Now, sleep: sleep, cache: map[string]cached{}}
	g.http = &http.Client{Transport: config.Transport, CheckRedirect: g.redirect}
	return g, nil
}

// redirect is stricter than net/http, which would pass the token to a subdomain or another port.
func (g *GitHub) redirect(next *http.Request, earlier []*http.Request) error {
	if next.URL.Scheme != g.api.Scheme || next.URL.Host != g.api.Host {
		next.Header.Del("Authorization")
	}
	if len(earlier) > 5 {
		return errors.New("too many redirects")
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// statusError is a reply other than 200.
type statusError struct {
	status  int
	message string
	limited bool          // by a rate limit
	wait    time.Duration // until that lifts
}

func (e *statusError) Error() string {
	switch {
	case e.limited:
		return fmt.Sprintf("GitHub's rate limit is reached; try again in %v, or set GITHUB_TOKEN for a higher one", e.wait.Round(time.Second))
	case e.status == http.StatusUnauthorized:
		return "GitHub refused the credentials; check GITHUB_TOKEN"
	}
	return fmt.Sprintf("GitHub answered %d: %.200s", e.status, cmp.Or(e.message, http.StatusText(e.status)))
}

// statusOf returns the HTTP status behind an error, or zero.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		return refusal.status
	}
	return 0
}

const (
	acceptJSON = "application/vnd.github+json"
	acceptRaw  = "application/vnd.github.raw+json"
)

// get returns the body at an escaped path and query under the API's address.
func (g *GitHub) get(ctx context.Context, target, accept string) (body []byte, err error) {
	if body, ok := g.recall(target); ok {
		return body, nil
	}
	err = g.stream(ctx, target, accept, requestTimeout, func(reply io.Reader) error {
		if body, err = io.ReadAll(io.LimitReader(reply, largestReply+1)); len(body) > largestReply {
			return fmt.Errorf("the reply is over %d MB", largestReply>>20)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	g.remember(target, body)
	return body, nil
}

func (g *GitHub) recall(target string) ([]byte, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if kept, ok := g.cache[target]; ok && g.now().Sub(kept.at) < cacheAge {
		return kept.body, true
	}
	return nil, false
}

func (g *GitHub) remember(target string, body []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	size, now := len(body), g.now()
	for key, kept := range g.cache {
		if now.Sub(kept.at) >= cacheAge {
			delete(g.cache, key)
		} else {
			size += len(kept.body)
		}
	}
	if size <= cacheBytes {
		g.cache[target] = cached{body, now}
	}
}

func getJSON[T any](ctx context.Context, g *GitHub, target string) (value T, err error) {
	body, err := g.get(ctx, target, acceptJSON)
	if err == nil && json.Unmarshal(body, &value) != nil {
		err = fmt.Errorf("%s did not answer as GitHub's API does; check GITHUB_API_URL", g.api.Host)
	}
	return value, err
}

// stream hands the body of a successful reply to read, following redirects. It waits out a
// rate limit that lifts soon enough. Each attempt, with its reading, has the timeout.
func (g *GitHub) stream(ctx context.Context, target, accept string, timeout time.Duration, read func(io.Reader) error) error {
	for attempt := 0; ; attempt++ {
		err := g.attempt(ctx, target, accept, timeout, read)
		refusal, ok := errors.AsType[*statusError](err)
		if !ok || !refusal.limited || attempt == retries || refusal.wait > longestWait {
			return err
		}
		if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) < refusal.wait {
			return err
		}
		if err := g.sleep(ctx, refusal.wait); err != nil {
			return err
		}
	}
}

func (g *GitHub) attempt(ctx context.Context, target, accept string, timeout time.Duration, read func(io.Reader) error) error {
	select {
	case g.slots <- struct{}{}:
		defer func() { <-g.slots }()
	case <-ctx.Done():
		return g.unreachable(ctx.Err())
	}
	if err := g.sleep(ctx, g.nextTurn()); err != nil {
		return g.unreachable(err)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, g.api.String()+target, nil)
	if err != nil {
		return g.unreachable(err)
	}
	request.Header.Set("Accept", accept)
	request.Header.Set("User-Agent", "trailmark")
	if g.token != "" {
		request.Header.Set("Authorization", "Bearer "+g.token)
	}
	response, err := g.http.Do(request)
	if err != nil {
		return g.unreachable(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return g.refusal(response)
	}
	if err := read(response.Body); err != nil {
		return fmt.Errorf("reading from %s: %w", g.api.Host, err)
	}
	return nil
}

// nextTurn books a start for one request, and returns how far off it is.
func (g *GitHub) nextTurn() time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := g.now()
	wait := max(0, g.starts[0].Add(time.Second).Sub(now))
	copy(g.starts[:], g.starts[1:])
	g.starts[perSecond-1] = now.Add(wait)
	return wait
}

// unreachable leaves out the address, since that of a redirect holds a credential.
func (g *GitHub) unreachable(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("no answer from GitHub at %s: %w; try again, or check the network and GITHUB_API_URL", g.api.Host, err)
}

func (g *GitHub) refusal(response *http.Response) *statusError {
	var body struct{ Message string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&body) // the status says enough without it
	e := &statusError{status: response.StatusCode, message: body.Message}
	if g.token != "" {
		e.message = strings.ReplaceAll(e.message, g.token, "…")
	}
	if e.status != http.StatusForbidden && e.status != http.StatusTooManyRequests {
		return e
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		e.limited, e.wait = true, time.Duration(seconds)*time.Second
	} else if reset, err := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil && response.Header.Get("X-RateLimit-Remaining") == "0" {
		e.limited, e.wait = true, max(0, time.Unix(reset, 0).Sub(g.now()))
	} else if e.status == http.StatusTooManyRequests {
		e.limited, e.wait = true, longestWait
	}
	return e
}
