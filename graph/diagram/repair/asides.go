package repair

import (
	"context"
	"slices"
	"strings"
)

// withAsides gives a repair the prose and comments of code that it lacks, if the fixer is to
// keep them. The words of statements are guarded by lost.
func (f *fixing) withAsides(ctx context.Context, code, repaired string) (text, fault string, err error) {
	if !f.KeepAsides {
		return repaired, "", nil
	}
	present, added := wording(repaired), ""
	for _, aside := range f.original.asides(code) {
		if said := wording(aside); said != "" && !strings.Contains(present, said) {
			present, added = present+said, added+"%% "+strings.ReplaceAll(aside, "%%{", "%% {")+"\n"
		}
	}
	if added == "" {
		return repaired, "", nil
	}
	f.original.note("kept text that is no part of the diagram as a comment")
	text = strings.TrimRight(repaired, "\n") + "\n" + added
	verdict, err := f.Validator.Validate(ctx, text)
	if err == nil && !verdict.Valid {
		fault = "it has no room for the text around the diagram: " + verdict.Err().Error()
	}
	return text, fault, err
}

// wording returns a text's words, in a form in which one run of words can be looked for in another.
func wording(text string) string {
	if all := words(text); all != nil {
		return " " + strings.Join(all, " ") + " "
	}
	return ""
}

// asides returns what is no statement in code, which the draft was made from: the text
// around the diagram, its comments, and what the rules made comments of.
func (d *draft) asides(code string) (texts []string) {
	inside := ""
	if d.kind != "" {
		inside = wording(strings.Join(new(draft).unwrap(code), "\n"))
	}
	for raw := range strings.Lines(strings.ReplaceAll(code, "\r", "\n")) {
		text := strings.TrimSpace(replace("(?i)</?(pre|div|code)\\b[^>]*>|^\\s*`+mermaid\\b", raw, " "))
		if !isFence(raw) && !strings.Contains(inside, wording(text)) {
			texts = append(texts, text)
		}
	}
	for _, m := range compiled(`(?m)(?:%%+|(?:^|\s)(?://|#|<!--)[ \t])[ \t]*([^{\s].*)$`).FindAllStringSubmatch(code+"\n"+d.String(), -1) {
		texts = append(texts, strings.TrimSpace(m[1]))
	}
	return texts
}

// IsDiagram reports whether a text is one Mermaid diagram, valid or not, with no prose
// before or after it. It needs no engine.
func IsDiagram(text string) bool {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	d := &draft{halted: func() bool { return false }, spare: map[string]bool{}}
	lines = slices.DeleteFunc(d.takePreamble(lines), func(raw string) bool { return is(`^\s*(%%|$)`, raw) })
	t, at := findHeader(lines)
	if at != 0 || d.edits > 0 {
		return false
	}
	keyword, _, _ := t.readHeader(strings.TrimSpace(lines[0]))
	spelled := t.kind == "other" || keyword == "graph" || strings.HasPrefix(keyword, strings.Split(t.header, "-")[0])
	// Statements stand further in than prose does, or have the marks of one.
	return spelled && !slices.ContainsFunc(lines[1:], func(raw string) bool {
		_, _, another := t.readHeader(raw)
		return isFence(raw) || indentOf(raw) == "" && (another || isProse(raw) || is(`^(#|[-*>] |\d+\. |<|!?\[.*\]\()`, raw) ||
			!is(`--|->|==|-\.|\.\.|~~~|\w[\[({]|[:{}]|^\S+$|^(subgraph|style|class|classDef|linkStyle|click|direction|participant|actor|title|section|state|loop|alt|else|opt|par|(de)?activate) `, raw))
	})
}
