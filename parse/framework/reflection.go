package framework

// Reflection says what a framework finds in a repository by its name, its place or its base, and
// so uses though no code names it. It keeps such code out of the lists of dead code, and makes no edge.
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
}
