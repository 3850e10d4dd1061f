package source

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"

	"github.com/trailmark-mcp/trailmark/parse/walk"
)

const (
	maxObjectFolders = 64
	maxOpenPacks     = 16
)

var (
	errMissingObject = errors.New("is missing")
	errSHA256        = errors.New("it names its objects by SHA-256, and only SHA-1 repositories can be read")
	emptyTree        = plumbing.ComputeHash(plumbing.TreeObject, nil) // git knows it without storing it
)

// objects reads a repository's objects: loose or in packs of any name, its own or borrowed
// through alternates. Each is checked against its hash. It is not safe for concurrent use.
type objects struct {
	allowed func(path string) bool
	common  string
	format  format

	dirs    []string // nil until the first read
	packs   []*pack
	indexed map[string]bool // the packs whose indexes have been read, or found damaged
	opened  []*pack
	recent  cache.Buffer
	// Why an object may be missing.
	borrowFault, packFault string
}

func (g *gitFiles) objects(r repository) *objects {
	return &objects{
		allowed: g.allowed, common: r.common, format: g.format(r),
		indexed: map[string]bool{}, recent: cache.NewBufferLRU(32 * cache.MiByte),
	}
}

// close releases the open packs, which a later read opens again.
func (o *objects) close() {
	for _, p := range o.opened {
		p.close()
	}
	o.opened = nil
}

// folders returns the repository's object folder, and those that it borrows from.
func (o *objects) folders() []string {
	if o.dirs == nil {
		o.dirs = []string{}
		o.addFolder(o.common, "objects")
		o.findPacks()
	}
	return o.dirs
}

// addFolder follows a path that the repository gives, so it takes only an object folder
// within bounds. Nothing in one is ever read but objects, packs and its own alternates.
func (o *objects) addFolder(from, name string) {
	dir := resolve(from, name)
	switch {
	case slices.Contains(o.dirs, dir):
		return
	case !o.allowed(cmp.Or(dir, absolute(from, name))):
		o.borrowFault = "the repository borrows objects (alternates) from outside the allowed roots; add that repository with --root, or run git repack -a"
		return
	case dir == "" || !look(filepath.Join(dir, "pack")).isDir && !look(filepath.Join(filepath.Dir(dir), "HEAD")).exists:
		o.borrowFault = "the repository borrows objects (alternates) from a folder that is gone, or is not git's; mend objects/info/alternates"
		return
	case len(o.dirs) == maxObjectFolders:
		o.borrowFault = fmt.Sprintf("the repository borrows objects (alternates) from over %d folders; run git repack -a", maxObjectFolders)
		return
	}
	o.dirs = append(o.dirs, dir)
	alternates, _ := readWithin(dir, "info/alternates", maxGitFileSize)
	for line := range strings.Lines(string(alternates)) {
		line = strings.TrimSpace(line)
		if unquoted, err := strconv.Unquote(line); err == nil && line[0] == '"' {
			line = unquoted
		}
		if line != "" && line[0] != '#' {
			o.addFolder(dir, line)
		}
	}
}

// findPacks adds the packs that are new, and reports whether there were any. As in git, one
// counts only once its index is there. A multi-pack-index tells nothing that those do not.
func (o *objects) findPacks() (found bool) {
	for _, dir := range o.dirs {
		for _, name := range listWithin(dir, "pack") {
			stem, isPack := strings.CutSuffix(path.Join("pack", name), ".pack")
			if !isPack || o.indexed[filepath.Join(dir, stem)] {
				continue
			}
			switch index, err := readPackIndex(dir, stem+".idx"); {
			case errors.Is(err, fs.ErrNotExist):
				o.packFault = fmt.Sprintf("the pack %s has no index yet; wait for git to finish, or run git index-pack on it", name)
			case err != nil:
				o.indexed[filepath.Join(dir, stem)] = true
				o.packFault = fmt.Sprintf("the index of the pack %s cannot be read (%s); run git index-pack on it", name, walk.Cause(err))
			default:
				o.indexed[filepath.Join(dir, stem)], found = true, true
				o.packs = append(o.packs, &pack{dir: dir, name: stem + ".pack", index: index, key: int64(len(o.packs)) << 44})
			}
		}
	}
	return found
}

