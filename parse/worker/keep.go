package worker

import (
	"context"
	"path"
	"strings"
	"sync"
)

// maxKeptRequest bounds what a worker may have been sent and still be kept, since it holds on to memory.
const maxKeptRequest = 1 << 20

// hired is a worker, which ends with the context of the pool that has it now.
type hired struct {
	*process
	memoryCap uint64
	wasKept   bool
	end       context.CancelFunc // kills it
	unbind    func() bool        // from the context; false if that has ended

	mu         sync.Mutex
	extensions map[string]bool // of the files that it was sent
	swollen    bool
}

// kept is the worker that waits between pools, for as long as anyone wants one to.
var kept struct {
	sync.Mutex
	wanted int
	worker *hired
}

// Keep has one worker outlive its pool, and serve the next. That worker ends when every caller has called release.
func Keep() (release func()) {
	kept.Lock()
	defer kept.Unlock()
	kept.wanted++
	return sync.OnceFunc(func() {
		kept.Lock()
		defer kept.Unlock()
		if kept.wanted--; kept.wanted == 0 && kept.worker != nil {
			kept.worker.dismiss()
			kept.worker = nil
		}
	})
}

// WouldWarm reports whether a worker is wanted, and none is kept that has parsed a file with the extension of name.
func WouldWarm(name string) bool {
	kept.Lock()
	defer kept.Unlock()
	return kept.wanted > 0 && (kept.worker == nil || !kept.worker.extensions[extension(name)])
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// hire takes the worker that is kept, or else starts one.
func hire(ctx context.Context, memoryCap uint64) (_ *hired, err error) {
	if w := takeKept(memoryCap); w != nil {
		w.wasKept, w.unbind = true, context.AfterFunc(ctx, w.end)
		return w, nil
	}
	life, end := context.WithCancel(context.Background())
	w := &hired{memoryCap: memoryCap, end: end, unbind: context.AfterFunc(ctx, end), extensions: map[string]bool{}}
	if w.process, err = start(life, memoryCap); err != nil {
		w.unbind()
		end()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, err
	}
	return w, nil
}

func takeKept(memoryCap uint64) (w *hired) {
	kept.Lock()
	defer kept.Unlock()
	if kept.worker != nil && kept.worker.memoryCap == memoryCap {
		w, kept.worker = kept.worker, nil
	}
	return w
}

// note records that w is sent a batch.
func (w *hired) note(b *Batch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.swollen = w.swollen || b.Size() > maxKeptRequest
	for _, e := range b.files {
		w.extensions[extension(e.path)] = true
	}
}

// keep makes an idle worker the one that is kept, if there is room and it is fit to be.
func (w *hired) keep() bool {
	kept.Lock()
	defer kept.Unlock()
	if kept.wanted == 0 || kept.worker != nil || w.swollen || w.dead.Load() || !w.unbind() {
		return false
	}
	kept.worker = w
	return true
}

// dismiss ends w and waits for it.
func (w *hired) dismiss() {
	w.unbind()
	w.stop()
	w.end()
}
