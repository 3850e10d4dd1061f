// Package rest serves Mermaid validation and repair as JSON over HTTP.
//
// It checks no access: mount it behind something that does, as mcpserver.ServeHTTP
// does with its Routes. Everyone who gets through sees the same logs.
package rest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/diagrams"
	"github.com/trailmark-mcp/trailmark/tools/journal"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// Prefix is the pattern at which to mount the handler.
const Prefix = "/api/v1/"

const maxBody = 1 << 20

// reply is every body but that of a fix.
type reply struct {
	Success    bool            `json:"success"`
	Validation json.RawMessage `json:"validation,omitempty"`
	Logs       []journal.Entry `json:"logs,omitzero"`
	Message    string          `json:"message,omitempty"`
	Errors     []string        `json:"errors,omitempty"`
}

type api struct{ caller tool.Caller }

// Handler returns the routes under Prefix. A nil environment is that of the process.
func Handler(environment *tools.Environment) http.Handler {
	a := api{tool.Caller{Environment: environment}}
	mux := http.NewServeMux()
	for _, route := range [...]struct {
		method, path string
		handle       http.HandlerFunc
	}{
		{http.MethodPost, "validate", a.validate},
		{http.MethodPost, "fix", a.fix},
		{http.MethodGet, "logs", a.logs},
		{http.MethodGet, "logs/{id...}", a.logs},
		{http.MethodDelete, "cleanup/{id...}", a.cleanup},
	} {
		mux.HandleFunc(route.method+" "+Prefix+route.path, route.handle)
		mux.HandleFunc(Prefix+route.path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Allow", route.method)
			a.fail(w, http.StatusMethodNotAllowed, fmt.Errorf("this route does not take %.20s; use %s", r.Method, route.method))
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		a.fail(w, http.StatusNotFound, fmt.Errorf("there is no route %.100q; use validate, fix, logs or cleanup under %s", r.URL.Path, Prefix))
	})
	return mux
}

func (a api) validate(w http.ResponseWriter, r *http.Request) {
	if answer, ok := a.call(w, r, "validate_mermaid"); ok {
		send(a, w, http.StatusOK, reply{Success: true, Validation: answer.Structured})
	}
}

func (a api) fix(w http.ResponseWriter, r *http.Request) {
	switch answer, ok := a.call(w, r, "fix_mermaid"); {
	case ok && answer.Failed:
		send(a, w, http.StatusBadRequest, answer.Structured)
	case ok:
		send(a, w, http.StatusOK, answer.Structured)
	}
}

// call runs a tool with the body as its arguments. If there is no answer, it has replied.
func (a api) call(w http.ResponseWriter, r *http.Request, name string) (answer tool.Answer, ok bool) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		a.fail(w, http.StatusRequestEntityTooLarge, fmt.Errorf("the body is over %d bytes; a diagram has at most %d characters", maxBody, engine.MaxCharacters))
		return answer, false
	}
	var args tool.Arguments
	if err != nil || json.Unmarshal(body, &args) != nil {
		a.fail(w, http.StatusBadRequest, errors.New(`the body is not a JSON object; send one such as {"code": "flowchart LR; A --> B"}`))
		return answer, false
	}
	tool, err := tools.Lookup(name)
	if err == nil {
		answer, err = tool.Call(r.Context(), a.caller, args)
	}
	switch {
	case errors.Is(err, engine.ErrMissing):
		a.fail(w, http.StatusServiceUnavailable, err)
	case err != nil:
		a.fail(w, http.StatusBadRequest, err)
	}
	return answer, err == nil
}

func (a api) logs(w http.ResponseWriter, r *http.Request) {
	read := journal.Journal.Recent
	if text := r.PathValue("id"); text != "" {
		id, err := journal.ParseID(text)
		if err != nil {
			a.fail(w, http.StatusBadRequest, err)
			return
		}
		read = func(j journal.Journal) ([]journal.Entry, error) { return j.Entries(id) }
	}
	var entries []journal.Entry
	j, err := diagrams.Journal(a.caller)
	if err == nil {
		entries, err = read(j)
	}
	if err != nil {
		a.fail(w, http.StatusInternalServerError, fmt.Errorf("the logs cannot be read: %w", err))
		return
	}
	send(a, w, http.StatusOK, reply{Success: true, Logs: entries})
}

func (a api) cleanup(w http.ResponseWriter, r *http.Request) {
	id, err := journal.ParseID(r.PathValue("id"))
	if err != nil {
		a.fail(w, http.StatusBadRequest, err)
		return
	}
	j, err := diagrams.Journal(a.caller)
	if err == nil {
		err = j.Cleanup(id)
	}
	if err != nil {
		a.fail(w, http.StatusInternalServerError, fmt.Errorf("the copies cannot be removed: %w", err))
		return
	}
	send(a, w, http.StatusOK, reply{Success: true, Message: "Cleanup completed"})
}

func (a api) fail(w http.ResponseWriter, status int, err error) {
	send(a, w, status, reply{Errors: []string{err.Error()}})
}

// send masks the body, since logs and refusals come from no tool.
func send[T reply | json.RawMessage](a api, w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	encoded, _ := json.Marshal(body)                            // our own types never fail
	_, _ = w.Write(append(a.caller.Mask().JSON(encoded), '\n')) // fails only if the client has gone
}
