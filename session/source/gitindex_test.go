package source

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIndexEntriesAgreeWithGit(t *testing.T) {
	long := strings.Repeat("n", 200)
	dir := shell(t, "", "git init -q; mkdir -p a/"+long+" b; touch a/"+long+"/x a/"+long+"/y b/é b/1 b/12 b/123 b/1234 b/12345 c; commit; touch later")
	for _, step := range []string{
		"true", "git add -N later", "git update-index --index-version 4", "git update-index --untracked-cache; git status",
		"mkdir many; (cd many; touch $(seq 300)); commit; git config splitIndex.maxPercentChange 100; git update-index --split-index",
		"git rm -q b/12 many/2*; echo 1 >c; touch b/0; git add -A; git update-index --skip-worktree b/1 many/99",
		"git update-index --skip-worktree many/*",
		"commit; git update-index --no-split-index; git sparse-checkout set --cone --sparse-index b",
	} {
		shell(t, dir, step+"; git ls-files -stz --sparse >.git/listed")
		want, _ := os.ReadFile(filepath.Join(dir, ".git", "listed"))
		entries, err := readIndex(filepath.Join(dir, ".git"), 20)
		got := ""
		for _, e := range entries {
			got += fmt.Sprintf("%s %06o %x 0\t%s\x00", map[bool]string{false: "H", true: "S"}[e.skipped], uint32(e.mode), e.id, e.path)
		}
		if err != nil || got != string(want) {
			t.Errorf("after %s: %v\n got %q\nwant %q", step, err, got, want)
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
		entries, link, _ := decodeIndex(content, 20)
		if link != nil {
			entries, _ = joinSplit(entries[:len(entries)/2], entries[len(entries)/2:], link[20:])
		}
		size := 0
		for _, e := range entries {
			size += len(e.path)
		}
		if sparseTree(entries, nil); size > 16*len(content) {
			t.Errorf("%d bytes gave %d of paths", len(content), size)
		}
	})
}
