package ir

// StmtID is a row of Stmts.
type StmtID int32

// StmtKind is what a row of Stmts does.
//
// Stmts lists what a file does in the order that it is written to run. A construct
// (If, Switch, Loop, Try or Body) starts at its row and lasts until the matching End.
// Conditions are rows too: a Test that fails goes on at the construct's next Arm, or else
// at its End. So all the ways to branch share a few rows:
//
//	if a { f() } else if b { g() } else { h() }    If Arm Test(a) f() Arm Test(b) g() Arm h() End
//	a && b                                         If Arm Test(a) b End
//	x = c ? a : b                                  If Arm Test(c) Give(a) Arm Give(b) End Assign(x)
//	switch s { case 1: f(); default: g() }         Switch(s) Arm Test(s == 1) f() Arm g() End
//	for i := 0; i < n; i++ { f() }                 Assign(i) Loop Test(i < n) f() Next Assign(i) End
//	for x in xs: f() else: g()                     Loop Test() Assign(x) f() Arm g() End
//	try { f() } catch (E e) { g() } finally { h() }  Try f() Arm Test() Assign(e) g() Finally h() End
//
// Expressions are not rows. Their ids rise in the order that they run, and Stmt.At says
// where each row falls among them.
type StmtKind uint8

// The kinds of statement. X is an ExprID unless the comment says otherwise.
const (
	EvalStmt   StmtKind = iota // the value X is dropped
	BindStmt                   // X is a row of Binds
	StoreStmt                  // X is a row of Stores
	ReturnStmt                 // X is a Tuple if there are several values, and zero if there is none
	YieldStmt
	RaiseStmt
	HaltStmt     // what ran last does not return, as with `exit(1)`
	BreakStmt    // X is the StmtID of the construct that it leaves, or Nowhere
	ContinueStmt // X is the StmtID of the Loop that it goes on with, or Nowhere
	GotoStmt     // X is the Str of a label
	LabelStmt    // X is a Str
	FallStmt     // goes on after the Tests of the next Arm
	GiveStmt     // X is the value of a construct around it: the Union whose A is that construct's StmtID
	TestStmt     // X must hold; if it is zero, the test is of something that has no expression

	IfStmt     // the first Arm whose Tests hold runs; X is the subject, if its arms match one
	SwitchStmt // an If that a `break` leaves, and in which an Arm with no Test is tried last
	LoopStmt   // its only Arm runs once a Test has failed
	TryStmt    // its Arms are the handlers
	BodyStmt   // X is the DeclID whose code this is

	ArmStmt
	NextStmt // in a Loop, where a `continue` goes on
	FinallyStmt
	EndStmt
)

// Nowhere is the target of a jump that leaves its function, as a Ruby block's `break` does.
const Nowhere StmtID = -1

// Stmt is one step of a file's code.
type Stmt struct {
	X    int32
	At   ExprID // expressions from this id on run after it
	Pos  Pos    // the start of the statement that it is written in
	Kind StmtKind
}

// Expr returns X as an expression.
func (s Stmt) Expr() ExprID { return ExprID(s.X) }

// Op is an operator.
type Op uint8

// The operators.
const (
	NoOp Op = iota

	// Add joins strings too. Like the rest of this group, it gives the wider operand's type.
	Add
	Subtract
	Multiply
	Divide
	Remainder
	Power
	BitAnd
	BitOr // between types, it is their union
	BitXor
	OtherOp // a range, a product of matrices, an operator that the program defines

	// These have the type of their first operand.
	ShiftLeft
	ShiftRight
	Negate
	Complement
	AddressOf
	Dereference

	// These give a truth value.
	Not
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	In      // the first operand is among the second
	IsA     // the second operand is a type
	Matches // the second operand is a pattern

	// These run their second operand only if the first does not settle the result.
	And
	Or
	Coalesce

	// Into is no operator. It marks a Bind that writes into part of its variable, as
	// `table[i] = f` does where arrays are erased, and so leaves the old value too.
	Into
)

// IsTest reports whether op gives a truth value whatever its operands are.
func (op Op) IsTest() bool { return op >= Not && op <= Matches }

// IsShortCircuit reports whether op may skip its second operand.
func (op Op) IsShortCircuit() bool { return op >= And && op <= Coalesce }

// IsArithmetic reports whether op makes a new value of its operands' kind.
func (op Op) IsArithmetic() bool { return op >= Add && op <= Complement }

var spelledOps = map[string]Op{
	"+": Add, "-": Subtract, "*": Multiply, "/": Divide, "//": Divide, "%": Remainder, "**": Power,
	"&": BitAnd, "&^": BitAnd, "|": BitOr, "^": BitXor, "<<": ShiftLeft, ">>": ShiftRight, ">>>": ShiftRight,
	"==": Equal, "===": Equal, "!=": NotEqual, "!==": NotEqual, "<>": NotEqual,
	"<": Less, "<=": LessOrEqual, ">": Greater, ">=": GreaterOrEqual, "in": In, "=~": Matches,
	"&&": And, "and": And, "||": Or, "or": Or, "??": Coalesce, "?:": Coalesce,
}

// BinaryOp returns the operator that most languages spell so between two operands.
func BinaryOp(spelling string) Op {
	if op, ok := spelledOps[spelling]; ok {
		return op
	}
	return OtherOp
}

// UnaryOp returns the operator that most languages spell so before one operand.
func UnaryOp(spelling string) Op {
	switch spelling {
	case "!", "not":
		return Not
	case "-":
		return Negate
	case "~", "^":
		return Complement
	case "&":
		return AddressOf
	case "*":
		return Dereference
	}
	return OtherOp
}

// MarkKind is a role that a language gives to some code.
type MarkKind uint8

// The kinds of mark.
const (
	// ProgramStart is top-level code that runs as a program: `if __name__ == "__main__":`.
	ProgramStart MarkKind = iota + 1
	// ForeignExport is a function that is offered to other languages: `extern "C"`.
	ForeignExport
	// ServerAction is a function that a browser may call: `"use server"`.
	ServerAction
	// ReadsRequest is code that reads a request which the runtime holds for it: `$_GET`.
	ReadsRequest
	// PlainText is a template with no markup of its own.
	PlainText
)

// Mark gives a role to the code of a declaration.
type Mark struct {
	Span Span
	Decl DeclID
	// Named, if set, is a name for the code that is meant, as a prototype's is for its definition.
	Named ExprID
	// Through, if set, is the name of a macro. The mark then holds only if that has it too.
	Through  ExprID
	Variable Str // of an Annotation
	Kind     MarkKind
}
