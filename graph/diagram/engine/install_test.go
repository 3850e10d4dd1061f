package engine

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// release returns the path of a tiny npm tarball, and its pin.
func release(t *testing.T) (string, pin) {
	t.Helper()
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	files := tar.NewWriter(zipped)
	var err error
	for _, name := range []string{"LICENSE", "dist/cli.js", "dist/mermaid.min.js", "THIRD_PARTY_NOTICES"} {
		err = errors.Join(err, files.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(name))}))
		_, failed := files.Write([]byte(name))
		err = errors.Join(err, failed)
	}
	path := filepath.Join(t.TempDir(), "mermaid.tgz")
	if err := errors.Join(err, files.Close(), zipped.Close(), os.WriteFile(path, archive.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	sum := sha512.Sum512(archive.Bytes())
	return path, pin{"mermaid", "1.0.0", "sha512-" + base64.StdEncoding.EncodeToString(sum[:]), fmt.Sprintf("%x", sha256.Sum256([]byte("dist/mermaid.min.js")))}
}

func TestInstall(t *testing.T) {
	tarball, p := release(t)
	dir := filepath.Join(t.TempDir(), "new folder")
	if err := Install(t.Context(), dir, tarball); !strings.Contains(fmt.Sprint(err), "hash differs") {
		t.Errorf("another package gave %v", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("a refused package left files")
	}

	if err := p.install(t.Context(), dir, tarball); err != nil {
		t.Fatal(err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 || p.scriptIn(dir) == nil {
		t.Errorf("installed %v, want the script and two notices", entries)
	}
	if Installed(dir) {
		t.Error("another script passes for the pinned one")
	}
}

func TestInstallWithoutNpmNamesTheWayOut(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := Install(t.Context(), t.TempDir(), ""); !strings.Contains(fmt.Sprint(err), "trailmark setup --from mermaid-") {
		t.Errorf("got %v", err)
	}
}
