package mcpserver

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/trailmark-mcp/trailmark/tools"
)

// addGuide offers the prompt for drawing a project, and the style that it names.
func addGuide(s *server.MCPServer) {
	s.AddPrompt(mcp.NewPrompt(tools.PromptName, mcp.WithPromptDescription(tools.PromptDescription)),
		func(context.Context, mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			message := mcp.NewPromptMessage(mcp.RoleUser, mcp.NewTextContent(tools.Prompt))
			return mcp.NewGetPromptResult(tools.PromptDescription, []mcp.PromptMessage{message}), nil
		})

	const plainText = "text/plain"
	s.AddResource(mcp.NewResource(tools.StyleURI, "blue-flowchart", mcp.WithResourceDescription(tools.StyleDescription), mcp.WithMIMEType(plainText)),
		func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: tools.StyleURI, MIMEType: plainText, Text: tools.Style}}, nil
		})
}
