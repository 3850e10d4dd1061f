package parse

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// stalledScan starts a scan of a.here and slow.KEY, and returns once it is stuck for good: in the
// parser, or with the key "late", in linking. The function returns the scan's outcome.
func stalledScan(ctx context.Context, t *testing.T, root, key string) func() (*Result, error) {
	signal, usual, usualPatience, usualLanguages := filepath.Join(t.TempDir(), "stalled"), limits, firstPatience, languages
	t.Cleanup(func() { limits, firstPatience, languages = usual, usualPatience, usualLanguages })
	limits.Time, firstPatience = time.Hour, time.Millisecond
	if t.Setenv("STALL", signal); key == "late" {
		t.Setenv("STALL", "")
		late, family := *languages[len(languages)-2], *languages[len(languages)-2].Family
		layout := family.Layout
		family.Layout = func(p ir.Project) ir.Layout {
			if len(p.Sources) > 0 && p.Sources[0].Package == "p" {
				_ = os.WriteFile(signal, nil, 0o666)
				select {}
			}
			return layout(p)
		}
		late.Key, late.Extensions, late.Family, family.Prelude = key, []string{".late"}, &family, ""
		languages = append(languages[:len(languages):len(languages)], &late)
	}
	write(t, filepath.Join(root, "a.here"), function("A"))
	write(t, filepath.Join(root, "slow."+key), function("STALL"))
	var r *Result
	done := make(chan error)
	go func() {
		var err error
		r, err = Scan(ctx, os.DirFS(root), Options{Workers: 2}, nil)
		done <- err
	}()
	for _, err := os.Stat(signal); err != nil; _, err = os.Stat(signal) {
		select {
		case err := <-done:
			t.Fatal("the scan did not stall: ", err)
		case <-time.After(time.Millisecond):
		}
	}
	return func() (*Result, error) {
		err := <-done
		return r, err
	}
}

func TestASlowFileHoldsAScanOnlyUntilItIsFixed(t *testing.T) {
	for _, key := range []string{"here", "apart", "late"} {
		for fix, want := range map[string]string{"edit": "A, Quick", "remove": "A", "ignore": "A, slow." + key + ": ignored by .trailmarkignore"} {
			t.Run(key+" "+fix, func(t *testing.T) {
				root := t.TempDir()
				outcome := stalledScan(t.Context(), t, root, key)
				var err error
				switch slow := filepath.Join(root, "slow."+key); fix {
				case "edit":
					write(t, slow+"~", "package q\nfunc Quick() {}\n")
					err = os.Rename(slow+"~", slow)
				case "remove":
					err = os.Remove(slow)
				case "ignore":
					write(t, filepath.Join(root, ".trailmarkignore"), "slow.*")
				}
				r, failure := outcome()
				if err := errors.Join(err, failure); err != nil {
					t.Fatal(err)
				} else if outline(r) != want {
					t.Errorf("got %s, want %s", outline(r), want)
				}
			})
		}
	}
}

func TestCancellationDoesNotWaitForASlowFile(t *testing.T) {
	for _, key := range []string{"here", "apart", "late"} {
		t.Run(key, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			outcome := stalledScan(ctx, t, t.TempDir(), key)
			cancel()
			if _, err := outcome(); !errors.Is(err, context.Canceled) {
				t.Errorf("error %v, want cancellation", err)
			}
		})
	}
}

func TestAFaultLogsItsStack(t *testing.T) {
	defer log.SetOutput(log.Writer())
	for _, name := range []string{"bad.here", "bad.apart"} {
		var logged strings.Builder
		log.SetOutput(&logged) // the default handler of slog writes there
		mustScan(t, tree("a.go", function("A"), name, "PANIC"), Options{}, nil)
		for _, want := range []string{name, "asked to", "scan_test.go:"} {
			if !strings.Contains(logged.String(), want) {
				t.Errorf("the log lacks %q: %s", want, &logged)
			}
		}
	}
}
