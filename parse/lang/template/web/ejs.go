package web

import (
	"regexp"
	"strings"

	"github.com/trailmark-mcp/trailmark/parse/lang/ecmascript"
)

var includes = regexp.MustCompile(`^(?:await\s+)?include\s*\(`)

func writeEJS(p *page) {
	p.component = ecmascript.Component{Include: "include", SeesScript: true}
	for {
		before, _, found := strings.Cut(p.rest(), "<%")
		if !found {
			return
		}
		if p.at += len(before); p.sees("<%%") {
			p.at += len("<%%")
			continue
		}
		code := p.enclosed("<%", "%>")
		var sign byte
		if text := p.text(code); text != "" && strings.IndexByte("=-#_", text[0]) >= 0 {
			sign, code.start = text[0], code.start+1
		}
		if text := p.text(code); strings.HasSuffix(text, "-") || strings.HasSuffix(text, "_") {
			code.end--
		}
		code = p.trim(code)
		switch word, name, _ := strings.Cut(p.text(code), " "); {
		case sign == '#':
		case word == "include" && name != "" && !strings.ContainsAny(name, "( "): // <% include partials/head %>
			p.write(";", stretch{code.start, code.start + len(word)}, "(")
			p.key(strings.Trim(name, `'"`), stretch{code.end - len(name), code.end})
			p.Glue(");")
		case sign == '=' || sign == '-':
			code.end = code.start + len(strings.TrimRight(p.text(code), ";"))
			if p.Glue(";"); sign == '-' && !includes.MatchString(p.text(code)) {
				p.showRaw(code)
			} else {
				p.evaluate(code)
			}
		case word == "case" || strings.HasPrefix(word, "else") || strings.HasPrefix(word, "default"): // it goes on with the code before
			p.write("", code, "\n")
		default:
			p.write(";", code, "\n")
		}
	}
}
