package surface

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/trailmark-mcp/trailmark/graph"
)

// readManifests lists the commands that packages install. A manifest that cannot be
// parsed installs none.
func (d *detector) readManifests(manifests map[string][]byte) {
	for _, file := range slices.Sorted(maps.Keys(manifests)) {
		var targets map[string]string
		resolve := d.objectNamed
		switch content := manifests[file]; path.Base(file) {
		case "pyproject.toml":
			targets = projectScripts(content)
		case "setup.cfg", "setup.py":
			targets = consoleScripts(content)
		case "package.json":
			targets, resolve = binaries(content), d.fileNamed
		}
		for _, name := range slices.Sorted(maps.Keys(targets)) {
			if n, ok := resolve(targets[name], file); ok {
				d.add(byManifest, command, graph.Entrypoint{Node: n, Description: "command " + name + ", installed by " + file})
			}
		}
	}
}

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

func binaries(content []byte) map[string]string {
	var pkg struct {
		Name string
		Bin  json.RawMessage
	}
	if !bytes.Contains(content, []byte(`"bin"`)) || json.Unmarshal(content, &pkg) != nil {
		return nil
	}
	var one string
	var several map[string]string
	if json.Unmarshal(pkg.Bin, &one) == nil {
		return map[string]string{path.Base(pkg.Name): one}
	} else if json.Unmarshal(pkg.Bin, &several) != nil {
		return nil
	}
	return several
}

// objectNamed resolves `package.module:function`. A name that the module only imports is
// sought in its package; failing that, the module stands for it.
func (p *program) objectNamed(reference, manifest string) (graph.NodeID, bool) {
	reference, _, _ = strings.Cut(reference, "[")
	dotted, name, _ := strings.Cut(strings.ReplaceAll(reference, " ", ""), ":")
	module, ok := p.moduleNamed(dotted, path.Join(path.Dir(manifest), "src", "_"))
	if !ok || dotted == "" {
		return 0, false
	}
	declares := func(module graph.NodeID) (graph.NodeID, bool) {
		i := slices.IndexFunc(p.Nodes[module:p.sourceOf(module).end], func(n *graph.Node) bool { return n.ID == p.Nodes[module].ID+":"+name })
		return module + graph.NodeID(i), i >= 0
	}
	if n, ok := declares(module); ok {
		return n, true
	}
	for _, imported := range p.related().imports[module] {
		if imported < p.firstProxy {
			if n, ok := declares(p.sourceOf(imported).module); ok {
				return n, true
			}
		}
	}
	return module, true
}

// fileNamed returns the module of a script, or that of the source which it is built from.
func (p *program) fileNamed(script, manifest string) (graph.NodeID, bool) {
	script = path.Clean(script)
	stem := strings.TrimSuffix(script, path.Ext(script))
	candidates := []string{stem}
	for rest, ok := stem, true; ok; {
		if _, rest, ok = strings.Cut(rest, "/"); ok {
			candidates = append(candidates, "src/"+rest, rest)
		}
	}
	for _, candidate := range candidates {
		wanted := path.Join(path.Dir(manifest), candidate)
		for _, s := range p.sources {
			if rest, ok := strings.CutPrefix(p.Nodes[s.module].File, wanted); ok && rest == path.Ext(rest) && s.rules == &ecmascriptRules {
				return s.module, true
			}
		}
	}
	return 0, false
}
