package javascript

import (
	"bytes"
	"encoding/json"
	"path"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

var npm = &fw.Framework{
	Name:      "npm",
	Unnamed:   true,
	Languages: scripts,
	Manifests: []fw.Manifest{{Is: func(file string) bool { return path.Base(file) == "package.json" }, Read: binaries}},
}

// binaries reads `"bin": "cli.js"`, which is named for the package, and `"bin": {"shop": "cli.js"}`.
func binaries(file fw.File) []fw.Listing {
	var pkg struct {
		Name string
		Bin  json.RawMessage
	}
	if !bytes.Contains(file.Content, []byte(`"bin"`)) || manifest.JSON(file.Content, &pkg) != nil {
		return nil
	}
	var one string
	var byName map[string]string
	if json.Unmarshal(pkg.Bin, &one) == nil {
		byName = map[string]string{path.Base(pkg.Name): one}
	} else if json.Unmarshal(pkg.Bin, &byName) != nil {
		return nil
	}
	var commands []fw.Listing
	for name, script := range byName {
		commands = append(commands, file.Installs(name, fw.Handler{Kind: fw.Script, Name: script}))
	}
	return commands
}
