package ir

// Rules are the ways in which languages differ, as far as the linker cares. Each says one
// thing of a language, and is read only where that thing decides.
type Rules struct {
	Typing
	NameRules
	MemberRules
	CallRules
	ValueRules
	Builtins
}

// Typing is what a compiler settles before the program runs. Its zero value is dynamic typing.
type Typing struct {
	// FixedTypes: a variable, a field or a parameter keeps the type of its declaration, whatever
	// is assigned later. Only what a type cannot tell, such as which function, is followed.
	FixedTypes bool
	// FixedMembers: a value has just the members that its type declares. Without it, `x.m = v`
	// creates one, and `self.m` may mean one that only subtypes have.
	FixedMembers bool
	// SeparateTypeNames: where a type is written, a name never means a variable or a function.
	SeparateTypeNames bool
	// DeclaredVariables: a local variable is seen only after its declaration, and assigning
	// declares none.
	DeclaredVariables bool
	// SimultaneousDeclarations: all declarations of a name in one scope hold at once, and each
	// is a function of its own, unless it is a prototype. Without it the last one holds, and
	// those with no body are signatures of it.
	SimultaneousDeclarations bool
	// TypedSignatures: a named function writes all its types, so none has to be inferred, and
	// one that writes no result has none.
	TypedSignatures bool
	// CheckedArguments: every value of an argument fits its parameter's type, in full.
	CheckedArguments bool
}

// StaticTyping is the Typing of a language whose compiler checks it all.
var StaticTyping = Typing{true, true, true, true, true, true, true}

// NameRules say what a bare name may mean.
type NameRules struct {
	// Separator joins the parts of an external name.
	Separator string
	// FoldCase: names that differ only in letter case are one, unless they begin with `$`.
	FoldCase bool
	// TypesAreValues: a variable that holds a type can be used as one: `Alias = list[int]`.
	TypesAreValues bool
	// BoundWhenRun: outside functions, a name has its outer meaning until its assignment has
	// run, as on the right of `open = wrap(open)`.
	BoundWhenRun bool
	// ClassBodyScope: code directly in a class body sees the names bound there.
	ClassBodyScope bool
	// GenericArity: `Task` and `Task<T>` are different types.
	GenericArity bool
	// ImplicitTypeParams: a class is generic in the type parameters that its bases mention:
	// `class Box(Generic[T])`.
	ImplicitTypeParams bool

	// ImplicitSelf: a bare name may mean a member of a type around it.
	ImplicitSelf bool
	// ImplicitReceivers: a bare name may also mean a member or an extension function of the
	// typed Receiver of a function around it, which is then Self. A function literal has the
	// Receiver of the signature expected of it: `builder.apply { append("x") }`.
	ImplicitReceivers bool
	// ImpliedParameter: the only parameter of a function literal, if Omittable, is unwritten.
	// It binds nothing where no argument is expected: `run { it }` means an outer `it`.
	ImpliedParameter bool

	// Reexports: those who import a module see the names that it imports.
	Reexports bool
	// ModuleFile is the file name, without extension, that stands for its directory.
	ModuleFile string
	// DefaultExport is the member that falls back to the module itself, which may be one value.
	DefaultExport string
	// HiddenPrefix starts the names that a wildcard import leaves out.
	HiddenPrefix string
	// UnitsSpanPrograms: separate programs may use one unit's name, as two apps use `package util`.
	// The definitions nearest in the directory tree are then meant, and no file stands for the unit.
	UnitsSpanPrograms bool
	// TextualInclusion: a wildcard of a file pastes its text in. All that the included files bind,
	// directly or not, then holds at once, and their order means nothing.
	TextualInclusion bool
	// UnknownIsExternal: a name that nothing binds belongs to a library.
	UnknownIsExternal bool
	// CompleteImports: the Layout finds every import of the repository's own code. What it does
	// not find is none of ours, whatever its name.
	CompleteImports bool
	// CasedWildcards: a wildcard import of a library's package gives capitalised names, and one
	// of its type gives the others: `import java.util.*; import static java.lang.Math.*;`.
	CasedWildcards bool
	// CapitalisedMembers: a name that starts with a capital need not be a type's.
	CapitalisedMembers bool
}

// MemberOrder is the order in which a type's bases are searched.
type MemberOrder uint8

// The orders of search.
const (
	ClassesFirst MemberOrder = iota // the chain of classes, then interfaces, the most specific first
	Linearized                      // C3
	Shallowest                      // breadth first
)

// MemberRules say what a type has under a name.
type MemberRules struct {
	// MemberOrder is how bases are searched.
	MemberOrder MemberOrder
	// Subclassing: a value of a class may be of a subclass, which can replace its methods.
	// Without it only the methods of interfaces and traits are dispatched.
	Subclassing bool
	// StaticsHide: a Static function hides an inherited one, and never runs in its place.
	StaticsHide bool
	// InheritedConstructors: a class that declares no constructor has its base's.
	InheritedConstructors bool
	// SeparateStatics: a class and its instances are different receivers, each with its own
	// methods: `def self.find` and `def find`. A base written as Meta lends its methods to the class.
	SeparateStatics bool
	// MarkedOverrides: a method that takes the place of another, also of an interface's, says so.
	MarkedOverrides bool
	// SeparateMethodNames: a method and a field may share a name, and a call means the method.
	SeparateMethodNames bool
	// Properties: what is read like a field may have code, and may take the place of a base's.
	Properties bool
	// AccessorNames: properties are `getX` and `setX` methods to the family's other
	// languages, and their methods of such names are properties to this one.
	AccessorNames bool
	// IndexedMembers: `x["m"]` is `x.m`, and a record's members are its items.
	IndexedMembers bool

	// UnitMembers: a type's methods are declared in its own unit, and those that are not
	// Exported have names that only that unit can spell.
	UnitMembers bool
	// ReopenedTypes: a Partial namespace is a type that any file may add to, as a class is, even
	// under an owner that nothing declares: `module Outside::Inner`.
	ReopenedTypes bool
	// AliasedOwners: the Owner of an Extension may be an Alias from any file.
	AliasedOwners bool
	// ExtensionFunctions: `x.f(a)` may mean a visible function whose first parameter is a
	// Receiver with a Type, if x has no member that fits.
	ExtensionFunctions bool
}

