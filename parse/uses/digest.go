package uses

import (
	"encoding/binary"
	"hash/fnv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// digester hashes what the symbols of a file are declared as, without positions. Notes store
// the hashes, so they are the same in every process.
type digester struct {
	*index.File
	known map[ir.ExprID]uint64
}

func digest(text string, parts ...uint64) uint64 {
	bytes := []byte(text)
	for _, part := range parts {
		bytes = binary.LittleEndian.AppendUint64(bytes, part)
	}
	hash := fnv.New64a()
	_, _ = hash.Write(bytes) // a hash never fails
	return hash.Sum64()
}

// symbol hashes the name, the type and the first value of a symbol.
func (d *digester) symbol(s index.Symbol) uint64 {
	if bind, ok := s.Bind(); ok {
		b := &d.AllBinds[bind]
		return digest(s.Name(), d.expr(b.Type), d.expr(b.Value))
	}
	return digest(s.Name(), s.Def.Decl().BodyHash, d.expr(s.Def.Decl().Type))
}

func (d *digester) expr(id ir.ExprID) uint64 {
	if id == 0 {
		return 0
	}
	hash, ok := d.known[id]
	if !ok {
		if hash = d.exprOnce(d.Exprs[id]); d.known == nil {
			d.known = map[ir.ExprID]uint64{}
		}
		d.known[id] = hash
	}
	return hash
}

func (d *digester) exprOnce(x ir.Expr) uint64 {
	text, parts := "", []uint64{uint64(x.Kind)<<8 | uint64(x.Op)}
	items := func() {
		for _, item := range d.List(x.Items()) {
			parts = append(parts, d.expr(item))
		}
	}
	switch x.Kind {
	case ir.Name, ir.Builtin, ir.String:
		text = d.Str(ir.Str(max(x.A, 0)))
	case ir.Member, ir.Path:
		text, parts = d.Str(ir.Str(x.B)), append(parts, d.expr(x.X()))
	case ir.Scalar:
		text = d.Str(ir.Str(x.B))
	case ir.Integer:
		parts = append(parts, uint64(x.A))
	case ir.Imported:
		text = d.Str(d.Imports[x.A].Path)
	case ir.Declared:
		if decl := &d.Decls[x.A]; decl.IsNode() { // it has a hash of its own
			text = d.Str(decl.Name)
		} else {
			parts = append(parts, decl.BodyHash)
		}
	case ir.Call, ir.New, ir.Apply, ir.Payload:
		parts = append(parts, d.expr(x.X()))
		items()
	case ir.Literal, ir.Text, ir.Tuple, ir.Union:
		items()
	case ir.Pair, ir.Index, ir.Binary, ir.Cast:
		parts = append(parts, d.expr(x.X()), d.expr(x.Y()))
	case ir.Part:
		parts = append(parts, d.expr(x.X()), uint64(x.B))
	case ir.Spread, ir.Elem, ir.Key, ir.Await, ir.Unary, ir.Narrowed, ir.Excluded, ir.Guarded, ir.TypeOf, ir.Meta:
		parts = append(parts, d.expr(x.X()))
	}
	return digest(text, parts...)
}
