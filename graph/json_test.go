package graph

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
)

// everyField returns a graph that uses each field of the model.
func everyField() *Graph {
	var s sketch
	s.node("a")
	f := s.at("a:f\"é\n")
	f.Span, f.Complexity, f.BodyHash = Span{1, 2, 3, 4}, 3, 0xfeed<<48
	f.Flags = Test | Generated | Exported | Abstract | Constructor | Getter | Synthetic
	f.Describe = func() Detail {
		list := &Type{Name: "List", Module: "typing", GenericArgs: []Type{{Name: "T"}, {Name: "U"}}}
		return Detail{[]Parameter{{"x", list, "[]"}, {Name: "y"}}, list, []string{"T"}, []Branch{{Span{2, 0, 2, 5}, "x < 1"}}, "Doc\t\\."}
	}
	s.Raises = map[NodeID][]Type{1: {{Name: "E", Supertypes: []string{"Exception"}}}}
	s.edge("a", Contains, f.ID).Site = Span{}
	s.edge(f.ID, Calls, "a:g").Dynamic = true
	s.guess("a:g", "x.f", f.ID)
	s.Resolution = Resolution{2, 1, 0, 1}
	s.Skipped, s.Diagnostics = []Omission{{Path: "big.js", Reason: "minified"}}, []Omission{{"a.py", 7, "syntax error", "near ("}}
	s.Entrypoints = []Entrypoint{{s.node("a:g"), "api", SemiTrustedExternal, "high", "A route", "flask", "GET", "/x", "a.py", 3, true}}
	s.Sinks = []Sink{{s.node("a:g"), "exec", "os.system", Span{2, 1, 2, 9}}}
	s.edge("a:g", CorrespondsTo, "bin.x:g").Site = Span{}
	s.at("bin.x:g").Flags, s.at("bin.x:g").File = Binary, ""
	s.Declared, s.Configuration = map[int]string{len(s.Edges) - 1: "by hand"}, Configuration{1, 2, 3, []string{"a:g"}, []string{"x:1: bad"}}
	return New(s.Data)
}

func written(t testing.TB, g *Graph) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := g.WriteJSON(&b, Header{"v1", "auto", "/root", true}); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestWriterMatchesTheShapes(t *testing.T) {
	g := everyField()
	var doc struct {
		Nodes map[string]NodeJSON
		Edges []EdgeJSON
	}
	if err := json.Unmarshal(written(t, g), &doc); err != nil {
		t.Fatal(err)
	}
	for i, n := range g.Nodes {
		if want := g.NodeJSON(NodeID(i)); !reflect.DeepEqual(doc.Nodes[n.ID], want) {
			t.Errorf("got %+v\nwant %+v", doc.Nodes[n.ID], want)
		}
	}
	equal(t, "edge", doc.Edges[1], EdgeJSON{g.Nodes[1].ID, "a:g", Calls, Certain, Location{"a.py", 2, 2, 0, 0}, EdgeAttributes{Dynamic: true}})
}

func TestRoundTrip(t *testing.T) {
	for _, g := range []*Graph{everyField(), New(Data{}), New(randomData(rand.New(rand.NewPCG(1, 1)), 500, 3000))} {
		text := written(t, g)
		back, header, err := ReadJSON(bytes.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "header", header, Header{"v1", "auto", "/root", true})
		if !reflect.DeepEqual(back.Edges, g.Edges) || !bytes.Equal(written(t, back), text) {
			t.Errorf("a graph of %d nodes changed on its way through JSON", len(g.Nodes))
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
		if _, _, err := ReadJSON(strings.NewReader(strings.Replace(text, change[0], change[1], 1))); !errors.Is(err, ErrDamaged) {
			t.Errorf("with %s for %s: %v", change[1], change[0], err)
		}
	}
	for end := range len(text) - 1 {
		if _, _, err := ReadJSON(strings.NewReader(text[:end])); !errors.Is(err, ErrDamaged) {
			t.Fatalf("cut at byte %d: %v", end, err)
		}
	}
	newer := strings.Replace(text, `"schema_version":1`, `"schema_version":2`, 1)
	if _, _, err := ReadJSON(strings.NewReader(newer)); !errors.Is(err, ErrNewerFormat) {
		t.Errorf("a newer format: %v", err)
	}
}

func TestWriterReportsFailure(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := everyField().WriteJSON(writer, Header{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// TestEveryValueHasAName reads the model's source, so that a constant added there without
// a name fails here and not in an answer.
func TestEveryValueHasAName(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "model.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]int{}
	for _, decl := range file.Decls {
		if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST {
			values[fmt.Sprint(block.Specs[0].(*ast.ValueSpec).Type)] = len(block.Specs)
		}
	}
	for name, named := range map[string]int{
		"NodeKind": len(nodeKindNames), "EdgeKind": len(edgeKindNames), "Confidence": len(confidenceNames),
		"Reason": len(reasonNames), "NodeFlags": len(attributeFlags) + 2, // Synthetic and Binary are origins
	} {
		equal(t, "names of "+name, named, values[name])
	}
}
