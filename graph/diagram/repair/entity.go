package repair

import (
	"cmp"
	"slices"
	"strings"
)

const (
	entityWords = `(?i)^(one|many|to|u|only|zero|style|class|classDef|end|subgraph|direction|optionally)$`
	// relationship has the groups: entity, its end, line, the other end, the rest.
	relationship = `^("[^"]+"|[^":]+?)(?:\s+("?[|{}o<>*1-9nNM0.]{1,4}"?)\s?|\s*([|{}<>*][|{}o<>]?)|\s*)(--+|\.\.|\.-|-\.-?|==|—|-)\s?([|{}<>*][|{}o<>]?|o[|{}<>]|"?[o1-9nNM0][.*nN1]{0,3}"?\s|"\*"\s|)\s*([^-\s].*)$`
	sqlTypes     = `(?i)^(u?int(eger)?\d*|(big|small|tiny)int|(big)?serial|(var)?char|string|text|uuid|bool(ean)?|date(time)?|time(stamp(tz)?)?|decimal|numeric|number|float\d*|double|jsonb?|enum|blob)([(\[].*)?$`
)

func rewriteEntities(d *draft) {
	for text, ok := d.next(); ok; text, ok = d.next() {
		text = d.withoutComment(text)
		block := match(`^(?:(?i:entity|table|class)\s+)?("[^"]+"|[^"{|:]+?)(\s*\[.*\])?(:::\S+)?\s*\{(.*)$`, text)
		switch {
		case is(`^(style|classDef|direction) |^class [^{]*$`, text):
			d.ignore(text)
			d.put(text)
		case d.takeTitle(text):
		case block != nil && !is(`--|\.\.|-o$`, block[1]) && !is(`^[|o]?(--|\.\.)`, block[4]):
			d.takeEntity(text, block)
		case text == "}":
			d.note("dropped a closing line that closes nothing")
		case d.peek() == "{":
			d.next()
			d.unread(text + " {")
		case d.takeRelationship(text):
		default:
			d.put(text)
		}
	}
}

func (d *draft) entity(name string) string {
	name = strings.TrimSpace(name)
	if isQuoted(name) || is(`^[\pL_][\pL\pN_-]*(\[.*\])?(:::\S+)?$`, name) && !is(entityWords, name) {
		return name
	}
	return d.fixed("quoted an entity's name", name, quote(unquote(strings.Trim(name, "`"))))
}

func (d *draft) takeRelationship(text string) bool {
	if is(`^\S+ (only one|zero or \w+|one or \w+|many\(\d\)|[01]\+|1|one|many) (optionally )?to `, text) {
		d.put(text)
		return true
	}
	// A hyphen in a name is not the line.
	m := match(relationship, replace(`(\pL)-(\pL\pL)`, text, "$1\x00$2"))
	if m == nil {
		return false
	}
	for i := range m {
		m[i] = strings.TrimSpace(strings.ReplaceAll(m[i], "\x00", "-"))
	}
	d.rewrite(text, func() string {
		to, label, colon := m[6], "", false
		if parts := match(`^((?:"[^"]*"|:::\w|[^:])+):(.*)$`, to); parts != nil {
			to, label, colon = parts[1], strings.TrimSpace(parts[2]), true
		} else if parts := match(`^\|(.*)\|\s*(\S+)$`, to); parts != nil {
			to, label = parts[2], parts[1]
		} else if parts := match(`^(\S+)\s+(".*"|\p{Ll}.*)$`, to); parts != nil {
			to, label = parts[1], parts[2]
		}
		if !colon || !isQuoted(label) && (!is(`^[\pL_][\pL\pN_-]*$`, label) || is(entityWords, label)) {
			label = d.fixed("gave a relationship a quoted label", "", quote(unquote(strings.TrimSuffix(label, ";"))))
		}
		token := m[2] + m[3] + m[4] + m[5]
		if !is(`^(\|[|o]|o\||\}[|o]|[|o]\{)(--|\.\.|\.-|-\.)(\|[|o]|o\||\}[|o]|[|o]\{)$`, token) {
			d.note("corrected a relationship's ends")
			d.ignore(token)
			token = strings.NewReplacer("o|", "|o", "o{", "}o", "|{", "}|").Replace(footOf(m[2]+m[3])) + map[bool]string{false: "--", true: ".."}[strings.Contains(m[4], ".")] + footOf(m[5])
		}
		d.edges = append(d.edges, [2]string{m[1], strings.TrimSpace(to)})
		return d.entity(m[1]) + " " + token + " " + d.entity(to) + " : " + label
	})
	return true
}

// footOf returns the right-hand crow's foot for an end, however it is written.
func footOf(end string) string {
	many, optional := strings.ContainsAny(end, "{}*nNM<>"), strings.ContainsAny(end, "o0")
	switch {
	case many && (optional || !strings.ContainsAny(end, "|1")):
		return "o{"
	case many:
		return "|{"
	case optional:
		return "o|"
	}
	return "||"
}

