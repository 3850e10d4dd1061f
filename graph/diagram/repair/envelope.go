package repair

import (
	"cmp"
	"html"
	"slices"
	"strings"
)

// dialect is a type of diagram.
type dialect struct {
	kind    string
	header  string
	misses  string // a pattern for the header, as it is spelled or misspelled
	signs   string // a pattern for a line that gives the type away, where there is no header
	rewrite func(*draft)
}

// dialects are in the order in which signs are tried.
func dialects() []dialect {
	return []dialect{
		{"sequence", "sequenceDiagram", `seq(?:uence)?[ _-]?diagram(?:-v2)?|sequence`, `^(participant|actor) |^[^\[(|]+--?>>`, rewriteSequence},
		{"er", "erDiagram", `(?:erd?|entity[ _-]?relationship)[ _-]?diagram|erd`, `[|}][|o](--|\.\.)[|o][|{]`, rewriteEntities},
		{"class", "classDiagram", `class[ _-]?diagram(?:-v2)?`, `<\|--|--\|>|<\|\.\.|^class \w+ ?\{`, rewriteClasses},
		{"state", "stateDiagram-v2", `state[ _-]?(?:diagram|chart|machine)(?:[ _-]?v\d)?`, `\[\*\]`, rewriteStates},
		{"gantt", "gantt", `gantt?(?:[ _-]?(?:chart|diagram))?`, `^dateFormat `, rewriteGantt},
		{"git", "gitGraph", `git[ _-]?graph`, `^commit( id:|$)`, rewriteGit},
		{"flowchart", "flowchart", `flow[ _-]?(?:chart|chat|diagram)(?:-elk|-v2)?|(?:di)?graph`, `[\w\])}"] ?(--+>|---|==>|-\.->)|[\])}] -> \w|^subgraph `, rewriteFlowchart},
		{"pie", "pie", `pie(?:[ _-]?chart)?`, `^"[^"]+" ?: ?[\d.]+%?$`, rewritePie},
		{"mindmap", "mindmap", `mind[ _-]?map`, `^root\(\(`, rewriteMindmap},
		{"journey", "journey", `(?:user[ _-]?)?journey`, "", rewriteJourney},
		{"timeline", "timeline", `time[ _-]?line`, "", rewriteTimeline},
		{"quadrant", "quadrantChart", `quadrant(?:[ _-]?chart)?`, `^quadrant-1 `, rewriteQuadrants},
		{"xy", "xychart-beta", `(?:xy|bar|line)[ _-]?chart(?:-beta)?`, "", rewriteXY},
		{"requirement", "requirementDiagram", `requirements?[ _-]?diagram`, "", rewriteRequirements},
		{"sankey", "sankey-beta", `sankey(?:-beta|[ _-]?diagram)?`, "", rewriteSankey},
		{"architecture", "architecture-beta", `architecture(?:-beta)?`, "", rewriteArchitecture},
		{"other", "", `c4(?:context|container|component|dynamic|deployment)|kanban|block|packet|treemap|zenuml|eventmodeling|\w+-beta`, "", passThrough},
	}
}

// readHeader returns a line's keyword and the rest, if it is the dialect's header. What
// follows a keyword must not read as a sentence.
func (t dialect) readHeader(text string) (keyword, rest string, ok bool) {
	m := match(`^(?i:mermaid\s+)?((?i:`+t.misses+`))((?:TD|TB|LR|RL|BT)?(?:[\s:;{].*)?)$`, text)
	if m == nil {
		return "", "", false
	}
	rest = strings.TrimSpace(m[2])
	return m[1], rest, !is(`^\pL+ \pL+ \pL+`, rest) || is(`(?i)^(title|showData|participant|actor|class|subgraph|T[DB]|LR|left|top)\b|->`, rest)
}

func findHeader(lines []string) (dialect, int) {
	all := dialects()
	for i, raw := range lines {
		text := strings.TrimSpace(raw)
		for _, t := range all {
			if _, _, ok := t.readHeader(text); ok {
				return t, i
			}
		}
		if !isComment(text) && is(`--?>|\[\*\]`, text) && !isProse(text) {
			break
		}
	}
	return dialect{}, -1
}

