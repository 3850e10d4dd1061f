package dataflow

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/link/index"
)

// rule is what a schema says of one field.
type rule struct {
	field    key
	isStrict bool // what fits it can do no harm
}

// The most expressions that are read to find the fields of a schema, and of the rule of one field.
const maxSchemaParts, maxRuleParts = 400, 100

// schemaParts returns the expressions that one of a schema is made of, in the order that they are read.
func (d *reader) schemaParts(at index.Expr) (parts []index.Expr) {
	f := at.File
	add := func(ids ...ir.ExprID) {
		for _, id := range ids {
			parts = append(parts, index.Expr{File: f, ID: f.Plain(id)})
		}
	}
	switch x := f.Exprs[at.ID]; x.Kind {
	case ir.Name, ir.Member:
		for _, s := range d.Denotes(at).Items {
			if row, ok := s.Bind(); ok {
				return []index.Expr{{File: s.Def.File, ID: s.Def.File.AllBinds[row].Value}}
			}
		}
		if x.Kind == ir.Member {
			add(x.X())
		}
	case ir.Index: // `$this->rules['create']`
		for _, whole := range d.schemaParts(index.Expr{File: f, ID: f.Plain(x.X())}) {
			for _, item := range d.schemaParts(whole) {
				if pair := item.File.Exprs[item.ID]; pair.Kind == ir.Pair && item.File.KeyText(pair.X()) == f.KeyText(x.Y()) {
					parts = append(parts, index.Expr{File: item.File, ID: pair.Y()})
				}
			}
		}
	case ir.Cast:
		add(x.X())
	case ir.Call, ir.New:
		add(x.X())
		add(f.List(x.Items())...)
	case ir.Literal, ir.Text:
		add(f.List(x.Items())...)
	case ir.Binary:
		add(x.X(), x.Y())
	}
	return parts
}

// rulesIn returns those of the mappings that a schema is made of: `z.object({id: z.number()})`, `['id' => 'required|integer']`.
func (d *reader) rulesIn(schema index.Expr, m *model, room *int) (rules []rule) {
	f, x := schema.File, schema.File.Exprs[schema.ID]
	add := func(name string, of ir.ExprID) {
		name, _, isNested := strings.Cut(name, ".")
		rules = append(rules, rule{keyOf(name).asItem(), !isNested && d.isStrict(index.Expr{File: f, ID: of}, m, false, new(maxRuleParts))})
	}
	switch *room--; {
	case *room < 0:
	case x.Kind == ir.Pair && f.KeyText(x.X()) != "":
		add(f.KeyText(x.X()), x.Y())
	case m.Strict == "" && f.KeyText(schema.ID) != "":
		add(f.KeyText(schema.ID), 0)
	case x.Kind == ir.Declared && f.Decls[x.A].Kind == ir.Object:
		first, end := rowsOf(f, ir.DeclID(x.A))
		for _, s := range f.Stmts[first:end] {
			if s.Kind == ir.BindStmt && f.Binds[s.X].Scope == f.Decls[x.A].Body {
				add(f.Str(f.Binds[s.X].Name), f.Binds[s.X].Value)
			}
		}
	default:
		for _, part := range d.schemaParts(schema) {
			rules = append(rules, d.rulesIn(part, m, room)...)
		}
	}
	return rules
}

// isStrict returns what the last word of a field's rule says that says anything, or else what was known before.
func (d *reader) isStrict(rule index.Expr, m *model, isStrict bool, room *int) bool {
	f, x := rule.File, rule.File.Exprs[rule.ID]
	for _, part := range d.schemaParts(rule) {
		if *room--; *room > 0 {
			isStrict = d.isStrict(part, m, isStrict, room)
		}
	}
	if x.Kind == ir.Name || x.Kind == ir.Member || x.Kind == ir.Path {
		return m.isStrictAfter(f.LastName(rule.ID), isStrict)
	}
	return m.isStrictAfter(f.KeyText(rule.ID), isStrict)
}

// isStrictAfter reads some words of a rule: `required|in:a,b`.
func (m *model) isStrictAfter(words string, isStrict bool) bool {
	for word := range strings.SplitSeq(words, "|") {
		word, _, _ = strings.Cut(word, ":")
		isStrict = m.Strict.Has(word) || isStrict && !m.Loose.Has(word)
	}
	return isStrict
}

// rulesOf returns those of a schema that some function has made.
func (m *model) rulesOf(schema *value) (rules []rule) {
	for _, p := range schema.get().parts {
		if p.key == anyKey || schema.items > 0 || len(schema.taints) > 0 {
			return nil
		}
		isStrict := m.isStrictAfter(p.value.get().spelling, false)
		for _, item := range p.value.get().parts {
			isStrict = m.isStrictAfter(item.value.get().spelling, isStrict)
		}
		rules = append(rules, rule{p.key.asItem(), isStrict})
	}
	return rules
}

// validated returns the fields of some data that a call's schema lists.
func (r *run) validated(m *model, a *arguments, data operand) (valid *value) {
	schema := a.schema
	if schema == nil {
		schema = m.rulesOf(a.first(m.key).value)
	}
	if schema == nil {
		valid = r.madeOf(r.from(m, a), a)
	}
	for _, each := range schema {
		if !each.isStrict {
			valid = valid.withPart(each.field, data.value.under(each.field).passed(r.here))
		} else if m.into == nil && !slices.Contains(schema, rule{field: each.field}) {
			r.clean([]cleaning{{data.at.under(each.field), harmless}})
		}
	}
	if m.into != nil {
		return (*value)(nil).withPart(keyOf(m.into[0].name), valid)
	}
	return valid
}
