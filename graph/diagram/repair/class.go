package repair

import (
	"cmp"
	"slices"
	"strings"
)

const (
	classDeclaration = `^(?:(?:public|private|export|final|data|sealed) )*(abstract class|abstract|(?i:class|interface|enum)|enumeration|struct|record|trait)\s+([^-.:<*\s].*)$`
	validRelation    = `^(<\||<|\*|o|\(\))?(--|\.\.)(\|>|>|\*|o|\(\))?$`
	multiplicity     = `(?:"[^"]*"|[\d*]+(?:\.\.[\d*nN]+)?|many)`
)

type classes struct {
	*draft
	declared map[string]bool
	depth    int // of namespaces
}

func rewriteClasses(d *draft) {
	c := &classes{draft: d, declared: map[string]bool{}}
	for text, ok := d.next(); ok; text, ok = d.next() {
		if !strings.Contains(text, ":") {
			text = d.withoutComment(text)
		}
		if !is(`^(style|classDef)|#\w+;$`, text) {
			text = d.fixed("dropped punctuation after a statement", text, strings.TrimSuffix(text, ";"))
		}
		space := match(`^(namespace|package|subgraph)\s+(.+?)\s*(\{)?$`, text)
		switch {
		case space != nil:
			c.depth++
			if name := unquote(space[2]); space[1] != "namespace" || space[3] == "" && d.peek() != "{" || !is(`^[\w.-]+(\[".*"\])?$`, space[2]) {
				text = d.fixed("corrected a namespace", text, "namespace "+replace(`[^\pL\pN.]+`, name, "_")+" {")
			}
			d.putAs(opener, "namespace", text)
		case text == "}" || text == "end":
			c.depth = max(c.depth-1, 0)
			d.putAs(closer, "", d.fixed("corrected the end of a block", text, "}"))
		case is(`^(style|classDef|cssClass|click|link|callback|direction) `, text):
			d.ignore(text)
			c.outside(text)
		case d.takeTitle(text), c.takeAnnotation(text), c.takeClass(text), c.takeRelation(text):
		default:
			if m := match(`^([^:]+?)\s*:\s*([^:].*)$`, text); m != nil {
				text = c.built(text, func() string { return c.name(m[1]) + " : " + d.fixed(escaped, m[2], escape(m[2], ":;")) })
			}
			c.outside(text)
		}
	}
	d.balance("}", nil)
}

// outside puts a statement that a namespace cannot hold.
func (c *classes) outside(text string) {
	if c.depth > 0 && slices.ContainsFunc(c.source, func(raw string) bool { return is(`^\s*(\}|end)\s*$`, raw) }) && !strings.HasPrefix(text, "note ") {
		c.note("moved a statement out of its namespace")
		c.putLast(text)
	} else {
		c.put(text)
	}
}

// name returns a class's name as Mermaid reads it.
func (c *classes) name(name string) string {
	name = strings.TrimSpace(name)
	if is("^`[^`]+`(~.*~)?$", name) {
		return name
	}
	base, generic := unquote(name), ""
	if m := match(`^([^<~\[]+?)\s*[<~\[](.+)[>~\]]$`, base); m != nil {
		base, generic = m[1], "~"+strings.NewReplacer("<", "‹", ">", "›").Replace(m[2])+"~"
	}
	if !is(`^[\pL\pN_]+([-.][\pL\pN_]+)*$`, base) || is(`^(class|note|link|style|click|call|callback|href|namespace|o)$`, base) {
		base = "`" + base + "`"
	}
	c.declared[base] = true
	return c.fixed("corrected a class's name", name, base+generic)
}

func (c *classes) takeAnnotation(text string) bool {
	if m := match(`^(?:<<(.+)>>\s*([^{\s]+)|([^\s<]+)\s+<<(.+)>>)$`, text); m != nil {
		known := c.declared[m[2]+m[3]]
		name := c.name(m[2] + m[3])
		if !known {
			c.put(c.fixed("declared a class before its annotation", "", "class "+name))
		}
		if !is(`^\w+$`, m[1]) {
			text = c.fixed("corrected an annotation", text, name+" : <<"+m[1]+m[4]+">>")
		}
		c.outside(text)
		return true
	}
	if is(`^note (for \S+ )?"[^"]*"$`, text) {
		c.put(text)
		return true
	}
	n, ok := c.takeNote(text)
	if ok && n.about != "" {
		n.about = "for " + c.name(strings.Split(n.about, ",")[0]) + " "
	}
	if ok {
		c.outside(c.fixed("corrected a note", text, "note "+n.about+quote(n.text)))
	}
	return ok
}

