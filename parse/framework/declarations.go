package framework

// Declaration makes entrypoints of the functions that meet all of its conditions.
//
//	class Sync(BaseCommand):  # in shop/management/commands/sync.py
//	    def handle(self): ...
type Declaration struct {
	What  string
	Class Class
	Names Words // patterns
	Bases Words // patterns for the name, plain or qualified, of an ancestor of the function's class
	// Imports are modules, one of which the repository uses. With neither Names nor Bases,
	// the function's own file must import it.
	Imports Words
	Under   Words // folders, one of which holds the file; none means anywhere
	// Parameters is a pattern for each parameter's type as written, the receiver's aside.
	Parameters  Words
	Parameter   Words // the names of which its only parameter has one
	Exported    bool
	OfInstances bool // it is not static
	// Unless is patterns for the qualified name of its class, or of an ancestor of that.
	Unless Words
	// UnlessUsed leaves out a function that is known to be middleware.
	UnlessUsed bool
}

// Export makes an entrypoint of what a file exports. The first that fits is taken, and
// those with Under are tried before the others.
//
//	export function GET(request) {} // in app/users/route.ts
//
// One with neither What nor Route lists nothing. It makes the value known to a rule with
// the trait NamesModules, which mounts it.
type Export struct {
	Names  Words
	Under  Words // folders, one of which holds the file; none means anywhere
	Stems  Words // patterns for the file's name without its extension; none means any
	Member Slot  // where the handler is within the value, which is at 0; none means that it is the value
	// OnlyFunctions leaves out a value that is not known to be one, where a route would be listed at its module.
	OnlyFunctions bool

	// Route, if set, gives the path of the file that is at stem below the folder, without
	// its extension, and its method if the file's name holds one.
	Route  func(folder, stem string) (method, path string)
	Method Method

	What  string // if it is no route
	Class Class
}
