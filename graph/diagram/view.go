// Package diagram picks the part of a graph that one picture can hold, and writes it as
// Mermaid or DOT.
//
// Build makes a View, which knows no format: its text is plain, and each writer escapes
// it. What does not fit is folded or left out, and the view's notes say so. Every view
// stays within Mermaid's limits. Equal inputs give equal views.
//
// An arrow means what its edge means in package graph. In a picture of flows, it is the way that data takes.
package diagram

import "github.com/trailmark-mcp/trailmark/graph"

// Type is what a diagram shows.
type Type string

// The types of diagram.
const (
	CallGraph      Type = "call-graph"
	ClassHierarchy Type = "class-hierarchy"
	Containment    Type = "containment"
	ModuleDeps     Type = "module-deps"
	Complexity     Type = "complexity"
	DataFlow       Type = "data-flow"
	Sequence       Type = "sequence"
	Change         Type = "change"
	Services       Type = "services"
)

// Names lists the types.
func (Type) Names() []string {
	return []string{
		string(CallGraph), string(ClassHierarchy), string(Containment), string(ModuleDeps), string(Complexity), string(DataFlow), string(Sequence),
		string(Change), string(Services),
	}
}

// Direction is the way in which arrows mostly point.
type Direction string

// Names lists the directions.
func (Direction) Names() []string { return []string{"TB", "LR", "BT", "RL"} }

func (d Direction) isUpright() bool { return d == "TB" || d == "BT" }

// View is a diagram before it has a format or a layout. Writers call Nodes[i] "n<i>" and
// Groups[i] "g<i>", so those are also the data-id of their shapes in Mermaid's SVG.
type View struct {
	Type      Type
	Direction Direction
	Title     string
	Notes     []string // what was folded or left out; a picture must show them
	Groups    []string // the label of each module's frame
	Nodes     []Node
	Edges     []Edge  // in a sequence, the calls in order
	Blocks    []Block // in a sequence
	Spacers   []Spacer
}

// Block is a line of a sequence that is no call: it opens, divides or closes a frame, or says that the code leaves.
type Block struct {
	Before int // a position in Edges, or their number
	Depth  int // as in an Edge
	Lane   int // the participant whose code it is
	Kind   BlockKind
	Label  string
}

// BlockKind is what a Block does. All but Leave are Mermaid's words.
type BlockKind string

// The kinds of block.
const (
	Alt   BlockKind = "alt"
	Else  BlockKind = "else"
	Loop  BlockKind = "loop"
	Opt   BlockKind = "opt"
	End   BlockKind = "end"
	Leave BlockKind = "leave"
)

// NoGroup is the Group of a node that stands alone.
const NoGroup = -1

// Node is a box.
type Node struct {
	ID      string // in the graph; empty if the box stands for several nodes
	Kind    graph.NodeKind
	Label   string
	Details []string // lines under the label, which spell out what the colours mean
	Place   string   // its module, if no frame says that
	Members []string // a type's methods
	Link    string   // the address of its source, if links were asked for
	Group   int      // a position in Groups, or NoGroup
	Role    Role
	Focus   bool
	Folded  int // how many nodes the box stands for; zero for an ordinary one
}

// Edge is an arrow between two positions in Nodes.
type Edge struct {
	From, To   int
	Kind       graph.EdgeKind
	Confidence graph.Confidence // of the surest link that it stands for
	Label      string
	Accent     Accent
	Depth      int    // in a sequence, how many calls are under way
	When       string // in a sequence, the innermost block around it, for formats that have none
	Role       Role   // in a sequence, that of the callee
}

// Guarded returns the label of a call after its condition, for a format that has no blocks.
func (e Edge) Guarded() string {
	if e.When == "" {
		return e.Label
	}
	return "[" + e.When + "] " + e.Label
}

// Accent is why an arrow stands out.
type Accent uint8

// The accents.
const (
	NoAccent Accent = iota
	InCycle
	NewCall
	GoneCall
	NewFlow
)

// Colour returns that of an accented arrow, which shows on light and on dark pages.
func (a Accent) Colour() string {
	return [...]string{InCycle: "#e5484d", NewCall: "#16a34a", GoneCall: "#8b949e", NewFlow: "#e5484d"}[a]
}

// Role is why a node stands out. Of several, a node takes the last in this list.
type Role uint8

// The roles.
const (
	Plain Role = iota
	External
	Folded
	Simple // the four bands of complexity
	Moderate
	Complex
	Severe
	Entrypoint
	Sink
	Finding
	Route // these four are of a change
	Modified
	Added
	Removed
)

// Style is how a box looks in every format. Colours are #rrggbb.
type Style struct {
	Name         string
	Fill, Stroke string
	Width        int // of the outline
	Dashed       bool
}

// The colours that do not depend on a role.
const (
	TextColour  = "#111827"
	GroupStroke = "#94a3b8"
	focusStroke = "#d97706" // it shows on light and on dark pages
)

var styles = [...]Style{
	Plain:      {"plain", "#e0e7ff", "#6366f1", 1, false},
	External:   {"external", "#ffffff", "#94a3b8", 1, false},
	Folded:     {"folded", "#f1f5f9", "#64748b", 1, true},
	Simple:     {"simple", "#dcfce7", "#16a34a", 1, false},
	Moderate:   {"moderate", "#fef9c3", "#ca8a04", 1, false},
	Complex:    {"complex", "#fed7aa", "#ea580c", 1, false},
	Severe:     {"severe", "#fca5a5", "#b91c1c", 2, false},
	Entrypoint: {"entrypoint", "#bbf7d0", "#15803d", 2, false},
	Sink:       {"sink", "#fecaca", "#dc2626", 2, false},
	Finding:    {"finding", "#f5d0fe", "#a21caf", 2, false},
	Route:      {"route", "#bae6fd", "#0369a1", 1, false},
	Modified:   {"modified", "#fef08a", "#a16207", 2, false},
	Added:      {"added", "#bbf7d0", "#15803d", 2, false},
	Removed:    {"removed", "#e5e7eb", "#6b7280", 2, true},
}

// Style returns the look of the node. The focus has a heavy outline, and keeps the fill of its role.
func (n Node) Style() Style {
	s := styles[n.Role]
	switch {
	case n.Focus && n.Role <= Folded:
		return Style{"focus", "#fde68a", focusStroke, 4, false}
	case n.Focus:
		return Style{s.Name + "Focus", s.Fill, focusStroke, 4, false}
	}
	return s
}

// Heading returns the node's text above its members.
func (n Node) Heading() []string {
	lines := append([]string{n.Label}, n.Details...)
	if n.Place != "" {
		lines = append(lines, n.Place)
	}
	return lines
}

// Lines returns all of the node's text, from the top.
func (n Node) Lines() []string {
	lines := n.Heading()
	if len(n.Members) > 0 {
		lines = append(lines, "————")
	}
	return append(lines, n.Members...)
}

// InGroup returns the positions of a group's nodes.
func (v View) InGroup(group int) []int {
	var members []int
	for i, n := range v.Nodes {
		if n.Group == group {
			members = append(members, i)
		}
	}
	return members
}
