package index

// owner is what a View has looked up of one type. Each member that is sought asks it of every
// ancestor, so the View keeps that of the types which it met last.
type owner struct {
	Def
	whole     *Whole // if it is a part
	wholeRead dependency
	// bare says that no member is declared apart from it, which holds while bareRead does.
	bare     bool
	bareRead dependency
}

type owners [1 << 10]owner

func (v *View) ownerOf(s Def) *owner {
	o := &v.owners[s.Key()%uint64(len(v.owners))]
	if o.Def != s {
		key := Listing{Kind: MembersOf, Owner: s.Name()}.key(s.File)
		*o = owner{Def: s, bare: len(v.rows(key, s.File)) == 0, bareRead: dependOn(key)}
		if s.IsPart() {
			o.whole, o.wholeRead = v.family.wholes.of[s], nameDependency(wholeSeed, s.Name())
		}
	}
	return o
}

func (v *View) whole(s Def) *Whole {
	o := v.ownerOf(s)
	v.depend(o.wholeRead)
	return o.whole
}

// MayHaveAttached reports whether some member is declared apart from the type s, or from a namesake.
// If so it reads nothing, and the listing of each name is still to be asked.
func (v *View) MayHaveAttached(s Def) bool {
	o := v.ownerOf(s)
	if o.bare {
		v.depend(o.bareRead)
	}
	return !o.bare
}
