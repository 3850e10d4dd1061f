package framework

// Reflection says what a framework finds in a repository by its name, its place or its base, and
// so uses though no code names it. It keeps such code out of the lists of dead code. Where it also says
// which call runs that code, the call gets an edge, via hook.
//
// What we know nothing of gets the benefit of the doubt: any decorator may register what it
// decorates, and a library's base class may call any method. Inert and Known say where that is not so.
// In a pattern, one `*` is any text.
type Reflection struct {
	Hooks []Convention
	// Inert is patterns for the decorators, and for the bases, through which nothing is found or called.
	Inert Words
	// Known is patterns for the bases, by plain or external name, that call no methods of a subclass but those of the Hooks.
	Known Words
	// Enums is patterns for the bases that make the constants of a subclass its values.
	Enums Words
	// Takers is patterns for the functions of libraries that keep an object which they are given, and call its
	// methods. Any constructor may do so too.
	Takers Words
	// Keepers is patterns for the functions and the classes of libraries that surely do so. Such a call runs the methods
	// of its arguments that say they override those of the same library.
	//	registry.addInterceptor(new Audit())
	Keepers Words
	// Containers is patterns for the types that only hold an object, and so are no Keepers.
	Containers Words
	// Accessors are the prefixes of the methods that stand for a property: `get` of `getTitle`.
	Accessors Words
}

// Convention is the declarations that meet all of its conditions.
//
//	class Order(models.Model):
//	    def get_absolute_url(self): ...  # Names: ".get_absolute_url", Bases: "Model"
type Convention struct {
	// Names is patterns. One that starts with a dot is for the members of a type, and any other for the rest.
	Names  Words
	Bases  Words // patterns for the name of an ancestor: of the member's type, or else of the type itself
	Within Words // patterns for the name of the declaration that it is written in
	Under  Words // folders, one of which holds the file; none means anywhere
	Files  Words // patterns for the file's name without its extension; none means any

	// RunBy is the calls that run such members on an object. They also run those that have one of the
	// Marks, which are last names of annotations, and those that the class names in a call of NamedBy.
	//	before_save :stamp
	RunBy          []Handover
	Marks, NamedBy Words
	// Occasion is what the RunBy do. A call of NamedBy that has an argument named `on` counts only if that lists it.
	Occasion string
	// Either says that only the first of the Names that an object has is run.
	Either bool
	// OnConstruction says that to construct their class runs them.
	OnConstruction bool
}

// Handover is the calls of a library that run methods of an object.
//
//	json.Marshal(order)  // Modules: "encoding/json", Calls: "Marshal", Of: "0"
type Handover struct {
	Modules, Calls, Via Words // as the Modules, Names and Via of a Rule
	// Of lists the places of the objects, all of which count. One may be the Receiver.
	Of    Slot
	Depth Depth
	// Unless is an argument by whose name the call runs something else.
	Unless string
	// Classes says that a class stands for its instances.
	Classes bool
	// Verbs, if set, says that the argument before Of is a format. Only an object for one of these verbs counts.
	Verbs string
}

// Depth is how far into a value a library looks for objects.
type Depth uint8

// The depths. Each has the ones before it.
const (
	Itself Depth = iota
	Items        // what a container holds
	Fields       // and the fields of each object
)
