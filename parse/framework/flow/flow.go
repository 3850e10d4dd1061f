// Package flow is the vocabulary in which we write down what a framework does with data. Package dataflow applies it.
package flow

import "github.com/trailmark-mcp/trailmark/parse/framework/word"

// Rules is what a framework does with data: where that comes from, and what its calls make of it.
// The values of all the frameworks of a language hold together, except for Parameters, Returns and Request.Own.
type Rules struct {
	Models []Model
	// Members are those of a library's objects that are read without a call. Of each, only its names and what it Cleans count.
	Members []Model
	Globals []Global
	Request Request
	// Supplied are the types, annotations, default calls and names that mark a handler's parameter as
	// holding no input: `ResponseWriter`, `@AuthenticationPrincipal`, `Depends(…)`, `next`. They are patterns.
	Supplied word.List
	// Suppliers are the calls, in a parameter's default or annotation, that name a function whose result it is given: `Depends(paging)`.
	Suppliers word.List
	// Services are patterns for the names of those of a repository's own classes that a handler is given as services.
	Services word.List
	// Binders are the annotations, and their arguments, that say what a parameter holds: `@Param("id", ParseIntPipe)`.
	// The first that fits holds, and comes before Supplied.
	Binders []Global
	// Parameters says what those of its own handlers hold, by position, unless they are annotated or Supplied. The last stands for the rest.
	Parameters []Source
	// Returns says when what one of its own handlers returns is a sink. The value is at place 0. In a Condition, Type
	// is about the handler: its result's type, an `@Annotation` of it or of its class, an `@Annotation.argument`,
	// or an `@Annotation.argument=Name`.
	Returns []Model
	// Records are the bases and the annotations of the classes whose fields are stored. They are patterns.
	Records word.List
	// Keys are patterns for the fields of a record that hold no stored text: keys, times, and what is no column.
	Keys word.List
	// Plain are the types, and the converters in a route's path, whose values can do no harm: `int`, `UUID`.
	Plain word.List
	// Texts are the types by which a handler's parameter, or a field of a class, holds a string and no object.
	Texts word.List

	// PlainFiles are patterns for the names of the templates whose output is no HTML.
	PlainFiles word.List
	// ViewModel is the name by which a template has the object that it is given, and ViewData are the members that it shares with its renderer.
	ViewModel, ViewData word.List

	// Failures are the types of which a function returns a value if it has failed, and else none. They are also the names
	// of a callback's parameter that is given such a value, which holds none of the call's data.
	Failures word.List
	// Counters are the names of a callback's parameter that is given a position, beside another that is given the item.
	Counters word.List
	// Builders are patterns for the methods that put their arguments into their receiver, where no Model says more.
	Builders word.List
	// Lookups are patterns, in lower case, for the calls that give a stored record and nothing of their key, where no Model says more.
	Lookups word.List
	// Hosts are the members that give the host of a URL.
	Hosts word.List
	// Introductions stand before a URL, in a text that holds nothing else: `Location:`.
	Introductions word.List
	// Shells are patterns for the programs that run their arguments, and Harmless for those whose options run nothing.
	Shells, Harmless word.List

	Habits Habit
}

// Habit is a set of ways in which a language, or all its frameworks, treat data.
type Habit uint16

// The habits.
const (
	// SharesScriptVariables: a script and all that it includes have one set of top-level variables.
	SharesScriptVariables Habit = 1 << iota
	// IgnoresAnnotations: a parameter or a variable may hold a string although it is declared as a number.
	IgnoresAnnotations
	// PassesRequestFirst: a route's handler takes the request first, and no other input unless that is annotated.
	PassesRequestFirst
	// InjectsClasses: a handler's parameter of any class but a request's is a service or a stored record.
	InjectsClasses
	// DelimitsPatterns: a pattern is written between two marks, which flags may follow: `/^a$/i`.
	DelimitsPatterns
	// AnchorsLines: in a pattern, `^` and `$` match at every line.
	AnchorsLines
	// SavesAnyClass: a class needs no base and no annotation to be stored.
	SavesAnyClass
	// CallsTexts: to call a text runs the function, or makes the class, that it names.
	CallsTexts
	// TellsPresence: reading an item also gives whether it is there, for a name with no value of its own: `_, ok := names[text]`.
	TellsPresence
)

