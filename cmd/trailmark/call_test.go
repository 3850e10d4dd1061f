package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestFileToolsTakeAGitHubURLAsTheRepository(t *testing.T) {
	isolate(t)
	const commit = `{"commit":{"tree":{"sha":"t"}}}`
	replies := map[string]string{
		"commits/main": commit, "commits/v2": commit, "git/trees/t": `{"tree":[{"path":"a.go","type":"blob"}]}`, "contents/a.go": "package a",
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, replies[strings.TrimPrefix(r.URL.Path, "/repos/acme/shop/")])
	}))
	defer server.Close()
	t.Setenv("GITHUB_API_URL", server.URL)
	t.Setenv("GITHUB_TOKEN", "")
	const repo = "--repo=https://github.com/acme/shop"
	prints(t, "package a", "call", "read_file", "path=a.go", repo)
	prints(t, "[acme/shop at v2] 1 file", "call", "list_files", repo, "--ref=v2")
}
