// Package diff compares two graphs of one repository, Before and After.
//
// A node's counterpart is the node on the other side with the same file and name. One without a
// counterpart may have been moved or renamed, which is judged by its code and its surroundings.
// Layout, comments and the order within a file are no change.
//
// A change's Impact is what leads to the changed nodes. Its Exposure is what entrypoints reach
// now and did not before, or the reverse. A route here is an entrypoint with a sink that it reaches.
//
// In doubt a node counts as new, so a comparison may report too much, and hides no change.
package diff
