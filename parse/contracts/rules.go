package contracts

import (
	"strings"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/framework/all"
)

// rules is all that the frameworks of one language know of contracts.
type rules struct {
	framework.Contracts
	name string // of the first framework, which is the language's own
}

var known sync.Map // by language

func rulesOf(language string) *rules {
	if r, ok := known.Load(language); ok {
		return r.(*rules)
	}
	r := &rules{}
	for _, f := range all.Of(language) {
		c := f.Contracts
		if c == nil {
			continue
		} else if r.name == "" {
			r.name = f.Name
		}
		r.Sinks = append(r.Sinks, c.Sinks...)
		for into, more := range map[*framework.Words]framework.Words{
			&r.Views: c.Views, &r.Senders: c.Senders, &r.Guards: c.Guards, &r.NoGuards: c.NoGuards, &r.Locks: c.Locks,
			&r.Installed: c.Installed, &r.Projects: c.Projects, &r.Packages: c.Packages,
		} {
			*into = framework.Words(strings.TrimSpace(string(*into + " " + more)))
		}
	}
	known.Store(language, r)
	return r
}

// classesOf returns the classes of sink that a call of a library's function is, by its name.
func (r *rules) classesOf(name string, arguments int) (classes []framework.SinkClass) {
	for _, s := range r.Sinks {
		if (s.Names.Has(name) || s.Names.Has(framework.LastSegment(name))) && (s.Arguments == 0 || s.Arguments == arguments) {
			classes = append(classes, s.Class)
		}
	}
	return classes
}

func (r *rules) isGuard(name string) bool { return r.Guards.Matches(name) && !r.NoGuards.Has(name) }
