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

func TestASlowJoinEndsWithItsCodeOrItsSession(t *testing.T) {
	f := newFixture(t)
	r := f.registry()
	s := f.open(r, Options{})
	j := r.joinerFor(System{{Session: s}}, false)
	leave := func(state *State) <-chan error {
		ctx, giveUp := context.WithCancel(t.Context())
		ended := make(chan error, 1)
		_, err := j.run(ctx, f.root, &Joined{states: []*State{state}}, func(working context.Context, _ *Joined) (*Joined, error) {
			giveUp()
			<-working.Done()
			ended <- working.Err()
			return nil, working.Err()
		})
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("error %v, want cancellation", err)
		}
		return ended
	}
	first := leave(f.expect(s.State, "A"))
	f.define("a.go", "Fixed")
	second := leave(f.expect(s.State, "Fixed")) // it gets its turn
	<-first
	r.unjoin(s, false)
	r.Close("", s.ID())
	<-second
}
