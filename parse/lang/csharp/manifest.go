package csharp

import (
	"cmp"
	"encoding/xml"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

func isManifest(file string) bool {
	ending := strings.ToLower(path.Ext(file))
	return ending == ".csproj" || ending == ".props" || ending == ".targets"
}

// step is an element of an MSBuild file that bears on global usings or on references. One field is set.
type step struct {
	add       ir.Hint
	remove    string // a namespace or a type
	imported  string // a file, as a key of build.files
	reference string // a project file, as it is written
}

// build evaluates MSBuild files. Whatever a condition may add is added, and what it may remove is kept.
type build struct {
	manifests map[string][]byte
	report    *manifest.Report
	files     map[string]string // paths by their lower case, as Windows finds them
	steps     map[string][]step // likewise
}

func newBuild(manifests map[string][]byte, report *manifest.Report) *build {
	b := &build{manifests, report, map[string]string{}, map[string][]step{}}
	for _, file := range sortedKeys(manifests) {
		b.files[strings.ToLower(file)] = file
	}
	return b
}

// evaluate returns the global usings of the project files in a folder, and the folders of the projects that they refer to. MSBuild reads the
// nearest Directory.Build.props before them, and the nearest Directory.Build.targets after.
func (b *build) evaluate(dir string, projects []string) (usings []ir.Hint, references []string) {
	seen := map[string]bool{"": true}
	var run func(key string)
	run = func(key string) {
		if seen[key] {
			return
		}
		seen[key] = true
		for _, s := range b.read(key) {
			switch {
			case s.add.Kind != 0:
				usings = append(usings, s.add)
			case s.remove != "":
				usings = slices.DeleteFunc(usings, func(using ir.Hint) bool { return cmp.Or(using.Value, using.Name) == s.remove })
			case s.reference != "":
				if file := b.referred(dir, path.Dir(b.files[key]), s.reference); file != "" {
					references = append(references, path.Dir(file))
				}
			default:
				run(s.imported)
			}
		}
	}
	run(b.above(dir, "directory.build.props"))
	for _, file := range projects {
		run(strings.ToLower(file))
	}
	run(b.above(dir, "directory.build.targets"))
	return usings, references
}

// referred returns the project file that a reference means, or "". Its path starts at the
// project's folder, and not at that of the file which holds it. One that starts with a property
// is sought from each folder above.
func (b *build) referred(project, holder, written string) string {
	if rest, ok := strings.CutPrefix(written, "$(MSBuildThisFileDirectory)"); ok {
		project, written = holder, "./"+rest
	}
	property, rest, _ := strings.Cut(written, ")")
	if !strings.HasPrefix(property, "$(") {
		return b.files[strings.ToLower(manifest.Join(project, written))]
	}
	for folder := range manifest.Upward(project) {
		if file := b.files[strings.ToLower(manifest.Join(folder, "./"+rest))]; file != "" {
			return file
		}
	}
	return ""
}

// above returns the key of the nearest file of a name in or above dir, or "".
func (b *build) above(dir, name string) string {
	for folder := range manifest.Upward(dir) {
		if key := strings.ToLower(path.Join(folder, name)); b.files[key] != "" {
			return key
		}
	}
	return ""
}

// read returns the steps of a file, as far as it is well formed.
func (b *build) read(key string) []step {
	file, exists := b.files[key]
	steps, known := b.steps[key]
	if known || !exists {
		return steps
	}
	conditional := []bool{false} // for each open element
	b.report.Accept(file, manifest.XML(b.manifests[file], func(token xml.Token) {
		switch element := token.(type) {
		case xml.EndElement:
			conditional = conditional[:len(conditional)-1]
		case xml.StartElement:
			attributes := map[string]string{}
			for _, attribute := range element.Attr {
				attributes[attribute.Name.Local] = strings.TrimSpace(attribute.Value)
			}
			unsure := conditional[len(conditional)-1] || attributes["Condition"] != "" || element.Name.Local == "Otherwise"
			conditional = append(conditional, unsure)
			if element.Name.Local == "Import" {
				steps = append(steps, step{imported: b.imported(path.Dir(file), attributes["Project"])})
			} else if strings.EqualFold(element.Name.Local, "ProjectReference") && !strings.EqualFold(attributes["ReferenceOutputAssembly"], "false") {
				for written := range strings.SplitSeq(attributes["Include"], ";") {
					steps = append(steps, step{reference: strings.TrimSpace(written)})
				}
			} else if strings.EqualFold(element.Name.Local, "Using") {
				steps = append(steps, usingSteps(attributes, unsure)...)
			}
		}
	}))
	b.steps[key] = steps
	return steps
}

func usingSteps(attributes map[string]string, conditional bool) (steps []step) {
	items := func(list string) []string { return strings.Fields(strings.ReplaceAll(list, ";", " ")) }
	for _, target := range items(attributes["Include"]) {
		steps = append(steps, step{add: sharedUsing(attributes["Alias"], target, strings.EqualFold(attributes["Static"], "true"))})
	}
	for _, target := range items(attributes["Remove"]) {
		if !conditional {
			steps = append(steps, step{remove: target})
		}
	}
	return steps
}

// buildFileName finds the name in `$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', …))`.
var buildFileName = regexp.MustCompile(`(?i)[\w.-]+\.(?:props|targets)\b`)

// imported returns the key of the file that an Import in dir names.
func (b *build) imported(dir, written string) string {
	if !strings.Contains(written, "OfFileAbove") {
		written = strings.NewReplacer("$(MSBuildThisFileDirectory)", "./", "$(MSBuildProjectDirectory)", ".").Replace(written)
		return strings.ToLower(manifest.Join(dir, written))
	}
	if strings.Contains(written, "..") {
		dir = path.Dir(dir)
	}
	return b.above(dir, buildFileName.FindString(written))
}
