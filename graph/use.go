package graph

import (
	"slices"
	"strings"
	"unicode"

	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

// Role is what a use does with a declaration.
type Role uint8

// The roles. Of two at one place, the greater says more.
const (
	ReadRole Role = iota
	TypeRole      // any use of a type, also to construct it
	ImportRole
	CallRole
	WriteRole // also by `+=`, or as the key of a literal
)

var roleNames = []string{ReadRole: "read", TypeRole: "type", ImportRole: "import", CallRole: "call", WriteRole: "write"}

func (r Role) String() string { return roleNames[r] }

// MarshalText returns the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a role's name.
func (r *Role) UnmarshalText(text []byte) error { return generic.ParseName(r, "role", roleNames, text) }

// Names lists the names of all roles.
func (Role) Names() []string { return slices.Clone(roleNames) }

// Place is where a name is written. It counts as a Span does.
type Place struct {
	File      string
	Line, Col uint32
}

// Use is a name in code that is bound to a declaration. Its nodes are known by their ids: they
// need not be those of any Graph.
type Use struct {
	Place
	Target *Node
	Holder *Node // the innermost function, type or module around it
	// Within is the symbol in whose declaration it lies, if that is within Holder.
	//
	//	const Timeout = 3 * Step  // the use of Step is within Timeout
	Within     *Node
	Role       Role
	Confidence Confidence
}

// Where is the sort of text that holds a mention: a declaration's name that is bound to nothing.
type Where uint8

// The sorts of text, the likeliest to matter first.
const (
	InCode Where = iota // that could not be resolved, or is in a language that we do not read
	InString
	InConfig
	InTemplate
	InComment
	InDoc
)

var whereNames = []string{InCode: "unresolved", InString: "string", InConfig: "config", InTemplate: "template", InComment: "comment", InDoc: "doc"}

func (w Where) String() string { return whereNames[w] }

// MarshalText returns the sort's name.
func (w Where) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// MaxSigils is the most bytes that a name has beside its Word: `@@size`.
const MaxSigils = 2

// Word returns a name without its sigils: `size` of `@size`, `$size` or `size=`. An operator's name stays as it is.
func Word(name string) string {
	if word := strings.TrimFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); word != "" {
		return word
	}
	return name
}
