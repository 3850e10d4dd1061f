package source

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// archiveLimits bound what unpacking may write.
type archiveLimits struct {
	bytes   int64 // after decompression, headers included
	entries int   // files and folders
}

const (
	maxArchiveBytes   = 4 << 30
	maxArchiveEntries = 500_000
	downloadTimeout   = 15 * time.Minute
)

// Host returns the host of the API that the client asks.
func (g *GitHub) Host() string { return g.api.Host }

// Download unpacks the files of a commit as the folder dir, which appears whole or not at
// all. Only regular files are written, without their modes, and only under dir.
//
// Every file of a commit is tracked, so its .gitignore files would hide nothing in a clone.
// They are left out, lest they do so here.
func (g *GitHub) Download(ctx context.Context, commit GitHubCommit, dir string) (Unpacked, error) {
	aside, err := os.MkdirTemp(filepath.Dir(dir), ".tmp-")
	if err != nil {
		return Unpacked{}, err
	}
	defer func() { _ = os.RemoveAll(aside) }()
	var unpacked Unpacked
	err = g.stream(ctx, commit.Repository.target()+"/tarball/"+commit.SHA, acceptJSON, downloadTimeout, func(reply io.Reader) (err error) {
		unpacked, err = unpack(reply, aside, archiveLimits{maxArchiveBytes, maxArchiveEntries})
		return err
	})
	if err != nil {
		return Unpacked{}, fmt.Errorf("the archive of %s at %s cannot be used: %w", commit.Repository, commit.Ref, err)
	}
	if err := os.Rename(aside, dir); err != nil {
		if _, missing := os.Stat(dir); missing != nil { // else another process was quicker
			return Unpacked{}, err
		}
	}
	return unpacked, nil
}

// Unpacked says what an archive held that was not written.
type Unpacked struct {
	LeftOut []string // links, special files, and names that clash on this file system
	Empty   []string // folders; only a submodule, or one whose files are all export-ignored, can be
}

func unpack(compressed io.Reader, dir string, limits archiveLimits) (u Unpacked, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return u, err
	}
	defer root.Close()
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return u, fmt.Errorf("it is not a gzip file: %w", err)
	}
	tooLarge := fmt.Errorf("it holds over %d MiB or %d files and folders; clone it, and open a part", limits.bytes>>20, limits.entries)
	stream := &io.LimitedReader{R: plain, N: limits.bytes}
	defer func() {
		if stream.N <= 0 {
			err = tooLarge
		}
	}()
	archive, folders := tar.NewReader(stream), map[string]bool{".": true}
	var listed []string
	for entries, declared := 1, int64(0); ; entries++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			u.Empty = slices.DeleteFunc(listed, func(name string) bool { return folders[name] })
			_, err = io.Copy(io.Discard, stream) // gzip's checksum comes last
			return u, err
		} else if err != nil {
			return u, err
		}
		name, err := archivedName(header)
		if err != nil {
			return u, err
		}
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
		// A sparse file is larger than its part of the stream.
		if declared += min(max(header.Size, 0), limits.bytes); declared >= limits.bytes || entries+len(folders) > limits.entries {
			return u, tooLarge
		}
		switch {
		case name == "." || isLeftOut(name):
		case header.Typeflag == tar.TypeDir:
			listed = append(listed, name)
		case header.Typeflag != tar.TypeReg:
			u.LeftOut = append(u.LeftOut, name)
		default:
			if err := writeArchived(root, name, archive); errors.Is(err, fs.ErrExist) {
				u.LeftOut = append(u.LeftOut, name)
			} else if err != nil {
				return u, err
			}
		}
	}
}

// isLeftOut reports whether a file is one that Download never writes.
func isLeftOut(name string) bool {
	return path.Base(name) == ".gitignore" || strings.EqualFold(name, manifestName)
}

// archivedName returns an entry's path below the archive's one top folder. It refuses a
// path that no commit can hold.
func archivedName(header *tar.Header) (string, error) {
	const longestName = 4096
	if header.Typeflag == tar.TypeXGlobalHeader {
		return ".", nil
	}
	whole := strings.TrimSuffix(strings.TrimPrefix(header.Name, "./"), "/")
	isGitData := func(part string) bool { return strings.EqualFold(part, ".git") }
	if whole != "" && (len(whole) > longestName || !validName(whole) || slices.ContainsFunc(strings.Split(whole, "/"), isGitData)) {
		return "", fmt.Errorf("its entry %.200q leads outside the repository's files", header.Name)
	}
	_, name, _ := strings.Cut(whole, "/")
	return path.Clean(name), nil
}

func writeArchived(root *os.Root, name string, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
