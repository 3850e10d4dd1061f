package main

import (
	"path/filepath"
	"time"
)

// timeFlows times the command, once for all cases.
func (b *bench) timeFlows() (err error) {
	if b.flowing != (cost{}) {
		return nil
	}
	if b.flowing, err = repeated(*runs, func() (cost, error) { return measure(b.command(*trailmark, "flows", b.repo)) }); err == nil {
		b.row("flows", b.flowing.String(), b.flowing.against(b.scan))
	}
	return err
}

// flows times the command, and then the tool: at first, again, and after edits of bodies.
func (b *bench) flows() error {
	if !b.wants("flows") {
		return nil
	}
	if err := b.timeFlows(); err != nil {
		return err
	}
	return b.serve(func(a *agent) error {
		if _, err := a.open(b.repo); err != nil {
			return err
		}
		a.awaitRest(2 * b.scan.wall)
		for _, work := range []string{"first taint_flows", "warm taint_flows"} {
			got, err := a.call("taint_flows", arguments{})
			if err != nil {
				return err
			}
			b.share(work, got.took)
		}
		candidates, err := a.candidates()
		if err != nil {
			return err
		}
		plan, err := b.plan(a, editBody, candidates)
		var times []time.Duration
		for i := 0; i < len(plan) && err == nil; i++ {
			err = whileEdited(filepath.Join(b.repo, plan[i].subject.Location.File), plan[i].text, func() error {
				got, err := a.call("taint_flows", arguments{})
				times = append(times, got.took)
				return err
			})
			if err == nil {
				_, err = a.call("taint_flows", arguments{})
			}
		}
		if err == nil {
			b.spread("taint_flows after an edit", times, nil)
		}
		return err
	})
}
