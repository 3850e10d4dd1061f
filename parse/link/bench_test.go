package link_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/surface"
)

// benchProgram lowers the folder that TRAILMARK_BENCH_DIR names, or else this repository.
func benchProgram(b *testing.B) link.Program {
	root := os.DirFS("../..")
	if dir := os.Getenv("TRAILMARK_BENCH_DIR"); dir != "" {
		root = os.DirFS(dir)
	}
	var files []txtar.File
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && slices.Contains([]string{".git", "node_modules", "vendor"}, path.Base(name)) {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() {
			data, err := fs.ReadFile(root, name)
			files = append(files, txtar.File{Name: name, Data: data})
			return err
		}
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
	program := programOf(files)
	for name := range program.Manifests {
		if !slices.ContainsFunc(program.Preludes, func(in link.Input) bool {
			return in.Language.Family.IsManifest != nil && in.Language.Family.IsManifest(name)
		}) {
			delete(program.Manifests, name)
		}
	}
	program.Libraries = surface.Watcher{}
	return program
}

func BenchmarkLink(b *testing.B) {
	program := benchProgram(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, _, err := link.Link(b.Context(), program, nil); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkRelink takes one file after another for changed.
func BenchmarkRelink(b *testing.B) {
	program := benchProgram(b)
	_, state, err := link.Link(b.Context(), program, nil)
	b.ReportAllocs()
	for i := 0; err == nil && b.Loop(); i++ {
		changed := &program.Files[i*7919%len(program.Files)]
		changed.Facts = new(*changed.Facts)
		_, state, err = link.Link(b.Context(), program, state)
	}
	if err != nil {
		b.Fatal(err)
	}
}

// BenchmarkGrowth links shapes whose look-ups could be quadratic. Each should take about ten
// times as long at its larger size.
func BenchmarkGrowth(b *testing.B) {
	shapes := map[string]func(n int) string{
		"barrel": func(n int) string {
			return "-- index.ts --\n" + times(n, "export * from './m#';\n") + times(n, "-- m#.ts --\nimport { f@ } from './index';\nexport function f#() { f@() }\n")
		},
		"shared headers": func(n int) string {
			return "-- all.h --\n" + strings.ReplaceAll(times(n, "%include \"h#.h\"\n")+
				times(n, "-- h#.h --\nstatic int f#(void) { return 0; }\n-- c#.c --\n%include \"all.h\"\nint g#(void) { return f#() + missing#(); }\n"), "%", "#")
		},
		"reopened modules": func(n int) string {
			return times(n, "-- p#.rb --\nmodule App\n module P#\n  class Base < App::Base\n   def run; step; end\n  end\n end\n class Base\n  def step#; P#::Base.new.run; end\n end\nend\n")
		},
		"mixins": func(n int) string {
			return "-- base.rb --\nmodule App\n class Base\n" + times(40, "  include App::M#\n") + " end\nend\n" +
				times(n, "-- m#.rb --\nmodule App\n module M#\n  def step#; end\n end\nend\n-- t#.rb --\nclass T# < App::Base\n def run = step1\nend\n")
		},
		"namesakes":   func(n int) string { return "-- a.py --\n" + times(10*n, "def f(): pass\nf()\n") },
		"assignments": func(n int) string { return "-- a.js --\nfunction g() {}\nlet x;\n" + times(10*n, "x = g; x();\n") },
		"inheritance": func(n int) string {
			return "-- A.java --\nclass C0 { void m() {} }\n" + times(n, "class C# extends C@ { void m() { super.m(); } void k() { m(); } }\n")
		},
	}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, n := range []int{400, 4000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				program := parse(shapes[name](n))
				for b.Loop() {
					if _, _, err := link.Link(b.Context(), program, nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
