package graphjson

import (
	"encoding/json"
	"io"
	"runtime"
	"slices"
	"strconv"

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
	return WriteOn(runtime.GOMAXPROCS(0), out, o, h)
}

// WriteOn is Write on at most some cores. It calls out from one goroutine at a time.
func WriteOn(cores int, out io.Writer, o *notes.Overlay, h Header) error {
	g := o.Graph()
	w := newWriter(out, runSize)
	w.raw(`{"schema_version":`).number(SchemaVersion)
	w.raw(`,"trailmark_version":`).text(h.TrailmarkVersion)
	w.raw(`,"language":`).text(h.Language)
	w.raw(`,"root_path":`).text(h.RootPath)
	w.raw(`,"preanalysis_ran":`).raw(strconv.FormatBool(h.PreanalysisRan))
	w.raw(`,"summary":`).marshaled(json.Marshal(g.Summary()))

	plain := w.raw(`,"nodes":{`).nodes(g, cores)
	w.raw(`},"edges":[`).edges(g, cores, plain)
	w.raw(`],"subgraphs":`).subgraphs(o, h.PreanalysisRan)
	w.raw(`,"annotations":`).marshaled(json.Marshal(annotationsByID(o)))
	w.raw(`,"entrypoints":`).marshaled(json.Marshal(entrypointsOf(g, g.Entrypoints())))
	w.raw(`,"sinks":`).marshaled(json.Marshal(generic.Map(g.Sinks(), func(s graph.Sink) Sink { return SinkOf(g, s) })))
	w.raw(`,"files":{`)
	for i, f := range g.Files() {
		w.comma(i).text(f.Path).raw(":").text(f.Language).ok()
	}
	w.raw(`},"skipped":`).marshaled(json.Marshal(append([]graph.Omission{}, g.Skipped()...)))
	w.raw(`,"diagnostics":`).marshaled(json.Marshal(append([]graph.Omission{}, g.Diagnostics()...)))
	w.raw("}\n").flush()
	return w.err
}

// The lengths of runs. Each comes to a few hundred KiB, which stay in the processor's cache until they are written.
const nodeRun, edgeRun, runSize = 256, 1024, 512 << 10

// nodes returns, by node, whether its id needs no escapes, since edges repeat them.
func (w *writer) nodes(g *graph.Graph, cores int) []bool {
	order, plain := g.Parts().Order, make([]bool, g.IDLimit())
	w.inRuns(g.NodeCount(), nodeRun, cores, func(w *writer, from, to int) {
		for i := from; i < to; i++ {
			n := graph.NodeID(i)
			if order != nil {
				n = order[i]
			}
			node := g.Node(n)
			plain[n] = skipPlain(node.ID, 0) == len(node.ID)
			w.buf = appendID(w.comma(i).buf, node.ID, plain[n])
			w.raw(":").node(node, plain[n], g.Raises(n))
		}
	})
	return plain
}

func (w *writer) edges(g *graph.Graph, cores int, plain []bool) {
	shards := g.Parts().Shards
	starts := make([]int, len(shards)+1)
	for i, s := range shards {
		starts[i+1] = starts[i] + len(s.Edges)
	}
	w.inRuns(g.EdgeCount(), edgeRun, cores, func(w *writer, from, to int) {
		after, _ := slices.BinarySearch(starts, from+1)
		for shard := after - 1; from < to; shard++ {
			s, start := shards[shard], starts[shard]
			for end := min(to, starts[shard+1]); from < end; from++ {
				e := &s.Edges[from-start]
				if w.comma(from); len(s.Declared) == 0 || !w.declared(g, e, s.Declared, from-start) {
					w.edge(g, e, plain)
				}
			}
		}
	})
}

// declared writes the edge at a position in its shard, if links.toml added it.
func (w *writer) declared(g *graph.Graph, e *graph.Edge, descriptions map[int]string, at int) bool {
	description, declared := descriptions[at]
	if declared {
		w.marshaled(json.Marshal(Edge{
			Source: g.Node(e.From).ID, Target: g.Node(e.To).ID, Kind: e.Kind, Confidence: e.Confidence,
			Attributes: EdgeAttributes{Dynamic: e.Dynamic, Declared: true, Description: description},
		}))
	}
	return declared
}

// WriteNodes streams what NodesOf returns, as in hotspots.json.
func WriteNodes(out io.Writer, g *graph.Graph, nodes []graph.NodeID) error {
	w := newWriter(out, 2*flushAt).raw("[")
	for i, n := range nodes {
		if w.comma(i).node(g.Node(n), false, g.Raises(n)); !w.ok() {
			break
		}
	}
	w.raw("]\n").flush()
	return w.err
}

// WriteSubgraphs streams subgraphs.json: the sorted ids of each subgraph, by name.
func WriteSubgraphs(out io.Writer, o *notes.Overlay, preanalysis bool) error {
	w := newWriter(out, 2*flushAt)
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

const flushAt = 128 << 10

type writer struct {
	out io.Writer
	buf []byte
	err error

	// The texts that consecutive items repeat.
	file         string
	locationHead []byte
	source       *graph.Node
	edgeHead     []byte
}

func newWriter(out io.Writer, size int) *writer { return &writer{out: out, buf: make([]byte, 0, size)} }

func (w *writer) node(n *graph.Node, plainID bool, raises []graph.Type) {
	d := n.Detail()
	w.buf = appendID(append(w.buf, `{"id":`...), n.ID, plainID)
	w.raw(`,"name":`).text(n.Name)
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

func (w *writer) edge(g *graph.Graph, e *graph.Edge, plain []bool) {
	if source := g.Node(e.From); source != w.source {
		w.source, w.edgeHead = source, append(appendID(append(w.edgeHead[:0], `{"source":`...), source.ID, plain[e.From]), `,"target":`...)
	}
	buf := appendID(append(w.buf, w.edgeHead...), g.Node(e.To).ID, plain[e.To])
	buf = append(append(buf, `,"kind":"`...), e.Kind.String()...)
	w.buf = append(append(append(buf, `","confidence":"`...), e.Confidence.String()...), '"')
	if e.Site != (graph.Span{}) {
		w.raw(`,"location":`).location(w.source.File, e.Site)
	}
	switch {
	case e.Dynamic:
		w.raw(`,"attributes":{"dynamic":true`).optional(`,"reason":`, e.Reason.String()).optional(`,"via":`, e.Via.String()).raw("}")
	case e.Reason != graph.NoReason:
		w.raw(`,"attributes":{"reason":`).text(e.Reason.String()).optional(`,"via":`, e.Via.String()).raw("}")
	case e.Via != graph.Written:
		w.raw(`,"attributes":{"via":`).text(e.Via.String()).raw("}")
	}
	w.raw("}")
}

func (w *writer) location(file string, s graph.Span) *writer {
	if file != w.file || w.locationHead == nil {
		w.file, w.locationHead = file, append(appendQuoted(append(w.locationHead[:0], `{"file_path":`...), file), `,"start_line":`...)
	}
	buf := appendNumber(append(w.buf, w.locationHead...), s.Line)
	buf = appendNumber(append(buf, `,"end_line":`...), s.EndLine)
	buf = appendNumber(append(buf, `,"start_col":`...), s.Col)
	w.buf = append(appendNumber(append(buf, `,"end_col":`...), s.EndCol), '}')
	return w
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
	w.buf = appendNumber(w.buf, n)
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
