package graph

import (
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Why Find fails.
var (
	ErrAmbiguous = errors.New("ambiguous")
	ErrNotFound  = errors.New("not found")
)

// listedIDs is the most ids that an error spells out.
const listedIDs = 20

// readings are the ways to read a name, in order of precedence. The last two are a
// courtesy for spellings such as store.connect, store.py:connect and folder.connect.
var readings = []func(*Graph, string) []NodeID{
	(*Graph).WithID, (*Graph).withName, (*Graph).withSuffix, (*Graph).atLine,
	(*Graph).withExternalName, (*Graph).withExternalSuffix, (*Graph).withLooseName, (*Graph).nestedInFile,
}

// Find returns the one node that name means: an exact id, a bare name, a suffix of an
// id, path:line, or an external name. The first of these readings with a match wins.
// Several matches, or none, give an error that lists ids to try.
func (g *Graph) Find(name string) (NodeID, error) { return g.Only(name, g.Matches(name)) }

// Declarations is Matches, but a declaration comes before its own file, even if that has the name as its id.
func (g *Graph) Declarations(name string) []NodeID { return g.beforeItsFile(name, g.Matches(name)) }

// Only returns the one node that was found for a name, or an error that lists ids to try.
func (g *Graph) Only(name string, found []NodeID) (NodeID, error) {
	if len(found) == 1 {
		return found[0], nil
	} else if len(found) > 1 {
		return 0, fmt.Errorf("%q is %w: %d nodes match; pass one of %s", name, ErrAmbiguous, len(found), g.ListIDs(found, listedIDs))
	}
	if near := g.Near(name); len(near) > 0 {
		return 0, fmt.Errorf("%q was %w; near matches: %s", name, ErrNotFound, g.ListIDs(near, listedIDs/2))
	}
	return 0, fmt.Errorf("%q was %w, and no name is close to it", name, ErrNotFound)
}

// Matches returns the nodes among which Find chooses, tests last.
func (g *Graph) Matches(name string) []NodeID {
	for _, read := range readings {
		if found := read(g, name); len(found) > 0 {
			found = g.withoutAnnouncements(found)
			g.SortTestsLast(found)
			return found
		}
	}
	return nil
}

// withoutAnnouncements drops the symbols that only announce another of some nodes: `extern int verbose;`.
func (g *Graph) withoutAnnouncements(found []NodeID) []NodeID {
	announces := func(n NodeID) bool { return g.Node(n).Kind.IsSymbol() && g.Node(n).Is(Abstract) }
	defines := func(n NodeID) bool {
		kind := g.Node(n).Kind
		return kind.IsType() || kind.IsSymbol() && kind != Field && !announces(n)
	}
	if slices.ContainsFunc(found, announces) && slices.ContainsFunc(found, defines) {
		return slices.DeleteFunc(slices.Clone(found), announces)
	}
	return found
}

// beforeItsFile replaces each module that a bare name matches by the declarations of that name in it.
//
//	export function useCart() {}  // useCart.ts
func (g *Graph) beforeItsFile(name string, found []NodeID) []NodeID {
	for _, module := range slices.Clone(found) {
		if file := g.Node(module); file.Kind == Module && file.Name == name {
			own := g.endingLike(name, func(n *Node) bool { return n.Kind != Module && n.File == file.File && Member(n.ID) == name })
			if len(own) > 0 {
				found = append(slices.DeleteFunc(found, func(n NodeID) bool { return n == module || slices.Contains(own, n) }), own...)
			}
		}
	}
	g.SortTestsLast(found)
	return found
}

// Namesakes returns what else a name could have meant, when Find chose n: the
// function main when a module has that id, say.
func (g *Graph) Namesakes(name string, n NodeID) []NodeID {
	if name == g.Node(n).ID && g.Node(n).Kind != Module {
		return nil
	}
	others := slices.Concat(g.withName(name), g.withExternalName(name), g.withLooseName(name))
	slices.SortFunc(others, g.Order)
	others = slices.DeleteFunc(slices.Compact(others), func(other NodeID) bool { return other == n })
	g.SortTestsLast(others)
	return others
}

// ListIDs joins the ids of the first few nodes, for a message.
func (g *Graph) ListIDs(nodes []NodeID, most int) string {
	var ids []string
	for _, n := range nodes[:min(len(nodes), most)] {
		ids = append(ids, g.Node(n).ID)
	}
	if len(nodes) > most {
		ids = append(ids, fmt.Sprintf("and %d more", len(nodes)-most))
	}
	return strings.Join(ids, ", ")
}

// endingLike returns the nodes that share the last segment of name and pass a test.
func (g *Graph) endingLike(name string, keep func(*Node) bool) []NodeID {
	return slices.DeleteFunc(g.Named(name), func(n NodeID) bool { return !keep(g.Node(n)) })
}

// UnresolvedProxies returns those that stand for calls of a name, such as save, or of a callee
// as the source spells it, such as db.save.
func (g *Graph) UnresolvedProxies(name string) []NodeID {
	if proxies := g.calledAs(name); len(proxies) > 0 {
		return proxies
	}
	return g.endingLike(name, func(n *Node) bool { return n.IsUnresolved() && endsWith(n.ID, name) })
}

// WithID returns the nodes that have exactly that id.
func (g *Graph) WithID(name string) []NodeID {
	return g.endingLike(name, func(n *Node) bool { return n.ID == name })
}

func (g *Graph) withName(name string) []NodeID {
	return g.endingLike(name, func(n *Node) bool { return n.Kind != Proxy && (n.Name == name || plainID(n.Name) == name) })
}

func (g *Graph) withSuffix(name string) []NodeID {
	return g.endingLike(name, func(n *Node) bool { return n.Kind != Proxy && IDEndsWith(n.ID, name) })
}

func (g *Graph) withExternalName(name string) []NodeID { return g.WithID(ExternalPrefix + name) }

func (g *Graph) withExternalSuffix(name string) []NodeID {
	return g.endingLike(name, func(n *Node) bool { return n.IsExternal() && endsWith(n.ID[len(ExternalPrefix):], name) })
}

func (g *Graph) withLooseName(name string) []NodeID {
	loose := dotted.Replace(name)
	return g.endingLike(name, func(n *Node) bool {
		_, member, _ := strings.Cut(n.ID, ":")
		return n.Kind != Proxy && slices.ContainsFunc(
			[]string{n.ID, n.File + ":" + member, path.Dir(n.File) + ":" + member},
			func(spelling string) bool { return IDEndsWith(dotted.Replace(spelling), loose) })
	})
}

// nestedInFile reads name as path:name, for a declaration at any depth of that file: Post.vue:like.
func (g *Graph) nestedInFile(name string) []NodeID {
	path, member, ok := strings.Cut(name, ":")
	if !ok || member == "" {
		return nil
	}
	files := g.filesNamed(path)
	return g.endingLike(member, func(n *Node) bool {
		return n.Kind != Proxy && slices.Contains(files, n.File) && IDEndsWith(n.ID, member)
	})
}

// atLine reads name as path:line or as a path alone, and returns the innermost nodes there.
func (g *Graph) atLine(name string) []NodeID {
	path, line := name, uint64(0)
	if i := strings.LastIndexByte(name, ':'); i >= 0 {
		if number, err := strconv.ParseUint(name[i+1:], 10, 32); err == nil && number > 0 {
			path, line = name[:i], number
		}
	}
	var found []NodeID
	for _, file := range g.filesNamed(path) {
		found = append(found, g.innermost(file, uint32(line))...)
	}
	return found
}

// filesNamed returns the file at path or else, since stack traces abbreviate, those that end in it.
func (g *Graph) filesNamed(path string) []string {
	path = strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./")
	if len(g.InFile(path)) > 0 {
		return []string{path}
	}
	var files []string
	for _, f := range g.parts.Files {
		if rest, ok := strings.CutSuffix(f.Path, path); ok && strings.HasSuffix(rest, "/") {
			files = append(files, f.Path)
		}
	}
	return files
}

// innermost returns the shortest nodes that hold a line. Line zero means the module.
func (g *Graph) innermost(file string, line uint32) []NodeID {
	var found []NodeID
	shortest := uint32(math.MaxUint32)
	for _, id := range g.InFile(file) {
		n := g.Node(id)
		holds, length := max(n.Span.Line, 1) <= line && line <= n.Span.EndLine, n.Span.EndLine-n.Span.Line
		if n.Kind == Module {
			holds, length = line <= n.Span.EndLine, math.MaxUint32
		}
		if !holds || length > shortest {
			continue
		}
		if length < shortest {
			found, shortest = nil, length
		}
		found = append(found, id)
	}
	return found
}
