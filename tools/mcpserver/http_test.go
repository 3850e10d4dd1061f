package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
)

var crowdTime = flag.Duration("crowd", 0, "how long TestCrowd goes on after each client's first round")

// serve starts a server on a port of its own, and returns its URL.
func serve(t *testing.T, config HTTPConfig) string {
	registry, err := session.NewRegistry(session.Config{CacheDir: t.TempDir(), StateDir: t.TempDir(), Watch: true})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := config.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	config.Registry, config.Logs = registry, t.Output()
	ended := make(chan error)
	go func() { ended <- ServeHTTP(t.Context(), listener, config) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
		registry.Shutdown()
	})
	return "http://" + listener.Addr().String()
}

type visitor struct {
	*client.Client
	ctx context.Context
}

func visit(t *testing.T, url string, stateless bool) visitor {
	t.Helper()
	wire, err := transport.NewStreamableHTTP(url + Path)
	if err != nil {
		t.Fatal(err)
	}
	var options []client.ClientOption
	if !stateless {
		options = append(options, client.WithProtocolVersion("2025-11-25"))
	}
	v := visitor{client.NewClient(wire, options...), t.Context()}
	if err = v.Start(v.ctx); err == nil {
		_, err = v.Initialize(v.ctx, mcp.InitializeRequest{})
	}
	if err != nil || (wire.GetSessionId() == "") != stateless {
		t.Fatalf("the handshake gave session %q, %v", wire.GetSessionId(), err)
	}
	return v
}

type reply struct {
	SessionID    string                `json:"session_id"`
	RepoPath     string                `json:"repo_path"`
	Closed       bool                  `json:"closed"`
	OpenSessions []reply               `json:"open_sessions"`
	Result       []struct{ ID string } `json:"result"`
}

func (v visitor) ask(tool string, pairs ...string) (got reply, err error) {
	args := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0]] = pair[1]
	}
	result, err := v.CallTool(v.ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return got, err
	} else if result.IsError {
		return got, errors.New(mcp.GetTextFromContent(result.Content[0]))
	}
	structured, err := json.Marshal(result.StructuredContent)
	return got, errors.Join(err, json.Unmarshal(structured, &got))
}

func writeCaller(root, caller string) error {
	return os.WriteFile(filepath.Join(root, "m.go"), fmt.Appendf(nil, "package m\nimport \"example.com/lib\"\nfunc save() {}\nfunc %s() { save(); lib.Shared() }\n", caller), 0o644)
}

func (v visitor) open(t *testing.T, caller string) reply {
	t.Helper()
	root := t.TempDir()
	if err := writeCaller(root, caller); err != nil {
		t.Fatal(err)
	}
	opened, err := v.ask("open_repository", "repo_path", root)
	if err != nil {
		t.Fatal(err)
	}
	return opened
}

func (v visitor) seesCaller(sessionID, want string) error {
	got, err := v.ask("callers_of", "name", "save", "session_id", sessionID)
	if err == nil && (len(got.Result) != 1 || got.Result[0].ID != "m:"+want) {
		return fmt.Errorf("got %+v; want the caller %s", got, want)
	}
	return err
}

func TestClientsAreKeptApart(t *testing.T) {
	url := serve(t, HTTPConfig{})
	a, b, c, d := visit(t, url, false), visit(t, url, false), visit(t, url, true), visit(t, url, true)
	ofA, _, ofC, _ := a.open(t, "a"), b.open(t, "b"), c.open(t, "c"), d.open(t, "d")
	if err := errors.Join(a.seesCaller("", "a"), b.seesCaller("", "b"), c.seesCaller(ofC.SessionID, "c")); err != nil {
		t.Error(err)
	}
	for v, own := range map[visitor]string{a: ofA.SessionID, c: ofC.SessionID} {
		if got, err := v.ask("current_repository", "session_id", own); err != nil || len(got.OpenSessions) != 1 || got.OpenSessions[0].SessionID != own {
			t.Errorf("the owner of %s lists %+v, %v", own, got, err)
		}
	}
	if err := d.seesCaller("", "d"); err == nil || !strings.Contains(err.Error(), "pass the session_id") {
		t.Errorf("a stateless request without session_id gave %v", err)
	}
	if got, err := d.ask("close_repository"); err != nil || got.Closed {
		t.Errorf("a stateless close without session_id gave %+v, %v", got, err)
	}
	if err := a.Close(); err != nil {
		t.Fatal(err)
	}
	if err := c.seesCaller(ofA.SessionID, "a"); err == nil || !strings.Contains(err.Error(), "unknown session") {
		t.Errorf("the session of a client that left gave %v", err)
	}
	if err := b.seesCaller("", "b"); err != nil {
		t.Error(err)
	}
}

