package engine_test

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine/enginetest"
)

func TestWhatIsNotDrawnWholeIsInvalid(t *testing.T) {
	e := enginetest.Engine(t)
	for _, f := range txtar.Parse([]byte(read(t, "losses.txtar"))).Files {
		fields := strings.Split(f.Name, "|")
		t.Run(fields[0], func(t *testing.T) {
			v, line := validate(t, e, string(f.Data)), 0
			if !v.Valid {
				line = v.Errors[0].Line
			}
			if strconv.Itoa(line) != fields[1] || (v.Mend != nil) != (len(fields) > 2) {
				t.Fatalf("got %+v", v)
			}
			if v.Mend == nil {
				return
			}
			svg, err := e.SVG(t.Context(), v.Mend.Code)
			var drawn []string
			for _, m := range regexp.MustCompile(`>([^<>]+)</(?:text|tspan)>`).FindAllSubmatch(svg, -1) {
				drawn = append(drawn, html.UnescapeString(string(m[1])))
			}
			for _, text := range fields[2:] {
				if !slices.Contains(drawn, text) {
					t.Errorf("%q is not among %q (%v) in\n%s", text, drawn, err, v.Mend.Code)
				}
			}
		})
	}
}