// CallRules say which function a call means, and where its arguments go.
type CallRules struct {
	// Overloading: functions of one name add to each other, and to inherited ones.
	Overloading bool
	// OpenOverloads: a call that fits nothing in one scope goes on to the scopes around.
	OpenOverloads bool
	// AsyncOverloads: of `load()` and `load() async`, an awaited call means the second.
	AsyncOverloads bool
	// ArgumentNamespaces: a function is also sought around the types of its arguments.
	ArgumentNamespaces bool
	// ConvertingConstructors: an argument fits a class that has a constructor for it alone.
	ConvertingConstructors bool
	// MarkedSpreads: a sequence fills a Variadic parameter only as a Spread or by name, and a Spread fills
	// no other. That a function is variadic then counts against it only among equals.
	MarkedSpreads bool
	// MarkedReferences: an argument that is passed by reference says so, and overloads may differ in that alone: `Parse(ref text)`.
	MarkedReferences bool
	// Ownership: a value, a reference to it and a mutable one may each have a method of one name, from an Extension of its own.
	Ownership bool
	// ScopedContracts: a type shows the methods of a Trait only where that is in scope, by its name or as Nameless.
	ScopedContracts bool
	// MarkedNullables: a null fits only a type parameter, or a parameter whose TypeText ends in `?`.
	MarkedNullables bool
	// TypeArgumentsFromArguments: a type argument that a call leaves out follows from its arguments alone.
	TypeArgumentsFromArguments bool
	// Labels: arguments go to parameters in order, and only to those whose Name (if
	// KeywordOnly) is their label. A Pair with no key is a trailing function.
	Labels bool
	// TrailingFunction: a function literal that ends the arguments is for the last parameter.
	TrailingFunction bool
	// RequiredFields: to construct a type by the names of its fields, each that has no default must be given.
	RequiredFields bool
	// LooseArity: a call may pass more or fewer arguments than there are parameters.
	LooseArity bool

	// UncallableVariables: `f()` means a method, never what a variable or a field f holds.
	UncallableVariables bool
	// MethodReferences: a reference that is no property's names a method: `User::name`.
	MethodReferences bool
	// FunctionalInterfaces: a function literal can stand for an interface with one abstract method.
	FunctionalInterfaces bool
	// CallConverts: a type in a call only says what type results: `Celsius(x)`, `new(Celsius)`.
	CallConverts bool
}

// ValueRules say what an expression gives.
type ValueRules struct {
	// NarrowOnAssign: a variable with a declared type has the type last assigned.
	NarrowOnAssign bool
	// OperandsAsResults: `a && b` and `a || b` give one of their operands, not a Boolean.
	OperandsAsResults bool
	// UniformOperands: a literal in arithmetic takes the type of the other operand: `2 * unit`.
	UniformOperands bool
	// IterableFunctions: a loop over a function gets what it passes to its callback.
	IterableFunctions bool
	// ClosedLibraries: what a library function returns is of a library's type, whatever
	// it was given.
	ClosedLibraries bool
}

// Builtins names what the language itself has. An empty name means that it has none.
type Builtins struct {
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

	OperatorMembers  map[Op]string // the methods behind operators: `__add__`
	CallMember       string        // runs when an instance is called
	IndexMember      string        // the method behind Index
	IterateMember    string        // the method that gives an iterator
	NextMember       string        // the method that gives an iterator's next element, perhaps wrapped
	DerefMember      string        // the field or associated type in which missing members are sought
	DescriptorMember string        // the method that gives the value of a class's field that holds its receiver

	// Implicit has the names of the functions, methods and variables that the language or its
	// runtime uses though no code names them, with spaces between. In each, `*` is any text, and
	// a dot at the start stands for the type that it is a member of.
	Implicit string
	// Counter is the function that gives a member of an enum the next value: `RED = auto()`.
	Counter string

	// Collectors store their last argument in their receiver, or else their result.
	Collectors []string
	// Formatters are the functions and methods that make a string of a format and some values.
	Formatters map[string]FormatStyle
	// TextKeepers give the text of their receiver, or else of their first argument: `p.as_str()`,
	// `new URL(p)`. A function of a type does so if both are listed: `String::from(p)`.
	TextKeepers []string
	// RaiseName is a name under which every raise can be found, such as "panic".
	RaiseName string
	// RestSign is written before a Variadic parameter, if that is not "...".
	RestSign string
}

// FormatStyle is how a format marks the places of its values.
type FormatStyle uint8

// The styles of format.
const (
	Percents FormatStyle = iota + 1 // `%s`, `%2$s`, `%[2]s`, `%%`
	Braces                          // `{}`, `{1}`, `{{`
)

// Nameless goes before the name of a Trait that is imported only for its methods: `use Store as _`.
const Nameless = "_ "