func TestRoutesShareTheChecks(t *testing.T) {
	url := serve(t, HTTPConfig{Access: Access{Token: "secret"}, Routes: map[string]http.Handler{"/extra/": http.HandlerFunc(health)}})
	for _, c := range []struct {
		method, path, token, session, says string
		want                               int
	}{
		{"GET", healthPath, "", "", `"status":"healthy","timestamp":`, 200},
		{"GET", "/extra/x", "secret", "", "healthy", 200},
		{"GET", "/extra/x", "", "", TokenVariable, 401},
		{"POST", Path, "", "", TokenVariable, 401},
		{"POST", Path, "secret", "", `"result"`, 200},
		{"POST", Path, "secret", "made-up", "terminated", 404},
		{"GET", Path, "secret", "made-up", "initialize", 404},
		{"GET", Path, "secret", "", "POST", 405},
	} {
		r, _ := http.NewRequestWithContext(t.Context(), c.method, url+c.path, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"ping"}`))
		r.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Mcp-Session-Id": {c.session}, "Content-Type": {"application/json"}}
		response, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		if response.Body.Close(); response.StatusCode != c.want || !strings.Contains(string(body), c.says) {
			t.Errorf("%+v gave %d %s", c, response.StatusCode, body)
		}
	}
}

func TestStatelessClientCannotCancelAnother(t *testing.T) {
	var passed []string
	handler := (&clients{}).keepApart(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		passed = append(passed, string(body))
	}))
	long := `{"method":"tools/call","params":"` + strings.Repeat("x", 40<<10) + `"}`
	for _, body := range []string{`{"method":"notifications/cancelled","params":{"requestId":1}}`, long, "not json"} {
		handler.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, Path, strings.NewReader(body)))
	}
	if !slices.Equal(passed, []string{long, "not json"}) {
		t.Errorf("passed on %.80q", passed)
	}
}

func TestToolsets(t *testing.T) {
	listed, err := tools.Select([]string{" Quality"})
	if err != nil {
		t.Fatal(err)
	}
	v := visit(t, serve(t, HTTPConfig{Config: Config{Tools: listed}}), true)
	list, err := v.ListTools(t.Context(), mcp.ListToolsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{"open_repository": true, "complexity_hotspots": true, "callers_of": false} {
		got := slices.ContainsFunc(list.Tools, func(tool mcp.Tool) bool { return tool.Name == name })
		if got != want || strings.Contains(tools.InstructionsFor(listed), name) != want {
			t.Errorf("%s is listed: %v; or the instructions disagree", name, got)
		}
	}
	if _, err := tools.Select([]string{"navigatoin"}); err == nil || !strings.Contains(err.Error(), "navigation") {
		t.Errorf("a misspelt set gave %v", err)
	}
}

// round opens a repository, edits it, asks about it, joins it to a library that all clients open, and closes both.
func (v visitor) round(root, library, caller string, stateless bool) error {
	if err := writeCaller(root, caller+"_before"); err != nil {
		return err
	}
	opened, err := v.ask("open_repository", "repo_path", root)
	if err != nil {
		return err
	}
	id := ""
	if stateless {
		id = opened.SessionID
	}
	if err := errors.Join(v.seesCaller(id, caller+"_before"), writeCaller(root, caller), v.seesCaller(id, caller)); err != nil {
		return err
	}
	shared, err := v.ask("open_repository", "repo_path", library)
	if err != nil {
		return err
	}
	both := ""
	if stateless {
		both = id + "," + shared.SessionID
	}
	joined, err := v.ask("callers_of", "name", "@"+filepath.Base(library)+"/Shared", "session_id", both)
	_, closeErr := v.ask("close_repository", "session_id", shared.SessionID)
	if len(joined.Result) != 1 || !strings.HasSuffix(joined.Result[0].ID, "m:"+caller) || closeErr != nil {
		return errors.Join(fmt.Errorf("the library's callers are %+v; want %s", joined, caller), err, closeErr)
	}
	current, err := v.ask("current_repository", "session_id", id)
	closed, closeErr := v.ask("close_repository", "session_id", id)
	if len(current.OpenSessions) != 1 || current.SessionID != opened.SessionID || !closed.Closed || closed.SessionID != opened.SessionID {
		return errors.Join(fmt.Errorf("opened %+v, listed %+v and closed %+v", opened, current, closed), err, closeErr)
	}
	return nil
}

func liveHeap() uint64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only moves pooled buffers aside
	runtime.ReadMemStats(&m)
	return m.HeapAlloc
}

// TestCrowd is meant for the race detector too: go test -race -run Crowd -crowd 1m.
// Sessions are released all the while, so that release races with every other step.
func TestCrowd(t *testing.T) {
	const clients, slack = 32, 2 << 20
	url := serve(t, HTTPConfig{Idle: 20 * time.Millisecond})
	library := t.TempDir()
	if err := os.CopyFS(library, fstest.MapFS{
		"go.mod": {Data: []byte("module example.com/lib\n")}, "lib.go": {Data: []byte("package lib\nfunc Shared() {}\n")},
	}); err != nil {
		t.Fatal(err)
	}
	if err := visit(t, url, false).round(t.TempDir(), library, "warm", false); err != nil {
		t.Fatal(err)
	}
	before, end := liveHeap(), time.Now().Add(*crowdTime)
	var running sync.WaitGroup
	var rounds atomic.Int64
	for i := range clients {
		stateless, root := i%2 == 1, t.TempDir()
		v := visit(t, url, stateless)
		running.Go(func() {
			defer v.Close()
			for n := 0; n == 0 || time.Now().Before(end); n++ {
				if err := v.round(root, library, fmt.Sprintf("client%d_round%d", i, n), stateless); err != nil {
					t.Errorf("client %d: %v", i, err)
					return
				}
				rounds.Add(1)
			}
		})
	}
	running.Wait()
	http.DefaultClient.CloseIdleConnections()
	after := liveHeap()
	t.Logf("%d rounds; the live heap was %d KiB, and is %d KiB", rounds.Load(), before>>10, after>>10)
	if after > before+slack {
		t.Error("memory did not fall back")
	}
}
