package diagram

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// The bounds of a view. The last two are Mermaid's.
const (
	MaxNodes      = 200
	maxEdges      = 500
	maxCharacters = 50_000
)

// Request says what to draw. Type, Direction, Depth, MaxNodes and Filter must be set.
type Request struct {
	Type      Type
	Direction Direction
	Focus     *graph.NodeID
	Subgraph  *analysis.Subgraph // the diagram is confined to it
	Depth     int                // hops from the focus
	Threshold int                // the least complexity
	MaxNodes  int                // boxes; in a sequence, calls
	Filter    analysis.Filter
	// Flows are what a DataFlow diagram draws. With none it draws call paths, and NoFlows says why.
	Flows   []graph.Flow
	NoFlows string
	// Folder confines the diagram to some files, beside which their neighbours are folded.
	Folder *Folder
	// Excluded reports whether a file is left out altogether.
	Excluded func(file string) bool
	// Link returns the address of a line of a file, or nothing. Line zero is the file or folder as a whole.
	Link func(file string, line uint32) string
	// Outline returns the steps of a function, where they are known. A Sequence needs it for its blocks.
	Outline func(*graph.Node) []graph.Step
	// Lines returns those of a file.
	Lines func(file string) ([]string, error)
	// Since is what a Change compares the graph with. Flows are then the new ones.
	Since *Since
	// Repositories are those that the graph joins, for Services.
	Repositories []Repository
	// Texts are the paths of a lone repository's text files. Its manifests tell which folders are Services.
	Texts []string
}

// Folder is some files, as the user named them.
type Folder struct {
	Name string
	Has  func(file string) bool
}

// Build returns the view that a request asks for. Where there is nothing to show, the view says that.
func Build(o *notes.Overlay, r Request) (View, error) {
	if err := r.check(o.Graph()); err != nil {
		return View{}, err
	}
	s := newScene(o, r)
	draw := s.drawer()
	for boxes := r.MaxNodes; ; boxes = boxes * 3 / 4 {
		v := draw(boxes)
		if v.Type, v.Direction = r.Type, r.Direction; r.Type != Sequence {
			v.dropLoneFrames()
			v.narrowBoxes()
			v.Spacers = v.spacers()
		}
		if len(v.Mermaid()) <= maxCharacters || boxes <= 2 { // bytes are never fewer than characters
			return v, nil
		}
	}
}

// drawer returns what makes the view, in at most some boxes.
func (s *scene) drawer() func(boxes int) View {
	var chosen selection
	switch {
	case s.Type == Sequence:
		return s.sequence
	case s.Type == ModuleDeps:
		return s.imports().draw
	case s.Type == Change:
		return s.change
	case s.Type == Services:
		return s.system().draw
	case s.Type == DataFlow && len(s.Flows) > 0:
		return s.dataFlows
	case s.Type == DataFlow:
		chosen = s.callPaths()
	case s.Type == CallGraph:
		chosen = s.callGraph()
	case s.Type == ClassHierarchy:
		chosen = s.hierarchy()
	case s.Type == Containment:
		chosen = s.containment()
	case s.Type == Complexity:
		chosen = s.complexity()
	}
	return func(boxes int) View { return s.fold(chosen, boxes) }
}

// usualNodes is the default of MaxNodes.
const usualNodes = 40

// comfortable returns how many of the boxes that it may have a picture should use, given how
// many of its kind can be read at a page's width. Who asks for more than the usual gets them.
func (s *scene) comfortable(boxes, readable int) int {
	if s.MaxNodes > usualNodes {
		return boxes
	}
	return min(boxes, readable)
}

func (r Request) check(g *graph.Graph) error {
	switch {
	case !slices.Contains(r.Type.Names(), string(r.Type)):
		return fmt.Errorf("there is no diagram type %q; use one of %s", r.Type, strings.Join(r.Type.Names(), ", "))
	case !slices.Contains(r.Direction.Names(), string(r.Direction)):
		return fmt.Errorf("there is no direction %q; use one of %s", r.Direction, strings.Join(r.Direction.Names(), ", "))
	case r.MaxNodes < 1 || r.MaxNodes > MaxNodes:
		return fmt.Errorf("max_nodes cannot be %d; pass 1 to %d, and narrow a larger picture with focus or subgraph", r.MaxNodes, MaxNodes)
	case r.Type == Sequence && r.Focus == nil:
		return fmt.Errorf("a %s diagram needs a focus; pass the function whose calls it should follow", r.Type)
	case r.Type == Change && r.Since == nil:
		return fmt.Errorf("a %s diagram needs a base to compare with", r.Type)
	case r.Type == Services && r.Subgraph != nil:
		return fmt.Errorf("a %s diagram shows whole repositories; narrow it with path or focus, not with a subgraph", r.Type)
	case r.Focus != nil && g.Node(*r.Focus).Kind == graph.Proxy && (r.Type == Sequence || r.Type == Containment || r.Type == Services):
		return fmt.Errorf("%s has no source in this repository, so it has no %s; use %s", g.Node(*r.Focus).ID, r.Type, CallGraph)
	}
	return nil
}

