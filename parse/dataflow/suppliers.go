package dataflow

import (
	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// A framework may give a parameter the result of another function, whose own parameters it fills from the request:
//
//	def search(paging = Depends(read_paging)): ...

// supplierOf returns the key of that function, or zero, and sees that it is read.
func (d *reader) supplierOf(p ir.Param) uint64 {
	if d.book.merged.Suppliers == "" {
		return 0
	}
	notes, typ := []index.Expr{{File: d.file, ID: p.Default}}, index.Expr{File: d.file, ID: p.Type}
	if definition, ok := d.definitionOf(d.file, p.Type); ok {
		typ = definition
	}
	if f, x := typ.File, typ.File.Exprs[typ.ID]; x.Kind == ir.Index && f.Exprs[x.Y()].Kind == ir.Tuple {
		for _, note := range f.List(f.Exprs[x.Y()].Items()) {
			notes = append(notes, index.Expr{File: f, ID: note})
		}
	}
	for _, note := range notes {
		f, x := note.File, note.File.Exprs[note.ID]
		if x.Kind != ir.Call || x.B == 0 || !d.book.merged.Suppliers.Has(f.LastName(note.ID)) {
			continue
		}
		for _, s := range d.Denotes(index.Expr{File: f, ID: f.Unnamed(f.List(x.Items())[0])}).Items {
			if _, isVariable := s.Bind(); !isVariable && s.Def.Decl().Kind == ir.Function {
				d.bodies[d.in].calls = append(d.bodies[d.in].calls, call{targets: []target{targetOf(s.Def)}})
				return s.Def.Key()
			}
		}
	}
	return 0
}

// supply adds to an input of the function at hand what its supplier, which may be nil, makes of the request.
func (r *run) supply(number int, supplier *function) {
	if supplier == nil || supplier.outcome == nil {
		return
	}
	r.here.line = int32(r.body.parameters[number-1].line) - int32(r.def.Decl().Span.Line)
	inputs := make([]operand, len(supplier.body.parameters)+1)
	for i, p := range supplier.body.parameters {
		if p.holds != 0 && p.flags&(ir.Variadic|ir.KeywordRest) == 0 {
			inputs[i+1].value = whole(slotOf(p.holds), nil).passed(r.here)
		}
	}
	given := substitution{r, inputs, graph.Inferred}.value(supplier.outcome.result)
	if given.hasTaints() && !r.body.parameters[number-1].isPlain {
		r.starts[number] = join(r.starts[number], given)
	}
}
