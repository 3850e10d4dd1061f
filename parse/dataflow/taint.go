package dataflow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/trailmark-mcp/trailmark/graph"
	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// key is the hash of a field's name, or of an item's key. Its lowest bits say how it was used.
type key uint32

const (
	itemFlag     key = 1 << iota // as an item's
	declaredFlag                 // as that of a field which a class of the repository declares
	keyFlagBits  = iota
)

// anyKey is that of an item whose key is not known.
const anyKey = itemFlag

// theKeys is the item that stands for the keys of a mapping. They are input only if all of it is, or if they are computed.
var theKeys = keyOf(hole).asItem()

// keyOf returns that of a name. A field that is written with a sigil is the item of its bare name.
func keyOf(name string) key {
	bare, hasSigil := strings.CutPrefix(name, "$")
	return (key(index.HashOf(bare))<<1|1)<<keyFlagBits | key(index.OneIf(hasSigil))
}

func keyAt(position int) key { return keyOf(strconv.Itoa(position)).asItem() }

func (k key) asItem() key { return k&^declaredFlag | itemFlag }

func (k key) asDeclared() key { return k | declaredFlag }

func (k key) isDeclared() bool { return k&declaredFlag != 0 }

func (k key) isItem() bool { return k&itemFlag != 0 }

func (k key) is(other key) bool { return k>>keyFlagBits == other>>keyFlagBits }

// reaches reports whether reading under k may give what was stored under another key.
func (k key) reaches(stored key) bool {
	return k.is(stored) || k == anyKey || stored == anyKey && k.isItem()
}

// maxDepth is how many keys a path tells apart. What lies deeper is one thing.
const maxDepth = 4

// path ends at its first zero.
type path [maxDepth]key

func (p path) len() int {
	if n := slices.Index(p[:], 0); n >= 0 {
		return n
	}
	return maxDepth
}

// with returns p and then some keys. It reports false if not all of them fit.
func (p path) with(keys ...key) (path, bool) {
	copied := copy(p[p.len():], keys)
	return p, copied == len(keys)
}

func (p path) keys() []key { return p[:p.len()] }

// slotKind is what sort of place a slot is.
type slotKind uint8

const (
	inputSlot   slotKind = iota + 1 // in a taint, of the function at hand
	sharedSlot                      // a global, or a variable that closures use
	pooledSlot                      // what one expression or one summary takes from many globals and records
	handedSlot                      // what middleware leaves in one of its inputs
	sessionSlot                     // the session
	recordSlot                      // the stored records of one class
	sourceSlot                      // its number is a framework.Source
)

type slot struct {
	owner  uint64 // the key of the function, variable or class
	number int32
	kind   slotKind
}

func input(number int) slot { return slot{kind: inputSlot, number: int32(number)} }

// isCaptured reports whether s is one of the two of a local variable.
func (s slot) isCaptured() bool { return s.kind == sharedSlot && (s.number == 1 || s.number == 2) }

func (s slot) isStore() bool { return s.kind == sessionSlot || s.kind == recordSlot }

// mark turns what is known of some data into what is known afterwards.
type mark struct{ sets, clears flow.Harm }

// harmless is the mark of data that is as good as a constant.
var harmless = mark{sets: flow.EveryHarm}

func (m mark) isHarmless() bool { return m.sets&flow.EveryHarm == flow.EveryHarm }

// isShapeless reports whether tests have shown a value to be neither a text nor a list. Only its fields can then hold data.
func (m mark) isShapeless() bool { return m.sets&flow.Shapes == flow.Shapes }

// ofParts returns what m says of the parts of a value.
func (m mark) ofParts() mark { return mark{m.sets &^ flow.Shapes, m.clears} }

// then returns what m and a later mark do together.
func (m mark) then(later mark) mark {
	if later.sets&flow.Confined != 0 && m.sets&flow.Canonical != 0 {
		later.sets |= flow.File
	} else if m.clears&flow.Canonical != 0 {
		later.sets &^= flow.Confined
	}
	both := mark{sets: m.sets&^later.clears | later.sets}
	if both.sets&flow.Escaped != 0 && both.sets&flow.Quoted != 0 {
		both.sets |= flow.SQL | flow.XPath
	}
	if both.sets&flow.Dotless != 0 && both.sets&flow.Prefixed != 0 {
		both.sets |= flow.File
	}
	both.clears = (m.clears | later.clears) &^ both.sets
	return both
}

// either returns what is known after one of two marks.
func (m mark) either(other mark) mark {
	if m.isHarmless() {
		return other
	} else if other.isHarmless() {
		return m
	}
	return mark{m.sets & other.sets, m.clears | other.clears}
}

// form is how a value holds the data of a taint.
type form uint8

const (
	itself  form = iota // it is that very thing, whose parts are its parts
	derived             // it is made of that thing, or of any part of it
	called              // it is what a method of that thing gave. The last key names the method
)

// trail is all that tells two taints apart.
type trail struct {
	from       slot
	path       path
	mark       mark
	enclosure  enclosure // only if its form is not itself
	form       form
	confidence graph.Confidence
}

type taint struct {
	trail
	step *step // the last on its way
}

