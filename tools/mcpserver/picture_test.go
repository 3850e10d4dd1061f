package mcpserver

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/tools"
)

func TestSVGIsAResourceAndPNGAnImage(t *testing.T) {
	enginetest.Engine(t)
	_, registry := newServer(t, 0)
	s := New(Config{Registry: registry, Environment: tools.NewEnvironment(func(string) string { return "" })})
	request(t.Context(), t, s, "tools/call", opening(t))
	for tool, args := range map[string]string{"diagram": "", "render_mermaid": `,"mermaid":"graph TD; A","title":"é"`} {
		for format, want := range map[string]string{"png": "image image/png", "svg": "resource image/svg+xml"} {
			var got struct {
				Content []struct {
					Type, MIMEType string
					Resource       struct{ URI, MIMEType, Text string }
				}
			}
			wire := request(t.Context(), t, s, "tools/call", fmt.Sprintf(`{"name":%q,"arguments":{"format":%q%s}}`, tool, format, args))
			if json.Unmarshal(wire, &got) != nil || len(got.Content) != 2 {
				t.Fatalf("%s gave %.300s", tool, wire)
			}
			block := got.Content[1]
			if block.Type+" "+block.MIMEType+block.Resource.MIMEType != want || strings.Contains(block.Resource.Text, "<svg") != (format == "svg") {
				t.Errorf("%s as %s gave %.100v", tool, format, block)
			}
			if tool == "render_mermaid" && format == "svg" {
				uri, err := url.Parse(block.Resource.URI)
				if err != nil {
					t.Fatal(err)
				}
				if saved, err := os.ReadFile(filepath.FromSlash(uri.Path)); uri.Scheme != "file" || string(saved) != block.Resource.Text {
					t.Errorf("%s is not the saved file: %v", uri, err)
				}
			}
		}
	}
}
