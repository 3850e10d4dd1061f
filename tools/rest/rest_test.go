package rest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/mcpserver"
	"github.com/trailmark-mcp/trailmark/tools/rest"
)

const token = "a-token-of-some-length-0123456789"

type server struct {
	t           *testing.T
	url, cache  string
	credentials http.Header
}

// serve mounts the routes as trailmark serve does.
func serve(t *testing.T, variables map[string]string) *server {
	registry, err := session.NewRegistry(session.Config{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	env := tools.NewEnvironment(func(name string) string { return variables[name] })
	env.CacheDir = t.TempDir()
	access := mcpserver.Access{Token: token}
	listener, err := access.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() {
		done <- mcpserver.ServeHTTP(ctx, listener, mcpserver.HTTPConfig{
			Config: mcpserver.Config{Registry: registry}, Access: access, Logs: io.Discard,
			Routes: map[string]http.Handler{rest.Prefix: rest.Handler(env)},
		})
	}()
	t.Cleanup(func() { stop(); <-done; registry.Shutdown() })
	return &server{t, "http://" + listener.Addr().String() + rest.Prefix, env.CacheDir, http.Header{"Authorization": {"Bearer " + token}}}
}

func (s *server) expect(method, path, body string, status int, says ...string) string {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header = s.credentials
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	got, _ := io.ReadAll(response.Body)
	for _, text := range append(says, "") {
		if response.StatusCode != status || !strings.Contains(string(got), text) {
			s.t.Fatalf("%s %s gives %d %s; want %d and %s", method, path, response.StatusCode, got, status, text)
		}
	}
	return string(got)
}

func TestAFixIsRecordedUntilCleanup(t *testing.T) {
	enginetest.Engine(t)
	s := serve(t, nil)
	s.expect("GET", "logs", "", 200, `{"success":true,"logs":[]}`)
	s.expect("POST", "validate", `{"code":"graph TD\nA -> B"}`, 200, `{"success":true,"validation":{"valid":false,`, `"line":2`)
	s.expect("POST", "fix", `{"code":"graph TD; A"}`, 200, `"finalCode":"graph TD; A","attempts":0`)
	s.expect("POST", "fix", `{"code":"graph TD\nA -->"}`, 400, `"success":false`, "TRAILMARK_MODEL")

	var fix struct{ RequestID, FinalCode string }
	if err := json.Unmarshal([]byte(s.expect("POST", "fix", `{"code":"graph TD\nA -> B"}`, 200)), &fix); err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(s.cache, "fixes", fix.RequestID)
	for name, want := range map[string]string{"original.mmd": "graph TD\nA -> B", "working.mmd": "graph TD\nA --> B\n"} {
		if got, err := os.ReadFile(filepath.Join(folder, name)); string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
	s.expect("DELETE", "cleanup/"+fix.RequestID, "", 200, `{"success":true,"message":"Cleanup completed"}`)
	if _, err := os.Stat(folder); err == nil {
		t.Error("the copies are still there")
	}
	logs := s.expect("GET", "logs/"+fix.RequestID, "", 200, `"level":"info","category":"file","requestId":"`+fix.RequestID+`","message":"Original file created"`, "Cleanup completed")
	if strings.Count(logs, "Original file") != 1 || strings.Count(s.expect("GET", "logs", "", 200), "Original file") != 3 {
		t.Errorf("records are mixed up: %s", logs)
	}
}

func TestTheModelIsRetriedAndItsKeyStaysSecret(t *testing.T) {
	enginetest.Engine(t)
	const key = "sk-secret-0123456789"
	var calls atomic.Int32
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch calls.Add(1) {
		case 1:
			http.Error(w, "slow down, "+key, http.StatusTooManyRequests)
		case 2:
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"graph TD\nA --> B"},"finish_reason":"stop"}]}`+"\n\n")
		default:
			fmt.Fprint(w, `data: {"choices":[{"delta":{"content":"`+key+`"},"finish_reason":"stop"}]}`+"\n\n")
		}
	}))
	defer provider.Close()
	s := serve(t, map[string]string{"OPENAI_API_KEY": key, "OPENAI_BASE_URL": provider.URL, "TRAILMARK_MODEL": "m"})
	seen := s.expect("POST", "fix", `{"code":"graph TD\nA -->"}`, 200, `"attempts":2`, `"method":"model"`)
	failed := s.expect("POST", "fix", `{"code":"graph TD\nA -->","maxAttempts":2}`, 400, `"errors":["Maximum number of attempts reached"`)
	seen += s.expect("GET", "logs/"+key, "", 400, "****")
	if seen += failed + s.expect("GET", "logs", "", 200, "HTTP 429"); strings.Contains(seen, key) || strings.Contains(seen, "slow down") || strings.Contains(failed, "finalCode") {
		t.Error(seen)
	}
}

func TestBadRequests(t *testing.T) {
	s := serve(t, nil)
	for _, body := range []string{"", "{", "[]", "{}", `{"code":7}`, `{"code":"a","extra":1}`, `{"code":"a","maxAttempts":0}`, `{"code":"a","maxAttempts":101}`} {
		s.expect("POST", "fix", body, 400, `{"success":false,"errors":["`)
	}
	s.expect("POST", "validate", `{"code":"`+strings.Repeat("x", 1<<20)+`"}`, 413, `"success":false`)
	for _, id := range []string{"x", "1718360000000-ABC", "1718360000000-abc123def456/x", "1718360000000-..%2F..%2Fabcdef"} {
		s.expect("GET", "logs/"+id, "", 400, "not a request id")
		s.expect("DELETE", "cleanup/"+id, "", 400, "not a request id")
	}
	s.expect("GET", "logs/1718360000000-abc123def456", "", 200, `"logs":[]`)
	s.expect("GET", "fix", "", 405, "use POST")
	s.expect("GET", "other", "", 404, `"success":false`)

	s.credentials.Set("Origin", "https://elsewhere.invalid")
	s.expect("GET", "logs", "", 403)
	s.credentials = http.Header{}
	s.expect("GET", "logs", "", 401)
}
