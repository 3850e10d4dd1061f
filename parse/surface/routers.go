package surface

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework"
	"github.com/trailmark-mcp/trailmark/parse/link/value"
)

// routerID names a library's object, or else a declaration that carries routes.
type routerID struct {
	object value.Identity
	node   graph.NodeID
}

var (
	root     = routerID{node: -1} // the router of calls that have no receiver
	untraced = routerID{node: -2} // the router of calls whose receiver's origin is not known
)

func declared(n graph.NodeID) routerID { return routerID{node: n} }

// router is anything that routes hang under.
type router struct {
	paths      []string // its own prefix; none is the empty one
	methods    []string
	namespaces []string // what may come before the names of its routes
	style      framework.Style
	mounts     []mount
	middleware []installed
	versions   []string
	madeIn     graph.NodeID // the module, for an object
	handled    bool         // it was made with a handler
	marked     bool         // a class that says that it holds routes
	disowned   bool
	api        *framework.API // that made it
	strips     bool           // its prefix is also for paths that are whole
	slashless  bool           // the paths of its resources end without a slash
}

// mount is a place where a router hangs.
type mount struct {
	parent     routerID
	paths      []string
	style      framework.Style
	overrides  bool           // paths replaces the router's own
	by         *framework.API // that has it hand requests on; nil if the router is derived from its parent
	relative   bool           // to a router of its own, that API gives only the rest of a path
	at         spot
	middleware []middleware
}

// keepsPath reports whether a router that is mounted so sees the whole path of a request.
func (m *mount) keepsPath(r *router) bool {
	return m.by != nil && m.by.KeepsPaths && (!m.relative || r.api != m.by)
}

// installed is middleware on a router.
type installed struct {
	middleware
	under     string // it runs for the paths that start so, given a slash at their end
	parameter string // and that have this one, if it is set
	inOrder   bool   // and only for what is registered after it
}

func (d *detector) router(id routerID) *router {
	r := d.routers[id]
	if r == nil {
		r = &router{madeIn: -1}
		d.routers[id] = r
	}
	return r
}

func (r *router) addNamespaces(names []string, separator string) {
	for _, name := range names {
		if !strings.Contains(name, hole) && !slices.Contains(r.namespaces, name+separator) {
			r.namespaces = append(r.namespaces, name+separator)
		}
	}
}

// address is a way to reach a route, as far as it has been followed towards the root.
type address struct {
	path       string
	methods    []string
	middleware []middleware
	names      []string
	untraced   bool
	whole      bool   // the routers further out add nothing to its path, unless they strip that off
	at         spot   // where it was hung on the last router
	local      string // the path without the prefix of its whole project
}

// maxSteps bounds the work for one route, and so its number of paths.
const maxSteps = 512

// maxNames bounds the names of one route that get a further namespace.
const maxNames = 16

// climb follows the mounts of a router to every root.
type climb struct {
	routers map[routerID]*router
	trail   []routerID
	steps   int
	found   []address
}

func (d *detector) addresses(id routerID, a address) []address {
	c := climb{routers: d.routers}
	c.from(id, a)
	return c.found
}

func (c *climb) from(id routerID, a address) {
	r := c.routers[id]
	a.untraced = a.untraced || id == untraced
	if c.steps++; r == nil {
		c.found = append(c.found, a)
		return
	}
	if c.steps > maxSteps {
		if c.steps == maxSteps+1 {
			c.found = append(c.found, a.below(hole, r.style))
		}
		return
	}
	if a.methods == nil {
		a.methods = r.methods
	}
	if len(r.middleware) > 0 {
		below := strings.TrimPrefix(a.path, "/") + "/"
		a.middleware = slices.Grow(slices.Clip(a.middleware), len(r.middleware))
		for _, m := range r.middleware {
			if strings.HasPrefix(below, m.under) && hasParameter(a.path, m.parameter) && (!m.inOrder || !m.at.follows(a.at)) {
				a.middleware = append(a.middleware, m.middleware)
			}
		}
		a.middleware = slices.Clip(a.middleware)
	}
	if inner := a.names; r.namespaces != nil {
		a.names = nil
		for _, namespace := range r.namespaces {
			for _, name := range inner[:min(len(inner), maxNames)] {
				a.names = append(a.names, namespace+name)
			}
		}
	}
	c.trail = append(c.trail, id)
	mounted := false
	for _, m := range r.mounts {
		if slices.Contains(c.trail, m.parent) {
			continue
		}
		mounted = true
		own := r.paths
		if m.overrides {
			own = nil
		}
		for _, inner := range orEmpty(own) {
			for _, outer := range orEmpty(m.paths) {
				next := a.within(r, inner)
				if next.whole = next.whole || m.keepsPath(r); !next.whole {
					next = next.below(outer, m.style)
				}
				next.middleware, next.at = append(slices.Clip(next.middleware), m.middleware...), m.at
				c.from(m.parent, next)
			}
		}
	}
	c.trail = c.trail[:len(c.trail)-1]
	if !mounted {
		for _, own := range orEmpty(r.paths) {
			c.found = append(c.found, a.within(r, own))
		}
	}
}

func orEmpty(paths []string) []string {
	if len(paths) == 0 {
		return []string{""}
	}
	return paths
}

func (a address) below(prefix string, s framework.Style) address {
	a.path = s.Join(prefix, a.path)
	return a
}

// within puts a router's own prefix before an address.
func (a address) within(r *router, prefix string) address {
	if a.whole && !r.strips {
		return a
	}
	return a.below(prefix, r.style)
}

// shown returns a whole path as users see it.
func shown(path string) string {
	for strings.Contains(path, hole+hole) {
		path = strings.ReplaceAll(path, hole+hole, hole)
	}
	if !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, hole) {
		path = "/" + path
	}
	return strings.ReplaceAll(path, hole, "…")
}

// withoutVariants drops each address that is another with an optional prefix before it.
//
//	app.use(config.base || "", api) // /users, and not …/users too
func withoutVariants(addresses []address) []address {
	if len(addresses) < 2 {
		return addresses
	}
	known := map[string]bool{}
	for _, a := range addresses {
		known[shown(a.path)] = true
	}
	return slices.DeleteFunc(addresses, func(a address) bool {
		rest, ok := strings.CutPrefix(a.path, hole)
		return ok && known[shown(strings.TrimLeft(rest, hole))]
	})
}

// hasParameter reports whether a path has `:name`. Any has the empty one.
func hasParameter(path, name string) bool {
	return name == "" || slices.ContainsFunc(strings.Split(path, ":")[1:], func(rest string) bool {
		return rest[:strings.IndexAny(rest+"/", "/-.(?{}")] == name
	})
}
