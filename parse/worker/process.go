package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// errNotReached says that a worker died on an earlier request.
var errNotReached = errors.New("not reached")

const (
	startLimit    = time.Minute
	maxStderr     = 16 << 10                           // room for the stack of a crash
	stackExceeded = "runtime: goroutine stack exceeds" // the first words of a Go stack overflow
)

// process is the parent's side of one worker.
type process struct {
	cmd      *exec.Cmd
	requests io.Writer
	answers  io.Reader
	stderr   head
	dead     atomic.Bool
	stop     func() // kills the worker and waits for it, once

	mu             sync.Mutex
	sent, answered chan struct{} // closed when the latest call is that far
}

func start(ctx context.Context, memoryCap uint64) (*process, error) {
	if os.Getenv(marker) != "" {
		return nil, errors.New("a parser worker ran the whole program; main must call parse.ServeIfWorker first")
	}
	p, err := launch(ctx, memoryCap)
	if err != nil {
		return nil, fmt.Errorf("cannot start a parser worker: %w", err)
	}
	timer := time.AfterFunc(startLimit, p.kill)
	defer timer.Stop()
	build := make([]byte, len(ir.Build()))
	if _, err := io.ReadFull(p.answers, build); err != nil || string(build) != ir.Build() {
		p.stop()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("a parser worker did not start as this build (%s); if the program was replaced, restart it", p.lastWords())
	}
	return p, nil
}

func launch(ctx context.Context, memoryCap uint64) (*process, error) {
	path, err := ir.Executable()
	if err != nil {
		return nil, err
	}
	done := make(chan struct{})
	close(done)
	p := &process{cmd: exec.CommandContext(ctx, path), sent: done, answered: done}
	p.cmd.Args[0] = os.Args[0]
	// A second thread lets the worker watch its stdin and its memory during a parse. Little
	// survives a file, so it collects rarely.
	p.cmd.Env = append(os.Environ(), fmt.Sprint(marker, "=", memoryCap), "GOMAXPROCS=2", "GOGC=400", "GOTRACEBACK=single")
	p.cmd.Stderr = &p.stderr
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if p.answers, err = p.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	p.stop = sync.OnceFunc(func() {
		p.dead.Store(true)
		p.kill()
		_ = p.cmd.Wait() // the outcome is in ProcessState
	})
	return p, p.cmd.Start()
}

func (p *process) kill() { _ = p.cmd.Process.Kill() }

// call sends a request without waiting for the answers to earlier ones, then awaits its own.
func (p *process) call(request []byte, files int, limit time.Duration) ([]Outcome, error) {
	sent, answered := make(chan struct{}), make(chan struct{})
	p.mu.Lock()
	maySend, mayRead := p.sent, p.answered
	p.sent, p.answered = sent, answered
	p.mu.Unlock()
	go func() {
		<-maySend
		_, _ = p.requests.Write(request) // if the worker is gone, the reader finds out why
		close(sent)
	}()
	defer func() { close(answered); <-sent }()

	if <-mayRead; p.dead.Load() {
		return nil, errNotReached
	}
	timer := time.AfterFunc(limit, p.kill)
	outcomes, err := readAnswer(p.answers, files)
	inTime := timer.Stop()
	if err == nil && inTime {
		return outcomes, nil
	}
	p.stop()
	switch code := p.cmd.ProcessState.ExitCode(); {
	case err == nil:
		return outcomes, nil
	case !inTime:
		return nil, fmt.Errorf("%w after %s", ErrTimedOut, limit.Round(time.Second))
	case code == exitOverCap || code == syntax.ExitOutOfMemory:
		return nil, ErrOutOfMemory
	case strings.HasPrefix(p.lastWords(), stackExceeded):
		return nil, ErrTooDeep
	}
	return nil, fmt.Errorf("%w: %s", ErrCrashed, p.lastWords())
}

// lastWords says how a stopped worker ended.
func (p *process) lastWords() string {
	if line, _, _ := strings.Cut(strings.TrimSpace(string(p.stderr)), "\n"); line != "" {
		return strings.ToValidUTF8(line[:min(len(line), 200)], "?")
	}
	return p.cmd.ProcessState.String()
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(text []byte) (int, error) {
	*h = append(*h, text[:min(len(text), maxStderr-len(*h))]...)
	return len(text), nil
}
