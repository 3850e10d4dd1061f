package python

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

var packaging = &fw.Framework{
	Name:      "Python packaging",
	Unnamed:   true,
	Languages: python,
	Manifests: []fw.Manifest{
		installer("pyproject.toml", projectScripts),
		installer("setup.cfg setup.py", consoleScripts),
	},
}

// installer describes the files with some names, whose scripts are references by command.
// A reference is `package.module:function`, and may end in `[extras]`.
func installer(names fw.Words, scripts func(content []byte) map[string]string) fw.Manifest {
	return fw.Manifest{
		Is: func(file string) bool { return names.Has(path.Base(file)) },
		Read: func(file fw.File) (commands []fw.Listing) {
			for name, reference := range scripts(file.Content) {
				reference, _, _ = strings.Cut(reference, "[")
				module, function, _ := strings.Cut(strings.ReplaceAll(reference, " ", ""), ":")
				commands = append(commands, file.Installs(name, fw.Handler{Kind: fw.InModule, Name: module, Member: function}))
			}
			return commands
		},
	}
}

// projectScripts reads the tables [project.scripts], [project.gui-scripts] and [tool.poetry.scripts].
func projectScripts(content []byte) map[string]string {
	var project struct {
		Project struct {
			Scripts    map[string]string
			GUIScripts map[string]string `toml:"gui-scripts"`
		}
		Tool struct {
			Poetry struct{ Scripts map[string]any } // a reference, or a table that holds one
		}
	}
	if !bytes.Contains(content, []byte("scripts")) || toml.Unmarshal(content, &project) != nil {
		return nil
	}
	scripts := map[string]string{}
	for name, target := range project.Tool.Poetry.Scripts {
		if table, ok := target.(map[string]any); ok {
			if target = table["reference"]; target == nil {
				target = table["callable"]
			}
		}
		scripts[name], _ = target.(string)
	}
	maps.Copy(scripts, project.Project.GUIScripts)
	maps.Copy(scripts, project.Project.Scripts)
	return scripts
}

// scriptLines matches a run of `name = module:function`, as INI lines or as Python strings.
var scriptLines = sync.OnceValues(func() (section, line *regexp.Regexp) {
	const entry = `([\w.-]+) *= *([\w.]+:[\w.]+)`
	return regexp.MustCompile(`(?:console|gui)_scripts\W+(?:` + entry + `[\s"',]*)+`), regexp.MustCompile(entry)
})

func consoleScripts(content []byte) map[string]string {
	if !bytes.Contains(content, []byte("_scripts")) {
		return nil
	}
	scripts := map[string]string{}
	section, line := scriptLines()
	for _, found := range section.FindAll(content, -1) {
		for _, match := range line.FindAllSubmatch(found, -1) {
			scripts[string(match[1])] = string(match[2])
		}
	}
	return scripts
}
