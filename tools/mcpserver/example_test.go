package mcpserver_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/mcpserver"
	"github.com/trailmark-mcp/trailmark/tools/model"
)

// A program builds the server with settings and a model of its own. One that opens
// repositories must also call parse.ServeIfWorker first in main.
func Example() {
	settings := map[string]string{"SMART_DRAWIO_MODEL": "in-house"}
	env := tools.NewEnvironment(func(name string) string { return settings[name] })
	env.Model = model.Func(func(_ context.Context, r model.Request) (string, error) {
		fmt.Printf("%s is asked for %s\n", r.Model, r.Prompt)
		return `<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/></root></mxGraphModel>`, nil
	})
	registry, err := session.NewRegistry(session.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer registry.Shutdown()
	server := mcpserver.New(mcpserver.Config{Version: "1.0", Registry: registry, Environment: env})

	// mcpserver.ServeStdio would serve it. Here the client is in the same process.
	ctx := context.Background()
	c, err := client.NewInProcessClient(server)
	if err == nil {
		_, err = c.Initialize(ctx, mcp.InitializeRequest{})
	}
	if err != nil {
		log.Fatal(err)
	}
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{
		Name: "generate_drawio", Arguments: map[string]string{"prompt": "an empty page"},
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mcp.GetTextFromContent(result.Content[0]))
	// Output:
	// in-house is asked for an empty page
	// <mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/></root></mxGraphModel>
}