func isComment(text string) bool { return strings.HasPrefix(text, "%%") || isForeignComment(text) }

// isProse reports whether a line reads as a sentence or a heading of Markdown.
func isProse(text string) bool {
	return is(`^(\*\*|[-*] |\d+\. )?\p{Lu}[\pL'’]*[,!:*]*( \S+){2,}[.:!?]\**$|^\*\*.*\*\*:?$|^(Explanation|Notes?|Legend):$`, text) && !is(`--|->|\w[\[{]`, text)
}

// unwrap returns the lines of the diagram in a text: out of its string literal, its
// fence or its HTML, and free of characters that only look like spaces.
func (d *draft) unwrap(code string) []string {
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(code, "\uFEFF"))
	if one := strings.TrimSpace(code); !strings.Contains(one, "\n") && is(`^[^\[(]*\\n`, one) {
		d.note("decoded a string literal")
		code = strings.NewReplacer(`\r`, "", `\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`).Replace(replace(`^"(.*)"$`, one, "$1"))
	}
	code = d.fixed("replaced invisible characters", code, replace(`[\x{200B}\x{2060}\x{FEFF}]`, replace(`[\x{A0}\x{2002}-\x{200A}\x{202F}]`, code, " "), ""))
	if m := match(`(?s)<(?:pre|div|code)[^>]*mermaid[^>]*>(.*?)</(?:pre|div|code)>`, code); m != nil {
		code = d.fixed("removed the HTML around the diagram", code, m[1])
	}
	if is(`[-=.]&gt;|&lt;\|?--`, code) && !is(`--?>`, code) {
		code = d.fixed("decoded HTML entities in arrows", code, compiled(`&lt;\|?[-.]+(&gt;)*|[-=.]\|?(&gt;)+| &amp; `).ReplaceAllStringFunc(code, html.UnescapeString))
	}
	if m := match("(?s)^\\s*`+(?:mermaid\\b)?(.*[^`\n])`+\\s*$", code); m != nil && !strings.Contains(m[1], "```") {
		code = d.fixed(unfenced, code, m[1])
	}
	return d.unfence(strings.Split(strings.TrimRight(code, " \t\n"), "\n"))
}

const unfenced = "removed the Markdown around the diagram"

func isFence(raw string) bool {
	return is("^\\s*(```+|~~~+|:::)\\s*[\\w{}]*\\s*$|^\\s*```+\\s*mermaid\\b", raw)
}

// unfence picks the part between fences that has a header. Several diagrams stay as they
// are, since all but one would be lost.
func (d *draft) unfence(lines []string) []string {
	parts := [][]string{nil}
	for _, raw := range lines {
		if isFence(raw) {
			parts = append(parts, nil)
		} else {
			parts[len(parts)-1] = append(parts[len(parts)-1], raw)
		}
	}
	if len(parts) == 1 {
		return lines
	}
	var headed []int
	for i, part := range parts {
		if _, at := findHeader(part); at >= 0 && (i%2 == 1 || len(parts) == 2) {
			headed = append(headed, i)
		}
	}
	if len(headed) > 1 {
		return lines
	}
	d.note(unfenced)
	if len(parts) == 2 && len(parts[1]) == 0 {
		return parts[0]
	}
	return parts[append(headed, 1)[0]]
}

