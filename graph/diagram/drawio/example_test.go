package drawio_test

import (
	"fmt"

	"github.com/trailmark-mcp/trailmark/graph/diagram/drawio"
)

// A document that was cut off is closed, and then styled.
func Example() {
	repaired := drawio.Repair(`<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>` +
		`<mxCell id="a" value="API" vertex="1" parent="1"><mxGeometry width="80" height="40" as="geometry"/></mxCell><mxCell id="b" val`)
	for _, d := range repaired.Diagnostics {
		fmt.Println(d.Severity, d.Code)
	}
	styled := drawio.Restyle(repaired.XML, drawio.Styling{Theme: "forest", Presets: map[string]bool{"shadow": true}})
	fmt.Println(styled.OK, styled.Stats.Applied)
	// Output:
	// warning XML_TAIL_DISCARDED
	// info XML_REPAIRED
	// true [{theme forest true 1} {preset shadow true 1}]
}
