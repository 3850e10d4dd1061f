package graphjson

import "sync"

// inRuns writes a sequence of count items, a run at a time. Each core encodes a run into a buffer
// of its own and waits for its turn to pass that on, so the bytes are never copied together.
func (w *writer) inRuns(count, run, cores int, encode func(w *writer, from, to int)) {
	w.flush()
	cores = max(1, min(cores, count/run))
	var mu sync.Mutex
	turn := sync.NewCond(&mu)
	taken, written := 0, 0
	work := func(own *writer) {
		mu.Lock()
		defer mu.Unlock()
		for taken < count && w.err == nil {
			from, to := taken, min(taken+run, count)
			taken = to
			unlocked(&mu, func() { encode(own, from, to) })
			for written != from {
				turn.Wait()
			}
			if own.err == nil {
				own.err = w.err
			}
			unlocked(&mu, own.flush)
			written, w.err = to, own.err
			turn.Broadcast()
		}
	}
	var working sync.WaitGroup
	for range cores - 1 {
		working.Go(func() { work(newWriter(w.out, runSize)) })
	}
	own := &writer{out: w.out, buf: w.buf}
	work(own)
	working.Wait()
	w.buf = own.buf
}

func unlocked(mu *sync.Mutex, work func()) {
	mu.Unlock()
	defer mu.Lock()
	work()
}
