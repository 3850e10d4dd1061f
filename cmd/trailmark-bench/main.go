// Trailmark-bench times trailmark on a folder, and beside it any peers that are installed.
//
// Every run works on a fresh copy of the folder with empty caches. Memory is the peak of the
// summed proportional set sizes of a process and its children, which only Linux reports.
// See ai-docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"
)

// peer is another indexer, and how to make it index a folder.
type peer struct {
	name    string
	program *string
	args    []string
}

var (
	trailmark = flag.String("trailmark", "trailmark", "the `program` to time")
	runs      = flag.Int("runs", 3, "how many times to repeat each scan; the median counts")
	peerRuns  = flag.Int("peer-runs", 3, "the same for each peer")
	scale     = flag.Bool("scale", false, "also scan ten copies of the folder at once")
	peers     = []peer{
		{"optave/codegraph", flag.String("optave", "", "the codegraph `program` of @optave/codegraph"), []string{"build"}},
		{"colbymchenry/codegraph", flag.String("colbymchenry", "", "the codegraph `program` of @colbymchenry/codegraph"), []string{"init", "-y"}},
	}
)

func main() {
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: trailmark-bench [flags] FOLDER")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() != 1 || *runs < 1 || *peerRuns < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "trailmark-bench:", err)
		os.Exit(2)
	}
}

func run(folder string) (err error) {
	if *trailmark, err = exec.LookPath(*trailmark); err != nil {
		return fmt.Errorf("%w; install it, or name it with -trailmark", err)
	}
	scratch, err := os.MkdirTemp("", "trailmark-bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	b := &bench{folder: folder, scratch: scratch, table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	for _, step := range []func() error{b.cold, b.peers, b.tenfold, b.server} {
		if err := step(); err != nil {
			return err
		}
	}
	return b.table.Flush()
}

// bench is one run of the benchmark.
type bench struct {
	folder, scratch string
	table           *tabwriter.Writer
	scan            cost // of a cold scan
}

func (b *bench) row(work, figure, ratio string) {
	_, _ = fmt.Fprintf(b.table, "%s\t%s\t%s\n", work, figure, ratio) // Flush reports a failure
}

func (b *bench) share(work string, took time.Duration) {
	b.row(work, took.Round(10*time.Microsecond).String(), fmt.Sprintf("%.2f%% of a cold scan", 100*took.Seconds()/b.scan.wall.Seconds()))
}

// stage makes a place with empty caches and that many copies of the folder.
func (b *bench) stage(copies int) (stage, error) {
	s := stage(filepath.Join(b.scratch, "stage"))
	if err := os.RemoveAll(string(s)); err != nil {
		return s, err
	}
	for i := range copies {
		to := s.repo()
		if copies > 1 {
			to = filepath.Join(to, fmt.Sprint("copy", i))
		}
		if err := copyFolder(to, b.folder); err != nil {
			return s, err
		}
	}
	return s, nil
}

// coldCost returns the median cost of a command that is given a fresh copy each time.
func (b *bench) coldCost(times, copies int, program string, args ...string) (cost, error) {
	var walls []time.Duration
	var peaks []int64
	for range times {
		s, err := b.stage(copies)
		if err != nil {
			return cost{}, err
		}
		c, err := measure(s.command(program, append(slices.Clone(args), s.repo())...))
		if err != nil {
			return cost{}, err
		}
		walls, peaks = append(walls, c.wall), append(peaks, c.peak)
	}
	return cost{median(walls), median(peaks)}, nil
}

func (b *bench) cold() (err error) {
	if b.scan, err = b.coldCost(*runs, 1, *trailmark, "scan"); err != nil {
		return err
	}
	b.row("cold scan", b.scan.String(), "")
	s := stage(filepath.Join(b.scratch, "stage"))
	var walls []time.Duration
	for range *runs {
		c, err := measure(s.command(*trailmark, "scan", s.repo()))
		if err != nil {
			return err
		}
		walls = append(walls, c.wall)
	}
	if snapshots, err := os.ReadDir(filepath.Join(s.repo(), ".trailmark", "snapshots")); err != nil || len(snapshots) != 1 {
		return errors.Join(fmt.Errorf("reopening left %d snapshots, not one", len(snapshots)), err)
	}
	b.share("reopen, nothing changed", median(walls))
	return nil
}

func (b *bench) peers() error {
	for _, p := range peers {
		if *p.program == "" {
			continue
		}
		c, err := b.coldCost(*peerRuns, 1, *p.program, p.args...)
		if err != nil {
			return err
		}
		b.row(p.name, c.String(), c.against(b.scan))
	}
	return nil
}

func (b *bench) tenfold() error {
	if !*scale {
		return nil
	}
	c, err := b.coldCost(*runs, 10, *trailmark, "scan")
	if err == nil {
		b.row("ten times the code", c.String(), c.against(b.scan))
	}
	return err
}

func median[T time.Duration | int64](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
