package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/session/secret"
	"github.com/trailmark-mcp/trailmark/session/source"
)

type fileSource string

func (fileSource) Names() []string { return []string{"local", "github"} }

// inTree is embedded by the arguments of a tool that reads files.
type inTree struct {
	Source  fileSource `json:"source" default:"local" help:"Where the files are."`
	RepoURL string     `json:"repo_url" doc:"https://github.com/OWNER/REPO" help:"For github: https://github.com/OWNER/REPO."`
	Ref     string     `json:"ref" help:"For github: a branch, tag or commit; by default main, or else the default branch."`
	inProject
}

// tree is the files that one call reads.
type tree struct {
	fs.FS
	info         session.Info                      // only what names it in an answer
	file, folder func(path string) (string, error) // give a name in FS, or refuse the path
	close        func()
}

func (c Caller) openTree(ctx context.Context, in inTree) (tree, error) {
	if in.Source == "github" {
		return c.openGitHub(ctx, in)
	}
	if in.RepoURL != "" || in.Ref != "" && in.Ref != "main" { // some clients always send the default
		return tree{}, errors.New("repo_url and ref apply to GitHub, but source is local; pass source=github, or leave them out")
	}
	project, err := c.project(in.inProject, session.ToRead)
	if err != nil {
		return tree{}, err
	}
	files, err := source.Open(project.Root)
	if err != nil {
		return tree{}, err
	}
	return tree{files, session.Info{Root: project.Root}, project.File, project.Folder, files.Close}, nil
}

func (c Caller) openGitHub(ctx context.Context, in inTree) (tree, error) {
	if in.RepoURL == "" {
		return tree{}, source.Refusal("Missing repo_url for github source")
	}
	github, err := c.env().github()
	if err != nil {
		return tree{}, err
	}
	repo, err := github.Parse(in.RepoURL)
	if err != nil {
		return tree{}, err
	}
	commit, err := github.Resolve(ctx, repo, in.Ref)
	t := tree{github.Files(ctx, commit), session.Info{Root: repo.String(), Ref: commit.Ref}, source.Within, source.Within, func() {}}
	if !c.Registry.AllowsSecretFiles() {
		t.file, t.folder = func(path string) (string, error) { return source.PublicFile(t.FS, path) }, source.PublicFolder
	}
	return t, err
}

type listFilesArgs struct {
	Root      string `json:"root" default:"." help:"The folder to list, from the project's top."`
	Glob      string `json:"glob" default:"**/*" help:"Matched from root. ** spans zero or more folders, and {a,b} is either."`
	Recursive bool   `json:"recursive" default:"true" help:"false lists only the folder's own files."`
	inTree
	paged
}

var listFiles = define(Spec{
	Name: "list_files", Set: Files, ReadOnly: true, OpenWorld: true, SessionOptional: true,
	Doc:     "List the files of the local project or a GitHub repository.",
	Returns: "Sorted paths from the project's top.",
}, func(ctx context.Context, c Caller, in listFilesArgs) (Answer, error) {
	t, err := c.openTree(ctx, in.inTree)
	if err != nil {
		return Answer{}, err
	}
	defer t.close()
	root, err := t.folder(in.Root)
	if err != nil {
		return Answer{}, err
	}
	found, err := source.List(ctx, t.FS, root, in.Glob, in.Recursive)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("listing %s took too long; narrow it with root or glob (%w)", root, err)
	}
	if err != nil {
		return Answer{}, err
	}
	q := &query{tool: "list_files", info: t.info} // with no graph, it serves to head and page the answer
	if !c.Registry.AllowsSecretFiles() {
		if n := t.withhold(&found); n > 0 {
			q.warn("Left out: %s that may hold secrets (credential files, version-control folders). --%s allows them.", count(n, "path"), secret.Flag)
		}
	}
	if len(found.Skipped) > 0 {
		q.warn("Not entered: %s. Pass one as root to list it.", clip(firstFew(found.Skipped, 3), 300))
	}
	subject := fmt.Sprintf("matching %s in %s", clip(in.Glob, maxEcho), root)
	return q.page(in.paged, list{
		title: count(len(found.Paths), "file") + " " + subject, subject: subject, total: len(found.Paths),
		key: func(i int) string { return found.Paths[i] },
		row: func(i int) row { return row{value: encode(found.Paths[i]), lines: found.Paths[i : i+1]} },
	})
})

// withhold takes what is secret out of a listing, and returns how many paths that was.
func (t tree) withhold(found *source.Listing) int {
	before := len(found.Paths) + len(found.Skipped)
	found.Paths = slices.DeleteFunc(found.Paths, func(name string) bool { return secret.IsFile(filepath.Join(t.info.Root, name)) })
	found.Skipped = slices.DeleteFunc(found.Skipped, secret.IsFolder)
	return before - len(found.Paths) - len(found.Skipped)
}

type readFileArgs struct {
	Path     string `json:"path" required:"true" refusal:"Missing file path" help:"From the project's top."`
	MaxChars int    `json:"max_chars" min:"1" refusal:"max_chars must be positive" help:"The most characters to return; by default MAX_FILE_CHARS."`
	inTree
}

const (
	defaultFileChars = 200_000
	mostFileChars    = 10_000_000
	truncationMark   = "\n\n...[TRUNCATED]..."
)

var readFile = define(Spec{
	Name: "read_file", Set: Files, ReadOnly: true, OpenWorld: true, SessionOptional: true,
	Doc:     "Read a text file of the local project or a GitHub repository.",
	Returns: "The text alone; as an object, `path`, `content` and `truncated`. Text that was cut ends with `...[TRUNCATED]...`.",
}, func(ctx context.Context, c Caller, in readFileArgs) (Answer, error) {
	if strings.TrimSpace(in.Path) == "" {
		return Answer{}, source.Refusal("Missing file path")
	}
	if in.MaxChars == 0 {
		configured, err := c.env().positive("MAX_FILE_CHARS", defaultFileChars)
		if err != nil {
			return Answer{}, err
		}
		in.MaxChars = int(math.Ceil(configured))
	}
	t, err := c.openTree(ctx, in.inTree)
	if err != nil {
		return Answer{}, err
	}
	defer t.close()
	name, err := t.file(in.Path)
	if err != nil {
		return Answer{}, err
	}
	text, cut, err := c.readText(t.FS, name, min(in.MaxChars, mostFileChars))
	if err != nil {
		return Answer{}, err
	}
	if cut {
		text += truncationMark
	}
	return Answer{Text: text, Structured: encode(struct {
		origin
		Path      string `json:"path"`
		Truncated bool   `json:"truncated"`
		Content   string `json:"content"`
	}{originOf(t.info), name, cut, text})}, nil
})

// readText is source.ReadText for a file that may be a private key, or hold the caller's tokens.
// It reads past the cut, since a few characters do not show the one, and may end within the other.
func (c Caller) readText(fsys fs.FS, name string, maxChars int) (text string, cut bool, err error) {
	mask := c.Mask()
	text, cut, err = source.ReadText(fsys, name, max(maxChars+mask.Longest(), secret.KeyLength))
	if !c.Registry.AllowsSecretFiles() && secret.IsPrivateKey(text) {
		return "", false, secret.Refuse(name)
	}
	text = mask.Text(text)
	for end := range text {
		if maxChars--; maxChars < 0 {
			return text[:end], true, err
		}
	}
	return text, cut, err
}
