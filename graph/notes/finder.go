package notes

import (
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
)

const (
	maxTwins     = 8
	maxLandmarks = 4
)

// Finder makes anchors, and finds their nodes. It remembers what it looks up, so one
// should serve a whole batch of notes. It is not safe for concurrent use.
type Finder struct {
	g         *graph.Graph
	files     map[string]map[member][]graph.NodeID // by file and member
	members   map[member]*definitions
	landmarks map[string][]Landmark // by file
}

// definitions says which files define one member.
type definitions struct {
	files  []string
	byBody map[graph.Digest][]string
}

// NewFinder returns a Finder for the graph.
func NewFinder(g *graph.Graph) *Finder {
	return &Finder{g, map[string]map[member][]graph.NodeID{}, map[member]*definitions{}, map[string][]Landmark{}}
}

// AnchorOf returns the anchor of a node.
func (f *Finder) AnchorOf(n graph.NodeID) Anchor {
	node := f.g.Node(n)
	a := Anchor{ID: node.ID, File: node.File, Symbol: node.Kind.IsSymbol()}
	if a.File == "" {
		return a
	}
	m := a.member()
	repeats, all := f.repeats(a.File, m), f.definitionsOf(m)
	a.Repeats, a.Position = f.fingerprints(repeats), slices.Index(repeats, n)
	if m.name != "" {
		a.Namesakes = len(all.files) - 1
	}
	if twins := all.byBody[graph.Digest(node.BodyHash)]; len(twins) > maxTwins+1 {
		a.ManyTwins = true
	} else {
		a.Twins = slices.DeleteFunc(slices.Clone(twins), func(file string) bool { return file == a.File })
	}
	for _, l := range f.landmarksOf(a.File) {
		if l.Member != m.name && len(a.Landmarks) < maxLandmarks {
			a.Landmarks = append(a.Landmarks, l)
		}
	}
	return a
}

// Locate returns the node that an anchor means. In doubt it returns none.
func (f *Finder) Locate(a Anchor) (graph.NodeID, bool) {
	if a.File == "" {
		if found := f.g.WithID(a.ID); len(found) == 1 {
			return found[0], true
		}
		return 0, false
	}
	if a.Position < 0 || a.Position >= len(a.Repeats) {
		return 0, false
	}
	here, found := f.inFile(a, a.File)
	sameCode := func(n graph.NodeID) bool { return f.Unchanged(a, n) }
	if m := a.member(); found && m.name == "" || slices.ContainsFunc(f.repeats(a.File, m), sameCode) {
		return here, found
	}
	if n, moved := f.withItsFile(a); moved {
		return n, true
	}
	if n, moved := f.byItsCode(a); moved && (!found || !f.isCopy(a, f.g.Node(n).File)) {
		return n, true
	}
	return here, found
}

// Unchanged reports whether a node has the code that an anchor recorded.
func (f *Finder) Unchanged(a Anchor, n graph.NodeID) bool {
	return a.Position >= 0 && a.Position < len(a.Repeats) && a.Repeats[a.Position].Body == graph.Digest(f.g.Node(n).BodyHash)
}

func (f *Finder) fingerprints(nodes []graph.NodeID) []Fingerprint {
	return generic.Map(nodes, func(n graph.NodeID) Fingerprint { return fingerprintOf(f.g, n) })
}

// inFile returns what the anchor would mean if it named this file.
func (f *Finder) inFile(a Anchor, file string) (graph.NodeID, bool) {
	repeats := f.repeats(file, a.member())
	if len(repeats) == 1 && len(a.Repeats) == 1 {
		return repeats[0], true
	}
	if i := successor(a.Repeats, f.fingerprints(repeats), a.Position); i >= 0 {
		return repeats[i], true
	}
	return 0, false
}

// withItsFile finds a node, edited or not, whose file was renamed: at least half of the
// landmarks are now in one other file, and no more are in any third.
func (f *Finder) withItsFile(a Anchor) (graph.NodeID, bool) {
	votes, renamed := map[string]int{}, ""
	for _, l := range a.Landmarks {
		if files := f.definitionsOf(member{name: l.Member}).byBody[l.Body]; len(files) == 1 {
			if votes[files[0]]++; votes[files[0]] > votes[renamed] {
				renamed = files[0]
			}
		}
	}
	if renamed == "" || votes[a.File] > 0 || 2*votes[renamed] < len(a.Landmarks) || !a.couldMoveTo(renamed) {
		return 0, false
	}
	n, found := f.inFile(a, renamed)
	m := a.member()
	switch {
	case !found || m.name == "":
		return n, found
	case f.Unchanged(a, n) && !a.ManyTwins && !slices.Contains(a.Twins, renamed):
		return n, true
	}
	// If that file had a namesake all along, the member now has one definition fewer.
	return n, len(f.repeats(a.File, m)) == 0 && len(f.definitionsOf(m).files) == a.Namesakes+1
}

