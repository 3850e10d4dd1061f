package config

import (
	"cmp"
	"errors"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// link is one [[link]].
type link struct {
	ends        [2]value // the source, then the target
	external    [2]bool
	edge        graph.Edge
	description string
}

func compileLinks(text string) ([]link, *problem) {
	// Containment is left out: it must stay a tree.
	kinds := []string{"calls", "references", "dispatches", "inherits", "implements", "imports", "type_uses", "corresponds_to"}
	return compileAll(text, "link", []key{
		{name: "source"}, {name: "target"}, {name: "kind", allowed: kinds}, {name: "confidence", allowed: graph.Certain.Names()},
		{name: "description"}, {name: "source_external", flag: true}, {name: "target_external", flag: true},
	}, compileLink)
}

func (a *applier) links(text string) {
	links, p := compileLinks(text)
	if p != nil {
		a.report(LinksFile, p, "file")
	}
	for _, l := range links {
		if p := a.addLink(l); p != nil {
			a.report(LinksFile, p, "table")
		}
	}
}

func compileLink(t table) (link, *problem) {
	v := t.values
	l := link{
		ends: [2]value{v["source"], v["target"]}, description: v["description"].text,
		external: [2]bool{v["source_external"].text == "true", v["target_external"].text == "true"},
	}
	if l.ends[0].text == "" || l.ends[1].text == "" {
		return l, problemAt(t.line, "a link needs a source and a target")
	}
	if err := errors.Join(l.edge.Kind.UnmarshalText([]byte(cmp.Or(v["kind"].text, "calls"))),
		l.edge.Confidence.UnmarshalText([]byte(cmp.Or(v["confidence"].text, "inferred")))); err != nil {
		return l, problemAt(t.line, "%v", err)
	}
	l.edge.Confidence = max(l.edge.Confidence, graph.Inferred)
	return l, nil
}

func (a *applier) addLink(l link) *problem {
	var nodes [2]graph.NodeID
	var missing [2]bool
	for i, end := range l.ends {
		if !l.external[i] && strings.HasPrefix(end.text, ForeignMark) && len(a.g.Matches(end.text)) == 0 {
			return nil // it is for LinksAcross
		}
		if missing[i] = l.external[i] && len(a.g.Matches(end.text)) == 0; !missing[i] {
			var p *problem
			if nodes[i], p = a.find(end); p != nil {
				return p
			}
		}
	}
	for i, end := range l.ends { // only now, so that a link that fails adds no proxy
		if missing[i] {
			nodes[i] = a.External(strings.TrimPrefix(end.text, graph.ExternalPrefix))
		}
	}
	l.edge.From, l.edge.To = nodes[0], nodes[1]
	l.edge.Dynamic = a.Nodes[l.edge.To].Is(graph.Abstract) && (l.edge.Kind == graph.Calls || l.edge.Kind == graph.References)
	a.Declare(l.edge, l.description)
	a.Configuration.LinksAdded++
	return nil
}
