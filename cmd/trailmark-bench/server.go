package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// server times what an agent does: open, ask, edit and ask again.
func (b *bench) server() error {
	if !b.wants("open", "warm", "edits", "reopened") {
		return nil
	}
	if b.wants("open") {
		if err := b.forget(); err != nil {
			return err
		}
	}
	var plans [][]edit // of each kind
	begun := time.Now()
	err := b.serve(func(a *agent) error {
		b.share("start and handshake", time.Since(begun))
		candidates, err := b.firstAnswer(a)
		if err == nil && b.wants("warm") {
			err = b.warm(a, candidates[:min(len(candidates), *subjects)])
		}
		if err != nil || !b.wants("edits", "reopened") {
			return err
		}
		for _, kind := range b.kinds {
			plan, err := b.plan(a, kind, candidates)
			if plans = append(plans, plan); err != nil {
				return err
			}
		}
		return b.edits(a, plans)
	})
	if err != nil || !b.wants("reopened") {
		return err
	}
	return b.reopened(plans)
}

func (b *bench) firstAnswer(a *agent) ([]node, error) {
	begun := time.Now()
	if _, err := a.open(b.repo); err != nil {
		return nil, err
	}
	if _, err := a.call("search_nodes", arguments{Query: "main"}); err != nil {
		return nil, err
	}
	if b.wants("open") {
		b.share("open_repository and a first answer, cold", time.Since(begun))
	} else {
		b.share("open_repository and a first answer, reopened", time.Since(begun))
	}
	a.awaitRest(2 * b.scan.wall)
	return a.candidates()
}

func (b *bench) warm(a *agent, subjects []node) error {
	var times []time.Duration
	for _, subject := range slices.Repeat(subjects, 5) {
		got, err := a.call("callers_of", arguments{Name: subject.ID})
		if times = append(times, got.took); err != nil {
			return err
		}
	}
	b.spread("warm callers_of", times, nil)

	one := a.memory()
	for range 9 {
		if _, err := a.open(b.repo); err != nil {
			return err
		}
	}
	b.row("ten sessions", fmt.Sprintf("%d MB", a.memory()/1e6), fmt.Sprintf("%.2f× the memory of one", float64(a.memory())/float64(one)))
	return nil
}

// spread prints the median and the slowest of some times.
func (b *bench) spread(work string, walls, cpus []time.Duration) {
	figure := brief(median(walls)) + ", " + brief(slices.Max(walls))
	if cpus != nil {
		figure += " (CPU " + brief(median(cpus)) + ")"
	}
	b.row(work+": median, slowest", figure, fmt.Sprintf("%s, %s of a cold scan, in %d", b.percent(median(walls)), b.percent(slices.Max(walls)), len(walls)))
}

// plan returns an edit for each of the first candidates that can take one of a kind.
func (b *bench) plan(a *agent, kind string, candidates []node) (plan []edit, err error) {
	for _, candidate := range candidates {
		text, readErr := os.ReadFile(filepath.Join(b.repo, candidate.Location.File))
		whole, askErr := a.whole(candidate.ID)
		if err := errors.Join(readErr, askErr); err != nil {
			return nil, err
		}
		if there, _ := a.call("callers_of", arguments{Name: placeOf(candidate, 0), Limit: 1}); there.Node.ID != candidate.ID {
			continue // its place does not name it alone
		}
		if e, ok := makeEdit(kind, whole, string(text)); ok {
			if plan = append(plan, e); len(plan) == *subjects {
				break
			}
		}
	}
	if plan == nil {
		return nil, fmt.Errorf("found no function that can take an edit of the kind %s; leave it out of -edits", kind)
	}
	return plan, nil
}

func placeOf(n node, linesDown int) string {
	return fmt.Sprintf("%s:%d", n.Location.File, n.Location.Line+linesDown)
}