// covers reports whether t does all the harm that another does.
func (t *trail) covers(other *trail) bool {
	return t.path == other.path && t.from == other.from && (t.form == other.form || t.form == derived && other.form == called) &&
		(t.enclosure == other.enclosure || t.enclosure == enclosure{}) && t.confidence <= other.confidence && t.mark.sets&^other.mark.sets == 0 && other.mark.clears&^t.mark.clears == 0
}

// under returns the taint of the part that a value has under a key.
func (t taint) under(k key) taint {
	var fits bool
	if t.mark.sets &^= flow.Shapes; t.form != itself {
		if t.enclosure, fits = t.enclosure.under(k); !fits {
			t.mark = harmless
		}
		return t
	}
	if t.from == slotOf(flow.LocalData) || t.from.kind == recordSlot && t.path[0] == 0 && (k == anyKey || k == keyAt(0)) { // one of a list of records
		return t
	}
	if t.path, fits = t.path.with(k); !fits {
		t.form = derived
		t.enclosure, _ = t.enclosure.under(k)
	}
	return t
}

func (t taint) along(keys []key) taint {
	for _, k := range keys {
		t = t.under(k)
	}
	return t
}

// derive returns the taint of something that is made of t's value, by the method of a key if that is not zero.
func (t taint) derive(method key) taint {
	if !t.mark.isShapeless() {
		t.mark.sets &^= flow.Shapes
	}
	if t.form != itself {
		return t
	}
	if t.form = derived; method != 0 && t.from != slotOf(flow.LocalData) {
		if longer, fits := t.path.with(method); fits {
			t.path, t.form = longer, called
		}
	}
	return t
}

// step is a line that data passes. Steps are shared, and never change.
type step struct {
	// Before leads to it. Within is the way through the function that is called there.
	before, within *step
	spot
	hash    uint64
	length  int32
	isGuard bool
}

// spot is a line, counted from the first of its function, so that an edit elsewhere leaves it true.
type spot struct {
	function uint64
	line     int32
}

// maxLength keeps the length of a way from overflowing, where each call doubles it.
const maxLength = 1 << 20

func (s *step) len() int32 {
	if s == nil {
		return 0
	}
	return s.length
}

func (s *step) digest() uint64 {
	if s == nil {
		return 0
	}
	return s.hash
}

// to returns the way that goes on from s to a spot, and then through within.
func (s *step) to(at spot, within *step, isGuard bool) *step {
	if s != nil && s.spot == at && within == nil && s.within == nil && (s.isGuard == isGuard || s.isGuard && s.length > 0) {
		return s
	}
	return &step{
		before: s, within: within, spot: at, isGuard: isGuard,
		length: min(maxLength, s.len()+within.len()+int32(index.OneIf(!isGuard))),
		hash:   index.Mix(index.Mix(s.digest(), within.digest()), index.Mix(at.function, uint64(at.line)<<1|uint64(index.OneIf(isGuard)))),
	}
}

// maxTaints is the most that one value holds, apart from its parts.
const maxTaints = 32

// withTaint adds to a list that it may change. It reports whether that said anything new.
func withTaint(list []taint, t taint) ([]taint, bool) {
	if t.mark.isHarmless() {
		return list, false
	}
	replaces := false
	for i := range list {
		if known := &list[i].trail; known.path == t.path && known.from == t.from {
			if known.covers(&t.trail) {
				return list, false
			}
			replaces = replaces || t.covers(known)
		}
	}
	if replaces {
		list = slices.DeleteFunc(list, func(known taint) bool { return t.covers(&known.trail) })
	}
	return append(list, t), true
}

// withBoundedTaint is withTaint for a list that may grow far. If that drops any, it leaves too many, so that to seal them reports the cut.
func withBoundedTaint(list []taint, t taint) []taint {
	if list, _ = withTaint(list, t); len(list) > 2*maxTaints {
		list, _ = bounded(list, maxTaints+1)
	}
	return list
}

func isCovered(list []taint, t *trail) bool {
	for i := range list {
		if list[i].covers(t) {
			return true
		}
	}
	return false
}

// bounded returns at most some number of taints that cover a list, by fewer marks and then by shorter paths. If there are none such, it reports a cut.
func bounded(list []taint, most int) (_ []taint, cut bool) {
	var room []taint
	for depth := maxDepth; len(list) > most && depth > 0; depth-- {
		if room == nil {
			room = make([]taint, len(list))
		}
		fewer := room[:0] // which never overtakes the list
		for _, t := range list {
			if t.path.len() > depth {
				t.enclosure, _ = enclosure{}.along(t.object().keys()[min(depth, t.object().len()):]).then(t.enclosure)
				clear(t.path[depth:])
				t.form, t.mark = derived, t.mark.ofParts()
			}
			// Data that is cleaned for some class stays apart from data that is not.
			i := 0
			for ; i < len(fewer); i++ {
				if known := &fewer[i]; known.path == t.path && known.from == t.from && known.form == t.form &&
					(depth == 1 || (known.mark.sets^t.mark.sets)&flow.EveryHarm == 0 && known.enclosure.within&oneField == t.enclosure.within&oneField) {
					break
				}
			}
			if i == len(fewer) {
				fewer = append(fewer, t)
			} else {
				fewer[i].mark, fewer[i].confidence = fewer[i].mark.either(t.mark), min(fewer[i].confidence, t.confidence)
				fewer[i].enclosure = fewer[i].enclosure.either(t.enclosure)
			}
		}
		list = fewer
	}
	return list[:min(len(list), most)], len(list) > most
}
