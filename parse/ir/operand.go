package ir

// Operand is what the A or the B of an expression holds.
type Operand uint8

// The kinds of operand.
const (
	NumberOperand Operand = iota // also for one that is not used
	ExprOperand
	ListOperand
	StrOperand // a negative one is a string that is not known
	ScopeOperand
	DeclOperand
	ImportOperand
	StmtOperand // zero is none
)

var operands = [Meta + 1][2]Operand{
	Name: {StrOperand, ScopeOperand}, Builtin: {StrOperand}, String: {StrOperand}, Scalar: {StrOperand, StrOperand},
	Member: {ExprOperand, StrOperand}, Path: {ExprOperand, StrOperand},
	Imported: {ImportOperand}, Declared: {DeclOperand}, Argument: {DeclOperand},
	Self: {ScopeOperand}, SelfType: {ScopeOperand}, Super: {ScopeOperand},
	Call: {ExprOperand, ListOperand}, New: {ExprOperand, ListOperand}, Payload: {ExprOperand, ListOperand}, Apply: {ExprOperand, ListOperand},
	Literal: {StrOperand, ListOperand}, Text: {1: ListOperand}, Tuple: {1: ListOperand}, Union: {StmtOperand, ListOperand},
	Spread: {ExprOperand}, Part: {ExprOperand}, Elem: {ExprOperand}, Key: {ExprOperand}, Await: {ExprOperand},
	Unary: {ExprOperand}, TypeOf: {ExprOperand}, Meta: {ExprOperand},
	Pair: {ExprOperand, ExprOperand}, Index: {ExprOperand, ExprOperand}, Binary: {ExprOperand, ExprOperand}, Cast: {ExprOperand, ExprOperand},
	Narrowed: {ExprOperand, ExprOperand}, Excluded: {ExprOperand, ExprOperand}, Guarded: {ExprOperand, ExprOperand},
}

// Operands returns what A and B hold in an expression of this kind.
func (k ExprKind) Operands() [2]Operand { return operands[k] }
