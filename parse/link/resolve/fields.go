package resolve

import (
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// fillFields sends the functions of an object that is returned to the fields of the type that it is returned as.
//
//	interface Session { leave: () => void }
//	function open(): Session { return { leave: () => { … } } }
func (e *flows) fillFields(literal index.Def) {
	f := literal.File
	if f.Places[f.Literals[literal.ID]].Kind != index.InReturn {
		return
	}
	var types value.Set
	for _, en := range index.InScope(f.Members, literal.Decl().Body) {
		b := &f.AllBinds[en.Bind]
		if b.Kind != ir.Define || b.Flags&(ir.Getter|ir.Setter) != 0 {
			continue
		}
		if types == nil {
			types = value.Present(e.types.expectedOfLiteral(literal).Filter((*value.Value).IsOurs))
		}
		for _, t := range types {
			e.storeMember(t, f.Str(b.Name), e.outflow(f, b.Value, true))
		}
	}
}
