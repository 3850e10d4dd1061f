package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// peers are other indexers, and how to make each index a folder.
var peers = []struct {
	name    string
	program *string
	args    []string
}{
	{"optave/codegraph", flag.String("optave", "", "the codegraph `program` of @optave/codegraph"), []string{"build"}},
	{"colbymchenry/codegraph", flag.String("colbymchenry", "", "the codegraph `program` of @colbymchenry/codegraph"), []string{"init", "-y"}},
}

func (s stage) timeScan() (cost, error) { return measure(s.command(*trailmark, "scan", s.repo)) }

func (s stage) coldCost() (cost, error) {
	return repeated(*runs, func() (cost, error) {
		if err := s.forget(); err != nil {
			return cost{}, err
		}
		return s.timeScan()
	})
}

func (b *bench) cold() (err error) {
	if b.scan, err = b.coldCost(); err != nil {
		return err
	}
	if b.sources, err = b.sourcesRead(); err != nil {
		return err
	}
	megabytes := float64(b.sourceSize()) / 1e6
	b.row("cold scan", b.scan.String(), fmt.Sprintf("%.1f MB of source in %d files; %.1f ms a MB", megabytes, len(b.sources), 1000*b.scan.wall.Seconds()/megabytes))
	return nil
}

// source is a file of code.
type source struct {
	path string // absolute
	size int64
}

func (b *bench) sourceSize() (size int64) {
	for _, s := range b.sources {
		size += s.size
	}
	return size
}

// sourcesRead returns the inputs of the newest snapshot that are named as code, but for those
// whose name or size says that they were not parsed.
func (s stage) sourcesRead() (sources []source, err error) {
	snapshots := s.snapshots()
	if snapshots == nil {
		return nil, errors.New("the scan left no snapshot")
	}
	var metadata struct{ Inputs map[string]json.RawMessage }
	content, err := os.ReadFile(filepath.Join(snapshots[len(snapshots)-1], "scan-metadata.json"))
	if err := errors.Join(err, json.Unmarshal(content, &metadata)); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(metadata.Inputs)) {
		path := filepath.Join(s.repo, name)
		if info, err := os.Stat(path); err == nil && info.Size() <= 10<<20 && languageOf(name) != nil && !strings.HasSuffix(name, ".min.js") {
			sources = append(sources, source{path, info.Size()})
		}
	}
	if sources == nil {
		return nil, errors.New("the scan read no file that is named as code")
	}
	return sources, nil
}

func (b *bench) reopen() error {
	if !b.wants("reopen") {
		return nil
	}
	before := b.snapshots()
	c, err := repeated(*runs, b.timeScan)
	if err != nil || !slices.Equal(before, b.snapshots()) {
		return errors.Join(errors.New("reopening did not reuse the snapshot"), err)
	}
	b.share("reopen, nothing changed", c.wall)
	return nil
}

// peers gives each run a copy of its own, since a peer writes into the folder.
func (b *bench) peers() error {
	for _, p := range peers {
		if *p.program == "" {
			continue
		}
		s := b.newStage("peer")
		c, err := repeated(*peerRuns, func() (cost, error) {
			if err := errors.Join(s.forget(), os.RemoveAll(s.repo), copyFolder(s.repo, b.folder)); err != nil {
				return cost{}, err
			}
			return measure(s.command(*p.program, append(slices.Clone(p.args), s.repo)...))
		})
		if err != nil {
			return err
		}
		b.row(p.name, c.String(), c.against(b.scan))
	}
	return nil
}

func (b *bench) tenfold() error {
	if !*scale {
		return nil
	}
	s := b.newStage("tenfold")
	for i := range 10 {
		if err := copyFolder(filepath.Join(s.repo, fmt.Sprint("copy", i)), b.folder); err != nil {
			return err
		}
	}
	c, err := s.coldCost()
	if err == nil {
		b.row("ten times the code", c.String(), c.against(b.scan))
	}
	return errors.Join(err, s.forget(), os.RemoveAll(s.repo))
}

// disk scans several versions of the folder, and weighs what that leaves.
func (b *bench) disk() error {
	if !b.wants("disk") {
		return nil
	}
	const versions = 4
	path := b.sources[len(b.sources)/2].path
	content, err := os.ReadFile(path)
	for i := 1; i <= versions && err == nil; i++ {
		err = whileEdited(path, string(content)+strings.Repeat("\n", i), func() error {
			_, err := b.timeScan()
			return err
		})
	}
	state, stateErr := sizeOf(b.state())
	cache, cacheErr := sizeOf(b.cache())
	if err := errors.Join(err, stateErr, cacheErr); err != nil {
		return err
	}
	times := func(size int64) string {
		return fmt.Sprintf("%.1f× the source", float64(size)/float64(b.sourceSize()))
	}
	b.row(fmt.Sprintf("snapshots, after %d more scans", versions), fmt.Sprintf("%.1f MB in %d", float64(state)/1e6, len(b.snapshots())), times(state))
	b.row("the cache, then", fmt.Sprintf("%.1f MB", float64(cache)/1e6), times(cache))
	return nil
}
