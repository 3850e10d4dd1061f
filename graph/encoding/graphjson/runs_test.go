package graphjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/internal/graphtest"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// shuffled returns the graph of data as edits leave it: in shards, and numbered with gaps and in no order.
func shuffled(random *rand.Rand, data graph.Data) *graph.Graph {
	parts := graph.Parts{Nodes: make([]*graph.Node, 2*len(data.Nodes)), Shards: []*graph.Shard{{}}}
	for i, n := range random.Perm(len(parts.Nodes))[:len(data.Nodes)] {
		parts.Nodes[n], parts.Order = data.Nodes[i], append(parts.Order, graph.NodeID(n))
	}
	for i, e := range data.Edges {
		for random.IntN(300) == 0 || i == edgeRun && len(parts.Shards)%4 != 0 {
			parts.Shards = append(parts.Shards, &graph.Shard{})
		}
		s := parts.Shards[len(parts.Shards)-1]
		if description, declared := data.Declared[i]; declared {
			s.Declared = map[int]string{len(s.Edges): description}
		}
		e.From, e.To = parts.Order[e.From], parts.Order[e.To]
		s.Edges = append(s.Edges, e)
	}
	for _, e := range data.Entrypoints {
		e.Node = parts.Order[e.Node]
		parts.Entrypoints = append(parts.Entrypoints, e)
	}
	for _, s := range data.Sinks {
		s.Node = parts.Order[s.Node]
		parts.Sinks = append(parts.Sinks, s)
	}
	parts.Files, parts.Resolution = data.Files, data.Resolution
	return graph.Assemble(parts, nil)
}

func TestNeitherCoresNorNumbersNorShardsChangeTheBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	data := graphtest.RandomSurface(random, 5*nodeRun+1, 6*edgeRun)
	data.Raises, data.Declared = nil, map[int]string{2*edgeRun + 7: "by hand"}
	var want bytes.Buffer
	if err := WriteOn(1, &want, notes.NewOverlay(graph.New(data), nil), Header{PreanalysisRan: true}); err != nil || !json.Valid(want.Bytes()) {
		t.Fatal("it is not JSON: ", err)
	}
	for cores := range 5 {
		var got bytes.Buffer
		err := WriteOn(cores, &got, notes.NewOverlay(shuffled(random, data), nil), Header{PreanalysisRan: true})
		if err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Errorf("on %d cores: %d other bytes for %d, and %v", cores, got.Len(), want.Len(), err)
		}
	}
}

// failing fails once, at a write with some number.
type failing struct{ at, writes int }

var errFull = errors.New("full")

func (f *failing) Write(p []byte) (int, error) {
	if f.writes++; f.writes == f.at {
		return 0, errFull
	}
	return len(p), nil
}

func TestAFailedWriteIsTheLast(t *testing.T) {
	o := notes.NewOverlay(graph.New(graphtest.RandomData(rand.New(rand.NewPCG(1, 2)), 4*nodeRun, 4*edgeRun)), nil)
	for at := 1; at <= 11; at++ {
		out := &failing{at: at}
		if err := WriteOn(3, out, o, Header{}); !errors.Is(err, errFull) || out.writes != at {
			t.Errorf("write %d failed: %d were made, and the error is %v", at, out.writes, err)
		}
	}
}

func TestEveryByteIsQuotedAtEveryPosition(t *testing.T) {
	for c := range 256 {
		for at := range 20 {
			for _, after := range []int{0, 3, 9} {
				text := strings.Repeat("a", at) + string([]byte{byte(c)}) + strings.Repeat("b", after)
				quoted, got := appendQuoted(nil, text), ""
				if err := json.Unmarshal(quoted, &got); err != nil || got != strings.ToValidUTF8(text, "\ufffd") || c >= 0x80 && !bytes.Contains(quoted, []byte(`\ufffd`)) {
					t.Fatalf("%q is quoted as %s: %v", text, quoted, err)
				}
			}
		}
	}
}

func TestNumbers(t *testing.T) {
	for n := range 11000 {
		graphtest.Equal(t, "number", string(appendNumber(nil, uint32(n))), strconv.Itoa(n))
	}
}
