package drawio

import (
	"slices"
	"strings"
)

// style is a cell's style: key=value pairs and bare names, in their order.
type style []string

func (c *cell) style() style { return strings.Split(c.get("style"), ";") }

func (s style) String() string { return strings.Join(s, ";") }

// get returns a key's value. The last one counts.
func (s style) get(key string) string {
	for _, entry := range slices.Backward(s) {
		if k, value, ok := strings.Cut(entry, "="); ok && k == key {
			return value
		}
	}
	return ""
}

// set gives a key a value, in its place if it has one. An empty value removes it.
func (s *style) set(key, value string) {
	if s.get(key) == value {
		return
	}
	holdsKey := func(entry string) bool { return strings.HasPrefix(entry, key+"=") }
	at := slices.IndexFunc(*s, holdsKey)
	if *s = slices.DeleteFunc(*s, holdsKey); value == "" {
		return
	}
	if at < 0 {
		if len(*s) == 0 || (*s)[len(*s)-1] != "" {
			*s = append(*s, "")
		}
		at = len(*s) - 1
	}
	*s = slices.Insert(*s, at, key+"="+value)
}

// merge sets each key=value of a style's text.
func (s *style) merge(text string) {
	for entry := range strings.SplitSeq(text, ";") {
		if key, value, ok := strings.Cut(entry, "="); ok {
			s.set(key, value)
		}
	}
}

// strip removes each key of a style's text.
func (s *style) strip(text string) {
	for entry := range strings.SplitSeq(text, ";") {
		if key, _, ok := strings.Cut(entry, "="); ok {
			s.set(key, "")
		}
	}
}

// bare reports whether the style names one that draws no box: a text, a group, a picture.
func (s style) bare() bool {
	return s.get("shape") == "image" || slices.ContainsFunc(s, func(name string) bool {
		return name == "text" || name == "edgeLabel" || name == "group" || name == "image"
	})
}

// isShape reports whether the cell is a vertex with a fill or an outline of its own.
func (c *cell) isShape() bool {
	if !c.isVertex() {
		return false
	}
	s := c.style()
	painted := func(key string) bool { return s.get(key) != "" && s.get(key) != "none" }
	return !s.bare() || painted("fillColor") || painted("strokeColor")
}

func (c *cell) isDrawn() bool { return c.isVertex() || c.isEdge() }

func (c *cell) isLabelled() bool { return c.isDrawn() && strings.TrimSpace(c.label) != "" }

// restyle changes a cell's style, and reports whether it differs.
func (c *cell) restyle(change func(*style)) bool {
	s := c.style()
	change(&s)
	return c.set("style", s.String())
}
