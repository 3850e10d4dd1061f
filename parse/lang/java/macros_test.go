package java

import (
	"slices"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

func TestMacroAppliesOnlyWhereItsModuleIsMeant(t *testing.T) {
	var macros ir.Macros
	macros.Add(ir.MacroRule{Name: "Read", Module: "gen", Effect: ir.Getters})
	for src, want := range map[string]bool{
		"import gen.Read; @Read class A { int size; }":     true,
		"import gen.more.*; class A { @Read int size; }":   true,
		"@gen.Read class A { int size; }":                  true,
		"import general.Read; @Read class A { int size; }": false,
		"import gen.Other; @Other class A { int size; }":   false,
	} {
		f := expanding(macros)("A.java", []byte(src))
		if got := slices.ContainsFunc(f.Decls, func(d ir.Decl) bool { return f.Str(d.Name) == "getSize" }); got != want {
			t.Errorf("%s: has a getter: %v", src, got)
		}
	}
}
