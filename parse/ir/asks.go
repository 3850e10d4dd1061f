package ir

import (
	"strconv"
	"strings"
)

// The marks of what a template asks its engine for, by the text that is Named. A file that has one has no other marks.
const (
	// RendersTemplate is `{% include "row.html" %}`.
	RendersTemplate MarkKind = 64 + iota
	// AppliesFilter is `total|money`.
	AppliesFilter
	// AppliesTest is `n is prime`.
	AppliesTest
	// CallsGlobal is `today()`.
	CallsGlobal
	// UsesTag is `{% opening_hours %}`.
	UsesTag
	// LoadsLibrary is `{% load shop %}`. For `load money from shop`, the text is "shop money".
	LoadsLibrary
)

// AsksEngine reports whether k is of a template.
func (k MarkKind) AsksEngine() bool { return k >= RendersTemplate && k <= LoadsLibrary }

// Unescaped is the builtin that a template is taken to call, at no site, with what it prints as it is.
const Unescaped = "__raw__"

const askPrefix = "__asks"

// AsCallee returns the name of the call that stands for a mark in the program of a template.
func (k MarkKind) AsCallee() string { return askPrefix + strconv.Itoa(int(k)) }

// AskedBy is the inverse of AsCallee.
func AskedBy(callee string) (_ MarkKind, ok bool) {
	digits, ok := strings.CutPrefix(callee, askPrefix)
	n, err := strconv.ParseUint(digits, 10, 8)
	return MarkKind(n), ok && err == nil && (n == 0 || MarkKind(n).AsksEngine())
}
