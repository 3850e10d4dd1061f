package framework

import "github.com/trailmark-mcp/trailmark/parse/ir"

// Wiring is one way in which a framework runs code that no call names. Some code is offered under
// a key, and a site that asks for the same key runs it.
//
//	uploads.on("done", resize)  // offers resize under (uploads, "done")
//	uploads.emit("done", file)  // asks for it
type Wiring struct {
	Via Via
	// Channel names the keys that are compared. Wirings that have the same are one, in any
	// framework and language: a Java producer reaches a Python consumer on "Kafka".
	Channel string
	Modules Words // of all its Ends
	// Makers are the calls that give an object of its own, for a Key's Object. Types are those that
	// a receiver may be declared with. They are known for the library's among several wildcard imports.
	Makers, Types Words
	Offers, Asks  []End // each that fits is taken
	// Templates are offered without an End.
	Templates *Templates
	// Library, if set, gives the name that a template must load to see the offers of a file. With none, all see them.
	Library func(file string) string
}

// Via is the mechanism of a Wiring. Its values are the names of graph.Via.
type Via string

// The mechanisms.
const (
	Middleware Via = "middleware"
	Inject     Via = "inject"
	Fixture    Via = "fixture"
	Event      Via = "event"
	Job        Via = "job"
	Queue      Via = "queue"
	RPC        Via = "rpc"
	Template   Via = "template"
	Hook       Via = "hook"
)

// End is the calls, the decorators or the declarations that offer code or ask for it.
type End struct {
	// Names, Via and On are those of a call or a decorator, as in a Rule.
	Names, Via Words
	On         Placement
	// Declared, with no Names, is the functions that are the end by how they are declared.
	Declared Declared
	// Mark, with no Names, is what a template asks its engine for. Fields are those of a class. The only argument of both is their value.
	Mark   ir.MarkKind
	Fields Words
	// In, if set, has the only template languages whose Mark it is.
	In Words
	// Needs is a slot that must be filled.
	Needs Slot

	// Key is what is offered under, or asked for. An ask with none runs its Target.
	//	send_receipt.delay(order)  // Target: Receiver
	Key Key
	// Target is the code that is offered or run; by default, Subject.
	Target Slot
	// Members are the methods that stand for a Target that is a class or an instance.
	Members Words
	// Table offers each named argument, and each item of a mapping, under its own name.
	Table bool
	// Attaches says that the templates which an ask finds run its Target. In their name, `*` is any text.
	Attaches bool
	// Callers are patterns for the public methods that an ask in the body of their class is made for.
	Callers Words
}

// Declared is the functions that meet all of some conditions.
type Declared struct {
	Names Words // patterns
	Bases Words // patterns for the name, plain or qualified, of an ancestor of the function's class
	Under Words // folders, one of which holds the file; none means anywhere
}

// Key says where the parts of a key are. Two keys are the same if all their parts are. A slot
// that holds a list gives a key for each item.
type Key struct {
	// Object is one value: a library's object, or an instance of a class of ours.
	Object Slot
	// Type is a class, or an instance of one. An ask also finds what is offered under its ancestors.
	Type Slot
	// Text is a constant string.
	Text Slot
	// Default gives the text where its slot is not filled, from the id of the target, as in `shop.tasks:send`.
	Default func(module, name string) string
	// Spell, if set, rewrites each text. A part that is not constant is Unknown.
	Spell func(text string) string
	// Seek, if set, gives the texts that an ask for a template tries, in order.
	Seek func(text string, at Place) []string
}

// IsZero reports whether k has no part.
func (k *Key) IsZero() bool {
	return k.Object == "" && k.Type == "" && k.Text == "" && k.Default == nil
}

// The places that the slots of an End have, beside the arguments.
const (
	Receiver Slot = "@receiver" // what is called on
	Subject  Slot = "@subject"  // what is decorated or declared
	// Parameters is a list of the declared types of the Subject's parameters, without its receiver.
	Parameters     Slot = "@parameters"
	FirstParameter      = Parameters + ".0"
)
