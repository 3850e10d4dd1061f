package export_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/export"
	"github.com/trailmark-mcp/trailmark/parse"
	"github.com/trailmark-mcp/trailmark/session"
)

func TestMain(m *testing.M) {
	parse.ServeIfWorker()
	os.Exit(m.Run())
}

// organisation is a folder of repositories, and their export.
type organisation struct {
	testing.TB
	root, out string
	config    export.Config
}

func newOrganisation(t testing.TB, root string) *organisation {
	registry, err := session.NewRegistry(session.Config{CacheDir: t.TempDir(), DataDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(registry.Shutdown)
	return &organisation{t, root, filepath.Join(t.TempDir(), "the tables"), export.Config{Registry: registry, Version: "test"}}
}

// unpack makes an organisation of an archive, whose paths start with their repository.
func unpack(t testing.TB, archive *txtar.Archive) *organisation {
	o := newOrganisation(t, t.TempDir())
	for _, f := range archive.Files {
		o.put(f.Name, string(f.Data))
	}
	return o
}

func read(t testing.TB, path string) *txtar.Archive {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func (o *organisation) check(err error) {
	if o.Helper(); err != nil {
		o.Fatal(err)
	}
}

func (o *organisation) put(path, content string) {
	path = filepath.Join(o.root, path)
	o.check(os.MkdirAll(filepath.Dir(path), 0o755))
	o.check(os.WriteFile(path, []byte(content), 0o644))
}

func (o *organisation) names() (names []string) {
	entries, err := os.ReadDir(o.root)
	o.check(err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (o *organisation) try(s export.Source) (export.Outcome, error) {
	exporter, err := export.Open(o.Context(), o.out, o.config)
	o.check(err)
	defer exporter.Close()
	return exporter.Export(o.Context(), s)
}

func (o *organisation) source(name string) export.Source {
	return export.Source{Path: filepath.Join(o.root, name), Name: name}
}

func (o *organisation) export(name string) export.Outcome {
	o.Helper()
	outcome, err := o.try(o.source(name))
	o.check(err)
	return outcome
}

func (o *organisation) exportAll() *organisation {
	o.Helper()
	for _, name := range o.names() {
		o.export(name)
	}
	return o
}

// table runs a query as a user would.
func (o *organisation) table(query string) [][]string {
	o.Helper()
	if _, err := exec.LookPath("duckdb"); err != nil {
		o.Skip("duckdb is not on PATH")
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(o.Context(), "duckdb", "-init", "views.sql", "-bail", "-batch", "-csv", "-noheader", "-c", query)
	cmd.Dir, cmd.Stderr = o.out, &stderr
	out, err := cmd.Output()
	if err != nil {
		o.Fatalf("%s: %v\n%s", query, err, &stderr)
	}
	reader := csv.NewReader(bytes.NewReader(out))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	o.check(err)
	return rows
}

// ask returns the rows of a query as lines.
func (o *organisation) ask(query string) string {
	o.Helper()
	var lines []string
	for _, row := range o.table(query) {
		lines = append(lines, strings.Join(row, " | "))
	}
	return strings.Join(lines, "\n")
}

func (o *organisation) expect(query, want string) {
	o.Helper()
	if got := o.ask(query); got != strings.TrimSpace(want) {
		o.Errorf("%s\ngave\n%s\nwant\n%s", query, got, want)
	}
}
