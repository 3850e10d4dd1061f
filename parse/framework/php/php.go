// Package php holds the frameworks of PHP.
package php

import (
	"slices"
	"strings"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// All lists them.
var All = slices.Concat([]*fw.Framework{
	standard,
	symfony,
	magento,
	apiPlatform,
	laravel,
	slim,
	wordPress,
	doctrine,
	twig,
}, network)

const php fw.Words = "php"

// verbs are the methods by which most routers add a route.
const verbs fw.Words = "get post put patch delete options any"

// methodsIn returns the HTTP methods in text such as "GET|head".
func methodsIn(text string) []string {
	return strings.FieldsFunc(strings.ToUpper(text), func(c rune) bool { return c < 'A' || c > 'Z' })
}
