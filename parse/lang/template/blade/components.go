package blade

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// attribute is one whose value is PHP: `:user="$admin"`, or `:$user`.
type attribute struct {
	name  string
	value stretch
}

// component writes the tag whose name starts at an offset. Its echoes are left for the text that follows the name.
func (w *writer) component(at int) int {
	end := w.WordEnd(at, "-.:")
	name := strings.Replace(w.Source[at:end], "x:", "x-", 1)
	attributes := w.attributes(end)
	switch i := slices.IndexFunc(attributes, func(a attribute) bool { return a.name == "component" }); {
	case name == "x-slot" || strings.HasPrefix(name, "x-slot:"):
		w.Ask(0, at, end)
		w.Glue("0")
	case name == "x-dynamic-component" && i >= 0:
		w.Ask(ir.UsesTag, at, end)
		w.Glue("'x-' . (")
		w.Copy(attributes[i].value.start, attributes[i].value.end)
		w.Glue(")")
		attributes = slices.Delete(attributes, i, i+1)
	default:
		w.Ask(ir.UsesTag, at, end)
		w.Quote(name, at, end)
	}
	w.Glue(", [")
	for _, a := range attributes {
		w.Glue("'", a.name, "' => ")
		w.Copy(a.value.start, a.value.end)
		w.Glue("\n, ")
	}
	w.Glue("]);\n")
	return end
}

// attributes reads from the end of a tag's name to the end of the tag.
func (w *writer) attributes(at int) (found []attribute) {
	for at < len(w.Source) && w.Source[at] != '>' && w.Source[at] != '<' && w.budget > 0 {
		next := at + 1
		switch c := w.Source[at]; {
		case w.Sees(at, "{{"):
			_, next = w.until(at, "{{", "}}")
		case c == '(':
			_, next = w.arguments(at)
		case c == '"' || c == '\'':
			next = w.textEnd(at)
		case c != ':' || w.Source[at-1] > ' ' || w.Sees(at, "::"):
		case w.Sees(at, ":$"):
			next = w.WordEnd(at+2, "")
			found = append(found, attribute{w.Source[at+2 : next], stretch{at + 1, next}})
		default:
			if next = w.WordEnd(at+1, "-:."); w.Sees(next, `="`) || w.Sees(next, `='`) {
				quote := w.Source[next+1 : next+2]
				end, after := w.until(next+1, quote, quote)
				if value := (stretch{next + 2, end}); w.text(value) != "" {
					found = append(found, attribute{camel(w.Source[at+1 : next]), value})
				}
				next = after
			}
		}
		w.budget, at = max(0, w.budget-(next-at)), next
	}
	return found
}

// textEnd returns the end of a quoted value, whose echoes may have quotes of their own.
func (w *writer) textEnd(open int) int {
	at := open + 1
	for at < len(w.Source) && w.Source[at] != w.Source[open] {
		if w.Sees(at, "{{") {
			_, at = w.until(at, "{{", "}}")
		} else {
			at++
		}
	}
	return min(at+1, len(w.Source))
}

func camel(name string) string {
	words := strings.Split(name, "-")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// bindings are the `wire:` attributes whose value is no method.
var bindings = strings.Fields("model key target loading confirm ignore dirty offline navigate current show text ref stream transition replace")

// action writes `wire:click="save(1)"` as a call of what the template is given under that name.
func (w *writer) action(at int) int {
	end := w.WordEnd(at, ":.-")
	event, _, _ := strings.Cut(w.Source[at+len("wire:"):end], ".")
	if !w.Sees(end, `="`) || slices.Contains(bindings, event) {
		return end
	}
	start := w.Past(end+2, template.Spaces)
	if stop := w.WordEnd(start, ""); stop > start && w.Source[start] > '9' && (w.Sees(stop, `"`) || w.Sees(stop, "(")) {
		w.Respell("$"+w.Source[start:stop], start, stop)
		w.Glue("();\n")
	}
	return end
}
