package value

import "github.com/trailmark-mcp/trailmark/parse/link/index"

// Slot is the hash of a Flowing value with no flags. If that value's Position is not
// negative, the slot is that parameter of the function Def.
type Slot uint64

const classShift = 56

// Class sorts slots roughly. Unlike the rest of a slot, it does not depend on what edits came
// before, so work that goes by it is the same as in a fresh link.
func (s Slot) Class() uint8 { return uint8(s >> classShift) }

func (v *Value) slotClass() uint8 {
	h := index.Mix(uint64(v.Position), index.HashOf(v.Name))
	if v.File != nil {
		h = index.Mix(index.Mix(h, v.File.Hash), index.HashOf(v.Def.Name()))
	} else if v.Origin.File != nil {
		h = index.Mix(h, v.Origin.File.Hash)
	}
	return uint8(h)
}

// The positions of the other slots.
const (
	// FieldSlot is the member Name of the type, object, function or module Def. With no
	// Name, it holds what is stored under names that are not known: `o[key] = f`.
	FieldSlot = -2 - iota
	// ReceiverSlot is the implicit receiver of the function literal Def.
	ReceiverSlot
	// KeyedSlot is the items under the key Name of the container made at Origin.
	KeyedSlot
	// UnkeyedSlot is its items under keys that are not known.
	UnkeyedSlot
	// ItemsSlot is all its items.
	ItemsSlot
)

// ItemSlot returns the placeholder for one of the slots of a container.
func ItemSlot(origin index.Expr, position int32, key string) Value {
	return Value{Kind: Flowing, Origin: origin, Position: position, Name: key}
}

// IsField reports whether v stands for what is stored in a field, or in a variable outside functions.
func (v *Value) IsField() bool { return v.Kind == Flowing && v.Position == FieldSlot }

// Slot returns the slot that a Flowing value stands for.
func (v *Value) Slot() Slot {
	if v.Flags == 0 {
		return Slot(v.Hash)
	}
	plain := *v
	plain.Flags = 0
	plain.Finish()
	return Slot(plain.Hash)
}

// Flow is a value that a pass sends into a slot. It may be another slot's placeholder.
// With no Value, it says that a bound kept some from being sent.
type Flow struct {
	Into  Slot
	Value *Value
	Cut   Bound
}

// Hash tells flows apart.
func (f Flow) Hash() uint64 {
	if f.Value == nil {
		return index.Mix(uint64(f.Into), uint64(f.Cut))
	}
	return index.Mix(uint64(f.Into), f.Value.Hash)
}
