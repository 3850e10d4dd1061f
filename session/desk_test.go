package session

import (
	"context"
	"errors"
	"testing"
	"time"
)

const flowingApp = "import os\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route('/')\ndef run(): os.system(request.args['a'])\n"

// late returns a context whose deadline has passed.
func late(t *testing.T) context.Context {
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	t.Cleanup(cancel)
	return ctx
}

func TestWorkAtADeskOutlastsADeadlineButNotACancellationOrItsLife(t *testing.T) {
	life, end := context.WithCancel(t.Context())
	defer end()
	d, started := newDesk(life, Following), make(chan context.Context, 1)
	endless := func(working context.Context) (int, error) {
		started <- working
		<-working.Done()
		return 0, working.Err()
	}
	_, err := atDesk(late(t), d, "root", endless)
	working := <-started
	if scanning, _ := errors.AsType[*ScanningError](err); scanning == nil || scanning.Progress.Phase != Following || working.Err() != nil {
		t.Fatalf("the call gave %v and its work %v; want it to go on", err, working.Err())
	}
	end()
	// This gets its turn only once that work has stopped. A call that waits is answered although life has ended.
	if got, err := atDesk(t.Context(), d, "root", func(working context.Context) (int, error) { return 7, working.Err() }); got != 7 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err = atDesk(cancelled, d, "root", endless); !errors.Is(err, context.Canceled) || (<-started).Err() == nil {
		t.Errorf("the call gave %v; want it and its work cancelled", err)
	}
}

func TestFlowsAndDeadCodeAreWorkedOutAfterTheirCallsHaveRunOutOfTime(t *testing.T) {
	f := newFixture(t)
	f.write("app.py", flowingApp)
	s := f.open(f.registry(), Options{})
	state := f.expect(s.State, "A run")
	texts, err := s.Texts(t.Context(), state)
	check(t, err)
	_, _ = state.Flows(late(t), UsualFlows) // whether they are in time is not known
	_, _ = texts.Unused(late(t))
	<-state.summaries.turn
	<-state.deadCode.turn
	if state.summaries.analysis == nil || len(state.deadCode.dead) != 1 {
		t.Errorf("the analysis is %v, and the dead code %v; want both kept", state.summaries.analysis, state.deadCode.dead)
	}
}

func TestFlowsAreFoundAfterASessionHasIdled(t *testing.T) {
	f := newFixture(t)
	f.write("app.py", flowingApp)
	r := f.registry()
	s := f.open(r, Options{})
	r.ReleaseUnusedSince(time.Now().Add(time.Hour))
	if found, err := f.expect(s.State, "A run").Flows(t.Context(), UsualFlows); err != nil || len(found.Flows.Flows) != 1 {
		t.Errorf("got %v, %v; want one flow", found, err)
	}
}
