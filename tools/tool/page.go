package tool

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/tools/tool/prose"
)

// The budgets of each form of an answer. Clients cut longer ones, or put them in a file.
const (
	DefaultBytes = 8000
	defaultLines = 250
	limitedBytes = 80_000 // when the caller sets a limit

)

// Paged is embedded by the arguments of a tool that returns a list.
type Paged struct {
	Limit  int    `json:"limit" min:"1" help:"The most rows to return, within 80,000 bytes; by default, what fits 8,000."`
	Cursor string `json:"cursor" help:"The next_cursor of the previous page, with the same other arguments."`
}

// List is an answer of any length. Only the rows of one page are built.
type List struct {
	Title   string          // with the total, as in "3 callers of f"
	About   json.RawMessage // an object with more fields for the structured form, or nil
	Preface string          // what about says, if the title and warnings do not; whole lines
	// Postscript follows the rows, in whole lines.
	Postscript string
	// Grow, if set, makes a list say a little more beside its rows, or reports false. It is called for as long as a whole list has room.
	Grow    func(*List) bool
	Aside   string // the key of an array that runs parallel to the result, if any
	Total   int
	Subject string             // what was asked about; a cursor holds only for the same subject
	Key     func(i int) string // the identity of a row
	Row     func(i int) Row
	// shape, if set, returns the members that hold a page's rows in place of result.
	Shape func(start int, values []json.RawMessage) json.RawMessage
}

// Row is one item of a list, in both forms.
type Row struct {
	Value, Aside json.RawMessage
	Lines        []string
}

type pageHead struct {
	Origin
	Total      int      `json:"total"`
	NextCursor string   `json:"next_cursor,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// madeRow is a row as a page holds it.
type madeRow struct {
	Row
	text     string
	warnings int // how many the reply had once the row was made
}

// Page answers with the part of a list that the caller asked for: as many rows as fit, and at least one.
func (r *Reply) Page(in Paged, l List) (Answer, error) {
	start, err := r.readCursor(in.Cursor, l)
	if err != nil {
		return Answer{}, err
	}
	fits := func(textBytes, jsonBytes, lines int) bool {
		size := max(textBytes, jsonBytes)
		if r.textOnly {
			size = textBytes
		}
		return size <= limitedBytes && (in.Limit > 0 || size <= DefaultBytes && lines <= defaultLines)
	}
	// The rest of a page depends on which rows it has. These are the least that it takes, so a few rows may have to go again.
	head := Heading(r.Info, l.Title, r.Warnings) + l.Preface + l.Postscript
	textBytes, lines := len(head), strings.Count(head, "\n")
	jsonBytes := len(Encode(pageHead{Origin: OriginOf(r.Info), Warnings: r.Warnings})) + len(l.About)
	var rows []madeRow
	r.listing = true
	for i := start; i < l.Total && (in.Limit == 0 || len(rows) < in.Limit); i++ {
		row := madeRow{Row: l.Row(i)}
		for _, line := range row.Lines {
			row.text += prose.OneLine(line) + "\n"
		}
		row.warnings = len(r.Warnings)
		textBytes, jsonBytes, lines = textBytes+len(row.text), jsonBytes+len(row.Value)+len(",")+len(row.Aside), lines+len(row.Lines)
		if i > start && !fits(textBytes, jsonBytes, lines) {
			break
		}
		rows = append(rows, row)
	}
	r.listing = false
	holds := func(page Answer) bool {
		return fits(len(page.Text), len(page.Structured), strings.Count(page.Text, "\n"))
	}
	page := r.page(l, start, rows)
	for len(rows) > 1 && !holds(page) {
		rows = rows[:len(rows)-1]
		page = r.page(l, start, rows)
	}
	for l.Grow != nil && len(rows) == l.Total && l.Grow(&l) {
		fuller := r.page(l, start, rows)
		if !holds(fuller) {
			break
		}
		page = fuller
	}
	return page, nil
}

// Whole answers with all of a list that has a Shape, for the command line.
func (r *Reply) Whole(l List) Answer {
	var body strings.Builder
	values := make([]json.RawMessage, l.Total)
	for i := range values {
		row := l.Row(i)
		for _, line := range row.Lines {
			body.WriteString(prose.OneLine(line) + "\n")
		}
		values[i] = row.Value
	}
	return Answer{
		Text:       strings.ToValidUTF8(Heading(r.Info, l.Title, r.Warnings)+l.Preface+body.String(), "\uFFFD"),
		Structured: Merge(Field("warnings", append([]string{}, r.Warnings...)), l.About, l.Shape(0, values)),
	}
}

// Listing reports whether the rows of a page are being made, which happens in order. A row that
// is made at another time may be on no page.
func (r *Reply) Listing() bool { return r.listing }

func (r *Reply) page(l List, start int, rows []madeRow) Answer {
	var body strings.Builder
	values, asides := make([]json.RawMessage, len(rows)), make([]json.RawMessage, len(rows))
	end, top := start+len(rows), pageHead{Origin: OriginOf(r.Info), Total: l.Total, Warnings: r.Warnings}
	for i, row := range rows {
		body.WriteString(row.text)
		values[i], asides[i], top.Warnings = row.Value, row.Aside, r.Warnings[:row.warnings]
	}
	if start > 0 || end < l.Total {
		l.Title += fmt.Sprintf("; showing %d-%d", start+1, end)
	}
	if end < l.Total {
		top.NextCursor = r.cursor(end, l)
		l.Title += "; for more, pass cursor=" + top.NextCursor
	}
	parts := []json.RawMessage{Encode(top), l.About, Field("result", values)}
	if l.Shape != nil {
		parts[2] = l.Shape(start, values)
	}
	if l.Aside != "" {
		parts = append(parts, Field(l.Aside, asides))
	}
	return Answer{Text: Heading(r.Info, l.Title, top.Warnings) + l.Preface + body.String() + l.Postscript, Structured: Merge(parts...)}
}

// cursor names a place in a list by its offset and a hash of the rows before it. So it
// outlives any edit that leaves those rows in place, and no edit makes it skip or repeat one.
func (r *Reply) cursor(offset int, l List) string {
	hash := fnv.New64a()
	write := func(s string) { _, _ = hash.Write(append([]byte(s), 0)) } // a hash never fails
	write(r.tool + " " + Label(r.Info) + " " + l.Subject)
	for i := range offset {
		write(l.Key(i))
	}
	return strconv.Itoa(offset) + "-" + strconv.FormatUint(hash.Sum64(), 36)
}

func (r *Reply) readCursor(cursor string, l List) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	number, _, hashed := strings.Cut(cursor, "-")
	offset, err := strconv.Atoi(number)
	if err != nil || !hashed || offset < 1 {
		return 0, fmt.Errorf("%q is not a cursor; pass the next_cursor of the previous page, or none", prose.Clip(cursor, prose.MaxEcho))
	}
	if offset >= l.Total || cursor != r.cursor(offset, l) {
		return 0, fmt.Errorf("cursor %q does not fit this list: the code or the arguments have changed; start again without it",
			prose.Clip(cursor, prose.MaxEcho))
	}
	return offset, nil
}
