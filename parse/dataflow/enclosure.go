package dataflow

// When a library is given an object, or a bound merges its parts, what comes of it is made of all of them. But a library
// moves no data from one field of the repository's classes to another. So the fields that the data lay in are kept, without
// the lists and wrappers between them, and to read another such field gives nothing of it:
//
//	track.title = text
//	queue.offer(track); queue.peek().path // clean

// fieldStack is the short hashes of up to six keys. The first is in the lowest bits.
type fieldStack uint64

const (
	fieldBits            = 10
	oneField  fieldStack = 1<<fieldBits - 1
	allFields fieldStack = 1<<(6*fieldBits) - 1
)

func shortHash(k key) fieldStack { return fieldStack(k>>keyFlagBits)%oneField + 1 }

// enclosure says what was done with a value that is made of some data: first the fields in picked were read of it, and then it was put within others.
type enclosure struct{ picked, within fieldStack }

// noField is the key of a field that no code reads.
var noField = keyOf(hole).asDeclared()

// in returns the enclosure of data that lay under a key of something whose parts were merged.
func (e enclosure) in(k key) enclosure {
	if k.isDeclared() || e.within != 0 && !k.isItem() {
		e.within = (e.within<<fieldBits | shortHash(k)) & allFields
	}
	return e
}

// below is like in for several keys, of which the first is the outermost.
func (e enclosure) below(keys []key) enclosure {
	for i := len(keys) - 1; i >= 0; i-- {
		e = e.in(keys[i])
	}
	return e
}

// under returns the enclosure of what is read under a key, and reports whether that may hold the data.
func (e enclosure) under(k key) (enclosure, bool) {
	if !k.isDeclared() {
		if e.within&oneField == shortHash(k) {
			e.within >>= fieldBits
		}
		return e, true
	}
	return e.pick(shortHash(k))
}

func (e enclosure) pick(field fieldStack) (enclosure, bool) {
	if e.within == 0 {
		for rest := e.picked; rest != 0; rest >>= fieldBits {
			field <<= fieldBits
		}
		e.picked |= field & allFields
		return e, true
	}
	for ; e.within != 0; e.within >>= fieldBits { // a field may have been read where its class was not known
		if e.within&oneField == field {
			e.within >>= fieldBits
			return e, true
		}
	}
	return e, false
}

// then returns what e and a later enclosure do together, and reports whether any data is left.
func (e enclosure) then(later enclosure) (_ enclosure, ok bool) {
	for rest := later.picked; rest != 0; rest >>= fieldBits {
		if e, ok = e.pick(rest & oneField); !ok {
			return e, false
		}
	}
	for rest := later.within; rest != 0; rest >>= fieldBits {
		e.within <<= fieldBits
	}
	e.within = (e.within | later.within) & allFields
	return e, true
}

// along returns the enclosure of data that is in no field, once some keys have been read of it.
func (e enclosure) along(keys []key) enclosure {
	for _, k := range keys {
		e, _ = e.under(k)
	}
	return e
}

// either returns what is known after one of two: the fields that both start with.
func (e enclosure) either(other enclosure) enclosure {
	shared := func(a, b fieldStack) fieldStack {
		mask := allFields
		for a&mask != b&mask {
			mask >>= fieldBits
		}
		return a & mask
	}
	return enclosure{shared(e.picked, other.picked), shared(e.within, other.within)}
}
