// Package all lists every framework, and answers what a scan must know of them before it links.
package all

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/c"
	"github.com/trailmark-mcp/trailmark/parse/framework/common"
	"github.com/trailmark-mcp/trailmark/parse/framework/dotnet"
	"github.com/trailmark-mcp/trailmark/parse/framework/golang"
	"github.com/trailmark-mcp/trailmark/parse/framework/javascript"
	"github.com/trailmark-mcp/trailmark/parse/framework/jvm"
	"github.com/trailmark-mcp/trailmark/parse/framework/php"
	"github.com/trailmark-mcp/trailmark/parse/framework/python"
	"github.com/trailmark-mcp/trailmark/parse/framework/ruby"
	"github.com/trailmark-mcp/trailmark/parse/framework/rust"
	"github.com/trailmark-mcp/trailmark/parse/framework/solidity"
	"github.com/trailmark-mcp/trailmark/parse/framework/swift"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Frameworks is every framework. Where the rules of two fit, the earlier one's hold.
var Frameworks = slices.Concat(c.All, dotnet.All, golang.All, javascript.All, jvm.All, php.All, python.All, ruby.All, rust.All, solidity.All, swift.All, common.All)

// Of returns the frameworks that code in one of some languages can use.
func Of(keys ...string) []*framework.Framework {
	return slices.DeleteFunc(slices.Clone(Frameworks), func(f *framework.Framework) bool { return !slices.ContainsFunc(keys, f.Languages.Has) })
}

// Equipped returns the languages, or copies of them that know their frameworks' macros and interpreters.
func Equipped(languages []*ir.Language) []*ir.Language {
	equipped := slices.Clone(languages)
	for i, l := range languages {
		if l.Expanding == nil {
			continue
		}
		var macros ir.Macros
		equipped[i] = new(*l)
		for _, f := range Of(l.CodeKey()) {
			macros.Add(f.Macros...)
			if !l.IsTemplate() {
				equipped[i].Interpreters = slices.Concat(equipped[i].Interpreters, f.Interpreters)
			}
		}
		equipped[i].Lower, equipped[i].Generated = l.Expanding(macros), generatedFor(l.CodeKey())
	}
	return equipped
}

// generatedFor returns the ir.Language.Generated of a language, or nil if none of its frameworks generates code.
func generatedFor(key string) func(string) string {
	var endings, modules []string
	for _, f := range Of(key) {
		for _, ending := range f.Generates.Endings.List() {
			endings, modules = append(endings, ending), append(modules, f.Generates.Module)
		}
	}
	if endings == nil {
		return nil
	}
	return func(imported string) string {
		imported = strings.TrimSuffix(strings.TrimSuffix(imported, path.Ext(imported)), "/index")
		if i := slices.IndexFunc(endings, func(ending string) bool { return strings.HasSuffix(imported, ending) }); i >= 0 {
			return modules[i]
		}
		return ""
	}
}

// Prelude returns the files of a family's prelude, joined with those of its frameworks.
// The family's languages must be among the given ones.
func Prelude(family *ir.Family, languages []*ir.Language) []txtar.File {
	var keys []string
	for _, l := range languages {
		if l.Family == family {
			keys = append(keys, l.Key)
		}
	}
	files := txtar.Parse([]byte(family.Prelude)).Files
	for _, f := range Of(keys...) {
		for _, file := range txtar.Parse([]byte(f.Prelude)).Files {
			if i := slices.IndexFunc(files, func(known txtar.File) bool { return known.Name == file.Name }); i >= 0 {
				files[i].Data = slices.Concat(files[i].Data, file.Data)
			} else {
				files = append(files, file)
			}
		}
	}
	return files
}

// Qualifiers returns those of the frameworks that code in a language can use.
func Qualifiers(key string) (names []string) {
	for _, f := range Of(key) {
		names = append(names, f.Qualifiers.List()...)
	}
	return names
}

// Manifests returns a function that reports whether a framework of one of some languages
// reads the file at a path.
func Manifests(keys ...string) (reads func(path string) bool) {
	var kinds []framework.Manifest
	for _, f := range Of(keys...) {
		kinds = append(kinds, f.Manifests...)
		for _, w := range f.Wirings {
			if w.Services != nil {
				kinds = append(kinds, framework.Manifest{Is: w.Services.Schema.Is})
			}
		}
	}
	return func(path string) bool {
		return slices.ContainsFunc(kinds, func(m framework.Manifest) bool { return m.Is(path) })
	}
}
