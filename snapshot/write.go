package snapshot

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/graph/notes"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// asidePrefix starts the name of whatever is not yet whole, or no longer.
const asidePrefix = ".tmp-"

// Written is a snapshot that Write made, or that a Draft is to become.
type Written struct {
	Name, Dir string
	Metadata  Metadata
	Notices   []string // what did not go as planned
}

// Content is what a snapshot is made of.
type Content struct {
	Overlay *notes.Overlay // the graph as questions see it
	Scanned *graph.Graph   // as the scan gave it, for reopening
	Inputs  []ir.Input
	Notes   *Notes // nil if there are none; only a Saved snapshot holds them
}

// Write makes a snapshot: it is Begin, and Finish on every core.
func (s *Store) Write(c Content, metadata Metadata) (Written, error) {
	d, err := s.Begin(metadata)
	if err != nil {
		return Written{}, err
	}
	return d.Finish(c, nil)
}

// Draft is a snapshot that has its name and its place, and is yet to be written.
type Draft struct {
	Written

	store     *Store
	created   time.Time
	places    []place  // the first is in use
	snapshots *os.Root // of that place
	release   func()
	faults    []error // of the places before it
}

// Begin finds a snapshot its name and place, which takes no time. It sets the time, schema, build and
// path in metadata. If the usual place cannot be written, the cache folder is used. The caller must call Finish.
func (s *Store) Begin(metadata Metadata) (*Draft, error) {
	metadata.SchemaVersion, metadata.Build, metadata.RepoPath = graphjson.SchemaVersion, ir.Build(), s.root
	d := &Draft{Written: Written{Metadata: metadata}, store: s, places: s.places, created: time.Now().UTC().Truncate(time.Microsecond)}
	if err := d.settle(); err != nil {
		return nil, err
	}
	return d, nil
}

// settle takes the first of the places that can be written.
func (d *Draft) settle() error {
	for len(d.places) > 0 {
		err := d.reserve()
		if err != nil {
			d.moveOn(err)
			continue
		}
		d.Dir, d.Notices = filepath.Join(d.places[0].snapshots(), d.Name), nil
		d.Metadata.CreatedAt = d.created.Format(time.RFC3339Nano)
		for _, fault := range d.faults {
			d.Notices = append(d.Notices, fmt.Sprintf("%v; the snapshot is in %s instead", fault, d.places[0].snapshots()))
		}
		return nil
	}
	return fmt.Errorf("no snapshot was saved: %w; free some space, or pass --state-dir", errors.Join(d.faults...))
}

func (d *Draft) moveOn(cause error) {
	d.faults = append(d.faults, fmt.Errorf("%s cannot be written: %w", d.places[0].snapshots(), cause))
	d.places = d.places[1:]
}

// reserve makes the folder in which the snapshot is written, under a name that none has.
func (d *Draft) reserve() (err error) {
	if d.snapshots, err = d.places[0].create(d.store.root); err != nil {
		return err
	}
	d.store.sweep(d.snapshots, folders(d.snapshots))
	for ; ; d.created = d.created.Add(time.Microsecond) {
		var free bool
		d.Name = d.created.Format(nameLayout)
		if d.release, free = d.store.claim(d.Name); !free {
			continue
		}
		if err = d.snapshots.Mkdir(asidePrefix+d.Name, 0o777); err == nil {
			if _, missing := d.snapshots.Lstat(d.Name); missing != nil {
				return nil
			}
			_ = d.snapshots.Remove(asidePrefix + d.Name)
		}
		if d.release(); err != nil && !errors.Is(err, fs.ErrExist) {
			closeRoot(d.snapshots)
			return err
		}
	}
}

// Finish writes the snapshot, and prunes old automatic ones. After a fault it moves on to the next
// place. A Saved snapshot is on the disk when it returns; others are left to the system, as a
// damaged one is only passed over.
//
// If giveWay is nil it uses every core. If not it uses one, and calls giveWay every millisecond or so.
func (d *Draft) Finish(c Content, giveWay func()) (Written, error) {
	if c.Notes = cmp.Or(c.Notes, &noNotes); !d.Metadata.Saved {
		c.Overlay, c.Notes = c.Overlay.With(nil), &noNotes
	}
	d.Metadata.Augmentations, d.Metadata.NotesRevision = append([]string{}, c.Notes.Augmentations...), c.Notes.Revision
	for {
		err := d.write(c, giveWay)
		if err == nil {
			return d.Written, nil
		}
		d.moveOn(err)
		if err := d.settle(); err != nil {
			return Written{}, err
		}
	}
}

