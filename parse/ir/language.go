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
	// LineFeedOnly: a CR alone ends no line, unless the file has no other line ends.
	LineFeedOnly bool
	// Lower turns UTF-8 source into facts. The path is relative to the root, with
	// slashes. Broken source gives what can be read, and Diagnostics.
	Lower func(path string, src []byte) *File
	// Expanding, if set, returns the Lower that knows the macros of the frameworks. Lower itself knows none.
	Expanding func(Macros) func(path string, src []byte) *File
	// Isolated front ends run native code, so Lower is called in a worker process.
	Isolated bool
	Family   *Family
	Rules    *Rules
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

// Ambience is a Layout whose files have imports that they do not write.
type Ambience interface {
	// Ambient returns the modules whose names file sees, as if by Wildcards. The first wins.
	Ambient(file Source) []Target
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

// ManifestReader is a Layout that says which manifests it could not read.
type ManifestReader interface {
	// Faults returns at most one fault for each manifest, in any order.
	Faults() []ManifestFault
}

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
	// Member, if set, narrows Unit to what it offers under that name.
	Member string
	// Near puts an Ambient target before the file's own Wildcards.
	Near bool
}

// MemberOrder is the order in which a type's bases are searched.
type MemberOrder uint8

// The orders of search.
const (
	ClassesFirst MemberOrder = iota // the chain of classes, then interfaces, the most specific first
	Linearized                      // C3
	Shallowest                      // breadth first
)

