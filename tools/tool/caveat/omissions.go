package caveat

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/words"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

func anyPath(string) bool { return true }

// Omissions warns, in an answer about the whole repository, of code that the graph does not cover. Most of
// what is skipped is no loss, so that is mentioned only where an empty answer might be taken as proof.
func Omissions(q *query.Query, empty bool) {
	if unread(q, anyPath); empty {
		skipped(q, anyPath)
	}
}

// Undeclared warns, where no declaration was found, of the code that may have one with a text in its name.
func Undeclared(q *query.Query, text string) {
	text = strings.ToLower(graph.Word(graph.LastSegment(text)))
	unread(q, reading(q, anyPath, func(path string) bool {
		lines, err := q.Lines(path)
		return err != nil || strings.Contains(strings.ToLower(strings.Join(lines, "\n")), text)
	}))
	skipped(q, anyPath)
}

// omissionsOnCalls warns of the code that could not be read, and may hide hops from some nodes.
//
// A caller spells its callee's name, or imports its file, or asks for its route. A callee is hidden by a
// fault in its caller's file, or in a file that declares a name which is called and has no single target.
func omissionsOnCalls(q *query.Query, visited []graph.NodeID, d graph.Direction, f analysis.Filter) {
	g := q.Graph
	if !slices.ContainsFunc(g.Diagnostics(), isUnread) {
		return
	}
	files, names, related := map[string]bool{}, map[string]bool{}, session.InFamilyOf(g, visited)
	for _, n := range visited {
		files[g.Node(n).File] = true
		if d == graph.Forward {
			for e := range g.Out(n) {
				if e.Kind == graph.Calls && (e.Dynamic || e.Confidence != graph.Certain) {
					names[graph.Word(analysis.CalledName(g, e.To))] = true
				}
			}
			continue
		}
		if node := g.Node(n); node.Kind != graph.Module && !node.Is(graph.Synthetic) {
			names[graph.Word(analysis.CalledName(g, n))] = true
		}
		for _, e := range g.EntrypointsAt(n) {
			if e.Method != "" {
				names[lastConstant(e.Path)], related = true, anyPath
			}
		}
	}
	mayBear := func(file string) bool {
		nodes := g.InFile(file)
		return len(nodes) == 0 || related(file) && (!f.SkipTests || !g.Node(nodes[0]).Is(graph.Test))
	}
	keys := keysOf(names)
	spells := reading(q, mayBear, func(file string) bool { return q.MaySpell(file, keys) })
	unread(q, func(file string) bool {
		nodes := g.InFile(file)
		switch {
		case len(nodes) == 0: // a manifest
			return holdsAny(g, path.Dir(file), related)
		case files[file]:
			return true
		case d == graph.Backward && mayBear(file) && importsAny(g, nodes[0], files):
			return true
		}
		return len(names) > 0 && spells(file)
	})
}

// lastConstant returns the last word of a route that is a whole segment, or nothing.
func lastConstant(route string) string {
	for _, segment := range slices.Backward(strings.Split(route, "/")) {
		if segment != "" && !strings.ContainsFunc(segment, func(r rune) bool { return !words.IsPart(r) }) {
			return segment
		}
	}
	return ""
}

// keysOf returns those of some names. That of one which another encoding may spell otherwise is in every file.
func keysOf(names map[string]bool) (keys []words.Key) {
	for name := range names {
		if strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
			name = ""
		}
		keys = append(keys, words.KeyOf(name))
	}
	return keys
}

func importsAny(g *graph.Graph, module graph.NodeID, files map[string]bool) bool {
	for e := range g.Out(module) {
		if file := g.Node(e.To).File; e.Kind == graph.Imports && file != "" && files[file] {
			return true
		}
	}
	return false
}