func (d *Draft) write(c Content, giveWay func()) error {
	defer closeRoot(d.snapshots)
	defer d.release()
	s, g, metadata := d.store, c.Overlay.Graph(), d.Metadata
	w := &writer{snapshots: d.snapshots, dir: asidePrefix + d.Name, giveWay: giveWay, receipt: receipt{metadata, rand.Uint64(), map[string]digest{}}}

	var cacheFault error
	lesserFiles := func() {
		w.file(subgraphsName, func(out io.Writer) error { return graphjson.WriteSubgraphs(out, c.Overlay, metadata.PreanalysisRan) })
		if !metadata.Frozen {
			cacheFault = s.writeCached(d.Name+copySuffix, func(out io.Writer) error { return writeCopy(w.polite(out), c.Scanned, c.Inputs) })
		}
		w.file(summaryName, indented(g.Summary()))
		w.file(entrypointsName, indented(graphjson.AttackSurface(g)))
		if c.Notes.Revision != "" {
			w.file(notesName, c.Notes.write)
		}
		w.file(hotspotsName, func(out io.Writer) error {
			return graphjson.WriteNodes(out, g, analysis.Hotspots(g, analysis.HotspotThreshold))
		})
		w.file(metadataName, indented(newMetadataFile(metadata, c.Inputs)))
		s.trimCache()
	}
	var writing sync.WaitGroup
	cores := 1
	if giveWay == nil {
		cores = runtime.GOMAXPROCS(0)
		writing.Go(lesserFiles)
	} else {
		lesserFiles()
	}
	w.file(graphName, func(out io.Writer) error {
		return graphjson.WriteOn(cores, out, c.Overlay, graphjson.Header{
			TrailmarkVersion: metadata.Version, Language: metadata.Language, RootPath: s.root, PreanalysisRan: metadata.PreanalysisRan,
		})
	})
	writing.Wait()

	// The receipt comes first, so that no other process sees the snapshot without it.
	if w.err == nil {
		cacheFault = errors.Join(cacheFault, s.writeReceipt(d.Name, w.receipt))
		w.publish(d.Name)
	}
	if w.err != nil {
		_ = d.snapshots.RemoveAll(w.dir)
		s.forget(d.Name)
		return w.err
	}
	s.prune(d.Written, c.Inputs)
	if cacheFault != nil {
		d.Notices = append(slices.Clip(d.Notices), fmt.Sprintf("the cache cannot be written, so the next open scans again: %v", cacheFault))
	}
	return nil
}

// writer writes the files of one snapshot, from several goroutines.
type writer struct {
	snapshots *os.Root
	dir       string
	giveWay   func() // may be nil

	mu      sync.Mutex
	receipt receipt
	err     error
}

// polite returns out, giving way before each write.
func (w *writer) polite(out io.Writer) io.Writer {
	if w.giveWay == nil {
		return out
	}
	return politeWriter{out, w.giveWay}
}

type politeWriter struct {
	io.Writer
	giveWay func()
}

func (w politeWriter) Write(p []byte) (int, error) {
	w.giveWay()
	return w.Writer.Write(p)
}

func (w *writer) file(name string, write func(io.Writer) error) {
	d, err := w.create(filepath.Join(w.dir, name), write)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.receipt.Files[name] = d; w.err == nil {
		w.err = err
	}
}

func (w *writer) create(path string, write func(io.Writer) error) (digest, error) {
	f, err := w.snapshots.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return digest{}, err
	}
	sum := xxh3.NewSeed(w.receipt.Seed)
	if err = write(w.polite(io.MultiWriter(uncached(f), sum))); err == nil && w.receipt.Metadata.Saved {
		err = f.Sync()
	}
	info, statErr := f.Stat()
	if err = errors.Join(err, statErr, f.Close()); err != nil {
		return digest{}, err
	}
	return digest{info.Size(), info.ModTime().UnixNano(), sum.Sum64()}, nil
}

func (w *writer) publish(name string) {
	w.syncFolder(w.dir)
	w.err = w.snapshots.Rename(w.dir, name)
	w.syncFolder(".")
}

func (w *writer) syncFolder(name string) {
	if !w.receipt.Metadata.Saved {
		return
	}
	if dir, err := w.snapshots.Open(name); err == nil {
		_ = dir.Sync() // not every system can
		_ = dir.Close()
	}
}

func indented[T any](value T) func(io.Writer) error {
	return func(out io.Writer) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
}
