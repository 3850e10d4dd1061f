package syntax

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"
)

// role is how a kind of node counts in a body hash. Above the low byte it holds a tag made
// from the kind's name, so that hashes outlive a new version of the grammar.
type role uint32

const (
	significant role = iota
	layout           // a formatter may add, drop or respell it
	grouping         // only its children count
	unordered        // it counts wherever it stands among its siblings
	contextual       // it is grouping or layout in some places; see inContext
	content          // part of a string
	quote            // opens a string, with any prefix
	property         // a name that may also be written as a string
	number
	prose // text in which white space does not count
)

func (r role) treatment() role { return r & 0xff }

func roleOf(kind string) role {
	treatment := significant
	switch kind {
	case ",", ";", "(", ")", `"`, "'", "string_end", "empty_statement":
		treatment = layout
	case "parenthesized_expression", "parenthesized_type", "formal_parameters", "required_parameter", "arguments", "argument_list",
		"expression_statement", "with_clause", "with_item", "type_parameter":
		treatment = grouping
	case "import_statement", "import_from_statement", "import_declaration", "import_specifier", "import_header", "using_directive",
		"use_declaration", "namespace_use_declaration", "extern_crate_declaration", "impl_item", "const_item", "static_item", "type_item":
		treatment = unordered
	case "string", "encapsed_string", "concatenated_string":
		kind, treatment = "string", contextual
	case "tuple", "tuple_pattern", "expression_list", "pattern_list":
		kind, treatment = "tuple", contextual
	case "generic_type": // in parentheses, an annotation is read as an expression
		kind = "subscript"
	case "member_type":
		kind = "attribute"
	case "union_type", "binary_operator":
		kind, treatment = "binary_operator", contextual
	case "|", "&", "{", "}", "type", "intersection_type", "binary_expression", "block", "jsx_expression":
		treatment = contextual
	case "string_content", "string_fragment", "escape_sequence", "format_specifier":
		treatment = content
	case "string_start":
		treatment = quote
	case "property_identifier":
		kind, treatment = "string", property
	case "number", "integer", "float":
		treatment = number
	case "jsx_text":
		treatment = prose
	}
	return role(xxh3.HashString(kind))<<8 | treatment
}

// inContext returns the treatment of a node whose kind alone does not settle it.
func (n Node) inContext() role {
	parent := n.Parent()
	is := func(holds bool, treatment role) role {
		if holds {
			return treatment
		}
		return significant
	}
	switch n.Kind() {
	case "string":
		return is(parent.Kind() == "concatenated_string", grouping)
	case "tuple", "tuple_pattern": // parentheses that hold one target, or the items of a with
		return is(!n.Has(",") && n.Child(0).Exists() || parent.Kind() == "with_item", grouping)
	case "type":
		return is(n.IsNamed(), grouping)
	case "union_type", "intersection_type": // one that only holds a leading bar, or is part of a chain
		return is(!n.Child(1).Exists() || n.continues("|"), grouping)
	case "binary_operator":
		return is(n.continues("|"), grouping)
	case "|", "&":
		return is(n.index == parent.index+1 && (parent.Kind() == "union_type" || parent.Kind() == "intersection_type"), layout)
	case "binary_expression": // a && (b && c) is a && b && c
		return is(n.continues("&&") || n.continues("||") || n.continues("??"), grouping)
	case "block":
		return is(n.isOptionalBlock(), grouping)
	case "{", "}":
		return is(parent.Kind() == "block" && parent.isOptionalBlock(), layout)
	case "jsx_expression":
		return is((n.Child(0).Text() == `" "` || n.Child(0).Text() == `' '`) && parent.Kind() != "jsx_attribute", layout)
	}
	return significant
}

