package graph

// StepKind is what a step of an outline does.
type StepKind uint8

// The kinds of step.
const (
	CallStep    StepKind = iota
	ReturnStep           // leaves the function
	RaiseStep            // also a call that never returns
	SkipStep             // leaves a loop, or goes on with its next round
	ChoiceStep           // at most one of its arms runs
	LoopStep             // its one arm runs any number of times
	TryStep              // its first arm runs; the others are handlers
	ClosureStep          // its one arm is a function with no name, which runs if and when it is called
)

// Step is part of the outline of a function: its calls in the order that they run, within the
// constructs that decide whether they do. Arguments come before their call.
type Step struct {
	Kind StepKind
	Site Span // of a call, as its edges have it; of a closure
	Arms []Arm
}

// Arm is one way through a construct.
type Arm struct {
	Tested    bool   // false for an else
	Condition string // as it is written, if that is known
	Steps     []Step
}
