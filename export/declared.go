package export

import (
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/session/config"
)

// viaDeclared is the via of a link that links.toml asks for.
const viaDeclared = "declared"

// declaredLink is one of a repository's links.toml that has an end in another.
type declaredLink struct {
	graph.Edge // an end that is not the repository's own is below zero
	ends       [2]end
}

// end names a node: by its id if it is the repository's own, and else as the file does, perhaps with its repository.
type end struct{ repo, name string }

// written returns the end as links.toml has it.
func (e end) written() string {
	if e.repo == "" {
		return e.name
	}
	return config.ForeignMark + e.repo + "/" + e.name
}

// declaredLinks reads those of the repository with a name. SQL finds their other ends.
func (g *generation) declaredLinks(name string) ([]declaredLink, error) {
	root, err := os.OpenRoot(g.state.Root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var foreign []end
	links, _ := config.Read(root.FS(), nil).LinksAcross(g.graph, func(text string) []graph.NodeID { // the graph has the problems of own ends
		e := end{name: text}
		if repo, rest, _ := strings.Cut(strings.TrimSpace(text), "/"); strings.HasPrefix(repo, config.ForeignMark) && rest != "" {
			e = end{strings.TrimPrefix(repo, config.ForeignMark), rest}
		} else if own := slices.DeleteFunc(g.graph.Matches(text), func(n graph.NodeID) bool { return g.graph.Node(n).Kind == graph.Proxy }); len(own) > 0 {
			return own
		}
		foreign = append(foreign, end{g.text(e.repo), g.text(e.name)})
		return []graph.NodeID{graph.NodeID(-len(foreign))}
	})
	declared := make([]declaredLink, len(links))
	for i, l := range links {
		declared[i].Edge = l.Edge
		for side, n := range []graph.NodeID{l.From, l.To} {
			if n < 0 {
				declared[i].ends[side] = foreign[-n-1]
			} else {
				declared[i].ends[side] = end{name, g.ids[n]}
			}
		}
	}
	return declared, nil
}

func (g *generation) declarations(links []declaredLink) iter.Seq[declaration] {
	return rowsOf(links, func(l *declaredLink) declaration {
		return declaration{l.ends[0].repo, l.ends[0].name, l.ends[1].repo, l.ends[1].name, l.Kind.String(), l.Confidence.String(), g.id}
	})
}
