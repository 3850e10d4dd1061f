package ir

import "slices"

// A Finding is what a condition tells about a variable, or a chain of members
// that starts at a variable or at Self. The zero Finding tells nothing.
type Finding struct {
	Kind    ExprKind // Narrowed, Excluded or Guarded
	Subject ExprID
	// By is the type, or a Pair of a member and the tag that it was compared with: `x.kind === "add"`.
	// For Guarded, it is the Call that took Subject first.
	By ExprID
}

// narrowing is a Finding in force until the arm or the block that it was made in ends.
type narrowing struct {
	Finding
	depth int // how many frames were open
}

// Bounds that keep a long run of early exits, or a long condition, from making every name
// slow to lower. Past them a name keeps its wider type, which loses no callee.
const (
	maxNarrowings     = 32
	maxConditionDepth = 16
)

// Proves says what follows where a condition holds, and where it fails, and returns the
// condition. When and ShortCircuit carry that through `!`, `&&` and `||`.
func (b *Builder) Proves(cond ExprID, ifTrue, ifFalse Finding) ExprID {
	if cond != 0 && (ifTrue.By != 0 || ifFalse.By != 0) {
		b.proofs[cond] = [2]Finding{ifFalse, ifTrue}
	}
	return cond
}

// ProvesType says that cond holds just if subject has a type: `isinstance(x, T)`.
func (b *Builder) ProvesType(cond, subject, typ ExprID) ExprID {
	return b.Proves(cond, Finding{Narrowed, subject, typ}, Finding{Excluded, subject, typ})
}

// MayGuard says that a call narrows its first argument, should its callee be a Guard.
func (b *Builder) MayGuard(call ExprID) ExprID {
	if x := b.Exprs[call]; x.Kind == Call && x.Items() != 0 {
		b.Proves(call, Finding{Guarded, b.File.List(x.Items())[0], call}, Finding{})
	}
	return call
}

// Assert narrows by a condition that must hold for the code to go on: `assert isinstance(x, T)`.
func (b *Builder) Assert(cond ExprID) {
	b.Eval(cond)
	b.Assume(b.proved(cond, true, 0)...)
}

// proved returns what follows from an outcome of a condition.
func (b *Builder) proved(cond ExprID, outcome bool, depth int) []Finding {
	if len(b.proofs) == 0 || depth > maxConditionDepth {
		return nil
	}
	if proof, ok := b.proofs[cond]; ok {
		found := proof[0]
		if outcome {
			found = proof[1]
		}
		if found.Subject = b.Plain(found.Subject); found.By == 0 {
			return nil
		}
		return []Finding{found}
	}
	switch x := b.Exprs[cond]; {
	case x.Kind == Unary && x.Op == Not:
		return b.proved(x.X(), !outcome, depth+1)
	case x.Kind == Binary && (x.Op == And || x.Op == Or):
		first, second := b.proved(x.X(), outcome, depth+1), b.proved(x.Y(), outcome, depth+1)
		if outcome == (x.Op == And) {
			return append(first, second...)
		}
		return b.either(first, second)
	}
	return nil
}

// either joins `x instanceof A || x instanceof B`.
func (b *Builder) either(xs, ys []Finding) []Finding {
	if len(xs) != 1 || len(ys) != 1 || xs[0].Kind != Narrowed || ys[0].Kind != Narrowed || !b.samePlace(xs[0].Subject, ys[0].Subject) {
		return nil
	}
	return []Finding{{Narrowed, xs[0].Subject, b.Union(xs[0].By, ys[0].By)}}
}

// Assume applies findings to each later use of their subjects, until the current arm or
// block ends or the subject is assigned. Other kinds of subject are ignored.
func (b *Builder) Assume(findings ...Finding) {
	for _, f := range findings {
		f.Subject = b.Plain(f.Subject)
		if f.By != 0 && b.root(f.Subject) != 0 && len(b.narrowings) < maxNarrowings {
			b.narrowings = append(b.narrowings, narrowing{f, len(b.frames)})
		}
	}
}

// foundWithin returns the findings in force that were made in the current frame.
func (b *Builder) foundWithin() (found []Finding) {
	for _, n := range b.narrowings {
		if n.depth == len(b.frames) {
			found = append(found, n.Finding)
		}
	}
	return found
}

func (b *Builder) forgetWithin() {
	b.forget(func(n narrowing) bool { return n.depth >= len(b.frames) })
}

// Plain returns x without the narrowings that wrap it.
func (f *File) Plain(x ExprID) ExprID {
	for e := f.Exprs[x]; e.Kind == Narrowed || e.Kind == Excluded || e.Kind == Guarded; e = f.Exprs[x] {
		x = e.X()
	}
	return x
}

func (b *Builder) narrow(x ExprID) ExprID {
	result := x
	for _, n := range b.narrowings {
		if b.samePlace(n.Subject, x) {
			result = b.add(n.Kind, int32(result), int32(n.By))
		}
	}
	return result
}

func (b *Builder) samePlace(x, y ExprID) bool {
	ex, ey := b.Exprs[b.Plain(x)], b.Exprs[b.Plain(y)]
	switch {
	case ex.Kind != ey.Kind:
		return false
	case ex.Kind == Member:
		return ex.B == ey.B && b.samePlace(ex.X(), ey.X())
	default:
		return ex.Kind == Self || ex.Kind == Name && ex.A == ey.A
	}
}

// startsAt reports whether a chain of members is a place, or goes through it.
func (b *Builder) startsAt(chain, place ExprID) bool {
	for !b.samePlace(chain, place) {
		x := b.Exprs[b.Plain(chain)]
		if x.Kind != Member {
			return false
		}
		chain = x.X()
	}
	return true
}

// root returns the Name or Self that a chain of members starts at, or zero.
func (b *Builder) root(x ExprID) ExprID {
	for b.Exprs[x].Kind == Member {
		x = b.Plain(b.Exprs[x].X())
	}
	if kind := b.Exprs[x].Kind; kind != Name && kind != Self {
		return 0
	}
	return x
}

func (b *Builder) forgetName(name Str) {
	b.forget(func(n narrowing) bool {
		root := b.Exprs[b.root(n.Subject)]
		return root.Kind == Name && Str(root.A) == name
	})
}

func (b *Builder) forget(ended func(narrowing) bool) {
	if len(b.narrowings) > 0 {
		b.narrowings = slices.DeleteFunc(b.narrowings, ended)
	}
}
