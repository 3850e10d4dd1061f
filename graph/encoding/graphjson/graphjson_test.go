package graphjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// everyField returns a graph that uses each field of the model.
func everyField() *graph.Graph {
	var s graphtest.Sketch
	s.Node("a")
	f := s.At("a:f\"é\n")
	f.Span, f.Complexity, f.BodyHash = graph.Span{Line: 1, Col: 2, EndLine: 3, EndCol: 4}, 3, 0xfeed<<48
	f.Flags = graph.Test | graph.Generated | graph.Exported | graph.Abstract | graph.Constructor | graph.Getter | graph.Synthetic
	f.Describe = func() graph.Detail {
		list := &graph.Type{Name: "List", Module: "typing", GenericArgs: []graph.Type{{Name: "T"}, {Name: "U"}}}
		return graph.Detail{Parameters: []graph.Parameter{{Name: "x", Type: list, Default: "[]"}, {Name: "y"}}, ReturnType: list, TypeParameters: []string{"T"}, Branches: []graph.Branch{{Span: graph.Span{Line: 2, Col: 0, EndLine: 2, EndCol: 5}, Condition: "x < 1"}}, Docstring: "Doc\t\\."}
	}
	s.Raises = map[graph.NodeID][]graph.Type{1: {{Name: "E", Supertypes: []string{"Exception"}}}}
	s.Edge("a", graph.Contains, f.ID).Site = graph.Span{}
	s.Edge(f.ID, graph.Calls, "a:g").Dynamic = true
	s.Guess("a:g", "x.f", f.ID)
	s.Resolution = graph.Resolution{CallSites: 2, Resolved: 1, External: 0, Unresolved: 1}
	s.Skipped, s.Diagnostics = []graph.Omission{{Path: "big.js", Reason: "minified"}}, []graph.Omission{{Path: "a.py", Line: 7, Reason: "syntax error", Detail: "near ("}}
	s.Entrypoints = []graph.Entrypoint{{Node: s.Node("a:g"), Kind: "api", Trust: graph.SemiTrustedExternal, AssetValue: "high", Description: "A route", Framework: "flask", Method: "GET", Path: "/x", File: "a.py", Line: 3, Configured: true}}
	s.Sinks = []graph.Sink{{Node: s.Node("a:g"), Class: "exec", Callee: "os.system", Site: graph.Span{Line: 2, Col: 1, EndLine: 2, EndCol: 9}}}
	s.Edge("a:g", graph.CorrespondsTo, "bin.x:g").Site = graph.Span{}
	s.At("bin.x:g").Flags, s.At("bin.x:g").File = graph.Binary, ""
	s.Declared, s.Configuration = map[int]string{len(s.Edges) - 1: "by hand"}, graph.Configuration{EntrypointsAdded: 1, EntrypointsOverridden: 2, LinksAdded: 3, Downgraded: []string{"a:g"}, Problems: []string{"x:1: bad"}}
	return graph.New(s.Data)
}

func written(t testing.TB, g *graph.Graph) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := Write(&b, notes.NewOverlay(g, nil), Header{"v1", "auto", "/root", true}); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestWriterMatchesTheShapes(t *testing.T) {
	g := everyField()
	var doc struct {
		Nodes map[string]Node
		Edges []Edge
	}
	if err := json.Unmarshal(written(t, g), &doc); err != nil {
		t.Fatal(err)
	}
	for i, n := range g.Nodes() {
		if want := NodeOf(g, i); !reflect.DeepEqual(doc.Nodes[n.ID], want) {
			t.Errorf("got %+v\nwant %+v", doc.Nodes[n.ID], want)
		}
	}
	var list bytes.Buffer
	var listed []Node
	if err := errors.Join(WriteNodes(&list, g, []graph.NodeID{1, 0}), json.Unmarshal(list.Bytes(), &listed)); err != nil || !reflect.DeepEqual(listed, NodesOf(g, []graph.NodeID{1, 0})) {
		t.Errorf("the list is %s: %v", &list, err)
	}
	graphtest.Equal(t, "edge", doc.Edges[1], Edge{g.Node(1).ID, "a:g", graph.Calls, graph.Certain, Location{"a.py", 2, 2, 0, 0}, EdgeAttributes{Dynamic: true}})
}

