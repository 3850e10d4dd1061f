package imports

import (
	"bytes"
	"testing"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
)

// FuzzImports gives each input to every reader. What one accepts must fit the graph.
func FuzzImports(f *testing.F) {
	f.Add([]byte(`{"runs":[{"tool":{"driver":{"name":"t","rules":[{"id":"r","messageStrings":{"m":{"text":"{0} {1}"}}}]}},
		"artifacts":[{"location":{"uri":"a.py","uriBaseId":"S"}}],"originalUriBaseIds":{"S":{"uri":"file:///ci/src/","uriBaseId":"S"}},
		"results":[{"ruleIndex":0,"message":{"id":"m","arguments":["x"]},"suppressions":[{"kind":"external"}],
		"locations":[{"physicalLocation":{"artifactLocation":{"index":0},"region":{"startLine":4,"endLine":9}}}]}]}]}`))
	f.Add([]byte(`{"treeEntries":[{"label":"l","entryType":0,"author":"a","details":{"severity":"High","description":"d"},
		"locations":[{"path":"src\\a.py","startLine":3,"endLine":13}]}],"resolvedEntries":[{"entryType":1,"locations":[{"path":"a.py"}]}]}`))
	f.Add([]byte(`{"artifact":{"key":"k"},"functions":[{"symbol":"f","rva":"0x10","source":{"file":"src/a.py","line":5}},{"address":32}],
		"calls":[{"source":"f","target":32,"confidence":"inferred"},{"source":{"rva":"0x20"},"target":"memcpy"}]}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		to := target()
		for _, read := range []func([]byte, Target) (*Findings, error){SARIF, WeAudit} {
			found, err := read(content, to)
			if err != nil {
				continue
			}
			for _, note := range found.Notes {
				if _, placed := notes.NewFinder(to.Graph).Locate(note.Anchor); !placed {
					t.Errorf("%+v is on no node", note)
				}
			}
		}
		if artifact, err := Binary(content, "app.json", to); err == nil {
			x := to.Graph.Extend()
			x.AddArtifact(artifact)
			var document bytes.Buffer
			if err = graphjson.Write(&document, notes.NewOverlay(x.Graph(), nil), graphjson.Header{}); err == nil {
				_, _, err = graphjson.Read(&document)
			}
			if err != nil {
				t.Errorf("the graph with the binary does not read back: %v", err)
			}
		}
	})
}
