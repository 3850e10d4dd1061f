package observe

import "github.com/trailmark-mcp/trailmark/parse/link/index"

// marks observes the roles that the language gives to the file's code.
func (o *observer) marks() {
	for _, m := range o.file.Marks {
		if s := (index.Def{File: o.file, ID: m.Decl}); !s.IsTest() {
			d := o.newDraft(Marked, "", place{s, m.Span})
			d.Mark = m.Kind
			o.found.drafts = append(o.found.drafts, *d)
		}
	}
}
