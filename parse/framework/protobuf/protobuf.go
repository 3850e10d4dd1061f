// Package protobuf reads the services of .proto files, for the gRPC of every language.
package protobuf

import (
	"bytes"
	"path"
	"strconv"
	"strings"
	"text/scanner"

	fw "github.com/trailmark-mcp/trailmark/parse/framework"
)

// Channel is that of every gRPC wiring.
const Channel = "gRPC"

var schema = &fw.Schema{Is: func(file string) bool { return path.Ext(file) == ".proto" }, Read: services}

// Wiring returns that of one language's gRPC. Its modules are those of the runtime.
func Wiring(modules fw.Words, names fw.Services) fw.Wiring {
	names.Schema = schema
	return fw.Wiring{Via: fw.RPC, Channel: Channel, Modules: modules, Services: &names}
}

// services reads as much of a file as says which services it has. What it cannot make out, it passes over.
func services(file string, content []byte) (found []fw.Service) {
	if !bytes.Contains(content, []byte("service")) {
		return nil
	}
	var s scanner.Scanner
	s.Init(bytes.NewReader(content))
	s.Error = func(*scanner.Scanner, string) {}
	s.IsIdentRune = func(c rune, i int) bool {
		return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' || i > 0 && (c == '.' || '0' <= c && c <= '9')
	}
	next := func() string { s.Scan(); return s.TokenText() }
	pkg, homes := "", []string{strings.TrimSuffix(file, ".proto") + "_pb2_grpc"}
	depth, inService := 0, false
	for word := next(); word != ""; word = next() {
		switch {
		case word == "{":
			depth++
		case word == "}":
			depth = max(depth-1, 0)
			inService = inService && depth > 0
		case depth == 0 && word == "package":
			pkg = next()
		case depth == 0 && word == "service":
			found, inService = append(found, fw.Service{Name: next()}), true
		case depth == 1 && inService && word == "rpc":
			found[len(found)-1].Methods = append(found[len(found)-1].Methods, next())
		case depth == 0 && (strings.HasSuffix(word, "_package") || strings.HasSuffix(word, "_namespace")) && next() == "=":
			if home, err := strconv.Unquote(next()); err == nil {
				home, _, _ = strings.Cut(home, ";")
				homes = append(homes, home)
			}
		}
	}
	for i := range found {
		found[i].Package, found[i].Homes = pkg, append(homes[:len(homes):len(homes)], pkg)
	}
	return found
}
