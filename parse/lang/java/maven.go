package java

import (
	"cmp"
	"encoding/xml"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

const pomName = "pom.xml"

func isManifest(file string) bool { return path.Base(file) == pomName || gradleStem(file) != "" }

// readModules returns the modules of Maven's and Gradle's builds.
func readModules(manifests map[string][]byte, report *manifest.Report) *ir.Modules {
	needs, files := map[string][]string{}, slices.Sorted(maps.Keys(manifests))
	addMavenModules(needs, files, manifests, report)
	addGradleModules(needs, files, manifests)
	return ir.NewModules(needs)
}

// artifact is the coordinates of a module, without its version.
type artifact struct{ group, name string }

// pom is what a pom.xml says of its module.
type pom struct {
	artifact
	file         string
	parent       artifact
	dependencies []artifact
}

func readPOM(file string, content []byte, report *manifest.Report) *pom {
	p := &pom{file: file}
	var open []string
	report.Accept(file, manifest.XML(content, func(token xml.Token) {
		switch t := token.(type) {
		case xml.StartElement:
			if open = append(open, t.Name.Local); isDependency(open) {
				p.dependencies = append(p.dependencies, artifact{})
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(open) < 2 {
				return
			}
			var about *artifact
			switch holder := open[:len(open)-1]; {
			case len(holder) == 1:
				about = &p.artifact
			case len(holder) == 2 && holder[1] == "parent":
				about = &p.parent
			case isDependency(holder):
				about = &p.dependencies[len(p.dependencies)-1]
			default:
				return
			}
			switch open[len(open)-1] {
			case "groupId":
				about.group += strings.TrimSpace(string(t))
			case "artifactId":
				about.name += strings.TrimSpace(string(t))
			}
		}
	}))
	p.group = cmp.Or(p.group, p.parent.group)
	return p
}

// isDependency reports whether some open elements end in a dependency of the module or of a profile,
// and not in one that is only managed, or a plug-in's.
func isDependency(open []string) bool {
	n := len(open)
	return (n == 3 || n == 5 && open[2] == "profile") && open[n-2] == "dependencies" && open[n-1] == "dependency"
}

// addMavenModules makes a module depend on its parent too, whose dependencies it inherits.
func addMavenModules(needs map[string][]string, files []string, manifests map[string][]byte, report *manifest.Report) {
	var poms []*pom
	named := map[artifact][]*pom{} // also without their groups
	for _, file := range files {
		if path.Base(file) == pomName {
			p := readPOM(file, manifests[file], report)
			poms = append(poms, p)
			for _, key := range slices.Compact([]artifact{p.artifact, {name: p.name}}) {
				named[key] = append(named[key], p)
			}
		}
	}
	for _, p := range poms {
		var folders []string
		for _, wanted := range append(p.dependencies, p.parent) {
			if strings.Contains(wanted.group, "${") {
				wanted.group = ""
			}
			if wanted.name = strings.NewReplacer("${project.artifactId}", p.name, "${project.parent.artifactId}", p.parent.name).Replace(wanted.name); wanted.name == "" {
				continue
			}
			for ring := range ir.Outward(named[wanted], func(other *pom) string { return other.file }, p.file) {
				folders = append(folders, path.Dir(ring[0].file))
				break
			}
		}
		needs[path.Dir(p.file)] = folders
	}
}
