package php

import (
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/syntax"
)

// readRequest marks the named function around, or else the file, as reading the request.
func (l *lowerer) readRequest() {
	var reader ir.DeclID
	if l.inside {
		reader = l.Current()
	}
	if l.readers == nil {
		l.readers = map[ir.DeclID]bool{}
	}
	if !l.readers[reader] {
		l.readers[reader] = true
		l.Mark(ir.ReadsRequest, reader, l.Decl(reader).Span)
	}
}

// noteSubscript marks a read of what a client put into `$_SERVER`.
func (l *lowerer) noteSubscript(n syntax.Node) {
	if holder := n.Child(0); holder.Kind() != "variable_name" || holder.Text() != "$_SERVER" {
		return
	}
	key, _ := plainString(n.Child(1))
	for _, start := range [...]string{"HTTP_", "REQUEST_URI", "REQUEST_METHOD", "QUERY_STRING", "PATH_INFO", "PHP_SELF", "PHP_AUTH_"} {
		if strings.HasPrefix(key, start) {
			l.readRequest()
		}
	}
}

// noteCall marks a call of a function that gives the request's variables, headers or body.
func (l *lowerer) noteCall(n syntax.Node) {
	function := n.Field("function")
	if function.Kind() != "name" && function.Kind() != "qualified_name" {
		return
	}
	switch strings.TrimPrefix(function.Text(), `\`) {
	case "filter_input", "filter_input_array", "getallheaders", "apache_request_headers":
		l.readRequest()
	case "file_get_contents", "fopen":
		if name, _ := plainString(n.Field("arguments").Child(0).Last()); name == "php://input" {
			l.readRequest()
		}
	}
}
