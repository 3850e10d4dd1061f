package drawio

import (
	"os"
	"testing"
)

func TestEveryPackStaysReadableInEveryTheme(t *testing.T) {
	text, err := os.ReadFile("testdata/dark-theme.drawio")
	if err != nil {
		t.Fatal(err)
	}
	for _, theme := range append(optionsOf(themes[:]), Option{}) {
		for _, pack := range append(optionsOf(stylePacks[:]), Option{}) {
			p := load(Restyle(string(text), Styling{Theme: theme.ID, StylePack: pack.ID}).XML).pages[0]
			paper := colourOr(p.model.get("background"), white)
			fill := func(id string) colour { body, _ := p.byID[id].surfaces(paper); return body }
			// The text t lies on the zone z, which is not its container.
			for id, backdrop := range map[string]colour{"t": fill("z"), "A": fill("A"), "B": fill("B")} {
				if ratio := contrast(colourOr(p.byID[id].style().get("fontColor"), black), backdrop); ratio < legible {
					t.Errorf("in %s and %s, the label of %s has a contrast of %.1f", theme.ID, pack.ID, id, ratio)
				}
			}
			if ratio := contrast(colourOr(p.byID["e"].style().get("strokeColor"), black), paper); ratio < visible && theme.ID == "dark" {
				t.Errorf("in %s and %s, the arrow has a contrast of %.1f", theme.ID, pack.ID, ratio)
			}
		}
	}
}
