package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/dataflow"
)

// Flows is what FlowsFile says.
type Flows struct {
	dataflow.Custom
	Accepted []Acceptance
	// Problem says why the file has no effect, with its line.
	Problem string
}

// Acceptance says that someone has reviewed a flow.
type Acceptance struct {
	ID, Reason string
	Line       int
}

var flowSchema = func() schema {
	name, class := key{name: "name"}, key{name: "class", allowed: graph.ExecFlow.Names(), list: true}
	argument := key{name: "argument", number: true}
	return schema{"source": {name, argument}, "sink": {name, class, argument}, "sanitizer": {name, class, argument}, "accept": {{name: "id"}, {name: "reason"}}}
}()

// Flows reads FlowsFile.
func (f Files) Flows() (read Flows) {
	tables, p := readTables(f[FlowsFile], flowSchema)
	for i := 0; i < len(tables) && p == nil; i++ {
		p = read.add(tables[i])
	}
	if p != nil {
		return Flows{Problem: p.spell(FlowsFile, "file")}
	}
	return read
}

var argumentForm = regexp.MustCompile(`^(\d{1,3}|[\pL_][\pL\d_]*)?$`)

func (f *Flows) add(t table) *problem {
	v := t.values
	if t.name == "accept" {
		if v["id"].text == "" || strings.TrimSpace(v["reason"].text) == "" {
			return problemAt(t.line, "an accept needs an id and a reason")
		}
		f.Accepted = append(f.Accepted, Acceptance{v["id"].text, v["reason"].text, t.line})
		return nil
	}
	r := dataflow.Rule{Name: strings.TrimSpace(v["name"].text), Argument: v["argument"].text, Line: t.line}
	for class := range strings.FieldsSeq(v["class"].text) {
		r.Classes = append(r.Classes, graph.FlowClass(slices.Index(graph.ExecFlow.Names(), class)))
	}
	switch {
	case r.Name == "" || len(r.Name) > maxPattern:
		return problemAt(t.line, "a %s needs a name, of at most %d bytes", t.name, maxPattern)
	case t.name == "sink" && r.Classes == nil:
		return problemAt(t.line, "a sink needs a class (use %s)", strings.Join(graph.ExecFlow.Names(), ", "))
	case !argumentForm.MatchString(r.Argument):
		return problemAt(v["argument"].line, "argument cannot be %.100q (use a position from 0, or a parameter's name)", r.Argument)
	case len(f.Sources)+len(f.Sinks)+len(f.Sanitizers) == maxRules:
		return problemAt(t.line, "there are over %d rules", maxRules)
	}
	list := map[string]*[]dataflow.Rule{"source": &f.Sources, "sink": &f.Sinks, "sanitizer": &f.Sanitizers}[t.name]
	*list = append(*list, r)
	return nil
}

// Unmatched returns the problem of a table of FlowsFile whose key names nothing.
func Unmatched(line int, key, text, what string) string {
	return problemAt(line, "%s %.100q matches no %s", key, text, what).spell(FlowsFile, "table")
}
