package source

import (
	"context"
	"encoding/json"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/walk"
)

// ExportIgnored is the reason for a file that a commit has and its archive lacks.
const ExportIgnored = "export-ignore"

// Clashing is the reason for an entry of an archive that cannot be written here.
const Clashing = "special file or clashing name"

// manifestName is where a download keeps its Manifest. No archive can supply one.
const manifestName = ".trailmark/download.json"

// Manifest is what is known of a download beyond its files.
type Manifest struct {
	Repository int64 `json:"repository_id,omitempty"` // GitHub's own
	// Listed says that Missing comes from the commit's whole tree. Otherwise it holds what
	// .gitattributes and .gitmodules say, and its paths may be patterns.
	Listed  bool             `json:"listed"`
	Missing []graph.Omission `json:"missing"`
}

// ReadManifest returns the manifest of a download, if it has one.
func ReadManifest(dir string) (m Manifest, found bool) {
	content, err := readWithin(dir, manifestName, largestReply)
	return m, err == nil && json.Unmarshal(content, &m) == nil
}

// Survey returns the manifest of the download in dir, and makes it if there is none. It asks
// GitHub again only if that gave no listing before, and the commit was resolved just now.
func (g *GitHub) Survey(ctx context.Context, commit GitHubCommit, dir string, unpacked Unpacked) Manifest {
	m, found := ReadManifest(dir)
	if found && (m.Listed || commit.tree == "") {
		return m
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if m.Repository == 0 {
		about, _ := getJSON[struct{ ID int64 }](ctx, g, commit.Repository.target()) // without it, the name will do
		m.Repository = about.ID
	}
	reply, err := getJSON[treeReply](ctx, g, commit.Repository.target()+"/git/trees/"+url.PathEscape(commit.SHA)+"?recursive=1")
	if m.Listed = err == nil && !reply.Truncated && len(reply.Tree) > 0; m.Listed {
		m.Missing = reply.absentFrom(dir, unpacked)
	} else if !found {
		m.Missing = declaredMissing(dir, unpacked)
	}
	m.write(dir)
	return m
}

// write keeps the manifest if it can. One that is damaged or lost is made again.
func (m Manifest) write(dir string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return
	}
	defer root.Close()
	if content, err := json.Marshal(m); err == nil && root.MkdirAll(path.Dir(manifestName), 0o700) == nil {
		_ = root.WriteFile(manifestName, content, 0o600)
	}
}

// absentFrom returns the entries of a tree that its download lacks.
func (tree treeReply) absentFrom(dir string, unpacked Unpacked) (missing []graph.Omission) {
	unwritten := slices.Sorted(slices.Values(unpacked.LeftOut))
	for _, item := range tree.Tree {
		if !validName(item.Path) || item.Type == "tree" || isLeftOut(item.Path) {
			continue
		}
		_, clashes := slices.BinarySearch(unwritten, item.Path)
		switch _, err := os.Lstat(filepath.Join(dir, item.Path)); {
		case item.Type == "commit":
			missing = append(missing, graph.Omission{Path: item.Path + "/", Reason: walk.AbsentSubmodule})
		case item.Mode == "120000":
			missing = append(missing, graph.Omission{Path: item.Path, Reason: walk.Symlink})
		case clashes:
			missing = append(missing, graph.Omission{Path: item.Path, Reason: Clashing})
		case err != nil:
			missing = append(missing, graph.Omission{Path: item.Path, Reason: ExportIgnored})
		}
	}
	return missing
}

// declaredMissing returns what a download itself shows to be missing. That may not be all,
// since .gitattributes can leave itself out.
func declaredMissing(dir string, unpacked Unpacked) (missing []graph.Omission) {
	var submodules []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.Name() != ".gitattributes" && name != ".gitmodules" {
			return nil
		}
		content, _ := readWithin(dir, name, maxGitFileSize)
		for line := range strings.Lines(string(walk.Decode(content))) {
			key, value, _ := strings.Cut(line, "=")
			if words := strings.Fields(line); name == ".gitmodules" && strings.TrimSpace(key) == "path" {
				submodules = append(submodules, path.Clean(strings.Trim(value, " \t\r\n\"")))
			} else if i := slices.Index(words, ExportIgnored); i > 0 && words[0][0] != '#' {
				missing = append(missing, graph.Omission{Path: path.Join(path.Dir(name), words[0]), Reason: ExportIgnored, Detail: "a pattern in " + name})
			}
		}
		return nil
	})
	submodules = slices.Compact(slices.Sorted(slices.Values(submodules)))
	for _, name := range submodules {
		if _, err := os.Lstat(filepath.Join(dir, name)); err != nil && validName(name) {
			missing = append(missing, graph.Omission{Path: name + "/", Reason: walk.AbsentSubmodule})
		}
	}
	for _, name := range unpacked.Empty {
		if _, declared := slices.BinarySearch(submodules, name); !declared {
			missing = append(missing, graph.Omission{Path: name + "/", Reason: ExportIgnored, Detail: "an empty folder, which may also be a submodule"})
		}
	}
	for _, name := range unpacked.LeftOut {
		missing = append(missing, graph.Omission{Path: name, Reason: "link, " + Clashing})
	}
	return missing
}
