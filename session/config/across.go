package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
)

// ForeignMark starts the id of a node of another repository, as in @billing/api:charge.
const ForeignMark = "@"

// Link is a [[link]] that has an end in another repository.
type Link struct {
	graph.Edge
	Description string
}

// LinksAcross returns the links of a repository's graph whose ends it does not all have. Find
// gives the nodes that a name matches among several repositories: in this one alone if it has
// the name, else in the others. Problems are those that only this can show.
func (f Files) LinksAcross(own *graph.Graph, find func(name string) []graph.NodeID) (links []Link, problems []string) {
	all, _ := compileLinks(f[LinksFile]) // a broken file has been reported
	for _, l := range all {
		isOwn := func(end value) bool {
			return slices.ContainsFunc(own.Matches(end.text), func(n graph.NodeID) bool { return own.Node(n).Kind != graph.Proxy })
		}
		if isOwn(l.ends[0]) && isOwn(l.ends[1]) {
			continue
		}
		var nodes []graph.NodeID
		for _, end := range l.ends {
			if found := find(end.text); len(found) == 1 {
				nodes = append(nodes, found[0])
			} else if len(found) > 1 || strings.HasPrefix(end.text, ForeignMark) {
				problems = append(problems, fmt.Sprintf("%s:%d: %s %.100q matches %d nodes of the open repositories, so the link is not followed",
					LinksFile, end.line, end.key, end.text, len(found)))
			}
		}
		if len(nodes) == 2 {
			l.edge.From, l.edge.To = nodes[0], nodes[1]
			links = append(links, Link{l.edge, l.description})
		}
	}
	return links, problems
}
