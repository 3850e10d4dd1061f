// Trailmark-score compares the calls that trailmark finds in a folder with those that a
// compiler resolves there, and prints precision and recall.
//
// The truth is the compiler's side, in a file. A place is a definition, known by its file and
// the line of its name. A pair is a calling place and a called one: however often the call is
// written, it counts once. See ai-docs/accuracy.md for the method and the formats.
//
// The exit status is 1 if a figure is below its minimum, and 2 for bad input.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/trailmark-mcp/trailmark/parse"
)

var errBelowMinimum = errors.New("below the minimum")

func main() {
	parse.ServeIfWorker()
	switch err := run(context.Background(), os.Args[1:], os.Stdout); {
	case err == nil, errors.Is(err, flag.ErrHelp):
	case errors.Is(err, errBelowMinimum):
		fmt.Fprintln(os.Stderr, "trailmark-score:", err)
		os.Exit(1)
	default:
		fmt.Fprintln(os.Stderr, "trailmark-score:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	flags := flag.NewFlagSet("trailmark-score [flags] TRUTH.gz FOLDER", flag.ContinueOnError)
	show := flags.Int("show", 0, "list up to `N` false pairs and as many missed ones")
	guesses := flags.Bool("guesses", false, "count uncertain edges too")
	listed := flags.Bool("edges", false, "score another tool: in the place of FOLDER is a file of its edges")
	minPrecision := flags.Float64("min-precision", 0, "fail below this `share`, from 0 to 1")
	minRecall := flags.Float64("min-recall", 0, "fail below this `share`, from 0 to 1")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 2 {
		return fmt.Errorf("want a truth file and a folder after the flags, not %q; see -help", flags.Args())
	}
	truth, err := readTruth(flags.Arg(0))
	if err != nil {
		return err
	}
	var calls []call
	if *listed {
		calls, err = readCalls(flags.Arg(1))
	} else {
		calls, err = scanCalls(ctx, flags.Arg(1), *guesses)
	}
	if err != nil {
		return err
	}
	s := truth.score(calls)
	s.print(out, truth, *show)
	switch {
	case s.precision() < *minPrecision:
		return fmt.Errorf("precision %.4f is %w of %v; -show lists the false pairs", s.precision(), errBelowMinimum, *minPrecision)
	case s.recall() < *minRecall:
		return fmt.Errorf("recall %.4f is %w of %v; -show lists the missed pairs", s.recall(), errBelowMinimum, *minRecall)
	}
	return nil
}
