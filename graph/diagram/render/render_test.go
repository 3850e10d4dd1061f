package render_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/graph/diagram/kroki"
	"github.com/trailmark-mcp/trailmark/graph/diagram/render"
)

const pngMagic = "\x89PNG\r\n\x1a\n"

// fakeKroki serves under /kroki, and fails in the way that a word of the diagram asks for.
type fakeKroki struct{ requests atomic.Int32 }

func (k *fakeKroki) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	k.requests.Add(1)
	body, _ := io.ReadAll(r.Body)
	has := func(word string) bool { return bytes.Contains(body, []byte(word)) }
	picture := func(of string) string {
		if path.Base(r.URL.Path) == "png" {
			return pngMagic + of
		}
		return `<svg aria-roledescription="` + of + `"></svg>`
	}
	fail := func(status int, message string) {
		switch accept := r.Header.Get("Accept"); {
		case has("pictured") || strings.HasPrefix(accept, "image/"):
			w.WriteHeader(status)
			fmt.Fprint(w, picture("error"))
		case has("plain") || accept != "application/json":
			http.Error(w, fmt.Sprintf("Error %d: %s", status, message), status)
		default:
			w.WriteHeader(status)
			fmt.Fprintf(w, `{"error":{"code":%d,"message":%q}}`, status, message)
		}
	}
	switch {
	case r.Method != http.MethodPost || path.Dir(r.URL.Path) != "/kroki/mermaid" || !strings.HasPrefix(r.Header.Get("Content-Type"), "text/plain"):
		fail(http.StatusNotFound, "no such route")
	case has("syntax"):
		fail(http.StatusBadRequest, "Parse error on line 2\n    at Worker.convert")
	case has("down"):
		fail(http.StatusServiceUnavailable, "Connection refused")
	case has("stall"):
		<-r.Context().Done()
	case has("moved"):
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	case has("portal"):
		fmt.Fprint(w, "<html>Sign in</html>")
	case has("old") || len(body) > engine.MaxCharacters:
		fmt.Fprint(w, picture("error"))
	default:
		fmt.Fprint(w, picture("flowchart"))
	}
}

func remote(t *testing.T, e *engine.Engine, timeout time.Duration) (render.Renderer, *fakeKroki) {
	t.Helper()
	fake := new(fakeKroki)
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	client, err := kroki.New(strings.Replace(server.URL, "//", "//user:secret@", 1)+"/kroki/", timeout, nil)
	if err != nil {
		t.Fatal(err)
	}
	return render.Renderer{Engine: e, Kroki: client}, fake
}

func noEngine() *engine.Engine {
	return engine.New(func() ([]byte, error) { return nil, engine.ErrMissing }, time.Minute)
}

func TestKrokiDrawsForABuildWithNoEngine(t *testing.T) {
	r, _ := remote(t, noEngine(), time.Minute)
	for format, want := range map[render.Format]string{render.PNG: pngMagic, render.SVG: "<svg"} {
		if picture, err := r.Draw(t.Context(), "graph TD\na", format); err != nil || !bytes.HasPrefix(picture.Data, []byte(want)) {
			t.Errorf("%s: got %q and %v", format, picture.Data, err)
		}
	}
}

func TestKrokiFailures(t *testing.T) {
	for _, c := range []struct {
		code, want string
		format     render.Format
		timeout    time.Duration
	}{
		{code: "syntax", want: "Kroki returned an error: 400 Parse error on line 2"},
		{code: "syntax plain", want: "Kroki returned an error: 400 Parse error on line 2"},
		{code: "syntax pictured", want: "Kroki returned an error: 400 Bad Request"},
		{code: "down", want: "Kroki returned an error: 503 Connection refused; is its Mermaid companion"},
		{code: "moved", want: "Kroki returned an error: 307"},
		{code: "portal", want: "Kroki returned an error: the reply is no PNG"},
		{code: "old", want: "Kroki returned an error: it drew a picture of a syntax error", format: render.SVG},
		{code: "stall", want: "Failed to call Kroki: ", timeout: 50 * time.Millisecond},
	} {
		r, fake := remote(t, noEngine(), cmp.Or(c.timeout, time.Minute))
		picture, err := r.Draw(t.Context(), c.code, cmp.Or(c.format, render.PNG))
		got := fmt.Sprint(err)
		if picture.Data != nil || !strings.HasPrefix(got, c.want) || strings.Contains(got, "secret") || strings.Contains(got, "Worker") || fake.requests.Load() > 1 {
			t.Errorf("%s: got %q after %d requests, want %q", c.code, got, fake.requests.Load(), c.want)
		}
	}
}

func TestKrokiIsNotSentWhatIsKnownToBeInvalid(t *testing.T) {
	r, fake := remote(t, noEngine(), time.Minute)
	if _, err := r.Draw(t.Context(), "graph TD\n"+strings.Repeat("a\n", engine.MaxCharacters), render.PNG); !strings.Contains(fmt.Sprint(err), "50000") || fake.requests.Load() > 0 {
		t.Errorf("oversized text gave %v", err)
	}
	r.Engine = enginetest.Engine(t)
	if _, err := r.Draw(t.Context(), "graph TD\na -> b", render.PNG); !strings.Contains(fmt.Sprint(err), "line 2") || fake.requests.Load() > 0 {
		t.Errorf("bad syntax gave %v", err)
	}
}

func TestBadKrokiAddresses(t *testing.T) {
	for _, address := range []string{"localhost:8000", "file:///tmp", "http://", "http://a b"} {
		if _, err := kroki.New(address, time.Second, nil); err == nil {
			t.Errorf("%q is accepted", address)
		}
	}
}

func TestDrawingInProcess(t *testing.T) {
	if _, err := (render.Renderer{Engine: noEngine()}).Draw(t.Context(), "graph TD\na", render.PNG); !strings.Contains(fmt.Sprint(err), "trailmark setup") {
		t.Errorf("with no engine got %v", err)
	}
	picture, err := render.Renderer{Engine: enginetest.Engine(t)}.Draw(t.Context(), "graph TD\na", render.PNG)
	if err != nil || !bytes.HasPrefix(picture.Data, []byte(pngMagic)) {
		t.Errorf("got %.20q and %v", picture.Data, err)
	}
}
