// Package dataflow finds where untrusted data reaches a dangerous call. It names no framework and no
// language: it applies the flow.Rules of the frameworks, and asks the resolver what each call runs.
//
// Its words:
//
//	slot      a place that outlasts one run of a function: an input of it, a global, a session, a source
//	input     what a function is given. Input 0 is its receiver, and input n+1 its parameter n
//	path      the fields, keys and positions that lead into a value, to a depth of maxDepth
//	taint     that a value holds what was at some path of a slot. It does not say that this is untrusted
//	mark      what was done to data on its way: the harms that it can no longer do, and what else is known
//	enclosure the fields that data lay in, before a library or a bound merged them
//	reading   what the resolver said of the names and calls of one file
//	run       one walk through a function's statements, in order, with a value for each variable
//	summary   what a function returns, raises and changes, as taints of its inputs
//	outflow   a taint that a function passes down: to a callee's input, to a shared slot or to a sink
//	fact      that some path of a slot does hold untrusted data
//
// Analyze reads the files that entrypoints lead to, and runs each function once its callees have their
// summaries, on all cores. A call applies a summary to its own arguments, so a helper taints only the
// callers that gave it something. Flows then spreads facts from the sources along the outflows.
// Nothing is copied up the call graph, so the work grows with the code.
//
// Branches are joined where they meet: two tests of one condition are not known to agree. Two names for one
// object are known as such only if one was assigned from the other. Objects are followed from call to
// call, and through globals, but not from one request to the next. Nothing is ordered by a hash, so the
// result after edits is that of a fresh analysis.
package dataflow
