package main

import (
	"os"
	"path/filepath"
)

// export times an export to an empty folder, and one that finds nothing changed.
func (b *bench) export() error {
	if !b.wants("export") {
		return nil
	} else if err := b.timeFlows(); err != nil {
		return err
	}
	out := filepath.Join(b.scratch, "tables")
	again := func() (cost, error) { return measure(b.command(*trailmark, "export", b.repo, "--out", out)) }
	first, err := repeated(*runs, func() (cost, error) {
		if err := os.RemoveAll(out); err != nil {
			return cost{}, err
		}
		return again()
	})
	if err != nil {
		return err
	}
	b.row("export", first.String(), first.compared(b.flowing, "flows"))
	unchanged, err := repeated(*runs, again)
	if err == nil {
		b.row("export, unchanged", unchanged.String(), unchanged.compared(b.flowing, "flows"))
	}
	return err
}