// open splits lines into preamble, header and source. It returns false if they show no
// type of diagram.
func (d *draft) open(lines []string) (dialect, bool) {
	lines = d.takePreamble(lines)
	t, at := findHeader(lines)
	if at < 0 {
		lines = d.respelled(lines)
		t, at = findHeader(lines)
	}
	if at < 0 {
		all := dialects()
		i := slices.IndexFunc(all, func(t dialect) bool {
			return t.signs != "" && slices.ContainsFunc(lines, func(raw string) bool { return is(t.signs, strings.TrimSpace(raw)) })
		})
		if i < 0 {
			return t, false
		}
		d.note("added the missing header")
		for t = all[i]; isProse(strings.TrimSpace(lines[0])) || is(`^\s*(mermaid|@startuml.*|)\s*$`, lines[0]); {
			d.ignore(lines[0])
			if lines = lines[1:]; len(lines) == 0 {
				return t, false
			}
		}
		lines, at = append([]string{t.header}, lines...), 0
		if t.kind == "flowchart" {
			lines[0] += " TD"
		}
	}
	d.kind = t.kind
	for _, raw := range lines[:at] {
		if text := strings.TrimSpace(raw); strings.HasPrefix(text, "%%") {
			d.preamble = append(d.preamble, text)
		} else if text != "" && !d.takeTitle(text) {
			d.note("made a comment of text above the header")
			d.ignore(text)
			d.preamble = append(d.preamble, "%% "+text)
		}
	}
	d.source = d.withoutEpilogue(t, lines[at+1:])
	d.setHeader(t, strings.TrimSpace(lines[at]))
	return t, true
}

// respelled corrects a first word that is one slip of the finger away from a header.
func (d *draft) respelled(lines []string) []string {
	at := slices.IndexFunc(lines, func(raw string) bool { return strings.TrimSpace(raw) != "" && !isComment(strings.TrimSpace(raw)) })
	if at < 0 {
		return lines
	}
	m := match(`^\s*([A-Za-z]{4,})((?:-v2)?(?: (?:T[DB]|LR|RL|BT|title .*))?;?\s*)$`, lines[at])
	for _, t := range append(dialects(), dialect{header: "graph"}) {
		if header, _, _ := strings.Cut(t.header, "-"); m != nil && oneSlipApart(strings.ToLower(m[1]), strings.ToLower(header)) {
			d.ignore(m[1])
			d.note("corrected the header")
			return slices.Replace(slices.Clone(lines), at, at+1, header+m[2])
		}
	}
	return lines
}

// oneSlipApart reports whether a letter was added, lost or changed, or two were swapped.
func oneSlipApart(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) == 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// takePreamble takes the front matter, which must start the text, and any directive above the header.
func (d *draft) takePreamble(lines []string) []string {
	isRule := func(raw string) bool { return strings.TrimSpace(raw) == "---" }
	start := slices.IndexFunc(lines, isRule)
	if start >= 0 && start+1 < len(lines) && is(`^\s*(\w+:|#)`, lines[start+1]) && !slices.ContainsFunc(lines[:start], func(raw string) bool { return strings.Contains(raw, "->") }) {
		body := lines[start+1:]
		end := slices.IndexFunc(body, isRule)
		rest := body[end+1:]
		if end < 0 {
			d.note("closed the front matter")
			_, end = findHeader(body)
			end = max(end, 0)
			rest = body[end:]
		}
		if start > 0 || lines[0] != "---" {
			d.note("moved the front matter to the top")
		}
		d.preamble = []string{"---"}
		for _, raw := range body[:end] {
			raw = strings.TrimPrefix(raw, indentOf(lines[start]))
			if m := match(`^title:\s*(.*(?:: | #).*|[\[{*&!|>%@"'`+"`"+`].*)$`, raw); m != nil && !is(`^("[^"]*"|'[^']*')$`, m[1]) {
				raw = d.fixed("quoted the title", raw, "title: '"+strings.ReplaceAll(m[1], "'", "''")+"'")
			}
			d.preamble = append(d.preamble, raw)
		}
		d.preamble, lines = append(d.preamble, "---"), slices.Concat(lines[:start], rest)
	}
	for i := 0; i < len(lines) && !d.halted(); i++ {
		if !is(`^\s*%%?\s*\{\s*init`, lines[i]) {
			continue
		}
		end := i + slices.IndexFunc(lines[i:], func(raw string) bool { return strings.Contains(raw, "}%%") })
		directive := strings.Join(lines[i:max(end, i)+1], "\n")
		d.ignore(directive)
		d.preamble = append(d.preamble, d.fixed("closed a directive", directive, replace(`(?s)^\s*%%?\s*(\{.*?)\}?[\s%]*$`, directive, "%%$1}%%")))
		lines, i = slices.Delete(slices.Clone(lines), i, max(end, i)+1), i-1
	}
	return lines
}

