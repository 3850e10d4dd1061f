package dataflow

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/framework/flow"
)

func (r *run) keyIn(m *model, a *arguments) key {
	if k := a.first(m.key).get().sketch; k.isSure {
		return k.asKey()
	}
	return anyKey
}

func (r *run) actOnItems(m *model, a *arguments, from []argument, subject operand) operand {
	object := into(m, a)
	switch m.Does {
	case flow.Collects:
		return operand{value: r.collected(r.file.List(r.file.Exprs[a.at].Items()))}
	case flow.Gets:
		item := r.item(subject, a.first(m.key).get().sketch)
		if r.book.members[a.method.asItem()] != 0 && r.book.merged.Request.Names.Has(strings.TrimLeft(spellReceiver(r.file, a.at), "$")) {
			item.value = join(item.value, subject.inherent(a.method)) // `request.get(name)`
		}
		if fallback := a.in(m.into); len(fallback) > 0 {
			item.value = join(item.value, fallback[0].value)
		}
		return item
	case flow.Puts:
		r.letEscape(subject.value)
		r.store(object, []key{r.keyIn(m, a)}, subject.passed(r.here), true)
		if k := r.keyIn(m, a); k != anyKey {
			r.attach(subject, object.at.under(k))
		}
		return operand{value: object.with([]key{r.keyIn(m, a)}, subject.value, true), at: object.at}
	case flow.Appends:
		for _, item := range from {
			if item.isSpread {
				r.store(object, []key{anyKey}, item.value.under(anyKey).passed(r.here), false)
			} else {
				object = r.appendTo(object, item.value)
			}
		}
		return object
	case flow.Extends:
		for _, more := range from {
			object = r.extend(object, more)
		}
		return object
	case flow.Appended:
		list := object.value
		for _, item := range from {
			if item.isSpread {
				list = r.sum(list.with([]key{anyKey}, nil, false), item.onlyItems())
			} else {
				list = list.appended(item.value)
			}
		}
		return operand{value: list}
	case flow.Merges:
		return operand{value: mergedAll(from)}
	case flow.Reorders:
		r.callBack(a, subject.under(anyKey))
		return operand{value: subject.shuffled().sketched(sketch{})}
	case flow.Splits:
		return operand{value: listWith(r.madeOf(from, a))}
	case flow.ListsKeys:
		return operand{value: listWith(subject.under(theKeys).unsure())}
	case flow.ListsPairs:
		return operand{value: listWith(listOf(subject.under(theKeys).unsure(), subject.under(anyKey).unsure()))}
	case flow.Numbers:
		return operand{value: listWith(listOf(nil, subject.under(anyKey).unsure()))}
	case flow.Removes:
		return r.remove(object, a.first(m.key).get().sketch)
	case flow.Fills:
		for _, each := range a.in(m.into) {
			r.fill(each.operand, r.madeOf(from, a))
		}
	case flow.Maps:
		return operand{value: r.mapItems(m, a, subject)}
	case flow.Saves:
		if m.isInferred && a.record.class == 0 {
			return r.pass(a)
		}
		r.save(a, from)
		fallthrough // it gives the record
	case flow.Loads:
		var rows *value
		if a.record.isDeclared && m.Key == "@" {
			rows = whole(slot{kind: recordSlot, owner: a.record.class}, nil).passed(r.here)
		}
		return operand{value: join(rows, r.callBack(a, rows))}
	case flow.Validates:
		return operand{value: r.validated(m, a, subject)}
	}
	return operand{}
}

func mergedAll(mappings []argument) (all *value) {
	for _, more := range mappings {
		if more.name != "" {
			all = all.withPart(more.key(), more.value)
		} else if _, isList := more.find(keyAt(0)); isList || more.isSpread {
			all = join(all, more.shuffled())
		} else {
			all = merged(all, more.value)
		}
	}
	return all
}

// onlyItems returns a list of the items of v.
func (v *value) onlyItems() *value {
	if v.get().items > 0 && len(v.taints) == 0 {
		return v
	}
	return listWith(v.under(anyKey))
}

func (r *run) extend(object operand, more argument) operand {
	if items, known := more.elements(); known && len(more.taints) == 0 {
		for _, item := range items {
			object = r.appendTo(object, item)
		}
		return object
	}
	added := more.passed(r.here).shuffledIfList()
	if more.name != "" {
		added = (*value)(nil).withPart(more.key(), added)
	}
	object.value = merged(r.current(object), added)
	r.store(object, nil, object.value, true)
	return object
}

func (r *run) remove(list operand, at sketch) operand {
	old := r.current(list)
	items, known := old.elements()
	n, isNumber := at.asNumber()
	if known && isNumber && at.isSure && n >= 0 && n < int64(len(items)) && len(old.taints) == 0 {
		removed := items[n]
		r.store(operand{at: list.at}, nil, listOf(slices.Delete(items, int(n), int(n)+1)...), true)
		return operand{value: removed}
	} else if _, isList := old.find(keyAt(0)); isList {
		r.store(operand{at: list.at}, nil, old.shuffled(), true)
		at = sketch{}
	}
	return operand{value: r.item(list, at).value}
}

// mapItems returns what the callback of a call makes of the items of a collection, or of the value of a promise.
func (r *run) mapItems(m *model, a *arguments, subject operand) *value {
	data := subject.value
	if m.Form != flow.AsWhole {
		data = data.under(anyKey)
	}
	var made *value
	if slices.ContainsFunc(a.list, func(arg argument) bool { return arg.get().functions != nil }) {
		made = r.callBack(a, data)
	} else if !slices.ContainsFunc(a.list, r.namesCleaner) {
		made = data.derive(0)
	}
	if m.Form == flow.AsWhole || made == nil {
		return made
	}
	return listWith(made)
}
