package razor

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/template"
)

// markup reads text up to the end of the file, of the line if until is "\n", or of the element that until names.
func (r *reader) markup(until string) (closed bool) {
	commentEnd := 0 // in a comment of HTML, code runs and tags do not
	for open := 1; r.at < len(r.Source); {
		switch c := r.Source[r.at]; {
		case c == '@':
			r.transition()
		case c == '\n' && until == "\n":
			return true
		case c != '<' || r.at < commentEnd:
			r.at++
		case r.Sees(r.at, "<!--"):
			_, rest, _ := strings.Cut(r.Source[r.at:], "-->")
			commentEnd = len(r.Source) - len(rest)
		case r.Sees(r.at, "</"):
			start := r.at + len("</")
			if r.at = r.WordEnd(start, "-:."); strings.EqualFold(r.Source[start:r.at], until) && until != "" {
				if open--; open == 0 {
					r.at = r.Past(r.at, template.Spaces+">")
					return true
				}
			}
		default:
			if name, isOpen := r.tag(); isOpen && strings.EqualFold(name, until) {
				open++
			}
		}
	}
	return false
}

// element reads one that stands in code.
func (r *reader) element() {
	start := r.at
	if r.Sees(start, "<!--") {
		r.skipPast(start, "-->")
	} else if r.Sees(start, "</") {
		r.at = r.Past(r.WordEnd(start+len("</"), "-:."), ">")
	} else if r.descend() {
		if name, isOpen := r.tag(); isOpen && !r.markup(name) {
			r.Diagnose(start, "nothing closes this element")
		}
		r.ascend()
	}
}

var voids = strings.Fields("area base br col embed hr img input link meta param source track wbr")

// tag reads a start tag, and reports whether an end tag is due.
func (r *reader) tag() (name string, isOpen bool) {
	start := r.at + 1
	r.at = r.WordEnd(start, "-:.")
	if name = r.Source[start:r.at]; name == "" || name[0] <= ':' {
		return "", false
	}
	isComponent := r.isComponent && name[0] >= 'A' && name[0] <= 'Z' && !strings.ContainsAny(name, "-:")
	if end := r.at; isComponent {
		r.show(start, end)
	} else if !r.isComponent && !r.tags[name] {
		r.tags[name] = true
		r.mark(ir.UsesTag, start, end)
	}
	for r.at < len(r.Source) && r.Source[r.at] != '<' {
		switch end := r.WordEnd(r.at+1, "-:."); {
		case r.Source[r.at] == '>':
			r.at++
			return name, r.Source[r.at-2] != '/' && !slices.Contains(voids, name)
		case r.Source[r.at] == '@' && (!r.isComponent || r.Source[r.at-1] > ' ' || !r.Sees(end, "=")):
			r.transition()
		case r.Source[r.at] != '@' && !template.IsInWord(r.Source[r.at]):
			r.at++
		default:
			attribute := r.Source[r.at:end]
			if r.at = end; r.Sees(end, `="`) || r.Sees(end, `='`) {
				r.value(name, attribute, isComponent)
			}
		}
	}
	return name, false
}

func (r *reader) mark(kind ir.MarkKind, start, end int) {
	r.ask(kind, start, end)
	r.emit(func() { r.Quote(r.Source[start:end], start, end) })
	r.glue(");\n")
}

// value reads `="…"`.
func (r *reader) value(element, attribute string, ofComponent bool) {
	quote, start := r.Source[r.at+1], r.at+2
	isHandler := strings.HasPrefix(attribute, "@on") && !strings.Contains(attribute, ":") || strings.HasSuffix(attribute, ":after") ||
		strings.HasSuffix(attribute, ":set") || ofComponent && isCallback(attribute)
	isModels := !r.isComponent && (attribute == "asp-for" || attribute == "asp-validation-for" || element == "partial" && attribute == "for")
	isCode := isHandler || isModels || attribute == "asp-items" || element == "partial" && attribute == "model" ||
		attribute[0] == '@' && !slices.Contains([]string{"@formname", "@rendermode"}, attribute) && !strings.HasSuffix(attribute, ":event") && !strings.HasSuffix(attribute, ":format")
	for r.at = start; r.at < len(r.Source) && r.Source[r.at] != quote; {
		switch c := r.Source[r.at]; {
		case c == '(' && isCode:
			r.at = r.closer(r.at)
		case c == '@' && !isCode:
			r.transition()
		default:
			r.at++
		}
	}
	end := r.at
	r.at = min(end+1, len(r.Source))
	if isCode && r.Sees(start, "@") {
		start, isModels = start+1, false
	}
	switch text := r.Source[start:end]; {
	case strings.TrimSpace(text) == "":
	case element == "partial" && attribute == "name" && !strings.Contains(text, "@"):
		r.mark(ir.RendersTemplate, start, end)
	case isHandler && r.WordEnd(start, ".") == end:
		r.copy(start, end)
		r.glue("();\n")
	case isModels:
		r.ask(0, start, end)
		r.glue("Model.")
		r.copy(start, end)
		r.glue(");\n")
	case isCode:
		r.evaluate(start, end)
	}
}

func isCallback(attribute string) bool {
	return len(attribute) > 2 && attribute[:2] == "On" && attribute[2] <= 'Z' || strings.HasSuffix(attribute, "Changed")
}
