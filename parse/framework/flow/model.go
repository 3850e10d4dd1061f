package flow

import "github.com/trailmark-mcp/trailmark/parse/framework/word"

// Model says what some calls do with data. A call that has none passes data from its receiver and its
// arguments to its result. Of the models that fit a call, each Sink counts, and the first Action.
type Model struct {
	// Modules, Via and Names are as in a framework.Sink. With AnyModule, the names are of any letter case, and fit whatever
	// is not the repository's own, where no model of a named module has an Action.
	// A name that ends in `=` is that of a member, or in brackets of an item, and fits an assignment to it. The value is at place 0.
	Modules, Via, Names word.List
	// On makes the names also fit a method whose receiver is not known, but is spelled like one of these patterns,
	// in lower case: `res.status(404).send(text)` is on `res`. A flow to such a sink is inferred.
	On word.List
	// It holds only if all of When do, and none of Unless.
	When, Unless []Condition

	// Sink is the class of harm that data can do in the places Takes. The result of a sink is clean, unless it has an Action.
	Sink  Harm
	Takes Places
	Form  Form
	// Gate, if it is set, is a place that must hold TheResponse, on any way there: `out` in `out.print(text)`.
	Gate Places
	// Probes says that it only looks whether something is there. It is not reported beside a sink of its function, or of its source, that does more.
	Probes bool

	Does Action
	// From is the data that the action is about; by default the receiver, if there is one, and all arguments.
	From Places
	Key  Places
	Into Places // what is changed; by default the receiver
	// Cleans is what the result, or for a test the data, can no longer do. Undoes is what the result can do again.
	Cleans, Undoes Harm
	// Source, unless the call Reads it, stands for its receiver: `session("cart")`.
	Source Source
	// Sources, in its place, are what a call that Reads gives in a tuple, or to the parameters of its callback.
	Sources []Source
	Label   Label
	// Strict and Loose are the words by which a schema says that a field is harmless, and that it is not. The last one holds.
	// With no Strict, a schema may be a list of names.
	Strict, Loose word.List
}

// AnyModule stands for the modules of a Model that goes by the name alone.
const AnyModule word.List = "*"

// Places is like a framework.Slot, but every place that is filled counts. The receiver is `@`.
//
//	@        the receiver
//	0 sql    the first argument, and the one that is named sql
//	1+       all from the second on
//	last.env the member env of the last argument
type Places string

// Condition is about the value in a place, and holds if that is filled and each field that is set fits.
type Condition struct {
	At Places
	// Text is a regular expression for what is known of its text, or else for how it is spelled. Unknown parts are framework.Unknown.
	Text  string
	Type  word.List // the last segments of the names that its type may have; only for an argument's position or the receiver
	Label Label
}

// Rooted holds if the first argument is a slash and then data. Made canonical, that has no `..`, and is safe to join to a folder.
var Rooted = []Condition{{At: "0", Text: `^/(\x00|$)`}}

// Markup fits a text that has a tag.
const Markup = "<[a-zA-Z!/]"

// NotHTML fits the media types that a browser does not run.
const NotHTML = `(?i)json|plain|^te?xt$|css|csv|javascript|octet|pdf|zip|ya?ml|markdown|calendar|event-stream|protobuf|image/(png|jpe?g|gif|webp)|(audio|video|font)/|vnd\.[\w.-]+$`

// Form is how a sink reads its places.
type Form uint8

// The forms.
const (
	AsText    Form = iota // the value itself, or what was put into it
	AsWhole               // any part of it
	AsBody                // the value itself. An object is sent as data, and is harmless
	AsMarkup              // like AsBody, but what comes out of a library is not known to be text
	AsCommand             // a program and its arguments, from all the places in order
	AsFilter              // any part that may be an object, or is under the Key
	AsFormat              // the text that the first place makes of the others
)

// Action is what a call does.
type Action uint8

// The actions.
const (
	// Passes gives something made of From. With Into, it gives a tuple, and Cleans only the item at that position.
	Passes Action = iota + 1
	// Drops gives nothing of its data: a number, a digest, a row.
	Drops
	// Keeps gives From itself, with its parts. Converts gives another form of it, so that a test of the one holds for the other.
	Keeps
	Converts
	// Reflects runs code that is chosen by a name. It is like Passes, but no field of the repository's classes is taken to get the data.
	Reflects
	// Reads gives the Source.
	Reads
	// Halts never returns.
	Halts

	// Collects gives a list or a mapping of its arguments.
	Collects
	// Gets gives the item of From under the Key, or else what is in Into. With no Key, it is any item.
	Gets
	// Puts stores From under the Key. Appends adds it at the end, and Extends adds its items. Removes takes the item at the Key out.
	Puts
	Appends
	Extends
	Removes
	// Appended gives the list in Into with From at its end, and leaves that as it is.
	Appended
	// Merges gives a mapping with the items of all in From. Of two with one key, the later holds.
	Merges
	// Reorders gives a list of some items of From, in any order. Splits gives one of things that are made of From.
	Reorders
	Splits
	// ListsKeys gives the keys of From. ListsPairs gives each with its item, and Numbers each item after its position.
	ListsKeys
	ListsPairs
	Numbers
	// Fills writes something made of From into the places Into: `json.Unmarshal(data, &order)`.
	Fills
	// Maps gives what its callback makes of From.
	Maps
	// Saves writes From to the stored records of its type, or of the receiver's. Loads gives such records.
	Saves
	Loads
	// Validates gives the fields of From that the schema in Key lists, and returns only if they fit it.
	// If Into has a name, it returns in any case, and gives them under that.
	Validates

	// Concatenates gives the texts in From, end to end. Writes adds them to the text in Into.
	Concatenates
	Writes
	// Formats fills the format in Key with From. JoinsBy puts the Key between the items of From.
	Formats
	JoinsBy
	// JoinsPaths gives a path of the parts in From.
	JoinsPaths
	// Replaces gives From, with each Key replaced by the text in Into. With ReplacesPattern the Key is a pattern.
	// ReplacesFirst replaces each only if the Key is a pattern whose flags say so.
	Replaces
	ReplacesPattern
	ReplacesFirst
	// Compiles gives the pattern in From. Prepares gives From with the pattern Key, for a test that has no Key of its own.
	Compiles
	Prepares

	// These are tests of From. Equals compares it with the Key. IsAmong seeks it in the Key.
	Equals
	IsAmong
	// Finds seeks the pattern Key in it. MatchesStart does so at its start, and MatchesWhole needs all of it.
	Finds
	MatchesStart
	MatchesWhole
	// StartsWith tests for the prefix Key, and IsInside for the folder Key.
	StartsWith
	IsInside
	// Proves holds only if From is harmless for what it Cleans, and Suspects fails only then. Asserts returns only if From holds.
	Proves
	Suspects
	Asserts
	// Inspects is a test that no one takes for a guard: `isset(name)`. With From, it holds only if that is there.
	Inspects

	// Labels gives the Label to the receiver and the result.
	Labels
	// SendsData says that the response is no HTML.
	SendsData
	// Shows gives From, under the Key, to the template that the calls before it in its chain render.
	Shows
	// RendersText gives a template's output as a string. That is taken for a page only if the template has markup.
	RendersText
	// Includes runs the script whose path is From.
	Includes
)
