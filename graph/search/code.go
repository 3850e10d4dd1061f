package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
)

// Symbols is the fields, constants, variables and aliases, of which a graph has no nodes.
type Symbols interface {
	DeclaredIn(path string) []*graph.Node
	Named(names ...string) []*graph.Node
}

// Scope is a repository at one moment, and the part of it that is searched.
type Scope struct {
	Graph   *graph.Graph
	Symbols Symbols
	Texts   Texts // of which the index was made

	Within       func(path string) bool // nil for all files
	Kind         Kind
	IncludeTests bool
	// Hide, if set, blanks what may not be shown of a text, so that no query can tell what that is.
	Hide func(text string) string
}

// Row is a declaration that matches, or a file.
type Row struct {
	Node  *graph.Node // a module for the code outside declarations; nil for a file that the graph lacks
	Path  string
	Lines int // of the file
	// Its best line, or a part of a long one, and where in that text the best word is.
	Line, Col int
	Text      string
	// Quoting has the numbers of its lines that have a phrase.
	Quoting []int

	score   float64
	isMeant bool // by a name of the query
}

// Found is the outcome of a search.
type Found struct {
	Rows []Row // best first
	// Read counts the files that were read, and Unread those that may match too, though less well.
	Read, Unread int
	// Absent lists the words of the query that no file has.
	Absent []string
	// Tests counts the files of tests that were left out and may have all of the query, if there
	// are no rows, or the query is a name that they lack.
	Tests int
	// WholeWords says that the phrases were not sought within longer words.
	WholeWords bool
	// Unquoted says that no code has the phrases, so the first few rows that have them are followed by those that have the words.
	Unquoted bool
}

// The bounds of one search. It reads files, the likeliest first, until ample ones have rows, or
// the fewest have and those are ample bytes. Once any has, it reads no more than the most bytes in vain.
const (
	fewestFiles, ampleFiles, ampleQuotingFiles = 10, 40, 200
	ampleBytes, mostBytes                      = 3 << 20, 12 << 20

	leadingRows, mostRows = 3, 10 // of one file; a phrase gets all
)

// search is one question to an index.
type search struct {
	*Index
	Query
	Scope
	weighing
	inCode bool // some row is of neither prose nor data
}

// Search returns the declarations that match a query best. It fails if a file that it reads has changed.
func (x *Index) Search(ctx context.Context, q *Query, in Scope) (Found, error) {
	s := &search{Index: x, Query: *q, Scope: in, weighing: x.weigh(q.terms)}
	quoted, err := s.run(ctx)
	if err != nil || s.phrases == nil || !s.hasWords || s.inCode {
		return quoted, err
	}
	s.phrases = nil // a label on a screen may be written only in the translations
	found, err := s.run(ctx)
	others := slices.DeleteFunc(found.Rows, func(r Row) bool {
		return slices.ContainsFunc(quoted.Rows, func(other Row) bool { return other.Path == r.Path })
	})
	leading := min(len(quoted.Rows), leadingRows)
	found.Rows, found.Unquoted = slices.Concat(quoted.Rows[:leading], others, quoted.Rows[leading:]), true
	return found, err
}

func (s *search) run(ctx context.Context) (Found, error) {
	unread, tests := s.candidates()
	found := Found{Absent: s.absent, Tests: tests}
	spent := budget{ample: ampleFiles}
	if s.phrases != nil {
		spent.ample = ampleQuotingFiles
	}
	for len(unread) > 0 && !spent.isUsedUp() {
		if !unread[0].mayQuote && spent.files > 0 && sizeOf(unread) > mostBytes {
			found.WholeWords, unread = true, nil
			break
		}
		batch := spent.next(unread)
		rows, err := s.read(ctx, batch)
		if err != nil {
			return Found{}, err
		}
		for i, c := range batch {
			if spent.add(c, len(rows[i]) > 0); len(rows[i]) == 0 {
				continue
			}
			found.Rows, s.inCode = append(found.Rows, rows[i]...), s.inCode || c.genre <= supporting
			if c.hasAll || !s.isName {
				found.Tests = 0
			}
		}
		found.Read, unread = found.Read+len(batch), unread[len(batch):]
	}
	found.Rows, found.Unread = s.ordered(found.Rows), len(unread)
	return found, nil
}

// read returns the rows of each of some files.
func (s *search) read(ctx context.Context, files []*candidate) ([][]Row, error) {
	paths, rows := make([]string, len(files)), make([][]Row, len(files))
	for i, c := range files {
		paths[i] = c.path
	}
	return rows, s.Texts.Each(ctx, paths, func(i int, text []byte, err error) error {
		if err == nil {
			rows[i] = s.rowsOf(files[i], text)
		}
		return err
	})
}

func sizeOf(files []*candidate) (size int) {
	for _, c := range files {
		size += c.size
	}
	return size
}

// budget is what a search has read.
type budget struct {
	ample        int
	files, bytes int // that have rows
	inVain       int // bytes, since the first row
}

func (b *budget) add(c *candidate, hasRows bool) {
	if hasRows {
		b.files, b.bytes = b.files+1, b.bytes+c.size
	} else if b.files > 0 {
		b.inVain += c.size
	}
}

func (b budget) isUsedUp() bool {
	return b.files >= b.ample || b.files >= fewestFiles && b.bytes >= ampleBytes || b.inVain > mostBytes
}

// next returns the files to read at once: as many as would use up the budget if each had rows.
func (b budget) next(unread []*candidate) []*candidate {
	for i, c := range unread {
		if b.isUsedUp() || c.mayQuote != unread[0].mayQuote {
			return unread[:i]
		}
		b.add(c, true)
	}
	return unread
}

// findMeant returns the declarations in scope that the query's names mean.
func (s *search) findMeant() (meant []*graph.Node) {
	if s.names == nil {
		return nil
	}
	for _, name := range s.names {
		for _, n := range s.Graph.Named(name) {
			meant = append(meant, s.Graph.Node(n))
		}
		meant = append(meant, s.Symbols.Named(graph.LastSegment(name))...)
	}
	return slices.DeleteFunc(meant, func(n *graph.Node) bool { return n.File == "" || !s.means(n) || !s.keeps(n) })
}

// means reports whether one of the query's names is that of a declaration, or the end of its id.
func (s *search) means(n *graph.Node) bool {
	return n.Kind != graph.Module && slices.ContainsFunc(s.names, func(name string) bool {
		last := graph.LastSegment(name)
		return graph.Word(n.Name) == last && (last == name || graph.IDEndsWith(qualifiers.Replace(n.ID), name))
	})
}

// keeps reports whether a declaration is in scope. Nil stands for a file that the graph lacks.
func (s *search) keeps(n *graph.Node) bool {
	return (n == nil || s.IncludeTests || !n.Is(graph.Test)) && s.Kind.fits(n)
}

// ordered puts the best rows first, but all beyond a few of one file last, and drops the worst.
func (s *search) ordered(rows []Row) []Row {
	slices.SortStableFunc(rows, func(a, b Row) int {
		return cmp.Or(first(a.isMeant && s.isName, b.isMeant && s.isName), cmp.Compare(b.score, a.score))
	})
	var leading, rest []Row
	counts := map[string]int{}
	for _, r := range rows {
		switch counts[r.Path]++; {
		case r.score < leastOfAll*rows[0].score && !r.isMeant && s.phrases == nil:
		case counts[r.Path] <= leadingRows:
			leading = append(leading, r)
		default:
			rest = append(rest, r)
		}
	}
	return append(leading, rest...)
}
