package framework

import "strings"

// Services makes a Wiring one of remote calls. A call on a stub asks for a method of a service, and a
// server offers it. Both are known by the names that a generator gives them, whether or not its output is there.
// Each function takes a qualified name with dots between its segments, and gives a service's name, or none.
type Services struct {
	// Stub takes what a method is called on: a type, or the function that made the value.
	Stub func(name string) string
	// Server takes a base of a class.
	Server func(name string) string
	// Registrar takes a function that is given a server, in the slot Registered.
	Registrar  func(name string) string
	Registered Slot
	// Async is a suffix that a stub's method may have.
	Async string
	// Schema is the kind of file that declares services.
	Schema *Schema
}

// Schema is a kind of file that declares services. The content is untrusted.
type Schema struct {
	Is   func(path string) bool
	Read func(path string, content []byte) []Service
}

// Service is one that a Schema declares.
type Service struct {
	Package, Name string
	Methods       []string
	// Homes are the packages and modules that its generated code is in.
	Homes []string
}

// Between returns a function that gives what `*` stands for in the first of some patterns that the
// last segments of a name fit. It is a part of one segment.
func Between(patterns Words) func(name string) string {
	list := patterns.List()
	return func(name string) string {
		for _, pattern := range list {
			before, after, _ := strings.Cut(pattern, "*")
			if rest, ok := strings.CutSuffix(name, after); ok {
				if service, ok := strings.CutPrefix(rest[strings.LastIndexByte(rest, '.')+1:], before); ok {
					return service // none, for a bare NewClient
				}
			}
		}
		return ""
	}
}
