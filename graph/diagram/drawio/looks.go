package drawio

import (
	"slices"
	"strconv"
)

// look is an option that sets style keys, each text for one kind of cell. An empty value
// removes its key.
type look struct {
	Option
	shapes, edges, drawn, labelled string
	computed                       func(s *style, before style) // runs after the keys are set, on the same cells
	step                           step                         // for one that moves things
}

const (
	orthogonal = "edgeStyle=orthogonalEdgeStyle;elbow=;curved=0;"
	curved     = "edgeStyle=orthogonalEdgeStyle;elbow=;curved=1;"
	elbowed    = "edgeStyle=elbowEdgeStyle;curved=0;"
	jumps      = "jumpStyle=arc;jumpSize=10;"

	// A pack starts from noEffects, so that it does not show the one before it.
	noEffects = "shadow=0;glass=0;sketch=0;comic=;jiggle=;curveFitting=;fillStyle=;hachureGap=;fillWeight=;fillOpacity=;gradientColor=;gradientDirection=;"
	smooth    = "shadow=0;sketch=0;comic=;jiggle=;curveFitting=;"
	square    = "rounded=0;arcSize=;absoluteArcSize=;"
	sketchy   = "sketch=1;curveFitting=1;jiggle=2;"
	dashes    = "dashed=1;dashPattern=8 8;"
)

var stylePacks = [...]look{
	{Option: Option{"researchClean", "Research clean", "Square corners, no effects, orthogonal edges"},
		shapes: noEffects + square + "strokeWidth=1.5", edges: smooth + orthogonal + "rounded=0;strokeWidth=1.5"},
	{Option: Option{"presentationCards", "Presentation cards", "Rounded cards with shadows, curved edges"},
		shapes: noEffects + "rounded=1;absoluteArcSize=1;arcSize=20;shadow=1;strokeWidth=1.5", edges: smooth + curved + "strokeWidth=2"},
	{Option: Option{"wireframe", "Wireframe", "20% fill, dashed edges"},
		shapes: noEffects + square + "fillOpacity=20;strokeWidth=1", edges: smooth + "dashed=1;strokeWidth=1"},
	{Option: Option{"flatMinimal", "Flat minimal", "1 px lines, no effects"},
		shapes: noEffects + "strokeWidth=1", edges: smooth + "strokeWidth=1"},
	{Option: Option{"comicWhiteboard", "Comic whiteboard", "Hand-drawn 3 px outlines"},
		shapes: noEffects + sketchy + "comic=1;fillStyle=solid;strokeWidth=3", edges: smooth + sketchy + "comic=1;strokeWidth=3"},
	{Option: Option{"businessClean", "Business clean", "Rounded, shadows, bold text, orthogonal edges"},
		shapes: noEffects + "rounded=1;absoluteArcSize=1;arcSize=12;shadow=1;strokeWidth=1.5", edges: smooth + orthogonal + "rounded=1;strokeWidth=1.5", computed: embolden},
	{Option: Option{"watercolorSketch", "Watercolour sketch", "Hatched sketch, curved edges"},
		shapes: noEffects + sketchy + "fillStyle=hachure;hachureGap=4;fillWeight=2;strokeWidth=1.5", edges: smooth + sketchy + curved + "strokeWidth=1.5"},
	{Option: Option{"minimalOutline", "Minimal outline", "No fill, open arrows"},
		shapes: noEffects + "fillColor=none;strokeWidth=1", edges: smooth + "endArrow=open;endFill=0;strokeWidth=1", computed: keepVisible},
	{Option: Option{"stickyNotes", "Sticky notes", "Big corners, shadows, bold text"},
		shapes: noEffects + "rounded=1;absoluteArcSize=1;arcSize=36;shadow=1;strokeWidth=1", edges: smooth + "rounded=1;strokeWidth=1.5", computed: embolden},
	{Option: Option{"blueprintTech", "Blueprint", "Fixed dashes, 30% fill"},
		shapes: noEffects + square + dashes + "fixDash=1;fillOpacity=30;strokeWidth=1.5", edges: smooth + dashes + "fixDash=1;strokeWidth=1.5"},
}

