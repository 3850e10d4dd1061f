package dataflow

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Calls that are spelled alike, and ask for something by its name, give the same thing. So a test of one holds for the next:
//
//	if (isName(param("user"))) remove(param("user"));

// noteRepeats gives each set of such calls in a function one variable.
func (d *reader) noteRepeats(function index.Def) {
	f, calls := d.file, d.bodies[function.ID].calls
	var first map[uint64]*call
	for i := range calls {
		c := &calls[i]
		if c.at == 0 || !asksByName(f, c.at) {
			continue
		} else if first == nil {
			first = map[uint64]*call{}
		}
		spelling := spellingHash(f, c.at, 0)
		if earlier := first[spelling]; earlier == nil {
			first[spelling] = c
		} else if c.repeat = earlier.repeat; c.repeat == nil {
			c.repeat = &variable{owner: function.ID}
			earlier.repeat = c.repeat
		}
	}
}

// asksByName reports whether the first argument of a call is a string, and the rest are constants.
func asksByName(f *index.File, id ir.ExprID) bool {
	args := f.List(f.Exprs[id].Items())
	return f.Exprs[id].Kind == ir.Call && len(args) > 0 && f.Exprs[args[0]].Kind == ir.String && !slices.ContainsFunc(args, func(arg ir.ExprID) bool {
		return f.Exprs[arg].Kind != ir.String && f.Exprs[arg].Kind != ir.Scalar
	})
}

// repeated returns the result of a call, with what tests have shown of it since the first that is like it.
func (r *run) repeated(c *call, result operand) operand {
	if c.repeat == nil || r.now == nil || result.at.cell != 0 || result.proof != nil || len(result.get().taints) == 0 || result.parts != nil {
		return result
	}
	i := r.cellOf(c.repeat)
	if r.starts[i] == nil {
		r.starts[i] = result.value
	}
	known := r.readCell(i)
	if !coversAll(r.starts[i].taints, result.taints) { // something has changed what it gives
		return result
	} else if known.value == r.starts[i] {
		known.value = result.value // whose way is that of this call
	}
	return operand{value: known.value, at: known.at.view()}
}
