// Package php holds the frameworks of PHP.
package php

import (
	"encoding/xml"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/manifest"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	symfony,
	magento,
	apiPlatform,
	laravel,
	phpUnit,
	eloquent,
	slim,
	wordPress,
	doctrine,
	twig,
	blade,
}, escapers, testClients, network)

const php fw.Words = "php"

// verbs are the methods by which most routers add a route.
const verbs fw.Words = "get post put patch delete options any"

// methodsIn returns the HTTP methods in text such as "GET|head".
func methodsIn(text string) []string {
	return strings.FieldsFunc(strings.ToUpper(text), func(c rune) bool { return c < 'A' || c > 'Z' })
}

func yamlFaults(file fw.File) []ir.ManifestFault {
	var report manifest.Report
	report.Accept(file.Path, manifest.YAML(file.Content, new(map[string]yaml.Node)))
	return report.Faults()
}

func xmlFaults(file fw.File) []ir.ManifestFault {
	var report manifest.Report
	report.Accept(file.Path, manifest.XML(file.Content, func(xml.Token) {}))
	return report.Faults()
}
