package mcpserver

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"sync"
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
	input := &endingReader{Reader: in, ended: make(chan struct{})}
	returned := make(chan error, 1)
	go func() { returned <- stdio.Listen(ctx, input, out); stop() }()
	select {
	case <-ctx.Done():
	case <-input.ended:
	}
	select {
	case err := <-returned:
		if !errors.Is(err, context.Canceled) {
			return err
		}
	case <-time.After(lastAnswers): // Listen waits for every call, also one that cannot be stopped
	}
	return nil
}

// lastAnswers is how long cancelled calls have to answer.
const lastAnswers = time.Second

// endingReader closes ended at the end of its input.
type endingReader struct {
	io.Reader
	ended chan struct{}
	once  sync.Once
}

func (r *endingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil {
		r.once.Do(func() { close(r.ended) })
	}
	return n, err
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
