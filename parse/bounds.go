package parse

import (
	"bytes"
	"fmt"
	"time"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/worker"
)

// The limits on one file, as ai-docs/limits.md states them.
const (
	maxSize       = 10 << 20
	maxForcedSize = 64 << 20
	// A larger file goes to a worker in any language. Within the process nothing can stop a
	// parser, so only the size of its input bounds its stack, memory and time.
	maxInProcessSize = 256 << 10
	// Manifests are always parsed in process, by libraries that recurse for each bracket or
	// compare each key with all others. No ! line lifts these, since a repository can ship one.
	maxManifestSize  = 1 << 20
	maxManifestItems = 30_000

	// The linker runs in process too. Each lookup climbs the scopes, and each node's id
	// repeats the names around it, so past these a small file would take quadratic work.
	maxScopeDepth    = 4096
	maxQualifiedName = 16 << 10
)

var limits = worker.Limits{Time: 20 * time.Second, TimePerMiB: 5 * time.Second, Memory: 1280 << 20}

// manifestItems bounds the depth of JSON and the keys of TOML, whatever their strings and comments hold.
func manifestItems(text []byte) int {
	return bytes.Count(text, []byte("[")) + bytes.Count(text, []byte("{")) + bytes.Count(text, []byte("="))
}

// excess says how facts nest past what the linker is given, if they do.
func excess(facts *ir.File) string {
	type level struct{ depth, name int32 }
	levels := make([]level, len(facts.Scopes))
	for i := 1; i < len(levels); i++ {
		scope := facts.Scopes[i]
		d, l := &facts.Decls[scope.Decl], levels[scope.Parent]
		if l.depth++; d.Body == ir.ScopeID(i) {
			l.name += int32(len(facts.Str(d.Name)))
		}
		switch levels[i] = l; {
		case l.depth > maxScopeDepth:
			return fmt.Sprintf("over %d blocks lie within each other, from line %d on", maxScopeDepth, max(d.Span.Line, 1))
		case l.name > maxQualifiedName:
			return fmt.Sprintf("the name at line %d, with those around it, is over %d KiB", d.Span.Line, maxQualifiedName>>10)
		}
	}
	return ""
}
