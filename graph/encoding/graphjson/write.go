package graphjson

import (
	"encoding/json"
	"io"
	"maps"
	"strconv"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/generic"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// Header is what graph.json says of where a graph came from.
type Header struct {
	TrailmarkVersion string `json:"trailmark_version"`
	Language         string `json:"language"`
	RootPath         string `json:"root_path"`
	PreanalysisRan   bool   `json:"preanalysis_ran"` // so the subgraphs include those of pre-analysis
}

// Write streams a graph and its overlay as graph.json: compact, valid UTF-8, and the same for
// equal graphs. It buffers its own output. Nodes and edges have the forms Node and
// Edge, but are written by hand, since reflection would take longer than a scan.
func Write(out io.Writer, o *notes.Overlay, h Header) error {
	g := o.Graph()
	w := &writer{out: out, buf: make([]byte, 0, 2*flushAt)}
	w.raw(`{"schema_version":`).number(SchemaVersion)
	w.raw(`,"trailmark_version":`).text(h.TrailmarkVersion)
	w.raw(`,"language":`).text(h.Language)
	w.raw(`,"root_path":`).text(h.RootPath)
	w.raw(`,"preanalysis_ran":`).raw(strconv.FormatBool(h.PreanalysisRan))
	w.raw(`,"summary":`).marshaled(json.Marshal(g.Summary()))

	ids := quoteIDs(g)
	w.raw(`,"nodes":{`).nodes(g, ids)
	w.raw(`},"edges":[`).edges(g, ids)
	w.raw(`],"subgraphs":`).subgraphs(o, h.PreanalysisRan)
	w.raw(`,"annotations":`).marshaled(json.Marshal(annotationsByID(o)))
	w.raw(`,"entrypoints":`).marshaled(json.Marshal(entrypointsOf(g, g.Entrypoints())))
	w.raw(`,"sinks":`).marshaled(json.Marshal(generic.Map(g.Sinks(), func(s graph.Sink) Sink { return SinkOf(g, s) })))
	w.raw(`,"files":{`)
	for i, f := range g.Files() {
		w.comma(i).text(f.Path).raw(":").text(f.Language)
	}
	w.raw(`},"skipped":`).marshaled(json.Marshal(append([]graph.Omission{}, g.Skipped()...)))
	w.raw(`,"diagnostics":`).marshaled(json.Marshal(append([]graph.Omission{}, g.Diagnostics()...)))
	w.raw("}\n").flush()
	return w.err
}

func (w *writer) nodes(g *graph.Graph, ids *quotedIDs) {
	written := 0
	for n, node := range g.Nodes() {
		w.comma(written).node(node, ids.of(n), g.Raises(n))
		if written++; !w.ok() {
			return
		}
	}
}

func (w *writer) edges(g *graph.Graph, ids *quotedIDs) {
	written, descriptions := 0, maps.Collect(g.Declared())
	for e := range g.Edges() {
		if description, declared := descriptions[e]; declared {
			w.comma(written).marshaled(json.Marshal(Edge{
				Source: g.Node(e.From).ID, Target: g.Node(e.To).ID, Kind: e.Kind, Confidence: e.Confidence,
				Attributes: EdgeAttributes{Dynamic: e.Dynamic, Declared: true, Description: description},
			}))
		} else {
			w.comma(written).edge(e, ids, g.Node(e.From).File)
		}
		if written++; !w.ok() {
			return
		}
	}
}

// WriteSubgraphs streams subgraphs.json: the sorted ids of each subgraph, by name.
func WriteSubgraphs(out io.Writer, o *notes.Overlay, preanalysis bool) error {
	w := &writer{out: out, buf: make([]byte, 0, 2*flushAt)}
	w.subgraphs(o, preanalysis).raw("\n").flush()
	return w.err
}

func (w *writer) subgraphs(o *notes.Overlay, preanalysis bool) *writer {
	w.raw("{")
	for i, s := range o.Subgraphs(preanalysis) {
		w.comma(i).text(s.Name).raw(":[")
		for j, id := range s.SortedIDs() {
			w.comma(j).text(id).ok()
		}
		w.raw("]")
	}
	return w.raw("}")
}

// quotedIDs holds each node's id as a JSON string, since edges repeat them.
type quotedIDs struct {
	text  []byte
	spans [][2]int // by node
}

func quoteIDs(g *graph.Graph) *quotedIDs {
	size := 0
	for _, node := range g.Nodes() {
		size += len(node.ID) + len(`""`)
	}
	q := &quotedIDs{make([]byte, 0, size), make([][2]int, g.IDLimit())}
	for n, node := range g.Nodes() {
		start := len(q.text)
		q.text = appendQuoted(q.text, node.ID)
		q.spans[n] = [2]int{start, len(q.text)}
	}
	return q
}

func (q *quotedIDs) of(n graph.NodeID) []byte { return q.text[q.spans[n][0]:q.spans[n][1]] }

const flushAt = 128 << 10

type writer struct {
	out        io.Writer
	buf        []byte
	err        error
	file       string // of the last location
	quotedFile []byte
}

func (w *writer) node(n *graph.Node, id []byte, raises []graph.Type) {
	d := n.Detail()
	w.bytes(id).raw(`:{"id":`).bytes(id).raw(`,"name":`).text(n.Name)
	w.raw(`,"kind":"`).raw(n.Kind.String()).raw(`","location":`).location(n.File, n.Span)
	list(w, `,"parameters":`, d.Parameters, (*writer).parameter)
	if d.ReturnType != nil {
		w.raw(`,"return_type":`).typeRef(*d.ReturnType)
	}
	list(w, `,"exception_types":`, raises, (*writer).typeRef)
	if n.Complexity != 0 {
		w.raw(`,"cyclomatic_complexity":`).number(uint32(n.Complexity))
	}
	list(w, `,"branches":`, d.Branches, func(w *writer, b graph.Branch) *writer {
		return w.raw(`{"location":`).location(n.File, b.Span).raw(`,"condition":`).text(b.Condition).raw("}")
	})
	w.optional(`,"docstring":`, d.Docstring)
	list(w, `,"type_parameters":`, d.TypeParameters, (*writer).text)
	w.attributes(n)
	w.raw(`,"origin":"`).raw(originOf(n)).raw(`"}`)
}

func (w *writer) attributes(n *graph.Node) {
	if n.Flags&^(graph.Synthetic|graph.Binary) == 0 && n.BodyHash == 0 {
		return
	}
	w.raw(`,"attributes":{`)
	written := 0
	for _, a := range attributeFlags {
		if n.Is(a.flag) {
			w.comma(written).raw(`"`).raw(a.key).raw(`":true`)
			written++
		}
	}
	if n.BodyHash != 0 {
		w.comma(written).raw(`"body_hash":"`)
		w.buf = append(strconv.AppendUint(w.buf, n.BodyHash, 16), '"')
	}
	w.raw("}")
}

func (w *writer) parameter(p graph.Parameter) *writer {
	w.raw(`{"name":`).text(p.Name)
	if p.Type != nil {
		w.raw(`,"type_ref":`).typeRef(*p.Type)
	}
	return w.optional(`,"default":`, p.Default).raw("}")
}

func (w *writer) typeRef(t graph.Type) *writer {
	w.raw(`{"name":`).text(t.Name).optional(`,"module":`, t.Module)
	list(w, `,"generic_args":`, t.GenericArgs, (*writer).typeRef)
	list(w, `,"supertypes":`, t.Supertypes, (*writer).text)
	return w.raw("}")
}

func (w *writer) edge(e *graph.Edge, ids *quotedIDs, file string) {
	w.raw(`{"source":`).bytes(ids.of(e.From)).raw(`,"target":`).bytes(ids.of(e.To))
	w.raw(`,"kind":"`).raw(e.Kind.String()).raw(`","confidence":"`).raw(e.Confidence.String()).raw(`"`)
	if e.Site != (graph.Span{}) {
		w.raw(`,"location":`).location(file, e.Site)
	}
	switch {
	case e.Dynamic:
		w.raw(`,"attributes":{"dynamic":true`).optional(`,"reason":`, e.Reason.String()).raw("}")
	case e.Reason != graph.NoReason:
		w.raw(`,"attributes":{"reason":`).text(e.Reason.String()).raw("}")
	}
	w.raw("}")
}

func (w *writer) location(file string, s graph.Span) *writer {
	if file != w.file || w.quotedFile == nil {
		w.file, w.quotedFile = file, appendQuoted(w.quotedFile[:0], file)
	}
	w.raw(`{"file_path":`).bytes(w.quotedFile)
	w.raw(`,"start_line":`).number(s.Line).raw(`,"end_line":`).number(s.EndLine)
	return w.raw(`,"start_col":`).number(s.Col).raw(`,"end_col":`).number(s.EndCol).raw("}")
}

// list writes a key and an array, unless the array is empty.
func list[T any](w *writer, key string, items []T, write func(*writer, T) *writer) {
	if len(items) == 0 {
		return
	}
	w.raw(key).raw("[")
	for i, item := range items {
		write(w.comma(i), item)
	}
	w.raw("]")
}

func (w *writer) raw(s string) *writer   { w.buf = append(w.buf, s...); return w }
func (w *writer) bytes(b []byte) *writer { w.buf = append(w.buf, b...); return w }
func (w *writer) text(s string) *writer  { w.buf = appendQuoted(w.buf, s); return w }

func (w *writer) number(n uint32) *writer {
	w.buf = strconv.AppendUint(w.buf, uint64(n), 10)
	return w
}

func (w *writer) optional(key, value string) *writer {
	if value != "" {
		w.raw(key).text(value)
	}
	return w
}

// comma precedes item i of a sequence.
func (w *writer) comma(i int) *writer {
	if i > 0 {
		w.raw(",")
	}
	return w
}

func (w *writer) marshaled(text []byte, err error) {
	if w.bytes(text); w.err == nil {
		w.err = err
	}
}

// ok flushes a full buffer, and reports whether there is any point in writing more.
func (w *writer) ok() bool {
	if len(w.buf) >= flushAt {
		w.flush()
	}
	return w.err == nil
}

func (w *writer) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buf)
	}
	w.buf = w.buf[:0]
}

// appendQuoted appends s as a JSON string, with U+FFFD for each byte that is not UTF-8.
func appendQuoted(buf []byte, s string) []byte {
	const hex = "0123456789abcdef"
	buf = append(buf, '"')
	copied := 0
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= ' ' && c < utf8.RuneSelf && c != '"' && c != '\\' {
			continue
		}
		if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
			i += size - 1
			continue
		}
		buf, copied = append(buf, s[copied:i]...), i+1
		switch {
		case c >= utf8.RuneSelf:
			buf = append(buf, `\ufffd`...)
		case c == '\n':
			buf = append(buf, `\n`...)
		case c < ' ':
			buf = append(buf, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		default:
			buf = append(buf, '\\', c)
		}
	}
	return append(append(buf, s[copied:]...), '"')
}
