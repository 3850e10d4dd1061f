package dataflow

import (
	"cmp"
	"container/heap"
	"context"
	"slices"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// Query says which flows are sought.
type Query struct {
	Origins       []graph.Origin
	MinConfidence graph.Confidence
	// Touching, if it is set, keeps only the ways that pass one of these nodes, or start at its entrypoints.
	Touching func(graph.NodeID) bool
}

// search is one call of Flows.
type search struct {
	*program
	Query
	found graph.Flows

	live       []liveness    // by the order of functions
	callers    [][]*function // likewise; made when first needed
	entriesAt  map[*function][]int
	handles    map[handling]bool
	handedOver map[[2]*function]bool
	outflows   map[slot][]placed
	demand     demand

	facts map[factName]*fact
	// perSlot counts the facts of each slot, and followed those that are done.
	perSlot, followed map[slot]int
	queue             queue
	room              int // how many more times an outflow may be followed, before slots take only few facts
	hits              map[hitName]*hit
	opened            map[hitName]bool // the sinks whose gates the response reaches
	// touched are the functions that untrusted data reaches, and crowded those in which it was not all followed.
	touched, crowded map[*function]bool
	unfollowed       map[graph.FlowStep]bool
	passes           map[*step]bool // whether the way to it is Touching
}

type handling struct {
	handler   *function
	framework string
}

// placed is an outflow, with its function.
type placed struct {
	in *function
	*outflow
	handler *function // to which it is handed over, if its function is middleware
	first   key       // of the path of its object
}

// factName says that a path of a slot holds untrusted data, or a request.
type factName struct {
	slot       slot
	path       path
	exceptions uint64 // a hash of fact.except
	mark       mark
	within     fieldStack // what is there was made of an object that had the data in these fields
	holds      flow.Source
	origin     graph.Origin
	confidence graph.Confidence
	choice     choice // of a request
	isTouching bool
}

type fact struct {
	factName
	except   []key // the parts that hold none
	way      *way  // the shortest to it
	before   []*fact
	entries  []int       // that it is a seed of
	handlers []*function // to which middleware has handed it
	isDone   bool
}

// way leads from a source to a fact or to a sink.
type way struct {
	from   *fact
	by     placed
	source graph.FlowStep // of a seed that is a parameter
	length int32
	// hops counts the ways since the request was read. If they are more than a trace shows, early is one past its first half.
	hops  int32
	early *way
}

// hit is the ways to one sink.
type hit struct {
	best   factName
	way    *way
	before []*fact
}

type hitName struct {
	in   *function
	sink int32
}

// maxFacts is the most that one slot has, and fewFacts the most once the search has no more room. The short ways are found by then.
const maxFacts, fewFacts = 1024, 2

// The room of a search, and what each outflow adds to it.
const leastRoom, roomPerOutflow = 2_000_000, 2

// Flows returns the sinks that untrusted data reaches.
func (a *Analysis) Flows(ctx context.Context, q Query) (*graph.Flows, error) {
	if q.Touching == nil {
		q.Touching = func(graph.NodeID) bool { return true }
	}
	s := &search{
		program: a.program, Query: q, live: make([]liveness, len(a.wanted)), entriesAt: map[*function][]int{}, handles: map[handling]bool{},
		handedOver: map[[2]*function]bool{}, outflows: map[slot][]placed{}, facts: map[factName]*fact{}, perSlot: map[slot]int{},
		hits: map[hitName]*hit{}, touched: map[*function]bool{}, crowded: map[*function]bool{}, unfollowed: map[graph.FlowStep]bool{},
		opened: map[hitName]bool{}, passes: map[*step]bool{}, followed: map[slot]int{}, room: leastRoom,
	}
	s.seed()
	for s.demand = demandOf(s.outflows); len(s.queue.items) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f := heap.Pop(&s.queue).(queued).fact
		if f.isDone {
			continue
		}
		if f.isDone = true; s.isSpent(f.slot) {
			s.crowded[f.way.by.in] = true
			continue
		}
		s.followed[f.slot]++
		for _, o := range s.outflows[f.slot] {
			if o.first == 0 || f.path[0] == 0 || o.first.reaches(f.path[0]) {
				s.room--
				s.follow(f, o)
			}
		}
	}
	s.report()
	return &s.found, nil
}

func (s *search) isSpent(at slot) bool { return s.room < 0 && s.followed[at] >= fewFacts }

func (s *search) isSought(origin graph.Origin) bool {
	return slices.Contains(s.Origins, origin) || origin == graph.Remote && slices.Contains(s.Origins, graph.Stored)
}

