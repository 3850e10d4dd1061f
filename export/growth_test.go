package export_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// BenchmarkJoin times DuckDB on links, over copies of the export that TRAILMARK_BENCH_DIR names. Each copy has
// channels of its own, so it is linked as the original is, and to no other.
func BenchmarkJoin(b *testing.B) {
	original := &organisation{TB: b, out: os.Getenv("TRAILMARK_BENCH_DIR")}
	if original.out == "" {
		b.Skip("set TRAILMARK_BENCH_DIR to the folder of an export")
	}
	count := func(o *organisation, table string) float64 {
		rows, err := strconv.ParseFloat(o.ask("SELECT count(*) FROM "+table), 64)
		o.check(err)
		return rows
	}
	copies, made, each := &organisation{TB: b, out: b.TempDir()}, 0, count(original, "repos")
	for _, name := range []string{"views.sql", "failures", "declared", "edges", "entrypoints", "reaches", "flows"} { // links reads none of these but the few declared ones
		copies.check(os.Symlink(filepath.Join(original.out, name), filepath.Join(copies.out, name)))
	}
	for _, wanted := range []float64{500, 5000} {
		for ; made < max(1, int(math.Round(wanted/each))); made++ {
			for _, table := range []string{"repos", "nodes", "provides", "needs", "aliases"} {
				changed := fmt.Sprintf("repo || ' %d' AS repo", made)
				if table != "repos" && table != "nodes" {
					changed += fmt.Sprintf(", channel || ' %d' AS channel", made)
				}
				original.ask(fmt.Sprintf("COPY (SELECT * REPLACE (%s) FROM read_parquet('%s/*/*.parquet', hive_partitioning = true)) TO '%s' (FORMAT parquet, PARTITION_BY repo, APPEND)",
					changed, table, strings.ReplaceAll(filepath.Join(copies.out, table), "'", "''")))
			}
		}
		b.Run(fmt.Sprint(made*int(each)), func(b *testing.B) {
			var links float64
			for b.Loop() {
				links = count(&organisation{TB: b, out: copies.out}, "links")
			}
			b.ReportMetric(links, "links")
		})
	}
}
