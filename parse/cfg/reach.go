package cfg

import (
	"slices"
	"sort"
	"sync"

	"github.com/trailmark-mcp/trailmark/parse/ir"
)

// Reach is the assignments whose value a variable may have at some place.
type Reach struct {
	// Rows are the statements that assign, the latest first.
	Rows []ir.StmtID
	// Outer says that some way from the start of the function assigns nothing.
	Outer bool
	// Cut says that there are more than the limit, and that only the nearest are listed.
	Cut bool
}

// Variable answers for the assignments to one variable in one function. It remembers its
// answers, so it is not safe for concurrent use.
type Variable struct {
	graph   *Graph
	rows    []ir.StmtID
	limit   int
	entries map[BlockID]Reach
}

// Variable takes the rows by which a function's own code assigns one variable or field, in order. An
// answer lists at most limit of them.
func (g *Graph) Variable(rows []ir.StmtID, limit int) *Variable {
	return &Variable{graph: g, rows: rows, limit: limit}
}

// maxVisits bounds the blocks that one search visits, so that a huge function takes time
// in proportion to its size. Past it, any assignment is taken to reach the use.
const maxVisits = 2048

// At returns the assignments that reach an expression of the function:
//
//	p = "/a"             // overwritten on every way, so it does not
//	if ok { p = "/b" } else { p = "/c" }
//	use(p)               // "/b" and "/c" do
func (v *Variable) At(x ir.ExprID) Reach {
	block, all := v.graph.BlockOf(x), v.graph.file.Stmts
	var r Reach
	end := sort.Search(len(v.rows), func(i int) bool { return all[v.rows[i]].At > x })
	if !v.scan(&r, block, end) {
		v.merge(&r, v.entry(block))
	}
	return r
}

// scan adds the assignments in a block that come before rows[end], the last first, and
// reports whether one of them hides all before it.
func (v *Variable) scan(r *Reach, block BlockID, end int) (hidden bool) {
	start := v.graph.Blocks[block].Start
	for i := end - 1; i >= 0 && v.rows[i] >= start && !r.Cut; i-- {
		if v.add(r, v.rows[i]); !v.writesPart(v.rows[i]) {
			return true
		}
	}
	return r.Cut
}

func (v *Variable) writesPart(row ir.StmtID) bool {
	s := v.graph.file.Stmts[row]
	return s.Kind == ir.BindStmt && v.graph.file.Binds[s.X].Op == ir.Into
}

func (v *Variable) add(r *Reach, row ir.StmtID) {
	if slices.Contains(r.Rows, row) {
		return
	}
	if r.Cut = r.Cut || len(r.Rows) == v.limit; !r.Cut {
		r.Rows = append(r.Rows, row)
	}
}

func (v *Variable) merge(r *Reach, other Reach) {
	for _, row := range other.Rows {
		v.add(r, row)
	}
	r.Outer, r.Cut = r.Outer || other.Outer, r.Cut || other.Cut
}

// entry returns what reaches the start of a block, by a search back from it.
func (v *Variable) entry(block BlockID) Reach {
	if known, ok := v.entries[block]; ok || block == 0 {
		known.Outer = known.Outer || block == 0
		return known
	}
	r, whole := v.search(block)
	if !whole || len(r.Rows) == 0 && !r.Outer { // in code that never runs, names still mean something
		r = Reach{Outer: true}
		for i := len(v.rows) - 1; i >= 0 && !r.Cut; i-- {
			v.add(&r, v.rows[i])
		}
	}
	slices.SortFunc(r.Rows, func(a, b ir.StmtID) int { return int(b - a) })
	if v.entries == nil {
		v.entries = map[BlockID]Reach{}
	}
	v.entries[block] = r
	return r
}

// walk is the room that one search needs.
type walk struct {
	queue  []BlockID
	seen   []uint64 // for each block, the last search that came to it
	search uint64
}

var walks = sync.Pool{New: func() any { return new(walk) }}

func (v *Variable) search(from BlockID) (r Reach, whole bool) {
	blocks, w, visits := v.graph.Blocks, walks.Get().(*walk), 0
	defer walks.Put(w)
	if w.search++; len(w.seen) < len(blocks) {
		w.seen = make([]uint64, 2*len(blocks))
	}
	w.queue = append(w.queue[:0], from)
	for next := 0; next < len(w.queue) && !r.Cut; next++ {
		block := w.queue[next]
		if known, ok := v.entries[block]; ok {
			v.merge(&r, known)
			continue
		}
		r.Outer = r.Outer || block == 0
		for _, p := range slices.Backward(blocks[block].Preds) {
			if r.Cut || w.seen[p] == w.search {
				continue
			}
			if w.seen[p], visits = w.search, visits+1; visits > maxVisits {
				return r, false
			}
			end := sort.Search(len(v.rows), func(i int) bool { return v.rows[i] >= blocks[p+1].Start })
			if !v.scan(&r, p, end) {
				w.queue = append(w.queue, p)
			}
		}
	}
	return r, true
}
