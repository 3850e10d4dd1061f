// Package analysis follows the calls of one graph: who calls what, by which paths, and what
// such an answer may be missing.
//
// A site is where a call or a reference is written. A hop goes from a caller, by one site, to one
// callee: the site's declared target or, if the site is dynamic, an override of that. A hop means
// "may run", and says nothing of data. A traversal takes the hops that its Filter allows, and its
// Gaps are the sites that it could not follow or was not allowed to. A cut call is one for which
// the resolver met a bound: it counts as unresolved, and may have more callees than its edges show.
//
// Pre-analysis is what is worked out for all nodes at once. A node is tainted if an entrypoint for
// outside input leads to it, and its blast radius is how many nodes it leads to. A subgraph is a
// named set of nodes.
//
// Equal graphs give equal answers, in the same order. Each search is linear in the graph, or has
// a bound and says when it met it. Nothing is kept between calls, but in the values returned.
package analysis
