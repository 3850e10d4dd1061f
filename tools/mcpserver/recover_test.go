package mcpserver

import (
	"bytes"
	"context"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
)

func TestAPanicAroundAToolLogsItsStack(t *testing.T) {
	var logged bytes.Buffer
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	_, err := recovering(func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { panic("at fault") })(t.Context(), mcp.CallToolRequest{})
	if err == nil || !strings.Contains(logged.String(), "recover_test.go") {
		t.Errorf("got %v, and the log has %s", err, &logged)
	}
}
