package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// row is the fields of a line that are still to be read, and the first fault in the others.
type row struct {
	fields []string
	err    error
}

// eachRow visits the lines of a table with tabs, but for blank lines and # comments.
func eachRow(name, table string, visit func(*row)) error {
	number := 0
	for line := range strings.Lines(table) {
		if number++; strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		r := row{fields: strings.Split(strings.TrimRight(line, "\r\n"), "\t")}
		if visit(&r); r.err != nil {
			return fmt.Errorf("%s:%d: %w; ai-docs/accuracy.md gives the format", name, number, r.err)
		}
	}
	return nil
}

func (r *row) more() bool { return len(r.fields) > 0 }

func (r *row) text() string {
	if !r.more() {
		r.err = cmp.Or(r.err, errors.New("too few fields between tabs"))
		return ""
	}
	field := r.fields[0]
	r.fields = r.fields[1:]
	return field
}

func (r *row) number() int { return r.line(r.text()) }

func (r *row) line(field string) int {
	n, err := strconv.Atoi(field)
	if err != nil || n < 0 {
		r.err = cmp.Or(r.err, fmt.Errorf("%q is no line number", field))
	}
	return n
}

// place reads FILE:LINE, or "-" for none.
func (r *row) place() (_ place, given bool) {
	field := r.text()
	if field == "-" {
		return place{}, false
	}
	colon := strings.LastIndexByte(field, ':')
	return place{field[:max(colon, 0)], r.line(field[colon+1:])}, true
}