// add notes a way to a fact. It returns nil if the fact is not wanted.
func (s *search) add(name factName, except []key, w *way) *fact {
	if !s.isSought(name.origin) {
		return nil
	}
	for _, k := range except {
		name.exceptions += index.Mix(1, uint64(k.asItem()))
	}
	f := s.facts[name]
	if count := s.perSlot[name.slot]; f == nil && count > maxFacts/4 && !isRequest(name.holds) { // less is known of it, so that more is alike
		if name.mark.sets &= flow.EveryHarm; count > maxFacts/2 {
			name.within = enclosure{within: name.within}.below(name.path.keys()[min(demandDepth, name.path.len()):]).within & oneField
			clear(name.path[demandDepth:])
			name.mark, name.exceptions, except = mark{}, 0, nil
		}
		f = s.facts[name]
	}
	if f == nil {
		if s.perSlot[name.slot]++; s.perSlot[name.slot] > maxFacts || s.isSpent(name.slot) {
			s.crowded[w.by.in] = true
			return nil
		}
		f = &fact{factName: name, except: except}
		s.facts[name] = f
	}
	if w.by.handler != nil { // the middleware's other routes do not lead here
		f.handlers = append(f.handlers, w.by.handler)
	} else if w.from != nil && (f.before == nil || f.before[len(f.before)-1] != w.from) {
		f.before = append(f.before, w.from)
	}
	if f.way == nil || w.length < f.way.length && !f.isDone {
		f.way = w
		heap.Push(&s.queue, queued{f, w.length, s.queue.pushed})
	}
	return f
}

func isRequest(holds flow.Source) bool {
	return holds == flow.TheRequest || holds == flow.TheOpenRequest
}

func hasKey(keys []key, k key) bool { return slices.ContainsFunc(keys, k.is) }

// carried is what an outflow takes of a fact.
type carried struct {
	factName
	// below is where the data lies within what the outflow has read.
	below, except []key
}

// carry reports whether an outflow reads the data of a fact.
func carry(f *fact, o placed) (c carried, ok bool) {
	held, read, c := f.path.keys(), o.path.keys(), carried{factName: f.factName, except: o.except}
	object := read
	if o.form == called {
		object = read[:len(read)-1]
	}
	for i := range min(len(held), len(object)) {
		if !object[i].reaches(held[i]) {
			return c, false
		}
	}
	if len(object) < len(held) {
		if c.below, c.except = held[len(object):], f.except; o.form != itself {
			c.within, c.below, c.except = enclosure{within: c.within}.below(c.below).within, nil, nil
			return c, !isRequest(f.holds) && f.slot.kind != sessionSlot && c.enclose(nil, o.enclosure)
		}
		return c, !hasKey(o.except, c.below[0])
	}
	inside := read[len(held):]
	if len(object) > len(held) && hasKey(f.except, inside[0]) || o.mark.isShapeless() && !isRequest(f.holds) || !c.enclose(object[len(held):], o.enclosure) {
		return c, false
	} else if len(inside) == 0 && o.form == itself && f.except != nil {
		c.except = slices.Concat(f.except, slices.DeleteFunc(slices.Clone(o.except), func(k key) bool { return hasKey(f.except, k) }))
	}
	if isRequest(f.holds) {
		return c, c.enter(o.in.book, inside, o.form)
	}
	switch f.holds {
	case flow.TheResponse:
		return c, true
	case flow.TheUploads:
		return c, c.enterUploads(o.in.book, inside, o.form)
	case flow.RemoteText:
		c.mark.sets |= flow.Textual
	}
	c.holds = flow.RemoteData
	return c, true
}

// enclose reads some keys of the data, does with that what an enclosure says, and reports whether any is left.
func (c *carried) enclose(read []key, later enclosure) (ok bool) {
	e := enclosure{within: c.within}
	for _, k := range read {
		if e, ok = e.under(k); !ok {
			return false
		}
	}
	e, ok = e.then(later)
	c.within = e.within
	return ok
}

// enter reads some keys of a request, and reports whether that gives input, or a request again.
func (c *carried) enter(b *book, keys []key, how form) bool {
	for i, k := range keys {
		is := b.members[k.asItem()]
		if k.isItem() && c.holds == flow.TheOpenRequest {
			is = inputMember
		} else if is == innerRequest {
			continue
		} else if is == uploadsMember {
			return c.enterUploads(b, keys[i+1:], how)
		}
		ok := is == inputMember || is == textMember || is == hostMember || is == pathMember && c.choice != fixedPath || k == anyKey || is == 0 && c.holds == flow.TheOpenRequest
		if is == pathMember && c.choice == laterParts {
			c.mark.sets |= flow.URLs
		} else if is == hostMember && c.holds == flow.TheRequest {
			c.mark.sets |= flow.HTML
		}
		if c.holds, c.choice = flow.RemoteData, fixedPath; is == textMember || is == pathMember || is == hostMember {
			c.mark.sets |= flow.Textual
		}
		return ok
	}
	if how == derived {
		c.holds, c.choice = flow.RemoteData, fixedPath
	}
	return true
}

