package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

func newServer(t *testing.T, patience time.Duration) (*server.MCPServer, *session.Registry) {
	registry, err := session.NewRegistry(session.Config{CacheDir: t.TempDir(), StateDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(registry.Shutdown)
	return New(Config{Version: "test", Registry: registry, Patience: patience}), registry
}

// request returns the result of one JSON-RPC request as it would go on the wire.
func request(ctx context.Context, t *testing.T, s *server.MCPServer, method, params string) json.RawMessage {
	t.Helper()
	wire, err := json.Marshal(s.HandleMessage(ctx, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)))
	var response struct{ Result json.RawMessage }
	if err != nil || json.Unmarshal(wire, &response) != nil || response.Result == nil {
		t.Fatalf("%s gave %s, %v", method, wire, err)
	}
	return response.Result
}

func TestToolListIsUnchanged(t *testing.T) {
	const path = "testdata/tools.json"
	s, _ := newServer(t, 0)
	var got bytes.Buffer
	if err := json.Indent(&got, append(request(t.Context(), t, s, "tools/list", "{}"), '\n'), "", "  "); err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(path, got.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("tools/list differs from %s (%v); if that is intended, run go test ./tools ./tools/mcpserver -update", path, err)
	}
}

// TestEveryClientAcceptsTheList decodes schemas strictly into the subset that all clients
// take, so a union, a list of types, a true schema or an array without items fails.
func TestEveryClientAcceptsTheList(t *testing.T) {
	type property struct {
		Type, Description string
		Enum              []string
		Default           json.RawMessage
		Items             *property
		Values            *property `json:"additionalProperties"`
	}
	var list struct {
		Tools []struct {
			Name, Description string
			Annotations       map[string]bool
			InputSchema       struct {
				Type                 string
				Properties           map[string]property
				Required             []string
				AdditionalProperties bool
			}
		}
	}
	s, _ := newServer(t, 0)
	wire := request(t.Context(), t, s, "tools/list", "{}")
	decoder := json.NewDecoder(bytes.NewReader(wire))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&list); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d tools in %d bytes", len(list.Tools), len(wire))
	if len(list.Tools) != len(tools.Catalog()) || len(list.Tools) >= 80 || len(wire) >= 24_000 || len(tools.Instructions) > 2048 {
		t.Errorf("%d tools in %d bytes, with %d bytes of instructions", len(list.Tools), len(wire), len(tools.Instructions))
	}
	for _, tool := range list.Tools {
		if len(tool.Name) >= 40 || len(tool.Description) >= 1024 || len(tool.Annotations) != 4 || tool.InputSchema.Type != "object" {
			t.Errorf("%s breaks a limit: %+v", tool.Name, tool)
		}
		for name, p := range tool.InputSchema.Properties {
			if !slices.Contains([]string{"string", "integer", "number", "boolean"}, p.Type) && (p.Type != "array" || p.Items == nil) && (p.Type != "object" || p.Values == nil) {
				t.Errorf("%s: %s has the type %q", tool.Name, name, p.Type)
			}
		}
	}
}

// opening returns the parameters of a call that opens a new repository.
func opening(t *testing.T) string {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "m.go"), []byte("package m\nfunc f() {}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`{"name":"open_repository","arguments":{"repo_path":%q}}`, root)
}

func TestScanOutlivesAnImpatientCall(t *testing.T) {
	params := opening(t)
	impatient, registry := newServer(t, -time.Second) // its deadline has always passed
	if got := string(request(t.Context(), t, impatient, "tools/call", params)); !strings.Contains(got, "still scanning") ||
		!strings.Contains(got, `"scanning":true`) || strings.Contains(got, "isError") {
		t.Fatalf("got %s", got)
	}
	got := request(t.Context(), t, New(Config{Registry: registry}), "tools/call", `{"name":"graph_summary"}`)
	if !strings.Contains(string(got), `"functions":1`) {
		t.Errorf("afterwards: %s", got)
	}
}

func TestCancelledOpenLeavesNoSession(t *testing.T) {
	params := opening(t)
	s, registry := newServer(t, 0)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := request(ctx, t, s, "tools/call", params); !strings.Contains(string(got), `"isError":true`) || len(registry.Sessions("")) > 0 {
		t.Errorf("got %s", got)
	}
}

// listener is a client's session that keeps its notifications.
type listener chan mcp.JSONRPCNotification

func (listener) Initialize()                                           {}
func (listener) Initialized() bool                                     { return true }
func (listener) SessionID() string                                     { return "listener" }
func (l listener) NotificationChannel() chan<- mcp.JSONRPCNotification { return l }

func TestProgressReachesTheClient(t *testing.T) {
	s, _ := newServer(t, 0)
	s.AddTool(mcp.NewTool("slow"), func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		progressSender(ctx, r.Params.Meta.ProgressToken)(session.Progress{Phase: parse.Parsing, Done: 3, Total: 9})
		return mcp.NewToolResultText("done"), nil
	})
	heard := make(listener, 1)
	request(s.WithContext(t.Context(), heard), t, s, "tools/call", `{"name":"slow","_meta":{"progressToken":"p"}}`)
	close(heard)
	wire, err := json.Marshal(<-heard)
	for _, want := range []string{`"notifications/progress"`, `"progressToken":"p"`, `"progress":1`, "parsing"} {
		if err != nil || !strings.Contains(string(wire), want) {
			t.Errorf("%s lacks %s: %v", wire, want, err)
		}
	}
}

func TestServingEndsWithItsInput(t *testing.T) {
	s, _ := newServer(t, 0)
	var out bytes.Buffer
	if err := ServeStdio(t.Context(), s, strings.NewReader("not json\n"), &out, io.Discard); err != nil || !json.Valid(out.Bytes()) {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestServingEndsThoughACallDoesNot(t *testing.T) {
	s, started := server.NewMCPServer("test", "1"), make(chan struct{})
	s.AddTool(mcp.NewTool("stuck"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		close(started)
		<-t.Context().Done()
		return mcp.NewToolResultText("late"), nil
	})
	in, client := io.Pipe()
	go func() {
		fmt.Fprintln(client, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"stuck"}}`)
		<-started
		client.Close()
	}()
	if err := ServeStdio(t.Context(), s, in, io.Discard, io.Discard); err != nil {
		t.Error(err)
	}
}

func TestOrphanStops(t *testing.T) {
	stopped := false
	stopWhenOrphaned(t.Context(), os.Getppid()+1, func() { stopped = true })
	if !stopped {
		t.Error("a changed parent did not stop the server")
	}
}

func TestATextOnlyServerSendsNoStructure(t *testing.T) {
	_, registry := newServer(t, 0)
	for _, textOnly := range []bool{false, true} {
		wire := request(t.Context(), t, New(Config{Registry: registry, TextOnly: textOnly}), "tools/call", opening(t))
		if !bytes.Contains(wire, []byte("opened session")) || bytes.Contains(wire, []byte("structuredContent")) == textOnly {
			t.Errorf("text only %t: got %s", textOnly, wire)
		}
	}
}
