package web

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/ir"
	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
)

func writeVue(p *page) {
	p.component = ecmascript.Component{Base: "Vue", Props: "defineProps", Ref: "ref", Refs: "$refs", TakesRef: "useTemplateRef", Exposes: "defineExpose", Unwraps: true}
	var markup stretch
	var styles []stretch
	for p.seek("<") {
		t, ok := p.readTag(noHoles)
		switch name := p.text(t.name); {
		case !ok || t.closes:
		case name == "script":
			p.component.SeesScript = p.component.SeesScript || p.has(t, "setup")
			if source, found := p.find(t, "src"); found {
				p.Glue("import __options from ")
				p.key(p.text(source.value), source.value)
				p.Glue(";export default __options;")
			}
			p.script(t, p.rawText(t))
		case name == "style":
			styles = append(styles, p.rawText(t))
		case name != "template" || t.empty:
			p.rawText(t)
		case p.valueOf(t, "lang") != "" && p.valueOf(t, "lang") != "html":
			p.Diagnose(t.name.start, "markup in this language is not read")
			p.rawText(t)
		default:
			markup = p.vueContent(t.name, true)
		}
	}
	p.startMarkup()
	p.vueMarkup(markup)
	for _, style := range styles {
		for _, m := range styleBinding.FindAllStringSubmatchIndex(p.text(style), -1) {
			for group := 2; group < len(m); group += 2 {
				if m[group] >= 0 {
					p.evaluate(stretch{style.start + m[group], style.start + m[group+1]})
				}
			}
		}
	}
}

// styleBinding matches `v-bind(color)` and `v-bind("theme.color")`, and with no group a comment.
var styleBinding = regexp.MustCompile(`(?s)/\*.*?(?:\*/|$)|v-bind\(\s*(?:'([^'\n]*)'|"([^"\n]*)"|([\w$.]+))\s*\)`)

// vueContent passes the content of an element, and returns it. Braces mean something only if it is compiled.
func (p *page) vueContent(name stretch, compiled bool) stretch {
	start := p.at
	for depth := 1; p.seek("<{"); {
		end := p.at
		if p.sees("{{") && compiled {
			p.enclosed("{{", "}}")
			continue
		} else if p.sees("{") {
			p.at++
			continue
		}
		switch t, ok := p.readTag(noHoles); {
		case !ok || t.empty || voidElements[p.text(t.name)]:
		case compiled && p.has(t, "v-pre"):
			p.vueContent(t.name, false)
		case p.text(t.name) != p.text(name):
		case !t.closes:
			depth++
		case depth == 1:
			return stretch{start, end}
		default:
			depth--
		}
	}
	p.Diagnose(name.start, "nothing closes this element")
	return stretch{start, p.at}
}

func (p *page) vueMarkup(markup stretch) {
	var within nesting
	for p.at = markup.start; p.seek("<{") && p.at < markup.end; {
		if p.sees("{{") {
			p.vueValue("", p.enclosed("{{", "}}"), ";")
			continue
		} else if p.sees("{") {
			p.at++
			continue
		}
		t, ok := p.readTag(noHoles)
		switch name := p.text(t.name); {
		case !ok:
		case t.closes:
			within.close(p, name)
		case t.empty || voidElements[name]:
			p.Glue(p.vueElement(t))
		case p.has(t, "v-pre"):
			p.vueContent(t.name, false)
		default:
			within.push(opened{name: name, ending: p.vueElement(t)})
		}
	}
	within.closeTo(p, 0)
}

// directive is an attribute such as `v-on:click.stop`, or its shorthand.
type directive struct {
	attribute
	kind     string // empty for a plain attribute
	argument stretch
}

var shorthands = map[byte]string{':': "bind", '.': "bind", '@': "on", '#': "slot"}

