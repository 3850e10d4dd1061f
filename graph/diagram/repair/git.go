package repair

import (
	"cmp"
	"slices"
	"strings"
)

type history struct {
	*draft
	branches []string
}

func rewriteGit(d *draft) {
	trunk := "main"
	if m := match(`mainBranchName['"]?:\s*['"]?([\w/-]+)`, strings.Join(d.preamble, "\n")); m != nil {
		trunk = m[1]
	} else if all := strings.Join(d.source, "\n"); is(`(checkout|switch|merge) master\b`, all) && !is(`branch master\b|\bmain\b`, all) {
		d.note("named the first branch master")
		trunk, d.preamble = "master", append(d.preamble, `%%{init: {"gitGraph": {"mainBranchName": "master"}}}%%`)
	}
	h := &history{d, []string{trunk}}
	for text, ok := d.next(); ok; text, ok = d.next() {
		if m := match(`^(?:git\s+)?((?i:commit|branch|checkout|switch|merge|tag))\b:?\s*(.*?);?$`, d.withoutComment(text)); m != nil {
			built := h.command(strings.ToLower(m[1]), m[2])
			if replace(`\s`, built, "") != replace(`\s`, text, "") {
				text = d.fixed("corrected a command", text, built)
			}
		}
		d.put(text)
	}
}

func (h *history) command(verb, rest string) string {
	if verb == "commit" {
		return strings.TrimSpace("commit " + gitFields(rest))
	}
	if verb == "tag" {
		if at := len(h.out) - 1; at >= 0 && is(`^(commit|merge)`, h.out[at].text) {
			previous := h.out[at].text
			h.out = h.out[:at]
			return previous + " tag: " + quote(unquote(rest))
		}
		return "tag " + rest
	}
	m := match(`^(?:(-b|-c|--no-ff)\s+)?(.*?)(?:\s+(into|from)\s+(\S+))?(?:\s+((?:(?:id|tag|type|order|msg)\s*:|-m |").*))?$`, rest)
	name := unquote(m[2])
	written := m[2]
	if !is(`^\w([-./\w]*[-\w])?$`, name) || is(`^(\d|(commit|branch|merge|checkout|cherry-pick)\b)`, name) {
		written = quote(name)
	}
	if m[4] != "" {
		h.put(h.command("checkout", m[4]))
	}
	if verb == "merge" {
		return strings.TrimSpace("merge " + written + " " + gitFields(m[5]))
	}
	if !slices.Contains(h.branches, name) {
		h.branches = append(h.branches, name)
		return strings.TrimSpace("branch " + written + " " + m[5])
	}
	return strings.Replace(verb, "branch", "checkout", 1) + " " + written
}

// gitFields quotes the values of a commit or merge, and makes an id of a bare message.
func gitFields(text string) string {
	if is(`^(\s*((id|tag|msg):\s*"[^"]*"|type:\s*(NORMAL|REVERSE|HIGHLIGHT)))*$`, text) {
		return text
	}
	masked := compiled(`"[^"]*"`).ReplaceAllStringFunc(text, func(s string) string { return strings.Repeat("_", len(s)) })
	marks := append(compiled(`(?:^|,?\s+)(id|tag|type|msg|message)\s*[:=]\s*|(?:^|\s)-m\s+`).FindAllStringSubmatchIndex(masked, -1), []int{len(text)})
	var fields []string
	if message := strings.TrimSpace(text[:marks[0][0]]); message != "" {
		fields = append(fields, map[bool]string{false: "id: ", true: "msg: "}[is(`\bid\s*:`, masked)]+quote(unquote(message)))
	}
	for i, at := range marks[:len(marks)-1] {
		key, value := cmp.Or(text[max(at[2], 0):max(at[3], 0)], "message"), unquote(text[at[1]:marks[i+1][0]])
		switch upper := strings.ToUpper(value); {
		case key == "type" && is(`^(NORMAL|REVERSE|HIGHLIGHT)$`, upper):
			fields = append(fields, "type: "+upper)
		case key == "type":
			fields = append(fields, "tag: "+quote(value))
		case key == "message":
			fields = append(fields, map[bool]string{false: "id: ", true: "msg: "}[is(`\bid\s*:`, masked)]+quote(value))
		default:
			fields = append(fields, key+": "+quote(value))
		}
	}
	return strings.Join(fields, " ")
}
