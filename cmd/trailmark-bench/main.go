// Trailmark-bench times trailmark on a folder, and beside it any peers that are installed.
//
// It works on a copy of the folder, and every cold scan has empty caches. Memory is the peak
// of the summed proportional set sizes of a process and its children, which only Linux reports.
// See ai-docs/performance.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/trailmark-mcp/trailmark/parse"
)

// cases are what -cases can name. A cold scan, which their ratios need, is always made.
var cases = strings.Fields("reopen parse lower open warm words flows export edits reopened disk across")

var (
	trailmark = flag.String("trailmark", "trailmark", "the `program` to time")
	chosen    = flag.String("cases", strings.Join(cases, ","), "the `cases` to run besides the cold scan")
	runs      = flag.Int("runs", 3, "how many times to repeat each scan; the median counts")
	peerRuns  = flag.Int("peer-runs", 3, "the same for each peer")
	subjects  = flag.Int("subjects", 16, "how many functions get each kind of edit")
	reopens   = flag.Int("reopens", 4, "how many of them also get it after reopening")
	kinds     = flag.String("edits", "body,function,signature,import", "the `kinds` of edit to make")
	scale     = flag.Bool("scale", false, "also scan ten copies of the folder at once")
	inPlace   = flag.Bool("in-place", false, "make no copy: edit the folder itself, and undo each edit")
	verbose   = flag.Bool("v", false, "print each edit and its time on stderr")
)

func main() {
	parse.ServeIfWorker()
	serveIfFloor()
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: trailmark-bench [flags] FOLDER")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() != 1 || min(*runs, *peerRuns, *subjects, *reopens) < 1 {
		flag.Usage()
		os.Exit(2)
	}
	// An interrupt ends the programs that are timed, and so the run, which then undoes its edit.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, flag.Arg(0))
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "trailmark-bench:", err)
		os.Exit(2)
	}
}

// pick reads a comma list of some of the known names.
func pick(list string, known []string) ([]string, error) {
	names := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(known, ", "))
		}
	}
	return names, nil
}

func run(ctx context.Context, folder string) (err error) {
	b := &bench{ctx: ctx}
	var casesErr, kindsErr error
	b.cases, casesErr = pick(*chosen, cases)
	b.kinds, kindsErr = pick(*kinds, editKinds)
	if b.folder, err = filepath.Abs(folder); errors.Join(err, casesErr, kindsErr) != nil {
		return errors.Join(err, casesErr, kindsErr)
	}
	if *trailmark, err = exec.LookPath(*trailmark); err != nil {
		return fmt.Errorf("%w; install it, or name it with -trailmark", err)
	}
	if b.scratch, err = os.MkdirTemp("", "trailmark-bench"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	b.stage = b.newStage("main")
	if *inPlace {
		b.repo = b.folder
	} else if err := copyFolder(b.repo, b.folder); err != nil {
		return err
	}
	for _, step := range []func() error{b.cold, b.reopen, b.floors, b.peers, b.tenfold, b.server, b.words, b.flows, b.export, b.disk, b.across} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// bench is one run of the benchmark.
type bench struct {
	stage           // of the folder itself
	ctx             context.Context
	folder, scratch string
	cases, kinds    []string

	scan    cost     // of a cold scan
	flowing cost     // of the command flows, once it is measured
	sources []source // that it read
	tried   int      // edits
}

func (b *bench) wants(cases ...string) bool {
	return slices.ContainsFunc(cases, func(name string) bool { return slices.Contains(b.cases, name) })
}

// row prints at once, since a run can be long.
func (b *bench) row(work, figure, ratio string) {
	fmt.Println(strings.TrimSpace(fmt.Sprintf("%-44s %-40s %s", work, figure, ratio)))
}

func (b *bench) percent(took time.Duration) string {
	return fmt.Sprintf("%.2f%%", 100*took.Seconds()/b.scan.wall.Seconds())
}

func (b *bench) share(work string, took time.Duration) {
	b.row(work, brief(took), b.percent(took)+" of a cold scan")
}

func brief(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func median[T time.Duration | int64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
