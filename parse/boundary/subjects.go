package boundary

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// The subject of a need says how it uses a name, where that chooses among provisions. A call's is the
// types of its arguments: `String,?,`.
const (
	unknownType = "?"
	setting     = "set"
	updating    = "get,set"
	making      = "new"
)

// The patterns of a getter that has a setter, of that setter, and of a type whose call only converts.
const (
	whenRead = "^$|get"
	whenSet  = setting
	whenMade = making
)

func subjectOf(r resolve.Resolver, kind graph.EdgeKind, at index.Expr) string {
	f := at.File
	switch {
	case kind == graph.References:
		if store := f.StoreTo(at.ID); store != nil && store.Value != 0 && store.Op == ir.NoOp {
			return setting
		} else if store != nil {
			return updating
		}
	case f.Rules.CallConverts && f.Exprs[at.ID].Kind == ir.New:
		return making
	case f.Rules.Overloading || f.Rules.SeparateMethodNames:
		var types strings.Builder
		for _, name := range r.ArgumentTypes(at) {
			types.WriteString(cmp.Or(name, unknownType) + ",")
		}
		return types.String()
	}
	return ""
}

// patternsOf returns the regular expressions of the arguments that an overload takes, the loosest
// first: by their number, and then by their very types.
func patternsOf(fn index.Def) [2]string {
	counted, typed := "^", "^"
	for _, p := range fn.File.ParamsOf(fn.ID) {
		times := ""
		switch {
		case p.Flags&ir.Receiver != 0:
			continue
		case p.Flags&ir.Variadic != 0:
			times = "*"
		case p.Flags&ir.Omittable != 0:
			times = "?"
		}
		counted += "([^,]+,)" + times
		typed += "((" + regexp.QuoteMeta(unknownType) + "|" + regexp.QuoteMeta(typeName(fn.File, p.Type)) + "),)" + times
	}
	return [2]string{counted + "$", typed + "$"}
}

// typeName returns the plain name of a written type.
func typeName(f *index.File, id ir.ExprID) string {
	for f.Exprs[id].Kind == ir.Apply {
		id = f.Exprs[id].X()
	}
	return f.LastName(id)
}