// Request describes the object that holds a request. Only the members that it lists are input.
type Request struct {
	Types word.List // the last segments of their names
	Names word.List // of a parameter that is one, if it has no type; also of a member of a handler's receiver that is one
	// Members hold input, or are methods that give it. Texts are further ones, all of whose parts are strings.
	Members, Texts word.List
	// Uploads hold TheUploads, and Generated are the parts of those that the server has made: `tmp_name`.
	Uploads, Generated word.List
	// Paths give the request's path, which is no input where the route has no variable part.
	Paths word.List
	// Hosts are those of the Members and Texts that give the host which was asked for. No page can make a browser forge it.
	Hosts word.List
	// Within are members that are a request again: `ctx.request.body`.
	Within word.List
	// Sessions are members, or methods, that give the session.
	Sessions word.List
	// Own are the members that hold input, of the receiver of one of its own handlers: `self.kwargs`.
	Own word.List
	// Open are those of the Types and Names each of whose items is input, and each of whose members but for those in Except.
	Open, Except word.List
}

// Global is a value that a library or a language has.
type Global struct {
	Modules word.List // none: the names have no qualifier
	Names   word.List
	Holds   Source
}

// Source is what a Global holds, or what a call gives.
type Source uint8

// The sources.
const (
	NoInput Source = iota
	RemoteData
	RemoteText // all of whose parts are strings
	PeerData   // is remote, whatever started the program that reads it
	LocalData
	TheRequest
	TheOpenRequest
	TheSession
	TheFlash   // is kept like TheSession, and apart from it
	TheContext // holds what the code leaves there for the rest of a request
	TheUploads
	PathPart    // of Parameters only: one holds input if the route's path has its name
	TheResponse // what is written to it is a response's body
)

// Harm is a set of the classes of flow, in the order of graph.FlowClass, and of what is known of some data.
type Harm uint32

// The classes.
const (
	Exec Harm = 1 << iota
	Eval
	TemplateSource
	Deserialize
	SQL
	NoSQL
	File
	Fetch
	LDAP
	XPath
	HTML
	Redirect

	// Escaped data cannot end a quoted string. It is harmless in a query once it is Quoted too.
	Escaped
	Quoted
	// Canonical data is a path with no `..` and no link in it. It is harmless once it is Confined, by a test of its prefix.
	Canonical
	Confined
	// Prefixed data does not start its string, so that no program takes it for an option.
	Prefixed
	// Dotless data has no `..`. It is harmless in a path once it is Prefixed too.
	Dotless
	// Textual data is no object. Opaque data came out of a library, and may be anything.
	Textual
	Opaque
	// NoText and NoList say that a value has failed a test of its type. With both, only its fields can hold data.
	NoText
	NoList

	// Shapes hold for a value, and not for its parts.
	Shapes = NoText | NoList
	// EveryHarm is all the classes.
	EveryHarm = Escaped - 1
	// URLs are the classes that a fixed host makes harmless.
	URLs = Fetch | Redirect
	// Encoded is what percent-encoding rules out, until that is undone.
	Encoded = URLs | File | HTML | Escaped | LDAP | TemplateSource | Exec
)

// Label is a set of things that are known of a library's object. The results of its methods have them too.
type Label uint8

// The labels.
const (
	Responds        Label = 1 << iota // what is written to it is a response's body
	LoadsEntities                     // it is a parser that fetches external entities
	RefusesEntities                   // it is a parser that does not. This holds only if it does on every way
)
