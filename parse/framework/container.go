package framework

// Container makes a Wiring one of injection. Its Offers provide a class or a factory under a
// type or a token, and an ask gets one of those: the one with the name it gives, the only one, or
// the Primary. Beside its Asks, each parameter and field that it fills is one. Marks are last names of annotations.
//
//	@Bean Clock clock() { … }               // provides
//	@Service class Till { Till(Clock c) {} }  // asks
type Container struct {
	// Managed marks the classes whose constructors it fills. With none it fills any that no code calls,
	// and the methods that are named in Methods.
	Managed, Methods Words
	// Constructs are the macros that generate a constructor. A field that it takes is filled, in a class that is Managed.
	Constructs Words
	// Fills marks further fields and methods. Unless marks a parameter or a field that it leaves alone.
	Fills, Unless Words
	// The first argument of one of the Tokens stands in the place of the declared type. That of one of the Qualifiers is a name.
	Tokens, Qualifiers Words
	// Many and Holders are the generic types that ask for all, and for one, of their last type argument.
	Many, Holders Words
	// Primary is a slot of an offer which, if filled, makes it the choice among several.
	Primary Slot
	// Ancestors says that what is provided under a type is provided under its ancestors.
	Ancestors bool
	// Builds says that an End which asks for a class that nothing provides gets that class.
	Builds bool
}
