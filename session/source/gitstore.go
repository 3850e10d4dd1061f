package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/config"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// open returns the repository's objects and references.
func (r repository) open() (*git.Repository, *filesystem.Storage, error) {
	files := dotgit.NewRepositoryFilesystem(gitFolder(r.own), gitFolder(r.common))
	storage := filesystem.NewStorageWithOptions(files, cache.NewObjectLRU(32*cache.MiByte), filesystem.Options{MaxOpenDescriptors: 8})
	repo, err := git.Open(unconfigured{storage}, nil)
	return repo, storage, err
}

// unconfigured hides a repository's settings. Reading objects needs none, and the library
// refuses some harmless ones, such as those of sparse checkouts and partial clones.
type unconfigured struct{ *filesystem.Storage }

func (unconfigured) Config() (*config.Config, error) { return config.NewConfig(), nil }

// gitFolder returns a git folder from which no link leads out, and in which no special
// file makes a read wait.
func gitFolder(path string) billy.Filesystem { return plainFiles{osfs.New(path, osfs.WithBoundOS())} }

type plainFiles struct{ billy.Filesystem }

func (p plainFiles) Open(name string) (billy.File, error) { return p.OpenFile(name, os.O_RDONLY, 0) }

func (p plainFiles) OpenFile(name string, flag int, perm fs.FileMode) (billy.File, error) {
	if info, err := p.Stat(name); flag != os.O_RDONLY || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return p.Filesystem.OpenFile(name, flag, perm)
}

// understood matches the forms of revision that the library resolves in full. Of any
// other, such as main@{1} or HEAD:dir, it would silently drop a part.
var understood = regexp.MustCompile(`^([^~^:{}]+)(?:[~^]\d*|\^\{(?:commit)?\})*$`)

var abbreviatedHash = regexp.MustCompile(`^[0-9a-fA-F]{1,39}$`)

func resolveCommit(repo *git.Repository, storage *filesystem.Storage, ref string) (*object.Commit, error) {
	parts := understood.FindStringSubmatch(ref)
	if parts == nil {
		return nil, errors.New("this form is not supported")
	}
	base, err := resolveBase(repo, storage, parts[1])
	if err != nil {
		return nil, err
	}
	steps := strings.NewReplacer("^{commit}", "", "^{}", "").Replace(ref[len(parts[1]):])
	hash, err := repo.ResolveRevision(plumbing.Revision(base.String() + steps))
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the history is not that long")
	} else if err != nil {
		return nil, err
	}
	return repo.CommitObject(*hash)
}

// resolveBase prefers a name to an abbreviated hash, and refuses an ambiguous one, as
// git does. The library would take the first commit that starts so.
func resolveBase(repo *git.Repository, storage *filesystem.Storage, name string) (plumbing.Hash, error) {
	if name == "@" {
		name = "HEAD"
	}
	if plumbing.IsHash(name) {
		return plumbing.NewHash(name), nil
	}
	for _, rule := range plumbing.RefRevParseRules {
		if reference, err := repo.Reference(plumbing.ReferenceName(fmt.Sprintf(rule, name)), true); err == nil {
			return reference.Hash(), nil
		}
	}
	var commits []plumbing.Hash
	if len(name) >= 4 && abbreviatedHash.MatchString(name) {
		start := plumbing.NewHash(name[:len(name)&^1])
		hashes, err := storage.HashesWithPrefix(start[:len(name)/2])
		if err != nil {
			return plumbing.ZeroHash, err
		}
		for _, hash := range hashes {
			if _, err := repo.CommitObject(hash); err == nil && strings.HasPrefix(hash.String(), strings.ToLower(name)) && !slices.Contains(commits, hash) {
				commits = append(commits, hash)
			}
		}
	}
	if len(commits) != 1 {
		return plumbing.ZeroHash, fmt.Errorf("%d match", len(commits))
	}
	return commits[0], nil
}