func (d *draft) takeEntity(text string, m []string) {
	edits, indent := d.edits, d.indent
	d.fixed("corrected an entity", text, replace(`^(?i:entity|table|class)\s+([^{\s])`, text, "$1"))
	alias := m[2]
	if inner := match(`^\s*\[(.*)\]$`, alias); inner != nil && !is(`^\w+$`, inner[1]) {
		alias = d.fixed("quoted an entity's name", strings.TrimSpace(alias), "["+quote(unquote(inner[1]))+"]")
	}
	head := d.entity(m[1]) + alias + m[3] + " {"
	if inline, closed := strings.CutSuffix(strings.TrimSpace(m[4]), "}"); closed && !is(`[,;:]`, inline) {
		d.put(map[bool]string{true: text, false: head + inline + "}"}[d.edits == edits])
		return
	} else if closed {
		d.unread(append(strings.FieldsFunc(replace(`(\d), ?(\d)`, inline, "$1\x00$2"), func(r rune) bool { return r == ',' || r == ';' }), "}")...)
	} else if inline != "" {
		d.unread(inline)
	}
	d.put(head)
	for text, ok := d.next(); ok; text, ok = d.next() {
		if is(`^\}[;,]?$`, text) {
			d.put(d.fixed("dropped punctuation after a statement", text, "}"))
			return
		}
		if is(`^[^"]*(\{$|[|}o](--|\.\.)[|o{])`, text) {
			d.unread(text)
			break
		}
		if inner, closed := strings.CutSuffix(text, "}"); closed && balanced(inner) {
			d.unread("}")
			text = inner
		}
		if is(`^[-=_.]{2,}$`, text) {
			d.comment("made a comment of a statement that this type lacks", text)
			continue
		}
		text = strings.ReplaceAll(d.withoutComment(text), "\x00", ",")
		d.rewrite(text, func() string { return d.attribute(text) })
	}
	d.note("closed a block that was left open")
	d.indent = indent
	d.put("}")
}

// attribute returns type, name, keys and comment, in that order. What has no place among
// the first three, such as NOT NULL, joins the comment.
func (d *draft) attribute(text string) string {
	const word = `[\pL_*][\pL\pN_\[\]()-]*`
	if is(`^`+word+`(~\S+~)?\s+`+word+`(\s+[PFU]K(\s*,\s*[PFU]K)*)?(\s+"[^"]*")?$`, text) && !is(`(?i)^(\S+\s+)?[PFU]K\b`, text) {
		return text
	}
	d.note("corrected an attribute")
	var remarks, keys, fields []string
	text = strings.TrimLeft(strings.TrimRight(text, ",;"), "+-#* ")
	if m := match(`^([^"]*?)\s+(".*"|'.*'|--\s.*)$`, text); m != nil && len(strings.Fields(m[1])) > 1 && !is(`(?i)default$`, m[1]) {
		text, remarks = m[1], []string{unquote(strings.TrimPrefix(m[2], "--"))}
	}
	text = compiled(`(?i)[(\[<]*\b(primary[ _]key|foreign[ _]key|unique|[PFU]K)\b[)\]>]*[,/]?`).ReplaceAllStringFunc(text, func(found string) string {
		d.ignore(found)
		if key := strings.ToUpper(strings.TrimLeft(found, "([<")[:1]) + "K"; !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		return " "
	})
	fields = compiled(`"[^"]*"|(?:\([^)]*\)|<.*>|[^\s:])+`).FindAllString(text, -1)
	if len(fields) < 2 {
		fields = append([]string{"_"}, append(fields, "_")[0])
	}
	if is(`^\S+\s*:`, text) || is(sqlTypes, fields[1]) && !is(sqlTypes, fields[0]) && fields[0] != "_" {
		fields[0], fields[1] = fields[1], fields[0]
	}
	extra := fields[2:]
	for i, field := range fields[:2] {
		field = replace(`^(\w+)<([^<>\s]+)>$`, unquote(field), "$1~$2~")
		if fields[i] = field; !is(`^`+word+`(~\S+~)?$`, field) {
			extra = slices.Insert(slices.Clone(extra), 0, field)
			fields[i] = replace(`^(\pN)`, cmp.Or(strings.Trim(replace(`[^\pL\pN_]+`, replace(`\(.*`, field, ""), "_"), "_"), "_"), "_$1")
		}
	}
	built := fields[0] + " " + fields[1]
	if keys != nil {
		built += " " + strings.Join(keys, ", ")
	}
	if remarks = slices.Concat(extra, remarks); len(remarks) > 0 {
		built += " " + quote(strings.Join(remarks, " "))
	}
	return built
}
