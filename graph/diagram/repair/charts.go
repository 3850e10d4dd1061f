package repair

import (
	"cmp"
	"strconv"
	"strings"
)

// eachStatement rewrites a type whose lines stand alone. keywords is a pattern for the
// words that start a setting; a colon after one, or the wrong case, is put right.
func (d *draft) eachStatement(keywords []string, setting func(keyword, value string) string, other func(text string) string) {
	for text, ok := d.next(); ok; text, ok = d.next() {
		m := match(`(?i)^(`+strings.Join(keywords, "|")+`)(?:\s*[:=]\s*|\s+|$|\b(["\[]))(.*)$`, text)
		if m == nil {
			d.put(d.fixed("corrected an entry", text, other(text)))
			continue
		}
		for _, keyword := range keywords {
			if strings.EqualFold(keyword, m[1]) {
				built := strings.TrimSpace(keyword + " " + setting(keyword, m[2]+m[3]))
				if replace(`\s`, text, "") != replace(`\s`, built, "") {
					text = d.fixed("corrected a setting", text, built)
				}
			}
		}
		d.put(text)
	}
}

func asItIs(_, value string) string { return value }

func withoutColons(keyword, value string) string {
	if keyword == "section" {
		return escape(strings.TrimSuffix(value, ":"), ":;#")
	}
	return escape(value, ";#")
}

// plainNumber drops a number's thousands separators.
func plainNumber(text string) string {
	if is(`^\d+,\d{1,2}$`, text) {
		return strings.Replace(text, ",", ".", 1)
	}
	return replace(`^\.`, replace(`[,_]`, text, ""), "0.")
}

func rewritePie(d *draft) {
	d.eachStatement([]string{"title", "showData"}, asItIs, func(text string) string {
		if is(`^"[^"]*"\s*:\s*\d+(\.\d+)?\s*(%%.*)?$`, text) {
			return text
		}
		m := match(`^(?:[-*] )?(.+?)(?:\s*[:=,]\s*|\s+(?:-+>?\s+)?)"?([$€£~]?)(\d[\d,_]*(?:\.\d+)?|\.\d+)\s*([^\d:"]*?|\(.*\))"?[,;]?$`, d.withoutComment(text))
		if m == nil {
			return text
		}
		label := unquote(m[1])
		if unit := strings.Trim(m[2]+m[4], "%~() "); unit != "" { // the value can have none
			label += " (" + unit + ")"
		}
		d.ignore(m[3])
		return quote(label) + " : " + plainNumber(m[3])
	})
}

func rewriteGantt(d *draft) {
	const datum = `(?:(?:done|active|crit|milestone|[a-z]+\d+),\s*)*(?:\d{4}-\d\d-\d\d|after \w+|\d+[dwhm]\b)`
	keywords := []string{"title", "dateFormat", "axisFormat", "tickInterval", "excludes", "includes", "todayMarker", "section", "weekday", "weekend"}
	d.eachStatement(keywords, asItIs, func(text string) string {
		if m := match(`^(.+):(\s*`+datum+`.*)$`, text); m != nil && strings.Contains(m[1], ":") && !is(`\d\d$|,`, m[1]) {
			return escape(m[1], ":") + ":" + m[2]
		}
		if m := match(`^([^:]+?)[\s,-]+(`+datum+`.*)$`, text); m != nil && !strings.Contains(text, ":") {
			return m[1] + " : " + replace(` (to|-) `, m[2], ", ")
		}
		if is(`^[^:]+:$`, text) && !strings.HasPrefix(text, "click ") {
			return "section " + strings.TrimSuffix(text, ":")
		}
		return text
	})
}

func rewriteJourney(d *draft) {
	d.eachStatement([]string{"title", "section"}, withoutColons, func(text string) string {
		m := match(`^(.+?)\s*:\s*(\d+)\s*(?::\s*(.*))?$`, text)
		if m == nil {
			m = match(`^(.+?)[\s,:-]+(\d)(?:[\s,:-]+(.*))?$`, text)
		}
		if m == nil || is(`^[^:#;]+:[^#;]+$`, text) && is(`^[^:]+:\s*\d`, text) {
			return text
		}
		return strings.TrimSuffix(escape(m[1], ":;#")+": "+m[2]+": "+escape(strings.TrimSuffix(m[3], ";"), ";#"), ": ")
	})
}

func rewriteTimeline(d *draft) {
	d.eachStatement([]string{"title", "section"}, withoutColons, func(text string) string {
		period, events, found := strings.Cut(text, ": ")
		if !found {
			period, events, found = strings.Cut(replace(`(\d):(\d\d)`, strings.TrimSuffix(text, ":"), "$1#58;$2"), ":")
		}
		if period = escape(period, ":#"); !found {
			return period
		}
		return period + ": " + events
	})
}

func quoteIfOdd(text string) string {
	if text = strings.TrimSpace(text); is(`^[A-Za-z][A-Za-z0-9 ]*$|^$`, text) || isQuoted(text) {
		return text
	}
	return quote(unquote(text))
}