// visit calls one of two functions on each copy of an object, until one succeeds.
func (o *objects) visit(id plumbing.Hash, packed func(*pack, int64) error, loose looseReader) error {
	if o.format.fault != nil {
		return fmt.Errorf("the repository cannot be read: %w", o.format.fault)
	}
	var fault error
	succeeded := func(err error) bool {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			fault = err
		}
		return err == nil
	}
	dirs := o.folders()
	// Git may have repacked since the packs were listed.
	for again := true; again; again = o.findPacks() {
		for _, p := range o.packs {
			if offset, err := p.index.FindOffset(id); err == nil && succeeded(o.open(p)) && succeeded(packed(p, offset)) {
				return nil
			}
		}
		for _, dir := range dirs {
			if succeeded(visitLoose(dir, id.String(), loose)) {
				return nil
			}
		}
	}
	if fault != nil {
		return fmt.Errorf("git object %s cannot be read: %s; check the repository with git fsck", id, walk.Cause(fault))
	}
	cause := cmp.Or(o.borrowFault, o.packFault, "the repository is damaged; check it with git fsck")
	if o.format.partial && o.borrowFault == "" {
		cause = "this is a partial clone; have git fetch it, by checking out or diffing that revision, or clone without --filter"
	}
	return fmt.Errorf("git object %s %w: %s", id, errMissingObject, cause)
}

func (o *objects) open(p *pack) error {
	if p.file != nil {
		return nil
	}
	if len(o.opened) >= maxOpenPacks {
		o.opened[0].close()
		o.opened = o.opened[1:]
	}
	err := p.open()
	if err == nil {
		o.opened = append(o.opened, p)
	}
	return err
}

// looseReader is given a loose object, as its header describes it.
type looseReader func(kind plumbing.ObjectType, size int64, content io.Reader) error

func visitLoose(dir, id string, use looseReader) error {
	file, err := openWithin(dir, id[:2]+"/"+id[2:])
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	limited := &io.LimitedReader{R: file, N: 64 << 10} // the library would read a header without end
	reader, err := objfile.NewReader(limited)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }()
	kind, size, err := reader.Header()
	if err != nil {
		return err
	}
	limited.N = math.MaxInt64
	return use(kind, size, reader)
}

func (o *objects) size(id plumbing.Hash) (size int64, err error) {
	err = o.visit(id, func(p *pack, offset int64) (err error) {
		size, err = p.size(offset)
		return err
	}, func(_ plumbing.ObjectType, declared int64, _ io.Reader) error {
		size = declared
		return nil
	})
	return size, err
}

// read returns an object's kind and content, which the caller must not change.
func (o *objects) read(id plumbing.Hash) (kind plumbing.ObjectType, data []byte, err error) {
	if id == emptyTree {
		return plumbing.TreeObject, nil, nil
	}
	check := func(err error) error {
		if err == nil && plumbing.ComputeHash(kind, data) != id {
			return errors.New("its content does not match its hash")
		}
		return err
	}
	err = o.visit(id, func(p *pack, offset int64) (err error) {
		kind, data, err = p.read(offset, o.recent)
		return check(err)
	}, func(declared plumbing.ObjectType, size int64, content io.Reader) error {
		if size < 0 || size > maxObjectSize {
			return errHugeObject
		}
		kind, data = declared, make([]byte, size)
		_, err := io.ReadFull(content, data)
		return check(err)
	})
	return kind, data, err
}

// readAs returns the content of an object that must be of one kind.
func (o *objects) readAs(want plumbing.ObjectType, id plumbing.Hash) ([]byte, error) {
	kind, data, err := o.read(id)
	if err == nil && kind != want {
		return nil, fmt.Errorf("git object %s is a %s, not a %s", id, kind, want)
	}
	return data, err
}

// withPrefix returns the objects whose hashes start with two or more hex digits, in lower case.
func (o *objects) withPrefix(prefix string) []plumbing.Hash {
	var names []string
	for _, dir := range o.folders() {
		for _, name := range listWithin(dir, prefix[:2]) {
			names = append(names, prefix[:2]+name)
		}
	}
	first := plumbing.NewHash(prefix[:2])[0]
	for _, p := range o.packs {
		if bucket := p.index.FanoutMapping[first]; bucket >= 0 {
			for id := range slices.Chunk(p.index.Names[bucket], len(plumbing.ZeroHash)) {
				names = append(names, hex.EncodeToString(id))
			}
		}
	}
	var found []plumbing.Hash
	for _, name := range names {
		if id := plumbing.NewHash(name); strings.HasPrefix(name, prefix) && plumbing.IsHash(name) && !slices.Contains(found, id) {
			found = append(found, id)
		}
	}
	return found
}
