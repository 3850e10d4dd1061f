// Package syntax parses source with tree-sitter and hands back a flat tree in Go
// memory, at the cost of one cgo call a file.
//
// Hostile input can abort or exhaust the native parser, so outside tests it runs
// only in worker processes. A parse that needs more than 768 MiB ends its process
// with the status ExitOutOfMemory.
package syntax

// #include "flatten.h"
import "C"

import (
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// ExitOutOfMemory is the exit status of a process whose parser hit its memory cap.
const ExitOutOfMemory = int(C.EXIT_OUT_OF_MEMORY)

// Grammar is a tree-sitter grammar, loaded on first use.
type Grammar struct{ load func() *tables }

type tables struct {
	language unsafe.Pointer
	kinds    []string
	fields   []string
	roles    []role
}

// Bundled returns one of the grammars that come with the runtime.
func Bundled(language func() *sitter.Language) *Grammar {
	// A sitter.Language is a struct whose only field is the native pointer.
	return Upstream(func() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(language())) })
}

// Upstream returns a grammar from its own module. One of ABI 15 is rewritten for
// the ABI 14 runtime, and loses only its reserved-word sets.
func Upstream(language func() unsafe.Pointer) *Grammar {
	return &Grammar{sync.OnceValue(func() *tables {
		t := &tables{language: language(), fields: []string{""}}
		if C.ts_language_version(t.language) == 15 {
			t.language = C.flat_downgrade(t.language)
		}
		for symbol := range C.ts_language_symbol_count(t.language) {
			kind := C.GoString(C.ts_language_symbol_name(t.language, C.uint16_t(symbol)))
			t.kinds, t.roles = append(t.kinds, kind), append(t.roles, roleOf(kind))
		}
		t.kinds, t.roles = append(t.kinds, ErrorKind), append(t.roles, significant)
		for field := range C.ts_language_field_count(t.language) {
			t.fields = append(t.fields, C.GoString(C.ts_language_field_name_for_id(t.language, C.uint16_t(field+1))))
		}
		return t
	})}
}

// flatNode mirrors FlatNode.
type flatNode struct {
	start, end    uint32
	parent, after int32
	symbol        uint16
	field, flags  uint8
}

const (
	isNamed   = C.FLAT_NAMED
	isExtra   = C.FLAT_EXTRA
	isMissing = C.FLAT_MISSING
	hasError  = C.FLAT_HAS_ERROR
	isHashed  = 1 << 7
)

// parsing guards the parser's one arena.
var parsing sync.Mutex

// Parse returns the tree of src, which must not change while the tree is in use.
// Source that does not fit the grammar gives a tree with ERROR nodes.
func (g *Grammar) Parse(src []byte) *Tree {
	t := &Tree{tables: g.load(), src: unsafe.String(unsafe.SliceData(src), len(src))}
	parsing.Lock()
	defer parsing.Unlock()
	var count C.uint32_t
	nodes := C.flat_parse(t.language, (*C.char)(unsafe.Pointer(unsafe.SliceData(src))), C.uint32_t(len(src)), &count)
	if count == 0 {
		panic("syntax: the runtime refused the grammar")
	}
	t.nodes = append(t.nodes, unsafe.Slice((*flatNode)(unsafe.Pointer(nodes)), count)...)
	errorSymbol := uint16(len(t.kinds) - 1)
	for i := range t.nodes {
		if n := &t.nodes[i]; n.symbol >= errorSymbol {
			n.symbol, n.flags = errorSymbol, n.flags&^isExtra
		}
	}
	t.indexLines()
	return t
}
