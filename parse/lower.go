package parse

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/trailmark-mcp/trailmark/parse/framework/all"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/parse/worker"
)

// examine hashes files, and gives each what the previous scan made of the same content.
func (s *scan) examine(files []*file) error {
	return each(s.ctx, files, s.Workers, func(f *file, room *scratch) error {
		return reading(f, func() error {
			s.read(f, &room.buf)
			old := s.previous.find(f.Path)
			if f.Skipped == "" && old != nil && old.Hash == f.Hash && (old.Skipped == "" || costItsParser(old) && !s.Retry) {
				f.inherit(old)
			}
			return nil
		})
	})
}

// read returns the text of f, which is valid until buf is used again. It sets the hash,
// and whether the content is skipped.
func (s *scan) read(f *file, buf *[]byte) []byte {
	if f.found == nil {
		return f.text
	}
	limit := int64(maxSize)
	if f.isManifest {
		limit = maxManifestSize
	} else if f.found.Forced {
		limit = maxForcedSize
	}
	content, err := walk.Read(s.fsys, f.found.Name, limit, *buf)
	f.Hash, f.facts, f.text = ir.Hash{}, nil, nil
	if errors.Is(err, walk.ErrTooLarge) {
		f.Skipped, f.Detail = TooLarge, fmt.Sprintf("over %d MiB", limit>>20)
		return nil
	} else if err != nil {
		f.Skipped, f.Detail = walk.Unreadable, walk.Cause(err)
		return nil
	}
	*buf, f.Hash = content, sha256.Sum256(content)
	s.remember(f)
	text, whole := walk.Text(content)
	text, f.lostBytes = withLineFeeds(text, f.language), !whole
	switch binary := isBinary(text); {
	case binary && isWide(content):
		f.Skipped, f.Detail = NotUTF8, wideDetail
	case binary && !f.found.Forced:
		f.Skipped = Binary
	case !f.found.Forced && isMinified(f.sourceName(), text):
		f.Skipped = Minified
	case f.isManifest && manifestItems(text) > maxManifestItems:
		f.Skipped, f.Detail = TooLarge, fmt.Sprintf("a manifest with over %d brackets and keys", maxManifestItems)
	case f.isManifest:
		f.text = append([]byte{}, text...)
	default:
		s.roles.settle(f, text)
	}
	return text
}

// fill readies files: from the cache where their hash is known, and else from source.
func (s *scan) fill(files []*file) error {
	files = slices.DeleteFunc(files, (*file).ready)
	// The few files of an edit are parsed sooner than the cache is searched.
	isEdit := s.previous != nil && s.previous.state != nil && !s.Retry && workOf(files) <= workerShare
	if !isEdit {
		if err := s.load(files); err != nil {
			return err
		}
	}
	if files = slices.DeleteFunc(files, (*file).ready); len(files) == 0 {
		return nil
	}
	s.openPool(files)
	defer s.closePool()
	if isEdit { // the linker wants the cores first
		s.unstored = append(s.unstored, files...)
	} else {
		defer s.store(files) // even if the scan is cancelled, so that the next goes on from here
	}

	goroutines := s.Workers
	if slices.ContainsFunc(files, func(f *file) bool { return f.language != nil && f.language.Isolated }) {
		goroutines = s.pool.Capacity()
	}
	var reporting sync.Mutex
	progress := Progress{Phase: Parsing}
	for _, f := range files {
		if f.found != nil {
			progress.Total++
		}
	}
	return each(s.ctx, lotsOf(files, goroutines), goroutines, func(lot []*file, room *scratch) error {
		if err := s.lower(lot, room); err != nil {
			return err
		}
		reporting.Lock()
		defer reporting.Unlock()
		for _, f := range lot {
			if f.found != nil {
				progress.Done++
				s.Progress(progress)
			}
		}
		return nil
	})
}

// A lot is the files that one goroutine takes at once.
const maxLotFiles, maxLotSize = 64, 128 << 10

// lotsOf divides files among goroutines. Large files go first, and lots get smaller
// towards the end, lest one be left running alone.
func lotsOf(files []*file, goroutines int) (lots [][]*file) {
	const large = 32 << 10
	queue := slices.Clone(files)
	slices.SortStableFunc(queue, func(a, b *file) int { return cmp.Compare(b.Stamp.Size/large, a.Stamp.Size/large) })
	for len(queue) > 0 {
		count, size := 1, queue[0].Stamp.Size
		for ; count < min(maxLotFiles, len(queue)/(2*goroutines)) && size+queue[count].Stamp.Size <= maxLotSize; count++ {
			size += queue[count].Stamp.Size
		}
		lots, queue = append(lots, queue[:count]), queue[count:]
	}
	return lots
}

// scratch is what a goroutine uses again for each file.
type scratch struct {
	buf     []byte
	batch   worker.Batch
	batched []batched
}

// batched is a file in a batch, with the batch's copy of its text.
type batched struct {
	*file
	text []byte
}

// lower readies a lot from source.
func (s *scan) lower(lot []*file, room *scratch) error {
	for i, f := range lot {
		if err := reading(f, func() error { return s.begin(f, room) }); err != nil {
			return err
		}
		if i+1 < len(lot) && room.batch.Size() < 2*maxLotSize { // not every file system tells sizes
			continue
		}
		outcomes, err := s.pool.Lower(&room.batch)
		if err != nil {
			return err
		}
		for j, outcome := range outcomes {
			sent := room.batched[j]
			if err := reading(sent.file, func() error { return sent.finish(outcome, sent.text) }); err != nil {
				return err
			}
		}
		room.batched = room.batched[:0]
	}
	return nil
}