// withoutEpilogue makes comments of what follows the diagram, and drops a repeated header.
func (d *draft) withoutEpilogue(t dialect, lines []string) []string {
	lines = slices.Clone(lines)
	margin := slices.ContainsFunc(lines, func(raw string) bool { return indentOf(raw) != "" })
	last := len(lines) - 1 // the last line that is surely a statement
	for last >= 0 && (!is(`--?>|^\s+(end|\})$`, lines[last]) || is(`^\s*([-*]|\d+\.) `, lines[last])) {
		last--
	}
	prose, statements := false, 0
	for i, raw := range lines {
		text := strings.TrimSpace(raw)
		keyword, rest, repeats := t.readHeader(text)
		if i > 0 && raw == text && (isProse(text) || text == "---") && (strings.TrimSpace(lines[i-1]) == "" || margin && t.kind != "mindmap") && (margin || !strings.Contains(text, ": ")) {
			prose = prose || i > last
		}
		repeats = repeats && (keyword == t.header || keyword == "graph") && is(`^(T[DB]|LR|RL|BT)?;?$`, rest) && (t.kind != "flowchart" || rest != "")
		if text != "" && !strings.HasPrefix(text, "%%") && (prose || repeats && statements == 0 || is(`^(@(start|end)uml|skinparam |hide (footbox|circle))`, text)) {
			d.note("made a comment of text that is no part of the diagram")
			d.ignore(text)
			lines[i] = "%% " + text
		} else if text != "" {
			statements++
		}
	}
	return lines
}

// setHeader spells the header rightly, and moves statements on its line to the source.
func (d *draft) setHeader(t dialect, text string) {
	keyword, rest, _ := t.readHeader(text)
	if t.kind == "other" {
		d.header = text
		return
	}
	d.ignore(keyword)
	if d.header = t.header; is(`^(graph|flowchart-elk|stateDiagram|classDiagram-v2|xychart|sankey)$`, keyword) {
		d.header = keyword
	}
	rest = strings.TrimLeft(rest, ":; ")
	if m := match(`(?i)^(?:direction\s+)?(T[DB]|LR|RL|BT|(?:top|left)[ -]?(?:to)?[ -]?(?:down|bottom|right)|horizontal|vertical|[LTRUD]{2})\b[:;]?\s*(.*)$`, rest); m != nil && t.kind != "xy" {
		d.ignore(m[1])
		switch direction := directionOf(m[1]); t.kind {
		case "flowchart":
			d.header += " " + direction
		case "git":
			d.header += " " + strings.Replace(direction, "TD", "TB", 1) + ":"
		case "timeline":
			d.header += " " + direction
		case "class", "state", "er":
			d.source = slices.Insert(d.source, 0, "    direction "+strings.Replace(direction, "TD", "TB", 1))
		}
		rest = m[2]
	}
	switch {
	case t.kind == "pie" && is(`^(showData|title )`, rest), t.kind == "xy" && is(`^(horizontal|vertical)$`, rest):
		d.header += " " + rest
	case is(`^(\w+ )?\{$`, rest): // as in DOT
		d.ignore(rest)
	case rest != "":
		d.source = slices.Insert(d.source, 0, "    "+rest)
	}
	if strings.Join(strings.Fields(strings.TrimRight(text, ";:")), " ") == strings.TrimRight(d.header, ":") && (t.kind == "git" && is(`:$|Graph$`, text) || !is(`:$`, text) && (t.kind == "flowchart" || !is(`;$`, text))) {
		d.header = text
	} else {
		d.note("corrected the header")
	}
}

func directionOf(text string) string {
	upper := strings.ToUpper(text)
	if is(`^(T[DB]|LR|RL|BT)$`, upper) {
		return upper
	}
	return cmp.Or(map[byte]string{'L': "LR", 'H': "LR", 'R': "RL"}[upper[0]], "TB")
}

func passThrough(d *draft) {
	for text, ok := d.next(); ok; text, ok = d.next() {
		d.put(text)
	}
}
