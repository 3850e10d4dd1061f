// Package config reads what a repository says of itself in .trailmark/entrypoints.toml
// and .trailmark/links.toml, and applies it to a graph. It also reads .trailmark/flows.toml.
//
// The files come with the repository, so they are not trusted. They cannot stop a scan:
// one that is broken is reported, with its line, and has no effect; so has a single table
// whose name matches no node. What they did is recorded in the graph's Configuration,
// and the edges that they add are never certain.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// The files that steer what a graph holds. An ignore file may lie in any folder.
const (
	EntrypointsFile = ".trailmark/entrypoints.toml"
	LinksFile       = ".trailmark/links.toml"
	FlowsFile       = ".trailmark/flows.toml"
	IgnoreName      = ".trailmarkignore"
)

const maxSize = 1 << 20

// Files holds the text of each configuration file that exists, by path.
type Files map[string]string

// unreadable starts the text that stands for a file that cannot be read. No TOML starts so.
const unreadable = "\x00"

// Read returns the TOML files of a repository, with the ignore files of known.
func Read(fsys fs.FS, known Files) Files {
	files := known.Ignores()
	for _, name := range []string{EntrypointsFile, LinksFile, FlowsFile} {
		switch content, err := walk.Read(fsys, name, maxSize, nil); {
		case err == nil:
			files[name] = text(content)
		case errors.Is(err, walk.ErrTooLarge):
			files[name] = unreadable + "it is over 1 MiB"
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR):
			files[name] = unreadable + walk.Cause(err)
		}
	}
	return files
}

// ReadIgnores returns the root's ignore file, and those above whatever one hid from a scan.
func ReadIgnores(fsys fs.FS, skipped []graph.Omission) Files {
	folders := map[string]bool{".": true}
	for _, o := range skipped {
		for dir := path.Clean(o.Path); o.Reason == walk.OwnIgnored && !folders[path.Dir(dir)]; {
			dir = path.Dir(dir)
			folders[dir] = true
		}
	}
	files := Files{}
	for dir := range folders {
		name := path.Join(dir, IgnoreName)
		if content, err := walk.Read(fsys, name, maxSize, nil); err == nil {
			files[name] = text(content)
		}
	}
	return files
}

// text decodes a file into what a snapshot can hold unchanged.
func text(content []byte) string { return strings.ToValidUTF8(string(walk.Decode(content)), "\uFFFD") }

// Ignores returns the ignore files alone. The result is never nil.
func (f Files) Ignores() Files {
	ignores := Files{}
	for name, text := range f {
		if path.Base(name) == IgnoreName {
			ignores[name] = text
		}
	}
	return ignores
}

// Change is a configuration file that differs.
type Change struct {
	Path   string `json:"file_path"`
	Change string `json:"change"` // added, removed or modified
}

// Changes returns how later differs from f, sorted by path.
func (f Files) Changes(later Files) []Change {
	both := Files{}
	maps.Copy(both, f)
	maps.Copy(both, later)
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(both)) {
		before, existed := f[name]
		switch after, exists := later[name]; {
		case !existed:
			changes = append(changes, Change{name, "added"})
		case !exists:
			changes = append(changes, Change{name, "removed"})
		case before != after:
			changes = append(changes, Change{name, "modified"})
		}
	}
	return changes
}

// Apply returns a graph as the TOML files would have it. The memo changes only how long that takes.
func (f Files) Apply(g *graph.Graph, memo *Memo) *graph.Graph {
	if f[EntrypointsFile] == "" && f[LinksFile] == "" {
		return g
	}
	a := &applier{g: g, memo: memo, Extension: g.Extend()}
	a.Configuration = graph.Configuration{}
	a.entrypoints(f[EntrypointsFile])
	a.links(f[LinksFile])
	return a.Graph()
}

// applier extends g.
type applier struct {
	*graph.Extension
	g    *graph.Graph
	memo *Memo
}

const maxProblems = 20

// report records a problem, and what was left out for it.
func (a *applier) report(file string, p *problem, skipped string) {
	if problems := &a.Configuration.Problems; len(*problems) < maxProblems {
		*problems = append(*problems, p.spell(file, skipped))
	}
}

func (p *problem) spell(file, skipped string) string {
	return fmt.Sprintf("%s:%d: %s; the %s was ignored", file, p.line, p.text, skipped)
}

// find returns the one node that a value names.
func (a *applier) find(v value) (graph.NodeID, *problem) {
	switch found := a.g.Matches(v.text); len(found) {
	case 0:
		return 0, problemAt(v.line, "%s %.100q matches no node (search_nodes gives ids)", v.key, v.text)
	case 1:
		return found[0], nil
	default:
		return 0, problemAt(v.line, "%s %.100q matches %d nodes (%s)", v.key, v.text, len(found), a.g.ListIDs(found, 3))
	}
}
