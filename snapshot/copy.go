package snapshot

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"unsafe"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// The copy of a graph is its edges as they lie in memory, then everything else as
// numbers and strings, then the count of edges and a checksum. Only the build that wrote
// it reads it, so it has no version, and once the checksum holds it is trusted. What is
// read points into the content, and a node's detail is decoded when it is asked for.

const (
	edgeSize    = int(unsafe.Sizeof(graph.Edge{}))
	trailerSize = 8 + 4
)

func checksum(sum uint32, data []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), data)
}

// writeCopy numbers the nodes in the graph's order, as Graph.Data would, but holds no second graph in memory.
func writeCopy(out io.Writer, g *graph.Graph, inputs []ir.Input) error {
	data := g.Parts()
	e := &encoder{out: out, buf: make([]byte, 0, 2*flushAt)}
	if data.Order != nil {
		e.rank = make([]graph.NodeID, g.IDLimit())
		for i, n := range data.Order {
			e.rank[n] = graph.NodeID(i)
		}
	}
	raising := 0
	for _, s := range data.Shards {
		e.edges(s.Edges)
		raising += len(s.Raises)
	}
	var detail encoder
	file := ""
	e.number(uint64(g.NodeCount()))
	for _, n := range g.Nodes() {
		if e.flag(n.File != file) {
			file = n.File
			e.text(file)
		}
		e.text(n.ID, n.Name)
		e.number(n.BodyHash, uint64(n.Complexity), uint64(n.Flags), uint64(n.Kind))
		e.span(n.Span)
		if detail.buf = detail.buf[:0]; n.Describe != nil {
			detail.detail(n.Describe())
		}
		e.text(unsafe.String(unsafe.SliceData(detail.buf), len(detail.buf)))
		e.passOn()
	}
	e.number(uint64(raising))
	for _, s := range data.Shards {
		for n, types := range s.Raises {
			e.node(n)
			put(e, types, (*encoder).typ)
		}
	}
	put(e, data.Entrypoints, (*encoder).entrypoint)
	put(e, data.Sinks, (*encoder).sink)
	put(e, data.Requests, (*encoder).request)
	put(e, data.Terminals, (*encoder).terminal)
	e.configuration(&data)
	r := data.Resolution
	e.number(uint64(r.CallSites), uint64(r.Resolved), uint64(r.External), uint64(r.Unresolved))
	put(e, data.Files, func(e *encoder, f graph.SourceFile) { e.text(f.Path, f.Language) })
	put(e, data.Skipped, (*encoder).omission)
	put(e, data.Diagnostics, (*encoder).omission)
	put(e, inputs, func(e *encoder, in ir.Input) {
		e.text(in.Path, string(in.Hash[:]), in.Skipped, in.Detail)
		e.number(uint64(in.Stamp.Size), uint64(in.Stamp.Modified), uint64(in.Stamp.Changed), in.Stamp.Inode)
	})
	e.write(binary.NativeEndian.AppendUint64(e.buf, uint64(g.EdgeCount())))
	e.write(binary.NativeEndian.AppendUint32(nil, e.sum))
	return e.err
}

// readCopy keeps content, which must be a whole allocation so that the edges are aligned.
func readCopy(content []byte) (data graph.Data, inputs []ir.Input, err error) {
	end := len(content) - trailerSize
	if end < 0 || checksum(0, content[:end+8]) != binary.NativeEndian.Uint32(content[end+8:]) {
		return data, nil, errors.New("its checksum is wrong")
	}
	edges := int(binary.NativeEndian.Uint64(content[end:]))
	if edges > 0 {
		data.Edges = unsafe.Slice((*graph.Edge)(unsafe.Pointer(&content[0])), edges)
	}
	d := &decoder{content[edges*edgeSize : end]}
	file := ""
	nodes := get(d, func(d *decoder) graph.Node {
		if d.flag() {
			file = d.text()
		}
		n := graph.Node{
			File: file, ID: d.text(), Name: d.text(), BodyHash: d.number(), Complexity: int32(d.number()),
			Flags: graph.NodeFlags(d.number()), Kind: graph.NodeKind(d.number()), Span: d.span(),
		}
		if detail := d.bytes(); len(detail) > 0 {
			n.Describe = func() graph.Detail { return (&decoder{detail}).detail() }
		}
		return n
	})
	data.Nodes = make([]*graph.Node, len(nodes))
	for i := range nodes {
		data.Nodes[i] = &nodes[i]
	}
	data.Raises = map[graph.NodeID][]graph.Type{}
	for range d.number() {
		n := graph.NodeID(d.number())
		data.Raises[n] = get(d, (*decoder).typ)
	}
	data.Entrypoints, data.Sinks = get(d, (*decoder).entrypoint), get(d, (*decoder).sink)
	data.Requests, data.Terminals = get(d, (*decoder).request), get(d, (*decoder).terminal)
	d.configuration(&data)
	data.Resolution = graph.Resolution{CallSites: int(d.number()), Resolved: int(d.number()), External: int(d.number()), Unresolved: int(d.number())}
	data.Files = get(d, func(d *decoder) graph.SourceFile { return graph.SourceFile{Path: d.text(), Language: d.text()} })
	data.Skipped, data.Diagnostics = get(d, (*decoder).omission), get(d, (*decoder).omission)
	inputs = get(d, func(d *decoder) ir.Input {
		return ir.Input{
			FileKey: ir.FileKey{Path: d.text(), Hash: ir.Hash(d.bytes())}, Skipped: d.text(), Detail: d.text(),
			Stamp: ir.Stamp{Size: int64(d.number()), Modified: int64(d.number()), Changed: int64(d.number()), Inode: d.number()},
		}
	})
	return data, inputs, nil
}

