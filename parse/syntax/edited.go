package syntax

import "unsafe"

// ParseEdited parses edited, a copy of src of the same length in which what the
// grammar cannot read has been respelled. The tree has the text and the lines of src,
// which must not change while it is in use.
func (g *Grammar) ParseEdited(src, edited []byte) *Tree {
	t := g.Parse(edited)
	t.src = unsafe.String(unsafe.SliceData(src), len(src))
	return t
}

// Damage returns how many bytes did not parse. A made-up token counts as one.
func (t *Tree) Damage() int {
	total := 0
	for n := range t.Errors() {
		total += max(1, int(n.End()-n.Start()))
	}
	return total
}

// Before returns the source that precedes n.
func (n Node) Before() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.src[:n.Start()]
}
