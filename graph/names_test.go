package graph

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"testing"
)

// TestEveryValueHasAName reads the model's source, so that a constant added there without
// a name fails here and not in an answer.
func TestEveryValueHasAName(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "model.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]int{}
	for _, decl := range file.Decls {
		if block, ok := decl.(*ast.GenDecl); ok && block.Tok == token.CONST {
			values[fmt.Sprint(block.Specs[0].(*ast.ValueSpec).Type)] = len(block.Specs)
		}
	}
	for name, named := range map[string]int{
		"NodeKind": len(nodeKindNames), "EdgeKind": len(edgeKindNames), "Confidence": len(confidenceNames),
		"Reason": len(reasonNames),
	} {
		if named != values[name] {
			t.Errorf("%s has %d values and %d names", name, values[name], named)
		}
	}
}
