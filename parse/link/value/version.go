package value

import (
	"slices"

	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// In returns v with each of its files in the version that current gives. It has the same hash.
func (v *Value) In(current func(*index.File) *index.File) *Value {
	now := *v
	now.Def, now.Origin = v.Def.In(current(v.File)), v.Origin.In(current(v.Origin.File))
	if v.Recv != nil {
		now.Recv = v.Recv.In(current)
	}
	same := now.File == v.File && now.Origin == v.Origin && now.Recv == v.Recv
	for i, arg := range v.Args {
		if moved := arg.in(current); moved != nil {
			now.Args = slices.Clone(now.Args)
			now.Args[i], same = moved, false
		}
	}
	for i, b := range v.Env {
		if moved, def := b.To.in(current), b.In(current(b.File)); moved != nil || def != b.Def {
			now.Env = slices.Clone(now.Env)
			if now.Env[i].Def, same = def, false; moved != nil {
				now.Env[i].To = moved
			}
		}
	}
	if same {
		return v
	}
	return Seal(now)
}

// in is Value.In for each value. It returns nil if that changes none.
func (s Set) in(current func(*index.File) *index.File) (moved Set) {
	for i, v := range s {
		if now := v.In(current); now != v {
			if moved == nil {
				moved = slices.Clip(slices.Clone(s))
			}
			moved[i] = now
		}
	}
	return moved
}
