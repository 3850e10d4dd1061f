package explorer

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

// The most lines of one answer, and the most bytes of a line.
const maxLines, maxLineBytes = 1000, 1000

type sourceArgs struct {
	Path  string `json:"path" required:"true" help:"A file of the graph, or any other that search_code reads."`
	First int    `json:"first" default:"1" min:"1" help:"The first line."`
	Last  int    `json:"last" required:"true" min:"1" help:"The last line."`
	Doc   bool   `json:"doc" help:"Start at the comment that ends above the first line."`
	query.InSession
}

// excerpt is some lines of a file, cut into tokens.
type excerpt struct {
	First int       `json:"first"`
	Total int       `json:"total"` // the lines of the file
	Lines [][]token `json:"lines"`
}

// token is a piece of a line. Those of a line, end to end, are its text.
type token struct {
	Text    string   `json:"text"`
	Class   string   `json:"class,omitempty"`
	Targets []target `json:"targets,omitempty"` // what it may mean
	Remark  string   `json:"remark,omitempty"`

	col    int
	isWord bool
	isName bool // the resolver knows it for one, so it is no keyword
	isFree bool // no declaration or call has claimed it
}

type target struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`           // of a node, or folder
	File string `json:"file,omitempty"` // of a module
}

func sourceTool() *tool.Tool {
	return query.Define(tool.Spec{Name: "source"}, func(q *query.Query, in sourceArgs) (tool.Answer, error) {
		text, err := textOf(q, in.Path)
		if err != nil {
			return tool.Answer{}, err
		}
		x := cut(q, in, text)
		if err := x.resolve(q, in.Path); err != nil {
			return tool.Answer{}, err
		}
		for i, line := range x.Lines {
			x.Lines[i] = finish(line, q.Mask)
		}
		return q.Answer("", "", tool.Encode(x)), nil
	})
}

// textOf reads only what the graph or the search has, so no path leads out of the repository, or to credentials.
func textOf(q *query.Query, file string) ([]byte, error) {
	if file != "" && len(q.Graph.InFile(file)) > 0 {
		lines, err := q.Lines(file)
		return []byte(strings.Join(lines, "\n")), err
	}
	texts, err := q.Session.Texts(q.Context(), q.State)
	if err != nil {
		return nil, err
	} else if !texts.Has(file) {
		return nil, fmt.Errorf("%q is not among the repository's text files: it has gone, is ignored, or may hold credentials", prose.Clip(file, prose.MaxEcho))
	}
	text, err := texts.Text(file)
	if secret.IsText(file, text) {
		return nil, secret.Refuse(file)
	}
	return bytes.TrimSuffix(text, []byte("\n")), err
}

// cut returns the lines that were asked for, with strings and comments marked.
func cut(q *query.Query, in sourceArgs, text []byte) excerpt {
	const longestDoc = 40
	lines := bytes.Split(text, []byte("\n"))
	asked := min(in.First, len(lines))
	first, last := asked, min(max(in.Last, asked), asked+maxLines-1, len(lines))
	if in.Doc {
		first = max(1, first-longestDoc)
	}
	x, start := excerpt{First: first, Total: len(lines)}, 0
	for _, line := range lines[:first-1] {
		start += len(line) + 1
	}
	var offsets []int
	for _, line := range lines[first-1 : last] {
		shown := string(line)
		if len(line) > maxLineBytes {
			q.Warn("Lines that end in … were cut at %d bytes.", maxLineBytes)
			shown = prose.Clip(q.Mask.Text(shown), maxLineBytes)
		}
		tokens := split(shown)
		for _, t := range tokens {
			offsets = append(offsets, start+t.col)
		}
		x.Lines, start = append(x.Lines, tokens), start+len(line)+1
	}
	wheres := q.State.Where(in.Path, text, offsets)
	for _, line := range x.Lines {
		for i := range line {
			line[i].Class, wheres = classes[wheres[0]], wheres[1:]
		}
	}
	doc := asked - first
	for doc > 0 && isComment(x.Lines[doc-1]) {
		doc--
	}
	x.First, x.Lines = first+doc, x.Lines[doc:]
	return x
}

// resolve links the names that the resolver binds, and then the callees of other calls.
func (x *excerpt) resolve(q *query.Query, file string) error {
	code, err := q.Code()
	if err != nil {
		return err
	}
	names, err := code.NamesIn(q.Context(), file, uint32(x.First), uint32(x.First+len(x.Lines)-1))
	if err != nil {
		return err
	}
	for _, name := range names {
		t := x.spelling(name.Place, name.Text)
		if t == nil {
			continue
		}
		t.isName, t.isFree = true, t.isFree && name.Targets == nil
		if name.Targets != nil {
			t.link(name.Targets, name.Confidence)
		}
		if name.IsPackage {
			t.Targets = []target{{ID: path.Dir(name.Targets[0].File), Kind: "folder"}}
		} else if name.Declares {
			t.Class += " declared"
		}
	}
	for _, e := range x.unboundCalls(q.Graph, file) {
		callee := q.Graph.Node(e.To)
		name, class := graph.LastSegment(callee.Name), ""
		if callee.Kind == graph.Module { // a template, which a string names
			name, _, _ = strings.Cut(path.Base(callee.File), ".")
			class = "string"
		}
		if t := x.calleeAt(e.Site, name, class); t != nil && !callee.IsUnresolved() {
			t.link([]*graph.Node{callee}, e.Confidence)
			t.isName, t.isFree = true, false
		} else if t != nil {
			t.Class, t.Remark, t.isFree = "unresolved", "Not resolved: "+strings.ReplaceAll(e.Reason.String(), "_", " "), false
		}
	}
	return nil
}

func (t *token) link(nodes []*graph.Node, confidence graph.Confidence) {
	const most = 8
	for _, n := range nodes[:min(len(nodes), most)] {
		if t.Targets = append(t.Targets, target{ID: n.ID, Kind: n.Kind.String()}); n.Kind == graph.Module {
			t.Targets[len(t.Targets)-1].File = n.File
		}
	}
	switch kind := nodes[0].Kind; {
	case t.Class == "string":
	case kind.IsCallable() || kind == graph.Proxy:
		t.Class = "function"
	case kind.IsType() || kind == graph.TypeAlias:
		t.Class = "type"
	default:
		t.Class = "value"
	}
	if len(nodes) > most {
		t.Remark = fmt.Sprintf("and %d more", len(nodes)-most)
	} else if confidence != graph.Certain {
		t.Remark = confidence.String()
	}
}

// spelling returns the word that spells a name at a place, or just after a sigil or a quote there.
func (x *excerpt) spelling(at graph.Place, name string) *token {
	line := x.Lines[int(at.Line)-x.First]
	i, _ := slices.BinarySearchFunc(line, int(at.Col), func(t token, col int) int { return t.col - col })
	for ; i < len(line) && line[i].col <= int(at.Col)+graph.MaxSigils; i++ {
		if t := &line[i]; t.isWord && (t.col == int(at.Col) || strings.Contains(name, t.Text)) {
			return t
		}
	}
	return nil
}

// unboundCalls returns the calls in the lines that have a proxy as their callee, and those of and by templates, inner ones first.
func (x *excerpt) unboundCalls(g *graph.Graph, file string) (calls []*graph.Edge) {
	for _, n := range g.InFile(file) {
		for e := range g.Out(n) {
			isShown := int(e.Site.EndLine) >= x.First && int(e.Site.Line) < x.First+len(x.Lines)
			leadsOut := g.Node(e.To).IsUnresolved() || g.Node(e.To).IsExternal() && e.Confidence < graph.Uncertain
			if isShown && e.Kind == graph.Calls && (leadsOut && e.Via == graph.Written || e.Via == graph.ViaTemplate && e.Confidence < graph.Uncertain) {
				calls = append(calls, e)
			}
		}
	}
	slices.SortStableFunc(calls, func(a, b *graph.Edge) int {
		return cmp.Or(cmp.Compare(a.Site.EndLine, b.Site.EndLine), cmp.Compare(a.Site.EndCol, b.Site.EndCol))
	})
	return calls
}

// calleeAt returns the word of a call that names its callee: the first that is free and has a bracket after it, or else the first.
func (x *excerpt) calleeAt(site graph.Span, name, class string) (found *token) {
	for number := max(int(site.Line), x.First); number <= int(site.EndLine) && number < x.First+len(x.Lines); number++ {
		line := x.Lines[number-x.First]
		for i := range line {
			t := &line[i]
			isOutside := number == int(site.Line) && t.col < int(site.Col) || number == int(site.EndLine) && t.col >= int(site.EndCol)
			if isOutside || !t.isFree || t.Class != class || t.Text != name {
				continue
			} else if i+1 < len(line) && line[i+1].Text == "(" {
				return t
			}
			found = cmp.Or(found, t)
		}
	}
	return found
}
