package drawio

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// The roles of a theme's colours.
const (
	bg = iota
	surface
	primary
	accent
	ink
	mutedInk
	success
	warning
	failure
	info
	roleCount
)

var roleNames = [roleCount]string{"bg", "surface", "primary", "accent", "text", "mutedText", "success", "warning", "error", "info"}

type theme struct {
	Option
	colours     [roleCount]string // the last four are fills
	font, width string
	routing     string
}

// DefaultTheme has the colours of draw.io's own palette.
const DefaultTheme = "research"

var themes = [...]theme{
	{Option{"research", "Research", "Pale blue and slate, for papers"},
		[...]string{"#FFFFFF", "#DAE8FC", "#2C3E50", "#6C8EBF", "#333333", "#666666", "#D5E8D4", "#FFF2CC", "#F8CECC", "#E1D5E7"}, "Arial", "1.5", orthogonal},
	{Option{"business", "Business", "Indigo, for reports and slides"},
		[...]string{"#FFFFFF", "#E0E7FF", "#312E81", "#6366F1", "#1E1B4B", "#64748B", "#D1FAE5", "#FEF3C7", "#FEE2E2", "#E0F2FE"}, "Helvetica", "1.5", orthogonal},
	{Option{"warm", "Warm", "Orange and brown, with curved edges"},
		[...]string{"#FFFBF5", "#FFEDD5", "#9A3412", "#EA580C", "#431407", "#78716C", "#ECFCCB", "#FDE68A", "#FECACA", "#FCE7F3"}, "Georgia", "2", curved},
	{Option{"cool", "Cool", "Teal and mint"},
		[...]string{"#F8FFFE", "#CCFBF1", "#134E4A", "#0D9488", "#042F2E", "#5B7083", "#BBF7D0", "#FEF9C3", "#FFE4E6", "#BAE6FD"}, "Verdana", "1.5", orthogonal},
	{Option{"dark", "Dark", "Light text and blue lines on a dark page"},
		[...]string{"#0D1117", "#161B22", "#58A6FF", "#79C0FF", "#E6EDF3", "#8B949E", "#12361F", "#45350B", "#4C1A1D", "#2E2250"}, "Helvetica", "1.5", orthogonal},
	{Option{"contrast", "High contrast", "Black on white, heavy lines, arcs at crossings"},
		[...]string{"#FFFFFF", "#FFFFFF", "#000000", "#0033CC", "#000000", "#404040", "#B3FFB3", "#FFFF66", "#FFB3B3", "#B3E0FF"}, "Arial", "2.5", orthogonal + jumps},
	{Option{"pastel", "Pastel", "Soft pinks, with curved edges"},
		[...]string{"#FFFAFB", "#FFE4E6", "#F472B6", "#C084FC", "#500724", "#86667A", "#DCFCE7", "#FEF9C3", "#FECDD3", "#E0F2FE"}, "Trebuchet MS", "1.5", curved},
	{Option{"forest", "Forest", "Greens"},
		[...]string{"#FAFDF7", "#DCFCE7", "#166534", "#65A30D", "#052E16", "#5F6F5A", "#BEF264", "#FEF08A", "#FED7AA", "#CFFAFE"}, "Georgia", "1.5", orthogonal},
	{Option{"violet", "Violet", "Lavender and purple"},
		[...]string{"#FDFCFF", "#EDE9FE", "#6D28D9", "#A855F7", "#2E1065", "#6B6585", "#D1FAE5", "#FEF3C7", "#FCE7F3", "#DBEAFE"}, "Helvetica", "1.5", orthogonal},
	{Option{"neutral", "Neutral", "Greys for print, with elbowed edges"},
		[...]string{"#FFFFFF", "#E5E5E5", "#171717", "#525252", "#0A0A0A", "#737373", "#F5F5F5", "#D4D4D4", "#A3A3A3", "#EDEDED"}, "Helvetica", "1", elbowed},
}

// colourKeys are the keys that hold colours, each with the role that it most likely means
// where a theme has one colour for two roles.
var colourKeys = [...]struct {
	key  string
	role int
}{
	{"fillColor", surface}, {"gradientColor", surface}, {"swimlaneFillColor", bg}, {"strokeColor", primary},
	{"separatorColor", primary}, {"fontColor", ink}, {"labelBackgroundColor", bg}, {"labelBorderColor", primary},
}

// roleOf returns the role that a colour has in the theme, or -1.
func (t theme) roleOf(value string, likely int) int {
	c, ok := parseColour(value)
	switch {
	case !ok:
		return -1
	case t.colours[likely] == c.String():
		return likely
	}
	return slices.Index(t.colours[:], c.String())
}

// from returns the step that turns a page in the source theme into one in t. Colours of
// no role stay, and a plain shape with none gets the theme's.
func (t theme) from(source theme) step {
	return func(p *page, touched func(*cell)) {
		background := p.model.get("background")
		if unset := background == "" || background == "none"; unset && t.colours[bg] != white.String() || source.roleOf(background, bg) == bg {
			p.model.set("background", t.colours[bg])
		}
		for _, c := range p.cells {
			if c.isDrawn() && c.restyle(func(s *style) { t.paint(c, s, source) }) {
				touched(c)
			}
		}
	}
}

func (t theme) paint(c *cell, s *style, source theme) {
	for _, k := range colourKeys {
		if role := source.roleOf(s.get(k.key), k.role); role >= 0 {
			s.set(k.key, t.colours[role])
		}
	}
	supply := func(key string, role int) {
		if cmp.Or(s.get(key), "default") == "default" {
			s.set(key, t.colours[role])
		}
	}
	if c.isEdge() || c.isShape() && !s.bare() {
		supply("strokeColor", primary)
		s.set("strokeWidth", t.width)
	}
	if c.isShape() && !s.bare() {
		supply("fillColor", surface)
	}
	if c.isEdge() {
		s.merge(t.routing)
	}
	if c.isLabelled() {
		supply("fontColor", ink)
		if c.isEdge() || slices.Contains(*s, "edgeLabel") { // theirs is white by default
			supply("labelBackgroundColor", bg)
		}
	}
	s.set("fontFamily", t.font)
}

// describe tells a model how to draw in the theme.
func (t theme) describe() string {
	var b strings.Builder
	for role, name := range roleNames {
		fmt.Fprintf(&b, "%s %s, ", name, t.colours[role])
	}
	return "Use only these colours: " + b.String() + "where success, warning, error and info are fills. " +
		fmt.Sprintf(`Set background="%s" on mxGraphModel. An ordinary shape has fillColor=%s;strokeColor=%s;fontColor=%s;fontFamily=%s;strokeWidth=%s. `,
			t.colours[bg], t.colours[surface], t.colours[primary], t.colours[ink], t.font, t.width) +
		"An edge has the same stroke and font, and " + strings.ReplaceAll(t.routing, "elbow=;", "")
}
