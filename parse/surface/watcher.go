package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Watcher asks the linker for what Detect needs.
type Watcher struct{}

// Interest implements ir.Watcher.
func (Watcher) Interest(language, name string) ir.Interest {
	book := rulebookOf(language)
	if exported, ok := strings.CutPrefix(name, ir.ExportPrefix); ok {
		if book.exports[exported] == nil {
			return 0
		}
		return ir.Observed
	}
	var interest ir.Interest
	for _, r := range book.rulesFor(name) {
		interest |= r.interest()
	}
	if _, found := book.attributeFor(name); found {
		interest |= ir.Observed
	}
	if r, _, found := book.clientRuleFor(name); found {
		if interest |= ir.Observed; r.Errand == framework.Creates {
			interest |= ir.Fresh
		}
	}
	if interest == 0 && book.sinkClass(name) != "" {
		return ir.Known
	}
	return interest
}

func (r apiRule) interest() ir.Interest {
	interest := ir.Observed
	if r.Role == framework.Makes || r.Role == framework.Derives {
		interest |= ir.Fresh
	}
	if r.has(framework.Lends) {
		interest |= ir.Lends
	} else if r.Target != "" && !r.has(framework.OnlyRouters) && r.Role != framework.Injects {
		interest |= ir.Handles
	}
	return interest
}

// Tracks implements ir.Watcher.
func (Watcher) Tracks(language, typeName string) bool {
	return slices.ContainsFunc(rulebookOf(language).tracked[lastSegment(typeName)], func(modules framework.Words) bool {
		_, ok := within(modules, typeName)
		return ok
	})
}
