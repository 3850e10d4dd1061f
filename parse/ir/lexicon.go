package ir

// Lexicon is how a language writes what is no code. Package lexical scans text with it.
type Lexicon struct {
	// Forms may open in code. The first that fits holds.
	Forms []*Form
	// Start is the form that a file begins in, if that is not code.
	Start *Form
	// Keywords are the words, parted by spaces, after which an operand may start: `return /a/`.
	Keywords string
	// Commands says that an operand may also follow any word, with a space before and none after
	// its first sign: `match /a/`, but not `total / a`.
	Commands bool
}

// FormKind is what a stretch of source is.
type FormKind uint8

// The kinds of form.
const (
	StringForm FormKind = iota
	CommentForm
	MarkupForm // text that is output as it stands
	CodeForm   // a hole in a string, or a token that would be mistaken for the start of another form
)

// FormPlace is where a form may open.
type FormPlace uint8

// The places of a form.
const (
	Anywhere    FormPlace = iota
	AtOperand             // where no operator could be
	AtStatement           // first on its line, outside all brackets
	AtMargin              // in the first column
)

// Form is one way to write a comment, a string or a hole in one. If it has neither Close nor
// Stops, it is all in what Open matches.
type Form struct {
	// Open is a regular expression. In code, it is not tried within a word.
	Open string
	// Close ends the form. A $1 in it is the first group of Open: `"$1` for `r(#*)"`.
	Close string
	// Stops end it too, and are left to the form around.
	Stops []string
	// Nest takes a Close of its own.
	Nest string
	// Trail has the bytes that belong to the form if they follow its Close.
	Trail string
	// Inner are the forms that may open within it; at a Close, only a longer one does. A CodeForm with none has those of the Lexicon.
	Inner []*Form
	// Then starts after the Close.
	Then *Form
	// Except has the extensions of files that lack the form.
	Except []string
	// Escapes says that a backslash takes the next byte along.
	Escapes bool
	// Heredoc says that it starts on the next line, and that Close must be first on its own.
	Heredoc bool
	Kind    FormKind
	Place   FormPlace
}

// LineEnd is the Stops of a form that cannot span lines.
var LineEnd = []string{"\n"}

// LineComment is a comment from a regular expression to the end of its line.
func LineComment(open string) *Form { return &Form{Kind: CommentForm, Open: open, Stops: LineEnd} }

// Quoted is a string with escapes, between two of a quote on one line.
func Quoted(quote string, inner ...*Form) *Form {
	return &Form{Open: quote, Close: quote, Stops: LineEnd, Escapes: true, Inner: inner}
}

// LongQuoted is Quoted, over any number of lines.
func LongQuoted(quote string, inner ...*Form) *Form {
	return &Form{Open: quote, Close: quote, Escapes: true, Inner: inner}
}

// Braced is code from a regular expression to the brace that matches its own.
func Braced(open string) *Form { return &Form{Kind: CodeForm, Open: open, Nest: "{", Close: "}"} }

// Token is code that a regular expression matches whole.
func Token(pattern string) *Form { return &Form{Kind: CodeForm, Open: pattern} }

// Forms that many languages have.
var (
	SlashComment  = LineComment(`//`)
	BlockComment  = &Form{Kind: CommentForm, Open: `/\*`, Close: "*/"}
	NestedComment = &Form{Kind: CommentForm, Open: `/\*`, Nest: "/*", Close: "*/"}
	// Character leaves alone a quote that starts a lifetime or parts digits: `&'a T`, `1'000`.
	Character = &Form{Open: `'(?:\\.[^'\n]{0,9}|[^\\'\n])'`}
)
