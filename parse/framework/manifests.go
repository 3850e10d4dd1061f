package framework

import (
	"iter"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Manifest is a kind of file that is no code, and lists handlers by name.
//
//	blog: {path: /blog, controller: App\Blog::list}
type Manifest struct {
	// Is reports whether the file at a path is of this kind.
	Is func(path string) bool
	// Read returns what one lists. The content is untrusted; if it cannot be parsed it lists nothing.
	Read func(File) []Listing
	// Faults, if set, says why one cannot be parsed. A Layout does so for the files that it reads too.
	Faults func(File) []ir.ManifestFault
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
//
// That of a Call is a route. Where it has no Handler or no Methods, those of the call's rule hold.
type Listing struct {
	Handler Handler

	Path     string
	Methods  []string  // in upper case; none means any
	Resource *Resource // for a Call: the handler is a class with a route for each action
	Names    []string  // for a Call: by which code asks for its URL
	// Around and Without, for a Call, are the middleware that it has and that it sheds. Each is
	// InArguments or Aliased, and a text among arguments is an alias. Member is what stands for a class.
	Around, Without []Handler

	What  string
	Class Class

	// Statement, if set, says that it is no entrypoint: the Handler is a method that runs a query of this class.
	Statement SinkClass
	// Spliced lists what is pasted into such a statement: `order.column`.
	Spliced []string
}

// Handler is code of the repository, as text names it.
type Handler struct {
	Kind   HandlerKind
	Name   string
	Member string
	Root   string    // for InWords, the folder in which the words start, if the class lies below such a one
	Of     Arguments // for InArguments
}

// HandlerKind is what the Name of a Handler is.
type HandlerKind uint8

// The kinds of handler.
const (
	// InClass is a method, in any letter case, of the class whose file's path ends most like
	// its qualified name: `App\Controller\Blog` is in src/Controller/Blog.php. With no Member, it is the class.
	InClass HandlerKind = iota
	// InModule is a function of the module with a dotted name such as `shop.cli`, or one that it imports.
	InModule
	// InFile is each function of that name in the source file at a path from the root.
	InFile
	// Script is the top-level code of the file at a path from the manifest, or of the source
	// that it is built from: dist/cli.js stands for src/cli.ts. It has no Member.
	Script
	// InWords is a method of the class that a path of words spells, in any letter case:
	// admin/api_keys is Admin::APIKeys.
	InWords
	// InArguments is the class in the slot Name of a call, or a method of that.
	InArguments
	// Aliased is the middleware that a Wrap Defines under a name.
	Aliased
)

// Installs returns the listing of a command that the file's package puts on its users' path.
func (f File) Installs(command string, h Handler) Listing {
	return Listing{Handler: h, Class: Command, What: "command " + command + ", installed by " + f.Path}
}