// encoder gathers in buf, and passes that on from time to time if it has an out.
type encoder struct {
	buf  []byte
	out  io.Writer
	sum  uint32
	err  error
	rank []graph.NodeID // the number that each node is given; nil if it keeps its own
}

const flushAt = 256 << 10

func (e *encoder) write(data []byte) {
	if e.sum = checksum(e.sum, data); e.err == nil {
		_, e.err = e.out.Write(data)
	}
}

func put[T any](e *encoder, items []T, item func(*encoder, T)) {
	e.number(uint64(len(items)))
	for _, it := range items {
		item(e, it)
		e.passOn()
	}
}

func (e *encoder) passOn() {
	if e.out != nil && len(e.buf) >= flushAt {
		e.write(e.buf)
		e.buf = e.buf[:0]
	}
}

// edges must come before all else, so that they are aligned in buf.
func (e *encoder) edges(all []graph.Edge) {
	for edges := range slices.Chunk(all, flushAt/edgeSize) {
		start := len(e.buf)
		e.buf = append(e.buf, unsafe.Slice((*byte)(unsafe.Pointer(&edges[0])), len(edges)*edgeSize)...)
		if e.rank != nil {
			copied := unsafe.Slice((*graph.Edge)(unsafe.Pointer(&e.buf[start])), len(edges))
			for i := range copied {
				copied[i].From, copied[i].To = e.rank[copied[i].From], e.rank[copied[i].To]
			}
		}
		e.passOn()
	}
}

func (e *encoder) node(n graph.NodeID) {
	if e.rank != nil {
		n = e.rank[n]
	}
	e.number(uint64(n))
}

func (e *encoder) number(numbers ...uint64) {
	for _, n := range numbers {
		e.buf = binary.AppendUvarint(e.buf, n)
	}
}

func (e *encoder) text(texts ...string) {
	for _, s := range texts {
		e.buf = append(binary.AppendUvarint(e.buf, uint64(len(s))), s...)
	}
}

func (e *encoder) flag(set bool) bool {
	if set {
		e.number(1)
	} else {
		e.number(0)
	}
	return set
}

func (e *encoder) span(s graph.Span) {
	e.number(uint64(s.Line), uint64(s.Col), uint64(s.EndLine), uint64(s.EndCol))
}

func (e *encoder) omission(o graph.Omission) {
	e.text(o.Path, o.Reason, o.Detail)
	e.number(uint64(o.Line))
}

func (e *encoder) entrypoint(p graph.Entrypoint) {
	e.node(p.Node)
	e.number(uint64(p.Trust), uint64(p.Line))
	e.text(p.Kind, p.AssetValue, p.Description, p.Framework, p.Method, p.Path, p.File)
	e.flag(p.Configured)
	lists := [][]string{p.Middleware, p.Decorators, nil}
	if c := p.Contract; c != nil {
		lists = append(lists[:2], []string{c.Visibility, c.Mutability}, c.OverriddenBy, c.Unguarded)
	}
	for _, names := range lists {
		put(e, names, func(e *encoder, name string) { e.text(name) })
	}
}

func (e *encoder) configuration(data *graph.Parts) {
	c, text := data.Configuration, func(e *encoder, s string) { e.text(s) }
	e.number(uint64(c.EntrypointsAdded), uint64(c.EntrypointsOverridden), uint64(c.LinksAdded))
	put(e, c.Downgraded, text)
	put(e, c.Problems, text)
	declared, start := 0, 0
	for _, s := range data.Shards {
		declared += len(s.Declared)
	}
	e.number(uint64(declared))
	for _, s := range data.Shards {
		for at, description := range s.Declared {
			e.number(uint64(start + at))
			e.text(description)
		}
		start += len(s.Edges)
	}
}

func (e *encoder) sink(s graph.Sink) {
	e.node(s.Node)
	e.text(s.Class, s.Callee, s.Spliced)
	e.span(s.Site)
}

func (e *encoder) request(r graph.Request) {
	e.node(r.Node)
	e.span(r.Site)
	e.text(r.Method, r.URL)
}

