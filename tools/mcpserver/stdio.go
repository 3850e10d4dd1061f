package mcpserver

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

// ServeStdio serves one client until its input ends, the context is cancelled or the
// parent process dies. Calls in progress are then cancelled. Only protocol goes to out.
func ServeStdio(ctx context.Context, s *server.MCPServer, in io.Reader, out, logs io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go stopWhenOrphaned(ctx, os.Getppid(), stop)

	stdio := server.NewStdioServer(s)
	// Calls that wait for one long scan must not hold up those about other repositories.
	server.WithWorkerPoolSize(32)(stdio)
	stdio.SetErrorLogger(log.New(logs, "trailmark: ", 0))
	if err := stdio.Listen(ctx, in, out); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// stopWhenOrphaned covers a parent that dies while another process holds our input open.
// It polls, because the signal that Linux offers for this also comes when only the
// parent's starting thread ends.
func stopWhenOrphaned(ctx context.Context, parent int, stop func()) {
	ticks := time.Tick(time.Second)
	for os.Getppid() == parent {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
	stop()
}
