package session

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
)

// prime readies a watched folder's first state for its first edit, in the background. After a
// failure that edit does the same work, and reports it. The caller has the turn.
func (w *workspace) prime(state *State, result *parse.Result) {
	w.releaseWorker = parse.KeepWorker()
	facts := w.facts
	w.priming.Go(func() {
		_ = guarded(w.root, func() error {
			selection, err := parse.Select(w.language)
			if err != nil {
				return err
			}
			files, release, err := w.openFolder()
			if err != nil {
				return err
			}
			defer release()
			primed := result.Prime(w.life, files, parse.Options{Languages: selection, Cache: facts})
			if primed == nil || w.life.Err() != nil {
				return nil
			}
			// The memos are left with the nodes that the edit's graph will share.
			g := state.codeGraph()
			if primed != result {
				g = state.built(primed).codeGraph()
			}
			buildIndexes(g)
			return nil
		})
	})
}

// buildIndexes asks g something of each index that the graphs after an edit share with it.
func buildIndexes(g *graph.Graph) {
	for n, node := range g.Nodes() {
		for range g.In(n) {
			break
		}
		g.InFile(node.File)
		g.UnresolvedProxies(node.Name)
		g.Named(node.Name)
		g.CutCalls()
		return
	}
}

// unprime lets go of what prime had kept. The caller has the turn.
func (w *workspace) unprime() {
	if w.releaseWorker != nil {
		w.releaseWorker()
	}
	w.releaseWorker, w.memos = nil, newMemos(w.life)
}
