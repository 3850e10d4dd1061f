package main

import (
	"cmp"
	"path"
	"slices"
)

// verdict is what a reported pair counts as. Of several for one pair, the greatest holds.
type verdict uint8

const (
	wrong verdict = iota
	unjudged
	accepted
	right
)

// judge returns the pair that a call stands for, and what it counts as.
func (t *truth) judge(c call) (pair, verdict) {
	if t.meansFile(c) {
		c.from.line = topLevel
	}
	p := pair{t.enclosing(c.from), c.to}
	// A line in a class's body that is in no function, such as a field's, stays as it is.
	callee := t.definitionAt(c.to)
	if callee != nil && (c.to.line <= callee.line || callee.kind == function) {
		p.callee = t.canonical(callee.place)
	}
	if other, ok := t.respelled[p]; ok && t.required[p] == nil {
		p = other
	}
	switch {
	case t.required[p] != nil:
		return p, right
	case t.acceptable[p]:
		return p, accepted
	case !t.compiled(place{c.from.file, cmp.Or(c.line, c.from.line)}):
		return p, unjudged
	case !t.compiled(c.to):
		if t.extensions[path.Ext(c.to.file)] {
			return p, unjudged
		}
		return p, wrong // a call into another language
	}
	if callee != nil && c.to.line > callee.line {
		callee = nil // a closure or a variable within it
	}
	if t.mayHaveMissed(c, p, callee) {
		return p, unjudged
	}
	return p, wrong
}

// meansFile reports whether a caller at line 1 is the file, and not a definition that starts there.
func (t *truth) meansFile(c call) bool {
	if c.from.line != 1 {
		return false
	}
	switch d := t.definitionAt(c.from); {
	case d == nil:
		return false
	case c.line != 0:
		return c.line > d.last
	default:
		return d.line > 1 && t.sitesIn[place{c.from.file, topLevel}] != nil
	}
}

// mayHaveMissed reports whether a pair that the truth lacks could be real all the same.
// The callee is nil if the call's target is no named definition.
func (t *truth) mayHaveMissed(c call, p pair, callee *definition) bool {
	var names []string
	if callee != nil {
		names = []string{callee.name, cmp.Or(t.named[p.callee], callee).name}
	}
	var spelled, settled, opaqueHere, valueHere bool
	for _, s := range t.sitesIn[p.caller] {
		if slices.Contains(names, s.name) {
			if s.opaque() {
				return true
			}
			spelled, settled = true, settled || s.class != reference
		}
		if s.opaque() && (c.line == 0 || c.line == s.line) {
			opaqueHere, valueHere = true, valueHere || s.class == value
		}
	}
	caller, language := t.named[p.caller], path.Ext(c.to.file)
	switch {
	case settled: // the compiler bound that name, to something else
		return false
	case callee == nil:
		return opaqueHere
	case caller != nil && p.caller != p.callee && slices.Contains(names, caller.name): // a method's link to its override
		return true
	case callee.kind == class && !spelled && (language == ".go" || language == ".rs"): // []T{{1}}, Self { x }
		return true
	}
	return valueHere && (t.referenced[p.callee] || slices.Contains(names, "__call__"))
}
