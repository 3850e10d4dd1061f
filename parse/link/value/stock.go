package value

import "github.com/trailmark-mcp/trailmark/parse/link/index"

// Stock holds some of the values that were made last, so that the common ones are not made again
// and again. It is not safe for concurrent use.
type Stock struct{ recent [1 << 12]*Value }

// IsBare reports whether v is no more than a kind, a declaration and some flags.
func (v *Value) IsBare() bool {
	return v.File != nil && v.Name == "" && v.Args == nil && v.Env == nil && v.Recv == nil && v.Origin.File == nil && v.Identity == 0 && v.Position == 0
}

// Of returns the bare value of a declaration.
func (s *Stock) Of(kind Kind, def index.Def, flags Flags) *Value {
	at := &s.recent[index.Mix(def.Key(), uint64(flags)<<4|uint64(kind))%uint64(len(s.recent))]
	if v := *at; v == nil || v.Def != def || v.Kind != kind || v.Flags != flags {
		*at = Seal(Value{Kind: kind, Def: def, Flags: flags})
	}
	return *at
}

// With is Value.With.
func (s *Stock) With(v *Value, added, removed Flags) *Value {
	if flags := v.Flags&^removed | added; flags != v.Flags && v.IsBare() {
		return s.Of(v.Kind, v.Def, flags)
	}
	return v.With(added, removed)
}
