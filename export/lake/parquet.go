package lake

import (
	"bytes"
	"context"
	"io"
	"iter"
	"path/filepath"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// A writer holds one group of rows, and takes them a batch at a time.
const groupRows, batchRows = 1 << 19, 512

// pageBytes is taken for each column at the start, and most tables are small.
const pageBytes = 16 << 10

func encode[Row any](ctx context.Context, rows iter.Seq[Row]) func(io.Writer) error {
	return func(file io.Writer) error {
		w := parquet.NewGenericWriter[Row](file, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(groupRows), parquet.PageBufferSize(pageBytes))
		var batch []Row
		for row := range rows {
			if batch = append(batch, row); len(batch) < batchRows {
				continue
			} else if err := ctx.Err(); err != nil {
				return err
			} else if _, err := w.Write(batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
		if _, err := w.Write(batch); err != nil {
			return err
		}
		return w.Close()
	}
}

// Write gives a table its file of a generation. To write that of Heads is to make the generation count.
func Write[Row any](ctx context.Context, r *Repository, table, generation string, rows iter.Seq[Row]) error {
	return r.replace(r.file(table, generation), encode(ctx, rows))
}

// Head returns the repository's row of Heads. It reports false if there is none that can be read.
func Head[Row any](r *Repository) (head Row, ok bool) {
	content, err := r.root.ReadFile(r.file(Heads, ""))
	if err != nil {
		return head, false
	}
	rows, err := parquet.Read[Row](bytes.NewReader(content), int64(len(content)))
	if err != nil || len(rows) != 1 {
		return head, false
	}
	return rows[0], true
}

// Fail gives the repository a row of Failures.
func Fail[Row any](ctx context.Context, r *Repository, row Row) error {
	return r.replace(r.failureFile(), encode(ctx, slices.Values([]Row{row})))
}

// StartFailures gives Failures a file without rows, since no engine reads a table that has none.
func StartFailures[Row any](ctx context.Context, l *Lake) error {
	name := filepath.Join(Failures, "none"+extension)
	if _, err := l.root.Stat(name); err == nil {
		return nil
	}
	return l.replace(name, encode(ctx, slices.Values([]Row{})))
}

// Columns returns the names of those that a row has.
func Columns[Row any]() (names []string) {
	for _, field := range parquet.SchemaOf(new(Row)).Fields() {
		names = append(names, field.Name())
	}
	return names
}
