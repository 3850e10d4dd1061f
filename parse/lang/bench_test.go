package lang_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
)

// BenchmarkLower times each front end, with its parser, on its files in the folder that
// TRAILMARK_BENCH_DIR names.
func BenchmarkLower(b *testing.B) {
	dir := os.Getenv("TRAILMARK_BENCH_DIR")
	if dir == "" {
		b.Skip("TRAILMARK_BENCH_DIR names no folder")
	}
	sources := sourcesIn(b, os.DirFS(dir))
	for _, language := range lang.All {
		if sources[language] == nil {
			continue
		}
		b.Run(language.Key, func(b *testing.B) {
			size := 0
			for _, s := range sources[language] {
				size += len(s.text)
			}
			b.SetBytes(int64(size))
			b.ReportAllocs()
			for b.Loop() {
				for _, s := range sources[language] {
					language.Lower(s.path, s.text)
				}
			}
		})
	}
}

type source struct {
	path string
	text []byte
}

func sourcesIn(b *testing.B, fsys fs.FS) map[*ir.Language][]source {
	sources := map[*ir.Language][]source{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		i := slices.IndexFunc(lang.All, func(l *ir.Language) bool { return slices.Contains(l.Extensions, path.Ext(name)) })
		if err != nil || i < 0 || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(fsys, name)
		language := lang.All[i]
		if claim, contested := lang.Claims[path.Ext(name)]; contested && claim.Holds(text) {
			language = claim.Language
		}
		sources[language] = append(sources[language], source{name, text})
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return sources
}
