// Package explorer serves the page of `trailmark view`, on which a person reads one open repository.
//
// The page is the files of the folder page, as they are written. It asks by POST /api/NAME, with the
// arguments as a JSON object. A name is one of the catalog's read-only tools, or a question that only
// the page has: a folder's map, a declaration's place, source with its names resolved, a picture as
// Mermaid, and whether anything has changed. Those are tools too, but in no catalog.
//
// No request changes anything, and none is answered without the token.
package explorer

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/trailmark-mcp/trailmark/tools"
	"github.com/trailmark-mcp/trailmark/tools/tool"
)

//go:embed page
var page embed.FS

// The system's own table is not asked, since on Windows it may call a script plain text.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
}

// fromCatalog names the tools that the page may call.
var fromCatalog = []string{
	"graph_summary", "search_nodes", "search_code", "callers_of", "callees_of", "references_to",
	"attack_surface", "taint_flows", "findings", "annotations_of", "change_impact",
}

const maxBody = 1 << 20

// Serve answers for the default session of a caller until the context is cancelled.
func Serve(ctx context.Context, door *Door, caller tool.Caller) error {
	ctx, stop := context.WithCancel(ctx)
	var ahead preparation
	var preparing sync.WaitGroup
	all := offered(&ahead)
	preparing.Go(func() { ahead.run(ctx, caller, all) })
	defer preparing.Wait()
	defer stop()
	web := &http.Server{
		Handler: door.guard(routes(caller, all)), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })() // no request has anything to finish
	if err := web.Serve(door.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func offered(ahead *preparation) []*tool.Tool {
	shared := slices.DeleteFunc(tools.Catalog(), func(t *tool.Tool) bool { return !slices.Contains(fromCatalog, t.Name) })
	return append(shared, folderTool(), declarationTool(), sourceTool(), mermaidTool(), editionTool(ahead))
}

func routes(caller tool.Caller, all []*tool.Tool) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", serveFile)
	mux.HandleFunc("GET /page/{file}", serveFile)
	for _, t := range all {
		mux.HandleFunc("POST /api/"+t.Name, func(w http.ResponseWriter, r *http.Request) {
			answer, err := call(w, r, t, caller)
			w.Header().Set("Content-Type", "application/json")
			if err != nil {
				w.WriteHeader(http.StatusBadRequest)
				answer.Structured = tool.Field("error", err.Error())
			}
			_, _ = w.Write(answer.Structured) // fails only if the client has gone
		})
	}
	return mux
}

func call(w http.ResponseWriter, r *http.Request, t *tool.Tool, caller tool.Caller) (tool.Answer, error) {
	var args tool.Arguments
	if body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody)); err != nil || json.Unmarshal(body, &args) != nil {
		return tool.Answer{}, fmt.Errorf("the body is not a JSON object of at most %d bytes; send the arguments of %s", maxBody, t.Name)
	}
	return t.Call(r.Context(), caller, args)
}

func serveFile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("file")
	if name == "" {
		name = "index.html"
	}
	content, err := page.ReadFile("page/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
	_, _ = w.Write(content) // fails only if the client has gone
}
