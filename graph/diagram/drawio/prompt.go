package drawio

import (
	"cmp"
	"strings"
)

type chartType struct {
	Option
	guidance string
}

var chartTypes = [...]chartType{
	{Option{"auto", "Automatic", "The model picks the type"}, "Pick the kind of diagram that suits the request best."},
	{Option{"flowchart", "Flowchart", "Steps and decisions"}, "Flow from the top: rounded start and end, boxes for steps, rhombus decisions with a label on every branch."},
	{Option{"mindmap", "Mind map", "Ideas around a topic"}, "Put the topic in the centre, with branches on all sides that shrink outwards. Edges curve and have no heads."},
	{Option{"orgchart", "Organisation chart", "Who reports to whom"}, "One row for each level, with every manager centred over their reports. Edges have no heads."},
	{Option{"sequence", "Sequence diagram", "Messages over time"}, "One shape=umlLifeline for each participant. Messages are horizontal edges with sourcePoint and targetPoint, in time order downwards; replies are dashed."},
	{Option{"class", "Class diagram", "Types and their relations"}, "Each class is a swimlane with text rows for fields and methods. Use hollow triangles for inheritance and diamonds for composition, and give multiplicities."},
	{Option{"er", "Entity relationship", "Tables, keys and cardinality"}, "Each entity is a swimlane with a row for each attribute, marked PK or FK. Use ERone, ERmany and ERzeroToMany arrows."},
	{Option{"gantt", "Gantt chart", "Tasks against time"}, "A time axis on top, one row for each task, bars to scale, and rhombus milestones."},
	{Option{"timeline", "Timeline", "Events in order"}, "One horizontal axis with dated markers; put events above and below it in turn."},
	{Option{"tree", "Tree", "A hierarchy"}, "The root on top, one row for each depth, parents centred over their children, and no crossing edges."},
	{Option{"network", "Network", "Devices and links"}, "Group devices in containers for zones or subnets, and label links with their protocol."},
	{Option{"architecture", "Architecture", "Components in layers"}, "One container for each layer or boundary, with components as its children. Stores are cylinders; label what flows along each edge."},
	{Option{"dataflow", "Data flow", "Data between processes and stores"}, "Rectangles for outside parties, ellipses for processes, open boxes for stores. Name the data on every edge."},
	{Option{"state", "State machine", "States and transitions"}, "Rounded states, a filled dot to start and a ringed one to end. Label transitions as event [guard] / action."},
	{Option{"swimlane", "Swimlanes", "A process across roles"}, "One swimlane of equal length for each role, with its steps as children, and time running one way."},
	{Option{"concept", "Concept map", "Concepts with named links"}, "General concepts above particular ones; each edge has a phrase that makes a sentence of its ends."},
	{Option{"fishbone", "Fishbone", "Causes of an effect"}, "A spine that points to the effect on the right, slanted bones for categories on both sides, and causes along them."},
	{Option{"swot", "SWOT", "Strengths, weaknesses, opportunities, threats"}, "Four equal quadrants, each with a heading, its own fill and a short list."},
	{Option{"pyramid", "Pyramid", "Levels on a base"}, "Centred levels of equal height that widen downwards."},
	{Option{"funnel", "Funnel", "Stages that narrow"}, "Centred stages that narrow downwards, each with its name and any figure given."},
	{Option{"venn", "Venn diagram", "Overlapping sets"}, "Overlapping ellipses with fillOpacity=50, and a text cell in each region."},
	{Option{"matrix", "Matrix", "Items on two axes"}, "A grid of equal cells, with headed rows and columns or two labelled axes."},
	{Option{"infographic", "Infographic", "Key facts as cards"}, "A title over aligned cards, each with one large figure or heading and a short line."},
}

const formatRules = `You draw diagrams as draw.io XML. Reply with one complete, uncompressed document and nothing else:
<mxfile><diagram id="page-1" name="Page 1"><mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>CELLS</root></mxGraphModel></diagram></mxfile>
A shape is <mxCell id="a" value="Label" style="whiteSpace=wrap;html=1;" vertex="1" parent="1"><mxGeometry x="40" y="40" width="140" height="60" as="geometry"/></mxCell>
An edge is <mxCell id="e" edge="1" parent="1" source="a" target="b"><mxGeometry relative="1" as="geometry"/></mxCell>
Every mxCell is a direct child of root and has an id of its own. Every parent, source and target exists. A child's position is relative to its container.
Write &amp; &lt; &gt; &quot; in attributes. Use no DOCTYPE, comments, links or outside images.
Keep to a 10 px grid, leave 40 px between shapes, make shapes large enough for their text, and write labels in the language of the request.
`

// Instructions tell a language model how to draw a type of chart in a theme. Empty ids
// mean the defaults; unknown ones give diagnostics.
func Instructions(chartType, theme string) (string, []Diagnostic) {
	var faults []Diagnostic
	chart := choose(chartTypes[:], "chartType", cmp.Or(chartType, "auto"), &faults)
	colours := choose(themes[:], "theme", cmp.Or(theme, DefaultTheme), &faults)
	return formatRules + "Chart type: " + chart.ID + " (" + chart.Name + "). " + chart.guidance + "\nTheme: " + colours.ID + ". " + colours.describe(), faults
}

// FromReply takes the document out of a model's reply, which may have prose or a code
// fence around it, and validates it. Nothing is repaired.
func FromReply(reply string) Result {
	for _, root := range [...]string{"mxfile", "mxGraphModel"} {
		if start := strings.Index(reply, "<"+root); start >= 0 && !strings.Contains(reply[:start], "<!DOCTYPE") {
			if reply = reply[start:]; strings.Contains(reply, "</"+root+">") {
				reply = reply[:strings.LastIndex(reply, "</"+root+">")] + "</" + root + ">"
			}
			break
		}
	}
	d := load(reply)
	r := d.result()
	if r.OK {
		r.XML = d.tree.String()
	}
	return r
}