// continues reports whether n joins operands with an operator, and is itself an operand of the same.
func (n Node) continues(operator string) bool {
	if !n.Has(operator) {
		return false
	}
	parent := n.Parent()
	for parent.Kind() == "parenthesized_expression" || parent.Kind() == "parenthesized_type" || parent.Kind() == "type" {
		parent = parent.Parent()
	}
	kind := parent.Kind()
	return (kind == "binary_expression" || kind == "binary_operator" || kind == "union_type") && parent.Has(operator)
}

// isOptionalBlock reports whether n is a block whose braces come and go with the length of the line.
func (n Node) isOptionalBlock() bool {
	parent := n.Parent().Kind()
	return parent == "match_arm" || parent == "closure_expression"
}

// Digest returns a hash of n that ignores comments, the nodes given to Hash, and layout: white
// space, quotes, optional parentheses and commas, the spelling of numbers and the order of imports.
func (n Node) Digest() uint64 {
	if n.tree == nil {
		return 0
	}
	h := n.tree.newHasher()
	h.add(n)
	return h.finish()
}

// Hash returns the Digest of a declaration, and leaves it out of those of the nodes around it. So
// hash the declarations within n first. What only goes with n counts as part of it: its
// attributes, and the statement that names or exports it.
func (n Node) Hash() uint64 {
	if n.tree == nil {
		return 0
	}
	for parent := n.Parent(); parent.wraps(n); parent = n.Parent() {
		n = parent
	}
	h := n.tree.newHasher()
	for before := n.Previous(); before.Exists(); before = before.Previous() {
		if kind := before.Kind(); kind == "attribute_item" || kind == "decorator" {
			h.add(before)
			before.flat().flags |= isHashed
		} else if before.flat().flags&isExtra == 0 {
			break
		}
	}
	h.add(n)
	n.flat().flags |= isHashed
	return h.finish()
}

// wraps reports whether n does nothing but name or export its child.
func (n Node) wraps(child Node) bool {
	switch n.Kind() {
	case "export_statement", "variable_declarator":
		return n.Last() == child
	case "lexical_declaration", "variable_declaration":
		return n.Child(0) == child && n.Last() == child
	}
	return false
}

// hasher spells a tree in a form that has no layout.
type hasher struct {
	tree *Tree
	text []byte
	open []frame // the unfinished rules, after one for the whole

	hasReturns     bool // the source holds a carriage return
	raw, docstring bool // of the string that was last opened
}

type frame struct {
	after     int32
	start     int    // in text
	unordered bool   // it goes into the sum of the frame around it
	list      bool   // its children are unordered
	sum       uint64 // of what is unordered within it
}

// newHasher starts the tree's one hasher afresh.
func (t *Tree) newHasher() *hasher {
	h := &t.hasher
	if h.tree == nil {
		h.tree, h.hasReturns = t, strings.Contains(t.src, "\r")
	}
	h.text, h.open, h.raw, h.docstring = h.text[:0], append(h.open[:0], frame{}), false, false
	return h
}

func (h *hasher) finish() uint64 { return xxh3.Hash(h.text) + h.open[0].sum }

func (h *hasher) add(n Node) {
	for i, end := n.index, n.flat().after; i < end; {
		i = h.node(Node{h.tree, i})
		for len(h.open) > 1 && h.open[len(h.open)-1].after <= i {
			h.close()
		}
	}
}

