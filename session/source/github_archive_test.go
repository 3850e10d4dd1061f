package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// archiveOf fills each file with zeros.
func archiveOf(t *testing.T, headers ...tar.Header) []byte {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, h := range headers {
		if err := archive.WriteHeader(&h); err != nil {
			t.Fatal(err)
		}
		if _, err := archive.Write(make([]byte, h.Size)); err != nil {
			t.Fatal(err)
		}
	}
	archive.Close()
	compressed.Close()
	return out.Bytes()
}

func TestUnpackStaysInItsFolderAndLimits(t *testing.T) {
	outer := t.TempDir()
	sound := archiveOf(t, tar.Header{Name: "top/a.go", Size: 600})
	for name, c := range map[string]struct {
		archive      []byte
		says         string
		files, other []string
	}{
		"sound": {archive: archiveOf(t,
			tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "hash"}},
			tar.Header{Name: "top/", Typeflag: tar.TypeDir}, tar.Header{Name: "top/a b/é.go", Size: 3, Mode: 0o4777}, tar.Header{Name: "top/.gitignore"},
		), files: []string{"a b/é.go"}},
		"links": {archive: archiveOf(t,
			tar.Header{Name: "top/out", Typeflag: tar.TypeSymlink, Linkname: outer}, tar.Header{Name: "top/out/a.go"},
			tar.Header{Name: "top/hard", Typeflag: tar.TypeLink, Linkname: "../x"}, tar.Header{Name: "top/out/a.go"},
		), files: []string{"out/a.go"}, other: []string{"out", "hard", "out/a.go"}},
		"climbing":   {archive: archiveOf(t, tar.Header{Name: "top/../../a.go"}), says: "leads outside"},
		"absolute":   {archive: archiveOf(t, tar.Header{Name: outer + "/a.go"}), says: "leads outside"},
		"git data":   {archive: archiveOf(t, tar.Header{Name: "top/.GIT/config"}), says: "leads outside"},
		"large":      {archive: archiveOf(t, tar.Header{Name: "top/a", Size: 2 << 20}), says: "holds over"},
		"many":       {archive: archiveOf(t, slices.Repeat([]tar.Header{{Name: "top/", Typeflag: tar.TypeDir}}, 50)...), says: "holds over"},
		"deep":       {archive: archiveOf(t, tar.Header{Name: strings.Repeat("d/", 50) + "a"}), says: "holds over"},
		"cut short":  {archive: sound[:len(sound)-4], says: "EOF", files: []string{"a.go"}},
		"not a gzip": {archive: []byte("<html>Sign in</html>"), says: "gzip"},
	} {
		dir := filepath.Join(outer, "parent", name)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		unpacked, err := unpack(bytes.NewReader(c.archive), dir, archiveLimits{bytes: 1 << 20, entries: 20})
		if (err == nil) != (c.says == "") || err != nil && !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s gave %v", name, err)
		}
		var files []string
		err = fs.WalkDir(os.DirFS(outer), ".", func(path string, entry fs.DirEntry, _ error) error {
			if info, _ := entry.Info(); !entry.IsDir() {
				files = append(files, strings.TrimPrefix(path, "parent/"+name+"/"))
				if info.Mode()&^0o666 != 0 {
					t.Errorf("%s has the mode %v", path, info.Mode())
				}
			}
			return nil
		})
		if err != nil || !slices.Equal(files, c.files) || !slices.Equal(unpacked.LeftOut, c.other) {
			t.Errorf("%s wrote %q and left out %q", name, files, unpacked.LeftOut)
		}
		os.RemoveAll(dir)
	}
}
