package main

import (
	"cmp"
	"context"
	"log"
	"os"

	"github.com/spf13/cobra"

	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

// executeMasked runs a command with the user's tokens hidden in its output, its logs and its error.
func executeMasked(ctx context.Context, root *cobra.Command) error {
	mask := tool.Caller{}.Mask
	stdout, stderr := &secret.Writer{To: os.Stdout, Mask: mask}, &secret.Writer{To: os.Stderr, Mask: mask}
	root.SetOut(stdout)
	root.SetErr(stderr)
	log.SetOutput(stderr) // also where log/slog writes
	err := cmp.Or(root.ExecuteContext(ctx), stdout.Flush(), stderr.Flush())
	return mask().Error(err)
}
