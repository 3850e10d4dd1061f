package ir

// These kinds of mark say how parameters and fields are filled. A supplier is a function whose
// result is handed to each parameter that has some name, the String that is Named.
const (
	// Supplier is one that runs where it is demanded. A StandingSupplier also runs for each test that sees it.
	Supplier MarkKind = iota + firstSupplyMark
	StandingSupplier
	// Demand asks for the supplier of a name: for a function, or for each test of a class or a module.
	Demand
	// TakesSupplies is a test.
	TakesSupplies
	// SharedSupplies is a module whose suppliers serve its folder and those below.
	SharedSupplies
	// Annotation, which is Named, is of the Variable: a parameter of the function, or a field of the class.
	// A field that a generated constructor takes has the name of that macro for one.
	Annotation

	firstSupplyMark = 128
)

// IsOfSupply reports whether k is among those, and so gives no role.
func (k MarkKind) IsOfSupply() bool { return k >= firstSupplyMark }

// Annotate records the annotations of a parameter of the open function, or of a field of the open type.
func (b *Builder) Annotate(variable string, annotations ...ExprID) {
	for _, annotation := range annotations {
		b.Marks = append(b.Marks, Mark{Kind: Annotation, Decl: b.Current(), Variable: b.Str(variable), Named: annotation})
	}
}

// Supply is what a macro says of suppliers.
type Supply uint8

// The parts that a macro can have.
const (
	// Supplies makes a function a Supplier, of its own name or of the argument `name`. It is a
	// StandingSupplier if the argument named Target is true.
	Supplies Supply = iota + 1
	// Demands takes the names of suppliers that are to run. As the default of a parameter, it takes the function that supplies that.
	//	def list_users(db=Depends(connect)): …
	Demands
	// Fills takes the names of parameters that no supplier fills, but for those in the argument named Target.
	// With a Position it fills the next parameter, unless it has an argument there or one named Target.
	Fills
	// SharesSupplies is the name of a file whose suppliers serve its folder, or of a variable that
	// lists the modules whose suppliers its file takes on.
	SharesSupplies
)

// Supplying returns the macro of a name that has a part. If there is none, its Supply is zero.
func (ms Macros) Supplying(name string, part Supply) MacroRule {
	for _, m := range ms.named[name] {
		if m.Supply == part {
			return m
		}
	}
	return MacroRule{}
}