func (e *encoder) terminal(t graph.Terminal) {
	e.node(t.Node)
	e.span(t.Site)
	e.flag(t.Asks)
	e.number(uint64(t.Via))
	e.text(t.Channel, t.Key)
}

func (e *encoder) typ(t graph.Type) {
	e.text(t.Name, t.Module)
	put(e, t.GenericArgs, (*encoder).typ)
	put(e, t.Supertypes, func(e *encoder, s string) { e.text(s) })
}

func (e *encoder) optionalType(t *graph.Type) {
	if e.flag(t != nil) {
		e.typ(*t)
	}
}

func (e *encoder) detail(d graph.Detail) {
	put(e, d.Parameters, func(e *encoder, p graph.Parameter) {
		e.text(p.Name, p.Default)
		e.optionalType(p.Type)
	})
	e.optionalType(d.ReturnType)
	put(e, d.TypeParameters, func(e *encoder, s string) { e.text(s) })
	put(e, d.Branches, func(e *encoder, b graph.Branch) {
		e.span(b.Span)
		e.text(b.Condition)
	})
	e.text(d.Docstring)
}

type decoder struct{ rest []byte }

func get[T any](d *decoder, item func(*decoder) T) []T {
	count := d.number()
	if count == 0 {
		return nil
	}
	items := make([]T, count)
	for i := range items {
		items[i] = item(d)
	}
	return items
}

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.rest)
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) bytes() []byte {
	size := d.number()
	data := d.rest[:size]
	d.rest = d.rest[size:]
	return data
}

func (d *decoder) text() string {
	data := d.bytes()
	return unsafe.String(unsafe.SliceData(data), len(data))
}

func (d *decoder) flag() bool { return d.number() != 0 }

func (d *decoder) span() graph.Span {
	return graph.Span{Line: uint32(d.number()), Col: uint32(d.number()), EndLine: uint32(d.number()), EndCol: uint32(d.number())}
}

func (d *decoder) omission() graph.Omission {
	return graph.Omission{Path: d.text(), Reason: d.text(), Detail: d.text(), Line: int(d.number())}
}

func (d *decoder) entrypoint() graph.Entrypoint {
	e := graph.Entrypoint{
		Node: graph.NodeID(d.number()), Trust: graph.Trust(d.number()), Line: uint32(d.number()), Kind: d.text(), AssetValue: d.text(),
		Description: d.text(), Framework: d.text(), Method: d.text(), Path: d.text(), File: d.text(), Configured: d.flag(),
		Middleware: get(d, (*decoder).text), Decorators: get(d, (*decoder).text),
	}
	if words := get(d, (*decoder).text); len(words) == 2 {
		e.Contract = &graph.ContractEntry{Visibility: words[0], Mutability: words[1], OverriddenBy: get(d, (*decoder).text), Unguarded: get(d, (*decoder).text)}
	}
	return e
}

func (d *decoder) configuration(data *graph.Data) {
	data.Configuration = graph.Configuration{
		EntrypointsAdded: int(d.number()), EntrypointsOverridden: int(d.number()), LinksAdded: int(d.number()),
		Downgraded: get(d, (*decoder).text), Problems: get(d, (*decoder).text),
	}
	for range d.number() {
		if data.Declared == nil {
			data.Declared = map[int]string{}
		}
		edge := int(d.number())
		data.Declared[edge] = d.text()
	}
}

func (d *decoder) sink() graph.Sink {
	return graph.Sink{Node: graph.NodeID(d.number()), Class: d.text(), Callee: d.text(), Spliced: d.text(), Site: d.span()}
}

func (d *decoder) request() graph.Request {
	return graph.Request{Node: graph.NodeID(d.number()), Site: d.span(), Method: d.text(), URL: d.text()}
}

func (d *decoder) terminal() graph.Terminal {
	return graph.Terminal{Node: graph.NodeID(d.number()), Site: d.span(), Asks: d.flag(), Via: graph.Via(d.number()), Channel: d.text(), Key: d.text()}
}

func (d *decoder) typ() graph.Type {
	return graph.Type{Name: d.text(), Module: d.text(), GenericArgs: get(d, (*decoder).typ), Supertypes: get(d, (*decoder).text)}
}

func (d *decoder) optionalType() *graph.Type {
	if !d.flag() {
		return nil
	}
	return new(d.typ())
}

func (d *decoder) detail() graph.Detail {
	return graph.Detail{
		Parameters: get(d, func(d *decoder) graph.Parameter {
			return graph.Parameter{Name: d.text(), Default: d.text(), Type: d.optionalType()}
		}),
		ReturnType:     d.optionalType(),
		TypeParameters: get(d, (*decoder).text),
		Branches:       get(d, func(d *decoder) graph.Branch { return graph.Branch{Span: d.span(), Condition: d.text()} }),
		Docstring:      d.text(),
	}
}