var presets = [...]look{
	{Option: Option{"shadow", "Shadow", "Shapes cast a shadow"}, shapes: "shadow=1"},
	{Option: Option{"gradient", "Gradient", "Fills darken downwards"}, shapes: "gradientColor=;gradientDirection=south", computed: darken},
	{Option: Option{"rounded", "Rounded", "Shapes have round corners"}, shapes: "rounded=1"},
	{Option: Option{"glass", "Glass", "Shapes have a highlight"}, shapes: "glass=1"},
	{Option: Option{"transparent", "Transparent", "Fills at 70%"}, shapes: "fillOpacity=70"},
	{Option: Option{"noStroke", "No stroke", "Shapes have no outline"}, shapes: "strokeColor=none"},
	{Option: Option{"absoluteArc", "Absolute arc", "12 px corners at any size"}, shapes: "rounded=1;absoluteArcSize=1;arcSize=12"},
	{Option: Option{"crossHatch", "Cross-hatch", "Cross-hatched fills"}, shapes: "sketch=1;fillStyle=cross-hatch"},
	{Option: Option{"dotFill", "Dot fill", "Dotted fills"}, shapes: "sketch=1;fillStyle=dots"},
	{Option: Option{"zigzagFill", "Zigzag fill", "Zigzag fills"}, shapes: "sketch=1;fillStyle=zigzag"},
	{Option: Option{"sketch", "Sketch", "Everything looks hand-drawn"}, drawn: "sketch=1"},
	{Option: Option{"comic", "Comic", "A shakier sketch"}, drawn: "sketch=1;jiggle=2"},
	{Option: Option{"dashed", "Dashed", "Dashed lines"}, drawn: dashes},
	{Option: Option{"fixedDash", "Fixed dash", "Dashes that ignore the line's width"}, drawn: dashes + "fixDash=1"},
	{Option: Option{"boldStroke", "Bold stroke", "3 px lines"}, drawn: "strokeWidth=3"},
	{Option: Option{"semiOpaque", "Semi-opaque", "Everything at 75%"}, drawn: "opacity=75"},
	{Option: Option{"fadeStroke", "Faded stroke", "Lines at 40%"}, drawn: "strokeOpacity=40"},
	{Option: Option{"openArrow", "Open arrow", "Edges end in an open head"}, edges: "endArrow=open"},
}

var textTools = [...]look{
	{Option: Option{"wrapLabels", "Wrap labels", "Labels wrap in their shapes"}, labelled: "whiteSpace=wrap"},
	{Option: Option{"centerText", "Centre text", "Labels are centred both ways"}, labelled: "align=center;verticalAlign=middle"},
	{Option: Option{"textPanels", "Text panels", "White backing and a light border"}, labelled: "labelBackgroundColor=#FFFFFF;labelBorderColor=#D0D7DE"},
	{Option: Option{"boldText", "Bold text", "Labels are bold"}, labelled: ";", computed: embolden},
	{Option: Option{"compactText", "Compact text", "Labels at size 11"}, labelled: "fontSize=11"},
	{Option: Option{"textPadding", "Text padding", "6 px around labels"}, labelled: "spacing=6"},
}

var tricks = [...]look{
	{Option: Option{"gridSnap", "Snap to grid", "Positions move to a 10 px grid"}, step: snapToGrid},
	{Option: Option{"orthogonalRouting", "Orthogonal routing", "Edges turn at right angles"}, edges: orthogonal},
	{Option: Option{"curvedRouting", "Curved routing", "Edges curve"}, edges: curved},
	{Option: Option{"labelBackground", "Label background", "White behind edge labels"}, step: backEdgeLabels},
	{Option: Option{"consistentSpacing", "Consistent spacing", "Equal gaps between the shapes of a row"}, step: spaceRows},
	{Option: Option{"jumpCrossings", "Jump crossings", "Arcs where edges cross"}, edges: jumps},
	{Option: Option{"roundedEdges", "Rounded edges", "Edges have round bends"}, edges: "rounded=1"},
	{Option: Option{"normalizeArrows", "Normalise arrows", "One filled head, at the end"}, edges: "startArrow=none;startFill=;endArrow=block;endFill=1"},
	{Option: Option{"removeWaypoints", "Remove waypoints", "Manual bends are dropped"}, step: removeWaypoints},
}

// keysFor returns the keys that the look has for a cell, or "" if it is not about such cells.
func (l look) keysFor(c *cell) string {
	switch {
	case l.shapes != "" && c.isShape():
		return l.shapes
	case l.edges != "" && c.isEdge():
		return l.edges
	case l.labelled != "" && c.isLabelled():
		return l.labelled
	case c.isDrawn():
		return l.drawn
	}
	return ""
}

// turned returns the step that sets the look's keys, or removes them.
func (l look) turned(on bool) step {
	if l.step != nil {
		return l.step
	}
	return func(p *page, touched func(*cell)) {
		for _, c := range p.cells {
			keys := l.keysFor(c)
			changed := keys != "" && c.restyle(func(s *style) {
				if !on {
					s.strip(keys)
					return
				}
				before := slices.Clone(*s)
				if s.merge(keys); l.computed != nil {
					l.computed(s, before)
				}
				if sameEntries(before, *s) { // a key was removed and set again
					*s = before
				}
			})
			if changed {
				touched(c)
			}
		}
	}
}

func sameEntries(a, b style) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func embolden(s *style, _ style) {
	bits, _ := strconv.Atoi(s.get("fontStyle")) // none, if there is no such key
	s.set("fontStyle", strconv.Itoa(bits|1))
}

// darken ends a gradient at four fifths of the fill.
func darken(s *style, _ style) {
	if fill := s.get("fillColor"); fill != "none" {
		s.set("gradientColor", colourOr(fill, white).over(black, 0.8).String())
	}
}

// keepVisible outlines a shape that showed by its fill alone.
func keepVisible(s *style, before style) {
	if fill := before.get("fillColor"); fill != "none" && s.get("fillColor") == "none" && s.get("strokeColor") == "none" {
		s.set("strokeColor", fill)
	}
}

func backEdgeLabels(p *page, touched func(*cell)) {
	for _, c := range p.cells {
		if (c.isEdge() || c.parent != nil && c.parent.isEdge()) && c.restyle(func(s *style) { s.set("labelBackgroundColor", white.String()) }) {
			touched(c)
		}
	}
}
