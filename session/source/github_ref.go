package source

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Refusal is an error whose wording is part of the tools' contract.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals that callers test for. Some are wrapped, to add what was asked for.
const (
	ErrGitHubURL    Refusal = "Invalid GitHub repository URL"
	ErrNoRepository Refusal = "Repository not found"
	ErrNoReference  Refusal = "Unable to resolve reference"
	ErrOutside      Refusal = "Access outside project root is not allowed"
	ErrNoFile       Refusal = "File not found"
	ErrNotFile      Refusal = "Not a file"
	ErrNotDirectory Refusal = "Not a directory"
)

// Repository names a repository on GitHub.
type Repository struct{ Owner, Name string }

func (r Repository) String() string { return r.Owner + "/" + r.Name }

func (r Repository) target() string { return "/repos/" + r.String() }

// Parse reads https://github.com/OWNER/REPO, with or without .git. The host may also be
// that of the client's own server. It only names the repository: requests go to the API.
func (g *GitHub) Parse(address string) (Repository, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "https" || u.User != nil ||
		!slices.Contains([]string{"github.com", "www.github.com", strings.TrimPrefix(g.api.Host, "api.")}, strings.ToLower(u.Host)) {
		return Repository{}, ErrGitHubURL
	}
	owner, name, _ := strings.Cut(strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git"), "/")
	if !isGitHubName(owner) || !isGitHubName(name) {
		return Repository{}, ErrGitHubURL
	}
	return Repository{owner, name}, nil
}

func isGitHubName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return strings.Trim(name, ".") != "" && strings.Trim(name, allowed) == ""
}

// GitHubCommit is what a ref of a repository stood for when it was resolved.
type GitHubCommit struct {
	Repository Repository
	Ref        string // as asked for, or the branch that was taken by default
	SHA        string
	tree       string
}

// Resolve finds the commit of a branch, tag or hash. No ref means main or, if there is none, the default branch.
func (g *GitHub) Resolve(ctx context.Context, repo Repository, ref string) (GitHubCommit, error) {
	asked, defaultKey := ref, "default "+repo.String()
	if ref == "" { // spare the quota a request for a main that was missing a moment ago
		branch, _ := g.recall(defaultKey)
		ref = cmp.Or(string(branch), "main")
	}
	commit, found, err := g.commit(ctx, repo, ref)
	if found || err != nil {
		return commit, err
	}
	about, err := getJSON[struct {
		DefaultBranch string `json:"default_branch"`
	}](ctx, g, repo.target())
	switch {
	case statusOf(err) == http.StatusNotFound:
		return commit, fmt.Errorf("%w: %s", ErrNoRepository, repo)
	case err != nil:
		return commit, err
	case asked == "" && about.DefaultBranch != ref:
		ref = about.DefaultBranch
		if commit, found, err = g.commit(ctx, repo, ref); found {
			g.remember(defaultKey, []byte(ref))
		}
		if found || err != nil {
			return commit, err
		}
	}
	return commit, fmt.Errorf("%w: %s", ErrNoReference, ref)
}

func (g *GitHub) commit(ctx context.Context, repo Repository, ref string) (commit GitHubCommit, found bool, err error) {
	if !validName(ref) || ref == "." { // ".." would lead to another part of the API
		return commit, false, nil
	}
	reply, err := getJSON[struct {
		SHA    string
		Commit struct{ Tree struct{ SHA string } }
	}](ctx, g, repo.target()+"/commits/"+escapePath(ref))
	switch statusOf(err) {
	case http.StatusNotFound, http.StatusUnprocessableEntity, http.StatusConflict: // the last is an empty repository
		return commit, false, nil
	}
	return GitHubCommit{repo, ref, reply.SHA, reply.Commit.Tree.SHA}, err == nil && reply.Commit.Tree.SHA != "", err
}

func escapePath(name string) string {
	return strings.ReplaceAll(url.PathEscape(name), "%2F", "/")
}