// begin reads f, and lowers it here or else adds it to the batch.
func (s *scan) begin(f *file, room *scratch) error {
	text := s.read(f, &room.buf)
	if f.ready() {
		return nil
	}
	language, name := f.language, f.sourceName()
	if mayBeScript(f.Path) {
		blankFirstLine(text)
	}
	if needsWorker(language, int64(len(text))) {
		room.batched = append(room.batched, batched{f, room.batch.Add(language, name, text)})
		return nil
	}
	// Once the context ends, nothing else uses the buffer.
	facts, err := abandonable(s.ctx, "parsing "+f.Path, func() (*ir.File, error) { return language.Lower(name, text), nil })
	return f.finish(worker.Outcome{Facts: facts, Err: err}, text)
}

// finish gives f its facts, or the reason why it has none.
func (f *file) finish(outcome worker.Outcome, text []byte) error {
	switch err := outcome.Err; {
	case err == nil:
		if how := excess(outcome.Facts); how != "" {
			f.Skipped, f.Detail = TooDeep, how
		} else if f.facts = outcome.Facts; f.lostBytes {
			blameEncoding(f.facts, text)
		}
	case errors.Is(err, worker.ErrTooDeep):
		f.Skipped, f.Detail = TooDeep, err.Error()
	case errors.Is(err, worker.ErrCrashed), errors.Is(err, errFault):
		f.Skipped, f.Detail = Crashed, err.Error()
	case errors.Is(err, worker.ErrTimedOut):
		f.Skipped, f.Detail = TimedOut, err.Error()
	case errors.Is(err, worker.ErrOutOfMemory):
		f.Skipped = OutOfMemory
	default:
		return err
	}
	return nil
}

// leastLoad is the fewest files that are worth a search of the cache on a core of their own.
const leastLoad = 256

func (s *scan) load(files []*file) error {
	if s.Cache == nil {
		return nil
	}
	wanting := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.language == nil || f.facts != nil || f.Hash == ir.Hash{} })
	shares := slices.Collect(slices.Chunk(wanting, max(leastLoad, len(wanting)/s.Workers+1)))
	return each(s.ctx, shares, s.Workers, func(share []*file, _ *scratch) error {
		keys := make([]ir.FileKey, len(share))
		for i, f := range share {
			keys[i] = f.FileKey
		}
		for i, facts := range s.Cache.Load(keys) {
			share[i].facts = facts
		}
		return nil
	})
}

func (s *scan) store(files []*file) {
	var keys []ir.FileKey
	var facts []*ir.File
	for _, f := range files {
		if f.facts != nil {
			keys, facts = append(keys, f.FileKey), append(facts, f.facts)
		}
	}
	if s.Cache != nil && keys != nil {
		s.Cache.Store(keys, facts)
	}
}

// preludesOf returns the prelude files of the families among files.
func (s *scan) preludesOf(files []*file) ([]*file, error) {
	var present []*ir.Family
	for _, f := range files {
		if f.language != nil && !slices.Contains(present, f.language.Family) {
			present = append(present, f.language.Family)
		}
	}
	var preludes []*file
	for _, family := range s.roles.families {
		inFamily := func(f *file) bool { return f.language != nil && f.language.Family == family }
		if !slices.Contains(present, family) {
			continue
		}
		if s.previous != nil && slices.ContainsFunc(s.previous.preludes, inFamily) {
			for _, f := range s.previous.preludes {
				if inFamily(f) {
					preludes = append(preludes, f)
				}
			}
			continue
		}
		for _, member := range all.Prelude(family, languages) {
			i := slices.IndexFunc(languages, func(l *ir.Language) bool {
				return l.Family == family && slices.Contains(l.Extensions, extension(member.Name))
			})
			if i < 0 {
				return nil, fmt.Errorf("the built-in declarations %s are in no language of their family; report it", member.Name)
			}
			f := &file{language: languages[i], text: member.Data}
			f.Path, f.Hash, f.Stamp.Size = member.Name, sha256.Sum256(member.Data), int64(len(member.Data))
			preludes = append(preludes, f)
		}
	}
	return preludes, nil
}

// reading contains a panic of some work on f.
func reading(f *file, work func() error) error {
	err := contained("reading "+f.Path, work)
	if errors.Is(err, errFault) {
		err = fmt.Errorf("%w; leave it out in .trailmarkignore, and report it", err)
	}
	return err
}

// each does some work on every item, in order, on several goroutines. It stops at the
// first error, or panic.
func each[T any](ctx context.Context, items []T, goroutines int, work func(item T, room *scratch) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var next atomic.Int64
	var working sync.WaitGroup
	for range min(goroutines, len(items)) {
		working.Go(func() {
			var room scratch
			for i := next.Add(1) - 1; i < int64(len(items)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				if err := contained("reading files", func() error { return work(items[i], &room) }); err != nil {
					fail(err)
				}
			}
		})
	}
	working.Wait()
	return context.Cause(ctx)
}
