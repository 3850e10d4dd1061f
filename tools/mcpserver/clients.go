package mcpserver

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	"github.com/google/uuid"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/trailmark-mcp/trailmark/session"
)

// clients issues the ids of MCP sessions, each of which is a client of the registry.
// The library's default accepts any id of the right form, even one that has ended.
type clients struct {
	registry *session.Registry
	ids      sync.Map // a set of strings
}

// Generate implements server.SessionIdManager.
func (c *clients) Generate() string {
	id := uuid.NewString()
	c.ids.Store(id, true)
	return id
}

// Validate implements server.SessionIdManager. A request with no id is stateless.
func (c *clients) Validate(id string) (ended bool, err error) { return id != "" && !c.knows(id), nil }

// Terminate implements server.SessionIdManager.
func (c *clients) Terminate(id string) (refused bool, err error) {
	if _, known := c.ids.LoadAndDelete(id); known {
		c.registry.CloseClient(session.Client(id))
	}
	return false, nil
}

func (c *clients) knows(id string) bool {
	_, known := c.ids.Load(id)
	return known
}

// keepApart closes two ways in which the library lets strangers meet. It opens a stream
// under any id. And it files the requests of all stateless clients together, so that one's
// cancellation of request 7 would stop another's; they cancel by closing the connection.
func (c *clients) keepApart(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get(server.HeaderKeySessionID)
		switch {
		case r.Method != http.MethodPost && id == "":
			w.Header().Set("Allow", http.MethodPost)
			refuse(w, http.StatusMethodNotAllowed, "without an MCP session, %s takes only POST", Path)
		case r.Method != http.MethodPost && !c.knows(id):
			refuse(w, http.StatusNotFound, "the MCP session has ended, or never began; send initialize")
		case r.Method == http.MethodPost && id == "" && cancels(r):
			w.WriteHeader(http.StatusAccepted)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// cancels reports whether a request is a notice of cancellation. It leaves the body whole.
func cancels(r *http.Request) bool {
	const longestNotice = 16 << 10
	var start bytes.Buffer
	var message struct{ Method mcp.MCPMethod }
	err := json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, longestNotice), &start)).Decode(&message)
	r.Body = io.NopCloser(io.MultiReader(&start, r.Body))
	return err == nil && message.Method == "notifications/cancelled"
}