func (c *classes) takeClass(text string) bool {
	const corrected = "corrected a class's declaration"
	edits := c.edits
	m := match(classDeclaration, text)
	if lead := match(`^<<(.+)>>\s*(?:class\s+)?(.+)$`, text); lead != nil {
		m = []string{"", lead[1], lead[2]}
	} else if m == nil && is(`^[^:"]+\{$`, text) && !is(`--|\.\.`, text) {
		m = []string{"", "class", text}
	}
	if m == nil || is(`^\S+ (<\||[*o])?(--|\.\.)`, m[2]) {
		return false
	}
	if !strings.HasPrefix(text, "class ") {
		c.note(corrected)
	}
	head, inline, braced := m[2], "", false
	if body := match(`^((?:"[^"]*"|[^{])*)\{(.*)$`, head); body != nil {
		head, inline, braced = strings.TrimSpace(body[1]), strings.TrimSpace(body[2]), true
	} else if c.peek() == "{" {
		c.next()
		braced = true
		c.note(corrected)
	}
	var members []string
	if keyword := strings.TrimSuffix(m[1], " class"); !strings.EqualFold(keyword, "class") {
		members = append(members, "<<"+keyword+">>")
	}
	if mark := match(`^(.*?)\s*<<(.+)>>(.*)$`, head); mark != nil {
		head, members = c.fixed(corrected, head, mark[1]+mark[3]), append(members, "<<"+mark[2]+">>")
	}
	head, bases := splitBases(head)
	parts := match(`^(.*?)(\[".*"\])?(\s*:::[\w-]+)?$`, head)
	if as := match(`^(".+") as (\w+)$|^(\w+) as (.+)$`, parts[1]); as != nil {
		parts[1], parts[2] = c.fixed(corrected, "", as[2]+as[3]), "["+quote(unquote(as[1]+as[4]))+"]"
	}
	name := c.name(parts[1])
	head = "class " + name + parts[2] + parts[3]
	if braced {
		members = append(members, c.body(inline)...)
	}
	if c.edits == edits && bases == nil && (!braced || inline != "") {
		c.put(text)
	} else if !braced && members == nil {
		c.put(head)
	} else {
		c.put(head + " {\n" + c.indent + "    " + strings.Join(members, "\n"+c.indent+"    ") + "\n" + c.indent + "}")
	}
	for _, base := range bases {
		c.note("turned extends and implements into relations")
		c.edges = append(c.edges, [2]string{base[1], parts[1]})
		c.outside(c.name(base[1]) + " " + base[0] + " " + name)
	}
	return true
}

// splitBases returns a name, and the arrow and name of each type that it extends or implements.
func splitBases(head string) (name string, bases [][2]string) {
	masked := compiled(`<.*?>|~.*?~|".*"|:::`).ReplaceAllStringFunc(head, func(s string) string { return strings.Repeat("_", len(s)) })
	marks := compiled(`\s+(extends|implements|inherits(?: from)?)\s+|\s*:\s+|,\s*`).FindAllStringIndex(masked, -1)
	arrow := "<|--"
	for i, at := range marks {
		if word := strings.TrimSpace(head[at[0]:at[1]]); word != "," {
			arrow = map[bool]string{false: "<|--", true: "<|.."}[word == "implements"]
		} else if i == 0 {
			return head, nil
		}
		end := len(head)
		if i+1 < len(marks) {
			end = marks[i+1][0]
		}
		bases = append(bases, [2]string{arrow, head[at[1]:end]})
	}
	if marks == nil {
		return head, nil
	}
	return head[:marks[0][0]], bases
}

// body takes a class's members, up to its closing brace or where that should have been.
func (c *classes) body(inline string) (members []string) {
	if inner, closed := strings.CutSuffix(inline, "}"); closed && balanced(inner) {
		for member := range strings.SplitSeq(inner, ";") {
			members = append(members, c.member(strings.TrimSpace(member)))
		}
		return members
	} else if inline != "" {
		members = append(members, c.fixed("corrected a class's declaration", "", c.member(inline)))
	}
	for ; len(c.source) > 0; c.source = c.source[1:] {
		text := strings.TrimSpace(c.source[0])
		if inner, closed := strings.CutSuffix(strings.TrimSuffix(text, ";"), "}"); closed && !strings.Contains(inner, "{") {
			if c.source = c.source[1:]; inner != "" {
				members = append(members, c.member(inner))
			}
			c.fixed("dropped punctuation after a statement", text, inner+"}")
			return members
		}
		if is(classDeclaration, text) && (strings.HasPrefix(text, "class ") || strings.HasSuffix(text, "{")) || is(`^\w+ ("[^"]*" )?(<\||[*o<])?(--|\.\.)(\|>|[>*o])? `, text) {
			break
		}
		if text != "" {
			members = append(members, c.member(text))
		}
	}
	c.note("closed a block that was left open")
	return members
}

