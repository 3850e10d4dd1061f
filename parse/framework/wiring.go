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
	// Relays offer under their Key what is offered under the text in their Target, as a binding does for a queue.
	Relays []End
	// Wildcards says that an offer's text may be a pattern such as `order.*`.
	Wildcards bool
	// Quiet says that an ask whose key is not known is no unresolved call: most such calls ask for nothing.
	Quiet bool
	// Deep gives its Ends the further places below, and one for each annotation of the Subject or of its class, for
	// each call that made the Receiver, and for each annotation of a variable that holds that: "@Queue.0".
	Deep bool
	// Opens are the last names of the calls and the constructions that stand for the list of their arguments.
	//	producer.send(new ProducerRecord<>("readings", value))  // "0.0"
	Opens     Words
	Container *Container
	Services  *Services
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
	// Record, with no Names, is the object literals that have a member of that name. Their members are the arguments.
	Record string
	// Needs is a slot that must be filled, and Lacks one that must not. When is one that must hold a library's value whose last name Is, or such a text.
	Needs, Lacks, When Slot
	Is                 Words
	// Rows is a mapping, each entry of which is an end of its own, with a RowKey and a RowValue.
	Rows Slot

	// Key is what is offered under, or asked for. An ask with none runs its Target.
	//	send_receipt.delay(order)  // Target: Receiver
	Key Key
	// Target is the code that is offered or run; by default, Subject.
	Target Slot
	// Members are the methods that stand for a Target that is a class or an instance.
	Members Words
	// ByName says that a text in the Target names a method of the Subject's class.
	ByName bool

	// These are for a Container. Label holds the name that is given, or asked for. An offer's is by default that of its Subject.
	Label Slot
	// Aliases says that a class or a text in the Target is another key. A Fallback gives way to any other offer.
	Aliases, Fallback bool
	// Builds, with no Key, lists the places of classes that are constructed, or of factories that are run.
	Builds Slot
	// All asks for every offer. An ask that Forwards runs the member that it calls, of what is provided.
	All, Forwards bool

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
	// Scope is a further one before it, unless it is empty. An offer with a scope and no text has any text there.
	Scope Slot
	// OnlyTexts takes anything but a constant for no text.
	OnlyTexts bool
	// Token is a class, a text or an object, whichever the slot holds.
	Token Slot
	// Default gives the text where its slot is not filled, from the id of the target, as in `shop.tasks:send`.
	Default func(module, name string) string
	// Spell, if set, rewrites each text. A part that is not constant is Unknown.
	Spell func(text string) string
	// Seek, if set, gives the texts that an ask for a template tries, in order.
	Seek func(text string, at Place) []string
}

// IsZero reports whether k has no part.
func (k *Key) IsZero() bool {
	return k.Object == "" && k.Type == "" && k.Text == "" && k.Scope == "" && k.Token == "" && k.Default == nil
}

// The places that the slots of an End have, beside the arguments.
const (
	Receiver Slot = "@receiver" // what is called on
	Subject  Slot = "@subject"  // what is decorated or declared
	// Parameters is a list of the declared types of the Subject's parameters, without its receiver.
	Parameters     Slot = "@parameters"
	FirstParameter      = Parameters + ".0"
	Owner          Slot = "@owner"  // the class of the Subject
	Caller         Slot = "@caller" // the function that makes the call
	Held           Slot = "@held"   // the class of ours that a generic Receiver holds
	RowKey         Slot = "@key"
	RowValue       Slot = "@value"

	// These need a Wiring that is Deep, as does "@types", the list of a call's type arguments.
	Result  Slot = "@result"  // the declared result of the Subject, or else what it returns
	Returns Slot = "@returns" // what it returns
)

// AnyName, as the Names of an End, is every name in its Modules.
const AnyName Words = "*"
