package diagram_test

import (
	"encoding/xml"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
	"github.com/trailmark-mcp/trailmark/graph/diff"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

var keep = flag.String("keep", "", "save the diagrams of awkward names in this `folder`, for other parsers")

var awkward = []string{
	"end", "graph", "style", "class", "call", "click", "note", "participant", "direction TB", "Direction\tLR", "direction\u00a0BT",
	"operator<<", "List<T>", "~T~", "a|b", `"`, "'", "`x`", "**b**", "__init__", "_i_", "$$x$$", "@dec", "@{", "#35;", "&amp;", `\n`, `\`,
	"%%", "%%{init}%%", "---", "-->", "<b>x</b>", "<br>", "<script>", "fa:fa-car", "wrap:", ";", ":::", "[", "]", "{", "}", "(", ")", "()", "f()*",
	"\n", "\r\n", "\x00", "\u2028", "\u202e", "\xff", " ", "", "é", "漢字", "😀", "1. x", "+p", "x$", "«i»", "www.a.io",
}

func awkwardName(random *rand.Rand) (name string) {
	for range 1 + random.IntN(3) {
		name += awkward[random.IntN(len(awkward))]
	}
	return name
}

// tangle returns a random graph with every kind of link, whose names and paths come from name.
func tangle(random *rand.Rand, size int, name func() string) *notes.Overlay {
	b := new(builder)
	module := func(i int) string { return fmt.Sprintf("p%d.q%d.m%d", i%3, i%7, i%(size/3+1)) }
	class := func(i int) string { return fmt.Sprintf("%s:C%d", module(i), i) }
	for i := range size {
		for range 1 + random.IntN(5) {
			j := random.IntN(size)
			e := b.edge([]graph.EdgeKind{graph.Calls, graph.Calls, graph.References}[random.IntN(3)], class(i)+".f", class(j)+".f")
			e.Confidence, e.Dynamic = graph.Confidence(random.IntN(4)%3), random.IntN(4) == 0
			b.edge(graph.Imports, module(i), module(j))
		}
		j := random.IntN(size)
		b.edge(graph.Inherits+graph.EdgeKind(i%2), class(i), class(j)).Confidence = graph.Confidence(i % 3)
		if i%2 > j%2 {
			b.edge(graph.Dispatches, class(j)+".f", class(i)+".f")
		}
		b.call(class(i)+".f", fmt.Sprint("proxy.external:x", i%4))
		b.Nodes[b.node(class(i)+".f")].Complexity = int32(random.IntN(50))
	}
	b.Entrypoints = []graph.Entrypoint{{Node: b.node(class(0) + ".f"), Method: "GET", Path: name()}}
	b.Sinks = []graph.Sink{{Node: b.node(class(size-1) + ".f"), Class: "exec", Callee: "x0"}}
	files := map[string]string{"": ""}
	for i, n := range b.Nodes {
		if _, known := files[n.File]; !known {
			files[n.File] = filepath.Dir(n.File) + "/" + name()
		}
		if n.File, n.Name = files[n.File], name(); n.Kind == graph.Proxy {
			n.ID = graph.ExternalPrefix + n.Name
		} else {
			n.ID = fmt.Sprint(i, ":", n.Name)
		}
	}
	return notes.NewOverlay(graph.New(b.Data), nil)
}

// eachType draws a graph in every way, around its entrypoint and as a whole.
func eachType(t *testing.T, g *notes.Overlay, most int, check func(diagram.View)) {
	for i, kind := range diagram.CallGraph.Names() {
		for _, focus := range []string{g.Graph().Node(g.Graph().Entrypoints()[0].Node).ID, ""} {
			if focus != "" && kind != string(diagram.Services) || focus == "" && kind != string(diagram.Sequence) {
				check(build(t, g, diagram.Type(kind), focus, boxes(most), func(r *diagram.Request) {
					r.Since = &diagram.Since{Comparison: diff.Compare(shop().Graph(), g.Graph()), Base: "HEAD"}
					r.Filter.MinConfidence, r.Direction = graph.Uncertain, diagram.Direction(r.Direction.Names()[(i+most)%4])
				}))
			}
		}
	}
}

// shownText returns the characters of an SVG's text elements, without white space.
func shownText(t *testing.T, svg []byte) string {
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(string(svg))); ; {
		switch token, _ := decoder.Token(); token := token.(type) {
		case nil:
			return squeeze(text.String())
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if slices.Contains([]string{"a", "script", "foreignObject", "image"}, token.Name.Local) {
				t.Errorf("a name became the element %s", token.Name.Local)
			}
		}
	}
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func TestAwkwardNamesStayText(t *testing.T) {
	e, saved := enginetest.Engine(t), 0
	seeds := uint64(3)
	if *keep != "" {
		seeds = 30
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		eachType(t, tangle(random, 3+4*int(seed%3), func() string { return awkwardName(random) }), 12, func(v diagram.View) {
			if saved++; *keep != "" {
				for extension, text := range map[string]string{"mmd": v.Mermaid(), "dot": v.DOT()} {
					if err := os.WriteFile(filepath.Join(*keep, fmt.Sprint(saved, ".", extension)), []byte(text), 0o644); err != nil {
						t.Fatal(err)
					}
				}
			}
			svg, err := e.SVG(t.Context(), v.Mermaid())
			if err != nil {
				t.Fatalf("seed %d: %v\n%s", seed, err, v.Mermaid())
			}
			texts := slices.Concat(v.Groups, v.Caption())
			for _, n := range v.Nodes {
				texts = slices.Concat(texts, n.Heading(), n.Members)
			}
			for _, edge := range v.Edges {
				texts = append(texts, edge.Label)
			}
			shown := shownText(t, svg)
			for _, text := range texts {
				if want := squeeze(diagram.OneLine(text)); want != "unnamed" && !strings.Contains(shown, want) {
					t.Fatalf("seed %d: %q is not shown in %q\n%s", seed, text, shown, v.Mermaid())
				}
			}
		})
	}
}

func TestViewsKeepToTheirBounds(t *testing.T) {
	for seed, most := range []int{1, 2, 3, 7, 40, diagram.MaxNodes} {
		name := func() string { return strings.Repeat("<", 70) } // the longest that escaping makes
		g := tangle(rand.New(rand.NewPCG(uint64(seed), 1)), 2*most+5, name)
		var texts [2][]string
		for run := range texts {
			eachType(t, g, most, func(v diagram.View) {
				texts[run] = append(texts[run], v.Mermaid())
				drawn := len(v.Nodes)
				if v.Type == diagram.Sequence {
					drawn = len(v.Edges) - 1 // without the call of the focus
				}
				if drawn > most || len(v.Edges)+len(v.Spacers) >= engine.MaxEdges || engine.CheckSize(v.Mermaid()) != nil {
					t.Errorf("%s in %d boxes has %d nodes, %d edges and %d bytes", v.Title, most, len(v.Nodes), len(v.Edges), len(v.Mermaid()))
				}
				if slices.ContainsFunc(v.Nodes, func(n diagram.Node) bool { return n.Folded > 0 }) && !strings.Contains(v.Mermaid(), "folded into") {
					t.Errorf("%s does not say that it is folded", v.Title)
				}
			})
		}
		if !slices.Equal(texts[0], texts[1]) {
			t.Errorf("two drawings of one graph in %d boxes differ", most)
		}
	}
}

func TestEscaping(t *testing.T) {
	for text, want := range map[string]string{
		"operator<<": "operator#60;#60;", "a_b __c__": "a_b #95;#95;c#95;#95;", " \n": "unnamed", "f(a, b/c.d) é": "f(a, b/c.d) é",
		"DIRECTION TB": "DIRECTION#32;TB", "#60;": "#35;60#59;", "ﬂ¶": "#64258;#182;", "a\nb": "a b",
	} {
		if got := diagram.EscapeMermaid(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	v := diagram.View{Direction: "TB", Nodes: []diagram.Node{{Label: `"]; \N &lt;\`, Group: diagram.NoGroup}}}
	if want := `n0 [label="\"]; \\N &amp;lt;\\", `; !strings.Contains(v.DOT(), want) {
		t.Errorf("no %s in\n%s", want, v.DOT())
	}
}

func BenchmarkOverview(b *testing.B) {
	g := tangle(rand.New(rand.NewPCG(1, 2)), 50_000, func() string { return "f" })
	for b.Loop() {
		build(b, g, diagram.CallGraph, "")
	}
}

// Each module imports only later ones, though folders hold both early and late.
func TestNoPictureHasACycleThatTheCodeLacks(t *testing.T) {
	for seed := range uint64(40) {
		random, b := rand.New(rand.NewPCG(seed, 3)), new(builder)
		var modules []string
		for i := range 60 {
			modules = append(modules, fmt.Sprintf("p%d.q%d.m%d", random.IntN(5), random.IntN(3), i))
		}
		for i, from := range modules[:59] {
			for range 3 {
				to := modules[i+1+random.IntN(59-i)]
				b.edge(graph.Imports, from, to)
				b.call(from+":f", to+":f")
			}
		}
		g, most := notes.NewOverlay(graph.New(b.Data), nil), boxes(3+int(seed))
		folder := func(r *diagram.Request) {
			r.Folder = &diagram.Folder{Name: "p1", Has: func(file string) bool { return strings.HasPrefix(file, "p1/") }}
		}
		for _, v := range []diagram.View{
			build(t, g, diagram.ModuleDeps, "", most), build(t, g, diagram.ModuleDeps, modules[30], most), build(t, g, diagram.ModuleDeps, "", most, folder),
			build(t, g, diagram.CallGraph, "", most), build(t, g, diagram.CallGraph, modules[30]+":f", most), build(t, g, diagram.CallGraph, "", most, folder),
		} {
			edges := slices.Clone(v.Edges)
			for range v.Nodes { // each round takes away the arrows into boxes that lead nowhere
				left := slices.Clone(edges)
				edges = slices.DeleteFunc(edges, func(e diagram.Edge) bool {
					return !slices.ContainsFunc(left, func(next diagram.Edge) bool { return next.From == e.To })
				})
			}
			if len(edges) > 0 || len(v.Nodes) > 3+int(seed) || strings.Contains(v.Mermaid(), "linkStyle") {
				t.Fatalf("seed %d: a cycle, or too many boxes, in\n%s", seed, v.Mermaid())
			}
		}
	}
}
