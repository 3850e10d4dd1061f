package python

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

var connexion = &fw.Framework{
	Name:      "Connexion",
	Languages: python,
	Manifests: []fw.Manifest{{Is: isOpenAPI, Read: operations}},
	Flows:     &flow.Rules{Supplied: "token_info context_"},
}

func isOpenAPI(file string) bool {
	name, extension := strings.ToLower(path.Base(file)), path.Ext(file)
	return (extension == ".yaml" || extension == ".yml") && (strings.Contains(name, "openapi") || strings.Contains(name, "swagger"))
}

// operations lists those that name a function with its module.
//
//	paths: {/users: {get: {operationId: api.users.search}}}
func operations(file fw.File) (routes []fw.Listing) {
	var api struct {
		Paths map[string]map[string]yaml.Node
	}
	if !hasSources(file) || !bytes.Contains(file.Content, []byte("operationId")) || yaml.Unmarshal(file.Content, &api) != nil {
		return nil
	}
	for _, at := range slices.Sorted(maps.Keys(api.Paths)) {
		for _, verb := range fw.LowerVerbs.List() {
			var operation struct {
				ID      string `yaml:"operationId"`
				OpenAPI string `yaml:"x-openapi-router-controller"`
				Swagger string `yaml:"x-swagger-router-controller"`
			}
			if written := api.Paths[at][verb]; written.Decode(&operation) != nil || operation.ID == "" {
				continue
			}
			name := strings.TrimPrefix(cmp.Or(operation.OpenAPI, operation.Swagger)+"."+operation.ID, ".")
			if dot := strings.LastIndexByte(name, '.'); dot > 0 && hasModule(file, name[:dot]) {
				routes = append(routes, fw.Listing{
					Handler: fw.Handler{Kind: fw.InModule, Name: name[:dot], Member: name[dot+1:]}, Path: at, Methods: []string{strings.ToUpper(verb)},
				})
			}
		}
	}
	return routes
}

func hasSources(file fw.File) bool {
	for range file.Sources("") {
		return true
	}
	return false
}

// hasModule reports whether a module starts in a folder around a file. Other tools too put dots in the names of operations.
func hasModule(file fw.File, module string) bool {
	for folder := path.Dir(file.Path); ; folder = path.Dir(folder) {
		stem := path.Join(folder, strings.ReplaceAll(module, ".", "/"))
		for source := range file.Sources(stem) {
			if source == stem+".py" || source == stem+"/__init__.py" {
				return true
			}
		}
		if folder == "." || folder == "/" {
			return false
		}
	}
}
