package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/trailmark-mcp/trailmark/session"
)

// withProgressBar makes a scan show its progress on stderr, if that is a terminal.
// Call erase before printing anything else.
func withProgressBar(ctx context.Context) (_ context.Context, erase func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return ctx, func() {}
	}
	shown := 0 // columns
	draw := func(line string) {
		if line != "" || shown > 0 {
			fmt.Fprintf(os.Stderr, "\r%-*s\r", shown, line)
		}
		shown = len(line)
	}
	return session.WithProgress(ctx, func(p session.Progress) { draw(progressLine(p)) }), func() { draw("") }
}

func progressLine(p session.Progress) string {
	const width = 30
	if p.Total == 0 {
		return p.String() + "..."
	}
	filled := width * min(p.Done, p.Total) / p.Total
	return "[" + strings.Repeat("#", filled) + strings.Repeat("-", width-filled) + "] " + p.String()
}
