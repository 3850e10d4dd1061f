package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const maxTables = 5000

// problem is what is wrong at a line of a file.
type problem struct {
	line int
	text string
}

func problemAt(line int, format string, args ...any) *problem {
	return &problem{line, fmt.Sprintf(format, args...)}
}

// key is a key that a table may have. Its value is a string unless it is a flag.
type key struct {
	name    string
	allowed []string // if nil, any string
	flag    bool
	number  bool // it may also be an integer
	list    bool // it may also be several strings, which are then joined by spaces
}

// schema has the keys of each array of tables that a file may hold, by its name.
type schema map[string][]key

// value is a key's value and where it stands. That of a key that is missing is the zero value.
type value struct {
	key, text string
	line      int
}

// table is one of an array of tables.
type table struct {
	name   string
	line   int
	values map[string]value
}

// tableReader reads a file that holds arrays of flat tables. It uses the library's
// syntax tree, since decoding into a struct loses the lines.
type tableReader struct {
	schema schema
	text   string
	tables []table
	// The last position whose line was asked for, and that line.
	offset, line int
}

func readTables(text string, s schema) ([]table, *problem) {
	if cause, ok := strings.CutPrefix(text, unreadable); ok {
		return nil, problemAt(1, "it cannot be read (%.100s)", cause)
	}
	r := &tableReader{schema: s, text: text, line: 1}
	var parser unstable.Parser
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if p := r.expression(parser.Expression()); p != nil {
			return nil, p
		}
		if len(r.tables) > maxTables {
			return nil, problemAt(r.line, "there are over %d tables", maxTables)
		}
	}
	// This comes last, when unknown keys are ruled out: it compares each key with all others.
	if err := toml.Unmarshal([]byte(text), &struct{}{}); err != nil {
		line := 1
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = fault.Position()
		}
		return nil, problemAt(line, "invalid TOML (%.200s)", strings.TrimPrefix(err.Error(), "toml: "))
	}
	return r.tables, nil
}

func (r *tableReader) expression(e *unstable.Node) *problem {
	name := r.keyOf(e)
	switch {
	case e.Kind == unstable.ArrayTable && r.schema[name] != nil:
		r.tables = append(r.tables, table{name, r.line, map[string]value{}})
		return nil
	case e.Kind == unstable.KeyValue && len(r.tables) > 0:
		return r.pair(e)
	case e.Kind != unstable.KeyValue || r.schema[name] == nil || e.Value().Kind != unstable.Array:
		return problemAt(r.line, "%.100q is not expected here (each table starts with [[%s]])", name, strings.Join(slices.Sorted(maps.Keys(r.schema)), "]] or [["))
	}
	for items := e.Value().Children(); items.Next(); {
		if items.Node().Kind != unstable.InlineTable {
			return problemAt(r.line, "%s must hold tables", name)
		}
		r.tables = append(r.tables, table{name, r.line, map[string]value{}})
		for pairs := items.Node().Children(); pairs.Next(); {
			if p := r.pair(pairs.Node()); p != nil {
				return p
			}
		}
	}
	return nil
}

// keyOf returns the key of a table or a pair, and moves the reader to its line.
func (r *tableReader) keyOf(e *unstable.Node) string {
	var parts []string
	for keys := e.Key(); keys.Next(); {
		parts = append(parts, string(keys.Node().Data))
		if offset := int(keys.Node().Raw.Offset); offset > r.offset {
			r.offset, r.line = offset, r.line+strings.Count(r.text[r.offset:offset], "\n")
		}
	}
	return strings.Join(parts, ".")
}

// pair adds a key and its value to the last table.
func (r *tableReader) pair(e *unstable.Node) *problem {
	name, last := r.keyOf(e), r.tables[len(r.tables)-1]
	keys := r.schema[last.name]
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == name })
	if i < 0 {
		var names []string
		for _, k := range keys {
			names = append(names, k.name)
		}
		return problemAt(r.line, "unknown key %.100q (use %s)", name, strings.Join(names, ", "))
	}
	k, items := keys[i], []*unstable.Node{e.Value()}
	if k.list && e.Value().Kind == unstable.Array {
		items = nil
		for each := e.Value().Children(); each.Next(); {
			items = append(items, each.Node())
		}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		switch texts[i] = string(item.Data); {
		case k.flag && item.Kind != unstable.Bool:
			return problemAt(r.line, "%s must be true or false", name)
		case !k.flag && item.Kind != unstable.String && (!k.number || item.Kind != unstable.Integer):
			return problemAt(r.line, "%s must be a string", name)
		case k.allowed != nil && !slices.Contains(k.allowed, texts[i]):
			return problemAt(r.line, "%s cannot be %.100q (use %s)", name, texts[i], strings.Join(k.allowed, ", "))
		}
	}
	last.values[name] = value{name, strings.Join(texts, " "), r.line}
	return nil
}

// compileAll reads each table of a file. The first problem leaves none.
func compileAll[T any](text, name string, keys []key, compile func(table) (T, *problem)) ([]T, *problem) {
	tables, p := readTables(text, schema{name: keys})
	all := make([]T, len(tables))
	for i := 0; i < len(tables) && p == nil; i++ {
		all[i], p = compile(tables[i])
	}
	if p != nil {
		return nil, p
	}
	return all, nil
}
