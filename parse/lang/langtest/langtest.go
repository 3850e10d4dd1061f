// Package langtest reads facts for the tests of front ends.
package langtest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Decl returns the first declaration of a name.
func Decl(t *testing.T, f *ir.File, name string) (ir.DeclID, *ir.Decl) {
	t.Helper()
	return first(t, f, name, func(*ir.Decl) bool { return true })
}

// Node returns the first declaration of a name that becomes a node.
func Node(t *testing.T, f *ir.File, name string) (ir.DeclID, *ir.Decl) {
	t.Helper()
	return first(t, f, name, (*ir.Decl).IsNode)
}

func first(t *testing.T, f *ir.File, name string, fits func(*ir.Decl) bool) (ir.DeclID, *ir.Decl) {
	t.Helper()
	i := slices.IndexFunc(f.Decls, func(d ir.Decl) bool { return f.Str(d.Name) == name && fits(&d) })
	if i < 0 {
		t.Fatalf("no declaration of %s", name)
	}
	return ir.DeclID(i), &f.Decls[i]
}

// Places lists the sites of a kind as name@line:column.
func Places(f *ir.File, kind ir.SiteKind) []string {
	var found []string
	for _, site := range f.Sites {
		if x := site.Expr; site.Kind == kind {
			if f.Exprs[x].Kind == ir.Cast {
				x = f.Exprs[x].Y()
			}
			found = append(found, fmt.Sprintf("%s@%d:%d", f.LastName(x), site.Span.Line, site.Span.Col))
		}
	}
	return found
}

// Owners lists the sites of a kind as owner>name, sorted.
func Owners(f *ir.File, kind ir.SiteKind) string {
	var found []string
	for _, s := range f.Sites {
		if s.Kind == kind {
			found = append(found, f.Str(f.Decls[f.NodeAround(s.Scope)].Name)+">"+f.LastName(s.Expr))
		}
	}
	slices.Sort(found)
	return strings.Join(found, " ")
}
