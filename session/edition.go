package session

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/walk"
	"github.com/trailmark-mcp/trailmark/session/config"
	"github.com/trailmark-mcp/trailmark/session/source"
)

// Checkout says what git knows of a folder. Either part may be empty.
type Checkout struct {
	Commit string
	// Origin is the remote of that name without credentials, and then the way down to the folder.
	Origin string
}

// Checkout returns that of a folder.
func (r *Registry) Checkout(options Options) (Checkout, error) {
	key, err := r.check(options)
	if err != nil {
		return Checkout{}, err
	}
	var c Checkout
	if id := source.Identify(key.root, r.bounds.allows); id.GitDir != "" {
		if c.Commit = r.head(key.root); id.Origin != "" {
			c.Origin = strings.TrimSuffix(id.Origin+"/"+id.Prefix, "/")
		}
	}
	return c, nil
}

// Digest returns that of the State which Analyze would give for a work tree, for the cost of reading its files.
func (r *Registry) Digest(ctx context.Context, options Options) (string, error) {
	key, err := r.check(options)
	if err != nil {
		return "", err
	}
	languages, err := parse.Select(key.language)
	if err != nil {
		return "", err
	}
	var digest string
	folder := source.NewFolder(key.root, r.bounds.allows, false)
	defer folder.Close()
	err = guarded(key.root, func() error {
		return folder.Scan(true, func(files walk.GitFS, _ *walk.Changes) error {
			code, err := parse.Digest(ctx, files, languages)
			digest = digestOf(code, config.Read(files, nil))
			return err
		})
	})
	return digest, err
}

// Digest is the same for two states that one program made of the same code and configuration.
func (s *State) Digest() string { return digestOf(s.result.Digest(), s.config) }

func digestOf(code ir.Hash, settings config.Files) string {
	sum := sha256.Sum256(fmt.Appendf(code[:], "%q %q %q", settings[config.EntrypointsFile], settings[config.LinksFile], settings[config.FlowsFile]))
	return hex.EncodeToString(sum[:])
}

// Boundary returns what the repository, which has a name, gives to others and takes from them.
func (s *State) Boundary(ctx context.Context, name string) (*graph.Boundary, error) {
	files, release, err := s.files()
	if err != nil {
		return nil, err
	}
	defer release()
	return s.result.Boundary(ctx, files, s.facts, s.codeGraph(), name)
}
