package web

import (
	"slices"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
)

func writeSvelte(p *page) {
	p.component = ecmascript.Component{Props: "$props", ExportsProps: true, SeesScript: true, StoreSign: "$", Ref: "this"}
	var tags []tag // the holes among them have one attribute, and no name
	for depth := 0; p.seek("<{"); {
		if p.sees("{") {
			tags = append(tags, tag{attributes: []attribute{{value: p.trim(p.braced())}}})
			continue
		}
		holes := quotedHoles
		if p.sees("<script") || p.sees("<style") {
			holes = noHoles
		}
		switch t, ok := p.readTag(holes); {
		case !ok || t.name.start == t.name.end:
		case holes == noHoles && p.text(t.name) == "script" && depth == 0:
			p.script(t, p.rawText(t))
		case holes == noHoles:
			p.rawText(t)
		default:
			if tags = append(tags, t); p.text(t.name) == "svelte:head" && !t.empty { // its scripts are the page's
				if depth = 1; t.closes {
					depth = 0
				}
			}
		}
	}
	p.startMarkup()
	var within nesting
	for _, t := range tags {
		switch name := p.text(t.name); {
		case name == "":
			p.svelteHole(t.attributes[0].value, &within)
		case t.closes:
			within.close(p, name)
		case t.empty || voidElements[name]:
			p.Glue(p.svelteElement(t))
		default:
			within.push(opened{name: name, ending: p.svelteElement(t)})
		}
	}
	for _, o := range within.open {
		if o.name[0] == '#' {
			p.Diagnose(o.at, "nothing closes this block")
		}
	}
	within.closeTo(p, 0)
}

// svelteHole writes what a pair of braces holds: an expression, a tag, or a part of a block.
func (p *page) svelteHole(hole stretch, within *nesting) {
	text := p.text(hole)
	if text == "" || !strings.Contains("#:@", text[:1]) && !isBlockEnd("{"+text+"}") {
		p.evaluate(hole)
		return
	}
	word := text[:len(text)-len(strings.TrimLeft(text[1:], "abcdefghijklmnopqrstuvwxyz"))]
	code := p.trim(stretch{hole.start + len(word), hole.end})
	switch word[0] {
	case '#':
		within.push(opened{name: word, ending: p.svelteBlock(word, code), at: hole.start})
	case '/':
		if !within.close(p, "#"+word[1:]) {
			p.Diagnose(hole.start, "this closes no block")
		}
	case ':':
		for len(within.open) > 0 && within.open[len(within.open)-1].name[0] != '#' {
			within.closeTo(p, len(within.open)-1)
		}
		if len(within.open) == 0 {
			p.Diagnose(hole.start, "this is in no block")
		} else {
			p.svelteArm(word, code, within.open[len(within.open)-1].name)
		}
	case '@':
		switch word {
		case "@const":
			p.write("const ", code, "\n;")
		case "@html":
			p.showRaw(code)
		default:
			p.evaluate(code)
		}
	}
}

// svelteBlock writes the head of a block, and returns its ending.
func (p *page) svelteBlock(word string, code stretch) string {
	switch word {
	case "#if":
		p.write("if(", code, "\n){")
	case "#each":
		p.svelteLoop(code)
	case "#snippet":
		p.write("function ", code, "{")
	case "#await":
		promise, result, _ := p.cut(code, "then", "catch")
		p.write("{const __awaited=await(", promise, "\n);{")
		p.svelteResult(strings.Contains(p.Source[promise.end:result.start], "then"), result)
		return "}}"
	default:
		p.evaluate(code)
		p.Glue("{")
	}
	return "}"
}

// svelteLoop writes the head of `items as item, index (key)`.
func (p *page) svelteLoop(code stretch) {
	items, names := code, stretch{code.end, code.end}
	for at := range p.outermost(code) { // the last, as in `list as Item[] as item`
		if rest := p.Source[at:code.end]; at > code.start && p.Source[at-1] <= ' ' && len(rest) > 2 && rest[:2] == "as" && !inName(rest[2]) {
			items, names = stretch{code.start, at}, p.trim(stretch{at + 2, code.end})
		}
	}
	names, key, hasKey := p.cut(names, "(")
	item, index, hasIndex := p.cut(names, ",")
	if item.start == item.end {
		items, index, hasIndex = p.cut(items, ",")
		p.Glue("for(const __item")
	} else {
		p.write("for(const ", item, "")
	}
	if p.write(" of ", items, "\n){"); hasIndex {
		p.write("let ", index, ";")
	}
	if hasKey {
		p.write("(", key, ";")
	}
}

func (p *page) svelteArm(word string, code stretch, block string) {
	_, condition, isTested := p.cut(code, "if")
	switch {
	case word == ":else" && block == "#if" && isTested:
		p.write("}else if(", condition, "\n){")
	case word == ":else" && block == "#if":
		p.Glue("}else{")
	default:
		if p.Glue("}{"); block == "#await" {
			p.svelteResult(word == ":then", code)
		}
	}
}

