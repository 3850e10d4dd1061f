package boundary

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
)

// The subject of a need says how it uses a name, where that chooses among provisions. A call's is the
// types of its arguments, with a mark before each basic one: `=String,?,Card,`.
const (
	unknownType = "?"
	basicMark   = "="
	getting     = "get"
	setting     = "set"
	updating    = "get,set"
	making      = "new"
	onField     = "field" // the receiver is read from a field of a class
)

// The patterns of a getter, of a setter, and of a type whose call only converts.
const (
	whenRead = "^$|get|" + onField
	whenSet  = setting
	whenMade = making
)

// The patterns of a descriptor's method, and of its getter.
const (
	whenDirect       = "^$"
	whenReadDirectly = "^$|get"
)

func subjectOf(r resolve.Resolver, kind graph.EdgeKind, at index.Expr) string {
	f := at.File
	switch {
	case kind == graph.References:
		if store := f.StoreTo(at.ID); store != nil && store.Value != 0 && store.Op == ir.NoOp {
			return setting
		} else if store != nil {
			return updating
		} else if f.Exprs[at.ID].Kind == ir.Member && f.Rules.SeparateMethodNames { // it names no method
			return getting
		}
	case f.Rules.CallConverts && f.Exprs[at.ID].Kind == ir.New:
		return making
	case f.Rules.Overloading || f.Rules.SeparateMethodNames:
		var types strings.Builder
		for _, t := range r.ArgumentTypes(at) {
			types.WriteString(spell(t) + ",")
		}
		return types.String()
	}
	if isOnClassField(r, at) {
		return onField
	}
	return ""
}

func spell(t resolve.PlainType) string {
	if t.IsBasic {
		return basicMark + t.Name
	}
	return cmp.Or(t.Name, unknownType)
}

// overload is what tells a function from its namesakes.
type overload struct {
	signature string
	// patterns are the regular expressions of the arguments that it takes, the loosest first: by their
	// number, by types that are not ruled out, and by their very types.
	patterns [3]string
}

func overloadsOf(r resolve.Resolver, m resolve.Member) (all []overload) {
	if !m.Overloaded || len(m.Runs) < 2 {
		return nil
	}
	for i, fn := range m.Runs {
		o := overloadOf(r, fn)
		for j, earlier := range all {
			if earlier.signature == o.signature && m.Runs[j].File == fn.File { // so they are no variants of one
				o.signature += "#" + strconv.Itoa(i+1)
			}
		}
		all = append(all, o)
	}
	return all
}

func overloadOf(r resolve.Resolver, fn index.Def) overload {
	o, types := overload{signature: "(", patterns: [3]string{"^", "^", "^"}}, r.ParameterTypes(fn)
	for i, p := range fn.File.ParamsOf(fn.ID) {
		t, times := types[i], ""
		switch o.signature += fn.File.Str(p.TypeText) + ","; {
		case p.Flags&ir.Receiver != 0:
			continue
		case p.Flags&ir.Variadic != 0:
			times = "*"
		case p.Flags&ir.Omittable != 0:
			times = "?"
		}
		possible, very := "[^,]+", regexp.QuoteMeta(spell(t))
		switch {
		case t.Name == "":
			very = possible
		case t.IsOurs:
			possible = "[^," + basicMark + "][^,]*"
		case t.IsBasic && (!strings.HasSuffix(t.Name, "[]") || t.Name[0] >= 'a'):
			possible = very
			for _, from := range slices.Sorted(maps.Keys(fn.File.Rules.Primitives)) {
				if slices.Contains(fn.File.Rules.Primitives[from], t.Name) {
					possible += "|" + basicMark + "?" + regexp.QuoteMeta(from)
				}
			}
		}
		for level, takes := range [...]string{"[^,]+", possible, very} {
			if times == "*" { // it may be given as an array
				takes += `|[^,]+\[\]`
			}
			o.patterns[level] += "((" + regexp.QuoteMeta(unknownType) + "|" + takes + "),)" + times
		}
	}
	o.signature = strings.TrimSuffix(o.signature, ",") + ")"
	for level := range o.patterns {
		o.patterns[level] += "$"
	}
	return o
}
