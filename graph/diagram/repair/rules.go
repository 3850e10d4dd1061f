package repair

import (
	"context"
	"strings"
	"time"

	"github.com/trailmark-mcp/trailmark/graph/diagram/engine"
)

// Rules look at a line many times over, and look ahead. These keep absurd input from taking long.
const (
	maxLine   = 4000
	rulesTime = 3 * time.Second
)

// rewrite applies every rule that needs no verdict. The text is empty if code shows no
// type of diagram, or if time runs out.
func rewrite(ctx context.Context, code string) (*draft, string) {
	ctx, cancel := context.WithTimeout(ctx, rulesTime)
	defer cancel()
	d := &draft{halted: func() bool { return ctx.Err() != nil }, spare: map[string]bool{}, shown: map[string]bool{}, ids: map[string]string{}, used: map[string]bool{}}
	lines := d.unwrap(code)
	all := strings.Join(lines, "\n")
	d.words = words(replace(`(?m)^\s*%%.*$`, all, ""))
	for _, word := range compiled(`\w+`).FindAllString(all, -1) {
		d.used[word] = true
	}
	t, ok := d.open(lines)
	if !ok {
		d.words = words(strings.Join(compiled(`\[.*?\]|".*?"`).FindAllString(all, -1), " ")) // only these are surely labels
		return d, ""
	}
	for _, raw := range d.source {
		if len(raw) > maxLine {
			t.rewrite = passThrough
		}
	}
	if t.rewrite(d); d.halted() {
		return d, ""
	}
	return d, d.String()
}

// lastResorts are for a line that the engine still refuses. None touches a label or an edge.
var lastResorts = [...]struct{ pattern, with, change string }{
	{`^(\s*)((?:style|classDef|linkStyle|cssClass|click|destroy|direction|autonumber|tickInterval|todayMarker|weekday) .*|%%\{.*|class [\w,]+( \w+)?;?|--)$`,
		"$1%% $2", "made a comment of a setting that Mermaid refuses"},
	{`^(\s*)create (participant|actor) `, "$1$2 ", "declared a participant that cannot be created there"},
	{`\bshape:\s*"?[\w-]+"?`, "shape: rect", "replaced a shape that does not exist"},
}

// byRules returns the best text that rules can make, and the verdict on it.
func (f *fixing) byRules(ctx context.Context, code string) (*draft, string, engine.Verdict, error) {
	const mostResorts = 30
	d, text := rewrite(ctx, code)
	if first, err := f.Validator.Validate(ctx, code); err != nil {
		return nil, "", first, err
	} else if first.Mend != nil { // it parses, so the rest is as its author meant
		text, d.changes = code, nil
	}
	if text == "" {
		text = code
	}
	for resorts := 0; ; resorts++ {
		verdict, err := f.Validator.Validate(ctx, text)
		if err != nil || verdict.Valid || resorts == mostResorts {
			return d, text, verdict, err
		}
		if verdict.Mend != nil {
			for _, change := range verdict.Mend.Changes {
				d.note(change)
			}
			text = verdict.Mend.Code
			continue
		}
		lines, at := strings.Split(text, "\n"), verdict.Errors[0].Line-1
		if at < 0 || at >= len(lines) {
			return d, text, verdict, nil
		}
		before := lines[at]
		for _, resort := range lastResorts {
			if lines[at] == before && is(resort.pattern, before) && !strings.Contains(before, "shape: rect") && (d.kind != "class" || !is(`^\s*class `, before)) {
				d.ignore(compiled(resort.pattern).FindString(before))
				lines[at] = d.fixed(resort.change, before, replace(resort.pattern, before, resort.with))
			}
		}
		if lines[at] == before {
			return d, text, verdict, nil
		}
		text = strings.Join(lines, "\n")
	}
}
