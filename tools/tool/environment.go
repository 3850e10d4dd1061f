package tool

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/source"
	"github.com/trailmark-mcp/trailmark/tools/model"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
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
		return source.NewGitHub(source.GitHubConfig{APIURL: e.Get("GITHUB_API_URL"), Token: e.Get("GITHUB_TOKEN"), Transport: transport})
	})
	return e
}

var processEnvironment = sync.OnceValue(func() *Environment { return NewEnvironment(os.Getenv) })

// Env returns the caller's environment, or else that of the process.
func (c Caller) Env() *Environment { return cmp.Or(c.Environment, processEnvironment()) }

// GitHub returns the client that the caller's environment configures.
func (c Caller) GitHub() (*source.GitHub, error) { return c.Env().github() }

// Get returns a variable, without the space around it.
func (e *Environment) Get(name string) string { return strings.TrimSpace(e.getenv(name)) }

// Positive reads a number above zero.
func (e *Environment) Positive(name string, otherwise float64) (float64, error) {
	text := e.Get(name)
	if text == "" {
		return otherwise, nil
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && value > 0 {
		return min(value, math.MaxInt32), nil
	}
	return 0, fmt.Errorf("%s cannot be %q; set a number above zero, such as %v", name, prose.Clip(text, prose.MaxEcho), otherwise)
}

// Transport returns the one through which every request is to go.
func (e *Environment) Transport() (http.RoundTripper, error) { return e.transport() }

func (e *Environment) newTransport() (http.RoundTripper, error) {
	switch text := e.Get("HTTP_VERIFY"); strings.ToLower(text) {
	case "", "true", "1", "yes", "on":
		return http.DefaultTransport, nil
	case "false", "0", "no", "off":
		return &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}, nil
	default:
		return nil, fmt.Errorf("HTTP_VERIFY cannot be %q; set true or false", prose.Clip(text, prose.MaxEcho))
	}
}

// InProject is embedded by the arguments of a tool that works within the project's folder.
type InProject struct {
	SessionID string `json:"session_id" help:"The session whose repository is the project; by default the newest, unless PROJECT_ROOT is set."`
}

// Project returns the folder within which the call may read, or save.
func (c Caller) Project(in InProject, use session.Use) (session.Project, error) {
	return c.Registry.Project(c.Client, session.ProjectOptions{Root: c.Env().Get("PROJECT_ROOT"), SessionID: in.SessionID, Fallback: c.Folder, Use: use})
}

// NewModel returns the client of an endpoint. If that is not valid, the error says to check the settings named.
func (e *Environment) NewModel(provider model.Provider, baseURL, key, settings string) (model.Client, error) {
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
