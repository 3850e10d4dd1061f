package ir

import "slices"

// A Finding is what a condition tells about a variable, or a chain of members
// that starts at a variable or at Self.
type Finding struct {
	Kind    ExprKind // Narrowed, Excluded or Guarded
	Subject ExprID
	By      ExprID // the type; for Guarded, the Call that took Subject first
}

// narrowing is a Finding in force until its scope closes.
type narrowing struct {
	Finding
	scope ScopeID
}

// maxNarrowings keeps a long run of early exits from making every name slow to lower.
const maxNarrowings = 32

// Assume applies findings to each later use of their subjects, until the current
// scope is left or the subject is assigned. Other kinds of subject are ignored.
func (b *Builder) Assume(findings ...Finding) {
	for _, f := range findings {
		f.Subject = b.Plain(f.Subject)
		if f.By != 0 && b.root(f.Subject) != 0 && len(b.narrowings) < maxNarrowings {
			b.narrowings = append(b.narrowings, narrowing{f, b.scope})
		}
	}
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
