package surface

import (
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// groups is what the rules with the trait Encloses make.
type groups struct {
	around  map[value.Identity][]value.Identity // by the Site of a call, the innermost ones that it runs in
	derived map[value.Identity]bool             // the routers that are under another, and so in its groups
}

func groupsAround(uses []use) groups {
	g := groups{map[value.Identity][]value.Identity{}, map[value.Identity]bool{}}
	for _, u := range uses {
		if u.Role == framework.Derives {
			g.derived[u.Result] = true
		}
		for _, site := range u.Enclosed {
			g.around[site] = append(g.around[site], u.Result)
		}
	}
	return g
}

// enclosed returns a use with the groups that it runs in as its receivers.
func (g groups) enclosed(u use) use {
	around := g.around[u.Site]
	if around == nil || u.Role == framework.Installs || u.Role == framework.Narrows || len(u.Receivers) > 0 && g.derived[u.Receivers[0]] || !hasGroups(u.API) {
		return u
	}
	o := *u.Observation
	o.Receivers, u.Observation = around, &o
	return u
}

func hasGroups(api *framework.API) bool {
	for i := range api.Rules {
		if api.Rules[i].Trait&framework.Encloses != 0 {
			return true
		}
	}
	return false
}
