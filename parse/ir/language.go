package ir

import "slices"

// Language is everything that trailmark knows of one language.
type Language struct {
	Key        string   // as users write it, such as "python"
	Extensions []string // in lower case, with the dot
	// Interpreters are the programs, without version, whose name in a #! line means this
	// language. Words after a program's name must also be in the line, further on.
	// Lower gets such a script's path with the first of Extensions added; a Layout does not.
	Interpreters []string
	// Hosts, of a template language, are the keys of those that its code is in. To select
	// one selects it too. A template's Extensions may be double: ".blade.php".
	Hosts []string
	// Shared are extensions, such as ".html", whose files are templates of this language only if Holds says so.
	// They are read only where the repository has code of the host, and MayHold lets their path through.
	Shared  []string
	MayHold func(path string) bool
	Holds   func(path string, src []byte) bool
	// Generated, if set, returns the library for which the module at an import's path stands, since
	// that generates it. It is empty for any other.
	Generated func(path string) string
	// LineFeedOnly: a CR alone ends no line, unless the file has no other line ends.
	LineFeedOnly bool
	// Lower turns UTF-8 source into facts. The path is relative to the root, with
	// slashes. Broken source gives what can be read, and Diagnostics.
	Lower func(path string, src []byte) *File
	// Expanding, if set, returns the Lower that knows the macros of the frameworks. Lower itself knows none.
	Expanding func(Macros) func(path string, src []byte) *File
	// Isolated front ends run native code, so Lower is called in a worker process.
	Isolated bool
	Lexicon  *Lexicon
	Family   *Family
	Rules    *Rules
}

// IsTemplate reports whether the code of l lies within text.
func (l *Language) IsTemplate() bool { return l.Hosts != nil }

// CodeKey returns the key of the language whose libraries and frameworks l uses.
func (l *Language) CodeKey() string {
	if l.IsTemplate() {
		return l.Hosts[0]
	}
	return l.Key
}

// Family is a group of languages whose files can use each other.
type Family struct {
	// IsManifest reports whether Layout needs the content of the file at path.
	IsManifest func(path string) bool
	// MayBeIncluded reports whether a manifest could name the file at path as a part of
	// itself, as `"extends": "./base.json"` does. Such a file is read only once Includes lists it.
	MayBeIncluded func(path string) bool
	// Includes lists the paths that some manifests, or the files that they include, name so.
	// Not all need exist. It is set if MayBeIncluded is.
	Includes func(manifests map[string][]byte) []string
	// Imports lists the paths that a source file imports. It is set if the Layout is Installing.
	Imports func(src []byte) []string
	// Layout works out which file an import means.
	Layout func(Project) Layout
	// Prelude is a txtar archive of declarations, in the language itself, for what
	// lies outside the repository. A file's name without its extension is the
	// external name of the module that it describes, and its imports are such names.
	// Calls into it become external proxies. It need not be complete: a member that it
	// lacks is external all the same, with an unknown result.
	Prelude string
	// Globals lists the prelude modules whose names are in scope everywhere. The
	// members of the one named GlobalModule have no qualifier in their external names.
	Globals []string
	// AllGlobal says that every prelude module is among the Globals, in their order.
	AllGlobal bool
}

// Takes reports whether Layout is given the content of the file at path, if that was read.
func (f *Family) Takes(path string) bool {
	return f.IsManifest != nil && f.IsManifest(path) || f.MayBeIncluded != nil && f.MayBeIncluded(path)
}

// GlobalModule is the prelude module of unqualified builtins.
const GlobalModule = "global"

// ConventionsType is a global prelude type whose methods give the result that a
// method of their name has by convention, on any library's value.
const ConventionsType = "__conventions"

// Project is what a Layout may know of a repository.
type Project struct {
	Sources   []Source          // the family's files, sorted by path
	Manifests map[string][]byte // UTF-8 content by path
	// Qualifiers are the first segments of the names of the libraries that we know of.
	Qualifiers []string
}

// Source is a file as a Layout sees it.
type Source struct {
	Path    string
	Package string // Header.Package
	Hints   []Hint
}

