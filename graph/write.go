package graph

import (
	"encoding/json"
	"io"
	"strconv"
	"unicode/utf8"
)

// Header is what graph.json says of where a graph came from.
type Header struct {
	TrailmarkVersion string `json:"trailmark_version"`
	Language         string `json:"language"`
	RootPath         string `json:"root_path"`
	PreanalysisRan   bool   `json:"preanalysis_ran"` // so the subgraphs include those of pre-analysis
}

// WriteJSON streams the graph as graph.json: compact, valid UTF-8, and the same for
// equal graphs. It buffers its own output. Nodes and edges have the forms NodeJSON and
// EdgeJSON, but are written by hand, since reflection would take longer than a scan.
func (g *Graph) WriteJSON(out io.Writer, h Header) error {
	w := &jsonWriter{out: out, buf: make([]byte, 0, 2*flushAt)}
	w.raw(`{"schema_version":`).number(SchemaVersion)
	w.raw(`,"trailmark_version":`).text(h.TrailmarkVersion)
	w.raw(`,"language":`).text(h.Language)
	w.raw(`,"root_path":`).text(h.RootPath)
	w.raw(`,"preanalysis_ran":`).raw(strconv.FormatBool(h.PreanalysisRan))
	w.raw(`,"summary":`).marshaled(json.Marshal(g.Summary()))

	ids := quoteIDs(g.Nodes)
	w.raw(`,"nodes":{`)
	for i := 0; i < len(g.Nodes) && w.ok(); i++ {
		w.comma(i).node(g.Nodes[i], ids.of(NodeID(i)), g.Raises[NodeID(i)])
	}
	w.raw(`},"edges":[`)
	for i := 0; i < len(g.Edges) && w.ok(); i++ {
		e := &g.Edges[i]
		if description, declared := g.Declared[i]; declared {
			w.comma(i).marshaled(json.Marshal(EdgeJSON{
				Source: g.Nodes[e.From].ID, Target: g.Nodes[e.To].ID, Kind: e.Kind, Confidence: e.Confidence,
				Attributes: EdgeAttributes{Dynamic: e.Dynamic, Declared: true, Description: description},
			}))
			continue
		}
		w.comma(i).edge(e, ids, g.Nodes[e.From].File)
	}
	w.raw(`],"subgraphs":`).subgraphs(g, h.PreanalysisRan)
	w.raw(`,"annotations":`).marshaled(json.Marshal(g.annotationsJSON()))
	w.raw(`,"entrypoints":`).marshaled(json.Marshal(convert(g.Entrypoints, g.EntrypointJSON)))
	w.raw(`,"sinks":`).marshaled(json.Marshal(convert(g.Sinks, g.SinkJSON)))
	w.raw(`,"files":{`)
	for i, f := range g.Files {
		w.comma(i).text(f.Path).raw(":").text(f.Language)
	}
	w.raw(`},"skipped":`).marshaled(json.Marshal(append([]Omission{}, g.Skipped...)))
	w.raw(`,"diagnostics":`).marshaled(json.Marshal(append([]Omission{}, g.Diagnostics...)))
	w.raw("}\n").flush()
	return w.err
}

// WriteSubgraphs streams subgraphs.json: the sorted ids of each subgraph, by name.
func (g *Graph) WriteSubgraphs(out io.Writer, preanalysis bool) error {
	w := &jsonWriter{out: out, buf: make([]byte, 0, 2*flushAt)}
	w.subgraphs(g, preanalysis).raw("\n").flush()
	return w.err
}

func (w *jsonWriter) subgraphs(g *Graph, preanalysis bool) *jsonWriter {
	w.raw("{")
	for i, s := range g.Subgraphs(preanalysis) {
		w.comma(i).text(s.Name).raw(":[")
		for j, id := range s.sortedIDs() {
			w.comma(j).text(id).ok()
		}
		w.raw("]")
	}
	return w.raw("}")
}

// quotedIDs holds each node's id as a JSON string, since edges repeat them.
type quotedIDs struct {
	text []byte
	end  []int
}

func quoteIDs(nodes []*Node) *quotedIDs {
	size := 0
	for _, n := range nodes {
		size += len(n.ID) + len(`""`)
	}
	q := &quotedIDs{make([]byte, 0, size), make([]int, len(nodes)+1)}
	for i, n := range nodes {
		q.text = appendQuoted(q.text, n.ID)
		q.end[i+1] = len(q.text)
	}
	return q
}

func (q *quotedIDs) of(n NodeID) []byte { return q.text[q.end[n]:q.end[n+1]] }

const flushAt = 128 << 10

type jsonWriter struct {
	out        io.Writer
	buf        []byte
	err        error
	file       string // of the last location
	quotedFile []byte
}

