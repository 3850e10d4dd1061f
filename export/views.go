package export

import (
	"bytes"
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/trailmark-mcp/trailmark/export/lake"
)

var (
	//go:embed tables.sql
	tablesSQL string
	//go:embed links.sql
	linksSQL string
)

// viewsMark starts each file of views, and tells it from a user's file of the same name.
const viewsMark = "-- Written by trailmark export"

// maxSteps is how many members at the end of an external name are followed through aliases.
const maxSteps = 5

// dialect is what the templates are given.
type dialect struct {
	File    string
	IsSpark bool
}

func (dialect) Mark() string    { return viewsMark }
func (dialect) Tables() []table { return tables }
func (dialect) MaxSteps() int   { return maxSteps }

// Ordinal is the pattern of what tells repeated and overloaded definitions apart, at the end of an id.
func (dialect) Ordinal() string { return "([(].*[)])?(#[0-9]+)?$" }

// View starts the statement that defines one.
func (d dialect) View() string {
	if d.IsSpark {
		return "CREATE OR REPLACE TEMP VIEW"
	}
	return "CREATE OR REPLACE VIEW"
}

// Files spells the relation of a table's files.
func (d dialect) Files(table string) string {
	switch {
	case d.IsSpark:
		return "parquet.`${trailmark.dir}/" + table + "`"
	case table == lake.Failures:
		return "read_parquet('" + table + "/*.parquet')"
	}
	return "read_parquet('" + table + "/*/*.parquet', hive_partitioning = true, hive_types = {'repo': 'VARCHAR'})"
}

// Shown lists the columns of a table's view.
func (t table) Shown() string {
	return strings.Join(slices.DeleteFunc(t.Columns(), func(name string) bool { return name == "generation" }), ", ")
}

func writeViews(l *lake.Lake) error {
	views, err := template.New("views").Funcs(template.FuncMap{"next": func(i int) int { return i + 1 }}).Parse(tablesSQL + "\n" + linksSQL)
	if err != nil {
		return err
	}
	for _, d := range []dialect{{"views.sql", false}, {"spark-views.sql", true}} {
		var text bytes.Buffer
		if err := views.Execute(&text, d); err != nil {
			return err
		}
		if err := l.Put(d.File, viewsMark, text.Bytes()); err != nil {
			return err
		}
	}
	return nil
}
