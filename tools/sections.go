package tools

import (
	"encoding/json"
	"fmt"
	"strings"
)

// section is one of several lists that an answer pages as a whole.
type section struct {
	path  string // of its array in the structured form, with at most one dot: "nodes.added"
	title string
	size  int
	key   func(i int) string
	row   func(i int) row
}

// sectionOf makes a section whose rows are cheap enough to be their own keys.
func sectionOf[T any](path, title string, items []T, render func(T) row) section {
	return section{path, title, len(items),
		func(i int) string { return render(items[i]).lines[0] },
		func(i int) row { return render(items[i]) },
	}
}

// sectioned starts a list of all the rows of some sections. The structured form has each
// section's array, within the object that wrap makes, and `counts` has their full sizes.
func sectioned(title string, sections []section, wrap func(arrays json.RawMessage) json.RawMessage) list {
	l := list{title: title}
	var counts []json.RawMessage
	var overview []string
	for _, s := range sections {
		if l.total, counts = l.total+s.size, append(counts, field(s.path, s.size)); s.size > 0 {
			overview = append(overview, fmt.Sprint(s.title, " ", s.size))
		}
	}
	if l.about = field("counts", merge(counts...)); overview != nil {
		l.preface = "In all: " + strings.Join(overview, ", ") + "\n"
	}
	l.reserved = len(wrap(nest(sections, nil)))
	locate := func(i int) (int, int) {
		at := 0
		for ; i >= sections[at].size; at++ {
			i -= sections[at].size
		}
		return at, i
	}
	l.key = func(i int) string { at, i := locate(i); return sections[at].key(i) }
	titled := -1 // rows are asked for in order, so the first of each section on a page gets its title
	l.row = func(i int) row {
		at, i := locate(i)
		r := sections[at].row(i)
		if at != titled {
			titled, r.lines = at, append([]string{"# " + sections[at].title}, r.lines...)
		}
		return r
	}
	l.shape = func(start int, values []json.RawMessage) json.RawMessage {
		arrays := map[int][]json.RawMessage{}
		for i, value := range values {
			at, _ := locate(start + i)
			arrays[at] = append(arrays[at], value)
		}
		return wrap(nest(sections, arrays))
	}
	return l
}

// nest returns an object with the rows of each section at its path.
func nest(sections []section, rows map[int][]json.RawMessage) json.RawMessage {
	var order []string
	members := map[string]json.RawMessage{}
	for at, s := range sections {
		outer, inner, nested := strings.Cut(s.path, ".")
		if members[outer] == nil {
			order = append(order, outer)
		}
		if array := append([]json.RawMessage{}, rows[at]...); nested {
			members[outer] = merge(members[outer], field(inner, array))
		} else {
			members[outer] = encode(array)
		}
	}
	objects := make([]json.RawMessage, len(order))
	for i, key := range order {
		objects[i] = field(key, members[key])
	}
	return merge(objects...)
}