func (c *classes) member(text string) string {
	member := text
	if m := match(`^(.*?)\{(abstract|static)\}\s*(.*)$`, text); m != nil {
		c.ignore(m[2])
		member = strings.TrimSpace(m[1]+m[3]) + map[string]string{"abstract": "*", "static": "$"}[m[2]]
	}
	return c.fixed(escaped, text, escape(member, "{}"))
}

func (c *classes) takeRelation(text string) bool {
	if name, bases := splitBases(text); bases != nil && !is(`:|--|\.\.`, text) {
		c.unread("class " + name + text[len(name):])
		return true
	}
	edits, source := c.edits, text
	if m := match(`^(\S+)\s+([|}][|o])(--|\.\.)([|o][|{])\s+(.*)$`, text); m != nil {
		text = c.fixed("corrected an arrow", text, m[1]+` "`+countOf(m[2])+`" `+m[3]+` "`+countOf(m[4])+`" `+m[5])
	}
	text = c.fixed("corrected an arrow", text, replace(`(--|\.\.)<>`, replace(`<>(--|\.\.)`, text, "o$1"), "${1}o"))
	l, ok := splitLink(text)
	if !ok {
		return false
	}
	from := match(`^(.+?)(?:\s+(`+multiplicity+`))?(?:\s+(o|\(\))|\s*(\*))?$`, l.from)
	to := match(`^(?:(o|\(\))\s+|(\*)\s*)?(?:(`+multiplicity+`)\s+)?(.+)$`, l.to)
	if from == nil || to == nil {
		return false
	}
	if to[2] != "" && to[3] == "" && l.head != "" { // a star after a whole arrow is a multiplicity
		to[2], to[3] = "", "*"
	}
	if from[2]+from[4] == "*" { // it is a composition's diamond if it touches the line
		from[2], from[4] = "*", ""
		if l.tail == "" && strings.Contains(text, "*"+l.source) {
			from[2], from[4] = "", "*"
		}
	}
	if late := match(`^(\w+)\s+(".*"|[\d*.]+)$`, to[4]); late != nil && to[3] == "" {
		to[4], to[3] = late[1], c.fixed("corrected a multiplicity", "", late[2])
	} else if late := match(`^(\w+)\s+(.+)$`, to[4]); late != nil && c.declared[late[1]] && l.label == "" {
		to[4], l.label, l.foreign = late[1], late[2], true
	}
	token := from[3] + from[4] + l.source + to[1] + to[2]
	if !is(validRelation, token) || l.foreign {
		c.note("corrected an arrow")
		token = cmp.Or(from[3]+from[4], strings.Replace(l.tail, "<<", "<", 1)) + map[bool]string{false: "--", true: ".."}[l.dotted()] + cmp.Or(to[1]+to[2], replace(`^(>+|→)$`, l.head, ">"))
	}
	count := func(text string) string {
		if text == "" {
			return ""
		}
		return c.fixed("corrected a multiplicity", text, quote(unquote(text))) + " "
	}
	c.edges = append(c.edges, [2]string{from[1], to[4]})
	built := c.name(from[1]) + " " + count(from[2]) + token + " " + count(to[3]) + c.name(to[4])
	if l.label != "" {
		built += " : " + c.fixed(escaped, l.label, escape(l.label, ":;"))
	} else if strings.HasSuffix(text, ":") {
		c.note("dropped an empty label")
	}
	if c.edits == edits {
		built = source
	}
	c.outside(built)
	return true
}

// countOf spells a crow's foot as a multiplicity.
func countOf(foot string) string {
	least := map[bool]string{false: "1", true: "0"}[strings.Contains(foot, "o")]
	if strings.ContainsAny(foot, "{}") {
		return least + "..*"
	}
	return strings.TrimPrefix(least+"..1", "1..")
}
