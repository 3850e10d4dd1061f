package drawio

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
)

const (
	base  = `<mxCell id="0"/><mxCell id="1" parent="0"/>`
	shape = `<mxGeometry x="13" y="17" width="80" height="40" as="geometry"/>`
	link  = `<mxGeometry relative="1" as="geometry"><Array as="points"><mxPoint x="-3" y="44"/></Array></mxGeometry>`
)

func model(cells string) string {
	return "<mxGraphModel><root>" + base + cells + "</root></mxGraphModel>"
}

func vertex(id, style string) string {
	return fmt.Sprintf(`<mxCell id=%q value="label" style=%q vertex="1" parent="1">%s</mxCell>`, id, style, shape)
}

func deflated(text string) string {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = w.Write([]byte(text))
	w.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func compressed(xml string) string { return "<diagram>" + deflated(url.PathEscape(xml)) + "</diagram>" }

// sample has what styling must not disturb.
const sample = `<?xml version="1.0" encoding="UTF-16"?>` + "\r\n" + `<mxfile host='x' xmlns:q="urn:q" q:own="1"><!-- kept -->
<diagram id="p1" name="One"><mxGraphModel dx="1"><root>` + base + `
<UserObject id="a" label="A &amp; &#x3C;b&gt;
+é" q:tag="t"><mxCell style="ellipse;image=data:image/png;base64,AA==;fillColor=#dae8fc;odd=1" vertex="1"  parent="1" q:x='&quot;'>` + shape + `</mxCell></UserObject>
<mxCell id="b" value="B" style="fillColor=#2C3E50;fontColor=#fff;fontStyle=2;" vertex="1" parent="1">` + shape + `</mxCell>
<mxCell id="e" value="to" edge="1" parent="1" source="a" target="b">` + link + `</mxCell>
</root></mxGraphModel></diagram>
<diagram id="p2"><mxGraphModel><root>` + base + `<mxCell id="a" vertex="1" parent="1">` + shape + `</mxCell></root></mxGraphModel></diagram></mxfile>`

func codes(r Result) (all []Code) {
	for _, d := range r.Diagnostics {
		all = append(all, d.Code)
	}
	return all
}

func TestEachFaultHasItsCode(t *testing.T) {
	spaces := deflated(strings.Repeat(" ", MaxInflated/2+1))
	for i, c := range []struct {
		want Code
		xml  string
	}{
		{EmptyXML, " \n"},
		{InputTooLarge, strings.Repeat("é", MaxCharacters+1)},
		{XMLParseError, "<mxfile><diagram>"},
		{XMLParseError, "text"},
		{XMLParseError, model("") + model("")},
		{XMLParseError, model(`<mxCell id="a" id="b"/>`)},
		{XMLParseError, model(`<mxCell id="a" value="&nbsp;"/>`)},
		{XMLParseError, strings.Repeat("<a>", 100_000)},
		{UnsupportedDoctype, `<!DOCTYPE x [<!ENTITY a "b">]>` + model("")},
		{UnsupportedDoctype, "<mxfile>" + compressed("<!DOCTYPE x>"+model("")) + "</mxfile>"},
		{InvalidDocumentRoot, "<svg/>"},
		{InvalidDiagrams, "<mxfile/>"},
		{InvalidDiagramModel, "<mxfile><diagram/></mxfile>"},
		{InvalidDiagramModel, "<mxfile><diagram>!!</diagram></mxfile>"},
		{InvalidGraphRoot, "<mxGraphModel/>"},
		{InvalidGraphCell, model("<box/>")},
		{InvalidGraphCell, model(`<object id="o"/>`)},
		{MissingCellID, model(`<mxCell parent="0"/>`)},
		{DuplicateCellID, model(vertex("a", "") + vertex("a", ""))},
		{AmbiguousCellID, model(`<object id="o">` + vertex("a", "") + "</object>")},
		{MissingParent, model(`<mxCell id="a" vertex="1">` + shape + "</mxCell>")},
		{CyclicParent, model(`<mxCell id="a" parent="b"/><mxCell id="b" parent="a"/><mxCell id="c" parent="a"/>`)},
		{InvalidBaseCells, `<mxGraphModel><root><mxCell id="0"/></root></mxGraphModel>`},
		{DanglingCellReference, model(`<mxCell id="e" edge="1" parent="1" target="x">` + link + "</mxCell>")},
		{InvalidCellType, model(`<mxCell id="a" vertex="1" edge="1" parent="1">` + shape + "</mxCell>")},
		{InvalidCellGeometry, model(`<mxCell id="a" vertex="1" parent="1"><mxGeometry/></mxCell>`)},
		{InvalidGeometryValue, strings.Replace(model(vertex("a", "")), `"13"`, `"NaN"`, 1)},
		{InvalidGeometryValue, strings.Replace(model(vertex("a", "")), `"80"`, `"-1"`, 1)},
	} {
		if r := Validate(c.xml); r.OK || !slices.Equal(codes(r), []Code{c.want}) {
			t.Errorf("case %d gives %v; want %s", i, r.Diagnostics, c.want)
		}
	}
	bomb := Validate("<mxfile>" + strings.Repeat("<diagram>"+spaces+"</diagram>", 3) + "</mxfile>")
	if last := bomb.Diagnostics[2]; !strings.Contains(last.Message, "over 64 MiB") || *last.PageIndex != 2 {
		t.Errorf("pages do not share the limit: %v", bomb.Diagnostics)
	}
	if r := Validate(model(strings.Repeat("<box/>", 1000))); len(r.Diagnostics) != maxDiagnostics+1 {
		t.Errorf("%d diagnostics", len(r.Diagnostics))
	}
}

func TestCompressedPagesComeBackPlain(t *testing.T) {
	page := strings.Replace(model(vertex("a", "")), "label", "1+1 é", 1)
	r := Validate("\uFEFF<mxfile>" + compressed(page) + "</mxfile>")
	if r.XML != "<mxfile><diagram>"+page+"</diagram></mxfile>" || r.Stats.CellCount != 3 {
		t.Errorf("%+v", r)
	}
}

func TestRepairAtEveryCut(t *testing.T) {
	if r := Repair(sample); r.XML != sample || r.Stats.Repaired || r.Stats.PageCount != 2 || r.Stats.CellCount != 8 {
		t.Fatalf("a valid document gives %+v", r)
	}
	first := strings.Index(sample, base) + len(base)
	for cut := range sample {
		r := Repair(sample[:cut])
		if cut < first {
			if r.OK || r.XML != "" || !slices.Contains(codes(r), RepairFailed) {
				t.Fatalf("at %d, with no layer yet: %+v", cut, r)
			}
			continue
		}
		if !r.OK || !Validate(r.XML).OK || !r.Stats.Repaired || (r.Stats.DiscardedCharacters > 0) != slices.Contains(codes(r), XMLTailDiscarded) {
			t.Fatalf("after %q: %+v", sample[cut-30:cut], r)
		}
		if whole := strings.Count(sample[:cut], "</mxCell>"); strings.Count(r.XML, "</mxCell>") < whole {
			t.Fatalf("after %q a whole cell is lost", sample[cut-30:cut])
		}
	}
	if r := Repair(strings.Replace(sample, "</root>", "", 1)); r.XML != sample {
		t.Errorf("a missing end tag gives %+v", r)
	}
}

func styleOf(t *testing.T, r Result, id string) style {
	t.Helper()
	if !r.OK {
		t.Fatal(r.Diagnostics)
	}
	return load(r.XML).pages[0].byID[id].style()
}

func TestOptionsSetTheirKeys(t *testing.T) {
	on := func(id string) Styling { return Styling{Presets: map[string]bool{id: true}} }
	for _, c := range []struct {
		styling    Styling
		cell, want string
	}{
		{Styling{Theme: "dark"}, "a", "fillColor=#161B22;strokeColor=#58A6FF;fontColor=#E6EDF3"},
		{Styling{Theme: "warm"}, "b", "fillColor=#9A3412;fontColor=#FFFBF5"},
		{Styling{Theme: "warm"}, "e", "curved=1"},
		{Styling{Theme: "neutral"}, "e", "edgeStyle=elbowEdgeStyle"},
		{Styling{Theme: "contrast"}, "e", "jumpStyle=arc"},
		{Styling{Theme: "warm", SourceTheme: "forest"}, "a", "fillColor=#dae8fc"},
		{Styling{StylePack: "minimalOutline"}, "b", "fillColor=none;fontColor=#000000"}, // white would vanish
		{Styling{StylePack: "wireframe"}, "a", "fillOpacity=20;dashed="},
		{Styling{StylePack: "businessClean", Presets: map[string]bool{"shadow": false}}, "b", "rounded=1;shadow=;fontStyle=3"},
		{Styling{Presets: map[string]bool{"dashed": true, "fixedDash": false}}, "e", "dashed=1;dashPattern=8 8;fixDash="},
		{on("gradient"), "a", "gradientColor=#AEBACA;gradientDirection=south"},
		{on("shadow"), "e", "shadow="},
		{on("openArrow"), "a", "endArrow="},
		{Styling{TextTool: "boldText"}, "a", "fontStyle=1"},
		{Styling{TextTool: "textPanels"}, "b", "labelBackgroundColor=#FFFFFF;fontColor=#000000"},
		{Styling{Trick: "normalizeArrows"}, "e", "startArrow=none;endFill=1"},
	} {
		got := styleOf(t, Restyle(sample, c.styling), c.cell)
		for pair := range strings.SplitSeq(c.want, ";") {
			if key, value, _ := strings.Cut(pair, "="); got.get(key) != value {
				t.Errorf("%+v gives %s the style %s; want %s", c.styling, c.cell, got, pair)
			}
		}
	}
	there := Restyle(sample, Styling{Theme: "contrast"}) // where one colour has two roles
	if got := styleOf(t, Restyle(there.XML, Styling{Theme: "cool", SourceTheme: "contrast"}), "a"); got.get("fillColor") != "#CCFBF1" || got.get("fontColor") != "#042F2E" {
		t.Errorf("from contrast: %s", got)
	}
	r := Restyle(sample, Styling{Theme: "neon", Presets: map[string]bool{"glow": false}})
	if r.XML != "" || !slices.Equal(codes(r), []Code{UnknownOptionValue, UnknownPreset}) {
		t.Errorf("%+v", r)
	}
}

func TestStylingKeepsTheRestAndSettles(t *testing.T) {
	o := ListOptions()
	var all []Styling
	for _, x := range o.Themes {
		all = append(all, Styling{Theme: x.ID})
	}
	for _, x := range o.StylePacks {
		all = append(all, Styling{StylePack: x.ID})
	}
	for _, x := range o.Presets {
		all = append(all, Styling{Presets: map[string]bool{x.ID: true}})
	}
	for _, x := range o.TextTools {
		all = append(all, Styling{TextTool: x.ID})
	}
	for _, x := range slices.DeleteFunc(o.Tricks, func(x Option) bool { return x.ID == "consistentSpacing" }) {
		all = append(all, Styling{Trick: x.ID})
	}
	if len(all) != 10+10+18+6+8 || len(o.ChartTypes) != 23 {
		t.Errorf("%d options and %d chart types", len(all), len(o.ChartTypes))
	}
	for _, s := range all {
		r := Restyle(sample, s)
		if !r.OK || !r.Stats.Changed || r.Stats.Applied[0].Modified == 0 || Validate(r.XML).Stats.CellCount != 8 {
			t.Fatalf("%+v gives %+v", s, r)
		}
		for _, kept := range []string{sample[:strings.Index(sample, "<diagram")], "label=\"A &amp; &#x3C;b&gt;\n+é\" q:tag=\"t\">", `  parent="1" q:x='&quot;'`, "ellipse;image=data:image/png;base64,AA==;", "odd=1"} {
			if !strings.Contains(r.XML, kept) {
				t.Errorf("%+v loses %s", s, kept)
			}
		}
		if s.SourceTheme = s.Theme; Restyle(r.XML, s).Stats.Changed {
			t.Errorf("%+v changes the document a second time", s)
		}
	}
}

func TestTricksMoveOnlyWhatIsFree(t *testing.T) {
	at := func(id, parent, style string, x, y, width int) string {
		return fmt.Sprintf(`<mxCell id=%q style=%q vertex="1" parent=%q><mxGeometry x="%d" y="%d" width="%d" height="40" as="geometry"/></mxCell>`, id, style, parent, x, y, width)
	}
	page := model(at("a", "1", "", 0, 0, 100) + at("b", "1", "", 113, 15, 50) + at("c", "1", "", 350, 0, 100) +
		at("list", "1", "childLayout=stackLayout", 120, 200, 100) + at("row", "list", "", 0, 26, 100) + `<mxCell id="e" edge="1" parent="1">` + link + "</mxCell>")
	for trick, changes := range map[string][]string{
		"gridSnap":          {`x="113" y="15"`, `x="110" y="20"`, `x="-3" y="44"`, `x="0" y="40"`},
		"consistentSpacing": {`x="113"`, `x="200"`},
		"removeWaypoints":   {`<Array as="points"><mxPoint x="-3" y="44"/></Array>`, ""},
	} {
		if got := Restyle(page, Styling{Trick: trick}).XML; got != strings.NewReplacer(changes...).Replace(page) {
			t.Errorf("%s gives %s", trick, got)
		}
	}
}

func FuzzDocuments(f *testing.F) {
	f.Add(sample)
	f.Add("<mxfile>" + compressed(model(vertex("a", "text;"))) + "</mxfile>")
	f.Fuzz(func(t *testing.T, text string) {
		for _, r := range []Result{Repair(text), Restyle(text, Styling{Theme: "dark", StylePack: "wireframe", Trick: "gridSnap"}), Restyle(text, Styling{Trick: "consistentSpacing"})} {
			if r.OK && !Validate(r.XML).OK {
				t.Errorf("the result is not valid: %s", r.XML)
			}
		}
	})
}