// byItsCode finds a node whose name and code have turned up in just one file that lacked them.
func (f *Finder) byItsCode(a Anchor) (graph.NodeID, bool) {
	m, body := a.member(), a.Repeats[a.Position].Body
	if a.ManyTwins || body == 0 {
		return 0, false
	}
	holders := f.definitionsOf(m).byBody[body]
	if slices.ContainsFunc(a.Twins, func(twin string) bool { return !outside(twin) && !slices.Contains(holders, twin) }) {
		return 0, false // it may be the twin that moved
	}
	arrived := slices.DeleteFunc(slices.Clone(holders), func(file string) bool { return slices.Contains(a.Twins, file) || !a.couldMoveTo(file) })
	// The code of a module leaves out what it declares, so it says little of one that declares anything.
	if len(arrived) != 1 || m.name == "" && len(a.Landmarks)+len(f.landmarksOf(arrived[0])) > 0 {
		return 0, false
	}
	n, found := f.inFile(a, arrived[0])
	return n, found && f.Unchanged(a, n)
}

// isCopy reports whether a file was copied from the anchor's: some landmark is in both.
func (f *Finder) isCopy(a Anchor, file string) bool {
	return slices.ContainsFunc(a.Landmarks, func(l Landmark) bool {
		files := f.definitionsOf(member{name: l.Member}).byBody[l.Body]
		return slices.Contains(files, a.File) && slices.Contains(files, file)
	})
}

// couldMoveTo reports whether a file lies where the anchor knows the twins.
func (a Anchor) couldMoveTo(file string) bool {
	return a.Within == "" || path.Base(a.Within) == ".." || strings.HasPrefix(file, a.Within+"/")
}

func outside(file string) bool { return strings.HasPrefix(file+"/", "../") }

// repeats returns the definitions of a member in a file. It goes by the file, since a
// module's id changes when another file comes to collide with it.
func (f *Finder) repeats(file string, m member) []graph.NodeID {
	if f.files[file] == nil {
		f.files[file] = map[member][]graph.NodeID{}
		for _, n := range f.g.InFile(file) {
			name := memberOf(f.g.Node(n))
			f.files[file][name] = append(f.files[file][name], n)
		}
	}
	return f.files[file][m]
}

// definitionsOf looks a member up, with all others whose last name is the same.
func (f *Finder) definitionsOf(m member) *definitions {
	if known := f.members[m]; known != nil {
		return known
	}
	var nodes []*graph.Node
	if m.name == "" {
		for _, n := range f.g.Nodes() {
			if n.Kind == graph.Module {
				nodes = append(nodes, n)
			}
		}
	} else {
		nodes = generic.Map(f.g.Named("module:"+m.name), f.g.Node)
	}
	found := map[member]*definitions{m: {byBody: map[graph.Digest][]string{}}}
	once := func(files []string, file string) []string { // the nodes of a file lie together
		if len(files) > 0 && files[len(files)-1] == file {
			return files
		}
		return append(files, file)
	}
	for _, n := range nodes {
		name := memberOf(n)
		if n.File == "" || (name.name == "") != (m.name == "") {
			continue
		}
		if found[name] == nil {
			found[name] = &definitions{byBody: map[graph.Digest][]string{}}
		}
		d, body := found[name], graph.Digest(n.BodyHash)
		d.files, d.byBody[body] = once(d.files, n.File), once(d.byBody[body], n.File)
	}
	for name, d := range found {
		f.members[name] = d
	}
	return found[m]
}

// landmarksOf returns enough of a file's landmarks to leave out any one.
func (f *Finder) landmarksOf(file string) []Landmark {
	found, known := f.landmarks[file]
	if known {
		return found
	}
	for _, n := range f.g.InFile(file) {
		l := Landmark{graph.Member(f.g.Node(n).ID), graph.Digest(f.g.Node(n).BodyHash)}
		if l.Member != "" && !f.g.Node(n).Kind.IsSymbol() && l.Body != 0 && len(f.definitionsOf(member{name: l.Member}).byBody[l.Body]) == 1 && !slices.Contains(found, l) {
			if found = append(found, l); len(found) > maxLandmarks {
				break
			}
		}
	}
	f.landmarks[file] = found
	return found
}
