package diagrams

import (
	"errors"
	"fmt"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/graph/analysis"
	"github.com/trailmark-mcp/trailmark/graph/diagram"
	"github.com/trailmark-mcp/trailmark/session"
	"github.com/trailmark-mcp/trailmark/tools/tool/caveat"
	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
	"github.com/trailmark-mcp/trailmark/tools/tool/query"
)

func buildView(q *query.Query, in diagramArgs) (diagram.View, error) {
	r := diagram.Request{
		Type: in.Type, Direction: in.Direction, Depth: in.Depth, Threshold: in.Threshold, MaxNodes: in.MaxNodes,
		Filter: analysis.Filter{MinConfidence: in.MinConfidence, SkipTests: !in.IncludeTests},
	}
	var err error
	if r.Link, err = linker(q, in.Links); err != nil {
		return diagram.View{}, err
	}
	if in.Type == diagram.Change {
		asked := q
		if q, err = addChange(q, in.Base, &r); err != nil {
			return diagram.View{}, err
		}
		defer func() { asked.Warnings = append(asked.Warnings, q.Warnings...) }()
	}
	if err := addScope(q, in, &r); err != nil {
		return diagram.View{}, err
	}
	if in.Focus != "" {
		focus, err := q.Find(in.Focus)
		if err == nil && in.Type != diagram.Change {
			err = q.AddUses(focus)
		}
		if err != nil {
			return diagram.View{}, fmt.Errorf("focus: %w", err)
		}
		r.Focus = &focus
	}
	if in.Subgraph != "" && in.Type == diagram.Change {
		return diagram.View{}, errors.New("a change has no subgraphs; narrow it with path or focus")
	} else if in.Subgraph != "" {
		subgraph, err := q.Subgraph(in.Subgraph)
		if err != nil {
			return diagram.View{}, err
		}
		r.Subgraph = &subgraph
	}
	switch r.Lines = q.Lines; in.Type {
	case diagram.DataFlow:
		err = addFlows(q, &r)
	case diagram.Sequence:
		err = addOutlines(q, &r)
	case diagram.Services:
		err = addRepositories(q, &r)
	}
	if err != nil {
		return diagram.View{}, err
	}
	return diagram.Build(q.Overlay, r)
}

// addRepositories gives a request the open repositories or, if there is one, the files that tell its services.
func addRepositories(q *query.Query, r *diagram.Request) error {
	for i, m := range q.Members() {
		if r.Repositories = append(r.Repositories, diagram.Repository{Name: m.Name}); i > 0 {
			r.Repositories[i].Prefix = m.Prefix()
		}
	}
	if len(r.Repositories) > 1 {
		return nil
	}
	texts, err := q.Session.Texts(q.Context(), q.State)
	if err != nil {
		q.Warn("The manifests are not at hand, so the top folders are taken for services.")
		return q.Context().Err()
	}
	r.Texts = texts.Paths()
	return nil
}

// addFlows gives a request the flows that touch its focus, or else its subgraph, or all.
func addFlows(q *query.Query, r *diagram.Request) (err error) {
	sought := session.UsualFlows
	sought.MinConfidence = r.Filter.MinConfidence
	var found *session.Flows
	switch {
	case q.IsJoined():
		r.NoFlows = "Data is not followed between repositories."
		return nil
	case r.Focus != nil:
		found, err = q.FlowsTouching(sought, []graph.NodeID{*r.Focus})
	case r.Subgraph != nil:
		found, err = q.FlowsTouching(sought, r.Subgraph.Nodes)
	default:
		found, err = q.State.Flows(q.Context(), sought)
	}
	if errors.Is(err, session.ErrSourceChanged) {
		r.NoFlows = "Data cannot be followed in a snapshot whose source has changed."
		return nil
	} else if err != nil {
		return err
	}
	caveat.HiddenFlows(q, found)
	r.Flows, r.NoFlows = found.Flows.Flows, "No flow of untrusted data was found."
	return nil
}

// addChange gives a request the comparison with a revision and its new flows, and returns the question to its later side.
func addChange(q *query.Query, revision string, r *diagram.Request) (*query.Query, error) {
	base, _, err := q.Session.Revision(q.Context(), revision)
	if err != nil {
		return nil, fmt.Errorf("base: %w", err)
	}
	c, later, err := q.Since(q.Context(), base)
	if err != nil {
		return nil, err
	}
	later.Session = q.Session
	caveat.Comparison(later, c)
	r.Since = &diagram.Since{Comparison: c.Comparison, Base: revision}
	if later.IsJoined() {
		later.Warn("New flows are not drawn across sessions.")
		return later, nil
	}
	sought := session.UsualFlows
	sought.MinConfidence = r.Filter.MinConfidence
	found, err := c.NewFlows(q.Context(), sought)
	if err != nil {
		return nil, err
	}
	caveat.HiddenFlows(later, found.Flows)
	r.Flows = found.Flows.Flows.Flows
	return later, nil
}

// addOutlines lets a sequence follow the statements of the repository's own functions.
func addOutlines(q *query.Query, r *diagram.Request) error {
	code, err := q.Code()
	if err != nil {
		q.Warn("The source is not at hand, so calls are in the order that they are written, with no branches or loops.")
		return q.Context().Err()
	}
	r.Outline = code.Outline
	return nil
}

// addScope reads path and exclude.
func addScope(q *query.Query, in diagramArgs, r *diagram.Request) error {
	if in.Path == "" && in.Exclude == "" {
		return nil
	}
	graphs := []*graph.Graph{q.Graph}
	if r.Since != nil {
		graphs = append(graphs, r.Since.Before)
	}
	var paths []string
	for _, g := range graphs {
		for _, f := range g.Files() {
			paths = append(paths, f.Path)
		}
	}
	if name := strings.TrimSpace(in.Path); name != "" && name != "." {
		has, err := q.Within(query.InPath{Path: name}, paths)
		if err != nil {
			return err
		}
		r.Folder = &diagram.Folder{Name: strings.TrimPrefix(name, q.Info.Root+"/"), Has: remembered(has)}
	}
	const mostGlobs = 100
	globs := splitGlobs(in.Exclude)
	if len(globs) > mostGlobs {
		return fmt.Errorf("exclude has %d globs; pass at most %d", len(globs), mostGlobs)
	}
	excluded := map[string]bool{}
	for _, glob := range globs {
		has, err := q.Within(query.InPath{Path: glob}, paths)
		if err != nil {
			q.Warn("exclude: %q matches no source file.", prose.Clip(glob, prose.MaxEcho))
			continue
		}
		for _, path := range paths {
			if has(path) {
				excluded[path] = true
			}
		}
	}
	r.Excluded = func(file string) bool { return excluded[file] }
	return nil
}

func remembered(test func(string) bool) func(string) bool {
	known := map[string]bool{}
	return func(path string) bool {
		passes, ok := known[path]
		if !ok {
			passes = test(path)
			known[path] = passes
		}
		return passes
	}
}

// splitGlobs cuts a list at the commas that are outside braces.
func splitGlobs(list string) (globs []string) {
	open := 0
	for _, glob := range strings.FieldsFunc(list, func(r rune) bool {
		switch r {
		case '{':
			open++
		case '}':
			open--
		}
		return r == ',' && open <= 0
	}) {
		if glob = strings.TrimSpace(glob); glob != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}
