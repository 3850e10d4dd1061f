package urls

import "slices"

// Index finds the routes that a request may fit, without trying the others. The zero Index is empty.
type Index struct {
	whole branch
	tails branch // what is left of each route after some of its leading constants
	open  branch // the routes before which something unknown may come
}

// branch is the routes that start with the same segments. All variables count as the same.
type branch struct {
	constants map[string]*branch
	variable  *branch
	ends      []int // the routes that may end here
	rests     []int // those that take whatever follows
}

// Add files a route under a number.
func (x *Index) Add(route Pattern, number int) {
	x.whole.add(route.Segments, number)
	for skip := 1; skip < len(route.Segments) && !route.Segments[skip-1].Variable; skip++ {
		x.tails.add(route.Segments[skip:], number)
	}
	if route.open {
		x.open.add(route.Segments, number)
	}
}

func (b *branch) add(segments []Segment, number int) {
	for _, s := range segments {
		if s.optional {
			b.ends = append(b.ends, number)
		}
		switch {
		case s.Rest:
			b.rests = append(b.rests, number)
			return
		case s.Variable:
			if b.variable == nil {
				b.variable = &branch{}
			}
			b = b.variable
		default:
			if b.constants == nil {
				b.constants = map[string]*branch{}
			}
			if b.constants[s.Before] == nil {
				b.constants[s.Before] = &branch{}
			}
			b = b.constants[s.Before]
		}
	}
	b.ends = append(b.ends, number)
}

// Candidates returns, in order, the numbers of all the routes that a request fits, and perhaps of others.
func (x *Index) Candidates(request Pattern) []int {
	found := x.whole.collect(nil, request.Segments)
	if request.open && len(request.Segments) > 0 { // a tail must start with a constant that both have
		found = x.tails.constants[request.Segments[0].Before].collect(found, request.Segments[1:])
	}
	for skip := 1; skip < len(request.Segments); skip++ {
		found = x.open.collect(found, request.Segments[skip:])
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (b *branch) collect(found []int, segments []Segment) []int {
	switch {
	case b == nil:
		return found
	case len(segments) == 0:
		return append(found, b.ends...)
	}
	s, rest := segments[0], segments[1:]
	found = b.variable.collect(append(found, b.rests...), rest)
	found = b.constants[s.Before].collect(found, rest)
	if s.Variable {
		for text, next := range b.constants {
			if s.takes(text) {
				found = next.collect(found, rest)
			}
		}
	}
	return found
}
