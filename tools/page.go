package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"
)

// The budgets of each form of an answer. Clients cut longer ones, or put them in a file.
const (
	defaultBytes = 8000
	defaultLines = 250
	limitedBytes = 80_000 // when the caller sets a limit
	// headroom is for the cursor, late warnings, and clients that encode JSON with spaces.
	headroomBytes, headroomLines = 700, 4
)

// paged is embedded by the arguments of a tool that returns a list.
type paged struct {
	Limit  int    `json:"limit" min:"1" help:"The most rows to return, within 80,000 bytes; by default, what fits 8,000."`
	Cursor string `json:"cursor" help:"The next_cursor of the previous page, with the same other arguments."`
}

// list is an answer of any length. Only the rows of one page are built.
type list struct {
	title   string          // with the total, as in "3 callers of f"
	about   json.RawMessage // an object with more fields for the structured form, or nil
	preface string          // what about says, if the title and warnings do not; whole lines
	aside   string          // the key of an array that runs parallel to the result, if any
	total   int
	subject string             // what was asked about; a cursor holds only for the same subject
	key     func(i int) string // the identity of a row
	row     func(i int) row
	// shape, if set, returns the members that hold a page's rows in place of result. Without rows they take reserved bytes.
	shape    func(start int, values []json.RawMessage) json.RawMessage
	reserved int
}

// row is one item of a list, in both forms.
type row struct {
	value, aside json.RawMessage
	lines        []string
}

type pageHead struct {
	origin
	Total      int      `json:"total"`
	NextCursor string   `json:"next_cursor,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// page answers with the part of a list that the caller asked for. It holds at least one row.
func (q *query) page(in paged, l list) (Answer, error) {
	start, err := q.readCursor(in.Cursor, l)
	if err != nil {
		return Answer{}, err
	}
	head := heading(q.info, l.title, q.warnings) + l.preface
	textBytes, textLines := len(head)+headroomBytes, strings.Count(head, "\n")+headroomLines
	jsonBytes := len(encode(pageHead{origin: originOf(q.info), Warnings: q.warnings})) + len(l.about) + l.reserved + headroomBytes

	var body strings.Builder
	values, asides := []json.RawMessage{}, []json.RawMessage{}
	for i := start; i < l.total && (in.Limit == 0 || len(values) < in.Limit); i++ {
		r := l.row(i)
		var text string
		for _, line := range r.lines {
			text += oneLine(line) + "\n"
		}
		textBytes, textLines, jsonBytes = textBytes+len(text), textLines+len(r.lines), jsonBytes+len(r.value)+len(r.aside)+2
		size := max(textBytes, jsonBytes)
		if i > start && (size > limitedBytes || in.Limit == 0 && (size > defaultBytes || textLines > defaultLines)) {
			break
		}
		body.WriteString(text)
		values, asides = append(values, r.value), append(asides, r.aside)
	}

	end, top := start+len(values), pageHead{origin: originOf(q.info), Total: l.total, Warnings: q.warnings}
	if start > 0 || end < l.total {
		l.title += fmt.Sprintf("; showing %d-%d", start+1, end)
	}
	if end < l.total {
		top.NextCursor = q.cursor(end, l)
		l.title += "; for more, pass cursor=" + top.NextCursor
	}
	parts := []json.RawMessage{encode(top), l.about, field("result", values)}
	if l.shape != nil {
		parts[2] = l.shape(start, values)
	}
	if l.aside != "" {
		parts = append(parts, field(l.aside, asides))
	}
	return Answer{Text: heading(q.info, l.title, q.warnings) + l.preface + body.String(), Structured: merge(parts...)}, nil
}

// cursor names a place in a list by its offset and a hash of the rows before it. So it
// outlives any edit that leaves those rows in place, and no edit makes it skip or repeat one.
func (q *query) cursor(offset int, l list) string {
	hash := fnv.New64a()
	write := func(s string) { _, _ = hash.Write(append([]byte(s), 0)) } // a hash never fails
	write(q.tool + " " + label(q.info) + " " + l.subject)
	for i := range offset {
		write(l.key(i))
	}
	return strconv.Itoa(offset) + "-" + strconv.FormatUint(hash.Sum64(), 36)
}

func (q *query) readCursor(cursor string, l list) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	number, _, hashed := strings.Cut(cursor, "-")
	offset, err := strconv.Atoi(number)
	if err != nil || !hashed || offset < 1 {
		return 0, fmt.Errorf("%q is not a cursor; pass the next_cursor of the previous page, or none", clip(cursor, maxEcho))
	}
	if offset >= l.total || cursor != q.cursor(offset, l) {
		return 0, fmt.Errorf("cursor %q does not fit this list: the code or the arguments have changed; start again without it",
			clip(cursor, maxEcho))
	}
	return offset, nil
}

// field returns an object with one member.
func field[T any](key string, value T) json.RawMessage { return encode(map[string]T{key: value}) }

// merge joins objects that have no key in common, and keeps the order of their members.
func merge(objects ...json.RawMessage) json.RawMessage {
	var members [][]byte
	for _, object := range objects {
		if len(object) > len("{}") {
			members = append(members, object[1:len(object)-1])
		}
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(members, []byte(",")))
}
