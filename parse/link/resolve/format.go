package resolve

import (
	"regexp"
	"strconv"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// Each placeholder has a group for the position of its value, if it names one, and a group for
// all that changes how the value is written.
var placeholders = map[ir.FormatStyle]*regexp.Regexp{
	ir.Percents: regexp.MustCompile(`%%|%(?:\[?(\d+)[\]$])?(?:[sdv]|([^%a-zA-Z]*[a-zA-Z]))`),
	ir.Braces:   regexp.MustCompile(`\{\{|\}\}|\{(\d*)([^{}]*)\}`),
}

// formatted fills the placeholders of a format: `Sprintf("/%s", id)`, `"/{}".format(id)`.
func (w *wording) formatted(f *index.File, id ir.ExprID, style ir.FormatStyle) []Text {
	x := f.Exprs[id]
	args := f.List(x.Items())
	if callee := f.Exprs[x.X()]; callee.Kind == ir.Member && w.isText(f, callee.X()) {
		args = append([]ir.ExprID{callee.X()}, args...)
	}
	if len(args) == 0 {
		return hole(f, id)
	}
	return w.filled(f, id, args[0], style, args[1:])
}

// filled returns the texts of an expression that puts values in a format.
func (w *wording) filled(f *index.File, whole, format ir.ExprID, style ir.FormatStyle, values []ir.ExprID) (all []Text) {
	for _, text := range w.texts(f, format) {
		filled, used := w.fill(f, text, style, values)
		if !used && len(values) > 0 { // its placeholders are of another style
			return hole(f, whole)
		}
		all = w.add(all, filled...)
	}
	return all
}

// isText reports whether an expression is a string, and not a number, a class or a module.
func (w *wording) isText(f *index.File, id ir.ExprID) bool {
	return w.eval(f, id).Any(func(v *value.Value) bool {
		return v.Kind == value.Constant && !v.Is(value.Numeric) || v.IsBuiltin(f.Rules.String) && v.Kind == value.Instance
	})
}

// fill puts values in one format, and reports whether it had any placeholder or hole.
func (w *wording) fill(f *index.File, format Text, style ir.FormatStyle, values []ir.ExprID) (filled []Text, used bool) {
	filled = constant("")
	next := 0
	for _, p := range format {
		if p.Hole.File != nil { // it may hold placeholders, which would take some of the values
			filled, used, next = w.followedBy(filled, []Text{{p}}), true, len(values)
			continue
		}
		start := 0
		for _, m := range placeholders[style].FindAllStringSubmatchIndex(p.Constant, -1) {
			group := func(n int) string { return p.Constant[max(m[2*n], 0):max(m[2*n+1], 0)] }
			shown := hole(f, 0)
			if whole := group(0); len(whole) == 2 && whole[0] == whole[1] {
				shown = constant(whole[:1])
			} else {
				if position, err := strconv.Atoi(group(1)); err == nil {
					next = position - index.OneIf(style == ir.Percents)
				}
				if next >= 0 && next < len(values) && group(2) == "" && f.Exprs[values[next]].Kind != ir.Pair {
					shown = w.texts(f, values[next])
				}
				if used = true; style == ir.Percents || group(2) == "" || group(2)[0] == ':' || group(2)[0] == '!' {
					next++
				}
			}
			filled, start = w.followedBy(w.followedBy(filled, constant(p.Constant[start:m[0]])), shown), m[1]
		}
		filled = w.followedBy(filled, constant(p.Constant[start:]))
	}
	return filled, used
}
