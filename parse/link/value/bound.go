package value

import "strings"

// Bound is a set of limits that were reached. An answer that reached one may lack something.
type Bound uint8

// The kinds of limit. The constant that sets each says what it is, and what lies past it.
const (
	TooManyValues       Bound = 1 << iota // in one set
	TooManyItems                          // in one literal
	TooManyAssignments                    // to one variable, or returns from one function
	TooManySources                        // slots that flow into one
	TooManyDeclarations                   // of one name
	TooManyRelatedTypes                   // ancestors or subtypes
	TooDeep                               // types within types, or definitions that lean on others
	TooMuchWork                           // for one site, or one cycle
)

var boundNames = [...]string{
	"too many values", "too many items", "too many assignments", "too many sources", "too many declarations",
	"too many related types", "too deep", "too much work",
}

// String lists the limits in words.
func (b Bound) String() string {
	var names []string
	for i, name := range boundNames {
		if b&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
