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
type Grammar struct {
	load         func() *tables
	isComment    func(line []byte) bool
	plainScanner bool
}

// An Option tells what a grammar allows that makes parsing faster.
type Option func(*Grammar)

// PlainScanner says that the external scanner never asks for a column, and that it has no
// state but what it serialises. While that is all zeros, its answers are remembered.
func PlainScanner(g *Grammar) { g.plainScanner = true }

type tables struct {
	native   *C.Grammar
	language unsafe.Pointer
	kinds    []string
	fields   []string
	roles    []role
}

// Bundled returns one of the grammars that come with the runtime.
func Bundled(language func() *sitter.Language, options ...Option) *Grammar {
	// A sitter.Language is a struct whose only field is the native pointer.
	return Upstream(func() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(language())) }, options...)
}

// Upstream returns a grammar from its own module. One of ABI 15 is rewritten for
// the ABI 14 runtime, and loses only its reserved-word sets.
func Upstream(language func() unsafe.Pointer, options ...Option) *Grammar {
	g := new(Grammar)
	for _, option := range options {
		option(g)
	}
	g.load = sync.OnceValue(func() *tables {
		t := &tables{native: C.grammar_new(language(), C.bool(g.plainScanner)), fields: []string{""}}
		t.language = C.grammar_language(t.native)
		for symbol := range C.ts_language_symbol_count(t.language) {
			kind := C.GoString(C.ts_language_symbol_name(t.language, C.uint16_t(symbol)))
			t.kinds, t.roles = append(t.kinds, kind), append(t.roles, roleOf(kind))
		}
		t.kinds, t.roles = append(t.kinds, ErrorKind), append(t.roles, significant)
		for field := range C.ts_language_field_count(t.language) {
			t.fields = append(t.fields, C.GoString(C.ts_language_field_name_for_id(t.language, C.uint16_t(field+1))))
		}
		return t
	})
	return g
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

var (
	parsing sync.Mutex // guards the parser's one arena, and what follows
	spare   storage    // of the tree that was last released
	edited  []byte     // the buffer for joined comments
)

// Parse returns the tree of src, which must not change while the tree is in use.
// Source that does not fit the grammar gives a tree with ERROR nodes.
func (g *Grammar) Parse(src []byte) *Tree {
	t := &Tree{tables: g.load(), src: unsafe.String(unsafe.SliceData(src), len(src))}
	parsing.Lock()
	defer parsing.Unlock()
	var count C.uint32_t
	nodes := C.flat_parse(t.native, (*C.char)(unsafe.Pointer(unsafe.SliceData(g.joined(src, &edited)))), C.uint32_t(len(src)), &count)
	if count == 0 {
		panic("syntax: the runtime refused the grammar")
	}
	t.storage, spare = spare, storage{}
	t.nodes = append(t.nodes, unsafe.Slice((*flatNode)(unsafe.Pointer(nodes)), count)...)
	return t
}

// Release leaves the memory of t to the next tree. Its nodes must not be used again.
func (t *Tree) Release() {
	const maxKept = 1 << 20
	parsing.Lock()
	defer parsing.Unlock()
	if cap(t.nodes) <= maxKept {
		spare = storage{t.nodes[:0], lineIndex{t.lines.starts[:0], t.lines.above[:0]}, hasher{text: t.hasher.text, open: t.hasher.open}}
	}
	t.storage = storage{}
}
