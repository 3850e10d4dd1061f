package mcpserver

import (
	"regexp"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

func TestThePromptNamesOnlyWhatIsServed(t *testing.T) {
	s, _ := newServer(t, 0)
	prompt := string(request(t.Context(), t, s, "prompts/get", `{"name":"generate_mermaid_canonical"}`))
	style := string(request(t.Context(), t, s, "resources/read", `{"uri":"mermaid://styles/blue-flowchart"}`))
	if !strings.Contains(prompt, tools.StyleURI) || !strings.Contains(style, `"text/plain"`) || !strings.Contains(style, `"flowchart LR\n`) {
		t.Errorf("got %s\nand %s", prompt, style)
	}
	for _, class := range strings.Fields("ui agent tool external artifact note") {
		if !strings.Contains(style, "classDef "+class+" ") {
			t.Errorf("the style lacks the class %s", class)
		}
	}
	listed := string(request(t.Context(), t, s, "tools/list", "{}"))
	for _, name := range regexp.MustCompile(`[a-z]+_[a-z_]+`).FindAllString(tools.Prompt, -1) {
		if !strings.Contains(listed, `"`+name+`"`) {
			t.Errorf("the prompt names %s, which is no tool or parameter", name)
		}
	}
}

func TestAPictureIsImageContent(t *testing.T) {
	answer := tool.Answer{Text: "Saved", Structured: []byte("{}"), Image: &tool.Image{MIMEType: "image/png", Data: []byte("PNG")}}
	content := result(answer, nil).Content
	if image, ok := content[len(content)-1].(mcp.ImageContent); !ok || len(content) != 2 || image.Data != "UE5H" || image.MIMEType != "image/png" {
		t.Errorf("got %+v", content)
	}
}
