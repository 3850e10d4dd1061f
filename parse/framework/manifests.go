package framework

import "iter"

// Manifest is a kind of file that is no code, and lists handlers by name.
//
//	blog: {path: /blog, controller: App\Blog::list}
type Manifest struct {
	// Is reports whether the file at a path is of this kind.
	Is func(path string) bool
	// Read returns what one lists. The content is untrusted; if it cannot be parsed it lists nothing.
	Read func(File) []Listing
}

// File is a manifest of a repository.
type File struct {
	Path    string
	Content []byte
	// Sources yields the paths of the repository's source files, in the framework's
	// languages, that start with a prefix.
	Sources func(prefix string) iter.Seq[string]
}

// Listing is an entrypoint that a manifest declares. It is a route unless What is set.
type Listing struct {
	Handler Handler

	Path    string
	Methods []string // in upper case; none means any

	What  string
	Class Class
}

// Handler is code of the repository, as text names it.
type Handler struct {
	Kind   HandlerKind
	Name   string
	Member string
}

// HandlerKind is what the Name of a Handler is.
type HandlerKind uint8

// The kinds of handler.
const (
	// InClass is a method, in any letter case, of the class whose file's path ends most like
	// its qualified name: `App\Controller\Blog` is in src/Controller/Blog.php.
	InClass HandlerKind = iota
	// InModule is a function of the module with a dotted name such as `shop.cli`, or one that it imports.
	InModule
	// InFile is each function of that name in the source file at a path from the root.
	InFile
	// Script is the top-level code of the file at a path from the manifest, or of the source
	// that it is built from: dist/cli.js stands for src/cli.ts. It has no Member.
	Script
)

// Installs returns the listing of a command that the file's package puts on its users' path.
func (f File) Installs(command string, h Handler) Listing {
	return Listing{Handler: h, Class: Command, What: "command " + command + ", installed by " + f.Path}
}