// holdsAny reports whether a source file below a folder passes a test.
func holdsAny(g *graph.Graph, folder string, test func(path string) bool) bool {
	return slices.ContainsFunc(g.Files(), func(f graph.SourceFile) bool {
		return (folder == "." || strings.HasPrefix(f.Path, folder+"/")) && test(f.Path)
	})
}

// maxReread bounds the partly parsed files that one answer reads again. Past it, each is taken to bear on the answer.
const maxReread = 128

// reading returns a test of a partly parsed file, which holds if it is wanted and passes a test that reads it.
func reading(q *query.Query, wanted, passes func(path string) bool) func(path string) bool {
	isWanted, count := map[string]bool{}, 0
	for _, o := range q.Graph.Diagnostics() {
		if _, known := isWanted[o.Path]; !known && isUnread(o) {
			if isWanted[o.Path] = wanted(o.Path); isWanted[o.Path] {
				count++
			}
		}
	}
	return func(path string) bool { return isWanted[path] && (count > maxReread || passes(path)) }
}

func isUnread(o graph.Omission) bool { return !isBound(o) }

// unread warns of the places that could not be parsed, in the files that bear on the answer.
func unread(q *query.Query, bears func(path string) bool) {
	var found []graph.Omission
	verdicts := map[string]bool{}
	for _, o := range q.Graph.Diagnostics() {
		if !isUnread(o) {
			continue
		}
		if _, known := verdicts[o.Path]; !known {
			verdicts[o.Path] = bears(o.Path)
		}
		if verdicts[o.Path] {
			found = append(found, o)
		}
	}
	if found != nil {
		q.Warn("Code may be missing at %s (%s): %s.", prose.Count(len(found), "place"), prose.Tally(graph.CountOmissions(found).ByReason), firstPlaces(found))
	}
}

// skipped warns of the paths that the scan left out, where they may hold the repository's own code and bear on the answer.
func skipped(q *query.Query, bears func(path string) bool) {
	found := slices.DeleteFunc(session.SkippedCode(q.Graph), func(o graph.Omission) bool { return !bears(o.Path) })
	if len(found) > 0 {
		q.Warn("The scan skipped %s (%s): %s.", prose.Count(len(found), "path"), prose.Tally(graph.CountOmissions(found).ByReason), firstPlaces(found))
	}
}

// skippedCallers is skipped for the paths that may call a node. It waits for the words of all files.
func skippedCallers(q *query.Query, n graph.NodeID) {
	if len(q.Graph.Skipped()) == 0 {
		return
	}
	isRoute := slices.ContainsFunc(q.Graph.EntrypointsAt(n), func(e graph.Entrypoint) bool { return e.Method != "" })
	repositories, err := q.Repositories()
	if err != nil || isRoute {
		skipped(q, anyPath)
		return
	}
	key, spelled := words.KeyOf(graph.Word(analysis.CalledName(q.Graph, n))), map[string]bool{}
	for _, r := range repositories {
		for _, o := range q.Graph.Skipped() {
			if own, ok := strings.CutPrefix(o.Path, r.Prefix); ok && r.Has(own) {
				spelled[o.Path] = false
			}
		}
		for _, o := range r.Skipped(words.Key{}) {
			spelled[r.Prefix+o.Path] = false
		}
		for _, o := range r.Skipped(key) {
			spelled[r.Prefix+o.Path] = true
		}
		for _, path := range r.Spelling(key) {
			spelled[r.Prefix+path] = true
		}
	}
	skipped(q, func(path string) bool {
		spells, known := spelled[path]
		return spells || !known
	})
}

func firstPlaces(found []graph.Omission) string {
	places := make([]string, len(found))
	for i, o := range found[:min(len(found), 2)] {
		places[i] = strings.TrimSuffix(fmt.Sprint(prose.Clip(o.Path, 2*prose.MaxEcho), ":", o.Line), ":0")
	}
	if len(found) > 2 {
		return prose.FirstFew(places, 2) + "; see graph_summary"
	}
	return strings.Join(places, ", ")
}
