// Package worker lowers files in child processes, so that input which aborts,
// stalls or exhausts a native parser costs one file and not the scan.
//
// A worker is this same program, started again with a marker in its environment. It
// reads requests from stdin, answers them in order on stdout, and exits as soon as
// stdin ends, even in the middle of a file: so it never outlives its parent.
package worker

import (
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// marker names the variable that makes a process a worker. It holds the memory cap.
const marker = "TRAILMARK_WORKER"

const (
	exitOverCap = 87
	maxStack    = 256 << 20
)

// Serve returns at once, unless this process was started as a worker: then it serves,
// and exits. The languages must be those that the parent gave its Pool.
func Serve(languages []*ir.Language) {
	memoryCap, err := strconv.ParseUint(os.Getenv(marker), 10, 64)
	if err != nil {
		return
	}
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(int64(memoryCap / 4))
	in, out := pipe(os.Stdin), pipe(os.Stdout)
	os.Stdout = nil // a stray print fails, rather than reach the pipe

	requests := make(chan [][]byte, depth)
	go receive(in, requests)
	var busy atomic.Bool
	wake := make(chan struct{}, 1)
	go enforce(memoryCap, &busy, wake)
	for answer := []byte(ir.Build()); ; {
		if _, err := out.Write(answer); err != nil {
			os.Exit(0)
		}
		request := <-requests
		busy.Store(true)
		select {
		case wake <- struct{}{}:
		default:
		}
		answer = appendAnswer(answer[:0], request, languages)
		busy.Store(false)
	}
}

// receive always has room for the next request, so it is reading when stdin ends.
func receive(in io.Reader, requests chan<- [][]byte) {
	for {
		request, err := readMessage(in)
		if err != nil {
			os.Exit(0)
		}
		requests <- request
	}
}

// enforce sleeps while the worker waits, which one that is kept does for long.
func enforce(memoryCap uint64, busy *atomic.Bool, wake <-chan struct{}) {
	for range wake {
		for again := true; again; again = busy.Load() {
			if time.Sleep(50 * time.Millisecond); memoryInUse() > memoryCap {
				os.Exit(exitOverCap)
			}
		}
	}
}

// memoryInUse returns the resident size where the system tells it, and otherwise what
// the Go runtime holds. The parser's own allocator has a cap on every system.
func memoryInUse() uint64 {
	statm, _ := os.ReadFile("/proc/self/statm")
	if fields := strings.Fields(string(statm)); len(fields) > 1 {
		if pages, err := strconv.ParseUint(fields[1], 10, 64); err == nil {
			return pages * uint64(os.Getpagesize())
		}
	}
	held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(held)
	return held[0].Value.Uint64() - held[1].Value.Uint64()
}