func (p *page) directive(a attribute) directive {
	d, name := directive{attribute: a, argument: a.name}, p.text(a.name)
	if kind, ok := shorthands[name[0]]; ok {
		d.kind, d.argument.start = kind, a.name.start+1
	} else if rest, ok := strings.CutPrefix(name, "v-"); ok {
		d.kind = rest[:strings.IndexAny(rest+":", ":.")]
		if d.argument.start = a.name.start + len("v-") + len(d.kind); strings.HasPrefix(p.text(d.argument), ":") {
			d.argument.start++
		}
	} else if name == "slot-scope" {
		d.kind, d.argument.start = "slot", a.name.end
	}
	if argument := p.text(d.argument); strings.HasPrefix(argument, "[") {
		d.argument.end = d.argument.start + strings.LastIndexByte(argument, ']') + 1
	} else if d.kind != "" {
		d.argument.end = d.argument.start + strings.IndexByte(argument+".", '.')
	}
	return d
}

var (
	vueBuiltins   = set("Component Transition TransitionGroup KeepAlive Teleport Suspense")
	vueDirectives = set("show text html once memo cloak else pre is")
)

// vueElement writes what an opening tag does, and returns the glue that ends its content.
func (p *page) vueElement(t tag) (ending string) {
	directives := make([]directive, len(t.attributes))
	for i, a := range t.attributes {
		directives[i] = p.directive(a)
	}
	first := func(kinds ...string) (directive, bool) {
		for _, d := range directives {
			if (d.kind == kinds[0] || d.kind == kinds[len(kinds)-1]) && !p.isBlank(d.value) {
				return d, true
			}
		}
		return directive{}, false
	}
	scope := func(d directive) {
		p.vueCode("((", d.value, "\n)=>{")
		ending = "});" + ending
	}
	slot, hasSlot := first("slot")
	if hasSlot && p.text(slot.name) == "slot-scope" { // it holds for the element's own attributes too
		scope(slot)
		hasSlot = false
	}
	if d, ok := first("for"); ok {
		ending = p.vueLoop(d.value) + ending
	}
	if d, ok := first("if", "else-if"); ok {
		p.vueCode("if(", d.value, "\n){")
		ending = "}" + ending
	}
	isComponent := p.vueTag(t, directives)
	for _, d := range directives {
		p.vueDirective(d, isComponent)
	}
	if hasSlot {
		scope(slot)
	}
	return ending
}

// vueLoop writes the head of `(item, index) in items`, and returns its ending.
func (p *page) vueLoop(code stretch) string {
	names, items, found := p.cut(code, "in", "of")
	if text := p.text(names); len(text) > 1 && text[0] == '(' && text[len(text)-1] == ')' {
		names = stretch{names.start + 1, names.end - 1}
	}
	item, others, hasOthers := p.cut(names, ",")
	if !found {
		p.Diagnose(code.start, "a loop needs `in` or `of`")
		return ""
	} else if item.start == item.end {
		p.Glue("for(const __item")
	} else {
		p.write("for(const ", item, "")
	}
	if p.vueCode(" of ", items, "\n){"); hasOthers {
		p.write("let [", others, "]=__unknown;")
	}
	return "}"
}

// vueTag writes the call of a component with its props, and reports whether the tag is one.
func (p *page) vueTag(t tag, directives []directive) bool {
	name := p.text(t.name)
	isChoice := func(d directive) bool {
		return p.text(d.argument) == "is" && (d.kind == "" || d.kind == "bind") && !p.isBlank(d.value)
	}
	switch choice := slices.IndexFunc(directives, isChoice); {
	case choice >= 0 && directives[choice].kind == "bind":
		p.vueCode(ecmascript.Tag+"((", directives[choice].value, "\n)")
	case choice >= 0:
		p.Glue(ecmascript.Tag, "(")
		p.key(strings.TrimPrefix(p.text(p.trim(directives[choice].value)), "vue:"), directives[choice].value)
	case name == "" || elements[name] || vueBuiltins[ir.Pascal(name)]:
		return false
	case strings.Contains(name, ".") && p.isPath(t.name):
		p.write(ecmascript.Tag+"(", t.name, "")
	default:
		p.Glue(ecmascript.Tag, "(")
		p.key(name, t.name)
	}
	p.Glue(",{")
	for _, d := range directives {
		argument := p.text(d.argument)
		switch {
		case isChoice(d) || d.kind != "" && d.kind != "bind":
		case d.kind == "bind" && (argument == "" || argument[0] == '['):
			p.vueValue("...", d.value, ",")
		default:
			p.key(ir.Camel(argument), d.argument)
			if p.Glue(":"); d.kind == "" && argument == "ref" {
				p.key(p.text(d.value), d.value)
				p.Glue(",")
			} else if d.kind == "" {
				p.Glue("__unknown,")
			} else {
				p.vueBound(d, ",")
			}
		}
	}
	p.Glue("});")
	return true
}

