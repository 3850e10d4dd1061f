package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// cases returns an assumption for each row of the table that gives a test one of its parameters.
//
//	@pytest.mark.parametrize("method, path", [("GET", "/a"), ("PUT", "/b")])
//	it.each(["/a", "/b"])("is served", path => …)
func (o *observer) cases(test index.Def, parameter int) []*assumption {
	f := test.File
	if !test.IsTest() {
		return nil
	}
	tables := f.List(test.Decl().Decorators)
	if p := f.Places[f.Literals[test.ID]]; p.Kind == index.InExpr && f.Exprs[p.Row].Kind == ir.Call {
		tables = []ir.ExprID{f.Exprs[p.Row].X()}
	}
	for _, id := range tables {
		call := plainTerm(f, id)
		if kind := call.expr().Kind; kind != ir.Call && kind != ir.New || !o.watcher.IsTable(o.language, f.LastName(id)) || len(call.arguments()) == 0 {
			continue
		}
		if columns, table := o.columnsOf(test, call); slices.Contains(columns, parameter) {
			return o.casesIn(test, columns, table)
		}
	}
	return nil
}

// columnsOf returns the table of a call, and the parameter for each of its columns: those that it names, or else all.
func (o *observer) columnsOf(test index.Def, call term) (columns []int, table term) {
	f, args, params := call.File, call.arguments(), call.File.ParamsOf(test.ID)
	if len(args) == 1 {
		for i := range params {
			if params[i].Flags&ir.Receiver == 0 {
				columns = append(columns, i)
			}
		}
		return columns, call.part(f.Unnamed(args[0]))
	}
	names := strings.Split(f.KeyText(args[0]), ",")
	if items := o.itemsOf(call.part(args[0])); items != nil {
		names = nil
		for _, item := range items {
			names = append(names, item.File.KeyText(item.ID))
		}
	}
	for _, name := range names {
		columns = append(columns, slices.IndexFunc(params, func(p ir.Param) bool { return f.Str(p.Name) == strings.TrimSpace(name) }))
	}
	return columns, call.part(f.Unnamed(args[1]))
}

func (o *observer) casesIn(test index.Def, columns []int, table term) (rows []*assumption) {
	f, parameters := test.File, o.forwarderOf(test).parameters
	for _, row := range o.itemsOf(table) {
		cells := []term{row}
		if kind := row.expr().Kind; kind == ir.Tuple || kind == ir.Literal || kind == ir.Call && o.watcher.IsTable(o.language, row.File.LastName(row.ID)) {
			cells = nil
			for _, cell := range row.arguments() {
				cells = append(cells, row.part(cell))
			}
		}
		var assumed *assumption
		for i, column := range columns[:min(len(columns), len(cells))] {
			if id, isUsed := parameters[column]; isUsed {
				assumed = &assumption{index.Expr{File: f, ID: id}, cells[i], assumed}
			}
		}
		if assumed != nil {
			rows = append(rows, assumed)
		}
	}
	return rows
}
