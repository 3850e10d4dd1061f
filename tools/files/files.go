package files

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
	"github.com/trailmark-mcp/trailmark/tools/tool"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

type fileSource string

func (fileSource) Names() []string { return []string{"local", "github"} }

// inTree is embedded by the arguments of a tool that reads files.
type inTree struct {
	Source  fileSource `json:"source" default:"local" help:"Where the files are."`
	RepoURL string     `json:"repo_url" doc:"https://github.com/OWNER/REPO" help:"For github: https://github.com/OWNER/REPO."`
	Ref     string     `json:"ref" help:"For github: a branch, tag or commit; by default main, or else the default branch."`
	tool.InProject
}

// tree is the files that one call reads.
type tree struct {
	fs.FS
	info         session.Info                      // only what names it in an answer
	file, folder func(path string) (string, error) // give a name in FS, or refuse the path
	close        func()
}

func openTree(ctx context.Context, c tool.Caller, in inTree) (tree, error) {
	if in.Source == "github" {
		return openGitHub(ctx, c, in)
	}
	if in.RepoURL != "" || in.Ref != "" && in.Ref != "main" { // some clients always send the default
		return tree{}, errors.New("repo_url and ref apply to GitHub, but source is local; pass source=github, or leave them out")
	}
	project, err := c.Project(in.InProject, session.ToRead)
	if err != nil {
		return tree{}, err
	}
	files, err := source.Open(project.Root)
	if err != nil {
		return tree{}, err
	}
	return tree{files, session.Info{Root: project.Root}, project.File, project.Folder, files.Close}, nil
}

func openGitHub(ctx context.Context, c tool.Caller, in inTree) (tree, error) {
	if in.RepoURL == "" {
		return tree{}, source.Refusal("Missing repo_url for github source")
	}
	github, err := c.GitHub()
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
	tool.Paged
}

var listFiles = tool.Define(tool.Spec{
	Name: "list_files", Set: tool.Files, ReadOnly: true, OpenWorld: true, SessionOptional: true,
	Doc:     "List the files of the local project or a GitHub repository.",
	Returns: "Sorted paths from the project's top.",
}, func(ctx context.Context, c tool.Caller, in listFilesArgs) (tool.Answer, error) {
	t, err := openTree(ctx, c, in.inTree)
	if err != nil {
		return tool.Answer{}, err
	}
	defer t.close()
	root, err := t.folder(in.Root)
	if err != nil {
		return tool.Answer{}, err
	}
	found, err := source.List(ctx, t.FS, root, in.Glob, in.Recursive)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("listing %s took too long; narrow it with root or glob (%w)", root, err)
	}
	if err != nil {
		return tool.Answer{}, err
	}
	reply := tool.NewReply(ctx, "list_files", t.info)
	if !c.Registry.AllowsSecretFiles() {
		if n := t.withhold(&found); n > 0 {
			reply.Warn("Left out: %s that may hold secrets (credential files, version-control folders). --%s allows them.", prose.Count(n, "path"), secret.Flag)
		}
	}
	if len(found.Skipped) > 0 {
		reply.Warn("Not entered: %s. Pass one as root to list it.", prose.Clip(prose.FirstFew(found.Skipped, 3), 300))
	}
	subject := fmt.Sprintf("matching %s in %s", prose.Clip(in.Glob, prose.MaxEcho), root)
	return reply.Page(in.Paged, tool.List{
		Title: prose.Count(len(found.Paths), "file") + " " + subject, Subject: subject, Total: len(found.Paths),
		Key: func(i int) string { return found.Paths[i] },
		Row: func(i int) tool.Row { return tool.Row{Value: tool.Encode(found.Paths[i]), Lines: found.Paths[i : i+1]} },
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

var readFile = tool.Define(tool.Spec{
	Name: "read_file", Set: tool.Files, ReadOnly: true, OpenWorld: true, SessionOptional: true,
	Doc:     "Read a text file of the local project or a GitHub repository.",
	Returns: "The text alone; as an object, `path`, `content` and `truncated`. Text that was cut ends with `...[TRUNCATED]...`.",
}, func(ctx context.Context, c tool.Caller, in readFileArgs) (tool.Answer, error) {
	if strings.TrimSpace(in.Path) == "" {
		return tool.Answer{}, source.Refusal("Missing file path")
	}
	if in.MaxChars == 0 {
		configured, err := c.Env().Positive("MAX_FILE_CHARS", defaultFileChars)
		if err != nil {
			return tool.Answer{}, err
		}
		in.MaxChars = int(math.Ceil(configured))
	}
	t, err := openTree(ctx, c, in.inTree)
	if err != nil {
		return tool.Answer{}, err
	}
	defer t.close()
	name, err := t.file(in.Path)
	if err != nil {
		return tool.Answer{}, err
	}
	text, cut, err := readText(c, t.FS, name, min(in.MaxChars, mostFileChars))
	if err != nil {
		return tool.Answer{}, err
	}
	if cut {
		text += truncationMark
	}
	return tool.Answer{Text: text, Structured: tool.Encode(struct {
		tool.Origin
		Path      string `json:"path"`
		Truncated bool   `json:"truncated"`
		Content   string `json:"content"`
	}{tool.OriginOf(t.info), name, cut, text})}, nil
})

// readText is source.ReadText for a file that may be a private key, or hold the caller's tokens.
// It reads past the cut, since a few characters do not show the one, and may end within the other.
func readText(c tool.Caller, fsys fs.FS, name string, maxChars int) (text string, cut bool, err error) {
	mask := c.Mask()
	text, cut, err = source.ReadText(fsys, name, max(maxChars+mask.Longest(), secret.KeyLength))
	if !c.Registry.AllowsSecretFiles() && secret.IsText(name, []byte(text)) {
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
