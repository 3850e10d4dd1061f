package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/trailmark-mcp/trailmark/session"
)

// The defaults of an HTTP server.
const (
	DefaultAddr = "127.0.0.1:3000"
	DefaultIdle = 30 * time.Minute
)

const (
	// Path is where MCP is served.
	Path       = "/mcp"
	healthPath = "/health"
	// abandoned is how long a client, or one of its sessions, is kept without being used.
	abandoned = 7 * 24 * time.Hour
)

// HTTPConfig describes a server that several clients share.
type HTTPConfig struct {
	Config
	Access
	// Routes are served beside MCP, under the same checks. A key is a pattern of http.ServeMux.
	Routes map[string]http.Handler
	Idle   time.Duration // how long an unused session keeps its memory; zero means DefaultIdle
	Logs   io.Writer
}

// ServeHTTP serves streamable HTTP until the context is cancelled. Calls in progress are
// then cancelled too.
func ServeHTTP(ctx context.Context, listener net.Listener, config HTTPConfig) error {
	if config.Idle == 0 {
		config.Idle = DefaultIdle
	}
	config.shared, config.bearer = true, config.Token
	known := &clients{registry: config.Registry}
	transport := server.NewStreamableHTTPServer(New(config.Config),
		server.WithSessionIdManager(known), server.WithSessionIdleTTL(max(abandoned, config.Idle)),
		server.WithDisableLocalhostProtection(true), // the guard does it, for every route
		server.WithStreamableHTTPLogger(slog.New(slog.NewTextHandler(config.Logs, &slog.HandlerOptions{Level: slog.LevelWarn}))))

	routes := http.NewServeMux()
	routes.Handle(Path, known.keepApart(transport))
	routes.HandleFunc("GET "+healthPath, health)
	for pattern, handler := range config.Routes {
		routes.Handle(pattern, handler)
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var used atomic.Bool
	web := &http.Server{
		Handler: config.guard(listener.Addr(), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			routes.ServeHTTP(w, r)
			if r.URL.Path != healthPath {
				used.Store(true)
			}
		})),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(config.Logs, "trailmark: ", 0),

		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener); stop() }()
	releaseIdle(ctx, config.Registry, config.Idle, &used)

	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if errors.Join(web.Shutdown(grace), transport.Shutdown(grace)) != nil {
		_ = web.Close() // on those who hold a connection open
	}
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// releaseIdle runs until the context ends. Once requests pause it returns freed memory to
// the system, which the runtime would take minutes to do.
func releaseIdle(ctx context.Context, registry *session.Registry, idle time.Duration, used *atomic.Bool) {
	ticks := time.Tick(min(max(idle/2, time.Millisecond), 2*time.Second))
	for held := 0; ; {
		select {
		case <-ctx.Done():
			return
		case now := <-ticks:
			registry.CloseUnusedSince(now.Add(-max(abandoned, idle)))
			registry.ReleaseUnusedSince(now.Add(-idle))
		}
		if released := registry.Released(); !used.Swap(false) && released != held {
			held = released
			debug.FreeOSMemory()
		}
	}
}

func health(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(struct { // fails only if the client has gone
		Status    string `json:"status"`
		Timestamp int64  `json:"timestamp"`
	}{"healthy", time.Now().UnixMilli()})
}
