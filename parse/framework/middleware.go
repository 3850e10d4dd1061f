package framework

// Middlewares is the ways in which a framework has code run before and around handlers, other
// than on a router, which a Rule describes.
//
//	@UseGuards(Admin) class Users {}
//	before_action :sign_in, except: :index
type Middlewares struct {
	Modules Words // of its Wraps; none: the names have no qualifier
	// Types are those that the result of a Wrap that Chains may be declared with.
	Types Words
	// Members are the methods that stand for a class or an instance. They may be patterns.
	Members Words
	// Entries are the methods through which a class takes every request. What wraps one is the whole class's.
	Entries Words
	// Text says what a target that is a string names.
	Text TextKind
	// For is the frameworks whose routes it reaches Everywhere, where those are not just its own.
	For Words
	// Project, if set, gives the folder of the application that a file configures, with its last slash.
	Project func(file string) string
	Wraps   []Wrap // each that fits is taken
}

// TextKind is what the text of a middleware names. One that names nothing of ours is listed as it is.
type TextKind uint8

// The kinds of text.
const (
	NoText     TextKind = iota
	DottedName          // a module and something in it: "shop.middleware.Timing"
	MethodName          // a method of the handler's class: :sign_in
	AliasName           // what a Wrap Defines, up to any colon: "throttle:60"
)

// Wrap says what a call, a decorator or a variable does to the middleware of routes.
type Wrap struct {
	// Names, Via and On are those of a call or a decorator, as in a Rule.
	Names, Via Words
	On         Placement
	// Variables, in the place of Names, are those of a module or a class. The value is at 0.
	// One that ends in `()` is what the methods of that name return.
	Variables Words
	// Bases, if set, is patterns for an ancestor of the class that it is written in or on. A
	// Wrap with neither Names nor Variables is of each such class: that a handler takes (Takers),
	// that decorates it (Decorated), or that is a library's base of its own (ItsClass).
	Bases Words

	Reach Reach
	// Target is the middleware. It may be the Subject, or Returned. With none, it is the library's own decorator.
	Target Slot
	// Members, if set, take the place of the Middlewares'.
	Members Words
	// Provides, if set, says that each item of the Target is a record, which counts if its
	// first member is a constant of one of these names; its second is then the middleware.
	//	{provide: APP_GUARD, useClass: Admin}
	Provides Words
	// Alias is the name that it Defines, or else the key of each item is. Group is a fixed one; for Skips, the one taken away.
	Alias Slot
	Group string
	// AliasOf, if set, gives the name from that of a library's value in the Alias.
	AliasOf func(library string) string
	// Default, if set, says that it is only for the views of its Modules, and for none that has a Wrap of this name.
	Default string
	// Sometimes says that it runs for some requests only. It gets an edge, and is not in a route's list.
	Sometimes bool

	Only, Except    Slot  // the names of the handlers
	Paths, NotPaths Slot  // patterns, records of a path and a method, or classes of handlers
	Methods         Words // of HTTP
	// Converter is the name of one that a route's path must use: `<year:from>`.
	Converter Slot
	// Subtree says that a pattern also takes the paths below it, if it is one of Paths or ends in `*`.
	Subtree bool
	// Skips says that it takes the target away. If Condition is filled, that holds only at times.
	Skips     bool
	Condition Slot
	// Chains says that its result is an object of its own, on which later calls have the Reach Earlier.
	Chains bool
}

// The places that the Target of a Wrap has, beside those of an End.
const (
	Returned Slot = "@returned" // the class that the Subject is declared to return
	Holder   Slot = "@holder"   // the class in whose declaration it is written
)

// Reach is the routes that a Wrap is for.
type Reach uint8

// The reaches of a wrap.
const (
	// Decorated is those of the function, or of the class and its subclasses, that it decorates.
	Decorated Reach = iota
	// Everywhere is all of an application's.
	//	app.useGlobalGuards(new Admin())
	Everywhere
	// ItsClass is those of the class that it is written in, and of its subclasses.
	ItsClass
	// ItsFunction is those of the function that it is written in, and of whatever that function decorates.
	//	const Staff = () => applyDecorators(UseGuards(Admin))
	ItsFunction
	// Enclosing is those of the function or the class in whose declaration it is written, and those that have that class as middleware.
	//	class JwtGuard extends AuthGuard("jwt") {}
	Enclosing
	// Advised gives all of an application's routes, at times, what is for those of the class that it decorates.
	//	@ControllerAdvice class Errors {}
	Advised
	// Takers is those whose handler's signature has the class that it is written in, or a class with a field of that.
	//	@field_validator("name") def check(cls, name): ...
	Takers
	// Earlier is no route: it adds its slots to the Wrap that Chains to it.
	//	consumer.apply(Log).forRoutes("cats")
	Earlier
	// Defines is no route: it gives middleware a name.
	//	$middleware->alias(['admin' => Admin::class])
	Defines
)
