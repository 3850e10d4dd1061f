package link_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// times repeats a text, with each # as the number of the repeat and each @ as the one before.
func times(n int, text string) string {
	var all strings.Builder
	for i := 1; i <= n; i++ {
		all.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i-1)).Replace(text))
	}
	return all.String()
}

// In each program, the call in `dispatch` may reach the function `f` followed by n.
var pastBounds = []struct {
	name         string
	within, past int
	reason       graph.Reason
	source       func(n int) string
}{
	{"items of a table", 20, 400, graph.TooManyValues, func(n int) string {
		return "-- m.py --\n" + times(n, "def f#(): pass\n") + "table = [" + times(n, "f#, ") + "]\ndef dispatch(i): table[i]()\n"
	}},
	{"keys of a table", 300, 301, graph.TooManyItems, func(n int) string {
		return "-- m.py --\n" + times(n, "def f#(): pass\n") + "table = {" + times(n, "'k#': f#, ") + fmt.Sprintf("}\ndef dispatch(): table['k%d']()\n", n)
	}},
	{"tables of operations", 200, 300, graph.TooManyValues, func(n int) string {
		return "-- m.c --\nstruct ops { void (*run)(void); };\nvoid dispatch(struct ops *o) { o->run(); }\n" + times(n, "void f#(void) {}\nstruct ops o# = { .run = f# };\n")
	}},
	{"returns", 24, 25, graph.TooManyAssignments, func(n int) string {
		return "-- m.py --\n" + times(n, "def f#(): pass\n") + "def pick(i):\n" + times(n, "    if i == #: return f#\n") + "def dispatch(i): pick(i)()\n"
	}},
	{"assignments", 24, 25, graph.TooManyAssignments, func(n int) string {
		return "-- m.js --\n" + times(n, "function f#() {}\n") + "function dispatch(i) {\n" + times(n, "if (i == #) var g = f#;\n") + "g() }\n"
	}},
	{"parameters passed on", 60, 70, graph.TooManySources, func(n int) string {
		return fmt.Sprintf("-- m.py --\ndef f%d(): pass\ndef dispatch(g): g()\ndef p0(g): dispatch(g)\n", n) + times(n, "def p#(g): p@(g)\n") + fmt.Sprintf("p%d(f%d)\n", n, n)
	}},
	{"receivers", 10, 30, graph.TooManyValues, func(n int) string {
		return fmt.Sprintf("-- m.py --\ndef dispatch(x): x.f%d()\n", n) + times(n, "class C#:\n    def f#(self): pass\ndispatch(C#())\n")
	}},
	{"ancestors", 60, 70, graph.TooManyRelatedTypes, func(n int) string {
		return fmt.Sprintf("-- m.py --\nclass C0:\n    def f%d(self): pass\n", n) + times(n, "class C#(C@): pass\n") + fmt.Sprintf("def dispatch(x: C%d): x.f%d()\n", n, n)
	}},
	{"overloads", 512, 513, graph.TooManyDeclarations, func(n int) string {
		return fmt.Sprintf("-- A.java --\nclass A { void dispatch() { f%d(); } void f%d() {}\n", n, n) + times(n-1, fmt.Sprintf("void f%d(T# t) {}\n", n)) + "}\n"
	}},
	{"aliases", 100, 700, graph.TooDeep, func(n int) string {
		return fmt.Sprintf("-- m.js --\nfunction f%d() {}\nfunction dispatch() { const g0 = f%d;\n", n, n) + times(n, "const g# = g@;\n") + fmt.Sprintf("g%d() }", n)
	}},
}

func TestACallThatABoundCutsSaysSo(t *testing.T) {
	for _, c := range pastBounds {
		t.Run(c.name, func(t *testing.T) {
			calls := func(n int) (reached bool, reasons []graph.Reason) {
				g, _, err := link.Link(t.Context(), parse(c.source(n)), nil)
				if err != nil {
					t.Fatal(err)
				}
				for e := range g.Edges() {
					if e.Kind != graph.Calls || g.Node(e.From).Name != "dispatch" {
						continue
					}
					reached = reached || g.Node(e.To).Name == fmt.Sprint("f", n) && e.Confidence != graph.Uncertain
					if e.Reason != graph.NoReason && !slices.Contains(reasons, e.Reason) {
						reasons = append(reasons, e.Reason)
					}
				}
				return reached, reasons
			}
			if reached, reasons := calls(c.within); !reached || reasons != nil {
				t.Errorf("with %d: reached is %t, and the reasons are %v", c.within, reached, reasons)
			}
			if _, reasons := calls(c.past); !slices.Equal(reasons, []graph.Reason{c.reason}) {
				t.Errorf("with %d: the reasons are %v, want %v", c.past, reasons, c.reason)
			}
		})
	}
}

func TestABoundThatCutsNoOneCallIsADiagnostic(t *testing.T) {
	relay := times(30, "class C@:\n    def go(self, x): x.go(D#())\nclass D@:\n    def go(self, x): x.go(C#())\n") + "C0().go(C1())\n"
	for want, source := range map[string]string{
		"ancestors": "-- A.java --\nclass C0 {}\n" + times(70, "class C# extends C@ {}\n"),
		"4 rounds":  "-- m.py --\n" + relay + "def busy(x):\n" + times(1000, "    x.f#()\n"),
		"12 rounds": "-- m.py --\n" + relay,
		"its size": "-- m.py --\nfrom lib import wide\n" + strings.NewReplacer("x):", "x, y=0):", "())\n", "(), wide(x))\n").Replace(relay) +
			"-- lib.py --\ndef wide(x): return (" + times(250, "g#(x), ") + ")\n" + times(250, "def g#(x): return ("+strings.Repeat("x, ", 30)+")\n"),
	} {
		g, _, err := link.Link(t.Context(), parse(source), nil)
		if err != nil || !slices.ContainsFunc(g.Diagnostics(), func(o graph.Omission) bool {
			return o.Reason == resolve.BoundReached && strings.Contains(o.Detail, want)
		}) {
			t.Errorf("nothing on %s among %v, %v", want, g.Diagnostics(), err)
		}
	}
}

// canceller ends a context when it is first asked about a call, and counts the questions.
type canceller struct {
	cancel func()
	asked  int
}

func (c *canceller) Traits(_, _ string) resolve.Traits {
	if c.asked++; c.asked == 1 {
		c.cancel()
	}
	runtime.Gosched() // a context's AfterFunc runs in a goroutine of its own
	return 0
}

func (*canceller) Tracks(_, _ string) bool   { return false }
func (*canceller) HasSinks(_, _ string) bool { return false }

func TestCancellationStopsWithinAFile(t *testing.T) {
	const calls = 20000
	ctx, cancel := context.WithCancel(t.Context())
	libraries, program := &canceller{cancel: cancel}, parse("-- m.py --\nimport os\n"+times(calls, "os.f#()\n"))
	program.Libraries = libraries
	if _, err := link.Resolve(ctx, program, nil); !errors.Is(err, context.Canceled) || libraries.asked >= calls {
		t.Errorf("got %v after %d questions", err, libraries.asked)
	}
}