// Rules are the ways in which languages differ, as far as the linker cares.
type Rules struct {
	// Separator joins the parts of an external name.
	Separator string

	// DeclareBeforeUse: a local variable is visible only after its declaration.
	DeclareBeforeUse bool
	// StaticTypes: a variable keeps the type of its declaration, whatever is assigned
	// later, and only functions are followed through arguments and fields.
	StaticTypes bool
	// NarrowOnAssign: a variable with a declared type has the type last assigned.
	NarrowOnAssign bool
	// TypesAreValues: a variable that holds a type can be used as one.
	TypesAreValues bool
	// ImplicitSelf: a bare name may mean a member of a type around it.
	ImplicitSelf bool
	// ClassBodyScope: code directly in a class body sees the names bound there.
	ClassBodyScope bool
	// ImplicitReceivers: with ImplicitSelf, so may it a member or an extension function of
	// the typed Receiver of a function around it, which is then Self. A function literal has
	// the Receiver of the signature expected of it, and its only parameter, if Omittable, is
	// implied: it binds nothing where no argument is expected.
	ImplicitReceivers bool
	// SeparateStatics: a class has only its Static functions, and an instance the others. A
	// base written as Meta lends its methods to the class. A bare call is of the nearest Self.
	SeparateStatics bool
	// FoldCase: names that differ only in letter case are one, unless they begin with `$`.
	FoldCase bool
	// GenericArity: types of one name are told apart by their number of type parameters.
	GenericArity bool
	// SeparateMethodNames: a method and a field may share a name, and a call of a
	// member means the method.
	SeparateMethodNames bool
	// UnknownIsExternal: a name that nothing binds belongs to a library.
	UnknownIsExternal bool
	// Reexports: those who import a module see the names that it imports.
	Reexports bool
	// NearestDefinition: a unit may hold separate programs, so of several definitions
	// of a name, those nearest in the directory tree are meant.
	NearestDefinition bool

	// MemberOrder is how bases are searched.
	MemberOrder MemberOrder
	// Overriding: a method of a class can be replaced in a subclass. Without it only
	// the methods of interfaces and traits are dispatched.
	Overriding bool
	// Overloading: functions of one name and scope are distinct, and add to inherited ones.
	Overloading bool
	// OpenOverloads: a call that fits nothing in one scope goes on to the scopes around.
	OpenOverloads bool
	// ConvertingConstructors: an argument fits a class that has a constructor for it alone.
	ConvertingConstructors bool
	// ExtensionFunctions: `x.f(a)` may mean a visible function whose first parameter is a
	// Receiver with a Type, if x has no member that fits.
	ExtensionFunctions bool
	// ArgumentNamespaces: a function is also sought around the types of its arguments.
	ArgumentNamespaces bool
	// Labels: arguments go to parameters in order, and only to those whose Name (if
	// KeywordOnly) is their label. A Pair with no key is a trailing function. A function
	// of the repository that cannot take a call's labels is never its callee.
	Labels bool
	// TrailingFunction: a function literal that ends the arguments is for the last parameter.
	TrailingFunction bool
	// AccessorNames: properties are `getX` and `setX` methods to the family's other
	// languages, and their methods of such names are properties to this one.
	AccessorNames bool
	// AliasedOwners: the Owner of an Extension may be an Alias from any file.
	AliasedOwners bool
	// OpenSelf: a member that Self lacks may be one that its subtypes have.
	OpenSelf bool
	// InheritedConstructors: with StaticTypes, a class that declares no constructor has its base's.
	InheritedConstructors bool
	// UnitMembers: a type's methods are declared in its own unit, and one that is not
	// Exported implements only the interfaces of that unit.
	UnitMembers bool
	// OpenFields: assigning to a member creates it.
	OpenFields bool
	// IndexedMembers: `x["m"]` is `x.m`, and a record's members are its items.
	IndexedMembers bool
	// IterableFunctions: a loop over a function gets what it passes to its callback.
	IterableFunctions bool
	// ImplicitTypeParams: a class is generic in the type parameters that its bases mention.
	ImplicitTypeParams bool
	// CallConverts: calling a type converts the argument, and is no call.
	CallConverts bool
	// FunctionalInterfaces: a function literal can stand for an interface with one
	// abstract method.
	FunctionalInterfaces bool
	// CapitalisedMembers: a library's name that starts with a capital need not be a type.
	CapitalisedMembers bool
	// ClosedLibraries: what a library function returns is of a library's type, whatever
	// it was given.
	ClosedLibraries bool
	// OperandsAsResults: `a && b` and `a || b` give one of their operands, not a Boolean.
	OperandsAsResults bool
	// LooseArity: a call may pass more or fewer arguments than there are parameters.
	LooseArity bool

	// Builtin types, by name. An empty name means that the language has none.
	String, Integer string
	Boolean         string // what a comparison gives
	Null            string // has no members and fits any parameter that Primitives does not list
	Top             string // fits every value; its members belong to every type
	Sequence        string // what a Variadic parameter holds, and what lends tuples their methods
	Mapping         string // what a KeywordRest parameter holds
	Promise         string // wraps the inferred result of an Async function
	Generator       string // wraps what a function yields
	// Promoted lists the builtin types of which arithmetic gives an Integer: `-b` of a byte.
	Promoted []string
	// Primitives maps a builtin type to those that it converts to unasked, best first.
	Primitives map[string][]string

	// Members with a meaning, by name.
	OperatorMembers  map[Op]string // the methods behind operators: `__add__`
	CallMember       string        // runs when an instance is called
	IndexMember      string        // the method behind Index
	IterateMember    string        // the method that gives an iterator
	NextMember       string        // the method that gives an iterator's next element, perhaps wrapped
	DerefMember      string        // the field or associated type in which missing members are sought
	DescriptorMember string        // the method that gives the value of a class's field that holds its receiver
	HiddenPrefix     string        // starts the names that a wildcard import leaves out
	DefaultExport    string        // the member that falls back to the module itself
	Collectors       []string      // builtins that store their last argument in their receiver, or else their result
	Formatters       []string      // functions and methods that fill the `%s` or `{}` of a format

	// RaiseName is a name under which every raise can be found, such as "panic".
	RaiseName string
	// ModuleFile is the file name, without extension, that stands for its directory.
	ModuleFile string
}
