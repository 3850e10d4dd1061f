// Package worker lowers files in child processes, so that input which aborts,
// stalls or exhausts a native parser costs one file and not the scan.
//
// A worker is this same program, started again with a marker in its environment. It
// reads requests from stdin, answers them in order on stdout, and exits as soon as
// stdin ends, even in the middle of a file: so it never outlives its parent.
package worker

import (
	"bufio"
	"encoding/binary"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// marker names the variable that makes a process a worker. It holds the memory cap.
const marker = "TRAILMARK_WORKER"

const (
	exitOverCap = 87
	maxStack    = 256 << 20
	// A request starts with three numbers: the language and the sizes of path and source.
	// An answer starts with one, its size.
	numberSize = 4
)

type request struct {
	language int // a position in the list that both sides have
	path     string
	src      []byte
}

// Serve returns at once, unless this process was started as a worker: then it serves,
// and exits. The languages must be those that the parent gave its Pool.
func Serve(languages []*ir.Language) {
	memoryCap, err := strconv.ParseUint(os.Getenv(marker), 10, 64)
	if err != nil {
		return
	}
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(int64(memoryCap / 4))
	out := os.Stdout
	os.Stdout = nil // a stray print fails, rather than reach the pipe

	requests := make(chan request, depth)
	go receive(bufio.NewReaderSize(os.Stdin, 64<<10), requests)
	go enforce(memoryCap)
	for answer := []byte(ir.Build()); ; {
		if _, err := out.Write(answer); err != nil {
			os.Exit(0)
		}
		r := <-requests
		answer = languages[r.language].Lower(r.path, r.src).Append(answer[:numberSize])
		binary.NativeEndian.PutUint32(answer, uint32(len(answer)-numberSize))
	}
}

// receive always has room for the next request, so it is reading when stdin ends.
func receive(in io.Reader, requests chan<- request) {
	for {
		var head [3]uint32
		if binary.Read(in, binary.NativeEndian, head[:]) != nil {
			os.Exit(0)
		}
		body := make([]byte, head[1]+head[2])
		if _, err := io.ReadFull(in, body); err != nil {
			os.Exit(0)
		}
		requests <- request{int(head[0]), string(body[:head[1]]), body[head[1]:]}
	}
}

func (r request) send(out io.Writer) error {
	var head []byte
	for _, n := range []int{r.language, len(r.path), len(r.src)} {
		head = binary.NativeEndian.AppendUint32(head, uint32(n))
	}
	if _, err := out.Write(append(head, r.path...)); err != nil {
		return err
	}
	_, err := out.Write(r.src)
	return err
}

func enforce(memoryCap uint64) {
	for range time.Tick(50 * time.Millisecond) {
		if memoryInUse() > memoryCap {
			os.Exit(exitOverCap)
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
