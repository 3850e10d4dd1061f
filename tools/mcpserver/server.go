// Package mcpserver serves the tool catalog over the Model Context Protocol.
//
// Starting a server scans nothing, so the handshake is answered at once. A call that
// waits for a scan sends progress, stops when it is cancelled, and returns "still
// scanning" before clients time out, while the scan goes on.
package mcpserver

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// DefaultPatience leaves room under the 45 seconds that every known client will wait.
const DefaultPatience = 40 * time.Second

// Config describes a server.
type Config struct {
	Version  string
	Registry *session.Registry
	Language string        // as in tools.Caller
	Patience time.Duration // how long a call waits for a scan; zero means DefaultPatience

	Environment *tools.Environment // nil means that of the process
	Tools       []*tool.Tool       // those to list; nil means the whole catalog
	TextOnly    bool               // send no structured content

	shared bool   // a request with no MCP session may be anybody's
	bearer string // the token that requests must bear
}

// New returns a server for the catalog. The catalog validates arguments itself, and not
// through the library, so that MCP and the CLI give the same errors, with the valid values.
func New(config Config) *server.MCPServer {
	if config.Patience == 0 {
		config.Patience = DefaultPatience
	}
	if config.Tools == nil {
		config.Tools = tools.Catalog()
	}
	s := server.NewMCPServer("trailmark", config.Version,
		server.WithInstructions(tools.InstructionsFor(config.Tools)), server.WithToolCapabilities(false), server.WithLogging(), server.WithToolHandlerMiddleware(recovering))
	for _, t := range config.Tools {
		s.AddTool(declare(t), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			done := result(config.call(ctx, t, request))
			if config.TextOnly {
				done.StructuredContent = nil
			}
			return done, nil
		})
	}
	addGuide(s)
	return s
}

// recovering keeps the server up after a panic around a tool; Tool.Call sees to one within it.
// The library's own middleware would drop the stack.
func recovering(next server.ToolHandlerFunc) server.ToolHandlerFunc {
	return func(ctx context.Context, request mcp.CallToolRequest) (_ *mcp.CallToolResult, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("serving a tool panicked", "tool", request.Params.Name, "cause", cause, "stack", string(debug.Stack()))
				err = errors.New("the call failed by a fault in trailmark; please report it, with the stack that is in the log")
			}
		}()
		return next(ctx, request)
	}
}

func declare(t *tool.Tool) mcp.Tool {
	return mcp.Tool{Name: t.Name, Description: t.Doc, RawInputSchema: t.Schema(), Annotations: mcp.ToolAnnotation{
		ReadOnlyHint: new(t.ReadOnly), DestructiveHint: new(t.Destructive),
		IdempotentHint: new(t.Idempotent || t.ReadOnly), OpenWorldHint: new(t.OpenWorld),
	}}
}

func (c Config) call(ctx context.Context, t *tool.Tool, request mcp.CallToolRequest) (tool.Answer, error) {
	var args tool.Arguments
	if raw, err := json.Marshal(request.GetRawArguments()); err != nil || json.Unmarshal(raw, &args) != nil {
		return tool.Answer{}, errors.New("the arguments are not a JSON object; pass them by name")
	}
	caller := tool.Caller{Registry: c.Registry, Language: c.Language, Environment: c.Environment, Token: c.bearer, TextOnly: c.TextOnly}
	if client := server.ClientSessionFromContext(ctx); client != nil {
		caller.Client = session.Client(client.SessionID())
	}
	if caller.Client == "" && c.shared {
		caller.Client = session.Stateless
	}
	if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		ctx = session.WithProgress(ctx, progressSender(ctx, meta.ProgressToken))
	}
	if t.WaitsForModel {
		return t.Call(ctx, caller, args)
	}
	ctx, cancel := context.WithTimeout(ctx, c.Patience)
	defer cancel()
	answer, err := t.Call(ctx, caller, args)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil {
		err = fmt.Errorf("%w: %s took over %v, with any wait for a scan; ask again, or for less", err, t.Name, c.Patience)
	}
	return answer, err
}

// result reports a failure as a tool error, which the model sees, not as one of the protocol.
func result(answer tool.Answer, err error) *mcp.CallToolResult {
	if err != nil {
		return mcp.NewToolResultError(strings.ToValidUTF8(err.Error(), "\uFFFD"))
	}
	done := mcp.NewToolResultStructured(answer.Structured, answer.Text)
	done.IsError = answer.Failed
	if answer.Image != nil {
		done.Content = append(done.Content, picture(answer.Image))
	}
	return done
}

// picture gives SVG as a resource, since model APIs refuse it as an image.
func picture(image *tool.Image) mcp.Content {
	if image.MIMEType != render.SVG.MIMEType() {
		return mcp.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.MIMEType)
	}
	uri := url.URL{Scheme: "trailmark", Host: "pictures", Path: "/diagram.svg"}
	if image.Path != "" {
		uri = url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(image.Path))}
	}
	return mcp.NewEmbeddedResource(mcp.TextResourceContents{URI: uri.String(), MIMEType: image.MIMEType, Text: string(image.Data)})
}

// progressSender numbers its reports, since the protocol wants a value that only grows and
// each phase of a scan counts from zero. The message has the figures.
func progressSender(ctx context.Context, token mcp.ProgressToken) func(session.Progress) {
	const interval = 500 * time.Millisecond
	var sent int
	var last time.Time
	return func(p session.Progress) {
		if time.Since(last) < interval {
			return
		}
		sent, last = sent+1, time.Now()
		// A report that cannot be sent is no reason to stop the scan.
		_ = server.ServerFromContext(ctx).SendNotificationToClient(ctx, "notifications/progress",
			map[string]any{"progressToken": token, "progress": sent, "message": p.String()})
	}
}
