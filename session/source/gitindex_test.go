package source

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIndexPathsAgreeWithGit(t *testing.T) {
	long := strings.Repeat("n", 200)
	dir := shell(t, "", "git init -q; mkdir -p a/"+long+" b; touch a/"+long+"/x a/"+long+"/y b/é b/1 b/12 b/123 b/1234 b/12345 c; commit; touch later")
	for _, step := range []string{"true", "git add -N later", "git update-index --index-version 4", "git update-index --untracked-cache; git status"} {
		shell(t, dir, step+"; git ls-files -z >.git/listed")
		content, _ := os.ReadFile(filepath.Join(dir, ".git", "index"))
		want, _ := os.ReadFile(filepath.Join(dir, ".git", "listed"))
		if paths, split, err := indexPaths(content); err != nil || split || strings.Join(paths, "\x00")+"\x00" != string(want) {
			t.Errorf("after %s: %q, split %t, %v", step, paths, split, err)
		}
	}
}

// FuzzIndexPaths starts from indexes in which each path repeats all of the one before.
func FuzzIndexPaths(f *testing.F) {
	for _, version := range []uint32{2, 4} {
		index := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte("DIRC"), version), 100)
		entry := strings.Repeat("\x00", 63)
		f.Add(append(index, entry+strings.Repeat("a", 4000)+"\x00"+strings.Repeat(entry+"b\x00", 99)...))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if paths, _, _ := indexPaths(content); len(strings.Join(paths, "")) > 16*len(content) {
			t.Errorf("%d bytes gave %d of paths", len(content), len(strings.Join(paths, "")))
		}
	})
}
