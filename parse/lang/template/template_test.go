package template_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

func TestFactsLieWhereTheTemplateHasThem(t *testing.T) {
	const src = "text\n  <price-tag>\n{{ total | money }}\n{{ broken"
	p := template.New([]byte(src))
	piece := func(text string) (int, int) { return strings.Index(src, text), strings.Index(src, text) + len(text) }
	p.Glue("\n\n\n\n\nhidden;")
	p.Copy(piece("money"))
	p.Glue("(")
	p.Copy(piece("total"))
	p.Glue(");")
	start, end := piece("price-tag")
	p.Respell("PriceTag", start, end)
	p.Glue("();")
	p.Diagnose(strings.Index(src, "{{ broken"), "unclosed")
	f := p.Lower(ecmascript.JavaScript.Lower, "a.js")

	names := map[string][2]uint32{}
	for id, x := range f.Exprs {
		if x.Kind == ir.Name {
			line, col := f.LineCol(f.Positions[id])
			names[f.LastName(ir.ExprID(id))] = [2]uint32{line, col}
		}
	}
	if want := map[string][2]uint32{"hidden": {}, "money": {3, 11}, "total": {3, 3}, "PriceTag": {2, 3}}; !reflect.DeepEqual(names, want) {
		t.Errorf("names are at %v, want %v", names, want)
	}
	if got, want := f.Sites[len(f.Sites)-1].Span, (ir.Span{Line: 2, Col: 3, EndLine: 2, EndCol: 12}); got != want {
		t.Errorf("the tag is at %v, want %v", got, want)
	}
	if d := f.Diagnostics; len(d) != 1 || d[0].Line != 4 || f.Str(d[0].Message) != "unclosed" {
		t.Errorf("diagnostics: %v", d)
	}
}

// A table that gains a place must have it moved too.
func TestEveryPlaceIsMoved(t *testing.T) {
	const code = "'use server'\nimport a from 'a'\nexport function f(x) { if (x) x.y = a(x) }"
	p := template.New([]byte(code))
	p.Glue(strings.Repeat("\n", 100))
	p.Copy(0, len(code))
	got, want := p.Lower(ecmascript.JavaScript.Lower, "a.js"), ecmascript.JavaScript.Lower("a.js", []byte(code))
	for field, table := range reflect.ValueOf(*want).Fields() {
		if moved := reflect.ValueOf(*got).FieldByIndex(field.Index); !reflect.DeepEqual(moved.Interface(), table.Interface()) {
			t.Errorf("%s is %v, want %v", field.Name, moved, table)
		}
	}
}
