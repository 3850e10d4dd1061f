package tool

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Section is one of several lists that an answer pages as a whole.
type Section struct {
	Path  string // of its array in the structured form, with at most one dot: "nodes.added"
	Title string
	Size  int
	Key   func(i int) string
	Row   func(i int) Row
}

// SectionOf makes a section whose rows are cheap enough to be their own keys.
func SectionOf[T any](path, title string, items []T, render func(T) Row) Section {
	return Section{path, title, len(items),
		func(i int) string { return render(items[i]).Lines[0] },
		func(i int) Row { return render(items[i]) },
	}
}

// Sectioned starts a list of all the rows of some sections. The structured form has each
// section's array, within the object that wrap makes, and `counts` has their full sizes.
func Sectioned(title string, sections []Section, wrap func(arrays json.RawMessage) json.RawMessage) List {
	l := List{Title: title}
	var counts []json.RawMessage
	var overview []string
	for _, s := range sections {
		if l.Total, counts = l.Total+s.Size, append(counts, Field(s.Path, s.Size)); s.Size > 0 {
			overview = append(overview, fmt.Sprint(s.Title, " ", s.Size))
		}
	}
	if l.About = Field("counts", Merge(counts...)); overview != nil {
		l.Preface = "In all: " + strings.Join(overview, ", ") + "\n"
	}
	locate := func(i int) (int, int) {
		at := 0
		for ; i >= sections[at].Size; at++ {
			i -= sections[at].Size
		}
		return at, i
	}
	l.Key = func(i int) string { at, i := locate(i); return sections[at].Key(i) }
	titled := -1 // rows are asked for in order, so the first of each section on a page gets its title
	l.Row = func(i int) Row {
		at, i := locate(i)
		r := sections[at].Row(i)
		if at != titled {
			titled, r.Lines = at, append([]string{"# " + sections[at].Title}, r.Lines...)
		}
		return r
	}
	l.Shape = func(start int, values []json.RawMessage) json.RawMessage {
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
func nest(sections []Section, rows map[int][]json.RawMessage) json.RawMessage {
	var order []string
	members := map[string]json.RawMessage{}
	for at, s := range sections {
		outer, inner, nested := strings.Cut(s.Path, ".")
		if members[outer] == nil {
			order = append(order, outer)
		}
		if array := append([]json.RawMessage{}, rows[at]...); nested {
			members[outer] = Merge(members[outer], Field(inner, array))
		} else {
			members[outer] = Encode(array)
		}
	}
	objects := make([]json.RawMessage, len(order))
	for i, key := range order {
		objects[i] = Field(key, members[key])
	}
	return Merge(objects...)
}