// selection is all that a diagram would show if it had room.
type selection struct {
	title  string
	notes  []string
	noun   string               // what one of its nodes is
	nodes  []graph.NodeID       // the most relevant first
	links  []link               // those with an end outside nodes are ignored
	above  set                  // the nodes that lead to the focus, which fold apart from those that it leads to
	both   set                  // the nodes that do both
	hidden map[graph.NodeID]int // how many of a type's subtypes are left out
	// readable, if not zero, is how many of the nodes fit a page. The rest are then counted, not folded.
	readable int
	chief    string // what the first of them are, as the start of a note
}

// link is a relation between nodes of the graph.
type link struct {
	from, to   graph.NodeID
	kind       graph.EdgeKind
	confidence graph.Confidence
	via        graph.NodeID // for Dispatches, the declared target of the call
	wired      graph.Via
	line       uint32 // of an import
}

// callees counts the nodes of the selection that one calls.
func (sel *selection) callees(n graph.NodeID) int {
	among := setOf(sel.nodes)
	return len(slices.DeleteFunc(slices.Clone(sel.links), func(l link) bool { return l.from != n || !among[l.to] }))
}

func (sel *selection) note(format string, args ...any) {
	sel.notes = append(sel.notes, fmt.Sprintf(format, args...))
}

// scene is one request about one graph.
type scene struct {
	*graph.Graph
	Request
	overlay   *notes.Overlay
	foci      set // the focus, and what stands for it in this type of diagram
	subgraph  *analysis.Subgraph
	members   set             // of the subgraph
	dangerous map[string]bool // the ids of the sinks' callees
	tests     testCode
}

type set = map[graph.NodeID]bool

func setOf(nodes []graph.NodeID) set {
	s := make(set, len(nodes))
	for _, n := range nodes {
		s[n] = true
	}
	return s
}

func newScene(o *notes.Overlay, r Request) *scene {
	g := o.Graph()
	s := &scene{Graph: g, overlay: o, Request: r, subgraph: r.Subgraph, foci: set{}, dangerous: map[string]bool{}}
	s.tests = findTestCode(g)
	if r.Focus != nil {
		s.foci[*r.Focus] = true
		s.Filter.SkipTests = s.Filter.SkipTests && !s.tests.has(*r.Focus)
	}
	if r.Folder != nil && !slices.ContainsFunc(s.Where(s.inFolder), func(n graph.NodeID) bool { return !s.tests.has(n) && g.Node(n).File != "" }) {
		s.Filter.SkipTests = false
	}
	if r.Subgraph != nil {
		s.members = setOf(r.Subgraph.Nodes)
	}
	for _, sink := range g.Sinks() {
		if sink.Class != graph.DataSink {
			s.dangerous[graph.ExternalPrefix+sink.Callee] = true
		}
	}
	return s
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// admits reports whether a node may have a box of its own.
func (s *scene) admits(n graph.NodeID) bool { return s.foci[n] || s.inFolder(n) && s.shows(n) }

// shows reports whether a node may be drawn, if only among a folder's neighbours. A subgraph's own tests may.
func (s *scene) shows(n graph.NodeID) bool {
	switch {
	case s.foci[n]:
		return true
	case s.excludes(s.Node(n).File):
		return false
	case s.subgraph != nil:
		return s.members[n]
	}
	return !s.Filter.SkipTests || !s.tests.has(n)
}

func (s *scene) excludes(file string) bool {
	return s.Excluded != nil && file != "" && s.Excluded(file)
}

func (s *scene) inFolder(n graph.NodeID) bool {
	return s.Folder == nil || s.Node(n).File == "" || s.Folder.Has(s.Node(n).File)
}

// marked reports whether a node is an entrypoint, a sink or the site of a finding.
func (s *scene) marked(n graph.NodeID) bool {
	return s.EntrypointsAt(n) != nil || s.SinksIn(n) != nil || s.openFindings(n) > 0 || s.dangerous[s.Node(n).ID]
}

func (s *scene) openFindings(n graph.NodeID) (open int) {
	for _, note := range s.overlay.NotesOn(n) {
		if note.Kind.IsFinding() && !note.Resolved {
			open++
		}
	}
	return open
}

// where lists the nodes that pass a test, in the graph's order.
func (s *scene) where(keep func(graph.NodeID) bool) []graph.NodeID {
	var found []graph.NodeID
	for n := range s.Nodes() {
		if keep(n) {
			found = append(found, n)
		}
	}
	return found
}

// titled adds to a title what the request narrowed it to.
func (s *scene) titled(title string) string {
	if s.Focus != nil {
		title += " around " + s.name(*s.Focus)
	}
	if s.subgraph != nil {
		title += " in " + clip(s.subgraph.Name)
	}
	if s.Folder != nil {
		title += " in " + clip(s.Folder.Name)
	}
	return title
}

// first orders true before false.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
