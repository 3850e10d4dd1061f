package observe

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// These are the names by which standard libraries put a path together, and take the slashes off its ends.
const (
	joiners  framework.Words = "join Join implode JoinPath"
	trimmers framework.Words = "trim ltrim rtrim strip lstrip rstrip Trim TrimLeft TrimRight"
)

func isAssembly(call term) bool {
	name := call.File.LastName(call.ID)
	return joiners.Has(name) || trimmers.Has(name)
}

// assembled returns the texts of a call that joins segments, or trims them. A slash too many does no harm to a URL.
//
//	implode("/", ["books", $slug, trim($path, "/")])
//	url.JoinPath(server.URL, "lockers", id)
func (o *observer) assembled(call term, depth int) []parts {
	var operands []term
	if callee := call.File.Exprs[call.File.Plain(call.expr().X())]; callee.Kind == ir.Member && !o.isLibrary(call.part(callee.X())) {
		operands = append(operands, call.part(callee.X()))
	}
	for _, id := range call.arguments() {
		operands = append(operands, call.part(id))
	}
	if trimmers.Has(call.File.LastName(call.ID)) && len(operands) > 0 {
		texts, _ := o.texts(operands[0], depth+1)
		return texts
	}
	isText := func(t term) bool { return t.expr().Kind == ir.String }
	if at := slices.IndexFunc(operands, isText); at >= 0 && len(operands) == 2 && len(operands[at].File.KeyText(operands[at].ID)) < 2 {
		if operands[at].File.KeyText(operands[at].ID) != "/" {
			return nil
		}
		operands = o.itemsOf(operands[1-at])
	} else if len(operands) < 2 {
		return nil
	}
	all := []parts{{framework.Stretch}}
	for i, segment := range operands {
		tails, cut := o.texts(segment, depth+1)
		if cut != 0 || len(all)*len(tails) > maxTexts || segment.expr().Kind == ir.Spread {
			tails = []parts{{framework.Stretch}}
		}
		if i == 0 {
			all = tails
			continue
		}
		var longer []parts
		for _, head := range all {
			for _, tail := range tails {
				longer = append(longer, head.followedBy(parts{"/"}).followedBy(tail))
			}
		}
		all = longer
	}
	return all
}

// isLibrary reports whether a term is a name that is imported from outside: the `url` of `url.JoinPath`.
func (o *observer) isLibrary(t term) bool {
	root, _ := chainOf(t.File, t.ID)
	x := t.File.Exprs[root]
	return t.File.IsImported(x) && len(o.Denotes(t.Expr).Items) == 0
}
