package walk

import "path"

// Changes says where a tree may differ from the last walk of it. The zero value is
// nowhere, and a nil *Changes is anywhere. Folders are named as in an fs.FS.
type Changes struct{ folders map[string]extent }

type extent uint8

const (
	untouched extent = iota
	below            // something further down
	entries          // the folder's list of names, or a file in it
	subtree          // anything: it may be another folder altogether
)

// Folder records that the entries of a folder, or its files' content, may have changed.
func (c *Changes) Folder(name string) { c.add(name, entries) }

// Tree records that everything within a folder may have changed.
func (c *Changes) Tree(name string) { c.add(name, subtree) }

// None reports whether nothing has changed.
func (c *Changes) None() bool { return c != nil && len(c.folders) == 0 }

func (c *Changes) add(name string, e extent) {
	if c.folders == nil {
		c.folders = map[string]extent{}
	}
	for ; c.folders[name] < e; name, e = path.Dir(name), below {
		c.folders[name] = e
	}
}

func (c *Changes) at(name string) extent {
	if c == nil {
		return subtree
	}
	return c.folders[name]
}
