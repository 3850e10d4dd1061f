package tooltest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Archive reads a txtar file.
func Archive(t testing.TB, path string) *txtar.Archive {
	t.Helper()
	a, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// EchoingKroki draws a diagram as its own text, so that tests of saving need no engine.
func EchoingKroki(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		code, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "<svg>%s</svg>", code)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// FirstSnapshot is the timestamp of the snapshot in format-1.txtar.
const FirstSnapshot = "20261231T000000.000000Z"

// FirstFormat returns the files of a repository, and the text of one of its snapshot's.
func FirstFormat(t testing.TB, path string) (files []txtar.File, text func(name string) *[]byte) {
	archive := Archive(t, path)
	return archive.Files, func(name string) *[]byte {
		for i, f := range archive.Files {
			if strings.HasSuffix(f.Name, FirstSnapshot+"/"+name) {
				return &archive.Files[i].Data
			}
		}
		panic(name)
	}
}

// RepoPathField matches the root in a stored document.
var RepoPathField = regexp.MustCompile(`"repo_path":"[^"]*"`)

// OutsideRoot is the refusal of a path that leaves the project.
const OutsideRoot = "Access outside project root is not allowed"
