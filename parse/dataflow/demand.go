package dataflow

import "slices"

// demand has, for each slot, the paths from which some outflows lead to a sink. Data that lies elsewhere need not be
// followed: a context object has hundreds of fields, and is passed to every function.
type demand map[slot][]path

// inflow is an outflow, as the slot that it leads to sees it.
type inflow struct {
	source slot
	*outflow
}

// demandOf works backwards from the sinks of some outflows, which are filed by their sources. It does not depend on their order.
func demandOf(outflows map[slot][]placed) demand {
	type need struct {
		slot slot
		path path
	}
	d, inflows := demand{}, map[slot][]inflow{}
	var due []need
	want := func(at slot, p path) {
		if !slices.ContainsFunc(d[at], func(known path) bool { return known.leads(p) }) {
			d[at] = append(slices.DeleteFunc(d[at], p.leads), p)
			due = append(due, need{at, p})
		}
	}
	for source, all := range outflows {
		for _, o := range all {
			if o.to.sink != 0 {
				want(source, o.object())
			} else {
				inflows[o.to.slot] = append(inflows[o.to.slot], inflow{source, o.outflow})
			}
		}
	}
	for len(due) > 0 {
		n := due[0]
		if due = due[1:]; !slices.Contains(d[n.slot], n.path) {
			continue // a shorter one has taken its place
		}
		for _, in := range inflows[n.slot] {
			if p := in.object(); in.to.path.meets(n.path) {
				if in.form == itself {
					p, _ = p.with(n.path.keys()[min(in.to.path.len(), n.path.len()):]...)
				}
				clear(p[demandDepth:])
				want(in.source, p)
			}
		}
	}
	return d
}

// demandDepth is how many keys of a path a demand tells apart.
const demandDepth = 2

// has reports whether data at a path of a slot may reach a sink.
func (d demand) has(at slot, p path) bool { return slices.ContainsFunc(d[at], p.meets) }

// object returns the path of what a taint is, or is made of.
func (t *trail) object() path {
	p := t.path
	if t.form == called {
		p[p.len()-1] = 0
	}
	return p
}

// leads reports whether another path starts with p.
func (p path) leads(other path) bool { return slices.Equal(p.keys(), other[:p.len()]) }

// meets reports whether one of two paths may lead into the other.
func (p path) meets(other path) bool {
	for i := 0; i < maxDepth && p[i] != 0 && other[i] != 0; i++ {
		if !p[i].is(other[i]) && p[i] != anyKey && other[i] != anyKey {
			return false
		}
	}
	return true
}
