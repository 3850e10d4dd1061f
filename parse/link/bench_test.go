package link_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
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