func (p *page) svelteResult(isAwaited bool, pattern stretch) {
	switch {
	case pattern.start == pattern.end:
	case isAwaited:
		p.write("const ", pattern, "=__awaited;")
	default:
		p.write("const ", pattern, "=__unknown;")
	}
}

// svelteElement writes what an opening tag does, and returns the glue that ends its content.
func (p *page) svelteElement(t tag) (ending string) {
	name := p.text(t.name)
	chosen, _ := p.find(t, "this")
	isChosen := name == "svelte:component" && chosen.whole
	isComponent := isChosen || (isCapital(name) || strings.Contains(name, ".")) && p.isPath(t.name) || name == "svelte:self"
	for _, a := range t.attributes {
		if kind, argument := p.svelteDirective(a); kind == "let" {
			if ending == "" {
				p.Glue("{")
			}
			if ending = "}"; a.whole {
				argument = a.holes[0]
			}
			p.write("const ", argument, "=__unknown;")
		}
	}
	isProp := func(a attribute) bool {
		kind, argument := p.svelteDirective(a)
		return isComponent && (kind == "" || kind == "bind") && p.text(argument) != "this"
	}
	if isComponent {
		switch p.Glue(ecmascript.Tag, "("); {
		case isChosen:
			p.write("(", chosen.holes[0], "\n)")
		case name == "svelte:self":
			p.Respell(ecmascript.Self, t.name.start, t.name.end)
		default:
			p.Copy(t.name.start, t.name.end)
		}
		p.Glue(",{")
		for _, a := range slices.DeleteFunc(slices.Clone(t.attributes), func(a attribute) bool { return !isProp(a) }) {
			kind, argument := p.svelteDirective(a)
			if kind == "bind" && a.holes == nil {
				a.holes, a.whole = []stretch{argument}, true
			}
			p.prop(argument, a)
		}
		if held, _ := p.find(t, "bind:this"); held.whole && p.isPath(held.holes[0]) {
			p.Glue(`this:"`, strings.NewReplacer(`"`, "", "'", "").Replace(p.text(p.trim(held.holes[0]))), `"`)
		}
		p.Glue("});")
	}
	for _, a := range t.attributes {
		if !isChosen || a.name != chosen.name {
			p.svelteAttribute(a, isProp(a))
		}
	}
	return ending
}

// svelteDirective parts `on:click|once` into "on" and `click`. A plain attribute has no kind.
func (p *page) svelteDirective(a attribute) (kind string, argument stretch) {
	name := p.text(a.name)
	kind, _, found := strings.Cut(name, ":")
	if !found || !svelteDirectives[kind] {
		return "", a.name
	}
	return kind, stretch{a.name.start + len(kind) + 1, a.name.start + max(len(kind)+1, strings.IndexByte(name+"|", '|'))}
}

var svelteDirectives = set("on bind use transition in out animate class style let")

// svelteAttribute writes what an attribute does, besides being passed to a component.
func (p *page) svelteAttribute(a attribute, isPassed bool) {
	kind, argument := p.svelteDirective(a)
	if a.name.start == a.name.end { // {onclick}
		argument = p.trim(a.value)
	}
	switch name := p.text(argument); {
	case kind == "let":
	case (kind == "on" || kind == "" && strings.HasPrefix(name, "on")) && a.whole && p.isPath(a.holes[0]):
		p.write("", p.trim(a.holes[0]), "(__unknown);")
	case isPassed:
	case kind == "use" || kind == "transition" || kind == "in" || kind == "out" || kind == "animate":
		if p.isPath(argument) {
			if p.write("", argument, "(__unknown"); a.whole {
				p.write(",", a.holes[0], "\n")
			}
			p.Glue(");")
		}
	case kind == "bind" && (a.holes == nil && p.isPath(argument) || a.whole && p.isPath(a.holes[0])):
		p.write("(()=>{", append(a.holes, argument)[0], "=__unknown});")
	case a.value == stretch{} && (kind == "class" || kind == "style") && p.isPath(argument):
		p.evaluate(argument)
	case strings.HasPrefix(name, "@attach"):
		p.write("(", stretch{argument.start + len("@attach"), argument.end}, "\n)(__unknown);")
	default:
		for _, hole := range a.holes {
			p.write("[", hole, "\n];")
		}
	}
}

// prop writes an attribute whose holes are in braces as a property of an object.
func (p *page) prop(name stretch, a attribute) {
	switch code := p.trim(a.value); {
	case name.start != name.end:
		p.key(p.text(name), name)
		p.Glue(":")
	case strings.HasPrefix(p.text(code), "@attach"):
		p.write("...", stretch{code.start + len("@attach"), code.end}, "\n,")
		return
	default: // {name}, {...rest}
		if !p.isBlank(code) {
			p.write("", code, "\n,")
		}
		return
	}
	if p.Glue("("); !a.whole || p.isBlank(a.holes[0]) {
		for _, hole := range a.holes {
			p.write("[", hole, "\n],")
		}
		p.Glue("__unknown")
	} else {
		p.write("", a.holes[0], "")
	}
	p.Glue("\n),")
}