func (b *bench) edits(a *agent, plans [][]edit) error {
	if !b.wants("edits") {
		return nil
	}
	for _, plan := range plans {
		var t trials
		for _, e := range plan {
			if err := b.try(a, e, &t); err != nil {
				return err
			}
			// The next edit is one of the folder as it was.
			if _, err := a.call("callers_of", arguments{Name: e.subject.ID}); err != nil {
				return err
			}
			a.awaitRest(b.scan.wall)
		}
		b.spread("edit, "+plan[0].kind, t.walls, t.cpus)
	}
	return nil
}

// reopened gives each edit a server of its own, which finds a snapshot of the same files.
func (b *bench) reopened(plans [][]edit) error {
	if _, err := b.timeScan(); err != nil {
		return err
	}
	first := func(e edit, pause time.Duration, t *trials) error {
		return b.serve(func(a *agent) error {
			if _, err := a.open(b.repo); err != nil {
				return err
			}
			_, err := a.call("callers_of", arguments{Name: e.subject.ID})
			if a.awaitRest(pause); err != nil {
				return err
			}
			return b.try(a, e, t)
		})
	}
	for _, plan := range plans {
		var t trials
		for _, e := range plan[:min(len(plan), *reopens)] {
			if err := first(e, 2*b.scan.wall, &t); err != nil { // an agent reads before it writes
				return err
			}
		}
		b.spread("reopened, "+plan[0].kind, t.walls, t.cpus)
	}
	if len(plans) == 0 {
		return nil
	}
	var t trials
	if err := first(plans[0][0], 0, &t); err != nil {
		return err
	}
	b.share("reopened, "+plans[0][0].kind+", with no pause", t.walls[0])
	return nil
}

// trials are the times of the first answers after some edits, and the server's processor time for each.
type trials struct{ walls, cpus []time.Duration }

// try makes an edit, times the next question, checks that the answer is fresh, and undoes the edit.
func (b *bench) try(a *agent, e edit, t *trials) error {
	b.tried++
	e = e.renamed(fmt.Sprint(newName, b.tried)) // so that no cache has seen the text
	name := e.subject.ID
	if e.kind == editSignature { // the id of an overload holds its parameters
		name = placeOf(e.subject, 1)
	}
	before := a.cpu()
	return whileEdited(filepath.Join(b.repo, e.subject.Location.File), e.text, func() error {
		got, err := a.call("callers_of", arguments{Name: name})
		if t.walls, t.cpus = append(t.walls, got.took), append(t.cpus, a.cpu()-before); *verbose {
			fmt.Fprintf(os.Stderr, "%-9s %10s (CPU %10s) %s, %d callers, %d KB\n", e.kind, brief(got.took), brief(t.cpus[len(t.cpus)-1]), e.subject.ID, got.Total, len(e.text)>>10)
		}
		if err == nil {
			err = a.checkFresh(e, got.Node)
		}
		if err != nil {
			return fmt.Errorf("after an edit of the %s of %s: %w", e.kind, e.subject.ID, err)
		}
		return nil
	})
}

var errStale = errors.New("stale answer")

// checkFresh takes the subject as the timed answer gave it, and then asks for what the edit added.
func (a *agent) checkFresh(e edit, subject node) error {
	if was, is := e.subject.Location.EndLine, subject.Location.EndLine; is != was+1 {
		return fmt.Errorf("%w: its end moved from line %d, and is given at %d", errStale, was, is)
	}
	var got answer
	var err error
	var seen bool
	switch e.kind {
	case editBody:
		got, err = a.call("search_nodes", arguments{Query: e.name, Kind: "proxy"})
		seen = got.Total > 0
	case editFunction:
		got, err = a.call("search_nodes", arguments{Query: e.name})
		seen = got.Total > 0
	case editSignature:
		subject, err = a.whole(subject.ID)
		seen = len(subject.Parameters) == len(e.subject.Parameters)+1
	case editImport:
		seen = subject.Location.Line == e.subject.Location.Line+1
	}
	if err == nil && !seen {
		err = fmt.Errorf("%w: %s is not in the graph", errStale, e.name)
	}
	return err
}