// vueBound writes the value of a binding, which `:user-id` alone takes from its name.
func (p *page) vueBound(d directive, after string) {
	if name := ir.Camel(p.text(d.argument)); p.isBlank(d.value) && pathPattern.MatchString(name) && name != "class" {
		p.Respell(name, d.argument.start, d.argument.end)
		p.Glue(after)
	} else if p.isBlank(d.value) {
		p.Glue("__unknown", after)
	} else {
		p.vueValue("", d.value, after)
	}
}

func (p *page) vueDirective(d directive, onComponent bool) {
	if argument := p.text(d.argument); d.kind != "" && len(argument) > 2 && argument[0] == '[' {
		p.evaluate(stretch{d.argument.start + 1, d.argument.end - 1})
	}
	switch isGiven := !p.isBlank(d.value); {
	case d.kind == "" && p.text(d.name) == "ref" && p.component.SeesScript && p.isPath(d.value):
		p.evaluate(d.value)
	case d.kind == "", d.kind == "if", d.kind == "else-if", d.kind == "for", d.kind == "slot":
	case d.kind == "bind":
		if !onComponent {
			p.vueBound(d, ";")
		}
	case d.kind == "on" && isGiven && d.argument.start == d.argument.end:
		p.vueValue("", d.value, ";")
	case d.kind == "on" && p.isPath(d.value):
		p.write("", p.trim(d.value), "(__unknown);")
	case d.kind == "on":
		p.vueCode("(($event)=>{", d.value, "\n});")
	case d.kind == "html" && isGiven:
		p.vueValue(ir.Unescaped+"(", d.value, ");")
	case d.kind == "model" && p.isPath(d.value):
		p.write("(()=>{", d.value, "=__unknown});")
	default:
		if p.vueValue("", d.value, ";"); d.kind != "model" && !vueDirectives[d.kind] {
			p.Glue(ecmascript.Tag, "(")
			p.key("v-"+d.kind, d.name)
			p.Glue(");")
		}
	}
}

var filterName = regexp.MustCompile(`^[\pL_$][\pL\d_$]*`)

// vueValue writes an expression, and the filters that may follow it: `price | money("EUR")`.
func (p *page) vueValue(before string, code stretch, after string) {
	if p.isBlank(code) {
		return
	}
	var bars []int
	for at := range p.outermost(code) {
		if strings.HasPrefix(p.Source[at:code.end], " as ") { // a union of types
			bars = nil
			break
		} else if p.Source[at] == '|' && at > code.start && p.Source[at-1] != '|' && filterName.MatchString(p.text(p.trim(stretch{at + 1, min(at+80, code.end)}))) {
			bars = append(bars, at)
		}
	}
	bars = append(bars, code.end)
	p.vueCode(before+"(", stretch{code.start, bars[0]}, "\n")
	for i, bar := range bars[:len(bars)-1] {
		filter := p.trim(stretch{bar + 1, bars[i+1]})
		name := stretch{filter.start, filter.start + len(filterName.FindString(p.text(filter)))}
		p.Glue(",", ecmascript.Tag, "(")
		p.key("|"+p.text(name), name)
		if p.Glue(")"); strings.HasPrefix(p.Source[name.end:filter.end], "(") {
			p.vueCode(",[", stretch{name.end + 1, max(name.end+1, filter.end-1)}, "\n]")
		}
	}
	p.Glue(")", after)
}

var entity = regexp.MustCompile(`&(?:amp|lt|gt|quot|apos|#39);`)

// vueCode is write for the value of an attribute, which may have entities.
func (p *page) vueCode(before string, code stretch, after string) {
	p.Glue(before)
	at := code.start
	for _, m := range entity.FindAllStringIndex(p.text(code), -1) {
		start, end := code.start+m[0], code.start+m[1]
		p.Copy(at, start)
		p.Respell(html.UnescapeString(p.Source[start:end]), start, end)
		at = end
	}
	p.write("", stretch{at, code.end}, after)
}
