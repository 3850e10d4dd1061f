package ecmascript

import (
	"path"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// Publishes gives another repository a package by its name. A private one within a
// repository needs a scope, since plain names such as "utils" are anybody's.
func (l *layout) Publishes(specifier string) ir.Target {
	name, subpath := splitPackage(specifier)
	for _, p := range l.packages.named[name] {
		hidden := p.Private && p.dir != "." && !strings.HasPrefix(name, "@")
		if name == "" || nodeModules[name] || hidden || isTest(p.dir+"/") || manifest.IsFixture(p.dir, "") {
			continue
		}
		if unit := l.inPackage(p, subpath, request{config: unconfigured}); unit != "" {
			return ir.Target{Unit: l.Unit(ir.Source{Path: unit})}
		}
	}
	return ir.Target{}
}

// Offers lists the name of each package, and all the paths within it.
func (l *layout) Offers() (names []string) {
	for name := range l.packages.named {
		names = append(names, name, name+"/")
	}
	return names
}

// Spellings lists the paths that each package exports, and those of its files as they are written or built.
func (l *layout) Spellings() (names []string) {
	for _, p := range l.packages.at {
		for key := range p.Exports.exact {
			if strings.HasPrefix(key, "./") && !strings.Contains(key, "*") {
				names = append(names, p.Name+key[1:])
			}
		}
	}
	for source := range l.sources {
		if p := l.packages.around(path.Dir(source)); p != nil && p.Name != "" && !isTest(source) {
			below, _ := manifest.Below(p.dir, source)
			for _, subpath := range p.subpathsOf(below) {
				names = append(names, p.Name+"/"+subpath)
			}
		}
	}
	return names
}

// maxPatterns is the most patterns of `exports` that are tried with each file.
const maxPatterns = 32

// subpathsOf returns how others may write the path of a file of the package.
func (p *pkg) subpathsOf(file string) (subpaths []string) {
	stem := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), ".d")
	spell := func(stem string) {
		subpaths = append(subpaths, stem, stem+".js")
		if folder, isIndex := strings.CutSuffix(stem, "/index"); isIndex {
			subpaths = append(subpaths, folder)
		}
	}
	if p.Exports.text == "" && len(p.Exports.items) == 0 {
		spell(stem)
		if folder, rest, _ := strings.Cut(stem, "/"); folder == "src" || folder == "source" {
			spell(rest)
			spell("dist/" + rest)
			spell("lib/" + rest)
		}
	}
	for _, i := range p.Exports.stars[:min(len(p.Exports.stars), maxPatterns)] {
		before, after, _ := strings.Cut(strings.TrimPrefix(p.Exports.items[i].key, "./"), "*")
		for end, more := stem, true; more; _, end, more = strings.Cut(end, "/") {
			if spell(before + end); after != "" {
				subpaths = append(subpaths, before+end+after)
			}
		}
	}
	return subpaths
}

// Registry implements ir.Publisher.
func (*layout) Registry() string { return "npm" }
