package session

import (
	"context"
	"errors"
	"testing"
)

func TestCloseDoesNotWaitForWorkThatCannotStop(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	stuck := f.open(r, Options{})
	<-stuck.workspace.turn // as while a snapshot is written
	if _, closed := r.Close("", stuck.ID()); !closed || stuck.workspace.life.Err() == nil {
		t.Error("the session is not closed, or its work not cancelled")
	}
	f.expect(f.open(r, Options{}).State, "A")

	down := make(chan int)
	go func() { r.Shutdown(); down <- r.Released() }()
	stuck.workspace.release()
	if released := <-down; released != 2 {
		t.Errorf("Shutdown returned with %d of 2 sessions released", released)
	}
}

// expiring is a context whose deadline passes when it is cancelled.
type expiring struct{ context.Context }

func (c expiring) Err() error {
	if c.Context.Err() == nil {
		return nil
	}
	return context.DeadlineExceeded
}

// leaveJoin starts a join that runs until it is stopped, and ends the wait for it. The join's context is returned.
func leaveJoin(t *testing.T, j *joiner, state *State, byDeadline bool) (context.Context, error) {
	ctx, giveUp := context.WithCancel(t.Context())
	if byDeadline {
		ctx = expiring{ctx}
	}
	started := make(chan context.Context, 1)
	_, err := j.run(ctx, state.Root, &Joined{states: []*State{state}}, func(working context.Context, _ *Joined) (*Joined, error) {
		started <- working
		giveUp()
		<-working.Done()
		return nil, working.Err()
	})
	return <-started, err
}

func TestCancellingACallStopsItsJoin(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	s := f.open(r, Options{})
	j := r.joinerFor(System{{Session: s}}, false)
	for range 2 { // the second gets its turn
		if working, err := leaveJoin(t, j, f.expect(s.State, "A"), false); !errors.Is(err, context.Canceled) || working.Err() == nil {
			t.Fatalf("the call gave %v and its join %v; want both cancelled", err, working.Err())
		}
	}
}

func TestAJoinOutlastsItsDeadlineButNotItsCodeOrItsSession(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	s := f.open(r, Options{})
	j := r.joinerFor(System{{Session: s}}, false)
	leave := func(state *State) context.Context {
		working, err := leaveJoin(t, j, state, true)
		if _, scanning := errors.AsType[*ScanningError](err); !scanning || working.Err() != nil {
			t.Fatalf("the call gave %v and its join %v; want it to go on", err, working.Err())
		}
		return working
	}
	first := leave(f.expect(s.State, "A"))
	f.define("a.go", "Fixed")
	second := leave(f.expect(s.State, "Fixed")) // it gets its turn
	<-first.Done()
	r.unjoin(s, false)
	r.Close("", s.ID())
	<-second.Done()
}
