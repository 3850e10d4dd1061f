package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/surface/observe"
)

// base is a prefix of all the mapped routes of a framework in a project.
type base struct {
	framework, project string
	paths              []string
	except             []routeSet
	// versioned says that the prefix is a route's version, or else one of paths, after the marker.
	versioned bool
	marker    string
}

// rebase records a project's prefix.
//
//	app.setGlobalPrefix("api", {exclude: ["health"]})
//	app.enableVersioning({type: VersioningType.URI, defaultVersion: "1"})
func (d *detector) rebase(u use, paths []string) {
	b := base{framework: u.framework, project: projectOf(d.Nodes[u.Node].File), paths: paths, versioned: u.Role == framework.Versions, marker: u.Member}
	b.except = routeSets(find(u.Target, u.Args), func(pattern string) bool { return strings.HasSuffix(pattern, "*") })
	if kinds := leaves(find(u.Flag, u.Args)); kinds != nil && !slices.ContainsFunc(kinds, func(t observe.Thing) bool { return u.FlagIs.Has(framework.LastSegment(t.Name)) }) {
		return
	}
	if given := texts(find(u.Label, u.Args)); len(given) == 1 {
		b.marker = strings.Trim(given[0], hole)
	}
	d.rebases = append(d.rebases, b)
}

// rebased puts the version, and then the project's prefix, before the addresses of a mapped route.
func (d *detector) rebased(r *route, e endpoint, addresses []address) []address {
	for i := range addresses {
		addresses[i].local = addresses[i].path
	}
	for _, versioned := range []bool{true, false} {
		at := slices.IndexFunc(d.rebases, func(b base) bool {
			return r.Role == framework.Annotates && b.versioned == versioned && b.framework == r.framework && strings.HasPrefix(d.Nodes[e.node].File, b.project)
		})
		if at < 0 {
			continue
		}
		b := &d.rebases[at]
		var whole []address
		for _, a := range addresses {
			f := &finding{localPath: a.local}
			if f.Node = e.node; len(a.methods) == 1 {
				f.Method = a.methods[0]
			}
			if slices.ContainsFunc(b.except, func(s routeSet) bool { return s.holds(d.program, f) }) {
				whole = append(whole, a)
				continue
			}
			for _, p := range orEmpty(d.prefixesOf(b, e)) {
				whole = append(whole, a.below(p, r.Style))
			}
		}
		addresses = whole
	}
	return addresses
}

func (d *detector) prefixesOf(b *base, e endpoint) []string {
	if !b.versioned {
		return b.paths
	}
	versions := b.paths
	for _, holder := range d.holdersOf(e.node) {
		if r := d.routers[declared(holder)]; r != nil && r.versions != nil {
			versions = r.versions
		}
	}
	prefixes := make([]string, len(versions))
	for i, version := range versions {
		if version != hole { // as is the constant that stands for any version
			prefixes[i] = b.marker + version
		}
	}
	return prefixes
}

// gather mounts some classes under the one that a use decorates.
//
//	@Module({controllers: [Users]}) class Admin {}
func (d *detector) gather(u use) {
	for _, t := range leaves(find(u.Target, u.Args)) {
		if t.Kind == observe.ClassThing && t.Node != u.Node {
			r := d.router(declared(t.Node))
			r.mounts = append(r.mounts, mount{parent: declared(u.Node), style: u.Style})
		}
	}
}

// nest gives each class in a tree of records its prefix.
//
//	RouterModule.register([{path: "admin", module: Admin, children: [{path: "logs", module: Logs}, Stats]}])
func (d *detector) nest(u use, items []observe.Arg, prefix string) {
	set := func(t observe.Thing, path string) {
		if t.Kind == observe.ClassThing {
			r := d.router(declared(t.Node))
			r.paths, r.style = append(r.paths, path), u.Style
		}
	}
	for _, t := range thingsOf(items) {
		paths := texts(find(u.Path, t.Items))
		if set(t, prefix); paths == nil {
			d.nest(u, t.Items, prefix)
		}
		for _, path := range paths {
			for _, class := range leaves(find(u.Target, t.Items)) {
				set(class, u.Style.Join(prefix, path))
			}
			d.nest(u, find(u.Through, t.Items), u.Style.Join(prefix, path))
		}
	}
}