func (w *jsonWriter) node(n *Node, id []byte, raises []Type) {
	d := n.Detail()
	w.bytes(id).raw(`:{"id":`).bytes(id).raw(`,"name":`).text(n.Name)
	w.raw(`,"kind":"`).raw(n.Kind.String()).raw(`","location":`).location(n.File, n.Span)
	list(w, `,"parameters":`, d.Parameters, (*jsonWriter).parameter)
	if d.ReturnType != nil {
		w.raw(`,"return_type":`).typeRef(*d.ReturnType)
	}
	list(w, `,"exception_types":`, raises, (*jsonWriter).typeRef)
	if n.Complexity != 0 {
		w.raw(`,"cyclomatic_complexity":`).number(uint32(n.Complexity))
	}
	list(w, `,"branches":`, d.Branches, func(w *jsonWriter, b Branch) *jsonWriter {
		return w.raw(`{"location":`).location(n.File, b.Span).raw(`,"condition":`).text(b.Condition).raw("}")
	})
	w.optional(`,"docstring":`, d.Docstring)
	list(w, `,"type_parameters":`, d.TypeParameters, (*jsonWriter).text)
	w.attributes(n)
	w.raw(`,"origin":"`).raw(n.origin()).raw(`"}`)
}

func (w *jsonWriter) attributes(n *Node) {
	if n.Flags&^(Synthetic|Binary) == 0 && n.BodyHash == 0 {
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

func (w *jsonWriter) parameter(p Parameter) *jsonWriter {
	w.raw(`{"name":`).text(p.Name)
	if p.Type != nil {
		w.raw(`,"type_ref":`).typeRef(*p.Type)
	}
	return w.optional(`,"default":`, p.Default).raw("}")
}

func (w *jsonWriter) typeRef(t Type) *jsonWriter {
	w.raw(`{"name":`).text(t.Name).optional(`,"module":`, t.Module)
	list(w, `,"generic_args":`, t.GenericArgs, (*jsonWriter).typeRef)
	list(w, `,"supertypes":`, t.Supertypes, (*jsonWriter).text)
	return w.raw("}")
}

func (w *jsonWriter) edge(e *Edge, ids *quotedIDs, file string) {
	w.raw(`{"source":`).bytes(ids.of(e.From)).raw(`,"target":`).bytes(ids.of(e.To))
	w.raw(`,"kind":"`).raw(e.Kind.String()).raw(`","confidence":"`).raw(e.Confidence.String()).raw(`"`)
	if e.Site != (Span{}) {
		w.raw(`,"location":`).location(file, e.Site)
	}
	switch {
	case e.Dynamic:
		w.raw(`,"attributes":{"dynamic":true`).optional(`,"reason":`, e.Reason.String()).raw("}")
	case e.Reason != NoReason:
		w.raw(`,"attributes":{"reason":`).text(e.Reason.String()).raw("}")
	}
	w.raw("}")
}

func (w *jsonWriter) location(file string, s Span) *jsonWriter {
	if file != w.file || w.quotedFile == nil {
		w.file, w.quotedFile = file, appendQuoted(w.quotedFile[:0], file)
	}
	w.raw(`{"file_path":`).bytes(w.quotedFile)
	w.raw(`,"start_line":`).number(s.Line).raw(`,"end_line":`).number(s.EndLine)
	return w.raw(`,"start_col":`).number(s.Col).raw(`,"end_col":`).number(s.EndCol).raw("}")
}

// list writes a key and an array, unless the array is empty.
func list[T any](w *jsonWriter, key string, items []T, write func(*jsonWriter, T) *jsonWriter) {
	if len(items) == 0 {
		return
	}
	w.raw(key).raw("[")
	for i, item := range items {
		write(w.comma(i), item)
	}
	w.raw("]")
}

func (w *jsonWriter) raw(s string) *jsonWriter   { w.buf = append(w.buf, s...); return w }
func (w *jsonWriter) bytes(b []byte) *jsonWriter { w.buf = append(w.buf, b...); return w }
func (w *jsonWriter) text(s string) *jsonWriter  { w.buf = appendQuoted(w.buf, s); return w }

func (w *jsonWriter) number(n uint32) *jsonWriter {
	w.buf = strconv.AppendUint(w.buf, uint64(n), 10)
	return w
}

func (w *jsonWriter) optional(key, value string) *jsonWriter {
	if value != "" {
		w.raw(key).text(value)
	}
	return w
}

// comma precedes item i of a sequence.
func (w *jsonWriter) comma(i int) *jsonWriter {
	if i > 0 {
		w.raw(",")
	}
	return w
}

func (w *jsonWriter) marshaled(text []byte, err error) {
	if w.bytes(text); w.err == nil {
		w.err = err
	}
}

// ok flushes a full buffer, and reports whether there is any point in writing more.
func (w *jsonWriter) ok() bool {
	if len(w.buf) >= flushAt {
		w.flush()
	}
	return w.err == nil
}

func (w *jsonWriter) flush() {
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