func rewriteQuadrants(d *draft) {
	keywords := []string{"title", "x-axis", "y-axis", "quadrant-1", "quadrant-2", "quadrant-3", "quadrant-4"}
	d.eachStatement(keywords, func(keyword, value string) string {
		if keyword == "title" {
			return value
		}
		ends := compiled(`\s*(?:-+>|→)\s*`).Split(value, 2)
		for i, end := range ends {
			ends[i] = quoteIfOdd(end)
		}
		return strings.Join(ends, " --> ")
	}, func(text string) string {
		m := match(`^(.+?)(:::\w+)?\s*:?\s*[\[(]?\s*([\d.]+)\s*,\s*([\d.]+)\s*[\])]?((?:\s+[a-z-]+:.*)?)$`, text)
		if m == nil || strings.HasPrefix(text, "classDef ") {
			return text
		}
		for i := 3; i <= 4; i++ {
			if value, err := strconv.ParseFloat(m[i], 64); err == nil && !is(`^(1|0(\.\d+)?)$`, m[i]) {
				d.ignore(m[i])
				m[i] = strconv.FormatFloat(value, 'f', -1, 64)
			}
		}
		return quoteIfOdd(m[1]) + m[2] + ": [" + m[3] + ", " + m[4] + "]" + m[5]
	})
}

func rewriteXY(d *draft) {
	name := func(text string) string {
		if text = strings.TrimSpace(text); text == "" || is(`^[A-Za-z]\w*$`, text) {
			return text
		}
		return quote(unquote(text))
	}
	d.eachStatement([]string{"title", "x-axis", "y-axis", "bar", "line"}, func(keyword, value string) string {
		list := match(`^((?:"[^"]*"|[^\["])*?)\s*:?\s*\[(.*?),?\s*\]$`, value)
		span := match(`^(.*?)\s*(-?[\d.]+)\s*(?:-+>|→|to|\.\.)\s*(-?[\d.]+)$`, value)
		switch {
		case keyword == "title" || list == nil && span == nil:
			return name(value)
		case list == nil:
			return strings.TrimSpace(name(span[1]) + " " + span[2] + " --> " + span[3])
		}
		items := compiled(`\s*("[^"]*"|[^,]+)`).FindAllString(list[2], -1)
		if keyword == "y-axis" && len(items) == 2 {
			return strings.TrimSpace(name(list[1]) + " " + strings.TrimSpace(items[0]) + " --> " + strings.TrimSpace(items[1]))
		}
		for i, item := range items {
			if items[i] = strings.TrimSpace(item); keyword != "x-axis" {
				items[i] = replace(`^["$€£]*(-?[\d.]+)[%"]*$`, items[i], "$1")
			} else if !is(`^\d+$`, items[i]) {
				items[i] = name(item)
			}
		}
		return strings.TrimSpace(name(list[1]) + " [" + strings.Join(items, ", ") + "]")
	}, func(text string) string { return text })
}

func rewriteRequirements(d *draft) {
	for text, ok := d.next(); ok; text, ok = d.next() {
		if m := match(`(?i)^(id|text|type|docref)\s*:\s*(.*[^\w .].*?)[,;]?$`, text); m != nil && !isQuoted(m[2]) {
			text = d.fixed("quoted a value", text, m[1]+": "+quote(unquote(m[2])))
		} else if m := match(`^(\w*[rR]equirement|element|designConstraint)\s+([^":]*[^\w\s":][^":]*?)\s*\{$`, text); m != nil {
			text = d.fixed("quoted a value", text, m[1]+" "+quote(m[2])+" {")
		} else if m := match(`^(\S+)\s+-+\s*(\w+)\s*-+>\s+(\S+)$`, text); m != nil {
			d.edges = append(d.edges, [2]string{m[1], m[3]})
			text = d.fixed("corrected an arrow", text, replace(`^(\w+[^\w"].*)$`, m[1], `"$1"`)+" - "+m[2]+" -> "+replace(`^(\w+[^\w"].*)$`, m[3], `"$1"`))
		}
		d.put(text)
	}
}

func rewriteSankey(d *draft) {
	field := func(text string) string {
		if text = unquote(text); strings.ContainsAny(text, `,"`) {
			return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		return text
	}
	for text, ok := d.next(); ok; text, ok = d.next() {
		if m := match(`^(.+?)\s*(?:-+>|→)\s*(.+?)[\s:,]+([\d.]+)$`, text); m != nil {
			text = d.fixed("corrected an entry", text, field(m[1])+","+field(m[2])+","+m[3])
		}
		if !d.takeTitle(text) {
			d.put(text)
		}
	}
}

func rewriteArchitecture(d *draft) {
	for text, ok := d.next(); ok; text, ok = d.next() {
		if m := match(`^((?:service|group) [^\[]*)\[(.*[^\w ].*)\](.*)$`, text); m != nil && !isQuoted(m[2]) {
			text = d.fixed("quoted a label that has punctuation", text, m[1]+"["+quote(unquote(m[2]))+"]"+m[3])
		} else if m := match(`^([\w-]+?)(?::([LRTB]))?\s*(<?)-+(>?)\s*(?:([LRTB]):)?([\w-]+)$`, text); m != nil && is(`\s-|\s<|>`, text) {
			d.edges = append(d.edges, [2]string{m[1], m[6]})
			text = d.fixed("corrected an arrow", text, m[1]+":"+cmp.Or(m[2], "R")+" "+m[3]+"--"+m[4]+" "+cmp.Or(m[5], "L")+":"+m[6])
		}
		d.put(text)
	}
}