// Equal reports whether a Layout cannot tell two files apart.
func (s Source) Equal(other Source) bool {
	return s.Path == other.Path && s.Package == other.Package && slices.Equal(s.Hints, other.Hints)
}

// A Layout groups files into units and resolves imports to them. A unit is the set
// of files that share their top-level names: often one file, or a package. It may
// have no files, and only lead to others. Methods are pure and safe for concurrent use.
type Layout interface {
	// Unit returns the key, never empty, of the unit that a file belongs to.
	Unit(file Source) string
	// Resolve says what path means when file imports it.
	Resolve(file Source, path string) Target
	// Child says what a member of a unit means when none of its files binds the name:
	// a submodule, something external, or nothing.
	Child(unit, name string) Target
	// Root says what a name means when no scope of file binds it: the first segment
	// of a fully qualified name, or nothing.
	Root(file Source, name string) Target
}

// Publisher is a Layout whose repository can be another's dependency.
type Publisher interface {
	Layout
	// Registry names the packages that can import each other, such as "npm".
	Registry() string
	// Publishes returns what another repository gets by a name that is external to it, or
	// nothing. It answers only to names that the repository offers as a package.
	Publishes(name string) Target
	// Offers lists, in any order, at least the names that Publishes answers to. One that
	// ends in a dot or a slash stands for all that start with it.
	Offers() []string
	// Spellings lists, in any order, the names that a prefix among the Offers is likely to be used
	// with. Publishes need not answer to them all.
	Spellings() []string
}

// Ambience is a Layout whose files have imports that they do not write.
type Ambience interface {
	// Ambient returns the modules whose names file sees, as if by Wildcards. The first wins.
	Ambient(file Source) []Target
}

// Aliasing is a Layout in which a type may have another name in files that do not write its alias.
type Aliasing interface {
	// Aliases returns the names that any type called name is given so.
	Aliases(name string) []string
}

// Partition is a Layout that knows of programs which share a unit and never run together.
type Partition interface {
	// Program names the one that file belongs to. It is empty if any of them may load the file.
	Program(file Source) string
}

// Conditional is a Layout in which a path may mean one file to `import` and another to `require`.
type Conditional interface {
	// ResolveAs is Resolve for an import of any kind; Resolve takes it for a StaticImport.
	ResolveAs(file Source, path string, kind ImportKind) Target
}

// ResolveImport says what one of the imports of a file means.
func ResolveImport(layout Layout, file Source, path string, kind ImportKind) Target {
	if conditional, ok := layout.(Conditional); ok {
		return conditional.ResolveAs(file, path, kind)
	}
	return layout.Resolve(file, path)
}

// Installing is a Layout whose dependencies are compiled with the code that imports them. Such a file
// is read even in a folder that a scan otherwise leaves out.
type Installing interface {
	// Candidates returns the files that an import may mean. The first that exists is meant.
	Candidates(file, path string) []string
}

// ManifestReader is a Layout that says which manifests it could not read.
type ManifestReader interface {
	// Faults returns at most one fault for each manifest, in any order.
	Faults() []ManifestFault
}

// InvalidManifest is the reason of the diagnostic for a ManifestFault.
const InvalidManifest = "invalid manifest"

// ManifestFault is why a manifest, or the rest of one, was not read.
type ManifestFault struct {
	Path  string
	Line  int // from 1; zero if the fault has no place
	Cause string
}

// Target is what an import stands for. The zero Target is nothing known.
type Target struct {
	Unit string // a unit of the repository, or else
	// External is the qualified name of something outside it.
	External string
	// Name is what a SelfNamed import binds.
	Name string
	// File, if set, narrows Unit to the one file at that path, as an inclusion does.
	File string
	// Varying, if not zero, says which folder of File's path, from 1, depends on the build. Each file
	// whose path differs there alone is meant too: arch/*/include/asm/io.h for <asm/io.h>.
	Varying int
	// Member, if set, narrows Unit to what it offers under that name.
	Member string
	// Near puts an Ambient target before the file's own Wildcards.
	Near bool
}
