package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/encoding/graphjson"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Metadata is scan-metadata.json, apart from its options and its long list of inputs.
type Metadata struct {
	SchemaVersion  int      `json:"schema_version"`
	CreatedAt      string   `json:"created_at"` // RFC 3339, in UTC
	RepoPath       string   `json:"repo_path"`
	Language       string   `json:"language"`
	PreanalysisRan bool     `json:"preanalysis_ran"`
	Augmentations  []string `json:"augmentations"`
	Version        string   `json:"trailmark_version"`
	Build          string   `json:"build"`
	Saved          bool     `json:"saved"`                // by request, so never pruned
	Frozen         bool     `json:"frozen,omitempty"`     // not of the work tree, so never the newest
	Commit         string   `json:"commit,omitempty"`     // the revision, if it is of one
	Unverified     bool     `json:"unverified,omitempty"` // copied from a snapshot that we have no record of
	NotesRevision  string   `json:"notes_revision,omitempty"`
	// Configuration holds the text of the files that steered the graph, by path.
	Configuration map[string]string `json:"configuration,omitempty"`
}

// Created returns CreatedAt as a time, or the zero time if it is not one.
func (m Metadata) Created() time.Time {
	t, _ := time.Parse(time.RFC3339Nano, m.CreatedAt)
	return t
}

// metadataFile is the whole of scan-metadata.json.
type metadataFile struct {
	Metadata
	Options struct {
		Language string `json:"language"`
	} `json:"options"`
	Inputs map[string]ir.Hash `json:"inputs"` // SHA-256 by path, of the files that the graph was built from
}

func newMetadataFile(m Metadata, inputs []ir.Input) metadataFile {
	file := metadataFile{Metadata: m, Inputs: make(map[string]ir.Hash, len(inputs))}
	file.Options.Language = m.Language
	for _, input := range inputs {
		if input.Skipped == "" {
			file.Inputs[input.Path] = input.Hash
		}
	}
	return file
}

const maxMetadataSize = 256 << 20

// readMetadata reads the metadata of the snapshot called name, which need not be trusted.
func readMetadata(snapshots *os.Root, name string) (metadataFile, error) {
	var file metadataFile
	f, _, err := openRegular(snapshots, filepath.Join(name, metadataName))
	if err != nil {
		return file, err
	}
	defer func() { _ = f.Close() }()
	err = json.NewDecoder(io.LimitReader(f, maxMetadataSize)).Decode(&file)
	switch {
	case file.SchemaVersion > graphjson.SchemaVersion:
		return file, fmt.Errorf("%w: its schema_version is %d, and this build reads %d; upgrade trailmark",
			graphjson.ErrNewerFormat, file.SchemaVersion, graphjson.SchemaVersion)
	case err != nil:
		return file, fmt.Errorf("%s: %w", metadataName, err)
	case file.SchemaVersion < 1:
		return file, errors.New(metadataName + " has no schema_version")
	}
	return file, nil
}

// openRegular opens a file that is no symbolic link, and that no read can wait on.
func openRegular(root *os.Root, name string) (*os.File, os.FileInfo, error) {
	info, err := root.Lstat(name)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is missing or unreadable", filepath.Base(name))
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", filepath.Base(name))
	}
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return f, info, err
}
