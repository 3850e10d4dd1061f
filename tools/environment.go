package tools

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"math"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/kroki"
	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/tools/model"
)

// Environment is the user's settings, and the clients that they configure. A setting is
// read when a tool first needs it, so a wrong one fails only that tool.
type Environment struct {
	// Set these before the first call.
	Model    model.Client // if not nil, it is asked in place of the models that variables configure
	CacheDir string       // holds the records of fixes; by default trailmark in the user's cache folder

	getenv    func(name string) string
	transport func() (http.RoundTripper, error)
	github    func() (*source.GitHub, error) // one for all calls, since it keeps their pace
}

// NewEnvironment returns an environment with the variables that getenv gives.
func NewEnvironment(getenv func(name string) string) *Environment {
	e := &Environment{getenv: getenv}
	e.transport = sync.OnceValues(e.newTransport)
	e.github = sync.OnceValues(func() (*source.GitHub, error) {
		transport, err := e.transport()
		if err != nil {
			return nil, err
		}
		return source.NewGitHub(source.GitHubConfig{APIURL: e.get("GITHUB_API_URL"), Token: e.get("GITHUB_TOKEN"), Transport: transport})
	})
	return e
}

var processEnvironment = sync.OnceValue(func() *Environment { return NewEnvironment(os.Getenv) })

func (c Caller) env() *Environment { return cmp.Or(c.Environment, processEnvironment()) }

// GitHub returns the client that the caller's environment configures.
func (c Caller) GitHub() (*source.GitHub, error) { return c.env().github() }

func (e *Environment) get(name string) string { return strings.TrimSpace(e.getenv(name)) }

// positive reads a number above zero.
func (e *Environment) positive(name string, otherwise float64) (float64, error) {
	text := e.get(name)
	if text == "" {
		return otherwise, nil
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && value > 0 {
		return min(value, math.MaxInt32), nil
	}
	return 0, fmt.Errorf("%s cannot be %q; set a number above zero, such as %v", name, clip(text, maxEcho), otherwise)
}

func (e *Environment) newTransport() (http.RoundTripper, error) {
	switch text := e.get("HTTP_VERIFY"); strings.ToLower(text) {
	case "", "true", "1", "yes", "on":
		return http.DefaultTransport, nil
	case "false", "0", "no", "off":
		return &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}, nil
	default:
		return nil, fmt.Errorf("HTTP_VERIFY cannot be %q; set true or false", clip(text, maxEcho))
	}
}

// renderer draws in process, unless the user has named a Kroki server.
func (e *Environment) renderer() (render.Renderer, error) {
	r := render.Renderer{Engine: engine.Shared()}
	if e.get("KROKI_BASE_URL") == "" {
		return r, nil
	}
	seconds, err := e.positive("KROKI_TIMEOUT", kroki.DefaultTimeout.Seconds())
	if err != nil {
		return r, err
	}
	transport, err := e.transport()
	if err == nil {
		r.Kroki, err = kroki.New(e.get("KROKI_BASE_URL"), time.Duration(seconds*float64(time.Second)), transport)
	}
	return r, err
}

// inProject is embedded by the arguments of a tool that works within the project's folder.
type inProject struct {
	SessionID string `json:"session_id" help:"The session whose repository is the project; by default the newest, unless PROJECT_ROOT is set."`
}

func (c Caller) project(in inProject, use session.Use) (session.Project, error) {
	return c.Registry.Project(c.Client, session.ProjectOptions{Root: c.env().get("PROJECT_ROOT"), SessionID: in.SessionID, Fallback: c.Folder, Use: use})
}
