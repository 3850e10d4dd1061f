package boundary

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// addNeeds adds each use of an external name, file by file.
func addNeeds(s *link.State, visit link.Visitor, b *graph.Boundary) error {
	files := s.Files()
	found := make([][]graph.Need, len(files)+1)
	found[len(files)] = b.Needs
	idle := sync.Pool{New: func() any { return &user{state: s, origins: map[string][]string{}, seen: map[use]bool{}} }}
	err := visit(files, func(i int, r resolve.Resolver) {
		u := idle.Get().(*user)
		defer idle.Put(u)
		clear(u.origins)
		clear(u.seen)
		u.resolver, u.file, u.channel, u.crosses, u.needs = r, files[i], files[i].Language.CodeKey(), false, u.needs[:0]
		if layout, publishes := s.Layout(u.file.Language.Family).(ir.Publisher); publishes {
			u.channel, u.crosses = layout.Registry(), true
			for _, l := range r.Borrowings() {
				u.add(l.Edge, l.To.Name)
			}
		}
		for ed, name := range s.Outward(i) {
			u.add(ed, name)
		}
		found[i] = slices.Clone(u.needs)
	})
	b.Needs = slices.Concat(found...)
	return err
}

// user gathers the needs of one file at a time.
type user struct {
	state    *link.State
	resolver resolve.Resolver
	file     *index.File
	channel  string
	crosses  bool // another repository can provide what it needs
	origins  map[string][]string
	seen     map[use]bool
	needs    []graph.Need
}

// use is what tells the needs of a file apart.
type use struct {
	node          graph.NodeID
	line          uint32
	kind          graph.EdgeKind
	name, subject string
}

func (u *user) add(ed resolve.Edge, name string) {
	f, from := u.file, index.Def{File: u.file, ID: ed.From}
	n := use{node: u.state.Node(from), line: from.Decl().Span.Line, kind: ed.Kind, name: name}
	if ed.Kind == graph.Imports {
		n.line = f.Imports[ed.Site].Span.Line
	} else if ed.Site >= 0 {
		at := index.Expr{File: f, ID: f.Sites[ed.Site].Expr}
		if n.line = f.Sites[ed.Site].Span.Line; u.crosses {
			n.name, n.subject = u.asProvided(ed, at, name), subjectOf(u.resolver, ed.Kind, at)
		}
	}
	if u.seen[n] {
		return
	}
	u.seen[n] = true
	origins, known := u.origins[name]
	if !known && u.crosses && ed.Kind != graph.Imports {
		origins = u.resolver.Origins(name)
		u.origins[name] = origins
	}
	need := graph.Need{Port: imported(u.state, from, u.channel, n.name), Kind: n.kind, Line: n.line, Subject: n.subject}
	u.needs = append(u.needs, need)
	for _, origin := range origins {
		need.Port = imported(u.state, from, u.channel, origin+f.Rules.Separator+n.name)
		u.needs = append(u.needs, need)
	}
}

// asProvided returns the name under which what a site uses would be provided, where that is not its external name.
func (u *user) asProvided(ed resolve.Edge, at index.Expr, name string) string {
	rules := u.file.Rules
	switch {
	case rules.ExtensionFunctions && ed.Kind == graph.Calls:
		return cmp.Or(u.resolver.Extension(at), name)
	case rules.ClosedLibraries && ed.Kind == graph.Calls: // a type argument looks like an index: slices.Grow[T](s)
		return strings.TrimSuffix(strings.ReplaceAll(name, "[]()", "()"), "[]")
	case rules.CallMember != "" && ed.Kind == graph.Calls && ed.Confidence != graph.Certain && !strings.HasSuffix(name, ")") && u.resolver.CallsObject(at):
		return name + rules.Separator + rules.CallMember
	}
	return name
}
