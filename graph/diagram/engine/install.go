package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Installed reports whether dir holds the pinned engine.
func Installed(dir string) bool { return pinned().scriptIn(dir) != nil }

// Install puts the pinned engine and its licence notices into dir. It takes them from
// the npm tarball at a path or, if that is empty, fetches it with the user's npm.
// Nothing in the package is run, and one with another hash is refused.
func Install(ctx context.Context, dir, tarball string) error {
	return pinned().install(ctx, dir, tarball)
}

func (p pin) install(ctx context.Context, dir, tarball string) error {
	var archive []byte
	var err error
	if tarball != "" {
		archive, err = os.ReadFile(tarball)
	} else {
		archive, err = p.fetch(ctx)
	}
	if err != nil {
		return err
	}
	if sum := sha512.Sum512(archive); "sha512-"+base64.StdEncoding.EncodeToString(sum[:]) != p.Integrity {
		return fmt.Errorf("the package is not the pinned %s: its hash differs, so nothing was installed; check the file, or npm's registry", p.tarballName())
	}
	return unpack(archive, dir)
}

func (p pin) tarballName() string { return p.Package + "-" + p.Version + ".tgz" }

func (p pin) fetch(ctx context.Context) ([]byte, error) {
	// An empty folder keeps the .npmrc of whatever repository we are in from being read.
	work, err := os.MkdirTemp("", "trailmark-setup-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	release := p.Package + "@" + p.Version
	npm := exec.CommandContext(ctx, "npm", "pack", release, "--ignore-scripts", "--loglevel=error", "--prefix", work)
	npm.Dir = work
	switch output, err := npm.CombinedOutput(); {
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("npm is not on the PATH; install Node.js, or run `npm pack %s` on another machine and then `trailmark setup --from %s`",
			release, p.tarballName())
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("`npm pack %s` failed (%w); check npm's access to its registry, or pass the tarball with --from\n%s",
			release, err, strings.TrimSpace(string(output)))
	}
	return os.ReadFile(filepath.Join(work, p.tarballName()))
}

func unpack(archive []byte, dir string) error {
	wanted := []string{"package/LICENSE", "package/THIRD_PARTY_NOTICES", "package/dist/" + scriptName}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for files, found := tar.NewReader(unzipped), 0; found < len(wanted); {
		header, err := files.Next()
		if err != nil {
			return fmt.Errorf("reading %s from the package: %w", strings.Join(wanted, ", "), err)
		}
		if !slices.Contains(wanted, header.Name) {
			continue
		}
		content, err := io.ReadAll(files)
		if err == nil {
			err = writeWhole(filepath.Join(dir, path.Base(header.Name)), content)
		}
		if err != nil {
			return fmt.Errorf("the Mermaid engine cannot be saved in %s: %w", dir, err)
		}
		found++
	}
	return nil
}
