package php

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

var symfony = &fw.Framework{
	Name:      "Symfony",
	Languages: php,
	Flows:     symfonyFlows,
	Wirings:   symfonyWirings,
	APIs: []fw.API{
		{Modules: `Symfony\Component\Routing Sensio\Bundle\FrameworkExtraBundle Route`, Style: fw.Concatenated, Rules: []fw.Rule{
			{Names: "Route", On: fw.OnClass, Role: fw.Narrows, Path: "0 $path", Methods: "$methods", Member: "__invoke"},
			{Names: "Route", On: fw.OnFunction, Role: fw.Annotates, Path: "0 $path", Methods: "$methods"},
		}},
		{Modules: `Symfony\Component\Messenger`, Rules: []fw.Rule{
			{Names: "AsMessageHandler", On: fw.OnDeclaration, Role: fw.Serves, Class: fw.Consumer, What: "message handler"},
		}},
	},
	Declarations: []fw.Declaration{
		{What: "command", Class: fw.Command, Names: "execute __invoke", Bases: "Command", Imports: `Symfony\Component\Console`},
	},
	Manifests: []fw.Manifest{
		{Is: routingFile(".yaml .yml"), Read: yamlRoutes, Faults: yamlFaults},
		{Is: routingFile(".xml"), Read: xmlRoutes, Faults: xmlFaults},
	},
	Sinks: []fw.Sink{
		{Class: fw.RunsCommand, Modules: `Symfony\Component\Process`, Names: "Process fromShellCommandline"},
		{Class: fw.TouchesFile, Modules: `Symfony\Component\Filesystem`, Names: "dumpFile remove copy"},
		{Class: fw.Connects, Modules: `Symfony\Contracts\HttpClient`, Via: ". HttpClientInterface", Names: "request"},
	},
	Reflection: fw.Reflection{
		Hooks: []fw.Convention{
			{Names: "*", Bases: "Command Bundle Extension Kernel EventSubscriberInterface AbstractExtension Voter ConstraintValidator"},
			{Names: ".onKernel*"},
		},
	},
}

// routingFile knows config/routes.yaml, config/routes/admin.yaml and Resources/config/routing.xml.
func routingFile(extensions fw.Words) func(string) bool {
	return func(file string) bool {
		if !extensions.Has(path.Ext(file)) {
			return false
		}
		dir, name := path.Split("/" + file)
		inConfig := strings.Contains(dir, "/config/") || strings.Contains(dir, "/etc/")
		return inConfig && (strings.HasPrefix(name, "rout") || strings.Contains(dir, "/config/rout"))
	}
}

// symfonyRoute takes a controller written `Class::method`, or an invokable class.
func symfonyRoute(route, methods, controller string) fw.Listing {
	class, method, _ := strings.Cut(strings.TrimSpace(controller), "::")
	return fw.Listing{Path: route, Methods: methodsIn(methods), Handler: fw.Handler{Kind: fw.InClass, Name: class, Member: cmp.Or(method, "__invoke")}}
}

// yamlRoutes reads
//
//	blog: {path: /blog, methods: [GET], controller: App\Blog::list}
//	about: {path: {en: /about, nl: /over}, defaults: {_controller: App\About}}
func yamlRoutes(file fw.File) []fw.Listing {
	var table map[string]yaml.Node
	if !bytes.Contains(file.Content, []byte("controller")) || yaml.Unmarshal(file.Content, &table) != nil {
		return nil
	}
	var routes []fw.Listing
	for _, entry := range table {
		var route struct {
			Path, Methods yaml.Node
			Controller    string
			Defaults      struct {
				Controller string `yaml:"_controller"`
			}
		}
		if entry.Decode(&route) == nil {
			for _, p := range scalars(route.Path) {
				routes = append(routes, symfonyRoute(p, strings.Join(scalars(route.Methods), " "), cmp.Or(route.Controller, route.Defaults.Controller)))
			}
		}
	}
	return routes
}

// scalars returns one text, a list of them, or one for each locale.
func scalars(n yaml.Node) []string {
	texts := []string{n.Value}
	for i, item := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			texts = append(texts, item.Value)
		}
	}
	return texts[min(1, len(texts)-1):]
}

// xmlRoutes reads
//
//	<route path="/blog" methods="GET|HEAD" controller="App\Blog::list"/>
//	<route path="/about"><default key="_controller">App\About</default></route>
func xmlRoutes(file fw.File) []fw.Listing {
	var table struct {
		Routes []struct {
			Path       string `xml:"path,attr"`
			Methods    string `xml:"methods,attr"`
			Controller string `xml:"controller,attr"`
			Defaults   []struct {
				Key   string `xml:"key,attr"`
				Value string `xml:",chardata"`
			} `xml:"default"`
		} `xml:"route"`
	}
	if xml.Unmarshal(file.Content, &table) != nil {
		return nil
	}
	var routes []fw.Listing
	for _, r := range table.Routes {
		for _, given := range r.Defaults {
			if given.Key == "_controller" {
				r.Controller = given.Value
			}
		}
		routes = append(routes, symfonyRoute(r.Path, r.Methods, r.Controller))
	}
	return routes
}
