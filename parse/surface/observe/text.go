package observe

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/resolve"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// maxTexts bounds the strings that one argument is found to be.
const maxTexts = 8

// parts is a text, as Thing.Parts has it.
type parts []string

var unknownText = parts{"", ""}

// isKnown reports whether any of a text is constant.
func (p parts) isKnown() bool {
	return len(p) == 1 || slices.ContainsFunc(p, func(part string) bool { return part != "" })
}

func (p parts) isEmpty() bool { return len(p) == 1 && p[0] == "" }

func (p parts) followedBy(tail parts) parts {
	whole := slices.Concat(p, tail[1:])
	whole[len(p)-1] += tail[0]
	return whole
}

// texts returns the strings that a term may be, and the bounds that left some out.
func (o *observer) texts(t term, depth int) (all []parts, cut value.Bound) {
	if o.inWrappers && depth < 4*maxSteps {
		if all := o.byParts(t, depth); all != nil {
			return all, 0
		}
	}
	answer := o.TextOf(t.Expr)
	cut = answer.Cut
	for _, text := range answer.Items {
		wholes := []parts{{""}}
		for _, p := range text {
			tails := []parts{{p.Constant}}
			if p.Hole.File != nil {
				var inner value.Bound
				tails, inner = o.filled(term{p.Hole, t.assumed}, t, depth+len(text)-1)
				cut |= inner
			}
			wholes = o.extended(wholes, tails, term{p.Hole, t.assumed})
			wholes = wholes[:min(len(wholes), maxTexts+1)]
		}
		all = append(all, wholes...)
	}
	if all = slices.CompactFunc(all, slices.Equal); len(all) > maxTexts {
		return all[:maxTexts], cut | value.TooManyValues
	}
	return all, cut
}

// extended puts each of some tails after each of some heads. They are the texts of a hole, if that has a File.
func (o *observer) extended(heads, tails []parts, hole term) (all []parts) {
	for _, head := range heads {
		startsSegment := o.inWrappers && strings.HasSuffix(head[len(head)-1], "/")
		for _, tail := range tails {
			if startsSegment && hole.File != nil && hole.expr().Kind != ir.String && tail.isEmpty() && !o.isOmitted(hole) { // a default says nothing of its value
				tail = unknownText
			}
			if tail[len(tail)-1] != "" || len(tail) > 1 && !tail.isKnown() {
				o.endsOpen = startsSegment && !tail.isKnown() && hole.File != nil && hasWord(hole.name(), urlWords)
			}
			all = append(all, head.followedBy(tail))
		}
	}
	return all
}

// filled returns what stands in a hole of the text of a term: what is assumed of it, else the
// constants that flow there. Within a longer text, several that flow there say too little.
func (o *observer) filled(hole, within term, depth int) ([]parts, value.Bound) {
	if hole.ID == 0 || depth > 4*maxSteps {
		return []parts{unknownText}, 0
	}
	if defined := o.followed(hole, 0); hole.assumed != nil && defined.Expr != hole.Expr {
		return o.texts(defined, depth+maxSteps/2)
	}
	if o.inWrappers {
		if found := o.unwrapped(hole, depth); slices.ContainsFunc(found, parts.isKnown) {
			return found, 0
		}
	}
	if o.inRequest {
		computed := o.computed(hole, depth)
		if hole.expr().Kind == ir.Member && slices.ContainsFunc(computed, parts.isEmpty) { // a default, which says nothing of its value
			return append(slices.DeleteFunc(computed, parts.isEmpty), unknownText), 0
		} else if slices.ContainsFunc(computed, parts.isKnown) {
			return computed, 0
		}
	}
	var constants []parts
	values := o.TypeOf(hole.Expr).Items
	for _, v := range values {
		if v.Kind != resolve.ConstantType || depth > 0 && v.Inferred && (len(values) > 1 || o.inWrappers && o.followed(hole, 0).expr().Kind == ir.Argument) {
			constants = nil
			break
		}
		constants = append(constants, parts{v.Name})
	}
	switch {
	case constants != nil && !isMedley(values):
		return constants, 0
	case hole.expr().Kind == ir.Member && hole.Expr != within.Expr: // its field's initialiser may tell
		return o.texts(hole, depth+maxSteps)
	}
	return []parts{unknownText}, 0
}

// isMedley reports whether the constants that flow somewhere are too unlike to be alternatives for one purpose: numbers with
// words, as when a table of settings is read by a key that is not known.
func isMedley(values []resolve.Type) bool {
	var numbers, words bool
	for _, v := range values {
		if v.Kind == resolve.ConstantType && v.Inferred && v.Name != "" {
			isNumber := strings.Trim(v.Name, "-.0123456789") == ""
			numbers, words = numbers || isNumber, words || !isNumber
		}
	}
	return numbers && words
}