func TestRoundTrip(t *testing.T) {
	for _, g := range []*graph.Graph{everyField(), graph.New(graph.Data{}), graph.New(graphtest.RandomData(rand.New(rand.NewPCG(1, 1)), 500, 3000))} {
		text := written(t, g)
		back, header, err := Read(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		graphtest.Equal(t, "header", header, Header{"v1", "auto", "/root", true})
		if !reflect.DeepEqual(back.Data().Edges, g.Data().Edges) || !bytes.Equal(written(t, back), text) {
			t.Errorf("a graph of %d nodes changed on its way through JSON", g.NodeCount())
		}
	}
}

func TestQuotingAgreesWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", `"`, `\`, "\n", "\x00", "\x1f", "\x7f", "é", "\u2028", "😀", "\uFFFD", "\xff", "\xe2\x82", "\xed\xa0\x80"}
	for range 2000 {
		var s, got string
		for range r.IntN(6) {
			s += pieces[r.IntN(len(pieces))]
		}
		quoted := appendQuoted(nil, s)
		if err := json.Unmarshal(quoted, &got); err != nil || !utf8.Valid(quoted) || got != string([]rune(s)) {
			t.Fatalf("%q became %s: %v", s, quoted, err)
		}
	}
}

func TestReaderRefusesDamage(t *testing.T) {
	text := string(written(t, everyField()))
	for _, change := range [][2]string{
		{`"target":"a:g"`, `"target":"a:gone"`},
		{`"a:g":{"id":"a:g"`, `"a":{"id":"a"`},
		{`"id":"a:g"`, `"id":"a:h"`},
		{`"kind":"module",`, ``},
		{`"kind":"calls"`, `"kind":"phones"`},
		{`,"confidence":"uncertain"`, ``},
		{`"kind":"module","location":{"file_path":"a.py"`, `"kind":"module","location":{"file_path":"../a.py"`},
		{`"files":{"a.py"`, `"files":{"/a.py"`},
		{`"body_hash":"`, `"body_hash":"x`},
		{`"schema_version":1,`, ``},
		{`"annotations":{}`, `"edges":[]`},
		{`"node_id":"a:g","kind"`, `"node_id":"a:gone","kind"`},
		{`"registered_in":"a.py"`, `"registered_in":"../a.py"`},
		{`"node_id":"a:g","class"`, `"node_id":"a:gone","class"`},
		{"]}\n", "]}{}"},
	} {
		if _, _, err := Read(strings.NewReader(strings.Replace(text, change[0], change[1], 1))); !errors.Is(err, ErrDamaged) {
			t.Errorf("with %s for %s: %v", change[1], change[0], err)
		}
	}
	for end := range len(text) - 1 {
		if _, _, err := Read(strings.NewReader(text[:end])); !errors.Is(err, ErrDamaged) {
			t.Fatalf("cut at byte %d: %v", end, err)
		}
	}
	newer := strings.Replace(text, `"schema_version":1`, `"schema_version":2`, 1)
	if _, _, err := Read(strings.NewReader(newer)); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("a newer format: %v", err)
	}
}

func TestWriterReportsFailure(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := Write(writer, notes.NewOverlay(everyField(), nil), Header{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// TestEveryFlagIsWritten reads the model's source, so that a flag added there is not lost from snapshots.
func TestEveryFlagIsWritten(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "../../model.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	flags := 0
	for _, decl := range file.Decls {
		if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST && fmt.Sprint(block.Specs[0].(*ast.ValueSpec).Type) == "NodeFlags" {
			flags = len(block.Specs)
		}
	}
	graphtest.Equal(t, "flags", len(attributeFlags)+2, flags) // Synthetic and Binary are origins
}
