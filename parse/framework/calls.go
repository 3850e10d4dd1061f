package framework

import (
	"slices"
	"strings"
)

// Unknown stands, in the text of an argument, for a part that is not constant.
const Unknown = "\x00"

// Call is one call of an API that has a Spell function. A call whose argument may be one of
// several texts is a Call for each, and so is each call under it.
type Call struct {
	Name string // the last segment of what is called
	File string
	Rule *Rule
	Arguments
	// Under is the call that gave its receiver, or else the one in whose block or closure it is written.
	//	Route::prefix('a')->group(function () { Route::get('b', $h); }); // get, group, prefix
	Under *Call
	// Then is a call on its result.
	Then *Call
}

// Arguments is what a call is passed.
type Arguments interface {
	// Texts returns the strings in a slot and in its lists, sorted. It is nil if the slot is not filled.
	Texts(Slot) []string
	// Strings returns the texts of what is in a slot itself and is known to be a string.
	Strings(Slot) []string
	// Outside returns the external name of what is in a slot, or a truth value or a null as written.
	Outside(Slot) string
	// Outsiders is like Outside, for all that may be in a slot.
	Outsiders(Slot) []string
	// FirstNamed returns the name and the text of the first argument, if that has a name.
	FirstNamed() (name, text string)
}

// Text returns the one string in a slot. It is empty if the slot is not filled.
func (c *Call) Text(s Slot) string {
	texts := c.Texts(s)
	if len(texts) > 1 {
		return Unknown
	}
	return strings.Join(texts, "")
}

// Below joins two parts of a path with one slash, and leaves none at the end.
func Below(prefix, rest string) string {
	if rest = strings.Trim(rest, "/"); rest == "" {
		return prefix
	}
	return prefix + "/" + rest
}

// Selects reports whether a name may be among the only ones, if any are given, and is no exception.
func Selects(only, except []string, name string) bool {
	return (only == nil || slices.Contains(only, name) || slices.Contains(only, Unknown)) && !slices.Contains(except, name)
}