// node spells the start of n, and returns the position of what to spell next.
func (h *hasher) node(n Node) int32 {
	flat := n.flat()
	role := h.tree.roles[flat.symbol]
	treatment := role.treatment()
	if treatment == contextual {
		treatment = n.inContext()
	}
	if h.open[len(h.open)-1].list && flat.flags&isNamed != 0 {
		treatment = unordered
	}
	switch {
	case treatment == layout || flat.flags&(isExtra|isHashed) != 0:
	case treatment == grouping:
		return n.index + 1
	case treatment == content:
		h.content(n.Text())
	case treatment == quote:
		h.quote(n)
	case treatment == property:
		h.text = append(append(binary.LittleEndian.AppendUint32(append(h.text, 2), uint32(role>>8)), n.Text()...), 1)
	case treatment == number:
		h.text = append(append(h.text, plainNumber(n.Text(), n.Kind())...), 0)
	case treatment == prose:
		h.text = append(h.text, strings.Join(strings.Fields(n.Text()), "")...)
	case flat.after == n.index+1 && flat.flags&isNamed == 0: // in markup, a token takes in the space before it
		if text := n.Text(); len(text) == 1 && text[0] > ' ' {
			h.text = append(h.text, text[0], 0)
		} else {
			h.text = append(append(h.text, strings.TrimSpace(text)...), 0)
		}
	case flat.after == n.index+1 && treatment != unordered:
		text := n.Text()
		if h.hasReturns {
			text = strings.ReplaceAll(text, "\r", "")
		}
		h.text = append(append(h.text, text...), 0)
	default:
		h.open = append(h.open, frame{after: flat.after, start: len(h.text), unordered: treatment == unordered, list: n.Kind() == "use_list"})
		if h.text = binary.LittleEndian.AppendUint32(append(h.text, 2), uint32(role>>8)); flat.after == n.index+1 {
			h.text = append(h.text, n.Text()...)
		}
		return n.index + 1
	}
	return flat.after
}

func (h *hasher) close() {
	last := h.open[len(h.open)-1]
	if h.open, h.text = h.open[:len(h.open)-1], append(h.text, 1); last.sum != 0 {
		h.text = binary.LittleEndian.AppendUint64(h.text, last.sum)
	}
	if last.unordered {
		h.open[len(h.open)-1].sum += xxh3.Hash(h.text[last.start:])
		h.text = h.text[:last.start]
	}
}

// quote notes how the string that n opens is to be read.
func (h *hasher) quote(n Node) {
	whole := n.Parent()
	around := whole.Parent()
	h.raw, h.docstring = strings.ContainsAny(n.Text(), "rR"), around.Kind() == "expression_statement"
	if strings.ContainsAny(n.Text(), "bB") && (around.Kind() != "concatenated_string" || whole.index == around.index+1) {
		h.text = append(h.text, 3)
	}
}

// content spells part of a string without the escapes that only its quotes call for.
func (h *hasher) content(text string) {
	if !h.docstring && !h.hasReturns && !strings.Contains(text, `\`) {
		h.text = append(h.text, text...)
		return
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\r' || h.docstring && (c == ' ' || c == '\t' || c == '\n'):
		case c != '\\' || i+1 == len(text) && !h.raw:
			h.text = append(h.text, c)
		case h.raw:
			h.text = append(h.text, `\\`...)
		case text[i+1] == '"' || text[i+1] == '\'':
		case text[i+1] == '\\':
			h.text, i = append(h.text, `\\`...), i+1
		default:
			end := min(len(text), i+2+hexDigitsAfter(text[i+1]))
			h.text, i = append(append(h.text, text[i:i+2]...), strings.ToLower(text[i+2:end])...), end-1
			if text[i] == '\r' { // a line that goes on
				h.text = h.text[:len(h.text)-1]
			}
		}
	}
}

func hexDigitsAfter(escape byte) int {
	switch escape {
	case 'x':
		return 2
	case 'u':
		return 4
	case 'U':
		return 8
	}
	return 0
}

// plainNumber gives one spelling to 0XFF and 0xff, and to .50 and 0.5.
func plainNumber(text, kind string) string {
	if text = strings.ToLower(text); strings.HasPrefix(text, "0x") || !strings.ContainsAny(text, ".e") {
		return text
	}
	digits, suffix := strings.TrimSuffix(text, "j"), text[len(strings.TrimSuffix(text, "j")):]
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, "_", ""), 64)
	if err != nil {
		return text
	}
	if kind == "float" { // where 1.0 is not 1
		return strconv.FormatFloat(value, 'e', -1, 64) + suffix
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