// enterUploads reads some keys of uploaded files, and reports whether that gives input.
func (c *carried) enterUploads(b *book, keys []key, how form) bool {
	if c.holds, c.choice = flow.TheUploads, fixedPath; how != itself {
		c.holds = flow.RemoteData
	}
	return !slices.ContainsFunc(keys, func(k key) bool { return hasKey(b.generated, k) })
}

// follow takes a fact along an outflow.
func (s *search) follow(f *fact, o placed) {
	c, ok := carry(f, o)
	c.mark, c.confidence = mark{sets: c.mark.then(o.mark.ofParts()).sets}, max(f.confidence, o.confidence)
	if !ok || c.mark.isHarmless() || c.confidence > s.MinConfidence {
		return
	}
	if c.holds == flow.TheResponse && (o.to.sink != 0 || o.to.slot.isStore()) || o.to.isGate {
		if c.holds == flow.TheResponse && o.to.isGate {
			s.opened[hitName{o.in, o.to.sink}] = true
		}
		return
	}
	s.touched[o.in], c.isTouching = s.touched[o.in] || c.holds != flow.TheResponse, c.isTouching || s.Touching(o.in.node) || s.passesBy(o.step)
	w := way{from: f, by: o, length: min(maxLength, f.way.length+o.step.len())}
	if !isRequest(f.holds) {
		if w.hops, w.early = f.way.hops+1, f.way.early; w.hops == maxSteps {
			w.early = f.way
		}
	}
	switch {
	case o.to.sink == unfollowed:
		if c.isTouching && !isRequest(c.holds) && slices.Contains(s.Origins, c.origin) {
			s.unfollowed[s.stepAt(o.step.spot)] = true
		}
	case o.to.sink > 0:
		s.reach(c, new(w))
	default:
		var fits bool
		if c.slot = o.to.slot; c.slot.isStore() && c.origin == graph.Remote {
			c.origin = graph.Stored
		}
		if c.path, fits = o.to.path.with(c.below...); !fits {
			c.except, c.within = nil, enclosure{within: c.within}.below(c.below[maxDepth-o.to.path.len():]).within
		}
		if !s.demand.has(c.slot, c.path) {
			if c.slot.kind == inputSlot && c.holds != flow.TheResponse {
				s.touched[s.functions[c.slot.owner]] = true // it may have met a bound
			}
		} else if c.exceptions = 0; (fits && !c.slot.isStore() || !isRequest(c.holds)) && (c.origin != graph.Stored || slices.Contains(s.Origins, graph.Stored)) {
			s.add(c.factName, c.except, new(w))
		}
	}
}

// passesBy reports whether the way to a step is in some of the nodes that are asked about.
func (s *search) passesBy(last *step) bool {
	if last == nil {
		return false
	}
	passes, isKnown := s.passes[last]
	if !isKnown {
		passes = s.Touching(s.functions[last.function].node) || s.passesBy(last.within) || s.passesBy(last.before)
		s.passes[last] = passes
	}
	return passes
}

// reach notes that data has come to a sink, if it does harm there.
func (s *search) reach(c carried, w *way) {
	to, at := w.by.to, w.by.in.outcome.sinks[w.by.to.sink-1]
	switch {
	case !c.isTouching, isRequest(c.holds), c.mark.sets&(to.unless|1<<at.class) != 0, !slices.Contains(s.Origins, c.origin):
		return
	case len(c.below) > 0 && (to.depth == noPart || to.depth == ownItems && (len(c.below) > 1 || c.below[0] != anyKey)):
		return
	case at.framework != "" && !s.handles[handling{w.by.in, at.framework}]:
		return
	}
	name := hitName{w.by.in, to.sink}
	if s.hits[name] == nil {
		s.hits[name] = &hit{best: c.factName, way: w}
	}
	s.hits[name].offer(c.factName, w, w.from)
}

// offer adds the facts from which some ways come, and takes the best of those ways if it is better.
func (h *hit) offer(data factName, w *way, before ...*fact) {
	if cmp.Or(cmp.Compare(data.origin, h.best.origin), cmp.Compare(data.confidence, h.best.confidence), cmp.Compare(w.length, h.way.length)) < 0 {
		h.best, h.way = data, w
	}
	h.before = append(h.before, before...)
}

// queue gives the facts with the shortest ways first, and equals in the order that they came.
type queue struct {
	items  []queued
	pushed int
}

type queued struct {
	fact   *fact
	length int32
	order  int
}

func (q *queue) Len() int { return len(q.items) }

func (q *queue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q.items[i].length, q.items[j].length), q.items[i].order-q.items[j].order) < 0
}

func (q *queue) Swap(i, j int) { q.items[i], q.items[j] = q.items[j], q.items[i] }

func (q *queue) Push(item any) { q.items, q.pushed = append(q.items, item.(queued)), q.pushed+1 }

func (q *queue) Pop() any {
	last := q.items[len(q.items)-1]
	q.items = q.items[:len(q.items)-1]
	return last
}
