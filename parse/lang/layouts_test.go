package lang_test

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang"
)

// A layoutCase is an archive in testdata/layouts. Its members are manifests, and these lines
// may stand among the prose before them:
//
//	sources FILE...                  empty source files
//	import FILE PATH TARGET          also require and dynamic; FILE is a source too
//	child FILE NAME TARGET           a member of the file's unit that it does not bind
//	ambient FILE TARGET...           what the file sees without importing it
//	fault FILE:LINE TEXT             the start of a cause; no other fault may be found
//
// A target is a file or a unit, <external> or - for nothing.
type layoutCase struct {
	family  *ir.Family
	project ir.Project
	checks  [][]string
	faults  []string
}

var importKinds = map[string]ir.ImportKind{"import": ir.StaticImport, "require": ir.RequiredImport, "dynamic": ir.DynamicImport}

func eachLayoutCase(t *testing.T, test func(*testing.T, layoutCase)) {
	names, _ := filepath.Glob("testdata/layouts/*.txtar")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, readLayoutCase(t, name)) })
	}
}

func readLayoutCase(t *testing.T, name string) (c layoutCase) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string][]byte{}
	for line := range strings.Lines(string(archive.Comment)) {
		switch words := strings.Fields(line + " ."); words[0] {
		case "sources":
			for _, file := range words[1 : len(words)-1] {
				sources[file] = nil
			}
		case "import", "require", "dynamic", "child", "ambient":
			c.checks, sources[words[1]] = append(c.checks, words[:len(words)-1]), nil
		case "fault":
			c.faults = append(c.faults, strings.Join(words[1:len(words)-1], " "))
		}
	}
	languageOf := func(file string) int {
		return slices.IndexFunc(lang.All, func(l *ir.Language) bool { return slices.Contains(l.Extensions, path.Ext(file)) })
	}
	c.family, c.project.Manifests = lang.All[languageOf(c.checks[0][1])].Family, map[string][]byte{}
	for _, file := range archive.Files {
		if c.family.Takes(file.Name) {
			c.project.Manifests[file.Name] = file.Data
		} else {
			sources[file.Name] = file.Data
		}
	}
	for file, content := range sources {
		source := ir.Source{Path: file}
		if content != nil {
			source = lang.All[languageOf(file)].Lower(file, content).Source(file)
		}
		c.project.Sources = append(c.project.Sources, source)
	}
	slices.SortFunc(c.project.Sources, func(a, b ir.Source) int { return cmp.Compare(a.Path, b.Path) })
	return c
}

// answer returns what a layout says to a check, and what it should say.
func (c layoutCase) answer(layout ir.Layout, check []string) (got, want string) {
	file := c.project.Sources[slices.IndexFunc(c.project.Sources, func(s ir.Source) bool { return s.Path == check[1] })]
	switch check[0] {
	case "child":
		return spell(layout.Child(layout.Unit(file), check[2])), check[3]
	case "ambient":
		var targets []string
		for _, target := range layout.(ir.Ambience).Ambient(file) {
			targets = append(targets, spell(target))
		}
		return strings.Join(targets, " "), strings.Join(check[2:], " ")
	}
	return spell(ir.ResolveImport(layout, file, check[2], importKinds[check[0]])), check[3]
}

func spell(target ir.Target) string {
	if target.External != "" {
		return "<" + target.External + ">"
	}
	unit, _, _ := strings.Cut(target.Unit, "\x00")
	return cmp.Or(target.File, strings.TrimSuffix(unit, ":"), "-")
}

func TestLayouts(t *testing.T) {
	eachLayoutCase(t, func(t *testing.T, c layoutCase) {
		layout := c.family.Layout(c.project)
		for _, check := range c.checks {
			if got, want := c.answer(layout, check); got != want {
				t.Errorf("%s: got %s", strings.Join(check, " "), got)
			}
		}
		var faults []string
		if reader, ok := layout.(ir.ManifestReader); ok {
			for _, fault := range reader.Faults() {
				faults = append(faults, fmt.Sprintf("%s:%d %s", fault.Path, fault.Line, fault.Cause))
			}
		}
		slices.Sort(faults)
		if slices.Sort(c.faults); !slices.EqualFunc(faults, c.faults, strings.HasPrefix) {
			t.Errorf("the faults are\n%s\nwant\n%s", strings.Join(faults, "\n"), strings.Join(c.faults, "\n"))
		}
	})
}

func TestLayoutsReadWindowsLineEnds(t *testing.T) {
	eachLayoutCase(t, func(t *testing.T, c layoutCase) {
		for file, content := range c.project.Manifests {
			c.project.Manifests[file] = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
		}
		layout := c.family.Layout(c.project)
		for _, check := range c.checks {
			if got, want := c.answer(layout, check); got != want {
				t.Errorf("%s: got %s", strings.Join(check, " "), got)
			}
		}
	})
}

// Whatever a manifest holds, the same project gives the same answers, and no panic.
func TestLayoutsOfDamagedManifestsAgree(t *testing.T) {
	eachLayoutCase(t, func(t *testing.T, c layoutCase) {
		random := rand.New(rand.NewPCG(uint64(len(c.checks)), 1))
		for range 20 {
			damaged := ir.Project{Sources: c.project.Sources, Manifests: map[string][]byte{}}
			for _, file := range slices.Sorted(maps.Keys(c.project.Manifests)) {
				content := slices.Clone(c.project.Manifests[file])
				if at := random.IntN(len(content) + 1); random.IntN(3) == 0 {
					content = slices.Delete(content, at, min(len(content), at+random.IntN(8)))
				}
				damaged.Manifests[file] = content
			}
			first, second := c.family.Layout(damaged), c.family.Layout(damaged)
			for _, check := range c.checks {
				got, _ := c.answer(first, check)
				if again, _ := c.answer(second, check); got != again {
					t.Fatalf("%s: got %s, then %s, from %s", strings.Join(check, " "), got, again, damaged.Manifests)
				}
			}
		}
	})
}
