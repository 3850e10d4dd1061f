package framework

// Templates is how the files of some template languages are offered on a Wiring's channel. Of several
// that have a name, an ask finds those nearest to its own file.
type Templates struct {
	Languages Words
	// Names returns the keys of the template at a path.
	Names func(path string) []string
	// Parts says that each function of a file is a template too, under its own name.
	Parts bool
	// Implied, if set, says what renders the template at a path though no call names it.
	Implied func(path string) Renderer
}

// Renderer is the public methods, by patterns, of the class that one of some files declares. With no Method, it is that class, as if by an
// ask in its body; one that is written there comes first.
type Renderer struct {
	Files  []string
	Method Words
}

// Place is where an end is written: its file, and then those of the ancestors of its class.
type Place []string

// FirstText is the first of a call's arguments that has no name and is a string.
const FirstText Slot = "@text"

// LeadingText is the first argument, if it is of the type of strings.
const LeadingText Slot = "@leading"

// FirstClass is the class of the first argument, as a text: ClassPrefix and then its name, as in "#Admin.Book".
const FirstClass Slot = "@class"

// ClassPrefix starts the text of a FirstClass.
const ClassPrefix = "#"

// Renderers, as the Callers of an End, are the methods that render some other template, as those that have a layout do.
const Renderers Words = "*"

// SetItem, among the Names of an End, is an assignment to an item of a library's mapping, which Via names.
// Its arguments are the key and the value.
//
//	env.filters["money"] = money
const SetItem Words = "[]="
